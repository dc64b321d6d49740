//! Wiring that looks like a stream, and may or may not be cut.

use kerf_netlist::Design;

use crate::{are_grouped, read};

const STAGE: &str = "
module stage(input clk, rst, input in_valid, output in_ready, input [7:0] in_data,
             output reg out_valid, input out_ready, output reg [7:0] out_data);
    assign in_ready = !out_valid || out_ready;
    always @(posedge clk) if (rst) out_valid <= 0; else if (in_ready) {out_valid, out_data} <= {in_valid, in_data};
endmodule";

/// `a` feeds `b`, with `glue` beside them and each of `edits` made, in the top and in the stage.
fn pair(glue: &str, edits: &[(&str, &str)]) -> Design {
    let top = format!(
        "module top(input clk, input other_clk, input rst, input in_valid, output in_ready, input [7:0] in_data,
                    output out_valid, input out_ready, output [7:0] out_data, output [7:0] extra);
            wire valid, ready;
            wire [7:0] data;
            {glue}
            stage a(clk, rst, in_valid, in_ready, in_data, valid, ready, data);
            stage b(.clk(clk), .rst(rst), .in_valid(valid), .in_ready(ready), .in_data(data), .*);
        endmodule"
    );
    let edited = |text: &str| edits.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new));
    read(&[("top.sv", &edited(&top)), ("stage.v", &edited(STAGE))]).unwrap()
}

fn is_grouped(design: &Design) -> bool {
    are_grouped(design, "a", "b")
}

#[test]
fn wiring_that_only_moves_bits_leaves_a_stream_a_stream() {
    for (glue, edit) in [
        ("", (".*", ".*")),
        ("", (".in_data(data)", ".in_data({data[3:0], 2'b10, data[7:6]})")),
        ("reg copy; always @* copy = valid;", (".in_valid(valid)", ".in_valid(copy)")),
        ("reg [7:0] count; always @(posedge clk) if (valid && ready) count <= count + 1;", (".*", ".*")),
        ("", (".clk(clk)", ".clk(other_clk)")),
        (
            "reg late, later; always @(posedge clk) late <= rst; always @(posedge clk) later <= late;",
            (".rst(rst)", ".rst(later)"),
        ),
    ] {
        assert!(!is_grouped(&pair(glue, &[edit])), "{glue} {edit:?}");
    }
}

#[test]
fn glue_on_its_wires_makes_a_junction() {
    for (glue, edit) in [
        ("", (".in_data(data)", ".in_data(data + 8'd1)")),
        ("", (".in_valid(valid)", ".in_valid(valid && data[0])")),
        (
            "reg [7:0] count; always @(posedge clk) if (valid) count <= count + 1; assign extra = count;",
            (".*", ".*"),
        ),
    ] {
        let design = pair(glue, &[edit]);
        let arms = design.dataflow.channels.iter().filter(|channel| channel.junction().is_some());
        assert!(!is_grouped(&design) && arms.count() == 2, "{glue} {edit:?}");
    }
}

#[test]
fn anything_else_on_its_wires_makes_it_a_tie() {
    for (glue, edit) in [
        ("", (".in_data(data)", ".in_data({data[7:1], in_data[0]})")),
        ("assign ready = 1;", (".in_ready(ready)", ".in_ready()")),
        ("assign extra = data;", (".*", ".*")),
        ("reg [7:0] last; always @(negedge clk) if (valid) last <= data; assign extra = last;", (".*", ".*")),
        (
            "reg [7:0] last; always @(posedge other_clk) if (valid) last <= data; assign extra = last;",
            (".*", ".*"),
        ),
        ("", (".clk(clk)", ".clk(!clk)")),
    ] {
        assert!(is_grouped(&pair(glue, &[edit])), "{glue} {edit:?}");
    }
}

fn is_remade(design: &Design) -> bool {
    design.dataflow.roles.iter().any(|&role| role == kerf_netlist::Role::Remade)
}

#[test]
fn a_counter_is_never_made_again_on_another_fpga() {
    let glue = "reg [3:0] age; always @(posedge clk) age <= rst ? 0 : age + 1;";
    assert!(!is_remade(&pair(glue, &[(".rst(rst)", ".rst(age[3])"), ("a(clk, rst", "a(clk, age[3]")])));
}

#[test]
fn a_reset_synchroniser_is_made_again_unless_it_runs_in_a_ring() {
    let edits = [(".rst(rst)", ".rst(late[2])"), ("a(clk, rst", "a(clk, late[2]")];
    assert!(is_remade(&pair("reg [2:0] late; always @(posedge clk) late <= {late[1:0], rst};", &edits)));
    assert!(!is_remade(&pair(
        "reg [2:0] late; always @(posedge clk) if (rst) late <= 1; else late <= {late[1:0], late[2]};",
        &edits
    )));
    assert!(!is_remade(&pair("reg [40:0] late; always @(posedge clk) late <= {rst, late[40:1]};", &edits)));
}

#[test]
fn a_resets_level_goes_by_its_use_and_one_that_clears_a_single_block_is_a_wire() {
    let level =
        |edits: &[(&str, &str)]| pair("", edits).dataflow.interface.main_reset.map(|reset| reset.level);
    assert_eq!(level(&[]), Some(true));
    assert_eq!(level(&[("if (rst)", "if (!rst)")]), Some(false));
    assert_eq!(
        level(&[
            ("input rst", "input sum_rst"),
            ("a(clk, rst", "a(clk, sum_rst"),
            (".rst(rst)", ".rst(1'b0)")
        ]),
        None
    );
}

#[test]
fn a_falling_edge_or_a_level_named_after_the_stream_makes_a_tie() {
    assert!(is_grouped(&pair("", &[("posedge", "negedge")])));
    assert!(is_grouped(&pair("", &[("_data", "_count")])));
    assert!(!is_grouped(&pair("", &[("_data", "_colour")])));
}

#[test]
fn an_input_is_read_through_a_generate_scope_and_in_any_branch_of_an_ifdef() {
    let width = |source: &str| {
        let stage = format!("\n{source}\n    assign in_ready");
        let design =
            pair("", &[("{in_valid, in_data}", "{in_valid, word}"), ("\n    assign in_ready", &stage)]);
        design.dataflow.channels.iter().find(|channel| channel.name == "a.out").unwrap().payload.len()
    };
    assert_eq!(width("wire [7:0] word = 0, unused = in_data;"), 0);
    assert_eq!(width("if (1) begin : g wire [7:0] t = in_data; end wire [7:0] word = g.t;"), 8);
    assert_eq!(width("`ifdef OTHER\nwire [7:0] word = in_data;\n`else\nwire [7:0] word = 0;\n`endif"), 8);
}
