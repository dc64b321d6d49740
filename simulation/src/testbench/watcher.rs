//! Wires a stand-in for the top that only watches its ports, for a test bench of the user's to drive.

use kerf_netlist::identifier;
use kerf_verilog::{Expr, Instance, Module, Net};

use super::dropin::fix_parameters;
use super::models::pin_or;
use super::{TOP, Writer, any, is_up, port};
use crate::ports::buses::Slave;
use crate::ports::keys::{host_key, stream_key};
use crate::ports::{Bench, Side};
use crate::stimulus::user_bench::WATCHED;

/// That module, and the one in it that watches the unsplit design or, if `is_split`, the drop-in.
pub(crate) fn modules(bench: &Bench, is_split: bool) -> Vec<Module> {
    let dut = if is_split { &bench.split } else { &bench.unsplit };
    let mut outer = Module::new(WATCHED, "Stands in for the top in the user's test bench. Written by Kerf.");
    let mut inner = Module::new(TOP, format!("Logs what moves at the ports of {}.", dut.module));
    let (mut design, mut watcher) = (dut.instance(), Instance::new(TOP, TOP));
    for (index, port) in bench.ports.iter().enumerate() {
        let Some(direction) = port.side.direction() else { continue };
        let (name, wire) = (identifier(&port.name), format!("p{index}"));
        design = design.port(&name, inner.port(direction, Net::vector(port.width, &wire)));
        watcher = watcher.port(&wire, outer.port(direction, Net::vector(port.width, name)));
    }
    fix_parameters(&mut outer, &bench.parameters);
    outer.body.add(watcher);

    let mut writer = Writer::new(bench);
    writer.declare(1, "watch stalling");
    writer.declare(32, "seed log");
    writer.declare(64, "cycle");
    let own_clock = || port(*bench.clocks.first().unwrap_or(&0)).resized();
    writer.body.define("clk", dut.made.clock.as_ref().map_or_else(own_clock, super::inside::below));
    writer.body.define("run", "watch");
    writer.body.define("report", "1'b0");
    writer.body.add(design);
    let mut real = Vec::new();
    for (index, stream) in bench.streams.iter().enumerate() {
        if bench.ports[stream.valid.port].side != Side::Register {
            writer.body.bundle(1, &stream_key(index), ["moved", "complete"]);
            writer.body.bundle(32, &stream_key(index), ["count"]);
            real.push((index, stream));
        }
    }
    for &(index, stream) in &real {
        writer.log_words(index, stream);
    }
    for (index, memory) in bench.memories.iter().enumerate() {
        writer.watch_writes(index, memory);
    }
    for (index, slave) in bench.slaves.iter().enumerate() {
        writer.watch_reads(index, slave);
    }
    writer.log_levels();
    writer.inside(dut);
    writer.waves(is_split);
    writer.record(is_split);

    let streams = real.into_iter().map(|(index, _)| stream_key(index));
    let scoreboards = bench.scoreboards().into_iter().flat_map(|scoreboard| scoreboard.keys);
    let in_reset =
        bench.resets.first().map(|&(index, level)| port(index).op("==", u8::from(level).to_string()));
    let watch = Instance::cell("kerf_bench_watch", "control")
        .port("in_reset", Expr::any(in_reset.into_iter().chain(dut.made.active_resets())))
        .port("up", is_up(is_split))
        .port(
            "moved",
            any(streams.chain(scoreboards).chain(["probes".to_owned()]).map(|key| key + "_moved")),
        );
    writer.body.add(watch.same(&["clk", "watch", "stalling", "cycle", "seed", "log"]));
    vec![outer, Module { body: writer.body, ..inner }]
}

impl Writer<'_> {
    /// Logs the reads of those registers that the map names as results. Any other may depend on timing.
    fn watch_reads(&mut self, index: usize, slave: &Slave) {
        let (key, pin) = (host_key(index), |role: &str| pin_or(&slave.pins, role, "1'b0").resized());
        let [asked, answered] = [pin("arvalid").and(pin("arready")), pin("rvalid").and(pin("rready"))];
        self.body.comment(&slave.name);
        let [address] = self.body.bundle(64, &key, ["address"]);
        let queue = Instance::cell("kerf_bench_queue", format!("{key}_reads"))
            .parameter("WIDTH", 64)
            .same(&["clk"])
            .port("push", Expr::from("watch").and(asked))
            .port("word", pin("araddr"))
            .port("pop", &answered);
        self.body.add(queue.port("head", &address).ports(&["valid", "behind"], |_| ""));
        let results = slave.arguments().iter().filter(|argument| argument.is_output);
        let ranges = results.map(|result| {
            address.op("-", Expr::constant(64, result.offset)).op("<", (4 * result.registers()).to_string())
        });
        self.watch_results(index, slave, answered.and(any(ranges)), &address);
    }
}
