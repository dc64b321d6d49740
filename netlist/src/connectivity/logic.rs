//! The control logic of a module as Boolean functions of its inputs and registers.
//!
//! Whatever is not plain logic on single bits, such as a comparison of two words, is a variable of its own.

use std::ops::Range;

use num_bigint::BigInt;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bdd::{Bdd, FALSE, Function, TRUE};
use super::{Driver, Graph, SignalId, Test, Width};
use crate::syntax::ast::Expr;
use crate::syntax::expr::expression;
use crate::token::Tokens;

/// Logic is followed through this many signals in a row.
pub(super) const MAX_DEPTH: usize = 200;

/// One value of a state register.
pub(crate) struct State {
    pub value: BigInt,
    /// The parameter that has this value.
    pub parameter: SignalId,
    pub is_current: Function,
}

pub(crate) struct Logic<'a> {
    pub graph: &'a Graph,
    pub(super) tokens: &'a Tokens,
    pub bdd: Bdd,
    /// The states of each register that [`Self::add_machine`] was given.
    pub machines: FxHashMap<SignalId, Vec<State>>,
    /// `[0:0]` signals that are followed too. HLS tools declare data so, and control without a range.
    pub followed: FxHashSet<SignalId>,
    /// Registers that are taken for wires.
    pub transparent: FxHashSet<SignalId>,
    /// The signals that are named inside what was not followed.
    pub hidden: FxHashSet<SignalId>,
    signals: FxHashMap<SignalId, Function>,
    tests: FxHashMap<&'a str, Function>,
    opaque: FxHashMap<String, Function>,
    /// The variables that stand for one bit of a word.
    selections: FxHashSet<(SignalId, Function)>,
    /// The answers of [`Self::assigns_other`].
    pub(super) others: FxHashMap<(Option<SignalId>, SignalId), Function>,
    pub(super) depth: usize,
    is_cut_short: bool,
}

impl<'a> Logic<'a> {
    pub fn new(graph: &'a Graph, tokens: &'a Tokens) -> Self {
        Self {
            graph,
            tokens,
            bdd: Bdd::new(),
            machines: FxHashMap::default(),
            followed: FxHashSet::default(),
            transparent: FxHashSet::default(),
            hidden: FxHashSet::default(),
            signals: FxHashMap::default(),
            tests: FxHashMap::default(),
            opaque: FxHashMap::default(),
            selections: FxHashSet::default(),
            others: FxHashMap::default(),
            depth: 0,
            is_cut_short: false,
        }
    }

    /// Whether the logic was too large or too deep, so that no answer can be trusted.
    pub fn is_exhausted(&self) -> bool {
        self.is_cut_short || self.bdd.is_exhausted()
    }

    /// Takes `signal` to be `function`, whatever drives it.
    pub fn assume(&mut self, signal: SignalId, function: Function) {
        self.signals.insert(signal, function);
    }

    /// Takes `register` to hold the value of one of `parameters`. Gives when it does.
    pub fn add_machine(&mut self, register: SignalId, parameters: &[SignalId]) -> Function {
        let bits: Vec<_> =
            (0..parameters.len().next_power_of_two().ilog2()).map(|_| self.bdd.variable()).collect();
        let (mut states, mut any) = (Vec::<State>::new(), FALSE);
        for &parameter in parameters {
            let value = self.value_of(parameter, 0);
            let Some(value) = value.filter(|value| states.iter().all(|state| state.value != *value)) else {
                continue;
            };
            let mut is_current = TRUE;
            for (place, &bit) in bits.iter().enumerate().rev() {
                let is_set = states.len() >> place & 1 == 1;
                is_current =
                    if is_set { self.bdd.and(is_current, bit) } else { self.bdd.without(is_current, bit) };
            }
            any = self.bdd.or(any, is_current);
            states.push(State { value, parameter, is_current });
        }
        self.machines.insert(register, states);
        any
    }

    fn value_of(&self, signal: SignalId, depth: usize) -> Option<BigInt> {
        let driver =
            self.graph.drivers_of(signal).next().filter(|_| self.graph.signals[signal].is_constant)?;
        match expression(self.tokens, driver.value.clone()) {
            Expr::Literal(value) => Some(value.number()),
            Expr::Name(name) if depth < MAX_DEPTH => self.value_of(self.graph.find(&name)?, depth + 1),
            _ => None,
        }
    }

    /// The value of a literal, or of a parameter that is one.
    pub fn constant(&self, expr: &Expr) -> Option<BigInt> {
        match expr {
            Expr::Literal(value) => Some(value.number()),
            Expr::Name(name) => self.value_of(self.graph.find(name)?, 0),
            _ => None,
        }
    }

    pub(super) fn named(&self, expr: &Expr) -> Option<SignalId> {
        if let Expr::Name(name) = expr { self.graph.find(name) } else { None }
    }

    /// When the state of `register` is one that `fits`, if it is a state register.
    pub fn in_state(&mut self, register: SignalId, fits: impl Fn(&State) -> bool) -> Option<Function> {
        let states = self.machines.get(&register)?.iter().filter(|state| fits(state));
        Some(states.fold(FALSE, |any, state| self.bdd.or(any, state.is_current)))
    }

    /// The bits of `word` that the logic so far selects singly.
    pub fn selections_of(&self, word: SignalId) -> Vec<Function> {
        self.selections.iter().filter(|selected| selected.0 == word).map(|selected| selected.1).collect()
    }

    /// When the bit `signal` is high.
    pub fn signal(&mut self, signal: SignalId) -> Function {
        if let Some(&known) = self.signals.get(&signal) {
            return known;
        }
        let graph = self.graph;
        if graph.signals[signal].guard.is_some() {
            return self.guard(Some(signal));
        }
        let is_stage = self.transparent.contains(&signal);
        let is_wire = graph.assignments(signal).next().is_some() && (is_stage || !graph.is_register(signal));
        let is_followed = graph.signals[signal].width == Width::Scalar || self.followed.contains(&signal);
        let first = graph.assignments(signal).next();
        if !is_wire || !is_followed || self.depth > MAX_DEPTH {
            self.is_cut_short |= is_wire && is_followed;
            let variable = self.bdd.variable();
            self.signals.insert(signal, variable);
            return variable;
        }
        // That is what a process reads of the signal before it has assigned it.
        let mut function = if first.is_some_and(|first| first.guard.is_some()) { FALSE } else { TRUE };
        self.depth += 1;
        for driver in graph.assignments(signal) {
            self.signals.insert(signal, function);
            let (guard, value) = (if is_stage { TRUE } else { self.guard(driver.guard) }, self.value(driver));
            function = self.bdd.choose(guard, value, function);
        }
        self.depth -= 1;
        self.signals.insert(signal, function);
        function
    }

    /// When the statements under `guard` run.
    pub fn guard(&mut self, guard: Option<SignalId>) -> Function {
        let graph = self.graph;
        let (mut open, mut next) = (Vec::new(), guard);
        while let Some(signal) = next.filter(|signal| !self.signals.contains_key(signal)) {
            let Some(guard) = &graph.signals[signal].guard else { break };
            open.push((signal, guard));
            next = guard.outer;
        }
        let mut function = next.and_then(|known| self.signals.get(&known).copied()).unwrap_or(TRUE);
        for (signal, guard) in open.into_iter().rev() {
            let test = match &guard.test {
                Test::If(test) => self.test(test.clone()),
                Test::Case { subject, labels } => self.matches(subject.clone(), labels.clone()),
                Test::Always => TRUE,
            };
            function =
                if guard.holds { self.bdd.and(function, test) } else { self.bdd.without(function, test) };
            self.signals.insert(signal, function);
        }
        function
    }

    fn matches(&mut self, subject: Range<usize>, labels: Range<usize>) -> Function {
        let (subject, mut any) = (Box::new(expression(self.tokens, subject)), FALSE);
        for label in self.tokens.split(labels) {
            let label = Box::new(expression(self.tokens, label));
            let is_equal = self.truth(&Expr::Binary("==", subject.clone(), label));
            any = self.bdd.or(any, is_equal);
        }
        any
    }

    /// When what `driver` assigns is not 0.
    pub fn value(&mut self, driver: &Driver) -> Function {
        if driver.value.is_empty() {
            self.hidden.extend(self.graph.reads_of(driver).iter().map(|read| read.signal));
            return self.bdd.variable();
        }
        self.test(driver.value.clone())
    }

    /// When the expression in `range` is not 0. Generated code repeats the same one many times.
    pub fn test(&mut self, range: Range<usize>) -> Function {
        let tokens = self.tokens;
        let text = tokens.text.get(tokens.span(range.start).start..tokens.span(range.end.max(1) - 1).end);
        if let Some(&known) = text.and_then(|text| self.tests.get(text)) {
            return known;
        }
        let function = match expression(tokens, range.clone()) {
            Expr::Opaque => {
                self.hidden.extend(tokens.names(range).filter_map(|name| self.graph.find(name)));
                self.bdd.variable()
            }
            expr => self.truth(&expr),
        };
        self.tests.extend(text.map(|text| (text, function)));
        function
    }

    pub fn truth(&mut self, expr: &Expr) -> Function {
        self.bit(expr).unwrap_or_else(|| self.variable_for(expr))
    }

    fn variable_for(&mut self, expr: &Expr) -> Function {
        let mut pending = vec![expr];
        while let Some(part) = pending.pop() {
            self.hidden.extend(self.named(part));
            match part {
                Expr::Member(a, _) | Expr::Unary(_, a) => pending.push(a),
                Expr::Index(a, b) | Expr::Binary(_, a, b) | Expr::Repeat(a, b) | Expr::Cast(a, b) => {
                    pending.extend([&**a, b]);
                }
                Expr::Slice(a, _, b, c) | Expr::Choice(a, b, c) => pending.extend([&**a, b, c]),
                Expr::Concat(parts) | Expr::Call(_, parts) => pending.extend(parts),
                Expr::Pattern(entries) => pending.extend(entries.iter().map(|entry| &entry.1)),
                _ => {}
            }
        }
        *self.opaque.entry(format!("{expr:?}")).or_insert_with(|| self.bdd.variable())
    }

    /// `expr`, if it is 0 or 1.
    fn bit(&mut self, expr: &Expr) -> Option<Function> {
        if let Some(value) = self.constant(expr) {
            return u8::try_from(value).ok().and_then(|value| [FALSE, TRUE].get(usize::from(value)).copied());
        }
        Some(match expr {
            Expr::Fill(is_high) => [FALSE, TRUE][usize::from(*is_high)],
            Expr::Unknown { .. } => FALSE,
            Expr::Name(_) => {
                self.named(expr).filter(|&bit| self.graph.is_bit(bit)).map(|bit| self.signal(bit))?
            }
            Expr::Index(whole, place) | Expr::Slice(whole, _, place, _) => {
                let signal = self.named(whole).filter(|&signal| !self.graph.signals[signal].is_array)?;
                let place = self.constant(place).and_then(|place| u64::try_from(place).ok());
                match place.and_then(|place| self.in_state(signal, |state| state.value.bit(place))) {
                    _ if self.graph.is_bit(signal) && !self.machines.contains_key(&signal) => {
                        self.signal(signal)
                    }
                    _ if matches!(expr, Expr::Slice(..)) => return None,
                    Some(function) => function,
                    None => {
                        let bit = self.variable_for(expr);
                        self.selections.insert((signal, bit));
                        bit
                    }
                }
            }
            Expr::Unary("~", inner) => self.bit(inner).map(|inner| self.bdd.not(inner))?,
            Expr::Unary("!", inner) => {
                let inner = self.truth(inner);
                self.bdd.not(inner)
            }
            Expr::Unary("&" | "|" | "^" | "~&" | "~|", _) | Expr::Binary("<" | "<=" | ">" | ">=", ..) => {
                self.variable_for(expr)
            }
            Expr::Binary(operator @ ("&&" | "||"), a, b) => {
                let (a, b) = (self.truth(a), self.truth(b));
                if *operator == "&&" { self.bdd.and(a, b) } else { self.bdd.or(a, b) }
            }
            Expr::Binary("&", a, b) => self.bit(a).zip(self.bit(b)).map(|(a, b)| self.bdd.and(a, b))?,
            Expr::Binary("|", a, b) => self.bit(a).zip(self.bit(b)).map(|(a, b)| self.bdd.or(a, b))?,
            Expr::Binary("^", a, b) => self.bit(a).zip(self.bit(b)).map(|(a, b)| self.bdd.xor(a, b))?,
            Expr::Binary("==" | "===", a, b) => self.equal(a, b),
            Expr::Binary("!=" | "!==", a, b) => {
                let equal = self.equal(a, b);
                self.bdd.not(equal)
            }
            Expr::Choice(test, high, low) => {
                let (high, low, test) = (self.bit(high)?, self.bit(low)?, self.truth(test));
                self.bdd.choose(test, high, low)
            }
            _ => return None,
        })
    }

    fn equal(&mut self, a: &Expr, b: &Expr) -> Function {
        let (a, b) = if self.constant(a).is_some() { (b, a) } else { (a, b) };
        if let Some((register, value)) = self.named(a).zip(self.constant(b))
            && let Some(function) = self.in_state(register, |state| state.value == value)
        {
            return function;
        }
        match self.bit(a).and_then(|a| Some((a, self.bit(b)?))) {
            Some((a, b)) => {
                let differs = self.bdd.xor(a, b);
                self.bdd.not(differs)
            }
            None => self.variable_for(&Expr::Binary("==", Box::new(a.clone()), Box::new(b.clone()))),
        }
    }
}
