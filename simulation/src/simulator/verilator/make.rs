//! Compiles the C++ that Verilator writes, in fewer files and with no more optimisation than the runs will repay.

use std::collections::BTreeSet;
use std::fs;
use std::io::Result;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use super::wrappers::HEADER;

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

/// The object with Verilator's own library.
pub(super) const LIBRARY: &str = "kerf_library.o";

/// The compiler's flag. Compiling and running both take time in proportion to the design, so its size does not matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Optimisation(&'static str);

impl Optimisation {
    const NONE: Self = Self("-O0");
    pub const MOST: Self = Self("-O1");

    /// For a program that will simulate about `cycles` cycles in all.
    pub fn of(cycles: Option<u64>) -> Self {
        match cycles {
            Some(..80_000) => Self::NONE,
            None | Some(..3_000_000) => Self("-Og"),
            _ => Self::MOST,
        }
    }

    /// For code that the split will run too, if the unsplit design takes `cycles`.
    pub fn of_blocks(cycles: Option<u64>) -> Self {
        Self::of(cycles.map(|cycles| cycles.saturating_mul(2)))
    }

    /// Whether code that was compiled so is worth compiling again, if `wanted` suits the runs.
    pub fn is_far_below(self, wanted: Self) -> bool {
        (self, wanted) == (Self::NONE, Self::MOST)
    }
}

/// C++ files in one folder, each with its size and without its extension.
pub(super) struct Sources {
    folder: PathBuf,
    /// A model whose makefile knows the compiler and its flags.
    model: String,
    /// Those that run in each cycle, and those that run once.
    fast: Vec<(String, u64)>,
    slow: Vec<(String, u64)>,
}

impl Sources {
    /// Those that Verilator has written for `model`.
    pub fn read(folder: &Path, model: &str) -> Result<Self> {
        let lists = fs::read_to_string(folder.join(format!("{model}_classes.mk")))?;
        let sized = |speed| {
            let names =
                ["CLASSES", "SUPPORT"].map(|kind| listed(&lists, &format!("VM_{kind}_{speed}"))).concat();
            let size =
                |name: &str| Ok((name.to_owned(), folder.join(format!("{name}.cpp")).metadata()?.len()));
            names.into_iter().map(size).collect::<Result<Vec<_>>>()
        };

        Ok(Self { folder: folder.into(), model: model.into(), fast: sized("FAST")?, slow: sized("SLOW")? })
    }

    pub fn with(mut self, other: Self) -> Self {
        self.fast.extend(other.fast);
        self.slow.extend(other.slow);
        self
    }

    pub fn add(&mut self, name: &str, text: &str) -> Result<()> {
        self.fast.push((name.to_owned(), text.len() as u64));
        fs::write(self.folder.join(format!("{name}.cpp")), text)
    }

    /// The size of the functions that hold the design's logic, and not Verilator's scheduling.
    pub fn logic_bytes(&self) -> Result<usize> {
        let is_logic = |function: &&str| {
            function.lines().find(|line| line.ends_with('{')).is_some_and(|head| head.contains("___nba_"))
        };
        let bytes = |(name, _): &(String, u64)| {
            let text = fs::read_to_string(self.folder.join(format!("{name}.cpp")))?;
            Ok(text.split("\n}\n").filter(is_logic).map(str::len).sum::<usize>())
        };
        self.fast.iter().map(bytes).sum()
    }

    pub fn slow_texts(&self) -> impl Iterator<Item = Result<String>> {
        self.slow.iter().map(|(name, _)| fs::read_to_string(self.folder.join(format!("{name}.cpp"))))
    }

    /// Writes files that include `files` between them, and returns their names.
    fn gather(&self, stem: &str, files: &[(String, u64)]) -> Result<Vec<String>> {
        let total: u64 = files.iter().map(|file| file.1).sum();
        let count = (total / LEAST_BYTES).clamp(1, cores() as u64).max(total.div_ceil(MOST_BYTES));
        let mut groups = vec![(0, [UNKNOWNS_AS_TOLD, HEADER].concat()); files.len().min(count as usize)];
        let mut files = Vec::from_iter(files);
        files.sort_by_key(|(name, size)| (std::cmp::Reverse(size), name));
        for (name, size) in files {
            if let Some((bytes, text)) = groups.iter_mut().min_by_key(|(bytes, _)| *bytes) {
                *bytes += size;
                *text += &include(name);
            }
        }
        let write = |(index, (_, text))| {
            let name = format!("{}_{stem}{index}", self.model);
            fs::write(self.folder.join(format!("{name}.cpp")), text).map(|()| name)
        };
        groups.into_iter().enumerate().map(write).collect()
    }
}

/// What `model` in `folder` needs of Verilator's own library, as the text of one C++ file.
pub(super) fn library(folder: &Path, model: &str) -> Result<String> {
    let lists = fs::read_to_string(folder.join(format!("{model}_classes.mk")))?;
    Ok(listed(&lists, "VM_GLOBAL_FAST").into_iter().map(include).collect())
}

/// The object files in `folder`, by name.
pub(super) fn objects_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<BTreeSet<_>>>()?;
    Ok(files.into_iter().filter(|file| file.extension() == Some("o".as_ref())).collect())
}

/// Newer versions of Verilator let a file have the headers of only one model, unless told.
fn include(name: &str) -> String {
    format!("#undef VL_PCH_INCLUDED\n#include \"{name}.cpp\"\n")
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// A run of `make` on a makefile that Verilator has written.
pub(super) struct Make {
    folder: PathBuf,
    arguments: Vec<String>,
    targets: Vec<String>,
}

impl Make {
    fn new(folder: &Path, model: &str) -> Self {
        let arguments = vec!["-f".to_owned(), format!("{model}.mk"), format!("-j{}", cores())];
        Self { folder: folder.into(), arguments, targets: Vec::new() }
    }

    pub fn objects(mut sources: Sources, optimisation: Optimisation) -> Result<Self> {
        if optimisation == Optimisation::NONE {
            sources.fast.append(&mut sources.slow);
        }
        let (fast, slow) = (sources.gather("fast", &sources.fast)?, sources.gather("slow", &sources.slow)?);
        let mut make = Self::new(&sources.folder, &sources.model);
        make.arguments
            .extend(["VM_PARALLEL_BUILDS=1", "VM_SUPPORT_FAST=", "VM_SUPPORT_SLOW="].map(String::from));
        make.arguments.push(format!("OPT_FAST={}", optimisation.0));
        make.arguments.extend(
            [("FAST", &fast), ("SLOW", &slow)]
                .map(|(speed, names)| format!("VM_CLASSES_{speed}={}", names.join(" "))),
        );
        make.targets = fast.iter().chain(&slow).map(|name| format!("{name}.o")).collect();
        Ok(make)
    }

    /// Has it compile the C++ files that Verilator was given with the Verilog of `model`.
    pub fn add_given(&mut self, model: &str) -> Result<()> {
        let makefile = fs::read_to_string(self.folder.join(format!("{model}.mk")))?;
        self.targets.extend(listed(&makefile, "VM_USER_CLASSES").into_iter().map(|name| format!("{name}.o")));
        Ok(())
    }

    /// Has it make [`LIBRARY`] too, from `text`.
    pub fn add_library(&mut self, text: &str) -> Result<()> {
        let stem = LIBRARY.trim_end_matches(".o");
        self.arguments.extend([format!("VM_GLOBAL_FAST={stem}"), "OPT_GLOBAL=-Og".to_owned()]);
        self.targets.insert(0, LIBRARY.to_owned());
        fs::write(self.folder.join(format!("{stem}.cpp")), text)
    }

    /// Links `program` in `folder` from `inputs`, which are objects and C++ files.
    pub fn link(folder: &Path, model: &str, program: &str, inputs: &[String]) -> Result<Self> {
        let rule = format!(
            "kerf_link: ; $(LINK) $(LDFLAGS) -O2 {} $(LOADLIBES) $(LDLIBS) $(LIBS) -o {program}\n",
            inputs.join(" ")
        );
        fs::write(folder.join("kerf_link.mk"), rule)?;
        let mut make = Self::new(folder, model);
        make.arguments.extend(["-f", "kerf_link.mk"].map(String::from));
        Ok(Self { targets: vec!["kerf_link".to_owned()], ..make })
    }

    pub fn run(&self) -> Result<Output> {
        let mut make = Command::new("make");
        make.current_dir(&self.folder).args(&self.arguments).args(&self.targets).stdin(Stdio::null()).output()
    }
}

/// The words that a makefile adds to `variable`, one on each line.
fn listed<'a>(makefile: &'a str, variable: &str) -> Vec<&'a str> {
    let lines = makefile.lines().skip_while(|line| line.split(' ').next() != Some(variable)).skip(1);
    lines
        .take_while(|line| line.starts_with([' ', '\t']))
        .filter_map(|line| line.split_whitespace().next())
        .collect()
}
