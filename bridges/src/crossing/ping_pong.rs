//! A ping-pong buffer: a shadow buffer of it beside the producer, and the cells that copy its banks over.

use kerf_constraints::Resources;
use kerf_netlist::{Banks, Channel, Design, Direction};
use kerf_verilog::{Expr, Instance};

use super::{CELL_COST, CrossingKind, Order, PipeShape, Timing};
use crate::network::Pipe;
use crate::{Bridge, Wiring};

#[derive(Debug)]
pub(super) struct PingPong;

impl CrossingKind for PingPong {
    fn pipe(&self, channel: &Channel) -> PipeShape {
        PipeShape::data(channel.payload.len())
    }

    fn order(&self) -> Order {
        Order::Free
    }

    fn source_cost(&self, design: &Design, channel: &Channel) -> Resources {
        let bits = channel.payload.len() as u64;
        let queue = Resources { lut: bits, ff: bits, ..Resources::default() };
        design.costs[channel.to].resources + CELL_COST * 2 + queue
    }

    fn further_cost(&self, _: &Bridge, _: &Pipe, receives: bool) -> Resources {
        CELL_COST * u64::from(receives)
    }

    fn send(&self, wiring: &mut Wiring, bridge: &Bridge) {
        let (pipe, buffer, banks) = (bridge.pipe, bridge.channel.to, banks(bridge));
        let ([width, address_bits], lanes) = (widths(wiring, bridge), banks.drain.len());
        let [filled, free, busy] = ["filled", "free", "busy"].map(|role| wiring.wire(pipe, role));
        let address = wiring.vector(pipe, "address", lanes * address_bits);
        let words = wiring.vector(pipe, "words", lanes * width);
        let mut wires = vec![(banks.release[0], filled.clone()), (banks.release[1], free.clone())];
        for (lane, port) in banks.drain.iter().enumerate() {
            wires.push((port.enable, filled.clone()));
            wires.push((port.address, address.slice(lane * address_bits, address_bits)));
            wires.push((port.data, words.slice(lane * width, width)));
        }
        take_side(wiring, bridge, 1, wires);
        let outputs = wiring.signals.netlist.blocks[buffer].pins.iter().enumerate();
        for (index, pin) in outputs.filter(|(_, pin)| pin.direction == Direction::Output) {
            if banks.sides[0].contains(&index) {
                wiring.signals.supplied.extend(&pin.bits);
            } else {
                wiring.signals.taken.entry((buffer, index)).or_insert("".into());
            }
        }
        wiring.signals.shadows.push(buffer);
        let cell = cell(wiring, bridge, "kerf_bank_reader")
            .parameter("WIDTH", width)
            .parameter("LATENCY", banks.latency)
            .port("filled", filled)
            .port("free", free)
            .port("busy", &busy)
            .port("address", address)
            .port("words", words)
            .stream("out", &wiring.entry(pipe));
        wiring.body.add(cell);
        wiring.pending.insert(pipe, busy);
    }

    fn receive(&self, wiring: &mut Wiring, bridge: &Bridge) {
        let (pipe, channel, banks) = (bridge.pipe, bridge.channel, banks(bridge));
        let ([width, address_bits], lanes, exit) =
            (widths(wiring, bridge), banks.fill.len(), wiring.exit(pipe));
        let [room, commit] = ["room", "commit"].map(|role| wiring.wire(pipe, role));
        let address = wiring.vector(pipe, "address", lanes * address_bits);
        let write = wiring.vector(pipe, "write", lanes);
        let mut wires = vec![(channel.end.valid.pin, commit.clone())];
        wires.extend(channel.end.ready.map(|slot| (slot.pin, room.clone())));
        let pins = &wiring.signals.netlist.blocks[channel.to].pins;
        for (lane, port) in banks.fill.iter().enumerate() {
            wires.extend(port.write.map(|pin| (pin, write.bit(lane).repeat(pins[pin].width))));
            wires.push((port.enable, write.bit(lane)));
            wires.push((port.address, address.slice(lane * address_bits, address_bits)));
            wires.push((port.data, exit.data.slice(lane * width, width)));
        }
        take_side(wiring, bridge, 0, wires);
        let cell = cell(wiring, bridge, "kerf_bank_writer")
            .parameter("EAGER", u8::from(banks.is_eager))
            .handshake("in", &exit)
            .port("room", room)
            .port("commit", commit)
            .port("write", write)
            .port("address", address);
        wiring.body.add(cell);
    }

    fn timing(&self) -> Timing {
        Timing::Direct
    }
}

fn banks<'a>(bridge: &Bridge<'a>) -> &'a Banks {
    bridge.channel.end.banks.as_ref().expect("a buffer's channel has its banks")
}

/// The bits of a word, and of an address.
fn widths(wiring: &Wiring, bridge: &Bridge) -> [usize; 2] {
    let port = banks(bridge).fill[0];
    [port.data, port.address].map(|pin| wiring.signals.netlist.blocks[bridge.channel.to].pins[pin].width)
}

fn cell(wiring: &Wiring, bridge: &Bridge, module: &str) -> Instance {
    wiring
        .clocked(module, bridge.pipe, "copy")
        .parameter("WORDS", banks(bridge).words)
        .parameter("LANES", banks(bridge).fill.len())
        .parameter("ADDRESS_BITS", widths(wiring, bridge)[1])
}

/// Takes one `side` of the buffer off its nets: its inputs get 0 and its outputs are left open, but for `wires`.
fn take_side(wiring: &mut Wiring, bridge: &Bridge, side: usize, wires: Vec<(usize, Expr)>) {
    let buffer = bridge.channel.to;
    let pins = &wiring.signals.netlist.blocks[buffer].pins;
    let idle = banks(bridge).sides[side].iter().map(|&pin| match pins[pin].direction {
        Direction::Input => (pin, Expr::constant(pins[pin].width, 0)),
        _ => (pin, "".into()),
    });
    wiring.signals.taken.extend(idle.chain(wires).map(|(pin, wire)| ((buffer, pin), wire)));
}
