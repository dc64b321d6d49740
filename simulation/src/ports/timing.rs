//! The clock and the resets that a design makes for itself, which a test bench must follow.

use kerf_netlist::{Bit, ClockId, Design, Net};
use kerf_verilog::Expr;
use serde::{Deserialize, Serialize};

/// Hierarchical names below the design's top.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct MadeTiming {
    /// The clock of the design's streams, if it comes in by no port.
    pub clock: Option<String>,
    /// Each reset that comes in by no port, with its active level.
    pub resets: Vec<(String, bool)>,
}

impl MadeTiming {
    /// `path` gives the name of a net.
    pub fn new(design: &Design, path: impl Fn(&Net) -> Option<String>) -> Self {
        let (netlist, flow) = (&design.netlist, &design.dataflow);
        // A net with no name that every simulator agrees on has none on the FPGAs either, so that both runs are alike.
        let name = |bit: Bit| {
            let is_made = flow.driver(bit).is_some_and(|driver| !flow.is_ports(driver));
            let net =
                Some(&netlist.nets[netlist.net_of(bit)?]).filter(|net| is_made && net.probe.is_some())?;
            Some(path(net)? + &net.select(&[bit]).0)
        };
        let first = flow.interface.streams.iter().find(|stream| stream.is_input);
        let clock = first.map_or(ClockId::MAIN, |stream| flow.domains.input_clock(stream.valid.pin));
        Self {
            clock: flow.domains.clocks.get(clock.0).and_then(|clock| name(clock.bits[0])),
            resets: flow
                .domains
                .resets
                .iter()
                .filter_map(|reset| Some((name(reset.bit)?, reset.level)))
                .collect(),
        }
    }

    /// For each reset, what is high in a bench while it is active.
    pub fn active_resets(&self) -> impl Iterator<Item = Expr> {
        self.resets.iter().map(|(path, level)| Expr::verbatim(format!("dut.{path}")).inverted_if(!level))
    }
}
