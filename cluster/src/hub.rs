//! The Verilog of one FPGA's hub: its router, with the cells around it.

use kerf_constraints::Resources;
use kerf_verilog::Direction::{Input, Output};
use kerf_verilog::{Expr, Instance, Module, Stream};

use crate::cluster::TOP;
use crate::cost;
use crate::layout::{CONTROL, Layout};
use crate::pe::{INPUTS, OUTPUT};
use crate::routing::{Port, Router, Target};
use crate::verilog::{self, WORD, add_bus, add_ports, almost_full, axi, clocked, join, receiver, sender};

/// The words that a host may still write after the cluster has raised its flag.
pub(crate) const SKID: u32 = 100;

struct Builder<'a> {
    layout: &'a Layout<'a>,
    router: &'a Router,
    module: Module,
    cost: Resources,
    /// The router's inputs and outputs.
    entering: Stream,
    leaving: Stream,
    /// The control words, after the units so far.
    commands: Stream,
}

/// The instance of a slot in its hub.
pub(crate) fn slot_instance(node: usize) -> String {
    format!("slot{node}")
}

impl Layout<'_> {
    /// The module of the hub at `index`, and what it takes with its slots.
    pub(crate) fn hub(&self, index: usize) -> (Module, Resources) {
        let fpga = self.hubs[index].fpga;
        let (name, router) = (self.fpga_name(fpga), &self.routing.routers[&fpga]);
        let comment = format!("The router of {name}, with its hosts' ports and its slots. Written by Kerf.");
        let mut module = verilog::module(format!("{TOP}_{name}_hub"), comment);
        let entering = add_bus(&mut module.body, "entering", router.inputs.len());
        let leaving = add_bus(&mut module.body, "leaving", router.outputs.len());
        let commands = module.body.stream(WORD, "commands");
        let mut builder =
            Builder { layout: self, router, module, cost: Resources::default(), entering, leaving, commands };

        let chain = |at: usize| axi(&self.hubs[at % self.hubs.len()].control);
        let first = builder.commands.clone();
        if index == 0 {
            builder.host_input(CONTROL[0], &first)
        } else {
            builder.take(chain(index), &first)
        }
        builder.add_router(fpga);
        for node in (0..self.instances.len()).filter(|&node| self.placement.homes[node] == fpga) {
            builder.add_node(node);
        }
        let mut last = builder.commands.clone();
        if self.hubs.len() > 1 {
            builder.give(&last, chain(index + 1));
        }
        if index == 0 {
            last = if self.hubs.len() > 1 { add_ports(&mut builder.module, Input, chain(0)) } else { last };
            builder.host_output(&last, CONTROL[1]);
        }
        (builder.module, builder.cost)
    }
}

impl Builder<'_> {
    fn add(&mut self, cell: Instance, cost: Resources) {
        self.module.body.comment("");
        self.module.body.add(cell);
        self.cost += cost;
    }

    fn take(&mut self, port: Stream, to: &Stream) {
        let port = add_ports(&mut self.module, Input, port);
        join(&mut self.module.body, &port, to);
    }

    fn give(&mut self, from: &Stream, port: Stream) {
        let port = add_ports(&mut self.module, Output, port);
        join(&mut self.module.body, from, &port);
    }

    fn host_input(&mut self, name: &str, to: &Stream) {
        let port = add_ports(&mut self.module, Input, almost_full(name));
        self.add(receiver(format!("{name}_port"), SKID, &port, to), cost::RECEIVER);
    }

    fn host_output(&mut self, from: &Stream, name: &str) {
        let port = add_ports(&mut self.module, Output, almost_full(name));
        self.add(sender(format!("{name}_port"), from, &port), cost::SENDER);
    }

    fn add_unit(&mut self, number: usize, status: Expr, setting: &Expr) {
        let next = self.module.body.stream(WORD, &format!("unit{number}"));
        let unit =
            clocked(Instance::cell("kerf_control_unit", format!("unit{number}"))).parameter("NUMBER", number);
        let unit = unit
            .stream("in", &self.commands)
            .stream("out", &next)
            .port("status", status)
            .port("setting", setting);
        self.add(unit, cost::CONTROL);
        self.commands = next;
    }

    /// With its lanes and its hosts' ports.
    fn add_router(&mut self, fpga: usize) {
        let (Router { inputs, outputs, turns }, stems) = (self.router, &self.layout.stems);
        let rows = (0..inputs.len()).rev().map(|input| {
            let bits = (0..outputs.len())
                .rev()
                .map(|output| if turns.contains(&(input, output)) { '1' } else { '0' });
            format!("{}'b{}", outputs.len(), String::from_iter(bits))
        });
        let dropped = self.module.body.wire(32, "dropped");
        let router = Instance::cell("kerf_router", "router")
            .parameter("INPUTS", inputs.len())
            .parameter("OUTPUTS", outputs.len())
            .parameter("ALLOWED", format!("{{{}}}", Vec::from_iter(rows).join(", ")));
        let router = clocked(router)
            .stream("in", &self.entering)
            .stream("out", &self.leaving)
            .port("dropped", &dropped);
        let counts = [
            (cost::INPUT, inputs.len()),
            (cost::OUTPUT, outputs.len()),
            (cost::TURN, turns.len() - outputs.len()),
        ];
        self.add(router, counts.into_iter().map(|(each, count)| each * count as u64).sum());
        self.add_unit(fpga, dropped, &"".into());

        for (index, port) in inputs.iter().enumerate() {
            match port {
                Port::Lane { .. } => self.take(axi(&stems[port]), &self.entering.at(index, WORD)),
                _ if port.is_at_host() => self.host_input(&stems[port], &self.entering.at(index, WORD)),
                _ => {}
            }
        }
        for (index, port) in outputs.iter().enumerate() {
            match port {
                Port::Lane { .. } => self.give(&self.leaving.at(index, WORD), axi(&stems[port])),
                _ if port.is_at_host() => self.host_output(&self.leaving.at(index, WORD), &stems[port]),
                _ => {}
            }
        }
    }

    /// Joins the router to a PE through the hub's ports, or to a slot within it.
    fn add_node(&mut self, node: usize) {
        let (work, result) = if self.layout.cluster.file.nodes[node].is_slot {
            self.add_slot(node)
        } else {
            let (inputs, output) = self.layout.stems_of(node);
            let work =
                inputs.into_iter().map(|stem| add_ports(&mut self.module, Output, axi(stem))).collect();
            (work, add_ports(&mut self.module, Input, axi(output)))
        };
        let Router { inputs, outputs, .. } = self.router;
        let number = |ports: &indexmap::IndexSet<Port>, port| {
            ports.get_index_of(&port).expect("every station is on a route")
        };
        let back = self.entering.at(number(inputs, Port::Result { node }), WORD);
        for (input, work) in work.iter().enumerate() {
            let routed = self.leaving.at(number(outputs, Port::End(Target::Node { node, input })), WORD);
            let cell = |kind| {
                clocked(Instance::cell(format!("kerf_{kind}"), format!("{kind}{node}")))
                    .stream("in", &routed)
                    .stream("work", work)
            };
            match input {
                0 => {
                    self.add(cell("envelope").stream("result", &result).stream("out", &back), cost::ENVELOPE)
                }
                _ => self.add(cell("operand"), cost::OPERAND),
            }
        }
    }

    /// Adds a slot behind its decoupler, and returns the decoupler's inputs and its output.
    fn add_slot(&mut self, node: usize) -> (Vec<Stream>, Stream) {
        let (cluster, name) = (self.layout.cluster, slot_instance(node));
        let count = cluster.inputs(node);
        let [offered, work] =
            ["offered", "work"].map(|stem| add_bus(&mut self.module.body, &format!("{name}_{stem}"), count));
        let [result, passed] =
            ["result", "passed"].map(|stem| self.module.body.stream(WORD, &format!("{name}_{stem}")));
        let [isolate, isolated, reset] = self.module.body.bundle(1, &name, ["isolate", "isolated", "reset"]);
        self.add_unit(self.layout.unit(node), Expr::concat([&isolated, &Expr::constant(31, 0)]), &isolate);

        let decoupler =
            clocked(Instance::cell("kerf_decoupler", format!("{name}_decoupler"))).parameter("INPUTS", count);
        let decoupler =
            decoupler.port("isolate", isolate).port("isolated", isolated).port("slot_reset", &reset);
        let decoupler = decoupler
            .stream("in", &offered)
            .stream("out", &passed)
            .stream("work", &work)
            .stream("result", &result);
        self.add(decoupler, cost::DECOUPLER * (count as u64 + 1));

        let unused = Stream { valid: "1'b0".into(), ready: "".into(), data: "64'd0".into() };
        let slot = Instance::new(self.layout.slot_module(node), name).port("clk", "clk").port("reset", reset);
        let slot = slot
            .stream(INPUTS[0], &work.at(0, WORD))
            .stream(INPUTS[1], &if count > 1 { work.at(1, WORD) } else { unused });
        self.add(slot.stream(OUTPUT, &result), cluster.resources(node));
        ((0..count).map(|input| offered.at(input, WORD)).collect(), passed)
    }
}
