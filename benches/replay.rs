//! Times a replay of the timing model against the same split under Verilator.

use std::sync::Mutex;

/// The CPU time so far of the thread that has this folder in Linux's `/proc`.
fn cpu_seconds(thread: &str) -> Option<f64> {
    let figures = std::fs::read_to_string(format!("/proc/{thread}/schedstat")).ok()?;
    Some(figures.split(' ').next()?.parse::<f64>().ok()? / 1e9)
}

/// The example moves ten words in each cycle, so the longest run has 100 million transfers.
fn main() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    kerf::example("chain", &path("design")).unwrap();
    let mut options = kerf::SplitOptions::new(path("design"));
    (options.out, options.fpgas) = (path("out"), Some(4));
    std::fs::write(path("design/kerf.yaml"), "format: 1\nstimulus: {starts: 4000}\n").unwrap();
    // A simulator's progress is reported by the thread that started it.
    let simulated = Mutex::new(0.0);
    let progress = |step: &str, _| {
        let child = std::fs::read_to_string("/proc/thread-self/children").unwrap_or_default();
        if let Some(seconds) = cpu_seconds(child.trim()).filter(|_| step == "Simulating the split") {
            *simulated.lock().unwrap() = seconds;
        }
    };
    let cycles = kerf::split(&options, &progress).unwrap().report.simulation.split.cycles.unwrap();
    let simulated = simulated.into_inner().unwrap();
    println!("RTL: {cycles} cycles in {simulated:.2} s");

    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let [short, long] = [(4000, 20), (40_000, 2)].map(|(starts, replays)| {
        let mut options = kerf::SimulateOptions::new(path("out"));
        (options.starts, options.sweep.depth_scale) = (Some(starts), vec![1.0; replays]);
        let (now, begun) = (|| cpu_seconds("thread-self").unwrap(), Mutex::new(0.0));
        let (sweep, ended) =
            pool.install(|| (kerf::sweep(&options, &|_, _| *begun.lock().unwrap() = now()).unwrap(), now()));
        let each = (ended - begun.into_inner().unwrap()) / replays as f64;
        println!("replay: {} cycles in {each:.3} s", sweep.points[0].cycles.unwrap());
        each
    });
    println!(
        "{:.0} times as fast; ten times the cycles take {:.1} times as long",
        simulated / short,
        long / short
    );
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    println!("{}", status.lines().find(|line| line.starts_with("VmHWM")).unwrap());
}
