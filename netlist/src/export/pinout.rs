//! What a simulator must know of a block's ports, to compile its module apart from the rest.

use indexmap::IndexMap;
use kerf_verilog::Direction;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::connectivity::Clocking;
use crate::design::{Design, with_large_stacks};
use crate::handles::BlockId;

/// When a port of a module with one clock matters, or changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PortTiming {
    Clock,
    /// An input that only registers read.
    Sampled,
    /// An input that can change an output at once.
    Leading,
    /// An output that a leading input can change.
    Following,
    /// An output that only a clock edge changes.
    Registered,
}

/// A module whose registers all take the rising edge of one clock, and no other.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pinout {
    pub module: String,
    /// Each with its width, in the order of their declaration.
    pub ports: Vec<(String, usize, PortTiming)>,
    /// The hierarchical names of its blocks, below the top.
    pub instances: Vec<String>,
}

impl Design {
    /// Those of the blocks that are given no parameters.
    pub fn pinouts(&self) -> Vec<Pinout> {
        let mut modules = IndexMap::<_, Vec<_>>::new();
        for (id, block) in self.netlist.blocks.iter_enumerated() {
            block.instance().into_iter().for_each(|found| modules.entry(&found.module).or_default().push(id));
        }
        let modules = Vec::from_iter(modules.into_values());
        let find = || Ok(modules.par_iter().filter_map(|blocks| self.pinout(blocks)).collect());
        with_large_stacks(find).unwrap_or_default()
    }

    fn pinout(&self, blocks: &[BlockId]) -> Option<Pinout> {
        let instances = || blocks.iter().filter_map(|&block| self.netlist.blocks[block].instance());
        instances()
            .all(|instance| instance.parameters.is_empty() && instance.paths.is_empty())
            .then_some(())?;
        let [(clock, Clocking::Rising)] = &self.insides().clocks(blocks[0], &|_| false)[..] else {
            return None;
        };
        let instant = self.insides().instant(blocks[0]);
        let leading: FxHashSet<_> = instant.follows.values().flatten().collect();
        (instant.sensitive.is_empty() && !leading.contains(clock)).then_some(())?;
        let ports = self.netlist.blocks[blocks[0]].pins.iter().map(|pin| {
            let timing = match pin.direction {
                _ if pin.array.is_some() => return None,
                Direction::Input if pin.name == *clock => (pin.width == 1).then_some(PortTiming::Clock)?,
                Direction::Input if leading.contains(&pin.name) => PortTiming::Leading,
                Direction::Input => PortTiming::Sampled,
                Direction::Output if instant.follows.get(&pin.name)?.is_empty() => PortTiming::Registered,
                Direction::Output => PortTiming::Following,
                _ => return None,
            };
            Some((pin.name.clone(), pin.width, timing))
        });
        Some(Pinout {
            module: instances().next()?.module.clone(),
            ports: ports.collect::<Option<_>>()?,
            instances: instances().filter_map(|instance| instance.probe.clone()).collect(),
        })
    }
}
