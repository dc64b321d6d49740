//! Adds processes to a graph: each assignment with the conditions around it, and the edges that it waits for.

use std::ops::Range;

use super::build::Builder;
use super::{Edge, Guard, Read, Signal, SignalId, Test, Timing, Usage};
use crate::syntax::outline::{after_assertion, after_enclosed, is_rare_declaration};
use crate::token::Kind;

/// What is nested deeper is taken as one statement, in which everything depends on everything.
const MAX_DEPTH: usize = 200;

/// Where a statement stands.
#[derive(Clone, Copy)]
struct Context {
    guard: Option<SignalId>,
    depth: usize,
    /// The end of its process.
    end: usize,
}

impl Builder<'_> {
    pub fn process(&mut self, all: Range<usize>) {
        let tokens = self.tokens;
        let context = Context { guard: None, depth: 0, end: all.end };
        let (first_read, first_event) = (self.graph.reads.len(), self.graph.events.len());
        match tokens.get(all.start) {
            "specify" | "property" | "sequence" | "covergroup" => self.read(all, Usage::Condition),
            word if word.contains("tran") || after_enclosed(tokens, all.start, all.end).is_some() => {
                self.mix(all.clone(), all, None)
            }
            "initial" | "final" => {
                self.timing = Timing::Initial;
                self.statements(all.start + 1, context);
            }
            word if word.starts_with("always") => self.statements(all.start + 1, context),
            _ => self.gates(all),
        }
        let (reads, events) = (&self.graph.reads[first_read..], &mut self.graph.events[first_event..]);
        for edges in events.iter_mut().filter(|edges| edges.len() > 1) {
            for edge in edges {
                // The list of events is one mention.
                edge.is_tested = reads.iter().filter(|read| read.signal == edge.signal).nth(1).is_some();
            }
        }
    }

    pub fn gates(&mut self, all: Range<usize>) {
        let tokens = self.tokens;
        let has_one_input = matches!(tokens.get(all.start), "buf" | "not");
        let mut at = all.start;
        while at < all.end {
            let next = tokens.after_group(at, all.end);
            let terminals = if tokens.get(at) == "(" { tokens.split(at + 1..next - 1) } else { Vec::new() };
            if let [_, second, ..] = &terminals[..] {
                let inputs = terminals.last().filter(|_| has_one_input).unwrap_or(second).start;
                self.mix(at + 1..inputs, inputs..next, None);
            }
            at = next;
        }
    }

    fn statements(&mut self, mut at: usize, context: Context) {
        while at < context.end {
            at = self.statement(at, context);
        }
    }

    /// Reads the statement at `at`, and gives the index after it.
    fn statement(&mut self, at: usize, context: Context) -> usize {
        let (tokens, end) = (self.tokens, context.end);
        if at >= end || context.depth > MAX_DEPTH {
            self.mix(at..end, at..end, context.guard);
            return end;
        }
        let inner = Context { depth: context.depth + 1, ..context };
        let after_head = || tokens.after_group(at + 1, end);
        let after_label = |at: usize| if tokens.get(at) == ":" { at + 2 } else { at };
        match tokens.get(at) {
            ";" => at + 1,
            "begin" | "fork" => {
                let mut next = after_label(at + 1);
                while next < end && !matches!(tokens.get(next), "end" | "join" | "join_any" | "join_none") {
                    next = self.statement(next, inner);
                }
                after_label(next + 1)
            }
            "if" => self.choice(at, inner),
            "case" | "casez" | "casex" => self.case(at, inner),
            "for" | "while" | "repeat" | "foreach" | "wait" => {
                let guard = self.guard(context.guard, Test::Always, true, at + 1..after_head());
                self.statement(after_head(), Context { guard, ..inner })
            }
            "@" => {
                self.event_list(at + 1..after_head());
                self.statement(after_head(), inner)
            }
            "#" => self.statement(after_head(), inner),
            "forever" | "do" | "unique" | "unique0" | "priority" => self.statement(at + 1, inner),
            _ if let Some(next) = after_assertion(tokens, at, end) => {
                self.read(at..next, Usage::Condition);
                next
            }
            _ if tokens.kind(at) == Kind::Name && tokens.get(at + 1) == ":" => self.statement(at + 2, inner),
            _ => {
                let next = tokens.after(";", at..end);
                self.simple(at..(next - 1).max(at + 1), context.guard);
                next
            }
        }
    }

    /// An assignment, a declaration or a call.
    fn simple(&mut self, all: Range<usize>, guard: Option<SignalId>) {
        let tokens = self.tokens;
        let word = tokens.get(all.start);
        if tokens.kind(all.start) == Kind::System || word == "disable" {
            return self.read(all, Usage::Condition);
        }
        let is_declaration = matches!(word, "reg" | "logic" | "bit" | "int" | "integer" | "automatic")
            || is_rare_declaration(tokens, all.start, all.end + 1);
        if is_declaration && !all.clone().any(|at| tokens.get(at) == "=") {
            return self.declare(all, false);
        }
        let mut at = all.start;
        while at < all.end && !(tokens.kind(at) == Kind::Symbol && tokens.get(at).ends_with('=')) {
            at = tokens.after_group(at, all.end);
        }
        match tokens.get(at) {
            "=" | "<=" if tokens.get(at + 1) == "#" => {
                self.assign(all.start..at, tokens.after_group(at + 2, all.end)..all.end, guard);
            }
            "=" | "<=" => self.assign(all.start..at, at + 1..all.end, guard),
            _ => self.mix(all.start..at, all, guard),
        }
    }

    /// An `if` with all its `else if`s.
    fn choice(&mut self, mut at: usize, mut context: Context) -> usize {
        loop {
            let test = at + 1..self.tokens.after_group(at + 1, context.end);
            let guard = self.guard(context.guard, Test::If(test.clone()), true, test.clone());
            let next = self.statement(test.end, Context { guard, ..context });
            if next >= context.end || self.tokens.get(next) != "else" {
                return next;
            }
            context.guard = self.otherwise(guard);
            at = next + 1;
            if self.tokens.get(at) != "if" {
                return self.statement(at, context);
            }
        }
    }

    fn case(&mut self, at: usize, context: Context) -> usize {
        let (tokens, end) = (self.tokens, context.end);
        let subject = at + 1..tokens.after_group(at + 1, end);
        let mut at = subject.end + usize::from(tokens.get(subject.end) == "inside");
        let mut rest = self.guard(context.guard, Test::Always, true, subject.clone());
        let mut default = None;
        while at < end && tokens.get(at) != "endcase" {
            if tokens.get(at) == "default" {
                default = self.guard(rest, Test::Always, true, at..at);
                let body = at + 1 + usize::from(tokens.get(at + 1) == ":");
                at = self.statement(body, Context { guard: default, ..context });
            } else {
                let body = tokens.after(":", at..end);
                let test = Test::Case { subject: subject.clone(), labels: at..body - 1 };
                let guard = self.guard(rest, test, true, at..body - 1);
                at = self.statement(body, Context { guard, ..context });
                rest = self.otherwise(guard);
            }
        }
        // A default may stand before other items.
        if let Some(guard) = default.and_then(|default| self.graph.signals[default].guard.as_mut()) {
            guard.outer = rest;
        }
        at + 1
    }

    /// A signal that stands for `test`, inside `outer`, and reads the names in `read`.
    fn guard(
        &mut self,
        outer: Option<SignalId>,
        test: Test,
        holds: bool,
        read: Range<usize>,
    ) -> Option<SignalId> {
        let first_read = self.graph.reads.len();
        self.read(read.clone(), Usage::Condition);
        self.add_guard(Guard { outer, test, holds }, read.start, first_read)
    }

    /// The guard of what runs when the test of `guard` fails.
    fn otherwise(&mut self, guard: Option<SignalId>) -> Option<SignalId> {
        let (signal, first_read) = (guard?, self.graph.reads.len());
        let Signal { at, guard: Some(first), .. } = &self.graph.signals[signal] else { return None };
        let (opposite, at) = (Guard { outer: first.outer, test: first.test.clone(), holds: false }, *at);
        self.graph.reads.push(Read { signal, usage: Usage::Condition });
        self.add_guard(opposite, at, first_read)
    }

    fn add_guard(&mut self, guard: Guard, at: usize, first_read: usize) -> Option<SignalId> {
        let (signal, outer) = (self.graph.signals.len(), guard.outer);
        self.graph.signals.push(Signal { at, guard: Some(Box::new(guard)), ..Signal::default() });
        let timing = std::mem::replace(&mut self.timing, Timing::Combinational);
        self.drive(&[signal], true, at..at, first_read, outer);
        self.timing = timing;
        Some(signal)
    }

    fn event_list(&mut self, list: Range<usize>) {
        let tokens = self.tokens;
        self.read(list.clone(), Usage::Condition);
        let (mut edges, mut edge) = (Vec::new(), "");
        let mut at = list.start;
        while at < list.end {
            match tokens.get(at) {
                word @ ("posedge" | "negedge" | "edge") => edge = word,
                "or" | "," | "iff" => edge = "",
                // The rising edge of `~clk` is the falling edge of `clk`.
                "~" | "!" if edge == "posedge" => edge = "negedge",
                _ if tokens.kind(at) == Kind::Name && !edge.is_empty() => {
                    let signal = self.signal(at);
                    edges.push(Edge { signal, is_rising: edge == "posedge", is_tested: false, at });
                }
                _ => {}
            }
            at = tokens.after_selections(at + 1, list.end);
        }
        if !edges.is_empty() {
            self.timing = Timing::Clocked(self.graph.events.len());
            self.graph.events.push(edges);
        }
    }
}
