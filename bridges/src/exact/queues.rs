//! Queues between the design's streams and its islands, with which a callee on another FPGA need not wait for the host.
//!
//! An input's words go to each island that reads them. An output's wait in a FIFO on the host, and its room goes to the islands
//! as tokens. Whichever island leads says in which design cycles the design sees those, and the others follow its offers.

use std::collections::BTreeSet;

use kerf_netlist::{Bit, Netlist, PortStream, Side, Slot};
use kerf_verilog::{Expr, Instance, Stream};

use super::Source;
use super::ports::{port_wire, side_wire};
use super::top::Shell;
use crate::LogicalPipe;

/// The ports of `stream` that the outside drives, and those that the design does.
pub fn queue_pins(stream: &PortStream) -> [Vec<usize>; 2] {
    let words = [stream.valid].into_iter().chain(stream.payload.iter().map(|field| field.first));
    let (words, ready) =
        (words.map(|slot| slot.pin).collect(), stream.ready.iter().map(|slot| slot.pin).collect());
    if stream.is_input { [words, ready] } else { [ready, words] }
}

/// What the design's payload has at the ports, or in the host's island, as `role` says.
fn payload(stream: &PortStream, role: &str) -> Expr {
    Expr::concat(stream.payload.iter().map(|field| port_wire(field.first.pin, role)))
}

impl<'a> Shell<'a> {
    fn queued(&self, queue: usize) -> &'a PortStream {
        &self.design.dataflow.interface.streams[self.exact.queues[queue].source]
    }

    /// The design's ports that belong to a queue.
    pub(super) fn queued_pins(&self) -> BTreeSet<usize> {
        (0..self.exact.queues.len()).flat_map(|queue| queue_pins(self.queued(queue))).flatten().collect()
    }

    fn queue_name(&self, queue: usize, role: &str) -> String {
        self.name(&format!("queue{queue}_{role}"))
    }

    /// The islands that take turns to make the offers. The host is the first.
    pub(super) fn offering(&self) -> BTreeSet<usize> {
        let sources = self.exact.bundles.iter().map(|bundle| bundle.source);
        sources
            .filter_map(|source| if let Source::Offers(island) = source { Some(island) } else { None })
            .collect()
    }

    /// The offers of `island`, a bit for each queue.
    pub(super) fn offers(&self, island: usize) -> Expr {
        self.name(&format!("offers{island}")).into()
    }

    pub(super) fn declare_queues(&mut self) {
        for island in self.offering() {
            self.body.vector(self.exact.queues.len(), self.offers(island));
        }
    }

    /// The wires at the entry of each of `pipes`, behind one stream that has to reach them all.
    pub(super) fn fork(&mut self, stem: &str, width: usize, pipes: &[LogicalPipe]) -> Stream {
        let words = self.body.stream(width, stem);
        let entries: Vec<_> =
            pipes.iter().map(|&pipe| Stream::named(&self.system.pipes[pipe].entry())).collect();
        let cell = Instance::cell("kerf_fork", format!("{stem}_fork"))
            .parameter("WAYS", pipes.len())
            .handshake("in", &words);
        let cell = cell.port("out_valid", Expr::concat(entries.iter().map(|entry| &entry.valid)));
        self.body.add(cell.port("out_ready", Expr::concat(entries.iter().map(|entry| &entry.ready))));
        entries.iter().for_each(|entry| self.body.assign(&entry.data, &words.data));
        words
    }

    /// Gives the island the head of each queue that it reads. `reset` is the design's.
    pub(super) fn add_queue_heads(&mut self, reset: &Expr) {
        let (exact, mut waiting) = (self.exact, Vec::new());
        for (number, queue) in exact.queues.iter().enumerate() {
            let Some(branch) = queue.branches.iter().position(|branch| branch.0 == self.island) else {
                waiting.push(Expr::constant(1, 0));
                continue;
            };
            let (stream, stem) = (self.queued(number), self.name(&format!("queue{number}")));
            self.body.comment(format!("The queue of {}.", stream.name));
            let exit = Stream::named(&self.system.pipes[self.system.feeds[number].branches[branch]].exit());
            let [valid, is_settled, is_flushing] =
                self.body.bundle(1, &stem, ["valid", "is_settled", "is_flushing"]);
            let data = self.body.vector(queue.width, self.queue_name(number, "data"));
            let ready = stream.ready.expect("only a stream with a ready is queued");
            let [shown, answer] = if stream.is_input { [stream.valid, ready] } else { [ready, stream.valid] };
            let is_inverted = |slot: Slot| self.design.dataflow.is_inverted(slot);
            self.boundary.feed(
                self.queue_name(number, "shown"),
                &[self.bit(shown)],
                valid.inverted_if(is_inverted(shown)),
            );
            if stream.is_input {
                let bits: Vec<Bit> = stream
                    .payload
                    .iter()
                    .flat_map(|field| field.slots())
                    .map(|slot| self.bit(slot))
                    .collect();
                self.boundary.feed(self.queue_name(number, "data"), &bits, data.clone());
            }
            let answer =
                self.watch(&format!("queue{number}_answer"), &[(answer, !is_inverted(answer))]).remove(0);
            let offers = self.offering().into_iter().map(|island| {
                let [_, has_turn, _] = self.wakefulness(Source::Offers(island));
                has_turn.and(self.offers(island).bit(number))
            });
            let cell = self.stepped("kerf_queue_head", self.queue_name(number, "head"));
            let cell =
                cell.parameter("WIDTH", queue.width.max(1)).parameter("FLUSHES", u8::from(stream.is_input));
            let cell = cell.port("reset", reset).port("is_hosts_turn", self.name("ports_is_awake"));
            let cell = cell.port("offer", Expr::any(offers)).stream("in", &exit).port("ready", answer);
            self.body.add(cell.bundle(&stem, &["valid", "data", "is_settled", "is_flushing"]));
            self.same_cycle.push(is_settled);
            waiting.push(match self.island == 0 && stream.is_input {
                true => {
                    exit.valid.or(is_flushing.and(self.body.wire(1, self.queue_name(number, "is_holding"))))
                }
                false => exit.valid,
            });
        }
        if self.offering().contains(&self.island) {
            let cell =
                Instance::cell("kerf_port_hold", self.name("offers_hold")).parameter("WIDTH", waiting.len());
            let cell = cell.port("clk", "kerf_clk").port("is_open", self.name("begins"));
            self.body.add(cell.port("value", Expr::concat(waiting)).port("held", self.offers(self.island)));
        }
    }

    /// Joins the queues to the design's ports, on the host. Its outputs must be `known`. Returns what must be high before those
    /// show: no event may overtake the words of a plain output.
    pub(super) fn join_queues(&mut self, known: &Expr) -> Expr {
        let (queues, traffic) = (&self.exact.queues, &self.wires.ports.traffic);
        let outputs = (0..queues.len()).filter(|&queue| !self.queued(queue).is_input);
        let is_plain = |queue: usize| traffic[queues[queue].source] == kerf_netlist::Traffic::Plain;
        let outputs: Vec<_> = outputs.collect();
        for &queue in &outputs {
            self.body.bundle(1, &self.name(&format!("outlet{queue}")), ["is_settled", "is_drained"]);
        }
        let in_order =
            outputs.iter().find(|&&queue| is_plain(queue)).map_or(Expr::constant(1, 1), |&queue| {
                let streams = self.design.dataflow.interface.streams.iter().enumerate();
                let others =
                    streams.filter(|&(number, stream)| !stream.is_input && number != queues[queue].source);
                let events = others.map(|(_, stream)| self.active(stream.valid, "inner").op("===", "1'b1"));
                (!Expr::any(events)).or(self.name(&format!("outlet{queue}_is_drained")))
            });
        for queue in 0..queues.len() {
            match self.queued(queue).is_input {
                true => self.add_inlet(queue),
                false => self
                    .add_outlet(queue, &if is_plain(queue) { known.clone() } else { known.and(&in_order) }),
            }
        }
        in_order
    }

    /// The wire that is high while the design's output `slot` is to be active.
    fn drive_port(&mut self, slot: Slot) -> Expr {
        let active = self.body.wire(1, port_wire(slot.pin, "active"));
        self.body
            .assign(port_wire(slot.pin, "outer"), active.inverted_if(self.design.dataflow.is_inverted(slot)));
        active
    }

    fn port_cell(&self, module: &str, queue: usize) -> Instance {
        Instance::cell(module, self.queue_name(queue, "port"))
            .parameter("DEPTH", self.exact.queues[queue].depth)
            .parameter("STROBE", u8::from(self.queued(queue).gives_strobe))
            .bundle("kerf", &["clk", "clear"])
    }

    fn add_inlet(&mut self, queue: usize) {
        let (stream, pipes) = (self.queued(queue), &self.system.feeds[queue].branches);
        let words = self.fork(&self.queue_name(queue, "words"), self.exact.queues[queue].width, pipes);
        self.body.assign(&words.data, payload(stream, "outer"));
        let port_ready = self.drive_port(stream.ready.expect("only a stream with a ready is queued"));
        let cell = self.port_cell("kerf_queue_inlet", queue).handshake("", &words);
        let cell = cell.port(
            "is_closed",
            side_wire(Side::Inputs, "are_closed").or(self.queue_name(queue, "is_flushing")),
        );
        let cell = cell.port("port_valid", self.active(stream.valid, "outer")).port("port_ready", port_ready);
        let cell = cell.port("leaves", Stream::named(&self.system.pipes[pipes[0]].exit()).ready);
        self.body.add(cell.port("is_holding", self.queue_name(queue, "is_holding")));
    }

    fn add_outlet(&mut self, queue: usize, may: &Expr) {
        let (stream, pipes) = (self.queued(queue), &self.system.feeds[queue]);
        let fifo = &self.system.pipes[pipes.outlet.expect("an output has its FIFO")];
        let [entry, exit] = [fifo.entry(), fifo.exit()].map(|stem| Stream::named(&stem));
        let tokens = self.fork(&self.queue_name(queue, "room"), 0, &pipes.branches);
        self.body.assign(&tokens.data, Expr::constant(1, 0));
        self.body.assign(&entry.data, payload(stream, "inner"));
        if !stream.payload.is_empty() {
            self.body.assign(payload(stream, "outer"), &exit.data);
        }
        let (port_valid, stem) = (self.drive_port(stream.valid), self.name(&format!("outlet{queue}")));
        let ready = stream.ready.expect("only a stream with a ready is queued");
        let cell =
            self.port_cell("kerf_queue_outlet", queue).port("step", self.name("step")).port("may", may);
        let cell = cell.port("is_closed", side_wire(Side::Inputs, "are_closed"));
        let cell =
            cell.port("gives", self.active(stream.valid, "inner").and(self.queue_name(queue, "valid")));
        let cell = cell.handshake("entry", &entry).handshake("exit", &exit).handshake("token", &tokens);
        let cell = cell.port("port_valid", port_valid).port("port_ready", self.active(ready, "outer"));
        self.body.add(cell.bundle(&stem, &["is_settled", "is_drained"]));
        self.same_cycle.push(format!("{stem}_is_settled").into());
    }

    /// The bits of the design's port number `pin`.
    pub(super) fn port_bits(&self, pin: usize) -> &'a [Bit] {
        &self.design.netlist.blocks[Netlist::PORTS].pins[pin].bits
    }
}
