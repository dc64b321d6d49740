//! The rows of `data/generators.yaml`, whose head says what each key means.

use std::sync::LazyLock;

use serde::Deserialize;

pub(super) static TABLE: LazyLock<Table> = LazyLock::new(|| {
    serde_yaml::from_str(include_str!("../../data/generators.yaml")).expect("the built-in table is valid")
});

/// Names with `*` for any text, written with spaces between them.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "String")]
pub(super) struct Patterns(Vec<Vec<String>>);

impl From<String> for Patterns {
    fn from(text: String) -> Self {
        Self(text.split_whitespace().map(|pattern| pattern.split('*').map(String::from).collect()).collect())
    }
}

/// Whether `name` is `parts` with any text between them. Every name of a design is asked many times, and most fail
/// at their first or last letter.
fn fits(parts: &[String], name: &str) -> bool {
    let [first, middle @ .., last] = parts else { return parts[0] == name };
    let inner = name.strip_prefix(first.as_str()).and_then(|rest| rest.strip_suffix(last.as_str()));
    let after = |rest, part: &String| str::split_once(rest, part.as_str()).map(|halves| halves.1);
    inner.and_then(|inner| middle.iter().try_fold(inner, after)).is_some()
}

impl Patterns {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn matches(&self, name: &str) -> bool {
        self.0.iter().any(|parts| fits(parts, name))
    }

    /// Whether each pattern matches one of `names`.
    pub fn are_among<'a>(&self, names: impl Iterator<Item = &'a str> + Clone) -> bool {
        self.0.iter().all(|parts| names.clone().any(|name| fits(parts, name)))
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Table {
    pub resets: Patterns,
    pub low_resets: Patterns,
    pub generators: Vec<Generator>,
    /// The forms that are no generator's own.
    pub anyone: Generator,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Generator {
    pub name: String,
    pub marks: Vec<String>,
    pub status: Patterns,
    pub control: Patterns,
    pub strobes: Patterns,
    pub pairs: Vec<[String; 2]>,
    pub polls: Patterns,
    pub forms: Vec<Form>,
}

impl Generator {
    pub fn is_status(&self, port: &str) -> bool {
        self.status.matches(port) && !self.control.matches(port)
    }

    pub fn is_handshake(&self, port: &str) -> bool {
        self.status.matches(port) || self.control.matches(port) || self.strobes.matches(port)
    }
}

/// How far it counts that a module has some form.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Standing {
    /// The promise holds, if the file has one of the generator's marks.
    #[default]
    Marked,
    /// The promise holds. The form is mark enough.
    Unmarked,
    /// A cell of a library whose file has the mark, and which bears delay wherever it is used.
    LoneCell,
    /// The promise is that of the generated module round it.
    Cell,
    /// Likewise, for logic without a handshake.
    Operator,
    /// Likewise, or that of the one instance in it.
    Wrapper,
}

impl Standing {
    pub fn counts_alone(self) -> bool {
        matches!(self, Self::Marked | Self::Unmarked | Self::LoneCell)
    }

    pub fn needs_mark(self) -> bool {
        matches!(self, Self::Marked | Self::LoneCell)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Check {
    #[default]
    Registers,
    Wiring,
    Flow,
    Waiting,
    Pipeline,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Form {
    pub what: String,
    pub standing: Standing,
    pub check: Check,
    pub module: Patterns,
    pub ports: Patterns,
    pub without: Patterns,
    pub signals: Patterns,
    pub flags: Patterns,
    pub registers: Patterns,
    pub counters: Option<Patterns>,
    pub moves: Option<[String; 2]>,
    pub depends: Vec<[String; 2]>,
    pub heeds: Vec<[String; 2]>,
    pub zero: Vec<Parameter>,
    pub waits: Patterns,
    pub states: Patterns,
    pub awaits: Patterns,
    pub strobed: Patterns,
    pub queues: Vec<[String; 2]>,
    pub slices: Patterns,
    pub stages: Patterns,
    pub stalls: Patterns,
    pub enables: Patterns,
    pub valids: Patterns,
    pub idle: Patterns,
    pub twins: bool,
}

/// A parameter of some instances, and what they do unless it is 0.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Parameter {
    pub module: Patterns,
    pub parameter: String,
    pub otherwise: String,
}
