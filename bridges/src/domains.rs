//! Which of the design's clocks and resets each FPGA needs, and what they are called there.

use std::collections::BTreeSet;

use kerf_netlist::{Bit, BlockId, ClockId, Domains, Netlist, SharedReset};
use kerf_verilog::Port;

use crate::{FpgaId, System, file_stem};

/// `prefix` and the name at `index` among `names`, made safe, and unlike that of any other.
fn unique<'a>(prefix: &str, names: impl Iterator<Item = &'a String>, index: usize) -> String {
    let stems: Vec<_> = names.map(|name| file_stem(&name.replace(']', ""))).collect();
    match stems[..index].contains(&stems[index]) {
        true => format!("{prefix}_{index}_{}", stems[index]),
        false => format!("{prefix}_{}", stems[index]),
    }
}

impl<'a> System<'a> {
    pub(crate) fn domains(&self) -> &'a Domains {
        &self.design.dataflow.domains
    }

    /// The wire or the port that has `clock` on any FPGA.
    pub fn clock_wire(&self, clock: ClockId) -> String {
        let clocks = &self.domains().clocks;
        match clock {
            ClockId::MAIN => "kerf_clk".to_owned(),
            _ if clocks[clock.0].is_double => "kerf_clk2x".to_owned(),
            _ => unique("kerf_clk", clocks.iter().map(|clock| &clock.name), clock.0),
        }
    }

    /// The wire that is high while the shared reset number `index` is active.
    pub(crate) fn reset_wire(&self, index: usize) -> String {
        unique("kerf_shared_reset", self.domains().resets.iter().map(|reset| &reset.name), index)
    }

    fn is_on(&self, block: BlockId, fpga: FpgaId) -> bool {
        self.plan.exact.is_none() && self.plan.fpga_of(self.design, block) == Some(fpga)
    }

    /// Whether a block on `fpga` reads the shared `bit`, and what drives that is on another.
    pub(crate) fn lacks(&self, fpga: FpgaId, bit: Bit) -> bool {
        self.domains().readers(bit).iter().any(|&reader| self.is_on(reader, fpga))
            && self.design.dataflow.driver(bit).is_some_and(|driver| !self.is_on(driver, fpga))
    }

    /// Whether the reset `bit` goes to a block off the host, or to one that has a pipe.
    fn is_needed(&self, bit: Bit) -> bool {
        let readers = self.domains().readers(bit).iter().filter(|&&reader| reader != Netlist::PORTS);
        let has_pipe = |block| {
            self.plan.gated.iter().any(|gated| gated.block == block)
                || self.bridges.iter().any(|found| [found.channel.from, found.channel.to].contains(&block))
        };
        self.plan.exact.is_none()
            && readers.copied().any(|reader| !self.is_on(reader, FpgaId::HOST) || has_pipe(reader))
    }

    /// The shared resets that start the split afresh, each with its number.
    pub(crate) fn needed_resets(&self) -> Vec<(usize, &'a SharedReset)> {
        self.domains().resets.iter().enumerate().filter(|(_, reset)| self.is_needed(reset.bit)).collect()
    }

    /// Whether the main reset must come with those.
    pub(crate) fn needs_main_reset(&self) -> bool {
        let ports = &self.design.netlist.blocks[Netlist::PORTS].pins;
        self.design
            .dataflow
            .interface
            .main_reset
            .is_some_and(|reset| self.is_needed(ports[reset.pin].bits[0]))
    }

    /// The clock on which `reset` is given to the blocks. The main clock serves for its double.
    pub(crate) fn clock_of_reset(&self, reset: &SharedReset) -> ClockId {
        if self.domains()[reset.clock].is_double { ClockId::MAIN } else { reset.clock }
    }

    /// The wires on `fpga` of the needed resets that blocks get on `clock`.
    pub(crate) fn reset_wires(&self, fpga: FpgaId, clock: ClockId) -> Vec<String> {
        let own = self.needed_resets().into_iter().filter(|(_, reset)| {
            self.clock_of_reset(reset) == clock && (fpga == FpgaId::HOST || self.lacks(fpga, reset.bit))
        });
        own.map(|(index, _)| self.reset_wire(index)).collect()
    }

    /// The other clocks than the main one that pipes start or end on at `fpga`.
    pub fn pipe_clocks(&self, fpga: FpgaId) -> BTreeSet<ClockId> {
        let ends =
            self.bridges.iter().flat_map(|bridge| bridge.ends.into_iter().zip(bridge.channel.end.clocks));
        ends.filter(|&(at, clock)| at == fpga && clock != ClockId::MAIN).map(|(_, clock)| clock).collect()
    }

    /// The other clocks whose domains wait for the reset of `fpga`: those of its pipes, and off the host those of its blocks.
    pub(crate) fn following_clocks(&self, fpga: FpgaId) -> BTreeSet<ClockId> {
        let mut clocks = self.pipe_clocks(fpga);
        if fpga != FpgaId::HOST {
            clocks.extend(self.lacking_clocks(fpga).filter(|&clock| !self.domains()[clock].is_double));
            let resets = self.domains().resets.iter().filter(|reset| self.lacks(fpga, reset.bit));
            clocks.extend(
                resets.map(|reset| self.clock_of_reset(reset)).filter(|&clock| clock != ClockId::MAIN),
            );
        }
        clocks
    }

    /// The other clocks that get a `kerf_domain` on `fpga`. The host holds the design's inputs off on their own clocks.
    pub(crate) fn domain_clocks(&self, fpga: FpgaId) -> BTreeSet<ClockId> {
        let mut clocks = self.following_clocks(fpga);
        if fpga == FpgaId::HOST && !self.network.pipes.is_empty() {
            let inputs = self.design.dataflow.interface.streams.iter().filter(|stream| stream.is_input);
            clocks.extend(inputs.map(|stream| self.domains().input_clock(stream.valid.pin)));
            clocks.remove(&ClockId::MAIN);
        }
        clocks
    }

    fn lacking_clocks(&self, fpga: FpgaId) -> impl Iterator<Item = ClockId> {
        let is_lacking =
            move |clock: &ClockId| self.domains()[*clock].bits.iter().any(|&bit| self.lacks(fpga, bit));
        self.domains().clock_ids().skip(1).filter(is_lacking)
    }

    /// The other clocks that have a wire of Kerf's on `fpga`. The host has one for each that any FPGA has.
    pub fn other_clocks(&self, fpga: FpgaId) -> BTreeSet<ClockId> {
        let own = |fpga| self.domain_clocks(fpga).into_iter().chain(self.lacking_clocks(fpga));
        if fpga != FpgaId::HOST {
            return own(fpga).collect();
        }
        let of_resets = self.needed_resets().into_iter().map(|(_, reset)| self.clock_of_reset(reset));
        self.network
            .fpga_ids()
            .flat_map(own)
            .chain(of_resets)
            .filter(|&clock| clock != ClockId::MAIN)
            .collect()
    }

    /// The ports that `fpga` has for clocks, beside the design's own and an input `kerf_clk`. The host gives out those that
    /// the design makes, and any other FPGA takes in those that it needs.
    pub fn clock_ports(&self, fpga: FpgaId) -> Vec<(ClockId, Port)> {
        let others = self.other_clocks(fpga).into_iter();
        if fpga != FpgaId::HOST {
            return others.map(|clock| (clock, Port::input(1, self.clock_wire(clock)))).collect();
        }
        let made = self
            .domains()
            .clock_ids()
            .take(1)
            .chain(others)
            .filter(|&clock| self.domains()[clock].port.is_none());
        made.map(|clock| (clock, Port::output(1, self.clock_wire(clock)))).collect()
    }
}
