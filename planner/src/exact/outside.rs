//! In a split by calls, chooses the streams that are queued and the RAMs that are copied for the callees off the host.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use kerf_bridges::exact::{
    Bundle, Cause, Feed, Lane, Source, call_window, copy_cost, port_activity, queue_pins,
};
use kerf_bridges::network::{MAX_DEPTH, depth_for};
use kerf_bridges::{FpgaId, LinkId, Plan};
use kerf_constraints::Resources;
use kerf_netlist::{Callee, Netlist, PortStream, Traffic, WireId};

use super::Cutter;
use super::layout::Layout;

/// A RAM with more address bits than this is not copied, however much room there is.
const MAX_ADDRESS_BITS: usize = 20;
/// The copies on an FPGA may take this many tenths of the room that its blocks leave.
const COPY_TENTHS: u64 = 8;

/// Each stream that is queued, and each RAM that is copied, with the islands that read it.
#[derive(Default)]
pub(super) struct Outside {
    pub queues: BTreeMap<usize, BTreeSet<usize>>,
    pub copies: BTreeMap<usize, BTreeSet<usize>>,
    /// The wires that the islands take from their queues.
    pub queued_inputs: HashSet<WireId>,
}

impl Outside {
    /// Whether all the streams of `callee` are queued.
    pub fn serves(&self, callee: &Callee) -> bool {
        callee.streams.iter().all(|stream| self.queues.contains_key(stream))
    }
}

impl Cutter<'_> {
    fn port_streams(&self) -> &[PortStream] {
        &self.planner.design.dataflow.interface.streams
    }

    pub(super) fn at_ports(&self, pins: impl IntoIterator<Item = usize>) -> Vec<WireId> {
        pins.into_iter().flat_map(|pin| self.wires.of_port(&self.planner.design.netlist, pin)).collect()
    }

    /// Whether the design's handshake `stream` may be queued. AXI keeps its own order. A host can tell that a plain stream's
    /// words have moved early by the registers of a slave, and by any other output that has no fence.
    pub(super) fn may_queue(&self, stream: usize) -> bool {
        let (ports, interface) = (&self.wires.ports, &self.planner.design.dataflow.interface);
        let users = || self.wires.callees.iter().filter(|callee| callee.streams.contains(&stream));
        let is_vouched = users().any(|callee| self.planner.claims.blocks[callee.block]);
        let is_output =
            |number: &usize| ports.traffic[*number] == Traffic::Plain && !interface.streams[*number].is_input;
        let is_of_ram = |&pin: &usize| {
            ports.ram_enables.contains(&pin)
                || ports.rams.iter().any(|ram| ram.requests().any(|own| own == pin))
        };
        let is_only_output = (0..ports.traffic.len()).filter(is_output).count() == 1
            && (is_vouched || interface.levels.iter().all(is_of_ram));
        // A generator's arguments hold still while it runs. Any other input may change once a word has been taken.
        let has_settings = interface.scalars.iter().any(|scalar| !ports.ram_words.contains(&scalar.pin));
        let is_unseen = !ports.traffic.contains(&Traffic::Slave)
            && (!has_settings || users().all(|callee| callee.is_generated));
        match ports.traffic[stream] {
            Traffic::Master => true,
            Traffic::Plain => (is_vouched || is_unseen) && (!is_output(&stream) || is_only_output),
            Traffic::Control | Traffic::Slave => false,
        }
    }

    /// The inputs of `streams`.
    pub(super) fn stream_inputs(&self, streams: impl Iterator<Item = usize>) -> HashSet<WireId> {
        self.at_ports(streams.flat_map(|stream| queue_pins(&self.port_streams()[stream])[0].clone()))
            .into_iter()
            .collect()
    }

    /// Whether the design's RAM number `ram` can be copied into an FPGA that has `room`.
    fn may_copy(&self, ram: usize, room: Resources) -> bool {
        let ram = &self.wires.ports.rams[ram];
        ram.address_bits <= MAX_ADDRESS_BITS
            && call_window(self.planner.design).is_some()
            && !self.planner.slow_rams.contains(&ram.name.as_str())
            && copy_cost(ram).saturating_sub(room) == Resources::default()
    }

    /// The RAMs that `callee` reads and that can be copied, or none if it reads any other.
    fn rams_of(&self, callee: &Callee) -> Option<BTreeSet<usize>> {
        let find =
            |&pin: &usize| self.wires.ports.rams.iter().position(|ram| ram.words().any(|word| word == pin));
        callee.ram_words.iter().map(find).collect()
    }

    /// Whether `callee` would have to wait for the host in the midst of its calls, were it on another FPGA.
    pub(super) fn needs_host(&self, callee: &Callee) -> bool {
        let limit = self.planner.board.fpgas[self.planner.board.host].limit;
        let room = Resources::from_fn(|kind| limit[kind] / 2);
        !callee.streams.iter().all(|&stream| self.may_queue(stream))
            || !self.rams_of(callee).is_some_and(|rams| rams.into_iter().all(|ram| self.may_copy(ram, room)))
    }

    /// What the callees off the host in `layout` need. No island reads any of it yet.
    pub(super) fn choose_outside(&self, layout: &Layout, spare: &[Resources]) -> Outside {
        let (design, mut outside) = (self.planner.design, Outside::default());
        for (island, &device) in layout.devices.iter().enumerate().skip(1) {
            let callees = || {
                layout
                    .callees
                    .iter()
                    .map(|&callee| &self.wires.callees[callee])
                    .filter(|callee| layout.homes[callee.block] == island)
            };
            for callee in
                callees().filter(|callee| callee.streams.iter().all(|&stream| self.may_queue(stream)))
            {
                outside.queues.extend(callee.streams.iter().map(|&stream| (stream, BTreeSet::new())));
            }
            let used: Resources = layout.blocks(island).map(|block| design.costs[block].resources).sum();
            let free = self.planner.board.fpgas[device].limit.saturating_sub(used + spare[device]);
            let mut room = Resources::from_fn(|kind| free[kind] * COPY_TENTHS / 10);
            let mut rams = Vec::from_iter(BTreeSet::from_iter(
                callees().filter_map(|callee| self.rams_of(callee)).flatten(),
            ));
            rams.sort_by_key(|&ram| self.wires.ports.rams[ram].address_bits);
            for ram in rams {
                if self.may_copy(ram, room) {
                    room = room.saturating_sub(copy_cost(&self.wires.ports.rams[ram]));
                    outside.copies.insert(ram, BTreeSet::new());
                }
            }
        }
        outside.queued_inputs = self.stream_inputs(outside.queues.keys().copied());
        outside
    }

    /// Enters `island` for each queue and each copy that it reads. Returns the further wires that it needs for those.
    pub(super) fn join_outside(&self, layout: &mut Layout, island: usize) -> Vec<WireId> {
        let inputs =
            layout.blocks(island).flat_map(|block| &self.wires.inputs[block]).chain(&layout.watched[island]);
        let read: HashSet<_> = inputs.copied().collect();
        let is_read = |pins: Vec<usize>| self.at_ports(pins).iter().any(|wire| read.contains(wire));
        let mut needed = Vec::new();
        for (&stream, islands) in &mut layout.outside.queues {
            let [given, answers] = queue_pins(&self.port_streams()[stream]);
            needed.extend(((island == 0 || is_read(given)) && islands.insert(island)).then_some(answers[0]));
        }
        for (&ram, islands) in layout.outside.copies.iter_mut().filter(|_| island > 0) {
            let ram = &self.wires.ports.rams[ram];
            if is_read(ram.words().collect()) && islands.insert(island) {
                needed.extend(ram.requests());
            }
        }
        self.at_ports(needed)
    }

    /// The islands that may decide what the queues offer: the host, and each with a callee that uses one.
    fn offering(&self, layout: &Layout) -> BTreeSet<usize> {
        let callees = layout.callees.iter().map(|&callee| &self.wires.callees[callee]);
        let users = callees.filter(|callee| !callee.streams.is_empty() && layout.outside.serves(callee));
        users
            .map(|callee| layout.homes[callee.block])
            .chain([0])
            .filter(|_| !layout.outside.queues.is_empty())
            .collect()
    }

    /// Each of those, with each other island.
    fn offer_ends(&self, layout: &Layout) -> Vec<[usize; 2]> {
        let all = 0..layout.devices.len();
        self.offering(layout)
            .into_iter()
            .flat_map(|from| all.clone().filter(move |&to| to != from).map(move |to| [from, to]))
            .collect()
    }

    /// The pairs of islands between which the queues and the copies need a route.
    pub(super) fn outside_ends(&self, layout: &Layout) -> Vec<[usize; 2]> {
        let copies = layout.outside.copies.values().flatten().map(|&island| [0, island]);
        self.offer_ends(layout).into_iter().chain(copies).collect()
    }

    /// The bundles with the offers. `fpgas` has that of each island.
    pub(super) fn offers(&self, layout: &Layout, plan: &Plan, fpgas: &[FpgaId]) -> Vec<Bundle> {
        let pins = &self.planner.design.netlist.blocks[Netlist::PORTS].pins;
        let bit = |&stream: &usize| pins[queue_pins(&self.port_streams()[stream])[0][0]].bits[0];
        let lane = Lane { bits: layout.outside.queues.keys().map(bit).collect(), depth: 0, rate: 0.25 };
        let bundle = |[from, to]: [usize; 2]| Bundle {
            name: format!("offers from {} to {}", plan.fpgas[fpgas[from]], plan.fpgas[fpgas[to]]),
            ends: [from, to],
            wires: Vec::new(),
            source: Source::Offers(from),
            waits_for: Vec::new(),
            route: plan.shortest_route(fpgas[from], fpgas[to]),
            lanes: vec![lane.clone()],
        };
        self.offer_ends(layout).into_iter().map(bundle).collect()
    }

    /// The share of its callees' cycles in which `stream` moves a word, as far as that is known.
    fn stream_rate(&self, layout: &Layout, stream: usize) -> f64 {
        let way =
            port_activity(self.planner.design).iter().position(|way| way.cause == Cause::Stream(stream));
        let Some((activity, way)) = self.activity.zip(way) else { return 1.0 };
        let users =
            layout.callees.iter().filter(|&&callee| self.wires.callees[callee].streams.contains(&stream));
        users.map(|&callee| activity.share_of(way, callee)).fold(0.0, f64::max)
    }

    /// The queues, and the copies.
    pub(super) fn feeds(&self, layout: &Layout, plan: &Plan, fpgas: &[FpgaId]) -> [Vec<Feed>; 2] {
        let feed = |source, islands: &BTreeSet<usize>, width: usize, rate, trips: u32| {
            let branches: Vec<_> = islands
                .iter()
                .map(|&island| (island, plan.shortest_route(FpgaId::HOST, fpgas[island])))
                .collect();
            let flowing = |route: &[LinkId]| {
                route
                    .iter()
                    .map(|&link| depth_for(&plan.links[link], width as u32, plan.clock_mhz, 1.0))
                    .sum()
            };
            let depth = branches.iter().map(|(_, route)| flowing(route)).fold(4, u32::max);
            Feed { source, branches, width, depth: (trips * depth).next_power_of_two().min(MAX_DEPTH), rate }
        };
        // A word leaves a follower's queue a hop after it has left the leader's.
        let queues = layout.outside.queues.iter().map(|(&number, islands)| {
            let stream = &self.port_streams()[number];
            let width = stream.payload.iter().map(|field| field.width).filter(|_| stream.is_input).sum();
            feed(
                number,
                islands,
                width,
                self.stream_rate(layout, number),
                if fpgas.len() > 2 { 2 } else { 1 },
            )
        });
        let copies = layout.outside.copies.iter().filter(|(_, islands)| !islands.is_empty());
        let copies =
            copies.map(|(&ram, islands)| feed(ram, islands, self.wires.ports.rams[ram].width + 1, 0.25, 1));
        [queues.collect(), copies.collect()]
    }
}
