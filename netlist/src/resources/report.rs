//! The synthesis reports that Vivado and Vitis HLS leave beside their Verilog.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use kerf_constraints::{Resource, Resources};

use crate::error::{Error, File, Location, Result};
use crate::source::library::{Library, list_files};

/// What the report of one module says.
#[derive(Debug, Default)]
pub(crate) struct Report {
    pub total: Option<Resources>,
    /// The instances, FIFOs and memories inside it, by name.
    pub parts: HashMap<String, Resources>,
    pub clock_ns: Option<f64>,
    /// The most cycles from a start to its done, and to the next start.
    pub latency: Option<u64>,
    pub interval: Option<u64>,
}

/// The report files of a design, by the module that each describes.
pub(crate) struct Reports {
    files: HashMap<String, Vec<PathBuf>>,
    /// Vitis names a module `<top>_<function>`, and its report after the function alone.
    prefix: String,
    read: HashMap<String, Report>,
}

impl Reports {
    /// Looks in the design folder, and where the tools put reports when that folder is their `verilog`.
    pub fn find(library: &Library, top: &str) -> Result<Self> {
        let mut paths = library.files.clone();
        for beside in ["../report", "../../syn/report"].map(|path| library.folder.join(path)) {
            paths.extend(list_files(&beside)?);
        }
        let mut files: HashMap<String, Vec<PathBuf>> = HashMap::new();
        for path in paths {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if let Some(module) = name.strip_suffix("_csynth.xml").or(name.strip_suffix("_csynth.rpt")) {
                let known = files.entry(module.to_owned()).or_default();
                if known.iter().all(|other| other.extension() != path.extension()) {
                    known.push(path);
                }
            }
        }
        Ok(Self { files, prefix: format!("{top}_"), read: HashMap::new() })
    }

    /// The report of `module`, which is empty if there is none.
    pub fn of(&mut self, module: &str) -> Result<&Report> {
        if !self.read.contains_key(module) {
            let short = module.strip_prefix(&self.prefix).and_then(|short| self.files.get(short));
            let mut paths = self.files.get(module).or(short).cloned().unwrap_or_default();
            paths.sort_by_key(|path| path.extension().is_some_and(|extension| extension == "xml"));
            let mut report = Report::default();
            paths.iter().try_for_each(|path| report.add(path))?;
            self.read.insert(module.to_owned(), report);
        }
        Ok(&self.read[module])
    }
}

fn resource(heading: &str) -> Option<Resource> {
    match heading.to_ascii_uppercase().as_str() {
        "LUT" => Some(Resource::Lut),
        "FF" => Some(Resource::Ff),
        "BRAM_18K" | "BRAM" => Some(Resource::Bram18),
        "URAM" => Some(Resource::Uram),
        other => other.starts_with("DSP").then_some(Resource::Dsp),
    }
}

/// The resources among pairs of heading and figure, if there is a count of LUTs and every count is a number.
fn resources<'a>(cells: impl Iterator<Item = (&'a str, &'a str)>) -> Option<Resources> {
    let count = |cell: &str| if cell == "-" { Some(0) } else { cell.parse::<u64>().ok() };
    let counts = cells.filter_map(|(heading, cell)| Some((resource(heading)?, count(cell.trim()))));
    let counts: Vec<_> = counts.map(|(kind, count)| Some((kind, count?))).collect::<Option<_>>()?;
    let of = |kind| counts.iter().find(|found| found.0 == kind).map(|found| found.1);
    of(Resource::Lut).map(|_| Resources::from_fn(|kind| of(kind).unwrap_or(0)))
}

impl Report {
    fn add(&mut self, path: &Path) -> Result<()> {
        let file = File::read(path)?;
        let outcome = match path.extension() {
            Some(extension) if extension == "xml" => self.add_xml(&file.text),
            _ => self.add_tables(&file.text),
        };
        outcome.map_err(|cause| {
            Error::at(
                &Location { file: file.clone(), offset: 0 },
                format!("cannot read this HLS report: {cause}"),
            )
            .help("run HLS again, or remove the report and Kerf will estimate the figures")
        })
    }

    fn add_xml(&mut self, text: &str) -> Result<(), String> {
        let document = roxmltree::Document::parse(text.trim_start()).map_err(|error| error.to_string())?;
        let find = |name: &str| document.descendants().find(|node| node.has_tag_name(name));
        let text_of = |name: &str| find(name).and_then(|node| node.text()).map(str::trim);
        let area = find("AreaEstimates")
            .and_then(|area| area.children().find(|node| node.has_tag_name("Resources")));
        let cells = area
            .into_iter()
            .flat_map(|area| area.children())
            .filter_map(|node| Some((node.tag_name().name(), node.text()?)));
        self.total = Some(resources(cells).ok_or("it has no resource counts")?);
        self.clock_ns = text_of("TargetClockPeriod").and_then(|period| period.parse().ok());
        self.latency = text_of("Worst-caseLatency").and_then(|cycles| cycles.parse().ok());
        self.interval = text_of("Interval-max").and_then(|cycles| cycles.parse().ok());
        Ok(())
    }

    fn add_tables(&mut self, text: &str) -> Result<(), String> {
        let mut headings: Vec<&str> = Vec::new();
        let (mut total, mut fifo_luts, mut fifos) = (None, 0, Vec::new());
        for line in text.lines().map(str::trim).filter(|line| !line.starts_with("+-")) {
            let cells: Vec<_> =
                line.strip_prefix('|').unwrap_or_default().split('|').map(str::trim).collect();
            if line.is_empty() || cells.contains(&"LUT") {
                headings = cells;
            } else if let Some(found) = resources(headings.iter().copied().zip(cells.iter().copied())) {
                match (total, cells[0]) {
                    (None, "FIFO") => fifo_luts = found.lut,
                    (None, "Total") => total = Some(found),
                    (None, _) | (_, "Total") => {}
                    (_, name) if headings.contains(&"Depth") => fifos.push((name.to_owned(), found)),
                    (_, name) => drop(self.parts.insert(name.to_owned(), found)),
                }
            }
        }
        // Some versions list each FIFO with no LUTs, and give only their sum in the summary.
        let unlisted = fifo_luts.saturating_sub(fifos.iter().map(|(_, fifo)| fifo.lut).sum());
        let share = Resources { lut: unlisted.div_ceil(fifos.len().max(1) as u64), ..Resources::default() };
        self.parts.extend(fifos.into_iter().map(|(name, fifo)| (name, fifo + share)));
        self.total = Some(total.ok_or("it has no table of resources with a total")?);
        Ok(())
    }
}
