//! A source file with its includes written in, so that a copy of it stands alone.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::place::{Place, shown};
use super::token::{Kind, lex};
use crate::error::{Error, File, Location, Result};

const MAX_DEPTH: usize = 32;
const MAX_INCLUDES: usize = 10_000;
const MAX_BYTES: usize = 1 << 30;

#[derive(Debug, Default)]
pub(crate) struct Expanded {
    pub text: String,
    /// Where each stretch of `text` starts, and where it came from.
    stretches: Vec<(usize, Location)>,
    /// The files that were written in.
    pub included: Vec<PathBuf>,
}

impl Expanded {
    /// Reads `path`. An include is looked for beside the file that names it, then where `place` says.
    /// One that is not found stays as it is, because it may stand in a branch that is never taken.
    pub fn read(path: &Path, place: &Place) -> Result<Self> {
        let mut expanded = Self::default();
        expanded.append(&File::read(path)?, place, &mut Vec::new())?;
        Ok(expanded)
    }

    pub fn made_up(file: &Arc<File>) -> Self {
        let mut expanded = Self::default();
        expanded.copy(file, 0, file.text.len());
        expanded
    }

    pub fn locate(&self, offset: usize) -> Location {
        let (start, origin) =
            &self.stretches[self.stretches.partition_point(|(start, _)| *start <= offset) - 1];
        Location { file: origin.file.clone(), offset: origin.offset + offset - start }
    }

    fn copy(&mut self, file: &Arc<File>, offset: usize, end: usize) {
        self.stretches.push((self.text.len(), Location { file: file.clone(), offset }));
        self.text.push_str(&file.text[offset..end]);
    }

    fn append(&mut self, file: &Arc<File>, place: &Place, open: &mut Vec<PathBuf>) -> Result<()> {
        let text = &file.text;
        let mut copied = 0;
        if !text.contains("`include") {
            self.copy(file, 0, text.len());
            return Ok(());
        }
        open.push(file.path.canonicalize().unwrap_or_else(|_| file.path.clone()));
        let mut tokens = lex(text);
        while let Some(directive) = tokens.find(|token| &text[token.span()] == "`include") {
            let Some(name) = tokens.next().filter(|token| token.kind == Kind::Text) else { continue };
            let Some(path) =
                find(text[name.span()].trim_matches('"'), &file.path, &place.include, &place.files)
            else {
                continue;
            };
            let here = Location { file: file.clone(), offset: directive.span().start };
            let included = File::read(&path)?;
            self.copy(file, copied, here.offset);
            copied = name.span().end;
            if path.canonicalize().is_ok_and(|path| open.contains(&path)) {
                if included.text.contains("`ifndef") {
                    continue;
                }
                return Err(Error::at(&here, format!("{} includes itself", shown(&path)))
                    .help("remove this include, or guard the file with `ifndef"));
            }
            if open.len() > MAX_DEPTH || self.included.len() >= MAX_INCLUDES || self.text.len() > MAX_BYTES {
                return Err(Error::at(&here, "too many includes")
                    .help(format!("the limits are {MAX_DEPTH} deep, {MAX_INCLUDES} in one file, and 1 GB")));
            }
            self.included.push(path);
            self.append(&included, place, open)?;
            self.text.push('\n');
        }
        self.copy(file, copied, text.len());
        open.pop();
        Ok(())
    }
}

/// The file that `name` means when `from` names it: the one beside it, else the first in `folders`, else
/// the nearest of that name among `others`.
pub(crate) fn find(name: &str, from: &Path, folders: &[PathBuf], others: &[PathBuf]) -> Option<PathBuf> {
    let name = PathBuf::from(name.replace("\\\\", "/").replace('\\', "/"));
    let folders = from.parent().into_iter().chain(folders.iter().map(PathBuf::as_path));
    if let Some(path) = folders.map(|folder| folder.join(&name)).find(|path| path.is_file()) {
        return Some(path);
    }
    let namesakes = others.iter().filter(|path| path.file_name() == name.file_name());
    let same_tail =
        |path: &Path| path.iter().rev().zip(name.iter().rev()).take_while(|(a, b)| a == b).count();
    let same_head = |path: &Path| path.iter().zip(from).take_while(|(a, b)| a == b).count();
    namesakes.rev().max_by_key(|path| (same_tail(path), same_head(path))).cloned()
}
