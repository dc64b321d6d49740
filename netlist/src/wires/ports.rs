//! What the ports of a design need once its clock is gated.

use kerf_constraints::Naming;
use kerf_verilog::Direction;

use super::outside::{self, OutsideRam, Traffic};
use crate::convention::Table;
use crate::dataflow::{Dataflow, Kind};
use crate::netlist::Netlist;

/// The two sets of ports that may be at different design cycles. A handshake's ready goes with its valid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Inputs,
    Outputs,
}

/// A number is an index into the pins of [`Netlist::PORTS`].
#[derive(Debug, Default)]
pub struct Ports {
    /// For each pin.
    pub sides: Vec<Side>,
    /// For each pin, whether it is an input that may answer an output within the same cycle. The others are taken as a
    /// design cycle begins.
    pub is_late: Vec<bool>,
    /// The outputs that make a RAM outside read or write.
    pub ram_enables: Vec<usize>,
    /// The inputs on which such a RAM answers.
    pub ram_words: Vec<usize>,
    /// The enables of those RAMs that are known to be only written.
    pub unanswered: Vec<usize>,
    /// Those RAMs of which a copy can be made.
    pub rams: Vec<OutsideRam>,
    /// For each of the design's handshakes.
    pub traffic: Vec<Traffic>,
    /// The handshakes on which AXI masters ask, each with the one that answers.
    pub exchanges: Vec<[usize; 2]>,
    /// The inputs that no protocol paces, so that their driver must obey Kerf's enable.
    pub unpaced: Vec<usize>,
    /// Whether the design is a function, whose inputs are arguments.
    pub is_called: bool,
    /// The output, if any, that an input may have to answer in time. The two sides then stay in step.
    pub request: Option<usize>,
}

impl Ports {
    pub(super) fn find(netlist: &Netlist, flow: &Dataflow, table: &Table) -> Self {
        let (pins, interface) = (&netlist.blocks[Netlist::PORTS].pins, &flow.interface);
        let side = |direction| if direction == Direction::Output { Side::Inputs } else { Side::Outputs };
        let mut sides: Vec<_> = pins.iter().map(|pin| side(pin.direction)).collect();
        for stream in &interface.streams {
            stream.ready.iter().for_each(|ready| sides[ready.pin] = sides[stream.valid.pin]);
        }
        let is = |naming, pin: usize| table.is(naming, &pins[pin].name);
        let ram_enables: Vec<_> =
            interface.levels.iter().copied().filter(|&pin| is(Naming::RamEnable, pin)).collect();
        let inputs = interface.scalars.iter().filter(|scalar| !scalar.is_run).map(|scalar| scalar.pin);
        let (ram_words, plain): (Vec<_>, Vec<_>) =
            inputs.partition(|&pin| !ram_enables.is_empty() && is(Naming::RamWord, pin));

        let is_bus = |name: &str| ["_ar", "_aw"].iter().any(|end| name.to_ascii_lowercase().ends_with(end));
        let bus = interface.streams.iter().find(|stream| is_bus(&stream.name));
        let has_start = interface.streams.iter().any(|stream| stream.kind == Kind::Start);
        let unstoppable = interface.streams.iter().filter(|stream| {
            stream.is_input
                && stream.kind == Kind::Stream
                && (stream.ready.is_none() || stream.skid.is_some())
        });
        let unstoppable: Vec<_> = unstoppable.map(|stream| stream.valid.pin).collect();
        let outputs = (0..pins.len()).filter(|&pin| pins[pin].direction == Direction::Input);
        let is_in_handshake =
            |pin| interface.streams.iter().any(|stream| stream.ready.is_some_and(|ready| ready.pin == pin));
        let is_done =
            |pin| interface.streams.iter().any(|stream| stream.kind == Kind::Done && stream.valid.pin == pin);
        let mut asking =
            outputs.filter(|&pin| is(Naming::Request, pin) && !is_in_handshake(pin) && !is_done(pin));
        let can_answer = !plain.is_empty() || !unstoppable.is_empty();
        let request = (ram_enables.first().copied().filter(|_| !ram_words.is_empty()))
            .or(bus.map(|stream| stream.valid.pin))
            .or(asking.next().filter(|_| can_answer));

        let names: Vec<_> = pins.iter().map(|pin| pin.name.as_str()).collect();
        let is_called = has_start || !table.calls(&names).is_empty() || bus.is_some() && plain.is_empty();
        let unpaced: Vec<_> = plain.iter().copied().filter(|_| !has_start).chain(unstoppable).collect();
        let mut is_late = vec![false; pins.len()];
        let may_be_answers =
            plain.into_iter().filter(|_| request.is_some() && bus.is_none() && ram_enables.is_empty());
        // A word without an address is read with no delay.
        let direct =
            ram_words.iter().copied().filter(|&pin| pins[pin].name.to_ascii_lowercase().ends_with("data"));
        unpaced.iter().copied().chain(may_be_answers).chain(direct).for_each(|pin| is_late[pin] = true);
        for stream in &interface.streams {
            let is_paced = stream.ready.is_some() && stream.skid.is_none() && !stream.is_strobe;
            let words = stream.payload.iter().map(|field| field.first).chain([stream.valid]);
            let late: Vec<_> = if stream.is_input {
                words.filter(|_| !is_paced).collect()
            } else {
                stream.ready.into_iter().collect()
            };
            late.into_iter().for_each(|slot| is_late[slot.pin] = true);
        }
        let (rams, traffic) = (outside::rams(pins), outside::traffic(interface, pins));
        let exchanges = outside::exchanges(interface, &traffic);
        let unanswered =
            ram_enables.iter().copied().filter(|&pin| outside::is_only_written(pins, pin)).collect();
        Self {
            is_late,
            sides,
            unanswered,
            ram_enables,
            ram_words,
            rams,
            traffic,
            exchanges,
            unpaced,
            is_called,
            request,
        }
    }
}
