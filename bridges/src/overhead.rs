//! What the cells of a split take of each FPGA.

use kerf_constraints::Resources;
use kerf_netlist::{Channel, Design};

use crate::FpgaId;
use crate::crossing::fence::MARK_BITS;
use crate::crossing::{CELL_COST, kind_of};
use crate::fpga::slices;
use crate::system::System;

/// What a channel needs beside its pipe on the FPGA that sends.
pub fn source_cost(design: &Design, channel: &Channel) -> Resources {
    kind_of(channel).map(|kind| kind.source_cost(design, channel)).unwrap_or_default()
}

impl System<'_> {
    /// All that `fpga` holds.
    pub fn resources(&self, fpga: FpgaId) -> Resources {
        let whole =
            self.blocks(fpga).filter(|&block| self.plan.gated.iter().all(|gated| gated.block != block));
        let parts = self.inner.iter().map(|inner| inner.resources(fpga)[0]);
        self.overhead(fpga) + whole.map(|block| self.design.costs[block].resources).chain(parts).sum()
    }

    /// What Kerf adds to `fpga`: link cores, bridges and control cells.
    pub fn overhead(&self, fpga: FpgaId) -> Resources {
        let mut total = self.network.resources(fpga) + self.status_cost(fpga);
        total += self.plan.exact.iter().map(|exact| self.exact_cost(exact, fpga)).sum();
        total += self.inner.iter().map(|inner| inner.resources(fpga)[1]).sum();
        for bridge in &self.bridges {
            let cells = bridge.all_fences().flat_map(|(from, fence)| [from, fence.fpga]);
            total += CELL_COST * cells.filter(|&at| at == fpga).count() as u64;
            if let Some(back) = &bridge.back {
                total += CELL_COST * bridge.ends.iter().filter(|&&at| at == fpga).count() as u64;
                total.ff += (MARK_BITS * back.fences.len()) as u64 * u64::from(bridge.ends[1] == fpga);
            }
            if bridge.ends[0] == fpga {
                total += bridge.kind.source_cost(self.design, bridge.channel);
            }
            if bridge.ends.contains(&fpga) {
                total += bridge.kind.further_cost(bridge, &self.pipes[bridge.pipe], bridge.ends[1] == fpga);
            }
        }
        for (_, starts) in self.held_dones.iter().filter(|((at, _), _)| *at == fpga) {
            total += CELL_COST * starts.len() as u64;
        }
        for striped in self.striped.iter().filter(|striped| striped.ends.contains(&fpga)) {
            // A word in registers, and a choice: between two words at the entry, and among all stripes at the exit.
            let bits = u64::from(striped.whole.width);
            let levels = if striped.ends[0] == fpga { 1 } else { striped.turns.len() as u64 - 1 };
            total += CELL_COST + Resources { lut: bits * levels, ff: bits, ..Resources::default() };
        }
        if self.domains().clocks.len() > 1 {
            total += CELL_COST * self.domain_clocks(fpga).len() as u64;
        }
        for sliced in self.sliced.iter().filter(|sliced| sliced.ends.contains(&fpga)) {
            total += slices::cost(&self.pipes[sliced.pipe], sliced.ends[1] == fpga);
        }
        total + CELL_COST * self.port_guards.iter().filter(|guard| guard.fpga == fpga).count() as u64
    }
}
