//! A rough count of resources from the source alone, for modules that have no report.
//!
//! Memories and instances come from the elaborated module. Logic is costed from its tokens: each operator and
//! each assignment by the widths of the names beside it.

use std::collections::HashMap;
use std::ops::Range;

use kerf_constraints::Resources;

use crate::elaborate::expand::{Expansion, Overrides};
use crate::elaborate::scope::{ScopeId, Symbol, bits_in};
use crate::error::Result;
use crate::netlist::Glue;
use crate::source::library::{Library, ModuleId};
use crate::source::outline::Part;
use crate::source::token::{Kind, Tokens};
use crate::syntax::ast::Item;
use crate::syntax::{Detail, plain_declaration};

pub(crate) struct Estimator<'a> {
    library: &'a Library,
    known: HashMap<(ModuleId, Overrides), Resources>,
}

impl<'a> Estimator<'a> {
    pub fn new(library: &'a Library) -> Self {
        Self { library, known: HashMap::new() }
    }

    /// `given` has the figures of modules that need no estimate.
    pub fn module(
        &mut self,
        module: ModuleId,
        overrides: &Overrides,
        depth: usize,
        given: &dyn Fn(&str) -> Option<Resources>,
    ) -> Result<Resources> {
        let library = self.library;
        let key = (module, overrides.clone());
        if let Some(known) = given(library.name(module)).or(self.known.get(&key).copied()) {
            return Ok(known);
        }
        library.check_depth(module, depth)?;
        let (tokens, outline) = (library.tokens(module), library.outline(module));
        let declarations = outline.pieces.iter().filter(|piece| piece.part == Part::Declaration);
        let widths = declarations.filter_map(|piece| plain_declaration(tokens, piece)).collect();
        let expansion = Expansion::new(library, module, Detail::Structure, overrides).ok();
        let mut costing = Costing { tokens, widths, expansion: expansion.as_ref(), scope: 0 };
        let mut total = Resources::default();
        let Some(expansion) = &expansion else {
            // What cannot be elaborated is counted once as it is written.
            total = costing.logic(outline.tokens.clone());
            for child in library.children(module).filter(|&child| child != module) {
                total += self.module(child, &Overrides::new(), depth + 1, given)?;
            }
            self.known.insert(key, total);
            return Ok(total);
        };

        for shape in expansion
            .scopes
            .nets
            .iter()
            .filter(|net| is_variable(tokens, net.declarations.first().map(|d| d.start)))
            .flat_map(|net| &net.shape)
        {
            let (words, word) = shape.dimensions.split_at(shape.unpacked);
            total +=
                if words.is_empty() { Resources::default() } else { memory(bits_in(words), bits_in(word)) };
        }
        for &(scope, item) in &expansion.items {
            costing.scope = scope;
            match item {
                Item::Skipped(range) => total += costing.logic(range.clone()),
                Item::Assign { value, .. } => total += costing.logic(value.tokens.clone()),

                Item::Instance(instance) => {
                    let Some(child) = library.needed(module, instance.module)? else { continue };
                    total += self.module(
                        child,
                        &expansion.overrides(scope, instance).unwrap_or_default(),
                        depth + 1,
                        given,
                    )?;
                }
                _ => {}
            }
        }
        self.known.insert(key, total);
        Ok(total)
    }
}

fn is_variable(tokens: &Tokens, declaration: Option<usize>) -> bool {
    declaration.is_some_and(|start| tokens.get(start) != "wire")
}

/// Glue is small: a flip-flop for each bit that it stores, and a LUT for each few bits that it reads.
pub(crate) fn glue(glue: &Glue) -> Resources {
    let mut writes = glue.writes.clone();
    writes.sort_unstable();
    writes.dedup();
    let bits = writes.len() as u64;
    let ff = if glue.edges.is_empty() { 0 } else { bits };
    if ff > 2048 {
        return memory(ff / 32, 32);
    }
    Resources { lut: bits.max(glue.reads.len().div_ceil(5) as u64), ff, ..Resources::default() }
}

fn memory(words: u64, width: u64) -> Resources {
    if words <= 64 || words.saturating_mul(width) <= 2048 {
        return Resources { lut: width.saturating_mul(words.div_ceil(32)), ..Resources::default() };
    }
    let shapes = [(16384, 1), (8192, 2), (4096, 4), (2048, 9), (1024, 18), (512, 36)];
    let counts = shapes.map(|(deep, wide)| words.div_ceil(deep).saturating_mul(width.div_ceil(wide)));
    Resources { bram18: counts.into_iter().min().unwrap_or(0), ..Resources::default() }
}

struct Costing<'a> {
    tokens: &'a Tokens,
    /// The names whose declarations the parser was spared.
    widths: HashMap<&'a str, u64>,
    expansion: Option<&'a Expansion<'a>>,
    scope: ScopeId,
}

/// An operand: its width if it varies, and whether it is a word of a memory.
#[derive(Clone, Copy, Default)]
struct Operand {
    width: u64,
    is_memory: bool,
}

impl Costing<'_> {
    fn operand(&self, at: usize) -> Operand {
        let name = self.tokens.name(at);
        if let Some(&width) = self.widths.get(name) {
            return Operand { width, is_memory: false };
        }
        let found = self.expansion.and_then(|expansion| match expansion.scopes.lookup(self.scope, name)? {
            (_, &Symbol::Net(net)) => expansion.scopes.nets[net].shape.as_ref().ok(),
            _ => None,
        });
        found.map_or_else(Operand::default, |shape| Operand {
            width: bits_in(&shape.dimensions[shape.unpacked..]).min(1 << 20),
            is_memory: shape.unpacked > 0,
        })
    }

    /// The width of the operand that starts at `at`, or 0 for a constant.
    fn width_from(&self, mut at: usize, end: usize) -> u64 {
        // A number that opens a concatenation only pads it.
        let is_constant =
            |at| self.tokens.kind(at) == Kind::Number && !matches!(self.tokens.get(at - 1), "{");
        while at < end && self.tokens.kind(at) != Kind::Name && !is_constant(at) {
            at += 1;
        }
        self.operand(at).width
    }

    fn logic(&self, range: Range<usize>) -> Resources {
        let tokens = self.tokens;
        let mut total = Resources::default();
        // How often each name is assigned, which gives its multiplexer, and whether on a clock edge.
        let mut assigned: HashMap<&str, (Operand, u64, bool)> = HashMap::new();
        let (mut last, mut is_clocked, mut depth, mut gates) = (range.start, false, 0, 0u64);
        let mut at = range.start;
        while at < range.end {
            let word = tokens.get(at);
            let sides = || (self.operand(last).width, self.width_from(at + 1, range.end));
            match word {
                // Indices are mostly constants, and loop headers are not hardware.
                "[" => at = tokens.after_group(at, range.end) - 1,
                "for" => at = tokens.after_group(at + 1, range.end) - 1,
                "initial" => is_clocked = false,
                "always" | "always_comb" | "assign" => is_clocked = false,
                "posedge" | "negedge" => is_clocked = true,
                "=" | "<=" if depth == 0 => {
                    let entry = assigned.entry(tokens.name(last)).or_insert((self.operand(last), 0, false));
                    entry.1 += u64::from(tokens.kind(at + 1) != Kind::Number);
                    entry.2 |= is_clocked;
                }
                "+" | "-" => total.lut += sides().0.max(sides().1),
                "<" | "<=" | ">" | ">=" => total.lut += sides().0.max(sides().1).div_ceil(2),
                "==" | "!=" => gates += sides().0.max(sides().1).saturating_sub(1),
                "&" | "|" | "^" | "&&" | "||" => gates += sides().0.max(sides().1).max(1),
                "?" => gates += 2 * sides().1.max(1),
                "<<" | ">>" | "<<<" | ">>>" => total.lut += sides().0 * sides().1.min(6) / 2,
                "/" | "%" => total.lut += sides().0 * sides().1,
                "*" if tokens.get(at + 1) != ")" && tokens.get(at - 1) != "@" => total += multiplier(sides()),
                _ if matches!(tokens.kind(at), Kind::Name | Kind::Number) => last = at,
                _ => depth += tokens.nesting(at),
            }
            at += 1;
        }
        for (operand, times, is_clocked) in assigned.into_values().filter(|(operand, ..)| !operand.is_memory)
        {
            total.ff += if is_clocked { operand.width } else { 0 };
            gates += 2 * operand.width * times.saturating_sub(1);
        }
        total.lut += gates.div_ceil(3);
        total
    }
}

fn multiplier((first, second): (u64, u64)) -> Resources {
    let (narrow, wide) = (first.min(second), first.max(second));
    match narrow {
        0 => Resources { lut: 2 * wide, ..Resources::default() },
        _ if narrow * wide < 64 => Resources { lut: narrow * wide, ..Resources::default() },
        _ => Resources { dsp: wide.div_ceil(25) * narrow.div_ceil(18), ..Resources::default() },
    }
}
