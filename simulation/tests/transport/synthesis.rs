//! Puts one FPGA's link cells through Yosys, and counts what comes out.

use std::collections::HashMap;

use kerf_bridges::network::{Faults, Network};
use kerf_bridges::{CELLS, FpgaId};
use kerf_verilog::{Direction, Module, Net, Port};
use serde_json::Value;

use crate::simulator::{sources, tool};

#[derive(Debug)]
pub struct Synthesis {
    /// With LUT RAM and inverters.
    pub lut: u64,
    pub ff: u64,
    pub bram18: u64,
    /// The most LUTs on a path to a register or memory on a link's clock. Carry chains come on top.
    pub levels: u32,
}

/// The transport of the host, with the ends of its pipes as ports.
fn top(network: &Network) -> String {
    let transport = network.transport(FpgaId::HOST, &Faults::default());
    let mut top = Module { ports: transport.ports, body: transport.body, ..Module::new("top", "") };
    top.ports.extend(["kerf_clk", "kerf_design_reset"].map(|name| Port::input(1, name)));
    for pipe in &network.pipes {
        let starts_here = pipe.from == FpgaId::HOST;
        let ends = [("in", starts_here), ("out", !starts_here || pipe.route.is_empty())];
        for (side, _) in ends.into_iter().filter(|(_, is_here)| *is_here) {
            for (wire, bits) in [("valid", 1), ("data", pipe.width as usize), ("ready", 1)] {
                let net = Net::vector(bits, format!("{}_{side}_{wire}", pipe.name));
                let inner = format!("kerf_{}", net.name);
                if (side == "in") != (wire == "ready") {
                    let port = top.port(Direction::Input, net);
                    top.body.assign(inner, port);
                } else {
                    let port = top.port(Direction::Output, net);
                    top.body.assign(port, inner);
                }
            }
        }
    }
    top.text(&CELLS).unwrap()
}

fn kind(cell: &Value) -> &str {
    cell["type"].as_str().unwrap()
}

/// The nets at each pin of `cell` that has `direction`, with the pin's name.
fn pins<'a>(cell: &'a Value, direction: &'a str) -> impl Iterator<Item = (&'a str, u64)> {
    let connections = cell["connections"].as_object().unwrap().iter();
    let chosen = connections.filter(move |(pin, _)| cell["port_directions"][pin] == direction);
    chosen.flat_map(|(pin, nets)| {
        nets.as_array().unwrap().iter().filter_map(move |net| Some((&**pin, net.as_u64()?)))
    })
}

struct Depths<'a> {
    drivers: HashMap<u64, &'a Value>,
    known: HashMap<u64, u32>,
}

impl Depths<'_> {
    fn of(&mut self, net: u64) -> u32 {
        let (Some(&cell), None) = (self.drivers.get(&net), self.known.get(&net)) else {
            return self.known.get(&net).copied().unwrap_or(0);
        };
        let is_ram = kind(cell).starts_with("RAM");
        let inputs = pins(cell, "input")
            .filter(|(pin, _)| !is_ram || ["ADDRA", "DPRA"].iter().any(|read| pin.starts_with(read)));
        let before = inputs.map(|(_, net)| self.of(net)).max().unwrap_or(0);
        // A vendor's tools fold an inverter into its neighbour.
        let depth = before + u32::from(is_ram || kind(cell).starts_with("LUT"));
        self.known.insert(net, depth);
        depth
    }
}

pub fn synthesise(network: &Network) -> Synthesis {
    let top = top(network);
    let (folder, mut names) = sources(&[("top.v", &top)]);
    names.retain(|name| name.ends_with(".v"));
    let script = format!(
        "read_verilog -defer {}; synth_xilinx -top top -flatten -noiopad -noclkbuf -nowidelut; \
         hierarchy -purge_lib; write_json top.json",
        names.join(" ")
    );
    tool(folder.path(), "yosys", "-q -p", &[&script]).unwrap_or_else(|text| panic!("{text}"));
    let json: Value =
        serde_json::from_slice(&std::fs::read(folder.path().join("top.json")).unwrap()).unwrap();
    let module = &json["modules"]["top"];
    let cells: Vec<_> = module["cells"].as_object().unwrap().values().collect();
    let count = |start: &str| cells.iter().filter(|cell| kind(cell).starts_with(start)).count() as u64;

    let ports = module["ports"].as_object().unwrap().iter();
    let clocks: Vec<_> = ports
        .filter(|(name, _)| name.ends_with("user_clk"))
        .filter_map(|(_, port)| port["bits"][0].as_u64())
        .collect();
    let is_logic = |cell: &&&Value| !["FD", "RAMB", "SRL"].iter().any(|start| kind(cell).starts_with(start));
    let drivers =
        cells.iter().filter(is_logic).flat_map(|&cell| pins(cell, "output").map(move |(_, net)| (net, cell)));
    let mut depths = Depths { drivers: drivers.collect(), known: HashMap::new() };
    let clocked = cells.iter().filter(|cell| pins(cell, "input").any(|(_, net)| clocks.contains(&net)));
    Synthesis {
        lut: count("LUT") + count("INV") + count("SRL") + 4 * (count("RAM") - count("RAMB")),
        ff: count("FD"),
        bram18: count("RAMB18") + 2 * count("RAMB36"),
        levels: clocked
            .flat_map(|cell| pins(cell, "input"))
            .map(|(_, net)| depths.of(net))
            .max()
            .unwrap_or(0),
    }
}
