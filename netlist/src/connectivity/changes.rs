//! When a register keeps its value, and when it may take another.

use super::bdd::{FALSE, Function, TRUE};
use super::logic::{Logic, MAX_DEPTH};
use super::{Driver, SignalId, Timing};
use crate::syntax::ast::Expr;
use crate::syntax::expr::expression;

impl Logic<'_> {
    /// When anything is assigned to `register`.
    pub fn enable(&mut self, register: SignalId) -> Function {
        let mut any = FALSE;
        for driver in self.graph.assignments(register) {
            let guard = self.guard(driver.guard);
            any = self.bdd.or(any, guard);
        }
        any
    }

    /// When `register` may take another value. Multiplexers that feed its own value back are followed.
    pub fn changes(&mut self, register: SignalId) -> Function {
        self.assigns_other(Some(register), register)
    }

    /// When `signal` is assigned something other than the value of `held`, or than 0 if there is none.
    fn assigns_other(&mut self, held: Option<SignalId>, signal: SignalId) -> Function {
        if let Some(&known) = self.others.get(&(held, signal)) {
            return known;
        }
        self.others.insert((held, signal), TRUE);
        let is_stage = self.transparent.contains(&signal);
        let mut function = if held == Some(signal) { FALSE } else { TRUE };
        self.depth += 1;
        for driver in self.graph.assignments(signal) {
            let guard = if is_stage { TRUE } else { self.guard(driver.guard) };
            let differs = if guard == FALSE { FALSE } else { self.drives_other(held, driver) };
            let before = if driver.is_whole { FALSE } else { function };
            let differs = self.bdd.or(differs, before);
            function = self.bdd.choose(guard, differs, function);
        }
        self.depth -= 1;
        self.others.insert((held, signal), function);
        function
    }

    fn drives_other(&mut self, held: Option<SignalId>, driver: &Driver) -> Function {
        let target = driver.target;
        if held == Some(target) && self.graph.is_bit(target) && !self.machines.contains_key(&target) {
            let (next, now) = (self.value(driver), self.signal(target));
            self.bdd.xor(next, now)
        } else if driver.is_whole && self.depth <= MAX_DEPTH {
            self.differs(held, &expression(self.tokens, driver.value.clone()))
        } else {
            TRUE
        }
    }

    fn differs(&mut self, held: Option<SignalId>, value: &Expr) -> Function {
        if let Some(next) = self.constant(value) {
            return match held {
                Some(register) => self.in_state(register, |state| state.value != next).unwrap_or(TRUE),
                None => [TRUE, FALSE][usize::from(next == 0.into())],
            };
        }
        let is_wire = |signal: &SignalId| {
            self.transparent.contains(signal)
                || self.graph.assignments(*signal).all(|driver| driver.timing == Timing::Combinational)
        };
        match (value, self.named(value)) {
            (_, Some(signal)) if Some(signal) == held => FALSE,
            (_, Some(signal)) if held.is_none() && self.graph.is_bit(signal) => self.signal(signal),
            (_, Some(signal)) if is_wire(&signal) => self.assigns_other(held, signal),
            (Expr::Choice(test, high, low), _) => {
                let (high, low) = (self.differs(held, high), self.differs(held, low));
                let test = if high == low { TRUE } else { self.truth(test) };
                self.bdd.choose(test, high, low)
            }
            (Expr::Binary("+", a, b), _) => match self.differs(held, a) {
                TRUE => TRUE,
                differs => {
                    let adds = self.differs(None, b);
                    self.bdd.or(differs, adds)
                }
            },
            (Expr::Slice(whole, ..) | Expr::Index(whole, _), _) if held.is_none() => {
                self.differs(None, whole)
            }
            (Expr::Concat(parts), _) if held.is_none() => {
                let mut any = FALSE;
                for part in parts {
                    let is_set = self.differs(None, part);
                    any = self.bdd.or(any, is_set);
                }
                any
            }
            _ => TRUE,
        }
    }
}
