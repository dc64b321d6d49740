//! Wires up the probes, taps and stalls that reach into the design.

use kerf_verilog::{Expr, Instance};

use super::{Writer, all, any, logger, named, unread};
use crate::ports::dut::{Dut, Probe, Tap};
use crate::ports::keys::{signature_key, tap_key};

pub(super) fn below(path: &String) -> Expr {
    Expr::verbatim(format!("dut.{path}"))
}

/// Connects the handshake of `probe`, and its clock to the port `clock`.
fn watch(cell: Instance, clock: &str, probe: &Probe) -> Instance {
    cell.port(clock, probe.clock.as_ref().map_or("clk".into(), below))
        .port("valid", below(&probe.valid))
        .port("ready", probe.ready.as_ref().map_or("1'b1".into(), below))
}

impl Writer<'_> {
    /// Hashes the words on the streams of `dut`. Drives `cuts_are_matched`.
    pub(super) fn signatures(&mut self, dut: &Dut) {
        let mut complete = Vec::new();
        for (probe, signature) in
            dut.probes.iter().filter_map(|probe| Some((probe, probe.signature.as_ref()?)))
        {
            let key = signature_key(signature.number);
            complete.extend(self.body.bundle(1, &key, ["complete"]));
            let cell = named("kerf_bench_signature", &key, "signature").parameter("WIDTH", signature.width);
            let cell = watch(cell, "own_clk", probe)
                .same(&["clk", "watch", "report", "log"])
                .bundle(&key, &["complete"]);
            self.body.add(cell.port("data", Expr::concat(signature.parts.iter().map(below))));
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

    pub(super) fn inside(&mut self, dut: &Dut) {
        for (index, probe) in dut.probes.iter().enumerate() {
            let key = format!("c{index}");
            self.body.comment(&probe.channel);
            let [moved] = self.body.bundle(1, &key, ["moved"]);
            let cell =
                named("kerf_bench_probe", &key, "probe").same(&["clk", "run", "cycle", "report", "log"]);
            self.body.add(watch(cell, "own_clk", probe).port("moved", moved));
        }
        for (index, Tap { probe, bits }) in dut.taps.iter().enumerate() {
            let cell = watch(logger(&tap_key(index), bits.len()), "clk", probe).same(&["watch"]);
            self.body.add(unread(cell.port("data", Expr::concat(bits.iter().rev().map(below)))));
        }
        for hook in &dut.stall_hooks {
            let stall = self.stall_among(dut.stall_hooks.len());
            self.body.verbatim(format!("always @(posedge clk) {} <= {stall};", below(hook)));
        }
    }
}
