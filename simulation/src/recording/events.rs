//! Reads what `kerf_bench_cut_recorder` wrote of one channel.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use num_bigint::BigUint;

use crate::ports::keys::cut_key;

/// The cycle of what never happened.
pub(super) const NEVER: u64 = u64::MAX;

/// One word of a channel.
#[derive(Clone, Debug)]
pub(super) struct Event {
    /// The starts that the top had been offered by then.
    pub starts: u64,
    /// The cycles in which it was first offered, and in which it was taken.
    pub offered: u64,
    pub taken: u64,
    /// In hexadecimal.
    pub word: String,
    pub unknown: String,
}

impl Event {
    /// One that carries `number`.
    pub fn carrying(&self, number: u64) -> Self {
        Self { word: format!("{number:x}"), unknown: "0".to_owned(), ..*self }
    }

    /// Whether `other` has the same lowest `width` bits, as far as they are known here.
    pub fn agrees_with(&self, other: &Self, width: usize) -> bool {
        let bits = |text: &String| BigUint::parse_bytes(text.as_bytes(), 16).unwrap_or_default();
        (&self.word, &self.unknown) == (&other.word, &other.unknown) || {
            let (wrong, unknown) =
                ((bits(&self.word) ^ bits(&other.word)) | bits(&other.unknown), bits(&self.unknown));
            (0..width as u64).all(|bit| !wrong.bit(bit) || unknown.bit(bit))
        }
    }

    fn parse(line: &str) -> Option<Self> {
        let mut parts = line.split(' ');
        let mut number = || parts.next()?.parse().ok();
        let (starts, offered, taken) = (number()?, number()?, number()?);
        let mut hex = || parts.next().filter(|part| part.bytes().all(|digit| digit.is_ascii_hexdigit()));
        Some(Self { starts, offered, taken, word: hex()?.to_owned(), unknown: hex()?.to_owned() })
    }
}

/// The words of channel number `channel` in `folder`. They are read as they are needed, since a long run has many.
pub(super) fn events(
    folder: &Path,
    channel: usize,
) -> io::Result<impl Iterator<Item = io::Result<Event>> + use<>> {
    let path = folder.join(cut_key(channel));
    let lines = (1..).zip(BufReader::new(File::open(&path)?).lines());
    Ok(lines.map(move |(number, line): (u64, _)| {
        Event::parse(&line?)
            .ok_or_else(|| io::Error::other(format!("{}:{number} is damaged", path.display())))
    }))
}
