//! The ports of a design whose clock is gated, as logic that is not gated sees them.

use crate::support::bench::{run_on_both, run_text_on_both};
use crate::support::{Project, fixture, number, strings};

fn sorted(mut events: Vec<String>) -> Vec<String> {
    events.sort_by_key(|event| event.split(' ').next().map(str::to_owned));
    events
}

#[test]
fn streams_rams_and_resets_need_no_enable() {
    let project = Project::of(&["tops/gated_ports.v"]);
    project.configure(&["place: {mixer: f1}"]);
    assert_eq!(project.splits_equal("--allow-slowdown").method(), "lockstep");
    let [original, split] = run_on_both(&project, "gated_ports", "top", &[]).map(sorted);
    assert_eq!(original.len(), 25);
    assert_eq!(original, split);
}

#[test]
fn a_bench_of_the_users_is_replayed_up_to_its_second_reset() {
    let project = Project::of(&["tops/gated_ports.v"]);
    project.configure(&["place: {mixer: f1}"]);
    project.write("bench.v", fixture("benches/gated_ports.v").replace("`DUT", "top"));
    let report = project.splits_equal("--allow-slowdown --testbench bench.v");
    assert_eq!(report.0["simulation"]["weak_evidence"], false);
    assert_eq!(report.0["simulation"]["complete"], false);
}

const LAYERS: &str = "
    module top (input wire ap_clk, ap_rst, ap_start, output wire ap_done, ap_ready, ap_idle,
                input wire [31:0] features, output reg [31:0] ap_return);
        reg [2:0] live;
        reg [31:0] first, second;
        always @(posedge ap_clk) begin
            live <= ap_rst ? 3'd0 : {live[1:0], ap_start};
            first <= features * 3;
            second <= first * first;
            ap_return <= second + 1;
        end
        assign {ap_done, ap_ready, ap_idle} = {live[2], ap_start, !ap_start && live == 0};
    endmodule";

#[test]
fn outputs_that_lag_show_no_stale_word_and_no_early_idle() {
    let project = Project::of_text(LAYERS);
    project.configure(&["place: {second: f1}"]);
    let report = project.splits_equal("");
    assert_eq!((report.method(), &report.0["exact"]["outputs_lag"]), ("feed-forward", &true.into()));
    assert!(
        project.output_of("unsplit", "ap_done").iter().collect::<std::collections::BTreeSet<_>>().len() > 100
    );

    // The calls of the first round are cut short by a reset. After the second, the bench waits only for idle.
    let bench = "module bench;
        reg ap_clk = 0, ap_rst = 1, ap_start = 0, counts = 0;
        reg [31:0] features = 5;
        wire ap_done, ap_ready, ap_idle;
        wire [31:0] ap_return;
        `DUT dut (.*);
        always #5 ap_clk = !ap_clk;
        always @(posedge ap_clk) if (ap_done && counts) $display(\"event %0d\", ap_return);
        task calls; repeat (4) begin
            ap_start <= 1;
            @(posedge ap_clk) while (!ap_ready) @(posedge ap_clk);
            {ap_start, features} <= {1'b0, features + 32'd1};
        end endtask
        initial begin
            repeat (2) @(posedge ap_clk);
            ap_rst <= 0;
            calls;
            ap_rst <= 1;
            @(posedge ap_clk) {ap_rst, counts} <= 2'b01;
            calls;
            @(posedge ap_clk) while (!ap_idle) @(posedge ap_clk);
            $finish;
        end
    endmodule";
    let [original, split] = run_text_on_both(&project, &format!("`timescale 1ns / 1ps\n{bench}"), "top", &[]);
    assert_eq!(original.len(), 4);
    assert_eq!(original, split);
}

#[test]
fn inputs_that_may_answer_an_output_keep_in_step_with_it() {
    let design = |output: &str| {
        let project = Project::of_text(&format!(
            "module top (input wire clk, input wire [7:0] x, output reg [7:0] {output});
                 reg [7:0] far;
                 always @(posedge clk) begin far <= x * x; {output} <= far + 1; end
             endmodule"
        ));
        project.configure(&["place: {far: f1}"]);
        project
    };
    let plain = design("y");
    plain.split("").exits(0).says("only in cycles with kerf_input_enable");
    assert_eq!(plain.report().method(), "feed-forward");
    plain.configure(&["place: {far: f1}", "lockstep_ports: true"]);
    assert_eq!(plain.splits("--allow-slowdown").0["exact"]["outputs_lag"], false);

    let asking = design("rom_addr");
    asking.split("").fails(3, &["in lockstep"]);
}

#[test]
fn a_word_that_comes_without_the_enable_raises_the_alarm() {
    let project = Project::of_text(
        "module top (input wire clk, rst, in_valid, input wire [7:0] in_data, output reg [7:0] sum);
             reg [7:0] far;
             always @(posedge clk) begin far <= rst ? 0 : sum; if (rst) sum <= 0; else if (in_valid) sum <= far + in_data; end
         endmodule",
    );
    project.configure(&["place: {far: f1, sum: f0}"]);
    project.splits("--allow-slowdown");
    for (valid, alarm) in [("dut.kerf_input_enable", "0"), ("!rst", "1")] {
        let bench = format!(
            "`timescale 1ns / 1ps
             module bench;
                 reg clk = 0, rst = 1;
                 wire [7:0] sum;
                 always #5 clk = !clk;
                 top_split dut (.clk(clk), .rst(rst), .in_valid({valid}), .in_data(8'd1), .sum(sum));
                 initial begin #22 rst = 0; #15000 $display(\"alarm %0d %0d\", dut.kerf_at_f0_fault, sum != 0); $finish; end
             endmodule"
        );
        project.write("bench.v", bench);
        let script = "iverilog -g2012 -s bench -o ../a.vvp ../bench.v -f system/files.f && vvp -n ../a.vvp";
        let run = crate::support::Run::of(
            std::process::Command::new("sh").args(["-c", script]).current_dir(project.path("out")),
        );
        run.exits(0).says(&format!("alarm {alarm} 1"));
    }
}

#[test]
fn a_placed_block_leaves_only_its_ready_logic_on_the_host() {
    let project = Project::of(&["middles/plain_wire.v"]);
    project.configure(&["place: {a: f0, b: f1}", "stimulus: {words: 100, budget: 1000}"]);
    let report = project.splits_equal("--allow-slowdown");
    assert_eq!(report.method(), "lockstep");
    let [cycles, predicted] = ["cycles", "predicted_cycles"].map(|key| &report.0["simulation"]["split"][key]);
    assert!((number(predicted) / number(cycles) - 1.0).abs() < 0.03, "{predicted} for {cycles}");
    let far = strings(&report.fpga("f1")["blocks"]);
    assert!(!far.is_empty() && far.iter().all(|name| name.starts_with("b.")), "{far:?}");
    project.kerf("split design --plan out/plan.yaml --allow-slowdown --sim none --out again").exits(0);
    assert_eq!(project.read("again/plan.yaml"), project.read("out/plan.yaml"));
}

#[test]
fn an_output_that_is_the_clock_stays_free() {
    let project = Project::of_text(
        "module top (input wire clk, rst, output wire ram_clk, output reg ram_write_en, output reg [7:0] ram_d);
             reg [7:0] far;
             assign ram_clk = 1'b1 ? clk : 1'b0;
             always @(posedge clk) begin
                 far <= rst ? 1 : 3 * ram_d + 1;
                 {ram_write_en, ram_d} <= rst ? 0 : {!ram_write_en, far};
             end
         endmodule",
    );
    project.configure(&["place: {far: f1, ram_d: f0}", "stimulus: {budget: 40}"]);
    assert_eq!(project.splits_equal("--allow-slowdown").0["structure"]["equal"], true);
    let bench = "`timescale 1ns / 1ps
        module bench;
            reg clk = 0, rst = 1;
            wire ram_clk, ram_write_en; wire [7:0] ram_d;
            integer written = 0;
            always #5 clk = !clk;
            initial #42 rst = 0;
            `DUT dut (.clk(clk), .rst(rst), .ram_clk(ram_clk), .ram_write_en(ram_write_en), .ram_d(ram_d));
            always @(posedge ram_clk) if (!rst && ram_write_en) begin
                $display(\"event %0d\", ram_d);
                written = written + 1;
                if (written == 6) $finish;
            end
        endmodule";
    let [original, split] = run_text_on_both(&project, bench, "top", &[]);
    assert_eq!((original.len(), &split), (6, &original));
}

#[test]
fn a_clock_that_reaches_an_output_through_logic_is_not_gated() {
    for logic in ["assign clk_out = ~clk & y[0];", "copy copy (clk, clk_out);"] {
        let project = Project::of_text(&format!(
            "module copy (input wire a, output wire b); assign b = a; endmodule
             module top (input wire clk, output wire clk_out, output reg [7:0] y);
                 reg [7:0] far;
                 {logic}
                 always @(posedge clk) begin far <= 3 * y + 1; y <= far; end
             endmodule"
        ));
        project.configure(&["top: top", "place: {far: f1, y: f0}"]);
        project.split("--allow-slowdown").fails(3, &["its clock passes through logic to an output"]);
    }
}
