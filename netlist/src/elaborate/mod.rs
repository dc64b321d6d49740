//! From syntax trees to one flat netlist.

pub(crate) mod black_boxes;
mod builder;
mod connect;
mod constants;
mod copy;
mod counters;
pub(crate) mod eval;
pub(crate) mod expand;
pub(crate) mod flatten;
mod form;
mod format;
mod function;
mod glue;
mod inouts;
mod opened;
pub(crate) mod parameters;
mod place;
pub(crate) mod placed;
pub(crate) mod reach;
pub(crate) mod scope;
mod shape;
mod shift;
mod slices;
pub(crate) mod structure;
mod unknown;
mod unsized_ports;
