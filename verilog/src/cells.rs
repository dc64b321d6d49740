//! Kerf's own cells: their embedded files, and what their headers declare.
//!
//! A file holds one module and is named after it. Its header has one parameter or port on each line.

use std::collections::{BTreeMap, HashMap};
use std::iter::Peekable;

use include_dir::Dir;

use crate::Direction;

/// A file's name and its text.
pub(crate) type File = (&'static str, &'static str);

/// The name and text of each file in `folder`, at any depth, by name. Hidden files and editors' backups are left out.
pub fn files(folder: &'static Dir<'static>) -> Vec<File> {
    let own =
        folder.files().filter_map(|file| Some((file.path().file_name()?.to_str()?, file.contents_utf8()?)));
    let own = own.filter(|(name, _)| !name.starts_with(['.', '#']) && !name.ends_with('~'));
    let mut all: Vec<_> = own.chain(folder.dirs().flat_map(files)).collect();
    all.sort_unstable();
    all
}

/// A library of cells.
#[derive(Clone, Debug, Default)]
pub struct Cells(BTreeMap<&'static str, Cell>);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cell(File);

impl Cells {
    /// These, and those in `folder`.
    #[must_use]
    pub fn with(&self, folder: &'static Dir<'static>) -> Self {
        let added =
            files(folder).into_iter().filter_map(|file| Some((file.0.rsplit_once('.')?.0, Cell(file))));
        Self(self.0.clone().into_iter().chain(added).collect())
    }

    /// The file of each.
    pub fn files(&self) -> impl Iterator<Item = File> {
        self.0.values().map(|cell| cell.0)
    }

    /// The files of the cells that the hand-written `verilog` instantiates, at any depth, by name. An instance
    /// starts its line.
    pub fn used_by(&self, verilog: &str) -> Vec<File> {
        self.with_parts(first_words(verilog))
    }

    pub(crate) fn with_parts<'a>(&self, names: impl Iterator<Item = &'a str>) -> Vec<File> {
        let (mut pending, mut found) = (Vec::from_iter(names), BTreeMap::new());
        while let Some(name) = pending.pop() {
            if let Some(Cell((file, text))) = self.find(name)
                && found.insert(file, text).is_none()
            {
                pending.extend(first_words(text));
            }
        }
        found.into_iter().collect()
    }

    pub(crate) fn find(&self, name: &str) -> Option<Cell> {
        self.0.get(name).copied()
    }
}

fn first_words(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| line.split_whitespace().next())
}

/// A port's name and direction, and its width if that can be worked out.
type CellPort = (&'static str, Direction, Option<usize>);

impl Cell {
    /// Its ports, with the `given` parameters.
    pub fn ports(self, given: &[(String, String)]) -> Result<Vec<CellPort>, String> {
        let (file, text) = self.0;
        let header = text.lines().skip_while(|line| !line.starts_with("module "));
        let (mut values, mut ports) = (Values::new(), Vec::new());
        for line in header.take_while(|line| !line.starts_with(");")) {
            let line = line.split("//").next().unwrap_or(line).trim().trim_end_matches(',');
            let (declared, default) = line.split_once(" = ").unwrap_or((line, ""));
            let mut words = declared.split_whitespace();
            let (Some(keyword), Some(name)) = (words.next(), words.next_back()) else { continue };
            if keyword == "parameter" {
                let value = given.iter().find(|given| given.0 == name).map_or(default, |given| &given.1);
                values.insert(name, evaluate(value, &values));
            } else if let Some(direction) = Direction::from_keyword(keyword) {
                let width = match declared.split_once('[') {
                    Some((_, range)) => range.split_once(":0]").and_then(|(top, _)| evaluate(top, &values)),
                    None => Some(0),
                };
                ports.push((
                    name,
                    direction,
                    width.and_then(|top| usize::try_from(top).ok()).map(|top| top + 1),
                ));
            }
        }
        match given.iter().find(|(name, _)| !values.contains_key(name.as_str())) {
            Some((name, _)) => Err(format!("{file} has no parameter {name}")),
            None => Ok(ports),
        }
    }
}

type Values = HashMap<&'static str, Option<i64>>;

/// The value of `text`, if it has only decimals, parameters, parentheses, `?:` and [`OPERATORS`].
fn evaluate(text: &str, values: &Values) -> Option<i64> {
    let spaced = text.chars().map(|c| if "()?:>+-*/".contains(c) { format!(" {c} ") } else { c.to_string() });
    let spaced: String = spaced.collect();
    let mut tokens = spaced.split_whitespace().peekable();
    value(&mut tokens, values, 0).filter(|_| tokens.next().is_none())
}

/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 4] = [&["?"], &[">"], &["+", "-"], &["*", "/"]];

fn value<'a>(
    tokens: &mut Peekable<impl Iterator<Item = &'a str>>,
    values: &Values,
    level: usize,
) -> Option<i64> {
    let Some(operators) = OPERATORS.get(level) else {
        return match tokens.next()? {
            "(" => value(tokens, values, 0).filter(|_| tokens.next() == Some(")")),
            word => word.parse().ok().or_else(|| *values.get(word)?),
        };
    };
    let mut left = value(tokens, values, level + 1)?;
    while let Some(operator) = tokens.next_if(|token| operators.contains(token)) {
        let right = value(tokens, values, level + 1)?;
        left = match operator {
            "?" => {
                tokens.next_if_eq(&":")?;
                let otherwise = value(tokens, values, level)?;
                if left != 0 { right } else { otherwise }
            }
            ">" => i64::from(left > right),
            "+" => left.checked_add(right)?,
            "-" => left.checked_sub(right)?,
            "*" => left.checked_mul(right)?,
            _ => left.checked_div(right)?,
        };
    }
    Some(left)
}
