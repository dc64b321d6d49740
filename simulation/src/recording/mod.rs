//! The comparison as one job for each FPGA. One run records the unsplit design's words at the ports and on the cuts,
//! and each FPGA then runs alone against those.

mod events;
mod record;
mod replay;
mod scripts;
mod sources;

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use kerf_bridges::FpgaId;
use kerf_constraints::Diagnostic;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::error::Error;
use crate::ports::cuts::Cuts;
use crate::ports::{Bench, Purpose};
use crate::simulator::Simulator;
use crate::stimulus::data_files::data_files;
use crate::trace::Ending;
pub use replay::FpgaVerdict;

/// Where a recording lies in the output folder. `rules.mk` knows it too.
pub const RECORDING: &str = "sim/replay/recording";
/// The file in it that is written last.
const INDEX: &str = "index.json";
/// The test bench's log of the recorded run.
const LOG: &str = "log";

/// The index of a recorded run of the unsplit design.
#[derive(Debug, Serialize, Deserialize)]
pub struct Recording {
    /// The known words at the design's outputs.
    pub words: u64,
    /// The words on the cuts.
    pub cut_words: u64,
    pub cycles: u64,
    /// What agreement with it leaves open.
    pub warnings: Vec<Diagnostic>,
    /// Of all that it was made from.
    fingerprint: u64,
    is_icarus: bool,
    ending: Ending,
    is_serial: bool,
    /// The arguments of a run at full rate, and of one with stalls, but for the stimulus.
    arguments: [Vec<String>; 2],
    /// The keys of the stimulus. Each has a file of that name.
    stimulus: Vec<String>,
    /// The length of each of its files, to tell one that was cut short.
    sizes: Vec<(String, u64)>,
    /// The ports whose levels depend on timing in the unsplit design too, each with how.
    excused: Vec<(String, String)>,
}

impl Recording {
    /// The files of the output folder `root` that a recording is made from.
    pub fn sources(root: &Path) -> Vec<PathBuf> {
        let originals = WalkDir::new(root.join("sim/original")).sort_by_file_name().into_iter().flatten();
        let originals = originals.filter(|entry| !entry.file_type().is_dir());
        let originals = originals.filter_map(|entry| Some(entry.path().strip_prefix(root).ok()?.to_owned()));
        // The folder may hold files of the user's too, such as the logs of these very jobs.
        let own =
            kerf_netlist::Assembly::read(root).map(|assembly| assembly.data_names()).unwrap_or_default();
        let data = data_files(root).into_iter().filter(|name| own.contains(name));
        ["sim/setup.json".into()].into_iter().chain(originals).chain(data).collect()
    }

    /// The one in the output folder `root`, if that is whole and of the split that is there now.
    pub fn read(root: &Path) -> Result<Self, Error> {
        let folder = root.join(RECORDING);
        let unusable = |cause: &str| {
            let help = "record the words again, with `kerf record`";
            Error::stimulus(format!("{} {cause}", folder.display()), help)
        };
        let bytes = fs::read(folder.join(INDEX)).map_err(|_| unusable("holds no recording"))?;
        let recording: Self = serde_json::from_slice(&bytes).map_err(|_| unusable("is damaged"))?;
        let is_whole = |(name, size): &(String, u64)| {
            folder.join(name).metadata().is_ok_and(|found| found.len() == *size)
        };
        if !recording.sizes.iter().all(is_whole) {
            return Err(unusable("is damaged"));
        }
        if recording.fingerprint != fingerprint(root)? {
            return Err(unusable("was recorded for another design or split"));
        }
        Ok(recording)
    }

    /// The one that recorded it, and so replays it.
    pub fn simulator(&self) -> Simulator {
        if self.is_icarus { Simulator::Icarus } else { Simulator::Verilator }
    }
}

fn fingerprint(root: &Path) -> Result<u64, Error> {
    let mut hasher = DefaultHasher::new();
    env!("CARGO_PKG_VERSION").hash(&mut hasher);
    for name in Recording::sources(root) {
        (fs::read(root.join(&name))?, name).hash(&mut hasher);
    }
    Ok(hasher.finish())
}

/// The error for a split whose FPGAs cannot run alone, because of `cause`.
fn refusal(cause: &str) -> Error {
    let cause = format!("this split cannot be checked one FPGA at a time: {cause}");
    Error::run(cause, "check it as a whole, with `kerf simulate`").coded("not-replayable")
}

/// The cuts of `bench`, unless something keeps its FPGAs from running alone.
fn cuts(bench: &Bench) -> Result<&Cuts, Error> {
    let cuts = match &bench.cuts {
        Some(cuts) => cuts.as_ref().map_err(|cause| refusal(cause))?,
        None => {
            return Err(Error::stimulus(
                "an earlier version of Kerf wrote this folder",
                "split the design again",
            ));
        }
    };
    if bench.is_vouched {
        return Err(refusal(
            "kerf.yaml has `order_free:`, or a channel under `safe:`, so the words on its cuts may depend on timing",
        ));
    }
    // The bench paces any other port by what it sees at the host's.
    let streams = bench.streams.iter().filter(|stream| {
        matches!(stream.purpose, Purpose::Input | Purpose::Output)
            && !bench.is_called
            && !bench.is_held(stream)
    });
    let free: Vec<_> = streams
        .flat_map(|stream| [&stream.valid].into_iter().chain(&stream.ready).chain(&stream.payload))
        .map(|bits| bits.port)
        .collect();
    match (0..bench.ports.len()).find(|port| cuts.fpga_of(*port) != FpgaId::HOST && !free.contains(port)) {
        Some(port) => Err(refusal(&format!(
            "the port {} is not on the host FPGA, and is no stream that runs by itself",
            bench.ports[port].name
        ))),
        None => Ok(cuts),
    }
}
