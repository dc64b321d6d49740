//! Junctions, where streams meet glue. The glue and each block round it are first judged apart. Where that fails they are
//! judged as one, and if that succeeds only the channels between them stay uncut.

use std::collections::BTreeSet;

use super::judge::{Judge, Standing};
use super::proofs::Progress;
use super::{Assessment, Claims, Uncut, Units, components};
use crate::design::Design;
use crate::generator::Generators;
use crate::handles::ChannelId;

/// What is tried after each look at the units.
#[derive(Clone, Copy, PartialEq)]
enum Step {
    /// Joins each unit in doubt with all that meets it at a junction.
    JoinNear,
    /// The same, through any number of junctions.
    JoinFar,
    /// Parts those that are still in doubt, so that the doubt names the block that causes it.
    Part,
}

pub(crate) fn assess(design: &Design, claims: &Claims, progress: Progress) -> Assessment {
    let (netlist, flow) = (&design.netlist, &design.dataflow);
    let (mut joined, mut known) = (Vec::<Uncut>::new(), Default::default());
    let mut steps = [Step::JoinNear, Step::JoinFar, Step::Part].into_iter();
    loop {
        let units = Units::new(netlist, flow, joined.iter().flat_map(|uncut| &uncut.channels).copied());
        let generators = Generators::new(&design.library, netlist, flow);
        let mut judge = Judge::new(design, generators, &units, claims, progress);
        judge.prover.known = known;
        let components = components(flow, &units, &claims.channels);
        judge.settle(&components);
        if !steps.any(|step| judge.take(step, &mut joined)) {
            let mut assessment = judge.conclude(&components);
            assessment.uncut.extend(joined);
            return assessment;
        }
        known = std::mem::take(&mut judge.prover.known);
    }
}

impl Judge<'_> {
    /// Whether `step` changes what is `joined`.
    fn take(&self, step: Step, joined: &mut Vec<Uncut>) -> bool {
        let before = joined.len();
        if step == Step::Part {
            joined.retain(|uncut| self.units.of[uncut.block].is_none_or(|unit| !self.is_doubted(unit)));
            return joined.len() != before;
        }
        let mut reached = BTreeSet::new();
        for unit in 0..self.units.members.len() {
            if let Some(Standing::Doubted(doubt)) = self.standings.get(&unit) {
                let channels = self.round(unit, step == Step::JoinFar, &mut reached);
                joined.extend((!channels.is_empty()).then(|| self.uncut(unit, doubt, channels)));
            }
        }
        joined.len() != before
    }

    /// The channels of `unit` that have a junction at one end.
    fn arms(&self, unit: usize) -> impl Iterator<Item = ChannelId> {
        let all = self.incoming[unit].iter().chain(&self.outgoing[unit]).copied();
        all.filter(|&id| self.flow.channels[id].end.faces_glue)
    }

    /// Whether a junction of `unit` has a channel to another.
    pub(super) fn has_junction(&self, unit: usize) -> bool {
        self.arms(unit).any(|id| self.junction_of(id) == Some(unit))
    }

    fn junction_of(&self, channel: ChannelId) -> Option<usize> {
        self.units.of[self.flow.channels[channel].junction()?]
    }

    /// The channels of the junctions at `unit`, or if `is_far` of all that such channels lead to. It adds them to `reached`,
    /// and leaves out those that are there already.
    fn round(&self, unit: usize, is_far: bool, reached: &mut BTreeSet<ChannelId>) -> Vec<ChannelId> {
        let (mut found, mut pending) = (Vec::new(), vec![unit]);
        while let Some(unit) = pending.pop() {
            for id in self.arms(unit).filter(|&id| !self.claims.channels[id]) {
                let channel = &self.flow.channels[id];
                let (Some(from), Some(to)) = (self.units.of[channel.from], self.units.of[channel.to]) else {
                    continue;
                };
                if reached.insert(id) {
                    found.push(id);
                    pending.extend(
                        [from, to].into_iter().filter(|&end| is_far || self.junction_of(id) == Some(end)),
                    );
                }
            }
        }
        found
    }

    /// If `unit` has a junction, the ports with the valid of each output that it drives with no channel between.
    pub(super) fn outputs_of_junction(&self, unit: usize) -> Vec<usize> {
        if !self.has_junction(unit) {
            return Vec::new();
        }
        let crossings = self.boundary(&[unit]).crossings.into_iter();
        let outputs = crossings.filter(|found| !found.port.is_input && found.channel.is_none());
        let valids = outputs.filter_map(|found| found.valid);
        valids.filter(|slot| self.flow.is_ports(slot.block)).map(|slot| slot.pin).collect()
    }
}
