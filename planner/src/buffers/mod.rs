//! Where a plan gets buffers, and how deep they are.

pub(crate) mod balancing;
pub(crate) mod sizing;
