//! What a module may hold and still be opened, kept whole, or at least read.

use kerf_netlist::{Block, BlockId, Design, Error};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::{read, read_as, refusal};

const TOP: &str = "module top(input clk, input [7:0] a, output [7:0] b); leaf u(clk, a, b); endmodule";

fn leaf(body: &str) -> String {
    format!("module leaf(input clk, input [7:0] a, output [7:0] b);\n{body}\nassign b = a; endmodule")
}

#[test]
fn a_whole_module_may_hold_what_only_a_vendor_accepts() {
    for body in [
        "if (0) begin ThisBranchIsAnError(); end",
        "generate begin wire w; end endgenerate",
        // The first item looks wrong to the scan but is not, and sv-parser rejects the second.
        "always @(posedge clk) count <= repeat (2) @(posedge clk) a; wire [7] odd;",
    ] {
        let outcome = read(&[("top.v", TOP), ("leaf.v", &leaf(body))]);
        assert!(outcome.is_ok(), "{body}: {}", outcome.err().unwrap());
    }
}

#[test]
fn assertions_are_no_part_of_an_opened_module() {
    let checks = "small_enough: assert property (@(posedge clk) a < 9) else $fatal(0, \"too large\");
        cover property (@(posedge clk) a == 1);
        assume final (a != 2) $display(\"fine\"); else begin $error(\"two\"); end
        leaf u";
    let design = read(&[("top.sv", &TOP.replace("leaf u", checks)), ("leaf.v", &leaf(""))]).unwrap();
    let names: Vec<_> = design.netlist.blocks.iter().skip(1).map(|block| block.name.as_str()).collect();
    assert_eq!(names, ["u"]);
}

#[test]
fn an_error_inside_a_generate_block_is_found_at_its_own_line() {
    let body = "if (1) begin\nend else begin\n\n  assign b = a +;\nend";
    assert!(refusal(&[("top.v", TOP), ("leaf.v", &leaf(body))]).contains("leaf.v:5: syntax error"));
}

#[test]
fn an_interface_inside_a_whole_module_goes_with_its_copy() {
    let bus = "interface bus #(W = 1); logic [W-1:0] data; modport source(output data); endinterface";
    let design = read(&[("top.v", TOP), ("leaf.sv", &leaf("bus #(8) link();")), ("bus.sv", bus)]).unwrap();
    assert!(design.sources([BlockId(1)]).verilog.iter().any(|(name, _)| name == "bus.sv"));
}

#[test]
fn packages_are_copied_if_needed_and_before_their_users() {
    let files = [
        ("top.v", TOP),
        ("leaf.sv", &leaf("import a_user::*;")),
        ("a_user.sv", "package a_user; localparam W = z_base::W; endpackage"),
        ("spare.sv", "package spare; endpackage"),
        ("z_base.sv", "package z_base; localparam W = 8; endpackage"),
    ];
    let copies = read(&files).unwrap().sources([BlockId(1)]).verilog;
    let names: Vec<_> = copies.iter().map(|(name, _)| name.as_str()).collect();
    assert_eq!(names, ["z_base.sv", "a_user.sv", "leaf.sv"]);
}

/// The names of the instances of `design`, with the width of each port.
fn instances(design: &Design) -> Vec<String> {
    let blocks = design.netlist.blocks.iter().filter(|block| block.instance().is_some());
    let ports =
        |block: &Block| Vec::from_iter(block.pins.iter().map(|pin| format!("{}:{}", pin.name, pin.width)));
    blocks.map(|block| format!("{} {}", block.name, ports(block).join(" "))).collect()
}

fn top_with(body: &str, others: &str) -> Result<Design, Error> {
    let top = format!("module top(input clk, input [7:0] a, output [7:0] b); {body} endmodule");
    let files = [("top.sv", &*top), ("leaf.sv", &leaf("parameter P = 0;")), ("others.sv", others)];
    read_as(&files, "", |reading, _| reading.top = Some("top".to_owned()))
}

#[test]
fn what_is_not_followed_becomes_a_block_with_the_nets_that_it_shares() {
    let others =
        "package p; class K; static function int f(int n); return n; endfunction endclass endpackage";
    for (body, cause, part) in [
        (
            "real r; reg [7:0] c; always @(posedge clk) begin r = a; c <= r; end",
            "a real number",
            "clk:1 a:8 c:8",
        ),
        (
            "reg [7:0] c; task t(input [7:0] i, output [7:0] o); o = i; endtask always @* t(a, c);",
            "a task",
            "a:8 c:8",
        ),
        ("wire [7:0] c = p::K::f(a);", "the reference to", "a:8 c:8"),
        ("wire [7:0] c; and (c[0], a, a);", "single bits", "a:8 c:8"),
        ("wire [7:0] c; leaf #(1 / 0) v(clk, a, c);", "zero", "clk:1 a:8 c:8"),
        ("wire [7:0] c = v.b; leaf v(.clk, .a, .b());", "the reference to v", "clk:1 a:8 c:8"),
    ] {
        let design = top_with(&format!("{body} leaf u(clk, c, b);"), others).unwrap();
        assert_eq!(instances(&design), ["u clk:1 a:8 b:8".to_owned(), format!("top_part1 {part}")], "{body}");
        assert!(
            design.warnings.iter().any(|note| note.message.contains(cause)),
            "{body}: {:?}",
            design.warnings
        );
    }
}

#[test]
fn what_only_prints_is_left_out_and_what_no_tool_could_read_is_refused() {
    let design = top_with("string s; always @(posedge clk) $display(s, a); leaf u(clk, a, b);", "").unwrap();
    assert_eq!(instances(&design), ["u clk:1 a:8 b:8"]);
    for (body, cause) in [
        ("import absent::*; leaf u(clk, MODE, b);", "a package that is absent"),
        ("real r; assign b = a + typo;", "typo is not declared"),
        ("real r; leaf u(.typo(a));", "no port typo"),
        ("parameter K = 1; defparam K = 2; assign b = a + K;", "its own module"),
    ] {
        let message = top_with(body, "").unwrap_err().to_string();
        assert!(message.contains(cause), "{body}: {message}");
    }
}

/// Flattened, the first would lose the 1 on its open port, and the second what it does to another module.
#[test]
fn what_reaches_beyond_a_nested_module_is_not_lost() {
    for (ports, body) in [
        (", input tri1 on", "leaf l(clk, a & {8{on}}, b);"),
        ("", "leaf l(clk, a, b); defparam top.v.P = 1;"),
    ] {
        let nested =
            format!("module nested(input clk, input [7:0] a, output [7:0] b{ports}); {body} endmodule");
        let top = "module top(input clk, input [7:0] a, output [7:0] b, c); nested u(.clk, .a, .b); leaf v(clk, a, c); endmodule";
        let files = [("top.sv", top), ("nested.sv", &nested), ("leaf.sv", &leaf("parameter P = 0;"))];
        let design = read_as(&files, "", |reading, _| reading.named = vec!["u.l".to_owned()]).unwrap();
        let copies = design.sources(design.netlist.blocks.keys()).verilog;
        assert!(
            copies.iter().any(|(_, text)| text.contains("tri1 on") || text.contains("defparam")),
            "{copies:?}"
        );
    }
}

#[test]
fn only_a_return_that_ends_a_function_becomes_an_assignment() {
    for (statement, returns) in
        [("return w + 1;", false), ("for (int i = 0; i < 8; i++) if (w[i]) return i;", true)]
    {
        let body =
            format!("function automatic int f(input [7:0] w); {statement} endfunction assign b = f(a);");
        let text = format!("{:?}", top_with(&body, "").unwrap().netlist.helpers);
        assert_eq!((text.contains("return"), text.contains("f =")), (returns, !returns), "{text}");
    }
}

#[test]
fn a_defparam_reaches_an_instance_that_is_named_like_its_parent() {
    let design = top_with("leaf top(clk, a, b); defparam top.P = 5;", "").unwrap();
    assert_eq!(design.netlist.blocks[BlockId(1)].instance().unwrap().number("P"), Some(5));
}

#[test]
fn a_port_takes_its_width_from_either_declaration() {
    let late = "module late(clk, a, b); input clk, a; output b; wire [7:0] a; reg [5:0] b; always @* b = a; endmodule";
    assert_eq!(instances(&top_with("late u(clk, a, b);", late).unwrap()), ["u clk:1 a:8 b:6"]);
}

const BUSES: &str = "
    package sizes; localparam W = 3; endpackage
    interface bus import sizes::*; #(parameter N = 1, parameter type T = logic) (input clk);
        typedef struct packed { logic [W-1:0] tag; T data; } word_t;
        word_t word [N];
        logic data;
        task send(input word_t given); word[0] = given; endtask
        modport source(input clk, output word, import send);
    endinterface
    module any #(W = 9) (interface port, output [7:0] b); assign b = port.word[0].data; endmodule
    module many (bus.source ports [2], input [7:0] a);
        for (genvar i = 0; i < 2; i++) assign ports[i].word[0] = a;
    endmodule";

/// `W` in the interface is the package's, whatever the module calls so. The field `data` is not the member.
#[test]
fn an_interface_port_has_a_pin_for_each_member_that_the_module_knows() {
    let body = "bus #(2, logic [7:0]) x [2] (clk); many m(x, a); any n(.port(x[1]), .b);";
    let design = top_with(body, BUSES).unwrap();
    assert_eq!(instances(&design), ["m ports_clk:2 ports_word:44 a:8", "n port_word:22 b:8"]);
}

/// Each would drive all of the member from an interface of its own.
#[test]
fn modules_that_drive_parts_of_one_member_stay_with_their_interface() {
    let others = "interface flags; logic [7:0] all; endinterface
        module half #(K = 0) (flags f, input [7:0] a); assign f.all[K +: 4] = a[K +: 4]; endmodule";
    let design =
        top_with("flags f (); half #(0) l(f, a); half #(4) h(f, a); assign b = f.all;", others).unwrap();
    assert_eq!(instances(&design), ["top_part1 a:8 b:8"]);
}

#[test]
fn no_edit_of_such_a_design_makes_the_reader_panic() {
    let body = "bus #(2, logic [7:0]) x [2] (clk); many m(x, a); any n(.port(x[1]), .b()); wor w; real r = 1;
        typedef struct packed { logic [3:0] p, q; } pair_t; pair_t pair; defparam u.P = pair_t'{1, 2};
        always @(posedge clk) pair <= '{p: a inside {1, [2:3]}, default: r}; leaf u(.a(pair), .*);";
    let (mut random, mut read) = (ChaCha8Rng::seed_from_u64(1), 0);
    for _ in 0..80 {
        let mut texts = [body, BUSES]
            .map(|text| Vec::from_iter(text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_')));
        let text = &mut texts[random.random_range(0..2)];
        let [at, from] = [(); 2].map(|()| random.random_range(0..text.len()));
        text[at] = if random.random() { text[from] } else { " " };
        read += usize::from(top_with(&texts[0].concat(), &texts[1].concat()).is_ok());
    }
    assert!(read > 8, "only {read} edits left a design");
}
