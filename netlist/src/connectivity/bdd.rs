//! Boolean functions as binary decision diagrams. Two functions are the same exactly if their handles are.

use rustc_hash::{FxHashMap, FxHashSet};

/// Past this many steps every result is meaningless, and [`Bdd::is_exhausted`] says so.
const MAX_STEPS: usize = 2_000_000;

/// This bounds the depth of every recursion here.
const MAX_VARIABLES: u32 = 4_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Function(u32);

pub(crate) const FALSE: Function = Function(0);
pub(crate) const TRUE: Function = Function(1);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    variable: u32,
    low: Function,
    high: Function,
}

pub(crate) struct Bdd {
    nodes: Vec<Node>,
    unique: FxHashMap<Node, Function>,
    chosen: FxHashMap<[Function; 3], Function>,
    fixed: FxHashMap<(Function, u32, bool), Function>,
    variables: u32,
}

impl Bdd {
    pub fn new() -> Self {
        let leaf = |value| Node { variable: u32::MAX, low: value, high: value };
        Self {
            nodes: vec![leaf(FALSE), leaf(TRUE)],
            unique: FxHashMap::default(),
            chosen: FxHashMap::default(),
            fixed: FxHashMap::default(),
            variables: 0,
        }
    }

    pub fn is_exhausted(&self) -> bool {
        self.chosen.len() + self.fixed.len() > MAX_STEPS || self.variables > MAX_VARIABLES
    }

    /// A new variable, which is tested after all earlier ones.
    pub fn variable(&mut self) -> Function {
        self.variables += 1;
        self.node(self.variables, FALSE, TRUE)
    }

    fn node(&mut self, variable: u32, low: Function, high: Function) -> Function {
        if low == high {
            return low;
        }
        let node = Node { variable, low, high };
        *self.unique.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            Function(self.nodes.len() as u32 - 1)
        })
    }

    fn top(&self, function: Function) -> Node {
        self.nodes[function.0 as usize]
    }

    /// `test ? high : low`.
    pub fn choose(&mut self, test: Function, high: Function, low: Function) -> Function {
        match (test, high, low) {
            (TRUE, ..) => return high,
            (FALSE, ..) => return low,
            (_, TRUE, FALSE) => return test,
            _ if high == low || self.is_exhausted() => return high,
            _ => {}
        }
        let all = [test, high, low];
        if let Some(&known) = self.chosen.get(&all) {
            return known;
        }
        let tops = all.map(|function| (function, self.top(function)));
        let variable = tops.iter().map(|(_, top)| top.variable).min().unwrap_or_default();
        let [low, high] = [false, true].map(|value| {
            let branch = |(function, top): (Function, Node)| match top.variable == variable {
                true => [top.low, top.high][usize::from(value)],
                false => function,
            };
            let [test, high, low] = tops.map(branch);
            self.choose(test, high, low)
        });
        let result = self.node(variable, low, high);
        self.chosen.insert(all, result);
        result
    }

    pub fn not(&mut self, a: Function) -> Function {
        self.choose(a, FALSE, TRUE)
    }

    pub fn and(&mut self, a: Function, b: Function) -> Function {
        self.choose(a.min(b), a.max(b), FALSE)
    }

    pub fn or(&mut self, a: Function, b: Function) -> Function {
        self.choose(a.min(b), TRUE, a.max(b))
    }

    pub fn xor(&mut self, a: Function, b: Function) -> Function {
        let inverse = self.not(b);
        self.choose(a, inverse, b)
    }

    /// `a`, but not `b`.
    pub fn without(&mut self, a: Function, b: Function) -> Function {
        self.choose(b, FALSE, a)
    }

    /// `function` with `variable`, which [`Self::variable`] gave, held at `value`.
    pub fn fix(&mut self, function: Function, variable: Function, value: bool) -> Function {
        let (top, number) = (self.top(function), self.top(variable).variable);
        if top.variable > number || function <= TRUE || self.is_exhausted() {
            return function;
        }
        if top.variable == number {
            return if value { top.high } else { top.low };
        }
        if let Some(&known) = self.fixed.get(&(function, number, value)) {
            return known;
        }
        let [low, high] = [top.low, top.high].map(|branch| self.fix(branch, variable, value));
        let result = self.node(top.variable, low, high);
        self.fixed.insert((function, number, value), result);
        result
    }

    /// The variables that `function` depends on.
    pub fn support(&self, function: Function) -> FxHashSet<Function> {
        let (mut pending, mut seen, mut variables) =
            (vec![function], FxHashSet::default(), FxHashSet::default());
        while let Some(function) = pending.pop() {
            if function > TRUE && seen.insert(function) {
                let top = self.top(function);
                variables.insert(self.unique[&Node { low: FALSE, high: TRUE, ..top }]);
                pending.extend([top.low, top.high]);
            }
        }
        variables
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// Each function is built twice: as a diagram, and as a truth table of five variables.
    #[test]
    fn diagrams_agree_with_truth_tables() {
        let mut bdd = Bdd::new();
        let column =
            |k: u32| (0..32).filter(|row| row >> k & 1 == 1).fold(0u32, |table, row| table | 1 << row);
        let mut all: Vec<_> = (0..5).map(|k| (bdd.variable(), column(k))).collect();
        let mut random = rand::rngs::ChaCha8Rng::seed_from_u64(1);
        for _ in 0..600 {
            let [a, b] = [0; 2].map(|_| all[random.random_range(0..all.len())]);
            let k = random.random_range(0..5);
            let high = a.1 & column(k);
            all.push(match random.random_range(0..5) {
                0 => (bdd.and(a.0, b.0), a.1 & b.1),
                1 => (bdd.or(a.0, b.0), a.1 | b.1),
                2 => (bdd.xor(a.0, b.0), a.1 ^ b.1),
                3 => (bdd.without(a.0, b.0), a.1 & !b.1),
                _ => (bdd.fix(a.0, all[k as usize].0, true), high | high >> (1 << k)),
            });
        }
        for a in &all {
            assert!(all.iter().all(|b| (a.0 == b.0) == (a.1 == b.1)));
            assert_eq!(a.0 == FALSE, a.1 == 0);
        }
    }
}
