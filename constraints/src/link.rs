//! A serial link, and what follows from its figures.

use serde::{Deserialize, Serialize};

/// What carries a link's beats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkKind {
    /// Transceivers, under an Aurora 64B/66B core.
    Aurora,
}

/// A full-duplex link.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// Its place among the links of the board, from 0. It stays the same whichever of them a plan uses.
    pub number: usize,
    /// The indices of two different FPGAs.
    pub between: [usize; 2],
    /// How many lanes are bonded.
    pub lanes: u32,
    /// The rate of one lane on the wire.
    pub line_rate_gbps: f64,
    /// One way, from user port to user port.
    pub latency_ns: f64,
}

impl Link {
    /// The most lanes that a link may bond.
    pub const MAX_LANES: u32 = 16;

    /// Its kind. A board file can describe only one.
    pub fn kind(&self) -> LinkKind {
        LinkKind::Aurora
    }

    /// The bits that each lane adds to a beat, and the shares that line coding and clock compensation leave.
    fn coding(&self) -> (u32, [f64; 2]) {
        match self.kind() {
            LinkKind::Aurora => (64, [64.0 / 66.0, 1.0 - 8.0 / 4992.0]),
        }
    }

    /// The payload that each direction can carry, after line coding and clock compensation.
    pub fn capacity_gbps(&self) -> f64 {
        let (_, [coded, compensated]) = self.coding();
        f64::from(self.lanes) * self.line_rate_gbps * coded * compensated
    }

    /// The width of the core's user interface.
    pub fn beat_bits(&self) -> u32 {
        self.coding().0 * self.lanes
    }

    /// The frequency of the core's `user_clk`.
    pub fn user_clock_mhz(&self) -> f64 {
        self.line_rate_gbps * 1000.0 / f64::from(self.coding().0)
    }

    /// The latency in whole cycles of `user_clk`, at least one.
    pub fn latency_beats(&self) -> u32 {
        (self.latency_ns * self.user_clock_mhz() / 1000.0).round().max(1.0) as u32
    }
}
