//! Ping-pong buffers, as Vivado and Vitis HLS write them.
//!
//! The producer fills a bank through the RAM ports `i_*`, and hands it over with `i_write`. The consumer reads
//! it through `t_*`, and frees it with `t_read`. The buffer stays with its consumer. Across a cut the producer
//! gets a twin of it, whose banks are copied over one by one.

use kerf_verilog::Direction;

use super::recognise::Recognition;
use super::wiring::Reader;
use super::{Channel, End, Kind, MAX_WIDTH};
use crate::handles::BlockId;
use crate::netlist::{Bit, Pin, Slot};

/// The pins that tell a ping-pong buffer from a FIFO and from a RAM.
const HANDOVER: [&str; 5] = ["i_write", "i_full_n", "t_empty_n", "t_read", "i_address0"];

/// What follows `i_` or `t_` in the pins of one side, their numbers aside.
const SIDE_PINS: [&str; 9] = ["address", "ce", "we", "d", "q", "write", "full_n", "read", "empty_n"];

/// The longest read latency that the cell which empties a bank allows for.
const MAX_LATENCY: u64 = 4;

/// One RAM port of a ping-pong buffer. Each number is an index into its block's pins.
#[derive(Clone, Copy, Debug)]
pub struct RamPort {
    pub address: usize,
    pub enable: usize,
    /// The write enable, on the producer's side.
    pub write: Option<usize>,
    /// The word written on the producer's side, and the word read on the consumer's.
    pub data: usize,
}

/// A ping-pong buffer. Each pin is an index into its block's pins.
#[derive(Clone, Debug)]
pub struct Banks {
    /// The words in a bank.
    pub words: u64,
    /// The banks that are filled in turn.
    pub count: u64,
    /// The cycles from an address to its word.
    pub latency: u64,
    /// Whether the next bank can be written while the last one waits to be read.
    pub is_eager: bool,
    /// The ports through which a bank is filled, each of which takes one word of a row.
    pub fill: Vec<RamPort>,
    /// Those, and any others through which the producer writes.
    pub producer: Vec<RamPort>,
    /// As many as `fill`, through which it is read.
    pub drain: Vec<RamPort>,
    /// `t_empty_n` and `t_read`.
    pub release: [usize; 2],
    /// The pins of the producer's side, and of the consumer's.
    pub sides: [Vec<usize>; 2],
}

impl Banks {
    /// The words of the pipe that one bank makes.
    pub fn rows(&self) -> u64 {
        self.words.div_ceil(self.fill.len() as u64)
    }
}

impl Recognition<'_> {
    pub fn buffers(&mut self) {
        let wiring = self.wiring;
        for (id, block) in wiring.netlist.blocks.iter_enumerated().filter(|(_, b)| b.instance().is_some()) {
            let Some([commit, room, filled, release, _]) = self.pins(id, HANDOVER) else { continue };
            let side = |prefix: &'static str| {
                let pins = block.pins.iter().enumerate();
                let roles = pins.filter_map(move |found| Some((found, found.1.name.strip_prefix(prefix)?)));
                roles
                    .filter(|(_, role)| {
                        *role != "ce" && SIDE_PINS.contains(&role.trim_end_matches(char::is_numeric))
                    })
                    .map(|found| found.0)
            };
            let sides = ["i_", "t_"].map(|prefix| side(prefix).map(|found| found.0).collect());
            let slot = |pin, index| Slot { block: id, pin, index };
            // Each use of a bit on the producer's side, with the block at its other end.
            let mut uses = Vec::new();
            for (pin, found) in side("i_") {
                for (index, &bit) in found.bits.iter().enumerate() {
                    if found.direction == Direction::Output {
                        uses.extend(wiring.readers(bit).map(|reader| (bit, reader, reader.block)));
                    } else if let Some(driver) = wiring.carried(slot(pin, index)).and(wiring.driver(bit)) {
                        uses.push((bit, slot(pin, index).into(), driver));
                    }
                }
            }
            let banks = match self.banks(id, room, [filled, release], sides) {
                Ok(_) if uses.iter().any(|&(.., partner)| partner == id) => continue,
                Ok(banks) => banks,
                Err(reason) => {
                    self.refusals.extend(uses.iter().map(|&(bit, ..)| (bit, reason.clone())));
                    continue;
                }
            };
            let address = block.pins[banks.fill[0].address].bits.iter();
            let writer = address.filter_map(|&bit| wiring.driver(bit)).chain(uses.iter().map(|used| used.2));
            let Some(from) = writer.into_iter().next() else { continue };
            let reason = format!("both take part in filling {}", block.name);
            for (bit, reader, partner) in uses {
                self.explained.insert((bit, reader));
                self.filling.insert(bit);
                self.keep_together(from, Reader { block: partner, slot: None }, bit, &reason);
            }
            let payload = banks.fill.iter().flat_map(|port| block.pins[port.data].bits.clone()).collect();
            let end =
                End { ready: Some(slot(room, 0)), banks: Some(banks), ..End::new(false, slot(commit, 0)) };
            let name = format!("{}.bank", block.name);
            self.channels.push(Channel { name, kind: Kind::Buffer, from, to: id, payload, end });
        }
    }

    /// The pins of `block` with these names, if it has them all.
    fn pins<const N: usize>(&self, block: BlockId, names: [&str; N]) -> Option<[usize; N]> {
        let pins = &self.wiring.netlist.blocks[block].pins;
        let found: Option<Vec<_>> =
            names.iter().map(|name| pins.iter().position(|pin| pin.name == *name)).collect();
        found?.try_into().ok()
    }

    /// How the banks of buffer `id` can be copied, or why they cannot.
    fn banks(
        &self,
        id: BlockId,
        room: usize,
        release: [usize; 2],
        sides: [Vec<usize>; 2],
    ) -> Result<Banks, String> {
        let wiring = self.wiring;
        let block = &wiring.netlist.blocks[id];
        let (name, pins) = (&block.name, &block.pins);
        let is_low = |pin: usize| !pins[pin].is_read || pins[pin].bits.iter().all(|&bit| bit == Bit::ZERO);
        let (mut fill, mut drain) = (Vec::new(), Vec::new());
        for number in 0..pins.len() / 4 {
            let port = |side: &str, data: &str| {
                self.pins(
                    id,
                    ["address", "ce", data]
                        .map(|pin| format!("{side}_{pin}{number}"))
                        .each_ref()
                        .map(String::as_str),
                )
            };
            let writes = |side: &str| {
                self.pins(id, [&format!("{side}_we{number}")]).map(|[pin]| pin).filter(|&pin| !is_low(pin))
            };
            if writes("t").is_some() {
                return Err(format!("the reader of the ping-pong buffer {name} writes to it too"));
            }
            if let Some(([address, enable, data], write)) = port("i", "d").zip(writes("i")) {
                fill.push(RamPort { address, enable, write: Some(write), data });
            }
            let is_used = |&[_, enable, data]: &[usize; 3]| {
                !is_low(enable) && pins[data].bits.iter().any(|&bit| wiring.readers(bit).next().is_some())
            };
            drain.extend(port("t", "q").filter(is_used).map(|[address, enable, data]| RamPort {
                address,
                enable,
                write: None,
                data,
            }));
        }
        let (lanes, producer) = (fill.len().min(drain.len()), fill.clone());
        fill.truncate(lanes);
        drain.truncate(lanes);
        let Some(first) = fill.first() else {
            return Err(format!("the ping-pong buffer {name} is not both written and read"));
        };
        let (width, address_bits) = (pins[first.data].width, pins[first.address].width);
        let is_alike =
            |port: &RamPort| pins[port.data].width == width && pins[port.address].width == address_bits;
        let is_steady = |(pin, found): (usize, &Pin)| {
            let is_free = || found.bits.iter().all(|&bit| wiring.is_free(bit));
            let is_enabled = !found.name.ends_with("_ce") || found.bits == [Bit::ONE];
            sides.iter().any(|side| side.contains(&pin)) || !found.is_read || is_free() && is_enabled
        };
        let number = |parameter| block.instance().and_then(|instance| instance.number(parameter));
        // Not every buffer states its latency, and one that does may choose between ways of several lengths.
        let traced = wiring.insides.delay(id, &pins[drain[0].address].name, &pins[drain[0].data].name);
        let latency = traced.filter(|&delay| delay <= MAX_LATENCY).max(number("MemLatency")).unwrap_or(0);
        let words = number("AddressRange")
            .filter(|words| address_bits < 31 && (1..=1 << address_bits).contains(words));
        let is_known = fill.iter().chain(&drain).all(is_alike)
            && fill.iter().all(|port| !pins[port.data].bits.is_empty())
            && pins.iter().enumerate().all(is_steady)
            && wiring.is_on_main_clock(id)
            && (1..=MAX_LATENCY).contains(&latency);
        let Some(words) = words.filter(|_| is_known) else {
            return Err(format!("{name} is a ping-pong buffer of a form that Kerf does not know"));
        };
        let is_awaited = |pin: usize| {
            pins[pin].bits.iter().flat_map(|&bit| wiring.readers(bit)).any(|reader| !wiring.is_status(reader))
        };
        if let Some(pin) = [room, release[0]].into_iter().find(|&pin| !is_awaited(pin)) {
            return Err(format!("nothing waits for {} of the ping-pong buffer {name}", pins[pin].name));
        }
        if width * lanes > MAX_WIDTH {
            return Err(format!(
                "a row of {name} is {} bits wide, and a bridge takes {MAX_WIDTH}",
                width * lanes
            ));
        }
        // A producer that learns of `i_full_n` only through its ap_continue writes without waiting for it.
        let told = pins[room].bits.first().map(|&bit| wiring.forward(bit)).unwrap_or_default();
        let is_handover = |slot: Slot| {
            self.bundles[slot.block].iter().any(|bundle| match bundle.kind() {
                Kind::Done => bundle.is_source && bundle.ready == Some(slot),
                _ => !bundle.is_source && bundle.valid == slot,
            })
        };
        let is_eager = told.into_iter().filter_map(|reader| reader.slot).all(is_handover);
        let count = number("BufferCount").filter(|&count| count > 0).unwrap_or(2);
        Ok(Banks { words, count, latency, is_eager, fill, producer, drain, release, sides })
    }
}
