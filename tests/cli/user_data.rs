//! The user's data as they have it, the outputs in the same form, and the values that they expect.

use std::fs;
use std::path::Path;

use crate::support::{Project, Run};

/// What each file in `fixtures/values` holds. NumPy and pandas wrote them.
const VALUES: [f32; 6] = [0.5, -1.25, 3.0, 7.75, 0.0, -8.0];

/// Passes each word on with its sidebands, and with its data changed by the Verilog `work`.
fn framed(width: usize, work: &str) -> Project {
    let high = width - 1;
    let top = format!(
        "module top(input clk, rst, input [{high}:0] in_TDATA, input in_TLAST, input [1:0] in_TKEEP, input in_TVALID,
                    output in_TREADY, output [{high}:0] out_TDATA, output out_TLAST, output [1:0] out_TKEEP,
                    output out_TVALID, input out_TREADY);
            lane lane (clk, in_TDATA, in_TLAST, in_TKEEP, in_TVALID, in_TREADY,
                       out_TDATA, out_TLAST, out_TKEEP, out_TVALID, out_TREADY);
        endmodule
        module lane(input clk, input [{high}:0] s_TDATA, input s_TLAST, input [1:0] s_TKEEP, input s_TVALID,
                    output s_TREADY, output reg [{high}:0] m_TDATA, output reg m_TLAST, output reg [1:0] m_TKEEP,
                    output reg m_TVALID = 0, input m_TREADY);
            assign s_TREADY = !m_TVALID || m_TREADY;
            always @(posedge clk)
                if (s_TREADY) {{m_TVALID, m_TKEEP, m_TLAST, m_TDATA}} <= {{s_TVALID, s_TKEEP, s_TLAST, s_TDATA {work}}};
        endmodule"
    );
    let project = Project::of_text(&top);
    project.copy_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/values"), "design");
    project
}

fn feed(project: &Project, port: &str, more: &str) -> Run {
    project.configure(&[&format!("stimulus: {{patience: 50, ports: {{in: {{{port}}}}}, {more}}}")]);
    project.compare("--sim model")
}

/// `words` of `width`, with all bytes kept and a last on every `frame`th.
fn with_sidebands(words: impl IntoIterator<Item = u64>, width: usize, frame: usize) -> Vec<u64> {
    words.into_iter().zip(1..).map(|(word, at)| word | (6 + u64::from(at % frame == 0)) << width).collect()
}

/// States the C types of `in` and `out` as Vitis HLS does.
fn state(project: &Project, kind: &str) {
    let kind = kind.replace('<', "&lt;").replace('>', "&gt;");
    let arguments = ["in", "out"]
        .map(|name| format!(r#"<Arg ArgName="{name}" srcType="stream&lt;{kind}, 0&gt;&amp;"/>"#));
    let area = "<AreaEstimates><Resources><LUT>9</LUT><FF>9</FF></Resources></AreaEstimates>";
    let xml = format!(
        "<profile><TopModelName>top</TopModelName>{area}<Args>{}</Args></profile>",
        arguments.concat()
    );
    project.write("design/report/csynth.xml", xml);
}

#[test]
fn arrays_and_tables_go_to_the_data_port_in_the_projects_type_with_a_last_on_each_frame() {
    let project = framed(32, "");
    state(&project, "float");
    let words = with_sidebands(VALUES.map(|value| value.to_bits().into()), 32, 3);
    let files = "float32.npy float16.npy fortran_big_endian.npy numpy.txt pandas.csv pandas_no_index.csv pandas_german.csv";
    for file in files.split(' ') {
        feed(&project, &format!("file: {file}"), "")
            .exits(0)
            .says("6 values")
            .says("in 2 frames, as float32");
        assert_eq!(project.output_of("unsplit", "out"), words, "{file}");
    }
    assert_eq!(project.read("out/sim/unsplit/out.csv"), "0.5;-1.25;3.0\n7.75;0.0;-8.0\n");

    feed(&project, "file: float32.npy", "").exits(0);
    let [given, written] =
        ["design/float32.npy", "out/sim/unsplit/out.npy"].map(|path| fs::read(project.path(path)).unwrap());
    assert_eq!(written[written.len() - 24..], given[given.len() - 24..]);
    let header = String::from_utf8_lossy(&written).replace(' ', "");
    assert!(header.contains("'<f4'") && header.contains("(2,3"), "{header}");
}

#[test]
fn fixed_point_numbers_share_a_word_as_an_hls4ml_project_declares() {
    let project = framed(24, "");
    project.write(
        "firmware/defines.h",
        "typedef nnet::array<ap_fixed<8,4>, 3*1> input_t; // x\ntypedef input_t result_t;\n",
    );
    project
        .write("firmware/top.h", "void top(\n hls::stream<input_t> &in,\n hls::stream<result_t> &out\n);\n");
    project.write("design/tb_data/tb_input_features.dat", "0.5 -1.25 3 7.75 0 -8 \n0.51 0 0 0 0 0 \n");
    feed(&project, "file: tb_data/tb_input_features.dat", "")
        .exits(0)
        .says("ap_fixed<8,4>")
        .says("3 in a word");
    assert_eq!(project.output_of("unsplit", "out"), with_sidebands([0x30ec08, 0x80007c, 8, 0], 24, 2));
    assert_eq!(
        project.read("out/sim/unsplit/out.dat"),
        "0.5 -1.25 3.0 7.75 0.0 -8.0\n0.5 0.0 0.0 0.0 0.0 0.0\n"
    );
    feed(&project, "file: int8.npy", "").fails(2, &["element 2: `12` is beyond the range of ap_fixed<8,4>"]);
}

#[test]
fn without_a_type_whole_numbers_are_words_and_floats_are_refused() {
    let project = framed(16, "");
    feed(&project, "file: int8.npy, frame: 2", "").exits(0);
    assert_eq!(
        project.output_of("unsplit", "out"),
        with_sidebands(VALUES.map(|value| ((4.0 * value) as i16 as u16).into()), 16, 2)
    );
    feed(&project, "file: numpy.txt", "").fails(2, &["numpy.txt:2: `0.5` is not a whole number", "type:"]);
    feed(&project, "file: numpy.txt, type: float16", "").exits(0);
    assert_eq!(project.output_of("unsplit", "out")[..2], with_sidebands([0x3800, 0xbd00], 16, 3));
}

#[test]
fn hexadecimal_words_set_the_sidebands_only_if_they_reach_them() {
    let project = framed(16, "");
    for (words, expected) in [([1, 2, 3], [0x60001, 0x60002, 0x70003]), ([1, 0x30002, 3], [1, 0x30002, 3])] {
        project.write_words("design/a.hex", &words);
        feed(&project, "file: a.hex", "").exits(0);
        assert_eq!(project.output_of("unsplit", "out"), expected);
    }
}

#[test]
fn outputs_are_held_against_the_expected_values() {
    // The design adds 1/256.
    let project = framed(16, "+ 16'd1");
    state(&project, "ap_fixed<16, 8, AP_TRN, AP_WRAP, 0>");
    let expect = |keys: &str| feed(&project, "file: numpy.txt", &format!("expect: {{out: {{{keys}}}}}"));
    expect("file: float32.npy")
        .exits(4)
        .says("6 values of out are not as expected")
        .says("value 0 is 0.50390625, and 0.5 is");
    expect("file: float32.npy, tolerance: 0.003").exits(4);
    expect("file: float32.npy, relative_tolerance: 0.5").exits(4).says("value 4 is");
    expect("file: float32.npy, tolerance: 0.004").exits(0).says("all 6 values of out are as expected");
    project.write("design/short.csv", "0.503906\n-1.24609\n");
    expect("file: short.csv").exits(4).says("out gave 6 values, and 2 are expected");

    // Wrong expectations say nothing against the split, so they do not fail its later runs.
    expect("file: float32.npy, tolerance: 1").exits(0);
    project.write(
        "design/strict.yaml",
        project.read("design/kerf.yaml").replace("tolerance: 1", "tolerance: 0"),
    );
    project.kerf("simulate out --stimulus design/strict.yaml").exits(4).says("not as expected");
    project.kerf("simulate out").exits(0);
    let [unsplit, split] =
        ["unsplit", "split"].map(|run| fs::read(project.path(&format!("out/sim/{run}/out.npy"))).unwrap());
    assert_eq!(split, unsplit);
}

#[test]
fn a_word_counts_once_whatever_its_sidebands_and_however_it_is_cut() {
    let stream = |name: &str, [forth, back]: [&str; 2]| {
        format!("{forth} [31:0] {name}_din, {forth} {name}_write, {back} {name}_full_n")
    };
    let [data, last] = ["out_V_data_V", "out_V_last_V"].map(|name| stream(name, ["output", "input"]));
    let [a, b] = ["a", "b"].map(|name| stream(name, ["input", "output"]));
    let project = Project::of(&["driven/relay.v"]);
    let relays = [("a", "out_V_data_V"), ("b", "out_V_last_V")].map(|(from, to)| {
        format!("relay {from}_relay (clk, rst, {from}_din, {from}_write, {from}_full_n, {to}_din, {to}_write, {to}_full_n);")
    });
    project.write(
        "design/top.v",
        format!("module top(input clk, rst, {a}, {b}, {data}, {last});{}endmodule", relays.concat()),
    );
    project.configure(&["stimulus: {words: 12, patience: 50}"]);
    project.compare("").exits(0);
    assert_eq!(project.report().0["simulation"]["words_compared"], 12);

    project.write("plan.yaml", "format: 1\ntop: top\nmethod: lockstep\nplace: {a_relay: f0, b_relay: f1}\n");
    project.compare("--plan plan.yaml --allow-slowdown").exits(0);
    assert_eq!(project.report().method(), "lockstep");
    assert_eq!(project.report().0["simulation"]["words_compared"], 12);
}

#[test]
fn a_ram_gets_a_row_for_each_start_and_memories_are_held_against_expected_values() {
    let project = Project::of(&["driven/arrays.v", "driven/relay.v"]);
    project.write("design/a.csv", "3,1,4,1,5,9,2,6\n10,10,10,10,10,10,10,-20\n");
    project.write("design/b.txt", "13 11 14 11 15 19 12 -14\n");
    let memory = "memory: {a: {file: a.csv}, b: {value: 0}}, expect: {b: {file: b.txt}}";
    project.configure(&[&format!("stimulus: {{ports: {{bias: {{value: 0}}}}, {memory}}}")]);
    project.compare("--sim model").exits(0).says("all 8 values of b are as expected, exactly");

    let project = Project::of(&["driven/kernel.v", "driven/relay.v"]);
    project.write("design/a.txt", "3 1 4\n");
    project.write("design/b.txt", "19 17 20\n");
    project.edit("design/kernel.v", "5'b01111", "5'b11111");
    let memory = "memory: {source: {file: a.txt}}, expect: {target: {file: b.txt}}";
    project.configure(&[&format!(
        "stimulus: {{starts: 1, ports: {{count: {{value: 3}}, bias: {{value: 16}}}}, {memory}}}"
    )]);
    project.compare("--sim model").exits(0).says("all 3 values of target are as expected, exactly");
}

#[test]
fn an_argument_that_hls_has_divided_is_named_as_a_whole() {
    let project = Project::of(&["driven/relay.v"]);
    let stream = |name: &str, [forth, back]: [&str; 2]| {
        format!("{forth} [31:0] {name}_TDATA, {forth} {name}_TVALID, {back} {name}_TREADY")
    };
    let ports = [0, 1].map(|k| {
        [
            stream(&format!("in_V_data_{k}_V"), ["input", "output"]),
            stream(&format!("out_{k}"), ["output", "input"]),
        ]
        .join(", ")
    });
    let pins = |name: String| format!("{name}_TDATA, {name}_TVALID, {name}_TREADY");
    let relays = [0, 1].map(|k| {
        format!(
            "relay r{k} (clk, rst, {}, {});",
            pins(format!("in_V_data_{k}_V")),
            pins(format!("out_{}", 1 - k))
        )
    });
    project.write(
        "design/top.v",
        format!("module top(input clk, rst, {});\n{}\nendmodule\n", ports.join(", "), relays.join("\n")),
    );
    project.write("design/a.txt", "1 2 3 4\n");
    project.write("design/b.txt", "2 1 4 3\n");
    feed(&project, "file: a.txt", "expect: {out: {file: b.txt}}")
        .exits(0)
        .says("all 4 values of out are as expected");
    assert_eq!(project.output_of("unsplit", "out_1"), [1, 3]);
    assert_eq!(project.read("out/sim/unsplit/out.txt"), "2 1\n4 3\n");
}
