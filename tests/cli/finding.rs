//! The shapes in which tools leave a design on disk: projects, archives, file lists and single files.

use std::io::Write;

use crate::support::reference::{self, stages, two_stages};
use crate::support::{Project, Run, fixture, snapshot};

/// The sandwich's files, with `first` as what the first stage of its middle adds.
fn sandwich(first: u16) -> [(&'static str, String); 3] {
    let middle = fixture("middles/two_stages.v").replace("#(10)", &format!("#({first})"));
    [("sandwich.v", fixture("tops/sandwich.v")), ("stage.v", fixture("cells/stage.v")), ("middle.v", middle)]
}

fn write_sandwich(project: &Project, folder: &str, first: u16) {
    sandwich(first).iter().for_each(|(name, text)| project.write(&format!("{folder}/{name}"), text));
}

/// Splits `design`, whose `kerf.yaml` belongs in `home`, and checks that its middle computes `middle`.
#[track_caller]
fn assert_computes(project: &Project, design: &str, home: &str, middle: impl Fn(u16) -> u16) {
    let input = reference::words(8, 16);
    project.write_words(&format!("{home}/input.hex"), &input);
    let keys = "format: 1\nplace: {middle.a: f1}\nstimulus: {ports: {in_r: {file: input.hex}}}\n";
    project.write(&format!("{home}/kerf.yaml"), keys);
    project.kerf(&format!("split {design} --out out --simulator icarus")).exits(0);
    project.report().assert_equal();
    assert_eq!(project.output("out_r"), reference::sandwich(&input, middle));
}

/// What the first stage of the middle adds in the split of `design`.
#[track_caller]
fn first_stage(project: &Project, design: &str) -> String {
    project.kerf(&format!("split {design} --out out --sim none")).exits(0);
    let copy = project.read("out/sim/original/middle.v");
    copy.split_once("stage #(").unwrap().1.split(')').next().unwrap().to_owned()
}

pub fn zip(files: &[(String, String)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    for (name, text) in files {
        let file = archive.new_file(name.as_str()).compression_method(rawzip::CompressionMethod::DEFLATE);
        let (mut entry, config) = file.start().unwrap();
        let mut writer = config.wrap(flate2::write::DeflateEncoder::new(&mut entry, Default::default()));
        writer.write_all(text.as_bytes()).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    bytes
}

/// An IP-XACT description that names `top`, and lists `files` for synthesis.
fn component(top: &str, files: &[&str]) -> String {
    let files: String =
        files.iter().map(|file| format!("<s:file><s:name>{file}</s:name></s:file>")).collect();
    format!(
        "<?xml version=\"1.0\"?>\n<s:component xmlns:s=\"urn:spirit\">
        <s:view><s:name>xilinx_verilogsynthesis</s:name><s:modelName>{top}</s:modelName></s:view>
        <s:fileSet><s:name>xilinx_verilogsynthesis_view_fileset</s:name>{files}</s:fileSet></s:component>"
    )
}

fn kernel() -> Vec<(String, String)> {
    let second_top = ("rival.v", fixture("tops/running_total.v"));
    let sources = sandwich(10).into_iter().chain([second_top]);
    let sources = sources.map(|(name, text)| (format!("ip_repo/k/src/{name}"), text));
    sources.chain([("ip_repo/k/component.xml".to_owned(), component("sandwich", &[]))]).collect()
}

#[test]
fn a_project_gives_the_verilog_that_was_synthesised() {
    let project = Project::empty();
    write_sandwich(&project, "prj/solution1/syn/verilog", 10);
    for copy in ["sim/verilog", "impl/verilog", "impl/ip/hdl/verilog", ".autopilot/db"] {
        write_sandwich(&project, &format!("prj/solution1/{copy}"), 11);
    }
    project.write("prj/solution1/sim/verilog/monitor.v", fixture("tops/running_total.v"));
    for design in ["prj", "prj/solution1", "prj/solution1/syn"] {
        assert_eq!(first_stage(&project, design), "10");
        project.kerf(&format!("inspect {design}")).exits(0).says("prj/solution1/syn/verilog");
    }

    project.write("prj/solution1/syn/verilog/kerf.yaml", "format: 1\n");
    project.kerf("inspect prj").fails(2, &["kerf.yaml is not read"]);
}

#[test]
fn solutions_are_asked_about_only_if_they_differ() {
    let project = Project::empty();
    write_sandwich(&project, "prj/fast/syn/verilog", 10);
    write_sandwich(&project, "prj/small/syn/verilog", 10);
    project.edit("prj/small/syn/verilog/stage.v", "Rotates", "Turns");
    assert_eq!(first_stage(&project, "prj"), "10");

    write_sandwich(&project, "prj/small/syn/verilog", 11);
    project.kerf("inspect prj").fails(2, &["prj/fast", "prj/small"]);
    assert_eq!(first_stage(&project, "prj/small"), "11");
}

#[test]
fn solutions_that_share_only_a_helper_are_parts_of_one_design() {
    let project = Project::empty();
    write_sandwich(&project, "design/outer/syn/verilog", 10);
    write_sandwich(&project, "design/inner/syn/verilog", 10);
    for file in ["outer/syn/verilog/middle.v", "inner/syn/verilog/sandwich.v"] {
        std::fs::remove_file(project.path(&format!("design/{file}"))).unwrap();
    }
    assert_eq!(first_stage(&project, "design"), "10");
}

#[test]
fn an_archive_names_its_own_top_and_has_its_kerf_yaml_beside_it() {
    let project = Project::empty();
    project.write("build/k.xo", zip(&kernel()));
    project.kerf("init build/k.xo").exits(0);
    assert!(project.read("build/kerf.yaml").contains("top: sandwich"));
    assert_computes(&project, "build/k.xo", "build", two_stages);

    let first = snapshot(&project.path("out"));
    assert_computes(&project, "build/k.xo", "build", two_stages);
    assert!(first == snapshot(&project.path("out")), "the output depends on where the archive was unpacked");
}

#[test]
fn a_message_cites_the_archive_and_nothing_unpacked_is_left() {
    let project = Project::empty();
    let mut files = kernel();
    files[1].1 = files[1].1.replace("assign in_ready =", "assign in_ready = =");
    project.write("k.xo", zip(&files));
    std::fs::create_dir(project.path("scratch")).unwrap();
    let mut command = project.command("inspect k.xo");
    Run::of(command.env("TMPDIR", project.path("scratch"))).fails(2, &[" k.xo!ip_repo/k/src/stage.v:9"]);
    assert_eq!(project.path("scratch").read_dir().unwrap().count(), 0);
}

#[test]
fn a_broken_archive_is_refused() {
    let project = Project::empty();
    let whole = zip(&kernel());
    project.write("short.xo", &whole[..whole.len() / 2]);
    project.kerf("inspect short.xo").fails(2, &["cannot unpack short.xo"]);

    let mut escaping = zip(&[("aa/escaped.v".to_owned(), String::new())]);
    while let Some(at) = escaping.windows(4).position(|bytes| bytes == b"aa/e") {
        escaping[at..at + 2].copy_from_slice(b"..");
    }
    project.write("escaping.zip", escaping);
    project.kerf("inspect escaping.zip").fails(2, &["../escaped.v", "leads out"]);
}

#[test]
fn a_block_design_takes_the_sources_that_its_ip_lists() {
    let project = Project::empty();
    let design = "build/stitched_ip/proj.srcs/sources_1/bd/d";
    write_sandwich(&project, &format!("{design}/ipshared/0001"), 11);
    write_sandwich(&project, &format!("{design}/ipshared/0002"), 10);
    write_sandwich(&project, "build/stitched_ip/ip/src", 12);
    project.write("build/stitched_ip/ip/component.xml", component("middle", &["src/none.v"]));
    project.write("build/stitched_ip/proj.sim/spare.v", fixture("tops/running_total.v"));
    project.kerf("inspect build").fails(2, &["middle is defined twice"]);

    project.write(&format!("{design}/ip/m/m.xci"), "");
    project.write(&format!("{design}/ip/m/m.xml"), component("middle", &["../../ipshared/0002/middle.v"]));
    for path in ["build", "build/stitched_ip", "build/stitched_ip/ip", design] {
        assert_eq!(first_stage(&project, path), "10");
    }
    project.kerf("inspect build").exits(0).says("module middle has definitions that differ");
}

#[test]
fn a_stub_a_simulation_netlist_and_an_unused_rival_give_way() {
    let project = Project::empty();
    write_sandwich(&project, "design", 10);
    let stage = fixture("cells/stage.v");
    project.write("design/a_stub.v", format!("{}endmodule\n", stage.split("    assign").next().unwrap()));
    project.write("design/bench/stage_sim_netlist.v", stage.replace("+ ADD", ""));
    project.write("design/bench/tb_top.v", "module tb_top(input clk); sandwich dut(.clk(clk)); endmodule");
    project.write("design/stage.v", format!("{stage}{stage}"));
    project.write("design/spare.v", "module spare(input a); endmodule module spare(input b); endmodule");
    assert_computes(&project, "design", "design", two_stages);
}

#[test]
fn one_file_is_the_top_and_its_neighbours_supply_the_rest() {
    let project = Project::empty();
    write_sandwich(&project, "rtl", 10);
    project.write("rtl/other.v", fixture("tops/sandwich.v").replace("sandwich", "other"));
    project.write("rtl/a_stage_old.v", fixture("cells/stage.v").replace("+ ADD", ""));
    assert_computes(&project, "rtl/sandwich.v", "rtl", two_stages);
    project.kerf("inspect rtl/input.hex").fails(2, &["input.hex", ".xo"]);
}

#[test]
fn a_module_that_all_candidates_only_wrap_is_offered_as_the_top() {
    let project = Project::empty();
    write_sandwich(&project, "design", 10);
    for name in ["board", "harness"] {
        project.write(
            &format!("design/{name}.v"),
            format!("module {name}(input c); sandwich s(.clk(c)); endmodule"),
        );
    }
    project.kerf("inspect design").fails(2, &["board, harness, or sandwich", "--top"]);
}

/// A sandwich whose middle adds `FIRST` and, with `LONG`, 20, and whose stage needs the right include.
fn configurable() -> Project {
    let project = Project::empty();
    write_sandwich(&project, "my rtl", 10);
    project.edit("my rtl/middle.v", "#(10)", "#(`FIRST)");
    project.edit("my rtl/middle.v", "#(20)", "#(\n`ifdef LONG\n20\n`else\n2\n`endif\n)");
    project.edit("my rtl/stage.v", "+ ADD", "+ ADD + `EXTRA + `INCLUDED");
    project.edit("my rtl/stage.v", "module", "`include \"stage.vh\"\nmodule");
    project.write("my rtl/near/stage.vh", "`define INCLUDED 7\n");
    project.write("headers/stage.vh", "`define INCLUDED -3\n");
    project
}

#[test]
fn a_file_list_has_options_variables_and_lists_within_it() {
    let project = configurable();
    project.write("lib/stage.v", project.read("my rtl/stage.v"));
    project.write("lists/macros.v", "`define LONG\nmodule unused; endmodule\n");
    project
        .write("lists/more/inner.f", "/* relative to\n this list */ \"../../my rtl/middle.v\" -DEXTRA=3\n");
    let list = "\u{feff}// the design\r\n+incdir+../headers +define+FIRST=12+UNUSED\r\n-timescale 1ns/1ps # ignored\r\n\
                macros.v\r\n-F ${MORE}/inner.f\r\n-y ..\\lib +libext+.v\r\n../my rtl/sandwich.v\r\n";
    project.write("lists/all.f", list);
    project.kerf("inspect lists/all.f").fails(2, &["all.f:5", "MORE"]);

    Run::of(project.command("inspect lists/all.f").env("MORE", "more")).exits(0);

    project.edit("lists/all.f", "${MORE}", "more");
    project.edit("lists/all.f", "macros.v", "/build/old/macros.v");
    assert_computes(&project, "lists/all.f", "lists", |word| stages(word, &[12, 20]));
    project.kerf("inspect lists/all.f").exits(0).says("-timescale").says("/build/old/macros.v");
}

#[test]
fn includes_and_macros_come_from_flags_or_kerf_yaml_and_the_copies_need_neither() {
    let project = configurable();
    std::fs::rename(project.path("my rtl"), project.path("design")).unwrap();
    project.split("").fails(2, &["is not defined", "-D"]);
    project.split("-I nowhere").fails(2, &["nowhere"]);
    project.split("-D 9lives").fails(2, &["9lives"]);
    let flags = "-I headers -DFIRST=12 -D EXTRA=3 -D LONG";
    assert_computes(&project, &format!("design {flags}"), "design", |word| stages(word, &[12, 20]));

    let with_flags = project.read("out/fpga/f1/src/stage.v");
    std::fs::remove_file(project.path("design/kerf.yaml")).unwrap();
    project.kerf(&format!("init design {flags}")).exits(0);
    project.splits("--fpgas 2");
    assert_eq!(project.read("out/fpga/f1/src/stage.v"), with_flags);

    project.configure(&["include: ../headers", "define: {FIRST: 12, EXTRA: 4}"]);
    project.splits("--fpgas 2 -D EXTRA=3");
    assert_eq!(project.read("out/fpga/f1/src/stage.v"), with_flags);
}

#[test]
fn latin_1_comments_escaped_names_and_spaces_in_paths() {
    let project = Project::with_prefix("kerf test ");
    for (name, text) in sandwich(10) {
        let text = text
            .replace("stage #", "\\my-stage! #")
            .replace("upper_data", "\\up[0].data ")
            .replace(" b (", " \\b+ (");
        let comment = &b"// Gr\xf6\xdfe \xa9 caf\xe9\r\n/* \xff\xfe */\r\n"[..];
        project.write(
            &format!("design/sub folder/the {name}"),
            [comment, text.replace('\n', "\r\n").as_bytes()].concat(),
        );
    }
    assert_computes(&project, "design", "design", two_stages);
    assert!(project.inspect().names_of("block").contains(&"middle.b+"));
}

#[test]
fn a_macro_means_the_same_on_each_fpga_as_in_the_simulation() {
    let project = Project::sandwich("middles/two_stages.v");
    let stage = fixture("cells/stage.v");
    for (name, head, sum) in [
        ("first", "`define FAST\n`define STEP(by) (3 * by)\n", "ADD + `STEP(1)"),
        (
            "second",
            "`ifndef STEP\n`define STEP(by) by\n`endif\n",
            "ADD + `STEP(100)\n`ifdef FAST\n + 1000\n`endif\n",
        ),
    ] {
        let text =
            stage.replace("module stage", &format!("module {name}")).replace("+ ADD", &format!("+ {sum}"));
        project.write(&format!("design/{name}.v"), format!("{head}{text}"));
    }
    project.edit("design/two_stages.v", "stage #(10)", "first #(10)");
    project.edit("design/two_stages.v", "stage #(20)", "second #(20)");
    let input = reference::words(20, 16);
    project.write_words("design/words.hex", &input);
    let keys = ["place: {middle.a: f0, middle.b: f1}", "stimulus: {ports: {in_r: {file: words.hex}}}"];
    project.configure(&keys);
    project.split("").fails(2, &["FAST", "first.v:1", "second.v"]);
    project.configure(&[&keys[..], &["define: {FAST: false, STEP: false}"]].concat());
    project.splits_equal("--board pair");
    let middle = |word| reference::stages(word, &[13, 120]);
    assert_eq!(project.output("out_r"), reference::sandwich(&input, middle));
}
