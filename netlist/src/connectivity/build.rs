//! Builds the graph of a module from its outline: declarations, assignments and instances.

use std::ops::Range;

use kerf_verilog::Direction;

use super::{Child, Connection, Driver, Graph, Read, Signal, SignalId, Timing, Usage, Width};
use crate::library::{Library, ModuleId};
use crate::syntax::declarator::header_lists;
use crate::syntax::outline::{Part, Piece, connections, is_rare_declaration};
use crate::token::{Kind, Tokens};

pub(super) struct Builder<'a> {
    library: &'a Library,
    module: ModuleId,
    pub tokens: &'a Tokens,
    pub graph: Graph,
    /// Of the statement that is being read.
    pub timing: Timing,
}

impl Graph {
    pub fn new(library: &Library, module: ModuleId) -> Self {
        let tokens = library.tokens(module);
        let mut builder =
            Builder { library, module, tokens, graph: Self::default(), timing: Timing::Combinational };
        for piece in &library.outline(module).pieces {
            builder.piece(piece);
        }
        let mut graph = builder.graph;
        graph.ports = library.ports(module).into_iter().filter_map(|port| graph.find(port)).collect();
        for &port in &graph.ports {
            graph.signals[port].direction.get_or_insert(Direction::Inout);
        }
        graph
    }
}

impl Builder<'_> {
    fn piece(&mut self, piece: &Piece) {
        let (tokens, all) = (self.tokens, piece.tokens.clone());
        let (word, first_read) = (tokens.get(all.start), self.graph.reads.len());
        let listed = all.start..all.end - usize::from(tokens.get(all.end - 1) == ";");
        self.timing = Timing::Combinational;
        match piece.part {
            Part::Header => return self.header(all),
            Part::Port | Part::Declaration => return self.declare(listed, false),
            Part::Assign => return self.assigns(listed),
            Part::Instance => return self.instance(piece),
            Part::Constant if word == "function" => self.function(all),
            Part::Constant => self.declare(listed, true),
            Part::Process => self.process(all),
            Part::Other if self.library.packages.is_primitive(word) => self.gates(all),
            Part::Other if word == "alias" => self.mix(all.clone(), all, None),
            Part::Other if word == "genvar" => self.declare(listed, true),
            Part::Other if is_rare_declaration(tokens, all.start, all.end) => self.declare(listed, false),
            Part::Other => self.read(all, Usage::Condition),
        }
        self.graph.procedural.push(first_read..self.graph.reads.len());
    }

    /// The signal that token `at` names.
    pub fn signal(&mut self, at: usize) -> SignalId {
        let name = self.tokens.name(at);
        self.graph.find(name).unwrap_or_else(|| self.add_signal(name, at))
    }

    fn add_signal(&mut self, name: &str, at: usize) -> SignalId {
        self.graph.by_name.insert(name.into(), self.graph.signals.len());
        self.graph.signals.push(Signal { at, ..Signal::default() });
        self.graph.signals.len() - 1
    }

    /// Notes each name in an expression. One after a dot counts too: it may be a net in a generate block.
    pub fn read(&mut self, range: Range<usize>, usage: Usage) {
        // The first read of the operand that is open, here and in each bracket around.
        let (mut operand, mut outer, mut selections) = (self.graph.reads.len(), Vec::new(), 0u32);
        for at in range {
            let next = self.graph.reads.len();
            match self.tokens.kind(at) {
                Kind::Name => {
                    let read = Read {
                        signal: self.signal(at),
                        usage: if selections > 0 { Usage::Index } else { usage },
                    };
                    self.graph.reads.push(read);
                }
                Kind::Symbol => match self.tokens.get(at) {
                    open @ ("(" | "{" | "[") => {
                        selections += u32::from(open == "[");
                        outer.push(std::mem::replace(&mut operand, next));
                    }
                    close @ (")" | "}" | "]") => {
                        selections = selections.saturating_sub(u32::from(close == "]"));
                        operand = outer.pop().unwrap_or(next);
                    }
                    "?" => {
                        let tested = self.graph.reads[std::mem::replace(&mut operand, next)..].iter_mut();
                        for read in tested.filter(|read| read.usage == Usage::Value) {
                            read.usage = Usage::Condition;
                        }
                    }
                    "," | ":" => operand = next,
                    _ => {}
                },
                _ => {}
            }
        }
    }

    /// The signals that `target` writes. What selects from them is read.
    fn targets(&mut self, target: Range<usize>) -> Vec<SignalId> {
        let (mut written, mut at) = (Vec::new(), target.start);
        while at < target.end {
            let next = self.tokens.after_selections(at, target.end);
            if next > at {
                self.read(at..next, Usage::Index);
            } else if self.tokens.kind(at) == Kind::Name {
                written.push(self.signal(at));
            }
            at = next.max(at + 1);
        }
        written
    }

    /// Adds `target = value`.
    pub fn assign(&mut self, target: Range<usize>, value: Range<usize>, guard: Option<SignalId>) {
        let first_read = self.graph.reads.len();
        let written = self.targets(target.clone());
        self.read(value.clone(), Usage::Value);
        self.drive(&written, target.len() == 1, value, first_read, guard);
    }

    /// Adds something that makes what `target` names out of what `read` names, in a way that is not followed.
    pub fn mix(&mut self, target: Range<usize>, read: Range<usize>, guard: Option<SignalId>) {
        let first_read = self.graph.reads.len();
        let written = self.targets(target);
        self.read(read.clone(), Usage::Value);
        self.drive(&written, false, read.start..read.start, first_read, guard);
    }

    /// Makes the reads from `first_read` on, and `guard`, drive each of `written`.
    pub fn drive(
        &mut self,
        written: &[SignalId],
        is_whole: bool,
        value: Range<usize>,
        first_read: usize,
        guard: Option<SignalId>,
    ) {
        let graph = &mut self.graph;
        graph.reads.extend(guard.map(|signal| Read { signal, usage: Usage::Condition }));
        for &target in written {
            let (value, reads) = (value.clone(), first_read..graph.reads.len());
            graph.signals[target].drivers.push(graph.drivers.len());
            graph.drivers.push(Driver { target, is_whole, value, guard, timing: self.timing, reads });
        }
    }

    fn header(&mut self, all: Range<usize>) {
        let [parameters, ports] = header_lists(self.tokens, all);
        self.declare(parameters, true);
        self.declare(ports, false);
    }

    /// Reads a list of declarations. A bare name is of the same kind as the one before it.
    pub fn declare(&mut self, list: Range<usize>, is_constant: bool) {
        let (tokens, timing) = (self.tokens, self.timing);
        let (mut direction, mut width, mut is_net) = (None, Width::Scalar, false);
        for item in tokens.split(list) {
            let (mut name, mut at) = (None, item.start);
            while at < item.end && tokens.get(at) != "=" {
                name = if tokens.kind(at) == Kind::Name { Some(at) } else { name };
                at = tokens.after_group(at, item.end);
            }
            let Some(name) = name else { continue };
            if name > item.start {
                (width, is_net) = (self.width(item.start..name), false);
            }
            for word in (item.start..name).filter(|&at| tokens.kind(at) == Kind::Keyword) {
                match tokens.get(word) {
                    "input" => direction = Some(Direction::Input),
                    "output" => direction = Some(Direction::Output),
                    "inout" => direction = Some(Direction::Inout),
                    "wire" | "tri" | "uwire" | "wand" | "wor" | "tri0" | "tri1" => is_net = true,
                    _ => {}
                }
            }
            let id = self.signal(name);
            let signal = &mut self.graph.signals[id];
            // An interface among the ports does not take the direction of the port before it.
            let is_interface = name > item.start && tokens.kind(item.start) == Kind::Name;
            signal.direction = signal.direction.or(direction.filter(|_| !is_interface));
            signal.width = if signal.width == Width::Scalar { width } else { signal.width };
            signal.is_array |= tokens.get(name + 1) == "[";
            signal.is_constant |= is_constant;
            if at < item.end {
                self.timing =
                    if is_net || timing != Timing::Combinational { timing } else { Timing::Initial };
                self.assign(name..name + 1, at + 1..item.end, None);
                self.timing = timing;
            }
        }
    }

    /// The width that `kind`, the words before a declared name, give it.
    fn width(&self, kind: Range<usize>) -> Width {
        let tokens = self.tokens;
        let is_plain = |at| {
            let word = tokens.get(at);
            matches!(word, "input" | "output" | "inout" | "wire" | "reg" | "logic" | "bit" | "tri")
                || matches!(word, "var" | "signed" | "unsigned" | "parameter" | "localparam")
        };
        let rest = kind.clone().find(|&at| !is_plain(at)).unwrap_or(kind.end)..kind.end;
        match rest.len() {
            0 => Width::Scalar,
            _ if rest.map(|at| tokens.get(at)).eq(["[", "0", ":", "0", "]"]) => Width::One,
            _ => Width::Wide,
        }
    }

    fn assigns(&mut self, list: Range<usize>) {
        let tokens = self.tokens;
        let mut start = list.start + 1;
        if tokens.get(start) == "(" {
            start = tokens.after_group(start, list.end);
        }
        if tokens.get(start) == "#" {
            start = tokens.after_group(start + 1, list.end);
        }
        for item in tokens.split(start..list.end) {
            let value = tokens.after("=", item.clone());
            self.assign(item.start..value - 1, value..item.end, None);
        }
    }

    /// A function's name stands for its result, which follows from all that its body names.
    fn function(&mut self, all: Range<usize>) {
        let tokens = self.tokens;
        let is_name = |&at: &usize| tokens.kind(at) == Kind::Name && matches!(tokens.get(at + 1), "(" | ";");
        let mut outside = std::iter::successors(Some(all.start), |&at| Some(tokens.after_group(at, all.end)))
            .take_while(|&at| at < all.end);
        let Some(name) = outside.find(is_name) else { return self.read(all, Usage::Value) };
        let (function, first_read) = (self.signal(name), self.graph.reads.len());
        self.graph.signals[function].width = Width::Wide;
        self.read(name + 1..all.end, Usage::Value);
        let body = self.graph.reads.split_off(first_read);
        self.graph.reads.extend(body.into_iter().filter(|read| read.signal != function));
        self.drive(&[function], false, name..name, first_read, None);
    }

    fn instance(&mut self, piece: &Piece) {
        let (tokens, all) = (self.tokens, piece.tokens.clone());
        let module = self
            .library
            .find(tokens.name(all.start))
            .filter(|&child| !self.library.is_mismatched(self.module, child));
        let (first, first_read) = (self.graph.connections.len(), self.graph.reads.len());
        let mut order = None;
        let library = self.library;
        let ports = || module.map(|module| library.ports(module)).unwrap_or_default();
        let written = connections(tokens, piece);
        for (position, (port, value)) in written.iter().cloned().enumerate() {
            let first_read = self.graph.reads.len();
            match port.map(|at| tokens.name(at)) {
                Some("*") => {
                    let named: Vec<_> =
                        written.iter().filter_map(|item| Some(tokens.name(item.0?))).collect();
                    for port in ports().into_iter().filter(|port| !named.contains(port)) {
                        let signal =
                            self.graph.find(port).unwrap_or_else(|| self.add_signal(port, all.start));
                        self.graph.reads.push(Read { signal, usage: Usage::Value });
                        let at = self.graph.signals[signal].at;
                        self.connect(port, at..at + 1, self.graph.reads.len() - 1);
                    }
                }
                named => {
                    // One statement may hold several instances.
                    let port = named.or_else(|| {
                        let order = order.get_or_insert_with(ports);
                        order.get(position % order.len().max(1)).copied()
                    });
                    self.read(value.clone(), Usage::Value);
                    self.connect(port.unwrap_or_default(), value, first_read);
                }
            }
        }
        let connections = first..self.graph.connections.len();
        self.graph.children.push(Child { module, tokens: all.clone(), connections });
        // A hierarchical reference into the instance may read any of its ports.
        let name = if tokens.get(all.start + 1) == "#" {
            tokens.after_group(all.start + 2, all.end)
        } else {
            all.start + 1
        };
        let signal = self.signal(name);
        self.drive(&[signal], false, name..name, first_read, None);
    }

    fn connect(&mut self, port: &str, value: Range<usize>, first_read: usize) {
        let graph = &mut self.graph;
        for read in &graph.reads[first_read..] {
            graph.signals[read.signal].connections.push(graph.connections.len());
        }
        let (child, reads) = (graph.children.len(), first_read..graph.reads.len());
        graph.connections.push(Connection { child, port: port.to_owned(), value, reads });
    }
}
