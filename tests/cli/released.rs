//! The files of version 0.1.0, in `fixtures/released/`, still open whole.

use std::path::Path;

use kerf_constraints::{Board, ClusterFile, DesignFile, PlanFile};
use serde_json::{Value, json};

use crate::support::Project;

fn project() -> Project {
    let project = Project::empty();
    project.copy_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/released"), ".");
    project
}

fn parse(project: &Project, name: &str) -> Value {
    serde_yaml::from_str(&project.read(name)).unwrap()
}

/// The JSON pointer of each number, text, truth value and null in `value`.
fn leaves(value: &Value) -> Vec<String> {
    let parts: Vec<_> = match value {
        Value::Object(keys) => keys.iter().map(|(key, part)| (key.clone(), part)).collect(),
        Value::Array(items) => (0..).zip(items).map(|(index, part)| (format!("{index}"), part)).collect(),
        _ => return vec![String::new()],
    };
    let below = |(key, part): (String, _)| leaves(part).into_iter().map(move |rest| format!("/{key}{rest}"));
    parts.into_iter().flat_map(below).collect()
}

#[track_caller]
fn assert_holds_all_of(new: &Value, old: &Value) {
    for leaf in leaves(old) {
        let [new, old] = [new, old].map(|whole| whole.pointer(&leaf));
        // The last digit of a fraction depends on the parser.
        let numbers = new.and_then(Value::as_f64).zip(old.and_then(Value::as_f64));
        let is_near = numbers.is_some_and(|(new, old)| (new - old).abs() <= 1e-12 * old.abs());
        assert!(new == old || is_near, "{leaf} was {old:?}, and is {new:?}");
    }
}

#[test]
fn every_key_of_the_settings_is_still_read() {
    let project = project();
    for name in
        ["board.yaml", "ring.yaml", "mesh.yaml", "design/kerf.yaml", "cluster/cluster.yaml", "plan.yaml"]
    {
        let path = project.path(name);
        let read = || match name {
            "design/kerf.yaml" => DesignFile::read(&path).map(drop),
            "cluster/cluster.yaml" => ClusterFile::read(&path).map(drop),
            "plan.yaml" => PlanFile::read(&path).map(drop),
            _ => Board::load(name, &project.path("")).map(drop),
        };
        read().unwrap_or_else(|error| panic!("{name}: {error}"));

        // A key that is passed over would take any value.
        let whole = parse(&project, name);
        project.write(name, whole.to_string());
        read().unwrap_or_else(|error| panic!("{name} as JSON: {error}"));
        for leaf in leaves(&whole) {
            let mut spoilt = whole.clone();
            *spoilt.pointer_mut(&leaf).unwrap() = json!([[{"no": "value"}]]);
            project.write(name, spoilt.to_string());
            assert!(read().is_err(), "{leaf} of {name} is not read");
        }
    }
}

#[test]
fn the_design_board_and_plan_give_the_split_that_they_gave() {
    let project = project();
    let report = project.splits("--plan plan.yaml --allow-slowdown").0;
    let old = parse(&project, "report.json");
    for leaf in leaves(&old) {
        let is_setting = match Vec::from_iter(leaf.split('/'))[1..] {
            ["top" | "board" | "clock", ..] => true,
            ["fpgas", _, key, ..] => ["name", "part", "blocks", "limit"].contains(&key),
            ["cuts", _, key, ..] => {
                ["channel", "from", "to", "width", "route", "depth", "stripes"].contains(&key)
            }
            ["links", _, key, ..] => ["between", "capacity_gbps"].contains(&key),
            _ => false,
        };
        if is_setting {
            assert_holds_all_of(&json!(report.pointer(&leaf)), &json!(old.pointer(&leaf)));
        }
    }
    assert_holds_all_of(&parse(&project, "out/plan.yaml"), &parse(&project, "plan.yaml"));
    assert!(project.read("out/fpga/left/vendor/pins.xdc").contains("AF13"));
}

#[test]
fn the_cluster_file_gives_the_cluster_that_it_gave() {
    let project = project();
    project.kerf("cluster cluster --out out").exits(0);
    let expected = json!({
        "pes": [{"name": "first", "router": "f2"}, {"name": "second", "router": "f3", "holds": ["small", "large"]}],
        "ways": [{"route": "across", "routers": ["f1", "f2", "f2", "f3", "f3", "f0"], "ports": [1, 1, 2, 1, 2, 1]}],
    });
    assert_holds_all_of(&parse(&project, "out/cluster.json"), &expected);
    assert_eq!(project.report().0["clock"], parse(&project, "cluster/report.json")["clock"]);
}

#[test]
fn reports_open_with_every_value() {
    let project = project();
    for name in ["report.json", "no-fit.json", "cluster/report.json"] {
        let report = kerf::read_report(&project.path(name)).unwrap();
        assert_holds_all_of(&serde_json::to_value(&report).unwrap(), &parse(&project, name));
    }
    project.splits("");
    project.kerf("diff report.json out").exits(0).says("b.y");
}
