//! The processor system of a block design: its processor, memory controllers and PCIe core, and the vendor's cores on
//! their buses. To the accelerators it is what the ports are to any other design.

use std::collections::BTreeSet;

use kerf_verilog::Direction;

use super::wiring::Wiring;
use crate::handles::BlockId;
use crate::netlist::Pin;
use crate::vendor::system::Purpose;

/// Whether `pin` is the valid of an AXI bus's addresses.
fn is_bus(pin: &Pin) -> bool {
    let name = pin.name.to_ascii_lowercase();
    name.ends_with("awvalid") || name.ends_with("arvalid")
}

impl Wiring<'_> {
    pub fn find_system(&mut self) {
        let mut pending: Vec<_> = self.roles.keys().filter(|&block| self.is_system_root(block)).collect();
        let mut system = BTreeSet::from_iter(pending.iter().copied());
        while let Some(block) = pending.pop() {
            for &bit in
                self.netlist.blocks[block].pins.iter().filter(|pin| is_bus(pin)).flat_map(|pin| &pin.bits)
            {
                for next in self.readers(bit).map(|reader| reader.block).chain(self.driver(bit)) {
                    if self.carries_bus(next) && system.insert(next) {
                        pending.push(next);
                    }
                }
            }
        }
        self.system = system;
    }

    /// Whether `block` is the design's ports or a part of its processor system.
    pub fn is_environment(&self, block: BlockId) -> bool {
        self.is_ports(block) || self.system.contains(&block)
    }

    /// A black box that Kerf has no name for is one if it has an AXI port, and has pins or gives a clock.
    fn is_system_root(&self, block: BlockId) -> bool {
        let pins = &self.netlist.blocks[block].pins;
        let is_axi = |pin: &Pin| is_bus(pin) || pin.name.to_ascii_lowercase().ends_with("tvalid");
        let leads_outside = |pin: &Pin| match (pin.direction, &pin.bits[..]) {
            (Direction::Inout, &[bit, ..]) => self.driver(bit).is_some_and(|driver| self.is_ports(driver)),
            (Direction::Output, &[bit]) => self.readers(bit).any(|reader| self.is_clocked_by(reader, bit)),
            _ => false,
        };
        self.insides.purpose(block) == Some(Purpose::Root)
            || self.insides.is_opaque(block) && pins.iter().any(is_axi) && pins.iter().any(leads_outside)
    }

    /// Vivado puts modules of plain wires between its cores.
    fn carries_bus(&self, block: BlockId) -> bool {
        self.insides.purpose(block) == Some(Purpose::Bus) || self.insides.is_wires(block)
    }
}
