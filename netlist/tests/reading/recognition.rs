//! Wiring that looks like a stream, and may or may not be cut.

use kerf_netlist::Design;

use crate::read;

const STAGE: &str = "
module stage(input clk, rst, input in_valid, output in_ready, input [7:0] in_data,
             output reg out_valid, input out_ready, output reg [7:0] out_data);
    assign in_ready = !out_valid || out_ready;
    always @(posedge clk) if (rst) out_valid <= 0; else if (in_ready) {out_valid, out_data} <= {in_valid, in_data};
endmodule";

/// `a` feeds `b`, with `glue` beside them and each of `edits` made.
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
    let top = edits.iter().fold(top, |top, (old, new)| top.replace(old, new));
    read(&[("top.sv", &top), ("stage.v", STAGE)]).unwrap()
}

fn is_tied(design: &Design) -> bool {
    let group = |name| {
        design.dataflow.groups[design.netlist.blocks.iter().position(|block| block.name == name).unwrap()]
    };
    group("a") == group("b")
}

#[test]
fn wiring_that_only_moves_bits_leaves_a_stream_a_stream() {
    for (glue, edit) in [
        ("", (".*", ".*")),
        ("", (".in_data(data)", ".in_data({data[3:0], 2'b10, data[7:6]})")),
        ("reg copy; always @* copy = valid;", (".in_valid(valid)", ".in_valid(copy)")),
        ("reg [7:0] count; always @(posedge clk) if (valid && ready) count <= count + 1;", (".*", ".*")),
        (
            "reg late, later; always @(posedge clk) late <= rst; always @(posedge clk) later <= late;",
            (".rst(rst)", ".rst(later)"),
        ),
    ] {
        assert!(!is_tied(&pair(glue, &[edit])), "{glue} {edit:?}");
    }
}

#[test]
fn anything_else_on_its_wires_makes_it_a_tie() {
    for (glue, edit) in [
        ("", (".in_data(data)", ".in_data(data + 8'd1)")),
        ("", (".in_data(data)", ".in_data({data[7:1], in_data[0]})")),
        ("", (".in_valid(valid)", ".in_valid(valid && data[0])")),
        ("assign ready = 1;", (".in_ready(ready)", ".in_ready()")),
        ("assign extra = data;", (".*", ".*")),
        (
            "reg [7:0] count; always @(posedge clk) if (valid) count <= count + 1; assign extra = count;",
            (".*", ".*"),
        ),
        ("", (".clk(clk)", ".clk(other_clk)")),
        ("", (".clk(clk)", ".clk(!clk)")),
    ] {
        assert!(is_tied(&pair(glue, &[edit])), "{glue} {edit:?}");
    }
}

#[test]
fn a_counter_is_never_made_again_on_another_fpga() {
    let glue = "reg [3:0] age; always @(posedge clk) age <= rst ? 0 : age + 1;";
    assert!(is_tied(&pair(glue, &[(".rst(rst)", ".rst(age[3])"), ("a(clk, rst", "a(clk, age[3]")])));
}
