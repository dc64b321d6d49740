//! One island as a module of its own, in which the design keeps its names.

use std::collections::{BTreeSet, HashSet};

use kerf_netlist::{Bit, BlockId, Direction, Netlist};
use kerf_verilog::{Body, Expr, Instance, Module, Net};

use super::Island;
use crate::System;
use crate::fpga::{Error, Logic, Signals, TopPorts};

/// The bits of the design that go into an island and come out of it, each set as one port.
#[derive(Default)]
pub(super) struct Boundary {
    /// The port's name, its bits, and what drives it.
    inputs: Vec<(String, Vec<Bit>, Expr)>,
    /// The name of the port and of the wire that it drives, and its bits.
    outputs: Vec<(String, Vec<Bit>)>,
}

/// An island's module, and its instance.
pub(super) struct Written {
    pub module: Module,
    pub instance: Instance,
    pub blocks: Vec<BlockId>,
    pub is_system_verilog: bool,
}

impl Boundary {
    /// Has `value` stand for the design's `bits` in the island.
    pub fn feed(&mut self, name: String, bits: &[Bit], value: Expr) {
        self.inputs.extend((!bits.is_empty()).then(|| (name, bits.to_vec(), value)));
    }

    /// Declares a vector in `body` that shows the design's `bits` as the island has them.
    pub fn tap(&mut self, body: &mut Body, name: String, bits: &[Bit]) -> Expr {
        self.outputs.push((name.clone(), bits.to_vec()));
        body.vector(bits.len(), name)
    }

    /// The module `name` for `island`, and an instance `stem` of it that runs on `clock`.
    pub fn write(
        self,
        system: &System,
        island: &Island,
        name: &str,
        stem: &str,
        clock: &Expr,
    ) -> Result<Written, Error> {
        let (design, netlist) = (system.design, &system.design.netlist);
        let mut module =
            Module::new(name, format!("One island of {}, written by Kerf. Its clock is gated.", netlist.top));
        let mut instance = Instance::new(name, stem).port("kerf_clk", clock);
        let mut signals = Signals::of_blocks(system, island.fpga, island.blocks.iter().copied().collect());
        let mut joins = Body::default();
        let own_clock = module.port(Direction::Input, Net::new(1, "kerf_clk"));
        if let Some(&pin) = design.dataflow.interface.clocks.first() {
            joins.assign(signals.supply(&netlist.blocks[Netlist::PORTS].pins[pin].bits), own_clock);
        }

        let glue = island.blocks.iter().filter_map(|&block| netlist.blocks[block].glue());
        let variables: BTreeSet<_> = glue.flat_map(|glue| glue.variables.iter().copied()).collect();
        let mut fed = HashSet::new();
        for (name, bits, value) in self.inputs {
            let port = module.port(Direction::Input, Net::vector(bits.len(), &name));
            instance = instance.port(&name, value);
            let mut low = 0;
            while let Some(net) = bits.get(low).and_then(|&bit| netlist.net_of(bit)) {
                let run = &bits[low..][..netlist.nets[net].select(&bits[low..]).1];
                let (target, value) = (signals.supply(run), port.slice(low, run.len()));
                low += run.len();
                match (fed.insert(run[0]), variables.contains(&net)) {
                    (false, _) => {}
                    // Other bits of this variable are written here, and no variable can have an `assign` too.
                    (true, true) => joins.verbatim(format!("always @* {target} = {value};")),
                    (true, false) => joins.assign(target, value),
                }
            }
        }
        for (name, bits) in self.outputs {
            let port = module.port(Direction::Output, Net::vector(bits.len(), &name));
            joins.assign(port, signals.read(&bits));
            instance = instance.port(&name, &name);
        }

        let Logic { declarations, body, blocks, is_system_verilog } =
            Logic::new(&mut signals, &TopPorts::default(), &[]);
        signals.check_driven()?;
        for part in [declarations, joins, body] {
            module.body.append(part);
        }
        Ok(Written { module, instance, blocks, is_system_verilog })
    }
}
