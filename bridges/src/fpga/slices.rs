//! Makes a pipe of any width from a narrower one: a slicer at its entry, and a splicer at its exit.

use kerf_constraints::Resources;
use kerf_netlist::MAX_WIDTH;
use kerf_verilog::Stream;

use super::Wiring;
use crate::network::{Clocks, MAX_DEPTH, Pipe, clocked};
use crate::{FpgaId, LogicalPipe};

/// A pipe whose words are too wide for a frame, and go through another in slices.
pub(crate) struct Sliced {
    pub pipe: LogicalPipe,
    pub ends: [FpgaId; 2],
    pub narrow: Pipe,
}

/// The slices in a word of `pipe`: a power of two, so that a depth in slices is one too.
pub(crate) fn count(pipe: &Pipe) -> u32 {
    let least = if pipe.route.is_empty() { 1 } else { pipe.width.div_ceil(MAX_WIDTH as u32) };
    least.next_power_of_two()
}

/// The slices that a buffer holds in place of `depth` words of `count` slices.
pub(crate) fn depth(depth: u32, count: u32) -> u32 {
    if count == 1 { depth } else { depth.saturating_mul(count).min(MAX_DEPTH) }
}

/// What the slicer of `pipe` takes, or its splicer.
pub(crate) fn cost(pipe: &Pipe, receives: bool) -> Resources {
    let bits = u64::from(pipe.width);
    Resources { lut: 16 + if receives { 0 } else { bits }, ff: bits, ..Resources::default() }
}

impl Wiring<'_> {
    /// Declares and drives the wires at those ends of each sliced pipe that are on this FPGA.
    pub(super) fn slices(&mut self, clocks: &Clocks) {
        let system = self.signals.system;
        for Sliced { pipe, ends, narrow } in &system.sliced {
            let whole = &system.pipes[*pipe];
            let sides = [
                ("kerf_slicer", ["in", "out"], "Sent in", Pipe::entry as fn(&Pipe) -> String),
                ("kerf_splicer", ["out", "in"], "Joined from", Pipe::exit),
            ];
            for (end, (&fpga, (module, [wide, thin], verb, stem))) in ends.iter().zip(sides).enumerate() {
                if fpga != self.signals.fpga {
                    continue;
                }
                self.body.comment(format!("{verb} {} slices: pipe {}.", count(whole), whole.name));
                let words = self.body.stream(whole.width as usize, &stem(whole));
                let cell =
                    clocked(self.cell(module, *pipe, &format!("slices_{wide}")), clocks.of(whole, end))
                        .parameter("WIDTH", whole.width)
                        .parameter("SLICE", narrow.width)
                        .parameter("SLICES", count(whole));
                self.body.add(cell.stream(wide, &words).stream(thin, &Stream::named(&stem(narrow))));
            }
        }
    }
}
