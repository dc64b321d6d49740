//! Each tool's way to name a handshake is cut, and the split gives what the design should.

use crate::support::{Project, reference};

const WORDS: usize = 40;

/// Gives `project` the stream `in_r`, with these further keys in kerf.yaml.
fn feed(project: &Project, keys: &[&str]) -> Vec<u64> {
    let input = reference::words(WORDS, 16);
    project.write_words("design/input.hex", &input);
    project.configure(&[keys, &["stimulus: {ports: {in_r: {file: input.hex}}}"]].concat());
    input
}

fn through(input: &[u64], work: impl Fn(u16) -> u16) -> Vec<u64> {
    input.iter().map(|&word| work(word as u16).into()).collect()
}

/// The sandwich, whose middle is two stages with these names for the data, valid and ready of their input and
/// then of their output. A ready that starts with `!` is a stall.
fn renamed(names: &str) -> Project {
    let project = Project::of(&["tops/sandwich.v", "cells/stage.v"]);
    let (sign, plain) = (if names.contains('!') { "!" } else { "" }, names.replace('!', ""));
    let [xd, xv, xr, yd, yv, yr] = plain.split(' ').collect::<Vec<_>>()[..] else { panic!("{names}") };
    project.write(
        "design/middle.v",
        format!(
            "module middle (input clk, rst, input [15:0] in_data, input in_valid, output in_ready,
                            output [15:0] out_data, output out_valid, input out_ready);
                wire [15:0] d; wire v, r, first;
                assign in_ready = {sign}first;
                step #(10) a (clk, rst, in_data, in_valid, first, d, v, r);
                step #(20) b (clk, rst, d, v, r, out_data, out_valid, {sign}out_ready);
            endmodule
            module step #(parameter [15:0] ADD = 0) (input clk, rst, input [15:0] {xd}, input {xv}, output {xr},
                                                     output reg [15:0] {yd}, output reg {yv}, input {yr});
                wire moves = !{yv} || {sign}{yr};
                assign {xr} = {sign}moves;
                always @(posedge clk)
                    if (rst) {yv} <= 0; else if (moves) {{{yv}, {yd}}} <= {{{xv}, {{{xd}[14:0], {xd}[15]}} + ADD}};
            endmodule\n"
        ),
    );
    project
}

fn assert_both_stages_move(project: &Project, keys: &[&str]) {
    let input = feed(project, &[keys, &["place: {middle.a: f1, middle.b: f0, tail: f1}"]].concat());
    project.splits_equal("--board pair");
    assert_eq!(project.output("out_r"), reference::sandwich(&input, reference::two_stages));
}

#[test]
fn the_streams_of_each_tool_are_cut() {
    for names in [
        "in0_V_V_TDATA in0_V_V_TVALID in0_V_V_TREADY out_V_V_TDATA out_V_V_TVALID out_V_V_TREADY", // FINN
        "s_axis_tdata s_axis_tvalid s_axis_tready m_axis_tdata m_axis_tvalid m_axis_tready",
        "x_rsc_dat x_rsc_vld x_rsc_rdy y_rsc_dat y_rsc_vld y_rsc_rdy", // Catapult
        "s_eth_type s_ip_hdr_valid s_ip_hdr_ready m_eth_type m_ip_hdr_valid m_ip_hdr_ready",
        "x_pd x_pvld x_prdy y_pd y_pvld y_prdy",           // NVDLA
        "x x_vld x_rdy y y_vld y_rdy",                     // XLS
        "x x_ap_vld x_ap_ack y y_ap_vld y_ap_ack",         // Vivado HLS
        "i_data i_valid !o_stall o_data o_valid !i_stall", // Intel HLS
        "in_x_i_fifodata in_x_i_fifovalid out_x_o_fifoready out_y_o_fifodata out_y_o_fifovalid in_y_i_fifoready",
    ] {
        assert_both_stages_move(&renamed(names), &[]);
    }
}

#[test]
fn a_row_in_kerf_yaml_makes_a_stream_of_a_tie() {
    let project = renamed("x_word x_req !x_Wait y_word y_req !y_Wait");
    project.configure(&["place: {middle.a: f1, middle.b: f0}"]);
    project.split("").finds_conflict(&["middle.a", "middle.b"]);
    assert_both_stages_move(
        &project,
        &[r#"conventions: [{valid: "{}_REQ", stall: "{}_wait", data: "{}_word"}]"#],
    );
}

#[test]
fn a_bad_row_is_refused_at_its_line() {
    let project = Project::sandwich("middles/two_stages.v");
    for (row, cause) in [
        ("{ready: x}", "does not name one handshake"),
        ("{valid: a, ready: b, stall: c}", "both `ready` and `stall`"),
        (r#"{valid: "*_v"}"#, "cannot have `*`"),
        (r#"{valid: "{_v"}"#, "not a port's name"),
        ("{valid: {}}", "in quotes"),
        ("{valid: a, guarded: valid}", "with a ready"),
        ("{valid: a, ready: b, credit: c}", "without a ready"),
        ("{valid: a, credits: 4}", "`credit:`"),
    ] {
        project.configure(&["conventions:", &format!("  - {row}")]);
        project.split("").fails(2, &["kerf.yaml:3", cause]);
    }
}

#[test]
fn a_stall_that_is_wired_as_a_ready_is_a_tie() {
    let project = renamed("i_data i_valid !o_stall o_data o_valid !i_stall");
    project.edit("design/middle.v", "in_ready = !first", "in_ready = first");
    let design = project.inspect();
    assert!(design.are_grouped("head", "middle.a") && !design.are_grouped("middle.a", "middle.b"));
}

#[test]
fn tasks_move_with_their_arguments_peeks_and_detached_starts() {
    let project = Project::of(&["conventions/tasks.v", "cells/fifo.v"]);
    let input = reference::words(WORDS, 16);
    project.write_words("design/input.hex", &input);
    project.configure(&[
        "place: {relay: f1, a: f0, scale: f1}",
        "stimulus: {starts: 3, ports: {in_r: {file: input.hex}, gain: {value: 5}}}",
    ]);
    project.compare("--board pair").exits(0);
    assert_eq!(project.report().cut("scale.start")["width"], 16);
    assert_eq!(project.output("out_r"), through(&input[..24], |word| word.wrapping_add(1).wrapping_mul(5)));
}

#[test]
fn a_start_that_can_fall_again_is_a_tie() {
    for (old, new) in [
        ("if (~ap_rst_n) relay__", "if (ap_done) relay__"),
        ("relay__ap_start <= 1'b1", "relay__ap_start <= gain[0]"),
    ] {
        let project = Project::of(&["conventions/tasks.v", "cells/fifo.v"]);
        project.edit("design/tasks.v", old, new);
        assert!(project.inspect().are_grouped("relay", "control"), "{new}");
    }
}

#[test]
fn an_argument_that_counts_by_itself_or_comes_after_the_start_is_a_tie() {
    let slower = "scale_gain <= early;\n reg [15:0] early;\n always @(posedge ap_clk) early <= gain";
    for new in ["scale_gain <= scale_gain + gain", slower] {
        let project = Project::of(&["conventions/tasks.v", "cells/fifo.v"]);
        project.edit("design/tasks.v", "scale_gain <= gain", new);
        assert!(project.inspect().are_grouped("scale", "control"), "{new}");
    }
}

#[test]
fn a_reset_that_a_register_can_raise_is_no_argument() {
    let project = Project::of(&["conventions/tasks.v", "cells/fifo.v"]);
    project.edit(
        "design/tasks.v",
        "(ap_rst_n), .ap_start(scale_start)",
        "(ap_rst_n & ~gain[15]), .ap_start(scale_start)",
    );
    assert!(project.inspect().are_grouped("scale", "control"));
}

#[test]
fn a_register_file_moves_behind_five_streams() {
    let project = Project::of(&["conventions/tasks.v", "cells/fifo.v"]);
    project.configure(&["place: {control: f1, relay: f0, scale: f0}", "stimulus: {starts: 2}"]);
    let report = project.splits_equal("--board pair");
    for channel in ["s_axi_control_aw", "s_axi_control_w", "control.b", "s_axi_control_ar", "control.r"] {
        assert_eq!(report.cut(channel)["kind"], "stream");
    }
}

#[test]
fn function_pipelines_are_cut_at_either_side_of_their_fifo() {
    for queue in ["f0", "f1"] {
        let project = Project::of(&["conventions/pipelines.v"]);
        let input = feed(&project, &[&format!("place: {{queue: {queue}, second: f1}}")]);
        project.compare("--board pair").exits(0);
        assert_eq!(project.output("out_r"), through(&input, reference::two_stages));
    }
}

#[test]
fn a_component_is_called_through_busy_and_stall() {
    let project = Project::of(&["conventions/component.v"]);
    let input = reference::words(WORDS, 16);
    project.write_words("design/input.hex", &input);
    project.configure(&["place: {inner: f1}", "stimulus: {starts: 40, ports: {x: {file: input.hex}}}"]);
    project.splits_equal("--board pair");
    assert_eq!(project.output("done"), through(&input, |word| word.wrapping_mul(3)));
}

#[test]
fn an_operator_whose_parts_are_tied_stays_whole() {
    let project = Project::sandwich("conventions/operators.v");
    let input = feed(&project, &["place: {middle.spread: f1, middle.arm: f0, middle.add: f0}"]);
    project.splits_equal("--board pair");
    let expected = reference::sandwich(&input, |word| word.wrapping_add(reference::stages(word, &[10])));
    assert_eq!(project.output("out_r"), expected);
}

#[test]
fn a_reset_synchroniser_is_made_again_and_another_clock_is_a_port() {
    let project = Project::of(&["conventions/two_clocks.v", "cells/stage.v"]);
    let input = feed(&project, &["place: {b: f1}"]);
    assert_eq!(project.splits_equal("--board pair").home_of("slow"), "f0");
    assert_eq!(project.output("out_r"), through(&input, reference::two_stages));
    assert!(project.read("out/fpga/f0/two_clocks_f0.v").contains(".clk(slow_clk)"));
    project.configure(&["place: {slow: f1}"]);
    assert_eq!(project.splits("").home_of("slow"), "f1");
    assert!(project.read("out/fpga/f1/two_clocks_f1.v").contains("input wire kerf_clk_slow_clk"));
}

#[test]
fn the_bench_never_writes_to_a_full_fifo_or_reads_an_empty_one() {
    let project = Project::of(&["cluster/fifo_sides.v"]);
    let input = reference::words(200, 60);
    project.write_words("design/words.hex", &input);
    project.configure(&["stimulus: {ports: {x: {file: words.hex}}}"]);
    project.compare("").exits(0);
    assert_eq!(project.output("y"), input);
}
