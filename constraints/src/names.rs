//! Names that go into paths, Verilog and Tcl, and so hold only letters, digits and `_`.

use crate::error::{Error, quoted};
use crate::yaml::Key;

const MAX_LENGTH: usize = 64;

pub(crate) fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && text.len() <= MAX_LENGTH
}

/// Checks that `name`, which stands `at` a key, can name `what` and differs from the `earlier` ones.
pub(crate) fn check_name<'a>(
    name: &str,
    at: &Key,
    what: &str,
    mut earlier: impl Iterator<Item = &'a String>,
) -> Result<(), Error> {
    if !is_word(name) {
        return Err(at.complain(
            format!("{} cannot name {what}, because it goes into folder names and Verilog", quoted(name)),
            format!("start with a letter, and use at most {MAX_LENGTH} letters, digits and `_`"),
        ));
    }
    if earlier.any(|known| known.eq_ignore_ascii_case(name)) {
        let cause = format!("two {}s are named `{name}`", what.rsplit(' ').next().unwrap_or(what));
        return Err(at.complain(cause, "give each a name that differs in more than letter case".to_owned()));
    }
    Ok(())
}
