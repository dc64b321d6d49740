//! Finds each unit's basis: the user's word, its generator's promise, a proof, or a proof together with its neighbours.

use std::collections::BTreeSet;

use kerf_prover::{Finding, Habit, Protocol};
use rustc_hash::{FxHashMap, FxHashSet};

use super::boundary::{Boundaries, Boundary};
use super::doubt::Doubt;
use super::proofs::{Progress, Prover};
use super::{Basis, Claims, Component, Uncut, Units};
use crate::dataflow::{Dataflow, Kind, Role};
use crate::design::Design;
use crate::generator::{Generators, Promise};
use crate::handles::{BlockId, ChannelId};
use crate::netlist::{Form, Instance, Netlist, Slot};
use crate::vendor::amd::Fifo;

/// The most instances that are proved together, and the most units in a component for which that is tried.
const MAX_REGION: usize = 8;
const MAX_REGIONS: usize = 3;

pub(super) enum Standing {
    Sound {
        basis: Basis,
        /// What the basis is in this case.
        account: String,
        /// Whether its output streams are known to give their words together.
        is_fork: bool,
    },
    Doubted(Doubt),
}

pub(crate) struct Judge<'a> {
    pub(super) design: &'a Design,
    pub(super) netlist: &'a Netlist,
    pub(super) flow: &'a Dataflow,
    pub(super) units: &'a Units,
    pub(super) claims: &'a Claims,
    pub(super) generators: Generators<'a>,
    pub(super) boundaries: Boundaries<'a>,
    pub(super) prover: Prover<'a>,
    /// For each unit, the channels that end at it, and those that start at it.
    pub(super) incoming: Vec<Vec<ChannelId>>,
    pub(super) outgoing: Vec<Vec<ChannelId>>,
    pub(super) standings: FxHashMap<usize, Standing>,
    /// The channels inside each set of units that was proved as a whole.
    pub(super) regions: Vec<Uncut>,
    /// The units that wait, however indirectly, for words from the surroundings.
    pub(super) paced: FxHashSet<usize>,
    /// By the valid of its words, the credits that a link was seen to have.
    pub(super) credits: FxHashMap<Slot, u32>,
    /// The channels whose sender may take an offer back.
    withdrawn: FxHashSet<ChannelId>,
}

fn sound(basis: Basis, account: impl Into<String>) -> Standing {
    Standing::Sound { basis, account: account.into(), is_fork: false }
}

impl<'a> Judge<'a> {
    pub(crate) fn new(
        design: &'a Design,
        generators: Generators<'a>,
        units: &'a Units,
        claims: &'a Claims,
        progress: Progress<'a>,
    ) -> Self {
        let (netlist, flow) = (&design.netlist, &design.dataflow);
        let (mut incoming, mut outgoing) =
            (vec![Vec::new(); units.members.len()], vec![Vec::new(); units.members.len()]);
        for (id, channel) in
            flow.channels.iter_enumerated().filter(|(_, channel)| channel.kind != Kind::Status)
        {
            let [from, to] = [channel.from, channel.to].map(|block| units.of[block]);
            if from != to {
                if let Some(unit) = from {
                    outgoing[unit].push(id);
                }
                if let Some(unit) = to {
                    incoming[unit].push(id);
                }
            }
        }
        Self {
            design,
            netlist,
            flow,
            units,
            claims,
            generators,
            boundaries: Boundaries::new(netlist, flow, units),
            prover: Prover::new(design, progress),
            incoming,
            outgoing,
            standings: FxHashMap::default(),
            regions: Vec::new(),
            paced: FxHashSet::default(),
            credits: FxHashMap::default(),
            withdrawn: FxHashSet::default(),
        }
    }

    /// The members of `unit` that do something: an inverter on a handshake wire only changes its level.
    pub(super) fn workers(&self, unit: usize) -> impl Iterator<Item = BlockId> {
        let is_inverter = |block: BlockId| {
            self.netlist.blocks[block].glue().is_some_and(|glue| matches!(glue.form, Some(Form::Inverse(_))))
        };
        self.units.members[unit].iter().copied().filter(move |&block| !is_inverter(block))
    }

    /// The blocks that the user would have to name to vouch for `unit`. Its glue goes with them.
    pub(super) fn unpromised(&self, unit: usize) -> Vec<BlockId> {
        let is_promised = |block: BlockId| matches!(self.generators.promise(block), Promise::Kept { .. });
        let instances: Vec<_> =
            self.workers(unit).filter(|&block| self.flow.roles[block] != Role::Glue).collect();
        let unpromised: Vec<_> = instances.iter().copied().filter(|&block| !is_promised(block)).collect();
        match unpromised.is_empty() {
            true => instances.into_iter().chain(self.workers(unit)).take(1).collect(),
            false => unpromised,
        }
    }

    pub(super) fn is_declared(&self, unit: usize) -> bool {
        self.workers(unit).any(|block| self.claims.blocks[block])
            && self.unpromised(unit).into_iter().all(|block| self.claims.blocks[block])
    }

    /// The basis of `unit`, if it needs no proof.
    fn without_proof(&self, unit: usize) -> Option<Standing> {
        if self.is_declared(unit) {
            return Some(sound(Basis::Declared, "`safe:` in kerf.yaml"));
        }
        if let [block] = Vec::from_iter(self.workers(unit))[..]
            && self.is_plain_xpm_fifo(block)
        {
            return Some(sound(Basis::Generator, "a FIFO"));
        }
        // A generator promises nothing of its glue apart from the blocks that it joins.
        if self.has_junction(unit) {
            return None;
        }
        let mut generators = BTreeSet::new();
        for block in self.workers(unit) {
            let Promise::Kept { generator } = self.generators.promise(block) else { return None };
            generators.insert(generator);
        }
        Some(match generators.is_empty() {
            true => sound(Basis::Proved, "it only inverts a wire"),
            false => sound(Basis::Generator, Vec::from_iter(generators).join(", ")),
        })
    }

    /// Whether `block` is an XPM FIFO that loses no word, and that tells nobody how full it is.
    fn is_plain_xpm_fifo(&self, block: BlockId) -> bool {
        let is_lossless = |instance: &Instance| {
            self.design.is_outside(&instance.module)
                && Fifo::of(&instance.module, &instance.overrides).is_some_and(|fifo| fifo.is_lossless)
        };
        self.flow.roles[block] == Role::Fifo
            && self.netlist.blocks[block].instance().is_some_and(is_lossless)
            && {
                let boundary = self.boundaries.of(&[block]);
                boundary.settings.is_empty() && boundary.noise.is_empty() && boundary.crossings.len() == 2
            }
    }

    pub(super) fn boundary(&self, units: &[usize]) -> Boundary {
        let members: Vec<_> = units.iter().flat_map(|&unit| &self.units.members[unit]).copied().collect();
        let mut boundary = self.boundaries.of(&members);
        for crossing in &mut boundary.crossings {
            let is_withdrawn = crossing.channel.is_some_and(|channel| self.withdrawn.contains(&channel));
            if is_withdrawn && crossing.port.is_input && crossing.port.protocol == Protocol::Handshake {
                crossing.port.protocol = Protocol::Withdrawn;
            }
        }
        self.pair_credits(&mut boundary);
        boundary
    }

    /// Gives every unit of `components` its standing.
    pub(super) fn settle(&mut self, components: &[Component]) {
        let (mut open, mut restarted) = (Vec::new(), self.under_recurring_resets(components));
        for &unit in components.iter().flat_map(|component| &component.units) {
            match restarted.remove(&unit).map(Standing::Doubted).or_else(|| self.without_proof(unit)) {
                Some(standing) => drop(self.standings.insert(unit, standing)),
                None => open.push(unit),
            }
        }
        self.count_credits(&open);
        let to_prove: FxHashSet<_> = open.iter().copied().collect();
        // A proof takes it that an offer stands. Where the sender's does not show that, the receiver's is made again.
        while !open.is_empty() {
            let boundaries: Vec<_> = open.iter().map(|&unit| self.boundary(&[unit])).collect();
            let findings = self.prover.prove(&Vec::from_iter(&boundaries));
            let mut again = BTreeSet::new();
            for ((unit, boundary), finding) in open.into_iter().zip(&boundaries).zip(findings) {
                if let Finding::Proved { may_withdraw: true, .. } = finding {
                    let streams =
                        self.outgoing[unit].iter().filter(|&&id| self.flow.channels[id].kind == Kind::Stream);
                    for &channel in streams.filter(|&&channel| self.withdrawn.insert(channel)) {
                        again.extend(
                            self.units.of[self.flow.channels[channel].to].filter(|to| to_prove.contains(to)),
                        );
                    }
                }
                let standing = self.standing(unit, boundary, finding);
                self.standings.insert(unit, standing);
            }
            open = again.into_iter().collect();
        }
        for component in components {
            let doubted: Vec<_> =
                component.units.iter().copied().filter(|&unit| self.is_doubted(unit)).collect();
            if doubted.len() <= MAX_REGIONS {
                doubted.into_iter().for_each(|unit| self.prove_with_neighbours(unit));
            }
        }
    }

    pub(super) fn is_doubted(&self, unit: usize) -> bool {
        matches!(self.standings.get(&unit), Some(Standing::Doubted(_)))
    }

    fn standing(&self, unit: usize, boundary: &Boundary, finding: Finding) -> Standing {
        match finding {
            Finding::Proved { is_fork, .. } => {
                let account = "the same words under any stalls, in runs of any length".to_owned();
                Standing::Sound { basis: Basis::Proved, account, is_fork }
            }
            Finding::Fifo => sound(Basis::Generator, "a FIFO"),
            Finding::Refuted(witness)
                if witness.habit == Habit::MergesByArrival && self.is_order_free(unit) =>
            {
                sound(Basis::Declared, "`order_free:` in kerf.yaml")
            }
            Finding::Refuted(witness) => Standing::Doubted(Doubt::shown(&witness, boundary)),
            Finding::Breaks(port) => Standing::Doubted(Doubt::broken(&boundary.crossings[port])),
            Finding::Credits(_) => unreachable!("a proof counts no credits"),
            Finding::Undecided(why) => {
                let broken = self.workers(unit).find_map(|block| match self.generators.promise(block) {
                    Promise::Broken { generator, how } => Some((generator, how)),
                    _ => None,
                });
                Standing::Doubted(Doubt::unproved(&why, broken))
            }
        }
    }

    /// Whether every output that the words of `unit` reach may give them in any order.
    fn is_order_free(&self, unit: usize) -> bool {
        let reached = self.downstream(self.outgoing[unit].clone());
        let mut outputs = reached.into_iter().filter_map(|channel| self.output_pin(channel)).peekable();
        outputs.peek().is_some() && outputs.all(|pin| self.claims.unordered.contains(&pin))
    }

    /// A unit may depend on timing only in ways that its neighbours never show. Together they then have a basis, so
    /// only the channels between them have to stay uncut.
    fn prove_with_neighbours(&mut self, unit: usize) {
        let upstream = self.grown(&BTreeSet::from([unit]), true);
        let near = self.grown(&BTreeSet::from([unit]), false);
        let far = self.grown(&near, false);
        let is_small = |region: &BTreeSet<usize>| {
            let blocks = region.iter().flat_map(|&unit| &self.units.members[unit]);
            blocks.filter(|&&block| self.flow.roles[block] != Role::Glue).count() <= MAX_REGION
        };
        let mut regions = vec![upstream, near, far];
        regions.retain(|region| region.len() > 1 && is_small(region));
        regions.dedup();
        let is_shown = matches!(&self.standings[&unit], Standing::Doubted(doubt) if doubt.is_shown);
        let Some(largest) = regions.last().filter(|_| is_shown) else { return };
        // Sound neighbours cannot spoil a region, so a run that refutes the largest refutes them all.
        let is_only_doubt = largest.iter().all(|&other| other == unit || !self.is_doubted(other));
        if is_only_doubt && matches!(self.prove_region(largest), Finding::Refuted(_)) {
            return;
        }
        let is_proved = |region: &BTreeSet<usize>| {
            matches!(self.prove_region(region), Finding::Proved { may_withdraw: false, .. })
        };
        let Some(region) = regions.into_iter().find(is_proved) else { return };
        let inside = region.iter().flat_map(|&unit| &self.incoming[unit]).copied().filter(|&channel| {
            self.units.of[self.flow.channels[channel].from].is_some_and(|from| region.contains(&from))
        });
        if let Standing::Doubted(doubt) = &self.standings[&unit] {
            self.regions.push(self.uncut(unit, doubt, inside.collect()));
        }
        for member in region {
            if self.is_doubted(member) {
                let account = "the same words under any stalls, together with the blocks that it stays with";
                self.standings.insert(member, sound(Basis::Proved, account));
            }
        }
    }

    fn prove_region(&mut self, region: &BTreeSet<usize>) -> Finding {
        let boundary = self.boundary(&Vec::from_iter(region.iter().copied()));
        self.prover.prove(&[&boundary]).remove(0)
    }

    /// `region` with the units that feed it, and unless `is_upstream` those that it feeds. A FIFO is passed through.
    fn grown(&self, region: &BTreeSet<usize>, is_upstream: bool) -> BTreeSet<usize> {
        let (mut grown, mut pending) = (region.clone(), Vec::from_iter(region.iter().copied()));
        while let Some(unit) = pending.pop() {
            let outgoing = self.outgoing[unit].iter().filter(|_| !is_upstream);
            for &id in self.incoming[unit].iter().chain(outgoing).filter(|&&id| !self.claims.channels[id]) {
                for block in [self.flow.channels[id].from, self.flow.channels[id].to] {
                    let fresh = self.units.of[block].filter(|&other| grown.insert(other));
                    pending.extend(fresh.filter(|_| self.flow.roles[block] == Role::Fifo));
                }
            }
        }
        grown
    }

    /// `channels` stay uncut because of `doubt` about `unit`.
    pub(super) fn uncut(&self, unit: usize, doubt: &Doubt, channels: Vec<ChannelId>) -> Uncut {
        let doubted = self.unpromised(unit);
        let block = doubted.first().copied().unwrap_or(self.units.members[unit][0]);
        let name = &self.netlist.blocks[block].name;
        let reason = match doubted.len() {
            0 | 1 => format!("{name} {}", doubt.what),
            count => format!("{name}, with the {} more of its group, {}", count - 1, doubt.what),
        };
        Uncut { channels, block, reason, trace: doubt.trace.clone(), doubted }
    }
}
