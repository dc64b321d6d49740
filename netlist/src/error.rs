//! What can be wrong with a design, and where.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use miette::{Diagnostic, NamedSource, SourceSpan};

use crate::source::place::shown;

/// The text of one file as it is on disk.
#[derive(Debug)]
pub(crate) struct File {
    pub path: PathBuf,
    /// The path as messages cite it.
    shown: PathBuf,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl File {
    /// The largest file that is read, in bytes.
    const LIMIT: u64 = 512 << 20;

    pub fn read(path: &Path) -> Result<Arc<Self>> {
        let unreadable = |cause| Error::new(format!("cannot read {}: {cause}", shown(path)));
        if path.metadata().map_err(unreadable)?.len() > Self::LIMIT {
            return Err(Error::new(format!("{} is over the limit of 512 MB", shown(path)))
                .help("move the file out of the design folder, or divide it"));
        }
        let bytes = std::fs::read(path).map_err(unreadable)?;
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        Ok(Self::new(path, if text.contains('\n') { text.into_owned() } else { text.replace('\r', "\n") }))
    }

    pub fn new(path: &Path, text: String) -> Arc<Self> {
        Arc::new(Self {
            path: path.to_owned(),
            shown: shown(path).into(),
            text,
            line_starts: OnceLock::new(),
        })
    }
}

/// A place in a source file. Prints as `file:line`.
#[derive(Clone)]
pub struct Location {
    pub(crate) file: Arc<File>,
    pub(crate) offset: usize,
}

impl Location {
    /// The file's path, starting with the design's as it was given, or `archive!path`.
    #[expect(
        clippy::misnamed_getters,
        reason = "the real path of an unpacked file means nothing to the user"
    )]
    pub fn path(&self) -> &Path {
        &self.file.shown
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        let text = &self.file.text;
        let starts =
            self.file.line_starts.get_or_init(|| text.match_indices('\n').map(|m| m.0 + 1).collect());
        starts.partition_point(|&start| start <= self.offset) + 1
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.path().display(), self.line())
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A design that cannot be read: the cause, the place and what to do.
#[derive(Clone, Debug, thiserror::Error, Diagnostic)]
#[error("{message}")]
pub struct Error {
    message: String,
    #[help]
    help: Option<String>,
    #[source_code]
    code: Option<Arc<NamedSource<String>>>,
    #[label]
    span: Option<SourceSpan>,
    /// The Verilog may be valid, but Kerf cannot look inside it.
    pub(crate) unsupported: bool,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None, code: None, span: None, unsupported: false }
    }

    pub(crate) fn at(location: &Location, message: impl fmt::Display) -> Self {
        let file = &location.file;
        let rest = file.text.get(location.offset..).unwrap_or_default();
        let word = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len());
        let mut error = Self::new(format!("{location}: {message}"));
        // A generated line can be too long to draw.
        if !rest.is_empty() && file.text.lines().nth(location.line() - 1).is_some_and(|line| line.len() < 400)
        {
            error.code =
                Some(Arc::new(NamedSource::new(file.shown.display().to_string(), file.text.clone())));
            error.span = Some((location.offset, word).into());
        }
        error
    }

    pub(crate) fn unsupported(location: &Location, what: impl fmt::Display) -> Self {
        let error = Self::at(location, format!("Kerf cannot follow {what}"));
        Self { unsupported: true, ..error }
            .help("move this into a module of its own with plain vector ports, which Kerf then keeps whole")
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}
