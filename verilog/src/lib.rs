//! Builds the Verilog modules that Kerf writes: wires and instances, around the user's own text.
//!
//! A [`Module`] is a list of [`Port`]s and a [`Body`]. [`Module::text`] checks its names, widths and directions,
//! holds each instance of one of Kerf's [`Cells`] against that cell's header, and prints it.

mod cells;
mod check;
mod expr;
mod instance;
mod module;
mod net;
mod print;

pub use cells::{Cells, files};
pub use check::Error;
pub use expr::Expr;
pub use instance::Instance;
pub use module::{Body, Module};
pub use net::{Direction, Net, Port, Stream};
