//! Where blocks go, and how streams reach them.

use crate::support::{Graph, Project, list, number, strings};

/// A chain with a node of each of these sizes, in LUTs.
pub fn chain_of(luts: &[u32]) -> Project {
    let project = Project::graph(&Graph::chain(luts.len(), 8));
    let sizes: Vec<_> = ('a'..).zip(luts).map(|(name, lut)| format!("node_{name}: {{lut: {lut}}}")).collect();
    project.configure(&[&format!("resources: {{{}}}", sizes.join(", "))]);
    project
}

#[test]
fn a_design_that_fits_stays_on_the_host() {
    let report = chain_of(&[100; 3]).splits("");
    assert_eq!(["a", "b", "c"].map(|block| report.home_of(block)), ["f0"; 3]);
    assert!(list(&report.0["cuts"]).is_empty());
}

#[test]
fn a_design_that_does_not_fit_takes_the_fewest_fpgas_and_keeps_to_their_limits() {
    let project = chain_of(&[60_000; 4]);
    let report = project.splits("");
    assert_eq!(report.working_fpgas(&project.inspect()).len(), 2);
    for fpga in list(&report.0["fpgas"]) {
        assert!(number(&fpga["used"]["lut"]) <= number(&fpga["limit"]["lut"]), "{fpga}");
    }
}

#[test]
fn bridges_count_against_their_fpga() {
    // Each block is just within 70 % of an xc7k325t, which leaves no room for a link.
    chain_of(&[142_600; 2]).split("--board pair").fails(3, &["LUT"]);
    let report = chain_of(&[130_000; 2]).splits("--board pair");
    assert!(number(&report.fpga("f1")["used"]["lut"]) > 130_000.0);
}

#[test]
fn the_cut_falls_on_the_narrow_streams() {
    let mut graph = Graph::chain(6, 32);
    for (before, after) in [(1, 2), (4, 5)] {
        graph.nodes[before].outputs[0].width = 2;
        graph.nodes[after].inputs[0].width = 2;
    }
    let report = Project::graph(&graph).splits("--board pair --fpgas 2");
    let homes = ["a", "b", "c", "d", "e", "f"].map(|block| report.home_of(block));
    assert_eq!(homes, ["f0", "f0", "f1", "f1", "f1", "f0"]);
}

#[test]
fn each_of_the_fpgas_asked_for_takes_a_fair_share() {
    let project = chain_of(&[1000; 12]);
    let design = project.inspect();
    for fpgas in 1..=4 {
        let report = project.splits(&format!("--fpgas {fpgas}"));
        let working = report.working_fpgas(&design);
        assert_eq!((working.len(), working[0]), (fpgas, "f0"));
        for fpga in working {
            let blocks = list(&report.fpga(fpga)["blocks"]).len();
            assert!(blocks as f64 <= 1.3 * 12.0 / fpgas as f64, "{fpga} of {fpgas} holds {blocks} of 12");
        }
    }
}

#[test]
fn a_share_that_cannot_be_fair_is_no_failure() {
    let project = chain_of(&[1000; 3]);
    assert_eq!(project.splits("--fpgas 2").working_fpgas(&project.inspect()).len(), 2);
}

#[test]
fn pins_place_blocks_by_name_and_by_wildcard() {
    let project = Project::example("fork_join");
    project.configure(&["place: {amplify_U0: f3, 'shape_U0.*': f1}"]);
    let report = project.splits("");
    assert_eq!(report.home_of("amplify_U0"), "f3");
    for block in ["lookup_U0", "bent_U", "average_U0"] {
        assert_eq!(report.home_of(&format!("shape_U0.{block}")), "f1");
    }
}

#[test]
fn blocks_kept_together_follow_a_pin_on_one_of_them() {
    let project = Project::graph(&Graph::chain(5, 8));
    project.configure(&["place: {a: f0, b: f1, c: f0, e: f0}", "together: [[b, d]]"]);
    assert_eq!(project.splits("").home_of("d"), "f1");

    project.configure(&["place: {b: f1, d: f0}", "together: [[b, d]]"]);
    project.split("").finds_conflict(&["f0", "f1"]);
}

#[test]
fn an_fpga_that_only_forwards_is_not_counted_but_is_emitted() {
    let project = Project::graph(&Graph::chain(2, 16));
    project.configure(&["place: {a: f0, b: f2}", "stimulus: {words: 200}"]);
    let report = project.splits_equal("--fpgas 2");
    let ["f0", via, "f2"] = strings(&report.cut("a.out0")["route"])[..] else {
        panic!("not a route of two hops: {}", report.cut("a.out0"));
    };
    assert!(list(&report.fpga(via)["blocks"]).is_empty());
    assert!(number(&report.fpga(via)["used"]["lut"]) > 0.0);
    assert!(project.path(&format!("out/fpga/{via}/top_{via}.v")).is_file());
}

#[test]
fn a_port_may_be_named_for_the_host() {
    let project = Project::graph(&Graph::chain(2, 16));
    project.configure(&["ports: {out_r: f0}"]);
    project.splits("--fpgas 2");
    assert!(project.read("out/fpga/f0/top_f0.v").contains("output wire out_r_"));
}

#[test]
fn an_error_points_at_its_own_entry_though_the_word_stands_earlier() {
    let project = Project::graph(&Graph::chain(2, 8));
    for entry in ["place: {x: f0}", "place: {a: x}", "together: [[a, x]]", "safe: [a, x]", "ports: {x: f0}"] {
        project.write("design/kerf.yaml", format!("format: 1\ndefine: [x]\n{entry}\n"));
        project.split("").fails(2, &["kerf.yaml:3: "]);
    }
    project.write("design/kerf.yaml", "format: 1\n");
    let head = format!("format: 1\ntop: {}\nplace: {{a: f0}}", project.inspect().0["top"]);
    project.write("plan.yaml", format!("{head}\nchannels: [{{channel: a, rate: 1}}]\n"));
    project.split("--plan plan.yaml").fails(2, &["plan.yaml:4: ", "no channel a"]);
}
