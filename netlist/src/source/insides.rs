//! A few questions about the insides of whole modules, answered from their tokens.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use super::library::{Library, ModuleId};
use super::outline::{Part, Piece, connections};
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
fn edges(tokens: &Tokens, piece: &Piece) -> Option<Range<usize>> {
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

/// For a module and one of its names, all the names that it may follow within one cycle.
type Feeders<'a> = HashMap<(ModuleId, &'a str), Rc<HashSet<&'a str>>>;

fn feeders<'a>(
    library: &'a Library,
    module: ModuleId,
    output: &'a str,
    known: &mut Feeders<'a>,
) -> Rc<HashSet<&'a str>> {
    if let Some(found) = known.get(&(module, output)) {
        return found.clone();
    }
    // That is the answer for a black box, and for a module met again inside itself.
    let everything = Rc::new(library.ports(module).into_iter().collect::<HashSet<_>>());
    known.insert((module, output), everything.clone());
    if library.outside(module).is_some() {
        return everything;
    }
    let tokens = library.tokens(module);
    // What each piece of logic may write, what it reads, and for a connection its instance and port.
    let mut logic = Vec::new();
    for piece in library.outline(module).pieces.iter().filter(|piece| edges(tokens, piece).is_none()) {
        let all = piece.tokens.clone();
        let child = library.find(tokens.name(all.start)).filter(|_| piece.part == Part::Instance);
        let named = child.and_then(|_| {
            let by_name = |(port, value): (Option<usize>, Range<usize>)| {
                Some((tokens.name(port?), value)).filter(|found| tokens.get(found.1.start) == "(")
            };
            connections(tokens, piece).into_iter().map(by_name).collect::<Option<Rc<[_]>>>()
        });
        match (piece.part, child.zip(named)) {
            (Part::Assign | Part::Declaration, _) => {
                logic.extend(tokens.split(all).into_iter().map(|assignment| {
                    let value = tokens.after("=", assignment.clone());
                    (assignment.start..value, value..assignment.end, None)
                }))
            }
            (_, Some((child, named))) => {
                logic.extend(
                    named
                        .iter()
                        .map(|(port, value)| (value.clone(), 0..0, Some((child, *port, named.clone())))),
                );
            }
            (Part::Process | Part::Instance, _) => logic.push((all.clone(), all, None)),
            _ => {}
        }
    }
    let mut sources = HashSet::from([output]);
    loop {
        let is_feeding = |(targets, ..): &mut (Range<usize>, _, _)| {
            tokens.names(targets.clone()).any(|name| sources.contains(name))
        };
        let feeding: Vec<_> = logic.extract_if(.., is_feeding).collect();
        if feeding.is_empty() {
            let sources = Rc::new(sources);
            known.insert((module, output), sources.clone());
            return sources;
        }
        for (_, reads, connection) in feeding {
            sources.extend(tokens.names(reads));
            if let Some((child, port, named)) = connection {
                let inner = feeders(library, child, port, known);
                let read = named.iter().filter(|(other, _)| *other != port && inner.contains(other));
                sources.extend(read.flat_map(|(_, value)| tokens.names(value.clone())));
            }
        }
    }
}

impl Insides<'_> {
    fn pieces(&self, block: BlockId) -> Option<(&Tokens, &[Piece])> {
        let module = self.library.find(&self.netlist.blocks[block].instance()?.module)?;
        Some((self.library.tokens(module), &self.library.outline(module).pieces))
    }

    /// Whether the port `output` of `block` may follow its port `input` within one cycle.
    pub fn follows(&self, block: BlockId, input: &str, output: &str) -> bool {
        let module = self.netlist.blocks[block].instance().and_then(|found| self.library.find(&found.module));
        module
            .is_some_and(|module| feeders(self.library, module, output, &mut Feeders::new()).contains(input))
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
