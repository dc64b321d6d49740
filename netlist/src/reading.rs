//! What the user can say about how a design is read.

use std::path::PathBuf;

use indexmap::IndexMap;
use kerf_constraints::Resources;

/// The settings of [`Design::read_with`](crate::Design::read_with).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reading {
    /// The top module, if more than one could be it.
    pub top: Option<String>,
    /// The user's figures by module. Those modules are kept whole.
    pub resources: IndexMap<String, Resources>,
    /// Folders in which to look for included files.
    pub include: Vec<PathBuf>,
    /// Macros, each as `NAME` or `NAME=VALUE`.
    pub define: Vec<String>,
    /// The seed of the random words that stand in for absent data files, if any should.
    pub fill_missing: Option<u64>,
    /// Whether a module that nothing defines is a black box, and not an error.
    pub allow_missing: bool,
    /// Whether Yosys costs the modules that have no report.
    pub synthesise: bool,
}
