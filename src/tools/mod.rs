//! The commands that do one small job, and make no split.

pub(crate) mod examples;
pub(crate) mod hypergraph;
pub(crate) mod init;
pub(crate) mod inspect;
