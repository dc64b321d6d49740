//! Why a unit has no basis, in words.

use kerf_prover::{Habit, Protocol, Witness};

use super::boundary::Boundary;
use super::crossing::Crossing;

pub(super) struct Doubt {
    /// What it does, to follow its name.
    pub what: String,
    pub trace: Option<String>,
    /// Whether a run shows that its words depend on timing.
    pub is_shown: bool,
}

impl Doubt {
    pub fn new(what: String) -> Self {
        Self { what, trace: None, is_shown: false }
    }

    /// `why` no proof was found. `broken` is its generator, and how it breaks that one's promise.
    pub fn unproved(why: &str, broken: Option<(String, String)>) -> Self {
        Self::new(match broken {
            Some((generator, how)) => format!("comes from {generator}, but {how}, and {why}"),
            None => format!("may depend on when its words arrive: no known generator made it, and {why}"),
        })
    }

    /// It does not keep to the protocol of `crossing`.
    pub fn broken(crossing: &Crossing) -> Self {
        let name = &crossing.name;
        let what = match crossing.port.protocol {
            Protocol::Credit { is_return: true, credits, .. } => {
                format!("may send more than {credits} words before a credit has come back on {name}")
            }
            Protocol::Credit { .. } => format!("may give a credit back before a word has come on {name}"),
            _ if crossing.port.is_input => format!("may take a word from {name} when there is none"),
            _ => format!("may give a word to {name} when there is no room"),
        };
        Self { what, trace: None, is_shown: true }
    }

    pub fn shown(witness: &Witness, boundary: &Boundary) -> Self {
        let name = |port: usize| &boundary.crossings[port].name;
        let stalled = name(witness.stall.port);
        let what = match witness.habit {
            Habit::Polls => format!("polls {stalled}, and goes on without its word"),
            Habit::TimesOut => format!("times out while it waits for {stalled}"),
            Habit::ShowsTiming => {
                format!("shows on {}, which has no handshake, when {stalled} stalls", name(witness.output))
            }
            Habit::MergesByArrival => format!("merges {stalled} with another input by arrival"),
            Habit::CountsCycles => {
                format!("counts cycles, so its words show how long it waited for {stalled}")
            }
            Habit::IgnoresBackPressure => format!("gives other words when {stalled} is held up"),
            Habit::ReadsBetweenWords => format!("reads the data of {stalled} between its words"),
        };
        let mut lines = Vec::new();
        for (port, words) in &witness.inputs {
            lines.push(format!("{} gives {}, …", name(*port), words.join(", ")));
        }
        let [eager, late] = witness.values.clone().map(|value| value.unwrap_or("missing".to_owned()));
        let cycles = if witness.stall.cycles == 1 {
            "1 cycle".to_owned()
        } else {
            format!("{} cycles", witness.stall.cycles)
        };
        lines.push(format!("with no stall, word {} of {} is {eager}", witness.word, name(witness.output)));
        lines.push(format!(
            "if {stalled} stalls for {cycles} before its word {}, that is {late}",
            witness.stall.word
        ));
        Self { what, trace: Some(lines.join("\n")), is_shown: true }
    }
}
