//! Copies of RAMs outside the design, for a callee on another FPGA. The host reads each RAM in, once in each call of the design.

use std::collections::HashSet;

use kerf_constraints::Resources;
use kerf_netlist::{Bit, OutsideRam, RamPins};
use kerf_verilog::{Expr, Instance, Stream};

use super::calls::call_window;
use super::ports::port_wire;
use super::top::Shell;
use super::{Feed, Source};
use crate::crossing::CELL_COST;
use crate::network::ram;

/// What a copy of `original` takes.
pub fn copy_cost(original: &OutsideRam) -> Resources {
    let width = original.width as u64;
    CELL_COST
        + Resources { lut: 3 * width, ..Resources::default() }
        + ram(width as u32, 1 << original.address_bits)
}

/// What `wire` gives for the first and the second port of `ram` side by side, with `width` bits of 0 where it gives none.
fn both(ram: &OutsideRam, width: usize, mut wire: impl FnMut(&RamPins) -> Option<Expr>) -> Expr {
    let parts = [0, 1].map(|port| ram.ports.get(port).and_then(&mut wire));
    Expr::concat(parts.map(|part| part.unwrap_or(Expr::constant(1, 0).repeat(width))))
}

impl<'a> Shell<'a> {
    fn copied(&self) -> impl Iterator<Item = (usize, &'a Feed, &'a OutsideRam)> + use<'a> {
        let (rams, first) = (&self.wires.ports.rams, self.exact.queues.len());
        (first..).zip(&self.exact.copies).map(move |(feed, copy)| (feed, copy, &rams[copy.source]))
    }

    /// The bits on which the RAMs answer that this island has a copy of.
    pub(super) fn copied_bits(&self) -> HashSet<Bit> {
        let own =
            self.copied().filter(|(_, copy, _)| copy.branches.iter().any(|branch| branch.0 == self.island));
        own.flat_map(|(.., ram)| ram.words()).flat_map(|pin| self.port_bits(pin)).copied().collect()
    }

    /// Whether a copied RAM answers on the design's input `pin`.
    pub(super) fn is_copied_word(&self, pin: usize) -> bool {
        self.copied().any(|(.., ram)| ram.words().any(|word| word == pin))
    }

    /// Whether a sweep stands between the design and its port `pin`.
    pub(super) fn is_swept(&self, pin: usize) -> bool {
        self.copied()
            .map(|(.., ram)| ram.ports[0])
            .any(|port| [port.address, port.enable].contains(&pin) || port.word == Some(pin))
    }

    /// Adds what tells when the copies hold, if there are any. `reset` is the design's.
    pub(super) fn add_window(&mut self, reset: &Expr) {
        let Some((start, ends)) = call_window(self.design).filter(|_| !self.exact.copies.is_empty()) else {
            return;
        };
        let (stem, start) = (self.name("window"), self.watch("window_start", &[start]).remove(0));
        let ends = Expr::any(self.watch("window_ends", &ends)).or(reset);
        self.body.bundle(1, &stem, ["is_open", "closes"]);
        let cell = self.stepped("kerf_call_window", &stem).port("start", start).port("ends", ends);
        self.body.add(cell.bundle(&stem, &["is_open", "closes"]));
    }

    fn ram_cell(&mut self, module: &str, stem: &str, ram: &OutsideRam) -> Instance {
        self.body.comment(format!("The copy of {}.", ram.name));
        let [is_settled] = self.body.bundle(1, stem, ["is_settled"]);
        self.same_cycle.push(is_settled.clone());
        let cell = self
            .stepped(module, stem)
            .parameter("WIDTH", ram.width)
            .parameter("ADDRESS_BITS", ram.address_bits);
        cell.bundle(&self.name("window"), &["is_open", "closes"]).port("is_settled", is_settled)
    }

    pub(super) fn add_copies(&mut self) {
        for (feed, copy, ram) in self.copied() {
            let Some(branch) = copy.branches.iter().position(|branch| branch.0 == self.island) else {
                continue;
            };
            let stem = self.name(&format!("copy{feed}"));
            let mut cell = self.ram_cell("kerf_ram_copy", &stem, ram);
            type Pick = fn(&RamPins) -> Option<usize>;
            let requests: [(_, _, Pick); 4] = [
                ("enables", 1, |port| Some(port.enable)),
                ("writes", 1, |port| Some(port.write?[0])),
                ("addresses", ram.address_bits, |port| Some(port.address)),
                ("data", ram.width, |port| Some(port.write?[1])),
            ];
            for (role, width, pick) in requests {
                let taps = both(ram, width, |port| {
                    let (pin, bits) = pick(port).map(|pin| (pin, self.port_bits(pin)))?;
                    Some(self.boundary.tap(&mut self.body, format!("{stem}_port{pin}"), bits))
                });
                cell = cell.port(role, taps);
            }
            let crossed = both(ram, ram.width, |port| {
                let bits = self.port_bits(port.word?).iter();
                Some(Expr::concat(
                    bits.map(|bit| self.diverted.get(bit).cloned().unwrap_or(Expr::constant(1, 0))),
                ))
            });
            let words = self.body.vector(2 * ram.width, format!("{stem}_words"));
            for (place, pin) in
                ram.ports.iter().enumerate().filter_map(|(place, port)| Some((place, port.word?)))
            {
                self.boundary.feed(
                    format!("{stem}_port{pin}"),
                    self.port_bits(pin),
                    words.slice(place * ram.width, ram.width),
                );
            }
            let [_, is_awake, stays_awake] = self.wakefulness(Source::Ports);
            let exit = Stream::named(&self.system.pipes[self.system.feeds[feed].branches[branch]].exit());
            let cell = cell.port("is_needed", !is_awake.and(stays_awake)).stream("in", &exit);
            self.body.add(cell.port("crossed", crossed).port("words", words));
        }
    }

    /// Adds the host's sweeps. Returns what must be high before the design's outputs show.
    pub(super) fn add_sweeps(&mut self) -> Vec<Expr> {
        let mut terms = Vec::new();
        for (feed, copy, ram) in self.copied() {
            let (stem, port) = (self.name(&format!("sweep{feed}")), ram.ports[0]);
            let cell = self.ram_cell("kerf_ram_sweep", &stem, ram);
            let word = port.word.expect("a RAM's first port can read");
            for pin in [port.address, port.enable, word] {
                self.body.vector(self.port_bits(pin).len(), port_wire(pin, "passed"));
            }
            let readers =
                self.wires.of_port(&self.design.netlist, word).flat_map(|wire| &self.wires.all[wire].readers);
            let own = &self.exact.islands[self.island].blocks;
            let is_read_here = readers
                .into_iter()
                .any(|reader| reader.0 == kerf_netlist::Netlist::PORTS || own.contains(&reader.0));
            let skips = (!Expr::from(self.name("ports_is_awake"))).and(self.name("window_is_open"));
            let writes = both(ram, 1, |port| {
                Some(port_wire(port.write?[0], "inner").and(port_wire(port.enable, "inner")))
            });
            let [may_write, is_late] = self.body.bundle(1, &stem, ["may_write", "is_late"]);
            let words = self.fork(&format!("{stem}_words"), copy.width, &self.system.feeds[feed].branches);
            let cell = cell
                .port("skips", if is_read_here { Expr::constant(1, 0) } else { skips })
                .port("writes", writes);
            let cell = cell.port(
                "addresses",
                both(ram, ram.address_bits, |port| Some(port_wire(port.address, "inner"))),
            );
            let cell =
                cell.port("enable", port_wire(port.enable, "passed")).port("word", port_wire(word, "passed"));
            let cell = cell
                .port("ram_enable", port_wire(port.enable, "outer"))
                .port("ram_word", port_wire(word, "outer"));
            let cell = cell.port(
                "ram_write",
                port.write.map_or(Expr::constant(1, 0), |write| port_wire(write[0], "outer")),
            );
            let cell = cell.port("ram_address", port_wire(port.address, "outer")).stream("out", &words);
            self.body.add(cell.bundle(&stem, &["may_write", "is_late"]));
            self.alarms.push(is_late);
            terms.push(may_write);
        }
        terms
    }
}
