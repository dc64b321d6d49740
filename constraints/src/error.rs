//! The one error type, and the "did you mean" that its help often carries.

use miette::{Diagnostic, NamedSource, SourceSpan};

/// A line longer than this is of no use on a screen, so it is named and not drawn.
const LONGEST_DRAWN_LINE: usize = 1000;

/// Input that Kerf cannot accept: where it is, what is wrong with it, and what to do.
#[derive(Debug, thiserror::Error, Diagnostic)]
#[error("{message}")]
pub struct Error {
    message: String,
    place: Option<String>,
    #[help]
    help: String,
    #[source_code]
    code: Option<std::sync::Arc<NamedSource<String>>>,
    #[label("here")]
    span: Option<SourceSpan>,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { message: message.into(), place: None, help: help.into(), code: None, span: None }
    }

    pub(crate) fn missing(key: &str, help: &str) -> Self {
        Self::new(format!("`{key}` is missing"), help)
    }

    pub(crate) fn twice(name: &str) -> Self {
        Self::new(format!("{} is given twice", quoted(name)), "keep only one of the two")
    }

    pub(crate) fn advice(&self) -> &str {
        &self.help
    }

    pub(crate) fn or_help(self, help: String) -> Self {
        if self.help.is_empty() { Self { help, ..self } } else { self }
    }

    /// The file, or the `file:line`, that it is about.
    pub fn place(&self) -> Option<&str> {
        self.place.as_deref()
    }

    /// Names the file that the error is about.
    pub(crate) fn in_file(mut self, name: &str) -> Self {
        self.message = format!("{name}: {}", self.message);
        self.place = Some(name.to_owned());
        self
    }

    /// Points at byte `offset` of a file, and underlines `token` if it stands there.
    pub(crate) fn at(self, name: &str, text: &str, offset: usize, token: &str) -> Self {
        let last = text.trim_end().char_indices().next_back().map_or(0, |(start, _)| start);
        let offset = (0..=offset.min(last)).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
        let (before, after) = text.split_at(offset);
        let line = before.matches('\n').count();
        let mut error = self.in_file(&format!("{name}:{}", line + 1));
        if text.lines().nth(line).is_some_and(|line| line.len() <= LONGEST_DRAWN_LINE) {
            let quote = usize::from(after.starts_with(['"', '\'']));
            let length = if !token.is_empty() && after[quote..].starts_with(token) {
                (token.len() + 2 * quote).min(after.len())
            } else {
                after.chars().next().map_or(0, char::len_utf8)
            };
            error.code = Some(NamedSource::new(name, text.to_owned()).into());
            error.span = Some((offset, length).into());
        }
        error
    }
}

/// The known name that `typed` most likely stands for: the only one that starts so, or else one that is close.
/// Letter case is ignored.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let known = Vec::from_iter(known);
    let mut longer = known.iter().filter(|name| name.to_lowercase().starts_with(&typed));
    if let (Some(only), None, 3..) = (longer.next(), longer.next(), typed.len()) {
        return Some(only);
    }
    // Any one letter is as close to another.
    let allowed = (typed.chars().count() / 3).max(usize::from(typed.len() > 1));
    known
        .into_iter()
        .filter(|name| name.len().abs_diff(typed.len()) <= 4 * allowed)
        .map(|name| (strsim::osa_distance(&typed, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}

/// What to tell someone who typed a name that is not among `known`.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>, otherwise: &str) -> String {
    nearest(typed, known).map_or_else(|| otherwise.to_owned(), |near| format!("did you mean {near}?"))
}

/// Help for a name that is not among `known`: the nearest one, or else all of them.
pub(crate) fn suggest(typed: &str, known: &[&str]) -> String {
    match nearest(typed, known.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("use one of: {}", known.join(", ")),
    }
}

/// The user's text in backquotes, cut short and made safe for a terminal.
pub(crate) fn quoted(text: &str) -> String {
    let mut characters = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let shown: String = characters.by_ref().take(80).collect();
    format!("`{shown}{}`", if characters.next().is_some() { "…" } else { "" })
}
