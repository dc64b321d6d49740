//! Pipelines that stop through signals of their own, as LegUp's and Catapult's do.

use super::form::{Fault, Outcome, Subject};
use super::status::Statuses;
use super::table::{Form, Generator};
use crate::connectivity::SignalId;
use crate::connectivity::bdd::{FALSE, TRUE};

impl Subject<'_> {
    /// Checks that nothing counts while the module is stalled.
    pub fn stands_still(&self, form: &Form) -> Outcome {
        let mut logic = self.logic();
        self.named(&form.stalls).for_each(|stall| logic.assume(stall, TRUE));
        self.named(&form.enables).for_each(|enable| logic.assume(enable, FALSE));
        let running = self.graph.looped().into_iter().filter(|driver| logic.guard(driver.guard) != FALSE);
        let counters = self.graph.counters(self.tokens, running);
        match counters.into_iter().find(|&counter| self.is_heard(counter) && !self.is_known(form, counter)) {
            _ if logic.is_exhausted() => Err(Fault::TooLarge),
            Some(counter) => Err(self.counts(counter)),
            None => Ok(()),
        }
    }

    /// Checks a pipeline by following one call through all its stages, with no stall. A stream that it waits for
    /// then makes no difference. If another has no word, the call must leave no trace: it changes no register that
    /// outlasts it, and raises no strobe.
    pub fn stalls(&self, generator: &Generator, form: &Form) -> Outcome {
        self.stands_still(form)?;
        let (graph, mut logic) = (self.graph, self.logic());
        self.named(&form.stalls).for_each(|stall| logic.assume(stall, FALSE));
        self.named(&form.valids).for_each(|valid| logic.assume(valid, TRUE));
        let is_stage =
            |&signal: &SignalId| graph.is_register(signal) && graph.assignments(signal).count() == 1;
        logic.transparent.extend(self.named(&form.stages).filter(is_stage));
        let statuses = Statuses::new(self, generator, form, &mut logic)?;
        for status in &statuses.all {
            let matters = statuses.matters(&mut logic, status);
            let missing = logic.bdd.without(matters, status.variable);
            if missing == FALSE {
                continue;
            }
            let is_lasting = |&register: &SignalId| {
                self.is_heard(register)
                    && !self.is_known(form, register)
                    && !logic.transparent.contains(&register)
            };
            let lasting: Vec<_> = graph.registers().filter(is_lasting).collect();
            let mut traces: Vec<_> = lasting.into_iter().map(|register| logic.changes(register)).collect();
            let exits = self.exits().into_iter().filter(|exit| form.strobed.matches(exit.port));
            let inner = self.named(&form.strobed).filter(|&signal| !generator.is_status(self.name(signal)));
            traces.extend(exits.map(|exit| exit.signal).chain(inner).map(|strobe| logic.signal(strobe)));
            if traces.into_iter().any(|trace| logic.bdd.and(trace, missing) != FALSE) {
                return Err(status.polled(self));
            }
        }
        if logic.is_exhausted() { Err(Fault::TooLarge) } else { Ok(()) }
    }
}
