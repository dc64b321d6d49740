//! What memories hold at first, as the user gives it and as the test bench reads it.

use std::collections::BTreeMap;
use std::path::Path;

use kerf_constraints::{MemoryStimulus, Pattern};
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::Inputs;
use super::data::layout::Layout;
use super::data::{Data, Target};
use super::given::{constant, frame_ends};
use crate::error::Error;
use crate::ports::Bench;
use crate::ports::buses::{Access, Memory, bundle};
use crate::ports::keys::memory_key;
use crate::ports::types::Stated;
use crate::results::bus_width;

/// Of an element behind a bus, unless the user says.
const DEFAULT_BITS: usize = 32;

/// The contents of a memory, or of the region that a pointer names.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Contents {
    /// Of an element.
    pub bits: usize,
    /// The first elements in hexadecimal: once, or anew for each start in turn.
    pub elements: Vec<Vec<String>>,
    pub pattern: Option<Pattern>,
    pub value: Option<u64>,
    pub latency: Option<u32>,
}

/// What can be given contents.
#[derive(Clone, Copy)]
pub(crate) enum Holder {
    Memory(usize),
    Pointer,
    /// An array in a slave's registers, with the width of an element and their number.
    Array(usize, usize),
}

/// Each holder with its name.
pub(crate) fn holders(bench: &Bench) -> Vec<(&str, Holder)> {
    let pointers = bench.pointers.iter().map(|pointer| (&*pointer.name, Holder::Pointer));
    let memories =
        bench.memories.iter().enumerate().map(|(index, memory)| (&*memory.name, Holder::Memory(index)));
    let arguments = bench.slaves.iter().flat_map(|slave| slave.arguments());
    let arrays =
        arguments.filter_map(|array| Some((&*array.name, Holder::Array(array.width, array.elements?))));
    pointers.chain(memories).chain(arrays).collect()
}

/// The holder that `name` means, with its proper name. A memory also goes by its bundle, and by a pin that it drives.
pub(crate) fn holder<'a>(bench: &'a Bench, name: &str) -> Option<(&'a str, Holder)> {
    let is_called = |memory: &Memory| {
        let mut pins =
            memory.ports.iter().flat_map(|pins| ["word", "unread", "rdata"].map(|role| pins.get(role)));
        bundle(&memory.name) == name || pins.any(|pin| pin.is_some_and(|&pin| bench.ports[pin].name == name))
    };
    let alias = || {
        bench
            .memories
            .iter()
            .position(is_called)
            .map(|index| (&*bench.memories[index].name, Holder::Memory(index)))
    };
    holders(bench).into_iter().find(|(known, _)| *known == name).or_else(alias)
}

impl Contents {
    /// Reads what `given` says of `holder`, which is called `name`. Also returns its file, and how that was read.
    pub fn read(
        bench: &Bench,
        name: &str,
        holder: Holder,
        given: &MemoryStimulus,
        folder: &Path,
    ) -> Result<(Self, Option<(Data, Layout)>), Error> {
        let (fixed, room) = match holder {
            Holder::Array(width, elements) => (Some(width), Some(elements)),
            Holder::Memory(index) if !bench.memories[index].access.is_bus() => {
                let memory = &bench.memories[index];
                let address = memory.ports[0].get("address").map_or(0, |&pin| bench.ports[pin].width);
                (Some(memory.width), 1usize.checked_shl(address as u32))
            }
            _ => (None, None),
        };
        let (keys, mut bits) = (given.data(), given.bits.map(|bits| bits as usize).or(fixed));
        let stated = match holder {
            Holder::Memory(index) => bench.stated_for_memory(&bench.memories[index]),
            _ => bench.stated([name]),
        };
        let data = Data::read(
            &keys,
            folder,
            Target {
                name,
                widths: &[bits.unwrap_or(DEFAULT_BITS)],
                is_memory: true,
                stated: stated.map(|stated| stated.kind),
                has_frames_of_two: false,
            },
        )?;
        let has_values = data.as_ref().map_or(keys.kind.is_some(), |data| data.form.is_some());
        if has_values {
            bits = bits.or(keys.kind.or(stated.map(|stated| stated.kind)).map(bus_width));
        }
        let bits = bits.unwrap_or(DEFAULT_BITS);
        // Behind a bus, the numbers of a vector simply follow each other.
        let stated =
            stated.map(|stated| Stated { lanes: stated.lanes.filter(|_| fixed.is_some()), ..stated });
        let has_latency = matches!(holder, Holder::Memory(index) if !matches!(bench.memories[index].access, Access::Axi | Access::Agent));
        let refuse = |cause: &str, help: &str| Err(Error::stimulus(format!("{name}: {cause}"), help));
        if fixed.is_some_and(|width| width != bits) {
            return refuse(&format!("its words have {} bits", fixed.unwrap_or(0)), "leave out `bits:`");
        } else if fixed.is_none() && (bits < 8 || !bits.is_power_of_two()) {
            return refuse(
                &format!("an element of {bits} bits is not laid out in bytes"),
                "give `bits:` as 8, 16, 32, 64 and so on",
            );
        } else if given.pattern == Some(Pattern::Float) && !bits.is_multiple_of(32) {
            return refuse(
                "the pattern `float` needs elements of 32 bits or a multiple",
                "choose another pattern",
            );
        } else if given.latency.is_some() && !has_latency {
            return refuse("only a RAM has a `latency`, or the memory of an Avalon-MM host", "leave it out");
        }
        let typed = Layout::find(name, bits, &keys, stated)?;
        let layout = if has_values { typed } else { Layout::plain(bits) };
        let mut elements = Vec::new();
        if let Some(data) = &data {
            let words: Vec<_> = layout.words(data)?.iter().map(|word| format!("{word:x}")).collect();
            let (held, room) = (words.len(), room.unwrap_or(usize::MAX));
            // Rows that do not fit together are for one start each.
            let ends = if held > room { frame_ends(data, held, layout.lanes) } else { vec![held] };
            let starts = [0].into_iter().chain(ends.iter().copied());
            elements = starts.zip(&ends).map(|(start, &end)| words[start..end].to_vec()).collect();
            if elements.iter().any(|frame| frame.len() > room) || held > room && !bench.has_start() {
                return refuse(
                    &format!("its file holds {held} words, and it has room for {room}"),
                    "shorten the file",
                );
            }
        }
        let value = given.value.as_ref().map(|text| constant(name, text, bits.min(64), typed)).transpose()?;
        let value = value.and_then(|value| value.try_into().ok());
        let contents = Self { bits, elements, pattern: given.pattern, value, latency: given.latency };
        Ok((contents, data.map(|data| (data, layout))))
    }

    /// The elements for start number `start` as bytes, the lowest first, with `stride` bytes for each.
    pub fn bytes(&self, start: usize, stride: usize) -> Vec<u8> {
        let elements = self.elements.get(start % self.elements.len().max(1)).into_iter().flatten();
        let bytes = |element: &String| {
            let mut bytes = BigUint::parse_bytes(element.as_bytes(), 16).unwrap_or_default().to_bytes_le();
            bytes.resize(stride, 0);
            bytes
        };
        elements.flat_map(bytes).collect()
    }

    /// The style, element width and value that `kerf_bench_store` fills with.
    fn fill(&self) -> Option<String> {
        let (style, bits) = match self.pattern {
            Some(Pattern::Float) => (0, 32),
            Some(Pattern::Small) => (2, self.bits),
            Some(Pattern::Ramp) => (3, self.bits),
            Some(_) => (1, 32),
            None => self.value.map(|_| (4, self.bits))?,
        };
        Some(format!("{style} {:x} {:x}", bits.next_multiple_of(8), self.value.unwrap_or(0)))
    }
}

/// The lines of the files that fill the memories for `starts` starts, by the argument that names each.
pub(crate) fn files(
    bench: &Bench,
    inputs: &Inputs,
    starts: u32,
    is_shared: bool,
) -> BTreeMap<String, Vec<String>> {
    let mut files = BTreeMap::new();
    for (index, memory) in bench.memories.iter().enumerate() {
        let width = memory.width.div_ceil(8);
        let pointers: Vec<_> = inputs
            .pointers(bench)
            .filter(|(pointer, _)| memory.access.is_bus() && pointer.memory.is_none_or(|at| at == index))
            .collect();
        // What is given for a whole port stands at 0 and behind each pointer that has nothing of its own.
        let whole = inputs.contents.get(&memory.name);
        let regions = pointers.iter().filter_map(|&(pointer, base)| {
            let shared = whole.filter(|_| !inputs.fields.contains_key(&pointer.key));
            Some((inputs.contents.get(&pointer.name).or(shared)?, base, pointer.size))
        });
        let (mut fills, mut loads) = (Vec::new(), Vec::new());
        if memory.access == Access::Register {
            // It may be a flag that the design waits for.
            fills.extend(
                Contents { bits: 64, value: Some(1), ..Contents::default() }
                    .fill()
                    .map(|fill| format!("0 0 {fill}")),
            );
        }
        for (contents, base, size) in whole.map(|whole| (whole, 0, u64::MAX)).into_iter().chain(regions) {
            let [first, last] = [base, base.saturating_add(size - 1)].map(|byte| byte / width as u64);
            fills.extend(contents.fill().map(|fill| format!("{first:x} {last:x} {fill}")));
            for start in
                0..if inputs.is_recorded || contents.elements.len() > 1 { starts as usize } else { 1 }
            {
                let lead = vec![0; (base % width as u64) as usize];
                let bytes = [lead, contents.bytes(start, contents.bits.div_ceil(8))].concat();
                let words = bytes.chunks(width).map(BigUint::from_bytes_le).zip(0..);
                loads.extend(
                    words.map(|(word, at)| {
                        (start, format!("{start:x} {:x} {word:x}", first.wrapping_add(at)))
                    }),
                );
            }
        }
        if is_shared && memory.access == Access::Axi {
            // The patterns behind the other masters' pointers.
            let others =
                inputs.pointers(bench).filter(|(pointer, _)| pointer.memory.is_some_and(|at| at != index));
            fills.extend(others.filter_map(|(pointer, base)| {
                let [first, last] =
                    [base, base.saturating_add(pointer.size - 1)].map(|byte| byte / width as u64);
                Some(format!("{first:x} {last:x} {}", inputs.contents.get(&pointer.name)?.fill()?))
            }));
        }
        loads.sort_by_key(|&(start, _)| start);
        files.insert(memory_key(index) + "_fills", fills);
        files.insert(memory_key(index), loads.into_iter().map(|(_, line)| line).collect());
    }
    files.extend(is_shared.then(|| ("shared".to_owned(), shared_lines(bench, inputs))));
    files.retain(|_, lines| !lines.is_empty());
    files
}

/// The first contents of `kerf_bench_shared`: the files behind the pointers or, without any, those of the masters.
fn shared_lines(bench: &Bench, inputs: &Inputs) -> Vec<String> {
    let mut regions: Vec<_> = inputs.pointers(bench).map(|(pointer, base)| (&pointer.name, base)).collect();
    if regions.is_empty() {
        regions.extend(bench.masters().map(|memory| (&memory.name, 0)));
    }
    let mut entries = BTreeMap::<u64, ([u8; 8], u8)>::new();
    for (contents, base) in
        regions.into_iter().filter_map(|(name, base)| Some((inputs.contents.get(name)?, base)))
    {
        for (byte, offset) in contents.bytes(0, contents.bits.div_ceil(8)).into_iter().zip(0..) {
            let address = base.wrapping_add(offset);
            let (bytes, present) = entries.entry(address / 8).or_default();
            (bytes[address as usize % 8], *present) = (byte, *present | 1 << (address % 8));
        }
    }
    let line = |(key, (bytes, present))| format!("0 {key:x} {present:x}{:016x}", u64::from_le_bytes(bytes));
    entries.into_iter().map(line).collect()
}
