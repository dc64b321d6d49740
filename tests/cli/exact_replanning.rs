//! What the run of the unsplit design changes in an exact split: its placement, its method and its predicted rate.

use crate::support::{Project, fixture, list, number};

/// `core` and `worker` feed each other. `spare` is as large as `core`, hangs on a few wires, and never has anything to do.
const MOSTLY_IDLE: &str = "
    module core (input wire clk, rst, step, input wire [15:0] in, mixed, input wire [3:0] faults, output reg [15:0] sum, output reg fault);
        always @(posedge clk) if (rst) {sum, fault} <= 0; else if (step) {sum, fault} <= {sum + in + mixed + faults, {in, sum} == 32'h12345678};
    endmodule
    module worker (input wire clk, rst, step, input wire [15:0] sum, output reg [15:0] mixed);
        always @(posedge clk) if (rst) mixed <= 0; else if (step) mixed <= mixed * 5 ^ sum;
    endmodule
    module spare (input wire clk, rst, fault, output reg [3:0] faults);
        always @(posedge clk) faults <= rst ? 0 : faults + fault;
    endmodule
    module engine (input wire clk, rst, step, input wire [15:0] in, output wire [15:0] sum);
        wire [15:0] mixed;
        wire [3:0] faults;
        wire fault;
        core core (clk, rst, step, in, mixed, faults, sum, fault);
        worker worker (clk, rst, step, sum, mixed);
        spare spare (clk, rst, fault, faults);
    endmodule";
const SIZES: &str = "resources: {core: {lut: 2000}, spare: {lut: 2000}, worker: {lut: 100}}";

/// A sandwich whose `middle` has `body`, which makes `sum` of the words that `step` marks. `modules` are further ones.
fn sandwich(body: &str, modules: &str) -> Project {
    let project = Project::of(&["tops/sandwich.v", "cells/stage.v"]);
    let middle = format!(
        "module middle (input wire clk, rst, input wire [15:0] in_data, input wire in_valid, output wire in_ready,
                        output wire [15:0] out_data, output reg out_valid, input wire out_ready);
             wire step = in_valid && in_ready;
             wire [15:0] sum;
             assign {{in_ready, out_data}} = {{!out_valid, sum}};
             always @(posedge clk) out_valid <= !rst && (out_valid ? !out_ready : in_valid);
             {body}
         endmodule
         {modules}"
    );
    project.write("design/middle.v", middle);
    project
}

#[test]
fn an_fpga_that_would_only_idle_gets_logic_that_works() {
    let project = Project::of_text(MOSTLY_IDLE);
    project.configure(&[SIZES]);
    let guessed = project.splits("--fpgas 2 --allow-slowdown");
    assert_eq!([guessed.home_of("spare"), guessed.home_of("worker")], ["f1", "f0"]);
    let report = project.splits_equal("--fpgas 2 --allow-slowdown");
    assert_eq!(report.0["simulation"]["weak_evidence"], false);
    assert!(report.modelled_rate() > 0.98 * number(&guessed.0["exact"]["predicted_rate"]));
}

#[test]
fn so_does_one_that_has_a_part_of_a_gated_block() {
    let project = sandwich("engine engine (clk, rst, step, in_data, sum);", MOSTLY_IDLE);
    project.configure(&[SIZES, "stimulus: {words: 24}", "safe: [middle]"]);
    let report = project.splits_equal("--fpgas 2 --allow-slowdown");
    assert_eq!(report.0["gated"][0]["block"], "middle");
    assert_eq!(report.0["simulation"]["weak_evidence"], false);
    let traffic: f64 = list(&report.0["cuts"]).iter().map(|cut| number(&cut["demand_gbps"])).sum();
    assert!(number(&report.0["partition"]["cost"]) >= 0.99 * traffic);
}

#[test]
fn the_whole_design_is_gated_if_that_is_much_faster_than_a_busy_block_alone() {
    // By itself the block is halved only between `ask` and `answer`, which takes two hops a cycle.
    let project = sandwich(
        "wire [15:0] held, asked, answered;
         hold hold (clk, rst, step, in_data, asked, held, sum);
         ask ask (clk, rst, held, answered, asked);
         answer answer (asked, answered);",
        "module hold (input wire clk, rst, step, input wire [15:0] in, asked, output reg [15:0] held, sum);
             always @(posedge clk) if (rst) {held, sum} <= 0; else if (step) {held, sum} <= {in, in + asked};
         endmodule
         module ask (input wire clk, rst, input wire [15:0] held, answered, output reg [15:0] asked);
             always @(posedge clk) asked <= rst ? 0 : held + answered;
         endmodule
         module answer (input wire [15:0] asked, output wire [15:0] answered);
             assign answered = asked * 3;
         endmodule",
    );
    let sizes = "resources: {ask: {lut: 3000}, answer: {lut: 3000}, hold: {lut: 1500}, stage: {lut: 1400}}";
    project.configure(&[sizes, "stimulus: {words: 24}", "safe: [middle]"]);
    let alone = number(&project.splits("--fpgas 2 --allow-slowdown").0["gated"][0]["predicted_rate"]);
    let report = project.splits_equal("--fpgas 2 --allow-slowdown");
    assert_eq!(report.method(), "lockstep");
    assert!(report.modelled_rate() > 1.5 * alone);
}

#[test]
fn a_callee_that_a_partial_run_reached_leaves_the_host_before_one_that_it_did_not() {
    let project =
        Project::of_text(&fixture("tops/calls.v").replace("START", "ap_start").replace("DONE", "ap_done"));
    project.configure(&["resources: {fill: {lut: 2000}, total: {lut: 2000}}", "stimulus: {budget: 2000}"]);
    project.compare("--fpgas 2 --sim model").exits(0);
    let report = project.report();
    assert_eq!([report.method(), report.home_of("first"), report.home_of("second")], ["calls", "f1", "f0"]);
    assert!(number(&report.0["exact"]["predicted_rate"]) < 0.99);
}

#[test]
fn answers_that_a_bus_adapter_keeps_to_itself_cost_no_round_trip() {
    let project = Project::of_text(
        "module writer (input wire clk, rst, ap_start, output wire ap_done, u_WVALID, input wire u_WREADY,
                        output wire [31:0] u_WDATA, input wire u_BVALID, output wire u_BREADY);
             reg is_busy;
             reg [11:0] i;
             assign {u_WVALID, u_WDATA, u_BREADY, ap_done} = {is_busy && &i[4:0], 20'd0, i, i[11], i[11] && u_BVALID};
             always @(posedge clk) begin
                 is_busy <= !rst && (is_busy ? !ap_done : ap_start);
                 i <= rst || !is_busy || ap_done ? 0 : i + (!i[11] && (!u_WVALID || u_WREADY));
             end
         endmodule
         module adapter (input wire clk, rst, I_WVALID, output wire I_WREADY, input wire [31:0] I_WDATA, output wire I_BVALID,
                         output reg AWVALID, WVALID, input wire AWREADY, WREADY, output reg [31:0] WDATA, input wire BVALID);
             reg [5:0] answers;
             assign {I_WREADY, I_BVALID} = {!AWVALID && !WVALID, BVALID && &answers};
             always @(posedge clk) begin
                 {AWVALID, WVALID} <= I_WREADY ? {2{I_WVALID}} : {AWVALID && !AWREADY, WVALID && !WREADY};
                 if (I_WREADY && I_WVALID) WDATA <= I_WDATA;
                 answers <= answers + BVALID;
                 if (rst) {AWVALID, WVALID, WDATA, answers} <= 0;
             end
         endmodule
         module top (input wire ap_clk, ap_rst, ap_start, output wire ap_done, ap_ready,
                     output wire m_axi_AWVALID, input wire m_axi_AWREADY, output wire [31:0] m_axi_AWADDR,
                     output wire m_axi_WVALID, input wire m_axi_WREADY, output wire [31:0] m_axi_WDATA,
                     input wire m_axi_BVALID, output wire m_axi_BREADY);
             reg [1:0] phase;
             wire done, valid, ready, answered;
             wire [31:0] word;
             writer far (ap_clk, ap_rst, phase == 1, done, valid, ready, word, answered, );
             adapter bus (ap_clk, ap_rst, valid, ready, word, answered, m_axi_AWVALID, m_axi_WVALID, m_axi_AWREADY, m_axi_WREADY,
                          m_axi_WDATA, m_axi_BVALID);
             assign {ap_done, ap_ready, m_axi_BREADY, m_axi_AWADDR} = {{2{phase == 3}}, 1'b1, m_axi_WDATA[29:0], 2'b00};
             always @(posedge ap_clk) phase <= ap_rst ? 0 : phase + (phase == 0 ? ap_start : phase != 2 || done);
         endmodule",
    );
    project.configure(&["place: {far: f1}", "safe: [far]", "stimulus: {starts: 2}"]);
    let report = project.splits_equal("");
    assert_eq!(report.method(), "calls");
    assert!(report.modelled_rate() > 0.8);
    assert!(number(&report.0["exact"]["design_cycles"]) > 4096.0);
}
