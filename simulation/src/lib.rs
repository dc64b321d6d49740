//! Kerf's comparison of a split design with the original.
//!
//! A [`Bench`] describes the design's ports. An [`Experiment`] runs the unsplit design for a [`Reference`],
//! and then the [`dropin`] for a [`Verdict`].

mod bench;
mod compare;
pub mod dropin;
mod error;
mod experiment;
mod simulator;
mod stimulus;
mod testbench;
mod timing;
mod trace;
mod words;

pub use bench::Bench;
pub use error::Error;
pub use experiment::{DEFAULT_STARTS, Experiment, Progress, Reference, SPLIT_FILES, UNSPLIT_FILES, Verdict};
pub use simulator::Simulator;
pub use stimulus::Inputs;
pub use timing::Timing;
