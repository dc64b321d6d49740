//! What a run wrote to one memory, address by address, whatever the order among addresses.

use std::collections::BTreeMap;

use super::{Trace, UNKNOWN, agrees, bit, hex};
use crate::ports::Bench;
use crate::ports::keys::{host_key, memory_key};

pub(crate) const ADDRESS_DIGITS: usize = 16;

/// The writes to a memory, or the results that were read from a slave.
pub(crate) struct Scoreboard<'a> {
    pub name: &'a str,
    /// Of each port's log.
    pub keys: Vec<String>,
    /// Of a word.
    pub bytes: usize,
    /// Whether its users count addresses in bytes, and not in words.
    counts_bytes: bool,
    pub is_memory: bool,
}

/// One byte of one write: the word's address, the byte's place in it, and its two digits.
type Entry = ((u64, usize), [u8; 2]);

impl Bench {
    /// One for each memory, and then one for each slave.
    pub(crate) fn scoreboards(&self) -> Vec<Scoreboard<'_>> {
        let memories = self.memories.iter().enumerate().map(|(index, memory)| Scoreboard {
            name: &memory.name,
            keys: (0..memory.ports.len()).map(|port| format!("{}_{port}", memory_key(index))).collect(),
            bytes: memory.width.div_ceil(8),
            counts_bytes: memory.access.is_bus(),
            is_memory: true,
        });
        let slaves = self.slaves.iter().enumerate().map(|(index, slave)| Scoreboard {
            name: &slave.name,
            keys: vec![format!("{}_0", host_key(index))],
            bytes: slave.width / 8,
            counts_bytes: true,
            is_memory: false,
        });
        memories.chain(slaves).collect()
    }
}

impl Scoreboard<'_> {
    /// Each write with its cycle, but for those that only repeat their port's last.
    pub fn writes<'t>(&self, trace: &'t Trace) -> Vec<(u64, &'t [u8])> {
        let mut all = Vec::new();
        for words in self.keys.iter().map(|key| trace.words(key)) {
            let mut writes: Vec<_> = words.cycles.iter().copied().zip(words.iter()).collect();
            writes.dedup_by_key(|(_, write)| *write);
            all.extend(writes);
        }
        all.sort_by_key(|&(cycle, _)| cycle);
        all
    }

    /// The data of `write`, where a byte that was not written is 0.
    pub fn data<'t>(&self, write: &'t [u8]) -> &'t [u8] {
        &write[write.len() - 2 * self.bytes..]
    }

    /// Every byte that was written, by place and then by time.
    fn history(&self, trace: &Trace) -> Vec<Entry> {
        let mut entries = Vec::new();
        for (_, write) in self.writes(trace) {
            let (address, rest) = write.split_at(ADDRESS_DIGITS);
            let (strobes, data) = rest.split_at(rest.len() - 2 * self.bytes);
            let address = u64::from_str_radix(&hex(address), 16).unwrap_or(u64::MAX);
            let bytes = data.rchunks(2).enumerate().filter(|&(lane, _)| bit(strobes, lane) != Some(false));
            entries.extend(bytes.map(|(lane, digits)| ((address, lane), [digits[0], digits[1]])));
        }
        entries.sort_by_key(|&(place, _)| place);
        entries.dedup();
        entries
    }

    /// The words that `trace` left behind, by address. A byte that was never written is unknown.
    pub fn contents(&self, trace: &Trace) -> BTreeMap<u64, Vec<u8>> {
        let mut words = BTreeMap::new();
        for ((address, lane), digits) in self.history(trace) {
            let word = words.entry(address).or_insert_with(|| vec![UNKNOWN; 2 * self.bytes]);
            word[2 * (self.bytes - 1 - lane)..][..2].copy_from_slice(&digits);
        }
        words
    }

    /// Those words as `$readmemh` reads them.
    pub fn to_hex(&self, trace: &Trace) -> String {
        let mut next = 0;
        let line = |(address, word): (u64, Vec<u8>)| {
            let jump = if address == next { String::new() } else { format!("@{address:x}\n") };
            next = address.wrapping_add(1);
            format!("{jump}{}\n", hex(&word))
        };
        self.contents(trace).into_iter().map(line).collect()
    }

    pub fn place(&self, address: u64) -> String {
        if self.counts_bytes {
            format!("address {:#x}", address.wrapping_mul(self.bytes as u64))
        } else {
            format!("address {address}")
        }
    }

    /// The lowest address that was given other values in `found` than in `expected`. Unless both runs came
    /// `to_rest`, one of them may lack the last writes.
    pub fn difference(&self, expected: &Trace, found: &Trace, to_rest: bool) -> Option<String> {
        let histories = [expected, found].map(|trace| self.history(trace));
        let [unsplit, split] = histories.each_ref().map(|history| {
            history
                .chunk_by(|a, b| a.0 == b.0)
                .map(|values| (values[0].0, values))
                .collect::<BTreeMap<_, _>>()
        });
        let differs = |place: &&(u64, usize)| {
            let [unsplit, split] =
                [&unsplit, &split].map(|side| side.get(place).copied().unwrap_or_default());
            match (unsplit.last(), split.last()) {
                // Unknown values cannot be told from each other, so they cannot be counted either.
                (Some(last), Some(other))
                    if unsplit
                        .iter()
                        .any(|(_, digits)| !agrees(&[0, 0], &digits.map(|digit| digit & UNKNOWN))) =>
                {
                    to_rest && !agrees(&last.1, &other.1)
                }
                _ => {
                    unsplit.iter().zip(split).any(|(a, b)| a != b) || to_rest && unsplit.len() != split.len()
                }
            }
        };
        let &(address, _) =
            [&unsplit, &split].into_iter().filter_map(|side| side.keys().find(differs)).min()?;
        let [unsplit, split] = [expected, found].map(|trace| self.values_at(trace, address));
        let index = unsplit.iter().zip(&split).take_while(|(unsplit, split)| agrees(unsplit, split)).count();
        let [unsplit, split] = [unsplit, split]
            .map(|values| values.get(index).map_or("nothing".to_owned(), |word| format!("0x{}", hex(word))));
        let which = if index == 0 { String::new() } else { format!(", after {index} values that agree") };
        Some(format!(
            "{} differs at {}{which}: {unsplit} unsplit, {split} split",
            self.name,
            self.place(address)
        ))
    }

    fn values_at<'t>(&self, trace: &'t Trace, address: u64) -> Vec<&'t [u8]> {
        let digits = format!("{address:016x}");
        let writes =
            self.writes(trace).into_iter().filter(|(_, write)| hex(&write[..ADDRESS_DIGITS]) == digits);
        let mut values: Vec<_> = writes.map(|(_, write)| self.data(write)).collect();
        values.dedup();
        values
    }
}
