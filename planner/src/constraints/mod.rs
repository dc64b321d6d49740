//! What the user and the basis of each cut ask of a placement.

pub(crate) mod basis;
pub(crate) mod placement;
pub(crate) mod repair;
pub(crate) mod stored;
