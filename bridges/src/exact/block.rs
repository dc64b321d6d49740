//! A block that is gated by itself, in a design that runs freely. On each of its FPGAs it is a module with its islands. The one that
//! has the block's ports stands in for it, and the pipes of them all belong to the outer network.

use kerf_constraints::Resources;
use kerf_netlist::{BlockId, identifier};
use kerf_verilog::{Direction, Expr, Instance, Module, Net, Port};

use super::top::Written;
use crate::fpga::Error;
use crate::network::Pipe;
use crate::{FpgaId, GatedBlock, System, file_stem};

/// The design cycles of reset that a gated block gets each time that the pipes are emptied, as many as any other block does.
const RESET_CYCLES: usize = 16;

/// A gated block, as the outer system has it.
pub struct Inner<'a> {
    pub gated: &'a GatedBlock,
    /// The split of its inside.
    pub system: System<'a>,
    /// The outer name of each of that one's pipes.
    names: Vec<String>,
}

/// What one FPGA has of a gated block.
pub(crate) struct Part {
    pub block: BlockId,
    /// Its islands, and then the module round them.
    pub written: Written,
    /// An instance of that, with all but the block's own ports connected.
    pub instance: Instance,
    pub has_ports: bool,
    /// The wire that it raises with a fault.
    pub alarm: String,
}

impl Inner<'_> {
    /// The inner number of the outer `fpga`, if that has an island.
    pub fn own(&self, fpga: FpgaId) -> Option<FpgaId> {
        let own = FpgaId(self.gated.fpgas.iter().position(|&outer| outer == fpga)?);
        (!self.system.gates(own).is_empty()).then_some(own)
    }

    /// What its islands and their cells take of the outer `fpga`.
    pub(crate) fn resources(&self, fpga: FpgaId) -> [Resources; 2] {
        let Some((own, exact)) = self.own(fpga).zip(self.gated.plan.exact.as_ref()) else {
            return Default::default();
        };
        let blocks = self.system.blocks(own).map(|block| self.gated.design.costs[block].resources);
        [blocks.sum(), self.system.exact_cost(exact, own)]
    }
}

impl<'a> System<'a> {
    pub(crate) fn add_gated(&mut self, gated: &'a GatedBlock) {
        let (system, mut names) = (System::new(&gated.design, &gated.plan), Vec::new());
        for pipe in &system.network.pipes {
            let name =
                self.names.fresh(&format!("{}_{}", self.design.netlist.blocks[gated.block].name, pipe.name));
            let route = pipe.route.iter().map(|link| gated.links[link.0]).collect();
            self.network.pipes.push(Pipe {
                name: name.clone(),
                from: gated.fpgas[pipe.from.0],
                route,
                ..*pipe
            });
            names.push(name);
        }
        self.inner.push(Inner { gated, system, names });
    }

    /// The blocks that are gated by themselves.
    pub fn inner(&self) -> &[Inner<'a>] {
        &self.inner
    }

    /// The name of the instance that has the islands of `inner`, on any of its FPGAs.
    pub fn instance_of(&self, inner: &Inner) -> &str {
        &self.design.netlist.blocks[inner.gated.block]
            .instance()
            .expect("only an instance is gated")
            .identifier
    }

    /// What `fpga` has of each gated block.
    pub(crate) fn parts(&self, fpga: FpgaId) -> Result<Vec<Part>, Error> {
        let own = self
            .inner
            .iter()
            .enumerate()
            .filter_map(|(number, inner)| Some((number, inner, inner.own(fpga)?)));
        own.map(|(number, inner, own)| self.part(inner, own, format!("kerf_gated{number}_alarm"))).collect()
    }

    fn part(&self, inner: &Inner, own: FpgaId, alarm: String) -> Result<Part, Error> {
        let (system, block) = (&inner.system, &self.design.netlist.blocks[inner.gated.block]);
        let exact = inner.gated.plan.exact.as_ref().expect("a gated block has an exact plan");
        let fpga = inner.gated.fpgas[own.0];
        let name = format!("{}_kerf_{}", self.empty_top_level(fpga).0, file_stem(&block.name));
        let comment = format!(
            "The part of {} that runs on {}, written by Kerf. Its clocks are gated.",
            block.name, self.plan.fpgas[fpga]
        );
        let mut module = Module::new(identifier(&name), comment);
        let mut instance = Instance::new(&module.name, self.instance_of(inner));
        let mut written = system.islands(exact, own, &name, Some(RESET_CYCLES))?;
        if own == FpgaId::HOST {
            system.add_host_head(exact, &mut module);
            module.body.bundle(1, "kerf", ["input_enable", "output_enable"]);
            module.body.define("kerf_stopped", Expr::constant(1, 0));
            system.add_alarm(&mut written, "kerf_alarm_raised".into());
            written.cells.assign("kerf_alarm", "kerf_alarm_raised");
        } else {
            module.ports.push(Port::input(1, "kerf_clk"));
            instance = instance.same(&["kerf_clk"]);
            written.cells.assign("kerf_alarm", Expr::constant(1, 0));
        }
        module.ports.extend([
            Port::input(1, "kerf_gate_clk"),
            Port::input(1, "kerf_clear"),
            Port::output(1, "kerf_alarm"),
        ]);
        instance = instance.same(&["kerf_gate_clk", "kerf_clear"]).port("kerf_alarm", &alarm);
        for (pipe, name) in system.network.pipes.iter().zip(&inner.names) {
            let (outer, last) = (
                Pipe { name: name.clone(), ..pipe.clone() },
                inner.gated.plan.stops(pipe.from, &pipe.route).pop(),
            );
            let ends = [
                (pipe.from == own, Direction::Output, pipe.entry(), outer.entry()),
                (last == Some(own), Direction::Input, pipe.exit(), outer.exit()),
            ];
            for (_, way, inside, outside) in ends.into_iter().filter(|end| end.0) {
                for (wire, direction) in [("valid", way), ("data", way), ("ready", way.flipped())] {
                    let port = format!("{inside}_{wire}");
                    let net = if wire == "data" {
                        Net::vector(pipe.width.max(1) as usize, &port)
                    } else {
                        Net::new(1, &port)
                    };
                    module.port(direction, net);
                    instance = instance.port(&port, format!("{outside}_{wire}"));
                }
            }
        }
        module.body.append(std::mem::take(&mut written.cells));
        written.modules.push(module);
        Ok(Part { block: inner.gated.block, written, instance, has_ports: own == FpgaId::HOST, alarm })
    }
}
