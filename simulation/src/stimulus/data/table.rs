//! Decimal numbers in rows, as NumPy, pandas, spreadsheets and people write them.

use csv::{ReaderBuilder, StringRecord, Trim};
use kerf_constraints::DataKeys;

use super::commas::{self, Commas};
use super::number::Number;
use super::{Data, Flaw, Form, Target, columns, shown};

pub(super) struct Row {
    pub line: usize,
    pub cells: StringRecord,
}

/// The numbers in `text` that are for `target`. If it `holds_words`, they are whole unless they have a type.
pub(super) fn read(
    text: &str,
    extension: String,
    keys: &DataKeys,
    target: Target,
    holds_words: bool,
) -> Result<Data, Flaw> {
    let mut lines: Vec<_> = text.lines().map(without_comment).collect();
    let stated = lines.first().and_then(|line| line.strip_prefix("sep=")?.bytes().next());
    if stated.is_some() {
        lines[0] = "";
    }
    let is_sheet = matches!(&*extension, "csv" | "tsv");
    let mut separator = stated.unwrap_or_else(|| separator(&lines, extension == "csv"));
    let is_guessed = stated.is_none() && separator == b',';
    if is_guessed && commas::judge(&lines, keys, target, holds_words)? == Commas::MarkDecimals {
        separator = b';';
    }
    let mut rows = rows(&lines, separator)?;
    drop_empty_ends(&mut rows);
    let count = rows.len();
    let chosen = columns::choose(&mut rows, keys, target.name, is_sheet)?;
    let has_header = rows.len() < count;
    if is_guessed && !has_header && keys.columns.len() < 2 {
        check_commas(&rows)?;
    }
    let cells = |row| cells(row, chosen.as_deref());
    let has_decimal_commas = has_decimal_commas(rows.iter().flat_map(cells), separator)?;
    let mut data = Data { form: Some(Form::Text { extension, separator }), ..Data::default() };
    for row in &rows {
        for (line, cell) in cells(row) {
            let number =
                if has_decimal_commas { Number::parse(&cell.replace(',', ".")) } else { Number::parse(cell) };
            data.numbers.push(number.ok_or_else(|| not_a_number(cell).at(line))?);
        }
        data.end_row(row.line);
    }
    Ok(data)
}

/// The cells of `row` in the `chosen` columns, or in all, each with its line.
fn cells<'a>(row: &'a Row, chosen: Option<&[usize]>) -> Vec<(usize, &'a str)> {
    match chosen {
        Some(chosen) => {
            chosen.iter().map(|&column| (row.line, row.cells.get(column).unwrap_or(""))).collect()
        }
        None => row.cells.iter().map(|cell| (row.line, cell)).collect(),
    }
}

fn not_a_number(cell: &str) -> Flaw {
    match cell {
        "" => Flaw::new("a cell is empty", "fill it in, or name the columns to read with `columns:`"),
        _ => Flaw::new(
            format!("`{}` is not a decimal number", shown(cell)),
            "leave only numbers, below one row of names at most; for hexadecimal words, add `format: hex`",
        ),
    }
}

/// `line` up to a `//` or a `#`. A `#` that starts a cell, as in `#N/A`, is a spreadsheet's error and no comment.
fn without_comment(line: &str) -> &str {
    let line = line.split("//").next().unwrap_or_default();
    let code = line.split_once('#').map_or(line, |(before, after)| {
        let word = after.split([',', ';', '\t', ' ', '"']).next().unwrap_or_default();
        let is_loud = !word.contains(char::is_lowercase) && word.len() > 1;
        let is_error =
            is_loud && (word.ends_with(['!', '?']) || matches!(word, "N/A" | "NV" | "N/D" | "N/B"));
        if is_error || before.ends_with([',', ';', '"']) { line } else { before }
    });
    if code.trim().is_empty() { "" } else { code }
}

fn separator(lines: &[&str], is_csv: bool) -> u8 {
    let has = |letter| lines.iter().any(|line| line.trim_end().trim_end_matches(';').contains(letter));
    let is_spaced = |cell: &str| cell.split_whitespace().filter_map(Number::parse).nth(1).is_some();
    let has_tab_cells = || !lines.iter().any(|line| line.contains(",\t") || line.split('\t').any(is_spaced));
    if has(';') {
        b';'
    } else if lines.iter().any(|line| line.contains('\t')) && has_tab_cells() {
        b'\t'
    } else if has(',') || is_csv && !lines.iter().any(|line| is_spaced(line)) {
        b','
    } else {
        b' '
    }
}

/// The rows that are not blank.
fn rows(lines: &[&str], separator: u8) -> Result<Vec<Row>, Flaw> {
    let mut rows = Vec::new();
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).trim(Trim::All).delimiter(separator);
    let tidy = |line: &&str| match separator {
        b' ' => Vec::from_iter(line.trim_end().trim_end_matches(';').split_ascii_whitespace()).join(" "),
        b';' => (*line).to_owned(),
        _ => line.trim_end_matches([' ', ';']).to_owned(),
    };
    let (numbers, tidied): (Vec<_>, Vec<_>) =
        (1..).zip(lines.iter().map(tidy)).filter(|(_, line)| !line.is_empty()).unzip();
    let text = tidied.join("\n");
    for cells in builder.from_reader(text.as_bytes()).into_records() {
        let cells = cells.map_err(|cause| Flaw::new(cause.to_string(), "save it again as CSV"))?;
        let line = cells.position().map_or(0, |position| numbers[position.line() as usize - 1]);
        // A spreadsheet writes a blank row as separators, and pandas a missing value in one column as `""`.
        if cells.len() == 1 || cells.iter().any(|cell| !cell.is_empty()) {
            rows.push(Row { line, cells });
        }
    }
    Ok(rows)
}

/// Drops the empty cells that end every row. The last row may lack its separator, as in a C array.
fn drop_empty_ends(rows: &mut [Row]) {
    let Some((last, others)) = rows.split_last() else { return };
    let empty = |row: &Row| {
        row.cells.iter().rev().take_while(|cell| cell.is_empty()).count().min(row.cells.len() - 1)
    };
    let is_short = others.len() > 1 && others.iter().all(|row| row.cells.len() > last.cells.len());
    let count = others.iter().chain((!is_short).then_some(last)).map(empty).min().unwrap_or(0);
    for row in rows {
        row.cells.truncate(row.cells.len() - count.min(empty(row)));
    }
}

/// Whether `groups` could be the digits of one number, parted into thousands.
fn is_grouped<'a>(mut groups: impl Iterator<Item = &'a str>) -> bool {
    let is_digits = |group: &str| group.bytes().all(|digit| digit.is_ascii_digit());
    let first = groups.next().unwrap_or_default().trim_start_matches(['-', '+']);
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && is_digits(first)
        && groups.all(|group| group.len() == 3 && is_digits(group))
}

/// Refuses commas that may stand within numbers, which shows in rows of several lengths or in a group such as `005`.
fn check_commas(rows: &[Row]) -> Result<(), Flaw> {
    let mut several = rows.iter().filter(|row| row.cells.len() > 1);
    let Some(first) = several.clone().next() else { return Ok(()) };
    let is_ragged = rows.iter().any(|row| row.cells.len() != first.cells.len());
    let is_padded = |cell: &str| {
        cell.len() > 1 && cell.starts_with('0') && cell.bytes().all(|digit| digit.is_ascii_digit())
    };
    let has_padding = rows.iter().any(|row| row.cells.iter().skip(1).any(is_padded))
        && !rows.iter().any(|row| is_padded(&row.cells[0]));
    let are_thousands = several
        .clone()
        .all(|row| is_grouped(row.cells.iter().map(|cell| cell.split('.').next().unwrap_or(cell))));
    let are_pairs = several.all(|row| row.cells.len() == 2);
    if (is_ragged || has_padding) && (are_thousands || are_pairs) {
        let text = shown(&Vec::from_iter(&first.cells).join(","));
        let help = "save numbers with a decimal point and no thousands separator, or part them with spaces";
        return Err(Flaw::new(format!("`{text}` could be one number or several"), help).at(first.line));
    }
    Ok(())
}

/// Whether the commas within `cells` are decimal marks. A mark that could as well part thousands is refused.
fn has_decimal_commas<'a>(
    cells: impl Iterator<Item = (usize, &'a str)> + Clone,
    separator: u8,
) -> Result<bool, Flaw> {
    let with = |mark| {
        cells.clone().filter(move |(_, cell)| {
            cell.contains(mark) && cell.contains(|letter: char| letter.is_ascii_digit())
        })
    };
    let are_thousands = |mark| with(mark).all(|(_, cell)| is_grouped(cell.split(mark)));
    let (unclear, cause) = match (with(',').next(), with('.').next()) {
        (Some(comma), Some(_)) => (comma, "has a comma, and the file has points too"),
        (Some(comma), None) if are_thousands(',') => {
            (comma, "could have a decimal comma or a thousands separator")
        }
        (None, Some(point)) if separator == b';' && are_thousands('.') => {
            (point, "could have a decimal point or a thousands separator")
        }
        (comma, _) => return Ok(comma.is_some()),
    };
    let help = "save it with commas between the cells, a decimal point, and no thousands separator";
    Err(Flaw::new(format!("`{}` {cause}", shown(unclear.1)), help).at(unclear.0))
}
