//! Host programs: their library, and the simulated system that they run against.

mod bench;
mod ports;
mod session;

use include_dir::{Dir, include_dir};
use kerf_simulation::Bench;
use serde::{Deserialize, Serialize};

pub use session::{Outcome, Program, Session};

static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/host");
/// The one file there that is compiled into the simulation.
const SERVER: &str = "kerf_server.cpp";
const PORTS: &str = "ports.txt";

/// The name and text of each file of the host library.
fn library() -> impl Iterator<Item = (&'static str, &'static str)> {
    kerf_verilog::files(&SOURCES).into_iter().filter(|(name, _)| *name != SERVER)
}

/// A split design or a cluster, as its hosts see it. An output folder stores this.
#[derive(Deserialize)]
pub struct System {
    bench: Bench,
    /// A plain split has none.
    #[serde(default, rename = "cluster")]
    hosting: Hosting,
}

impl System {
    /// The names and texts of all that a host program is built and run with.
    pub fn files(&self) -> Result<Vec<(&'static str, String)>, crate::Error> {
        let library = library().map(|(name, text)| (name, text.to_owned()));
        Ok(library.chain([(PORTS, ports::text(self, &self.lanes()?))]).collect())
    }
}

/// What a cluster has that a plain split has not. Paths start at the drop-in.
#[derive(Default, Serialize, Deserialize)]
pub struct Hosting {
    pub(crate) routes: Vec<RouteWords>,
    pub(crate) routers: Vec<RouterUnit>,
    pub(crate) slots: Vec<SlotUnit>,
    pub(crate) shadows: Vec<Shadow>,
}

impl Hosting {
    /// The modules of the PEs that are split, and are simulated unsplit beside that.
    pub fn shadow_modules(&self) -> Vec<String> {
        self.shadows.iter().map(|shadow| shadow.module.clone()).collect()
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct RouteWords {
    pub input: String,
    pub results: String,
    pub ports: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct RouterUnit {
    pub unit: usize,
    pub fpga: String,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SlotUnit {
    pub unit: usize,
    pub name: String,
    pub pes: Vec<String>,
    /// The register that says which of those it holds.
    pub loaded: String,
}

/// A PE that is split, and the stems of its streams at its hub.
#[derive(Serialize, Deserialize)]
pub(crate) struct Shadow {
    pub pe: String,
    pub module: String,
    pub hub: String,
    pub inputs: Vec<String>,
    pub output: String,
}
