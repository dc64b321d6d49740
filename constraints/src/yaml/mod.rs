//! From YAML text to types that derive `Deserialize`, with the line of every mistake.
//!
//! A mistake within one value is raised by that value's type. One that lies between values is raised at a [`Key`].

mod document;
mod key;
mod reader;
mod schema;
mod tree;
mod values;

pub(crate) use document::{Document, FORMAT};
pub use key::Key;
pub(crate) use schema::{only, schema_of};
pub(crate) use values::{
    Count, MapOr, OneOrMore, PerResource, TextOr, count, one_or_more, parsed, refuse, scalar,
};
