//! Finds what a bit really is: past wires, past gates that a constant decides, and past the gates of Kerf's own that
//! only hold a signal back.

use std::iter::successors;

use super::{Bit, Driver, Graph};

/// How far a gate of Kerf's is at most from a wire of Kerf's, and a handshake from its cell.
const NEAR: usize = 8;

/// A result, or the node that must be settled first.
type Step = Result<Bit, usize>;

impl Graph<'_> {
    /// The constant, port, pin, operator or gate that `bit` is.
    pub fn settle(&mut self, bit: Bit) -> Bit {
        let mut pending = Vec::new();
        loop {
            let step = match pending.last() {
                Some(&node) => self.simplify(node),
                None => self.known(bit),
            };
            match (step, pending.last()) {
                (Ok(result), None) => return result,
                (Ok(result), Some(&node)) => {
                    self.settled[node] = Some(result);
                    pending.pop();
                }
                (Err(node), _) => {
                    // A loop that comes back here takes the node as it is.
                    self.settled[node] = Some(Bit::of(node));
                    pending.push(node);
                }
            }
        }
    }

    /// Whether the port `bit` is at `level` but in a reset, when Kerf holds it off, as it does a ready that is constant.
    pub fn is_only_held_off(&mut self, bit: Bit, level: bool) -> bool {
        let Driver::Wire(source) = self.drivers[bit.node()] else { return false };
        let settled = self.settle(bit);
        self.resets.contains(&settled.inverted_if(level)) && self.is_kerfs(source, NEAR)
    }

    fn known(&self, bit: Bit) -> Step {
        let next = |bit: Bit| Some(self.settled[bit.node()]?.inverted_if(bit.is_inverted()));
        let settled = bit.level().map(|_| bit).or(next(bit)).ok_or(bit.node())?;
        // What settled inside a loop may be a node that has settled since.
        Ok(next(settled).unwrap_or(settled))
    }

    fn simplify(&self, node: usize) -> Step {
        let own = Bit::of(node);
        Ok(match self.drivers[node] {
            Driver::None => Bit::OPEN,
            Driver::Wire(source) => self.known(source)?,
            Driver::Mux(select, high, low) => match self.known(select)?.level() {
                Some(level) => self.known(if level { high } else { low })?,
                None => own,
            },
            Driver::Xor(a, b) => match (self.known(a)?, self.known(b)?) {
                (fixed, other) | (other, fixed) if fixed.level().is_some() => {
                    other.inverted_if(fixed.is_inverted())
                }
                (a, b) if a == b && self.is_kerfs(own, NEAR) => Bit::LOW,
                _ => own,
            },
            Driver::And(first, second) => match (self.known(first)?, self.known(second)?) {
                (a, b) if a.level() == Some(false) || b.level() == Some(false) => Bit::LOW,
                (fixed, other) | (other, fixed) if fixed.level().is_some() => other,
                (a, _) if self.only_holds_back(own, first, second)? => a,
                _ => own,
            },
            _ => own,
        })
    }

    /// Whether `gate` is Kerf's, and its second input is low only while its first does not count: in a reset, or without
    /// the other half of its handshake. Both inputs have settled.
    fn only_holds_back(&self, gate: Bit, signal: Bit, condition: Bit) -> Result<bool, usize> {
        if self.resets.contains(&!self.known(condition)?) {
            return Ok(self.is_kerfs(gate, NEAR));
        }
        let source =
            |bit: &Bit| if let Driver::Wire(source) = self.drivers[bit.node()] { Some(source) } else { None };
        for (own, other) in [(signal, condition), (condition, signal)] {
            if let Some(&partner) =
                successors(Some(own), source).take(NEAR).find_map(|bit| self.partners.get(&bit.node()))
                && self.is_kerfs(gate, NEAR)
                && self.known(partner)? == self.known(other)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether `bit` is a wire of Kerf's, or part of an expression that has one. Glue has none.
    fn is_kerfs(&self, bit: Bit, reach: usize) -> bool {
        let Some((_, wire, _)) = self.locate(bit).filter(|_| self.is_split && reach > 0) else {
            return false;
        };
        match self.drivers[bit.node()] {
            // The net inside a port of the design has this prefix.
            _ if !wire.name.is_empty() => wire.name.starts_with("kerf_") && !wire.name.starts_with("kerf_w_"),
            Driver::Wire(source) => self.is_kerfs(source, reach - 1),
            Driver::And(a, b) | Driver::Xor(a, b) => {
                self.is_kerfs(a, reach - 1) || self.is_kerfs(b, reach - 1)
            }
            _ => false,
        }
    }
}
