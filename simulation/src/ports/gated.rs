//! What a test bench must know of a design that is split by exact cuts.

use kerf_bridges::exact::{Exact, call_window, port_activity};
use kerf_bridges::{FpgaId, System};
use kerf_netlist::{BlockId, Design, Direction, Kind, Netlist, Side, Slot, WireId, Wires, identifier};
use serde::{Deserialize, Serialize};

use super::Bits;
use super::dut::{Probe, probe};

/// The changes of only so many wires are counted, the widest. A narrower one than this weighs little on a link.
const MOST_COUNTED: usize = 2048;
const LEAST_BITS: usize = 4;
/// Nor may they have more bits together, because each word of those is a term for the C++ compiler.
const MOST_BITS: usize = 1 << 17;

/// The places in the unsplit design whose activity the model needs, and how the split's ports step.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Gated {
    /// Each with its hierarchical name and its width.
    pub counted: Vec<(WireId, String, usize)>,
    /// How many of the last of those never cross in a split by calls.
    #[serde(skip)]
    pub beside_calls: usize,
    /// For each callee, what is high with its start, with its done, and while it is busy.
    pub callees: Vec<Option<[String; 3]>>,
    /// The ways in which the ports are active: bits, each with the level that it then has.
    pub activity: Vec<Vec<(Bits, bool)>>,
    /// For each exchange of an AXI master, the same for a request and for the end of an answer.
    pub exchanges: Vec<[Vec<(Bits, bool)>; 2]>,
    /// For each of those that goes through a bus adapter, what is high while the adapter passes an answer on.
    #[serde(default)]
    pub adapters: Vec<Option<String>>,
    /// For each RAM outside, the enable and the address of each port.
    pub rams: Vec<Vec<[usize; 2]>>,
    /// The start of the design, and the bits that each end a call.
    pub window: [Vec<(Bits, bool)>; 2],
    /// Whether the split is compared by a replay, cycle for cycle. A split into calls is compared word for word.
    pub is_replayed: bool,
    /// The ports that step with the outputs, and not with the inputs.
    pub on_output_side: Vec<usize>,
    /// The inputs that may be active only with their side's enable, each with its active level.
    pub qualified: Vec<(Bits, bool)>,
    pub main_reset: Option<(usize, bool)>,
    /// The path of the host's module in the drop-in.
    pub host: String,
    pub has_lagging_outputs: bool,
    /// The design cycles in each clock cycle, by the model.
    pub rate: f64,
}

/// A block of the unsplit design that the split gates by itself.
#[derive(Clone, Debug)]
pub(crate) struct Inside {
    pub name: String,
    /// Its hierarchical name in the bench.
    pub path: String,
    /// Each with its name as Verilog spells it, and its width.
    pub ports: Vec<(String, usize)>,
    pub gated: Gated,
}

impl Inside {
    /// For `block` of `design`, whose inside is `inner`. None if it has no hierarchical name.
    pub fn new(design: &Design, block: BlockId, inner: &Design) -> Option<Self> {
        let block = &design.netlist.blocks[block];
        let path = format!("dut.{}", block.instance()?.probe.as_ref()?);
        let pins = &inner.netlist.blocks[Netlist::PORTS].pins;
        let ports = pins.iter().map(|pin| (identifier(&pin.name), pin.width)).collect();
        let gated = Gated::new(inner, inner.wires.as_ref()?, &path);
        Some(Self { name: block.name.clone(), path, ports, gated })
    }
}

/// What is high while the instance at `top` that makes the requests of `exchange` gives an answer to the logic behind it.
fn passing_on(design: &Design, wires: &Wires, exchange: [usize; 2], top: &str) -> Option<String> {
    let netlist = &design.netlist;
    let [request, answer] = exchange.map(|stream| design.dataflow.interface.streams[stream].valid);
    let block = wires.all[wires.of_port(netlist, request.pin).next()?].driver;
    let has_ending = |name: &str, ending| name.to_ascii_lowercase().ends_with(ending);
    let answer = &netlist.blocks[Netlist::PORTS].pins[answer.pin].name;
    let ending = ["rvalid", "bvalid"].into_iter().find(|&ending| has_ending(answer, ending))?;
    let pins =
        netlist.blocks[block].pins.iter().enumerate().filter(|(_, pin)| !has_ending(&pin.name, "arvalid"));
    let valids = pins.filter(|(_, pin)| pin.direction == Direction::Output && has_ending(&pin.name, ending));
    let slots = valids.flat_map(|(pin, found)| (0..found.width).map(move |index| Slot { block, pin, index }));
    let terms: Vec<_> =
        slots.map(|slot| Some(format!("{top}.{}", probe(design, slot)?))).collect::<Option<_>>()?;
    (!terms.is_empty()).then(|| terms.join(" || "))
}

fn bit(slot: Slot) -> Bits {
    Bits { port: slot.pin, low: slot.index, width: 1 }
}

impl Gated {
    /// `top` is the hierarchical name of `design` in the bench.
    pub fn new(design: &Design, wires: &Wires, top: &str) -> Self {
        let (netlist, flow) = (&design.netlist, &design.dataflow);
        let path = |wire: WireId| {
            let bits = &wires.all[wire].bits;
            let net = &netlist.nets[netlist.net_of(bits[0])?];
            let (selection, width) = net.select(bits);
            Some((wire, format!("{}{selection}", net.probe.as_ref()?), width))
        };
        let is_callee =
            |wire: WireId| wires.callees.iter().any(|callee| callee.block == wires.all[wire].driver);
        let may_stream = |&wire: &WireId| {
            wires.ports.request.is_none() || is_callee(wire) || wires.all[wire].driver == Netlist::PORTS
        };
        let mut counted: Vec<_> =
            wires.all.keys().filter(|&wire| wires.all[wire].bits.len() >= LEAST_BITS).collect();
        counted.sort_by_cached_key(|wire| std::cmp::Reverse((may_stream(wire), wires.all[*wire].bits.len())));
        let mut room = MOST_BITS;
        let fits = |found: &(_, _, usize)| room.checked_sub(found.2).map(|left| room = left).is_some();
        let counted: Vec<_> = counted.into_iter().filter_map(path).filter(fits).take(MOST_COUNTED).collect();
        let callees = wires.callees.iter().map(|callee| {
            let below = |slot| probe(design, slot).map(|path| format!("{top}.{path}"));
            let any = |slots: &mut dyn Iterator<Item = (Slot, bool)>| {
                let terms = slots
                    .map(|(slot, level)| Some(format!("{}{}", if level { "" } else { "!" }, below(slot)?)));
                Some(terms.chain([Some("1'b0".to_owned())]).collect::<Option<Vec<_>>>()?.join(" || "))
            };
            let done = callee.done.map_or(Some("1'b1".to_owned()), below)?;
            Some([
                any(&mut callee.starts.iter().map(|&slot| (slot, true)))?,
                done,
                any(&mut callee.busy.iter().copied())?,
            ])
        });
        let qualified = flow.interface.streams.iter().filter_map(|stream| {
            let ready = stream.ready.filter(|_| stream.skid.is_none());
            if stream.is_input {
                (ready.is_none() && stream.kind != Kind::Start).then_some(stream.valid)
            } else {
                ready
            }
        });
        let levels =
            |slots: Vec<(Slot, bool)>| slots.into_iter().map(|(slot, level)| (bit(slot), level)).collect();
        let moves = |stream: usize| {
            let stream = &flow.interface.streams[stream];
            let is_last = |slot: &Slot| {
                stream.is_input
                    && netlist.blocks[Netlist::PORTS].pins[slot.pin]
                        .name
                        .to_ascii_lowercase()
                        .ends_with("last")
            };
            let last = stream.payload.iter().map(|field| field.first).filter(is_last);
            levels(
                [stream.valid].into_iter().chain(stream.ready).chain(last).map(|slot| (slot, true)).collect(),
            )
        };
        let rams = wires
            .ports
            .rams
            .iter()
            .map(|ram| ram.ports.iter().map(|port| [port.enable, port.address]).collect());
        Self {
            exchanges: wires.ports.exchanges.iter().map(|streams| streams.map(moves)).collect(),
            adapters: Vec::from_iter(
                wires.ports.exchanges.iter().map(|&exchange| passing_on(design, wires, exchange, top)),
            ),
            rams: rams.collect(),
            window: call_window(design)
                .map(|(start, ends)| [vec![start], ends].map(levels))
                .unwrap_or_default(),
            beside_calls: counted.iter().filter(|found| !may_stream(&found.0)).count(),
            counted,
            callees: callees.collect(),
            activity: port_activity(design).into_iter().map(|way| levels(way.levels)).collect(),
            on_output_side: (0..wires.ports.sides.len())
                .filter(|&pin| wires.ports.sides[pin] == Side::Outputs)
                .collect(),
            qualified: qualified.map(|slot| (bit(slot), !flow.is_inverted(slot))).collect(),
            main_reset: flow.interface.main_reset.map(|reset| (reset.pin, reset.level)),
            ..Self::default()
        }
    }

    /// Spares the long run of a split by calls the wires that it does not cut.
    pub fn expect_calls(&mut self) {
        self.counted.truncate(self.counted.len() - std::mem::take(&mut self.beside_calls));
    }

    /// Takes in how `system` splits the design. Returns its [`probes`].
    pub fn add_split(&mut self, system: &System, exact: &Exact) -> Vec<Probe> {
        self.host = format!("kerf_fpga_{}", system.network().fpgas[FpgaId::HOST]);
        self.has_lagging_outputs = exact.has_lagging_outputs();
        probes(system, exact, |fpga| format!("kerf_fpga_{}", system.network().fpgas[fpga]))
    }
}

/// A probe for each bundle of `exact`, which moves when its wires change, and for each queue and copy. `path` gives that of
/// the module which has an FPGA's islands.
pub(crate) fn probes(system: &System, exact: &Exact, path: impl Fn(FpgaId) -> String) -> Vec<Probe> {
    let probe = |channel: String, from: FpgaId, [valid, ready]: [String; 2], is_level| {
        let at = path(from);
        let (valid, ready) = (format!("{at}.{valid}"), Some(format!("{at}.{ready}")));
        Probe { channel, clock: Some(format!("{at}.kerf_clk")), valid, ready, is_level, ..Probe::default() }
    };
    let bundles = exact.bundles.iter().zip(system.lane_pipes()).map(|(bundle, pipes)| {
        let wires = ["sends", "differs"].map(|wire| format!("kerf_{}_cell_sender.{wire}", pipes[0].name));
        probe(bundle.name.clone(), pipes[0].from, wires, true)
    });
    let feeds = system.feed_pipes().into_iter().map(|(name, _, pipe)| {
        probe(name, pipe.from, ["valid", "ready"].map(|wire| format!("{}_{wire}", pipe.entry())), false)
    });
    bundles.chain(feeds).collect()
}
