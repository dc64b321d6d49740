//! The bits that enter and leave some blocks, whatever they mean.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use kerf_verilog::Direction;
use rustc_hash::FxHashSet;

use crate::dataflow::{Dataflow, Role};
use crate::handles::{BlockId, ChannelId};
use crate::netlist::{Bit, Netlist, Slot};

/// The bits that some blocks read from others, and those that they drive.
pub(super) struct Wires {
    pub inside: FxHashSet<BlockId>,
    pub inputs: IndexSet<Bit>,
    pub outputs: IndexSet<Bit>,
    /// The shared clocks and resets among those that they read.
    pub timing: IndexSet<Bit>,
}

impl Wires {
    /// Those of `members`, after the blocks that they are together with the glue that makes their reset. A clock, or a bit that `is_reset`, is no
    /// input. The nets of `arms` lie with their junction, even those that only pass from one instance to another.
    pub fn of(
        netlist: &Netlist,
        flow: &Dataflow,
        members: &[BlockId],
        arms: &BTreeSet<ChannelId>,
        is_reset: impl Fn(Bit) -> bool,
    ) -> (Vec<BlockId>, Self) {
        let mut blocks = members.to_vec();
        let inside = members.iter().copied().collect();
        let (inputs, outputs, timing) = Default::default();
        let mut wires = Self { inside, inputs, outputs, timing };
        let slots = arms.iter().flat_map(|&id| flow.channels[id].end.slots());
        let (own, passing): (Vec<_>, Vec<_>) = slots.partition(|slot| wires.inside.contains(&slot.block));
        let own = FxHashSet::from_iter(own);
        let mut read = Vec::from_iter(passing.into_iter().filter_map(|slot| netlist.bit(slot)));
        wires.outputs.extend(&read);
        let mut next = 0;
        while let Some(&id) = blocks.get(next) {
            next += 1;
            let block = &netlist.blocks[id];
            for (number, pin) in block.pins.iter().enumerate() {
                let is_kept =
                    |&(index, _): &(usize, _)| !own.contains(&Slot { block: id, pin: number, index });
                let bits = pin.bits.iter().copied().enumerate().filter(is_kept).map(|found| found.1);
                match pin.direction {
                    Direction::Output => wires.outputs.extend(bits),
                    _ if pin.is_read => read.extend(bits),
                    _ => {}
                }
            }
            if let Some(glue) = block.glue() {
                wires.outputs.extend(&glue.writes);
                read.extend(glue.reads.iter().chain(&glue.edges));
            }
            for bit in read.drain(..) {
                match flow.driver(bit).filter(|driver| !wires.inside.contains(driver)) {
                    _ if flow.domains.clock_of(bit).is_some() => drop(wires.timing.insert(bit)),
                    Some(driver) if flow.roles[driver] == Role::Remade => {
                        wires.inside.insert(driver);
                        blocks.push(driver);
                    }
                    Some(_) if is_reset(bit) => drop(wires.timing.insert(bit)),
                    Some(_) => drop(wires.inputs.insert(bit)),
                    None => {}
                }
            }
        }
        (blocks, wires)
    }

    /// Whether the blocks take part in the handshake wire on `slot`, which is a pin of another block.
    pub fn meet(&self, netlist: &Netlist, slot: Slot) -> bool {
        let is_driven_there = netlist.blocks[slot.block].pins[slot.pin].direction == Direction::Output;
        let here = if is_driven_there { &self.inputs } else { &self.outputs };
        netlist.bit(slot).is_some_and(|bit| here.contains(&bit))
    }
}
