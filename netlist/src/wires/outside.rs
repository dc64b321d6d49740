//! What lies outside the design and can serve a callee on another FPGA: streams that may be queued, and RAMs that may be copied.

use kerf_verilog::Direction;

use crate::dataflow::{Interface, Kind, PortStream};
use crate::netlist::Pin;

/// The channels of AXI4 and AXI4-Lite, as their streams' names end.
const AXI_CHANNELS: [&str; 5] = ["aw", "w", "b", "ar", "r"];

/// What a handshake at the design's ports belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Traffic {
    /// A start, a done, or a stream that cannot be held up.
    Control,
    Plain,
    /// A channel of an AXI master.
    Master,
    /// A channel of an AXI slave.
    Slave,
}

/// A RAM that the design reads through Vitis's `ap_memory` ports. A number is an index into the design's ports.
#[derive(Clone, Debug)]
pub struct OutsideRam {
    pub name: String,
    pub address_bits: usize,
    pub width: usize,
    /// One or two. The first can read.
    pub ports: Vec<RamPins>,
}

#[derive(Clone, Copy, Debug)]
pub struct RamPins {
    pub address: usize,
    pub enable: usize,
    /// The write enable and the data.
    pub write: Option<[usize; 2]>,
    pub word: Option<usize>,
}

impl OutsideRam {
    /// The design's inputs on which it answers.
    pub fn words(&self) -> impl Iterator<Item = usize> {
        self.ports.iter().filter_map(|port| port.word)
    }

    /// The design's outputs to it.
    pub fn requests(&self) -> impl Iterator<Item = usize> {
        self.ports
            .iter()
            .flat_map(|port| [port.address, port.enable].into_iter().chain(port.write.into_iter().flatten()))
    }
}

/// The stream that is the channel `wanted` of the AXI port which has `stream`.
fn sibling(streams: &[PortStream], stream: &PortStream, wanted: &str) -> Option<usize> {
    let name = stream.name.to_ascii_lowercase();
    let (stem, channel) = name.rsplit_once('_').unwrap_or(("", &name));
    let wanted = if stem.is_empty() { wanted.to_owned() } else { format!("{stem}_{wanted}") };
    streams
        .iter()
        .position(|other| AXI_CHANNELS.contains(&channel) && other.name.eq_ignore_ascii_case(&wanted))
}

/// That of each of the design's handshakes.
pub(super) fn traffic(interface: &Interface, pins: &[Pin]) -> Vec<Traffic> {
    let streams = &interface.streams;
    let of = |stream: &PortStream| {
        let is_paced = stream.kind == Kind::Stream && stream.ready.is_some() && stream.skid.is_none();
        match sibling(streams, stream, "ar").or(sibling(streams, stream, "aw")) {
            Some(address) if streams[address].is_input => Traffic::Slave,
            _ if !is_paced || pins[stream.valid.pin].width > 1 => Traffic::Control,
            Some(_) => Traffic::Master,
            None => Traffic::Plain,
        }
    };
    streams.iter().map(of).collect()
}

/// The streams on which the design's AXI masters ask, each with the one that answers.
pub(super) fn exchanges(interface: &Interface, traffic: &[Traffic]) -> Vec<[usize; 2]> {
    let streams = &interface.streams;
    let pairs = (0..streams.len()).filter(|&stream| traffic[stream] == Traffic::Master).flat_map(|stream| {
        [["ar", "r"], ["aw", "b"]].into_iter().filter_map(move |pair| {
            let [request, answer] = pair.map(|channel| sibling(streams, &streams[stream], channel));
            Some([request.filter(|&request| request == stream)?, answer?])
        })
    });
    pairs.collect()
}

/// Whether `enable` belongs to `ap_memory` ports that have no word.
pub(super) fn is_only_written(pins: &[Pin], enable: usize) -> bool {
    let Some((stem, _)) = pins[enable].name.rsplit_once('_') else { return false };
    let has = |role: &str| {
        pins.iter().any(|pin| pin.name.strip_prefix(stem).is_some_and(|rest| rest.starts_with(role)))
    };
    has("_address0") && has("_d") && !has("_q")
}

pub(super) fn rams(pins: &[Pin]) -> Vec<OutsideRam> {
    let by_name: rustc_hash::FxHashMap<_, _> = pins.iter().map(|pin| pin.name.as_str()).zip(0..).collect();
    let ram = |name: &str| {
        let find = |role: &str, number: usize| by_name.get(&*format!("{name}_{role}{number}")).copied();
        let port = |number| {
            let write = find("we", number).zip(find("d", number)).map(<[usize; 2]>::from);
            Some(RamPins {
                address: find("address", number)?,
                enable: find("ce", number)?,
                write,
                word: find("q", number),
            })
        };
        let mut ports: Vec<_> = (0..2).filter_map(port).collect();
        ports.sort_by_key(|port| port.word.is_none());
        let (address_bits, width) = (pins[ports.first()?.address].width, pins[ports[0].word?].width);
        let is = |pin: usize, direction, width| (pins[pin].direction, pins[pin].width) == (direction, width);
        let is_regular = |port: &RamPins| {
            is(port.address, Direction::Input, address_bits)
                && is(port.enable, Direction::Input, 1)
                && port.write.is_none_or(|[enable, data]| {
                    is(enable, Direction::Input, 1) && is(data, Direction::Input, width)
                })
                && port.word.is_none_or(|word| is(word, Direction::Output, width))
        };
        let found = OutsideRam { name: name.to_owned(), address_bits, width, ports };
        let named = ["address", "ce", "we", "d", "q"]
            .into_iter()
            .flat_map(|role| (0..10).filter_map(move |number| find(role, number)));
        (found.ports.iter().all(is_regular) && named.count() == found.requests().chain(found.words()).count())
            .then_some(found)
    };
    pins.iter().filter_map(|pin| ram(pin.name.strip_suffix("_address0")?)).collect()
}
