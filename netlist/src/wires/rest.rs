//! Why a callee may be left out of the design cycles between its calls: its outputs hold still there.

use std::cmp::Reverse;
use std::fmt::Write;

use kerf_constraints::Resource;
use kerf_verilog::Direction;
use rayon::prelude::*;

use super::Callee;
use crate::basis::{Basis, Claims, proofs};
use crate::design::Design;
use crate::netlist::{Bit, Netlist, Slot};
use crate::token::keyword::identifier;

/// Every island tracks every callee, so only the largest count as such. The others are ordinary blocks.
const MAX_CALLEES: usize = 128;
/// Likewise only so many are proved, and only those that take this many thousandths of one of the design's resources.
const MAX_PROOFS: usize = 16;
const LEAST_PROVED: u64 = 10;

impl Design {
    /// For each of the callees, why its outputs hold still while it rests, if that is known.
    pub fn assess_callees(&self, claims: &Claims) -> Vec<Option<Basis>> {
        let Some(wires) = &self.wires else { return Vec::new() };
        let whole = self.total();
        let share = |callee: &Callee| {
            let own = self.costs[callee.block].resources;
            Resource::ALL.map(|kind| 1000 * own[kind] / whole[kind].max(1)).into_iter().max()
        };
        let mut largest: Vec<_> = wires.callees.iter().filter(|_| wires.ports.is_called).collect();
        largest.sort_by_key(|callee| Reverse(share(callee)));
        largest.truncate(MAX_CALLEES);
        let provable = largest
            .iter()
            .filter(|callee| !callee.is_generated && share(callee) >= Some(LEAST_PROVED))
            .take(MAX_PROOFS);
        let provable: Vec<_> = provable.map(|callee| callee.block).collect();
        let basis = |callee: &Callee| match callee.is_generated {
            _ if largest.iter().all(|large| large.block != callee.block) => None,
            true => Some(Basis::Generator),
            false if claims.blocks[callee.block] => Some(Basis::Declared),
            false => {
                let is_proved = provable.contains(&callee.block)
                    && proofs::is_still_at_rest(self, callee.block, &self.wrapper(callee));
                is_proved.then_some(Basis::Proved)
            }
        };
        wires.callees.par_iter().with_max_len(1).map(basis).collect()
    }

    /// The module `kerf_unit` that [`kerf_prover::is_still_at_rest`] takes.
    fn wrapper(&self, callee: &Callee) -> String {
        let (block, interface) = (&self.netlist.blocks[callee.block], &self.dataflow.interface);
        let port = |pin: usize| self.netlist.blocks[Netlist::PORTS].pins[pin].bits[0];
        let clock = interface.clocks.first().map(|&pin| port(pin));
        let (mut body, mut connections, mut free) = (String::new(), Vec::new(), 0);
        for (index, pin) in block.pins.iter().enumerate().filter(|(_, pin)| !pin.bits.is_empty()) {
            let _ = writeln!(body, "wire [{}:0] p{index};", pin.width - 1);
            connections.push(format!(".{}(p{index})", identifier(&pin.name)));
            for (place, &bit) in pin.bits.iter().enumerate().filter(|_| pin.direction == Direction::Input) {
                let value = match (bit, self.reset_level(bit)) {
                    (Bit::ZERO | Bit::ONE, _) => format!("1'b{}", u8::from(bit == Bit::ONE)),
                    _ if Some(bit) == clock => "clk".to_owned(),
                    (_, Some(level)) => format!("{}reset", if level { "" } else { "!" }),
                    _ => {
                        free += 1;
                        format!("free[{}]", free - 1)
                    }
                };
                let _ = writeln!(body, "assign p{index}[{place}] = {value};");
            }
        }
        let pin = |slot: Slot| format!("p{}", slot.pin);
        let any = |slots: &mut dyn Iterator<Item = (Slot, bool)>| {
            let terms = slots.map(|(slot, level)| format!("{}{}", if level { "" } else { "!" }, pin(slot)));
            Vec::from_iter(terms.chain(["1'b0".to_owned()])).join(" || ")
        };
        let heeded: Vec<_> =
            callee.heeded.iter().map(|pin| format!("p{pin}")).chain(["1'b0".to_owned()]).collect();
        let width: usize = callee.heeded.iter().map(|&pin| block.pins[pin].width).sum();
        let instance = block.instance().expect("a callee is an instance");
        format!(
            "module kerf_unit (input clk, input any_reset, input [{free}:0] free, output moves);\nwire reset;\n{body}\
             {} unit ({});\n\
             kerf_proof_rest #({}, {}) rest (clk, any_reset, reset, {}, {}, {}, {{{}}}, moves);\nendmodule\n",
            self.with_parameters(instance),
            connections.join(", "),
            width + 1,
            u8::from(interface.main_reset.is_some()),
            any(&mut callee.starts.iter().map(|&slot| (slot, true))),
            callee.done.map_or("1'b1".to_owned(), pin),
            any(&mut callee.busy.iter().copied()),
            heeded.join(", "),
        )
    }

    /// The level at which `bit` resets, if it is the main reset or its inverse.
    fn reset_level(&self, bit: Bit) -> Option<bool> {
        let reset = self.dataflow.interface.main_reset?;
        if bit == self.netlist.blocks[Netlist::PORTS].pins[reset.pin].bits[0] {
            return Some(reset.level);
        }
        match self.netlist.blocks[self.dataflow.driver(bit)?].glue()?.form? {
            crate::netlist::Form::Inverse(input)
                if input == self.netlist.blocks[Netlist::PORTS].pins[reset.pin].bits[0] =>
            {
                Some(!reset.level)
            }
            _ => None,
        }
    }
}
