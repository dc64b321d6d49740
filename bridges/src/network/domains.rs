//! Pipes whose ends run on other clocks than the design's main one.

use std::collections::HashMap;

use kerf_verilog::{Body, Expr, Instance};

use super::Pipe;

/// Another clock of the design, on one FPGA.
#[derive(Clone, Debug)]
pub struct Domain {
    /// The wire that has the clock. The transport declares `<clock>_hold` and `<clock>_clear` on it.
    pub clock: String,
    /// What is high while the design resets the domain's blocks by itself.
    pub reset: Expr,
    /// Whether the FPGA's reset waits for the domain, as it must if that has pipes or takes its reset from there.
    pub is_follower: bool,
}

/// The other clocks of one FPGA.
#[derive(Clone, Debug, Default)]
pub struct Clocks {
    pub domains: Vec<Domain>,
    /// By a pipe's name, the clock wires of its entry and of its exit, where those are not the main one.
    pub ends: HashMap<String, [Option<String>; 2]>,
}

impl Clocks {
    /// Adds a cell for each domain of an FPGA whose links' wires start with `prefixes`. Returns the followers of its reset.
    pub(super) fn add_cells(&self, body: &mut Body, prefixes: &[String]) -> Vec<String> {
        let mut followers = Vec::new();
        for Domain { clock, reset, is_follower } in &self.domains {
            body.comment(format!("The domain of {clock}."));
            let [hold, clear, follows] = body.bundle(1, clock, ["hold", "clear", "follows"]);
            let (mut wipes, mut own_wipes) = (Vec::new(), Vec::new());
            for link in prefixes {
                wipes.push(format!("{link}_wipe"));
                own_wipes.push(body.wire(1, format!("{clock}_{link}_wipe")));
            }
            if prefixes.is_empty() {
                wipes.push("kerf_hold".to_owned());
                own_wipes.push(body.wire(1, format!("{clock}_wipe")));
            }
            let cell = Instance::cell("kerf_domain", format!("{clock}_domain"))
                .parameter("LINKS", wipes.len())
                .bundle("kerf", &["clk", "hold", "clear"])
                .port("wipes", Expr::concat(wipes))
                .port("follows", &follows)
                .port("own_clk", clock)
                .port("own_reset", reset)
                .port("own_hold", hold)
                .port("own_clear", clear);
            body.add(cell.port("own_wipes", Expr::concat(own_wipes)));
            followers.extend(is_follower.then(|| follows.to_string()));
        }
        followers
    }

    /// The clock wire of the entry (0) or the exit (1) of `pipe`, unless that is the main one.
    pub(crate) fn of(&self, pipe: &Pipe, side: usize) -> Option<&str> {
        self.ends.get(&pipe.name)?[side].as_deref()
    }
}

/// `cell` on `clock`, or with none on the main one, and closed with the pipes there.
pub(crate) fn clocked(cell: Instance, clock: Option<&str>) -> Instance {
    match clock {
        Some(clock) => cell.port("clk", clock).port("clear", format!("{clock}_clear")),
        None => cell.bundle("kerf", &["clk", "clear"]),
    }
}
