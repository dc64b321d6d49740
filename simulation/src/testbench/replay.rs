//! Wires the recording of an unsplit run, and the bench that replays one on a split with gated clocks.

use kerf_netlist::identifier;
use kerf_verilog::{Expr, Instance, Module};

use super::{MOST_CHANGES, TOP, Writer, all, any, named, net, port};
use crate::ports::gated::{Gated, Inside};
use crate::ports::keys::{
    CLOCK_CYCLES, COUNTING, activity_key, callee_key, cycles_key, exchange_key, inside_key, sweep_key,
    wire_key,
};
use crate::ports::{Bench, Bits, Side};

/// The clock cycle of every design cycle whose number is a multiple of this is logged.
pub(crate) const TIMED_CYCLES: u64 = 8;

/// What has its activity logged: the whole design, or a block `inside` it.
struct Observed<'a> {
    gated: &'a Gated,
    inside: Option<&'a Inside>,
    /// What stands before each of its keys.
    prefix: String,
}

impl Observed<'_> {
    fn key(&self, own: &str) -> String {
        format!("{}{own}", self.prefix)
    }

    fn path(&self) -> &str {
        self.inside.map_or("dut", |inside| &inside.path)
    }

    fn port(&self, index: usize) -> Expr {
        self.inside.map_or(port(index), |inside| {
            Expr::verbatim(format!("{}.{}", inside.path, inside.ports[index].0))
        })
    }

    /// For each of `levels`, what is high while that bit has its level.
    fn active(&self, levels: &[(Bits, bool)]) -> Vec<Expr> {
        let bit = |bits: Bits| match self.inside.map(|inside| &inside.ports[bits.port]) {
            Some((_, 1)) => self.port(bits.port),
            Some((name, _)) => Expr::verbatim(format!("{}.{name}[{}]", self.path(), bits.low)),
            None => net(bits),
        };
        levels.iter().map(|&(bits, level)| bit(bits).inverted_if(!level)).collect()
    }
}

impl Writer<'_> {
    /// Logs each change of `data` under `key`, with the `cycle` in which it showed, in those cycles that it is `watched`.
    fn log_changes(&mut self, key: &str, [data, watched, cycle]: [Expr; 3], width: usize, most: usize) {
        let cell = named("kerf_bench_level", key, "level")
            .parameter("WIDTH", width)
            .parameter("MOST", most)
            .same(&["clk", "log"]);
        self.body.add(cell.port("watch", watched).port("cycle", cycle).port("data", data));
    }

    /// In the unsplit design of a split that gates clocks: records the ports if asked to, and logs what the model needs.
    pub(super) fn record(&mut self, is_split: bool) {
        let bench = self.bench;
        for (number, inside) in bench.insides.iter().enumerate().filter(|_| !is_split) {
            self.log_activity(&Observed {
                gated: &inside.gated,
                inside: Some(inside),
                prefix: inside_key(number),
            });
        }
        let Some(gated) = bench.gated.as_ref().filter(|_| !is_split) else { return };
        self.body.comment("The recording");
        let (age, is_on) = (self.body.wire(64, "age"), self.body.wire(1, "is_on"));
        self.body.add(Instance::cell("kerf_bench_recorder", "recorder").same(&["clk", "age", "is_on"]));
        for (index, found) in bench
            .ports
            .iter()
            .enumerate()
            .filter(|(index, port)| port.is_real() && !bench.clocks.contains(index))
        {
            self.log_changes(
                &cycles_key(index),
                [port(index), is_on.clone(), age.clone()],
                found.width,
                i32::MAX as usize,
            );
        }
        self.log_changes(COUNTING, [Expr::from("cycle").reduce("|"), is_on, age], 1, 2);
        self.log_activity(&Observed { gated, inside: None, prefix: String::new() });
    }

    fn log_activity(&mut self, observed: &Observed) {
        let gated = observed.gated;
        self.body.comment(format!("The activity in {}", observed.path()));
        for (wire, path, width) in &gated.counted {
            let cell = named("kerf_bench_changes", &observed.key(&wire_key(*wire)), "changes")
                .parameter("WIDTH", width);
            self.body.add(
                cell.same(&["clk", "run", "report", "log"])
                    .port("data", Expr::verbatim(format!("{}.{path}", observed.path()))),
            );
        }
        for (number, wires) in gated.callees.iter().enumerate() {
            let (key, Some([start, done, busy])) = (observed.key(&callee_key(number)), wires) else {
                continue;
            };
            let [is_awake] = self.body.bundle(1, &key, ["is_awake"]);
            let cell = Instance::cell("kerf_bench_callee", format!("{key}_tracker"))
                .same(&["clk", "watch"])
                .port("start", Expr::verbatim(start));
            self.body.add(
                cell.port("done", Expr::verbatim(done))
                    .port("busy", Expr::verbatim(busy))
                    .port("is_awake", &is_awake),
            );
            self.log_changes(&key, [is_awake, "run".into(), "cycle".into()], 1, MOST_CHANGES);
        }
        if !gated.callees.is_empty() {
            self.log_ports(observed);
        }
    }

    /// Logs what a callee on another FPGA would have to wait for at the ports.
    fn log_ports(&mut self, observed: &Observed) {
        let (gated, active) = (observed.gated, |levels| observed.active(levels));
        for (number, way) in gated.activity.iter().enumerate() {
            self.log_changes(
                &observed.key(&activity_key(number)),
                [all(active(way)), "run".into(), "cycle".into()],
                1,
                MOST_CHANGES,
            );
        }
        for (number, [request, answer]) in gated.exchanges.iter().enumerate() {
            let key = observed.key(&exchange_key(number));
            let [waits] = self.body.bundle(1, &key, ["waits"]);
            let adapter = gated.adapters.get(number).and_then(Option::as_ref);
            let cell =
                Instance::cell("kerf_bench_exchange", format!("{key}_tracker")).same(&["clk", "watch"]);
            self.body.add(
                cell.port("asks", all(active(request)))
                    .port("is_answered", all(active(answer)))
                    .port("is_passed_on", adapter.map_or(Expr::constant(1, 1), Expr::verbatim))
                    .port("waits", &waits),
            );
            self.log_changes(&key, [waits, "run".into(), "cycle".into()], 1, MOST_CHANGES);
        }
        for (number, ports) in gated.rams.iter().enumerate() {
            let pin = |number: usize, role: usize| {
                ports.get(number).map_or(Expr::constant(1, 0), |pins| observed.port(pins[role]))
            };
            let cell = named("kerf_bench_sweep", &observed.key(&sweep_key(number)), "count")
                .same(&["clk", "report", "log"]);
            let cell =
                cell.port("start", any(active(&gated.window[0]))).port("ends", any(active(&gated.window[1])));
            let cell = cell.port("enables", Expr::concat([pin(0, 0), pin(1, 0)]));
            self.body.add(cell.port("first", pin(0, 1).resized()).port("second", pin(1, 1).resized()));
        }
    }

    /// What is high while a callee of the unsplit design works, which is a sign of life.
    pub(super) fn callees_at_work(&self, is_split: bool) -> Vec<String> {
        let callees =
            self.bench.gated.iter().filter(|_| !is_split).flat_map(|gated| gated.callees.iter().enumerate());
        callees
            .filter(|(_, wires)| wires.is_some())
            .map(|(number, _)| callee_key(number) + "_is_awake")
            .collect()
    }

    fn play(&mut self, gated: &Gated, index: usize, enable: &Expr) {
        let (key, width) = (cycles_key(index), self.bench.ports[index].width);
        let played = self.body.vector(width, format!("{key}_played"));
        let is_reset = self.bench.resets.iter().any(|reset| reset.0 == index);
        let cell =
            named("kerf_bench_player", &key, "player").parameter("WIDTH", width).same(&["clk", "next"]);
        self.body.add(cell.port("is_held", if is_reset { "1'b0" } else { "is_held" }).port("data", &played));
        let bits = (0..width).map(|low| {
            match gated.qualified.iter().find(|(bits, _)| (bits.port, bits.low) == (index, low)) {
                Some(&(_, level)) => played.bit(low).inverted_if(!level).and(enable).inverted_if(!level),
                None => played.bit(low),
            }
        });
        let is_plain = gated.qualified.iter().all(|(bits, _)| bits.port != index);
        self.body.assign(port(index), if is_plain { played.clone() } else { Expr::concat(bits) });
    }
}

/// The bench that gives the drop-in the recorded inputs of each design cycle, and logs its outputs in each.
pub(crate) fn module(bench: &Bench, gated: &Gated) -> Module {
    let (mut writer, dut) = (Writer::new(bench), &bench.split);
    writer.declare(1, "clk run is_held inputs_step outputs_step stalling report");
    writer.declare(32, "seed log");
    writer.declare(64, "next input_cycle output_cycle cycle");
    let enables = ["input", "output"].map(|side| Expr::verbatim(format!("dut.kerf_{side}_enable")));
    let mut design = dut.instance();
    for (index, found) in bench.ports.iter().enumerate().filter(|(_, port)| port.is_real()) {
        if bench.clocks.contains(&index) {
            design = design.port(&identifier(&found.name), "clk");
            continue;
        }
        design = design.port(&identifier(&found.name), writer.body.vector(found.width, format!("p{index}")));
        let side = usize::from(gated.on_output_side.contains(&index));
        if found.side == Side::Input {
            writer.play(gated, index, &enables[side]);
        } else {
            let [step, cycle] = [["inputs_step", "input_cycle"], ["outputs_step", "output_cycle"]][side];
            writer.log_changes(
                &cycles_key(index),
                [port(index), step.into(), cycle.into()],
                found.width,
                i32::MAX as usize,
            );
        }
    }
    writer.body.add(design);
    let is_timed = Expr::from("outputs_step")
        .and(Expr::from("output_cycle").op("%", Expr::constant(64, TIMED_CYCLES)).op("==", "0"));
    writer.log_changes(
        CLOCK_CYCLES,
        ["cycle".into(), is_timed, "output_cycle".into()],
        64,
        i32::MAX as usize,
    );
    writer.inside(dut);
    let [input_enable, output_enable] = enables;
    let control = Instance::cell("kerf_bench_replay", "control")
        .parameter("PERIOD_NS", format!("{:.3}", 1000.0 / bench.clock_mhz))
        .port("up", super::is_up(true))
        .port("is_in_reset", Expr::verbatim(format!("dut.{}.kerf_inputs_are_closed", gated.host)))
        .port("input_enable", input_enable)
        .port("output_enable", output_enable)
        .same(&["clk", "next", "is_held", "input_cycle", "output_cycle", "inputs_step", "outputs_step"]);
    writer.body.add(control.same(&["run", "cycle", "seed", "stalling", "report", "log"]));
    let comment = format!(
        "Replays a run of the unsplit design on {}. Written by Kerf, which compares the logs.",
        dut.module
    );
    Module { body: writer.body, ..Module::new(TOP, comment) }
}
