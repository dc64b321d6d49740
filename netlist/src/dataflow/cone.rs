//! What lies ahead of a bit, and behind it, through glue.
//!
//! Generated glue has hubs, such as the AND over every block's `ap_ready`, through which each block reaches all
//! the others. What lies beyond a hub is worked out once, and shared by every cone that meets it.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Role;
use super::wiring::{Reader, Wiring};
use crate::handles::BlockId;
use crate::netlist::Bit;

/// Glue with more inputs than this is a hub.
const HUB_INPUTS: usize = 16;

impl Wiring<'_> {
    fn is_hub(&self, block: BlockId) -> bool {
        self.netlist.blocks[block].glue().is_some_and(|glue| glue.reads.len() > HUB_INPUTS)
    }

    fn writes(&self, block: BlockId) -> impl Iterator<Item = Bit> {
        self.netlist.blocks[block].glue().into_iter().flat_map(|glue| &glue.writes).copied()
    }

    /// The readers of `bit` and, through glue, of all that follows from it, status aside.
    pub fn forward(&self, bit: Bit) -> Vec<Reader> {
        self.walk_forward(vec![bit], |_| false)
    }

    /// The outputs of instances and ports from which `bit` follows through glue.
    pub fn backward(&self, bit: Bit) -> FxHashSet<Bit> {
        self.walk_backward(vec![bit], |_| false)
    }

    /// The same for all of `bits`, but not through the glue in `seen`, to which it adds.
    pub fn backward_once(&self, bits: Vec<Bit>, seen: &mut FxHashSet<BlockId>) -> FxHashSet<Bit> {
        self.walk_backward(bits, |glue| !seen.insert(glue))
    }

    /// A pin's bit has one driver, so only glue can be met twice.
    fn walk_forward(&self, mut pending: Vec<Bit>, mut stops: impl FnMut(BlockId) -> bool) -> Vec<Reader> {
        let (mut reached, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(bit) = pending.pop() {
            for reader in self.readers(bit).filter(|&reader| !self.is_status(reader)) {
                if reader.slot.is_some() {
                    reached.push(reader);
                } else if seen.insert(reader.block) {
                    reached.push(reader);
                    if !stops(reader.block) {
                        pending.extend(self.writes(reader.block));
                    }
                }
            }
        }
        reached
    }

    fn walk_backward(&self, mut pending: Vec<Bit>, mut stops: impl FnMut(BlockId) -> bool) -> FxHashSet<Bit> {
        let (mut origins, mut seen) = (FxHashSet::default(), FxHashSet::default());
        while let Some(bit) = pending.pop() {
            match self.driver(bit).filter(|_| !self.is_free(bit)) {
                Some(block) if self.roles[block] != Role::Glue => drop(origins.insert(bit)),
                Some(glue) if seen.insert(glue) && !stops(glue) => pending.extend(self.glue_inputs(glue)),
                _ => {}
            }
        }
        origins
    }
}

/// The cones in one direction, as parts that the caller has summed up as `T`.
pub(super) struct Cones<T>(FxHashMap<BlockId, Rc<T>>);

impl<T> Cones<T> {
    pub fn new() -> Self {
        Self(FxHashMap::default())
    }

    /// [`Wiring::forward`], in parts that may overlap.
    pub fn ahead(&mut self, wiring: &Wiring, bit: Bit, sum: impl Fn(Vec<Reader>) -> T) -> Vec<Rc<T>> {
        let mut hubs = Vec::new();
        let near = wiring.walk_forward(vec![bit], |block| Self::note(wiring, block, &mut hubs));
        self.join(sum(near), hubs, |hub| sum(wiring.walk_forward(wiring.writes(hub).collect(), |_| false)))
    }

    /// [`Wiring::backward`], likewise.
    pub fn behind(&mut self, wiring: &Wiring, bit: Bit, sum: impl Fn(FxHashSet<Bit>) -> T) -> Vec<Rc<T>> {
        let mut hubs = Vec::new();
        let near = wiring.walk_backward(vec![bit], |block| Self::note(wiring, block, &mut hubs));
        self.join(sum(near), hubs, |hub| {
            sum(wiring.walk_backward(wiring.glue_inputs(hub).collect(), |_| false))
        })
    }

    fn note(wiring: &Wiring, block: BlockId, hubs: &mut Vec<BlockId>) -> bool {
        hubs.extend(Some(block).filter(|&block| wiring.is_hub(block)));
        hubs.last() == Some(&block)
    }

    fn join(&mut self, near: T, hubs: Vec<BlockId>, beyond: impl Fn(BlockId) -> T) -> Vec<Rc<T>> {
        let far =
            hubs.into_iter().map(|hub| self.0.entry(hub).or_insert_with(|| Rc::new(beyond(hub))).clone());
        far.chain([Rc::new(near)]).collect()
    }
}
