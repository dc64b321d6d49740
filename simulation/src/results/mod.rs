//! The design's outputs as numbers: written in the form of the user's data, and held against the values that they expect.

pub(crate) mod expected;
mod files;

use kerf_constraints::NumberType;

use crate::ports::buses::Access;
use crate::ports::keys::stream_key;
use crate::ports::sidebands::Sideband;
use crate::ports::types::{Stated, parts_of};
use crate::ports::{Bench, Stream};
use crate::stimulus::Inputs;
use crate::stimulus::data::layout::Layout;
use crate::stimulus::data::number::Number;
use crate::trace::{Trace, bit};
pub(crate) use files::files;

/// Of a memory, only the bytes before this one are read as numbers.
const MAX_BYTES: u64 = 1 << 26;
/// Of an element behind a bus, if nothing says.
const DEFAULT_BITS: usize = 32;

/// Where some results are.
enum Source<'a> {
    /// These streams give the words in turn.
    Streams(Vec<(usize, &'a Stream)>),
    Ram(usize),
    /// Bytes behind these buses, from an address or else from the lowest that was written.
    Bytes(Vec<usize>, Option<(u64, u64)>),
}

/// An output stream, an argument that HLS has divided into several, a memory, or what a pointer points at.
struct Outlet<'a> {
    name: &'a str,
    source: Source<'a>,
    stated: Option<Stated>,
}

/// What an outlet gave. A number with an unknown bit is none.
struct Values {
    numbers: Vec<Option<Number>>,
    /// Where its frames end, if it marks them.
    frame_ends: Vec<usize>,
}

fn streams(bench: &Bench) -> Vec<(usize, &Stream)> {
    bench.streams.iter().enumerate().filter(|(_, stream)| !stream.is_driven() && stream.width() > 0).collect()
}

/// Every outlet, but for the arguments that are divided.
fn outlets<'a>(bench: &'a Bench, inputs: &Inputs) -> Vec<Outlet<'a>> {
    let streams = streams(bench).into_iter().map(|(index, stream)| Outlet {
        name: &stream.name,
        source: Source::Streams(vec![(index, stream)]),
        stated: bench.stated_for(stream),
    });
    let buses = || (0..bench.memories.len()).filter(|&index| bench.memories[index].access.is_bus());
    let pointers = inputs.pointers(bench).map(|(pointer, base)| Outlet {
        name: &pointer.name,
        source: Source::Bytes(buses().collect(), Some((base, pointer.size))),
        stated: bench.stated([&*pointer.name]),
    });
    let served = bench
        .memories
        .iter()
        .enumerate()
        .filter(|(_, memory)| !matches!(memory.access, Access::Agent | Access::AgentRegisters));
    let memories = served.map(|(index, memory)| Outlet {
        name: &memory.name,
        source: if memory.access.is_bus() { Source::Bytes(vec![index], None) } else { Source::Ram(index) },
        stated: bench.stated_for_memory(memory),
    });
    streams.chain(pointers).chain(memories).collect()
}

impl<'a> Outlet<'a> {
    /// The one that the user calls `name`, which may also be a stream's data port or a bus's bundle.
    fn named(bench: &'a Bench, inputs: &Inputs, name: &'a str) -> Option<Self> {
        let is_called = |outlet: &Outlet| match &outlet.source {
            _ if outlet.name == name => true,
            Source::Streams(all) => {
                bench.data_fields(all[0].1).any(|(_, bits)| bench.ports[bits.port].name == name)
            }
            _ => crate::ports::buses::bundle(outlet.name) == name,
        };
        outlets(bench, inputs).into_iter().find(is_called).or_else(|| {
            let all = streams(bench);
            let parts: Vec<_> = parts_of(name, all.iter().map(|(_, stream)| &*stream.name))
                .into_iter()
                .map(|part| all[part])
                .collect();
            let first =
                parts.first().filter(|first| parts.iter().all(|part| part.1.width() == first.1.width()))?;
            Some(Self { name, stated: bench.stated_for(first.1), source: Source::Streams(parts) })
        })
    }

    /// Of one of its words. Behind a bus, that is one number of `kind`.
    fn width(&self, bench: &Bench, kind: Option<NumberType>) -> usize {
        match &self.source {
            Source::Streams(all) => bench.data_fields(all[0].1).map(|(_, bits)| bits.width).sum(),
            Source::Ram(index) => bench.memories[*index].width,
            Source::Bytes(..) => {
                kind.or(self.stated.map(|stated| stated.kind)).map_or(DEFAULT_BITS, bus_width)
            }
        }
    }

    fn values(&self, bench: &Bench, trace: &Trace, layout: Layout) -> Values {
        let numbers = match &self.source {
            Source::Streams(all) => return of_streams(bench, trace, all, layout),
            Source::Ram(index) => {
                let scoreboard = &bench.scoreboards()[*index];
                let words = scoreboard.contents(trace);
                let count = words
                    .keys()
                    .rfind(|&&address| address < MAX_BYTES / scoreboard.bytes as u64)
                    .map_or(0, |last| last + 1);
                let word = |address| words.get(&address);
                (0..count).map(word).flat_map(|word| layout.decode(move |at| bit(word?, at))).collect()
            }
            Source::Bytes(buses, region) => {
                let bytes = written_bytes(bench, trace, buses, *region);
                let size = self.width(bench, Some(layout.kind)) / 8;
                bytes
                    .chunks(size)
                    .flat_map(|word| layout.decode(|at| bit(word.get(at / 8)?.as_ref()?, at % 8)))
                    .collect()
            }
        };
        Values { numbers, frame_ends: Vec::new() }
    }
}

/// The bits that a number of `kind` takes in memory.
pub(crate) fn bus_width(kind: NumberType) -> usize {
    kind.width().next_power_of_two().max(8)
}

fn of_streams(bench: &Bench, trace: &Trace, all: &[(usize, &Stream)], layout: Layout) -> Values {
    let parts: Vec<_> = all
        .iter()
        .map(|&(index, stream)| {
            let places: Vec<_> =
                bench.data_fields(stream).flat_map(|(low, bits)| low..low + bits.width).collect();
            (trace.words(&stream_key(index)), places)
        })
        .collect();
    let last = all[0].1.fields().find(|&(_, bits)| bench.sideband(all[0].1, bits) == Some(Sideband::Last));
    let mut values = Values { numbers: Vec::new(), frame_ends: Vec::new() };
    for index in 0..parts.iter().map(|(words, _)| words.len()).max().unwrap_or(0) {
        for (words, places) in &parts {
            let word = (index < words.len()).then(|| words.get(index));
            values.numbers.extend(layout.decode(|at| bit(word?, places[at])));
        }
        if last
            .is_some_and(|(low, _)| index < parts[0].0.len() && bit(parts[0].0.get(index), low) == Some(true))
        {
            values.frame_ends.push(values.numbers.len());
        }
    }
    values
}

/// The two digits of each byte of `region`, up to the last that was written through one of `buses`.
fn written_bytes(
    bench: &Bench,
    trace: &Trace,
    buses: &[usize],
    region: Option<(u64, u64)>,
) -> Vec<Option<[u8; 2]>> {
    let (scoreboards, mut written) = (bench.scoreboards(), Vec::new());
    for scoreboard in buses.iter().map(|&index| &scoreboards[index]) {
        for (address, word) in scoreboard.contents(trace) {
            let first = address.wrapping_mul(scoreboard.bytes as u64);
            let bytes =
                word.rchunks(2).zip(0..).filter(|(digits, _)| (0..8).any(|at| bit(digits, at).is_some()));
            written.extend(bytes.map(|(digits, lane)| (first.wrapping_add(lane), [digits[0], digits[1]])));
        }
    }
    let lowest = written.iter().map(|byte| byte.0).min().unwrap_or(0);
    let (base, size) = region.unwrap_or((lowest, MAX_BYTES));
    let mut bytes = Vec::new();
    for (address, digits) in written {
        if let Some(place) = address.checked_sub(base).filter(|&place| place < size.min(MAX_BYTES)) {
            bytes.resize(bytes.len().max(place as usize + 1), None);
            bytes[place as usize] = Some(digits);
        }
    }
    bytes
}
