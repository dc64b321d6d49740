//! The names under which a test bench knows each port, in its log and its arguments.

use super::Bits;

pub(crate) fn stream_key(stream: usize) -> String {
    format!("s{stream}")
}

/// For an input field, and for a port that is logged at the end of a run.
pub(crate) fn field_key(bits: Bits) -> String {
    format!("p{}_{}", bits.port, bits.low)
}

/// For the changes of an output that has no handshake.
pub(crate) fn changes_key(bits: Bits) -> String {
    field_key(bits) + "_changes"
}

/// For every read from a slave, polls included.
pub(crate) fn reads_key(slave: usize) -> String {
    host_key(slave) + "_answers"
}

pub(crate) fn tap_key(tap: usize) -> String {
    format!("t{tap}")
}

pub(crate) fn memory_key(memory: usize) -> String {
    format!("m{memory}")
}

pub(crate) fn host_key(slave: usize) -> String {
    format!("h{slave}")
}

pub(crate) fn argument_key(slave: usize, argument: usize) -> String {
    format!("h{slave}_a{argument}")
}

/// A port's value in each design cycle.
pub(crate) fn cycles_key(port: usize) -> String {
    format!("y{port}")
}

/// How often a wire inside the design changed.
pub(crate) fn wire_key(wire: kerf_netlist::WireId) -> String {
    format!("w{}", wire.0)
}

/// When a callee was awake.
pub(crate) fn callee_key(callee: usize) -> String {
    format!("callee{callee}")
}

/// When the ports were active in one way.
pub(crate) fn activity_key(way: usize) -> String {
    format!("active{way}")
}

/// When the design had to wait for the answer to an AXI master.
pub(crate) fn exchange_key(exchange: usize) -> String {
    format!("exchange{exchange}")
}

/// How long the design would wait for the copy of a RAM.
pub(crate) fn sweep_key(ram: usize) -> String {
    format!("sweep{ram}")
}

/// What stands before those keys for a block that is gated by itself.
pub(crate) fn inside_key(block: usize) -> String {
    format!("inside{block}_")
}

/// The design cycle from which the bench's count of cycles is not 0.
pub(crate) const COUNTING: &str = "counting";
/// The clock cycle of some of the design cycles of a replay.
pub(crate) const CLOCK_CYCLES: &str = "clock";

/// The hash of the words on the channel of the unsplit design's probe number `probe`.
pub(crate) fn signature_key(probe: usize) -> String {
    format!("g{probe}")
}

/// The recorder of a cut channel, and its file.
pub(crate) fn cut_key(channel: usize) -> String {
    format!("cut{channel}")
}

/// The words that a pipe should give.
pub(crate) fn pipe_key(pipe: kerf_bridges::PipeId) -> String {
    format!("pipe{}", pipe.0)
}
