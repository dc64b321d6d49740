//! Joins an island to the pipes of its bundles.

use kerf_netlist::Bit;
use kerf_verilog::{Expr, Instance, Stream};

use super::top::Shell;
use super::{Bundle, REPEAT_BITS, Source};
use crate::network::Pipe;

impl Shell<'_> {
    fn pipe(&self, bundle: usize, lane: usize) -> &Pipe {
        &self.system.pipes[self.system.lanes[bundle][lane]]
    }

    /// The name of the wire or cell `role` of one lane.
    fn lane_name(&self, bundle: usize, lane: usize, role: &str) -> String {
        format!("kerf_{}_cell_{role}", self.pipe(bundle, lane).name)
    }

    /// What is high once the island has this design cycle's values of all of `bundles`.
    pub(super) fn have_come(&self, bundles: &[usize]) -> Expr {
        Expr::all(bundles.iter().map(|&bundle| self.lane_name(bundle, 0, "is_there")))
    }

    fn head(&self, module: &str, id: usize, bundle: &Bundle, role: &str) -> Instance {
        self.stepped(module, self.lane_name(id, 0, role))
            .parameter("WIDTH", bundle.lanes[0].bits.len().max(1))
            .parameter("LANES", (bundle.lanes.len() - 1).max(1))
            .parameter("REPEAT_BITS", REPEAT_BITS)
    }

    fn describe(&mut self, bundle: &Bundle) {
        let [from, to] = bundle.ends.map(|island| &self.system.plan.fpgas[self.exact.islands[island].fpga]);
        let [source, sink] = bundle.ends;
        self.body.comment(format!(
            "The wires {}, from island {source} on {from} to island {sink} on {to}.",
            bundle.name
        ));
    }

    pub(super) fn receive_bundles(&mut self) {
        let (exact, island) = (self.exact, self.island);
        let received = || exact.bundles.iter().enumerate().filter(|(_, bundle)| bundle.ends[1] == island);
        for (id, _) in received() {
            self.body.wire(1, self.lane_name(id, 0, "is_there"));
        }
        for (id, bundle) in received() {
            self.describe(bundle);
            let stem = format!("kerf_{}_cell", self.pipe(id, 0).name);
            let [has, will_have] = self.body.bundle(1, &stem, ["has_value", "will_have_value"]);
            let takes = self.body.vector(bundle.lanes.len() - 1, self.lane_name(id, 0, "takes"));
            let (mut values, mut valids) = (Vec::new(), Vec::new());
            for (number, lane) in bundle.lanes.iter().enumerate() {
                let value = self.body.vector(lane.bits.len(), self.lane_name(id, number, "value"));
                match bundle.source {
                    Source::Offers(from) => self.body.assign(self.offers(from), &value),
                    _ => self.feed_lane(self.lane_name(id, number, "value"), &lane.bits, &value),
                }
                if number > 0 {
                    let exit = Stream::named(&self.pipe(id, number).exit());
                    let cell = Instance::cell("kerf_lane_receiver", self.lane_name(id, number, "receiver"));
                    let cell = cell
                        .parameter("WIDTH", lane.bits.len())
                        .port("clk", "kerf_clk")
                        .port("word", exit.data);
                    self.body.add(cell.port("takes", takes.bit(number - 1)).port("wires", &value));
                    self.body.assign(exit.ready, takes.bit(number - 1));
                    valids.push(exit.valid);
                }
                values.push(value);
            }
            let [is_known, is_awake, stays_awake] = self.wakefulness(bundle.source);
            let cell = self.head("kerf_wire_receiver", id, bundle, "receiver");
            let cell = cell.port("is_wanted", &is_awake).port("stays_wanted", stays_awake);
            let cell = cell.stream("in", &Stream::named(&self.pipe(id, 0).exit()));
            let cell = cell.port("lanes_valid", Expr::concat(valids)).port("lanes_ready", takes);
            self.body.add(
                cell.port("wires", &values[0]).port("has_value", &has).port("will_have_value", &will_have),
            );
            let is_there = Expr::from(self.lane_name(id, 0, "is_there"));
            if bundle.source == Source::Always {
                self.body.assign(is_there, has);
                self.next_cycle.push(will_have);
            } else {
                self.body.assign(&is_there, has.or(is_known.and(!is_awake)));
                self.same_cycle.push(is_there);
            }
        }
    }

    /// Gives the island the design's `bits` that have crossed as `value`.
    fn feed_lane(&mut self, name: String, bits: &[Bit], value: &Expr) {
        let (copied, mut low) = (self.copied_bits(), 0);
        let (mut fed, mut parts) = (Vec::new(), Vec::new());
        for run in bits.chunk_by(|a, b| copied.contains(a) == copied.contains(b)) {
            if copied.contains(&run[0]) {
                self.diverted.extend(run.iter().zip(low..).map(|(&bit, place)| (bit, value.bit(place))));
            } else {
                fed.extend(run);
                parts.push(self.without_readies(run, value, low));
            }
            low += run.len();
        }
        self.boundary.feed(name, &fed, Expr::concat(parts));
    }

    pub(super) fn send_bundles(&mut self) {
        let (exact, island) = (self.exact, self.island);
        for (id, bundle) in exact.bundles.iter().enumerate().filter(|(_, bundle)| bundle.ends[0] == island) {
            self.describe(bundle);
            let stem = format!("kerf_{}_cell", self.pipe(id, 0).name);
            let [sends, will_be_ready] = self.body.bundle(1, &stem, ["sends", "will_be_ready"]);
            let (mut values, mut flags) = (Vec::new(), [const { Vec::new() }; 3]);
            for (number, lane) in bundle.lanes.iter().enumerate() {
                let (name, stem) = (
                    self.lane_name(id, number, "wires"),
                    format!("kerf_{}_cell", self.pipe(id, number).name),
                );
                let value = match bundle.source {
                    Source::Offers(from) => self.offers(from),
                    _ => self.boundary.tap(&mut self.body, name, &lane.bits),
                };
                if number > 0 {
                    let roles = ["differs", "has_room", "keeps_room"];
                    flags
                        .iter_mut()
                        .zip(self.body.bundle(1, &stem, roles))
                        .for_each(|(all, own)| all.push(own));
                    let cell = Instance::cell("kerf_lane_sender", self.lane_name(id, number, "sender"));
                    let cell = cell.parameter("WIDTH", lane.bits.len()).bundle("kerf", &["clk", "clear"]);
                    let cell = cell.port("sends", &sends).port("wires", &value).bundle(&stem, &roles);
                    self.body.add(cell.stream("out", &Stream::named(&self.pipe(id, number).entry())));
                }
                values.push(value);
            }
            let [differ, have_room, keep_room] = flags;
            let room =
                |lanes: Vec<Expr>| if lanes.is_empty() { Expr::constant(1, 1) } else { Expr::concat(lanes) };
            let [_, is_awake, _] = self.wakefulness(bundle.source);
            let is_known = self.have_come(&bundle.waits_for);
            let cell = self
                .head("kerf_wire_sender", id, bundle, "sender")
                .port(
                    "is_wanted",
                    if bundle.source == Source::Always { is_known } else { is_known.and(is_awake) },
                )
                .port("wires", &values[0])
                .port("lanes_differ", Expr::concat(differ))
                .port("lanes_have_room", room(have_room))
                .port("lanes_keep_room", room(keep_room))
                .port("sends", sends)
                .port("will_be_ready", &will_be_ready);
            self.body.add(cell.stream("out", &Stream::named(&self.pipe(id, 0).entry())));
            self.next_cycle.push(will_be_ready);
        }
    }
}
