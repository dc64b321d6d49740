//! Why a cluster cannot be made, or a host program cannot run or has failed.

use miette::Diagnostic;

/// What went wrong.
#[derive(Debug, thiserror::Error, Diagnostic)]
pub enum Error {
    /// The cluster file is at fault.
    #[error(transparent)]
    #[diagnostic(transparent)]
    File(#[from] kerf_constraints::Error),
    /// The PEs' sources cannot stand together.
    #[error(transparent)]
    #[diagnostic(transparent)]
    Sources(#[from] kerf_netlist::Error),
    /// The simulation could not be made or run.
    #[error(transparent)]
    #[diagnostic(transparent)]
    Simulation(#[from] kerf_simulation::Error),
    /// A module that Kerf writes is wired wrongly.
    #[error(transparent)]
    Miswired(#[from] kerf_verilog::Error),
    /// Other input is at fault. This and the rest have the cause, and what to do.
    #[error("{0}")]
    #[diagnostic(help("{1}"))]
    Input(String, String),
    /// The board cannot hold the cluster.
    #[error("{0}")]
    #[diagnostic(help("{1}"))]
    NoFit(String, String),
    /// The host program failed, or the simulation found a fault in the system.
    #[error("{0}")]
    #[diagnostic(help("{1}"))]
    Failed(String, String),
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl From<std::io::Error> for Error {
    fn from(cause: std::io::Error) -> Self {
        Self::Simulation(cause.into())
    }
}
