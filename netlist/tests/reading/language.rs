//! What a module may hold and still be opened, kept whole, or at least read.

use kerf_netlist::BlockId;

use crate::{read, refusal};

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

#[test]
fn what_cannot_be_copied_into_a_flat_top_is_refused() {
    let package = "package p;
        typedef struct packed { logic [3:0] high, low; } pair_t;
        function automatic [7:0] next(input [7:0] n); return n + 1; endfunction
    endpackage";
    for (body, cause) in [
        ("import p::*; assign b = next(a);", "this use of next"),
        ("import p::*; assign b = pair_t'(a) + 1;", "this use of pair_t"),
        ("p::pair_t pair; assign pair = a; assign b = pair.low;", "this use of pair"),
        ("import absent::*; leaf u(clk, MODE, b);", "a package"),
        ("leaf u [1:0] (clk, {a, a, a}, );", "connected to port a"),
        ("and (b[0], a, a);", "single bits"),
        ("leaf #(1'bx + 1) u(clk, a, b);", "x or z"),
    ] {
        let top = format!("module top(input clk, input [7:0] a, output [7:0] b); {body} endmodule");
        let leaf = leaf("parameter P = 0;");
        let files = [
            ("top.sv", &*top),
            ("p.sv", package),
            ("leaf.v", if body.contains("leaf") { &leaf } else { "" }),
        ];
        let message = refusal(&files);
        assert!(message.contains(cause), "{body}: {message}");
    }
    assert!(refusal(&[("top.sv", "module top(input [7:0] a [2]); endmodule")]).contains("array port a"));
}
