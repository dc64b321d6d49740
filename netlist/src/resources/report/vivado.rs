//! What Vivado's `report_utilization -hierarchical` writes, as text or as XML.

use std::io::Read;
use std::path::{Path, PathBuf};

use kerf_constraints::Resources;
use rustc_hash::FxHashMap;

use super::figures::{Row, labelled, rows};
use super::read;
use crate::discover::files::has_extension;
use crate::error::Result;
use crate::library::{Library, ModuleId};

#[derive(Default)]
pub(super) struct Vivado {
    /// By parent and instance name. Of several such instances, the largest count of each resource.
    instances: FxHashMap<ModuleId, FxHashMap<String, Resources>>,
    /// The modules that were synthesised by themselves.
    tops: FxHashMap<ModuleId, Resources>,
    pub part: Option<String>,
}

impl Vivado {
    pub fn read(library: &Library, files: &[PathBuf]) -> Result<Self> {
        let mut vivado = Self::default();
        for path in files.iter().filter(|path| is_report(path)) {
            read(path, |text| vivado.add(library, text))?;
        }
        Ok(vivado)
    }

    pub fn instance(&self, parent: ModuleId, name: &str, module: ModuleId) -> Option<Resources> {
        self.instances.get(&parent).and_then(|inside| inside.get(name)).or(self.tops.get(&module)).copied()
    }

    fn add(&mut self, library: &Library, text: &str) -> Result<(), String> {
        // The rows above the current one: how far each is indented, and its module if the design has it.
        let mut above: Vec<(usize, Option<ModuleId>)> = Vec::new();
        let mut visit = |row: Row| {
            let name = row.cells[0].trim();
            // A name in brackets stands for an instance's own logic.
            let Some(module) = row.get("Module").filter(|_| !name.starts_with('(')) else { return };
            let indent = row.cells[0].len() - row.cells[0].trim_start().len();
            above.retain(|&(outer, _)| outer < indent);
            let known = original(library, if module == "(top)" { name } else { module });
            let slot = match (above.last(), known) {
                (Some(&(_, Some(parent))), _) => {
                    let name = name.rsplit('.').next().unwrap_or(name).to_owned();
                    Some(self.instances.entry(parent).or_default().entry(name).or_default())
                }
                (None, Some(top)) if library.name(top) == name => Some(self.tops.entry(top).or_default()),
                _ => None,
            };
            if let Some(slot) = slot {
                *slot = Resources::from_fn(|kind| slot[kind].max(row.resources[kind]));
            }
            above.push((indent, known));
        };
        let part = if text.starts_with('<') {
            xml_rows(text, visit).map_err(|error| error.to_string())?
        } else {
            rows(text, &mut visit);
            labelled(text, "| Device").map(str::to_owned)
        };
        self.part = self.part.take().or(part);
        if above.is_empty() { Err("it has no table of instances".into()) } else { Ok(()) }
    }
}

/// The user names the file, so its heading, which quotes the command, has to tell.
fn is_report(path: &Path) -> bool {
    let is_of_hls = path.file_stem().is_some_and(|stem| stem.as_encoded_bytes().ends_with(b"csynth"));
    let mut head = Vec::new();
    if has_extension(path, &["rpt", "xml", "txt"]) && !is_of_hls {
        std::fs::File::open(path).and_then(|file| file.take(2048).read_to_end(&mut head)).ok();
    }
    let head = String::from_utf8_lossy(&head);
    let command = labelled(&head, "| Command").or(labelled(&head, "<RptDoc cmdline"));
    command.is_some_and(|command| command.contains("report_utilization") && command.contains(" -hier"))
}

/// The module that Vivado calls `name`. It puts the name of the IP before it, and numbers the copies.
fn original(library: &Library, name: &str) -> Option<ModuleId> {
    let plain = name.split_once("__parameterized").map_or(name, |(plain, _)| plain);
    let unnumbered = plain.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('_');
    let starts = [0].into_iter().chain(plain.match_indices('_').map(|(at, _)| at + 1));
    starts.flat_map(|start| [plain.get(start..), unnumbered.get(start..)]).find_map(|end| library.find(end?))
}

/// Visits the rows of the XML form, and returns the part.
fn xml_rows(text: &str, mut visit: impl FnMut(Row)) -> Result<Option<String>, roxmltree::Error> {
    let document = roxmltree::Document::parse(text)?;
    let mut headings = Vec::new();
    for row in document.descendants().filter(|node| node.has_tag_name("tablerow")) {
        let cells: Vec<_> = row.children().filter_map(|cell| cell.attribute("contents")).collect();
        if row.children().any(|cell| cell.has_tag_name("tableheader")) {
            headings = cells;
        } else if let Some(row) = Row::new(&headings, &cells) {
            visit(row);
        }
    }
    Ok(document.root_element().attribute("partname").map(str::to_owned))
}
