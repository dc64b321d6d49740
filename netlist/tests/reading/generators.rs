//! Blocks in each generator's form keep its promise, and each way to break it is found.

use kerf_netlist::Promise;

use crate::read;

const PROCESS: &str = include_str!("generated/process.v");
const FIFO: &str = include_str!("generated/fifo.v");
const REGION: &str = include_str!("generated/region.v");
const CATAPULT: &str = include_str!("generated/catapult.v");
const LEGUP: &str = include_str!("generated/legup.v");
const POLYPHONY: &str = include_str!("generated/polyphony.v");
const INTEL: &str = include_str!("generated/intel.v");
const DYNAMATIC: &str = include_str!("generated/dynamatic.v");
const TAPA: &str = include_str!("generated/tapa.v");

type Edits<'a> = &'a [(&'a str, &'a str)];

/// "kept", "unknown" or how it is broken, for the block `name` after `edits` to `files`.
#[track_caller]
fn promise(files: &[&str], edits: Edits, name: &str) -> String {
    let mut texts: Vec<_> = files.iter().map(|text| text.to_string()).collect();
    for (old, new) in edits {
        let text = texts.iter_mut().find(|text| text.contains(old)).expect(old);
        *text = text.replace(old, new);
    }
    let design =
        read(&Vec::from_iter(["a.v", "b.v", "c.v"].into_iter().zip(texts.iter().map(String::as_str))))
            .unwrap();
    let block = design.netlist.blocks.position(|block| block.name == name).expect(name);
    match design.promises().unwrap().swap_remove(block) {
        Promise::Kept { .. } => "kept".to_owned(),
        Promise::Broken { how, .. } => how,
        Promise::Unknown => "unknown".to_owned(),
    }
}

#[track_caller]
fn expect(files: &[&str], name: &str, cases: &[(Edits, &str)]) {
    assert_eq!(promise(files, &[], name), "kept");
    for (edits, start) in cases {
        let found = promise(files, edits, name);
        assert!(found.starts_with(start), "{edits:?} gives: {found}");
    }
}

const VITIS: [&str; 3] = [PROCESS, FIFO, REGION];
const BLOCKS_ON_B: &str = " | (b_empty_n == 1'b0)";
const SUM: &str = "a_dout + b_dout";
const END: &str = "endmodule // add";

#[test]
fn a_vitis_process_must_wait_for_each_stream_whatever_its_signals_are_called() {
    let polls_b = "reads b without waiting for it (";
    expect(
        &VITIS,
        "add_U0",
        &[
            (&[(BLOCKS_ON_B, "")], polls_b),
            (&[(BLOCKS_ON_B, ""), ("b_read = go", "b_read = go & b_empty_n")], polls_b),
            (
                &[(BLOCKS_ON_B, ""), ("b_read = go", "b_read = 1'b0"), (SUM, "b_empty_n ? b_dout : a_dout")],
                polls_b,
            ),
            (
                &[(" | (y_full_n == 1'b0)", ""), ("y_write = go", "y_write = go & y_full_n")],
                "writes y without waiting",
            ),
            (&[(END, "wire [0:0] t = b_empty_n; endmodule"), (SUM, "a_dout + t")], polls_b),
            (&[("(a_empty_n == 1'b0) | (b_empty_n == 1'b0)", "((a_empty_n | b_empty_n) == 1'b0)")], "reads"),
            (
                &[
                    (
                        END,
                        "reg late; always @(posedge ap_clk) if (blocked & ap_CS_fsm[1]) late <= 1'b1; endmodule",
                    ),
                    (SUM, "late"),
                ],
                "lets late tell",
            ),
            (&[(SUM, "a_dout + b_num_data_valid")], "asks how full a FIFO is"),
            (
                &[(END, "wire [0:0] t_nbreadreq_fu_1 = a_dout[0]; endmodule"), (SUM, "t_nbreadreq_fu_1")],
                "has the non-blocking",
            ),
        ],
    );
}

#[test]
fn an_output_word_may_be_undefined_while_a_stream_that_is_not_awaited_is_empty() {
    let ports = "input ap_clk, input [7:0] a_dout, input a_empty_n, y_full_n, output a_read, y_write";
    let text = format!(
        "// Vitis HLS
        module top ({ports}, output [7:0] y_din);
          copy copy_U0 (.*);
        endmodule
        module copy ({ports}, output reg [7:0] y_din);
          parameter ap_ST_fsm_state1 = 2'd1;
          parameter ap_ST_fsm_state2 = 2'd2;
          reg [1:0] ap_CS_fsm, ap_NS_fsm;
          wire go = a_empty_n & y_full_n;
          wire ap_CS_fsm_state2 = ap_CS_fsm[1];
          always @(posedge ap_clk) ap_CS_fsm <= ap_NS_fsm;
          always @* case (ap_CS_fsm)
            ap_ST_fsm_state1: ap_NS_fsm = ap_ST_fsm_state2;
            ap_ST_fsm_state2: if (go) ap_NS_fsm = ap_ST_fsm_state1; else ap_NS_fsm = ap_ST_fsm_state2;
            default: ap_NS_fsm = 'bx;
          endcase
          assign a_read = go & ap_CS_fsm_state2, y_write = a_read;
          always @* if (go) begin if (ap_CS_fsm_state2) y_din = a_dout; else y_din = 'bx; end else y_din = 'bx;
        endmodule"
    );
    expect(
        &[&text],
        "copy_U0",
        &[(&[("end else y_din = 'bx", "end else y_din = 0")], "reads a without waiting")],
    );
}

#[test]
fn a_vitis_process_must_wait_for_an_axi_stream_too() {
    let text = "// Vitis HLS
        module top (input ap_clk, input [7:0] a_TDATA, k_TDATA, input a_TVALID, k_TVALID, y_TREADY,
            output a_TREADY, k_TREADY, y_TVALID, output [7:0] y_TDATA);
          gain gain_U0 (.*);
        endmodule
        module gain (input ap_clk, input [7:0] a_TDATA, k_TDATA, input a_TVALID, k_TVALID, y_TREADY,
            output a_TREADY, k_TREADY, y_TVALID, output [7:0] y_TDATA);
          parameter ap_ST_fsm_state1 = 1'd1;
          reg [0:0] ap_CS_fsm;
          wire [0:0] ap_NS_fsm = ap_ST_fsm_state1;
          always @(posedge ap_clk) ap_CS_fsm <= ap_NS_fsm;
          assign y_TVALID = a_TVALID & k_TVALID, a_TREADY = y_TVALID & y_TREADY, k_TREADY = a_TREADY;
          assign y_TDATA = a_TDATA * k_TDATA;
        endmodule";
    let goes_on = ("a_TVALID & k_TVALID", "a_TVALID");
    expect(
        &[text],
        "gain_U0",
        &[
            (&[goes_on], "reads k without waiting"),
            (
                &[
                    goes_on,
                    ("* k_TDATA", "* (k_TVALID ? k_TDATA : 1)"),
                    ("k_TREADY = a_TREADY", "k_TREADY = 0"),
                ],
                "reads k without waiting",
            ),
        ],
    );
}

#[test]
fn a_vitis_process_must_not_count_cycles() {
    for timer in [
        "t <= t + 8'd1;",
        "if (ap_CS_fsm[1]) t <= t + 8'd1;",
        "if (ap_CS_fsm[0]) t <= t + 8'd1;",
        "t <= {t[6:0], ~t[7]};",
        "case (t) 0: t <= 1; 1: t <= 2; default: t <= 0; endcase",
    ] {
        let text = format!("reg [7:0] t; always @(posedge ap_clk) {timer} endmodule");
        expect(
            &VITIS,
            "add_U0",
            &[(&[(END, &text), (SUM, "a_dout + t")], "counts cycles in t while it waits")],
        );
    }
    let counts_words = "reg [7:0] t; always @(posedge ap_clk) if (go) t <= t + 8'd1; endmodule";
    expect(&VITIS, "add_U0", &[(&[(END, counts_words), (SUM, "a_dout + t")], "kept")]);
}

#[test]
fn neither_a_header_nor_a_form_is_enough_alone() {
    expect(
        &VITIS,
        "add_U0",
        &[
            (&[("// RTL generated by Vitis HLS", "//")], "unknown"),
            (&[("ap_CS_fsm", "state")], "has the register state"),
        ],
    );
}

#[test]
fn a_fifo_has_only_its_known_registers_and_moves_its_words() {
    let timer =
        "reg [9:0] age; always @(posedge clk) age <= age + 1; assign if_empty_n = empty_n & age != 0;";
    expect(
        &VITIS,
        "b_U",
        &[
            (&[("assign if_empty_n = empty_n;", timer)], "has the register age, which is no part of a FIFO"),
            (&[("<= if_din", "<= if_din + mOutPtr")], "changes the words"),
            (&[("if_full_n = full_n", "if_full_n = 1'b1")], "gives if_full_n without regard to if_read"),
            (
                &[("if_full_n = full_n", "if_full_n = full_n | if_write")],
                "may ignore if_write while if_full_n",
            ),
        ],
    );
}

#[test]
fn glue_has_the_promise_of_the_module_that_it_is_written_in() {
    expect(
        &VITIS,
        "ap_idle",
        &[
            (&[("// Generated by Vitis HLS", "//")], "unknown"),
            (
                &[(".b_dout(q_dout)", ".b_dout(q_empty_n ? q_dout : 8'd0)")],
                "makes b_dout depend on when q_empty_n",
            ),
            (&[(".b_empty_n(q_empty_n)", ".b_empty_n(q_empty_n | a_empty_n)")], "makes b_empty_n depend"),
        ],
    );
    let gives_up = "reg [9:0] late; always @(posedge ap_clk) late <= late + 1; assign ap_done = tapa_state == 2 | &late;";
    expect(
        &[TAPA, PROCESS],
        "tapa_state",
        &[(&[("assign ap_done = tapa_state == 2;", gives_up)], "has the register late")],
    );
}

#[test]
fn a_catapult_process_learns_of_a_word_only_by_its_transfer() {
    expect(
        &[CATAPULT],
        "run",
        &[
            (&[("sum + x_rsc_dat", "sum + x_rsc_vld")], "makes total depend on when x_rsc_vld"),
            (&[("else if (run_wen) sum", "else sum")], "counts cycles in sum"),
        ],
    );
}

#[test]
fn a_catapult_memory_is_known_though_synthesis_does_not_see_its_body() {
    let memory = |name: &str| {
        format!(
            "module {name} (input clk, input [7:0] d, output reg [7:0] q);
             // synopsys translate_off
             always @(posedge clk) q <= d;
             // synopsys translate_on
             endmodule"
        )
    };
    for (name, expected) in [("ccs_ram_sync_1R1W", "kept"), ("my_ram", "unknown")] {
        let instance = format!("{name} ram (clk, sum, total);");
        assert_eq!(
            promise(&[CATAPULT, &memory(name)], &[("assign total = sum;", &instance)], "run"),
            expected
        );
    }
}

#[test]
fn a_legup_pipeline_may_return_from_an_empty_fifo_only_without_a_trace() {
    let asks = ("present = 1'd1", "present = x_valid");
    expect(
        &[LEGUP],
        "f_inst",
        &[
            (&[asks], "kept"),
            (
                &[asks, ("present_reg_stage1 ? total : sum", "present_reg_stage1 ? total : 8'd0")],
                "reads x without waiting",
            ),
            (&[asks, ("f_valid_bit_1 & present_reg_stage1", "f_valid_bit_1")], "reads x without waiting"),
            (&[("else if (f_state_enable_1) sum", "else sum")], "counts cycles in sum"),
        ],
    );
}

#[test]
fn a_polyphony_worker_does_the_same_however_long_it_waits() {
    expect(
        &[POLYPHONY],
        "w",
        &[
            (
                &[("else run_state <= W_b1_S1_waiting0; // again", "else run_state <= W_b2_S0;")],
                "reads x without waiting",
            ),
            (&[("y_data <= x_data; /* late */", "y_data <= 0;")], "reads x without waiting"),
        ],
    );
}

#[test]
fn a_librarys_cell_counts_only_in_a_module_that_its_generator_wrote() {
    expect(
        &[INTEL],
        "theiord",
        &[
            (&[(".NON_BLOCKING(0)", ".NON_BLOCKING(1)")], "unknown"),
            (&[("High Level Design Compiler for Intel", "")], "unknown"),
        ],
    );
    expect(
        &[DYNAMATIC],
        "buffer0",
        &[
            (&[("start_", "begin_")], "unknown"),
            (
                &[(
                    "assign outs_valid = outputValid;",
                    "reg t; always @(posedge clk) t <= !t; assign outs_valid = t;",
                )],
                "unknown",
            ),
        ],
    );
}

#[test]
fn a_free_running_pipeline_leaves_the_waiting_to_its_queue_if_that_has_the_streams_ready() {
    let queued = PROCESS.replace(" | (y_full_n == 1'b0)", " | ~room").replace(
        "assign y_write = go;",
        "wire offered; assign y_write = offered;
        add_frp_fifoout queue (.data_in_vld(go), .pf_ready(room), .data_out_vld(offered), .data_out_read(y_full_n));",
    );
    let queued = queued.replace("reg [3:0] i_reg;", "reg [3:0] i_reg; wire room;")
        + "module add_frp_fifoout (input data_in_vld, output pf_ready, output data_out_vld, input data_out_read);
            assign {pf_ready, data_out_vld} = {data_out_read, data_in_vld};
        endmodule";
    // A queue that drops words leaves the process going on while y has no room.
    let drops = (&[(".data_out_read(y_full_n)", ".data_out_read(1'b1)")][..], "reads a without waiting");
    expect(&[&queued, FIFO, REGION], "add_U0", &[drops]);
}
