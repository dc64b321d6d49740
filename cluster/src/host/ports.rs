//! The streams between a host program and a system, and `ports.txt`, which tells the library of them.

use kerf_simulation::{Bits, Purpose, Stream};

use super::{SlotUnit, System};
use crate::error::{Error, Result};
use crate::layout::CONTROL;

/// The version of `ports.txt`.
const FORMAT: u32 = 1;
/// The library keeps the numbers below this for [`CONTROL`].
const FIRST_DATA: usize = 2;
/// The bits of an AXI4-Lite slave's words, and of the address in a control word.
const REGISTER_BITS: usize = 32;
const ADDRESS_BITS: usize = 23;

/// What a stream of the library leads to.
#[derive(Clone, Copy)]
pub(super) enum End<'a> {
    Handshake(&'a Stream),
    /// An input without a handshake.
    Level,
    Load(&'a SlotUnit),
    /// The requests to the AXI4-Lite slaves, and their answers.
    Requests,
    Answers,
}

/// A stream as the library knows it.
pub(super) struct Lane<'a> {
    pub number: usize,
    pub name: String,
    pub end: End<'a>,
    /// Each field of a word, and the byte at which it starts.
    pub fields: Vec<(Bits, usize)>,
    pub bytes: usize,
}

/// Lays `fields` out as C does a struct of unsigned integers, and returns the size of that too.
fn lay_out(fields: &[Bits]) -> (Vec<(Bits, usize)>, usize) {
    let (mut end, mut widest) = (0_usize, 1);
    let placed = fields.iter().map(|&field| {
        let bytes = field.width.div_ceil(8);
        let alignment = bytes.next_power_of_two().min(8);
        let start = end.next_multiple_of(alignment);
        (end, widest) = (start + bytes.next_multiple_of(alignment), widest.max(alignment));
        (field, start)
    });
    (placed.collect(), end.max(1).next_multiple_of(widest))
}

impl System {
    pub(super) fn lanes(&self) -> Result<Vec<Lane<'_>>> {
        self.check_ports()?;
        let bench = &self.bench;
        let streams = bench.streams.iter().filter(|stream| bench.ports[stream.valid.port].is_real());
        let streams =
            streams.map(|stream| (stream.name.clone(), End::Handshake(stream), lay_out(&stream.payload)));
        let levels =
            bench.scalars.iter().filter(|&&(port, _)| bench.ports[port].is_real()).map(|&(port, _)| {
                let whole = Bits { port, low: 0, width: bench.ports[port].width };
                (bench.ports[port].name.clone(), End::Level, lay_out(&[whole]))
            });
        let loads = self
            .hosting
            .slots
            .iter()
            .map(|slot| (format!("{}.load", slot.name), End::Load(slot), (Vec::new(), 1)));
        let registers =
            CONTROL.into_iter().zip([End::Requests, End::Answers]).filter(|_| !bench.slaves.is_empty());
        let registers = registers.map(|(name, end)| (name.to_owned(), end, (Vec::new(), 8)));

        let is_cluster = !self.hosting.routers.is_empty();
        let lanes = registers.chain(streams).chain(levels).chain(loads).enumerate();
        let lanes = lanes.map(|(index, (name, end, (fields, bytes)))| {
            let is_control = is_cluster || matches!(end, End::Requests | End::Answers);
            let number =
                CONTROL.iter().position(|own| is_control && *own == name).unwrap_or(FIRST_DATA + index);
            Lane { number, name, end, fields, bytes }
        });
        Ok(lanes.collect())
    }

    fn check_ports(&self) -> Result<()> {
        let bench = &self.bench;
        let bits = bench
            .streams
            .iter()
            .flat_map(|stream| stream.payload.iter().chain(&stream.ready).chain([&stream.valid]));
        let pairs = bench.resets.iter().chain(&bench.scalars).map(|pair| pair.0);
        let pins =
            bench.slaves.iter().flat_map(|slave| slave.pins.values()).chain(&bench.clocks).chain(&bench.runs);
        if bits.map(|bits| bits.port).chain(pairs).chain(pins.copied()).any(|port| port >= bench.ports.len())
        {
            return Err(Error::Input(
                "the list of ports in the sim folder is damaged".into(),
                "have Kerf write it again".into(),
            ));
        }
        let odd = bench.slaves.iter().find(|slave| {
            let roles = ["awvalid", "arvalid", "bready"];
            slave.width != REGISTER_BITS || roles.iter().any(|&role| !slave.pins.contains_key(role))
        });
        let cause = match (bench.memories.first(), odd) {
            (Some(memory), _) => format!("the design has the memory port {}", memory.name),
            (_, Some(slave)) => {
                format!("{} is no AXI4-Lite port of {REGISTER_BITS} bits that reads and writes", slave.name)
            }
            (None, None) => return Ok(()),
        };
        let help = "a host program reaches only streams, plain inputs and control registers; `kerf simulate` serves the rest";
        Err(Error::Input(cause, help.to_owned()))
    }
}

pub(super) fn text(system: &System, lanes: &[Lane]) -> String {
    let System { bench, hosting } = system;
    let mut lines = vec![format!("kerf-ports {FORMAT}"), format!("clock {:.0}", bench.clock_mhz * 1000.0)];
    for Lane { number, name, end, bytes, .. } in lanes {
        let kind = match end {
            End::Handshake(Stream { purpose: Purpose::Input, .. }) | End::Requests => "in",
            End::Handshake(Stream { purpose: Purpose::Output, .. }) | End::Answers => "out",
            End::Handshake(Stream { purpose: Purpose::Start, .. }) => "start",
            End::Handshake(_) => "done",
            End::Level => "level",
            End::Load(_) => "load",
        };
        lines.push(format!("stream {number} {kind} {bytes} {name}"));
    }
    let number = |name: &str| lanes.iter().find(|lane| lane.name == name).map_or(0, |lane| lane.number);
    for route in &hosting.routes {
        let ports = Vec::from_iter(route.ports.iter().map(usize::to_string)).join(" ");
        lines.push(format!("route {} {} {ports}", number(&route.input), number(&route.results)));
    }
    lines.extend(hosting.routers.iter().map(|router| format!("router {} {}", router.unit, router.fpga)));
    for SlotUnit { unit, name, pes, .. } in &hosting.slots {
        lines.push(format!("slot {unit} {name} {} {}", number(&format!("{name}.load")), pes.join(" ")));
    }
    for (slave, map) in
        bench.slaves.iter().enumerate().filter_map(|(index, slave)| Some((index, slave.map.as_ref()?)))
    {
        lines.extend(map.has_control.then(|| format!("register {slave} 0 {REGISTER_BITS} 0 ap_start")));
        let plain =
            map.arguments.iter().filter(|one| one.elements.is_none() && one.offset >> ADDRESS_BITS == 0);
        lines.extend(plain.map(|argument| {
            let valid = argument.valid.filter(|_| argument.is_input).unwrap_or(0);
            format!("register {slave} {} {} {valid} {}", argument.offset, argument.width, argument.name)
        }));
    }
    lines.join("\n") + "\n"
}
