//! The logic of an opened module, kept as text.

use super::{Bit, NetId};

/// A stretch of Verilog whose names have been made flat.
#[derive(Clone, Debug)]
pub enum Fragment {
    /// To be written as it is.
    Text(String),
    Net(NetId),
    /// The name of one of [`Netlist::helpers`](super::Netlist::helpers).
    Helper(usize),
}

/// A parameter or function that glue refers to.
#[derive(Debug)]
pub struct Helper {
    /// A Verilog identifier that is unique in the flat design.
    pub identifier: String,
    /// Its whole declaration.
    pub text: Vec<Fragment>,
}

/// The `assign`, `always` and `initial` constructs that drive one set of bits.
#[derive(Debug, Default)]
pub struct Glue {
    /// The Verilog of each.
    pub texts: Vec<Vec<Fragment>>,
    /// The nets that it writes in procedural code, which must be declared as variables.
    pub variables: Vec<NetId>,
    pub writes: Vec<Bit>,
    /// The bits whose value it reads, each followed back through every alias. Bits of its own that it only
    /// shifts along are left out.
    pub reads: Vec<Bit>,
    /// The bits on whose edges it waits, likewise.
    pub edges: Vec<Bit>,
    /// Whether some of it waits for no edge, and so follows what it reads at once.
    pub(crate) is_combinational: bool,
    /// Whether that part can keep a value. It is found out only where processes are sliced.
    pub(crate) has_latch: bool,
    /// The bits that keep all its latches closed while they are high. They may be aliases.
    pub(crate) closers: Vec<Bit>,
    /// The length of the longest shift register in it.
    pub(crate) stages: usize,
    pub(crate) form: Option<Form>,
}

impl Glue {
    /// Whether it only gives initial values, as to a ROM, which nothing changes.
    pub fn is_table(&self) -> bool {
        self.reads.is_empty() && self.edges.is_empty() && !self.is_combinational
    }
}

/// What glue that drives one bit does.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Form {
    Inverse(Bit),
    Either([Bit; 2]),
    /// A register that becomes 0 at one level of `clear`, and otherwise 1 when `set` is high.
    StickyFlag {
        clear: Bit,
        set: Bit,
    },
}

impl Form {
    pub fn inputs(&mut self) -> Vec<&mut Bit> {
        match self {
            Self::Inverse(bit) => vec![bit],
            Self::Either([a, b]) | Self::StickyFlag { clear: a, set: b } => vec![a, b],
        }
    }
}
