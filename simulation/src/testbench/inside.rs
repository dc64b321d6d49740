//! Wires up the probes, taps and stalls that reach into the design.

use std::collections::BTreeMap;

use kerf_verilog::{Expr, Instance};

use super::{BANK, Writer, all, any, logger, unread};
use crate::ports::dut::{Dut, Probe, Tap};
use crate::ports::keys::tap_key;

pub(super) fn below(path: &String) -> Expr {
    Expr::verbatim(format!("dut.{path}"))
}

fn clock(probe: &Probe) -> Expr {
    probe.clock.as_ref().map_or("clk".into(), below)
}

/// Its valid and its ready, each low while it is unknown.
fn handshake(probe: &Probe) -> [Expr; 2] {
    let is_high = |path| Expr::verbatim(format!("(dut.{path})")).op("===", "1'b1");
    [is_high(&probe.valid), probe.ready.as_ref().map_or(Expr::constant(1, 1), is_high)]
}

/// The probes that share one cell, which have one clock. Each comes with what the caller has paired it with.
fn banks<'a, T: Clone>(probes: impl Iterator<Item = (T, &'a Probe)>) -> Vec<Vec<(T, &'a Probe)>> {
    let mut by_clock = BTreeMap::<_, Vec<_>>::new();
    probes.for_each(|found| by_clock.entry(&found.1.clock).or_default().push(found));
    by_clock.values().flat_map(|probes| probes.chunks(BANK)).map(Vec::from).collect()
}

/// A parameter with 32 bits for each of `values`.
fn numbers(values: impl Iterator<Item = usize>) -> Expr {
    Expr::concat(values.map(|value| Expr::constant(32, value as u64)))
}

impl Writer<'_> {
    /// Hashes the words on the streams of `dut`. Drives `cuts_are_matched`.
    pub(super) fn signatures(&mut self, dut: &Dut) {
        let mut complete = Vec::new();
        let signed = dut.probes.iter().filter_map(|probe| Some((probe.signature.as_ref()?, probe)));
        for (index, bank) in banks(signed).into_iter().enumerate() {
            let name = format!("signatures{index}");
            let moves = self.body.vector(bank.len(), format!("{name}_moves"));
            let both = |probe| Expr::all(handshake(probe));
            self.body.assign(&moves, Expr::concat(bank.iter().map(|found| both(found.1))));
            let mut text =
                format!("always @(posedge {}) if (watch && {moves} != 0) begin\n", clock(bank[0].1));
            let mut ends = vec![0];
            for (place, (signature, _)) in bank.iter().enumerate() {
                let chunks = ends[place]..ends[place] + signature.width.div_ceil(64);
                ends.push(chunks.end);
                let chunks =
                    Expr::concat(chunks.map(|chunk| Expr::verbatim(format!("{name}.chunks[{chunk}]"))));
                let word = Expr::verbatim(format!("{{{}}}", Expr::concat(signature.parts.iter().map(below))));
                text += &format!("    if ({}) {chunks} = {word};\n", moves.bit(place));
            }
            self.body.verbatim(format!("{text}    {name}.take;\nend"));
            complete.extend(self.body.bundle(1, &name, ["complete"]));
            let cell = Instance::cell("kerf_bench_signatures", &name)
                .parameter("COUNT", bank.len())
                .parameter("NUMBERS", numbers(bank.iter().map(|found| found.0.number)))
                .parameter("ENDS", numbers(ends.into_iter().skip(1)));
            self.body.add(cell.same(&["clk", "report", "log"]).bundle(&name, &["moves", "complete"]));
        }
        for key in &self.bench.awaited {
            complete.extend(self.body.bundle(1, key, ["complete"]));
        }
        self.body.define("cuts_are_matched", all(complete));
    }

    /// Watches the counters of `dut`, and returns what is high while any of them counts.
    pub(super) fn counters(&mut self, dut: &Dut) -> Expr {
        self.body.wire(1, "look");
        let mut changes = Vec::new();
        for (index, path) in dut.counters.iter().enumerate() {
            let key = format!("counter{index}");
            changes.extend(self.body.bundle(1, &key, ["has_changed"]));
            let cell = Instance::cell("kerf_bench_counter", &key).same(&["look", "run"]);
            let cell = cell.port("value", Expr::verbatim(format!("64'(dut.{path})")));
            self.body.add(cell.bundle(&key, &["has_changed"]));
        }
        any(changes)
    }

    /// Drives `probes_moved`.
    pub(super) fn inside(&mut self, dut: &Dut) {
        let mut moved = Vec::new();
        for (index, bank) in banks(dut.probes.iter().enumerate()).into_iter().enumerate() {
            let name = format!("probes{index}");
            bank.iter()
                .for_each(|(number, probe)| self.body.comment(format!("c{number}: {}", probe.channel)));
            moved.extend(self.body.bundle(1, &name, ["moved"]));
            let wires = |wire: usize| Expr::concat(bank.iter().map(|found| handshake(found.1)[wire].clone()));
            let cell = Instance::cell("kerf_bench_probes", &name)
                .parameter("COUNT", bank.len())
                .parameter("NUMBERS", numbers(bank.iter().map(|found| found.0)))
                .same(&["clk", "run", "cycle", "report", "log"])
                .port("own_clk", clock(bank[0].1));
            self.body.add(cell.port("valid", wires(0)).port("ready", wires(1)).bundle(&name, &["moved"]));
        }
        self.body.define("probes_moved", any(moved));
        for (index, Tap { probe, bits }) in dut.taps.iter().enumerate() {
            let [valid, ready] = handshake(probe);
            let cell = logger(&tap_key(index), bits.len()).port("clk", clock(probe)).same(&["watch"]);
            let cell = cell.port("valid", valid).port("ready", ready);
            self.body.add(unread(cell.port("data", Expr::concat(bits.iter().rev().map(below)))));
        }
        for hook in &dut.stall_hooks {
            let stall = self.stall_among(dut.stall_hooks.len());
            self.body.verbatim(format!("always @(posedge clk) {} <= {stall};", below(hook)));
        }
    }
}
