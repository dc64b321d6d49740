//! Tells the inputs that are data from those that may be a loop's bound, a mode or an address.

use kerf_constraints::Naming;
use kerf_verilog::Direction;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::convention::Table;
use crate::design::Design;
use crate::handles::BlockId;
use crate::netlist::{Bit, Netlist};

impl Design {
    /// Those of the design's inputs `pins` that can change no output of one bit and no address, however late.
    pub fn data_inputs(&self, pins: &[usize]) -> Vec<usize> {
        if pins.is_empty() {
            return Vec::new();
        }
        let (netlist, insides, table) = (&self.netlist, self.insides(), Table::new(&Default::default()));
        let ports = &netlist.blocks[Netlist::PORTS].pins;
        let is_control = |name: &str, width| width == 1 || table.is(Naming::Request, name);
        let outputs =
            ports.iter().filter(|pin| pin.direction == Direction::Input && is_control(&pin.name, pin.width));
        let mut pending: Vec<Bit> = outputs.flat_map(|pin| &pin.bits).copied().collect();
        let (mut reached, mut glue_seen) = (FxHashSet::default(), FxHashSet::default());
        let mut outputs: FxHashMap<BlockId, FxHashMap<Bit, usize>> = FxHashMap::default();
        while let Some(bit) = pending.pop() {
            let Some(id) = self.dataflow.driver(bit).filter(|_| reached.insert(bit)) else { continue };
            let block = &netlist.blocks[id];
            if let Some(glue) = block.glue() {
                pending.extend(glue_seen.insert(id).then_some(&glue.reads).into_iter().flatten());
                continue;
            }
            let own = outputs.entry(id).or_insert_with(|| {
                let pins = block.pins.iter().enumerate().filter(|(_, pin)| pin.direction != Direction::Input);
                pins.flat_map(|(index, pin)| pin.bits.iter().map(move |&bit| (bit, index))).collect()
            });
            let Some(output) =
                own.get(&bit).map(|&pin| &block.pins[pin]).filter(|_| block.instance().is_some())
            else {
                continue;
            };
            for bit in &output.bits {
                own.remove(bit);
            }
            let sources = insides.sources(id, &output.name);
            pending.extend(
                block.pins.iter().filter(|pin| sources.contains_key(&pin.name)).flat_map(|pin| &pin.bits),
            );
        }
        pins.iter().copied().filter(|&pin| !ports[pin].bits.iter().any(|bit| reached.contains(bit))).collect()
    }
}
