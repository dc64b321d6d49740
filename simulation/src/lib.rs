//! Kerf's comparison of a split design with the original.

pub mod dropin;
