//! Input words, and what the fixtures should make of them, worked out without any Verilog.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

/// The same random words on every call.
pub fn words(count: usize, width: u32) -> Vec<u64> {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    (0..count).map(|_| rng.random_range(0..1 << width)).collect()
}

/// What `cells/stage.v` does to a word, for each `ADD` in turn.
pub fn stages(word: u16, adds: &[u16]) -> u16 {
    adds.iter().fold(word, |word, &add| word.rotate_left(1).wrapping_add(add))
}

/// What `middles/two_stages.v` does to a word, as do most of the fixtures in `reading/`.
pub fn two_stages(word: u16) -> u16 {
    stages(word, &[10, 20])
}

/// The output of `tops/sandwich.v`, given what its middle does.
pub fn sandwich(input: &[u64], middle: impl Fn(u16) -> u16) -> Vec<u64> {
    input.iter().map(|&word| stages(middle(stages(word as u16, &[1])), &[2]).into()).collect()
}
