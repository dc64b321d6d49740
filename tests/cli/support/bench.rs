//! Runs a bench from `fixtures/benches/` on the original design and on its drop-in, as a user would run theirs.

use std::process::Command;

use super::{Project, Run, fixture, snapshot};

/// The events that the bench printed for the original, and for `<top>_split`.
pub fn run_on_both(
    project: &Project,
    bench: &str,
    top: &str,
    parameters: &[(&str, usize)],
) -> [Vec<String>; 2] {
    run_text_on_both(project, &fixture(&format!("benches/{bench}.v")), top, parameters)
}

/// The same for a bench with the text `bench`.
pub fn run_text_on_both(
    project: &Project,
    bench: &str,
    top: &str,
    parameters: &[(&str, usize)],
) -> [Vec<String>; 2] {
    project.write("bench.v", bench);
    let simulate = |folder: &str, dut: &str, sources: &[String]| {
        let mut compile = Command::new("iverilog");
        compile.args(["-g2012", "-s", "bench", "-o", "../bench.vvp", &format!("-DDUT={dut}")]);
        compile.args(dut.ends_with("_split").then_some("-DSPLIT"));
        compile.args(parameters.iter().map(|(name, value)| format!("-Pbench.{name}={value}")));
        Run::of(compile.args(sources).arg("../bench.v").current_dir(project.path(folder))).exits(0);

        let run = Run::of(Command::new("vvp").args(["-n", "../bench.vvp"]).current_dir(project.path(folder)));
        run.exits(0).stdout.lines().filter_map(|line| line.strip_prefix("event ")).map(String::from).collect()
    };
    let files = snapshot(&project.path("design")).into_keys().map(|path| path.display().to_string());
    let originals: Vec<_> = files.filter(|name| name.ends_with(".v")).collect();
    [
        simulate("design", top, &originals),
        simulate("out", &format!("{top}_split"), &["-f".into(), "system/files.f".into()]),
    ]
}
