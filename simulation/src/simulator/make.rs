//! Compiles the C++ that Verilator writes, in fewer files and with no more optimisation than the runs will repay.

use std::fs;
use std::io::Result;
use std::path::Path;
use std::process::Command;

/// Verilator's headers take about as long to compile as this much of its code, and are compiled for each file.
const LEAST_BYTES: u64 = 1 << 20;
/// The compiler's memory grows with a file.
const MOST_BYTES: u64 = 6 << 20;

/// Newer versions of Verilator draw each `x` in the text at random, whatever `+verilator+rand+reset` says. Kerf needs
/// them all 0 in one run and all 1 in another, so it has them made as the start values of registers are.
const UNKNOWNS_AS_TOLD: &str = "\
#define VL_RAND_RESET_ASSIGN_I VL_RAND_RESET_I
#define VL_RAND_RESET_ASSIGN_Q VL_RAND_RESET_Q
#define VL_RAND_RESET_ASSIGN_W VL_RAND_RESET_W
#define VL_SCOPED_RAND_RESET_ASSIGN_I VL_SCOPED_RAND_RESET_I
#define VL_SCOPED_RAND_RESET_ASSIGN_Q VL_SCOPED_RAND_RESET_Q
#define VL_SCOPED_RAND_RESET_ASSIGN_W VL_SCOPED_RAND_RESET_W
";

/// The compiler's flag for a program that will simulate about `cycles` cycles in all. Compiling and running both
/// take time in proportion to the design, so its size does not matter.
pub(crate) fn optimisation(cycles: Option<u64>) -> &'static str {
    match cycles {
        Some(..250_000) => "-O0",
        None | Some(..900_000) => "-Og",
        _ => "-O1",
    }
}

/// The command that makes the program `top` in `build`, which Verilator has filled. `earlier` is the folder of
/// another program, whose copy of Verilator's own library is taken as it is.
pub(crate) fn command(
    build: &Path,
    top: &str,
    cycles: Option<u64>,
    earlier: Option<&Path>,
) -> Result<Command> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let lists = fs::read_to_string(build.join(format!("V{top}_classes.mk")))?;
    let mut make = Command::new("make");
    make.current_dir(build).args([
        "-f",
        &format!("V{top}.mk"),
        &format!("-j{cores}"),
        "VM_PARALLEL_BUILDS=1",
    ]);
    make.args(["OPT_GLOBAL=-O1", &format!("OPT_FAST={}", optimisation(cycles))]);
    for speed in ["FAST", "SLOW"] {
        let names = ["CLASSES", "SUPPORT"].map(|kind| listed(&lists, &format!("VM_{kind}_{speed}"))).concat();
        let groups = gather(build, &speed.to_lowercase(), &names, cores as u64)?;
        make.args([format!("VM_CLASSES_{speed}={}", groups.join(" ")), format!("VM_SUPPORT_{speed}=")]);
    }
    for name in listed(&lists, "VM_GLOBAL_FAST").iter().map(|name| format!("{name}.o")) {
        if let Some(object) = earlier.map(|folder| folder.join(&name)).filter(|object| object.exists()) {
            fs::copy(object, build.join(&name))?;
            make.arg(format!("--old-file={name}"));
        }
    }
    Ok(make)
}

/// The words that a makefile adds to `variable`, one on each line.
fn listed<'a>(makefile: &'a str, variable: &str) -> Vec<&'a str> {
    let lines = makefile.lines().skip_while(|line| line.split(' ').next() != Some(variable)).skip(1);
    lines
        .take_while(|line| line.starts_with([' ', '\t']))
        .filter_map(|line| line.split_whitespace().next())
        .collect()
}

/// Writes files that include the sources `names` between them, and returns their names.
fn gather(build: &Path, stem: &str, names: &[&str], cores: u64) -> Result<Vec<String>> {
    let size = |name| Ok(build.join(format!("{name}.cpp")).metadata()?.len());
    let sizes = names.iter().map(size).collect::<Result<Vec<_>>>()?;
    let total: u64 = sizes.iter().sum();
    let count = (total / LEAST_BYTES).clamp(1, cores).max(total.div_ceil(MOST_BYTES));
    let mut groups = vec![(0, UNKNOWNS_AS_TOLD.to_owned()); count as usize];
    for (name, size) in names.iter().zip(sizes) {
        if let Some((bytes, text)) = groups.iter_mut().min_by_key(|(bytes, _)| *bytes) {
            *bytes += size;
            *text += &format!("#include \"{name}.cpp\"\n");
        }
    }
    let write = |(index, (_, text))| {
        let name = format!("kerf_{stem}{index}");
        fs::write(build.join(format!("{name}.cpp")), text).map(|()| name)
    };
    groups.into_iter().enumerate().map(write).collect()
}
