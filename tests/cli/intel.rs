//! What Intel HLS leaves: memory primitives with their files, a library for Quartus, and Avalon-MM ports.

use std::process::Command;

use crate::support::{Project, Run, fixture, snapshot};

const MIF: &str =
    "% two\nlines % DEPTH = 8; WIDTH = 12; -- of a word\naddress_radix = bin;\nDATA_RADIX = DEC;
CONTENT BEGIN\n0 : 0 1 4;\n[11..110] : 9 -1;\nEND;\n";
const SQUARES: [u64; 8] = [0, 1, 4, 9, 0xfff, 9, 0xfff, 0];

fn design(top: &str, keys: &[&str]) -> Project {
    let project = Project::of(&[&format!("intel/{top}"), "driven/relay.v"]);
    project.configure(&[&["top: top"], keys].concat());
    project
}

/// A design that reads each word of its ROM once.
fn lookup() -> Project {
    let stimulus = "stimulus: {patience: 200, ports: {in: {file: at.txt}}}";
    let project = design("lookup.v", &["place: {lookup: f1}", stimulus]);
    project.write_words("design/at.txt", &[0, 1, 2, 3, 4, 5, 6, 7]);
    project
}

fn with_relay(top: &str, stimulus: &str) -> Project {
    design(top, &["place: {relay: f1}", &format!("stimulus: {stimulus}")])
}

fn flip_a_bit(project: &Project) -> Run {
    project.edit("out/fpga/f1/src/relay.v", "out_data <= in_data;", "out_data <= in_data ^ 256;");
    project.kerf("simulate out")
}

/// The latencies are those of Intel's user guides for embedded memory and for FIFOs.
#[test]
fn the_models_answer_in_the_cycles_that_intel_documents() {
    let project = Project::empty();
    project.write("bench.v", fixture("intel/timing.v"));
    project.copy_in(concat!(env!("CARGO_MANIFEST_DIR"), "/netlist/rtl/intel").as_ref(), "models");
    let script = "iverilog -g2012 -s bench -o all bench.v models/*.v && vvp all";
    let run = Run::of(Command::new("sh").args(["-c", script]).current_dir(project.path("")));
    let expected = [
        "0000 0000 0000 1234 0000 | 0000 0000 0110 1 01",
        "1234 0000 1234 1234 1234 | 0000 1234 0010 1 01",
        "1234 1234 1234 1234 1234 | 0000 1234 0000 1 01",
        "1234 1234 1234 ab34 1234 | 0000 1234 0000 2 11",
        "ab34 1234 ab34 ab34 ab34 | 0000 1234 0000 2 11",
        "ab34 1234 ab34 ab34 ab34 | 1234 ab03 0000 1 01",
        "ab34 ab34 ab34 ab34 ab34 | ab03 ab03 1111 0 00",
        "ab34 0000 ab34 ab34 ab34 | ab03 ab03 1111 0 00",
    ];
    assert_eq!(run.exits(0).stdout.lines().collect::<Vec<_>>(), expected);
}

#[test]
fn a_rom_is_simulated_with_its_file_and_the_fpga_gets_the_file_and_no_model() {
    let project = lookup();
    project.write("design/squares.mif", MIF);
    project.compare("").exits(0).says("Kerf's own models, not the vendor's: altsyncram");
    assert_eq!(project.output("out"), SQUARES);
    assert_eq!(project.read("out/fpga/f1/squares.mif"), MIF);
    let is_model = |name: &str| ["syncram", "kerf_intel", ".words"].iter().any(|part| name.contains(part));
    assert!(!snapshot(&project.path("out/fpga")).keys().any(|path| is_model(path.to_str().unwrap())));
    assert!(!is_model(&project.read("out/fpga/f1/files.f")));
}

#[test]
fn init_files_give_the_same_words_however_they_are_saved() {
    let words = |text: &str| {
        let project = lookup();
        project.write("design/squares.mif", text);
        project.splits("");
        project.read("out/squares.mif.words")
    };
    let expected: String =
        SQUARES[..7].iter().enumerate().map(|(at, word)| format!("@{at} {word:x}\n")).collect();
    let packed = ":020000040000FA\n:080000000000000100040009EA\n:060004000FFF00090FFFD1\n:00000001FF\n";
    for text in [MIF, packed] {
        assert_eq!(words(text), expected);
        assert_eq!(words(&format!("\u{feff}{}", text.to_lowercase().replace('\n', " \r\n"))), expected);
    }
    assert_eq!(words(":0400020000000123D6\n:04000300000004569F"), "@2 123\n@3 456\n");
}

#[test]
fn a_broken_init_file_is_named_with_its_line() {
    let project = lookup();
    let faults = [
        (MIF.replace("9 -1", "9 F"), "squares.mif:7"),
        (MIF.replace("END;", ""), "before its END"),
        (":020000000001FD\n:020001000002FA\n".to_owned(), "squares.mif:2"),
        ("12 34".to_owned(), "neither Intel HEX nor"),
    ];
    for (text, said) in faults {
        project.write("design/squares.mif", text);
        project.split("").fails(2, &[said]);
    }
}

#[test]
fn an_absent_init_file_is_refused_or_made_up() {
    let project = lookup();
    project.split("").fails(2, &["squares.mif is not in the design", "--fill-missing"]);
    assert_eq!(project.splits_equal("--fill-missing").0["simulation"]["weak_evidence"], false);
    assert!(project.read("out/fpga/f1/missing-data.txt").contains("squares.mif"));
}

#[test]
fn a_setting_without_a_model_stops_the_run_unless_the_design_brings_its_own_module() {
    let project = lookup();
    project.edit("design/lookup.v", "\"ROM\"", "\"QUAD_PORT\"");
    project.compare("--fill-missing").fails(4, &["no model of operation_mode QUAD_PORT"]);
    let own = "module altsyncram (input clock0, clocken0, rden_a, aclr0, input [2:0] address_a, output reg [11:0] q_a);
        parameter operation_mode = 0, width_a = 0, widthad_a = 0, init_file = 0;
        always @(posedge clock0) if (clocken0) q_a <= address_a + 1;
    endmodule";
    project.write("design/own.v", own);
    project.splits_equal("");
    assert_eq!(project.output("out"), [1, 2, 3, 4, 5, 6, 7, 8]);
}

#[test]
fn a_simulator_is_spared_unused_modules_and_rings_and_an_fpga_gets_the_text_as_it_is() {
    let stimulus = "stimulus: {patience: 200, ports: {in: {file: at.txt}}}";
    let project = design("library.sv", &["place: {block: f1}", stimulus]);
    project.write_words("design/at.txt", &[3, 7]);
    // A part that is set aside changes nothing in that.
    project.edit(
        "design/library.sv",
        "endmodule\n\nmodule block",
        "wire spare;\nbufif1 (spare, 1'b0, 1'b1);\nendmodule\n\nmodule block",
    );
    project.splits_equal("");
    assert_eq!(project.output("out"), [5, 9]);
    let mut lint = Command::new("verilator");
    lint.args("--lint-only -Wno-fatal --top-module top -f sim/original/files.f".split(' '));
    Run::of(lint.current_dir(project.path("out"))).exits(0);
    let built = project.read("out/fpga/f1/src/library.sv");
    assert!(built.contains("module parity") && !built.contains("kerf_"), "{built}");
}

#[test]
fn memories_behind_agents_are_filled_before_each_call_and_read_after_it() {
    let project = with_relay("agents.v", "{starts: 2, memory: {avs_a: {pattern: ramp}}}");
    project.splits_equal("");
    let pass = [0, 1, 2, 3].map(|at| at << 32 | (at + 1));
    assert_eq!(project.output("avs_b"), [pass, pass].concat());
    assert_eq!(project.output("avs_a"), [0; 0], "what only comes back is no output");
    flip_a_bit(&project).exits(1).says("avs_b differs at word 0");
}

#[test]
fn of_a_design_that_never_stops_the_steady_bits_are_compared() {
    let project = with_relay("agents.v", "{starts: 2, patience: 100, memory: {avs_a: {pattern: ramp}}}");
    project.define("design/agents.v", "FREE");
    project
        .compare("")
        .exits(0)
        .says("bits that kept changing under a steady input were not compared: 25 % of avs_b");
    project.report().assert_equal();
    let pass: String = (0..4).map(|at| format!("{at:08x}xx{:06x}\n", at + 1)).collect();
    assert_eq!(project.read("out/sim/unsplit/avs_b.hex"), pass.repeat(2));
    flip_a_bit(&project).exits(1).says("avs_b differs at word 0");
}

#[test]
fn an_avalon_host_gets_a_memory_whose_writes_are_compared() {
    let stimulus = "{starts: 2, ports: {target: {value: 0x40}}, memory: {source: {file: a.hex}, avmm_0_rw: {latency: 3}}}";
    let project = with_relay("host.v", stimulus);
    project.write_words("design/a.hex", &[3, 1, 4, 15]);
    project.splits_equal("");
    assert_eq!(
        project.read("out/sim/split_stalled/avmm_0_rw.hex"),
        "@10\n00000003\n00000001\n00000004\n0000000f\n"
    );
    flip_a_bit(&project).exits(1).says("avmm_0_rw differs at address 0x40");
}
