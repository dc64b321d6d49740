//! The user's data files. This reads their numbers, and `layout` makes words of those.

mod columns;
mod commas;
pub(crate) mod layout;
pub(crate) mod npy;
pub(crate) mod number;
mod readmem;
mod table;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use kerf_constraints::{DataKeys, NumberType, WordFormat, text_of};
use num_bigint::{BigInt, BigUint};
use serde::{Deserialize, Serialize};

use crate::error::Error;
use number::Number;

const MAX_BYTES: u64 = 256 << 20;
/// The extensions that a table keeps when outputs are written like it.
const TABLES: [&str; 4] = ["csv", "tsv", "txt", "dat"];

/// The numbers of one file, in order.
#[derive(Debug, Default)]
pub(crate) struct Data {
    pub path: PathBuf,
    pub numbers: Vec<Number>,
    /// Where each row ends among them. A row of an array is an entry of its first axis.
    pub row_ends: Vec<usize>,
    /// The line of each row, in a text.
    lines: Vec<usize>,
    /// None if they are the bits of words, and not values.
    pub form: Option<Form>,
    /// The width of an array's elements, if they are floating-point numbers.
    float_width: Option<usize>,
}

/// How a file of values is written, so that outputs can be written likewise.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Form {
    Npy { shape: Vec<u64> },
    Text { extension: String, separator: u8 },
}

/// What is wrong with a file, and what to do.
#[derive(Debug)]
struct Flaw {
    line: Option<usize>,
    cause: String,
    help: String,
}

impl Flaw {
    fn new(cause: impl Into<String>, help: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into(), help: help.into() }
    }

    fn at(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    fn in_file(self, path: &Path) -> Error {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        Error::stimulus(format!("{}{line}: {}", path.display(), self.cause), self.help)
    }
}

/// What a file is for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Target<'a> {
    pub name: &'a str,
    /// The widths that a word may have. Raw bytes are read with the first that suits them.
    pub widths: &'a [usize],
    /// Whether its words have addresses, so that a file may pass over some.
    pub is_memory: bool,
    /// The type of its numbers, if the project states one.
    pub stated: Option<NumberType>,
    /// Whether the user says that a frame has two numbers.
    pub has_frames_of_two: bool,
}

/// The file that a user names relative to `folder`, on whichever system.
pub(crate) fn path(folder: &Path, file: &Path) -> PathBuf {
    folder.join(file.to_string_lossy().replace('\\', "/"))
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

/// The start of `text`, for a message.
fn shown(text: &str) -> String {
    text.chars().take(40).map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
}

impl Data {
    /// Reads the file that `keys` name, if they name one.
    pub fn read(keys: &DataKeys, folder: &Path, target: Target) -> Result<Option<Self>, Error> {
        let Some(path) = keys.file.map(|file| path(folder, file)) else { return Ok(None) };
        let data = Self::parse(&path, &bytes(&path)?, keys, target).map_err(|flaw| flaw.in_file(&path))?;
        if data.numbers.is_empty() {
            return Err(Error::stimulus(
                format!("{} holds no words", path.display()),
                "write one word on each line",
            ));
        }
        Ok(Some(Self { path, ..data }))
    }

    fn parse(path: &Path, bytes: &[u8], keys: &DataKeys, target: Target) -> Result<Self, Flaw> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let format = keys.format.map_or_else(|| format_of(path, &extension, bytes), Ok)?;
        let is_table = matches!(format, WordFormat::Text | WordFormat::Decimal);
        if !is_table && (keys.header.is_some() || !keys.columns.is_empty()) {
            return Err(Flaw::new(
                "it is no table, so it has no header and no columns",
                "leave out `header:` and `columns:`",
            ));
        }
        match format {
            WordFormat::Npy => npy::read(bytes),
            WordFormat::Binary => raw(bytes, target.widths),
            WordFormat::Hex => readmem::read(&text_of(bytes), 16, target.is_memory),
            WordFormat::Bits => readmem::read(&text_of(bytes), 2, target.is_memory),
            WordFormat::Text | WordFormat::Decimal => {
                let extension = if TABLES.contains(&&*extension) { extension } else { "txt".to_owned() };
                let mut data =
                    table::read(&text_of(bytes), extension, keys, target, format == WordFormat::Decimal)?;
                let has_values = keys.kind.is_some()
                    || data.numbers.iter().any(|number| matches!(number, Number::Real(_)));
                data.form = data.form.filter(|_| format == WordFormat::Text || has_values);
                Ok(data)
            }
        }
    }

    /// The error for number `index`.
    pub fn error(&self, index: usize, cause: &str, help: &str) -> Error {
        let flaw = match self.lines.get(self.row_ends.partition_point(|&end| end <= index)) {
            Some(&line) => Flaw::new(cause, help).at(line),
            None => Flaw::new(format!("element {index}: {cause}"), help),
        };
        flaw.in_file(&self.path)
    }

    /// Ends a row, which stands on `line`, unless it is empty.
    fn end_row(&mut self, line: usize) {
        if self.numbers.len() > self.row_ends.last().copied().unwrap_or(0) {
            self.row_ends.push(self.numbers.len());
            self.lines.push(line);
        }
    }
}

fn format_of(path: &Path, extension: &str, bytes: &[u8]) -> Result<WordFormat, Flaw> {
    // Vivado's `.dat` files are hexadecimal, and those of hls4ml are decimal.
    let is_from_hls4ml = || {
        let is_marked = |part: &std::ffi::OsStr| part.to_string_lossy().starts_with("tb_");
        let has_point = |line: &str| !line.contains(['/', '#']) && line.contains('.');
        path.iter().rev().take(2).any(is_marked) || text_of(bytes).lines().any(has_point)
    };
    Ok(match extension {
        _ if bytes.starts_with(npy::MAGIC) => WordFormat::Npy,
        "npy" => WordFormat::Npy,
        "hex" | "mem" | "memh" => WordFormat::Hex,
        "memb" => WordFormat::Bits,
        "dec" => WordFormat::Decimal,
        "txt" | "csv" | "tsv" => WordFormat::Text,
        "dat" if is_from_hls4ml() => WordFormat::Text,
        "bin" | "raw" => WordFormat::Binary,
        "npz" => return Err(Flaw::new("it is an archive of arrays", "save the one array with numpy.save")),
        "xlsx" | "xls" | "ods" => return Err(Flaw::new("it is a workbook", "save the sheet as CSV")),
        _ => {
            let help = "add `format: hex`, `text`, `decimal` or `binary` beside its `file:`";
            return Err(Flaw::new("its name does not say how its words are written", help));
        }
    })
}

/// Whole bytes for each word, the lowest first.
fn raw(bytes: &[u8], widths: &[usize]) -> Result<Data, Flaw> {
    let with_width = |width: usize| {
        let size = width.div_ceil(8);
        let help = format!("each word takes {size} bytes, the lowest first");
        if !bytes.len().is_multiple_of(size) {
            return Err(Flaw::new(format!("its {} bytes are no whole number of words", bytes.len()), help));
        }
        let words: Vec<_> = bytes.chunks(size).map(BigUint::from_bytes_le).collect();
        if let Some(index) = words.iter().position(|word| word.bits() > width as u64) {
            return Err(Flaw::new(format!("word {index} does not fit in {width} bits"), help));
        }
        let numbers = words.into_iter().map(|word| Number::Bits(BigInt::from(word))).collect();
        Ok(Data { numbers, ..Data::default() })
    };
    widths[1..].iter().fold(with_width(widths[0]), |read, &width| read.or_else(|_| with_width(width)))
}
