//! Tops with memories and registers at their edge, driven by Kerf's models, by recorded vectors or by a user's bench.

use crate::support::{Project, Run, fixture, snapshot};

const A: [u64; 8] = [3, 1, 4, 1, 5, 9, 2, 6];

fn design(top: &str, stimulus: &str) -> Project {
    let project = Project::of(&[&format!("driven/{top}.v"), "driven/relay.v"]);
    project.configure(&["place: {relay: f1}", &format!("stimulus: {stimulus}")]);
    project
}

/// The words that all three runs left in a memory, and the address of the first.
fn memory(project: &Project, name: &str) -> (String, Vec<String>) {
    let [unsplit, split, stalled] =
        ["unsplit", "split", "split_stalled"].map(|run| project.read(&format!("out/sim/{run}/{name}.hex")));
    assert_eq!([&split, &stalled], [&unsplit; 2]);
    let (jumps, words): (Vec<_>, _) =
        unsplit.lines().map(String::from).partition(|line| line.starts_with('@'));
    (jumps.concat(), words)
}

fn hex(words: impl IntoIterator<Item = u64>) -> Vec<String> {
    words.into_iter().map(|word| format!("{word:08x}")).collect()
}

/// Simulates again, with `old` replaced in the split's copy of the design.
fn spoil(project: &Project, old: &str, new: &str) -> Run {
    let files = snapshot(&project.path("out/fpga")).into_iter();
    let mut holders = files.filter(|(_, bytes)| String::from_utf8_lossy(bytes).contains(old));
    project.edit(&format!("out/fpga/{}", holders.next().unwrap().0.display()), old, new);
    project.kerf("simulate out")
}

fn flip_a_bit(project: &Project) -> Run {
    spoil(project, "out_data <= in_data;", "out_data <= in_data ^ 256;")
}

#[test]
fn a_kernel_runs_from_its_register_map_and_a_wrong_write_shows() {
    let project = design("kernel", "{starts: 2}");
    let report = project.splits_equal("");
    assert_eq!(report.0["simulation"]["weak_evidence"], false);
    let (first, words) = memory(&project, "m_axi_gmem");
    assert!(first.starts_with('@') && words.len() > 1 && words[0] != words[1], "{first} {words:?}");
    flip_a_bit(&project).exits(1).says("m_axi_gmem differs at address 0x");
}

#[test]
fn arguments_and_memory_come_from_kerf_yaml_and_results_are_compared() {
    let stimulus = "{starts: 1, ports: {count: {value: 10}, bias: {value: 16}, target: {value: 0x400}},
                     memory: {source: {file: a.hex, pattern: ramp}}}";
    let project = design("kernel", stimulus);
    project.write_words("design/a.hex", &A);
    project.splits_equal("");
    let sums: Vec<_> = A.into_iter().chain([8, 9]).map(|word| word + 16).collect();
    let unwritten_top = sums.iter().map(|word| format!("xx{word:06x}")).collect();
    let written = memory(&project, "m_axi_gmem");
    assert_eq!(written, ("@100".to_owned(), unwritten_top));
    project.kerf("simulate out --simulator verilator").exits(0);
    assert_eq!(memory(&project, "m_axi_gmem"), written);
    assert_eq!(memory(&project, "s_axi_control"), ("@4".to_owned(), hex([sums.iter().sum()])));
    spoil(&project, "sum <= sum + in_data", "sum <= sum - in_data")
        .exits(1)
        .says("s_axi_control differs at address 0x10");
}

#[test]
fn a_done_that_overtakes_its_writes_is_a_difference() {
    let project = design("arrays", "{starts: 1}");
    project.splits_equal("");
    let early = "assign over = written == 4 && in_valid;";
    spoil(&project, "assign over = taken;", early).exits(1).says("done 0 comes early");
}

#[test]
fn a_slave_without_a_map_asks_for_a_list_of_writes_and_follows_it() {
    let project = design("kernel", "{}");
    project.edit("design/kernel.v", "Address Info", "");
    project.compare("").fails(4, &["no register map", "registers:"]);

    let writes = [(0x18, 0), (0x1c, 0), (0x24, 0x80), (0x28, 0), (0x30, 3), (0x38, 1), (0, 1)];
    let writes = writes.map(|(address, value)| format!("{{write: {address:#x}, value: {value}}}")).join(", ");
    let steps = format!("[{writes}, {{poll: 0, value: 2, mask: 2}}, {{read: 0x10}}]");
    let stimulus = format!(
        "stimulus: {{patience: 500, memory: {{gmem: {{value: 7}}}}, registers: {{control: {steps}}}}}"
    );
    project.configure(&["place: {relay: f1}", &stimulus]);
    project.splits_equal("");
    assert_eq!(memory(&project, "s_axi_control").1, hex([3 * 8]));
}

#[test]
fn kernel_xml_serves_as_a_register_map() {
    let project = design(
        "kernel",
        "{starts: 1, ports: {n: {value: 2}, by: {value: 5}}, memory: {from: {pattern: ramp}}}",
    );
    project.edit("design/kernel.v", "Address Info", "");
    let arguments = [("from", 1, 8, 0x18), ("to", 1, 8, 0x24), ("n", 0, 4, 0x30), ("by", 0, 4, 0x38)].map(|(name, space, size, offset)| {
        format!(r#"<arg name="{name}" addressQualifier="{space}" port="m_axi_gmem" size="{size:#x}" offset="{offset:#x}"/>"#)
    });
    let ports = r#"<ports><port name="S_AXI_CONTROL"/></ports>"#;
    let kernel = format!(
        r#"<kernel name="top" hwControlProtocol="ap_ctrl_chain">{ports}<args>{}</args></kernel>"#,
        arguments.concat()
    );
    project
        .write("design/kernel.xml", format!("\u{feff}<?xml version=\"1.0\"?>\r\n<root>{kernel}</root>\r\n"));
    project.splits_equal("");
    assert_eq!(memory(&project, "m_axi_gmem").1, ["xx000005", "xx000006"]);
}

#[test]
fn a_ram_keeps_what_is_written_and_a_wrong_write_shows() {
    let project = design(
        "arrays",
        "{starts: 3, ports: {bias: {value: 0}, a: {file: a.hex}}, memory: {b: {pattern: ramp}}}",
    );
    project.write_words("design/a.hex", &A);
    project.splits_equal("");
    assert_eq!(memory(&project, "b").1, hex(A.iter().zip(0..).map(|(a, b)| 3 * a + b)));
    flip_a_bit(&project).exits(1).says("b differs at address 0: 0x00000003 unsplit, 0x00000103 split");
}

#[test]
fn output_that_is_all_zero_is_weak_evidence() {
    let project =
        design("arrays", "{starts: 1, ports: {bias: {value: 0}}, memory: {a: {value: 0}, b: {value: 0}}}");
    project
        .compare("")
        .exits(0)
        .says("weak evidence: the output is all zero")
        .says("weak evidence, as the warning says");
    assert_eq!(project.report().0["simulation"]["weak_evidence"], true);
}

#[test]
fn mistakes_about_memories_are_named() {
    for (stimulus, message) in [
        ("{memory: {c: {value: 1}}}", "no memory or pointer"),
        ("{memory: {a: {file: long.hex}}}", "room for 8"),
        ("{memory: {a: {pattern: rump}}}", "ramp"),
        ("{registers: {control: [{write: 4}]}}", "no write, poll or read"),
        ("{testbench: long.hex}", "0 instances of top"),
    ] {
        let project = design("arrays", stimulus);
        project.write_words("design/long.hex", &[0; 9]);
        project.split("").fails(2, &[message]);
    }
}

#[test]
fn cosimulation_vectors_are_the_default_stimulus_and_their_outputs_are_checked() {
    let project = Project::empty();
    for file in ["arrays.v", "relay.v"] {
        project.write(&format!("solution/syn/verilog/{file}"), fixture(&format!("driven/{file}")));
    }
    let write = |name: &str, bytes: Vec<u8>| {
        project.write(&format!("solution/sim/tv/cdatafile/c.top.autotv{name}.dat"), bytes)
    };
    let text = |all: &[Vec<u64>]| {
        let lines = |words: &[u64]| words.iter().map(|word| format!("0x{word:08x}\r\n")).collect::<String>();
        let all = all
            .iter()
            .enumerate()
            .map(|(at, words)| format!("[[transaction]] {at}\r\n{}[[/transaction]]\r\n", lines(words)));
        format!("[[[runtime]]]\r\n{}[[[/runtime]]]\r\n", all.collect::<String>()).into_bytes()
    };
    let binary =
        [8u64.to_be_bytes().to_vec(), A.iter().flat_map(|&word| (word as u32).to_be_bytes()).collect()]
            .concat();
    write("in_a", [&binary[..], &binary, &[0x5a, 0x5a, 0xa5, 0xa5, 0x0f, 0x0f, 0xf0, 0xf0]].concat());
    write("in_b", text(&[vec![10; 8], vec![20; 8]]));
    write("in_bias", text(&[vec![100], vec![100]]));
    let sums = |more: u64| A.map(|word| word + more).to_vec();
    let compare = || project.kerf("split solution/syn/verilog --out out --simulator icarus");

    write("out_b", text(&[sums(110), sums(120)]));
    compare().exits(0).says("co-simulation vectors").says("8 outputs of the unsplit design are as recorded");
    write("out_b", text(&[sums(110), sums(121)]));
    compare().exits(0).says("does not give the outputs recorded with them: first in b at address 0");
    write("in_a", binary);
    compare().exits(0).says("were not used: c.top.autotvin_a.dat cannot be read");
}

#[test]
fn a_users_bench_drives_both_designs_and_its_own_checks_count() {
    let project = design("arrays", "{}");
    project.write("bench/own bench.v", fixture("driven/own_bench.v"));
    project.write_words("bench/data/a.hex", &A);
    let mut command = project.command("split design --out out --simulator icarus --testbench");
    Run::of(command.arg("bench/own bench.v")).exits(0);
    let report = project.report();
    report.assert_equal();
    assert_eq!(report.cut("relay.out")["traffic"], "measured");
    assert_eq!(memory(&project, "b").1, hex(A.iter().zip(0..).map(|(a, b)| a + b + 100)));

    flip_a_bit(&project).exits(1).says("b differs at address 0").says("wrong sum at 0");
    spoil(&project, "in_data ^ 256;", "in_data;").exits(0);
    project.edit("bench/own bench.v", "i + 100", "i + 101");
    project.kerf("simulate out").fails(4, &["fails on the unsplit design", "wrong sum at 0"]);
}

#[test]
fn a_free_running_top_that_is_slow_to_answer_gets_more_words() {
    let project = Project::of(&["driven/relay.v"]);
    let top = "module top(input clk, rst, input [31:0] in_data, input in_valid, output in_ready,
                          output [31:0] out_data, output out_valid, input out_ready);
        reg [15:0] taken = 0;
        wire has_room;
        wire is_kept = taken > 32760;
        assign in_ready = !is_kept || has_room;
        always @(posedge clk) if (in_valid && in_ready) taken <= taken + 1;
        relay relay (clk, rst, in_data, in_valid && is_kept, has_room, out_data, out_valid, out_ready);
    endmodule";
    project.write("design/top.v", top);
    project.compare("--sim model").exits(0);
    assert_eq!(project.output_of("unsplit", "out").len(), 7);
}

#[test]
fn a_kernel_that_runs_only_once_is_started_once() {
    let project = design("kernel", "{patience: 500}");
    project.edit("design/kernel.v", "if (wdata[4]) is_done <= 0;", "if (wdata[4]) {is_done, is_spent} <= 1;");
    project.edit("design/kernel.v", "reg  is_done;", "reg  is_done, is_spent = 0;");
    project.edit("design/kernel.v", "&& !is_done;", "&& !is_spent;");
    project.compare("").exits(0).says("does not finish start 2");
}
