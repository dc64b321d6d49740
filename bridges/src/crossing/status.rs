//! The levels that feed an `ap_idle`, and the count of words on their way that keeps it truthful across FPGAs.

use std::collections::HashSet;

use kerf_constraints::Resources;
use kerf_netlist::{Bit, Role};
use kerf_verilog::{Expr, Stream};

use super::{CELL_COST, Order};
use crate::{Bridge, FpgaId, LogicalPipe, System, Wiring};

/// The width of a `kerf_status_source` report without its levels.
const REPORT_BITS: usize = 25;
/// What a source takes for each pipe that it watches. It errs high.
const WATCH_COST: Resources = Resources { lut: 6, ff: 1, dsp: 0, bram18: 0, uram: 0 };

/// One FPGA's part in working out an `ap_idle`.
pub(crate) struct Reporter {
    fpga: FpgaId,
    probe: LogicalPipe,
    report: LogicalPipe,
    /// Those of the status channels that leave it.
    levels: Vec<Bit>,
    /// The pipes that start and that end here, whose words keep the design from being idle.
    watched: [Vec<LogicalPipe>; 2],
}

impl System<'_> {
    pub(crate) fn add_status(&mut self) {
        let (design, plan) = (self.design, self.plan);
        let flow = &design.dataflow;
        let Some(collector) = flow.idle_pins.first().and_then(|pin| plan.fpga_of(design, pin.block)) else {
            return;
        };
        let statuses: Vec<_> =
            flow.channels.iter().filter(|channel| self.kind_of(channel).is_none()).collect();
        let sampled: HashSet<_> = statuses.iter().map(|channel| channel.from).collect();
        // An idle design may hold words that nobody has asked for yet: at its inputs, in a FIFO, or in a block
        // that has no idle of its own. Those are not on their way, wherever the split keeps them.
        let is_watched = |Bridge { channel, kind, .. }: &Bridge| {
            let is_due = flow.is_ports(channel.to) || channel.payload.is_empty();
            kind.order() != Order::Writes
                || sampled.contains(&channel.from)
                || is_due && flow.roles[channel.from] == Role::Block
        };
        let others = self.network.fpga_ids().filter(|&fpga| fpga != collector);
        let (mut parts, mut is_needed) = (Vec::new(), false);
        for fpga in [collector].into_iter().chain(others) {
            let watched = [0, 1].map(|side| {
                let bridges = self.bridges.iter().filter(|bridge| is_watched(bridge) && !bridge.shares_pipe);
                bridges.flat_map(|bridge| bridge.pipes_at(side, fpga)).collect::<Vec<_>>()
            });
            let leaving = statuses.iter().filter(|channel| {
                fpga != collector && plan.fpga_of(design, channel.from).unwrap_or(FpgaId::HOST) == fpga
            });
            let levels: Vec<_> = leaving.map(|channel| channel.payload[0]).collect();
            let has_part = !levels.is_empty() || !watched.concat().is_empty();
            is_needed |= has_part;
            if has_part || fpga == collector {
                parts.push((fpga, levels, watched));
            }
        }
        if !is_needed {
            return;
        }
        for (fpga, levels, watched) in parts {
            let (name, width) = (&plan.fpgas[fpga], REPORT_BITS + levels.len().max(1));
            let probe = self.add_direct(&format!("probe_{name}"), 0, [collector, fpga], 2);
            let report = self.add_direct(&format!("status_{name}"), width, [fpga, collector], 2);
            self.reporters.push(Reporter { fpga, probe, report, levels, watched });
        }
    }

    pub(crate) fn status_cost(&self, fpga: FpgaId) -> Resources {
        let Some(index) = self.reporters.iter().position(|reporter| reporter.fpga == fpga) else {
            return Resources::default();
        };
        let cells = if index == 0 { 1 + self.reporters.len() } else { 1 };
        CELL_COST * cells as u64 + WATCH_COST * self.reporters[index].watched.concat().len() as u64
    }
}

impl Wiring<'_> {
    /// Returns the wire that says that nothing is on its way, if this FPGA works out `ap_idle`.
    pub(crate) fn status(&mut self) -> Option<Expr> {
        let reporters = &self.signals.system.reporters;
        let own = reporters.iter().find(|reporter| reporter.fpga == self.signals.fpga)?;
        self.body.comment("Status.");
        let active = self.status_source(own);
        (reporters[0].fpga == own.fpga).then(|| self.status_sink(reporters, &active))
    }

    fn status_source(&mut self, reporter: &Reporter) -> Expr {
        let mut entries: Vec<_> = reporter.watched[0].iter().map(|&pipe| self.entry(pipe)).collect();
        // Words on their way to a pipe count as one more entry, at which they are offered and never taken.
        for valid in reporter.watched[0].iter().filter_map(|pipe| self.pending.get(pipe)) {
            entries.push(Stream { valid: valid.clone(), ready: Expr::constant(1, 0), data: "".into() });
        }
        let exits: Vec<_> = reporter.watched[1].iter().map(|&pipe| self.exit(pipe)).collect();
        let active = self.wire(reporter.report, "active");
        let cell = self
            .clocked("kerf_status_source", reporter.report, "source")
            .parameter("ENTRIES", entries.len().max(1))
            .parameter("EXITS", exits.len().max(1))
            .parameter("LEVELS", reporter.levels.len().max(1))
            .handshake("entry", &Stream::concat(&entries))
            .handshake("exit", &Stream::concat(&exits))
            .port("levels", self.signals.read(&reporter.levels))
            .port("active", &active)
            .handshake("probe", &self.exit(reporter.probe))
            .stream("report", &self.entry(reporter.report));
        self.body.add(cell);
        active
    }

    fn status_sink(&mut self, reporters: &[Reporter], active: &Expr) -> Expr {
        let probes: Vec<_> = reporters.iter().map(|reporter| self.entry(reporter.probe)).collect();
        let reports: Vec<_> = reporters.iter().map(|reporter| self.exit(reporter.report)).collect();
        let quiet = self.wire(reporters[0].report, "quiet");
        let cell = self
            .clocked("kerf_status_sink", reporters[0].report, "sink")
            .parameter("SOURCES", reporters.len())
            .port("active", active)
            .handshake("probe", &Stream::concat(&probes))
            .handshake("report", &Stream::concat(&reports))
            .port("report_data", Expr::concat(reports.iter().map(|report| report.data.slice(0, REPORT_BITS))))
            .port("quiet", &quiet);
        self.body.add(cell);
        for ((reporter, probe), report) in reporters.iter().zip(probes).zip(reports) {
            self.body.assign(probe.data, "1'b0");
            for (index, &level) in reporter.levels.iter().enumerate() {
                self.body.assign(self.signals.supply(&[level]), report.data.bit(REPORT_BITS + index));
            }
        }
        quiet
    }
}
