//! Brings a receiver's real ready back to the sender, behind the words that the receiver wrote before it.

use kerf_netlist::{BlockId, Channel};
use kerf_verilog::{Expr, Stream};

use super::fence::{Fence, MARK_BITS};
use crate::{Bridge, LogicalPipe, Wiring};

/// The way of a real ready, from a channel's receiver back to its sender.
pub(crate) struct Return {
    pub pipe: LogicalPipe,
    /// The streams that it must not overtake.
    pub fences: Vec<Fence>,
}

impl Wiring<'_> {
    /// Stands between the sender's `valid` and the entry of its pipe, which has `room`. Returns the sender's ready,
    /// and the valid for the entry.
    pub(crate) fn await_confirmation(
        &mut self,
        &Bridge { pipe, channel, .. }: &Bridge,
        back: &Return,
        [valid, room]: [&Expr; 2],
    ) -> [Expr; 2] {
        let [ready, once, moved, waiting, arrived, taken] =
            ["confirmed", "once", "moved", "waiting", "returned", "noted"].map(|role| self.wire(pipe, role));
        let exits = self.behind_fences(back.pipe, &back.fences);
        self.join(back.pipe, &exits, &arrived, &taken);
        let cell = self
            .clocked("kerf_confirm_source", pipe, "proxy")
            .parameter("LEVEL", u8::from(channel.has_level_ready()))
            .port("valid", valid)
            .port("ready", &ready)
            .port("moved", moved)
            .port("waiting", waiting)
            .port("out_valid", &once)
            .port("out_ready", room)
            .port("confirm_valid", arrived)
            .port("confirm_ready", taken);
        self.body.add(cell);
        [ready, once]
    }

    /// Confirms each word of `channel` that its receiver takes with `valid` and `ready`.
    pub(crate) fn confirm(&mut self, channel: &Channel, back: &Return, [valid, ready]: [&Expr; 2]) {
        let (pipe, width) = (back.pipe, MARK_BITS * back.fences.len());
        let [owed, sent] = ["owed", "sent"].map(|role| self.wire(pipe, role));
        let [totals, marks] = ["totals", "marks"].map(|role| self.vector(pipe, role, width));
        if width == 0 {
            self.body.assign(&totals, "1'b0");
        }
        for (index, fence) in back.fences.iter().enumerate() {
            self.count_words(fence, totals.slice(MARK_BITS * index, MARK_BITS));
        }
        let cell = self
            .clocked("kerf_confirm_sink", pipe, "watch")
            .parameter("LEVEL", u8::from(channel.has_level_ready()))
            .parameter("WIDTH", width.max(1))
            .port("valid", valid)
            .port("ready", ready)
            .port("data", totals)
            .port("confirm_valid", &owed)
            .port("confirm_ready", &sent)
            .port("confirm_data", &marks);
        self.body.add(cell);
        self.body.assign(self.entry(pipe).data, marks.bit(0));
        self.fork(pipe, &back.fences, [&owed, &sent], |index| marks.slice(MARK_BITS * index, MARK_BITS));
    }

    /// Returns a handshake that lets a done of `block` show once the start in `pipe` is confirmed.
    pub(crate) fn after_ready(&mut self, pipe: LogicalPipe, block: BlockId) -> Stream {
        let role = format!("order{}", block.0);
        let stem = self.cell_name(pipe, &role);
        let [valid, ready] = self.body.bundle(1, &stem, ["valid", "ready"]);
        let order = Stream { valid, ready, data: "".into() };
        let cell = self
            .clocked("kerf_done_order", pipe, &role)
            .ports(&["moved", "waiting"], |role| self.wire_name(pipe, role));
        self.body.add(cell.handshake("", &order));
        order
    }

    /// Holds each done that has no pipe in its block, through its `ap_continue`, until the readies before it show.
    pub(crate) fn hold_dones(&mut self) {
        let system = self.signals.system;
        for (&(fpga, [done, proceed]), starts) in &system.held_dones {
            if fpga != self.signals.fpga {
                continue;
            }
            let name = &system.design.netlist.blocks[done.block].name;
            self.body.comment(format!("The done of {name}, after the readies of its call."));
            let [raised, is_due, shown, released] = ["raised", "due", "shown", "released"]
                .map(|role| self.wire(starts[0], &format!("{role}{}", done.block.0)));
            let orders: Vec<_> = starts.iter().map(|&start| self.after_ready(start, done.block)).collect();
            let taken = self.net(proceed);
            self.body.assign(&is_due, Expr::all(orders.iter().map(|order| &order.valid)));
            self.body.assign(&shown, raised.and(&is_due));
            self.body.assign(&released, taken.and(&is_due));
            for order in orders {
                self.body.assign(order.ready, shown.and(&taken));
            }
            self.rewire(done, &raised);
            self.rewire(proceed, &released);
            self.proxy(done, &shown);
        }
    }
}
