//! Sends a token behind the words that were written before it: a mark after each stream, and a join where it shows.

use kerf_netlist::ClockId;
use kerf_verilog::{Expr, Stream};

use crate::{FpgaId, LogicalPipe, Wiring};

/// The width of a `kerf_word_counter` total.
pub(crate) const MARK_BITS: usize = 32;

/// Holds a done or a ready back until a stream has delivered what was written before it.
pub(crate) struct Fence {
    pub stream: LogicalPipe,
    /// Carries the count of words written, along the stream's first route to `fpga`.
    pub mark: LogicalPipe,
    /// Carries word from there to the reader of the done or ready that they have all arrived.
    pub pass: LogicalPipe,
    pub fpga: FpgaId,
}

impl Wiring<'_> {
    /// Drives `total` with what a block has written to the stream of `fence`, the words in a skid FIFO included.
    pub(crate) fn count_words(&mut self, &Fence { stream, mark, .. }: &Fence, total: Expr) {
        let counter = match self.pending.get(&stream) {
            Some(valid) => self
                .reset_with_blocks("kerf_word_counter", mark, "counter", ClockId::MAIN)
                .port("valid", valid)
                .port("ready", "1'b1"),
            None => self.clocked("kerf_word_counter", mark, "counter").handshake("", &self.entry(stream)),
        };
        self.body.add(counter.port("total", total));
    }

    /// Hands a token to `pipe` and, in the same cycle, to each of `fences` the `mark` with its number.
    pub(crate) fn fork(
        &mut self,
        pipe: LogicalPipe,
        fences: &[Fence],
        [valid, ready]: [&Expr; 2],
        mark: impl Fn(usize) -> Expr,
    ) {
        let mut entries = vec![self.entry(pipe)];
        for (index, fence) in fences.iter().enumerate() {
            let entry = self.entry(fence.mark);
            self.body.assign(&entry.data, mark(index));
            entries.push(entry);
        }
        let fork = self.cell("kerf_fork", pipe, "fork").parameter("WAYS", entries.len());
        self.body.add(
            fork.port("in_valid", valid).port("in_ready", ready).handshake("out", &Stream::concat(&entries)),
        );
    }

    pub(crate) fn fence(&mut self, fence: &Fence) {
        let pass = self.entry(fence.pass);
        let cell = self.clocked("kerf_fence", fence.mark, "fence").handshake("", &self.exit(fence.stream));
        self.body.add(cell.stream("mark", &self.exit(fence.mark)).handshake("pass", &pass));
        self.body.assign(pass.data, "1'b0");
    }

    /// The exit of `pipe`, and then that of each of `fences`.
    pub(crate) fn behind_fences(&self, pipe: LogicalPipe, fences: &[Fence]) -> Vec<Stream> {
        let passes = fences.iter().map(|fence| fence.pass);
        [pipe].into_iter().chain(passes).map(|pipe| self.exit(pipe)).collect()
    }

    /// Drives `valid` once each of `exits` has a token, and takes them all with `ready`.
    pub(crate) fn join(&mut self, pipe: LogicalPipe, exits: &[Stream], valid: &Expr, ready: &Expr) {
        let join = self.cell("kerf_join", pipe, "join").parameter("WAYS", exits.len());
        self.body.add(
            join.handshake("in", &Stream::concat(exits)).port("out_valid", valid).port("out_ready", ready),
        );
    }
}
