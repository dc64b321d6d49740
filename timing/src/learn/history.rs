//! The transfers on one handshake, in a few bytes for each change of rhythm.

/// The time of what never happened.
pub(crate) const NEVER: u64 = u64::MAX;

/// The cycles of a block in the log, as `kerf_bench_waves` writes it.
const BLOCK_CYCLES: u64 = 32;
/// A peak is the most words in a stretch of this many cycles, which is about a credit's round trip.
const PEAK_CYCLES: u64 = 128;

/// Rows of small numbers, where a row that repeats is stored once.
#[derive(Clone, Debug)]
pub(crate) struct Tape<const N: usize> {
    bytes: Vec<u8>,
    last: [u64; N],
    repeats: u64,
}

impl<const N: usize> Default for Tape<N> {
    fn default() -> Self {
        Self { bytes: Vec::new(), last: [0; N], repeats: 0 }
    }
}

impl<const N: usize> Tape<N> {
    pub fn push(&mut self, row: [u64; N], times: u64) {
        if row != self.last && self.repeats > 0 {
            // Most rows come once, so the first number has a bit that says whether a count follows.
            let (mut head, repeats) = (self.last, std::mem::take(&mut self.repeats));
            head[0] = head[0] << 1 | u64::from(repeats > 1);
            for mut number in head.into_iter().chain((repeats > 1).then_some(repeats)) {
                while number >= 0x80 {
                    self.bytes.push(number as u8 | 0x80);
                    number >>= 7;
                }
                self.bytes.push(number as u8);
            }
        }
        (self.last, self.repeats) = (row, self.repeats.saturating_add(times));
    }

    pub fn rows(&self) -> Rows<'_, N> {
        Rows { bytes: &self.bytes, tail: Some((self.last, self.repeats)), row: [0; N], left: 0 }
    }
}

#[derive(Clone)]
pub(crate) struct Rows<'a, const N: usize> {
    bytes: &'a [u8],
    tail: Option<([u64; N], u64)>,
    row: [u64; N],
    left: u64,
}

impl<const N: usize> Rows<'_, N> {
    /// How often the last row is sure to come again.
    pub fn repeats(&self) -> u64 {
        self.left
    }

    pub fn skip_repeats(&mut self, count: u64) {
        self.left -= count;
    }

    fn number(&mut self) -> u64 {
        let (mut number, mut shift) = (0, 0);
        while let Some((&byte, rest)) = self.bytes.split_first() {
            (self.bytes, number, shift) = (rest, number | u64::from(byte & 0x7f) << shift, shift + 7);
            if byte < 0x80 {
                break;
            }
        }
        number
    }
}

impl<const N: usize> Iterator for Rows<'_, N> {
    type Item = [u64; N];

    #[inline]
    fn next(&mut self) -> Option<[u64; N]> {
        while self.left == 0 {
            if self.bytes.is_empty() {
                (self.row, self.left) = self.tail.take()?;
            } else {
                self.row = std::array::from_fn(|_| self.number());
                self.left = if self.row[0] & 1 == 1 { self.number() } else { 1 };
                self.row[0] >>= 1;
            }
        }
        self.left -= 1;
        Some(self.row)
    }
}

/// One word. The last of a run may have been offered and never taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Transfer {
    /// Since when the valid, and the ready, had been high for it.
    pub offered: [u64; 2],
    pub moved: u64,
}

impl Transfer {
    pub const NONE: Self = Self { offered: [NEVER; 2], moved: NEVER };
}

/// The transfers on one handshake, as a run logged them.
#[derive(Clone, Debug)]
pub struct History {
    /// For each word, the idle cycles before it, and how long the valid and the ready waited for it.
    tape: Tape<3>,
    pub(crate) words: u64,
    /// The cycle after the last word.
    pub(crate) end: u64,
    /// The next word, so far.
    pub(crate) open: Transfer,
    /// The block of the log that holds from cycle `known` on.
    block: u64,
    known: u64,
    /// The present stretch, its words, and the most of any.
    stretch: [u64; 3],
}

impl Default for History {
    fn default() -> Self {
        Self {
            tape: Tape::default(),
            words: 0,
            end: 0,
            open: Transfer::NONE,
            block: 0,
            known: 0,
            stretch: [0; 3],
        }
    }
}

impl History {
    /// Takes block number `number` of the log. The last one held until then.
    pub fn record(&mut self, number: u64, block: u64) {
        self.close(number.saturating_mul(BLOCK_CYCLES));
        self.block = block;
    }

    /// Takes it that the last block held until cycle `until`.
    pub fn close(&mut self, until: u64) {
        let is_steady = self.block == self.block.rotate_left(2) && self.block != u64::MAX;
        while self.known < until {
            let (now, levels) = (self.known, self.block >> (2 * (self.known % BLOCK_CYCLES)));
            self.open.offered = [0, 1].map(|side| match levels >> side & 1 {
                0 => NEVER,
                _ => self.open.offered[side].min(now),
            });
            self.known = if is_steady { until } else { now + 1 };
            if levels & 3 == 3 {
                let [valid, ready] = self.open.offered.map(|since| now - since);
                self.tape.push([now - self.end, valid, ready], 1);
                (self.words, self.end, self.open) = (self.words + 1, now + 1, Transfer::NONE);
                let [stretch, words, most] = self.stretch;
                let words = if stretch == now / PEAK_CYCLES { words + 1 } else { 1 };
                self.stretch = [now / PEAK_CYCLES, words, most.max(words)];
            }
        }
    }

    /// Whether a word moved in each cycle from the first word to the end of the run.
    pub(crate) fn is_unbroken(&self) -> bool {
        self.end == self.known
            && self.transfers().next().is_some_and(|first| first.moved + self.words == self.end)
    }

    /// The words a cycle while it was busiest.
    pub(crate) fn peak_rate(&self) -> f64 {
        self.stretch[2] as f64 / PEAK_CYCLES as f64
    }

    pub(crate) fn cursor(&self) -> Cursor<'_> {
        let (rows, next) = (self.tape.rows(), Transfer::NONE);
        let mut cursor = Cursor { rows, open: self.open, passed: 0, end: 0, next };
        cursor.load();
        cursor
    }

    /// The words that moved.
    pub(crate) fn transfers(&self) -> impl Iterator<Item = Transfer> {
        let mut cursor = self.cursor();
        std::iter::from_fn(move || Some(cursor.next).filter(|_| cursor.step()))
    }
}

/// A place between two words of a [`History`].
#[derive(Clone)]
pub(crate) struct Cursor<'a> {
    rows: Rows<'a, 3>,
    open: Transfer,
    /// The words before it, and the cycle after the last of them.
    pub passed: u64,
    pub end: u64,
    pub next: Transfer,
}

impl Cursor<'_> {
    #[inline]
    fn load(&mut self) {
        self.next = self.rows.next().map_or(self.open, |[idle, valid, ready]| {
            let moved = self.end + idle;
            Transfer { offered: [moved - valid, moved - ready], moved }
        });
    }

    /// Passes the next word, unless it never moved.
    #[inline]
    pub fn step(&mut self) -> bool {
        let has_moved = self.next.moved != NEVER;
        if has_moved {
            (self.passed, self.end) = (self.passed + 1, self.next.moved + 1);
            self.load();
        }
        has_moved
    }

    /// Passes the words that moved before `cycle`.
    #[inline]
    pub fn seek(&mut self, cycle: u64) {
        while self.next.moved < cycle {
            self.step();
        }
    }
}
