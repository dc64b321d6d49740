//! A source file with its includes written in, so that a copy of it stands alone.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::pragma::uncomment;
use crate::discover::SourceFiles;
use crate::discover::namesakes::{Found, as_path, best_matches, is_simulation_copy};
use crate::error::{Error, File, Location, Result, shown};
use crate::token::{Kind, lex};

const MAX_DEPTH: usize = 32;
const MAX_INCLUDES: usize = 10_000;
const MAX_BYTES: usize = 1 << 30;

#[derive(Debug, Default)]
pub(crate) struct Expanded {
    pub text: String,
    /// Each stretch of `text`, and where it came from.
    stretches: Vec<(Range<usize>, Location)>,
    pub inclusions: Vec<Inclusion>,
}

/// A file that was written in.
#[derive(Debug)]
pub(crate) struct Inclusion {
    /// As it stands between the quotes.
    pub name: String,
    pub found: Found,
    pub file: Arc<File>,
    pub directive: Location,
    /// The length of the directive, with the name.
    pub length: usize,
    /// Where it is in the expanded text. That starts with a space, which stands where the directive did.
    pub bytes: Range<usize>,
}

impl Expanded {
    /// Reads `path`. An include is looked for beside the file that names it, then where `place` says.
    /// One that is not found stays as it is, because it may stand in a branch that is never taken.
    pub fn read(path: &Path, place: &SourceFiles) -> Result<Self> {
        let mut expanded = Self::default();
        expanded.append(&File::read(path)?, place, &mut Vec::new())?;
        Ok(expanded)
    }

    pub fn made_up(file: &Arc<File>) -> Self {
        let mut expanded = Self::default();
        expanded.copy(file, &file.text, 0..file.text.len());
        expanded
    }

    pub fn locate(&self, offset: usize) -> Location {
        let (bytes, origin) =
            &self.stretches[self.stretches.partition_point(|(bytes, _)| bytes.start <= offset) - 1];
        Location { file: origin.file.clone(), offset: origin.offset + offset - bytes.start }
    }

    pub fn stretches(&self) -> impl Iterator<Item = (Range<usize>, &Location)> {
        self.stretches.iter().map(|(bytes, origin)| (bytes.clone(), origin))
    }

    fn copy(&mut self, file: &Arc<File>, text: &str, bytes: Range<usize>) {
        let origin = Location { file: file.clone(), offset: bytes.start };
        self.stretches.push((self.text.len()..self.text.len() + bytes.len(), origin));
        self.text.push_str(&text[bytes]);
    }

    fn append(&mut self, file: &Arc<File>, place: &SourceFiles, open: &mut Vec<PathBuf>) -> Result<()> {
        let text = &*uncomment(&file.text);
        let mut copied = 0;
        if !text.contains("`include") {
            self.copy(file, text, 0..text.len());
            return Ok(());
        }
        open.push(file.path.canonicalize().unwrap_or_else(|_| file.path.clone()));
        let mut tokens = lex(text);
        while let Some(directive) = tokens.find(|token| &text[token.span()] == "`include") {
            let Some(quoted) = tokens.next().filter(|token| token.kind == Kind::Text) else { continue };
            let name = text[quoted.span()].trim_matches('"').to_owned();
            let Some(found) = find(&as_path(&name), &file.path, place) else { continue };
            let here = Location { file: file.clone(), offset: directive.span().start };
            let included = File::read(&found.path)?;
            self.copy(file, text, copied..here.offset);
            copied = quoted.span().end;
            let is_open = found.path.canonicalize().is_ok_and(|path| open.contains(&path));
            if is_open && !included.text.contains("`ifndef") {
                return Err(Error::at(&here, format!("{} includes itself", shown(&found.path)))
                    .help("remove this include, or guard the file with `ifndef"));
            }
            if open.len() > MAX_DEPTH || self.inclusions.len() >= MAX_INCLUDES || self.text.len() > MAX_BYTES
            {
                return Err(Error::at(&here, "too many includes")
                    .help(format!("the limits are {MAX_DEPTH} deep, {MAX_INCLUDES} in one file, and 1 GB")));
            }
            let (index, start, length) = (self.inclusions.len(), self.text.len(), copied - here.offset);
            self.inclusions.push(Inclusion {
                name,
                found,
                file: included.clone(),
                directive: here,
                length,
                bytes: start..start,
            });
            self.text.push(' ');
            if !is_open {
                self.append(&included, place, open)?;
            }
            self.text.push('\n');
            self.inclusions[index].bytes.end = self.text.len();
        }
        self.copy(file, text, copied..text.len());
        open.pop();
        Ok(())
    }
}

/// The file that `name` means in the file `from`: the one beside that, else the first in the include folders, else
/// one of that name in the design.
fn find(name: &Path, from: &Path, place: &SourceFiles) -> Option<Found> {
    let folders = from.parent().into_iter().chain(place.include.iter().map(PathBuf::as_path));
    if let Some(path) = folders.map(|folder| folder.join(name)).find(|path| path.is_file()) {
        return Some(Found { path, rival: None });
    }
    let all = best_matches(name, &place.files);
    let is_copy = |path: &&PathBuf| all.iter().any(|other| other != *path && is_simulation_copy(path, other));
    Found::among(all.iter().filter(|path| !is_copy(path)).cloned().collect())
}
