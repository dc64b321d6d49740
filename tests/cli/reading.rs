//! The forms that Verilog and its folders come in. Each design is cut through the construct under test, and its
//! output is held against a reference.

use crate::support::reference::{self, stages, two_stages};
use crate::support::{Project, fixture, snapshot};

/// The middle of the sandwich is exactly `blocks`, and computes `middle` when they alternate between f1 and f0.
#[track_caller]
fn assert_reads(project: &Project, blocks: &[&str], middle: impl Fn(u16) -> u16) {
    let blocks: Vec<_> = blocks.iter().map(|block| format!("middle.{block}")).collect();
    let design = project.inspect();
    let found: Vec<_> =
        design.names_of("block").into_iter().filter(|name| name.starts_with("middle")).collect();
    assert_eq!(found, blocks);

    let input = reference::words(40, 16);
    project.write_words("design/input.hex", &input);
    let pins =
        blocks.iter().zip(["f1", "f0"].iter().cycle()).map(|(block, fpga)| format!("'{block}': {fpga}"));
    let place = format!("place: {{{}}}", pins.collect::<Vec<_>>().join(", "));
    project.configure(&[&place, "stimulus: {ports: {in_r: {file: input.hex}}}"]);
    project.splits_equal("");
    assert_eq!(project.output("out_r"), reference::sandwich(&input, middle));
}

fn with_macros() -> Project {
    let project = Project::sandwich("reading/macros.v");
    project.write("design/include/streams.vh", fixture("reading/include/streams.vh"));
    project
}

#[test]
fn includes_and_macros() {
    assert_reads(&with_macros(), &["a", "b"], two_stages);
}

#[test]
fn non_ansi_ports_parameter_overrides_and_positional_connections() {
    assert_reads(&Project::sandwich("reading/parameters.v"), &["inner.a", "inner.b"], two_stages);
}

#[test]
fn concatenations_and_slices() {
    let swapped = |word| stages(stages(word, &[10]).swap_bytes(), &[20]);
    assert_reads(&Project::sandwich("reading/slices.v"), &["a", "b"], swapped);
}

#[test]
fn generate_for_and_if() {
    let project = Project::sandwich("reading/generate.v");
    let blocks = ["lane[0].u", "lane[1].u", "lane[2].u", "odd.u"];
    assert_reads(&project, &blocks, |word| stages(word, &[10, 20, 30, 40]));

    project.edit("design/sandwich.v", "middle middle", "middle #(.LANES(2)) middle");
    project.configure(&[]);
    assert_reads(&project, &blocks[..2], two_stages);
}

#[test]
fn aliases_and_dead_registers() {
    assert_reads(&Project::sandwich("reading/aliases.v"), &["a", "b"], two_stages);
}

#[test]
fn system_verilog() {
    assert_reads(&Project::sandwich("reading/system_verilog.sv"), &["a", "b"], two_stages);
}

#[test]
fn stray_files_are_ignored() {
    let project = Project::sandwich("middles/two_stages.v");
    project.write("design/run.tcl", "module load vivado\n");
    project.write("design/stage.vhd", "entity stage is end entity;\n");
    project.write("design/sandwich.v.bak", "module sandwich (\n");
    project.write("design/logs/build.log", [0xff, 0xfe, 0x00, 0x80]);
    project.write("design/empty.v", "");
    assert_reads(&project, &["a", "b"], two_stages);
}

#[test]
fn windows_line_ends_and_byte_order_marks() {
    let project = with_macros();
    project.write_words("design/input.hex", &[1, 0xbeef, 3]);
    project.configure(&["place: {middle.a: f1}", "stimulus: {ports: {in_r: {file: input.hex}}}"]);
    for path in snapshot(&project.path("design")).into_keys() {
        let path = format!("design/{}", path.display());
        project.write(&path, format!("\u{feff}{}", project.read(&path).replace('\n', "\r\n")));
    }
    project.splits_equal("");
    assert_eq!(project.output("out_r"), reference::sandwich(&[1, 0xbeef, 3], two_stages));
}

#[test]
fn glue_is_copied_with_its_memory_function_and_block_names() {
    const TABLE: [u16; 4] = [0x1111, 0x2468, 0xf00d, 0x0ace];
    let project = Project::sandwich("reading/glue.v");
    project.write_words("design/table.hex", &TABLE.map(u64::from));
    let input = reference::words(40, 16);
    project.write_words("design/input.hex", &input);
    project
        .configure(&["place: {middle.a: f0, middle.b: f1}", "stimulus: {ports: {in_r: {file: input.hex}}}"]);
    project.splits_equal("");
    let middle = |word| {
        let second = two_stages(word);
        stages(second.wrapping_add(5) ^ TABLE[usize::from(second % 4)], &[30])
    };
    assert_eq!(project.output("out_r"), reference::sandwich(&input, middle));
    assert!(project.path("out/fpga/f1/table.hex").is_file());
}
