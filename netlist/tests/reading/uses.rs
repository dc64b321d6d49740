//! Clocks, enables, resets and FIFOs are known by their use, whatever they are called.

use kerf_netlist::{Design, Kind, Netlist, Role};

use crate::{are_grouped, read};

const STREAMS: &str = "input [7:0] s_tdata, input s_tvalid, output s_tready, \
                       output [7:0] m_tdata, output m_tvalid, input m_tready";

/// A stage that feeds a started block, which has the further input `x` and the further logic `logic`.
fn design(x: &str, logic: &str, edits: &[(&str, &str)]) -> Design {
    let name = x.rsplit(' ').next().unwrap();
    let mut text = format!(
        "module top (input clk, input rst, input ap_start, output ap_ready, input {x}, {STREAMS});
           wire [7:0] d; wire v, r;
           stage a (clk, rst, s_tdata, s_tvalid, s_tready, d, v, r);
           work b (clk, rst, ap_start, ap_ready, {name}, d, v, r, m_tdata, m_tvalid, m_tready);
         endmodule
         module stage (input clk, input rst, {STREAMS});
           reg [7:0] held; reg full;
           assign s_tready = !full, m_tvalid = full, m_tdata = held;
           always @(posedge clk) if (rst) full <= 0; else full <= full ? !m_tready : s_tvalid;
           always @(posedge clk) if (!full) held <= s_tdata;
         endmodule
         module work (input clk, input rst, input ap_start, output ap_ready, input {x}, {STREAMS});
           reg [7:0] n, word; reg busy; wire [7:0] extra;
           assign s_tready = ap_start & !busy, m_tvalid = busy, m_tdata = word, ap_ready = n == 8 & !busy;
           always @(posedge clk) if (rst) busy <= 0; else busy <= busy ? !m_tready : s_tvalid & s_tready;
           always @(posedge clk) if (rst) n <= 0; else if (s_tvalid & s_tready) n <= n + 1;
           always @(posedge clk) if (!busy) word <= s_tdata + extra;
           {logic}
         endmodule
         module count #(parameter RISES = 1) (input c, output reg [7:0] q);
           if (RISES) begin always @(posedge c) q <= q + 1; end
           else begin always @(negedge c) q <= q + 1; end
         endmodule"
    );
    for (old, new) in edits {
        assert!(text.contains(old), "{old}");
        text = text.replace(old, new);
    }
    if !logic.contains("count") {
        text.truncate(text.find("module count").unwrap());
    }
    read(&[("top.v", &text)]).unwrap()
}

fn names(design: &Design, pins: impl IntoIterator<Item = usize>) -> Vec<&str> {
    pins.into_iter().map(|pin| design.netlist.blocks[Netlist::PORTS].pins[pin].name.as_str()).collect()
}

fn has_argument(design: &Design) -> bool {
    design.dataflow.channels.iter().any(|channel| channel.kind == Kind::Start && !channel.payload.is_empty())
}

fn stream_is_cut(design: &Design) -> bool {
    design.dataflow.channels.iter().any(|channel| channel.name == "a.m")
}

#[test]
fn a_port_that_clocks_a_register_below_a_block_is_a_clock_and_one_that_is_data_is_not() {
    let ticking = design("tick", "count below (tick, extra);", &[]);
    assert_eq!(names(&ticking, ticking.dataflow.interface.clocks.clone()), ["clk", "tick"]);
    assert!(!has_argument(&ticking) && are_grouped(&ticking, "(ports)", "b"));

    let data = design("bit_clk", "assign extra = bit_clk;", &[]);
    assert_eq!(names(&data, data.dataflow.interface.clocks.clone()), ["clk"]);
    assert!(has_argument(&data) && stream_is_cut(&data));
}

#[test]
fn a_falling_edge_or_a_derived_clock_below_a_block_keeps_its_streams_whole() {
    for (logic, is_cut) in [
        ("count below (clk, extra);", true),
        ("wire same = clk; count #(1) below (same, extra);", true),
        ("count #(0) below (~clk, extra);", true),
        ("count #(0) below (clk, extra);", false),
        ("wire inverse = ~clk; count below (inverse, extra);", false),
        ("count below (clk & busy, extra);", false),
        ("reg half; always @(posedge clk) half <= !half; count below (half, extra);", false),
    ] {
        assert_eq!(stream_is_cut(&design("x", logic, &[])), is_cut, "{logic}");
    }
}

#[test]
fn an_enable_or_a_reset_is_no_argument_but_a_mode_or_a_bound_is() {
    let counting = "if (s_tvalid & s_tready) n <= n + 1;";
    let delayed = "reg late; always @(posedge clk) late <= x;";
    let below = "stage below (clk, !x, s_tdata, s_tvalid, , extra, , 1'b1);";
    for (x, logic, edit, is_argument) in [
        ("x", "", ("ap_start & !busy", "ap_start & !busy & x"), false),
        ("x", "", ("if (!busy) word", "if (!busy && !x) word"), false),
        ("x", "", ("word <= s_tdata + extra", "word <= x ? s_tdata : word"), false),
        ("x", delayed, ("if (!busy) word", "if (late) word"), false),
        ("[3:0] x", "", ("if (!busy) word", "if (x[2] & !busy) word"), false),
        ("x", "", ("if (rst) n <= 0", "if (rst || x) n <= 0"), false),
        ("x", below, (counting, counting), false),
        ("x", "", ("word <= s_tdata + extra;", "if (x) word <= -s_tdata; else word <= s_tdata;"), true),
        ("x", "assign extra = x ? 3 : 5;", (counting, counting), true),
        ("[7:0] x", "", ("n == 8", "n == x"), true),
    ] {
        assert_eq!(has_argument(&design(x, logic, &[edit])), is_argument, "{logic} {edit:?}");
    }
}

#[test]
fn a_generators_argument_may_switch_a_register_off_but_not_the_whole_block() {
    let read_with = |process: &str| {
        let others = [include_str!("generated/fifo.v"), include_str!("generated/region.v")];
        read(&[("a.v", process), ("b.v", others[0]), ("c.v", others[1])]).unwrap()
    };
    let process = include_str!("generated/process.v");
    assert!(has_argument(&read_with(process)));
    assert!(!has_argument(&read_with(&process.replace("wire go = ", "wire go = negate & "))));
}

#[test]
fn the_input_that_resets_most_blocks_is_the_reset_under_any_name() {
    let design = design("x", "", &[("if (rst)", "if (!rst)"), ("rst", "alive")]);
    let reset = design.dataflow.interface.main_reset.unwrap();
    assert_eq!((names(&design, [reset.pin]), reset.level), (vec!["alive"], false));
    assert!(stream_is_cut(&design));
}

#[test]
fn a_block_is_a_fifo_only_if_words_merely_move_through_it() {
    for (stored, role) in [
        ("held <= s_tdata;", Role::Fifo),
        ("held <= ~s_tdata;", Role::Block),
        ("held <= s_tdata > 9 ? 9 : s_tdata;", Role::Block),
        ("if (s_tdata != 0) held <= s_tdata;", Role::Block),
        ("held <= 7;", Role::Block),
    ] {
        let design = design("x", "", &[("stage", "stage_fifo"), ("held <= s_tdata;", stored)]);
        let block = design.netlist.blocks.position(|block| block.name == "a").unwrap();
        assert_eq!(design.dataflow.roles[block], role, "{stored}");
    }
}
