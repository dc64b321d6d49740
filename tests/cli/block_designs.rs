//! A block design as it is: its processor system and its pins stay on the host, and its accelerators can move.

use crate::clock_domains::assert_check_finds;
use crate::support::Project;
use crate::support::bench::run_text_on_both;

fn block_design() -> Project {
    let project = Project::of(&["tops/block_design.v", "cells/stage.v"]);
    project.configure(&["place: {bd.first: f1, bd.second: f1}"]);
    project
}

#[test]
fn the_accelerators_leave_the_processor_system_which_needs_no_basis() {
    let project = block_design();
    let report = project.splits("--board pair --fpgas 2");
    for block in ["bd.ps.cpu", "bd.ps.stretcher", "bd.bus", "bd.dma"] {
        assert_eq!(report.home_of(block), "f0", "{block}");
    }
    assert_eq!(report.cut("bd.second.out")["basis"], "proved");
    assert_eq!(report.0["structure"]["equal"], true, "{}", report.0["structure"]);

    project.configure(&["place: {bd.dma: f1}"]);
    project
        .split("--board pair --fpgas 2")
        .finds_conflict(&["bd.dma", "the processor system stays on the host"]);
}

#[test]
fn a_black_box_on_the_bus_that_is_no_core_of_the_system_needs_a_basis() {
    let project = block_design();
    project.write(
        "design/block_design.v",
        project.read("design/block_design.v").replace("axi_dma_0_0", "sorter_0"),
    );
    project.split("--board pair --fpgas 2").fails(3, &["safe: [bd.dma]"]);
}

#[test]
fn an_order_that_the_processor_system_can_see_is_kept() {
    let project = block_design();
    // It gives a notice on a second stream once a word has been taken from the first.
    project.write(
        "design/teller.v",
        "module teller(input clk, rst, input [15:0] in_data, input in_valid, output in_ready,
                output reg [15:0] out_data, output out_valid, input out_ready, output told_valid, input told_ready);
            reg [1:0] step;
            assign {in_ready, out_valid, told_valid} = {step == 0, step == 1, step == 2};
            always @(posedge clk) begin
                if (in_ready) out_data <= in_data;
                step <= rst || told_valid && told_ready ? 0 : step + (in_ready && in_valid || out_valid && out_ready);
            end
        endmodule",
    );
    let top = "design/block_design.v";
    project.edit(
        top,
        "output wire s_axis_tready",
        "output wire s_axis_tready, input wire sts_tvalid, output wire sts_tready",
    );
    project.edit(top, "wire [7:0]  address,", "wire v3, r3; wire [7:0] address,");
    project.edit(top, "d0, v0, r0, d2, v2, r2);", "d0, v0, r0, d2, v2, r2, v3, r3);");
    project.edit(
        top,
        "stage #(2) second (clk, rst, d1, v1, r1, d2, v2, r2",
        "teller second (clk, rst, d1, v1, r1, d2, v2, r2, v3, r3",
    );
    project.split("--board pair --fpgas 2").fails(3, &["may raise sts_tvalid only after"]);
}

#[test]
fn pins_pass_through_opened_modules_in_both_directions() {
    let project = Project::of_text(
        "module pad(input drives, inout pin, output seen); assign pin = drives ? 1'b0 : 1'bz; assign seen = pin; endmodule
        module inner(input clk, rst, drives, inout whole, part, idle, output [2:0] seen,
                input [15:0] in_data, input in_valid, output in_ready, output [15:0] out_data, output out_valid, input out_ready);
            wire [15:0] data; wire valid, ready;
            assign whole = drives ? 1'b0 : 1'bz;
            assign idle = 1'bz;
            assign seen[0] = whole, seen[2] = idle;
            pad io (drives, part, seen[1]);
            stage a (clk, rst, in_data, in_valid, in_ready, data, valid, ready);
            stage b (clk, rst, data, valid, ready, out_data, out_valid, out_ready);
        endmodule
        module top(input clk, rst, drives, inout one, other, inout [1:0] pair, output [2:0] seen,
                input [15:0] in_data, input in_valid, output in_ready, output [15:0] out_data, output out_valid, input out_ready);
            inner core (clk, rst, drives, one, pair[1], other, seen, in_data, in_valid, in_ready, out_data, out_valid, out_ready);
        endmodule",
    );
    project.add("cells/stage.v");
    project.configure(&["place: {core.b: f1}"]);
    let report = project.splits("--board pair");
    assert_eq!(report.0["structure"]["equal"], true, "{}", report.0["structure"]);
    let bench = "module bench;
        reg drives = 0, pulls = 0; wire [2:0] seen; tri1 one, other; tri1 [1:0] pair;
        assign {one, other, pair} = pulls ? 4'b0 : 4'bz;
        `DUT dut (.clk(1'b0), .drives(drives), .one(one), .other(other), .pair(pair), .seen(seen));
        initial repeat (3) #1 begin
            $display(\"event %b %b\", {one, other, pair}, seen);
            {pulls, drives} = {pulls, drives} + 1;
        end
    endmodule";
    let [original, split] = run_text_on_both(&project, bench, "top", &[]);
    assert_eq!(original, ["1111 111", "0101 100", "0000 000"]);
    assert_eq!(split, original);
    assert_check_finds(
        &project,
        "out/fpga/f0/top_f0.v",
        ["? 1'b0 : 1'bz", "? 1'b1 : 1'bz"],
        "where the original has 0",
    );
}
