//! Hands a run to the timing model.

use kerf_timing::{HandshakeGraph, Model, Recording, Timing};

use super::Trace;
use super::speed::{is_burst, warm_up};
use crate::ports::{Bench, Purpose};

/// The model of the run `trace`. None if no word leaves the design by a handshake.
pub(crate) fn learn(bench: &Bench, graph: HandshakeGraph, trace: &Trace, timing: Timing) -> Option<Model> {
    let rank = |port: usize| {
        let stream = bench.streams.iter().find(|stream| stream.valid.port == port);
        let mut pins = bench.memories.iter().flat_map(|memory| &memory.ports).flatten();
        let is_write = pins.any(|(role, &pin)| pin == port && matches!(&**role, "wvalid" | "write"));
        match stream {
            Some(stream) if stream.purpose == Purpose::Output => 2 + u8::from(stream.ready.is_some()),
            Some(_) => 1,
            None => 3 * u8::from(is_write),
        }
    };
    let recording = Recording {
        histories: &trace.histories,
        origin: trace.count("wave_origin"),
        timing,
        is_burst: is_burst(bench, trace),
        rank: &rank,
        warm_up: &|words| warm_up(bench, trace, words as usize) as u64,
    };
    Model::learn(graph, &recording)
}
