//! Random synchronous netlists, cut at random: every copy of every register is the original's in every design cycle.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::process::Command;

use rayon::prelude::*;

use crate::support::netlist::Netlist;
use crate::support::{Project, Run, fixture};

/// Short links, so that Icarus gets through a design cycle soon.
const BOARD: &str = "format: 1\ntopology: ring\ncount: COUNT\nevery_fpga: {part: xc7k325t}\n\
                     every_link: {lanes: 1, line_rate: 7.8125 Gb/s, latency: 20 ns}\n";
const FAULTS: [&str; 3] = ["-DKERF_BIT_ERRORS=2e-4", "-DKERF_BEAT_LOSS=1e-3", "-DKERF_PPM=30000"];

/// The path in the drop-in of each island that has the register `path`.
fn islands_with(project: &Project, path: &str) -> Vec<String> {
    let name = path.split(['.', '[']).next().unwrap();
    let mut found = Vec::new();
    for fpga in project.report().fpga_names() {
        for module in project.read(&format!("out/fpga/{fpga}/top_{fpga}.v")).split("\nmodule ").skip(1) {
            let island = module.split(' ').next().unwrap().strip_prefix(&format!("top_{fpga}_"));
            let has_it =
                [format!("reg [7:0] {name} "), format!(" {name} (")].iter().any(|text| module.contains(text));
            found.extend(island.filter(|_| has_it).map(|island| format!("dut.kerf_fpga_{fpga}.{island}")));
        }
    }
    assert!(!found.is_empty(), "no island has {path}");
    found
}

/// The lines that the bench prints, and how often. Each probe is a register, the scope that has it, and its clock there.
fn events(
    project: &Project,
    probes: &[(&String, String, &str)],
    arguments: &[&str],
) -> BTreeMap<String, usize> {
    let mut bench = fixture("benches/registers.v")
        .replace("    always #5", &format!("    wire [{}:0] have_ended;\n    always #5", probes.len()));
    bench += &format!("    assign have_ended[{}] = 1;\n", probes.len());
    for (number, (register, scope, clock)) in probes.iter().enumerate() {
        let _ = writeln!(
            bench,
            "    integer cycle{number} = 0;\n    assign have_ended[{number}] = cycle{number} == CYCLES;\n    \
             always @(posedge {scope}.{clock}) if (cycle{number} < CYCLES) begin\n        \
             $display(\"event {register} %0d %h\", cycle{number}, {scope}.{register});\n        \
             cycle{number} <= cycle{number} + 1;\n    end"
        );
    }
    project.write("bench.v", bench + "endmodule\n");
    let mut compile = Command::new("iverilog");
    Run::of(
        compile
            .args(["-g2012", "-s", "bench", "-o", "../bench.vvp", "../bench.v"])
            .args(arguments)
            .current_dir(project.path("out")),
    )
    .exits(0);
    let mut counts = BTreeMap::new();
    for line in Run::of(Command::new("vvp").arg("-n").arg(project.path("bench.vvp"))).exits(0).stdout.lines()
    {
        line.strip_prefix("event ")
            .into_iter()
            .for_each(|event| *counts.entry(event.to_owned()).or_default() += 1);
    }
    counts
}

/// Splits the netlist of `seed`, has `sabotage` change the result, and runs both. Returns the method, or the first difference.
fn trial(seed: u64, sabotage: impl Fn(&Project)) -> Result<String, String> {
    let (netlist, project) = (Netlist::random(seed), Project::empty());
    project.write("design/top.v", &netlist.verilog);
    project.write("board.yaml", BOARD.replace("COUNT", &netlist.fpgas.to_string()));
    project.configure(&[&netlist.places]);
    let method =
        project.splits("--top top --board board.yaml --allow-slowdown --clock 60MHz").method().to_owned();
    sabotage(&project);

    let unsplit: Vec<_> =
        netlist.registers.iter().map(|register| (register, "dut".to_owned(), "clk")).collect();
    let copies = netlist.registers.iter().flat_map(|register| {
        islands_with(&project, register).into_iter().map(move |island| (register, island, "kerf_clk"))
    });
    let (copies, own_seed): (Vec<_>, _) = (copies.collect(), format!("-DKERF_SEED={seed}"));
    let mut expected = events(&project, &unsplit, &["../design/top.v"]);
    for (event, count) in &mut expected {
        *count *= copies.iter().filter(|copy| event.split(' ').next() == Some(copy.0)).count().max(1);
    }
    let found =
        events(&project, &copies, &[&FAULTS[..], &["-DSPLIT", &own_seed, "-f", "system/files.f"]].concat());
    let all = BTreeSet::from_iter(expected.keys().chain(found.keys()));
    match all.into_iter().find(|&event| expected.get(event) != found.get(event)) {
        Some(event) => Err(format!(
            "seed {seed}: `{event}` {:?} times unsplit, and {:?} split",
            expected.get(event),
            found.get(event)
        )),
        None => Ok(method),
    }
}

fn check(seeds: std::ops::Range<u64>) {
    let methods: Vec<_> = seeds.into_par_iter().map(|seed| trial(seed, |_| ()).unwrap()).collect();
    for method in ["feed-forward", "lockstep"] {
        let count = methods.iter().filter(|&found| found == method).count();
        println!("{count} of {} netlists: {method}", methods.len());
        assert!(count > 0);
    }
}

#[test]
fn every_register_agrees_in_every_design_cycle() {
    check(0..16);
}

#[test]
#[ignore = "takes ten minutes"]
fn every_register_agrees_in_five_hundred_netlists() {
    check(0..500);
}

/// Some of the first netlists must show it if `old` becomes `new` in each `file` of the split.
fn is_caught(file: &str, old: &str, new: &str) -> bool {
    let sabotage = |project: &Project| {
        let listed = project.read("out/system/files.f");
        let path = listed.lines().find(|line| line.ends_with(file)).unwrap();
        project.edit(&format!("out/{path}"), old, new);
    };
    (0..4).any(|seed| trial(seed, sabotage).is_err())
}

#[test]
fn a_broken_gate_is_caught() {
    assert!(is_caught("kerf_clock_gate.v", "is_open <= enable", "is_open <= enable || is_open"));
}

#[test]
fn a_broken_mask_is_caught() {
    assert!(is_caught("top_f0.v", " && kerf_output_enable", ""));
    assert!(is_caught("top_f0.v", "_inner[0] && (kerf_inputs_fire && ", "_inner[0] && (1'b1 && "));
}
