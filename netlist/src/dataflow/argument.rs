//! Arguments: the inputs of a block that are set once for each start, and so can travel with it.

use kerf_verilog::Direction;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bundle::Bundle;
use super::recognise::Recognition;
use super::start::Start;
use super::wiring::Reader;
use super::{Kind, Role};
use crate::handles::BlockId;
use crate::netlist::{Bit, Netlist, Slot};

/// The most pieces of glue that an argument is followed through.
const MAX_STAGES: usize = 8;

impl Recognition<'_> {
    /// Whether `reader` belongs to a block that acknowledges `offer`.
    fn acknowledges(reader: Reader, offer: &Bundle, starts: &FxHashMap<BlockId, Start>) -> bool {
        starts
            .get(&reader.block)
            .is_some_and(|start| start.is_acknowledged && start.offers.iter().any(|o| o.valid == offer.valid))
    }

    /// Whether the pin of `slot` is no clock, enable or reset. Those must reach a block at any time.
    fn is_data(&self, slot: Slot, known: &mut FxHashMap<(BlockId, usize), bool>) -> bool {
        let wiring = self.wiring;
        *known.entry((slot.block, slot.pin)).or_insert_with(|| {
            let name = |slot| wiring.pin(slot).name.as_str();
            let given = |bundle: &Bundle| if bundle.is_source { Some(bundle.valid) } else { bundle.ready };
            let handshakes: Vec<_> = self.bundles[slot.block].iter().filter_map(given).map(name).collect();
            let ready = self.bundle(slot.block, Kind::Start, false).and_then(given).map(name);
            wiring.table.reset_level(name(slot)).is_none()
                && wiring.clockings(slot).next().is_none()
                && !wiring.insides.gates(slot.block, name(slot), &handshakes, ready)
        })
    }

    /// A top input may change once the top's start is acknowledged, if all its readers have a part in that.
    pub fn find_per_start_inputs(&mut self, starts: &FxHashMap<BlockId, Start>) {
        let Some(offer) = self.bundle(Netlist::PORTS, Kind::Start, true) else { return };
        let bits = self
            .plain_ports(Direction::Output)
            .flat_map(|pin| &self.wiring.netlist.blocks[Netlist::PORTS].pins[pin].bits);
        let mut known = FxHashMap::default();
        let mut is_argument = |reader: Reader| {
            Self::acknowledges(reader, offer, starts)
                && reader.slot.is_some_and(|slot| self.is_data(slot, &mut known))
        };
        self.per_start =
            bits.copied().filter(|&bit| self.wiring.readers(bit).all(&mut is_argument)).collect();
    }

    /// Finds the outputs of each AXI4-Lite slave that starts the design, and what glue without feedback makes
    /// of those alone. A host writes them before the start.
    pub fn find_registers(&mut self) {
        let wiring = self.wiring;
        let mut fresh = Vec::new();
        for (id, bundles) in self.bundles.iter_enumerated().filter(|&(id, _)| !wiring.is_ports(id)) {
            let pins = &wiring.netlist.blocks[id].pins;
            let is_written = |bundle: &Bundle| {
                !bundle.is_source && pins[bundle.valid.pin].name.to_ascii_lowercase().ends_with("awvalid")
            };
            if self.bundle(id, Kind::Start, true).is_some() && bundles.iter().any(is_written) {
                let slots = bundles.iter().flat_map(|b| b.valids().chain(b.ready).chain(b.payload_slots()));
                let handshakes: FxHashSet<_> = slots.map(|slot| slot.pin).collect();
                // A memory behind the slave answers to addresses, so its words are no arguments.
                let is_plain =
                    |pin: usize| pins[pin].direction == Direction::Output && !handshakes.contains(&pin);
                let is_word =
                    |name: &str| name.ends_with("_q0") || name.ends_with("_q1") || name == "interrupt";
                let outputs = (0..pins.len()).filter(|&pin| is_plain(pin) && !is_word(&pins[pin].name));
                fresh.extend(outputs.flat_map(|pin| &pins[pin].bits).map(|&bit| (bit, 0)));
            }
        }
        for _ in 0..=MAX_STAGES {
            self.registers.extend(fresh.iter().copied());
            let readers = fresh.drain(..).flat_map(|(bit, _)| wiring.readers(bit)).map(|reader| reader.block);
            let readers: FxHashSet<_> = readers.filter(|&block| wiring.roles[block] == Role::Glue).collect();
            for block in readers {
                let mut inputs = wiring.glue_inputs(block).filter(|&bit| !wiring.is_free(bit));
                let lag = inputs.try_fold(0, |most, bit| Some(most.max(*self.registers.get(&bit)?)));
                if let Some((glue, lag)) = wiring.netlist.blocks[block].glue().zip(lag) {
                    let lag = lag + if glue.edges.is_empty() { 0 } else { glue.stages.max(1) };
                    fresh.extend(glue.writes.iter().map(|&bit| (bit, lag)));
                }
            }
        }
    }

    /// The fewest cycles, up to `enough`, by which the start on `bit` lags any handshake that leads to it.
    fn start_lag(&self, bit: Bit, enough: usize) -> usize {
        let wiring = self.wiring;
        let (mut later, mut seen) = (vec![bit], FxHashSet::default());
        for lag in 0..enough {
            let mut pending = std::mem::take(&mut later);
            while let Some(bit) = pending.pop() {
                if self.sources.get(&bit).is_some_and(|offer| offer.kind() != Kind::Done) {
                    return lag;
                }
                let Some(block) = wiring.driver(bit).filter(|&block| seen.insert(block)) else { continue };
                let is_clocked =
                    wiring.netlist.blocks[block].glue().is_some_and(|glue| !glue.edges.is_empty());
                if is_clocked { &mut later } else { &mut pending }.extend(wiring.glue_inputs(block));
            }
        }
        enough
    }

    /// The inputs of a block that are steady from its start until its ready.
    pub fn scalars(&self, start: &Start, starts: &FxHashMap<BlockId, Start>) -> Vec<(Slot, Bit)> {
        let wiring = self.wiring;
        let mut offered = FxHashSet::default();
        for offer in &start.offers {
            let bits = offer.payload_slots().filter_map(|slot| wiring.bit(slot));
            offered.extend(
                bits.filter(|&bit| {
                    wiring.readers(bit).all(|reader| Self::acknowledges(reader, offer, starts))
                }),
            );
        }
        let is_called = start.offers.iter().any(|offer| offer.kind() == Kind::Start);
        let block = start.bundle.block();
        // An argument that is slower than the start would be taken before it has come.
        let lags = self.inputs(block).filter_map(|(_, bit)| self.registers.get(&bit).copied());
        let lead = self.start_lag(start.bit, lags.max().unwrap_or(0));
        let is_steady = |bit: &Bit| {
            offered.contains(bit)
                || self.registers.get(bit).is_some_and(|&lag| lag <= lead)
                || is_called && self.per_start.contains(bit)
        };
        let in_bundles: FxHashSet<_> = self.bundles[block].iter().flat_map(Bundle::payload_slots).collect();
        let mut known = FxHashMap::default();
        let steady = self.inputs(block).filter(|(slot, bit)| is_steady(bit) && !in_bundles.contains(slot));
        steady.filter(|&(slot, _)| self.is_data(slot, &mut known)).collect()
    }
}
