//! The places that a test bench watches and stalls inside the unsplit design, and inside the split.

use std::collections::HashMap;

use kerf_bridges::{FpgaId, PipeId, System};
use kerf_netlist::{ChannelId, Design, Kind, Slot, identifier};
use kerf_verilog::Instance;
use serde::{Deserialize, Serialize};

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
    /// The registers that hold a pipe up, by their paths below it.
    pub stall_hooks: Vec<String>,
    /// The bridged channels that have no stall hooks.
    pub(crate) unstalled: Vec<String>,
    #[serde(skip)]
    pub(crate) taps: Vec<Tap>,
}

impl Dut {
    pub(crate) fn unsplit(design: &Design) -> Self {
        let channels = design.dataflow.channels.iter();
        let channels = channels.filter(|channel| channel.kind != Kind::Status && !channel.is_sticky());
        let probes = channels.filter_map(|channel| {
            let end = &channel.end;
            // A done that cannot be held up may be a level, but there is one for each start.
            let (valid, ready) =
                end.start.map_or((end.valid, end.ready), |[start, ready]| (start, Some(ready)));
            let ready = ready.filter(|_| end.skid.is_none()).and_then(|slot| probe(design, slot));
            let valid = probe(design, valid)?;
            Some(Probe { channel: channel.name.clone(), valid, ready, ..Probe::default() })
        });
        let (module, overrides) = (identifier(&design.netlist.top), design.netlist.overrides.clone());
        Self { module, overrides, probes: probes.collect(), counters: design.counters(), ..Self::default() }
    }

    /// The drop-in for `system`. The bridges of the design's channels `safe` are never stalled.
    pub(crate) fn split(design: &Design, system: &System, safe: &[ChannelId]) -> Self {
        let network = system.network();
        let fpga = |fpga: FpgaId| format!("kerf_fpga_{}", network.fpgas[fpga]);
        let probes = system.bridged().flat_map(|(channel, pipe, ends)| {
            [(ends[0], pipe.entry()), (ends[1], pipe.exit())].map(|(at, stem)| {
                let wire = |wire| format!("{}.{stem}_{wire}", fpga(at));
                let channel = design.dataflow.channels[channel].name.clone();
                Probe {
                    channel,
                    clock: Some(format!("{}.kerf_clk", fpga(at))),
                    valid: wire("valid"),
                    ready: Some(wire("ready")),
                    data: (pipe.width > 0).then(|| (wire("data"), pipe.width)),
                    is_level: false,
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
        Self { module, probes: probes.collect(), stall_hooks, unstalled, ..Self::default() }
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
    let pin = Some(&design.netlist.blocks[slot.block].pins[slot.pin]).filter(|pin| pin.array.is_none())?;
    let path = format!("{instance}.{}", identifier(&pin.name));
    let bit = if pin.width == 1 { path } else { format!("{path}[{}]", slot.index) };
    Some(if design.dataflow.is_inverted(slot) { format!("{bit} ^ 1'b1") } else { bit })
}

/// The name of the drop-in for `design`, as Verilog spells it.
pub(crate) fn drop_in_name(design: &Design) -> String {
    identifier(&format!("{}_split", design.netlist.top))
}
