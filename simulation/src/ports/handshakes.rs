//! A design's handshakes as the test bench names them, for the timing model.

use std::collections::HashMap;

use kerf_netlist::{BlockId, Design, Kind, Role, Slot};
use kerf_timing::{Handshake, HandshakeGraph, Job, Owner, SINK, Side, Token, UNSEEN};

use super::buses::Pins;
use super::{Bench, Purpose};

/// The parameters that give a FIFO's depth, as generators name them.
const DEPTHS: [&str; 8] =
    ["BufferCount", "DEPTH", "depth", "Depth", "fifo_sz", "NUM_SLOTS", "FIFO_DEPTH", "FIFO_WRITE_DEPTH"];

/// The handshakes of `design`. `path` gives the hierarchical name of an instance's pin.
pub(crate) fn of_design(design: &Design, path: &dyn Fn(Slot) -> Option<String>) -> HandshakeGraph {
    let flow = &design.dataflow;
    let banks = flow.channels.iter().filter_map(|channel| Some((channel.to, channel.end.banks.as_ref()?)));
    let banks: HashMap<_, _> = banks.collect();
    let (mut owners, mut numbers) = (Vec::new(), HashMap::new());
    let mut owner = |block: BlockId| {
        *numbers.entry(block).or_insert_with(|| {
            let found = &design.netlist.blocks[block];
            let job = match (flow.roles[block], banks.get(&block)) {
                (Role::Ports, _) => Job::Ports,
                (_, Some(banks)) => Job::PingPong(banks.rows(), banks.is_eager),
                (Role::Fifo, _) => Job::Fifo,
                _ => Job::Block,
            };
            let depth = DEPTHS.iter().find_map(|name| found.instance()?.number(name));
            owners.push(Owner { pace: None, name: found.name.clone(), job, depth, is_polled: false });
            owners.len() - 1
        })
    };
    let wire = |slot: Slot| match flow.is_ports(slot.block) {
        true => Some(format!("(p{}[{}] ^ 1'b{})", slot.pin, slot.index, u8::from(flow.is_inverted(slot)))),
        false => path(slot).map(|path| format!("(dut.{path})")),
    };
    let handshake = |found: kerf_netlist::Handshake| {
        let valid = wire(found.valid);
        let sides = found.sides.map(|party| {
            let (at_once, later): (Vec<_>, Vec<_>) = party.causes.into_iter().partition(|cause| cause.1);
            let [at_once, later] = [at_once, later].map(|all| all.into_iter().map(|one| one.0).collect());
            Side { owner: party.block.map(&mut owner), at_once, later, requests: Vec::new() }
        });
        Some(Handshake {
            name: found.name,
            token: match found.kind {
                Kind::Start => Token::Start,
                Kind::Done => Token::Done,
                _ => Token::Word,
            },
            channel: found.channel,
            port: found.port,
            valid: valid.or_else(|| found.channel.is_none().then(|| UNSEEN.to_owned()))?,
            ready: found.ready.and_then(wire),
            is_almost_full: found.is_almost_full,
            accepted: found
                .start
                .and_then(|[start, ready]| Some(format!("{} & {}", wire(start)?, wire(ready)?))),
            sides,
        })
    };
    let handshakes = design.handshakes().into_iter().map(handshake).collect::<Option<_>>();
    handshakes.map(|handshakes| HandshakeGraph { handshakes, owners }).unwrap_or_default()
}

/// `graph` with what each wire of the test bench follows. A bench of the user's may follow anything.
pub(crate) fn driven_by(
    graph: &HandshakeGraph,
    bench: &Bench,
    is_serial: bool,
    is_own: bool,
) -> HandshakeGraph {
    let outer = (0..2 * graph.handshakes.len()).filter(|&wire| graph.job(wire) == Some(Job::Ports));
    let outer: Vec<_> = outer.filter_map(|wire| Some((wire, graph.handshakes[wire / 2].port?))).collect();
    let role = |pins: &Pins, port| pins.iter().find(|pin| *pin.1 == port).map(|pin| pin.0.clone());
    let purpose = |port| Some(bench.streams.iter().find(|stream| stream.valid.port == port)?.purpose);
    let is_held =
        |port| bench.streams.iter().any(|stream| stream.valid.port == port && bench.is_held(stream));
    let is_hosted = |port| bench.slaves.iter().any(|slave| role(&slave.pins, port).is_some());
    let answers = |port, other| {
        let mut buses = bench.memories.iter().flat_map(|memory| &memory.ports);
        let roles = buses.find_map(|pins| role(pins, port).zip(role(pins, other)));
        roles.is_some_and(|(answer, request)| {
            matches!((&*answer, &*request), ("rvalid", "arvalid") | ("bvalid", "awvalid" | "wvalid"))
        })
    };
    let follows = |(wire, port): (usize, usize), (far, other): (usize, usize)| match purpose(port) {
        _ if wire % 2 == SINK || far == wire => false,
        _ if is_own => true,
        Some(Purpose::Start) => is_serial && (far % 2 == SINK || is_hosted(other)),
        Some(_) => (bench.is_called || is_held(port)) && purpose(other) == Some(Purpose::Start),
        None => answers(port, other) || is_hosted(port) && is_hosted(other),
    };
    let mut driven = graph.clone();
    for &own in &outer {
        let causes = outer.iter().filter(|&&other| follows(own, other)).map(|other| other.0 ^ 1);
        let requests = outer.iter().filter(|other| answers(own.1, other.1)).map(|other| other.0 / 2);
        let side = &mut driven.handshakes[own.0 / 2].sides[own.0 % 2];
        (side.later, side.requests) = (causes.collect(), requests.collect());
        if let Some(slave) = graph.side(own.0 ^ 1).owner.filter(|_| is_hosted(own.1)) {
            driven.owners[slave].is_polled = true;
        }
    }
    driven
}
