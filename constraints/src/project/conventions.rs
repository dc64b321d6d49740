//! How tools name handshakes, clocks and resets: the built-in table, and the rows that a user adds.

use std::sync::LazyLock;

use serde::Deserialize;

use super::convention_row::{Row, patterns};
use crate::error::Error;
use crate::yaml::{Document, Key};

const TABLE: &str = include_str!("../../data/conventions.yaml");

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
    /// In place of `ready`, the ports on which the receiver gives credits back. The first must exist.
    pub credit: Vec<String>,
    /// The credits that the sender starts with, if the row says.
    pub credits: Option<u32>,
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
    Conventions::parse("the built-in conventions", TABLE).expect("a test reads the built-in table")
});

impl Conventions {
    /// These rows, followed by Kerf's own.
    #[must_use]
    pub fn with_built_in(&self) -> Self {
        self.followed_by(&BUILT_IN)
    }

    fn followed_by(&self, later: &Self) -> Self {
        let handshakes = [&self.handshakes[..], &later.handshakes].concat();
        let lists = std::array::from_fn(|at| [&self.lists[at][..], &later.lists[at]].concat());
        Self { handshakes, calls: [&self.calls[..], &later.calls].concat(), lists }
    }

    /// These rows, followed by those of `yaml`, which is a list as under `conventions:`.
    ///
    /// # Errors
    /// If `yaml` is no such list.
    pub fn with_rows(&self, yaml: &str) -> Result<Self, Error> {
        Ok(self.followed_by(&Self::parse("the rows", &format!("format: 1\nconventions: {yaml}"))?))
    }

    fn parse(name: &str, text: &str) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Table {
            conventions: Vec<Row>,
        }
        let (table, top) = Document::parse(name, text).and_then(Document::load::<Table>)?;
        Self::new(&table.conventions, &top.child("conventions"))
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
