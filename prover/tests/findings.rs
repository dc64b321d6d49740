//! The prover on blocks whose nature is known, and against brute force on random ones.

use std::collections::{HashSet, VecDeque};

use kerf_prover::{Finding, Habit, Port, Protocol, Task, prove};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

/// The finding for `instance`, whose ports are streams of `width` bits with these `stems`. Those with a `y` are outputs.
fn finding(verilog: &str, instance: &str, stems: &[&str], width: usize) -> Finding {
    finding_with(Protocol::Handshake, verilog, instance, stems, width)
}

fn finding_with(protocol: Protocol, verilog: &str, instance: &str, stems: &[&str], width: usize) -> Finding {
    let (mut ports, mut declared, mut connected) = (Vec::new(), String::new(), String::new());
    for (n, stem) in stems.iter().enumerate() {
        let is_input = !stem.starts_with('y');
        let [forth, back] = if is_input { ["input", "output"] } else { ["output", "input"] };
        ports.push(Port { is_input, width, protocol, is_stream: true, is_guarded: false });
        declared += &format!(", {forth} p{n}_valid, {back} p{n}_ready, {forth} [{}:0] p{n}_data", width - 1);
        connected += &format!(", .{stem}(p{n}_data), .{stem}_valid(p{n}_valid), .{stem}_ready(p{n}_ready)");
    }
    let text = format!(
        "{verilog}\nmodule kerf_unit (input clk, input reset, input steady, input noise{declared});
         {instance} unit (.clk(clk), .rst(reset){connected});\nendmodule\n"
    );
    let task = Task { verilog: text, ports, ..Task::default() };
    prove(&task, tempfile::tempdir().unwrap().path()).unwrap()
}

fn of(instance: &str) -> Finding {
    finding(include_str!("units.v"), instance, &["a", "b", "y"], 16)
}

#[test]
fn blocks_that_wait_are_proved_whatever_their_arithmetic_memories_and_counters() {
    for module in ["multiply", "skid", "stage_and_skid", "line_buffer", "frames"] {
        assert_eq!(of(module), Finding::Proved { may_withdraw: false, is_fork: true }, "{module}");
    }
}

#[test]
fn a_block_that_synthesis_is_to_keep_whole_is_proved_too() {
    let verilog =
        include_str!("units.v").replace("module skid", "(* keep_hierarchy = \"yes\" *) module skid");
    let found = finding(&verilog, "(* keep_hierarchy *) skid", &["a", "b", "y"], 16);
    assert_eq!(found, Finding::Proved { may_withdraw: false, is_fork: true });
}

#[test]
fn each_way_to_depend_on_timing_is_shown_and_named() {
    for (module, habit) in [
        ("merge", Habit::MergesByArrival),
        ("poll", Habit::Polls),
        ("timeout", Habit::TimesOut),
        ("stamp", Habit::CountsCycles),
        ("overrun", Habit::IgnoresBackPressure),
        ("peek", Habit::ReadsBetweenWords),
    ] {
        let found = of(module);
        let Finding::Refuted(witness) = &found else { panic!("{module}: {found:?}") };
        assert_eq!(witness.habit, habit, "{module}: {witness:?}");
        assert_ne!(witness.values[0], witness.values[1], "{module}");
    }
}

#[test]
fn what_no_search_finds_is_still_not_proved() {
    for instance in ["hidden", "timeout #(1000000000)", "falling", "starved", "no_such_module"] {
        assert!(matches!(of(instance), Finding::Undecided(_)), "{instance}");
    }
}

#[test]
fn the_end_of_a_stream_the_reset_and_text_that_yosys_reads_otherwise_hide_nothing() {
    for module in ["keeps_last", "reaches_in", "for_yosys", "strapped"] {
        assert!(!matches!(of(module), Finding::Proved { .. }), "{module}");
    }
    assert_eq!(of("gated"), Finding::Proved { may_withdraw: true, is_fork: true });
}

#[test]
fn words_within_the_skid_of_an_almost_full_port_must_be_like_any_others() {
    for skid in [1, 100] {
        let of = |instance| {
            finding_with(Protocol::AlmostFull { skid }, include_str!("units.v"), instance, &["a", "y"], 16)
        };
        assert!(matches!(of("flagged"), Finding::Proved { .. }), "slack {skid}");
        assert!(matches!(of("flagged #(1)"), Finding::Refuted(_)), "slack {skid}");
    }
}

#[test]
fn a_deep_fifo_is_known_unless_it_has_a_timer_or_a_count() {
    let fifo = |instance| finding(include_str!("units.v"), instance, &["a", "y"], 16);
    assert_eq!(fifo("fifo #(512)"), Finding::Fifo);
    assert_eq!(fifo("fifo #(24)"), Finding::Fifo);
    assert!(matches!(fifo("fifo #(24, 1)"), Finding::Undecided(_)));
    assert!(matches!(fifo("fifo #(24, 0, 1)"), Finding::Undecided(_)));
}

/// The finding for a register that takes the sum of `inputs` streams, and gives it to each of `outputs`. `edit` replaces a
/// piece of its text.
fn of_many_streams(inputs: usize, outputs: usize, [old, new]: [&str; 2]) -> Finding {
    let [from, to] = [("a", inputs), ("y", outputs)]
        .map(|(stem, count)| Vec::from_iter((0..count).map(|n| format!("{stem}{n}"))));
    let each =
        |stems: &[String], text: &str| String::from_iter(stems.iter().map(|stem| text.replace('#', stem)));
    let text = format!(
        "module node (input clk, input rst{}{});\nreg [7:0] sum;\n{}wire fires = 1{}{};\n{}{}
         always @(posedge clk) if (fires) sum <= 0{};\nendmodule",
        each(&from, ", input [7:0] #, input #_valid, output #_ready"),
        each(&to, ", output [7:0] #, output #_valid, input #_ready"),
        each(&to, "reg #_full;\n"),
        each(&from, " && #_valid"),
        each(&to, " && (!#_full || #_ready)"),
        each(&from, "assign #_ready = fires;\n"),
        each(
            &to,
            "assign # = sum, #_valid = #_full; always @(posedge clk) #_full <= !rst && (fires || #_full && !#_ready);\n"
        ),
        each(&from, " + #"),
    );
    assert!(text.contains(old));
    let stems = Vec::from_iter(from.iter().chain(&to).map(String::as_str));
    finding(&text.replacen(old, new, 1), "node", &stems, 8)
}

#[test]
fn a_fork_or_a_join_of_many_streams_is_proved_only_if_it_waits_for_each() {
    for (inputs, outputs) in [(1, 120), (60, 1)] {
        assert_eq!(
            of_many_streams(inputs, outputs, ["", ""]),
            Finding::Proved { may_withdraw: false, is_fork: true }
        );
    }
    for (inputs, outputs, edit) in [
        (1, 40, [" && (!y27_full || y27_ready)", ""]),
        (1, 40, ["y27_full && !y27_ready", "0"]),
        (40, 1, [" && a27_valid", ""]),
        (40, 1, ["a27_ready = fires", "a27_ready = fires || a26_valid"]),
        (
            40,
            1,
            [
                "always @(posedge clk) if (fires) sum <= 0",
                "reg [19:0] waited = 0;
            always @(posedge clk) waited <= fires ? 0 : waited + 1;
            always @(posedge clk) if (fires) sum <= (waited == 1000000)",
            ],
        ),
    ] {
        assert!(!matches!(of_many_streams(inputs, outputs, edit), Finding::Proved { .. }), "{edit:?}");
    }
}

/// A state machine with one-bit words. In each state it takes a word from `a` or `b`, or gives one.
struct Machine {
    /// For each state: its port, the bit that it gives, and the next state without a word, after a 0 and after a 1.
    states: Vec<(usize, bool, [usize; 3])>,
}

impl Machine {
    fn random(random: &mut ChaCha8Rng) -> Self {
        let mut states = Vec::new();
        for state in 0..4 {
            let idle = if random.random_ratio(1, 5) { random.random_range(0..4) } else { state };
            let port = if state == 3 { 2 } else { random.random_range(0..3) };
            let after = random.random_range(0..4);
            let next = [idle, after, if port == 2 { after } else { random.random_range(0..4) }];
            states.push((port, random.random(), next));
        }
        Self { states }
    }

    fn verilog(&self) -> String {
        let is = |wanted: usize| {
            let states = self.states.iter().enumerate().filter(|(_, state)| state.0 == wanted);
            states.fold("0".to_owned(), |all, (state, _)| format!("{all} || state == {state}"))
        };
        let (mut arms, mut gives) = (String::new(), "0".to_owned());
        for (state, &(port, bit, [idle, low, high])) in self.states.iter().enumerate() {
            let (moves, word) = [("a_valid", "a"), ("b_valid", "b"), ("y_ready", "0")][port];
            arms += &format!("{state}: state <= !{moves} ? {idle} : {word} ? {high} : {low};\n");
            gives += &if bit { format!(" || state == {state}") } else { String::new() };
        }
        format!(
            "module machine (input clk, rst, a, a_valid, b, b_valid, y_ready, output a_ready, b_ready, y, y_valid);
             reg [1:0] state;\nassign a_ready = {}, b_ready = {}, y_valid = {}, y = {gives};
             always @(posedge clk) if (rst) state <= 0; else case (state)\n{arms}endcase\nendmodule",
            is(0),
            is(1),
            is(2)
        )
    }

    /// Whether, for some four words on each input, two ways to stall give outputs of which neither starts the other.
    fn depends_on_timing(&self) -> bool {
        (0..256).any(|words: usize| {
            let mut pending = VecDeque::from([(0, [0, 0], Vec::new())]);
            let (mut seen, mut longest) = (HashSet::new(), Vec::new());
            while let Some(here) = pending.pop_front() {
                let (state, mut taken, mut given) = here.clone();
                if !seen.insert(here) || given.len() > 5 {
                    continue;
                }
                if given.iter().zip(&longest).any(|(a, b)| a != b) {
                    return true;
                }
                if given.len() > longest.len() {
                    longest.clone_from(&given);
                }
                let (port, bit, next) = self.states[state];
                pending.push_back((next[0], taken, given.clone()));
                if port == 2 {
                    given.push(bit);
                    pending.push_back((next[1], taken, given));
                } else if taken[port] < 4 {
                    let word = words >> (4 * port + taken[port]) & 1;
                    taken[port] += 1;
                    pending.push_back((next[1 + word], taken, given));
                }
            }
            false
        })
    }
}

#[test]
fn no_random_machine_is_proved_that_brute_force_refutes() {
    let mut random = ChaCha8Rng::seed_from_u64(7);
    let (mut proved, mut sensitive) = (0, 0);
    for _ in 0..40 {
        let machine = Machine::random(&mut random);
        let is_proved =
            matches!(finding(&machine.verilog(), "machine", &["a", "b", "y"], 1), Finding::Proved { .. });
        let waits = machine.states.iter().enumerate().all(|(state, found)| found.2[0] == state);
        let is_sensitive = machine.depends_on_timing();
        assert!(!(is_proved && is_sensitive), "proved wrongly:\n{}", machine.verilog());
        assert!(is_proved || !waits, "not proved:\n{}", machine.verilog());
        // Inputs that nothing reads make it a unit with many ports, which is proved in another way.
        if is_sensitive || proved < 4 {
            let idle = Vec::from_iter((0..30).map(|number| format!("c{number}")));
            let ports = idle.iter().map(|stem| format!("input {stem}, {stem}_valid, output {stem}_ready, "));
            let text = machine.verilog().replacen('(', &format!("({}", String::from_iter(ports)), 1);
            let readies = String::from_iter(idle.iter().map(|stem| format!("assign {stem}_ready = 1;\n")));
            let stems = Vec::from_iter(["a", "b", "y"].into_iter().chain(idle.iter().map(String::as_str)));
            let found = finding(&text.replace("endmodule", &(readies + "endmodule")), "machine", &stems, 1);
            assert_eq!(matches!(found, Finding::Proved { .. }), is_proved, "with many ports:\n{text}");
        }
        proved += usize::from(is_proved);
        sensitive += usize::from(is_sensitive);
    }
    assert!(proved >= 10 && sensitive >= 3, "{proved} proved, {sensitive} sensitive");
}
