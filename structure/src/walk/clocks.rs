//! A clock is the same behind a buffer, and each end of a pipe has the clock of its stream.

use rustc_hash::FxHashSet;

use super::Walk;
use crate::Result;
use crate::bridges::PipeEnd;
use crate::circuit::{Bit, Driver, Graph, Role, ScopeId};
use crate::text::Text;

/// A longer chain of buffers is a ring.
const MAX_BUFFERS: usize = 1024;

/// The settled `bit`, or what the buffers before it copy.
pub(super) fn before_buffers(graph: &mut Graph, text: &Text, mut bit: Bit) -> Bit {
    for _ in 0..MAX_BUFFERS {
        let is_pin = graph.drivers[bit.node()] == Driver::Pin && !bit.is_inverted();
        let input = graph.locate(bit).filter(|_| is_pin).and_then(|(block, output, _)| {
            let module =
                Some(graph[block].module).filter(|it| it.role == Role::Block && output.nodes.len() == 1)?;
            let input = graph.pin(block, text.copied_input(&module.name, &output.name)?);
            input.first().copied().filter(|_| input.len() == 1)
        });
        let Some(input) = input else { break };
        bit = graph.settle(input);
    }
    bit
}

impl Walk<'_> {
    /// Where the clock `bit` of the split starts.
    fn root(&mut self, bit: Bit) -> Bit {
        let settled = self.split.settle(bit);
        before_buffers(&mut self.split, self.text, settled)
    }

    pub(super) fn check_pipe_clocks(&mut self) -> Result<()> {
        let bridges = self.bridges;
        let known: FxHashSet<_> = bridges.clocks.iter().map(|&clock| self.root(clock)).collect();
        for &PipeEnd { cell, block, far } in bridges.pipe_ends.iter().filter(|_| known.len() > 1) {
            let clock = self.root(self.split.pin_bit(cell, "clk"));
            let own = &self.clocks_of(block) & &known;
            let far =
                self.split.block_behind(far).map(|far| &self.clocks_of(far) & &known).unwrap_or_default();
            let common = if own.is_empty() { far } else { &own & &far };
            if [own, common].iter().any(|clocks| !clocks.is_empty() && !clocks.contains(&clock)) {
                let [cell_name, block] = [cell, block].map(|scope| &self.split[scope].path);
                return Err(self.split.refuse(
                    cell,
                    format!("{cell_name} does not run on the clock of its stream at {block}"),
                ));
            }
        }
        Ok(())
    }

    /// What is on each port of `block` that has one bit.
    fn clocks_of(&mut self, block: ScopeId) -> FxHashSet<Bit> {
        let ports = self.split[block].module.ports().filter(|port| port.nodes.len() == 1);
        let bits = Vec::from_iter(ports.flat_map(|port| self.split.bits(block, port)));
        bits.into_iter().map(|bit| self.root(bit)).collect()
    }
}
