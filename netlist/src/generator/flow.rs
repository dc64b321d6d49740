//! A module that joins others must only hand their handshakes on. None may become data.

use kerf_verilog::Direction;

use super::form::{Fault, Outcome, Subject};
use super::table::{Form, Generator};
use crate::connectivity::{Connection, SignalId};

/// What a signal tells of time. Each may go to fewer places than the one before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tells {
    /// That a block starts or is done, which may drive any handshake.
    Control,
    /// That a stream has a word or room, which may go on as just that.
    Status,
    /// Something that logic has made of that, which may only start blocks or let them go on.
    Derived,
}

/// A port through which a value leaves or enters the module's own logic: its own, or an instance's.
#[derive(Clone, Copy)]
pub(super) struct Terminal<'a> {
    pub signal: SignalId,
    pub port: &'a str,
    pub connection: Option<&'a Connection>,
}

impl Terminal<'_> {
    pub fn child(&self) -> Option<usize> {
        self.connection.map(|connection| connection.child)
    }
}

impl<'a> Subject<'a> {
    /// The module's inputs, and its instances' outputs.
    pub fn entries(&self) -> Vec<Terminal<'a>> {
        self.terminals(Direction::Input)
    }

    /// The module's outputs, and the inputs that its instances read.
    pub fn exits(&self) -> Vec<Terminal<'a>> {
        self.terminals(Direction::Output)
    }

    fn terminals(&self, own: Direction) -> Vec<Terminal<'a>> {
        let graph = self.graph;
        let ports = graph.ports.iter().filter(|&&port| graph.signals[port].direction != Some(own.flipped()));
        let mut found: Vec<_> =
            ports.map(|&signal| Terminal { signal, port: self.name(signal), connection: None }).collect();
        for connection in &graph.connections {
            let child = graph.children[connection.child].module;
            let is_read = || child.is_none_or(|child| self.library.reads(child, &connection.port));
            if graph.direction(self.library, connection) != own && (own == Direction::Input || is_read()) {
                let reads =
                    graph.reads_on(connection).iter().filter(|read| !graph.signals[read.signal].is_constant);
                let (port, connection) = (connection.port.as_str(), Some(connection));
                found.extend(reads.map(|read| Terminal { signal: read.signal, port, connection }));
            }
        }
        found
    }

    pub fn place_of(&self, terminal: &Terminal) -> usize {
        terminal.connection.map_or_else(|| self.place(terminal.signal), |connection| connection.value.start)
    }

    pub fn only_hands_on(&self, generator: &Generator, form: &Form) -> Outcome {
        let graph = self.graph;
        let mut pending = Vec::new();
        for Terminal { signal, port, .. } in self.entries() {
            if generator.control.matches(port) {
                pending.push((signal, Tells::Control, signal));
            } else if generator.status.matches(port) {
                pending.push((signal, Tells::Status, signal));
            }
        }
        let mut reached = vec![None; graph.signals.len()];
        while let Some((signal, tells, origin)) = pending.pop() {
            if reached[signal].is_some_and(|(known, _)| known >= tells)
                || form.waits.matches(self.name(signal))
            {
                continue;
            }
            reached[signal] = Some((tells, origin));
            for driver in graph.readers(signal).filter(|driver| self.is_heard(driver.target)) {
                let onward = if tells == Tells::Control || self.is_flag(form, driver.target) {
                    Tells::Control
                } else if graph.is_alias(self.tokens, driver) {
                    tells
                } else {
                    Tells::Derived
                };
                pending.push((driver.target, onward, origin));
            }
        }
        for exit in self.exits() {
            let Some((tells, origin)) = reached[exit.signal] else { continue };
            let is_plain = exit.connection.is_none_or(|connection| graph.is_plain(self.tokens, connection));
            let is_allowed = match tells {
                Tells::Control => generator.is_handshake(exit.port),
                Tells::Status if is_plain => generator.is_handshake(exit.port),
                _ => generator.control.matches(exit.port),
            };
            if !is_allowed && !form.waits.matches(exit.port) {
                let what = format!("makes {} depend on when {} is high", exit.port, self.name(origin));
                return Err(Fault::Does(what, self.place_of(&exit)));
            }
        }
        Ok(())
    }
}
