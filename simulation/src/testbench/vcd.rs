//! The cut channels of a split run as a VCD file.
//!
//! A simulator's own dump would hold the whole design, and costs Verilator much compile time. So the bench logs the
//! changes at the bridges, and they get their names here.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Result, Write};
use std::path::Path;
use std::sync::OnceLock;

use kerf_verilog::{Body, Expr, Instance, Net};

use crate::ports::Bench;

/// What the bench adds to the name of its log, for the file of changes.
const SUFFIX: &str = ".changes";

struct Signal {
    scope: String,
    name: String,
    width: u32,
    /// Its hierarchical name below the top.
    net: String,
}

#[derive(Default)]
pub(crate) struct Recorder {
    signals: OnceLock<Vec<Signal>>,
}

/// The clocks, then both ends of each bridge, scope by scope.
fn signals(bench: &Bench) -> Vec<Signal> {
    let signal = |scope: &str, name: String, (net, width): (String, u32)| Signal {
        scope: scope.to_owned(),
        name,
        width,
        net,
    };
    let mut clocks: Vec<_> = bench.split.probes.iter().filter_map(|probe| probe.clock.clone()).collect();
    clocks.sort();
    clocks.dedup();
    let clocks = clocks.into_iter().map(|net| {
        let fpga = net.trim_start_matches("kerf_fpga_").trim_end_matches(".kerf_clk").to_owned();
        signal("clocks", fpga, (net, 1))
    });
    let ends = bench.split.probes.iter().zip(["in", "out"].into_iter().cycle()).flat_map(|(probe, end)| {
        let [valid, ready] = [Some(&probe.valid), probe.ready.as_ref()].map(|net| Some((net?.clone(), 1)));
        let wires = [("valid", valid), ("ready", ready), ("data", probe.data.clone())].into_iter();
        wires.filter_map(move |(wire, net)| Some(signal(&probe.channel, format!("{end}_{wire}"), net?)))
    });
    clocks.chain(ends).collect()
}

impl Recorder {
    /// Adds the cells that log changes to `body`, which holds the split as `dut`.
    pub fn wire(&self, bench: &Bench, body: &mut Body) {
        body.comment("Waveforms");
        let file = body.variable(Net::new(32, "changes"), Some("0"));
        body.verbatim("string log_path;");
        body.verbatim(format!(
            "initial #0.001 if ($value$plusargs(\"log=%s\", log_path)) {file} = $fopen({{log_path, \"{SUFFIX}\"}}, \"w\");"
        ));
        for (id, signal) in self.signals.get_or_init(|| signals(bench)).iter().enumerate() {
            let cell = Instance::cell("kerf_bench_signal", format!("signal{id}"));
            let cell = cell.parameter("WIDTH", signal.width).parameter("ID", id);
            body.add(cell.port("file", &file).port("value", Expr::verbatim(format!("dut.{}", signal.net))));
        }
    }

    /// Writes into `folder` the waveforms of the run that had `log` and `arguments`, if it was one of the split.
    pub fn keep(&self, log: &Path, arguments: &[String], folder: &Path) -> Result<()> {
        let changes = File::open(format!("{}{SUFFIX}", log.display()));
        let (Some(signals), Ok(changes)) = (self.signals.get(), changes) else { return Ok(()) };
        let is_stalled = arguments.iter().any(|argument| argument == "+stall=1");
        let name = if is_stalled { "split_stalled.vcd" } else { "split.vcd" };
        let mut vcd = BufWriter::new(File::create(folder.join(name))?);
        writeln!(vcd, "$timescale 1ps $end\n$scope module split $end")?;
        let numbered: Vec<_> = signals.iter().enumerate().collect();
        for scope in numbered.chunk_by(|a, b| a.1.scope == b.1.scope) {
            // A dollar could start a keyword.
            writeln!(vcd, "$scope module {} $end", scope[0].1.scope.replace(['$', ' '], "_"))?;
            for (id, Signal { name, width, .. }) in scope {
                writeln!(vcd, "$var wire {width} s{id} {name} $end")?;
            }
            writeln!(vcd, "$upscope $end")?;
        }
        writeln!(vcd, "$upscope $end\n$enddefinitions $end")?;

        let mut now = String::new();
        for line in BufReader::new(changes).lines() {
            let line = line?;
            let [time, bits, id] = line.split(' ').collect::<Vec<_>>()[..] else { continue };
            if time != now {
                writeln!(vcd, "#{time}")?;
                time.clone_into(&mut now);
            }
            if bits.len() == 1 { writeln!(vcd, "{bits}s{id}") } else { writeln!(vcd, "b{bits} s{id}") }?;
        }
        vcd.flush()
    }
}
