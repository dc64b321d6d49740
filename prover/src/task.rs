//! What is to be proved, and what comes of it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::witness::Witness;

/// Some Verilog with a module `kerf_unit`, and the meaning of that module's ports.
///
/// Its inputs are `clk`, `reset` (active high), `steady` and `noise`. For port `N` it has `pN_valid`, `pN_ready` and
/// `pN_data`. A vector that has no bits is one bit wide.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Task {
    /// The modules, in as much SystemVerilog as Yosys reads.
    pub verilog: String,
    /// Further modules, of which only the ports are read. They are named `kerf_*`, have no state, and have one
    /// output, `result`.
    pub functions: String,
    /// The files that the Verilog loads, by their relative paths.
    pub data: Vec<(PathBuf, Vec<u8>)>,
    /// The handshakes and the plain outputs.
    pub ports: Vec<Port>,
    /// The input bits that the surroundings set. They keep their values once the two runs of a proof have parted.
    pub steady: usize,
    /// The input bits that may change at any time, and so must not matter.
    pub noise: usize,
    /// Whether the reset comes after an earlier run, whose length must not matter either.
    pub has_run: bool,
    /// Whether it has the input `clk2x` too, which rises with `clk` and once more in between.
    pub has_double_clock: bool,
    /// Whether its two ports are on clocks that are not related, the inputs `clk0` and `clk1`. It must then be a FIFO.
    pub has_two_clocks: bool,
}

/// One way in which words enter or leave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Port {
    pub is_input: bool,
    pub width: usize,
    /// When a word moves.
    pub protocol: Protocol,
    /// Whether it is a stream of data, and not a start or a done.
    pub is_stream: bool,
    /// Whether the unit may raise its own wire only when the neighbour's is high.
    pub is_guarded: bool,
}

/// When a word moves on a [`Port`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Protocol {
    /// With valid and ready. An input's offer stands until it is taken.
    Handshake,
    /// The same for an input whose sender may take an offer back.
    Withdrawn,
    /// The same for an output whose ready comes only with valid, as a FIFO's `read` does.
    Strobed,
    /// The same for an input whose valid comes only with ready, as a method's enable does.
    Enabled,
    /// The same for a start whose arguments are there only in its first cycle. It comes only after the done of the
    /// start before it, if that is the port `done`.
    Fleeting {
        /// An index into the ports.
        done: Option<usize>,
    },
    /// In every cycle with a valid.
    Unstoppable,
    /// The same, but the sender stops after ready has fallen.
    AlmostFull {
        /// The most words that it still gives.
        skid: u32,
    },
    /// Once: valid rises and stays high.
    Sticky,
    /// Once for each word of the port `start`, and it cannot be held up.
    Done {
        /// An index into the ports.
        start: usize,
    },
    /// An input that is one way of a link with credits. A word moves in every cycle with a valid. The neighbour sends only
    /// while it has a credit, or gives one back only for a word that it has been sent. The unit must do the same.
    Credit {
        /// The other way, as an index into the ports.
        partner: usize,
        /// Those that the sender starts with.
        credits: u32,
        /// Whether this is the way back.
        is_return: bool,
    },
    /// The output that is the other way of such a link.
    Credited,
    /// Such an input whose credits are not known. It asks for [`Finding::Credits`], and no proof.
    Counted {
        /// The other way, as an index into the ports.
        partner: usize,
        /// Whether this is the way back.
        is_return: bool,
    },
    /// An output without a handshake. Each change is a word.
    Level,
}

/// Whether a unit's words depend on when words arrive.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Finding {
    /// They do not, in runs of any length.
    Proved {
        /// Whether an output may take an offer back.
        may_withdraw: bool,
        /// Whether all output streams with data give their words in the same cycles, so long as none is held up.
        is_fork: bool,
    },
    /// It is a FIFO: words only pass through it, and it keeps no record of when they did.
    Fifo,
    /// They do.
    Refuted(Witness),
    /// It does not keep to the protocol of the port with this index.
    Breaks(usize),
    /// In simulation, it had this many credits as a sender, or room for this many as a receiver.
    Credits(u32),
    /// Neither was shown, for this reason.
    Undecided(String),
}
