//! The texts that join a module, compiled apart, to a test bench.
//!
//! The bench gets a *stand-in* with the module's name and ports, which calls `kerf_block.cpp`. That drives a *shell* round the module
//! itself. The shell holds the inputs in registers, so that Verilator works out what they feed only when one has changed.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use kerf_netlist::PortTiming::{Clock, Following, Leading, Registered, Sampled};
use kerf_netlist::{Excerpt, Pinout, PortTiming, identifier};

/// Each C++ file starts with this.
pub(super) const HEADER: &str = include_str!("kerf_block.h");
pub(super) const SHELL: &str = "kerf_shell";
/// The shell's clock, and the inputs on whose edges it takes the others.
pub(super) const CLOCK: &str = "kerf_clk";
pub(super) const STROBES: [&str; 2] = ["kerf_sample", "kerf_lead"];
/// The shell's arrays of words, the two for those strobes first.
const ARRAYS: [(PortTiming, &str); 4] =
    [(Sampled, "sampled"), (Leading, "leading"), (Registered, "registered"), (Following, "following")];
const WORD: usize = 64;

/// A port of the module, or a register inside it that the bench reads.
struct Signal {
    /// In the shell.
    inner: String,
    /// In the stand-in.
    outer: String,
    width: usize,
    timing: PortTiming,
}

pub(super) struct Wrappers<'a> {
    pinout: &'a Pinout,
    counters: &'a [String],
    /// The ports, and then the counters.
    signals: Vec<Signal>,
}

pub(super) fn short_hash(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

fn listed(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(",\n    ")
}

impl<'a> Wrappers<'a> {
    /// `counters` are the hierarchical names, below the module, that the bench reads.
    pub fn new(pinout: &'a Pinout, counters: &'a [String]) -> Self {
        let ports = pinout.ports.iter().enumerate().map(|(number, &(ref name, width, timing))| {
            let inner = if timing == Clock { CLOCK.to_owned() } else { format!("port{number}") };
            Signal { inner, outer: identifier(name), width, timing }
        });
        let watched = (0..counters.len()).map(|number| format!("kerf_counter{number}"));
        let watched =
            watched.map(|name| Signal { inner: name.clone(), outer: name, width: WORD, timing: Registered });
        Self { pinout, counters, signals: ports.chain(watched).collect() }
    }

    fn ports_and_counters(&self) -> (&[Signal], &[Signal]) {
        self.signals.split_at(self.pinout.ports.len())
    }

    /// The words of the array for `timing`: the signal of each, and a selection of its bits. A spare one follows them.
    fn words(&self, timing: PortTiming) -> impl Iterator<Item = (&Signal, String)> {
        self.signals.iter().filter(move |signal| signal.timing == timing).flat_map(|signal| {
            let lows = (0..signal.width).step_by(WORD);
            lows.map(move |low| (signal, format!("[{}:{low}]", signal.width.min(low + WORD) - 1)))
        })
    }

    /// The shell up to the module's instance. It has none of the module's names but those of the counters.
    pub fn shell_wiring(&self) -> String {
        let arrays = ARRAYS.map(|(timing, array)| {
            let direction = if matches!(timing, Sampled | Leading) { "input" } else { "output" };
            format!("{direction} wire [63:0] kerf_{array}[0:{}]", self.words(timing).count())
        });
        let strobes = STROBES.into_iter().chain([CLOCK]).map(|name| format!("input wire {name}"));
        let mut text = format!("module {SHELL} ({});\n", listed(strobes.chain(arrays)));
        for Signal { inner, width, timing, .. } in self.signals.iter().filter(|signal| signal.timing != Clock)
        {
            let kind = if matches!(timing, Sampled | Leading) { "reg" } else { "wire" };
            text += &format!("{kind} [{}:0] {inner};\n", width - 1);
        }
        for (strobe, (timing, array)) in STROBES.into_iter().zip(ARRAYS) {
            text += &format!("always @(posedge {strobe} or negedge {strobe}) begin\n");
            let words = self.words(timing).enumerate();
            text.extend(
                words.map(|(at, (signal, bits))| {
                    format!("    {}{bits} <= kerf_{array}[{at}];\n", signal.inner)
                }),
            );
            text += "end\n";
        }
        for &(timing, array) in &ARRAYS[STROBES.len()..] {
            let words =
                self.words(timing).map(|(signal, bits)| signal.inner.clone() + &bits).chain(["0".to_owned()]);
            text.extend(words.enumerate().map(|(at, word)| format!("assign kerf_{array}[{at}] = {word};\n")));
        }
        for (signal, path) in self.ports_and_counters().1.iter().zip(self.counters) {
            text += &format!("assign {} = 64'(block.{path});\n", signal.inner);
        }
        text
    }

    /// Verilator warns if the module has another port than the pinout says, or another width.
    pub fn shell(&self) -> String {
        let pins = self.ports_and_counters().0.iter().map(|port| format!(".{}({})", port.outer, port.inner));
        let lints = "/* verilator lint_on WIDTH */ /* verilator lint_on PINMISSING */";
        let module = identifier(&self.pinout.module);
        format!("{}{lints}\n{module} block ({});\nendmodule\n", self.shell_wiring(), listed(pins))
    }

    pub fn stand_in(&self, excerpt: &Excerpt) -> String {
        let (ports, counters) = self.ports_and_counters();
        let declared = ports.iter().zip(&self.pinout.ports).map(|(port, (name, ..))| {
            let kind = match port.timing {
                Clock | Sampled | Leading => "input wire",
                _ if excerpt.signed.contains(name) => "output wire signed",
                _ => "output wire",
            };
            format!("{kind} [{}:0] {}", port.width - 1, port.outer)
        });
        let mut text = format!("module {} ({});\n", identifier(&self.pinout.module), listed(declared));
        text += &format!(
            "reg [63:0] kerf_block = $c64(\"kerf::make(0x{})\");\n",
            short_hash(&self.pinout.module)
        );
        text += "reg [31:0] kerf_registered = 0;\n";
        text.extend(counters.iter().map(|signal| format!("wire [63:0] {};\n", signal.outer)));
        text += &scopes(
            self.counters.iter().zip(counters).map(|(path, signal)| (&**path, &*signal.outer)).collect(),
        );
        let values = |timing| {
            let words = self.words(timing).map(|(signal, bits)| format!("{}{bits}, \",\"", signal.outer));
            listed(["\", {\"".to_owned()].into_iter().chain(words).chain(["\"0})\"".to_owned()]))
        };
        for Signal { outer: clock, .. } in ports.iter().filter(|port| port.timing == Clock) {
            let step = format!("$c32(\"kerf::step(\", kerf_block, {})", values(Sampled));
            text += &format!("always @(posedge {clock}) kerf_registered <= {step};\n");
        }
        if self.words(Following).next().is_some() {
            let follow =
                format!("$c32(\"kerf::follow(\", kerf_block, \",\", kerf_registered, {})", values(Leading));
            text += &format!("wire [31:0] kerf_following = {follow};\n");
        }
        for &(timing, array) in &ARRAYS[STROBES.len()..] {
            for (at, (signal, bits)) in self.words(timing).enumerate() {
                let word =
                    format!("$c64(\"KERF_OUTPUT(\", kerf_block, \",\", kerf_{array}, \", {array}, {at})\")");
                text += &format!("assign {}{bits} = {word};\n", signal.outer);
            }
        }
        text + "endmodule\n"
    }
}

/// Generate blocks in which each hierarchical name is a wire with its value.
fn scopes(names: Vec<(&str, &str)>) -> String {
    let (mut text, mut inner) = (String::new(), BTreeMap::<_, Vec<_>>::new());
    for (path, value) in names {
        match path.split_once('.') {
            Some((scope, rest)) => inner.entry(scope).or_default().push((rest, value)),
            None => text += &format!("wire [63:0] {path} = {value};\n"),
        }
    }
    text.extend(
        inner.into_iter().map(|(scope, names)| format!("if (1) begin : {scope}\n{}end\n", scopes(names))),
    );
    text
}

/// The C++ that goes with `model`, which is the class that Verilator has made of a shell, and has so many bytes of `logic`.
pub(super) fn constructor(model: &str, logic: usize) -> String {
    format!("#include \"{model}__Syms.h\"\nKERF_BLOCK({model}, {logic})\n")
}

/// The C++ that a program needs for `blocks`, each of which is a module's name and its model's.
pub(super) fn runtime(blocks: &[(&str, &str)]) -> String {
    let mut text = [HEADER, include_str!("kerf_block.cpp")].concat();
    text.extend(blocks.iter().map(|(_, model)| format!("kerf::Block* {model}_new();\n")));
    text += "kerf::Word kerf::make(Word hash) {\n";
    for (module, model) in blocks {
        let name = String::from_iter(
            module.chars().filter(|&letter| letter.is_ascii_alphanumeric() || letter == '_'),
        );
        text +=
            &format!("    if (hash == 0x{}) return start({model}_new(), \"{name}\");\n", short_hash(module));
    }
    text + "    std::abort();\n}\n"
}
