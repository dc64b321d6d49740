//! Writes modules out again for Yosys to elaborate: whole, or with only what their ports and parameters need.

use std::cmp::Reverse;
use std::fmt::Write;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::{DIRECTIONS, NET_TYPES};
use super::{Text, Unit};

/// The system tasks that make no hardware. Yosys refuses some of them, and obeys others.
const MESSAGES: [&str; 12] = [
    "$display",
    "$write",
    "$strobe",
    "$monitor",
    "$fdisplay",
    "$fwrite",
    "$finish",
    "$stop",
    "$fatal",
    "$error",
    "$warning",
    "$info",
];

/// A module that does not exist.
pub(crate) const GAP: &str = "kerf_structure_gap";

/// All that is between a `begin` and its `end`, which Yosys is to be spared for the sake of the token `at`.
pub(crate) struct Gap {
    tokens: Range<usize>,
    at: usize,
}

impl Text {
    /// `tokens` as they are written, less their messages, behind a line that tells Yosys where they are from.
    pub fn verilog(&self, tokens: Range<usize>) -> String {
        self.verilog_with(tokens, &[])
    }

    /// The same, with an instance of [`GAP`] in place of each of `gaps`.
    pub fn verilog_with(&self, tokens: Range<usize>, gaps: &[Gap]) -> String {
        let mut verilog =
            format!("`line {} \"{}\" 0\n", self.line_number(tokens.start), self.file(tokens.start));
        let messages = tokens.clone().filter(|&at| MESSAGES.contains(&self.word(at)));
        let mut edits = Vec::from_iter(messages.map(|at| (at..self.find(";", at..tokens.end), None)));
        edits.extend(
            gaps.iter().filter(|gap| tokens.contains(&gap.at)).map(|gap| (gap.tokens.clone(), Some(gap))),
        );
        edits.sort_by_key(|(tokens, _)| (tokens.start, Reverse(tokens.end)));
        let mut copied = self.tokens[tokens.start].start;
        for (tokens, gap) in edits {
            let bytes = self.bytes(tokens);
            if bytes.start >= copied {
                let middle = gap.map_or(bytes.start, |gap| self.tokens[gap.at].start);
                verilog += self.slice(&(copied..bytes.start));
                verilog.extend(self.slice(&(bytes.start..middle)).matches('\n'));
                verilog.extend(gap.map(|_| format!("{GAP} gap ();")));
                verilog.extend(self.slice(&(middle..bytes.end)).matches('\n'));
                copied = bytes.end;
            }
        }
        verilog + self.slice(&(copied..self.bytes(tokens).end)) + "\n"
    }

    /// The smallest gap in `unit` that holds the token `at`, other than those `taken`.
    pub fn gap_around(&self, unit: &Unit, at: usize, taken: &[Gap]) -> Option<Gap> {
        let mut open = Vec::new();
        for next in unit.tokens.clone() {
            match self.word(next) {
                "begin" => open.push(next + if self.word(next + 1) == ":" { 3 } else { 1 }),
                "end" => {
                    let tokens = open.pop()?..next;
                    if tokens.contains(&at) && taken.iter().all(|gap| gap.tokens != tokens) {
                        return Some(Gap { tokens, at });
                    }
                }
                _ => {}
            }
        }
        None
    }

    /// The tokens of the head of `unit`, and of each item that its ports and parameters need.
    pub fn interface(&self, unit: &Unit) -> Vec<Range<usize>> {
        let ([_, ports], body) = self.head(unit);
        let ports: FxHashSet<_> = self.declared(ports).iter().map(|port| port.name).collect();
        let (mut pending, mut offered) = (Vec::new(), FxHashMap::default());
        pending.push(unit.tokens.start..body);
        for at in self.items(unit) {
            let (word, statement) = (self.word(at), || at..self.find(";", at..unit.tokens.end));
            let whole = || at..statement().end + 1;
            match word {
                "parameter" | "typedef" | "import" => pending.push(whole()),
                "localparam" => {
                    offered.extend(self.declared(statement()).iter().map(|it| (it.name, whole())))
                }
                "function" => offered.extend([self.function(at..unit.tokens.end)]),
                _ if DIRECTIONS.contains(&word) => pending.push(whole()),
                _ if NET_TYPES.contains(&word) => {
                    let declared = self.declared(statement());
                    let is_plain = declared.iter().all(|net| net.value.is_empty());
                    pending.extend(
                        (is_plain && declared.iter().any(|net| ports.contains(net.name))).then(whole),
                    );
                }
                _ => {}
            }
        }
        let mut kept = Vec::new();
        while let Some(tokens) = pending.pop() {
            pending.extend(tokens.clone().filter_map(|at| offered.remove(self.name(at))));
            kept.push(tokens.start..tokens.end.min(unit.tokens.end));
        }
        kept.sort_by_key(|tokens| tokens.start);
        kept.dedup();
        kept
    }

    /// A module of the `interface` of `unit`. Each of its parameters that is among `given` gets a second one that says
    /// whether it is signed, since Yosys shows only its bits.
    pub fn stub(&self, unit: &Unit, interface: &[Range<usize>], given: &FxHashSet<&str>) -> String {
        let mut verilog = String::from_iter(interface.iter().map(|tokens| self.verilog(tokens.clone())));
        let in_body = interface.iter().filter(|tokens| self.word(tokens.start) == "parameter");
        let ([in_head, _], _) = self.head(unit);
        for tokens in in_body.map(|tokens| tokens.start..tokens.end - 1).chain([in_head]) {
            for name in self.declared(tokens).iter().map(|it| it.name).filter(|name| given.contains(name)) {
                writeln!(verilog, "parameter \\{name}.signed = (1'b0 ? \\{name} : -1) < 0;").ok();
            }
        }
        verilog + "endmodule\n"
    }
}
