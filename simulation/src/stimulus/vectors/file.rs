//! Reads one file of co-simulation vectors, in either of the forms that Vivado and Vitis HLS write.

use num_bigint::BigUint;

/// What ends a binary file.
const END: [u8; 8] = [0x5a, 0x5a, 0xa5, 0xa5, 0x0f, 0x0f, 0xf0, 0xf0];

/// The words of each transaction, cut to `width` bits, or nothing if `bytes` are no such file.
pub(super) fn transactions(bytes: &[u8], width: usize) -> Option<Vec<Vec<BigUint>>> {
    let size = width.div_ceil(8);
    let mut all = match bytes.strip_suffix(&END) {
        Some(body) => binary(body, size).or_else(|| binary(body, size.next_power_of_two()))?,
        None => text(&kerf_constraints::text_of(bytes))?,
    };
    let mask = (BigUint::from(1u8) << width) - 1u8;
    for word in all.iter_mut().flatten() {
        *word &= &mask;
    }
    Some(all)
}

/// Each transaction is a count of 8 bytes, and then that many words of `size` bytes. The highest byte comes first.
fn binary(mut body: &[u8], size: usize) -> Option<Vec<Vec<BigUint>>> {
    let mut all = Vec::new();
    while !body.is_empty() {
        let (count, rest) = body.split_first_chunk()?;
        let words;
        (words, body) =
            rest.split_at_checked(usize::try_from(u64::from_be_bytes(*count)).ok()?.checked_mul(size)?)?;
        all.push(words.chunks(size).map(BigUint::from_bytes_be).collect());
    }
    Some(all)
}

/// Hexadecimal words stand between `[[transaction]] N` and `[[/transaction]]`, and those within `[[[runtime]]]`.
fn text(text: &str) -> Option<Vec<Vec<BigUint>>> {
    let mut words = text.split_whitespace();
    words.next().filter(|&word| word == "[[[runtime]]]")?;
    let mut all = Vec::new();
    while words.next()? == "[[transaction]]" {
        let own = words.by_ref().skip(1).take_while(|&word| word != "[[/transaction]]");
        let parse = |word: &str| BigUint::parse_bytes(word.to_lowercase().strip_prefix("0x")?.as_bytes(), 16);
        all.push(own.map(parse).collect::<Option<_>>()?);
    }
    Some(all)
}
