//! Tells one column of numbers with decimal commas from two columns of whole numbers. `0,5` is both.

use kerf_constraints::{DataKeys, NumberType};

use super::number::Number;
use super::{Flaw, Target, columns, shown};

/// What the commas of a file do.
#[derive(PartialEq, Eq)]
pub(super) enum Commas {
    Part,
    MarkDecimals,
}

/// Whether `line` could be one number with a decimal comma, and points between its thousands.
fn is_one_number(line: &str) -> bool {
    let Some((whole, fraction)) = line.split_once(',') else { return false };
    let is_grouped = whole.split('.').skip(1).all(|group| group.len() == 3);
    is_grouped
        && whole.ends_with(|letter: char| letter.is_ascii_digit())
        && !line.contains(char::is_whitespace)
        && fraction.starts_with(|letter: char| letter.is_ascii_digit())
        && Number::parse(&format!("{}.{fraction}", whole.replace('.', ""))).is_some()
}

/// What the commas in `lines` do, where those have no other separator. A file that `holds_words` has no fractions.
pub(super) fn judge(
    lines: &[&str],
    keys: &DataKeys,
    target: Target,
    holds_words: bool,
) -> Result<Commas, Flaw> {
    let lines = lines.iter().map(|line| line.trim().trim_end_matches([' ', ';']));
    let mut lines = (1..).zip(lines).filter(|(_, line)| !line.is_empty());
    let Some((number, first)) = lines.next() else { return Ok(Commas::Part) };
    // A name that stands apart from the numbers may be a title, which says nothing of the columns.
    let is_title = keys.header.is_none() && lines.clone().next().is_some_and(|(next, _)| next > number + 1);
    let mut rest = lines.map(|(_, line)| line);

    if keys.header.unwrap_or_else(|| columns::is_name(first.trim_matches('"'))) {
        let is_one_column = !is_title
            && !first.contains(',')
            && rest.clone().any(is_one_number)
            && rest.all(|line| is_one_number(line) || !line.contains(','));
        return Ok(if is_one_column { Commas::MarkDecimals } else { Commas::Part });
    }
    let mut all = [first].into_iter().chain(rest);
    if !all.clone().all(is_one_number) {
        return Ok(Commas::Part);
    }
    let takes_whole_numbers =
        keys.kind.or(target.stated).map_or(holds_words, |kind| matches!(kind, NumberType::Integer { .. }));
    let is_fraction = |line: &str| match Number::parse(&line.replace(',', ".")) {
        Some(number) => number.to_f64().fract() != 0.0,
        None => false,
    };
    let names_second_column = keys.columns.iter().any(|column| column.trim() == "1");
    if target.has_frames_of_two
        || keys.lanes == Some(2)
        || names_second_column
        || takes_whole_numbers && all.any(is_fraction)
    {
        return Ok(Commas::Part);
    }
    let cause = format!("`{}` could be one number with a decimal comma, or two numbers", shown(first));
    let help = "for one number on each line, write it with a decimal point, or put the line `sep=;` first; for two, put \
                the line `sep=,` first, or add `columns: [0, 1]` beside its `file:`";
    Err(Flaw::new(cause, help).at(number))
}
