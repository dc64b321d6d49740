//! Wires what decides when a test bench gives the next start, and when it ends.

use kerf_verilog::{Expr, Instance};

use super::{Writer, all, any, is_up, net, port};
use crate::ports::buses::Access;
use crate::ports::dut::Dut;
use crate::ports::keys::{host_key, memory_key, stream_key};
use crate::ports::{Purpose, Stream};

/// What is high while the stream `key` has had a word for each start.
fn has_caught_up(key: &str) -> Expr {
    Expr::from(format!("{key}_count")).op(">=", "starts")
}

impl Writer<'_> {
    fn streams(&self, driven: bool, wire: &'static str) -> impl Iterator<Item = String> {
        let chosen =
            self.bench.streams.iter().enumerate().filter(move |(_, stream)| stream.is_driven() == driven);
        chosen.map(move |(index, _)| format!("{}_{wire}", stream_key(index)))
    }

    fn hosts(&self, wire: &'static str) -> impl Iterator<Item = String> {
        (0..self.bench.slaves.len()).map(move |index| format!("{}_{wire}", host_key(index)))
    }

    fn outputs(&self, wire: &'static str) -> impl Iterator<Item = String> {
        let scoreboards = self.bench.scoreboards().into_iter().flat_map(|scoreboard| scoreboard.keys);
        self.streams(false, wire).chain(scoreboards.map(move |key| format!("{key}_{wire}")))
    }

    /// Why a source may not offer its next word yet, if there can be a reason.
    pub(super) fn hold(&self, key: &str, stream: &Stream) -> Option<Expr> {
        let has_start = self.bench.find(Purpose::Start).is_some();
        let has_hosts = !self.bench.slaves.is_empty() || self.bench.agents().next().is_some();
        match stream.purpose {
            Purpose::Start => Some(!Expr::from("may_start")),
            _ if self.bench.is_held(stream) => {
                let start = stream_key(self.bench.find(Purpose::Start)?);
                Some(has_caught_up(key).and(!Expr::from(start + "_load")))
            }
            _ if self.bench.is_called => Some(has_caught_up(key)),
            _ => (!has_start && has_hosts).then(|| !Expr::from("is_prepared")),
        }
    }

    /// Tells `kerf_bench_pace` how far the streams, the hosts and the memories are.
    pub(super) fn pace(&mut self) {
        let bench = self.bench;
        self.body.comment("Starts, and the end of the run");
        let start = bench.find(Purpose::Start);
        self.body.assign("starts", start.map_or("0".to_owned(), |start| stream_key(start) + "_count"));

        let is_ahead = |prepared: String| Expr::from(prepared).op(">", "starts");
        let loaded = self.agents("prepared").map(|prepared| match bench.is_free() {
            true => Expr::from(prepared).op("!=", "0"),
            false => is_ahead(prepared),
        });
        let prepared = all(self.hosts("prepared").map(is_ahead).chain(loaded));
        self.body.assign("is_prepared", prepared);
        let answers = bench.streams.iter().enumerate().filter(|(_, stream)| {
            stream.purpose == Purpose::Done || bench.is_called && stream.purpose == Purpose::Output
        });
        self.body.assign("is_answered", all(answers.map(|(index, _)| has_caught_up(&stream_key(index)))));

        let spent = match start {
            Some(start) => vec![stream_key(start) + "_complete"],
            None => self.streams(true, "complete").collect(),
        };
        let masters = bench.memories.iter().enumerate().filter(|(_, memory)| memory.access == Access::Axi);
        let hosts = self.hosts("finished").filter(|_| start.is_none());
        let pace = Instance::cell("kerf_bench_pace", "pace")
            .parameter("HAS_START", Expr::constant(1, start.is_some().into()))
            .parameter("HAS_DONE", Expr::constant(1, bench.find(Purpose::Done).is_some().into()))
            .same(&["clk", "is_long", "starts", "is_prepared", "is_answered", "may_stall"])
            .port("start_valid", start.map_or(Expr::constant(1, 0), |start| net(bench.streams[start].valid)))
            .port("is_spent", if spent.is_empty() { Expr::constant(1, 1) } else { any(spent) })
            .port("is_writing", any(masters.map(|(index, _)| memory_key(index) + "_0_busy")))
            .port("is_matched", all(self.outputs("complete").chain(["cuts_are_matched".to_owned()])))
            .port("is_idle", bench.idle.map_or(Expr::constant(1, 1), |idle| port(idle).op("===", "1'b1")))
            .port("scripts_ended", all(hosts.chain(self.agents("finished").filter(|_| bench.is_free()))))
            .port("is_pausing", any(self.agents("pausing")));
        self.body.add(pace.same(&[
            "may_start",
            "has_enough",
            "generation",
            "worked",
            "finished",
            "stalling",
            "goal",
        ]));
    }

    /// Tells `kerf_bench_control` of each sign of life.
    pub(super) fn control(&mut self, dut: &Dut, is_split: bool) {
        let (bench, counts) = (self.bench, self.counters(dut));
        let probes = any(self.callees_at_work(is_split).into_iter().chain(["probes_moved".to_owned()]));
        let served =
            bench.memories.iter().enumerate().filter(|(_, memory)| memory.access != Access::AgentRegisters);
        let memories = any(served.map(|(index, _)| memory_key(index) + "_moved"));
        // Without streams, a design that never stops has shown all once its memories have been read.
        let spent = self.agents("finished").filter(|_| bench.streams.is_empty());
        // A poll moves words on the channels that lead to the control registers, and is no sign of life.
        let inner = memories.or(probes.and(!any(self.hosts("polling").chain(spent))));
        let inputs = self.streams(true, "moved").chain(self.hosts("moved")).chain(self.agents("moved"));
        let inputs = any(inputs);
        let done = bench.find(Purpose::Start).and(bench.find(Purpose::Done));
        let advanced = done.map_or(inputs.clone(), |done| (stream_key(done) + "_moved").into());
        let up = dut.made.active_resets().fold(is_up(is_split), |up, is_active| up.and(!is_active));
        let control = Instance::cell("kerf_bench_control", "control")
            .parameter("PERIOD_NS", self.period())
            .port("stalling", "may_stall")
            .port("up", up)
            .port("advanced", advanced)
            .port("input_moved", inputs)
            .port("output_moved", any(self.outputs("moved")))
            .port("inner_moved", inner)
            .port("counts", counts)
            .same(&[
                "look",
                "goal",
                "oscillator",
                "clk",
                "reset",
                "watch",
                "run",
                "cycle",
                "seed",
                "is_long",
                "silence",
                "report",
                "log",
            ]);
        self.body.add(control);
    }
}
