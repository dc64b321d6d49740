//! The design as one flat level: blocks, and the bits that join them.

mod glue;
mod interface;
mod net;

use std::sync::Arc;

use kerf_verilog::Direction;
use rustc_hash::FxHashMap;

use crate::error::Location;
use crate::handles::{BlockId, PerBlock};
use crate::library::ModuleId;
use crate::syntax::value::Overrides;
use crate::token::keyword::identifier;
pub(crate) use glue::Form;
pub use glue::{Fragment, Glue, Helper};
pub use interface::{InterfaceMember, InterfacePort};
pub use net::{Bit, Net};

/// An index into [`Netlist::nets`].
pub type NetId = usize;

/// A port of an instance, or of the design, with what is connected to it.
#[derive(Debug)]
pub struct Pin {
    pub name: String,
    /// As its block sees it: the design's inputs are outputs of [`Netlist::PORTS`].
    pub direction: Direction,
    /// Least significant first, each followed back through every alias. Empty if nothing is connected.
    pub bits: Vec<Bit>,
    pub width: usize,
    /// False for an input whose value never matters to the block.
    pub is_read: bool,
    /// For a port that is an unpacked array: a net of its shape. An instance is connected through that.
    pub array: Option<NetId>,
    pub location: Location,
}

/// An instance of a module that is kept whole.
#[derive(Debug)]
pub struct Instance {
    pub module: String,
    /// A Verilog identifier for it that is unique in the flat design.
    pub identifier: String,
    pub attributes: String,
    /// Parameter names with their values as Verilog literals.
    pub parameters: Vec<(String, String)>,
    /// Its hierarchical name below the top, where every simulator agrees on one.
    pub probe: Option<String>,
    /// Its ports that are interfaces. Their members are among the pins, and their parameters among the others.
    pub interfaces: Arc<[InterfacePort]>,
    /// The pins that have another name inside, each with that name if there is one.
    pub(crate) paths: Arc<FxHashMap<String, Option<String>>>,
    /// The value of each of its module's parameters that is a count.
    pub(crate) numbers: Arc<[(String, u64)]>,
    pub(crate) overrides: Overrides,
}

impl Instance {
    /// The hierarchical name of `pin` below the instance, if it has one.
    pub fn path_of(&self, pin: &Pin) -> Option<String> {
        self.paths
            .get(&pin.name)
            .cloned()
            .unwrap_or_else(|| Some(identifier(&pin.name)))
            .filter(|_| pin.array.is_none())
    }

    /// Whether a parameter's value is a type, a pattern or a member of an enum.
    pub fn needs_system_verilog(&self) -> bool {
        self.parameters
            .iter()
            .any(|(_, value)| value.starts_with(|c: char| c.is_ascii_alphabetic() || "_\\'".contains(c)))
    }

    /// The value of one of its module's parameters, if that is a count.
    pub fn number(&self, parameter: &str) -> Option<u64> {
        self.numbers.iter().find(|(name, _)| name == parameter).map(|found| found.1)
    }
}

/// What a block is made of.
#[derive(Debug)]
pub enum Body {
    Ports,
    Instance(Instance),
    /// Logic written in a module that was opened.
    Glue(Glue),
}

/// The least thing that can be placed on an FPGA.
#[derive(Debug)]
pub struct Block {
    /// The instance path below the top. Glue is named after the first net that it drives.
    pub name: String,
    pub location: Location,
    /// Its ports in the order of their declaration. Glue has none.
    pub pins: Vec<Pin>,
    pub body: Body,
}

impl Block {
    pub fn instance(&self) -> Option<&Instance> {
        if let Body::Instance(instance) = &self.body { Some(instance) } else { None }
    }

    pub fn glue(&self) -> Option<&Glue> {
        if let Body::Glue(glue) = &self.body { Some(glue) } else { None }
    }
}

/// A design with its structural modules opened.
#[derive(Debug)]
pub struct Netlist {
    pub top: String,
    /// The top's parameters, with their values as Verilog literals.
    pub parameters: Vec<(String, String)>,
    /// Those that an instance of the top must be given, since the user has set them.
    pub overrides: Vec<(String, String)>,
    /// The top's ports that are interfaces. Their members are among the pins of [`Self::PORTS`].
    pub interfaces: Vec<InterfacePort>,
    /// The net behind each pin of [`Self::PORTS`].
    pub port_nets: Vec<NetId>,
    /// The block that has each of those pins' bits. Ports on another FPGA than the host are in a block of their
    /// own, which has the same pins.
    pub port_blocks: Vec<BlockId>,
    /// That block, for each name in [`ReadSettings::ports`](crate::Reading::ports) that the design has.
    pub moved: FxHashMap<String, BlockId>,
    /// What `kerf_fpga` attributes say, outer instances first.
    pub placed: Vec<Placed>,
    pub nets: Vec<Net>,
    pub blocks: PerBlock<Block>,
    /// What glue refers to besides nets.
    pub helpers: Vec<Helper>,
    pub(crate) origins: Vec<Bit>,
    /// The module of each opened instance, by its path.
    pub(crate) regions: FxHashMap<String, ModuleId>,
}

impl Netlist {
    /// The block that stands for the design's own ports.
    pub const PORTS: BlockId = BlockId(0);

    /// The bit that `bit` is an alias of, or `bit` itself.
    pub fn origin(&self, bit: Bit) -> Bit {
        self.origins[bit.index()]
    }

    /// The bit on `slot`, if anything is connected to it.
    pub(crate) fn bit(&self, slot: Slot) -> Option<Bit> {
        self.blocks[slot.block].pins[slot.pin].bits.get(slot.index).copied()
    }

    /// The literal text of `fragment`, or of the helper that it names.
    pub(crate) fn texts_of<'a>(&'a self, fragment: &'a Fragment) -> impl Iterator<Item = &'a str> {
        let fragments = if let Fragment::Helper(id) = fragment {
            &self.helpers[*id].text[..]
        } else {
            std::slice::from_ref(fragment)
        };
        fragments.iter().filter_map(|fragment| {
            if let Fragment::Text(text) = fragment { Some(text.as_str()) } else { None }
        })
    }

    /// The net that `bit` belongs to, unless it is a constant.
    pub fn net_of(&self, bit: Bit) -> Option<NetId> {
        (!bit.is_constant()).then(|| self.nets.partition_point(|net| net.range.end <= bit.0))
    }
}

/// One bit of one pin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slot {
    pub block: BlockId,
    /// An index into that block's pins.
    pub pin: usize,
    /// Counted from the least significant bit.
    pub index: usize,
}

/// An instance that the source puts on an FPGA.
#[derive(Clone, Debug)]
pub struct Placed {
    /// Its path below the top. It may be a region, and is empty for the top itself.
    pub path: String,
    /// The FPGA's name, as written.
    pub fpga: String,
    pub location: Location,
}
