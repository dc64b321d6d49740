//! What Yosys makes of one side, as bits and their drivers.

mod graph;
mod naming;
mod operators;
mod process;
mod rtlil;
mod settle;

use std::ops::{Not, Range};
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(crate) use graph::{Graph, ScopeId};

/// The value of a node, or its inverse. The nodes 0 and 1 are constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Bit(u32);

impl Bit {
    pub const LOW: Self = Self(0);
    pub const HIGH: Self = Self(1);
    /// An `x`, a `z`, or what nothing drives. Logic takes it for 0, as both simulations do.
    pub const OPEN: Self = Self(2);

    pub fn of(node: usize) -> Self {
        Self((node as u32) << 1)
    }

    pub fn node(self) -> usize {
        (self.0 >> 1) as usize
    }

    pub fn is_inverted(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn inverted_if(self, inverts: bool) -> Self {
        Self(self.0 ^ u32::from(inverts))
    }

    /// Its value, if it is a constant.
    pub fn level(self) -> Option<bool> {
        (self.node() < 2).then(|| self.is_inverted())
    }

    /// This bit of a module, in an instance whose nodes begin at `base`.
    fn moved(self, base: usize) -> Self {
        if self.level().is_some() { self } else { Self(self.0 + ((base as u32) << 1)) }
    }
}

impl Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        self.inverted_if(true)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Driver {
    None,
    Several,
    Wire(Bit),
    And(Bit, Bit),
    Xor(Bit, Bit),
    /// The select, and what it chooses when high and when low.
    Mux(Bit, Bit, Bit),
    /// One of the outputs of an [`Operator`].
    Operator {
        index: u32,
        output: u32,
    },
    /// An output of a whole module or of one of Kerf's cells.
    Pin,
    /// An input of a top.
    Port,
    /// A level that has crossed as the news that it has risen.
    Risen(Bit),
}

/// An adder or the like, a register of one bit, or a memory.
#[derive(Clone)]
pub(crate) struct Operator {
    /// Its type and parameters.
    pub kind: Arc<str>,
    pub inputs: Vec<Bit>,
}

/// The [`Operator::kind`] of a register. Its inputs are its next value, its first value, and what it waits to rise.
pub(crate) const REGISTER: &str = "register";
/// How that of a memory begins. It has an input for each process that writes it, in no order, and one for its first words.
pub(crate) const MEMORY: &str = "memory";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Input,
    Output,
    Inout,
}

/// A stretch of a module's nodes.
pub(crate) struct Wire {
    /// Empty unless the source declares it.
    pub name: String,
    pub nodes: Range<usize>,
    pub direction: Option<Direction>,
    /// `file:line`.
    pub place: Arc<str>,
}

struct Instance {
    name: String,
    module: String,
    connections: Vec<(String, Vec<Bit>)>,
    place: Arc<str>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Role {
    #[default]
    Flattened,
    /// A module of the design that is kept whole.
    Block,
    /// One of Kerf's.
    Cell,
}

/// A module with one set of parameters.
#[derive(Default)]
pub(crate) struct Module {
    pub name: String,
    /// Yosys's name for it, which has the parameters that it was given.
    pub derived_name: String,
    pub role: Role,
    /// The value of a real one is empty.
    pub parameters: Vec<(String, String)>,
    wires: Vec<Wire>,
    /// Indices into `wires`, by name.
    ports: FxHashMap<String, usize>,
    drivers: Vec<Driver>,
    operators: Vec<Operator>,
    instances: Vec<Instance>,
}

impl Module {
    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.parameters.iter().find(|parameter| parameter.0 == name).map(|parameter| &*parameter.1)
    }

    /// Whether some instance on an FPGA sets a parameter of this name.
    pub fn is_given(&self, name: &str) -> bool {
        self.parameter(&format!("{name}.signed")).is_some()
    }

    pub fn ports(&self) -> impl Iterator<Item = &Wire> {
        self.wires.iter().filter(|wire| wire.direction.is_some())
    }

    pub fn wires(&self) -> impl Iterator<Item = &Wire> {
        self.wires.iter()
    }

    pub fn port(&self, name: &str) -> Option<&Wire> {
        self.ports.get(name).map(|&index| &self.wires[index])
    }

    /// A new node.
    fn add(&mut self, driver: Driver) -> Bit {
        self.drivers.push(driver);
        Bit::of(self.drivers.len() - 1)
    }
}

/// Gives the node of `target` a driver, or one more.
fn drive(drivers: &mut [Driver], target: Bit, driver: Driver) {
    let own = &mut drivers[target.node()];
    if target.level().is_none() && *own != driver {
        *own = if *own == Driver::None { driver } else { Driver::Several };
    }
}

/// The modules of one side.
pub(crate) struct Circuit {
    /// By [`Module::derived_name`].
    modules: FxHashMap<String, Module>,
    top: String,
}

impl Circuit {
    pub fn modules(&self) -> impl Iterator<Item = &Module> {
        self.modules.values()
    }
}
