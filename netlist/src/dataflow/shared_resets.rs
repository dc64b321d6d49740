//! Finds the resets that come together with the main one: its stretched and synchronised forms, the reset of each other
//! clock domain, and the one that a processor gives.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use kerf_verilog::Direction;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Role;
use super::domains::{ClockId, SharedReset};
use super::makers::Makers;
use super::wiring::Wiring;
use crate::handles::BlockId;
use crate::netlist::{Bit, Netlist};

/// A net that is used as a reset, and that no word of the design can change.
struct Candidate {
    reset: SharedReset,
    makers: Makers,
    /// The instances that it resets.
    reached: FxHashSet<BlockId>,
}

impl Wiring<'_> {
    pub fn share_resets(&mut self) {
        let mut candidates = self.reset_candidates();
        candidates.sort_by_key(|candidate| Reverse(candidate.reached.len()));
        let makers: FxHashSet<_> =
            candidates.iter().flat_map(|found| &found.makers.blocks).copied().collect();
        let clock_makers = self.domains.clocks.iter().filter_map(|clock| self.driver(clock.bits[0]));
        let makers: FxHashSet<_> = makers.into_iter().chain(clock_makers).collect();

        // What the shared resets follow, and the blocks that they reset.
        let main = self.main_reset.map(|reset| self.port(reset.pin));
        let mut causes = BTreeSet::from_iter(main);
        let mut covered: FxHashSet<_> = main.into_iter().flat_map(|bit| self.reached_by(bit)).collect();
        let resets: FxHashSet<_> = candidates.iter().map(|found| found.reset.bit).collect();
        let mut is_chosen = |wiring: &Self, candidate: &Candidate| {
            let own = &candidate.makers.causes;
            let follows =
                own.is_subset(&causes) && own.is_empty() == causes.is_empty() && !covered.is_empty();
            let is_chosen = follows && !wiring.is_private(candidate, &resets)
                || wiring.leads_domain(candidate, &covered, &makers);
            if is_chosen {
                causes.extend(own);
                covered.extend(&candidate.reached);
            }
            is_chosen
        };
        // One that is chosen late may be what an earlier one follows.
        while let Some(next) =
            candidates.iter().position(|found| !self.is_free(found.reset.bit) && is_chosen(self, found))
        {
            let reset = candidates.remove(next).reset;
            self.shared.insert(reset.bit);
            self.domains.resets.push(reset);
            self.find_remade();
        }
    }

    /// Whether the logic that makes `candidate` is a part of the blocks that it resets, and had better move with them:
    /// a cell's own synchroniser, or logic that also gives something else. In the top, that may be other `resets`.
    fn is_private(&self, candidate: &Candidate, resets: &FxHashSet<Bit>) -> bool {
        let SharedReset { bit: own, makers, .. } = &candidate.reset;
        let is_nested = |block: BlockId| self.netlist.blocks[block].name.contains('.');
        let gives_more = |&maker: &BlockId| {
            let block = &self.netlist.blocks[maker];
            let pins = block.pins.iter().filter(|pin| pin.direction == Direction::Output);
            let writes = block.glue().into_iter().flat_map(|glue| &glue.writes);
            let mut others = pins.flat_map(|pin| &pin.bits).chain(writes).filter(|&bit| {
                bit != own && !self.is_free(*bit) && (is_nested(maker) || !resets.contains(bit))
            });
            let is_elsewhere = |block: BlockId| !makers.contains(&block) && !self.is_environment(block);
            others.any(|&bit| self.readers(bit).any(|reader| is_elsewhere(reader.block)))
        };
        candidate.reached.len() == 1 && makers.iter().copied().any(is_nested) || makers.iter().any(gives_more)
    }

    /// Whether `candidate` resets most blocks of its clock's domain, of which the resets that have `covered` reset none.
    fn leads_domain(
        &self,
        candidate: &Candidate,
        covered: &FxHashSet<BlockId>,
        makers: &FxHashSet<BlockId>,
    ) -> bool {
        let clock = candidate.reset.clock;
        let mut blocks = self.clocked(&self.domains[clock]);
        blocks.retain(|&block| {
            self.only_clock(block) == Some(clock) && !makers.contains(&block) && !self.is_environment(block)
        });
        let is_port = self.driver(candidate.reset.bit).is_some_and(|driver| self.is_ports(driver));
        // One that follows nothing comes only at power-on, and so not with the others.
        let is_first = covered.iter().all(|&block| makers.contains(&block) || self.is_environment(block));
        !(is_port && clock == ClockId::MAIN)
            && (is_first || !candidate.makers.causes.is_empty())
            && blocks.is_disjoint(covered)
            && 2 * blocks.intersection(&candidate.reached).count() > blocks.len()
    }

    fn reset_candidates(&self) -> Vec<Candidate> {
        let is_named =
            |slot| self.pin(slot).width == 1 && self.table.reset_level(&self.pin(slot).name).is_some();
        let named = self.uses.iter().filter(|(bit, reader)| {
            !self.is_free(*bit)
                && reader.slot.is_some_and(|slot| !self.is_ports(slot.block) && is_named(slot))
        });
        let mut levels = BTreeMap::new();
        for bit in BTreeSet::from_iter(named.map(|used| used.0)) {
            let Some(level) = self.level_as_reset(bit) else { continue };
            // The inverter is then made again with its readers.
            match self.inverse_of(bit) {
                Some(input) => levels.entry(input).or_insert(!level),
                None => levels.entry(bit).or_insert(level),
            };
        }
        levels.extend(self.resets.iter().map(|reset| (self.port(reset.pin), reset.level)));
        let candidate = |(bit, level)| {
            let mut makers = self.makers(bit).filter(|_| !self.is_free(bit))?;
            makers.causes = self.reset_causes(&makers)?;
            let is_seen = makers.blocks.iter().all(|&block| !self.insides.is_vendors(block));
            let unproved = makers.blocks.iter().copied().filter(|_| is_seen).collect();
            let (name, clock) = (self.path_of(bit), self.clock_of_reset(bit));
            let reset = SharedReset { name, bit, level, clock, makers: unproved };
            Some(Candidate { reset, makers, reached: self.reached_by(bit) })
        };
        levels.into_iter().filter(|_| !self.domains.clocks.is_empty()).filter_map(candidate).collect()
    }

    /// The resets and the processor's outputs among the causes of `makers`. None if a port with another purpose is there.
    fn reset_causes(&self, makers: &Makers) -> Option<BTreeSet<Bit>> {
        let made_clocks = self.domains.clocks.iter().filter(|clock| clock.port.is_none());
        let oscillators =
            made_clocks.filter_map(|clock| self.makers(clock.bits[0])).flat_map(|found| found.causes);
        let oscillators: BTreeSet<_> = oscillators.collect();
        let mut causes = BTreeSet::new();
        for &cause in &makers.causes {
            let is_port = self.driver(cause).is_some_and(|driver| self.is_ports(driver));
            if !is_port || self.resets.iter().any(|reset| self.port(reset.pin) == cause) {
                causes.insert(cause);
            } else if !oscillators.contains(&cause) && !self.path_of(cause).to_lowercase().contains("locked")
            {
                return None;
            }
        }
        Some(causes)
    }

    /// The instances that `bit` leads to, straight or through glue that has no feedback.
    pub fn reached_by(&self, bit: Bit) -> FxHashSet<BlockId> {
        let (mut reached, mut seen, mut pending) = (FxHashSet::default(), FxHashSet::default(), vec![bit]);
        while let Some(bit) = pending.pop() {
            for reader in self.readers(bit).filter(|reader| seen.insert(reader.block)) {
                match self.netlist.blocks[reader.block].glue() {
                    Some(glue) if glue.reads.len() == 1 => pending.extend(&glue.writes),
                    _ => drop(reached.insert(reader.block)),
                }
            }
        }
        reached
    }

    /// The clock that most of the blocks run on which `bit` resets.
    pub fn clock_of_reset(&self, bit: Bit) -> ClockId {
        if self.domains.clocks.len() < 2 {
            return ClockId::MAIN;
        }
        let mut counts = BTreeMap::<_, usize>::new();
        for clock in self.reached_by(bit).into_iter().filter_map(|block| self.only_clock(block)) {
            *counts.entry(clock).or_default() += 1;
        }
        counts.into_iter().min_by_key(|&(_, count)| Reverse(count)).map_or(ClockId::MAIN, |found| found.0)
    }

    /// For each clock and reset that is shared, the blocks that need it.
    pub fn readers_of_shared(&self) -> FxHashMap<Bit, Vec<BlockId>> {
        let readers = |&bit: &Bit| {
            let (mut found, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![bit]);
            while let Some(bit) = pending.pop() {
                for reader in self.readers(bit).filter(|reader| seen.insert(reader.block)) {
                    match self.netlist.blocks[reader.block].glue() {
                        Some(glue) if self.roles[reader.block] == Role::Remade => {
                            pending.extend(&glue.writes)
                        }
                        _ => found.push(reader.block),
                    }
                }
            }
            (bit, found)
        };
        self.shared.iter().map(readers).collect()
    }

    /// The blocks that must stay on the host because a shared clock or reset starts there, each with that bit.
    pub fn sources_of_shared(&self) -> Vec<(BlockId, Bit)> {
        let clocks = self.domains.clocks.iter().flat_map(|clock| {
            clock.bits.iter().copied().filter(|&bit| bit == clock.bits[0] || self.is_behind_buffer(bit))
        });
        let bits = clocks.chain(self.domains.resets.iter().map(|reset| reset.bit));
        bits.filter_map(|bit| Some((self.driver(bit).filter(|&driver| driver != Netlist::PORTS)?, bit)))
            .collect()
    }
}
