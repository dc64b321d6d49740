//! One row of `conventions:`, as it is written, and what is wrong with it.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use super::conventions::{Call, Handshake, Transfer};
use crate::error::{Error, quoted};
use crate::yaml::{Count, Key, OneOrMore, refuse};

const MAX_SKID: u64 = 4096;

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
    /// In place of a ready, the ports that pulse as the receiver gives credits back.
    credit: Option<OneOrMore<Wire>>,
    /// The credits that the sender starts with.
    credits: Option<Count<1, MAX_SKID>>,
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
pub(super) struct Port(#[serde(deserialize_with = "port")] String);

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(transparent)]
struct Wire(#[serde(deserialize_with = "wire")] String);

pub(super) type Patterns = Option<OneOrMore<Port>>;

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

pub(super) fn patterns(given: &Patterns) -> Vec<String> {
    given.iter().flat_map(OneOrMore::items).map(|port| port.0.clone()).collect()
}

/// Those of `wires` that a row has, each with its tag.
fn given<T, const N: usize>(wires: [(T, &Option<Wire>); N]) -> Vec<(T, &str)> {
    wires.into_iter().filter_map(|(tag, wire)| Some((tag, &*wire.as_ref()?.0))).collect()
}

impl Row {
    /// In the order of [`Naming`].
    pub(super) fn lists(&self) -> [&Patterns; 12] {
        let Self { clock, reset, reset_n, idle, caller, fifo, sideband, level, .. } = self;
        let Self { ram_enable, operand, ram_word, request, .. } = self;
        [clock, reset, reset_n, idle, caller, fifo, sideband, level, ram_enable, operand, ram_word, request]
    }

    pub(super) fn call(&self, at: &Key) -> Result<Option<Call>, Error> {
        let name = |wire: &Option<Wire>| wire.as_ref().map_or(String::new(), |wire| wire.0.clone());
        let others = ["valid", "empty", "start", "run", "ready", "stall", "almost_full", "slack", "data"];
        let mut others = others
            .into_iter()
            .chain(["enable", "strobe", "guarded", "with", "capitals", "name", "credit", "credits"]);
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

    pub(super) fn handshake(&self, at: &Key) -> Result<Option<Handshake>, Error> {
        use Transfer::{Done, Run, Start, Word};
        let details = ["ready", "stall", "almost_full", "slack", "data", "enable", "strobe", "with", "name"];
        let details = [&details[..], &["guarded", "capitals", "credit", "credits"]].concat();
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
        let credit = self.credit(transfer == Word && answers.is_empty(), at)?;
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
            with: patterns(&self.with).into_iter().chain(credit.first().cloned()).collect(),
            credit,
            credits: self.credits.map(|credits| credits.0 as u32),
            data: patterns(&self.data),
            enable: self.enable.as_ref().map_or("", |enable| &enable.0).to_owned(),
            has_capitals: self.capitals == Some(true),
        }))
    }

    fn credit(&self, is_bare_stream: bool, at: &Key) -> Result<Vec<String>, Error> {
        let ports = Vec::from_iter(self.credit.iter().flat_map(OneOrMore::items).map(|wire| wire.0.clone()));
        match (ports.is_empty(), self.credits) {
            (true, Some(_)) => Err(at
                .child("credits")
                .error("`credits` needs a port on which they come back", "name that port with `credit:`")),
            (false, _) if !is_bare_stream || self.empty.is_some() => Err(at.child("credit").error(
                "only a stream without a ready can have credits",
                "lead the row with `valid`, and give it no `ready`, `stall` or `almost_full`",
            )),
            _ => Ok(ports),
        }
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
