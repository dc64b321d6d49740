//! Random synchronous netlists, each cut at random.

use std::collections::BTreeSet;
use std::fmt::Write;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

const CELLS: &str = "
module ram (input wire clk, we, input wire [1:0] address, input wire [7:0] d, output reg [7:0] q = 0);
    reg [7:0] words [0:3];
    initial {words[0], words[1], words[2], words[3]} = 32'h5a3c9611;
    always @(posedge clk) begin if (we) words[address] <= d; q <= words[address]; end
endmodule
// One output follows one input at once, and the other output is a register of the other input.
module mixed (input wire clk, input wire [7:0] a, b, output wire [7:0] now, output reg [7:0] q = 0);
    assign now = a + q;
    always @(posedge clk) q <= q ^ b;
endmodule
";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Register,
    Logic,
    /// A RAM that is read with no delay, in the top itself.
    Array,
    Ram,
    Mixed,
}

/// What drives the signal `n<index>`. An operand is such an index, or one of the inputs if it is past them.
struct Node {
    kind: Kind,
    operands: [usize; 3],
    fpga: usize,
}

pub struct Netlist {
    pub verilog: String,
    /// The key `place:`.
    pub places: String,
    /// The path of each register that can reach an output.
    pub registers: Vec<String>,
    pub fpgas: usize,
}

impl Node {
    /// The operands that it follows within one cycle.
    fn at_once(&self) -> &[usize] {
        &self.operands[..match self.kind {
            Kind::Logic => 3,
            Kind::Array | Kind::Mixed => 1,
            _ => 0,
        }]
    }
}

/// The nodes that `roots` follow by way of `operands`, themselves included.
fn behind(nodes: &[Node], mut roots: Vec<usize>, operands: fn(&Node) -> &[usize]) -> BTreeSet<usize> {
    let mut found = BTreeSet::new();
    while let Some(index) = roots.pop() {
        if found.insert(index) && index < nodes.len() {
            roots.extend(operands(&nodes[index]));
        }
    }
    found
}

impl Netlist {
    /// The top has a plain input `x`, a stream `in`, a plain output `y`, and a stream `out` with no ready.
    pub fn random(seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        (0..).find_map(|_| Self::draw(&mut random)).unwrap()
    }

    /// None if all that can reach an output lies on the host.
    fn draw(random: &mut ChaCha8Rng) -> Option<Self> {
        let (count, fpgas, has_loops) =
            (random.random_range(6..20), random.random_range(2..=4), random.random_ratio(2, 3));
        let kinds = [
            Kind::Register,
            Kind::Register,
            Kind::Register,
            Kind::Logic,
            Kind::Logic,
            Kind::Logic,
            Kind::Array,
            Kind::Ram,
            Kind::Mixed,
        ];
        let mut nodes = Vec::new();
        for index in 0..count {
            let mut node = Node {
                kind: kinds[random.random_range(0..kinds.len())],
                operands: [0; 3],
                fpga: random.random_range(0..fpgas),
            };
            for place in 0..3 {
                let may_go_back = has_loops && place >= node.at_once().len();
                let choices = if may_go_back { count } else { index };
                let drawn = random.random_range(0..choices + 2);
                node.operands[place] = if drawn < choices { drawn } else { count + drawn - choices };
            }
            nodes.push(node);
        }
        let (outputs, ready) = (
            vec![count - 1, count - 2, count - 3],
            if has_loops { random.random_range(0..count) } else { 0 },
        );
        let shown = [outputs.clone(), vec![ready]].concat();
        // Kerf keeps on the host what lies between the plain input and an output.
        for index in behind(&nodes, shown.clone(), Node::at_once).into_iter().filter(|&index| index < count) {
            if behind(&nodes, vec![index], Node::at_once).contains(&count) {
                nodes[index].fpga = 0;
            }
        }
        let live: Vec<_> =
            behind(&nodes, shown, |node| &node.operands).into_iter().filter(|&index| index < count).collect();
        live.iter().find(|&&index| nodes[index].fpga != 0)?;

        let name = |index: usize| {
            ["x", "in_data"]
                .get(index.wrapping_sub(count))
                .map_or(format!("n{index}"), |&input| input.to_owned())
        };
        let is_asynchronous = random.random_ratio(1, 4);
        let (mut declarations, mut logic, mut shared) = (String::new(), String::new(), String::new());
        let (mut places, mut registers) = (Vec::new(), Vec::new());
        for &index in &live {
            let (Node { kind, operands, fpga }, n) = (&nodes[index], name(index));
            let ([a, b, c], constant) = (operands.map(name), random.random_range(1..256));
            let value = match random.random_range(0..3) {
                0 => format!("({a} + {b}) ^ {c}"),
                1 => format!("{a}[0] ? {b} - 8'd{constant} : {{{c}[2:0], {a}[7:3]}}"),
                _ => format!("{a} * 8'd{constant} + ({b} & {c})"),
            };
            let _ = writeln!(
                declarations,
                "    {};",
                if *kind == Kind::Register {
                    format!("reg [7:0] {n} = 8'd{constant}")
                } else {
                    format!("wire [7:0] {n}")
                }
            );
            let _ = match (kind, random.random_range(0..4)) {
                (Kind::Register, 0) => writeln!(logic, "    always @(posedge clk) {n} <= {n} + ({value});"),
                (Kind::Register, 1) if is_asynchronous => writeln!(
                    logic,
                    "    always @(posedge clk or posedge rst) if (rst) {n} <= 0; else {n} <= {value};"
                ),
                (Kind::Register, 1) => writeln!(
                    logic,
                    "    always @(posedge clk) if (rst) {n} <= 0; else if ({b}[1]) {n} <= {value};"
                ),
                (Kind::Register, _) => writeln!(
                    shared,
                    "        case ({c}[1:0]) 0: if ({a}[2]) {n} <= {value}; else {n} <= ~{n}; 1: ; default: {n} <= {b}; endcase"
                ),
                (Kind::Logic, _) => writeln!(logic, "    assign {n} = {value};"),
                (Kind::Array, _) => writeln!(
                    logic,
                    "    reg [7:0] a{index} [0:1];\n    initial begin a{index}[0] = 1; a{index}[1] = 2; end\n    \
                     always @(posedge clk) a{index}[{b}[0]] <= {c};\n    assign {n} = a{index}[{a}[0]] + 8'd1;"
                ),
                (Kind::Ram, _) => writeln!(logic, "    ram u{index} (clk, {a}[0], {b}[1:0], {c}, {n});"),
                (Kind::Mixed, _) => {
                    writeln!(logic, "    mixed u{index} (clk, {a}, {{{b}[3:0], {c}[3:0]}}, {n}, );")
                }
            };
            let is_instance = matches!(kind, Kind::Ram | Kind::Mixed);
            places.push(format!("{}: f{fpga}", if is_instance { format!("u{index}") } else { n.clone() }));
            registers.extend(match kind {
                Kind::Register => vec![n],
                Kind::Array => vec![format!("a{index}[0]"), format!("a{index}[1]")],
                Kind::Ram => vec![format!("u{index}.q"), format!("u{index}.words[1]")],
                Kind::Mixed => vec![format!("u{index}.q")],
                Kind::Logic => Vec::new(),
            });
        }
        let [y, valid, data, ready] = [outputs[0], outputs[1], outputs[2], ready].map(name);
        let verilog = format!(
            "{CELLS}module top (input wire clk, rst, input wire [7:0] x, in_data, input wire in_valid, output wire in_ready,\n    \
             output wire [7:0] y, out_data, output wire out_valid);\n{declarations}{logic}    always @(posedge clk) begin\n{shared}    end\n    \
             assign {{y, out_valid, out_data, in_ready}} = {{{y}, {valid}[0], {data}, {ready}[1]}};\nendmodule\n"
        );
        Some(Self { verilog, places: format!("place: {{{}}}", places.join(", ")), registers, fpgas })
    }
}
