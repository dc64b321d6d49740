//! The handshakes of a design as the model knows them, in a form that is stored with the test bench.

use std::collections::BTreeMap;

use kerf_netlist::ChannelId;
use serde::{Deserialize, Serialize};

/// The valid of a handshake that the test bench cannot name, such as one in a generate block without a label.
pub const UNSEEN: &str = "1'b0";

/// The side of a handshake that sends. Wire `2n + side` is the one that this side of handshake `n` drives.
pub const SOURCE: usize = 0;
/// The side that receives.
pub const SINK: usize = 1;

/// What moves at a handshake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Token {
    /// A word of a stream, or a bank of a ping-pong buffer.
    Word,
    Start,
    Done,
}

/// A valid and its ready.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Handshake {
    /// Its channel's, if it has one.
    pub name: String,
    pub token: Token,
    pub channel: Option<ChannelId>,
    /// The port of the top that has its valid.
    pub port: Option<usize>,
    /// As the test bench names it.
    pub valid: String,
    /// Likewise.
    pub ready: Option<String>,
    /// Whether `ready` is the inverse of an almost-full flag.
    pub is_almost_full: bool,
    /// For a done that may be held: what is high when its block takes a start.
    pub accepted: Option<String>,
    /// By [`SOURCE`] and [`SINK`].
    pub sides: [Side; 2],
}

/// One side of a handshake.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Side {
    /// An index into the owners. None for glue.
    pub owner: Option<usize>,
    /// The wires that its own can follow within a cycle.
    #[serde(with = "runs")]
    pub at_once: Vec<usize>,
    /// Those that it can only follow later.
    #[serde(with = "runs")]
    pub later: Vec<usize>,
    /// For a memory of the test bench, the handshakes whose requests it answers here.
    #[serde(skip)]
    pub requests: Vec<usize>,
}

/// Stores a list of wires as the first and the count of each run of every other wire. Where a block joins many streams, each of its
/// wires follows one side of them all.
mod runs {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(wires: &[usize], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(
            wires
                .chunk_by(|a, b| a + 2 == *b)
                .flat_map(|run| run.chunks(u16::MAX.into()))
                .map(|run| (run[0], run.len())),
        )
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<usize>, D::Error> {
        let runs = Vec::<(usize, u16)>::deserialize(deserializer)?;
        Ok(runs.into_iter().flat_map(|(first, count)| (first..).step_by(2).take(count.into())).collect())
    }
}

/// What an [`Owner`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Job {
    Ports,
    /// An instance that does work.
    Block,
    /// An instance that only stores a stream.
    Fifo,
    /// With the rows in a bank, and whether one can be filled before there is room to hand it over.
    PingPong(u64, bool),
}

/// A block that drives a side of a handshake.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Owner {
    /// Its instance path.
    pub name: String,
    pub job: Job,
    /// What a buffer's parameters say that it holds.
    pub depth: Option<u64>,
    /// If the split gates it, the clock cycles that each of its own takes.
    pub pace: Option<f64>,
    /// Whether it answers the test bench's host, whose polls keep it busy however fast the design is.
    #[serde(skip)]
    pub is_polled: bool,
}

/// A design's handshakes, and which wires each can follow. Empty if a channel cannot be watched.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct HandshakeGraph {
    /// Wires are numbered by their places here.
    pub handshakes: Vec<Handshake>,
    /// The blocks at their sides.
    pub owners: Vec<Owner>,
}

impl HandshakeGraph {
    /// Gives the block `name` a clock with `rate` edges in each cycle of the split.
    pub fn gate(&mut self, name: &str, rate: f64) {
        self.owners
            .iter_mut()
            .filter(|owner| owner.name == name)
            .for_each(|owner| owner.pace = Some(1.0 / rate));
    }

    pub fn side(&self, wire: usize) -> &Side {
        &self.handshakes[wire / 2].sides[wire % 2]
    }

    /// What the owner of `wire` does. None for glue.
    pub fn job(&self, wire: usize) -> Option<Job> {
        self.side(wire).owner.map(|owner| self.owners[owner].job)
    }

    pub(crate) fn owner_name(&self, wire: usize) -> &str {
        self.side(wire).owner.map_or("(glue)", |owner| &self.owners[owner].name)
    }

    /// The wires that each owner drives.
    pub(crate) fn wires_by_owner(&self) -> Vec<Vec<usize>> {
        let mut wires = vec![Vec::new(); self.owners.len()];
        for wire in 0..2 * self.handshakes.len() {
            self.side(wire).owner.into_iter().for_each(|owner| wires[owner].push(wire));
        }
        wires
    }

    /// The wires that `wire` can follow, each with whether within the cycle. One that the trace does not see gives
    /// way to those that it can follow itself.
    pub(crate) fn causes(&self, wire: usize) -> Vec<(usize, bool)> {
        let is_unseen = |wire: usize| self.handshakes[wire / 2].valid == UNSEEN;
        let (mut causes, mut pending) = (BTreeMap::new(), vec![(wire, true)]);
        while let Some((wire, is_direct)) = pending.pop() {
            let Side { at_once, later, .. } = self.side(wire);
            let at_once = at_once.iter().map(|&cause| (cause, is_direct));
            for (cause, is_direct) in at_once.chain(later.iter().map(|&cause| (cause, false))) {
                if causes.get(&cause) < Some(&is_direct) {
                    causes.insert(cause, is_direct);
                    pending.extend(is_unseen(cause).then_some((cause, is_direct)));
                }
            }
        }
        let mut causes: Vec<_> = causes.into_iter().filter(|cause| !is_unseen(cause.0)).collect();
        causes.sort_by_key(|cause| !cause.1);
        causes
    }
}
