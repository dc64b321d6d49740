//! Diagnostics as values: the manual lists every code, and the JSON carries them.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use crate::support::{Graph, Project, list};

/// Each severity, what raises one in the code, and how the manual's headings for it begin.
const KINDS: [(&str, &str, &str); 3] = [
    ("note", "Diagnostic::note(", "Notes"),
    ("warning", "Diagnostic::warning(", "Warnings"),
    ("error", ".coded(", "Exit "),
];

fn raised(root: &Path) -> BTreeSet<(&'static str, String)> {
    let crates = root.read_dir().unwrap().map(|entry| entry.unwrap().path()).chain([root.to_owned()]);
    let sources = crates.map(|folder| folder.join("src")).filter(|folder| folder.is_dir());
    let mut codes = BTreeSet::new();
    for entry in sources.flat_map(walkdir::WalkDir::new).map(Result::unwrap) {
        if entry.path().extension().is_none_or(|found| found != "rs") {
            continue;
        }
        let text = std::fs::read_to_string(entry.path()).unwrap();
        let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        for (severity, call, _) in KINDS {
            for arguments in product.split(call).skip(1) {
                if let Some(literal) = arguments.trim_start().strip_prefix('"') {
                    codes.insert((severity, literal.split('"').next().unwrap().to_owned()));
                }
            }
        }
    }
    codes
}

fn listed(root: &Path) -> BTreeSet<(&'static str, String)> {
    let mut codes = BTreeSet::new();
    for section in std::fs::read_to_string(root.join("docs/errors.md")).unwrap().split("\n## ") {
        let Some(&(severity, ..)) = KINDS.iter().find(|kind| section.starts_with(kind.2)) else { continue };
        for row in section.lines().filter_map(|line| line.strip_prefix("| `")) {
            codes.insert((severity, row.split('`').next().unwrap().to_owned()));
        }
    }
    codes
}

#[test]
fn the_manual_lists_every_code_under_its_severity_and_no_other() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (raised, listed) = (raised(root), listed(root));
    assert!(raised.contains(&("error", "differs".to_owned())));
    let (missing, stale) = (Vec::from_iter(&raised - &listed), Vec::from_iter(&listed - &raised));
    assert!(missing.is_empty() && stale.is_empty(), "docs/errors.md lacks {missing:?}, and has {stale:?}");
}

fn coded<'a>(json: &'a Value, code: &str) -> &'a Value {
    let found = list(&json["diagnostics"]).iter().find(|diagnostic| diagnostic["code"] == code);
    found.unwrap_or_else(|| panic!("no {code} in {}", json["diagnostics"]))
}

#[test]
fn a_warning_is_a_value_and_a_text_in_the_report_and_the_inspection() {
    let project = Project::empty();
    let top = "module top(input clk, output reg q);\nwire w;\nalways @(posedge clk) q <= w;\nendmodule\n";
    project.write("design/top.v", top);
    for command in ["inspect design --json", "split design --sim none --json"] {
        let json: Value = serde_json::from_str(&project.kerf(command).exits(0).stdout).unwrap();
        let warning = coded(&json, "undriven-net");
        assert_eq!([&warning["severity"], &warning["place"]], ["warning", "design/top.v:2"]);
        let [message, help] = ["message", "help"].map(|key| warning[key].as_str().unwrap());
        assert!(!help.is_empty() && list(&json["warnings"]).contains(&format!("{message}; {help}").into()));
    }
}

#[test]
fn an_error_has_its_code_on_the_terminal_and_in_json() {
    let project = Project::graph(&Graph::chain(2, 8));
    project.split("--fpgas 3").fails(3, &["no-fit"]);
    let refusal = serde_json::from_str(&project.read("out/no-fit/report.json")).unwrap();
    assert_eq!(coded(&refusal, "no-fit")["severity"], "error");

    let project = Project::empty();
    project.write("design/top.v", "module top(input clk);\nabsent a(.clk(clk));\nendmodule\n");
    let run = project.kerf("split design --json");
    let json: Value = serde_json::from_str(&run.fails(2, &["missing-module"]).stdout).unwrap();
    assert_eq!([&json["failure"]["code"], &json["failure"]["place"]], ["missing-module", "design/top.v:2"]);
}
