//! The Verilog that joins a system's drop-in to the host programs.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use kerf_netlist::identifier;
use kerf_simulation::{BENCH_CELLS, Bits, Purpose, Stream as Handshake};
use kerf_verilog::{Body, Cells, Expr, Instance, Module, Stream};

use super::ports::{End, Lane};
use super::{Shadow, System};
use crate::pe::{INPUTS, OUTPUT};
use crate::verilog::{WORD, axi, clocked};

pub(super) const TOP: &str = "kerf_host_bench";
static FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/rtl/host");
pub(super) static CELLS: LazyLock<Cells> = LazyLock::new(|| BENCH_CELLS.with(&FOLDER));
/// The pins of an AXI4-Lite slave that `kerf_host_lite` has.
const LITE_PINS: &str = "awvalid awready awaddr wvalid wready wdata wstrb bvalid bready arvalid arready araddr rvalid rready rdata";

struct Writer<'a> {
    system: &'a System,
    body: Body,
}

fn port(index: usize) -> Expr {
    format!("port{index}").into()
}

fn net(bits: Bits) -> Expr {
    port(bits.port).slice(bits.low, bits.width)
}

/// With a `stall_seed`, every bridge is held up at random.
pub(super) fn module(system: &System, lanes: &[Lane], stall_seed: Option<u64>) -> Module {
    let mut writer = Writer { system, body: Body::default() };
    writer.add_system();
    for lane in lanes {
        writer.add_lane(lane);
    }
    for slave in 0..system.bench.slaves.len() {
        writer.add_slave(slave);
    }
    for (index, shadow) in system.hosting.shadows.iter().enumerate() {
        writer.add_shadow(index, shadow);
    }
    if let Some(seed) = stall_seed {
        writer.add_stalls(seed);
    }
    Module { body: writer.body, ..Module::new(TOP, "") }
}

impl Writer<'_> {
    fn add_system(&mut self) {
        let (System { bench, hosting }, body) = (self.system, &mut self.body);
        let [_, reset, running, _] = ["clk", "reset", "running", "is_started"].map(|name| body.wire(1, name));
        for slave in 0..bench.slaves.len() {
            body.wire(1, format!("is_answered{slave}"));
            body.wire(WORD, format!("answer{slave}"));
        }
        let shadows = 0..hosting.shadows.len();
        let levels: Vec<_> =
            shadows.clone().map(|shadow| body.wire(1, format!("is_level{shadow}"))).collect();
        let counts = shadows.map(|shadow| Expr::verbatim(format!("shadow{shadow}_{OUTPUT}.compared")));
        let clock = clocked(Instance::cell("kerf_host_clock", "clock"))
            .parameter("MHZ", format!("{:?}", bench.clock_mhz))
            .port("compared", Expr::join("+", counts).unwrap_or(Expr::constant(64, 0)))
            .port("up", Expr::verbatim("system.kerf_up"))
            .port("is_level", Expr::all(levels));
        body.add(clock.port("running", &running));

        let mut system = Instance::new(&bench.split.module, "system");
        for (index, found) in bench.ports.iter().enumerate().filter(|(_, port)| port.is_real()) {
            let wire = body.vector(found.width, port(index));
            system = system.port(
                &identifier(&found.name),
                if bench.clocks.contains(&index) { "clk".into() } else { wire },
            );
        }
        body.add(system);
        for &(index, level) in &bench.resets {
            body.assign(port(index).resized(), reset.inverted_if(!level));
        }
        for &index in &bench.runs {
            body.assign(port(index).resized(), &running);
        }
    }

    fn add_lane(&mut self, lane: &Lane) {
        let Lane { number, bytes, end, .. } = *lane;
        let name = format!("lane{number}");
        self.body.comment("");
        let own = self.body.stream(8 * bytes, &name);
        let is_output = matches!(
            end,
            End::Answers | End::Handshake(Handshake { purpose: Purpose::Output | Purpose::Done, .. })
        );
        let cell = Instance::cell(if is_output { "kerf_host_sink" } else { "kerf_host_source" }, name);
        let cell = cell.parameter("NUMBER", number).parameter("BYTES", bytes).same(&["clk"]);
        let is_level = Expr::constant(1, matches!(end, End::Level | End::Load(_)).into());
        self.body.add(match is_output {
            true => cell.port("valid", &own.valid).port("data", &own.data),
            false => cell.parameter("IS_LEVEL", is_level).same(&["running"]).stream("", &own),
        });
        // Bits of a word that no field drives are 0 in a two-state simulator.
        for &(field, start) in &lane.fields {
            let part = own.data.slice(8 * start, field.width);
            if is_output { self.body.assign(part, net(field)) } else { self.body.assign(net(field), part) }
        }
        let of_slaves = |wire: &str| {
            let wires = (0..self.system.bench.slaves.len()).map(|slave| format!("{wire}{slave}"));
            Expr::join("|", wires).unwrap_or("0".into())
        };
        match end {
            End::Handshake(stream) if is_output => self.add_output(stream, &own),
            End::Handshake(stream) => self.add_input(stream, &own),
            End::Load(slot) => {
                self.body.verbatim(format!("always @(posedge clk) system.{} <= {};", slot.loaded, own.data))
            }
            End::Requests => self.body.assign(own.ready, of_slaves("is_answered")),
            End::Answers => {
                self.body.assign(own.valid, of_slaves("is_answered"));
                self.body.assign(own.data, of_slaves("answer"));
            }
            End::Level => {}
        }
    }

    fn add_input(&mut self, stream: &Handshake, own: &Stream) {
        let ready = stream
            .ready
            .map(|ready| net(ready).inverted_if(stream.ready_is_inverted || stream.skid.is_some()));
        self.body.assign(&own.ready, Expr::all(ready));
        let valid = if stream.skid.is_some() || stream.is_strobe { own.moves() } else { own.valid.clone() };
        self.body.assign(net(stream.valid), valid.inverted_if(stream.valid_is_inverted));
        if stream.purpose == Purpose::Start {
            self.body.assign("is_started", own.moves());
        }
    }

    fn add_output(&mut self, stream: &Handshake, own: &Stream) {
        let is_running = !Expr::from("reset");
        let valid = is_running.and(net(stream.valid).inverted_if(stream.valid_is_inverted));
        if let Some(ready) = stream.ready {
            let takes = if stream.is_strobe { &valid } else { &is_running };
            self.body
                .assign(net(ready), takes.inverted_if(stream.ready_is_inverted || stream.skid.is_some()));
        } else if stream.purpose == Purpose::Done {
            let once = Instance::cell("kerf_bench_done", format!("{}_once", own.valid)).same(&["clk"]);
            return self
                .body
                .add(once.port("accepted", "is_started").port("done", valid).port("pulse", &own.valid));
        }
        self.body.assign(&own.valid, valid);
    }

    fn add_slave(&mut self, index: usize) {
        let (requests, pins) = (Stream::named("lane0"), &self.system.bench.slaves[index].pins);
        let pin = |role: &str| pins.get(role).map_or("".into(), |&index| port(index).resized());
        let master = Instance::cell("kerf_host_lite", format!("slave{index}"))
            .parameter("NUMBER", index)
            .same(&["clk"])
            .port("is_asked", requests.valid)
            .port("request", requests.data)
            .ports(&["is_answered", "answer"], |wire| format!("{wire}{index}"));
        self.body.add(master.ports(&Vec::from_iter(LITE_PINS.split(' ')), pin));
    }

    /// Gives the unsplit PE the words that the split one takes, and compares what the two give.
    fn add_shadow(&mut self, index: usize, Shadow { pe, module, hub, inputs, output }: &Shadow) {
        let below = |wire: Expr| Expr::verbatim(format!("system.{hub}.{wire}"));
        let [clock, reset] = ["clk", "reset"].map(|wire| below(wire.into()));
        let mut shadow =
            Instance::new(module, format!("shadow{index}")).port("clk", &clock).port("reset", &reset);
        for (stem, port) in inputs.iter().zip(INPUTS).chain([(output, OUTPUT)]) {
            let (name, split) = (format!("shadow{index}_{port}"), axi(stem));
            let (moved, word) = (below(split.valid).and(below(split.ready)), below(split.data));
            self.body.comment("");
            let own = self.body.stream(WORD, &name);
            shadow = shadow.stream(port, &own);
            if port != OUTPUT {
                let feed = Instance::cell("kerf_shadow_feed", name).port("clk", &clock);
                self.body.add(feed.port("moved", moved).port("word", word).stream("", &own));
                continue;
            }
            self.body.assign(&own.ready, !&reset);
            let check = Instance::cell("kerf_shadow_check", name)
                .parameter("NAME", format!("\"{pe}\""))
                .port("clk", &clock)
                .port("split_moved", moved)
                .port("split_word", word)
                .port("shadow_moved", own.moves())
                .port("shadow_word", own.data);
            self.body.add(check.port("is_level", format!("is_level{index}")));
        }
        self.body.add(shadow);
    }

    fn add_stalls(&mut self, seed: u64) {
        for (index, hook) in self.system.bench.split.stall_hooks.iter().enumerate() {
            self.body.comment("");
            let stall = self.body.wire(1, format!("stall{index}"));
            let cell = Instance::cell("kerf_bench_random_stall", format!("{stall}_source"))
                .parameter("SALT", index + 1);
            let cell = cell
                .same(&["clk"])
                .port("enable", "running")
                .port("cycle", Expr::constant(64, 0))
                .port("seed", Expr::constant(32, (seed as u32).into()));
            self.body.add(cell.port("stall", &stall));
            self.body.verbatim(format!("always @(posedge clk) system.{hook} <= {stall};"));
        }
    }
}
