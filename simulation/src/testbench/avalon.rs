//! Wires the models at Avalon-MM ports: a memory for each host of the design, and a host for each of its memories.

use kerf_verilog::{Expr, Instance};

use super::models::{WRITE, pin_or, writes};
use super::{Writer, all, named};
use crate::ports::Purpose;
use crate::ports::buses::{Memory, Pins};
use crate::ports::keys::memory_key;

impl Writer<'_> {
    pub(super) fn avalon_writes(&mut self, key: &str, width: usize, pins: &Pins) {
        self.body.assign(format!("{key}_strobes"), pin_or(pins, "byteenable", "'1"));
        self.body.assign(format!("{key}_data"), pin_or(pins, "writedata", "0"));
        let cell = Instance::cell("kerf_bench_avalon_writes", format!("{key}_writes"))
            .parameter("WIDTH", width)
            .ports(&["write", "waitrequest"], |role| pin_or(pins, role, "1'b0"))
            .port("start", pin_or(pins, "address", "0"))
            .port("burstcount", pin_or(pins, "burstcount", "1"));
        self.body.add(cell.same(&["clk", "watch"]).bundle(key, &["valid", "address"]));
    }

    pub(super) fn avalon_memory(&mut self, cell: Instance, key: &str, pins: &Pins) -> Instance {
        let cell = cell
            .parameter("CAN_WAIT", u8::from(pins.contains_key("waitrequest")))
            .same(&["watch"])
            .port("stall", self.stall())
            .port("read", pin_or(pins, "read", "1'b0"))
            .port("start", pin_or(pins, "address", "0"))
            .port("burstcount", pin_or(pins, "burstcount", "1"))
            .ports(&["waitrequest", "readdata", "readdatavalid", "writeack"], |role| pin_or(pins, role, ""));
        writes(cell, key, &WRITE)
    }

    /// The wire of this name of the host at each agent.
    pub(super) fn agents(&self, wire: &'static str) -> impl Iterator<Item = String> {
        self.bench.agents().map(move |(index, _)| format!("{}_{wire}", memory_key(index)))
    }

    /// The hosts at all agents. They keep in step, and read one at a time, since a read may hold the design up.
    pub(super) fn agent_hosts(&mut self) {
        let (bench, flags) = (self.bench, ["waiting", "pausing", "resting", "finished", "moved"]);
        for key in bench.agents().map(|(index, _)| memory_key(index)) {
            self.body.bundle(1, &key, flags);
            self.body.bundle(32, &key, ["prepared", "place"]);
        }
        for (number, (index, memory)) in bench.agents().enumerate() {
            let key = memory_key(index);
            let is_due = match bench.find(Purpose::Done).filter(|_| !bench.is_free()) {
                Some(_) => Expr::from("starts").op(">=", format!("{key}_prepared")).and("is_answered"),
                None => "worked".into(),
            };
            let cell = named("kerf_bench_agent_host", &key, "host")
                .parameter("SALT", index)
                .parameter("WORDS", bench.agent_words(memory))
                .parameter("IS_FREE", u8::from(bench.is_free()))
                .same(&["clk", "run", "seed", "cycle", "log"])
                .port("may_load", all(self.agents("resting")))
                .port("may_read", all(self.agents("waiting")).and(is_due))
                .port("turn", all(self.agents("resting").take(number)));
            let cell = self.agent_pins(cell, &key, memory);
            self.body.add(cell.bundle(&key, &["prepared"]).bundle(&key, &flags));
        }
    }

    fn agent_pins(&mut self, cell: Instance, key: &str, memory: &Memory) -> Instance {
        let (pins, place) = (&memory.ports[0], format!("{key}_place"));
        for (role, value) in
            [("address", &*place), ("byteenable", "'1"), ("burstcount", "1"), ("enable", "1")]
        {
            self.drive(pins, role, value);
        }
        // A memory that cannot be read is taken to be as it was written.
        let word = self.body.vector(memory.width, format!("{key}_word"));
        self.drive(pins, "writedata", &word);
        cell.parameter("WIDTH", memory.width)
            .parameter("HAS_VALID", u8::from(pins.contains_key("readdatavalid")))
            .port("address", place)
            .port("writedata", &word)
            .port("readdata", pin_or(pins, "readdata", word))
            .ports(&["write", "read"], |role| pin_or(pins, role, ""))
            .ports(&["waitrequest", "readdatavalid"], |role| pin_or(pins, role, "1'b0"))
    }
}
