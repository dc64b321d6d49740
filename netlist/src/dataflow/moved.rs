//! Ports that the user puts on another FPGA than the host.

use indexmap::IndexMap;
use kerf_constraints::Naming;

use super::bundle::bundles;
use crate::convention::Table;
use crate::error::{Error, Result};
use crate::handles::BlockId;
use crate::netlist::{Block, Body, Netlist, Pin};

impl Netlist {
    /// Gives the ports of each FPGA in `ports` a block of their own. A name that no port has is passed over.
    pub(crate) fn move_ports(&mut self, table: &Table, ports: &IndexMap<String, String>) -> Result<()> {
        self.port_blocks = vec![Self::PORTS; self.port_nets.len()];
        let mut fpgas = IndexMap::new();
        for (name, fpga) in ports {
            let pins = self.pins_named(table, name);
            if pins.is_empty() {
                continue;
            }
            let next = BlockId(self.blocks.len() + fpgas.len());
            let block = *fpgas.entry(fpga.to_lowercase()).or_insert(next);
            for pin in pins {
                let Pin { name: port, location, .. } = &self.blocks[Self::PORTS].pins[pin];
                if table.is(Naming::Clock, port) || table.reset_level(port).is_some() {
                    return Err(Error::at(
                        location,
                        format!("`ports:` in kerf.yaml moves {port}, which stays on the host"),
                    )
                    .help("remove that entry; every FPGA gets a clock and a reset of its own"));
                }
                if ![Self::PORTS, block].contains(&std::mem::replace(&mut self.port_blocks[pin], block)) {
                    return Err(Error::at(
                        location,
                        format!("`ports:` in kerf.yaml puts {port} on two FPGAs"),
                    )
                    .help("keep one of the two entries; a handshake's ports move together"));
                }
            }
            self.moved.insert(name.clone(), block);
        }
        for (fpga, id) in fpgas {
            let host = &mut self.blocks[Self::PORTS];
            let pins = host.pins.iter_mut().zip(&self.port_blocks).map(|(pin, &owner)| Pin {
                name: pin.name.clone(),
                bits: if owner == id { std::mem::take(&mut pin.bits) } else { Vec::new() },
                location: pin.location.clone(),
                ..*pin
            });
            let (pins, location) = (pins.collect(), host.location.clone());
            self.blocks.push(Block { name: format!("(ports on {fpga})"), location, pins, body: Body::Ports });
        }
        Ok(())
    }

    /// The pins of the handshake that `name` is the stem or a port of, or else those that start with it.
    fn pins_named(&self, table: &Table, name: &str) -> Vec<usize> {
        let block = &self.blocks[Self::PORTS];
        let exact = block.pins.iter().position(|pin| pin.name == name);
        let bundles = bundles(table, block, Self::PORTS);
        let whole = bundles.iter().filter(|bundle| bundle.ready.is_some()).find_map(|bundle| {
            let slots =
                bundle.valids().chain(bundle.ready).chain(bundle.payload.iter().map(|field| field.first));
            let pins: Vec<_> = slots.map(|slot| slot.pin).collect();
            (bundle.stem == name || exact.is_some_and(|pin| pins.contains(&pin))).then_some(pins)
        });
        let starts =
            |pin: &usize| block.pins[*pin].name.strip_prefix(name).is_some_and(|rest| rest.starts_with('_'));
        whole.or(exact.map(|pin| vec![pin])).unwrap_or_else(|| (0..block.pins.len()).filter(starts).collect())
    }
}
