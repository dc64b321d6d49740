//! A reset that the design makes is shared only as the start of a run. One that comes again by itself, as a timer's
//! does, would find other words on their way than it did unsplit.

use rustc_hash::{FxHashMap, FxHashSet};

use super::doubt::Doubt;
use super::judge::Judge;
use super::{Component, proofs};
use crate::dataflow::SharedReset;

impl Judge<'_> {
    /// The units of `components` whose reset is not shown to come only once, each with that doubt.
    pub(super) fn under_recurring_resets(&self, components: &[Component]) -> FxHashMap<usize, Doubt> {
        let judged: FxHashSet<_> = components.iter().flat_map(|component| &component.units).collect();
        let mut doubts = FxHashMap::default();
        for reset in self.flow.domains.resets.iter().filter(|reset| !reset.makers.is_empty()) {
            let units = self.flow.domains.readers(reset.bit).iter().filter_map(|&block| self.units.of[block]);
            let units: Vec<_> =
                units.filter(|unit| judged.contains(unit) && !self.is_declared(*unit)).collect();
            if !units.is_empty() && !self.comes_once(reset) {
                let what = format!("is reset by {}, which may come again while the design runs", reset.name);
                doubts.extend(units.into_iter().map(|unit| (unit, Doubt::new(what.clone()))));
            }
        }
        doubts
    }

    fn comes_once(&self, reset: &SharedReset) -> bool {
        let mut boundary = self.boundaries.of(&reset.makers);
        // Handshakes have no part in it, and the rate of a clock only changes how long it lasts.
        boundary.crossings.clear();
        let timing = &mut boundary.timing;
        boundary.noise.retain(|bit| !timing.strangers.contains(bit));
        timing.clocks.append(&mut timing.strangers);
        timing.clocks.extend(timing.sides.drain(..).map(|(clock, _)| clock));
        timing.has_two_clocks = false;
        timing.made_reset = Some((reset.bit, reset.level));
        proofs::comes_once(self.design, &boundary)
    }
}
