//! The top-level of an FPGA whose share of the design runs in islands.

use std::collections::{BTreeSet, HashMap};

use kerf_netlist::{Bit, BlockId, Design, Wires, identifier};
use kerf_verilog::{Body, Expr, Instance, Module, Port};

use super::Exact;
use super::island::Boundary;
use crate::fpga::{Error, TopLevel};
use crate::network::Faults;
use crate::{FpgaId, System};

/// The cells round one island, as they are being written.
pub(super) struct Shell<'a> {
    pub system: &'a System<'a>,
    pub design: &'a Design,
    pub wires: &'a Wires,
    pub exact: &'a Exact,
    pub island: usize,
    /// For a block that is gated by itself, the design cycles of reset that it gets each time that the pipes are emptied.
    pub own_reset: Option<usize>,
    pub body: Body,
    pub boundary: Boundary,
    /// What is high when a sender or a receiver can step in the next cycle, and what must be high in the same one.
    pub next_cycle: Vec<Expr>,
    pub same_cycle: Vec<Expr>,
    /// What raises `kerf_fault`.
    pub alarms: Vec<Expr>,
    /// The bits that have crossed, but go to the copy of a RAM and not to the island.
    pub diverted: HashMap<Bit, Expr>,
}

impl Shell<'_> {
    /// The name of the island's wire or cell `role`.
    pub fn name(&self, role: &str) -> String {
        format!("kerf_island{}_{role}", self.island)
    }

    /// A cell that is cleared with the pipes, and is told of the island's steps.
    pub fn stepped(&self, module: &str, name: impl std::fmt::Display) -> Instance {
        Instance::cell(module, name).bundle("kerf", &["clk", "clear"]).port("step", self.name("step"))
    }

    /// Adds all but the island itself, and returns its clock.
    fn fill(&mut self) -> Expr {
        let [step, clock] = self.body.bundle(1, &format!("kerf_island{}", self.island), ["step", "clk"]);
        self.declare_calls();
        self.declare_queues();
        self.receive_bundles();
        self.track_calls();
        self.add_copies();
        self.join_ports();
        self.send_bundles();
        self.body.comment("The island steps when it has this design cycle's wires, and has sent its own.");
        let terms =
            if self.next_cycle.is_empty() { vec![Expr::constant(1, 1)] } else { self.next_cycle.clone() };
        let cell = self.stepped("kerf_island", self.name("control")).parameter("TERMS", terms.len());
        self.body.add(
            cell.port("will_be_ready", Expr::concat(terms)).port("is_settled", Expr::all(&self.same_cycle)),
        );
        let gate = Instance::cell("kerf_clock_gate", self.name("gate")).port("clk", "kerf_gate_clk");
        self.body.add(gate.port("enable", step).port("gated_clk", &clock));
        clock
    }
}

/// The islands of one FPGA.
#[derive(Default)]
pub(crate) struct Written {
    pub modules: Vec<Module>,
    /// Their instances, and the cells round those.
    pub cells: Body,
    alarms: Vec<Expr>,
    /// The design's instances and glue in them.
    pub blocks: BTreeSet<BlockId>,
    pub is_system_verilog: bool,
}

impl System<'_> {
    /// The path of each clock gate of `fpga`, below its module.
    pub fn gates(&self, fpga: FpgaId) -> Vec<String> {
        let islands = self.plan.exact.iter().flat_map(|exact| exact.islands_on(fpga));
        let inner = self
            .inner
            .iter()
            .filter_map(|inner| Some((self.instance_of(inner), inner.system.gates(inner.own(fpga)?))));
        let inner = inner.flat_map(|(instance, gates)| {
            gates
                .into_iter()
                .map(move |gate| format!("{}/{gate}", instance.trim_start_matches('\\').trim_end()))
        });
        islands.map(|(number, _)| format!("kerf_island{number}_gate")).chain(inner).collect()
    }

    /// The ports that `fpga` has because it gates clocks.
    pub fn gate_ports(&self, fpga: FpgaId) -> Vec<Port> {
        let enables = ["kerf_input_enable", "kerf_output_enable"].map(|name| Port::output(1, name));
        let enables = enables.into_iter().filter(|_| fpga == FpgaId::HOST && self.plan.exact.is_some());
        let has_gates = !self.gates(fpga).is_empty();
        [Port::input(1, "kerf_gate_clk")].into_iter().chain(enables).filter(|_| has_gates).collect()
    }

    /// The islands of `fpga`, in modules whose names begin with `name`. With `own_reset`, the design gets so many cycles of reset
    /// each time that the pipes are emptied.
    pub(super) fn islands(
        &self,
        exact: &Exact,
        fpga: FpgaId,
        name: &str,
        own_reset: Option<usize>,
    ) -> Result<Written, Error> {
        let (design, mut all) = (self.design, Written::default());
        let wires =
            design.wires.as_ref().expect("an exact plan is for a design that was read with its wires");
        for (number, island) in exact.islands_on(fpga) {
            let (body, boundary, next_cycle, same_cycle, alarms, diverted) = Default::default();
            let mut shell = Shell {
                system: self,
                design,
                wires,
                exact,
                island: number,
                own_reset,
                body,
                boundary,
                next_cycle,
                same_cycle,
                alarms,
                diverted,
            };
            let clock = shell.fill();
            let (own, stem) =
                (identifier(&format!("{name}_kerf_island{number}")), format!("kerf_island{number}"));
            let written = shell.boundary.write(self, island, &own, &stem, &clock)?;
            shell.body.add(written.instance);
            all.alarms.append(&mut shell.alarms);
            all.cells.append(shell.body);
            all.modules.push(written.module);
            all.blocks.extend(written.blocks);
            all.is_system_verilog |= written.is_system_verilog;
        }
        Ok(all)
    }

    /// Has the host's islands raise `alarm`.
    pub(super) fn add_alarm(&self, written: &mut Written, alarm: Expr) {
        let cell = Instance::cell("kerf_alarm", "kerf_port_alarm")
            .port("clk", "kerf_clk")
            .port("clear", "kerf_in_reset");
        written.cells.add(cell.port("cause", Expr::any(&written.alarms)).port("alarm", alarm));
    }

    pub(crate) fn exact_top_level(&self, exact: &Exact, fpga: FpgaId) -> Result<TopLevel, Error> {
        let (name, mut module) = self.empty_top_level(fpga);
        let (mut written, mut faults) = (self.islands(exact, fpga, &name, None)?, Faults::default());
        if fpga == FpgaId::HOST {
            let alarm = self.add_host_head(exact, &mut module);
            module.body.define("kerf_design_reset", Expr::from("kerf_flush").or("kerf_power_reset"));
            self.add_alarm(&mut written, alarm.clone());
            faults.alarm = Some(alarm);
        } else {
            module.ports.push(Port::input(1, "kerf_clk"));
        }
        let transport = self.network.transport(fpga, &faults);
        module.ports.extend(self.gate_ports(fpga).into_iter().chain(transport.ports));
        module.body.append(transport.body);
        module.body.append(written.cells);
        TopLevel::new(
            &name,
            written.modules,
            module,
            written.is_system_verilog,
            written.blocks.into_iter().collect(),
        )
    }
}
