//! All that a design gives out, whatever its protocol.

use std::ops::Range;

use super::keys::{field_key, memory_key, stream_key};
use super::{Bench, Bits, Stream};

/// Something that the design gives out.
pub(crate) struct Output<'a> {
    pub name: &'a str,
    pub key: String,
    pub width: usize,
    /// Its data, without the sidebands: a known `tlast` beside unknown data is no evidence.
    pub data: Range<usize>,
    /// Whether it has no handshake, so that `key` has only its last value.
    pub is_level: bool,
    /// Whether it is a memory that a host reads back. Each word then has its address above its data.
    pub is_read_back: bool,
}

pub(crate) fn outputs(bench: &Bench) -> impl Iterator<Item = Output<'_>> {
    let streams = bench.streams.iter().enumerate().filter(|(_, stream)| !stream.is_driven());
    let streams = streams.map(|(index, stream)| Output {
        name: &stream.name,
        key: stream_key(index),
        width: stream.width(),
        data: data_bits(bench, stream),
        is_level: false,
        is_read_back: false,
    });
    let agents = bench.agents().map(|(index, memory)| Output {
        name: &memory.name,
        key: memory_key(index),
        width: memory.width + 32,
        data: 0..memory.width,
        is_level: false,
        is_read_back: true,
    });
    let levels = bench.levels.iter().map(|&port| bench.whole(port));
    streams.chain(agents).chain(levels.map(|bits| Output {
        name: &bench.ports[bits.port].name,
        key: field_key(bits),
        width: bits.width,
        data: 0..bits.width,
        is_level: true,
        is_read_back: false,
    }))
}

/// Where in a word of `stream` its data port is: the one named so, or else the widest.
pub(crate) fn data_bits(bench: &Bench, stream: &Stream) -> Range<usize> {
    let is_named_data = |bits: &Bits| {
        let name = bench.ports[bits.port].name.to_ascii_lowercase();
        ["data", "_d0", "_d1"].iter().any(|ending| name.ends_with(ending))
    };
    let mut low = 0;
    let fields = stream.payload.iter().map(|bits| {
        low += bits.width;
        (is_named_data(bits), low - bits.width..low)
    });
    fields.max_by_key(|(is_data, bits)| (*is_data, bits.len())).map_or(0..0, |(_, bits)| bits)
}
