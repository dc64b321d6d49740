//! Kerf's board, design and plan files.

mod resources;

pub use resources::{Resource, Resources};
