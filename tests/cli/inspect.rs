//! `kerf inspect`: blocks, channels, and where resource figures come from.

use serde_json::json;

use crate::support::{Graph, Project, fixture, list, number, snapshot};

#[test]
fn blocks_are_named_by_path_and_a_nested_region_is_opened() {
    let design = Project::example("fork_join").inspect();
    assert_eq!(design.0["format"], 1);
    assert_eq!(design.0["top"], "fork_join");
    assert_eq!(
        design.names_of("block"),
        [
            "amplify_U0",
            "duplicate_U0",
            "entry_proc_U0",
            "mix_U0",
            "shape_U0.average_U0",
            "shape_U0.lookup_U0"
        ]
    );
    assert_eq!(design.block("shape_U0.lookup_U0")["module"], "fork_join_lookup");
    assert_eq!(design.block("shape_U0.bent_U")["kind"], "fifo");
    assert!(!design.names_of("glue").is_empty(), "the ap_sync registers are glue");
    assert!(!design.are_grouped("entry_proc_U0", "duplicate_U0"));
}

#[test]
fn channels_have_a_kind_two_ends_and_a_width() {
    let design = Project::example("chain").inspect();
    for (name, kind, from, to, width) in [
        ("in_r", "stream", "(ports)", "decode_U0", 32),
        ("decode_U0.dst", "stream", "decode_U0", "decoded_U", 32),
        ("decoded_U.out", "stream", "decoded_U", "scale_U0", 32),
        ("encode_U0.dst", "stream", "encode_U0", "(ports)", 32),
        ("decode_U0.start", "start", "(ports)", "decode_U0", 0),
        ("scale_U0.start", "start", "start_for_scale_U0_U", "scale_U0", 0),
        ("encode_U0.done", "done", "encode_U0", "(ports)", 0),
    ] {
        let expected = json!({"name": name, "kind": kind, "from": from, "to": to, "width": width});
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(&design.channel(name)[key], value, "{key} of {name}");
        }
    }
    assert_eq!(design.channel("scale_U0.idle")["kind"], "status");
}

#[test]
fn a_pure_pipeline_has_no_ties() {
    assert!(list(&Project::graph(&Graph::chain(3, 8)).inspect().0["ties"]).is_empty());
}

#[test]
fn the_text_form_shows_blocks_channels_and_ties_and_writes_nothing() {
    let project = Project::sandwich("middles/plain_wire.v");
    let before = snapshot(&project.path(""));
    project
        .kerf("inspect design")
        .exits(0)
        .says("middle.b")
        .says("head.out")
        .says("first_word")
        .says("plain_wire.v");
    assert!(snapshot(&project.path("")) == before);
}

#[test]
fn resources_come_from_kerf_yaml_then_a_report_then_an_estimate() {
    let project = Project::graph(&Graph::chain(4, 32));
    for (module, format) in [("node_a", "xml"), ("node_b", "xml"), ("node_c", "rpt")] {
        let report = fixture(&format!("reports/csynth.{format}")).replace("MODULE", module);
        project.write(&format!("design/{module}_csynth.{format}"), report);
    }
    project.configure(&["resources: {node_a: {lut: 1200, ff: 30, dsp: 4, bram18: 1}}"]);

    let design = project.inspect();
    for (block, source, [lut, ff, dsp, bram18]) in [
        ("a", "kerf.yaml", [1200, 30, 4, 1]),
        ("b", "report", [789, 456, 3, 2]),
        ("c", "report", [654, 321, 5, 4]),
    ] {
        assert_eq!(design.block(block)["source"], source, "{block}");
        let resources = json!({"lut": lut, "ff": ff, "dsp": dsp, "bram18": bram18, "uram": 0});
        assert_eq!(design.block(block)["resources"], resources, "{block}");
    }
    assert_eq!(design.block("d")["source"], "estimate");
    assert!(number(&design.block("d")["resources"]["ff"]) >= 32.0, "it has a 32-bit register");
}

#[test]
fn a_module_that_is_missing_under_an_ifdef_gets_a_warning() {
    let project = Project::sandwich("middles/two_stages.v");
    project.edit("design/stage.v", "endmodule", "`ifndef FAST\n bufg buffer (clk);\n`endif\nendmodule");
    project.kerf("inspect design").exits(0).says("module bufg is missing");
}
