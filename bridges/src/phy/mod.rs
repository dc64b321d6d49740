//! The physical links under the transport.
//!
//! Each kind is one module that implements [`Phy`], and one arm of [`of`]. [`Link`] has its capacity, beat width and
//! clock, by the same [`LinkKind`]. Whatever its kind, a link meets the transport at the seven [`USER_WIRES`].

mod aurora;

use kerf_constraints::{Link, LinkKind, Resources};
use kerf_verilog::{Instance, Module, Port};

use crate::vendor::Core;
use crate::vendor::tcl::Ip;
use crate::vendor::xdc::Pins;

/// The wires between a link and its endpoint.
pub const USER_WIRES: [&str; 7] =
    ["user_clk", "channel_up", "tx_tdata", "tx_tvalid", "tx_tready", "rx_tdata", "rx_tvalid"];

/// The ports `<prefix>_<wire>` for the [`USER_WIRES`] of `link`, as the endpoint's side sees them.
pub fn user_ports(link: &Link, prefix: &str) -> [Port; 7] {
    USER_WIRES.map(|wire| {
        let port = if matches!(wire, "tx_tdata" | "tx_tvalid") { Port::output } else { Port::input };
        port(if wire.ends_with("tdata") { link.beat_bits() as usize } else { 1 }, format!("{prefix}_{wire}"))
    })
}

/// One kind of physical link.
pub trait Phy {
    /// What one end of `link` takes, below the endpoint.
    fn cost(&self, link: &Link) -> Resources;
    /// It takes the first number of beats in the second number of edges of its user clock.
    fn gearbox(&self) -> [f64; 2];
    /// Its simulation model, under the instance name `name`. The caller sets the parameters `RATIO`, `PPM` and `PHASE`
    /// of its clock, and connects `reference_clk` and the user wires of each end, after `a_` and `b_`.
    fn model(&self, link: &Link, name: &str) -> Instance;
    /// What joins the links of `core` to the pins of `part`, or why that part can have no such link. The board top
    /// has one wrapper, which it asks the kind of the first link for.
    fn wrapper(&self, core: &Core, part: &str) -> Result<Wrapper, String>;
}

/// The kind of `link`.
pub fn of(link: &Link) -> &'static dyn Phy {
    match link.kind() {
        LinkKind::Aurora => &aurora::Aurora,
    }
}

/// All the links of one FPGA, between its pins and their user wires.
pub struct Wrapper {
    /// Its ports are `kerf_init_clk`, `kerf_reset_pb` and `kerf_pma_init`, the `pins`, and each link's user wires.
    pub(crate) module: Module,
    pub(crate) pins: Vec<Port>,
    /// Where those are, and the clocks among them.
    pub(crate) constraints: Pins,
    /// The ports at which a user clock starts.
    pub(crate) clocks: Vec<String>,
    /// The frequency that it needs at `kerf_init_clk`.
    pub(crate) init_mhz: f64,
    /// The vendor's cores in it, and the sites that they must end up at.
    pub(crate) cores: Vec<Ip>,
    pub(crate) sites: Vec<String>,
    /// What the board file must still say, before it can be built.
    pub(crate) problems: Vec<String>,
}
