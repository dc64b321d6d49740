//! A few questions about the insides of whole modules, answered from their tokens.

use std::ops::Range;

use super::delays::Delays;
use super::library::{Library, ModuleId};
use super::outline::{Part, Piece};
use super::token::{Kind, Tokens};
use crate::netlist::{BlockId, Netlist};

pub(crate) struct Insides<'a> {
    pub library: &'a Library,
    pub netlist: &'a Netlist,
}

fn is_edge(word: &str) -> bool {
    matches!(word, "posedge" | "negedge")
}

/// The tokens of the event list of `piece`, if it is a process that waits for an edge.
pub(super) fn edges(tokens: &Tokens, piece: &Piece) -> Option<Range<usize>> {
    let start = piece.tokens.start;
    let is_clocked =
        piece.part == Part::Process && tokens.get(start + 1) == "@" && is_edge(tokens.get(start + 3));
    is_clocked.then(|| start + 3..tokens.after_group(start + 2, piece.tokens.end) - 1)
}

/// Whether a process of `module` waits for a second edge, as one with an asynchronous reset does.
pub(crate) fn resets_asynchronously(library: &Library, module: ModuleId) -> bool {
    let tokens = library.tokens(module);
    let mut lists = library.outline(module).pieces.iter().filter_map(|piece| edges(tokens, piece));
    lists.any(|list| list.filter(|&at| is_edge(tokens.get(at))).count() > 1)
}

impl Insides<'_> {
    fn pieces(&self, block: BlockId) -> Option<(&Tokens, &[Piece])> {
        let module = self.library.find(&self.netlist.blocks[block].instance()?.module)?;
        Some((self.library.tokens(module), &self.library.outline(module).pieces))
    }

    /// Whether the port `output` of `block` may follow its port `input` within one cycle.
    pub fn follows(&self, block: BlockId, input: &str, output: &str) -> bool {
        self.delay(block, input, output, 0).is_some()
    }

    /// The fewest registers between those ports, if there are at most `limit`.
    pub fn delay(&self, block: BlockId, input: &str, output: &str, limit: u64) -> Option<u64> {
        let module = self.library.find(&self.netlist.blocks[block].instance()?.module)?;
        Delays::new(self.library, limit).behind(module, output).get(input).copied()
    }

    /// Whether a process of `block` waits for the falling edge of `port`.
    pub fn uses_falling_edge(&self, block: BlockId, port: &str) -> bool {
        let Some((tokens, pieces)) = self.pieces(block) else { return false };
        let mut events = pieces.iter().filter_map(|piece| edges(tokens, piece)).flatten();
        events.any(|at| tokens.get(at) == "negedge" && tokens.name(at + 1) == port)
    }

    /// For each process of `block` that begins by setting a register to a constant if `port` is at some level,
    /// that level.
    pub fn reset_levels(&self, block: BlockId, port: &str) -> Vec<bool> {
        let Some((tokens, pieces)) = self.pieces(block) else { return Vec::new() };
        let after_begin = |at: usize| match (tokens.get(at), tokens.get(at + 1)) {
            ("begin", ":") => at + 3,
            ("begin", _) => at + 1,
            _ => at,
        };
        let level = |piece: &Piece| {
            let test =
                Some(after_begin(edges(tokens, piece)?.end + 1)).filter(|&at| tokens.get(at) == "if")?;
            let body = tokens.after_group(test + 1, piece.tokens.end);
            let first = after_begin(body);
            (tokens.get(first + 1) == "<="
                && tokens.kind(first + 2) == Kind::Number
                && tokens.get(first + 3) == ";")
                .then_some(())?;
            match (test + 2..body - 1).map(|at| tokens.name(at)).collect::<Vec<_>>()[..] {
                [name] | [name, "==", "1" | "1'b1"] if name == port => Some(true),
                ["!" | "~", name] | [name, "==", "0" | "1'b0"] if name == port => Some(false),
                _ => None,
            }
        };
        pieces.iter().filter_map(level).collect()
    }
}
