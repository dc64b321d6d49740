//! Seeded random words in place of a data file that is absent.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

/// The most bits that are made up for one design.
pub(super) const MAX_BITS: u64 = 1 << 29;

/// What a data file is loaded into.
#[derive(Clone, Copy)]
pub(super) struct Memory {
    pub words: u64,
    pub width: u64,
    pub is_binary: bool,
}

impl Memory {
    /// What both can load: a simulator refuses a file that is too long or too wide. Binary digits are hexadecimal
    /// ones too, but four times as wide.
    pub fn common(self, other: Self) -> Self {
        let is_binary = self.is_binary || other.is_binary;
        let width = |memory: Self| {
            if memory.is_binary == is_binary { memory.width } else { memory.width.div_ceil(4) }
        };
        Self { words: self.words.min(other.words), width: width(self).min(width(other)), is_binary }
    }

    pub fn bits(self) -> u64 {
        self.words.saturating_mul(self.width)
    }

    /// A file's text. Each `stream` has other words.
    pub fn random(self, seed: u64, stream: usize) -> String {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        rng.set_stream(stream as u64);
        let step = if self.is_binary { 1 } else { 4 };
        let mut text = String::new();
        for _ in 0..self.words {
            for low in (0..self.width.div_ceil(step)).rev().map(|digit| digit * step) {
                text.extend(char::from_digit(rng.random_range(0..1 << step.min(self.width - low)), 16));
            }
            text.push('\n');
        }
        text
    }
}
