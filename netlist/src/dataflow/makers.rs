//! The logic behind a clock or a reset, if no word of the design can change what it does.

use std::collections::BTreeSet;

use kerf_verilog::Direction;
use rustc_hash::FxHashSet;

use super::bundle::bundles;
use super::wiring::Wiring;
use crate::handles::BlockId;
use crate::netlist::Bit;

/// More logic than this is no clock or reset generator.
const MAX_MAKERS: usize = 64;

#[derive(Default)]
pub(super) struct Makers {
    pub blocks: BTreeSet<BlockId>,
    /// The bits that it follows, clocks aside: ports of the design, and outputs of its processor system.
    pub causes: BTreeSet<Bit>,
}

impl Wiring<'_> {
    /// What makes `bit`. None if it follows a handshake or its data.
    pub fn makers(&self, bit: Bit) -> Option<Makers> {
        let (mut found, mut seen, mut pending) = (Makers::default(), FxHashSet::default(), vec![bit]);
        while let Some(next) = pending.pop() {
            let is_clock_port = self.clocks.iter().any(|&pin| self.port(pin) == next);
            let is_clock = next != bit && (is_clock_port || self.domains.clock_of(next).is_some());
            let Some(block) = self.driver(next).filter(|_| !is_clock && seen.insert(next)) else { continue };
            let pins = &self.netlist.blocks[block].pins;
            let Some(output) =
                pins.iter().position(|pin| pin.direction != Direction::Input && pin.bits.contains(&next))
            else {
                found.blocks.insert(block);
                pending.extend(self.glue_inputs(block));
                continue;
            };
            let in_handshakes = self.pins_in_handshakes(block);
            if in_handshakes.contains(&output) {
                return None;
            }
            if self.is_environment(block) {
                found.causes.insert(next);
                continue;
            }
            found.blocks.insert(block);
            let sources = self.insides.sources(block, &pins[output].name);
            for (index, pin) in pins.iter().enumerate().filter(|(_, pin)| sources.contains_key(&pin.name)) {
                if in_handshakes.contains(&index) || found.blocks.len() > MAX_MAKERS {
                    return None;
                }
                pending.extend(&pin.bits);
            }
        }
        (found.blocks.len() <= MAX_MAKERS).then_some(found)
    }

    fn pins_in_handshakes(&self, block: BlockId) -> FxHashSet<usize> {
        let all = bundles(self.table, &self.netlist.blocks[block], block);
        let slots =
            all.iter().flat_map(|bundle| bundle.valids().chain(bundle.ready).chain(bundle.payload_slots()));
        slots.map(|slot| slot.pin).collect()
    }

    /// What a message calls `bit`.
    pub fn path_of(&self, bit: Bit) -> String {
        let Some(net) = self.netlist.net_of(bit).map(|net| &self.netlist.nets[net]) else {
            return String::new();
        };
        format!("{}{}", net.path, net.select(&[bit]).0)
    }
}
