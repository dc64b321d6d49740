//! Matches port names against the table of conventions, without regard to case.

use kerf_constraints::{Conventions, Handshake, Naming, Transfer};
use rustc_hash::FxHashMap;
use wildmatch::WildMatch;

const WILD_LISTS: [Naming; 10] = [
    Naming::Clock,
    Naming::Reset,
    Naming::ResetLow,
    Naming::Idle,
    Naming::Caller,
    Naming::Fifo,
    Naming::RamEnable,
    Naming::Operand,
    Naming::RamWord,
    Naming::Request,
];

/// The conventions in force for one design.
pub(crate) struct Table {
    conventions: Conventions,
    /// For each of [`WILD_LISTS`].
    patterns: [Vec<WildMatch>; WILD_LISTS.len()],
}

/// A row of the table, as it fits some ports of one module. Numbers are indices of those ports.
pub(crate) struct Match<'a> {
    pub row: &'a Handshake,
    pub stem: &'a str,
    pub valid: usize,
    pub ready: Option<usize>,
}

impl Match<'_> {
    /// Whether the receiver can stop the sender, with a ready or with credits.
    pub fn has_back_pressure(&self) -> bool {
        self.ready.is_some() || !self.row.credit.is_empty()
    }
}

/// The ports of one way to call a module, as indices.
#[derive(Clone, Copy)]
pub(crate) struct CallPorts {
    pub start: usize,
    pub done: Option<usize>,
    pub busy: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Belief {
    Sure,
    Likely,
}

/// The stem with which `pattern` gives `name`. It may be empty, and then takes one underscore with it.
pub(crate) fn stem<'a>(pattern: &str, name: &'a str) -> Option<&'a str> {
    let Some((before, after)) = pattern.split_once('{').map(|(before, rest)| (before, &rest[1..])) else {
        return name.eq_ignore_ascii_case(pattern).then_some("");
    };
    let end = name.len().checked_sub(after.len()).filter(|&end| end > before.len());
    let inner = end.and_then(|end| {
        let is_framed = name.get(end..)?.eq_ignore_ascii_case(after)
            && name.get(..before.len())?.eq_ignore_ascii_case(before);
        is_framed.then(|| &name[before.len()..end])
    });
    let is_bare = || name.len() + 3 == pattern.len() && name.eq_ignore_ascii_case(&fill(pattern, ""));
    inner.or_else(|| is_bare().then_some(""))
}

/// Whether `name` begins with a word in capitals and has more than that. So `EN_put` does,
/// and neither `en_a` nor `EN`, which may be clock enables.
fn has_capitals(name: &str) -> bool {
    name.split_once('_').is_some_and(|(word, _)| !word.contains(char::is_lowercase))
}

/// `pattern` with `stem` put in.
pub(crate) fn fill(pattern: &str, stem: &str) -> String {
    match stem {
        "" => pattern.replace("{}_", "").replace("_{}", "").replace("{}", ""),
        _ => pattern.replace("{}", stem),
    }
}

impl Table {
    /// The built-in table, after the user's `rows`.
    pub fn new(rows: &Conventions) -> Self {
        let conventions = rows.with_built_in();
        let compile = |naming| conventions.names(naming).iter().map(|name| WildMatch::new(name)).collect();
        Self { patterns: WILD_LISTS.map(compile), conventions }
    }

    pub fn is(&self, naming: Naming, name: &str) -> bool {
        let name = name.to_ascii_lowercase();
        let list = WILD_LISTS.iter().zip(&self.patterns).filter(|(known, _)| **known == naming);
        // Few names have a pattern's first and last letters, which is quick to see.
        let fits = |wanted: Option<&char>, found: Option<char>| {
            matches!(wanted, Some('*' | '?')) || wanted == found.as_ref()
        };
        list.flat_map(|(_, patterns)| patterns).any(|pattern| {
            let letters = pattern.pattern_chars();
            fits(letters.first(), name.chars().next())
                && fits(letters.last(), name.chars().next_back())
                && pattern.matches(&name)
        })
    }

    /// The level at which `port` resets, if it is named like a reset.
    pub fn reset_level(&self, port: &str) -> Option<bool> {
        if self.is(Naming::ResetLow, port) {
            Some(false)
        } else {
            self.is(Naming::Reset, port).then_some(true)
        }
    }

    /// The best row for each of `ports` that is named like a valid. `fits` is asked of a valid and its ready.
    pub fn matches<'a>(&'a self, ports: &[&'a str], fits: impl Fn(usize, usize) -> bool) -> Vec<Match<'a>> {
        let by_name: FxHashMap<_, _> = ports.iter().map(|name| name.to_ascii_lowercase()).zip(0..).collect();
        let best = |(valid, &name): (usize, &&'a str)| {
            let candidates = self.conventions.handshakes().iter().filter_map(|row| {
                let stem = stem(&row.valid, name).filter(|_| !row.has_capitals || has_capitals(name))?;
                let find = |pattern: &str| by_name.get(&fill(pattern, stem).to_ascii_lowercase()).copied();
                let ready = find(&row.ready).filter(|&ready| fits(valid, ready));
                row.with.iter().all(|port| find(port).is_some()).then_some(Match { row, stem, valid, ready })
            });
            // `ready` outranks `stall`, which a block may have beside it for another purpose.
            candidates.min_by_key(|found| (found.ready.is_none(), found.row.is_inverted[1]))
        };
        ports.iter().enumerate().filter_map(best).collect()
    }

    /// The ways to call a module that has `ports`.
    pub fn calls(&self, ports: &[&str]) -> Vec<CallPorts> {
        let call = |(start, name): (usize, &&str)| {
            self.conventions.calls().iter().find_map(|row| {
                let stem = stem(&row.start, name)?;
                let find = |pattern: &String| match pattern.is_empty() {
                    true => Some(None),
                    false => ports
                        .iter()
                        .position(|port| port.eq_ignore_ascii_case(&fill(pattern, stem)))
                        .map(Some),
                };
                Some(CallPorts { start, done: find(&row.done)?, busy: find(&row.busy)? })
            })
        };
        ports.iter().enumerate().filter_map(call).collect()
    }

    /// Whether the port `name` carries data for the bundle `stem` of `row`: surely, or only going by the stem
    /// that it shares. Both are in lower case.
    pub fn payload(&self, row: &Handshake, stem: &str, name: &str) -> Option<Belief> {
        row.data.iter().filter(|pattern| !pattern.contains('{') || name.contains(stem)).find_map(|pattern| {
            let filled = fill(pattern, stem);
            let Some((before, after)) = filled.split_once('*') else {
                return (name == filled).then_some(Belief::Sure);
            };
            let rest = name.strip_prefix(before)?.strip_suffix(after)?;
            let has = |naming| {
                let known = self.conventions.names(naming);
                rest.split('_')
                    .any(|word| known.iter().any(|known| known == word.trim_end_matches(char::is_numeric)))
            };
            if row.transfer == Transfer::Done {
                Some(Belief::Sure)
            } else if has(Naming::Level) {
                None
            } else if !pattern.contains('{')
                || has(Naming::Sideband) && (!stem.is_empty() || !rest.contains('_'))
            {
                Some(Belief::Sure)
            } else {
                (!stem.is_empty()).then_some(Belief::Likely)
            }
        })
    }
}

/// Whether the name of a reset says nothing of what it resets.
pub(crate) fn is_plain_reset(port: &str) -> bool {
    const PARTS: [&str; 16] = [
        "rst", "reset", "arst", "areset", "nrst", "nreset", "rstn", "resetn", "arstn", "aresetn", "ap",
        "sys", "n", "ni", "i", "l",
    ];
    port.split('_').all(|part| PARTS.iter().any(|known| known.eq_ignore_ascii_case(part)))
}
