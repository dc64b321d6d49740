//! Faults that are put into an output folder are found with no simulation.

use super::{F0, F1, Fault, assert_found, split, two_lanes};
use crate::support::{Project, fixture};

#[test]
fn in_connections() {
    let (data, other) = ("(kerf_a0_out_out_data[15:0])", "(kerf_b0_out_out_data[15:0])");
    let swapped = "({kerf_a0_out_out_data[15:2], kerf_a0_out_out_data[0], kerf_a0_out_out_data[1]})";
    let faults: &[Fault] = &[
        (
            F1,
            &[(data, swapped)],
            "bit 0 of in_data of a1 is bit 1 of out_data of a0, where the original has bit 0",
        ),
        (F1, &[(other, "(16'd0)")], "bit 0 of in_data of b1 is 0, where"),
        (F1, &[(other, "({1'b0, kerf_b0_out_out_data[14:0]})")], "bit 15 of in_data of b1 is 0"),
        (F1, &[(data, "(X)"), (other, data), ("(X)", other)], "of in_data of a1 is bit 0 of out_data of b0"),
        (F1, &[("in_valid = a2_valid", "in_valid = !a2_valid")], "is the inverse of out_valid of a1"),
        (
            F1,
            &[("in_valid = a2_valid", "in_valid = a2_valid & b2_valid")],
            "in_valid of a2 is what the logic at",
        ),
        (
            F1,
            &[("a2_ready = kerf_a1_out_in_ready", "a2_ready = kerf_b1_out_in_ready")],
            "out_ready of a1 is in_ready of b2",
        ),
        (F1, &[("a2_ready = kerf_a1_out_in_ready", "a2_ready = 1'b1")], "out_ready of a1 is 1"),
        (F1, &[("assign a2_ready = kerf_a1_out_in_ready;", "")], "out_ready of a1 is undriven"),
        (
            F1,
            &[("assign a2_ready =", "assign b2_ready = 1'b1; assign a2_ready =")],
            "which has several drivers",
        ),
        (F1, &[("rst = kerf_block_reset", "rst = !kerf_block_reset")], "rst of a1 is the inverse of rst"),
        (F1, &[("rst = kerf_block_reset", "rst = kerf_power_reset")], "rst of a1 is 0"),
        (F1, &[("clk = kerf_clk", "clk = kerf_link0_f0_user_clk")], "clk of a1 is kerf_link0_f0_user_clk"),
        (F0, &[(".in_data(a_in_data)", ".in_data(b_in_data)")], "in_data of a0 is bit 0 of b_in_data"),
        (F0, &[("output wire [7:0] count", "output wire [6:0] count")], "the port count has another width"),
    ];
    assert_found(&two_lanes(), faults, Some(false));
}

#[test]
fn in_instances_glue_and_files() {
    let stage = "fpga/f1/src/stage.v";
    let faults: &[Fault] = &[
        (F1, &[(".ADD(5)", ".ADD(7)")], "b1 has ADD = 16'0000000000000111"),
        (F1, &[("#(.ADD(5)) ", "")], "b1 has ADD = 16'0000000000000000"),
        (F1, &[("32'shffffffff", "32'hffffffff")], "a1 has OFFSET"),
        (F1, &[("stage #(.ADD(5))", "lookup")], "b1 is an instance of lookup, and in the original of stage"),
        (
            F1,
            &[("endmodule", "stage spare (.clk(clk));\nendmodule")],
            "the original has no instance like spare",
        ),
        (F0, &[("b3_data ^ MASK", "b3_data | MASK")], "bit 0 of b_out_data, an output, is 1"),
        (F0, &[("16'd255", "16'd511")], "bit 8 of b_out_data, an output, is the inverse of"),
        (F0, &[("+ 8'd1", "+ 8'd2")], "is computed from 0, where the original has 1"),
        (F0, &[("count + 8'd1", "count - 8'd1")], "of the $sub at fpga/f0/top_f0.v:"),
        (F0, &[("posedge clk", "negedge clk")], "the inverse of clk"),
        (
            F0,
            &[("b_out_valid && b_out_ready", "b_out_valid")],
            "count, an output, is computed from out_valid of b2",
        ),
        (F0, &[("= 8'd5", "= 8'd4")], "bit 0 of count, an output, is computed from 0"),
        (
            stage,
            &[("+ ADD", "- ADD")],
            "fpga/f1/src/stage.v:16: stage has `-` here, and the original has `+`",
        ),
        (stage, &[("else if", "/* synopsys translate_off */ else if")], "other synthesis pragmas"),
        (
            stage,
            &[("module stage", "`define ADD 0\nmodule stage"), ("+ ADD", "+ `ADD")],
            "stage has `0` here",
        ),
        (stage, &[], "fpga/f1/src/stage.v: the file is missing"),
        ("fpga/f1/files.f", &[("src/stage.v\n", "")], "none of its files has stage"),
        ("fpga/f1/files.f", &[("kerf/kerf_sender.v\n", "")], "has the module kerf_sender"),
        ("fpga/f1/words.hex", &[("3", "7")], "fpga/f1/words.hex:3: the data is not"),
        ("fpga/f1/words.hex", &[], "fpga/f1/words.hex: the data file is missing"),
    ];
    assert_found(&two_lanes(), faults, Some(false));
}

#[test]
fn in_pipes() {
    let project = two_lanes();
    // The two receivers change places on their endpoint.
    let places = [
        ["chosen[0]", "chosen[1]"],
        ["due[0]", "due[1]"],
        ["sent[0]", "sent[1]"],
        ["total[17:0]", "total[35:18]"],
    ];
    let crossed = Vec::from_iter(places.iter().flat_map(|&[a, b]| [(a, "@@"), (b, a), ("@@", b)]));
    let faults: &[Fault] = &[
        (F1, &crossed, "where the original has"),
        (F1, &crossed[9..], "credit_total of kerf_a0_out_receiver0 is not wired as the rest"),
        (
            F1,
            &[("kerf_receiver #(.WIDTH(16), .DEPTH(1024)", "kerf_receiver #(.WIDTH(16), .DEPTH(512)")],
            "has DEPTH = 512",
        ),
        (F1, &[(".REPLAY_BITS(9)", ".REPLAY_BITS(10)")], "has REPLAY_BITS = 9, and its other end"),
        (
            F1,
            &[(".rx_tdata(kerf_link0_f0_rx_tdata)", ".rx_tdata(64'd0)")],
            "is not wired to the ports of one link",
        ),
        (F1, &[(".clk(kerf_clk)", ".clk(kerf_link0_f0_user_clk)")], "does not run on the design's clock"),
    ];
    assert_found(&project, faults, Some(false));

    let mut plan = project.plan();
    plan.stripe("a0.out", &[(&["f0", "f1"], 1), (&["f0", "f1"], 1)]);
    project.write("plan.yaml", plan.to_yaml());
    split(&project, "--board pair --plan plan.yaml");
    let text = project.read(&format!("out/{F1}"));
    let stripes = text.split_once(".stripe_data({").unwrap().1.split_once('}').unwrap().0;
    let reversed = Vec::from_iter(stripes.rsplit(", ")).join(", ");
    let faults: &[Fault] = &[
        (F1, &[(&format!("{{{stripes}}}"), &format!("{{{reversed}}}"))], "not those of one demultiplexer"),
        (F1, &[(".ORDER(8'h10)", ".ORDER(8'h01)")], "has ORDER = 8'00000001"),
    ];
    assert_found(&project, faults, Some(false));
}

#[test]
fn round_a_shadow_buffer() {
    let project = Project::sandwich("conventions/ping_pong.v");
    project.configure(&["place: {middle.fill: f0, middle.drain: f1}"]);
    split(&project, "--board pair");
    let [near, far] = ["fpga/f0/sandwich_f0.v", "fpga/f1/sandwich_f1.v"];
    let (low, high) = ("(kerf_middle_banks_bank_out_data[15:0])", "(kerf_middle_banks_bank_out_data[31:16])");
    let faults: &[Fault] = &[
        (far, &[(low, "(X)"), (high, low), ("(X)", high)], "i_d0 of middle_banks is miswired"),
        (far, &[(".WORDS(41)", ".WORDS(40)")], "has WORDS = 40"),
        (
            near,
            &[(".t_read(kerf_middle_banks_bank_cell_free_wire)", ".t_read(1'b1)")],
            "t_read of middle_banks is miswired",
        ),
        (near, &[(".i_write(", ".i_write(!")], "i_write of middle_banks is the inverse"),
    ];
    assert_found(&project, faults, Some(false));
}

#[test]
fn in_islands() {
    let project =
        Project::of_text(&fixture("tops/calls.v").replace("START", "ap_start").replace("DONE", "ap_done"));
    project.configure(&["place: {second: f1}"]);
    split(&project, "--allow-slowdown");
    assert_eq!(project.report().method(), "calls");
    let faults: &[Fault] = &[
        (F1, &[("ce1 = kerf_word_cell_value[1]", "ce1 = kerf_word_cell_value[2]")], "from t_we0 of first"),
        (F1, &[("{done2, ap_return}", "{ap_return, done2}")], "where the original has"),
        // Only one copy of the caller is wrong.
        (F1, &[("go2 = phase == 2", "go2 = phase == 3")], "ap_start of second is computed from 1"),
        (F1, &[("? 3'd0 :", "? 3'd1 :")], "is_new in kerf_island1 is computed from 1"),
        (F1, &[(".kerf_clk(kerf_island1_clk)", ".kerf_clk(kerf_clk)")], "kerf_island1 has no gated clock"),
        (
            F1,
            &[(".in_valid(kerf_word_out_valid)", ".in_valid(kerf_ap_rst_out_valid)")],
            "are not those of one pipe",
        ),
    ];
    assert_found(&project, faults, Some(false));
}

#[test]
fn in_a_divided_process_and_its_lanes() {
    let project = Project::of_text(
        "module top (input clk, rst, input [1:0] op, input [1199:0] x, output reg [1199:0] y, output reg [7:0] z);
            reg [1199:0] wide;
            reg [7:0] t;
            always @(posedge clk) begin
                t = x[7:0] + z;
                if (rst) z <= 0;
                else case (op)
                    2'd0: wide <= x;
                    2'd1: begin y <= wide; z <= t; end
                    2'd2: wide <= ~wide;
                    default: if (t[0]) y <= ~wide; else z <= 8'd9;
                endcase
            end
        endmodule",
    );
    project.configure(&["place: {wide: f1, y: f0}"]);
    split(&project, "--allow-slowdown");
    let text = project.read(&format!("out/{F1}"));
    let lane = text.split(".word(").nth(1).unwrap().split(')').next().unwrap();
    let faults: &[Fault] = &[
        (F1, &[("2'd2:", "2'd3:")], "of wide in kerf_island"),
        (F1, &[("if (rst)", "if (1'b0)")], "of wide in kerf_island"),
        (F1, &[(&format!(".word({lane})"), &format!(".word({lane} >> 1)"))], "$shr"),
        (F0, &[("t = x[7:0]", "t <= x[7:0]")], "the register"),
    ];
    assert_found(&project, faults, Some(false));
}

#[test]
fn in_queues_and_round_a_copied_ram() {
    let project = Project::of(&["tops/shared_streams.v"]);
    project.configure(&["place: {far: f1}"]);
    split(&project, "--allow-slowdown");
    let (data, gives) = ("_queue0_data(kerf_island1_queue0_data)", ".gives(");
    let faults: &[Fault] = &[
        (F1, &[(data, "_queue0_data(~kerf_island1_queue0_data)")], "the inverse of"),
        (F0, &[(gives, ".gives(!")], "where the original has"),
    ];
    assert_found(&project, faults, Some(false));

    let project = Project::of(&["tops/outside_ram.v"]);
    project.configure(&["place: {far: f1}"]);
    split(&project, "--allow-slowdown");
    assert_found(&project, &[(F0, &[(".ram_word(", ".ram_word(~")], "the inverse of")], Some(false));
}
