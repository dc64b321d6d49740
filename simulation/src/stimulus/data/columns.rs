//! Tells a table's header from its data, and its data from an index or a label.

use kerf_constraints::DataKeys;
use wildmatch::WildMatch;

use super::number::Number;
use super::table::Row;
use super::{Flaw, shown};

/// What stands for a value that is missing.
const MISSING: [&str; 7] = ["n/a", "na", "null", "none", "nil", "true", "false"];

/// Takes the header off `rows`, and returns the columns for the port `name`, or none for all. A file that `is_sheet`
/// may be from pandas, which numbers its columns and its rows.
pub(super) fn choose(
    rows: &mut Vec<Row>,
    keys: &DataKeys,
    name: &str,
    is_sheet: bool,
) -> Result<Option<Vec<usize>>, Flaw> {
    if rows.is_empty() {
        return Ok(None);
    }
    if !keys.header.map_or_else(|| has_header(rows, is_sheet), Ok)? {
        if is_sheet && keys.header.is_none() && keys.columns.is_empty() {
            check_index(rows)?;
        }
        if let Some(name) = keys.columns.iter().find(|name| name.contains(char::is_alphabetic)) {
            let cause = format!("this first row is no header, so there is no column {name}");
            return Err(
                Flaw::new(cause, "put the columns' names first, or count them from 0").at(rows[0].line)
            );
        }
        let numbers: Vec<_> = (0..rows[0].cells.len()).map(|column| column.to_string()).collect();
        return (!keys.columns.is_empty()).then(|| matching(keys.columns, &numbers)).transpose();
    }
    let header = rows.remove(0);
    if let Some(row) = rows.iter().find(|row| row.cells.len() != header.cells.len()) {
        let cause = format!(
            "this row has {} cells, and the header on line {} has {}",
            row.cells.len(),
            header.line,
            header.cells.len()
        );
        return Err(Flaw::new(cause, "leave only numbers, below one row of names at most").at(row.line));
    }
    let is_total = |cell: &str| ["total", "sum"].iter().any(|word| cell.to_lowercase().starts_with(word));
    if let Some(row) = rows.last().filter(|row| row.cells.iter().any(is_total)) {
        return Err(Flaw::new("this is a row of totals", "take it out").at(row.line));
    }
    let names: Vec<_> = header.cells.iter().map(str::to_lowercase).collect();
    let is_index = |name: &str| name.is_empty() || name == "unnamed: 0";
    let first = usize::from(names.len() > 1 && is_index(&names[0]));
    let chosen = match names.iter().position(|known| known.eq_ignore_ascii_case(name)) {
        _ if !keys.columns.is_empty() => {
            matching(keys.columns, &names[first..])?.into_iter().map(|column| first + column).collect()
        }
        Some(own) => vec![own],
        None if is_series(&names[first..]) => (first..names.len()).collect(),
        None => {
            let cause = format!(
                "it is not clear which of the columns are for {name}: {}",
                shown(&names[first..].join(", "))
            );
            let help = "name them in order with `columns: [a, b]`, or take all with `columns: \"*\"`";
            return Err(Flaw::new(cause, help).at(header.line));
        }
    };
    Ok(Some(chosen))
}

/// The places among `names` that each of `patterns` matches, in the order of the patterns.
fn matching(patterns: &[String], names: &[String]) -> Result<Vec<usize>, Flaw> {
    let mut chosen = Vec::new();
    for pattern in patterns {
        let (wild, before) = (WildMatch::new(&pattern.trim().to_lowercase()), chosen.len());
        chosen.extend((0..names.len()).filter(|&column| wild.matches(&names[column])));
        if chosen.len() == before {
            return Err(Flaw::new(
                format!("it has no column {pattern}"),
                format!("it has: {}", shown(&names.join(", "))),
            ));
        }
    }
    Ok(chosen)
}

/// Whether `names` are one name, or one stem with rising numbers, as `pixel0`, `pixel1` and so on.
fn is_series(names: &[String]) -> bool {
    let parts = |name: &String| {
        let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        Some((stem.to_owned(), name[stem.len()..].parse::<u64>().ok()?))
    };
    names
        .windows(2)
        .all(|pair| parts(&pair[0]).zip(parts(&pair[1])).is_some_and(|(a, b)| a.0 == b.0 && a.1 < b.1))
}

/// Whether `cells` are `first`, the number after it, and so on.
fn counts_from<'a>(first: usize, cells: impl IntoIterator<Item = &'a str>) -> bool {
    cells.into_iter().zip(first..).all(|(cell, number)| cell.parse() == Ok(number as f64))
}

/// Whether `cell` is a name, and no damaged or missing number.
pub(super) fn is_name(cell: &str) -> bool {
    cell.starts_with(|letter: char| letter.is_alphabetic() || letter == '_')
        && !MISSING.contains(&&*cell.to_lowercase())
        && (cell == "Unnamed: 0" || cell.split_whitespace().all(|word| Number::parse(word).is_none()))
}

fn has_header(rows: &[Row], is_sheet: bool) -> Result<bool, Flaw> {
    let (first, width) = (&rows[0].cells, rows[0].cells.len());
    let has_index = width > 1 && (first[0].is_empty() || &first[0] == "Unnamed: 0");
    let names = || first.iter().skip(has_index.into());
    let is_hex = |cell: &str| cell.len() > 1 && cell.bytes().all(|digit| digit.is_ascii_hexdigit());
    let starts_with_name = |cell: &str| cell.split_whitespace().next().is_some_and(is_name);
    let are_names = if width > 1 { names().all(starts_with_name) } else { names().all(is_name) };
    if are_names {
        return Ok(is_sheet && width > 1 || !names().all(is_hex));
    }
    // A spreadsheet may have put points in those numbers. Then only three or more are no coincidence.
    let is_plain = names().all(|cell| !cell.contains(['.', 'e', 'E']));
    if !counts_from(0, names()) || rows.len() == 1 || !(is_plain || has_index || width > 2) {
        return Ok(false);
    }
    let mut values = rows[1..].iter().flat_map(|row| &row.cells);
    if has_index || is_sheet && is_plain && width > 1 && values.clone().all(|cell| cell.contains(['.', 'e']))
    {
        return Ok(true);
    }
    let is_ramp = counts_from(width, values.clone().take(width.max(2)));
    if !is_sheet || is_ramp || width == 1 && values.all(|cell| cell == "0") {
        return Ok(false);
    }
    let cause = format!(
        "`{}` could be data, or the numbers that pandas gives its columns",
        shown(&Vec::from_iter(first).join(","))
    );
    Err(Flaw::new(cause, "add `header: true` or `header: false` beside its `file:`").at(rows[0].line))
}

/// Refuses a table without a header whose first column numbers its rows.
fn check_index(rows: &[Row]) -> Result<(), Flaw> {
    if rows.len() > 1 && rows[0].cells.len() > 1 && counts_from(0, rows.iter().map(|row| &row.cells[0])) {
        let help = "add `header: false` beside its `file:` to read it as data, or name the columns to read with `columns:`, counted from 0";
        return Err(Flaw::new(
            "its first column could be data, or the numbers that pandas gives its rows",
            help,
        ));
    }
    Ok(())
}
