//! Questions about the insides of a netlist's blocks.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::clocks::{Clocks, Search, is_vendors_buffer};
use super::gating::gating;
use super::instant::{Instant, instant};
use super::moves_words;
use super::paths::{Sources, has_register, sources};
use crate::generator::is_generated;
use crate::handles::BlockId;
use crate::library::{Library, ModuleId};
use crate::netlist::Netlist;
use crate::syntax::outline::Part;
use crate::vendor::system::{Purpose, purpose};

/// How many modules below a block are asked about the level of a reset.
const MAX_WITNESSES: usize = 16;

pub(crate) struct Insides<'a> {
    pub library: &'a Library,
    pub netlist: &'a Netlist,
}

impl Insides<'_> {
    fn module(&self, block: BlockId) -> Option<ModuleId> {
        self.library.find(&self.netlist.blocks[block].instance()?.module)
    }

    /// The inputs of `block` that can change its port `output`, each with the fewest registers on the way.
    pub fn sources(&self, block: BlockId, output: &str) -> Sources {
        self.module(block).map(|module| sources(self.library, module, output)).unwrap_or_default()
    }

    /// What `block` does between clock edges.
    pub fn instant(&self, block: BlockId) -> Arc<Instant> {
        self.module(block).map(|module| instant(self.library, module)).unwrap_or_default()
    }

    /// Whether a known generator wrote the module of `block`.
    pub fn is_generated(&self, block: BlockId) -> bool {
        self.module(block).is_some_and(|module| is_generated(self.library, module))
    }

    /// Whether the port `output` of `block` may depend on its port `input`, through any registers.
    pub fn depends(&self, block: BlockId, input: &str, output: &str) -> bool {
        self.delay(block, input, output).is_some()
    }

    /// Whether it may follow it within one cycle.
    pub fn follows(&self, block: BlockId, input: &str, output: &str) -> bool {
        self.delay(block, input, output) == Some(0)
    }

    /// The fewest registers between those ports.
    pub fn delay(&self, block: BlockId, input: &str, output: &str) -> Option<u64> {
        self.sources(block, output).get(input).copied()
    }

    /// Whether the words on `outputs` are only ever those that came in on `inputs`.
    pub fn moves_words(&self, block: BlockId, inputs: &[&str], outputs: &[&str]) -> bool {
        self.module(block).is_some_and(|module| moves_words(self.library, module, inputs, outputs))
    }

    /// The input of `block` of which its port `output` is a plain copy.
    pub fn copied_input(&self, block: BlockId, output: &str) -> Option<String> {
        let module = self.module(block).filter(|&module| !has_register(self.library, module, output))?;
        let sources = self.sources(block, output);
        let (input, &delay) = sources.iter().next().filter(|_| sources.len() == 1)?;
        let is_copy = match self.library.is_opaque(module) {
            true => is_vendors_buffer(self.library.name(module)),
            false => delay == 0 && self.moves_words(block, &[input], &[output]),
        };
        is_copy.then(|| input.clone())
    }

    /// Whether `block` is a black box.
    pub fn is_opaque(&self, block: BlockId) -> bool {
        self.module(block).is_some_and(|module| self.library.is_opaque(module))
    }

    /// What `block` is for, if it is one of the vendor's cores that are no accelerators.
    pub fn purpose(&self, block: BlockId) -> Option<Purpose> {
        purpose(self.library, self.module(block)?)
    }

    /// Whether it is one of those, or a black box.
    pub fn is_vendors(&self, block: BlockId) -> bool {
        self.is_opaque(block) || self.purpose(block).is_some()
    }

    /// Whether each output of `block` is only wired to its inputs or to constants.
    pub fn is_wires(&self, block: BlockId) -> bool {
        let Some(module) = self.module(block).filter(|_| !self.is_opaque(block)) else { return false };
        let tokens = self.library.tokens(module);
        let is_operator = |at| tokens.get(at).starts_with(|c| "&|^~!?+-*/%<>".contains(c));
        self.library.outline(module).pieces.iter().all(|piece| match piece.part {
            Part::Header | Part::Port | Part::Constant => true,
            Part::Assign => !piece.tokens.clone().any(is_operator),
            Part::Declaration => !piece.tokens.clone().any(|at| tokens.get(at) == "="),
            _ => false,
        })
    }

    /// The ports of `block` that clock a register. Those of a black box go by whether each `is_named` like a clock.
    pub fn clocks(&self, block: BlockId, is_named: &dyn Fn(&str) -> bool) -> Clocks {
        let (Some(module), Some(instance)) = (self.module(block), self.netlist.blocks[block].instance())
        else {
            return Clocks::default();
        };
        Search { library: self.library, is_named, inside: Vec::new() }
            .clocks(module, Some(&instance.overrides))
    }

    /// The levels at which `port` alone sets registers to a constant, in the first module below `block` where it does.
    pub fn reset_levels(&self, block: BlockId, port: &str) -> Vec<bool> {
        let mut pending = Vec::from_iter(self.module(block).map(|module| (module, port.to_owned(), false)));
        for _ in 0..MAX_WITNESSES {
            let Some((module, port, is_inverted)) = pending.pop() else { break };
            let found = gating(self.library, module, &port);
            if !found.resets.is_empty() {
                return found.resets.into_iter().map(|level| level != is_inverted).collect();
            }
            let copies = found
                .onward
                .into_iter()
                .filter_map(|(child, port, flips)| Some((child, port, flips? != is_inverted)));
            pending.extend(copies);
        }
        Vec::new()
    }

    /// Whether `port` is an enable or a reset of `block`: at one level, it stops a register or closes one of the
    /// outputs `handshakes`.
    ///
    /// A generator's own arguments may switch its data paths and streams off. There it must stop the control, or
    /// close `ready`, which takes the start.
    pub fn gates(&self, block: BlockId, port: &str, handshakes: &[&str], ready: Option<&str>) -> bool {
        let (library, Some(top)) = (self.library, self.module(block)) else { return false };
        let (mut pending, mut seen) = (vec![(top, port.to_owned())], FxHashSet::default());
        while let Some((module, port)) = pending.pop() {
            if !seen.insert((module, port.clone())) {
                continue;
            }
            if library.is_opaque(module) && is_named_like_enable(&port) {
                return true;
            }
            let (graph, found) = (library.graph(module), gating(library, module, &port));
            let closes =
                |output: &str| graph.find(output).is_some_and(|output| found.closes.contains(&output));
            if found.holds_control || ready.is_some_and(closes) {
                return true;
            }
            let is_suspect = found.holds_any || handshakes.iter().any(|output| closes(output));
            if (is_suspect || !found.onward.is_empty()) && is_generated(library, module) {
                // A generator works out from its arguments when to enable its operators and start its callees.
                let copies = found.onward.into_iter().filter(|(.., copy)| copy.is_some());
                pending.extend(copies.map(|(child, port, _)| (child, port)));
            } else if is_suspect {
                return true;
            } else {
                pending.extend(found.onward.into_iter().map(|(child, port, _)| (child, port)));
            }
        }
        false
    }
}

fn is_named_like_enable(port: &str) -> bool {
    let port = port.trim_end_matches(char::is_numeric).to_ascii_lowercase();
    matches!(&port[..], "ce" | "en" | "we" | "enable" | "clken" | "aclken")
}
