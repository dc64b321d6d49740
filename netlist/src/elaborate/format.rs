//! `$sformatf`, as far as the names of files need it.

use super::eval::{Evaluator, Outcome};
use crate::syntax::ast::Expr;
use crate::syntax::value::Value;

/// The widest field of a format.
const MAX_FIELD: usize = 4096;

impl Evaluator<'_> {
    /// The text that `$sformatf` makes of `arguments`.
    pub(super) fn format(&self, arguments: &[Expr]) -> Outcome<Value> {
        let mut values = arguments.iter().map(|argument| self.value(argument));
        let mut next = || values.next().unwrap_or_else(|| Err("its format lacks a value".to_owned()));
        let format = characters(&next()?);
        let (mut text, mut rest) = (String::new(), format.as_str());
        while let Some((before, after)) = rest.split_once('%') {
            let letter = after.trim_start_matches(|c: char| c.is_ascii_digit());
            let field = &after[..after.len() - letter.len()];
            text += before;
            text += &match letter.chars().next() {
                Some('%') => "%".to_owned(),
                letter => letter
                    .and_then(|letter| written(&next().ok()?, field, letter))
                    .ok_or("it has a format that Kerf does not know")?,
            };
            rest = &letter[1..];
        }
        if values.next().is_some() {
            return Err("it has more values than its format".to_owned());
        }
        Ok(Value::from_text(text + rest))
    }
}

fn characters(value: &Value) -> String {
    String::from_utf8_lossy(&value.bits().to_bytes_be()).replace('\0', "")
}

/// `value` as `%<field><letter>` writes it.
fn written(value: &Value, field: &str, letter: char) -> Option<String> {
    let bits = value.size().width as usize;
    let (digits, full, fill) = match letter.to_ascii_lowercase() {
        's' => (characters(value), 0, " "),
        'h' | 'x' => (format!("{:x}", value.bits()), bits.div_ceil(4), "0"),
        'o' => (format!("{:o}", value.bits()), bits.div_ceil(3), "0"),
        'b' => (format!("{:b}", value.bits()), bits, "0"),
        // Tools pad a plain `%d` in different ways.
        'd' if !field.is_empty() => {
            (value.number().to_string(), 0, if field.starts_with('0') { "0" } else { " " })
        }
        _ => return None,
    };
    let width =
        if field.is_empty() { full } else { field.parse().ok().filter(|&width| width <= MAX_FIELD)? };
    Some(fill.repeat(width.saturating_sub(digits.len())) + &digits)
}
