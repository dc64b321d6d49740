//! What is known of a module that is kept whole: its ports and its parameters.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::expand::{Expansion, parameters};
use super::members::interface_ports;
use super::opened::{Port, ports};
use super::scope::{Scopes, Symbol};
use crate::error::Result;
use crate::library::{Library, ModuleId};
use crate::netlist::InterfacePort;
use crate::syntax::Detail;
use crate::syntax::value::{Overrides, Value};
use crate::token::keyword::identifier;

/// A module with given parameters, from outside.
pub(super) struct Whole {
    pub ports: Vec<Port>,
    /// Those of its parameters that are counts.
    pub numbers: Arc<[(String, u64)]>,
    /// The parameters that it is given, as Verilog.
    pub given: Vec<(String, String)>,
    pub buses: Arc<[InterfacePort]>,
    pub paths: Arc<FxHashMap<String, Option<String>>>,
}

impl Whole {
    pub fn new(library: &Library, module: ModuleId, overrides: &Overrides) -> Result<Self> {
        let expansion = Expansion::new(library, module, Detail::Interface, overrides)?;
        let ports = ports(&expansion)?;
        expansion.check_whole(&ports, overrides)?;
        let counts = values(&expansion)
            .filter_map(|(name, value)| Some((name.to_owned(), value.number().try_into().ok()?)));
        Ok(Self {
            numbers: counts.collect(),
            given: spelled(&expansion, overrides),
            buses: interface_ports(library, module, &ports).into(),
            paths: Arc::new(library.plain(module).map(|plain| plain.paths.clone()).unwrap_or_default()),
            ports,
        })
    }
}

pub(super) fn spelled(expansion: &Expansion, overrides: &Overrides) -> Vec<(String, String)> {
    let given = overrides.iter().filter_map(|(name, value)| name.as_ref().zip(value.as_ref()));
    given.map(|(name, value)| (identifier(name), expansion.spelled(name, value))).collect()
}

/// The value of each parameter that has one.
pub(super) fn values<'a>(expansion: &'a Expansion) -> impl Iterator<Item = (&'a str, &'a Value)> {
    parameters(expansion.syntax).filter_map(|parameter| {
        match expansion.scopes.lookup(Scopes::ROOT, &parameter.name) {
            Some((_, Symbol::Constant(Ok(constant)))) => Some((parameter.name.as_str(), &constant.value)),
            _ => None,
        }
    })
}
