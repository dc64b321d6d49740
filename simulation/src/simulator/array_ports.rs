//! Mends a program that Icarus compiled, in which a word of an array is read before the array is declared.
//!
//! That happens where a module's output is such a word. Icarus 11 may then never tell the reader of a change, so it stays `x`.

use std::collections::{HashMap, HashSet};

/// `program` with each port of an array after that array.
pub(super) fn in_order(program: &[u8]) -> Vec<u8> {
    let (mut ordered, mut declared) = (Vec::with_capacity(program.len()), HashSet::new());
    let mut early = HashMap::<_, Vec<u8>>::new();
    for line in program.split_inclusive(|&byte| byte == b'\n') {
        let mut words = line.split(|byte| b" ,".contains(byte));
        match [(); 3].map(|()| words.next().unwrap_or_default()) {
            [_, b".array/port", array] if !declared.contains(array) => {
                early.entry(array).or_default().extend(line)
            }
            [array, kind, _] if kind.starts_with(b".array") && kind != b".array/port" => {
                declared.insert(array);
                ordered.extend(line);
                ordered.extend(early.remove(array).unwrap_or_default());
            }
            _ => ordered.extend(line),
        }
    }
    ordered
}
