//! The structural check: faults that are put into an output folder are found with no simulation.

use crate::support::{Project, Run, fixture};

const F0: &str = "fpga/f0/top_f0.v";
const F1: &str = "fpga/f1/top_f1.v";

/// A file of the output folder, texts in it with what replaces each, and what the message must say.
type Fault<'a> = (&'a str, &'a [(&'a str, &'a str)], &'a str);

#[track_caller]
fn split(project: &Project, flags: &str) {
    let report = project.splits(flags);
    assert_eq!(report.0["structure"]["equal"], true, "{}", report.0["structure"]);
}

fn two_lanes() -> Project {
    let project = Project::of(&["tops/two_lanes.v", "cells/stage.v"]);
    project.write("design/words.hex", "1\n2\n3\n4\n");
    project.configure(&["place: {a0: f0, a1: f1, a2: f0, b0: f0, b1: f1, b2: f0}", "stimulus: {words: 20}"]);
    split(&project, "--board pair");
    project
}

/// Runs `kerf check` with `edits` in `file`, and puts that back. With no edits the file is removed.
#[track_caller]
fn check_with(project: &Project, file: &str, edits: &[(&str, &str)]) -> Run {
    let path = format!("out/{file}");
    let before = project.read(&path);
    let after = edits.iter().fold(before.clone(), |text, (old, new)| {
        assert!(text.contains(old), "{file} has no {old}");
        text.replacen(old, new, 1)
    });
    match edits {
        [] => std::fs::remove_file(project.path(&path)).unwrap(),
        _ => project.write(&path, after),
    }
    let run = project.kerf("check out --json");
    project.write(&path, before);
    run
}

#[track_caller]
fn assert_found(project: &Project, faults: &[Fault], equal: Option<bool>) {
    let mut missed = Vec::new();
    for &(file, edits, message) in faults {
        let run = check_with(project, file, edits);
        let structure = serde_json::from_str::<serde_json::Value>(&run.stdout).unwrap()["structure"].take();
        if structure["equal"].as_bool() == equal
            && structure["reason"].as_str().unwrap_or_default().contains(message)
        {
            run.exits(equal.map_or(4, |is_equal| i32::from(!is_equal)));
        } else {
            missed.push(format!("{file} {edits:?}: {structure}"));
        }
    }
    assert!(missed.is_empty(), "{}", missed.join("\n"));
    project.kerf("check out").exits(0).says("Structure: the same as the original");
}

#[test]
fn faults_in_connections_are_found() {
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
fn faults_in_instances_glue_and_files_are_found() {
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
fn faults_in_pipes_are_found() {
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
fn faults_round_a_shadow_buffer_are_found() {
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
fn faults_in_islands_are_found() {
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
fn faults_in_a_divided_process_and_its_lanes_are_found() {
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
fn an_edit_that_changes_nothing_passes_and_one_to_a_bridge_is_not_judged() {
    let project = two_lanes();
    let harmless: &[Fault] = &[
        ("fpga/f1/src/stage.v", &[("assign in_ready =", "// a note\r\n assign  in_ready\n=")], ""),
        (F0, &[("b3_data ^ MASK", "{b3_data[15:8], ~b3_data[7:0]}")], ""),
        (
            F0,
            &[("wire [15:0] b3_data;", "wire [15:0] b3_data, copy = b3_data;"), ("b3_data ^", "copy ^")],
            "",
        ),
    ];
    assert_found(&project, harmless, Some(true));
    let unknown: &[Fault] = &[
        (F1, &[(".SHARE(508)", ".SHARE(1)")], "the wiring of the bridges in fpga/f1 has been edited"),
        (
            "fpga/f1/kerf/kerf_crc.v",
            &[("endmodule", "wire spare;\nendmodule")],
            "kerf_crc in fpga/f1/kerf/kerf_crc.v",
        ),
        (F0, &[("b3_data ^ MASK", "b3_data ^ ^")], "Yosys cannot read it: fpga/f0/top_f0.v:"),
    ];
    assert_found(&project, unknown, None);

    project.write("empty/none", "");
    let run = Run::of(project.command("check out").env("PATH", project.path("empty")));
    run.fails(4, &["Yosys is not installed"]);
}

#[test]
fn right_splits_that_yosys_reads_in_another_form_are_equal() {
    // Ports wider and narrower than their values, gates, and a memory whose writers Yosys takes in another order.
    let project = Project::of_text(
        "module sum #(parameter [63:0] S = \"ab\", parameter signed [7:0] N = 1) (
            input clk, input signed [11:0] a, input [11:0] b, c, d, input [3:0] e, output reg signed [7:0] y);
            always @(posedge clk) y <= a + b + c + d + e + N;
        endmodule
        module top (input clk, we, input signed [7:0] x, input [7:0] k, output [15:0] z, output [3:0] w, output reg [7:0] q);
            wire signed [7:0] t;
            reg [7:0] words [0:15];
            sum #(.S(\"xyz\"), .N(-3)) u (clk, x, k >> 1, x[0] ? k : t, k & t, k + 8'd3, z);
            sum v (.clk(clk), .a($signed(z[3:0])), .b(x >>> 1), .c(k == 3), .d(k / 3), .e(x * q), .y(t));
            defparam v.N = 5;
            generate if (1) begin always @(posedge clk) if (we) words[k[3:0]] <= x; end endgenerate
            always @(posedge clk) begin if (!we) words[k[7:4]] <= t; q <= words[k[7:4]]; end
            nand (w[0], t[0], z[0], q[0]);
            xnor (w[1], t[1], z[1], q[1]);
            assign w[3:2] = 'bx;
        endmodule",
    );
    project.configure(&["place: {u: f1, v: f0, words: f0}"]);
    split(&project, "--allow-slowdown");
    assert_found(&project, &[(F0, &[("if (!we)", "if (we)")], "is computed from")], Some(false));
}

#[test]
fn what_a_simulator_is_spared_is_no_difference() {
    let project = two_lanes();
    let recursive = |name| {
        format!(
            "function automatic integer {name}(input integer n); {name} = n ? {name}(n - 1) : 0; endfunction\n"
        )
    };
    let unused = "if (OFFSET == 99) begin : never stage inner (); defparam inner.ADD = 1; end\nwire is_held = glbl.GSR;\n";
    project.edit(
        "design/two_lanes.v",
        "    reg [15:0] words",
        &(unused.to_owned() + &recursive("inside_module") + "reg [15:0] words"),
    );
    project.edit("design/two_lanes.v", "module lookup", &(recursive("outside") + "module lookup"));
    project.vouch("a1");
    split(&project, "--board pair");
    let adapted = project.read("out/sim/original/adapted/two_lanes.v");
    assert!(
        adapted.contains("KERF_UNUSED") && adapted.contains("kerf_glbl") && !adapted.contains("function"),
        "{adapted}"
    );
}

#[test]
fn a_stub_reads_all_its_inputs() {
    let project = Project::of(&["tops/two_lanes.v", "cells/stage.v"]);
    project.write("design/words.hex", "1\n2\n3\n4\n");
    project.edit(
        "design/two_lanes.v",
        "assign b_out_data = b3_data ^ MASK;",
        "sealed box (b3_data, b_out_data);",
    );
    project.write("design/sealed.v", "module sealed (input [15:0] a, output [15:0] y); endmodule\n");
    project.configure(&["place: {a0: f0, a1: f1}", "resources: {sealed: {lut: 10}}"]);
    split(&project, "--board pair");
    assert_found(&project, &[(F0, &[(".a(b3_data)", ".a(16'd0)")], "bit 0 of a of box is 0")], Some(false));
}

#[test]
fn a_generate_branch_that_yosys_cannot_parse_matters_only_if_it_is_chosen() {
    let project = two_lanes();
    let branch = "generate if (MASK == 0) begin : odd\n always @(posedge clk) begin do count <= 0; while (rst); end\n end endgenerate";
    project.edit("design/two_lanes.v", "    assign b_out_data", &format!("{branch}\n assign b_out_data"));
    split(&project, "--board pair");
    let chosen: &[Fault] =
        &[("sim/original/two_lanes.v", &[("MASK == 0", "MASK != 0")], "two_lanes.v:25: syntax error")];
    assert_found(&project, chosen, None);
}

#[test]
fn simulate_fails_on_an_edit_that_its_stimulus_never_meets() {
    let project = two_lanes();
    let (path, sound) = ("out/fpga/f1/src/stage.v", project.read("out/fpga/f1/src/stage.v"));
    project.edit(path, "+ ADD", "+ ADD + (in_data == 16'hbeef)");
    let run = project.kerf("simulate out --simulator icarus");
    run.exits(1).says("NOT EQUAL").says("the structure differs at fpga/f1/src/stage.v:16");
    let report = project.report().0;
    assert_eq!(
        (&report["simulation"]["equal"], &report["structure"]["equal"]),
        (&true.into(), &false.into())
    );
    assert_eq!(report["failure"]["code"], "structure-differs");
    assert_eq!(report["failure"]["place"], "fpga/f1/src/stage.v:16");
    assert!(project.path("out/fpga/f0/FAILED.txt").exists());

    project.write(path, sound);
    project.kerf("simulate out --simulator icarus").exits(0);
    assert!(!project.path("out/fpga/f0/FAILED.txt").exists());
}
