//! AMD's primitives and XPM macros: Kerf's models of them, and designs that instantiate them.

use std::process::Command;

use crate::support::{Project, Run, fixture, number, snapshot};

const WORDS: [u64; 12] = [3, 0, 2, 1, 0xdead_beef, 6, 7, 4, 0x1234_5679, 1, 2, 8];

/// Runs `script` beside the models and these fixtures, and returns what it prints.
fn with_models(fixtures: &[&str], script: &str) -> String {
    let project = Project::empty();
    fixtures.iter().for_each(|name| project.write(name, fixture(&format!("amd/{name}"))));
    project.copy_in(concat!(env!("CARGO_MANIFEST_DIR"), "/netlist/rtl/amd").as_ref(), "models");
    Run::of(Command::new("sh").args(["-c", script]).current_dir(project.path(""))).exits(0).stdout.clone()
}

/// A design whose block `last` goes to another FPGA, and which is fed `WORDS`.
fn design(top: &str) -> Project {
    let project = Project::of(&[&format!("amd/{top}"), "driven/relay.v"]);
    project.write_words("design/in.hex", &WORDS);
    project.configure(&[
        "top: top",
        "place: {first: f0, last: f1}",
        "stimulus: {ports: {in: {file: in.hex}}}",
    ]);
    project
}

#[test]
fn a_netlist_that_yosys_maps_to_primitives_does_what_its_source_does() {
    for (family, expected) in [
        ("xc7", ["DSP48E1", "RAMB18E1", "RAM32M", "RAM64M", "SRLC32E", "CARRY4", "FDCE", "LUT6"]),
        ("xcup", ["DSP48E2", "RAMB18E2", "RAM32M16", "RAM64M8", "SRL16E", "MUXF7", "FDPE", "FDSE"]),
    ] {
        let script = format!(
            "yosys -q -p 'read_verilog -DNAME=netlist mixed.v; synth_xilinx -family {family}; write_verilog netlist.v' &&
            iverilog -g2012 -s bench -DNAME=source -o all *.v models/*.v && vvp -n all && cat netlist.v"
        );
        let said = with_models(&["mixed.v", "mixed_bench.v"], &script);
        assert_eq!(said.lines().next(), Some("1000 cycles are equal"), "{family}");
        assert!(expected.iter().all(|cell| said.contains(&format!("  {cell} "))), "{family}");
    }
}

/// The depths are those of AMD's libraries guides: one word less on two clocks, and two more with fall-through.
#[test]
fn the_macros_keep_every_word_and_hold_as_many_as_amd_documents() {
    let said = with_models(&["xpm_bench.v"], "iverilog -g2012 -s bench -o all *.v models/*.v && vvp -n all");
    let fifos =
        [("falling", 66), ("standard", 64), ("widening", 64), ("falling_async", 65), ("standard_async", 63)];
    let fifos =
        fifos.map(|(name, room)| format!("bench.{name} holds {room}, 0 wrong, 0 left, over 100 read: 1\n"));
    let others = "packets give 200, 0 early\nmemory has 0 wrong\n100 pulses and 50 words cross\n";
    assert_eq!(said, fifos.concat() + others);
}

#[test]
fn an_xpm_fifo_counts_as_a_fifo_and_no_fpga_gets_its_model() {
    for style in ["STREAM", "NATIVE"] {
        let project = design("queued.v");
        project.define("design/queued.v", style);
        let report = project.splits_equal("");
        assert_eq!(project.output("out"), WORDS);
        assert!(report.0["exact"].is_null(), "{style}");
        assert!(report.0["warnings"].to_string().contains("Kerf's own models, not the vendor's: xpm_fifo_"));
        let inspection = project.inspect();
        assert_eq!(inspection.block("queue")["kind"], "fifo");
        // 4,096 words of 32 bits fill eight block RAMs of 512 by 36.
        assert_eq!(number(&inspection.block("queue")["resources"]["bram18"]), 8.0);
        let is_model = |text: &Vec<u8>| String::from_utf8_lossy(text).contains("kerf_xpm");
        assert!(!snapshot(&project.path("out/fpga")).values().any(is_model));
    }
}

#[test]
fn an_xpm_fifo_that_may_drop_words_or_shows_its_level_is_no_plain_fifo() {
    let project = design("queued.v");
    project.define("design/queued.v", "NATIVE");
    project.edit(
        "design/queued.v",
        "xpm_fifo_sync #(.FIFO_WRITE_DEPTH(4096)",
        "xpm_fifo_async #(.FIFO_WRITE_DEPTH(16)",
    );
    project.edit("design/queued.v", ".wr_clk(clk),", ".wr_clk(clk), .rd_clk(clk),");
    project.split("").fails(3, &["queue"]);
    project.edit("design/queued.v", "(16)", "(16), .FULL_RESET_VALUE(1)");
    project.splits("");

    let project = design("queued.v");
    project.edit("design/queued.v", "FIFO_DEPTH(4096)", "FIFO_DEPTH(16), .USE_ADV_FEATURES(\"1002\")");
    project.edit("design/queued.v", "out_ready\n", "out_ready, output wire crowded\n");
    project.edit("design/queued.v", ".m_aclk(clk),", ".m_aclk(clk), .prog_full_axis(crowded),");
    project.split("").fails(3, &["queue"]);
}

#[test]
fn a_word_that_comes_a_cycle_after_its_read_is_no_stream() {
    let project = design("queued.v");
    project.define("design/queued.v", "NATIVE");
    assert!(!project.inspect().are_grouped("queue", "last"));
    project.edit("design/queued.v", r#", .READ_MODE("fwft"), .FIFO_READ_LATENCY(0)"#, "");
    assert!(project.inspect().are_grouped("queue", "last"));
}

#[test]
fn a_block_of_primitives_is_proved_and_its_rom_gets_its_file() {
    let (project, table) = (design("built.v"), [0x11, 0x2200, 0x33_0000, 0x4400_0000]);
    project.write_words("design/table.mem", &table);
    assert_eq!(project.splits_equal("").cut("first.out")["basis"], "proved");
    assert_eq!(project.output("out"), WORDS.map(|word| table[word as usize % 4]));
    assert_eq!(project.read("out/fpga/f1/table.mem"), project.read("design/table.mem"));
}

#[test]
fn a_primitive_with_a_parameter_that_its_model_lacks_is_still_split() {
    let project = design("queued.v");
    project.edit("design/queued.v", "FIFO_DEPTH(4096)", "FIFO_DEPTH(4096), .OF_NEXT_YEAR(1)");
    project.edit("design/kerf.yaml", "top: top", "top: top\nsafe: [queue]");
    project.compare("").fails(4, &["xpm_fifo_axis is a vendor's primitive"]);
    assert_eq!(project.splits("").home_of("last"), "f1");
}

#[test]
fn the_global_reset_comes_before_the_first_cycle_in_both_simulators() {
    let project = design("global_reset.v");
    // The vendor's would hold the design in reset for longer than the test bench does.
    project.write("design/glbl.v", "module glbl; reg GSR = 1; initial #100000 GSR = 0; endmodule\n");
    for simulator in ["icarus", "verilator"] {
        project.kerf(&format!("split design --out out --simulator {simulator}")).exits(0);
        project.report().assert_equal();
        assert_eq!(project.output("out"), WORDS.map(|word| word ^ 0x100), "{simulator}");
    }
    assert!(!project.read("out/fpga/f1/src/global_reset.v").contains("kerf_glbl"));
}
