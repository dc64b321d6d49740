//! How fast `kerf inspect` is: as a generated top grows tenfold, and against Yosys on each design that is named.
//!
//! ```text
//! cargo bench --bench reading -- [FOLDER[=TOP]]...
//! ```

mod tops;
mod yosys;

use std::error::Error;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const RUNS: usize = 3;
const PATIENCE: Duration = Duration::from_secs(60);

fn main() -> Result<()> {
    // Cargo adds `--bench`.
    let designs: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    growth()?;
    if !designs.is_empty() {
        against_yosys(&designs);
    }
    Ok(())
}

fn growth() -> Result<()> {
    println!("{:<24} {:>9} {:>9} {:>7}", "Instances", "2,000", "20,000", "Ratio");
    for (name, top) in tops::ALL {
        let [small, large] = [2_000, 20_000].map(|instances| {
            let folder = tempfile::tempdir()?;
            std::fs::write(folder.path().join("top.v"), top(instances))?;
            std::fs::write(folder.path().join("cells.v"), tops::CELLS)?;
            inspect(folder.path(), Some("top"))
        });
        match (small?, large) {
            (small, Ok(large)) => println!("{name:<24} {small:>8.3}s {large:>8.3}s {:>7.1}", large / small),
            (small, Err(error)) => println!("{name:<24} {small:>8.3}s {error}"),
        }
    }
    Ok(())
}

fn against_yosys(designs: &[String]) {
    println!("\n{:<24} {:>9} {:>9} {:>7}", "Design", "Kerf", "Yosys", "Ratio");
    let mut ratios = Vec::new();
    for design in designs {
        let (folder, top) =
            design.rsplit_once('=').map_or((&**design, None), |(path, top)| (path, Some(top)));
        let folder = Path::new(folder);
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        match inspect(folder, top).and_then(|kerf| Ok((kerf, yosys::read(folder, top)?))) {
            Ok((kerf, yosys)) => {
                let ratio = kerf / yosys.seconds;
                let remark =
                    yosys.stop.as_ref().map(|why| format!("  not counted: {why}")).unwrap_or_default();
                println!("{name:<24} {kerf:>8.3}s {:>8.3}s {ratio:>7.2}{remark}", yosys.seconds);
                ratios.extend(yosys.stop.is_none().then_some(ratio));
            }
            Err(error) => println!("{name:<24} {error}"),
        }
    }
    if let Some(worst) = ratios.iter().copied().reduce(f64::max) {
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        println!(
            "Over {} of {} designs: geometric mean {mean:.2}, worst {worst:.2}",
            ratios.len(),
            designs.len()
        );
    }
}

/// The seconds that the quickest of a few runs takes.
fn inspect(folder: &Path, top: Option<&str>) -> Result<f64> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kerf"));
    command.arg("inspect").arg(folder).args(top.into_iter().flat_map(|top| ["--top", top]));
    let mut best = f64::INFINITY;
    for _ in 0..RUNS {
        let log = tempfile::NamedTempFile::new()?;
        let start = Instant::now();
        let mut child = command.stdout(Stdio::null()).stderr(log.reopen()?).spawn()?;
        let Some(status) = child.wait_timeout(PATIENCE)? else {
            child.kill()?;
            child.wait()?;
            return Err(format!("stopped after {PATIENCE:?}").into());
        };
        best = best.min(start.elapsed().as_secs_f64());
        if !status.success() {
            return Err(std::fs::read_to_string(log)?.lines().next().unwrap_or_default().into());
        }
    }
    Ok(best)
}
