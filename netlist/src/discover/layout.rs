//! The folders that tools write, which hold the design several times over, and the copy that synthesis reads.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use kerf_constraints::Diagnostic;

use super::component::Component;
use super::files::has_extension;
use super::{SourceFiles, component, files_within, is_verilog};
use crate::error::{Error, File, Result, shown};
use crate::token::Tokens;

/// Where an HLS solution keeps its Verilog, the best first.
const SOLUTION_VERILOG: [&str; 2] = ["syn/verilog", "impl/verilog"];

/// The design in the folder `path`. `top` may tell solutions apart.
pub(super) fn folder(path: &Path, top: Option<&str>) -> Result<SourceFiles> {
    let packed_project =
        path.parent().filter(|parent| path.ends_with("ip") && parent.ends_with("stitched_ip"));
    let mut files = files_within(packed_project.unwrap_or(path), usize::MAX)?;
    let spares = keep_vivado_sources(&mut files);
    keep_catapult_netlist(&mut files);
    let solutions = keep_solutions(&mut files, top)?;
    let verilog: Vec<_> = files.iter().filter(|path| is_verilog(path)).cloned().collect();

    // The narrowest folder, if the tool's layout names one.
    let descriptions: Vec<_> = files.iter().filter(|path| path.ends_with(component::FILE)).collect();
    let described = descriptions.iter().filter_map(|path| path.parent());
    let mut narrow = solutions.iter().map(PathBuf::as_path).chain(described);
    let folder = narrow.find(|folder| verilog.iter().all(|file| file.starts_with(folder))).unwrap_or(path);
    let mut roots = roots(folder);
    let mut description = descriptions.iter().copied().filter(|path| path.parent() == Some(folder));
    let kernel = || files.iter().find(|path| path.ends_with("kernel.xml"));
    let top = description.next().or_else(kernel).and_then(|path| Component::read(path).top);

    let taken = solutions.iter().filter(|&solution| solution != path).map(|solution| shown(solution));
    let notes = taken
        .map(|solution| {
            let message = format!("the HLS tool's Verilog is taken from {solution}");
            Diagnostic::note("solution-taken", message, "name another solution's folder to take that one")
                .about(solution)
        })
        .collect();
    roots.extend((folder != path && roots.len() == 1).then(|| path.to_owned()));
    Ok(SourceFiles { roots, files, verilog, spares, top, notes, ..SourceFiles::default() })
}

/// `folder`, then the HLS solution, packaged IP or FINN build that it lies in.
pub(super) fn roots(folder: &Path) -> Vec<PathBuf> {
    let real = folder.canonicalize().unwrap_or_default();
    let finn = || real.ancestors().find(|path| path.ends_with("stitched_ip"))?.parent();
    let wider = real.ancestors().take(6).find(|path| is_whole(path, &real)).or_else(finn);
    [folder].into_iter().chain(wider.filter(|&wider| wider != real)).map(Path::to_owned).collect()
}

/// Whether `path` is all that a tool wrote for the Verilog in `folder`.
fn is_whole(path: &Path, folder: &Path) -> bool {
    let inside = folder.strip_prefix(path).unwrap_or(folder);
    let is_one_of = |known: &[&str]| known.iter().any(|known| inside == Path::new(known));
    is_one_of(&SOLUTION_VERILOG)
        || is_one_of(&["syn", "impl", "sim/verilog", "impl/ip", "impl/ip/hdl/verilog"])
            && path.join("syn/report").is_dir()
        || inside.starts_with("ip_repo")
        || is_one_of(&["hdl"]) && path.join("report").is_dir()
}

/// Drops what a Vivado project derives from its sources. Returns the Verilog of an IP that was packaged from
/// it, as FINN's is, which may have modules that the project takes from elsewhere.
fn keep_vivado_sources(files: &mut Vec<PathBuf>) -> Vec<PathBuf> {
    let mut projects: Vec<_> = files
        .iter()
        .filter(|file| is_verilog(file))
        .filter_map(|file| file.ancestors().find(|folder| has_extension(folder, &["srcs", "gen"])))
        .map(Path::to_owned)
        .collect();
    projects.dedup();
    let mut spares = Vec::new();
    for project in projects {
        let derived = ["sim", "runs", "cache", "ip_user_files"].map(|kind| project.with_extension(kind));
        let packaged = project.with_file_name("ip");
        let is_packaged = packaged.join(component::FILE).is_file() && project.join("sources_1/bd").is_dir();
        let is_copy = |file: &mut PathBuf| is_packaged && file.starts_with(&packaged) && is_verilog(file);
        spares.extend(files.extract_if(.., is_copy));
        files.retain(|file| !is_verilog(file) || !derived.iter().any(|folder| file.starts_with(folder)));
    }
    spares
}

/// Catapult writes its design alone, with its libraries, and once more for simulation.
fn keep_catapult_netlist(files: &mut Vec<PathBuf>) {
    let whole: Vec<_> = files.iter().filter(|file| file.ends_with("concat_rtl.v")).cloned().collect();
    for netlist in whole {
        let copies =
            ["rtl.v", "concat_sim_rtl.v", "cycle.v", "scverify"].map(|name| netlist.with_file_name(name));
        files.retain(|file| !is_verilog(file) || !copies.iter().any(|copy| file.starts_with(copy)));
    }
}

/// Keeps one solution of each HLS project, and one copy of its Verilog. Returns the folders of those copies.
fn keep_solutions(files: &mut Vec<PathBuf>, top: Option<&str>) -> Result<Vec<PathBuf>> {
    let mut solutions: BTreeMap<PathBuf, Solution> = BTreeMap::new();
    for inside in SOLUTION_VERILOG {
        for file in files.iter().filter(|file| is_verilog(file)) {
            let Some(folder) = file.parent().filter(|folder| folder.ends_with(inside)) else { continue };
            let root = folder.ancestors().nth(2).unwrap_or(folder).to_owned();
            let solution =
                solutions.entry(root).or_insert(Solution { folder: folder.into(), verilog: vec![] });
            solution.verilog.extend((solution.folder == folder).then(|| file.clone()));
        }
    }
    let mut kept: Vec<(&PathBuf, &Solution)> = Vec::new();
    let has_top =
        |solution: &Solution| solution.verilog.iter().any(|file| file.file_stem() == top.map(AsRef::as_ref));
    for (root, solution) in &solutions {
        let mut siblings = kept.iter_mut().filter(|(other, _)| other.parent() == root.parent());
        match siblings.find(|(_, other)| other.names().eq(solution.names()) || other.contradicts(solution)) {
            None => kept.push((root, solution)),
            Some(rival) if has_top(solution) && !has_top(rival.1) => *rival = (root, solution),
            Some(rival) if has_top(solution) != has_top(rival.1) || !rival.1.contradicts(solution) => {}
            Some(_) => {
                let all = solutions.keys().filter(|other| other.parent() == root.parent());
                let names: Vec<_> = all.map(|other| shown(other)).collect();
                return Err(Error::new(format!(
                    "the project has solutions that differ: {}",
                    names.join(", ")
                ))
                .coded("ambiguous-top")
                .help("name the folder of the one to take"));
            }
        }
    }
    for (root, solution) in &solutions {
        let is_kept = kept.iter().any(|(other, _)| *other == root);
        let copies = ["sim", "csim", "impl", "syn/vhdl"].map(|name| root.join(name));
        let is_copy = |file: &Path| copies.iter().any(|copy| file.starts_with(copy));
        files.retain(|file| {
            if is_kept {
                file.starts_with(&solution.folder) || !is_copy(file)
            } else {
                !file.starts_with(root)
            }
        });
    }
    Ok(kept.into_iter().map(|(_, solution)| solution.folder.clone()).collect())
}

struct Solution {
    folder: PathBuf,
    verilog: Vec<PathBuf>,
}

impl Solution {
    fn names(&self) -> impl Iterator<Item = &std::ffi::OsStr> {
        self.verilog.iter().filter_map(|file| file.file_name())
    }

    /// Whether a file of the same name, Verilog or data, differs between the two in more than its comments.
    fn contradicts(&self, other: &Self) -> bool {
        let read = |path: &Path| Some(Tokens::new(File::read(path).ok()?.text.clone()));
        files_within(&self.folder, 1).unwrap_or_default().iter().any(|path| {
            let theirs = read(&other.folder.join(path.file_name().unwrap_or_default()));
            theirs.and_then(|theirs| Some((read(path)?, theirs))).is_some_and(|(ours, theirs)| {
                ours.len() != theirs.len() || (0..ours.len()).any(|at| ours.get(at) != theirs.get(at))
            })
        })
    }
}
