//! What each input is fed: the user's words where there are any, and else seeded random ones.

use std::collections::BTreeMap;
use std::path::Path;

use kerf_constraints::{PortStimulus, Stimulus, WordFormat, nearest};
use num_bigint::BigUint;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use crate::bench::{Bench, Bits, Purpose};
use crate::error::Error;
use crate::testbench::field_key;
use crate::words;

/// A scalar may be a loop's bound, so a random one is kept small.
const LARGEST_RANDOM_SCALAR: u64 = 63;

/// Stimulus with its files read, which can be stored and used again.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Inputs {
    /// How many times the top is started, if the user said.
    pub starts: Option<u32>,
    /// How many words each input stream is offered, if the user said.
    pub words: Option<u64>,
    pub(crate) patience: Option<u64>,
    pub(crate) max_cycles: Option<u64>,
    /// The word counts of single streams, by name.
    pub(crate) limits: BTreeMap<String, u64>,
    /// The words of single fields in hexadecimal, by their key in the test bench.
    pub(crate) fields: BTreeMap<String, Vec<String>>,
}

impl Inputs {
    /// Reads the files that `stimulus` names, which are relative to `folder`.
    pub fn read(bench: &Bench, stimulus: &Stimulus, folder: &Path) -> Result<Self, Error> {
        let Stimulus { starts, words, patience, max_cycles, .. } = *stimulus;
        let mut inputs = Self { starts, words, patience, max_cycles, ..Self::default() };
        for (name, port) in &stimulus.ports {
            let (stream, fields) = find(bench, name)?;
            let values = values(name, port, fields.iter().map(|bits| bits.width).sum(), folder)?;
            let from_file = port.file.as_ref().map(|_| values.len() as u64);
            if let Some((asked, held)) = port.words.zip(from_file).filter(|(asked, held)| asked > held) {
                return Err(Error::stimulus(
                    format!("{name} is to get {asked} words, but its file holds {held}"),
                    "lower `words:`, or leave it out",
                ));
            }
            if let Some((stream, count)) = stream.zip(port.words.or(from_file)) {
                inputs
                    .limits
                    .entry(stream.to_owned())
                    .and_modify(|limit| *limit = count.min(*limit))
                    .or_insert(count);
            }
            let mut low = 0;
            for bits in fields.into_iter().filter(|_| !values.is_empty()) {
                let mask = (BigUint::from(1u8) << bits.width) - 1u8;
                inputs.fields.insert(
                    field_key(bits),
                    values.iter().map(|word| format!("{:x}", (word >> low) & &mask)).collect(),
                );
                low += bits.width;
            }
        }
        Ok(inputs)
    }

    /// The words of each field that the test bench does not make up itself.
    pub(crate) fn files(&self, bench: &Bench, seed: u64, starts: u32) -> BTreeMap<String, Vec<String>> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut files = self.fields.clone();
        for &(port, per_start) in &bench.scalars {
            let bits = bench.whole(port);
            let largest = LARGEST_RANDOM_SCALAR.min((1 << bits.width.min(32)) - 1);
            // A bit that is set once may be an enable.
            let least = u64::from(!per_start || largest > 1);
            let count = if per_start { starts as usize } else { 1 };
            let values = (0..count).map(|_| format!("{:x}", random.random_range(least..=largest))).collect();
            files.entry(field_key(bits)).or_insert(values).truncate(count);
        }
        files
    }
}

/// The fields that `name` means, and their stream: all of a stream's, one port of it, or a scalar.
fn find<'a>(bench: &'a Bench, name: &str) -> Result<(Option<&'a str>, Vec<Bits>), Error> {
    let port_name = |bits: &Bits| bench.ports[bits.port].name.as_str();
    let mut known = Vec::new();
    for (_, stream) in bench.all(Purpose::Input) {
        let owner = Some(stream.name.as_str());
        known.push((stream.name.as_str(), owner, stream.payload.clone()));
        known.extend(stream.payload.iter().map(|bits| (port_name(bits), owner, vec![*bits])));
    }
    known.extend(
        bench
            .scalars
            .iter()
            .map(|&(port, _)| bench.whole(port))
            .map(|bits| (port_name(&bits), None, vec![bits])),
    );
    if let Some((_, stream, fields)) = known.iter().find(|(known, ..)| *known == name) {
        return Ok((*stream, fields.clone()));
    }
    let names: Vec<_> = known.iter().map(|(name, ..)| *name).collect();
    let help = nearest(name, names.iter().copied()).map_or_else(
        || format!("the inputs are: {}", names.join(", ")),
        |near| format!("did you mean {near}?"),
    );
    Err(Error::stimulus(format!("the stimulus names {name}, which is no input of the design"), help))
}

fn values(name: &str, port: &PortStimulus, width: usize, folder: &Path) -> Result<Vec<BigUint>, Error> {
    match (&port.file, &port.value) {
        (None, None) => Ok(Vec::new()),
        _ if width == 0 => Err(Error::stimulus(format!("{name} carries no data"), "give it only `words:`")),
        (Some(file), _) => {
            words::read(&folder.join(file.to_string_lossy().replace('\\', "/")), port.format, width)
        }
        (_, Some(value)) => match words::parse(value, WordFormat::Decimal, width) {
            Ok(word) => Ok(vec![word]),
            Err(cause) => Err(Error::stimulus(
                format!("the value for {name}: {cause}"),
                "write a whole number such as 31, -1 or 0x1f",
            )),
        },
    }
}
