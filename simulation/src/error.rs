//! Why a comparison cannot be made.

use miette::Diagnostic;

/// A comparison that did not get as far as a verdict.
#[derive(Debug, thiserror::Error, Diagnostic)]
pub enum Error {
    /// The stimulus is at fault.
    #[error("{cause}")]
    Stimulus {
        /// What is wrong, and where.
        cause: String,
        #[help]
        help: String,
    },
    /// The simulator would not compile the Verilog.
    #[error("{simulator} cannot compile {what}:\n{complaint}")]
    Rejected {
        simulator: &'static str,
        /// The unsplit design or the split.
        what: &'static str,
        /// The simulator's own words.
        complaint: String,
        /// The files in which it found fault.
        files: Vec<std::path::PathBuf>,
        #[help]
        help: String,
    },
    /// The unsplit design hangs, because its blocks wait for each other.
    #[error("{cause}")]
    Deadlock {
        cause: String,
        cycle: Vec<kerf_timing::Wait>,
        #[help]
        help: String,
    },
    /// Anything else that kept a run from giving a result.
    #[error("{cause}")]
    Run {
        /// Its code in the manual's list.
        name: &'static str,
        cause: String,
        #[help]
        help: String,
    },
}

impl Error {
    pub(crate) fn stimulus(cause: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Stimulus { cause: cause.into(), help: help.into() }
    }

    pub(crate) fn run(cause: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Run { name: "", cause: cause.into(), help: help.into() }.coded("not-compared")
    }

    /// Gives a [`Self::Run`] a code of its own, which `docs/errors.md` must list.
    pub(crate) fn coded(mut self, code: &'static str) -> Self {
        if let Self::Run { name, .. } = &mut self {
            *name = code;
        }
        self
    }
}

impl From<kerf_verilog::Error> for Error {
    fn from(cause: kerf_verilog::Error) -> Self {
        Self::run(cause.to_string(), "this is a fault in Kerf; `--sim none` writes the split unchecked")
    }
}

impl From<std::io::Error> for Error {
    fn from(cause: std::io::Error) -> Self {
        Self::run(
            format!("cannot use the simulation's files: {cause}"),
            "check that the temporary folder has room",
        )
    }
}
