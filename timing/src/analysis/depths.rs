//! The least depths with which a design's FIFOs let a replay come to its end.

use std::collections::HashMap;

use crate::learn::fifo::Store;
use crate::learn::history::NEVER;
use crate::replay::Replay;
use crate::{Model, Wiring};

impl Model {
    /// A replay in which each FIFO has the depth that `depth` gives it.
    pub(crate) fn with_depths<T>(
        &self,
        wiring: &Wiring,
        depth: impl Fn(&Store) -> u64,
        play: impl FnOnce(Replay) -> T,
    ) -> T {
        let changed =
            self.stores.iter().flat_map(|store| Store { depth: depth(store), ..*store }.schedules());
        let (changed, mut schedules): (Vec<_>, Vec<_>) = (changed.collect(), self.schedules_in(wiring));
        for (wire, schedule) in changed.iter() {
            schedules[*wire] = schedule;
        }
        play(Replay::new(self, &schedules, wiring))
    }

    /// For a model of a run in which the FIFOs in `own` had more room than the depths given there: those that need
    /// more to keep clear of a deadlock, each with the least depth that does it.
    pub fn least_depths(&self, own: &HashMap<&str, u64>) -> Vec<(String, u64)> {
        let name = |store: &Store| self.graph.owners[store.owner].name.as_str();
        let mut depths: HashMap<_, _> = self.stores.iter().map(|store| (store.owner, store.depth)).collect();
        let mut needed = Vec::new();
        for (store, &depth) in self.stores.iter().filter_map(|store| Some((store, own.get(name(store))?))) {
            let mut is_enough = |depth| {
                depths.insert(store.owner, depth);
                self.with_depths(
                    &Wiring::default(),
                    |store| depths[&store.owner],
                    |mut replay| {
                        replay.is_strict = true;
                        replay.play(NEVER)
                    },
                )
            };
            if is_enough(depth) {
                continue;
            }
            let (mut short, mut enough) = (depth, store.depth.max(depth + 1));
            while short + 1 < enough {
                let middle = short.midpoint(enough);
                *(if is_enough(middle) { &mut enough } else { &mut short }) = middle;
            }
            depths.insert(store.owner, enough);
            needed.push((name(store).to_owned(), enough));
        }
        needed
    }
}
