//! A state machine must wait for its streams.
//!
//! The rule is one: whenever it makes any difference that a stream has no word or no room, nothing goes on. The state
//! stays, no other stream is read or written, and no register counts.

use super::flow::Terminal;
use super::form::{Fault, Outcome, Subject};
use super::status::{Status, Statuses};
use super::table::{Form, Generator};
use crate::connectivity::bdd::{FALSE, Function, TRUE};
use crate::connectivity::logic::Logic;
use crate::connectivity::{Driver, SignalId};

struct Machine<'a> {
    subject: &'a Subject<'a>,
    form: &'a Form,
    logic: Logic<'a>,
    /// The state registers. A pipeline that can be flushed has one for each stage.
    states: Vec<SignalId>,
    /// When each of those has one of its states.
    is_legal: Function,
    /// The generator's own registers, with which it notes what has been done once.
    flags: Vec<SignalId>,
}

impl Subject<'_> {
    pub fn waits(&self, generator: &Generator, form: &Form) -> Outcome {
        let mut machine = Machine::new(self, form)?;
        let outcome = machine.check(generator);
        if machine.logic.is_exhausted() { Err(Fault::TooLarge) } else { outcome }
    }
}

impl<'a> Machine<'a> {
    fn new(subject: &'a Subject<'a>, form: &'a Form) -> Result<Self, Fault> {
        let (graph, mut logic, mut is_legal) = (subject.graph, subject.logic(), TRUE);
        let states: Vec<_> = subject.named(&form.states).filter(|&state| graph.is_register(state)).collect();
        for &state in &states {
            let values = |signal| graph.assignments(signal).flat_map(|driver| graph.values_of(driver));
            let named = values(state).flat_map(|signal| values(signal).chain([signal]));
            let mut parameters: Vec<_> = named.filter(|&signal| graph.signals[signal].is_constant).collect();
            parameters.sort_unstable();
            parameters.dedup();
            let has_state = logic.add_machine(state, &parameters);
            is_legal = logic.bdd.and(is_legal, has_state);
        }
        let Some(&first) = states.first().filter(|_| is_legal != FALSE) else {
            return Err(Fault::Does(
                "has no state machine of the generator's form".to_owned(),
                subject.place(0),
            ));
        };
        // The stages of a pipeline such as `pp0` are only filled in that pipeline's states.
        for stage in
            subject.named(&form.stages).filter(|&stage| graph.is_register(stage) && graph.is_bit(stage))
        {
            let pipeline = subject
                .name(stage)
                .split('_')
                .find(|word| word.starts_with("pp") && word.ends_with(char::is_numeric));
            let is_its = |parameter| subject.name(parameter).split('_').any(|word| Some(word) == pipeline);
            if let Some(runs) =
                logic.in_state(first, |state| is_its(state.parameter)).filter(|&runs| runs != FALSE)
            {
                let is_filled = logic.signal(stage);
                let is_filled = logic.bdd.and(is_filled, runs);
                logic.assume(stage, is_filled);
            }
        }
        let flags = subject.named(&form.flags).filter(|&flag| graph.is_bit(flag)).collect();
        Ok(Self { subject, form, logic, states, is_legal, flags })
    }

    fn check(&mut self, generator: &Generator) -> Outcome {
        let subject = self.subject;
        self.leave_out_instances(generator);
        let statuses = Statuses::new(subject, generator, self.form, &mut self.logic)?;
        let offers = self.offers(generator, &statuses.all);
        let transfers: Vec<_> = statuses
            .all
            .iter()
            .zip(&offers)
            .map(|(status, &offer)| self.logic.bdd.and(offer, status.variable))
            .collect();
        let mut waits = Vec::new();
        for (status, &offer) in statuses.all.iter().zip(&offers) {
            if status.is_taken_as_data(subject) {
                return Err(status.polled(subject));
            }
            let matters = statuses.matters(&mut self.logic, status);
            let matters = self.logic.bdd.or(matters, offer);
            let waiting = self.logic.bdd.without(matters, status.variable);
            let waiting = self.logic.bdd.and(waiting, self.is_legal);
            if waiting == FALSE {
                continue;
            }
            if self.goes_on(waiting, &transfers) {
                return Err(status.polled(subject));
            }
            for &(event, signal) in &statuses.events {
                let [low, high] =
                    [false, true].map(|level| self.logic.bdd.fix(event, status.variable, level));
                let when_missing = self.logic.bdd.without(low, high);
                if !self.states.contains(&signal) && self.can_last(when_missing, waiting) {
                    let what =
                        format!("lets {} tell that {} was not there", subject.name(signal), status.stream());
                    return Err(Fault::Does(what, subject.place(signal)));
                }
            }
            waits.push(waiting);
        }
        self.counts_nothing(&waits)
    }

    /// Takes the instances to move no word. What they do with the streams that they are handed is their own matter.
    fn leave_out_instances(&mut self, generator: &Generator) {
        for entry in self.subject.entries().iter().filter(|entry| entry.connection.is_some()) {
            let is_offer = generator.pairs.iter().any(|pair| entry.port.ends_with(&pair[1]))
                || self.is_from_queue(generator, entry);
            if is_offer && !self.form.awaits.matches(entry.port) && self.subject.graph.is_bit(entry.signal) {
                self.logic.assume(entry.signal, FALSE);
            }
        }
    }

    /// Whether `entry` is the valid of a queue whose ready is a stream's own, as at the end of a free-running pipeline.
    fn is_from_queue(&self, generator: &Generator, entry: &Terminal) -> bool {
        self.form.queues.iter().filter(|[valid, _]| entry.port == valid).any(|[_, ready]| {
            self.subject.exits().iter().any(|exit| {
                exit.port == ready
                    && exit.child() == entry.child()
                    && generator.is_status(self.subject.name(exit.signal))
            })
        })
    }

    /// For each status, when the module's own logic raises the other wire of that handshake. A register slice at a
    /// port works by itself.
    fn offers(&mut self, generator: &Generator, statuses: &[Status]) -> Vec<Function> {
        let (subject, form, graph) = (self.subject, self.form, self.subject.graph);
        let is_slice = |exit: &Terminal| {
            let mut values = graph.assignments(exit.signal).flat_map(|driver| graph.values_of(driver));
            values.any(|value| graph.is_register(value) && form.registers.matches(subject.name(value)))
        };
        let mut exits = subject.exits();
        exits.retain(|exit| {
            graph.is_bit(exit.signal)
                && generator.pairs.iter().any(|pair| exit.port.ends_with(&pair[1]))
                && (exit.connection.is_none() || form.strobed.matches(exit.port))
                && !is_slice(exit)
        });
        let mut offers = Vec::new();
        for status in statuses {
            // Each part of a word has a register slice of its own, and only one of those is listened to.
            let is_awaited = status.is_port(subject) || subject.is_heard(status.terminal.signal);
            let exit = exits.iter().find(|exit| is_awaited && status.is_partner(generator, exit));
            let mut offer = exit.map_or(FALSE, |exit| self.logic.signal(exit.signal));
            let support = self.logic.bdd.support(offer);
            let makers: Vec<_> = statuses.iter().filter(|other| support.contains(&other.variable)).collect();
            let is_two_wire = exit.is_some_and(|exit| generator.status.matches(exit.port));
            let joins_slice = match status.is_port(subject) {
                true => makers.iter().any(|maker| !maker.is_port(subject)),
                false => matches!(makers[..], [maker] if maker.is_port(subject)),
            };
            if is_two_wire && joins_slice && makers.len() == support.len() {
                offer = FALSE;
            }
            offers.push(offer);
        }
        offers
    }

    /// Whether `event` can happen while `waiting`, other than in a cycle in which one of the flags changes.
    fn can_last(&mut self, event: Function, waiting: Function) -> bool {
        let mut both = self.logic.bdd.and(event, waiting);
        for &flag in &self.flags {
            if both == FALSE {
                break;
            }
            let changes = self.logic.changes(flag);
            both = self.logic.bdd.without(both, changes);
        }
        both != FALSE
    }

    fn goes_on(&mut self, waiting: Function, transfers: &[Function]) -> bool {
        let [state] = self.states[..] else {
            // Later stages go on. The stage that waits must say that it is blocked.
            let mut goes = TRUE;
            for stall in self.subject.named(&self.form.stalls) {
                let is_stalled = self.logic.signal(stall);
                goes = self.logic.bdd.without(goes, is_stalled);
            }
            return self.can_last(goes, waiting);
        };
        let mut moves = self.logic.changes(state);
        if self.form.twins {
            let to_twin = self.moves_to_twin(state, waiting, moves);
            moves = self.logic.bdd.without(moves, to_twin);
        }
        self.can_last(moves, waiting) || transfers.iter().any(|&transfer| self.can_last(transfer, waiting))
    }

    /// When the machine goes to a state that stays while it waits, and does the same as the one it leaves.
    fn moves_to_twin(&mut self, state: SignalId, waiting: Function, moves: Function) -> Function {
        let (graph, mut found) = (self.subject.graph, FALSE);
        for driver in graph.assignments(state) {
            let guard = self.logic.guard(driver.guard);
            let target = graph.values_of(driver).next();
            let there = self.logic.in_state(state, |state| Some(state.parameter) == target).unwrap_or(FALSE);
            let waits_there = self.logic.bdd.and(there, waiting);
            if self.logic.bdd.and(guard, waiting) == FALSE
                || waits_there == FALSE
                || self.can_last(moves, waits_there)
            {
                continue;
            }
            let states: Vec<_> = self.logic.machines[&state].iter().map(|state| state.is_current).collect();
            let here =
                states.into_iter().find(|&here| self.logic.bdd.and(here, guard) != FALSE).unwrap_or(FALSE);
            if self.assigned_in(here) == self.assigned_in(there) {
                found = self.logic.bdd.or(found, guard);
            }
        }
        found
    }

    /// The assignments that registers may have in one state.
    fn assigned_in(&mut self, state: Function) -> Vec<(SignalId, Vec<&'a str>)> {
        let Subject { graph, tokens, .. } = self.subject;
        let mut found = Vec::new();
        for driver in graph.drivers.iter().filter(|driver| driver.is_clocked()) {
            let guard = self.logic.guard(driver.guard);
            if self.logic.bdd.and(guard, state) != FALSE {
                found.push((driver.target, driver.value.clone().map(|at| tokens.get(at)).collect()));
            }
        }
        found
    }

    /// Checks that no register counts while the machine is idle, or in any of `waits`.
    fn counts_nothing(&mut self, waits: &[Function]) -> Outcome {
        let (subject, graph) = (self.subject, self.subject.graph);
        let idle = subject.named(&self.form.idle).next().map_or(FALSE, |idle| self.logic.signal(idle));
        let idle = self.logic.bdd.and(idle, self.is_legal);
        let is_own = |signal: SignalId| subject.is_heard(signal) && !subject.is_known(self.form, signal);
        let mut looped = graph.looped();
        looped.retain(|driver| is_own(driver.target));
        // A second state machine counts too.
        let is_step = |driver: &&Driver| {
            graph.steps(driver) && !self.states.contains(&driver.target) && is_own(driver.target)
        };
        let steps: Vec<_> = graph.drivers.iter().filter(is_step).collect();
        for &waiting in waits.iter().chain([&idle]) {
            // The later stages of a pipeline that can be flushed may go on, but not for as long as the wait lasts.
            let may_go_on = self.states.len() > 1 && waiting != idle;
            let mut runs = |driver: &&Driver| {
                let is_flag = driver.is_clocked() && graph.is_bit(driver.target);
                let runs =
                    if is_flag { self.logic.changes(driver.target) } else { self.logic.guard(driver.guard) };
                if may_go_on {
                    self.logic.bdd.without(waiting, runs) == FALSE
                } else {
                    self.can_last(runs, waiting)
                }
            };
            let stepping = steps.iter().copied().find(&mut runs).map(|driver| driver.target);
            let running: Vec<_> = looped.iter().copied().filter(runs).collect();
            let can_count = running.iter().any(|driver| driver.is_clocked());
            let counters = if can_count { graph.counters(subject.tokens, running) } else { Vec::new() };
            if let Some(counter) = stepping.or(counters.first().copied()) {
                return Err(subject.counts(counter));
            }
        }
        Ok(())
    }
}
