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
