//! Reads the words of a stimulus file.

use std::path::{Path, PathBuf};

use kerf_constraints::WordFormat;
use num_bigint::{BigInt, BigUint};

use crate::error::Error;

const MAX_BYTES: u64 = 256 << 20;

/// The file that a user names relative to `folder`, on whichever system.
pub(crate) fn path(folder: &Path, file: &Path) -> PathBuf {
    folder.join(file.to_string_lossy().replace('\\', "/"))
}

/// The `value` that a user gives for `name`.
pub(crate) fn constant(name: &str, value: &str, width: usize) -> Result<BigUint, Error> {
    parse(value, WordFormat::Decimal, width).map_err(|cause| {
        Error::stimulus(
            format!("the value for {name}: {cause}"),
            "write a whole number such as 31, -1 or 0x1f",
        )
    })
}

pub(crate) fn bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let shown = path.display();
    let unreadable = |cause| {
        Error::stimulus(
            format!("cannot read {shown}: {cause}"),
            "a relative path in kerf.yaml starts at the folder of that file",
        )
    };
    if path.metadata().map_err(unreadable)?.len() > MAX_BYTES {
        return Err(Error::stimulus(format!("{shown} is over the limit of 256 MB"), "simulate a part of it"));
    }
    std::fs::read(path).map_err(unreadable)
}

/// The words in `path`, each of which must fit in `width` bits.
pub(crate) fn read(path: &Path, format: Option<WordFormat>, width: usize) -> Result<Vec<BigUint>, Error> {
    let shown = path.display();
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let format = match (format, extension.as_str()) {
        (Some(format), _) => format,
        (_, "hex" | "mem") => WordFormat::Hex,
        (_, "dec" | "txt" | "csv") => WordFormat::Decimal,
        (_, "bin" | "raw") => WordFormat::Binary,
        _ => {
            let help = "add `format: hex`, `decimal` or `binary` beside its `file:`";
            return Err(Error::stimulus(
                format!("the name of {shown} does not say how its words are written"),
                help,
            ));
        }
    };
    let bytes = bytes(path)?;
    let words = match format {
        WordFormat::Binary => raw_words(&bytes, width).map_err(|cause| {
            Error::stimulus(
                format!("{shown}: {cause}"),
                format!("each word takes {} bytes, the lowest first", width.div_ceil(8)),
            )
        })?,
        _ => text_words(&kerf_constraints::text_of(&bytes), format, width).map_err(|(line, cause)| {
            Error::stimulus(
                format!("{shown}:{line}: {cause}"),
                "write one whole number for each word, or set `format:` for this file",
            )
        })?,
    };
    if words.is_empty() {
        Err(Error::stimulus(format!("{shown} holds no words"), "write one word on each line"))
    } else {
        Ok(words)
    }
}

fn raw_words(bytes: &[u8], width: usize) -> Result<Vec<BigUint>, String> {
    let size = width.div_ceil(8);
    if !bytes.len().is_multiple_of(size) {
        return Err(format!("its {} bytes are no whole number of words", bytes.len()));
    }
    let words: Vec<_> = bytes.chunks(size).map(BigUint::from_bytes_le).collect();
    match words.iter().position(|word| word.bits() > width as u64) {
        Some(index) => Err(format!("word {index} does not fit in {width} bits")),
        None => Ok(words),
    }
}

fn text_words(text: &str, format: WordFormat, width: usize) -> Result<Vec<BigUint>, (usize, String)> {
    let mut words = Vec::new();
    for (number, line) in text.lines().enumerate() {
        let code = line.split("//").next().unwrap_or_default().split('#').next().unwrap_or_default();
        for item in code.split_whitespace() {
            let item = item.trim_end_matches([',', ';']);
            // 1,234 could be one word or two.
            let is_grouped = item.split(',').skip(1).all(|group| group.len() == 3) && item.contains(',');
            if is_grouped
                && format == WordFormat::Decimal
                && code.split_whitespace().count() == 1
                && item.len() <= 11
            {
                return Err((
                    number + 1,
                    format!(
                        "`{item}` could be one number or several; drop the comma, or put a space after it"
                    ),
                ));
            }
            for word in item.split([',', ';']).filter(|word| !word.is_empty()) {
                words.push(parse(word, format, width).map_err(|cause| (number + 1, cause))?);
            }
        }
    }
    Ok(words)
}

/// One number. A negative one is taken in two's complement, and `0x` makes any one hexadecimal.
pub(crate) fn parse(text: &str, format: WordFormat, width: usize) -> Result<BigUint, String> {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    let marked = digits.strip_prefix("0x").or(digits.strip_prefix("0X"));
    let (radix, name) =
        if marked.is_some() || format == WordFormat::Hex { (16, "hexadecimal") } else { (10, "decimal") };
    let shown: String = text.chars().take(40).collect();
    let too_wide = || format!("`{shown}` does not fit in {width} bits");
    if digits.trim_start_matches('0').len() > width + 32 {
        return Err(too_wide());
    }
    let size = BigUint::parse_bytes(marked.unwrap_or(digits).as_bytes(), radix);
    let size = size.ok_or_else(|| format!("`{shown}` is not a whole {name} number"))?;
    let span = BigInt::from(1) << width;
    let value = if text.starts_with('-') { -BigInt::from(size) } else { size.into() };
    if value >= span || &value * 2 < -&span {
        return Err(too_wide());
    }
    Ok(((value + &span) % span).into_parts().1)
}
