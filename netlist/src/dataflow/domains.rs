//! The clocks and resets that every FPGA can have without a link.

use rustc_hash::FxHashMap;

use crate::handles::BlockId;
use crate::netlist::Bit;

/// An index into [`Domains::clocks`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ClockId(pub usize);

impl ClockId {
    /// The clock that the links' control and all block control run on.
    pub const MAIN: Self = Self(0);
}

/// A clock that each FPGA gets from a source of its own.
#[derive(Clone, Debug)]
pub struct SharedClock {
    /// The path of its net.
    pub name: String,
    /// The bit where it starts, then its copies behind buffers.
    pub bits: Vec<Bit>,
    /// The one of those that the bridges take on the host.
    pub tap: Bit,
    /// The design's port that it comes in by. None if the design makes it.
    pub port: Option<usize>,
    /// Whether it runs at twice the main clock's rate, and rises with it.
    pub is_double: bool,
}

/// A reset beside the main one that comes whenever that does. Either starts the whole split afresh.
#[derive(Clone, Debug)]
pub struct SharedReset {
    /// The path of its net.
    pub name: String,
    pub bit: Bit,
    pub level: bool,
    /// The clock of the blocks that it resets.
    pub clock: ClockId,
    /// The logic that makes it, unless that is a processor's or a vendor's. It must be shown to come only once.
    pub(crate) makers: Vec<BlockId>,
}

/// A design's clock domains.
#[derive(Clone, Debug, Default)]
pub struct Domains {
    /// The main clock first. Empty if the design has none.
    pub clocks: Vec<SharedClock>,
    pub resets: Vec<SharedReset>,
    /// For the bits of those and of the main reset, the blocks that need each, straight or through remade glue.
    pub(super) readers: FxHashMap<Bit, Vec<BlockId>>,
    /// By the pin of its valid, each input stream of the design that runs on another clock than the main one.
    pub(super) inputs: FxHashMap<usize, ClockId>,
}

impl Domains {
    pub fn clock_ids(&self) -> impl Iterator<Item = ClockId> + use<> {
        (0..self.clocks.len()).map(ClockId)
    }

    /// The clock that `bit` is, or is a copy of.
    pub fn clock_of(&self, bit: Bit) -> Option<ClockId> {
        self.clocks.iter().position(|clock| clock.bits.contains(&bit)).map(ClockId)
    }

    pub fn double_clock(&self) -> Option<ClockId> {
        self.clocks.iter().position(|clock| clock.is_double).map(ClockId)
    }

    /// The blocks that need the clock or reset `bit`.
    pub fn readers(&self, bit: Bit) -> &[BlockId] {
        self.readers.get(&bit).map_or(&[], Vec::as_slice)
    }

    /// The clock of the design's input stream whose valid is the port `pin`.
    pub fn input_clock(&self, pin: usize) -> ClockId {
        self.inputs.get(&pin).copied().unwrap_or(ClockId::MAIN)
    }
}

impl std::ops::Index<ClockId> for Domains {
    type Output = SharedClock;

    fn index(&self, id: ClockId) -> &SharedClock {
        &self.clocks[id.0]
    }
}
