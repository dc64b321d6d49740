//! Further runs that say why a comparison failed: which block depends on timing, and which depth clears a deadlock.

use std::collections::HashMap;

use kerf_bridges::{FpgaId, Plan, System};
use kerf_netlist::{ChannelId, ClockId, Design, Kind, Slot};
use kerf_timing::Wait;

use super::Cosimulation;
use super::reference::Reference;
use crate::compare::deadlock;
use crate::compare::polls::carries_reads;
use crate::error::Error;
use crate::ports::Bench;
use crate::ports::dut::{Dut, Probe, Tap, probe, probe_below};
use crate::ports::keys::tap_key;
use crate::simulator::{Program, Unknowns};
use crate::testbench::plusargs;
use crate::trace::{Ending, Trace, agrees};

/// What the inside of a failing split shows.
#[derive(Debug, Default)]
pub struct Finding {
    /// The design's channel that is the first to carry another word than in the unsplit run.
    pub channel: Option<ChannelId>,
    /// The channel whose bridge gave out other words than it took in. No block is to blame then.
    pub bridge: Option<String>,
    /// The blocks that wait for each other, if it hangs.
    pub deadlock: Vec<Wait>,
}

impl Finding {
    /// The bridge and the deadlock as lines of a message.
    pub fn account(&self) -> String {
        let verdict =
            if self.deadlock.is_empty() { "" } else { "\nthe unsplit design does not have that deadlock" };
        let bridge = self.bridge.as_ref().map(|channel| {
            format!("\nthe bridge of {channel} gives out other words than it takes in, which is no fault of the design")
        });
        bridge.unwrap_or_default() + &deadlock::account(&self.deadlock) + verdict
    }
}

/// The hierarchical name of `slot` in the drop-in for `plan`.
fn in_split(design: &Design, plan: &Plan, slot: Slot) -> Option<String> {
    let instance = design.netlist.blocks[slot.block].instance()?;
    let fpga = &plan.fpgas[plan.fpga_of(design, slot.block)?];
    probe_below(design, slot, &format!("kerf_fpga_{fpga}.{}", instance.identifier))
}

/// A tap on the words at one end of a bridge.
pub(crate) fn bridge_tap(probe: &Probe) -> Tap {
    let bits = match &probe.data {
        Some((word, 1)) => vec![word.clone()],
        Some((word, width)) => (0..*width).rev().map(|index| format!("{word}[{index}]")).collect(),
        None => Vec::new(),
    };
    Tap { probe: probe.clone(), bits }
}

impl Cosimulation<'_> {
    /// Runs both designs again with the words of every stream logged, and finds where the split first goes astray.
    pub fn examine(
        &self,
        bench: &Bench,
        reference: &Reference,
        design: &Design,
        plan: &Plan,
    ) -> Result<Finding, Error> {
        let mut bench = bench.clone();
        let bridges: Vec<_> = bench.split.probes.iter().map(bridge_tap).collect();
        let streams =
            design.dataflow.channels.iter_enumerated().filter(|(_, found)| found.kind == Kind::Stream);
        let mut tapped = Vec::new();
        for (id, channel) in streams {
            let fpga = &plan.fpgas[plan.fpga_of(design, channel.end.valid.block).unwrap_or(FpgaId::HOST)];
            let tap = |name: &dyn Fn(Slot) -> Option<String>, clock| {
                let (valid, ready) = (name(channel.end.valid)?, name(channel.end.ready?)?);
                let ready = channel.end.skid.is_none().then_some(ready);
                let bits = channel.end.payload.iter().map(|&(slot, _)| name(slot)).collect::<Option<_>>()?;
                Some(Tap {
                    probe: Probe { channel: channel.name.clone(), clock, valid, ready, ..Probe::default() },
                    bits,
                })
            };
            // The unsplit design's taps are on the bench's clock.
            if channel.end.clocks != [ClockId::MAIN; 2] {
                continue;
            }
            let clock = format!("kerf_fpga_{fpga}.kerf_clk");
            let split = tap(&|slot| in_split(design, plan, slot), Some(clock));
            if let Some((unsplit, split)) = tap(&|slot| probe(design, slot), None).zip(split) {
                bench.split.probes.push(split.probe.clone());
                bench.split.taps.push(split);
                bench.unsplit.taps.push(unsplit);
                tapped.push(id);
            }
        }
        bench.split.taps.extend(bridges.clone());
        let own = self.watched(&bench)?;
        let (harness, own) = (&self.harness.aside()?, own.as_ref().map(|watched| &watched.own));
        let run = |program: &Program, dut: &Dut, stalled| -> Result<Option<Trace>, Error> {
            let limits = [plusargs::watching, |bench: &_, trace: &_, _| plusargs::capping(bench, trace)];
            let arguments = limits.map(|limits| limits(&bench, &reference.trace, stalled)).concat();
            let arguments =
                [reference.arguments.clone(), arguments, plusargs::at_cuts(&bench, &reference.trace)]
                    .concat();
            let (name, probes) = ("again, to find the cause", dut.probes.len());
            match own {
                Some(own) => Ok(harness.run_own(own, program, name, probes, &arguments, Unknowns::Zero)?.0),
                None => harness.run(program, name, probes, &arguments, Unknowns::Zero).map(Some),
            }
        };
        let cycles = Some(reference.trace.last_cycle);
        let unsplit = harness.compile(&bench, own, None, cycles)?;
        let split = harness.compile(&bench, own, Some(&unsplit), cycles)?;
        let Some(expected) = run(&unsplit, &bench.unsplit, false)? else { return Ok(Finding::default()) };
        for stalled in [false, true] {
            let Some(found) = run(&split, &bench.split, stalled)? else { continue };
            for (index, entry) in bridges.iter().enumerate().step_by(2) {
                let [taken, given] = [index, index + 1].map(|end| found.words(&tap_key(tapped.len() + end)));
                if given.len() > taken.len() || taken.iter().zip(given.iter()).any(|(a, b)| !agrees(a, b)) {
                    return Ok(Finding { bridge: Some(entry.probe.channel.clone()), ..Finding::default() });
                }
            }
            let suspects = tapped
                .iter()
                .enumerate()
                .filter(|&(tap, _)| !carries_reads(&bench, tap, [&expected, &found]));
            let strays = suspects.filter_map(|(tap, &channel)| {
                let [wanted, given] = [&expected, &found].map(|trace| trace.words(&tap_key(tap)));
                let word = wanted.iter().zip(given.iter()).position(|(wanted, given)| !agrees(wanted, given));
                Some((given.cycles[word?], channel))
            });
            let channel = strays.min().map(|stray| stray.1);
            if channel.is_some() || found.ending == Ending::Hang {
                let is_stuck = found.ending == Ending::Hang;
                let deadlock = is_stuck.then(|| deadlock::cycle(&bench, &bench.split, &found));
                return Ok(Finding { channel, bridge: None, deadlock: deadlock.unwrap_or_default() });
            }
        }
        Ok(Finding::default())
    }

    /// Runs `system`, which has one FPGA and more room before some FIFOs, as if it were the unsplit design. If that
    /// finishes, returns those of them that need the room, each with its own depth and the least that will do.
    pub fn clearing_depths(
        &self,
        bench: &Bench,
        design: &Design,
        plan: &Plan,
    ) -> Result<Vec<(String, u64, u64)>, Error> {
        let mut bench = bench.clone();
        bench.add_split(design, &System::new(design, plan), 0.0);
        bench.unsplit = Dut { stall_hooks: Vec::new(), ..bench.split.clone() };
        bench.graph = crate::ports::handshakes::of_design(design, &|slot| in_split(design, plan, slot));
        let fifos = plan.crossings.iter().map(|crossing| design.dataflow.channels[crossing.channel].to);
        let fifos: Vec<_> = fifos.map(|block| &design.netlist.blocks[block].name).collect();
        let owners = bench.graph.owners.iter().filter(|owner| fifos.contains(&&owner.name));
        let own: HashMap<_, _> =
            owners.filter_map(|owner| Some((&*owner.name, owner.depth?.max(1)))).collect();
        let model = self.reference(&bench)?.model;
        let needed = model.map(|model| model.least_depths(&own)).unwrap_or_default();
        Ok(needed.into_iter().map(|(name, depth)| (name.clone(), own[&*name], depth)).collect())
    }
}
