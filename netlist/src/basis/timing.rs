//! The clocks and resets of a unit, as a proof drives them.

use std::collections::BTreeSet;

use super::crossing::Crossing;
use crate::dataflow::{ClockId, Dataflow};
use crate::netlist::{Bit, Netlist};

#[derive(Default)]
pub(super) struct Timing {
    /// The clocks of its channels, and the doubles of those.
    pub clocks: Vec<Bit>,
    pub doubles: Vec<Bit>,
    /// If its channels are on several clocks, those in place of the above, each with the first crossing that is on it.
    pub sides: Vec<(Bit, usize)>,
    /// Any other clocks. A proof fails at a register that is on one.
    pub strangers: Vec<Bit>,
    /// Each with the level at which it resets.
    pub resets: Vec<(Bit, bool)>,
    /// Whether its channels are on more than one clock.
    pub has_two_clocks: bool,
    /// If the proof is about a reset that the unit makes, that and its level.
    pub made_reset: Option<(Bit, bool)>,
}

impl Timing {
    /// That of a unit with `crossings`, which reads the shared clocks and resets `bits`.
    pub fn new(
        netlist: &Netlist,
        flow: &Dataflow,
        crossings: &[Crossing],
        bits: impl IntoIterator<Item = Bit>,
    ) -> Self {
        let (domains, ports) = (&flow.domains, &netlist.blocks[Netlist::PORTS].pins);
        let of_crossing = |crossing: &Crossing| {
            Some(flow.channels[crossing.channel?].end.clocks[usize::from(crossing.port.is_input)])
        };
        let mut own: BTreeSet<_> = crossings.iter().filter_map(of_crossing).collect();
        if own.is_empty() {
            own.insert(ClockId::MAIN);
        }
        let main_reset = flow.interface.main_reset.map(|reset| (ports[reset.pin].bits[0], reset.level));
        let resets = domains.resets.iter().map(|reset| (reset.bit, reset.level)).chain(main_reset);
        let mut timing = Self { has_two_clocks: own.len() > 1, ..Self::default() };
        for bit in bits {
            let side = |clock| crossings.iter().position(|crossing| of_crossing(crossing) == Some(clock));
            match domains.clock_of(bit) {
                Some(clock)
                    if own.len() > 1
                        && let Some(side) = side(clock) =>
                {
                    timing.sides.push((bit, side))
                }
                Some(clock) if own.contains(&clock) => timing.clocks.push(bit),
                Some(clock) if domains[clock].is_double && own.contains(&ClockId::MAIN) => {
                    timing.doubles.push(bit)
                }
                Some(_) => timing.strangers.push(bit),
                None => timing.resets.extend(resets.clone().find(|reset| reset.0 == bit)),
            }
        }
        timing
    }

    /// Whether `bits` are one clock, which the proof drives in place of the block that does.
    pub fn is_clock(&self, bits: &[Bit]) -> bool {
        let sides = self.sides.iter().map(|(clock, _)| clock);
        [&self.clocks, &self.doubles, &self.strangers]
            .into_iter()
            .flatten()
            .chain(sides)
            .any(|&clock| bits == [clock])
    }
}
