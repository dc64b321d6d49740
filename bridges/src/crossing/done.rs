//! A block's done and its results, behind the words that the block wrote before it.

use kerf_constraints::Resources;
use kerf_netlist::{Channel, Design, Slot};
use kerf_verilog::Expr;

use super::fence::MARK_BITS;
use super::{CELL_COST, CrossingKind, Order, PipeShape, Timing};
use crate::fpga::Rewired;
use crate::network::Pipe;
use crate::{Bridge, Wiring};

#[derive(Debug)]
pub(super) struct Done;

impl CrossingKind for Done {
    fn pipe(&self, channel: &Channel) -> PipeShape {
        // A kept done carries one more bit, which says whether its block holds it.
        PipeShape::control(channel.payload.len() + usize::from(channel.end.start.is_some()))
    }

    fn order(&self) -> Order {
        Order::AfterWrites
    }

    fn source_cost(&self, _: &Design, _: &Channel) -> Resources {
        Resources::default()
    }

    fn further_cost(&self, bridge: &Bridge, pipe: &Pipe, receives: bool) -> Resources {
        let mut cost = CELL_COST * if receives { bridge.starts.len() as u64 } else { 0 };
        if bridge.channel.end.start.is_some() {
            let (bits, rows) = (token_bits(bridge) as u64, u64::from(pipe.depth).div_ceil(16));
            cost += CELL_COST + Resources { lut: bits * rows, ff: 2 * bits, ..Resources::default() };
        }
        cost
    }

    fn send(&self, wiring: &mut Wiring, bridge: &Bridge) {
        let (pipe, end, width) = (bridge.pipe, &bridge.channel.end, bridge.channel.payload.len());
        let [mut valid, ready] = ["done", "continue"].map(|role| wiring.wire(pipe, role));
        let mut token = wiring.vector(pipe, "token", token_bits(bridge));
        wiring.rewire(end.valid, &valid);
        wiring.rewire_payload(bridge.channel, &token);
        if token_bits(bridge) == 0 {
            wiring.body.assign(&token, "1'b0");
        }
        let mark = |token: &Expr, index: usize| token.slice(width + MARK_BITS * index, MARK_BITS);
        for (index, fence) in bridge.fences.iter().enumerate() {
            wiring.count_words(fence, mark(&token, index));
        }
        let mut held = None;
        if let Some(start) = end.start {
            let [kept, kept_token, was_held] = keep(wiring, bridge, start, [&valid, &ready, &token]);
            (valid, token, held) = (kept, kept_token, Some(was_held));
        }
        let mut proceed = ready.clone();
        if let Some(back) = &bridge.back {
            [proceed, valid] = wiring.await_confirmation(bridge, back, [&valid, &ready]);
        }
        if let Some(slot) = end.ready {
            wiring.rewire(slot, &proceed);
        }
        let results = (width > 0).then(|| token.slice(0, width));
        wiring.body.assign(wiring.entry(pipe).data, Expr::concat(results.into_iter().chain(held)));
        wiring.fork(pipe, &bridge.fences, [&valid, &ready], |index| mark(&token, index));
    }

    fn receive(&self, wiring: &mut Wiring, bridge: &Bridge) {
        let (pipe, channel, end) = (bridge.pipe, bridge.channel, &bridge.channel.end);
        let mut exits = wiring.behind_fences(pipe, &bridge.fences);
        for &start in &bridge.starts {
            exits.push(wiring.after_ready(start, channel.from));
        }
        let mut done = wiring.wire(pipe, "arrived");
        let proceed = end.ready.map_or(Expr::constant(1, 1), |slot| wiring.net(slot));
        wiring.join(pipe, &exits, &done, &proceed);
        if let Some(back) = &bridge.back {
            wiring.confirm(channel, back, [&done, &proceed]);
        }

        // A block that is always started never holds its done.
        let system = wiring.signals.system;
        let is_called = |slots: &[Slot; 2]| {
            system
                .design
                .dataflow
                .channels
                .iter()
                .any(|other| other.end.valid == slots[0] && !other.is_sticky())
        };
        if let Some(slots) = end.start.filter(is_called) {
            let [mut start, accepted] = slots.map(|slot| wiring.net(slot));
            // A confirmed start may have fallen by the time that its ready comes.
            let own = system.bridges.iter().find(|other| other.channel.end.valid == slots[0]);
            if let Some(own) = own.filter(|own| own.back.is_some()) {
                start = start.or(wiring.wire_name(own.pipe, "moved"));
            }
            let (shown, held) = (wiring.wire(pipe, "shown"), exits[0].data.bit(channel.payload.len()));
            let hold =
                wiring.clocked("kerf_done_hold", pipe, "hold").port("start", start).port("ready", accepted);
            wiring.body.add(hold.port("pulse", &done).port("held", held).port("done", &shown));
            done = shown;
        }
        wiring.proxy(end.valid, &done);
        wiring.supply_payload(channel, &exits[0].data);
    }

    fn timing(&self) -> Timing {
        Timing::Direct
    }
}

/// The results, and then a mark for each stream that the done must not overtake.
fn token_bits(bridge: &Bridge) -> usize {
    bridge.channel.payload.len() + MARK_BITS * bridge.fences.len()
}

/// Reserves room at the block's start for a done that cannot be held up. Returns the valid and the token that are
/// kept, and whether the block held its done.
fn keep(
    wiring: &mut Wiring,
    bridge: &Bridge,
    [start, accepted]: [Slot; 2],
    [valid, ready, token]: [&Expr; 3],
) -> [Expr; 3] {
    let (pipe, offered) = (bridge.pipe, wiring.pin(start));
    let [gated, kept, was_held, own_ready, passed_ready] =
        ["start", "kept", "held", "own_ready", "passed_ready"].map(|role| wiring.wire(pipe, role));
    match wiring.signals.rewired.get(&accepted) {
        Some(Rewired::Wire(wire)) => wiring.body.assign(wire, wiring.at_level(accepted, &passed_ready)),
        _ => wiring.proxy(accepted, &passed_ready),
    }
    wiring.rewire(accepted, &own_ready);
    let kept_token = wiring.vector(pipe, "kept_token", token_bits(bridge));
    let keeper = wiring
        .clocked("kerf_done_keeper", pipe, "keeper")
        .parameter("WIDTH", token_bits(bridge))
        .parameter("DEPTH", wiring.signals.system.pipes[pipe].depth)
        .port("start", offered)
        .port("block_start", &gated)
        .port("ready", passed_ready)
        .port("block_ready", own_ready)
        .port("block_done", valid)
        .port("block_data", token)
        .port("out_valid", &kept)
        .port("out_ready", ready)
        .port("out_data", &kept_token)
        .port("out_held", &was_held);
    wiring.body.add(keeper);
    wiring.rewire(start, &gated);
    [kept, kept_token, was_held]
}
