//! Runs one FPGA alone on the recorded words, at full rate and under stalls, and judges what it gives.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

use kerf_bridges::{FpgaId, PipeId};
use kerf_constraints::Diagnostic;
use kerf_netlist::private_folder;

use super::record::run;
use super::scripts::{Expected, Scripts};
use super::{LOG, RECORDING, Recording, cuts, sources};
use crate::compare::coverage::listed;
use crate::compare::evidence::known_words;
use crate::compare::{MAX_NAMED, difference, hang, levels, surplus};
use crate::error::Error;
use crate::ports::Bench;
use crate::ports::cuts::{Content, Cuts, Moment};
use crate::ports::dut::Dut;
use crate::ports::keys::{cut_key, pipe_key, stream_key};
use crate::simulator::harness::Progress;
use crate::simulator::{Job, Program};
use crate::testbench;
use crate::testbench::alone::Alone;
use crate::trace::{Ending, Trace, hex};

const RUNS: [&str; 2] = ["at full rate", "under random stalls"];
/// Those two take about as long as this many runs of the recorded length.
const EFFORT: u64 = 3;

/// How one FPGA compares with a recording.
#[derive(Debug)]
pub struct FpgaVerdict {
    /// How it differs or hangs, if it does.
    pub failure: Option<String>,
    /// The known words at its ports.
    pub words_compared: u64,
    /// The words of the channels that leave it.
    pub cut_words_compared: u64,
    /// What its runs leave open.
    pub notes: Vec<Diagnostic>,
}

fn named(cuts: &Cuts, name: &str) -> Result<FpgaId, Error> {
    cuts.network.fpga_ids().find(|&fpga| cuts.network.fpgas[fpga] == name).ok_or_else(|| {
        let help = format!("name one of these: {}", cuts.network.fpgas.join(", "));
        Error::stimulus(format!("this split has no FPGA {name}"), help)
    })
}

impl Bench {
    /// Refuses unless the split has the FPGA `name`, and that can run alone.
    pub fn check_replayable(&self, name: &str) -> Result<(), Error> {
        named(cuts(self)?, name).map(drop)
    }
}

impl Recording {
    /// Runs the FPGA `name` of the output folder `root` alone. It writes only temporary files.
    pub fn replay(
        &self,
        bench: &Bench,
        root: &Path,
        name: &str,
        progress: Progress,
    ) -> Result<FpgaVerdict, Error> {
        let (cuts, folder) = (cuts(bench)?, std::path::absolute(root.join(RECORDING))?);
        let fpga = named(cuts, name)?;
        let (alone, scratch) = (Alone::new(bench, cuts, fpga)?, private_folder("kerf-sim")?);
        let scratch = &std::path::absolute(scratch.path())?;
        let recorded = Trace::read(BufReader::new(File::open(folder.join(LOG))?), bench.unsplit.probes.len());
        let recorded = recorded.ok_or_else(|| std::io::Error::other("the recording's log is damaged"))?;
        let mut recorded = Trace { ending: self.ending, ..recorded };

        // Of two arguments with one name, the first counts.
        let mut arguments = Vec::new();
        for (index, _) in
            bench.streams.iter().enumerate().filter(|(_, stream)| cuts.fpga_of(stream.valid.port) != fpga)
        {
            let key = stream_key(index);
            recorded.outputs.remove(&key);
            arguments.extend(["stop", "expect"].map(|what| format!("+{key}_{what}=0")));
        }
        arguments.extend(self.stimulus.iter().map(|key| format!("+{key}={}", folder.join(key).display())));
        let has_starts = fpga == FpgaId::HOST;
        let is_serial = self.is_serial && has_starts;
        let scripts = Scripts { cuts, folder: &folder, trace: &recorded, has_starts, is_serial };
        let mut script = |pipe: PipeId, role: &str| {
            let (key, path) = (pipe_key(pipe) + role, scratch.join(pipe_key(pipe) + role));
            arguments.push(format!("+{key}={}", path.display()));
            path
        };
        let mut checked = Vec::new();
        for (pipe, load) in (0..).map(PipeId).zip(&cuts.loads) {
            let Some(load) = load else { continue };
            if alone.played.contains(&pipe) {
                scripts.play(load, &script(pipe, "_played"))?;
            }
            if alone.checked.contains(&pipe) {
                checked.push((pipe, scripts.expect(load, &script(pipe, ""))?));
            }
        }
        let judge = Judge { recording: self, bench: &alone.bench, cuts, recorded: &recorded, checked, name };

        progress(&format!("Compiling {name} with {}", self.simulator().name()), None);
        let program = self.compile(root, name, &alone, scratch)?;
        let run = |stalled: usize| {
            let (arguments, log) =
                ([&arguments[..], &self.arguments[stalled]].concat(), scratch.join(format!("log{stalled}")));
            let progress =
                |cycle| progress(&format!("Simulating {name} {}: cycle {cycle}", RUNS[stalled]), Some(cycle));
            run(&program, scratch, &arguments, &log, alone.bench.split.probes.len(), &progress)
        };
        let (full, stalled) = rayon::join(|| run(0), || run(1));
        judge.verdict([full?, stalled?])
    }

    fn compile(&self, root: &Path, name: &str, alone: &Alone, scratch: &Path) -> Result<Program, Error> {
        let folder = &scratch.join("sources");
        let design = &sources::gather(root, name, alone, folder)?;
        let mut files = Vec::new();
        let mut texts = vec![("alone_bench.sv", &*alone.bench_text)];
        texts.extend(Vec::from_iter(testbench::CELLS.files()));
        for (file, text) in texts {
            fs::write(scratch.join(file), text)?;
            files.push(scratch.join(file));
        }
        let job = Job {
            top: testbench::TOP,
            root: folder,
            files: &files,
            design,
            candidates: &alone.bench.unsplit.candidates,
            include: None,
            macros: &[],
            build: &scratch.join("build"),
            earlier: None,
            is_zeroed: !alone.bench.lacks_data,
            cycles: Some(EFFORT * self.cycles),
        };
        self.simulator().compile(&job).map_err(|mut error| {
            if let Error::Rejected { what, .. } = &mut error {
                *what = "the FPGA";
            }
            error
        })
    }
}

/// Holds the runs of the FPGA `name` against the recording.
struct Judge<'a> {
    recording: &'a Recording,
    bench: &'a Bench,
    cuts: &'a Cuts,
    /// Without the ports of other FPGAs.
    recorded: &'a Trace,
    checked: Vec<(PipeId, Expected)>,
    name: &'a str,
}

impl Judge<'_> {
    fn verdict(&self, runs: [Trace; 2]) -> Result<FpgaVerdict, Error> {
        let Self { bench, cuts, recorded, name, .. } = *self;
        let failure =
            RUNS.iter().zip(&runs).find_map(|(how, found)| Some(format!("{how}, {}", self.fault(found)?)));
        let channels = self.checked.iter().filter(|(pipe, _)| {
            cuts.loads[pipe.0].as_ref().is_some_and(|load| matches!(load.content, Content::Word { .. }))
        });
        let words_compared = known_words(bench, recorded);
        let cut_words_compared = channels.clone().map(|(_, expected)| expected.words).sum();
        if failure.is_none() && words_compared + cut_words_compared == 0 {
            let help = "record with stimulus that reaches it, or check the whole split with `kerf simulate`";
            return Err(Error::run(
                format!("{name} gives no word in the recording, so nothing was compared"),
                help,
            ));
        }

        let names = |pipes: Vec<PipeId>| {
            listed(
                Vec::from_iter(pipes.into_iter().map(|pipe| cuts.pipe_name(pipe))).iter().map(String::as_str),
            )
        };
        let idle = channels.filter(|(_, expected)| expected.words == 0).map(|found| found.0).collect();
        let mut notes = Vec::from_iter(names(idle).map(|names| {
            let message =
                format!("these cuts carried no word, so the simulation did not check them: {names}");
            Diagnostic::warning("idle-cut", message, "name real stimulus in kerf.yaml")
        }));
        let ahead =
            runs.iter().flat_map(|found| self.surplus(found)).filter(|_| recorded.ending == Ending::Quiet);
        notes.extend(names(Vec::from_iter(std::collections::BTreeSet::from_iter(ahead))).map(|names| {
            let message = format!(
                "the unsplit design ends with a sender held up, and here that ran on, so the last words of these cuts were not compared: {names}"
            );
            Diagnostic::warning("ran-ahead", message, "`kerf simulate` shows whether those reach an output")
        }));
        for (port, aspect) in &self.recording.excused {
            let message = format!(
                "{port} is not compared in {aspect}, which can differ when the unsplit design's ports stall"
            );
            let note = Diagnostic::note("depends-on-timing", message, "do not count on that in the split");
            let is_own = bench.ports.iter().any(|found| found.is_real() && found.name.starts_with(port));
            if is_own && !notes.contains(&note) {
                notes.push(note);
            }
        }
        Ok(FpgaVerdict { failure, words_compared, cut_words_compared, notes })
    }

    fn fault(&self, found: &Trace) -> Option<String> {
        let Self { bench, cuts, recorded, .. } = *self;
        let wrong = self.checked.iter().find_map(|&(pipe, _)| {
            let words = Some(found.words(&(pipe_key(pipe) + "_wrong"))).filter(|words| words.len() == 2)?;
            let [unsplit, split] = [0, 1].map(|run| hex(words.get(run)));
            Some(format!(
                "the cut {} differs at word {}: 0x{unsplit} unsplit, 0x{split} split",
                cuts.pipe_name(pipe),
                words.cycles[0]
            ))
        });
        let extra = || {
            let pipe = self.surplus(found).next().filter(|_| !self.may_run_on())?;
            let wanted = self.checked.iter().find(|found| found.0 == pipe)?.1.words;
            Some(format!(
                "the cut {} gives {} words, and {wanted} unsplit",
                cuts.pipe_name(pipe),
                found.count(&pipe_key(pipe))
            ))
        };
        let suspected = || {
            let mut all = levels::split_differences(bench, recorded, found)
                .into_iter()
                .chain(surplus(bench, recorded, found));
            let is_excused =
                |port, aspect| self.recording.excused.iter().any(|own| own.0 == port && own.1 == aspect);
            all.find(|suspicion| !is_excused(suspicion.port, suspicion.aspect))
                .map(|suspicion| suspicion.text)
        };
        wrong
            .or_else(|| difference(bench, recorded, found))
            .or_else(|| self.stop(found))
            .or_else(extra)
            .or_else(suspected)
    }

    /// How the run `found` stopped, if it did before it had given all.
    fn stop(&self, found: &Trace) -> Option<String> {
        match found.ending {
            Ending::Quiet | Ending::Endless => return None,
            Ending::Down => return Some(format!("the links never come up{}", found.links.refusals)),
            _ => {}
        }
        let short = self.checked.iter().filter_map(|&(pipe, Expected { words, .. })| {
            let given = Some(found.count(&pipe_key(pipe))).filter(|&given| given < words)?;
            Some(format!("\n  the cut {} gave {given} of its {words} words", self.cuts.pipe_name(pipe)))
        });
        let ports = hang(self.bench, &Dut::default(), Some(self.recorded), found);
        Some(format!("it hangs{ports}{}", String::from_iter(short.take(MAX_NAMED))))
    }

    /// The pipes that give more words in `found` than were on their way in the recording.
    fn surplus<'a>(&'a self, found: &'a Trace) -> impl Iterator<Item = PipeId> + 'a {
        let has_more = |&&(pipe, Expected { words, optional }): &&(PipeId, Expected)| {
            let is_early = self.cuts.loads[pipe.0].as_ref().is_some_and(|load| load.moment == Moment::Ready);
            found.count(&pipe_key(pipe)) > words + optional.max(is_early.into())
        };
        self.checked.iter().filter(has_more).map(|found| found.0)
    }

    /// Whether the FPGA may give more than was recorded: the run had no end, or it ended with a sender held up, for
    /// which a pipe has room.
    fn may_run_on(&self) -> bool {
        let mut loads = self.checked.iter().filter_map(|(pipe, _)| self.cuts.loads[pipe.0].as_ref());
        self.recorded.ending != Ending::Quiet
            || loads.any(|load| {
                matches!(load.content, Content::Word { .. })
                    && self.recorded.count(&(cut_key(load.channel) + "_held")) > 0
            })
    }
}
