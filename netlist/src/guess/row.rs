//! Writes rows for `conventions:`, with a stem wherever the names of a stream's ports share one.

use indexmap::IndexSet;

use super::shape::Link;
use crate::convention::stem;

/// Words that suggest a wire which is active when low, at the sender and at the receiver.
const LOW_WORDS: [&[&str]; 2] =
    [&["empty"], &["stall", "wait", "waitrequest", "busy", "full", "hold", "bp", "stop"]];

#[derive(Clone, Debug)]
pub(super) struct Row {
    /// The patterns of valid and ready.
    wires: [String; 2],
    data: IndexSet<String>,
    /// Whether their names suggest that each is active when low.
    seems_low: [bool; 2],
}

/// What the wiring does not show.
#[derive(Clone, Copy)]
pub(super) struct Manner {
    /// Whether valid, and whether ready, is active at the other level than its name suggests.
    is_flipped: [bool; 2],
    guarded: Option<&'static str>,
    /// Whether the wire that goes back is a credit.
    is_credit: bool,
}

impl Manner {
    /// The likeliest first.
    pub fn all() -> impl Iterator<Item = Self> {
        let flips = [[false, false], [false, true], [true, false], [true, true]];
        let plain = flips.map(|is_flipped| Self { is_flipped, guarded: None, is_credit: false });
        let guarded = ["valid", "ready"].map(|wire| Self { guarded: Some(wire), ..plain[0] });
        plain.into_iter().chain(guarded).chain([Self { is_credit: true, ..plain[0] }])
    }
}

impl Row {
    /// For the ports `names` of one block: valid, ready, and then the data.
    fn new(names: &[&str], seems_low: [bool; 2]) -> Self {
        let patterns =
            with_stem(names).unwrap_or_else(|| names.iter().map(|&name| name.to_owned()).collect());
        let wires = [patterns[0].clone(), patterns[1].clone()];
        Self { wires, data: patterns.into_iter().skip(2).collect(), seems_low }
    }

    /// Whether it takes the port `name` for a valid.
    pub fn fits(&self, name: &str) -> bool {
        stem(&self.wires[0], name).is_some()
    }

    fn text(&self, manner: Manner) -> String {
        let is_low = |wire: usize| usize::from(self.seems_low[wire] != manner.is_flipped[wire]);
        let (first, second) = (["valid", "empty"][is_low(0)], ["ready", "stall"][is_low(1)]);
        let second = if manner.is_credit { "credit" } else { second };
        let ([valid, ready], data) = (&self.wires, Vec::from_iter(&self.data));
        let guarded = manner.guarded.map(|wire| format!(", guarded: {wire}")).unwrap_or_default();
        format!("{{{first}: {valid:?}, {second}: {ready:?}, data: {data:?}, with: {ready:?}{guarded}}}")
    }
}

/// `names` with `{}` for the words with which they all begin, or else all end.
fn with_stem(names: &[&str]) -> Option<Vec<String>> {
    let breaks = || names[0].match_indices('_').map(|(at, _)| at);
    let cut = |pattern: &dyn Fn(&str) -> Option<String>| names.iter().map(|name| pattern(name)).collect();
    let leading = breaks().rev().find_map(|at| {
        let rest = |name: &str| Some(name.strip_prefix(&names[0][..at])?.to_owned());
        cut(&|name| {
            rest(name)
                .filter(|rest| rest.is_empty() || rest.starts_with('_'))
                .map(|rest| format!("{{}}{rest}"))
        })
    });
    let trailing =
        || breaks().find_map(|at| cut(&|name| Some(format!("{}_{{}}", name.strip_suffix(&names[0][at..])?))));
    leading.or_else(trailing).filter(|patterns: &Vec<String>| patterns[1] != "{}")
}

fn seems_low(wire: usize, names: &[String; 2]) -> bool {
    names.iter().any(|name| {
        let name = name.to_ascii_lowercase();
        name.split('_').any(|word| LOW_WORDS[wire].contains(&word)) != name.ends_with("_n")
    })
}

/// The rows for both ends of each of `links`. Those with the same valid and ready are one.
pub(super) fn rows(links: &[Link]) -> Vec<Row> {
    let mut rows = Vec::<Row>::new();
    for (link, end) in links.iter().flat_map(|link| [(link, 0), (link, 1)]) {
        let data = link.data.iter().map(|names| names[end].as_str());
        let names: Vec<_> =
            [link.valid[end].as_str(), &link.ready[1 - end]].into_iter().chain(data).collect();
        let row = Row::new(&names, [seems_low(0, &link.valid), seems_low(1, &link.ready)]);
        match rows.iter_mut().find(|known| known.wires == row.wires) {
            Some(known) => known.data.extend(row.data),
            None => rows.extend(link.is_unknown[end].then_some(row)),
        }
    }
    rows
}

/// `rows` as a YAML list that may be indented or wrapped anyhow.
pub(super) fn list(rows: &[Row], manner: Manner) -> String {
    format!("[\n  {}]", Vec::from_iter(rows.iter().map(|row| row.text(manner))).join(",\n  "))
}
