//! A temporary working folder with a design in it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use tempfile::TempDir;
use walkdir::WalkDir;

use super::vouched::vouched_in;
use super::{Graph, Inspection, Plan, Report, Run, graph_verilog};

/// The text of a file under `tests/fixtures/`.
pub fn fixture(name: &str) -> String {
    read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name))
}

/// Every file under `folder`, by relative path.
pub fn snapshot(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let files = WalkDir::new(folder).into_iter().map(Result::unwrap).filter(|entry| entry.path().is_file());
    files
        .map(|file| (file.path().strip_prefix(folder).unwrap().into(), fs::read(file.path()).unwrap()))
        .collect()
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()))
}

/// Kerf runs in this folder, on the design in `design/`, and writes to `out/`. All paths are relative to it.
pub struct Project {
    root: TempDir,
    /// What its `kerf.yaml` has under `safe:`, unless a test says otherwise.
    vouched: Mutex<Vec<String>>,
}

impl Project {
    pub fn empty() -> Self {
        Self::with_prefix("kerf-test-")
    }

    /// An empty project whose folder name begins with `prefix`.
    pub fn with_prefix(prefix: &str) -> Self {
        Self { root: TempDir::with_prefix(prefix).unwrap(), vouched: Mutex::default() }
    }

    /// A copy of one of `designs/`.
    pub fn example(name: &str) -> Self {
        let project = Self::empty();
        project.copy_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("designs").join(name), "design");
        project
    }

    /// A design made of the named fixtures.
    pub fn of(fixtures: &[&str]) -> Self {
        let project = Self::empty();
        fixtures.iter().for_each(|name| project.add(name));
        project
    }

    /// A design that is the one file `verilog`.
    pub fn of_text(verilog: &str) -> Self {
        let project = Self::empty();
        project.write("design/top.v", verilog);
        project
    }

    /// `head`, `middle` and `tail` in a row, where the fixture `middle` defines the module of that name.
    pub fn sandwich(middle: &str) -> Self {
        Self::of(&["tops/sandwich.v", "cells/stage.v", middle])
    }

    /// The graph as Verilog, with `top` as its top and `node_<name>` as each node's module.
    pub fn graph(graph: &Graph) -> Self {
        let project = Self::empty();
        for (module, text) in graph_verilog::modules(graph) {
            project.write(&format!("design/{module}.v"), text);
        }
        project
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.path().join(path)
    }

    pub fn read(&self, path: &str) -> String {
        read(&self.path(path))
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn copy_in(&self, folder: &Path, to: &str) {
        for (path, bytes) in snapshot(folder) {
            self.write(&format!("{to}/{}", path.display()), bytes);
        }
    }

    /// Adds a fixture to the design, under its file name.
    pub fn add(&self, name: &str) {
        self.write(&format!("design/{}", name.rsplit('/').next().unwrap()), fixture(name));
        if let Some(blocks) = vouched_in(name) {
            self.vouch(blocks);
        }
    }

    /// Puts `blocks` under `safe:`, in a `kerf.yaml` with nothing else and in each later one.
    pub fn vouch(&self, blocks: &str) {
        self.vouched.lock().unwrap().push(blocks.to_owned());
        self.configure(&[]);
    }

    /// Replaces the first `old` in a file.
    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} does not hold {old:?}");
        self.write(path, text.replacen(old, new, 1));
    }

    /// Defines a macro at the head of a Verilog file.
    pub fn define(&self, path: &str, name: &str) {
        self.write(path, format!("`define {name}\n{}", self.read(path)));
    }

    /// Writes the design's `kerf.yaml`, with these keys after `format`.
    pub fn configure(&self, keys: &[&str]) {
        let (mut text, vouched) = (format!("format: 1\n{}\n", keys.join("\n")), self.vouched.lock().unwrap());
        if !vouched.is_empty() && !text.contains("\nsafe:") {
            text += &format!("safe: [{}]\n", vouched.join(", "));
        }
        self.write("design/kerf.yaml", text);
    }

    /// Writes words as a hex stimulus file.
    pub fn write_words(&self, path: &str, words: &[u64]) {
        self.write(path, words.iter().map(|word| format!("{word:x}\n")).collect::<String>());
    }

    /// A command for `kerf`, with `arguments` split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kerf"));
        command.current_dir(self.root.path()).args(arguments.split_whitespace());
        command.env("KERF_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command
    }

    pub fn kerf(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// Splits without simulating.
    pub fn split(&self, flags: &str) -> Run {
        self.kerf(&format!("split design --out out --sim none {flags}"))
    }

    /// Splits and compares under Icarus.
    pub fn compare(&self, flags: &str) -> Run {
        self.kerf(&format!("split design --out out --simulator icarus {flags}"))
    }

    /// Splits without simulating, which must succeed.
    #[track_caller]
    pub fn splits(&self, flags: &str) -> Report {
        self.split(flags).exits(0);
        self.report()
    }

    /// Splits and compares under Icarus, which must find a real split equal to the original.
    #[track_caller]
    pub fn splits_equal(&self, flags: &str) -> Report {
        self.compare(flags).exits(0);
        let report = self.report();
        report.assert_equal();
        report
    }

    #[track_caller]
    pub fn inspect(&self) -> Inspection {
        Inspection(serde_json::from_str(&self.kerf("inspect design --json").exits(0).stdout).unwrap())
    }

    pub fn report(&self) -> Report {
        Report(serde_json::from_str(&self.read("out/report.json")).unwrap())
    }

    pub fn plan(&self) -> Plan {
        Plan(serde_yaml::from_str(&self.read("out/plan.yaml")).unwrap())
    }

    /// The words that left `port`, which must be the same in all three runs of the last comparison.
    #[track_caller]
    pub fn output(&self, port: &str) -> Vec<u64> {
        let unsplit = self.output_of("unsplit", port);
        for run in ["split", "split_stalled"] {
            assert_eq!(self.output_of(run, port), unsplit, "{port} in the run {run}");
        }
        unsplit
    }

    pub fn output_of(&self, run: &str, port: &str) -> Vec<u64> {
        let parse = |word| u64::from_str_radix(word, 16).unwrap_or_else(|_| panic!("{port} gave {word:?}"));
        self.read(&format!("out/sim/{run}/{port}.hex")).lines().map(parse).collect()
    }
}
