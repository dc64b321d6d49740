//! How tools name handshakes, clocks and resets. Names are compared without regard to case.

use wildmatch::WildMatch;

use super::Kind;

/// One way to name a handshake. In a pattern, `{}` is the stem that the ports of one bundle share, and `*`
/// is any text.
#[derive(Debug)]
pub(crate) struct Convention {
    pub kind: Kind,
    pub valid: &'static str,
    pub ready: &'static str,
    pub payload: &'static [&'static str],
    /// A port that must be 1, if it exists, for the handshake to mean anything.
    pub enable: &'static str,
    /// Whether valid is only ever raised while ready is high, as a FIFO's `write` is.
    pub valid_is_strobe: bool,
    /// Whether ready is only ever raised while valid is high, as a FIFO's `read` is.
    pub ready_is_strobe: bool,
}

const fn stream(valid: &'static str, ready: &'static str, payload: &'static [&'static str]) -> Convention {
    Convention {
        kind: Kind::Stream,
        valid,
        ready,
        payload,
        enable: "",
        valid_is_strobe: false,
        ready_is_strobe: false,
    }
}

pub(crate) const CONVENTIONS: &[Convention] = &[
    Convention { kind: Kind::Start, ready_is_strobe: true, ..stream("ap_start", "ap_ready", &[]) },
    Convention { kind: Kind::Done, ..stream("ap_done", "ap_continue", &["ap_return*"]) },
    Convention {
        valid_is_strobe: true,
        enable: "{}_write_ce",
        ..stream("{}_write", "{}_full_n", &["{}_din"])
    },
    Convention {
        ready_is_strobe: true,
        enable: "{}_read_ce",
        ..stream("{}_empty_n", "{}_read", &["{}_dout"])
    },
    stream(
        "{}_tvalid",
        "{}_tready",
        &["{}_tdata", "{}_tkeep", "{}_tstrb", "{}_tuser", "{}_tlast", "{}_tid", "{}_tdest"],
    ),
    stream("{}_ap_vld", "{}_ap_ack", &["{}"]),
    stream("{}_valid", "{}_ready", &["{}", "{}_*"]),
    stream("{}_vld", "{}_rdy", &["{}", "{}_*"]),
    stream("{}_valid_o", "{}_ready_i", &["{}_o", "{}_*_o"]),
    stream("{}_valid_i", "{}_ready_o", &["{}_i", "{}_*_i"]),
    stream("{}_valid_out", "{}_ready_in", &["{}_*_out"]),
    stream("{}_valid_in", "{}_ready_out", &["{}_*_in"]),
    stream("{}_valid_out", "{}_ready_out", &["{}_*_out"]),
    stream("{}_valid_in", "{}_ready_in", &["{}_*_in"]),
    stream("o_{}_valid", "i_{}_ready", &["o_{}", "o_{}_*"]),
    stream("i_{}_valid", "o_{}_ready", &["i_{}", "i_{}_*"]),
    // A RAM port has no ready, so it is never cut. What the top writes through one can still be compared.
    stream("{}_we0", "", &["{}_address0", "{}_d0"]),
    stream("{}_we1", "", &["{}_address1", "{}_d1"]),
];

/// Words that name a part of a stream's word. With no stem to tell a sideband from any other port, `*` stands
/// only for these.
const SIDEBANDS: &str = "data dat din dout bits payload msg word value pixel sample re im real imag addr address len size \
    last keep strb mask user id tag dest first sop eop sof eof sol eol parity flag flags";

/// Words that name a state or a command, which means something between words too. `*` never stands for these.
const LEVELS: &str = "count cnt level fill full empty busy idle done active status state error err overflow underflow \
    irq en enable ce start stop flush clear clr stall pause abort mode cfg config offset gain threshold";

const CLOCKS: [&str; 8] = ["clk", "clock", "*clk", "*_clock", "clk_i", "clk_in", "clk_?", "*_clk_?"];
const RESETS_LOW: [&str; 16] = [
    "*rst_n",
    "*rstn",
    "*reset_n",
    "*resetn",
    "*rst_ni",
    "*rst_b",
    "rstb",
    "*reset_b",
    "resetb",
    "*rst_l",
    "*reset_l",
    "nrst",
    "n_rst",
    "nreset",
    "*rst_n_?",
    "*resetn_?",
];
const RESETS_HIGH: [&str; 9] =
    ["rst", "?rst", "*_rst", "reset", "?reset", "*_reset", "*_areset", "rst_i", "reset_i"];

/// The stem with which `pattern` gives `name`. It may be empty, and then takes one underscore with it.
pub(crate) fn stem<'a>(pattern: &str, name: &'a str) -> Option<&'a str> {
    let Some((before, after)) = pattern.split_once("{}") else {
        return name.eq_ignore_ascii_case(pattern).then_some("");
    };
    let end = name.len().checked_sub(after.len()).filter(|&end| end > before.len());
    let inner = end.and_then(|end| {
        let is_framed = name.get(..before.len())?.eq_ignore_ascii_case(before)
            && name.get(end..)?.eq_ignore_ascii_case(after);
        is_framed.then(|| &name[before.len()..end])
    });
    let is_bare = || name.len() + 3 == pattern.len() && name.eq_ignore_ascii_case(&fill(pattern, ""));
    inner.or_else(|| is_bare().then_some(""))
}

/// `pattern` with `stem` put in, in lower case.
pub(crate) fn fill(pattern: &str, stem: &str) -> String {
    if stem.is_empty() {
        pattern.replace("{}_", "")
    } else {
        pattern.replace("{}", &stem.to_ascii_lowercase())
    }
}

impl Convention {
    /// Whether the port `name`, in lower case, carries data for the bundle `stem`: surely, or only going by
    /// the stem that it shares.
    pub fn payload(&self, stem: &str, name: &str) -> Option<Belief> {
        self.payload.iter().find_map(|pattern| {
            let filled = fill(pattern, stem);
            let Some((before, after)) = filled.split_once('*') else {
                return (name == filled).then_some(Belief::Sure);
            };
            let rest = name.strip_prefix(before)?.strip_suffix(after)?;
            let has = |list: &str| {
                rest.split('_')
                    .any(|word| list.split(' ').any(|known| known == word.trim_end_matches(char::is_numeric)))
            };
            match () {
                () if self.kind == Kind::Done => Some(Belief::Sure),
                () if has(LEVELS) => None,
                () if has(SIDEBANDS) && (!stem.is_empty() || !rest.contains('_')) => Some(Belief::Sure),
                () => (!stem.is_empty()).then_some(Belief::Likely),
            }
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Belief {
    Sure,
    Likely,
}

fn is_among(patterns: &[&str], name: &str) -> bool {
    patterns.iter().any(|pattern| WildMatch::new_case_insensitive(pattern).matches(name))
}

/// Whether `port` is named like the valid of a handshake.
pub(crate) fn is_handshake(port: &str) -> bool {
    CONVENTIONS
        .iter()
        .any(|convention| !convention.ready.is_empty() && stem(convention.valid, port).is_some())
}

pub(crate) fn is_clock(port: &str) -> bool {
    is_among(&CLOCKS, port)
}

/// The level at which `port` resets, if it is named like a reset.
pub(crate) fn reset_level(port: &str) -> Option<bool> {
    if is_among(&RESETS_LOW, port) { Some(false) } else { is_among(&RESETS_HIGH, port).then_some(true) }
}

/// Whether the name of a reset says nothing of what it resets.
pub(crate) fn is_plain_reset(port: &str) -> bool {
    const PARTS: [&str; 16] = [
        "rst", "reset", "arst", "areset", "nrst", "nreset", "rstn", "resetn", "arstn", "aresetn", "ap",
        "sys", "n", "ni", "i", "l",
    ];
    port.split('_').all(|part| is_among(&PARTS, part))
}

pub(crate) fn is_idle(port: &str) -> bool {
    port.eq_ignore_ascii_case("ap_idle")
}
