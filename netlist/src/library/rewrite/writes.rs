//! Which names in a stretch of a module may be written there. In doubt, a name is.

use std::ops::Range;

use kerf_verilog::Direction;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::library::{Library, ModuleId};
use crate::syntax::declarator::{Given, bind, declarators, inside, instantiations};
use crate::syntax::expr::compound_operator;
use crate::syntax::outline::{Part, Piece};
use crate::token::{Kind, Tokens};

/// How the system functions and tasks start that write an argument.
const WRITERS: [&str; 12] = [
    "$readmem", "$sscanf", "$fscanf", "$fread", "$fgets", "$sformat", "$swrite", "$cast", "$value$",
    "$random", "$dist_", "$ferror",
];

pub(super) struct Writes<'a> {
    library: &'a Library,
    /// For each function and task in the design, which of its arguments it may write.
    routines: FxHashMap<&'a str, Vec<bool>>,
}

/// The name of the function or task that starts at `at`.
pub(super) fn routine_name(tokens: &Tokens, mut at: usize, end: usize) -> usize {
    while at < end && !(matches!(tokens.get(at + 1), "(" | ";") && tokens.get(at) != "#") {
        at = tokens.after_group(at, end);
    }
    at
}

impl<'a> Writes<'a> {
    /// For the modules in the sources `users`.
    pub fn new(library: &'a Library, users: impl IntoIterator<Item = usize>) -> Self {
        let mut routines: FxHashMap<_, Vec<bool>> = FxHashMap::default();
        for source in FxHashSet::from_iter(users.into_iter().chain(library.packages.sources())) {
            let (tokens, end) = (&library.sources[source].tokens, library.sources[source].tokens.len());
            for at in (0..end).filter(|&at| matches!(tokens.get(at), "function" | "task")) {
                let name = routine_name(tokens, at, end);
                let mut lists =
                    Vec::from_iter((tokens.get(name + 1) == "(").then(|| inside(tokens, name + 1, end)));
                let is_open =
                    |&at: &usize| !matches!(tokens.get(at), "endfunction" | "endtask" | "function" | "task");
                let body = (name..end).take_while(is_open).filter(|_| tokens.get(name + 1) == ";");
                let ports = body.filter(|&at| matches!(tokens.get(at), "input" | "output" | "inout" | "ref"));
                lists.extend(ports.map(|at| at..tokens.after(";", at..end) - 1));
                let known = routines.entry(tokens.name(name)).or_default();
                for (index, argument) in
                    lists.into_iter().flat_map(|list| declarators(tokens, list)).enumerate()
                {
                    known.resize(known.len().max(index + 1), false);
                    known[index] |= argument.direction.is_some_and(|at| tokens.get(at) != "input");
                }
            }
        }
        Self { library, routines }
    }

    /// The first tokens of the names that `piece` may write, and the names that it may write through `.*`.
    pub fn of(&self, tokens: &Tokens, piece: &Piece) -> (Vec<usize>, Vec<&'a str>) {
        let (all, word) = (piece.tokens.clone(), tokens.get(piece.tokens.start));
        let child = self.library.find(tokens.name(all.start));
        match piece.part {
            Part::Instance
                if let Some(found) = child.and_then(|child| self.of_instance(tokens, &all, child)) =>
            {
                found
            }
            Part::Instance | Part::Other if self.library.packages.is_primitive(tokens.name(all.start)) => {
                (terminals(tokens, all, |index, _| index == 0), Vec::new())
            }
            Part::Instance => (terminals(tokens, all, |_, _| true), Vec::new()),
            _ if word == "alias" || word.contains("tran") && tokens.kind(all.start) == Kind::Keyword => {
                (all.filter(|&at| tokens.is_local_name(at)).collect(), Vec::new())
            }
            _ if matches!(word, "buf" | "not") => {
                (terminals(tokens, all, |index, count| index + 1 < count), Vec::new())
            }
            _ if crate::syntax::outline::is_gate(word) => {
                (terminals(tokens, all, |index, _| index == 0), Vec::new())
            }
            _ => (self.of_code(tokens, all), Vec::new()),
        }
    }

    fn of_instance(
        &self,
        tokens: &Tokens,
        all: &Range<usize>,
        child: ModuleId,
    ) -> Option<(Vec<usize>, Vec<&'a str>)> {
        let (inner, outline) = self.library.written(child);
        let (ports, graph) = (outline.ports(inner), self.library.graph(child));
        let is_input = |port| {
            graph.find(port).is_some_and(|port| graph.signals[port].direction == Some(Direction::Input))
        };
        let (mut written, mut namesakes) = (Vec::new(), Vec::new());
        for instance in instantiations(tokens, all.clone()) {
            for (&port, given) in ports.iter().zip(bind(tokens, instance.connections, &ports)?) {
                match given {
                    Given::Value(value) if !is_input(port) => written.extend(places(tokens, value)),
                    Given::Namesake if !is_input(port) => namesakes.push(port),
                    _ => {}
                }
            }
        }
        Some((written, namesakes))
    }

    fn of_code(&self, tokens: &Tokens, all: Range<usize>) -> Vec<usize> {
        let (mut written, mut depth, mut is_assigned) = (Vec::new(), 0, false);
        for at in all.clone() {
            let word = tokens.get(at);
            let (is_name, is_list) = (tokens.is_local_name(at), word == "{");
            if is_name || is_list {
                let end = if is_list {
                    tokens.after_group(at, all.end)
                } else {
                    tokens.after_reference(at, all.end)
                };
                let next = tokens.get(end);
                if matches!(next, "=" | "++" | "--")
                    || compound_operator(next).is_some()
                    || next == "<=" && depth == 0 && !is_assigned
                    || matches!(tokens.get(at.wrapping_sub(1)), "++" | "--" | "release" | "deassign" | "->")
                    || matches!(tokens.get(end - 1), "sort" | "rsort" | "reverse" | "shuffle")
                {
                    written.extend(places(tokens, at..end));
                }
            }
            if word == "(" && matches!(tokens.kind(at.wrapping_sub(1)), Kind::Name | Kind::System) {
                written.extend(self.of_call(tokens, at - 1, inside(tokens, at, all.end)));
            }
            depth += tokens.nesting(at);
            is_assigned = depth == 0 && matches!(word, "=" | "<=") || is_assigned && word != ";";
        }
        written
    }

    fn of_call(&self, tokens: &Tokens, callee: usize, list: Range<usize>) -> Vec<usize> {
        let name = tokens.name(callee);
        let may_write = |index: usize, argument: &Range<usize>| match self.routines.get(name) {
            _ if name.starts_with('$') => {
                WRITERS.iter().any(|writer| name.starts_with(writer)) && name != "$sformatf"
            }
            Some(known) if tokens.get(argument.start) == "." => known.contains(&true),
            Some(known) => known.get(index) == Some(&true),
            None => true,
        };
        let arguments = tokens
            .split(list)
            .into_iter()
            .enumerate()
            .filter(|(index, argument)| may_write(*index, argument));
        arguments.flat_map(|(_, argument)| places(tokens, argument)).collect()
    }
}

/// The names in `target` that are not inside an index.
fn places(tokens: &Tokens, target: Range<usize>) -> Vec<usize> {
    let step = |&at: &usize| Some(tokens.after_selections(at + 1, target.end));
    let outside = std::iter::successors(Some(target.start), step).take_while(|&at| at < target.end);
    outside
        .filter(|&at| tokens.is_local_name(at) || at == target.start && tokens.kind(at) == Kind::Name)
        .collect()
}

/// The names on those terminals of some gates for which `is_output`, given the position and the count.
fn terminals(tokens: &Tokens, all: Range<usize>, is_output: impl Fn(usize, usize) -> bool) -> Vec<usize> {
    let (mut written, mut at) = (Vec::new(), all.start);
    while at < all.end {
        if tokens.get(at) == "(" && tokens.get(at - 1) != "#" {
            let list = tokens.split(inside(tokens, at, all.end));
            let outputs = list.iter().enumerate().filter(|(index, _)| is_output(*index, list.len()));
            written.extend(outputs.flat_map(|(_, terminal)| places(tokens, terminal.clone())));
        }
        at = tokens.after_group(at, all.end);
    }
    written
}
