//! Files for `$readmemh` and `$readmemb`.

use num_bigint::BigInt;

use super::number::Number;
use super::{Data, Flaw, shown};

/// The highest address that a file may jump to.
const MAX_ADDRESS: usize = 1 << 24;

/// The words of `text`, in `radix`. In a memory, those that an address passes over are 0.
pub(super) fn read(text: &str, radix: u32, is_memory: bool) -> Result<Data, Flaw> {
    let (mut data, mut next, mut is_in_comment) = (Data::default(), 0, false);
    for (line, text) in (1..).zip(text.lines()) {
        let code = without_comments(text, &mut is_in_comment);
        for item in code.split(|letter: char| letter.is_whitespace() || ",;".contains(letter)) {
            if let Some(address) = item.strip_prefix('@') {
                next = jump(address, next, is_memory).map_err(|flaw| flaw.at(line))?;
            } else if !item.is_empty() {
                let word = Number::of_digits(item, radix).ok_or_else(|| {
                    let name = if radix == 2 { "binary" } else { "hexadecimal" };
                    let help = "write one whole number for each word, or set `format:` for this file";
                    Flaw::new(format!("`{}` is not a whole {name} number", shown(item)), help).at(line)
                })?;
                data.numbers.resize(data.numbers.len().max(next + 1), Number::Bits(BigInt::ZERO));
                data.numbers[next] = word;
                next += 1;
            }
        }
        data.end_row(line);
    }
    match is_in_comment {
        true => Err(Flaw::new("a comment that starts with `/*` has no end", "close it with `*/`")),
        false => Ok(data),
    }
}

/// The place that `address` names, where the next word would go to `next`.
fn jump(address: &str, next: usize, is_memory: bool) -> Result<usize, Flaw> {
    let place =
        usize::from_str_radix(&address.replace('_', ""), 16).ok().filter(|&place| place <= MAX_ADDRESS);
    match place {
        Some(place) if is_memory || place == next => Ok(place),
        Some(_) => Err(Flaw::new(
            format!(
                "`@{}` is not the address of the next word, @{next:x}, and a port's words have no addresses",
                shown(address)
            ),
            "take the address out",
        )),
        None => Err(Flaw::new(
            format!("`@{}` is not a hexadecimal address of at most @{MAX_ADDRESS:x}", shown(address)),
            "count the words from the start of the memory or the pointer",
        )),
    }
}

fn without_comments(mut rest: &str, is_in_comment: &mut bool) -> String {
    let mut code = String::new();
    loop {
        if *is_in_comment {
            let Some((_, after)) = rest.split_once("*/") else { return code };
            (rest, *is_in_comment) = (after, false);
        }
        let (before, comment) = rest.split_at(rest.find(['/', '#']).unwrap_or(rest.len()));
        code.extend([before, " "]);
        match comment.strip_prefix("/*") {
            Some(after) => (rest, *is_in_comment) = (after, true),
            None if comment.starts_with("//") || comment.starts_with('#') => return code,
            None => return code + comment,
        }
    }
}
