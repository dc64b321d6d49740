//! The top-level of an FPGA whose share of the design runs in islands.

use std::collections::{BTreeSet, HashMap};

use kerf_netlist::{Bit, Design, Wires, identifier};
use kerf_verilog::{Body, Expr, Instance, Module, Port};

use super::Exact;
use super::island::Boundary;
use crate::fpga::{Error, TopLevel};
use crate::network::Faults;
use crate::{CELLS, FpgaId, System, file_stem};

/// The cells round one island, as they are being written.
pub(super) struct Shell<'a> {
    pub system: &'a System<'a>,
    pub design: &'a Design,
    pub wires: &'a Wires,
    pub exact: &'a Exact,
    pub island: usize,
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

impl System<'_> {
    /// The ports that `fpga` has because it gates clocks.
    pub fn gate_ports(&self, fpga: FpgaId) -> Vec<Port> {
        let has_islands =
            self.plan.exact.as_ref().is_some_and(|exact| exact.islands_on(fpga).next().is_some());
        let enables = ["kerf_input_enable", "kerf_output_enable"].map(|name| Port::output(1, name));
        let ports = [Port::input(1, "kerf_gate_clk")]
            .into_iter()
            .chain(enables.into_iter().filter(|_| fpga == FpgaId::HOST));
        ports.filter(|_| has_islands).collect()
    }

    pub(crate) fn exact_top_level(&self, exact: &Exact, fpga: FpgaId) -> Result<TopLevel, Error> {
        let (design, (name, mut module)) = (self.design, self.empty_top_level(fpga));
        let wires =
            design.wires.as_ref().expect("an exact plan is for a design that was read with its wires");
        let (mut islands, mut cells, mut alarms) = (Vec::new(), Vec::new(), Vec::new());
        let (mut blocks, mut is_system_verilog) = (BTreeSet::new(), false);
        for (number, island) in exact.islands_on(fpga) {
            let (body, boundary, next_cycle, same_cycle, own_alarms) = Default::default();
            let mut shell = Shell {
                system: self,
                design,
                wires,
                exact,
                island: number,
                body,
                boundary,
                next_cycle,
                same_cycle,
                alarms: own_alarms,
                diverted: HashMap::new(),
            };
            let clock = shell.fill();
            let (own, stem) =
                (identifier(&format!("{name}_kerf_island{number}")), format!("kerf_island{number}"));
            let written = shell.boundary.write(self, island, &own, &stem, &clock)?;
            shell.body.add(written.instance);
            alarms.append(&mut shell.alarms);
            cells.push(shell.body);
            islands.push(written.module);
            blocks.extend(written.blocks);
            is_system_verilog |= written.is_system_verilog;
        }

        let mut faults = Faults::default();
        if fpga == FpgaId::HOST {
            faults.alarm = Some(self.add_host_head(exact, &mut module));
        } else {
            module.ports.push(Port::input(1, "kerf_clk"));
        }
        let transport = self.network.transport(fpga, &faults);
        module.ports.extend(self.gate_ports(fpga).into_iter().chain(transport.ports));
        module.body.append(transport.body);
        cells.into_iter().for_each(|body| module.body.append(body));
        if let Some(alarm) = faults.alarm {
            let cell = Instance::cell("kerf_alarm", "kerf_port_alarm")
                .port("clk", "kerf_clk")
                .port("clear", "kerf_in_reset");
            module.body.add(cell.port("cause", Expr::any(alarms)).port("alarm", alarm));
        }
        let texts: Result<Vec<_>, _> =
            islands.iter().chain([&module]).map(|module: &Module| module.text(&CELLS)).collect();
        Ok(TopLevel {
            file_name: format!("{}.{}", file_stem(&name), if is_system_verilog { "sv" } else { "v" }),
            verilog: texts?.join("\n"),
            cells: module.needs(&CELLS),
            module: module.name,
            blocks: blocks.into_iter().collect(),
        })
    }
}
