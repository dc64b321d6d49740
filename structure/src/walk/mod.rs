//! Follows the original and the split back from each output and each instance, and finds the first bit at which they part.
//!
//! Two bits are the same if their drivers are alike and have the same inputs. A pair that is met again counts as the same,
//! which closes the loops through registers. So nets need not keep their names, and glue may have copies.

mod clocks;
mod instances;
mod sticky;

use std::iter::successors;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::bridges::Bridges;
use crate::circuit::{Bit, Direction, Driver, Graph, MEMORY, ScopeId};
use crate::text::{Text, Unread};
use crate::{Finding, Result, differs};
pub(crate) use instances::partly_flattened;

/// A bit of the original, and the bit of the split that must be the same.
#[derive(Clone, Copy)]
struct Claim {
    original: Bit,
    split: Bit,
    /// The claim that rests on this one, if any.
    parent: Option<u32>,
}

#[derive(Clone, Default)]
struct Progress {
    claims: Vec<Claim>,
    /// How many of those have been looked at.
    done: usize,
    gates: FxHashSet<(Bit, Bit)>,
    operators: FxHashSet<(u32, u32)>,
    /// The instance of the original that each of the split's is.
    blocks: FxHashMap<ScopeId, ScopeId>,
    /// The claims on starts that stay high, with the level that crosses for each.
    risen: Vec<(Bit, Claim)>,
    /// The inputs on both sides of each memory that several processes write, and the claim that rests on them.
    memories: Vec<(Vec<Bit>, Vec<Bit>, Option<u32>)>,
}

struct Walk<'a> {
    original: Graph<'a>,
    split: Graph<'a>,
    bridges: &'a Bridges,
    text: &'a Text,
    unread: Unread<'a>,
    progress: Progress,
    /// The first thing that could not be judged. The walk goes on, since a difference elsewhere is worth more.
    doubt: Option<String>,
}

/// Returns the number of the original's instances. `text` is its Verilog.
pub(crate) fn compare<'a>(
    original: Graph<'a>,
    split: Graph<'a>,
    bridges: &'a Bridges,
    text: &'a Text,
) -> Result<usize> {
    let mut walk = Walk {
        original,
        split,
        bridges,
        text,
        unread: Unread::new(text),
        progress: Progress::default(),
        doubt: None,
    };
    walk.pair_by_names()?;
    walk.claim_ports()?;
    walk.finish()?;
    let instances = walk.pair_the_rest()?;
    walk.check_pipe_clocks()?;
    walk.doubt.map_or(Ok(instances), |doubt| Err(Finding::Unknown(doubt)))
}

impl Walk<'_> {
    fn claim(&mut self, original: Bit, split: Bit, parent: Option<u32>) {
        self.progress.claims.push(Claim { original, split, parent });
    }

    fn claim_ports(&mut self) -> Result<()> {
        let (top, mut found) = (self.original.tops[0], FxHashSet::default());
        for fpga in self.split.tops.clone() {
            for port in self.split[fpga].module.ports().filter(|port| !port.name.starts_with("kerf_")) {
                let fault = |what: &str| differs(&*port.place, format!("the port {} {what}", port.name));
                let own = self.original[top]
                    .module
                    .port(&port.name)
                    .ok_or_else(|| fault("is not the original's"))?;
                if own.direction != port.direction || own.nodes.len() != port.nodes.len() {
                    return Err(fault("has another width or direction than in the original"));
                }
                if !found.insert(&port.name) {
                    return Err(fault("is on two FPGAs"));
                }
                let bits = self.original.bits(top, own).zip(self.split.bits(fpga, port));
                for (original, split) in bits.filter(|_| port.direction != Some(Direction::Input)) {
                    let level = self.original.settle(original).level();
                    if !level.is_some_and(|level| self.split.is_only_held_off(split, level)) {
                        self.claim(original, split, None);
                    }
                    let [wanted, found] =
                        [(&self.original, original), (&self.split, split)].map(|(side, bit)| {
                            Vec::from_iter(side.pads.iter().filter(|pad| pad.0 == bit).map(|pad| pad.1))
                        });
                    match (&wanted[..], &found[..]) {
                        ([], []) => {}
                        (&[original], &[split]) => self.claim(original, split, None),
                        ([] | [_], _) => return Err(fault("is driven otherwise than in the original")),
                        _ => {
                            _ = self
                                .doubt
                                .get_or_insert(format!("{}: {} has several drivers", port.place, port.name))
                        }
                    }
                }
            }
        }
        match self.original[top].module.ports().find(|port| !found.contains(&port.name)) {
            Some(port) => {
                Err(self.split.refuse(self.split.tops[0], format!("no FPGA has the port {}", port.name)))
            }
            None => Ok(()),
        }
    }

    /// Checks every claim, and all that those rest on.
    fn finish(&mut self) -> Result<()> {
        self.run()?;
        while !self.progress.risen.is_empty() || !self.progress.memories.is_empty() {
            self.check_sticky_starts()?;
            while let Some((wanted, mut found, parent)) = self.progress.memories.pop() {
                for original in wanted {
                    let claims = found.iter().map(|&split| Claim { original, split, parent });
                    found.remove(self.first_that_holds(claims.collect())?);
                }
            }
        }
        Ok(())
    }

    /// The index of the first of `claims` that is true, or else the finding against the first. There is one at least.
    fn first_that_holds(&mut self, claims: Vec<Claim>) -> Result<usize> {
        let mut findings = Vec::new();
        for claim in claims {
            let outcome = self.attempt(|walk| {
                walk.progress.claims.push(claim);
                walk.run()
            });
            match outcome {
                Ok(()) => return Ok(findings.len()),
                Err(finding) => findings.push(finding),
            }
        }
        Err(findings.remove(0))
    }

    /// Does `work`, and forgets all of it if it fails.
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let before = self.progress.clone();
        work(self).inspect_err(|_| self.progress = before)
    }

    /// Checks the claims that leave no choice.
    fn run(&mut self) -> Result<()> {
        while let Some(&claim) = self.progress.claims.get(self.progress.done) {
            let parent = Some(self.progress.done as u32);
            self.progress.done += 1;
            let (original, split) = (self.original.settle(claim.original), self.split.settle(claim.split));
            if !self.are_alike(claim, original, split, parent)?
                && !self.is_unread(claim, split)
                && !self.is_same_clock(claim, original, split, parent)?
            {
                return Err(self.explain(claim, original, split));
            }
        }
        Ok(())
    }

    /// Whether `split` is one of the design's clocks, and is `original` but for buffers.
    fn is_same_clock(
        &mut self,
        claim: Claim,
        original: Bit,
        split: Bit,
        parent: Option<u32>,
    ) -> Result<bool> {
        if !self.bridges.clocks.contains(&split) {
            return Ok(false);
        }
        let original = clocks::before_buffers(&mut self.original, self.text, original);
        let split = clocks::before_buffers(&mut self.split, self.text, split);
        self.are_alike(claim, original, split, parent)
    }

    /// Whether two settled bits have drivers of one kind. Their inputs are claimed to be the same.
    fn are_alike(&mut self, claim: Claim, original: Bit, split: Bit, parent: Option<u32>) -> Result<bool> {
        let drivers = (self.original.drivers[original.node()], self.split.drivers[split.node()]);
        let inputs = match drivers {
            (_, Driver::Risen(level)) if !split.is_inverted() => {
                self.progress.risen.push((level, claim));
                return Ok(true);
            }
            (Driver::Several | Driver::Wire(_), _) => {
                let (name, place) = self.original.name(original).unwrap_or_default();
                self.doubt.get_or_insert(format!("{place}: {name} has several drivers, or only itself"));
                return Ok(true);
            }
            _ if original.is_inverted() != split.is_inverted() => return Ok(false),
            // An `x` or an open net may become a 0, but no value may become open.
            _ if original.level().is_some() => return Ok(split.node() <= original.node()),
            (Driver::Port, Driver::Port) => {
                let ends = self.original.locate(original).zip(self.split.locate(split));
                return Ok(ends.is_some_and(|(own, other)| own.1.name == other.1.name && own.2 == other.2));
            }
            (Driver::Pin, Driver::Pin) => return self.are_one_pin(original, split),
            (Driver::Operator { index: own, output }, Driver::Operator { index: other, output: same }) => {
                let (a, b) = (&self.original.operators[own as usize], &self.split.operators[other as usize]);
                let is_alike = output == same && a.kind == b.kind && a.inputs.len() == b.inputs.len();
                let is_new = is_alike && self.progress.operators.insert((own, other));
                if is_new && a.kind.starts_with(MEMORY) && a.inputs.len() > 2 {
                    self.progress.memories.push((a.inputs.clone(), b.inputs.clone(), parent));
                } else if is_new {
                    let inputs = a.inputs.iter().zip(&b.inputs);
                    self.progress.claims.extend(inputs.map(|(&original, &split)| Claim {
                        original,
                        split,
                        parent,
                    }));
                }
                return Ok(is_alike);
            }
            (Driver::And(a, b), Driver::And(c, d)) | (Driver::Xor(a, b), Driver::Xor(c, d)) => {
                &[(a, c), (b, d)][..]
            }
            (Driver::Mux(s, a, b), Driver::Mux(t, c, d)) => &[(s, t), (a, c), (b, d)],
            _ => return Ok(false),
        };
        if self.progress.gates.insert((original, split)) {
            inputs.iter().for_each(|&(original, split)| self.claim(original, split, parent));
        }
        Ok(true)
    }

    /// The finding for a `claim` whose bits have settled as `original` and `split`.
    fn explain(&self, claim: Claim, original: Bit, split: Bit) -> Finding {
        let (own, other) = (self.original.describe(original), self.split.describe(split));
        let parent = |claim: &Claim| claim.parent.map(|parent| self.progress.claims[parent as usize]);
        let first = parent(&claim).unwrap_or(claim);
        let (name, place) =
            successors(Some(first), parent).find_map(|it| self.split.name(it.split)).unwrap_or_default();
        let verb = if claim.parent.is_none() { "is" } else { "is computed from" };
        differs(place, format!("{name} {verb} {other}, where the original has {own}"))
    }
}
