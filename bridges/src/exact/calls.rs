//! Tells an island in which design cycles each callee, and the ports, are awake.

use std::collections::BTreeMap;

use kerf_constraints::Method;
use kerf_netlist::{Bit, Design, Kind, Netlist, Slot, Traffic, Wires};
use kerf_verilog::Expr;

use super::Source;
use super::ports::with_bits;
use super::top::Shell;

/// The longest that `kerf_port_tracker` lets the ports rest, in design cycles.
pub const NAP_CYCLES: u64 = 8192;

/// A way in which the design's ports are active, so that it must look at its inputs in the next design cycle.
pub struct Activity {
    /// Some bits of the ports, with the level that each must have.
    pub levels: Vec<(Slot, bool)>,
    pub cause: Cause,
}

/// What a queue or a copy would make up for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// An index into the design's handshakes.
    Stream(usize),
    /// An index into its RAMs.
    Ram(usize),
    Other,
}

/// All the ways of `design`. The reset is the first, if there is one.
pub fn port_activity(design: &Design) -> Vec<Activity> {
    let (flow, mut ways) = (&design.dataflow, Vec::new());
    let Some(Wires { ports, .. }) = &design.wires else { return ways };
    let whole = |pin| Slot { block: Netlist::PORTS, pin, index: 0 };
    let active = |slot| (slot, !flow.is_inverted(slot));
    let mut add = |levels, cause| ways.push(Activity { levels, cause });
    flow.interface
        .main_reset
        .iter()
        .for_each(|reset| add(vec![(whole(reset.pin), reset.level)], Cause::Other));
    for (number, stream) in flow.interface.streams.iter().enumerate() {
        let ready = stream.ready.filter(|_| stream.skid.is_none());
        // The answers of a register slave can wait. A host that polls it would otherwise keep the ports awake for good.
        if stream.is_input {
            add([stream.valid].into_iter().chain(ready).map(active).collect(), Cause::Stream(number));
        } else if ready.is_some() && ports.traffic[number] != Traffic::Slave {
            add(vec![active(stream.valid)], Cause::Stream(number));
        }
    }
    for &pin in ports.ram_enables.iter().filter(|_| !ports.ram_words.is_empty()) {
        let ram = ports.rams.iter().position(|ram| ram.requests().any(|request| request == pin));
        if !ports.unanswered.contains(&pin) {
            add(vec![(whole(pin), true)], ram.map_or(Cause::Other, Cause::Ram));
        }
    }
    ways
}

/// A bit of the ports at its active level.
type Level = (Slot, bool);

/// The start of `design`, and the outputs that each say that a call no longer needs the RAMs outside.
pub fn call_window(design: &Design) -> Option<(Level, Vec<Level>)> {
    let (flow, find) = (&design.dataflow, |kind| {
        design.dataflow.interface.streams.iter().find(|stream| stream.kind == kind)
    });
    let (start, active) = (find(Kind::Start)?, |slot| (slot, !flow.is_inverted(slot)));
    Some((
        active(start.valid),
        [start.ready?].into_iter().chain(find(Kind::Done).map(|done| done.valid)).map(active).collect(),
    ))
}

impl Shell<'_> {
    /// What is high once it is known whether `source` is awake, what is high if it is, and what is if it stays so.
    pub(super) fn wakefulness(&self, source: Source) -> [Expr; 3] {
        let (high, wire) = (Expr::constant(1, 1), |role: String| Expr::from(self.name(&role)));
        match source {
            Source::Call(call) => {
                ["is_known", "is_awake", "stays_awake"].map(|role| wire(format!("call{call}_{role}")))
            }
            Source::Offers(island @ 1..) => {
                [high, wire(format!("turn{island}_is_awake")), wire(format!("turn{island}_stays_awake"))]
            }
            Source::Ports | Source::Offers(0) if self.exact.method == Method::Calls => {
                [high, wire("ports_is_awake".to_owned()), wire("ports_stays_awake".to_owned())]
            }
            _ => [high.clone(), high.clone(), high],
        }
    }

    /// The part of `value`, from `low` up, that has the design's `bits`. While the ports rest, no output's ready among them is active.
    pub(super) fn without_readies(&self, bits: &[Bit], value: &Expr, low: usize) -> Expr {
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
                    low + place,
                    value.bit(low + place).inverted_if(is_inverted).and(&is_awake).inverted_if(is_inverted),
                );
            }
        }
        with_bits(value, low..low + bits.len(), masked)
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
            self.body.wire(1, self.name("begins"));
        }
        for island in self.offering().into_iter().skip(1) {
            self.body.bundle(1, &self.name(&format!("turn{island}")), ["is_awake", "stays_awake"]);
        }
    }

    /// What is high while each of `slots` has its level in this island.
    pub(super) fn watch(&mut self, role: &str, slots: &[(Slot, bool)]) -> Vec<Expr> {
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
        let once =
            self.stepped("kerf_once", self.name("beginning")).port("may", "1'b1").port("has_fired", "");
        self.body.add(once.port("fires", self.name("begins")));
        let mut active = Vec::new();
        for (number, way) in port_activity(design).iter().enumerate() {
            if exact.wakes_for(way) || matches!(way.cause, Cause::Ram(_)) {
                let is_active = Expr::all(self.watch(&format!("activity{number}"), &way.levels));
                active.push(if exact.wakes_for(way) {
                    is_active
                } else {
                    is_active.and(!Expr::from(self.name("window_is_open")))
                });
            }
        }
        let reset = design.dataflow.interface.main_reset.map_or(Expr::constant(1, 0), |_| active[0].clone());
        self.add_window(&reset);
        let (mut leaders, mut others) = (Vec::new(), Vec::new());
        for (number, call) in exact.calls.iter().enumerate() {
            let is_awake = self.track_call(number, &reset);
            if call.can_lead { leaders.push((call.home, is_awake)) } else { others.push(is_awake) }
        }
        let cell = self.stepped("kerf_port_tracker", self.name("ports_tracker"));
        let cell = cell
            .port("leads", Expr::any(leaders.iter().map(|leader| &leader.1)).and(!Expr::any(others)))
            .port("is_active", Expr::any(active));
        self.body.add(cell.bundle(&self.name("ports"), &["is_awake", "stays_awake"]));

        let mut is_taken = vec![Expr::from(self.name("ports_stays_awake"))];
        for island in self.offering().into_iter().skip(1) {
            let leads = Expr::any(leaders.iter().filter(|leader| leader.0 == island).map(|leader| &leader.1));
            let stem = self.name(&format!("turn{island}"));
            self.body.assign(format!("{stem}_stays_awake"), leads.and(!Expr::any(&is_taken)));
            self.body.add(self.stepped("kerf_turn", &stem).bundle(&stem, &["is_awake", "stays_awake"]));
            is_taken.push(leads);
        }
        self.add_queue_heads(&reset);
    }

    /// Returns what is high while the call `number` is awake.
    fn track_call(&mut self, number: usize, reset: &Expr) -> Expr {
        let (call, stem) = (&self.exact.calls[number], self.name(&format!("call{number}")));
        let callee = &self.wires.callees[call.callee];
        let [is_known, is_awake, _] = self.wakefulness(Source::Call(number));
        self.body.assign(is_known, self.have_come(&call.waits_for[self.island]));
        let mut cell = self.stepped("kerf_call_tracker", format!("{stem}_tracker")).port("reset", reset);
        let high = |slots: &[Slot]| slots.iter().map(|&slot| (slot, true)).collect::<Vec<_>>();
        for (role, slots, otherwise) in [
            ("start", high(&callee.starts), 0),
            ("done", high(callee.done.as_slice()), 1),
            ("busy", callee.busy.clone(), 0),
        ] {
            let level =
                (!slots.is_empty()).then(|| Expr::any(self.watch(&format!("call{number}_{role}"), &slots)));
            cell = cell.port(role, level.unwrap_or(Expr::constant(1, otherwise)));
        }
        self.body.add(cell.bundle(&stem, &["is_known", "is_awake", "stays_awake"]));
        is_awake
    }
}
