//! Times the structural check of output folders against Yosys's own reading of their designs, in CPU time.

use std::path::Path;
use std::process::{Command, Stdio};

/// Short runs are repeated for this long, since Linux counts CPU time in hundredths of a second.
const LEAST_SECONDS: f64 = 1.0;

/// The CPU time so far of this process and of the programs that it has run.
fn cpu_seconds() -> f64 {
    let figures = std::fs::read_to_string("/proc/self/stat").unwrap();
    let times = figures.rsplit_once(") ").unwrap().1.split(' ').skip(11).take(4);
    times.map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>() / 100.0
}

/// None if `work` fails.
fn time(work: impl Fn() -> bool) -> Option<f64> {
    let (begun, mut runs) = (cpu_seconds(), 0.0);
    while cpu_seconds() - begun < LEAST_SECONDS {
        work().then_some(())?;
        runs += 1.0;
    }
    Some((cpu_seconds() - begun) / runs)
}

/// Has Yosys parse the original in `folder`, and then run `script`. It is stopped after two minutes.
fn read(folder: &Path, script: &str) -> bool {
    let list = std::fs::read_to_string(folder.join("sim/original/files.f")).unwrap();
    let files = list.replace("+incdir+", "-I").replace('\n', " ");
    let mut yosys = Command::new("prlimit");
    yosys.args([
        "--cpu=120",
        "--as=6000000000",
        "yosys",
        "-q",
        "-p",
        &format!("read_verilog -sv -defer {files}; {script}"),
    ]);
    yosys.current_dir(folder).stderr(Stdio::null()).status().unwrap().success()
}

fn main() {
    println!("{:28} {:>9} {:>9} {:>9}", "", "check, s", "/ parse", "/ read");
    let mut ratios = [Vec::new(), Vec::new()];
    for folder in std::env::args().skip(1).filter(|argument| !argument.starts_with("--")) {
        let (folder, is_equal) =
            (Path::new(&folder), |checked: kerf::Checked| checked.structure.equal == Some(true));
        let name = folder.file_name().unwrap().to_string_lossy();
        let Some(own) = time(|| is_equal(kerf::check(folder, &|_, _| ()).unwrap())) else {
            println!("{name:28} is not found equal");
            continue;
        };
        print!("{name:28} {own:9.2}");
        let elaborate = format!("hierarchy -top {}", kerf::read_report(folder).unwrap().top);
        for (script, ratios) in ["", &elaborate].into_iter().zip(&mut ratios) {
            let ratio = time(|| read(folder, script)).map(|seconds| own / seconds);
            print!(" {:>9}", ratio.map_or("-".to_owned(), |ratio| format!("{ratio:.2}")));
            ratios.extend(ratio);
        }
        println!();
    }
    for (what, ratios) in ["parse", "read"].into_iter().zip(ratios) {
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        let worst = ratios.iter().copied().fold(0.0, f64::max);
        println!("/ {what}: geometric mean {mean:.2}, worst {worst:.2}, over {} designs", ratios.len());
    }
}
