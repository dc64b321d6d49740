//! Writes a [`Graph`] as Verilog.
//!
//! Each node gets a module of its own with the text of `fixtures/node/` pasted in. A wrapper round one shared module
//! would be opened, and Kerf would then see only that module's convention.

use super::fixture;
use super::graph::{Graph, Node, Start, Stream, Style};

/// Each module's name and text.
pub fn modules(graph: &Graph) -> Vec<(String, String)> {
    let mut modules = vec![top(graph)];
    modules.extend(graph.nodes.iter().map(|node| node_module(graph, node)));
    if modules[0].1.contains("fifo #(") {
        modules.push(("fifo".into(), fixture("cells/fifo.v")));
    }
    modules
}

#[derive(Clone, Copy)]
enum End {
    Reader,
    Writer,
}

/// The names of one end's data, valid and ready.
fn wires(stem: &str, stream: &Stream, end: End) -> [String; 3] {
    let suffixes = match (stream.style, end) {
        (Style::ValidReady, _) => ["data", "valid", "ready"],
        (Style::Axis, _) => ["TDATA", "TVALID", "TREADY"],
        (Style::Fifo(_), End::Reader) => ["dout", "empty_n", "read"],
        (Style::Fifo(_), End::Writer) => ["din", "write", "full_n"],
    };
    suffixes.map(|suffix| format!("{stem}_{suffix}"))
}

/// A node's streams, each with the stem of its ports.
fn ends(node: &Node) -> impl Iterator<Item = (String, &Stream, End)> {
    let inputs = node.inputs.iter().enumerate().map(|(i, stream)| (format!("in{i}"), stream, End::Reader));
    inputs.chain(node.outputs.iter().enumerate().map(|(i, stream)| (format!("out{i}"), stream, End::Writer)))
}

#[derive(Default)]
struct Module {
    ports: Vec<String>,
    declarations: Vec<String>,
    body: Vec<String>,
}

impl Module {
    fn clocked() -> Self {
        Self { ports: vec!["input wire ap_clk, input wire ap_rst".into()], ..Self::default() }
    }

    fn control_ports(&mut self) {
        self.ports.push(
            "input wire ap_start, output wire ap_ready, output wire ap_done, output wire ap_idle".into(),
        );
    }

    fn stream_ports(&mut self, stem: &str, stream: &Stream, end: End) {
        let [data, valid, ready] = wires(stem, stream, end);
        let (forth, back) = match end {
            End::Reader => ("input", "output"),
            End::Writer => ("output", "input"),
        };
        let msb = stream.width - 1;
        self.ports.push(format!("{forth} wire [{msb}:0] {data}, {forth} wire {valid}, {back} wire {ready}"));
    }

    fn stream_wires(&mut self, stream: &Stream, end: End) -> [String; 3] {
        let [data, valid, ready] = wires(&stream.name, stream, end);
        self.declarations.push(format!("wire [{}:0] {data};", stream.width - 1));
        self.declarations.push(format!("wire {valid}, {ready};"));
        [data, valid, ready]
    }

    fn assign(&mut self, net: &str, value: &str) {
        self.body.push(format!("assign {net} = {value};"));
    }

    fn fifo(&mut self, name: &str, width: usize, depth: usize, write: [String; 3], read: [String; 3]) {
        let (write, read) = (write.join(", "), read.join(", "));
        self.body.push(format!("fifo #({width}, {depth}) {name}_U (ap_clk, ap_rst, {write}, {read}, );"));
    }

    fn finish(self, name: &str) -> (String, String) {
        let ports = self.ports.join(",\n    ");
        let items = [self.declarations, self.body].concat().join("\n    ");
        (
            name.into(),
            format!("`timescale 1 ns / 1 ps\n\nmodule {name} (\n    {ports}\n);\n    {items}\nendmodule\n"),
        )
    }
}

fn node_module(graph: &Graph, node: &Node) -> (String, String) {
    let Node { take, give, reads, .. } = node;
    let width = ends(node).map(|(_, stream, _)| stream.width).max().unwrap();
    let outputs = node.outputs.len();
    let mut module = Module::clocked();
    module.declarations.extend([
        format!(
            "localparam WIDTH = {width}, OUTPUTS = {outputs}, TAKE = {take}, GIVE = {give}, READS = {reads};"
        ),
        "wire [WIDTH-1:0] in_word, out_word;".into(),
        "wire [OUTPUTS-1:0] out_valid, out_ready;".into(),
        "wire in_valid, take, enabled;".into(),
    ]);

    let (mut words, mut valids) = (Vec::new(), Vec::new());
    for (index, (stem, stream, end)) in ends(node).enumerate() {
        module.stream_ports(&stem, stream, end);
        let [data, valid, ready] = wires(&stem, stream, end);
        if let Some(output) = index.checked_sub(node.inputs.len()) {
            // HLS processes write a FIFO only when it has room.
            let gate =
                if matches!(stream.style, Style::Fifo(_)) { format!(" && {ready}") } else { String::new() };
            module.assign(&data, &format!("out_word[{}:0]", stream.width - 1));
            module.assign(&valid, &format!("out_valid[{output}]{gate}"));
            module.assign(&format!("out_ready[{output}]"), &ready);
        } else {
            module.assign(&ready, "take");
            words.push(data);
            valids.push(valid);
        }
    }
    module.assign("in_word", &words.join(" + "));
    module.assign("in_valid", &valids.join(" && "));
    module.body.push(fixture("node/datapath.vh").trim().into());

    if node.start == Start::None {
        module.assign("enabled", "1'b1");
    } else {
        module.control_ports();
        module.ports.push("input wire ap_continue".into());
        if graph.is_followed(node) {
            module.ports.push("input wire start_full_n, output wire start_write".into());
        } else {
            module.declarations.push("wire start_write, start_full_n;".into());
            module.assign("start_full_n", "1'b1");
        }
        module.body.push(fixture("node/control.vh").trim().into());
    }
    module.finish(&format!("node_{}", node.name))
}

fn top(graph: &Graph) -> (String, String) {
    let mut module = Module::clocked();
    for node in &graph.nodes {
        for (_, stream, end) in ends(node) {
            if !(graph.is_read(stream) && graph.is_written(stream)) {
                module.stream_ports(&stream.name, stream, end);
            } else if let End::Writer = end {
                let write = module.stream_wires(stream, End::Writer);
                if let Style::Fifo(depth) = stream.style {
                    let read = module.stream_wires(stream, End::Reader);
                    module.fifo(&stream.name, stream.width, depth, write, read);
                }
            }
        }
        instance(&mut module, graph, node);
    }
    let controlled: Vec<_> = graph.nodes.iter().filter(|node| node.start != Start::None).collect();
    if !controlled.is_empty() {
        module.control_ports();
        start_glue(&mut module, &controlled);
        done_glue(&mut module, graph, &controlled);
        module.assign("ap_idle", &all(&controlled, "ap_idle"));
    }
    module.finish("top")
}

fn instance(top: &mut Module, graph: &Graph, node: &Node) {
    let name = &node.name;
    let mut connections = vec![".ap_clk(ap_clk), .ap_rst(ap_rst)".to_string()];
    for (stem, stream, end) in ends(node) {
        let pairs = wires(&stem, stream, end).into_iter().zip(wires(&stream.name, stream, end));
        connections.extend(pairs.map(|(port, net)| format!(".{port}({net})")));
    }
    let mut control = Vec::new();
    if node.start != Start::None {
        control.extend(["ap_start", "ap_ready", "ap_done", "ap_continue", "ap_idle"]);
    }
    if graph.is_followed(node) {
        control.extend(["start_full_n", "start_write"]);
    }
    for port in control {
        top.declarations.push(format!("wire {name}_{port};"));
        connections.push(format!(".{port}({name}_{port})"));
    }
    top.body.push(format!("node_{name} {name} (\n        {}\n    );", connections.join(",\n        ")));
}

/// The AND of one signal of each node.
fn all(nodes: &[&Node], signal: &str) -> String {
    nodes.iter().map(|node| format!("{}_{signal}", node.name)).collect::<Vec<_>>().join(" & ")
}

fn start_glue(top: &mut Module, controlled: &[&Node]) {
    let first: Vec<_> = controlled.iter().copied().filter(|node| node.start == Start::Top).collect();
    let shared = first.len() > 1;
    top.assign("ap_ready", &all(&first, if shared { "sync_ready" } else { "ap_ready" }));
    for Node { name, start, .. } in controlled {
        let ap_start = format!("{name}_ap_start");
        match start {
            Start::After(leader) => {
                let write =
                    ["1'b1".into(), format!("{leader}_start_write"), format!("{leader}_start_full_n")];
                let read = [String::new(), ap_start, format!("{name}_ap_ready")];
                top.fifo(&format!("start_for_{name}"), 1, 2, write, read);
            }
            Start::Top if shared => {
                top.declarations.push(format!("reg {name}_sync_reg;"));
                top.declarations.push(format!("wire {name}_sync_ready = {name}_ap_ready | {name}_sync_reg;"));
                top.assign(&ap_start, &format!("ap_start & ~{name}_sync_reg"));
                top.body.push(format!(
                    "always @(posedge ap_clk) {name}_sync_reg <= ~ap_rst & ~(ap_ready & ap_start) & {name}_sync_ready;"
                ));
            }
            _ => top.assign(&ap_start, "ap_start"),
        }
    }
}

/// The top is done when every node that writes one of its ports is, and those nodes wait for each other.
fn done_glue(top: &mut Module, graph: &Graph, controlled: &[&Node]) {
    let writes_port = |node: &Node| node.outputs.iter().any(|stream| !graph.is_read(stream));
    let last: Vec<_> = controlled.iter().copied().filter(|node| writes_port(node)).collect();
    top.assign("ap_done", &all(&last, "ap_done"));
    for node in controlled {
        let waits = last.len() > 1 && writes_port(node);
        top.assign(&format!("{}_ap_continue", node.name), if waits { "ap_done" } else { "1'b1" });
    }
}
