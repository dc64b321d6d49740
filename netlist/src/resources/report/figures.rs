//! Resource counts under the headings that the tools give them.

use kerf_constraints::{Resource, Resources};

/// The resource under `heading`, and how many of it one counts for.
fn resource(heading: &str) -> Option<(Resource, u64)> {
    Some(match heading.to_ascii_uppercase().as_str() {
        "LUT" | "TOTAL LUTS" => (Resource::Lut, 1),
        "FF" | "FFS" => (Resource::Ff, 1),
        "BRAM" | "BRAM_18K" | "RAMB18" => (Resource::Bram18, 1),
        "BRAM_36K" | "RAMB36" => (Resource::Bram18, 2),
        "URAM" => (Resource::Uram, 1),
        other if other.starts_with("DSP") => (Resource::Dsp, 1),
        _ => return None,
    })
}

/// A cell such as `12`, `12.0`, `12 (3%)` or `-`.
fn count(cell: &str) -> Option<u64> {
    match cell.split('(').next()?.trim() {
        "-" => Some(0),
        number => number.parse::<f64>().ok().filter(|n| n.is_finite() && *n >= 0.0).map(|n| n.ceil() as u64),
    }
}

/// The resources among pairs of heading and cell, if there is a count of LUTs and every count is a number.
pub(super) fn resources<'a>(cells: impl Iterator<Item = (&'a str, &'a str)>) -> Option<Resources> {
    let (mut total, mut has_luts) = (Resources::default(), false);
    for (heading, cell) in cells {
        let Some((found, worth)) = resource(heading) else { continue };
        let count = count(cell)?;
        total += Resources::from_fn(|kind| if kind == found { count } else { 0 }) * worth;
        has_luts |= found == Resource::Lut;
    }
    has_luts.then_some(total)
}

/// A row of a table, with the table's headings.
pub(super) struct Row<'a, 'b> {
    pub headings: &'b [&'a str],
    /// With their spaces, which can show a hierarchy.
    pub cells: &'b [&'a str],
    pub resources: Resources,
}

impl<'a, 'b> Row<'a, 'b> {
    pub fn new(headings: &'b [&'a str], cells: &'b [&'a str]) -> Option<Self> {
        let resources = resources(headings.iter().copied().zip(cells.iter().copied()))?;
        Some(Self { headings, cells, resources })
    }

    pub fn get(&self, heading: &str) -> Option<&'a str> {
        Some(self.cells.get(self.headings.iter().position(|found| *found == heading)?)?.trim())
    }
}

/// Visits each row that has resources, in the tables of `text` that are drawn with `|`.
pub(super) fn rows<'a>(text: &'a str, mut visit: impl FnMut(Row<'a, '_>)) {
    let mut headings: Vec<&str> = Vec::new();
    for line in text.lines().map(str::trim) {
        if line.is_empty() {
            headings.clear();
        }
        let Some(line) = line.strip_prefix('|') else { continue };
        let cells: Vec<_> = line.split('|').collect();
        if cells.iter().any(|cell| matches!(cell.trim(), "LUT" | "Total LUTs")) {
            headings = cells.into_iter().map(str::trim).collect();
        } else if let Some(row) = Row::new(&headings, &cells) {
            visit(row);
        }
    }
}

/// The rest of the first line that holds `label`, such as `Target device:`.
pub(super) fn labelled<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    Some(text.split_once(label)?.1.lines().next()?.trim_start_matches([' ', ':']).trim_end())
}
