//! A test bench of the user's own, made to drive Kerf's stand-in for the top.

use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use super::data;
use super::data_files::data_files;
use crate::error::Error;
use crate::ports::Bench;

/// The module that takes the top's place in the user's test bench.
pub(crate) const WATCHED: &str = "kerf_watched";

/// The name of a data file may climb this many folders.
const DEPTH: usize = 6;

pub(crate) struct UserBench {
    /// The module that nothing in it instantiates.
    pub top: String,
    /// Its text, line for line, with the stand-in in place of the design.
    pub text: String,
    pub folder: PathBuf,
    /// The files beside it that its strings name, relative to `folder`.
    pub data: Vec<PathBuf>,
}

/// Where the words, strings and signs of Verilog `text` are.
fn tokens(text: &str) -> Vec<Range<usize>> {
    let is_word = |letter: char| letter.is_alphanumeric() || "_$`".contains(letter);
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let through = |skip: usize, end: &str| {
            rest[skip..].find(end).map_or(rest.len(), |found| skip + found + end.len())
        };
        let mut is_escaped = false;
        let closes = |letter| {
            !std::mem::replace(&mut is_escaped, false) && {
                is_escaped = letter == '\\';
                letter == '"'
            }
        };
        let (length, counts) = match first {
            '/' if rest.starts_with("//") => (through(2, "\n"), false),
            '/' if rest.starts_with("/*") => (through(2, "*/"), false),
            '"' => (rest[1..].find(closes).map_or(rest.len(), |found| found + 2), true),
            '\\' => (rest.find(char::is_whitespace).unwrap_or(rest.len()), true),
            _ if is_word(first) => (rest.find(|letter| !is_word(letter)).unwrap_or(rest.len()), true),
            _ => (first.len_utf8(), !first.is_whitespace()),
        };
        tokens.extend(counts.then_some(at..at + length));
        at += length;
    }
    tokens
}

impl UserBench {
    pub fn read(path: &Path, bench: &Bench) -> Result<Self, Error> {
        let shown = path.display();
        let source = kerf_constraints::text_of(&data::bytes(path)?).into_owned();
        let tokens = tokens(&source);
        let word = |index: usize| tokens.get(index).map_or("", |range| &source[range.clone()]);
        let is_instance = |index: usize| {
            let is_named =
                word(index + 1).starts_with(|first: char| first.is_alphabetic() || "_\\".contains(first));
            word(index.wrapping_sub(1)) != "module"
                && (word(index + 1) == "#" || is_named && word(index + 2) == "(")
        };
        let design = bench.unsplit.module.trim_end();
        let is_design = |index: usize| {
            word(index).strip_prefix(design).is_some_and(|rest| ["", "_split"].contains(&rest))
                && is_instance(index)
        };
        let count = (0..tokens.len()).filter(|&index| is_design(index)).count();
        if count != 1 {
            let help = "a test bench must instantiate the top once, by its name, in the file that you give";
            return Err(Error::stimulus(format!("{shown} has {count} instances of {design}"), help));
        }
        let mut modules =
            (0..tokens.len()).filter(|&index| word(index) == "module").map(|index| word(index + 1));
        let top = modules
            .find(|&module| !(0..tokens.len()).any(|index| word(index) == module && is_instance(index)));
        let top = top.ok_or_else(|| {
            Error::stimulus(
                format!("{shown} has no module that could be its top"),
                "give the file with the bench's outermost module",
            )
        })?;

        let (mut text, mut copied) = (String::new(), 0);
        for (index, range) in tokens.iter().enumerate() {
            // `$stop` waits for a person, and is how many benches end.
            let Some(new) =
                is_design(index).then_some(WATCHED).or((word(index) == "$stop").then_some("$finish"))
            else {
                continue;
            };
            text += &[&source[copied..range.start], new].concat();
            copied = range.end;
        }
        text += &[&source[copied..], "\n`default_nettype wire\n"].concat();
        let folder = path.parent().unwrap_or(Path::new("")).to_owned();
        let strings = (0..tokens.len()).filter_map(|index| word(index).strip_prefix('"')?.strip_suffix('"'));
        let is_near = |name: &PathBuf| {
            name.is_relative()
                && name.components().filter(|part| *part == Component::ParentDir).count() <= DEPTH
        };
        let data =
            strings.map(PathBuf::from).filter(|name| is_near(name) && folder.join(name).is_file()).collect();
        Ok(Self { top: top.trim_start_matches('\\').to_owned(), text, folder, data })
    }

    /// Makes a folder below `scratch` to run in, so that the bench overwrites nothing. It has copies of the bench's
    /// data files, and of the design's, which lie in `root`.
    pub fn furnish(&self, scratch: &Path, root: &Path) -> Result<PathBuf, Error> {
        let place = (0..DEPTH).fold(scratch.to_owned(), |place, _| place.join("run"));
        let design = data_files(root).into_iter();
        let own = self.data.iter().map(|name| (self.folder.join(name), place.join(name)));
        std::fs::create_dir_all(&place)?;
        for (from, to) in own.chain(design.map(|name| (root.join(&name), place.join(name)))) {
            std::fs::create_dir_all(to.parent().unwrap_or(&place))?;
            std::fs::write(to, std::fs::read(from)?)?;
        }
        Ok(place)
    }
}
