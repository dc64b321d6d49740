//! The signals that tell a process whether a stream has a word or room, and all that they make a difference to.

use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::Terminal;
use super::form::{Fault, Subject};
use super::table::{Form, Generator};
use crate::connectivity::bdd::{FALSE, Function};
use crate::connectivity::logic::Logic;
use crate::connectivity::{Driver, SignalId, Timing, Width};

pub(super) struct Status<'a> {
    pub terminal: Terminal<'a>,
    name: &'a str,
    pub variable: Function,
}

impl Status<'_> {
    /// The stream's name, if the signal's is that with a usual ending.
    pub fn stream(&self) -> &str {
        let endings = ["_empty_n", "_full_n", "_TVALID", "_TREADY", "_ap_vld", "_ap_ack", "_valid", "_ready"];
        endings
            .into_iter()
            .find_map(|ending| self.name.split_once(ending))
            .map_or(self.name, |halves| halves.0)
    }

    /// Whether it is a port of the module, and does not come from a register slice or a FIFO inside.
    pub fn is_port(&self, subject: &Subject) -> bool {
        self.terminal.connection.is_none() && subject.graph.is_input(self.terminal.signal)
    }

    /// Whether `exit` is the other handshake wire of the same stream.
    pub fn is_partner(&self, generator: &Generator, exit: &Terminal) -> bool {
        let is_pair = |[status, strobe]: &[String; 2]| {
            self.terminal
                .port
                .strip_suffix(status)
                .is_some_and(|stem| exit.port.strip_suffix(strobe) == Some(stem))
        };
        exit.child() == self.terminal.child() && generator.pairs.iter().any(is_pair)
    }

    /// Whether it is copied to a signal that is declared as data is, with a range: the result of a poll.
    pub fn is_taken_as_data(&self, subject: &Subject) -> bool {
        let graph = subject.graph;
        graph.readers(self.terminal.signal).any(|driver| {
            graph.signals[driver.target].width != Width::Scalar
                && subject.is_heard(driver.target)
                && graph.is_alias(subject.tokens, driver)
        })
    }

    /// The fault of going on without it.
    pub fn polled(&self, subject: &Subject) -> Fault {
        let is_room = ["full_n", "READY", "ack", "ready"].iter().any(|word| self.name.contains(word));
        let verb = if is_room { "writes" } else { "reads" };
        let graph = subject.graph;
        let mut readers: Vec<_> =
            graph.readers(self.terminal.signal).filter(|driver| subject.is_heard(driver.target)).collect();
        readers.sort_by_key(|driver| graph.signals[driver.target].guard.is_some());
        let at = readers.first().map_or(graph.signals[self.terminal.signal].at, |driver| driver.value.start);
        Fault::Does(format!("{verb} {} without waiting for it", self.stream()), at)
    }
}

pub(super) struct Statuses<'a> {
    pub all: Vec<Status<'a>>,
    /// When each register that they bear on is assigned, and when each such handshake is raised.
    pub events: Vec<(Function, SignalId)>,
    /// For the variable of each status, the functions of it that decide a register, a word or an output.
    deciding: FxHashMap<Function, Vec<Function>>,
}

impl<'a> Statuses<'a> {
    pub fn new(
        subject: &Subject<'a>,
        generator: &Generator,
        form: &Form,
        logic: &mut Logic,
    ) -> Result<Self, Fault> {
        let graph = subject.graph;
        let is_awaited = |entry: &Terminal| match entry.connection {
            None => generator.is_status(entry.port),
            Some(_) => form.awaits.matches(entry.port),
        };
        let mut terminals: Vec<_> = subject.entries().into_iter().filter(is_awaited).collect();
        // A register slice that is written out in the process stands between it and the port.
        let is_known = |signal: SignalId| {
            graph.signals[signal].is_constant || graph.is_register(signal) && subject.is_known(form, signal)
        };
        for signal in subject.named(&form.slices).filter(|&signal| graph.assignments(signal).next().is_some())
        {
            let mut reads = graph.assignments(signal).flat_map(|driver| graph.reads_of(driver));
            if is_known(signal) || reads.all(|read| is_known(read.signal)) {
                terminals.push(Terminal { signal, port: subject.name(signal), connection: None });
            }
        }
        let (terminals, levels): (Vec<_>, Vec<_>) =
            terminals.into_iter().partition(|entry| graph.is_bit(entry.signal));
        levels.iter().try_for_each(|level| only_handed_on(subject, generator, level.signal))?;

        let reached = reached(subject, logic, terminals.iter().map(|entry| entry.signal).collect());
        logic.followed.extend(&reached);
        let mut statuses = Self { all: Vec::new(), events: Vec::new(), deciding: FxHashMap::default() };
        for terminal in terminals {
            // The other variables are made as the logic is met, which keeps those of one term together.
            if graph.assignments(terminal.signal).next().is_some() {
                let variable = logic.bdd.variable();
                logic.assume(terminal.signal, variable);
            }
            statuses.all.push(Status { terminal, name: subject.name(terminal.signal), variable: FALSE });
        }
        let mut deciding = statuses.of_drivers(subject, form, logic, &reached);
        for status in &mut statuses.all {
            status.variable = logic.signal(status.terminal.signal);
            statuses.deciding.insert(status.variable, Vec::new());
        }
        deciding.extend(statuses.of_exits(subject, generator, form, logic, &reached));
        while let Some(signal) = logic.hidden.iter().next().copied() {
            logic.hidden.remove(&signal);
            if reached.contains(&signal) && graph.is_bit(signal) {
                deciding.push(logic.signal(signal));
            }
        }
        deciding.sort_unstable();
        deciding.dedup();
        for function in deciding {
            for variable in logic.bdd.support(function) {
                statuses.deciding.entry(variable).and_modify(|functions| functions.push(function));
            }
        }
        statuses.events.sort_unstable();
        statuses.events.dedup_by_key(|event| event.0);
        Ok(statuses)
    }

    /// What decides the registers and the words that a status reaches.
    fn of_drivers(
        &mut self,
        subject: &Subject,
        form: &Form,
        logic: &mut Logic,
        reached: &FxHashSet<SignalId>,
    ) -> Vec<Function> {
        let (graph, mut deciding) = (subject.graph, Vec::new());
        for driver in graph.drivers.iter().filter(|driver| driver.timing != Timing::Initial) {
            let target = driver.target;
            let mut reads =
                graph.reads_of(driver).iter().filter(|read| reached.contains(&read.signal)).peekable();
            if reads.peek().is_none() || !subject.is_heard(target) || graph.signals[target].guard.is_some() {
                continue;
            }
            let is_register = driver.is_clocked() && !logic.transparent.contains(&target);
            if is_register && subject.is_known(form, target) || !is_register && graph.is_bit(target) {
                continue;
            }
            // Where an output word is undefined the tool does not write it, whatever the statuses are.
            if !is_register && graph.readers(target).next().is_none() && is_undefined(subject, driver) {
                continue;
            }
            if is_register {
                let event = if graph.is_bit(target) { logic.changes(target) } else { logic.enable(target) };
                self.events.push((event, target));
                deciding.push(event);
            }
            if !graph.is_bit(target) {
                let guard = logic.guard(driver.guard);
                for read in reads.filter(|read| graph.is_bit(read.signal)) {
                    let bit = logic.signal(read.signal);
                    deciding.push(logic.bdd.and(guard, bit));
                }
            }
        }
        deciding
    }

    /// What decides the bits that leave. A status that is handed to an instance is that one's to wait for.
    fn of_exits(
        &mut self,
        subject: &Subject,
        generator: &Generator,
        form: &Form,
        logic: &mut Logic,
        reached: &FxHashSet<SignalId>,
    ) -> Vec<Function> {
        let mut deciding = Vec::new();
        for exit in subject.exits() {
            if !reached.contains(&exit.signal)
                || !subject.graph.is_bit(exit.signal)
                || form.waits.matches(exit.port)
            {
                continue;
            }
            let is_plain =
                exit.connection.filter(|connection| subject.graph.is_plain(subject.tokens, connection));
            if is_plain.is_some() && generator.status.matches(exit.port) && !form.strobed.matches(exit.port) {
                continue;
            }
            let function = logic.signal(exit.signal);
            // A port's ready may be that of its register slice, and its done that of its loop's control.
            let is_passed = (generator.status.matches(exit.port) || generator.control.matches(exit.port))
                && logic.bdd.support(function).iter().all(|variable| self.deciding.contains_key(variable));
            if generator.is_handshake(exit.port) {
                self.events.push((function, exit.signal));
            }
            deciding.extend(Some(function).filter(|_| !is_passed));
        }
        deciding
    }

    /// When it makes any difference whether `status` is high.
    pub fn matters(&self, logic: &mut Logic, status: &Status) -> Function {
        let mut any = FALSE;
        for &function in &self.deciding[&status.variable] {
            let [low, high] = [false, true].map(|level| logic.bdd.fix(function, status.variable, level));
            let differs = logic.bdd.xor(low, high);
            any = logic.bdd.or(any, differs);
        }
        any
    }
}

/// Whether `driver` gives an output of the module the value `'bx`.
fn is_undefined(subject: &Subject, driver: &Driver) -> bool {
    subject.graph.is_output(driver.target)
        && driver.value.len() == 1
        && subject.tokens.get(driver.value.start) == "'bx"
}

/// The signals that follow from `pending` within the cycle.
fn reached(subject: &Subject, logic: &Logic, mut pending: Vec<SignalId>) -> FxHashSet<SignalId> {
    let mut reached = FxHashSet::default();
    while let Some(signal) = pending.pop() {
        if reached.insert(signal) {
            let is_stage = |target| logic.transparent.contains(&target);
            let readers = subject
                .graph
                .readers(signal)
                .filter(|driver| !driver.is_clocked() || is_stage(driver.target));
            pending.extend(readers.map(|driver| driver.target));
        }
    }
    reached
}

/// Refuses any use of `level`, the count of words in a FIFO, but to hand it to an instance.
fn only_handed_on(subject: &Subject, generator: &Generator, level: SignalId) -> Result<(), Fault> {
    let graph = subject.graph;
    let fault =
        |at| Err(Fault::Does(format!("asks how full a FIFO is, through {}", subject.name(level)), at));
    let (mut pending, mut seen) = (vec![level], FxHashSet::default());
    while let Some(signal) = pending.pop() {
        for driver in graph.readers(signal).filter(|driver| subject.is_heard(driver.target)) {
            if !graph.is_alias(subject.tokens, driver) {
                return fault(driver.value.start);
            }
            pending.extend(seen.insert(driver.target).then_some(driver.target));
        }
    }
    seen.insert(level);
    let is_used = seen.iter().any(|&signal| subject.is_heard(signal));
    let exits = if is_used { subject.exits() } else { Vec::new() };
    match exits.iter().find(|exit| seen.contains(&exit.signal) && !generator.status.matches(exit.port)) {
        Some(exit) => fault(subject.place_of(exit)),
        None => Ok(()),
    }
}
