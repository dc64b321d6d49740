//! Where a cluster's PEs go, and the ways of its frames.

use std::collections::HashMap;

use petgraph::algo::is_cyclic_directed;
use petgraph::graph::DiGraph;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::support::{Project, fixture, list, number, snapshot, strings};

/// The streams that a frame passes, found as the routers would, from nothing but its routing words.
fn follow<'a>(cluster: &'a Value, way: &'a Value) -> Vec<String> {
    let mut streams = vec![way["stream"].as_str().unwrap().to_owned()];
    for port in list(&way["ports"]) {
        let mut last = streams.last().unwrap().clone();
        if let Some(pe) = last.strip_prefix("to_").and_then(|rest| rest.strip_suffix("_in")) {
            last = format!("from_{pe}");
            streams.push(last.clone());
        }
        let router =
            list(&cluster["routers"]).iter().find(|router| strings(&router["inputs"]).contains(&&*last));
        streams.push(strings(&router.unwrap()["outputs"])[number(port) as usize - 1].to_owned());
    }
    streams
}

#[test]
fn every_frame_passes_its_pes_and_no_streams_wait_for_each_other_in_a_circle() {
    let project = Project::of_pes();
    for (seed, (board, fpgas)) in (0..).zip([("ring4", 4), ("mesh3x3", 9)].repeat(4)) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut fpga = || format!("f{}", rng.random_range(0..fpgas));
        let hosts = json!({"h0": fpga(), "h1": fpga()});
        let pes =
            (0..6).map(|pe| (format!("p{pe}"), json!({"design": "design", "top": "stutter", "on": fpga()})));
        let pes = serde_json::Map::from_iter(pes);
        let routes = (0..6).map(|route| {
            let through = (0..6).filter(|&pe| pe == route || rng.random_bool(0.4)).map(|pe| format!("p{pe}"));
            let through = Vec::from_iter(through);
            let to = format!("h{}", rng.random_range(0..2));
            (format!("r{route}"), json!({"from": format!("h{}", route % 2), "through": through, "to": to}))
        });
        let routes = serde_json::Map::from_iter(routes);
        let file = json!({"format": 1, "board": board, "hosts": hosts, "pes": pes, "routes": routes});
        project.write("cluster.yaml", file.to_string());
        let cluster = project.clusters(".");

        let (mut waits, mut nodes) = (DiGraph::<(), ()>::new(), HashMap::new());
        for way in list(&cluster["ways"]) {
            let (streams, name) = (follow(&cluster, way), way["route"].as_str().unwrap());
            let passed: Vec<_> = streams.iter().filter_map(|stream| stream.strip_prefix("from_")).collect();
            assert_eq!(passed, strings(&routes[name]["through"]), "seed {seed}");
            assert_eq!(streams.last().unwrap(), &format!("{name}_out"));
            assert_eq!(list(&way["routers"]).last(), Some(&hosts[routes[name]["to"].as_str().unwrap()]));
            let ids: Vec<_> = streams
                .into_iter()
                .map(|name| *nodes.entry(name).or_insert_with(|| waits.add_node(())))
                .collect();
            waits.extend_with_edges(ids.windows(2).map(|pair| (pair[0], pair[1])));
        }
        assert!(!is_cyclic_directed(&waits), "seed {seed}");
    }
}

#[test]
fn pes_go_on_the_fewest_fpgas_or_on_as_many_as_are_asked_for() {
    let project = Project::of_pes();
    project.configure(&["top: stutter", "resources: {stutter: {lut: 50000}}"]);
    project.describe_cluster(&[
        "hosts: {left: f1}",
        "pes: {a: design, b: design, c: design, d: design}",
        "routes: {main: {through: [a, b, c, d]}}",
    ]);
    for (flags, count) in [("", 2), ("--fpgas 3", 3), ("--fpgas 4", 4)] {
        let cluster = project.clusters(&format!(". {flags}"));
        let mut homes: Vec<_> = list(&cluster["pes"]).iter().flat_map(|pe| strings(&pe["fpgas"])).collect();
        homes.sort_unstable();
        homes.dedup();
        assert_eq!(homes.len(), count, "{flags}");
        assert_eq!(project.report().fpga_names()[0], "f1");
    }
    let before = snapshot(&project.path("out"));
    project.kerf("cluster . --out out --fpgas 1").fails(3, &["LUT"]);
    project.kerf("cluster . --out out --fpgas 5").fails(3, &["--fpgas"]);
    assert!(before == snapshot(&project.path("out")));
    project.clusters(". --fpgas 4");
    assert!(before == snapshot(&project.path("out")), "a second run wrote other bytes");
}

#[test]
fn a_second_input_goes_the_other_way_round_the_ring() {
    let project = Project::of_pes();
    project.edit("ring.yaml", "on: f2", "on: f1");
    project.edit("ring.yaml", "on: f3", "on: f1");
    project
        .kerf("cluster ring.yaml --board pair")
        .exits(0)
        .says("the route pairs goes from f0 to f1 more than once");
    project.describe_cluster(&[
        "hosts: {left: f0}",
        "pes: {minus: {design: design, top: difference, on: f1}}",
        "routes: {pairs: {through: minus}}",
    ]);
    project.clusters(". --board u55c-pair");
    let report = project.report().0;
    let forth: Vec<_> = list(&report["links"])
        .iter()
        .map(|link| number(&link["load_gbps"][usize::from(link["between"][0] != "f0")]) > 6.4)
        .collect();
    assert_eq!(
        (forth, &report["warnings"]),
        (vec![true, true], &json!([])),
        "each of two cables takes one input"
    );

    let cluster = project.clusters("ring.yaml");
    let way = |stream| {
        strings(&list(&cluster["ways"]).iter().find(|way| way["stream"] == stream).unwrap()["routers"])
    };
    assert_eq!(way("pairs_in")[..2], ["f0", "f1"]);
    assert_eq!(way("pairs_in2"), ["f0", "f3", "f2", "f1"]);
}

/// The two designs have the same names for their modules, types, macro and data file.
#[test]
fn a_pe_that_is_too_big_is_split_and_held_against_the_original_beside_its_namesake() {
    let project = Project::of_pes();
    for (folder, amount, settings) in [
        ("big", "10", "resources: {front: {lut: 100000}, back: {lut: 100000}}\nsafe: [front, back]"),
        ("small one", "200", "define: STEP=20000"),
    ] {
        project.write(&format!("{folder}/tandem.v"), fixture("cluster/tandem.v"));
        project.write(&format!("{folder}/offset.v"), fixture("cluster/offset.v"));
        project.write(&format!("{folder}/amount.hex"), amount);
        project.write(&format!("{folder}/kerf.yaml"), format!("format: 1\n{settings}\n"));
    }
    project.add("cluster/fifo_sides.v");
    project.edit("small one/offset.v", "s_tdata + amount", "2 * s_tdata + amount");
    project.describe_cluster(&[
        "board: pair",
        "hosts: {left: f0}",
        "pes: {big: {design: big, on: f0}, small: {design: small one, on: f1},",
        "      queue: {design: design, top: fifo_sides},",
        "      last: {design: design, top: offset, set: {amount: -2}}}",
        "routes: {main: {through: [queue, big, small, last]}}",
    ]);
    let cluster = project.clusters(".");
    assert_eq!(strings(&cluster["pes"][0]["fpgas"]), ["f0", "f1"]);
    assert_eq!(strings(&cluster["pes"][0]["cuts"]).len(), 1);
    let warnings = project.report().0["warnings"].to_string();
    assert!(
        warnings.contains("big is not whole on f0") && warnings.contains("without a measure"),
        "{warnings}"
    );

    let expected = |word: u64| 2 * (2 * (word + 0x10 + 1000) + 0x200) + 20_000 + 0xfffe;
    let run = project.kerf("host out words.cpp --stalls -- 1 5");
    run.exits(0).says(&format!("{} {} ", expected(1), expected(5))).says("gave 3 words, all equal");
    let timed = project.kerf(&format!("host out words.cpp --stalls -- 1 {}", 7777 - 0x10));
    timed.fails(1, &["the time is asked for", "word 2 of the PE big", "together:"]);

    std::fs::remove_file(project.path("small one/amount.hex")).unwrap();
    project.edit("big/tandem.v", "amount.hex", "tables/amount.hex");
    project.write("big/tables/amount.hex", "10");
    project.clusters(". --fill-missing");
    assert!(project.read("out/fpga/f1/missing-data.txt").contains("small.amount.hex"));
    project.write("small one/amount.hex", "0");

    let row = r#"conventions: [{valid: "{}_valid", stall: "{}_bp", data: ["{}"], with: ["{}_bp"]}]"#;
    project.edit("big/kerf.yaml", "resources:", &format!("{row}\nresources:"));
    project.kerf("cluster . --out out").fails(2, &["big must be cut", "the cluster's own port"]);
    project.edit(
        "small one/kerf.yaml",
        "define:",
        "resources: {back: {lut: 140000}, front: {lut: 9000}}\ndefine:",
    );
    project.kerf("cluster . --out out --board ring4").fails(2, &["different `conventions:`"]);

    project.write("big/kerf.yaml", "format: 1\nresources: {front: {lut: 200000}}\n");
    project.kerf("cluster . --out out").fails(3, &["front", "200"]);
}

#[test]
fn a_pe_with_frames_of_its_own_is_cut_by_their_traffic() {
    let project = Project::example("autoencoder");
    let cluster = project.clusters("design");
    let report = project.report();
    let cut = report.cut(strings(&cluster["pes"][0]["cuts"])[0]);
    assert_eq!(cut["traffic"], "measured");
    assert!(
        number(&cut["demand_gbps"]) < number(&cut["width"]) * number(&report.0["clock"]["mhz"]) / 2000.0,
        "{cut}"
    );
}
