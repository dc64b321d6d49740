//! Starts that stay high. Those that rise together cross as one, so all but one of them get another's level.

use std::collections::{BTreeMap, BTreeSet};

use super::{Claim, Walk};
use crate::Result;
use crate::circuit::{Bit, Driver, REGISTER};

impl Walk<'_> {
    /// Each level that crosses must be one of the starts that it stands for, and those must all have one cause.
    pub(super) fn check_sticky_starts(&mut self) -> Result<()> {
        let mut groups: BTreeMap<Bit, Vec<Claim>> = BTreeMap::new();
        for (level, claim) in std::mem::take(&mut self.progress.risen) {
            groups.entry(level).or_default().push(claim);
        }
        for (level, claims) in groups {
            let owner =
                self.first_that_holds(claims.iter().map(|&claim| Claim { split: level, ..claim }).collect())?;
            let cause = self.cause(claims[owner].original);
            if let Some(&claim) = claims.iter().find(|claim| self.cause(claim.original) != cause) {
                let (original, split) = (self.original.settle(claim.original), self.split.settle(level));
                return Err(self.explain(claim, original, split));
            }
        }
        Ok(())
    }

    /// What the original's `start` is made of, through gates and through the first register that holds itself.
    fn cause(&mut self, start: Bit) -> BTreeSet<usize> {
        let graph = &mut self.original;
        let mut inputs = |bit: Bit| {
            let (mut pending, mut seen, mut found) = (vec![bit], BTreeSet::new(), BTreeMap::new());
            while let Some(bit) = pending.pop().map(|bit| graph.settle(bit)) {
                match graph.drivers[bit.node()] {
                    _ if bit.level().is_some() || !seen.insert(bit.node()) => {}
                    Driver::And(a, b) | Driver::Xor(a, b) => pending.extend([a, b]),
                    Driver::Mux(select, high, low) => pending.extend([select, high, low]),
                    Driver::Operator { index, .. } if &*graph.operators[index as usize].kind == REGISTER => {
                        found.insert(bit.node(), Some(graph.operators[index as usize].inputs[0]));
                    }
                    Driver::Operator { index, .. } => pending.extend(&graph.operators[index as usize].inputs),
                    _ => _ = found.insert(bit.node(), None),
                }
            }
            found
        };
        let direct = inputs(start);
        // Of `flag | set`, the flag is the register that depends on all the rest.
        for (node, next) in &direct {
            let mut behind = next.map(&mut inputs).unwrap_or_default();
            if direct.keys().all(|node| behind.contains_key(node)) {
                behind.remove(node);
                return behind.into_keys().collect();
            }
        }
        direct.into_keys().collect()
    }
}
