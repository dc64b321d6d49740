//! How tools name handshakes, clocks and resets: the built-in table, and the rows that a user adds.

use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use crate::error::{Error, quoted};
use crate::yaml::{Count, Document, Key, OneOrMore, refuse};

const TABLE: &str = include_str!("../../data/conventions.yaml");
const MAX_SKID: u64 = 4096;

/// What moves when a handshake's two wires agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Transfer {
    /// A word of a stream.
    Word,
    /// A start of the block.
    Start,
    /// A done of the block.
    Done,
    /// Nothing: the block runs while the wire is high.
    Run,
}

/// One way to name a handshake, in lower case. In a pattern, `{}` is the stem that the ports share.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Handshake {
    /// What it moves.
    pub transfer: Transfer,
    /// What the bundle is called.
    pub name: String,
    /// The sender's wire.
    pub valid: String,
    /// The receiver's wire. Empty if there is none.
    pub ready: String,
    /// Whether valid, and whether ready, is active when low.
    pub is_inverted: [bool; 2],
    /// Whether valid, and whether ready, is only ever raised when a word can move.
    pub is_strobe: [bool; 2],
    /// Whether the block that reads each of those counts on that, and may go wrong otherwise.
    pub is_guarded: [bool; 2],
    /// If `ready` is an almost-full flag, the words that may still move while it stays high. A word then moves in
    /// every cycle with a valid.
    pub skid: Option<u32>,
    /// The ports that travel with each word. Here `*` is any text.
    pub data: Vec<String>,
    /// A port that must be 1, if it exists, for the handshake to mean anything.
    pub enable: String,
    /// Ports that must exist for this row to apply.
    pub with: Vec<String>,
    /// Whether the row applies only if the name of valid begins with a word in capitals, as `EN_put` does.
    pub has_capitals: bool,
}

/// How a function that a state machine calls names its control ports, in lower case.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Call {
    /// The input that starts it. `{}` is the stem that the ports share.
    pub start: String,
    /// The output that is high in the last cycle of a call. Empty if there is none.
    pub done: String,
    /// The output that is high while it works. Likewise.
    pub busy: String,
}

/// What a list of names stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Naming {
    /// Clock ports.
    Clock,
    /// Ports that reset when high.
    Reset,
    /// Ports that reset when low.
    ResetLow,
    /// Ports that say that a block is at rest.
    Idle,
    /// Outputs by which a module that does nothing else starts other blocks.
    Caller,
    /// Modules that only store a stream.
    Fifo,
    /// Words in a port's name that mark a part of a stream's word.
    Sideband,
    /// Words in a port's name that mark a state or a command.
    Level,
    /// Outputs that make a RAM read or write.
    RamEnable,
    /// Outputs that mean something only with such an enable, or to an operator that their block has borrowed.
    Operand,
    /// Inputs on which a RAM answers.
    RamWord,
    /// Outputs to which the surroundings may have to answer within a few cycles.
    Request,
}

/// A table of naming conventions. The default one is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Conventions {
    handshakes: Vec<Handshake>,
    calls: Vec<Call>,
    /// In the order of [`Naming`].
    lists: [Vec<String>; 12],
}

static BUILT_IN: LazyLock<Conventions> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct Table {
        conventions: Vec<Row>,
    }
    let file = Document::parse("the built-in conventions", TABLE).and_then(Document::load::<Table>);
    let table = file.and_then(|(table, top)| Conventions::new(&table.conventions, &top.child("conventions")));
    table.expect("a test reads the built-in table")
});

impl Conventions {
    /// These rows, followed by Kerf's own.
    #[must_use]
    pub fn with_built_in(&self) -> Self {
        let handshakes = [&self.handshakes[..], &BUILT_IN.handshakes].concat();
        let lists = std::array::from_fn(|at| [&self.lists[at][..], &BUILT_IN.lists[at]].concat());
        Self { handshakes, calls: [&self.calls[..], &BUILT_IN.calls].concat(), lists }
    }

    /// The ways to call a function. Of two that fit, the earlier one counts.
    pub fn calls(&self) -> &[Call] {
        &self.calls
    }

    /// The handshakes. Of two that fit, the earlier one counts.
    pub fn handshakes(&self) -> &[Handshake] {
        &self.handshakes
    }

    /// The names, in lower case, that stand for `naming`.
    pub fn names(&self, naming: Naming) -> &[String] {
        &self.lists[naming as usize]
    }

    pub(super) fn new(rows: &[Row], at: &Key) -> Result<Self, Error> {
        let mut table = Self::default();
        for (index, row) in rows.iter().enumerate() {
            for (list, given) in table.lists.iter_mut().zip(row.lists()) {
                list.extend(patterns(given));
            }
            match row.call(&at.item(index))? {
                Some(call) => table.calls.push(call),
                None => table.handshakes.extend(row.handshake(&at.item(index))?),
            }
        }
        Ok(table)
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Row {
    valid: Option<Wire>,
    empty: Option<Wire>,
    start: Option<Wire>,
    done: Option<Wire>,
    run: Option<Wire>,
    call: Option<Wire>,
    busy: Option<Wire>,
    ready: Option<Wire>,
    stall: Option<Wire>,
    almost_full: Option<Wire>,
    /// The words that may still move while `almost_full` stays high.
    slack: Option<Count<1, MAX_SKID>>,
    data: Patterns,
    enable: Option<Wire>,
    strobe: Option<Strobe>,
    /// A strobe whose reader may go wrong if it is raised when no word can move.
    guarded: Option<Strobe>,
    with: Patterns,
    /// Whether the row applies only if the name of valid begins with a word in capitals, as `EN_put` does.
    capitals: Option<bool>,
    name: Option<Port>,
    clock: Patterns,
    reset: Patterns,
    reset_n: Patterns,
    idle: Patterns,
    caller: Patterns,
    fifo: Patterns,
    sideband: Patterns,
    level: Patterns,
    ram_enable: Patterns,
    operand: Patterns,
    ram_word: Patterns,
    request: Patterns,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Strobe {
    Valid,
    Ready,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(transparent)]
struct Port(#[serde(deserialize_with = "port")] String);

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(transparent)]
struct Wire(#[serde(deserialize_with = "wire")] String);

type Patterns = Option<OneOrMore<Port>>;

fn port<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    let help = "write a port's name, and put it in quotes if it holds `{}` or `*`";
    let text = String::deserialize(from).map_err(|_| refuse("expected the name of a port", help))?;
    if text.matches("{}").count() > 1 || text.replace("{}", "").contains(['{', '}', ' ', ',']) {
        return Err(refuse(
            &format!("{} is not a port's name", quoted(&text)),
            "write `{}` once, for the stem",
        ));
    }
    Ok(text.to_ascii_lowercase())
}

fn wire<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    let name = port(from)?;
    if name.contains('*') {
        return Err(refuse("a handshake wire cannot have `*` in its name", "write `{}` for the stem"));
    }
    Ok(name)
}

fn patterns(given: &Patterns) -> Vec<String> {
    given.iter().flat_map(OneOrMore::items).map(|port| port.0.clone()).collect()
}

/// Those of `wires` that a row has, each with its tag.
fn given<T, const N: usize>(wires: [(T, &Option<Wire>); N]) -> Vec<(T, &str)> {
    wires.into_iter().filter_map(|(tag, wire)| Some((tag, &*wire.as_ref()?.0))).collect()
}

impl Row {
    /// In the order of [`Naming`].
    fn lists(&self) -> [&Patterns; 12] {
        let Self { clock, reset, reset_n, idle, caller, fifo, sideband, level, .. } = self;
        let Self { ram_enable, operand, ram_word, request, .. } = self;
        [clock, reset, reset_n, idle, caller, fifo, sideband, level, ram_enable, operand, ram_word, request]
    }

    fn call(&self, at: &Key) -> Result<Option<Call>, Error> {
        let name = |wire: &Option<Wire>| wire.as_ref().map_or(String::new(), |wire| wire.0.clone());
        let others = ["valid", "empty", "start", "run", "ready", "stall", "almost_full", "slack", "data"];
        let mut others =
            others.into_iter().chain(["enable", "strobe", "guarded", "with", "capitals", "name"]);
        match (&self.call, others.find(|key| at.child(key).is_given())) {
            (None, _) if self.busy.is_none() => Ok(None),
            (None, _) => Err(at.child("busy").error("`busy` needs a call", "name its start with `call:`")),
            (_, Some(key)) => Err(at
                .child(key)
                .error(format!("a row with `call` cannot have `{key}`"), "give it only `done` or `busy`")),
            _ if self.done.is_none() && self.busy.is_none() => {
                Err(at.error("nothing says when this call is over", "add `done:` or `busy:`"))
            }
            _ => Ok(Some(Call { start: name(&self.call), done: name(&self.done), busy: name(&self.busy) })),
        }
    }

    fn handshake(&self, at: &Key) -> Result<Option<Handshake>, Error> {
        use Transfer::{Done, Run, Start, Word};
        let details = ["ready", "stall", "almost_full", "slack", "data", "enable", "strobe", "with", "name"];
        let details = [&details[..], &["guarded", "capitals"]].concat();
        let leads = [
            (Word, &self.valid),
            (Word, &self.empty),
            (Start, &self.start),
            (Done, &self.done),
            (Run, &self.run),
        ];
        let (transfer, valid) = match given(leads)[..] {
            [lead] => lead,
            [] if !details.iter().any(|key| at.child(key).is_given()) => return Ok(None),
            _ => {
                let help = "give exactly one of `valid`, `empty`, `start`, `done` and `run`";
                return Err(at.error("this row does not name one handshake", help));
            }
        };
        let answers =
            given([("ready", &self.ready), ("stall", &self.stall), ("almost_full", &self.almost_full)]);
        if let [(first, _), (second, _), ..] = answers[..] {
            let message = format!("this row has both `{first}` and `{second}`");
            return Err(at.child(second).error(message, "keep the one that the ports have"));
        }
        if self.guarded.is_some() && (transfer != Word || answers.is_empty() || self.strobe.is_some()) {
            return Err(at.child("guarded").error(
                "only a stream with a ready, and without a `strobe`, can be `guarded`",
                "give the row `valid` and `ready`, and keep one of `strobe` and `guarded`",
            ));
        }
        let wires = |named: Option<Strobe>| [Strobe::Valid, Strobe::Ready].map(|wire| named == Some(wire));
        Ok(Some(Handshake {
            transfer,
            name: self.name.as_ref().map_or("{}", |name| &name.0).to_owned(),
            valid: valid.to_owned(),
            ready: answers.first().map_or("", |answer| answer.1).to_owned(),
            is_inverted: [self.empty.is_some(), self.stall.is_some() || self.almost_full.is_some()],
            is_strobe: wires(self.strobe.or(self.guarded)),
            is_guarded: wires(self.guarded),
            skid: self.skid(transfer, at)?,
            data: patterns(&self.data),
            enable: self.enable.as_ref().map_or("", |enable| &enable.0).to_owned(),
            with: patterns(&self.with),
            has_capitals: self.capitals == Some(true),
        }))
    }

    fn skid(&self, transfer: Transfer, at: &Key) -> Result<Option<u32>, Error> {
        match (&self.almost_full, self.slack) {
            (None, None) => Ok(None),
            (Some(_), _) if transfer != Transfer::Word || self.strobe.or(self.guarded).is_some() => {
                Err(at.child("almost_full").error(
                    "only a stream without a `strobe` can have an almost-full flag",
                    "lead the row with `valid`, or write `stall` for a wire that stops a word at once",
                ))
            }
            (Some(_), Some(skid)) => Ok(Some(skid.0 as u32)),
            (Some(_), None) => Err(at.child("almost_full").error(
                "this almost-full flag has no `slack`",
                "add `slack:` with the words that the receiver still takes after raising it",
            )),
            (None, Some(_)) => Err(at
                .child("slack")
                .error("`slack` needs an almost-full flag", "name that port with `almost_full:`")),
        }
    }
}
