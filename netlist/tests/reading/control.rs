//! Block control that must not be cut, and the streams that its done keeps whole.

use kerf_netlist::Design;

use crate::{are_grouped, read};

const BLOCKS: &str = "
module maker(input clk, rst, ap_start, output ap_ready, ap_done, input ap_continue,
             output reg [7:0] out_data, output out_valid, input out_ready);
    assign out_valid = ap_start && ap_continue;
    assign ap_ready = out_valid && out_ready && out_data == 7;
    assign ap_done = ap_ready;
    always @(posedge clk) out_data <= rst ? 0 : out_data + (out_valid && out_ready);
endmodule
module passes(input clk, input [7:0] in_data, input in_valid, output in_ready,
              output [7:0] out_data, output reg out_valid, input out_ready);
    wire offered = in_valid;
    always @* out_valid = offered;
    assign in_ready = out_ready, out_data = ~in_data;
endmodule
module stores(input clk, input [7:0] in_data, input in_valid, output in_ready,
              output reg [7:0] out_data, output reg out_valid, input out_ready);
    assign in_ready = !out_valid || out_ready;
    always @(posedge clk) if (in_ready) {out_valid, out_data} <= {in_valid, in_data};
endmodule";

/// `a` writes through `b`, an instance of `module`, to the top's output. `done` is the top's `ap_done`.
fn design(module: &str, done: &str) -> Design {
    let top = format!(
        "module top(input clk, rst, ap_start, output ap_ready, ap_done, output [7:0] out_data, output out_valid, input out_ready);
            wire [7:0] data;
            wire valid, ready, done;
            assign ap_done = {done};
            maker a(clk, rst, ap_start, ap_ready, done, 1'b1, data, valid, ready);
            {module} b(clk, data, valid, ready, out_data, out_valid, out_ready);
        endmodule"
    );
    read(&[("top.v", &top), ("blocks.v", BLOCKS)]).unwrap()
}

#[test]
fn no_link_comes_after_a_block_that_hands_on_words_which_a_done_waits_for() {
    assert!(!are_grouped(&design("stores", "done"), "b", "(ports)"));
    assert!(are_grouped(&design("passes", "1'b0"), "b", "(ports)"), "with no done, the ready stands for it");
    let design = design("passes", "done");
    assert!(are_grouped(&design, "b", "(ports)") && !are_grouped(&design, "a", "b"));
}

#[test]
fn a_ready_that_serves_as_the_done_is_never_given_early() {
    assert!(!are_grouped(&design("stores", "done"), "a", "(ports)"));
    let design = design("stores", "ap_ready");
    assert!(are_grouped(&design, "a", "(ports)") && are_grouped(&design, "a", "b"));
}

/// `a` writes through `b`, an instance of `module`, to the top's output, and then wakes `c`, which has the only done.
fn relayed(module: &str) -> Design {
    let top = format!(
        "module top(input clk, rst, output ap_done, output [7:0] out_data, output out_valid, input out_ready);
            wire [7:0] data;
            wire valid, ready, wake_valid, wake_ready;
            writes_then_wakes a(clk, rst, data, valid, ready, wake_valid, wake_ready);
            {module} b(clk, data, valid, ready, out_data, out_valid, out_ready);
            finishes c(clk, wake_valid, wake_ready, ap_done, 1'b1);
        endmodule
        module writes_then_wakes(input clk, rst, output reg [7:0] out_data, output out_valid, input out_ready,
                                 output reg wake_valid, input wake_ready);
            assign out_valid = !wake_valid;
            always @(posedge clk) wake_valid <= !rst && (wake_valid ? !wake_ready : out_ready);
            always @(posedge clk) out_data <= rst ? 0 : out_data + (out_valid && out_ready);
        endmodule
        module finishes(input clk, in_valid, output in_ready, output reg ap_done, input ap_continue);
            assign in_ready = ap_continue;
            always @(posedge clk) ap_done <= in_valid && in_ready;
        endmodule"
    );
    read(&[("top.v", &top), ("blocks.v", BLOCKS)]).unwrap()
}

#[test]
fn words_that_come_before_another_blocks_done_take_no_link_to_their_port() {
    let design = relayed("passes");
    assert!(are_grouped(&design, "a", "(ports)") && !are_grouped(&design, "a", "c"));
    assert!(!are_grouped(&relayed("stores"), "a", "(ports)"));
}

#[test]
fn a_block_with_a_start_of_its_own_may_hand_words_on_too() {
    let blocks = BLOCKS.replace(
        "input out_ready);\n    wire offered = in_valid;",
        "input out_ready, ap_start);\n    wire offered = in_valid && ap_start;",
    );
    assert_ne!(blocks, BLOCKS);
    let top = "module top(input clk, rst, ap_start, output ap_ready, ap_done, output [7:0] out_data, output out_valid, input out_ready);
            wire [7:0] data;
            wire valid, ready;
            maker a(clk, rst, ap_start, ap_ready, ap_done, 1'b1, data, valid, ready);
            passes b(clk, data, valid, ready, out_data, out_valid, out_ready, 1'b1);
        endmodule";
    assert!(are_grouped(&read(&[("top.v", top), ("blocks.v", &blocks)]).unwrap(), "b", "(ports)"));
}
