//! What Kerf tells its user, as a value.
//!
//! A code is named where it is raised, as a literal. A test holds the tables in `docs/errors.md` against those
//! literals, so a new code needs only its row there.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How much a diagnostic matters, the slightest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Says what Kerf chose or found. Nothing needs doing.
    Note,
    /// The split is slower or less well checked than it could be, or the design lacks something.
    Warning,
    /// The command failed.
    Error,
}

/// A note, a warning or an error.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Its name in the manual's list, such as `black-box`.
    pub code: String,
    /// How much it matters.
    pub severity: Severity,
    /// A `file:line`, a file, or the name of a module, block, channel or port. None if it is about the whole run.
    pub place: Option<String>,
    /// What was found. It names the place too.
    pub message: String,
    /// What to do.
    pub help: String,
}

impl Diagnostic {
    /// See [`Severity::Note`].
    pub fn note(code: &str, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::new(Severity::Note, code, message.into(), help.into())
    }

    /// See [`Severity::Warning`].
    pub fn warning(code: &str, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message.into(), help.into())
    }

    /// One of any severity, with no place.
    pub fn new(severity: Severity, code: &str, message: String, help: String) -> Self {
        Self { code: code.to_owned(), severity, place: None, message, help }
    }

    /// Places it in a file, and puts that `location` in front of the message.
    #[must_use]
    pub fn at(self, location: impl fmt::Display) -> Self {
        Self { message: format!("{location}: {}", self.message), ..self }.about(location)
    }

    /// Places it at something that the message names already.
    #[must_use]
    pub fn about(self, name: impl fmt::Display) -> Self {
        Self { place: Some(name.to_string()), ..self }
    }
}

/// One line of text. A note asks for nothing, so its help is left out.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.severity == Severity::Note || self.help.is_empty() {
            true => write!(f, "{}", self.message),
            false => write!(f, "{}; {}", self.message, self.help),
        }
    }
}
