//! The drop-in for the original top: every FPGA, joined by link models, behind the original's ports.

use kerf_bridges::System;
use kerf_bridges::network::{Instance, Network};
use kerf_netlist::{Design, Netlist, identifier};

/// The file name and text of each model that a [`DropIn`] needs.
pub const MODELS: &[(&str, &str)] = &[
    ("kerf_aurora_model.sv", include_str!("../rtl/system/kerf_aurora_model.sv")),
    ("kerf_clock_model.sv", include_str!("../rtl/system/kerf_clock_model.sv")),
];

/// The wires of one end of a link, apart from its clock.
const END_WIRES: [&str; 6] = ["channel_up", "tx_tdata", "tx_tvalid", "tx_tready", "rx_tdata", "rx_tvalid"];

/// A port of the original top.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Port {
    /// As written in Verilog. An escaped name has its trailing space.
    pub name: String,
    /// `input`, `output` or `inout`.
    pub direction: &'static str,
    /// What stands before the name, such as `signed [7:0]`. Empty for one bit.
    pub shape: String,
}

/// Where a port goes.
#[derive(Clone, Default)]
struct Home {
    fpga: usize,
    /// For a handshake wire off the host, its value until the system is up. That FPGA hears of a reset only later.
    rest: Option<&'static str>,
}

/// A module with the ports of the original top that holds the whole split system.
///
/// The host's module has those ports, `kerf_up`, and its link ports. Each other FPGA's has `kerf_clk`
/// and its link ports. One that has some of the ports runs on the clock port, as the bench does. The instances are `kerf_fpga_<name>`, and the wire `kerf_up` is the host's.
#[derive(Clone, Debug)]
pub struct DropIn<'a> {
    /// The module's name.
    pub module: String,
    /// The original top's parameters, each with the one value for which the split holds.
    pub parameters: Vec<(String, String)>,
    /// The original top's ports.
    pub ports: Vec<Port>,
    /// The name of the clock port.
    pub clock: String,
    /// The module of each FPGA of `network`.
    pub fpga_modules: Vec<String>,
    /// The FPGAs and their links.
    pub network: &'a Network,
}

/// The name of the drop-in for `design`, as Verilog spells it.
pub(crate) fn module_name(design: &Design) -> String {
    identifier(&format!("{}_split", design.netlist.top))
}

impl<'a> DropIn<'a> {
    /// The drop-in for `design`, which has a clock port.
    pub fn new(design: &Design, network: &'a Network, fpga_modules: Vec<String>) -> Self {
        let netlist = &design.netlist;
        let pins = netlist.blocks[Netlist::PORTS].pins.iter().zip(&netlist.port_nets);
        let ports = pins.map(|(pin, &net)| Port {
            name: identifier(&pin.name),
            direction: pin.direction.flipped().keyword(),
            shape: netlist.nets[net].packed().trim_end().to_owned(),
        });
        let ports: Vec<_> = ports.collect();
        let clock =
            design.dataflow.interface.clocks.first().map_or("1'b0", |&pin| &ports[pin].name).to_owned();
        Self {
            module: module_name(design),
            parameters: netlist.parameters.clone(),
            ports,
            clock,
            fpga_modules,
            network,
        }
    }

    /// The text of the module.
    pub fn verilog(&self) -> String {
        self.text(&vec![Home::default(); self.ports.len()])
    }

    /// The text of the module, with each port wired to the FPGA that `system` puts it on.
    pub fn verilog_for(&self, design: &Design, system: &System) -> String {
        let mut homes: Vec<_> =
            (0..self.ports.len()).map(|pin| Home { fpga: system.port_fpga(pin), rest: None }).collect();
        let streams = design.dataflow.interface.streams.iter();
        for slot in streams.flat_map(|stream| [stream.valid].into_iter().chain(stream.ready)) {
            let rest = if design.dataflow.is_inverted(slot) { "'1" } else { "'0" };
            homes[slot.pin].rest = Some(rest).filter(|_| homes[slot.pin].fpga != 0);
        }
        self.text(&homes)
    }

    fn text(&self, homes: &[Home]) -> String {
        let mut sections = vec![self.header(), "    wire kerf_up;".to_owned()];
        let guards = self.parameters.iter().map(|(name, value)| {
            format!(
                "    initial if ({name} != {value}) $fatal(1, \"%m was split for other parameter values\");"
            )
        });
        sections.extend(guards.reduce(|lines, line| lines + "\n" + &line));
        sections.extend((0..self.network.links.len()).map(|link| self.link(link)));
        sections.extend((0..self.network.fpgas.len()).map(|fpga| self.fpga(fpga, homes)));
        sections.join("\n\n") + "\nendmodule\n"
    }

    fn header(&self) -> String {
        let ports = self.ports.iter().map(|Port { name, direction, shape }| {
            format!("{direction} wire {shape}{}{name}", if shape.is_empty() { "" } else { " " })
        });
        let parameters = if self.parameters.is_empty() {
            String::new()
        } else {
            let declarations =
                self.parameters.iter().map(|(name, value)| format!("parameter {name} = {value}"));
            format!("#(\n    {}\n) ", declarations.collect::<Vec<_>>().join(",\n    "))
        };
        format!(
            "`timescale 1ns / 1ps\n\n\
             // The split design, for simulation only. The host runs on the clock port. Every other FPGA and\n\
             // every link has a clock of its own, scaled as if that port ran at {} MHz.\n\
             module {} {parameters}(\n    {}\n);",
            self.network.clock_mhz,
            self.module,
            ports.collect::<Vec<_>>().join(",\n    "),
        )
    }

    fn link(&self, index: usize) -> String {
        let link = &self.network.links[index];
        let clock = link_clock(index);
        let [a, b] = link.between.map(|fpga| &self.network.fpgas[fpga]);
        let mut lines = vec![
            format!(
                "    // Link {index}, between {a} and {b}: {} x {} Gb/s, {} ns.",
                link.lanes, link.line_rate_gbps, link.latency_ns
            ),
            self.clock(&clock, link.user_clock_mhz(), self.network.fpgas.len() + index),
        ];
        let ends = link.between.map(|fpga| self.link_end(index, fpga));
        for end in &ends {
            lines.push(format!(
                "    wire {end}_channel_up, {end}_tx_tvalid, {end}_tx_tready, {end}_rx_tvalid;"
            ));
            lines.push(format!("    wire [{}:0] {end}_tx_tdata, {end}_rx_tdata;", link.beat_bits() - 1));
        }
        for side in 0..2 {
            // The ends come up 19 cycles apart, and the links take turns in which comes first.
            let up = 6 + 3 * (index % 4) + 19 * ((side + index) % 2);
            let model = Instance::new("kerf_aurora_model", format!("{}_aurora", ends[side]))
                .parameter("BEAT", link.beat_bits())
                .parameter("LATENCY", link.latency_beats())
                .parameter("UP", up)
                .port("user_clk", &clock)
                .bundle(&ends[side], &["channel_up", "tx_tdata", "tx_tvalid", "tx_tready"])
                .bundle(&ends[1 - side], &["rx_tdata", "rx_tvalid"]);
            lines.push(model.to_string());
        }
        lines.join("\n")
    }

    fn fpga(&self, fpga: usize, homes: &[Home]) -> String {
        let name = &self.network.fpgas[fpga];
        let mut text = String::new();
        let mut instance = Instance::new(&self.fpga_modules[fpga], format!("kerf_fpga_{name}"));
        let ports: Vec<_> =
            self.ports.iter().zip(homes).enumerate().filter(|(_, (_, home))| home.fpga == fpga).collect();
        for &(pin, (Port { name, direction, shape }, home)) in &ports {
            let wire = match home.rest {
                None => name.clone(),
                Some(rest) if *direction == "input" => format!("kerf_up ? {name} : {rest}"),
                Some(rest) => {
                    text += &format!(
                        "    wire {shape} kerf_port{pin};\n    assign {name} = kerf_up ? kerf_port{pin} : {rest};\n"
                    );
                    format!("kerf_port{pin}")
                }
            };
            instance = instance.port(name, wire);
        }
        if fpga == 0 {
            instance = instance.port("kerf_up", "kerf_up");
        } else if !ports.is_empty() {
            instance = instance.port("kerf_clk", &self.clock);
        } else {
            let clock = format!("kerf_design_{name}_clk");
            text = self.clock(&clock, self.network.clock_mhz, fpga) + "\n";
            instance = instance.port("kerf_clk", clock);
        }
        for (link, peer) in self.network.neighbours(fpga) {
            let (port, end) = (self.network.port_prefix(link, peer), self.link_end(link, fpga));
            instance = instance.port(&format!("{port}_user_clk"), link_clock(link));
            for wire in END_WIRES {
                instance = instance.port(&format!("{port}_{wire}"), format!("{end}_{wire}"));
            }
        }
        format!("{text}{instance}")
    }

    /// Declares and drives `wire`. Steps of irrational size give each `number` its own offset and phase.
    fn clock(&self, wire: &str, mhz: f64, number: usize) -> String {
        let spread = |step: f64| (number as f64 * step).fract();
        let ppm = 200.0 * spread(0.618_034) - 100.0;
        let model = Instance::new("kerf_clock_model", format!("{wire}_source"))
            .parameter("RATIO", format!("{:.9}", mhz / self.network.clock_mhz * (1.0 + ppm * 1e-6)))
            .parameter("PHASE", format!("{:.3}", 0.05 + 0.9 * spread(0.414_214)))
            .port("reference_clk", &self.clock)
            .port("clk", wire);
        format!("    wire {wire};  // {mhz:.3} MHz, {ppm:+.0} ppm\n{model}")
    }

    fn link_end(&self, link: usize, fpga: usize) -> String {
        format!("kerf_link{link}_at_{}", self.network.fpgas[fpga])
    }
}

fn link_clock(link: usize) -> String {
    format!("kerf_link{link}_user_clk")
}
