//! Finds the outputs of a module that are plain copies of an input, as a clock buffer's is.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{Text, Unit};

/// The vendors' buffers, for which there may be no Verilog. Each has its input.
const BUFFERS: [(&str, &str); 5] =
    [("BUFG", "I"), ("BUFH", "I"), ("IBUF", "I"), ("IBUFG", "I"), ("GLOBAL", "in")];

/// A longer chain of names and modules is a ring.
const MAX_STEPS: usize = 32;

impl Text {
    /// The input of `module` that its port `output` is a copy of.
    pub fn copied_input(&self, module: &str, output: &str) -> Option<&str> {
        self.copied_within(module, output, MAX_STEPS)
    }

    fn copied_within(&self, module: &str, net: &str, steps: usize) -> Option<&str> {
        let unit = self.unit(module).filter(|unit| self.has_logic(unit));
        let Some(unit) = unit else {
            return BUFFERS
                .iter()
                .find(|buffer| buffer.0 == module && buffer.1 != net)
                .map(|buffer| buffer.1);
        };
        let mut inputs = BTreeSet::new();
        for source in self.copied_nets(unit, net, steps.checked_sub(1)?)? {
            let is_driven = !self.copied_nets(unit, source, steps - 1)?.is_empty();
            inputs.insert(if is_driven { self.copied_within(module, source, steps - 1)? } else { source });
        }
        inputs.first().copied().filter(|_| inputs.len() == 1)
    }

    /// What each driver of `net` in `unit` copies. None if an assignment computes it.
    fn copied_nets(&self, unit: &Unit, net: &str, steps: usize) -> Option<Vec<&str>> {
        let mut found = Vec::new();
        for at in unit.tokens.clone().skip(2).filter(|&at| self.is_name(at)) {
            let end = || self.find(";", at..unit.tokens.end);
            let next = if self.word(at + 1) == "[" { self.after_group(at + 1) } else { at + 1 };
            if self.name(at) == net && self.word(next) == "=" {
                found.push(self.plain_name(next + 1..self.find(",", next..end()))?);
            } else if self.word(at) == "buf" || self.begins_instance(at) {
                found.extend(self.copied_by_instance(at..end(), net, steps));
            }
        }
        Some(found)
    }

    /// The net that the instance or the `buf` in `statement` copies to `net`.
    fn copied_by_instance(&self, statement: Range<usize>, net: &str, steps: usize) -> Option<&str> {
        let (module, mut open) = (self.name(statement.start), statement.start);
        while open < statement.end && (self.word(open) != "(" || self.word(open - 1) == "#") {
            open = self.after_group(open);
        }
        let in_order =
            self.unit(module).map(|unit| self.declared(self.head(unit).0[1].clone())).unwrap_or_default();
        let connection = |(place, tokens): (usize, Range<usize>)| match self.word(tokens.start) {
            "." if tokens.len() == 2 => Some((self.name(tokens.start + 1), self.name(tokens.start + 1))),
            "." => Some((self.name(tokens.start + 1), self.plain_name(tokens.start + 2..tokens.end)?)),
            _ => Some((in_order.get(place).map_or("", |port| port.name), self.plain_name(tokens)?)),
        };
        let list = self.split(",", (open < statement.end).then(|| open + 1..self.after_group(open) - 1)?);
        let connections = Vec::from_iter(list.into_iter().enumerate().filter_map(connection));
        if module == "buf" {
            return connections
                .last()
                .filter(|input| input.1 != net && connections[0].1 == net)
                .map(|input| input.1);
        }
        let output = connections.iter().find(|connection| connection.1 == net)?.0;
        let input = self.copied_within(module, output, steps)?;
        connections.iter().find(|connection| connection.0 == input).map(|connection| connection.1)
    }

    /// The one name in `tokens`, if they hold no more than that, brackets and an index.
    fn plain_name(&self, tokens: Range<usize>) -> Option<&str> {
        let mut words = tokens.filter(|&at| !matches!(self.word(at), "(" | ")" | "{" | "}"));
        let name = words.next().filter(|&at| self.is_name(at))?;
        words.next().is_none_or(|at| self.word(at) == "[").then(|| self.name(name))
    }
}
