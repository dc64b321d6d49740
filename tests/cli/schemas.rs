//! The JSON Schemas, against a validator and against Kerf's own readers.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Graph, Project, Run, strings};

fn schema(project: &Project, name: &str) -> Value {
    serde_json::from_str(&project.kerf(&format!("schema {name}")).exits(0).stdout).unwrap()
}

fn validate(project: &Project, schema: &Value, documents: &[Value]) -> Run {
    project.write("schema.json", schema.to_string());
    let mut command = Command::new("jsonschema");
    for (index, document) in documents.iter().enumerate() {
        project.write(&format!("{index}.json"), document.to_string());
        command.arg(format!("--instance={index}.json"));
    }
    Run::of(command.arg("schema.json").current_dir(project.path("")))
}

/// Forbids every key that `schema` does not name.
fn close(schema: &mut Value) {
    if schema.get("properties").is_some() {
        schema["additionalProperties"] = false.into();
    }
    schema
        .get_mut("definitions")
        .and_then(Value::as_object_mut)
        .into_iter()
        .flatten()
        .for_each(|(_, inner)| close(inner));
}

#[test]
fn reports_have_only_the_keys_of_their_schema() {
    let project = Project::graph(&Graph::chain(2, 8));
    project.configure(&["stimulus: {words: 20}"]);
    let mut report = project.splits_equal("--fpgas 2").0;
    project.split("--fpgas 3").exits(3);
    let refusal = serde_json::from_str(&project.read("out/no-fit/report.json")).unwrap();
    let mut schema = schema(&project, "report");
    close(&mut schema);
    validate(&project, &schema, &[report.clone(), refusal]).exits(0);
    report["cuts"][0]["width"] = "wide".into();
    validate(&project, &schema, &[report]).fails(1, &["wide"]);
}

#[test]
fn presets_and_the_manuals_files_are_valid() {
    let project = Project::empty();
    let parse = |yaml: &str| serde_yaml::from_str::<Value>(yaml).unwrap();
    let blocks = crate::manual::blocks("yaml").into_iter().filter(|(_, yaml)| yaml.starts_with("format: 1"));
    let files = blocks.map(|(_, yaml)| parse(&yaml)).filter(|file| file.get("channels").is_none());
    let (mut clusters, files): (Vec<_>, Vec<_>) = files.partition(|file| file.get("routes").is_some());
    clusters.push(parse(&crate::support::fixture("cluster/ring.yaml")));
    validate(&project, &schema(&project, "cluster"), &clusters).exits(0);
    let (mut boards, mut designs): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|file| file.get("fpgas").or(file.get("topology")).is_some());
    assert!(!boards.is_empty() && !designs.is_empty());
    designs.push(json!({"format": 1, "define": {"WIDTH": 8, "FAST": true}, "parameters": {"LANES": 4}}));
    boards.extend(kerf_constraints::presets().iter().map(|preset| parse(preset.yaml)));
    validate(&project, &schema(&project, "board"), &boards).exits(0);
    validate(&project, &schema(&project, "design"), &designs).exits(0);
    let wrong = json!({"format": 1, "stimulus": {"starts": 0}});
    validate(&project, &schema(&project, "design"), &[wrong]).fails(1, &["minimum"]);
}

/// For each map of fixed keys in `schema`: a document with an unknown key there, and the keys that the schema has.
fn probes(schema: &Value) -> Vec<(Value, BTreeSet<&str>)> {
    let within = |inner, wrap: &dyn Fn(Value) -> Value| -> Vec<_> {
        probes(inner).into_iter().map(|(document, keys)| (wrap(document), keys)).collect()
    };
    let mut all = Vec::new();
    if let Some(keys) = schema["properties"].as_object() {
        all.push((json!({"zzzzzzzzzz": 1}), keys.keys().map(String::as_str).collect()));
        // What a reader needs before it comes to the key that is tried.
        let needed = |key: &str| match key {
            "refclk" => json!({"site": "GTYE4_CHANNEL_X0Y0", "rx": ["A1"], "tx": ["A2"]}),
            _ if keys.contains_key("part") && keys.contains_key("name") => {
                json!({"name": "f0", "part": "xcku040"})
            }
            _ if keys.contains_key("part") => json!({"part": "xcku040"}),
            _ if keys.contains_key("topology") => {
                json!({"topology": "line", "count": 1, "every_fpga": {"part": "xcku040"}})
            }
            _ => json!({}),
        };
        for (key, inner) in keys {
            all.extend(within(inner, &|document| {
                let mut map = needed(key);
                map[key] = document;
                map
            }));
        }
    }
    all.extend(
        schema.get("items").into_iter().flat_map(|inner| within(inner, &|document| json!([document]))),
    );
    let named = schema.get("additionalProperties").into_iter();
    all.extend(named.flat_map(|inner| within(inner, &|document| json!({"any": document}))));
    all
}

#[test]
fn the_yaml_schemas_have_the_keys_and_parts_that_kerf_knows() {
    let project = Project::graph(&Graph::chain(2, 8));
    let choices = |run: Run| -> BTreeSet<String> {
        let help = run.fails(2, &["use one of: "]).stderr.split_once("use one of: ").unwrap().1;
        let unfolded = help.replace(",\n", ", ");
        unfolded.lines().next().unwrap().split(',').map(|choice| choice.trim().to_owned()).collect()
    };
    let board = schema(&project, "board");
    project.write("board.yaml", "format: 1\nfpgas: [{name: f0, part: zzzzzzzzzz}]\n");
    let parts = strings(&board["properties"]["every_fpga"]["properties"]["part"]["examples"]);
    assert!(choices(project.split("--board board.yaml")).iter().eq(&BTreeSet::from_iter(parts)));

    for (schema, file) in [(board, "board.yaml"), (schema(&project, "design"), "design/kerf.yaml")] {
        for (mut document, keys) in probes(&schema) {
            document["format"] = 1.into();
            project.write(file, document.to_string());
            let known = choices(project.split("--board board.yaml"));
            assert!(known.iter().eq(&keys), "at {document}, Kerf knows {known:?} and the schema {keys:?}");
        }
    }
}
