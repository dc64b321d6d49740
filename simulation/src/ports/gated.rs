//! What a test bench must know of a design that is split by exact cuts.

use kerf_bridges::exact::{Exact, port_activity};
use kerf_bridges::{FpgaId, System};
use kerf_netlist::{Design, Kind, Netlist, Side, Slot, WireId, Wires};
use serde::{Deserialize, Serialize};

use super::Bits;
use super::dut::{Probe, probe};

/// The changes of only so many wires are counted, the widest. A narrower one than this weighs little on a link.
const MOST_COUNTED: usize = 2048;
const LEAST_BITS: usize = 4;

/// The places in the unsplit design whose activity the model needs, and how the split's ports step.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Gated {
    /// Each with its hierarchical name and its width.
    pub counted: Vec<(WireId, String, usize)>,
    /// For each callee, what is high with its start, with its done, and while it is busy.
    pub callees: Vec<Option<[String; 3]>>,
    /// The ways in which the ports are active: bits, each with the level that it then has.
    pub activity: Vec<Vec<(Bits, bool)>>,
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
    /// The design's LUTs, as a measure of what a cycle costs to simulate.
    pub size: u64,
}

fn bit(slot: Slot) -> Bits {
    Bits { port: slot.pin, low: slot.index, width: 1 }
}

impl Gated {
    pub fn new(design: &Design, wires: &Wires) -> Self {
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
        let mut counted: Vec<_> = wires
            .all
            .keys()
            .filter(|&wire| wires.all[wire].bits.len() >= LEAST_BITS)
            .filter(may_stream)
            .collect();
        counted.sort_by_key(|&wire| std::cmp::Reverse(wires.all[wire].bits.len()));
        let callees = wires.callees.iter().map(|callee| {
            let below = |slot| probe(design, slot).map(|path| format!("dut.{path}"));
            let busy = callee
                .busy
                .map(|(slot, level)| Some(format!("{}{}", if level { "" } else { "!" }, below(slot)?)));
            let done = callee.done.map_or(Some("1'b1".to_owned()), below)?;
            Some([below(callee.start)?, done, busy.unwrap_or(Some("1'b0".to_owned()))?])
        });
        let qualified = flow.interface.streams.iter().filter_map(|stream| {
            let ready = stream.ready.filter(|_| stream.skid.is_none());
            if stream.is_input {
                (ready.is_none() && stream.kind != Kind::Start).then_some(stream.valid)
            } else {
                ready
            }
        });
        Self {
            counted: counted.into_iter().filter_map(path).take(MOST_COUNTED).collect(),
            callees: callees.collect(),
            activity: port_activity(design)
                .into_iter()
                .map(|way| way.into_iter().map(|(slot, level)| (bit(slot), level)).collect())
                .collect(),
            on_output_side: (0..wires.ports.sides.len())
                .filter(|&pin| wires.ports.sides[pin] == Side::Outputs)
                .collect(),
            qualified: qualified.map(|slot| (bit(slot), !flow.is_inverted(slot))).collect(),
            main_reset: flow.interface.main_reset.map(|reset| (reset.pin, reset.level)),
            size: design.total().lut,
            ..Self::default()
        }
    }

    /// Takes in how `system` splits the design. Returns a probe for each bundle, which moves when its wires change.
    pub fn add_split(&mut self, system: &System, exact: &Exact) -> Vec<Probe> {
        let fpga = |fpga: FpgaId| format!("kerf_fpga_{}", system.network().fpgas[fpga]);
        (self.host, self.has_lagging_outputs) = (fpga(FpgaId::HOST), exact.has_lagging_outputs());
        let probes = exact.bundles.iter().zip(system.lane_pipes()).map(|(bundle, pipes)| {
            let at = fpga(pipes[0].from);
            let wire = |wire| format!("{at}.kerf_{}_cell_sender.{wire}", pipes[0].name);
            let clock = Some(format!("{at}.kerf_clk"));
            Probe {
                channel: bundle.name.clone(),
                clock,
                valid: wire("sends"),
                ready: Some(wire("differs")),
                data: None,
            }
        });
        probes.collect()
    }
}
