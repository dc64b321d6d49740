//! Why there is no plan.

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no plan.
#[derive(Debug)]
pub enum Error {
    /// An entry of `kerf.yaml` or of a stored plan is wrong.
    Settings(kerf_constraints::Error),
    /// A placement constraint names no block of the design, as far as that has been opened.
    NoSuchBlock(kerf_constraints::Error),
    /// An attribute in the Verilog is.
    Attribute {
        /// What is wrong, with its file and line.
        cause: String,
        help: String,
    },
    /// The design cannot be read as far as a proof needs.
    Design(kerf_netlist::Error),
    /// A placement constraint is well formed, but would part blocks that an uncuttable net joins.
    Parts(Box<Self>),
    /// No split meets the limits.
    NoFit {
        /// The limit that is missed.
        cause: String,
        /// What would fit.
        help: String,
    },
    /// Every split that meets them changes the timing of a block that has no basis.
    NoBasis {
        /// The first such block.
        block: String,
        /// What each does.
        cause: String,
        /// The line with which to vouch for them.
        help: String,
    },
}

impl From<kerf_constraints::Error> for Error {
    fn from(cause: kerf_constraints::Error) -> Self {
        Self::Settings(cause)
    }
}

impl From<kerf_netlist::Error> for Error {
    fn from(cause: kerf_netlist::Error) -> Self {
        Self::Design(cause)
    }
}
