//! Tells an island in which design cycles each callee, and the ports, are awake.

use std::collections::BTreeMap;

use kerf_constraints::Method;
use kerf_netlist::{Bit, Design, Kind, Netlist, Slot};
use kerf_verilog::Expr;

use super::Source;
use super::ports::with_bits;
use super::top::Shell;
use crate::FpgaId;

/// The longest that `kerf_port_tracker` lets the ports rest, in design cycles.
pub const NAP_CYCLES: u64 = 8192;

/// The ways in which the design's ports are active, so that it must look at its inputs in the next design cycle. Each is some
/// bits of the ports, with the level that each must have. The reset is the first, if there is one.
pub fn port_activity(design: &Design) -> Vec<Vec<(Slot, bool)>> {
    let (flow, mut ways) = (&design.dataflow, Vec::new());
    let whole = |pin| Slot { block: Netlist::PORTS, pin, index: 0 };
    let active = |slot| (slot, !flow.is_inverted(slot));
    ways.extend(flow.interface.main_reset.map(|reset| vec![(whole(reset.pin), reset.level)]));
    for stream in &flow.interface.streams {
        // The answers of a register slave can wait. A host that polls it would otherwise keep the ports awake for good.
        let is_answer = ["_r", "_b"].iter().any(|end| stream.name.to_ascii_lowercase().ends_with(end));
        let ready = stream.ready.filter(|_| stream.skid.is_none());
        if stream.is_input {
            ways.push([stream.valid].into_iter().chain(ready).map(active).collect());
        } else if ready.is_some() && (!is_answer || stream.kind != Kind::Stream) {
            ways.push(vec![active(stream.valid)]);
        }
    }
    let ports = design.wires.iter().map(|wires| &wires.ports).filter(|ports| !ports.ram_words.is_empty());
    ways.extend(ports.flat_map(|ports| &ports.ram_enables).map(|&pin| vec![(whole(pin), true)]));
    ways
}

impl Shell<'_> {
    /// What is high once it is known whether `source` is awake, what is high if it is, and what is if it stays so.
    pub(super) fn wakefulness(&self, source: Source) -> [Expr; 3] {
        let (high, wire) = (Expr::constant(1, 1), |role: String| Expr::from(self.name(&role)));
        match source {
            Source::Call(call) => {
                ["is_known", "is_awake", "stays_awake"].map(|role| wire(format!("call{call}_{role}")))
            }
            Source::Ports if self.exact.method == Method::Calls => {
                [high, wire("ports_is_awake".to_owned()), wire("ports_stays_awake".to_owned())]
            }
            _ => [high.clone(), high.clone(), high],
        }
    }

    /// `value`, which has the design's `bits`. While the ports rest, no output's ready among them is active.
    pub(super) fn without_readies(&self, bits: &[Bit], value: &Expr) -> Expr {
        let (flow, [_, is_awake, _]) = (&self.design.dataflow, self.wakefulness(Source::Ports));
        let outputs = flow
            .interface
            .streams
            .iter()
            .filter(|stream| !stream.is_input && self.exact.method == Method::Calls);
        let mut masked = BTreeMap::new();
        for ready in outputs.filter_map(|stream| stream.ready) {
            if let Some(place) = bits.iter().position(|&bit| bit == self.bit(ready)) {
                let is_inverted = flow.is_inverted(ready);
                masked.insert(
                    place,
                    value.bit(place).inverted_if(is_inverted).and(&is_awake).inverted_if(is_inverted),
                );
            }
        }
        with_bits(value, bits.len(), masked)
    }

    pub(super) fn bit(&self, slot: Slot) -> Bit {
        self.design.netlist.blocks[slot.block].pins[slot.pin].bits[slot.index]
    }

    pub(super) fn declare_calls(&mut self) {
        for call in 0..self.exact.calls.len() {
            self.body.bundle(1, &self.name(&format!("call{call}")), ["is_known", "is_awake", "stays_awake"]);
        }
        if self.exact.method == Method::Calls {
            self.body.bundle(1, &self.name("ports"), ["is_awake", "stays_awake"]);
        }
    }

    /// What is high while each of `slots` has its level in this island.
    fn watch(&mut self, role: &str, slots: &[(Slot, bool)]) -> Vec<Expr> {
        let (name, bits): (_, Vec<_>) =
            (self.name(role), slots.iter().map(|&(slot, _)| self.bit(slot)).collect());
        let vector = self.boundary.tap(&mut self.body, name, &bits);
        slots.iter().enumerate().map(|(place, &(_, level))| vector.bit(place).inverted_if(!level)).collect()
    }

    pub(super) fn track_calls(&mut self) {
        let (exact, design) = (self.exact, self.design);
        if exact.method != Method::Calls {
            return;
        }
        self.body.comment("When the callees and the ports are awake.");
        let ways = port_activity(design).into_iter().enumerate();
        let active: Vec<_> =
            ways.map(|(number, way)| Expr::all(self.watch(&format!("activity{number}"), &way))).collect();
        let reset = design.dataflow.interface.main_reset.map_or(Expr::constant(1, 0), |_| active[0].clone());
        let (mut leaders, mut others) = (Vec::new(), Vec::new());
        for (number, call) in exact.calls.iter().enumerate() {
            let (callee, stem) = (&self.wires.callees[call.callee], self.name(&format!("call{number}")));
            let [is_known, is_awake, _] = self.wakefulness(Source::Call(number));
            self.body.assign(is_known, self.have_come(&call.waits_for[self.island]));
            let mut cell = self.stepped("kerf_call_tracker", format!("{stem}_tracker")).port("reset", &reset);
            let high = |slot| (slot, true);
            for (role, slot, otherwise) in [
                ("start", Some(high(callee.start)), 0),
                ("done", callee.done.map(high), 1),
                ("busy", callee.busy, 0),
            ] {
                let level = slot.map(|slot| self.watch(&format!("call{number}_{role}"), &[slot]).remove(0));
                cell = cell.port(role, level.unwrap_or(Expr::constant(1, otherwise)));
            }
            self.body.add(cell.bundle(&stem, &["is_known", "is_awake", "stays_awake"]));
            let can_lead = exact.islands[call.home].fpga != FpgaId::HOST && !callee.uses_ports;
            if can_lead { &mut leaders } else { &mut others }.push(is_awake);
        }
        let cell = self.stepped("kerf_port_tracker", self.name("ports_tracker"));
        let cell = cell
            .port("leads", Expr::any(leaders).and(!Expr::any(others)))
            .port("is_active", Expr::any(active));
        self.body.add(cell.bundle(&self.name("ports"), &["is_awake", "stays_awake"]));
    }
}
