//! Makes one pipe of a channel's stripes: a demultiplexer at its entry, and a multiplexer at its exit.

use kerf_verilog::Stream;

use super::Wiring;
use crate::network::{Clocks, Pipe, clocked};
use crate::system::Striped;

impl Wiring<'_> {
    /// Declares and drives the wires at those ends of each striped pipe that are on this FPGA.
    pub(super) fn stripes(&mut self, clocks: &Clocks) {
        let system = self.signals.system;
        for Striped { pipe, whole, ends, stripes, turns } in &system.striped {
            let sides = [
                ("kerf_stripe_demux", "in", "Shared out to", Pipe::entry as fn(&Pipe) -> String),
                ("kerf_stripe_mux", "out", "Merged from", Pipe::exit),
            ];
            for (end, (&fpga, (module, side, verb, stem))) in ends.iter().zip(sides).enumerate() {
                if fpga != self.signals.fpga {
                    continue;
                }
                self.body.comment(format!("{verb} {} stripes: pipe {}.", stripes.len(), whole.name));
                let words = self.body.stream(whole.width as usize, &stem(whole));
                let parts: Vec<_> = system.network.pipes[stripes.clone()]
                    .iter()
                    .map(|part| Stream::named(&stem(part)))
                    .collect();
                let order = order(turns);
                let digits: String = order.iter().rev().map(|stripe| format!("{stripe:x}")).collect();
                let cell = clocked(self.cell(module, *pipe, side), clocks.of(whole, end))
                    .parameter("WIDTH", whole.width)
                    .parameter("STRIPES", parts.len())
                    .parameter("TURNS", order.len())
                    .parameter("ORDER", format!("{}'h{digits}", 4 * order.len()));
                self.body.add(cell.stream(side, &words).stream("stripe", &Stream::concat(&parts)));
            }
        }
    }
}

/// The stripe of each word in a round. Each stripe's turns are evenly spaced, so that no link sees a burst.
pub(crate) fn order(turns: &[u32]) -> Vec<usize> {
    let mut times: Vec<_> = (0..turns.len())
        .flat_map(|stripe| {
            (0..turns[stripe]).map(move |turn| ((f64::from(turn) + 0.5) / f64::from(turns[stripe]), stripe))
        })
        .collect();
    times.sort_by(|a, b| a.0.total_cmp(&b.0));
    times.into_iter().map(|(_, stripe)| stripe).collect()
}
