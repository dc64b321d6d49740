//! Observers: those who start the design, and could tell an early `ap_ready` from the real one.

use std::collections::BTreeSet;

use kerf_verilog::Direction;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Kind;
use super::bundle::Bundle;
use super::recognise::Recognition;
use super::start::Start;
use crate::handles::BlockId;
use crate::netlist::{Bit, Netlist, Pin, Slot};

/// The valids of the five channels of AXI4.
const BUS_VALIDS: [&str; 5] = ["awvalid", "wvalid", "bvalid", "arvalid", "rvalid"];

/// The most pieces of glue that a done is followed back through, in search of the ready.
const MAX_DELAY: usize = 16;

/// The design's ports, a register slave, or other logic that makes starts and hears their readies.
#[derive(Default)]
pub(super) struct Observer {
    /// The bits that it takes as readies.
    pub readies: Vec<Bit>,
    /// The bit that it takes as the design's done, and the one with which it answers.
    pub done: Option<Bit>,
    pub proceed: Option<Bit>,
    /// Whether a host writes to it. It may then restart the design until it is told to stop.
    pub is_slave: bool,
}

impl Recognition<'_> {
    /// Whether `observer` hears nothing of a call until all is over: its done is its ready, or that delayed.
    pub fn hears_only_done(&self, observer: &Observer) -> bool {
        let wiring = self.wiring;
        let earlier = |&bit: &Bit| {
            let inputs = wiring.glue_inputs(wiring.driver(bit)?).filter(|&input| !wiring.is_free(input));
            let inputs: BTreeSet<_> = inputs.collect();
            inputs.first().copied().filter(|_| inputs.len() == 1)
        };
        let delayed: Vec<_> = std::iter::successors(observer.done, earlier).take(MAX_DELAY).collect();
        observer.readies.iter().all(|ready| delayed.contains(ready))
    }

    pub fn observers(&self, starts: &FxHashMap<BlockId, Start>) -> Vec<Observer> {
        let wiring = self.wiring;
        let mut observers = Vec::new();
        let calls = self.bundles.iter().flatten().filter(|b| b.kind() == Kind::Start && b.is_source);
        for call in calls.filter(|call| wiring.is_heard(call.valid)) {
            let (block, done) = (call.block(), self.bundle(call.block(), Kind::Done, false));
            let observer = Observer {
                readies: call.ready.and_then(|slot| wiring.carried(slot)).into_iter().collect(),
                done: done.and_then(|done| wiring.carried(done.valid)),
                proceed: done.and_then(|done| wiring.bit(done.ready?)),
                is_slave: self.is_slave(block),
            };
            // With no done, the ready is all that says that a call is over.
            if !wiring.is_ports(block) || observer.done.is_none() || self.shares_state_with_host() {
                observers.push(observer);
            }
        }

        // A start that follows from no handshake comes from logic that may do anything with its ready.
        let mut controlled = BTreeSet::new();
        for (&block, start) in starts {
            if start.offers.is_empty() && start.is_acknowledged && !start.is_sequenced {
                controlled.insert(block);
            }
        }
        for block in controlled {
            let makers = wiring.backward(starts[&block].bit).into_iter().filter_map(|bit| wiring.driver(bit));
            let is_slave = makers.into_iter().any(|maker| wiring.is_ports(maker) || self.is_slave(maker));
            let readies = starts[&block].bundle.ready.and_then(|slot| wiring.bit(slot)).into_iter().collect();
            observers.push(Observer { readies, is_slave, ..Observer::default() });
        }
        observers
    }

    /// Whether `block` is written through AXI4-Lite or Avalon.
    fn is_slave(&self, block: BlockId) -> bool {
        let pins = self.wiring.netlist.blocks[block].pins.iter();
        let mut names =
            pins.filter(|pin| pin.direction == Direction::Input).map(|pin| pin.name.to_lowercase());
        !self.wiring.is_ports(block)
            && names.any(|name| name.contains("awvalid") || name.contains("writedata"))
    }

    /// Whether `bundle` is a channel of an AXI4 bus, whose words are requests and their answers.
    pub fn is_bus(&self, bundle: &Bundle) -> bool {
        let name = self.wiring.pin(bundle.valid).name.to_ascii_lowercase();
        name.split('_').any(|word| BUS_VALIDS.contains(&word))
    }

    /// Whether the design reads or writes something outside that the host may touch once it has seen a ready: a
    /// memory, or an input that is neither a stream nor taken along by each start that needs it.
    fn shares_state_with_host(&self) -> bool {
        let wiring = self.wiring;
        let ports = || self.bundles.keys().filter(|&block| wiring.is_ports(block));
        let is_address = |pin: &Pin| pin.name.to_ascii_lowercase().contains("addr");
        let has_address = wiring.netlist.blocks[Netlist::PORTS].pins.iter().any(is_address);
        // Requests carry an address, and the answers to a plain one cannot be refused. A RAM's are plain inputs.
        let has_memory = ports().flat_map(|block| &self.bundles[block]).any(|bundle| {
            self.is_bus(bundle)
                || bundle.ready.is_some()
                    && bundle.payload.iter().any(|field| is_address(wiring.pin(field.first)))
                || has_address && bundle.is_source && bundle.ready.is_none() && wiring.is_heard(bundle.valid)
        });

        let starts = self.channels.iter().filter(|channel| channel.kind == Kind::Start);
        let arguments: FxHashSet<Slot> =
            starts.flat_map(|start| &start.end.payload).map(|bit| bit.0).collect();
        let inputs = self
            .plain_ports(Direction::Output)
            .flat_map(|pin| ports().flat_map(move |block| &wiring.netlist.blocks[block].pins[pin].bits));
        let mut readers = inputs.flat_map(|&bit| wiring.readers(bit));
        has_memory || readers.any(|reader| reader.slot.is_none_or(|slot| !arguments.contains(&slot)))
    }
}
