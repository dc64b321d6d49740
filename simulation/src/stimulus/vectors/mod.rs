//! The inputs and outputs that Vivado or Vitis HLS recorded when it ran the design's C test bench.

mod file;

use std::collections::BTreeMap;
use std::path::PathBuf;

use kerf_constraints::Diagnostic;
use kerf_netlist::Design;
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::contents::Contents;
use super::{Inputs, data};
use crate::ports::buses::{Access, bundle};
use crate::ports::keys::{field_key, stream_key};
use crate::ports::{Bench, Bits, Purpose, Stream};
use crate::trace::{Trace, bit};

const FOLDER: &str = "sim/tv/cdatafile";

/// Words in hexadecimal, for each transaction.
type Recording = Vec<Vec<String>>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Vectors {
    pub transactions: u32,
    /// By the key of an input field or a scalar.
    fields: BTreeMap<String, Recording>,
    contents: BTreeMap<String, Contents>,
    /// By the key of an output field, or the name of a memory.
    outputs: BTreeMap<String, Recording>,
}

struct Folder<'a> {
    path: PathBuf,
    top: &'a str,
}

impl Folder<'_> {
    /// The first of `names` that has a file going `way`. An HLS tool adds `_r` to a name that Verilog reserves.
    fn read(&self, way: &str, names: &[&str], width: usize) -> Result<Option<Recording>, String> {
        let names = names.iter().flat_map(|name| {
            [(*name).to_owned(), name.replacen("_r_", "_", 1), name.trim_end_matches("_r").to_owned()]
        });
        let mut files = names.map(|name| format!("c.{}.autotv{way}_{name}.dat", self.top));
        let Some(name) = files.find(|name| self.path.join(name).is_file()) else { return Ok(None) };
        let all =
            data::bytes(&self.path.join(&name)).ok().and_then(|bytes| file::transactions(&bytes, width));
        let all = all.filter(|all| !all.is_empty()).ok_or(format!("{name} cannot be read"))?;
        Ok(Some(all.iter().map(|words| words.iter().map(|word| format!("{word:x}")).collect()).collect()))
    }

    /// A part of an AXI4-Stream word is named after its member in C, such as `in_V_last_V` for `in_TLAST`.
    fn field(
        &self,
        way: &str,
        bench: &Bench,
        stream: &Stream,
        bits: Bits,
    ) -> Result<Option<Recording>, String> {
        let (port, stem) = (&bench.ports[bits.port].name, &stream.name);
        let member = port.rsplit_once("_T").map(|(_, member)| member.to_lowercase());
        let forms = member.iter().flat_map(|member| {
            ["V_{}_V", "{}_V", "V_{}", "{}"].map(|form| format!("{stem}_{}", form.replace("{}", member)))
        });
        let forms: Vec<_> = forms.collect();
        let whole = (stream.payload.len() == 1).then_some(&**stem);
        self.read(
            way,
            &forms.iter().map(|form| &**form).chain([&**port]).chain(whole).collect::<Vec<_>>(),
            bits.width,
        )
    }
}

impl Vectors {
    /// The vectors in the design's solution, if it has any, or why they are of no use.
    pub fn find(design: &Design, bench: &Bench) -> Option<Result<Self, String>> {
        let path = design.roots().iter().map(|root| root.join(FOLDER)).find(|path| path.is_dir())?;
        Some(Self::read(&Folder { path, top: &design.netlist.top }, bench))
    }

    fn read(folder: &Folder, bench: &Bench) -> Result<Self, String> {
        let mut vectors = Self::default();
        let absent = |name: &str| format!("there are none for {name}");
        for (stream, &bits) in
            bench.streams.iter().flat_map(|stream| stream.payload.iter().map(move |bits| (stream, bits)))
        {
            if stream.is_driven() {
                let recording = folder.field("in", bench, stream, bits)?;
                vectors
                    .fields
                    .insert(field_key(bits), recording.ok_or_else(|| absent(&bench.ports[bits.port].name))?);
            } else {
                vectors
                    .outputs
                    .extend(folder.field("out", bench, stream, bits)?.map(|words| (field_key(bits), words)));
            }
        }
        let masters = bench.memories.iter().filter(|memory| memory.access == Access::Axi).count();
        let pointers: Vec<_> = bench.pointers.iter().filter(|pointer| pointer.is_likely).collect();
        for setting in bench.settings() {
            // A pointer that has a port to itself points at the first word.
            let is_alone =
                pointers.len() <= masters && pointers.iter().any(|pointer| pointer.key == setting.key);
            let recording =
                folder.read("in", &[setting.name, setting.name.trim_end_matches("_i")], setting.width)?;
            let recording = recording.or(is_alone.then(|| vec![vec!["0".to_owned()]]));
            vectors.fields.insert(setting.key, recording.ok_or_else(|| absent(setting.name))?);
        }
        let memories = bench.memories.iter().map(|memory| {
            (
                &*memory.name,
                memory.width,
                memory.ports.iter().any(|pins| pins.contains_key("word") || pins.contains_key("rdata")),
            )
        });
        let arrays = bench
            .slaves
            .iter()
            .flat_map(|slave| slave.arguments())
            .filter(|argument| argument.elements.is_some());
        for (name, bits, is_read) in
            memories.chain(arrays.map(|array| (&*array.name, array.width, array.is_input)))
        {
            let recording = folder.read("out", &[bundle(name)], bits)?;
            match folder.read("in", &[bundle(name)], bits)? {
                Some(elements) => drop(
                    vectors
                        .contents
                        .insert(name.to_owned(), Contents { bits, elements, ..Contents::default() }),
                ),
                None if is_read && recording.is_none() => return Err(absent(name)),
                None => {}
            }
            vectors.outputs.extend(recording.map(|words| (name.to_owned(), words)));
        }
        let inputs =
            vectors.fields.values().chain(vectors.contents.values().map(|contents| &contents.elements));
        vectors.transactions = inputs.map(Vec::len).max().ok_or_else(|| absent("any input"))? as u32;
        Ok(vectors)
    }

    /// `inputs` with the first `starts` transactions, which begin again when they run out.
    pub fn apply(&self, bench: &Bench, inputs: &Inputs, starts: u32) -> Inputs {
        let words = |recording: &Recording| {
            recording.iter().cycle().take(starts as usize).flatten().cloned().collect::<Vec<_>>()
        };
        let fields: BTreeMap<_, _> =
            self.fields.iter().map(|(key, recording)| (key.clone(), words(recording))).collect();
        let limits = bench.all(Purpose::Input).filter_map(|(_, stream)| {
            Some((stream.name.clone(), fields.get(&field_key(*stream.payload.first()?))?.len() as u64))
        });
        let Inputs { patience, max_cycles, .. } = *inputs;
        let contents = self.contents.clone();
        Inputs {
            limits: limits.collect(),
            fields,
            contents,
            patience,
            max_cycles,
            is_recorded: true,
            ..Inputs::default()
        }
    }

    /// What to tell the user of `trace`, a run of the first `starts` transactions.
    pub fn account(&self, bench: &Bench, trace: &Trace, starts: u32) -> Diagnostic {
        let mut checked = Vec::new();
        for (index, stream) in bench.streams.iter().enumerate() {
            let mut low = 0;
            for bits in &stream.payload {
                // AXI4-Stream pads a word to whole bytes, with its sign if it has one.
                let is_padded = bench.ports[bits.port].name.ends_with("TDATA");
                let recorded = self.outputs.get(&field_key(*bits)).into_iter().flatten().flatten();
                let pairs = trace.words(&stream_key(index)).iter().zip(recorded).enumerate();
                let width = if is_padded { bits.width.saturating_sub(7) } else { bits.width };
                checked.extend(pairs.map(|(at, (word, hex))| {
                    (!is_same(word, low, width, hex)).then(|| format!("{} at word {at}", stream.name))
                }));
                low += bits.width;
            }
        }
        // Memory shows only what the last start left.
        let dones =
            bench.find(Purpose::Done).map_or(starts as usize, |done| trace.words(&stream_key(done)).len());
        for (scoreboard, memory) in bench.scoreboards().iter().zip(&bench.memories) {
            let Some(last) = self.outputs.get(scoreboard.name).and_then(|all| all.get(dones.checked_sub(1)?))
            else {
                continue;
            };
            checked.extend(scoreboard.contents(trace).iter().filter_map(|(&address, word)| {
                let is_same = is_same(word, 0, memory.width, last.get(address as usize)?);
                Some((!is_same).then(|| format!("{} at {}", scoreboard.name, scoreboard.place(address))))
            }));
        }
        let source = format!("the stimulus is the HLS tool's co-simulation vectors in {FOLDER}");
        let outcome = match (checked.len(), checked.into_iter().flatten().next()) {
            (_, Some(place)) => {
                let message = format!(
                    "{source}, but the unsplit design does not give the outputs recorded with them: first in {place}"
                );
                return Diagnostic::warning(
                    "vectors-differ",
                    message,
                    "check that they were recorded from this Verilog",
                );
            }
            (0, _) => "no output could be held against them".to_owned(),
            (count, _) => format!("{count} outputs of the unsplit design are as recorded there"),
        };
        Diagnostic::note(
            "vectors-used",
            format!("{source}, and {outcome}"),
            "`vectors: false` turns them off",
        )
    }
}

/// Whether the known ones among `width` bits of `word`, from `low` up, are those of `hex`.
fn is_same(word: &[u8], low: usize, width: usize, hex: &str) -> bool {
    let recorded = BigUint::parse_bytes(hex.as_bytes(), 16).unwrap_or_default();
    (0..width).all(|index| bit(word, low + index).is_none_or(|value| value == recorded.bit(index as u64)))
}
