//! What can be wrong with a design, and where.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use miette::{Diagnostic, NamedSource, SourceSpan};

/// Starts the name of the temporary folder that an archive is unpacked into.
pub(crate) const UNPACKED: &str = "kerf-unpacked-";

/// The text of one file as it is on disk.
#[derive(Debug)]
pub(crate) struct File {
    pub path: PathBuf,
    /// The path as messages cite it.
    shown: PathBuf,
    pub text: String,
    /// Whether a simulator finds that text in its bytes: they have no byte-order mark, and lines end in line feeds.
    pub is_plain: bool,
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
        let has_line_feeds = text.contains('\n') || !text.contains('\r');
        let is_plain = has_line_feeds && encoding_rs::Encoding::for_bom(&bytes).is_none();
        Ok(Self::of(
            path,
            if has_line_feeds { text.into_owned() } else { text.replace('\r', "\n") },
            is_plain,
        ))
    }

    pub fn new(path: &Path, text: String) -> Arc<Self> {
        Self::of(path, text, true)
    }

    fn of(path: &Path, text: String, is_plain: bool) -> Arc<Self> {
        Arc::new(Self {
            is_plain,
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
    message: Box<str>,
    name: &'static str,
    place: Option<Box<str>>,
    #[help]
    help: Option<String>,
    #[source_code]
    code: Option<Arc<NamedSource<String>>>,
    #[label]
    span: Option<SourceSpan>,
    /// The Verilog may be valid, but Kerf cannot look inside it.
    pub(crate) unsupported: bool,
    /// The token of its module at which Kerf gave up, where the place alone does not tell.
    pub(crate) token: Option<u32>,
    /// Whether another tool would fail there too, so that it is no use to copy the text unread.
    pub(crate) is_for_good: bool,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into().into(),
            name: "",
            place: None,
            help: None,
            code: None,
            span: None,
            unsupported: false,
            token: None,
            is_for_good: false,
        }
        .coded("bad-design")
    }

    /// Gives it a code of its own, which `docs/errors.md` must list.
    pub(crate) fn coded(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// Its code in the manual's list.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The `file:line` that it is about.
    pub fn place(&self) -> Option<&str> {
        self.place.as_deref()
    }

    pub(crate) fn at(location: &Location, message: impl fmt::Display) -> Self {
        let file = &location.file;
        let rest = file.text.get(location.offset..).unwrap_or_default();
        let word = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len());
        let mut error = Self::new(format!("{location}: {message}"));
        error.place = Some(location.to_string().into());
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
            .coded("unsupported-verilog")
            .help("move this into a module of its own with plain vector ports, which Kerf then keeps whole")
    }

    pub(crate) fn at_token(self, token: usize) -> Self {
        Self { token: Some(token as u32), ..self }
    }

    pub(crate) fn for_good(self) -> Self {
        Self { is_for_good: true, ..self }
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

/// `path` as a message cites it: `kernel.xo!src/top.v` for a file of an archive.
pub(crate) fn shown(path: &Path) -> String {
    let mut parts = path.iter().skip_while(|part| !part.as_encoded_bytes().starts_with(UNPACKED.as_bytes()));
    let Some(archive) = parts.nth(1) else { return path.display().to_string() };
    let inside: PathBuf = parts.collect();
    let mark = if inside.as_os_str().is_empty() { "" } else { "!" };
    format!("{}{mark}{}", archive.display(), inside.display())
}
