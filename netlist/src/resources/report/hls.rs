//! The synthesis reports of Vivado and Vitis HLS: one for each module, or one `csynth` file for them all.

use std::path::PathBuf;
use std::sync::OnceLock;

use kerf_constraints::Resources;
use roxmltree::{Document, Node};
use rustc_hash::FxHashMap;

use super::figures::{labelled, resources, rows};
use super::{named, read};
use crate::error::Result;
use crate::library::{Library, ModuleId};

/// What is said of a module as a whole.
#[derive(Clone, Debug, Default)]
pub(super) struct Summary {
    total: Resources,
    pub clock_ns: Option<f64>,
    pub part: Option<String>,
    /// The most cycles from a start to its done, and to the next start.
    pub latency: Option<u64>,
    pub interval: Option<u64>,
}

/// A module's `.rpt` file.
struct Tables {
    summary: Summary,
    /// The instances, FIFOs and memories inside it, by name.
    parts: FxHashMap<String, Resources>,
}

/// One module's reports, each read when it is first needed.
#[derive(Default)]
struct Report {
    xml: Option<PathBuf>,
    rpt: Option<PathBuf>,
    summary: OnceLock<Result<Summary>>,
    tables: OnceLock<Result<Tables>>,
    is_shell: OnceLock<bool>,
}

pub(super) struct Hls<'a> {
    library: &'a Library,
    top: &'a str,
    reports: FxHashMap<String, Report>,
}

impl<'a> Hls<'a> {
    pub fn find(library: &'a Library, top: &'a str, files: &[PathBuf]) -> Result<Self> {
        let mut reports: FxHashMap<String, Report> = FxHashMap::default();
        for path in files {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let Some((module, extension)) = name.rsplit_once("_csynth.") else { continue };
            let is_xml = extension.eq_ignore_ascii_case("xml");
            if is_xml || extension.eq_ignore_ascii_case("rpt") {
                let report = reports.entry(module.to_owned()).or_default();
                if is_xml { &mut report.xml } else { &mut report.rpt }.get_or_insert_with(|| path.clone());
            }
        }
        // The single file repeats the others, and can be large.
        if reports.keys().all(|module| module == top) {
            let all = match (named(files, "csynth.xml").next(), named(files, "csynth.rpt").next()) {
                (Some(path), _) => read(path, all_from_xml)?,
                (None, Some(path)) => read(path, all_from_table)?,
                (None, None) => Vec::new(),
            };
            for (module, summary) in all {
                reports.entry(module).or_insert(Report { summary: Ok(summary).into(), ..Report::default() });
            }
        }
        Ok(Self { library, top, reports })
    }

    /// Vitis names a module `<top>_<function>`, and its report after the function alone. In TAPA's output every
    /// task is such a top.
    fn report(&self, module: ModuleId) -> Option<&Report> {
        let name = self.library.name(module);
        self.reports.get(name).or_else(|| {
            let splits = name.rmatch_indices('_').map(|(at, _)| (&name[..at], &name[at + 1..]));
            let is_top =
                |top| top == self.top || self.reports.contains_key(top) && self.library.find(top).is_some();
            splits.filter(|&(top, _)| is_top(top)).find_map(|(_, function)| self.reports.get(function))
        })
    }

    pub fn summary(&self, module: ModuleId) -> Result<Option<&Summary>> {
        let Some(report) = self.report(module) else { return Ok(None) };
        let summary = report.summary.get_or_init(|| match &report.xml {
            Some(path) => read(path, |text| from_xml(parse(text)?.root())),
            None => Ok(report.tables()?.map(|tables| tables.summary.clone()).unwrap_or_default()),
        });
        summary.as_ref().map(Some).map_err(Clone::clone)
    }

    /// The summary of `module`, if it covers what the module holds.
    pub fn whole(&self, module: ModuleId) -> Result<Option<&Summary>> {
        Ok(self.summary(module)?.filter(|_| !self.is_shell(module, 0)))
    }

    pub fn instance(&self, parent: ModuleId, name: &str, module: ModuleId) -> Result<Option<Resources>> {
        if self.report(module).is_some() {
            return Ok(self.whole(module)?.map(|summary| summary.total));
        }
        let tables = self.report(parent).map(Report::tables).transpose()?.flatten();
        Ok(tables.and_then(|tables| tables.parts.get(name).copied()))
    }

    /// TAPA has HLS build an empty shell for each task that calls others, and puts those in afterwards. The
    /// report of such a module is smaller than the reports of its contents.
    fn is_shell(&self, module: ModuleId, depth: usize) -> bool {
        let Some(report) = self.report(module) else { return false };
        if let Some(&known) = report.is_shell.get() {
            return known;
        }
        let luts = |module| self.summary(module).ok().flatten().map_or(0, |summary| summary.total.lut);
        let children = || self.library.children(module).filter(|&child| child != module);
        let is_shell = children().map(luts).fold(0, u64::saturating_add) > luts(module)
            || self.library.check_depth(module, depth).is_err()
            || children().any(|child| self.is_shell(child, depth + 1));
        *report.is_shell.get_or_init(|| is_shell)
    }
}

impl Report {
    fn tables(&self) -> Result<Option<&Tables>> {
        let tables = self.rpt.as_ref().map(|path| self.tables.get_or_init(|| read(path, from_tables)));
        tables.map(|tables| tables.as_ref().map_err(Clone::clone)).transpose()
    }
}

fn parse(text: &str) -> Result<Document<'_>, String> {
    Document::parse(text).map_err(|error| error.to_string())
}

fn text_of<'a>(root: Node<'a, '_>, name: &str) -> Option<&'a str> {
    root.descendants().find(|node| node.has_tag_name(name))?.text().map(str::trim)
}

fn from_xml(root: Node) -> Result<Summary, String> {
    let area = root.descendants().find(|node| node.has_tag_name("AreaEstimates"));
    let counts = area.and_then(|area| area.children().find(|node| node.has_tag_name("Resources")));
    let cells = counts.into_iter().flat_map(|counts| counts.children());
    let cells = cells.filter_map(|node| Some((node.tag_name().name(), node.text()?)));
    Ok(Summary {
        total: resources(cells).ok_or("it has no resource counts")?,
        clock_ns: text_of(root, "TargetClockPeriod").and_then(|period| period.parse().ok()),
        part: text_of(root, "Part").map(str::to_owned),
        latency: text_of(root, "Worst-caseLatency").and_then(|cycles| cycles.parse().ok()),
        interval: text_of(root, "Interval-max").and_then(|cycles| cycles.parse().ok()),
    })
}

/// The top comes first, since only its summary has the part and the interval.
fn all_from_xml(text: &str) -> Result<Vec<(String, Summary)>, String> {
    let document = parse(text)?;
    let list = document.descendants().filter(|node| node.has_tag_name("ModuleInformation"));
    let modules = list.flat_map(|list| list.children()).map(|module| (module, "Name"));
    let all = [(document.root(), "TopModelName")].into_iter().chain(modules);
    all.filter_map(|(node, tag)| Some((text_of(node, tag)?, node)))
        .map(|(name, node)| Ok((name.to_owned(), from_xml(node)?)))
        .collect()
}

fn all_from_table(text: &str) -> Result<Vec<(String, Summary)>, String> {
    let mut all = Vec::new();
    let part = labelled(text, "Target device").map(str::to_owned);
    rows(text, |row| {
        if let Some(name) = row.cells[0].trim().strip_prefix("+ ") {
            let number = |heading| row.get(heading)?.parse::<f64>().ok().filter(|number| *number > 0.0);
            let summary = Summary {
                total: row.resources,
                clock_ns: number("(ns)").zip(number("(cycles)")).map(|(ns, cycles)| ns / cycles),
                part: part.clone(),
                latency: number("(cycles)").map(|cycles| cycles as u64),
                interval: number("Interval").map(|cycles| cycles as u64),
            };
            all.push((name.trim_end_matches('*').to_owned(), summary));
        }
    });
    if all.is_empty() { Err("it has no table of modules".into()) } else { Ok(all) }
}

fn from_tables(text: &str) -> Result<Tables, String> {
    let (mut total, mut fifo_luts, mut fifos, mut parts) = (None, 0, Vec::new(), FxHashMap::default());
    // The rest of the file lists expressions and registers, and can have megabytes.
    let text = text.split_once("* Expression:").map_or(text, |(head, _)| head);
    rows(text, |row| match (total, row.cells[0].trim()) {
        (None, "FIFO") => fifo_luts = row.resources.lut,
        (None, "Total") => total = Some(row.resources),
        (None, _) | (_, "Total") => {}
        (_, name) if row.headings.contains(&"Depth") => fifos.push((name.to_owned(), row.resources)),
        (_, name) => drop(parts.insert(name.to_owned(), row.resources)),
    });
    // Some versions list each FIFO with no LUTs, and give only their sum in the summary.
    let unlisted = fifo_luts.saturating_sub(fifos.iter().map(|(_, fifo)| *fifo).sum::<Resources>().lut);
    let share = Resources { lut: unlisted.div_ceil(fifos.len().max(1) as u64), ..Resources::default() };
    parts.extend(fifos.into_iter().map(|(name, fifo)| (name, fifo + share)));
    let clock = labelled(text, "|ap_clk").and_then(|row| row.split('|').nth(1)?.split_whitespace().next());
    let summary = Summary {
        total: total.ok_or("it has no table of resources with a total")?,
        clock_ns: clock.and_then(|period| period.parse().ok()),
        part: labelled(text, "Target device").map(str::to_owned),
        ..Summary::default()
    };
    Ok(Tables { summary, parts })
}
