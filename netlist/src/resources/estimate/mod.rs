//! A count of resources from the source alone: `statement` walks the processes, `operator` costs their
//! expressions, and `storage` costs what they leave in registers and memories.

mod operator;
mod sized;
mod statement;
mod storage;

use std::collections::BTreeSet;
use std::ops::Range;

use kerf_constraints::Resources;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::elaborate::expand::Expansion;
use crate::elaborate::scope::ScopeId;
use crate::library::{Library, ModuleId};
use crate::netlist::{Fragment, Glue, Netlist};
use crate::syntax::ast::{Expr, Item};
use crate::syntax::outline::{Outline, Part, Piece};
use crate::syntax::plain_declaration;
use crate::token::Tokens;
pub(super) use sized::sized;
use storage::Signal;

/// The logic of one module, or one piece of glue, as it is being counted.
struct Logic<'a> {
    tokens: &'a Tokens,
    /// Gives parameters their values, where the module could be elaborated.
    expansion: Option<&'a Expansion<'a>>,
    scope: ScopeId,
    /// For each scope, its names' places in `signals`.
    names: Vec<FxHashMap<&'a str, usize>>,
    signals: Vec<Signal>,
    /// How many copies of the current statement there are: more in a loop, and none in a dead branch.
    copies: f64,
    is_clocked: bool,
    /// The operators that have been counted.
    built: FxHashSet<u64>,
    luts: f64,
    dsps: f64,
}

/// The logic and memories of `module`, without its instances. With no `expansion`, each line counts once.
pub(super) fn own(library: &Library, module: ModuleId, expansion: Option<&Expansion>) -> Resources {
    let (tokens, outline) = (library.tokens(module), library.outline(module));
    let mut logic = Logic::new(tokens, expansion);
    let whole = Item::Skipped(outline.tokens.clone());
    let unexpanded = [(0, &whole)];
    let items = expansion.map_or(&unexpanded[..], |expansion| &expansion.items);
    let pieces = items.iter().flat_map(|&(scope, item)| {
        let pieces = if let Item::Skipped(range) = item { within(outline, range) } else { &[] };
        pieces.iter().map(move |piece| (scope, piece))
    });

    for net in expansion.iter().flat_map(|expansion| &expansion.scopes.nets) {
        let Ok(shape) = &net.shape else { continue };
        logic.scope = net.scope;
        let mut signal = Signal::new(&shape.dimensions, shape.unpacked);
        if let Some(declaration) = net.declarations.first().filter(|_| shape.unpacked > 0) {
            signal.style = logic.style(&tokens.attributes(declaration.start));
        }
        logic.declare(net.name, signal);
    }
    for (scope, piece) in pieces.clone().filter(|(_, piece)| piece.part == Part::Declaration) {
        if let Some((name, width)) = plain_declaration(tokens, piece) {
            logic.scope = scope;
            logic.declare(name, Signal::vector(width));
        }
    }
    for (scope, piece) in pieces.filter(|(_, piece)| matches!(piece.part, Part::Assign | Part::Process)) {
        logic.scope = scope;
        logic.process(piece.tokens.clone());
    }
    for &(scope, item) in items {
        logic.scope = scope;
        match item {
            Item::Assign { value, .. } => drop(logic.operand(&value.expr, u64::MAX)),
            Item::Instance(instance) => {
                for value in instance.connections.iter().filter_map(|connection| connection.value.as_ref()) {
                    logic.operand(&value.expr, u64::MAX);
                }
            }
            _ => {}
        }
    }
    logic.total()
}

fn within<'a>(outline: &'a Outline, range: &Range<usize>) -> &'a [Piece] {
    let before = |at| outline.pieces.partition_point(|piece| piece.tokens.start < at);
    &outline.pieces[before(range.start)..before(range.end)]
}

/// Glue is counted as it was inside its module, and never as less than a LUT.
pub(super) fn glue(netlist: &Netlist, glue: &Glue) -> Resources {
    let (mut text, mut nets) = (String::new(), BTreeSet::new());
    for fragment in glue.texts.iter().flatten() {
        match fragment {
            Fragment::Text(words) => text += words,
            Fragment::Helper(_) => text += " helper ",
            Fragment::Net(net) => {
                text += &format!(" n{net} ");
                nets.insert(*net);
            }
        }
    }
    let tokens = Tokens::new(text);
    let names: Vec<_> = nets.iter().map(|net| format!("n{net}")).collect();
    let mut logic = Logic::new(&tokens, None);
    for (name, net) in names.iter().zip(nets) {
        let net = &netlist.nets[net];
        let mut signal = Signal::new(&net.dimensions, net.unpacked);
        signal.style = logic.style(&net.attributes);
        logic.declare(name, signal);
    }
    logic.process(0..tokens.len());
    let total = logic.total();
    Resources { lut: total.lut.max(1), ..total }
}

impl<'a> Logic<'a> {
    fn new(tokens: &'a Tokens, expansion: Option<&'a Expansion<'a>>) -> Self {
        let names =
            vec![FxHashMap::default(); expansion.map_or(1, |expansion| expansion.scopes.scopes.len())];
        let signals = Vec::new();
        Self {
            tokens,
            expansion,
            scope: 0,
            names,
            signals,
            copies: 1.0,
            is_clocked: false,
            built: FxHashSet::default(),
            luts: 0.0,
            dsps: 0.0,
        }
    }

    fn declare(&mut self, name: &'a str, signal: Signal) {
        self.names[self.scope].insert(name, self.signals.len());
        self.signals.push(signal);
    }

    fn signal(&self, name: &str) -> Option<usize> {
        let parent = |&scope: &ScopeId| self.expansion?.scopes.scopes[scope].parent;
        std::iter::successors(Some(self.scope), parent).find_map(|scope| self.names[scope].get(name).copied())
    }

    fn value(&self, expr: &Expr) -> Option<i64> {
        match expr {
            Expr::Literal(value) => value.number().try_into().ok(),
            _ => self.expansion?.evaluator(self.scope).index(expr).ok(),
        }
    }

    fn total(self) -> Resources {
        let logic = Resources { lut: self.luts.ceil() as u64, dsp: self.dsps as u64, ..Resources::default() };
        logic + storage::cost(&self.signals)
    }
}
