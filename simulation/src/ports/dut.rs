//! The places that a test bench watches and stalls inside the unsplit design, and inside the split.

use std::collections::{BTreeMap, HashMap};

use kerf_bridges::{FpgaId, PipeId, System};
use kerf_netlist::{Channel, ChannelId, Design, Kind, Slot, identifier};
use kerf_verilog::Instance;
use serde::{Deserialize, Serialize};

use super::timing::MadeTiming;
use crate::simulator::Candidate;
use crate::trace::Trace;

/// A handshake inside the design, as hierarchical names below its top.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Probe {
    pub channel: String,
    pub clock: Option<String>,
    pub valid: String,
    pub ready: Option<String>,
    /// At a bridge, the word and its width.
    pub data: Option<(String, u32)>,
    /// Whether it moves with each new value of some wires. The first of those shows nothing.
    pub is_level: bool,
    /// For a stream, what is hashed of its words.
    pub signature: Option<Signature>,
}

/// The payload of a stream.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Signature {
    /// The place of its channel among the unsplit design's probes.
    pub number: usize,
    /// The lowest first.
    pub parts: Vec<String>,
    pub width: usize,
}

/// The hierarchical names of the payload of `channel`, if it is a stream and every bit has one.
fn payload(design: &Design, channel: &Channel) -> Option<Vec<String>> {
    let slots = BTreeMap::from_iter(channel.end.payload.iter().map(|&(slot, place)| (place, slot)));
    let slots = Vec::from_iter(slots.into_values());
    let runs = slots.chunk_by(|a, b| (a.block, a.pin, a.index + 1) == (b.block, b.pin, b.index));
    let name = |run: &[Slot]| {
        let block = &design.netlist.blocks[run[0].block];
        let (pin, instance) = (&block.pins[run[0].pin], block.instance()?);
        let path = format!("{}.{}", instance.probe.as_ref()?, instance.path_of(pin)?);
        Some(if run.len() == pin.width { path } else { format!("{path}[{}+:{}]", run[0].index, run.len()) })
    };
    let is_whole = channel.kind == Kind::Stream && !slots.is_empty() && slots.len() == channel.payload.len();
    is_whole.then(|| runs.map(name).collect())?
}

/// A stream inside the design whose words are logged.
#[derive(Clone, Debug)]
pub(crate) struct Tap {
    pub probe: Probe,
    pub bits: Vec<String>,
}

/// One of the two things that are simulated.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Dut {
    /// As Verilog spells it.
    pub module: String,
    /// The parameters that its instance is given.
    pub(crate) overrides: Vec<(String, String)>,
    /// In the split, the entry and then the exit of each bridged channel.
    pub(crate) probes: Vec<Probe>,
    /// In the unsplit design, the registers that change while a block works in silence.
    #[serde(default)]
    pub(crate) counters: Vec<String>,
    /// In the unsplit design, the modules that may be compiled apart.
    #[serde(default)]
    pub(crate) candidates: Vec<Candidate>,
    /// The registers that hold a pipe up, by their paths below it.
    pub stall_hooks: Vec<String>,
    /// The bridged channels that have no stall hooks.
    pub(crate) unstalled: Vec<String>,
    #[serde(default)]
    pub(crate) made: MadeTiming,
    #[serde(skip)]
    pub(crate) taps: Vec<Tap>,
}

impl Dut {
    pub(crate) fn unsplit(design: &Design) -> Self {
        let channels = design.dataflow.channels.iter();
        let channels = channels
            .filter(|channel| channel.kind != Kind::Status && !channel.is_sticky() && !channel.has_pulses());
        let probes = channels.filter_map(|channel| {
            let end = &channel.end;
            // A done that cannot be held up may be a level, but there is one for each start.
            let (valid, ready) =
                end.start.map_or((end.valid, end.ready), |[start, ready]| (start, Some(ready)));
            let ready = ready.filter(|_| end.skid.is_none()).and_then(|slot| probe(design, slot));
            let valid = probe(design, valid)?;
            let signature = payload(design, channel).map(|parts| Signature {
                number: 0,
                parts,
                width: channel.payload.len(),
            });
            Some(Probe { channel: channel.name.clone(), valid, ready, signature, ..Probe::default() })
        });
        let mut probes: Vec<_> = probes.collect();
        for (number, probe) in probes.iter_mut().enumerate() {
            probe.signature.iter_mut().for_each(|signature| signature.number = number);
        }
        let (module, overrides) = design.netlist.unsplit_module();
        let counters = design.counters();
        let candidates = Candidate::all(design.pinouts(), &counters);
        let made = MadeTiming::new(design, |net| net.probe.clone());
        Self { module, overrides, probes, counters, candidates, made, ..Self::default() }
    }

    /// The drop-in for `system`. The bridges of the design's channels `safe` are never stalled.
    pub(crate) fn split(design: &Design, system: &System, safe: &[ChannelId]) -> Self {
        let network = system.network();
        let fpga = |fpga: FpgaId| format!("kerf_fpga_{}", network.fpgas[fpga]);
        let probes = system.bridged().flat_map(|(channel, pipe, ends)| {
            let [sent, taken] = design.dataflow.channels[channel].end.clocks;
            // A pipe within one FPGA runs on its sender's clock.
            let taken = if pipe.route.is_empty() { sent } else { taken };
            [(ends[0], pipe.entry(), sent), (ends[1], pipe.exit(), taken)].map(|(at, stem, clock)| {
                let wire = |wire| format!("{}.{stem}_{wire}", fpga(at));
                let channel = design.dataflow.channels[channel].name.clone();
                Probe {
                    channel,
                    clock: Some(format!("{}.{}", fpga(at), system.clock_wire(clock))),
                    valid: wire("valid"),
                    ready: Some(wire("ready")),
                    data: (pipe.width > 0).then(|| (wire("data"), pipe.width)),
                    ..Probe::default()
                }
            })
        });
        let safe = system.pipe_sets().into_iter().filter(|pipe_set| safe.contains(&pipe_set.channel));
        let unstalled =
            safe.clone().map(|pipe_set| design.dataflow.channels[pipe_set.channel].name.clone()).collect();
        let safe: Vec<_> = safe.flat_map(|pipe_set| pipe_set.pipes).collect();
        let mut stalled = network.clone();
        stalled.pipes = (0..)
            .zip(stalled.pipes)
            .filter(|(id, _)| !safe.contains(&PipeId(*id)))
            .map(|pipe| pipe.1)
            .collect();
        let stall_hooks =
            stalled.stall_hooks().into_iter().map(|(at, hook)| format!("{}.{hook}", fpga(at))).collect();
        let module = drop_in_name(design);
        let made = MadeTiming::new(design, |net| Some(format!("{}.{}", fpga(FpgaId::HOST), net.identifier)));
        Self { module, probes: probes.collect(), stall_hooks, unstalled, made, ..Self::default() }
    }

    /// Has the words hashed that leave each bridge, where those of `unsplit` are.
    pub(crate) fn sign_like(&mut self, unsplit: &Self) {
        let known: HashMap<_, _> = unsplit
            .probes
            .iter()
            .filter_map(|probe| Some((&probe.channel, probe.signature.as_ref()?)))
            .collect();
        for exit in self.probes.iter_mut().skip(1).step_by(2) {
            let both = known
                .get(&exit.channel)
                .zip(exit.data.clone())
                .filter(|(own, data)| own.width == data.1 as usize);
            exit.signature = both.map(|(&own, (word, _))| Signature { parts: vec![word], ..*own });
        }
    }

    /// The words that left each bridge in `trace`, by the name of its channel.
    pub(crate) fn bridged_words(&self, trace: &Trace) -> HashMap<String, u64> {
        // A bridge's exit comes after its entry, and takes its place.
        let probes = self.probes.iter().zip(&trace.probes);
        probes
            .map(|(probe, seen)| (probe.channel.clone(), seen.words.saturating_sub(probe.is_level.into())))
            .collect()
    }

    /// The instance of it in a test bench, with nothing connected.
    pub(crate) fn instance(&self) -> Instance {
        Instance::new(&self.module, "dut").parameters(&self.overrides)
    }
}

/// The hierarchical name of `slot` below the top.
pub(crate) fn probe(design: &Design, slot: Slot) -> Option<String> {
    probe_below(design, slot, design.netlist.blocks[slot.block].instance()?.probe.as_ref()?)
}

/// The same where its block is at the path `instance`.
pub(crate) fn probe_below(design: &Design, slot: Slot, instance: &str) -> Option<String> {
    let block = &design.netlist.blocks[slot.block];
    let pin = &block.pins[slot.pin];
    let path = format!(
        "{instance}.{}",
        block.instance().map_or(Some(identifier(&pin.name)), |found| found.path_of(pin))?
    );
    let bit = if pin.width == 1 { path } else { format!("{path}[{}]", slot.index) };
    Some(if design.dataflow.is_inverted(slot) { format!("{bit} ^ 1'b1") } else { bit })
}

/// The name of the drop-in for `design`, as Verilog spells it, or of what is in its shell if it has one.
pub(crate) fn drop_in_name(design: &Design) -> String {
    identifier(&format!(
        "{}_split{}",
        design.netlist.top,
        if design.netlist.needs_shell() { "_core" } else { "" }
    ))
}
