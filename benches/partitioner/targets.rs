//! How time and memory grow with a netlist, and how often a tight problem is solved.

#[path = "../../partitioner/tests/engine/generated.rs"]
mod generated;
#[allow(dead_code)]
#[path = "../../partitioner/tests/engine/judge.rs"]
mod judge;

use std::time::Instant;

use kerf_partitioner::mincut;

/// The best of three, in seconds.
fn time(vertices: usize) -> f64 {
    let graph = generated::hypergraph(&vec![1; vertices], &generated::netlist(1, vertices));
    let run = |_| {
        let start = Instant::now();
        mincut::partition(&graph, &mincut::Settings::new(8)).expect("unit weights balance");
        start.elapsed().as_secs_f64()
    };
    (0..3).map(run).fold(f64::MAX, f64::min)
}

fn main() {
    let [small, large] = [100_000, 1_000_000].map(time);
    println!(
        "A million vertices in 8 parts take {:.1} times as long as 100,000 ({large:.2} s, {small:.2} s)",
        large / small
    );
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    println!("Peak memory: {}", peak.map_or("known only on Linux", str::trim));

    let is_solved = |seed: &u64| {
        let problem = generated::tight(*seed, 1000);
        judge::partition(&problem).is_ok_and(|solution| judge::audit(&problem, &solution).overload == 1.0)
    };
    let start = Instant::now();
    let solved = (0..100).filter(is_solved).count();
    println!(
        "{solved} of 100 planted problems of 1,000 blocks got a legal split, in {:.0?}",
        start.elapsed()
    );
}
