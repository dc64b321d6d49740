//! Holds the text of one module against each form that it resembles.

use std::cell::OnceCell;

use super::Verdict;
use super::table::{Check, Form, Generator, Patterns, TABLE};
use crate::connectivity::bdd::{FALSE, TRUE};
use crate::connectivity::logic::Logic;
use crate::connectivity::{Graph, SignalId, Timing, moves_words, sources};
use crate::library::{Library, ModuleId};
use crate::token::Tokens;

/// Why a module does not have a form.
pub(super) enum Fault {
    /// What it does, and the token where.
    Does(String, usize),
    /// Its logic is too large to tell.
    TooLarge,
}

pub(super) type Outcome = Result<(), Fault>;

/// The module that is being judged.
pub(super) struct Subject<'a> {
    pub library: &'a Library,
    module: ModuleId,
    pub graph: &'a Graph,
    pub tokens: &'a Tokens,
    heard: OnceCell<Vec<bool>>,
}

impl<'a> Subject<'a> {
    pub fn new(library: &'a Library, module: ModuleId) -> Self {
        Self {
            library,
            module,
            graph: library.graph(module),
            tokens: library.tokens(module),
            heard: OnceCell::new(),
        }
    }

    pub fn name(&self, signal: SignalId) -> &'a str {
        let signal = &self.graph.signals[signal];
        if signal.guard.is_some() { "" } else { self.tokens.name(signal.at) }
    }

    /// The signals whose names fit `patterns`.
    pub fn named(&self, patterns: &Patterns) -> impl Iterator<Item = SignalId> {
        let count = if patterns.is_empty() { 0 } else { self.graph.signals.len() };
        (0..count).filter(|&signal| {
            self.graph.signals[signal].guard.is_none() && patterns.matches(self.name(signal))
        })
    }

    /// Whether `signal` can reach an output or an instance.
    pub fn is_heard(&self, signal: SignalId) -> bool {
        self.heard.get_or_init(|| self.graph.heard(self.library, Vec::new()))[signal]
    }

    /// Whether `signal` is one of the registers that `form` is known to have.
    pub fn is_known(&self, form: &Form, signal: SignalId) -> bool {
        form.registers.matches(self.name(signal)) || self.is_flag(form, signal)
    }

    pub fn is_flag(&self, form: &Form, signal: SignalId) -> bool {
        self.graph.is_bit(signal) && form.flags.matches(self.name(signal))
    }

    /// Where `signal` is first assigned.
    pub fn place(&self, signal: SignalId) -> usize {
        let first = self.graph.assignments(signal).next();
        first.map_or(self.graph.signals[signal].at, |driver| driver.value.start)
    }

    /// The fault of a `counter` that runs on.
    pub fn counts(&self, counter: SignalId) -> Fault {
        Fault::Does(format!("counts cycles in {} while it waits", self.name(counter)), self.place(counter))
    }

    /// The module's logic while it is not being reset.
    pub fn logic(&self) -> Logic<'a> {
        let mut logic = Logic::new(self.graph, self.tokens);
        for (resets, level) in [(&TABLE.resets, FALSE), (&TABLE.low_resets, TRUE)] {
            self.named(resets).for_each(|reset| logic.assume(reset, level));
        }
        logic
    }

    /// The first form that it has. Failing that, the first fault that it has in a form whose mark it bears.
    pub fn judge(&self, is_marked: impl Fn(&Generator) -> bool) -> Verdict {
        let mut verdict = Verdict::Unknown;

        for generator in TABLE.generators.iter().chain([&TABLE.anyone]) {
            if matches!(verdict, Verdict::Broken(..)) && std::ptr::eq(generator, &TABLE.anyone) {
                break;
            }
            for form in &generator.forms {
                if !self.resembles(form) || form.standing.needs_mark() && !is_marked(generator) {
                    continue;
                }
                match self.check(generator, form) {
                    Ok(()) => return Verdict::Fits(generator, form.standing),
                    Err(Fault::Does(what, at))
                        if matches!(verdict, Verdict::Unknown) && form.standing.counts_alone() =>
                    {
                        let how = format!("{what} ({})", self.library.locate(self.module, at));
                        verdict = Verdict::Broken(generator, how);
                    }
                    Err(_) => {}
                }
                // A state machine that does not wait is nothing else either.
                if matches!(form.check, Check::Waiting | Check::Pipeline) {
                    return verdict;
                }
            }
        }
        verdict
    }

    /// Whether it has the signals of a state machine or a pipeline of `generator`.
    pub fn is_process_of(&self, generator: &Generator) -> bool {
        let mut processes =
            generator.forms.iter().filter(|form| matches!(form.check, Check::Waiting | Check::Pipeline));
        processes.any(|form| self.resembles(form))
    }

    fn resembles(&self, form: &Form) -> bool {
        let ports = self.graph.ports.iter().map(|&port| self.name(port));
        (form.module.is_empty() || form.module.matches(self.library.name(self.module)))
            && form.ports.are_among(ports.clone())
            && !ports.into_iter().any(|port| form.without.matches(port))
            && form.signals.are_among((0..self.graph.signals.len()).map(|signal| self.name(signal)))
    }

    fn check(&self, generator: &Generator, form: &Form) -> Outcome {
        self.has_zero_parameters(generator, form)?;
        match form.check {
            Check::Registers => self.has_known_registers(form),
            Check::Wiring => self.only_wires(form).and_then(|()| self.only_hands_on(generator, form)),
            Check::Flow => self.has_known_registers(form).and_then(|()| self.only_hands_on(generator, form)),
            Check::Waiting => self.waits(generator, form),
            Check::Pipeline => self.stalls(generator, form),
        }?;
        self.has_paths(form)?;
        self.heeds_handshakes(form)?;
        match self.named(&generator.polls).find(|&signal| self.is_heard(signal)) {
            Some(poll) => {
                Err(Fault::Does(format!("has the non-blocking access {}", self.name(poll)), self.place(poll)))
            }
            None => Ok(()),
        }
    }

    /// They only matter where there is a stream to wait for.
    fn has_zero_parameters(&self, generator: &Generator, form: &Form) -> Outcome {
        let (graph, tokens) = (self.graph, self.tokens);
        let is_awaited = |&port: &SignalId| graph.is_input(port) && generator.is_status(self.name(port));
        if form.zero.is_empty() || !graph.ports.iter().any(is_awaited) {
            return Ok(());
        }
        for child in &graph.children {
            for row in form.zero.iter().filter(|row| row.module.matches(tokens.name(child.tokens.start))) {
                let given = child.tokens.clone().find(|&at| tokens.get(at) == row.parameter);
                if given.is_none_or(|at| tokens.get(at + 2) != "0" || tokens.get(at + 3) != ")") {
                    return Err(Fault::Does(row.otherwise.clone(), given.unwrap_or(child.tokens.start)));
                }
            }
        }
        Ok(())
    }

    fn has_known_registers(&self, form: &Form) -> Outcome {
        let suspects = match &form.counters {
            Some(_) if !form.enables.is_empty() => return self.stands_still(form),
            Some(_) => self.graph.counters(self.tokens, self.graph.looped()),
            None => self.graph.registers().collect(),
        };
        let is_known = |register| {
            self.is_known(form, register)
                || form.counters.as_ref().is_some_and(|known| known.matches(self.name(register)))
        };
        match suspects.into_iter().find(|&register| self.is_heard(register) && !is_known(register)) {
            Some(register) => {
                let what =
                    format!("has the register {}, which is no part of {}", self.name(register), form.what);
                Err(Fault::Does(what, self.place(register)))
            }
            None => Ok(()),
        }
    }

    fn only_wires(&self, form: &Form) -> Outcome {
        let mut drivers = self.graph.drivers.iter().filter(|driver| driver.timing != Timing::Initial);
        match drivers.find(|driver| self.is_heard(driver.target) && !self.graph.is_alias(self.tokens, driver))
        {
            Some(driver) => {
                Err(Fault::Does(format!("has logic, which is no part of {}", form.what), driver.value.start))
            }
            None => Ok(()),
        }
    }

    /// A FIFO that says it has room must note the word that it is then given, and it must be able to say no.
    fn heeds_handshakes(&self, form: &Form) -> Outcome {
        for [request, grant] in &form.heeds {
            let (Some(asks), Some(grants)) = (self.graph.find(request), self.graph.find(grant)) else {
                continue;
            };
            let mut logic = self.logic();
            self.named(&form.enables).for_each(|enable| logic.assume(enable, TRUE));
            let (asked, granted) = (logic.signal(asks), logic.signal(grants));
            let mut is_lost = granted;
            let clocked = self.graph.drivers.iter().filter(|driver| driver.is_clocked());
            for read in clocked.flat_map(|driver| self.graph.reads_of(driver)) {
                let bit = logic.signal(read.signal);
                let [without, with] = [false, true].map(|level| logic.bdd.fix(bit, asked, level));
                let is_noted = logic.bdd.xor(without, with);
                is_lost = logic.bdd.without(is_lost, is_noted);
            }
            if logic.is_exhausted() {
                return Err(Fault::TooLarge);
            }
            if granted == TRUE || is_lost != FALSE {
                return Err(Fault::Does(
                    format!("may ignore {request} while {grant} is high"),
                    self.place(grants),
                ));
            }
        }
        Ok(())
    }

    fn has_paths(&self, form: &Form) -> Outcome {
        let here = self.library.outline(self.module).name;
        for [input, output] in &form.depends {
            if !sources(self.library, self.module, output).contains_key(input) {
                return Err(Fault::Does(format!("gives {output} without regard to {input}"), here));
            }
        }
        match &form.moves {
            Some([input, output]) if !moves_words(self.library, self.module, &[input], &[output]) => {
                Err(Fault::Does(format!("changes the words between {input} and {output}"), here))
            }
            _ => Ok(()),
        }
    }
}
