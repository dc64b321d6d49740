//! What the design's own ports mean, which is what a test bench needs in order to drive them.

use kerf_constraints::Transfer;
use kerf_verilog::Direction;

use super::bundle::Bundle;
use super::recognise::Recognition;
use super::{Credit, Field, Kind};
use crate::netlist::{Netlist, Slot};

/// A reset port.
#[derive(Clone, Copy, Debug)]
pub struct Reset {
    /// An index into the pins of [`Netlist::PORTS`].
    pub pin: usize,
    pub level: bool,
}

/// A handshake at the design's edge.
#[derive(Clone, Debug)]
pub struct PortStream {
    /// The stem of its ports' names.
    pub name: String,
    /// A stream, the top's start or its done.
    pub kind: Kind,
    pub is_input: bool,
    pub valid: Slot,
    /// Its ready, if it can be held up.
    pub ready: Option<Slot>,
    /// If `ready` is an almost-full flag, the words that may still move while it stays high. A word then moves in
    /// every cycle with a valid.
    pub skid: Option<u32>,
    /// If it has credits in place of a ready. Their port is among the scalars or the levels too.
    pub credit: Option<Credit>,
    /// Whether the outside may raise its valid, or its ready, only when a word can move.
    pub is_strobe: bool,
    /// Whether the design does so with its own.
    pub gives_strobe: bool,
    /// Its data ports, in the order of their declaration.
    pub payload: Vec<Field>,
}

/// An input port without a handshake.
#[derive(Clone, Copy, Debug)]
pub struct Scalar {
    /// An index into the pins of [`Netlist::PORTS`].
    pub pin: usize,
    /// Whether it may take a new value with each start.
    pub per_start: bool,
    /// Whether the design runs only while it is high.
    pub is_run: bool,
}

/// The design's ports by their meaning. A number is an index into the pins of [`Netlist::PORTS`].
#[derive(Debug)]
pub struct Interface {
    /// The main clock, then any others.
    pub clocks: Vec<usize>,
    /// The one of those whose name says that it runs at twice the main clock's rate, and rises with it.
    pub double_clock: Option<usize>,
    /// The outputs that are the main clock.
    pub forwarded_clocks: Vec<usize>,
    pub resets: Vec<Reset>,
    /// The one that resets the whole design, and with it every FPGA and bridge.
    pub main_reset: Option<Reset>,
    /// Streams and block control.
    pub streams: Vec<PortStream>,
    /// The other inputs.
    pub scalars: Vec<Scalar>,
    /// `ap_idle`.
    pub idle: Option<usize>,
    /// The other outputs.
    pub levels: Vec<usize>,
}

impl Recognition<'_> {
    /// The handshakes that a test bench can take part in: it starts the design, and is not started by it.
    fn port_bundles(&self) -> impl Iterator<Item = &Bundle> {
        self.bundles[Netlist::PORTS].iter().filter(|bundle| match bundle.kind() {
            Kind::Start => bundle.is_source && bundle.transfer != Transfer::Run,
            Kind::Done => !bundle.is_source,
            _ => true,
        })
    }

    /// The design's ports, in `direction` as the outside sees it, that are no clock, reset or handshake.
    pub(super) fn plain_ports(&self, direction: Direction) -> impl Iterator<Item = usize> + use<> {
        let wiring = self.wiring;
        let mut is_plain: Vec<_> =
            wiring.netlist.blocks[Netlist::PORTS].pins.iter().map(|pin| pin.direction == direction).collect();
        let slots = self
            .port_bundles()
            .flat_map(|b| [b.valid].into_iter().chain(b.ready).chain(b.payload.iter().map(|f| f.first)));
        let others = wiring.clocks.iter().copied().chain(wiring.resets.iter().map(|reset| reset.pin));
        slots.map(|slot| slot.pin).chain(others).for_each(|pin| is_plain[pin] = false);
        (0..is_plain.len()).filter(move |&pin| is_plain[pin])
    }

    pub(super) fn interface(&self) -> Interface {
        let pins = &self.wiring.netlist.blocks[Netlist::PORTS].pins;
        let mut streams: Vec<PortStream> = Vec::new();
        for bundle in self.port_bundles() {
            let is_taken = streams.iter().any(|stream| stream.name == bundle.stem);
            let name =
                if bundle.stem.is_empty() || is_taken { &pins[bundle.valid.pin].name } else { &bundle.stem };
            let Bundle { is_source: is_input, valid, ready, skid, .. } = *bundle;
            streams.push(PortStream {
                name: name.clone(),
                kind: bundle.kind(),
                is_input,
                valid,
                ready,
                skid,
                credit: bundle.credit,
                is_strobe: ready.is_some() && bundle.is_strobe[usize::from(!is_input)],
                gives_strobe: ready.is_some() && bundle.is_strobe[usize::from(is_input)],
                payload: bundle.payload.clone(),
            });
        }
        let scalar = |pin: usize| Scalar {
            pin,
            per_start: !pins[pin].bits.is_empty()
                && pins[pin].bits.iter().all(|bit| self.per_start.contains(bit)),
            is_run: self.bundles[Netlist::PORTS]
                .iter()
                .any(|b| b.transfer == Transfer::Run && b.valid.pin == pin),
        };
        let is_main_clock = |&pin: &usize| {
            self.wiring.clocks.first().is_some_and(|&clock| pins[pin].bits == pins[clock].bits)
        };
        let (forwarded_clocks, outputs): (Vec<_>, Vec<_>) =
            self.plain_ports(Direction::Input).partition(is_main_clock);
        let (idle, levels): (Vec<_>, _) =
            outputs.into_iter().partition(|&pin| self.wiring.is_idle(&pins[pin]));
        let is_double = |&pin: &usize| {
            let is_shared = |clock: &super::SharedClock| clock.is_double && clock.port == Some(pin);
            super::shared_clocks::is_named_double(&pins[pin].name)
                || self.wiring.domains.clocks.iter().any(is_shared)
        };
        let clocks = &self.wiring.clocks;
        Interface {
            double_clock: clocks.iter().copied().find(is_double).filter(|&pin| pin != clocks[0]),
            clocks: self.wiring.clocks.clone(),
            forwarded_clocks,
            resets: self.wiring.resets.clone(),
            main_reset: self.wiring.main_reset,
            streams,
            scalars: self.plain_ports(Direction::Output).map(scalar).collect(),
            idle: idle.first().copied(),
            levels,
        }
    }
}
