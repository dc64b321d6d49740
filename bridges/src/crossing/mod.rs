//! The ways in which a channel crosses between FPGAs.
//!
//! Each is one module that implements [`CrossingKind`], and one arm of [`kind_of`]. Status is the exception, since all
//! of an FPGA's levels share one report. `order`, `fence` and `confirm` hold what several kinds have in common.

mod almost_full;
pub(crate) mod confirm;
mod credit;
mod done;
pub(crate) mod fence;
mod order;
mod ping_pong;
pub(crate) mod status;
mod sticky_start;
mod stream;

use std::fmt::Debug;

use kerf_constraints::Resources;
use kerf_netlist::{Channel, Design, Kind, StickyStart};
use serde::{Deserialize, Serialize};

use crate::network::Pipe;
use crate::{Bridge, Wiring};

/// What one control cell takes. It errs high.
pub(crate) const CELL_COST: Resources = Resources { lut: 80, ff: 64, dsp: 0, bram18: 0, uram: 0 };

/// One way to cross. No method has a default, so that a new kind must answer each.
pub trait CrossingKind: Debug + Send + Sync {
    fn pipe(&self, channel: &Channel) -> PipeShape;
    /// Its place in the order that block control must keep.
    fn order(&self) -> Order;
    /// What the sender's FPGA needs beside the pipe. The partitioner is told this before there is a plan.
    fn source_cost(&self, design: &Design, channel: &Channel) -> Resources;
    /// What else an FPGA at either end of `bridge` needs, given whether it `receives`.
    fn further_cost(&self, bridge: &Bridge, pipe: &Pipe, receives: bool) -> Resources;
    /// Joins the sender to the entry of the pipe.
    fn send(&self, wiring: &mut Wiring, bridge: &Bridge);
    /// Joins the exit of the pipe to the receiver.
    fn receive(&self, wiring: &mut Wiring, bridge: &Bridge);
    /// What the timing model is told.
    fn timing(&self) -> Timing;
}

/// How `channel` crosses. None for a status, which is sampled and has no pipe of its own.
pub fn kind_of(channel: &Channel) -> Option<Box<dyn CrossingKind>> {
    let end = &channel.end;
    Some(match channel.kind {
        Kind::Stream if let Some(credit) = end.credit => Box::new(credit::Credited::new(credit)),
        Kind::Stream => match end.skid {
            Some(skid) => Box::new(almost_full::AlmostFull::new(skid)),
            None => Box::new(stream::Handshake::Stream),
        },
        Kind::Start if channel.is_sticky() => Box::new(sticky_start::Sticky),
        Kind::Start => Box::new(stream::Handshake::Start),
        Kind::Done => Box::new(done::Done),
        Kind::Buffer => Box::new(ping_pong::PingPong),
        Kind::Status => return None,
    })
}

/// What a kind of crossing asks of its pipe. The plan gives the route and the depth.
#[derive(Clone, Copy, Debug)]
pub struct PipeShape {
    /// Bits in a word.
    pub width: usize,
    /// Whether its words go ahead of bulk data.
    pub is_urgent: bool,
    /// Channels that have the same one, between the same FPGAs, share a pipe.
    pub shared_level: Option<StickyStart>,
}

impl PipeShape {
    /// For bulk data.
    pub fn data(width: usize) -> Self {
        Self { width, is_urgent: false, shared_level: None }
    }

    /// For block control.
    pub fn control(width: usize) -> Self {
        Self { is_urgent: true, ..Self::data(width) }
    }
}

/// What may overtake what.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Words that their writer's done, and its confirmed ready, must not overtake.
    Writes,
    /// A token that must not overtake those.
    AfterWrites,
    /// Neither.
    Free,
}

/// What stands before a channel's pipes, for the timing model. That learns of banks, and of a done that cannot be held
/// up, from the design's own handshakes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Timing {
    /// Nothing.
    Direct,
    /// A FIFO that stops the sender at this many words.
    SkidFifo(u32),
}
