//! Starts that rise once and then stay high. All that crosses is word that they have risen.

use kerf_constraints::Transfer;

use super::bundle::Bundle;
use super::recognise::Recognition;
use super::{Channel, End, Kind};
use crate::handles::BlockId;
use crate::netlist::{Bit, Form, Netlist};

/// A start that stays high.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StickyStart {
    /// Starts with the same cause rise within a cycle of each other.
    pub cause: Bit,
    /// Whether only its convention says that it stays high, and not the logic behind it.
    pub is_assumed: bool,
}

impl Recognition<'_> {
    /// What sets the register behind `bit`, if only the reset can clear it.
    fn setter(&self, bit: Bit) -> Option<Bit> {
        let wiring = self.wiring;
        let glue = wiring.netlist.blocks[wiring.driver(bit)?].glue()?;
        let Some(Form::StickyFlag { clear, set }) = glue.form else { return None };
        (wiring.is_free(clear) && glue.edges.iter().all(|&edge| wiring.is_free(edge))).then_some(set)
    }

    /// Whether `start`, which is on `bit`, stays high once it has risen.
    pub fn sticky(&self, start: &Bundle, bit: Bit) -> Option<StickyStart> {
        let driver = self.wiring.driver(bit).filter(|_| !start.is_inverted[0])?;
        if start.transfer == Transfer::Run {
            let runs =
                |block: BlockId| self.bundles[block].iter().any(|other| other.transfer == Transfer::Run);
            let waits = self.bundles[start.block()].iter().any(|b| b.kind() == Kind::Stream && !b.is_source);
            return (waits && runs(Netlist::PORTS) && runs(driver))
                .then_some(StickyStart { cause: bit, is_assumed: true });
        }
        let cause = match self.wiring.netlist.blocks[driver].glue()?.form? {
            Form::Either([a, b]) => {
                [(a, b), (b, a)].into_iter().find(|&(held, set)| self.setter(held) == Some(set))?.1
            }
            _ => self.setter(bit)?,
        };
        Some(StickyStart { cause, is_assumed: false })
    }

    pub fn sticky_channel(
        &mut self,
        start: &Bundle,
        bit: Bit,
        sticky: StickyStart,
    ) -> Result<Channel, String> {
        let block = start.block();
        if start.ready.is_some_and(|slot| self.wiring.is_heard(slot)) {
            return Err(format!("{}'s start stays high, yet its ap_ready is read", self.name(block)));
        }
        let from = self.wiring.driver(bit).filter(|&from| from != block).ok_or("the block starts itself")?;
        self.explained.insert((bit, start.valid.into()));
        let end = End { sticky: Some(sticky), ..End::new(false, start.valid) };
        let name = format!("{}.start", self.name(block));
        Ok(Channel { name, kind: Kind::Start, from, to: block, payload: Vec::new(), end })
    }
}
