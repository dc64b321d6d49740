//! Registers, shift registers and memories, and the multiplexers in front of them.

use kerf_constraints::Resources;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Logic;
use super::operator::Operand;
use crate::syntax::ast::Expr;
use crate::syntax::shape::{Bounds, bits_in};

/// A memory with no stated style goes to block RAM when it has this many bits, and this many words.
const BLOCK_BITS: u64 = 1024;
const BLOCK_WORDS: u64 = 33;

/// LUTs for each input of a multiplexer, beyond what its bits take. Fitted to the reports of HLS.
const INPUT: f64 = 2.5;

#[derive(Clone, Copy, Default)]
pub(super) enum Style {
    #[default]
    Any,
    Luts,
    Block,
    Ultra,
}

/// A net or variable, and what has been seen of its use.
#[derive(Default)]
pub(super) struct Signal {
    width: u64,
    /// The width of one element of its outermost packed dimension.
    element: u64,
    words: u64,
    dimensions: usize,
    pub style: Style,
    /// Whether a loop counts with it.
    pub is_counter: bool,
    /// Whether a word of it is chosen by an index that varies.
    pub is_addressed: bool,
    is_clocked: bool,
    /// Whether its words are written by a loop or one by one, and not at an address.
    is_shifted: bool,
    parts: FxHashMap<u64, Written>,
    pub reads: u64,
    /// The signal that it stores a plain copy of.
    original: Option<usize>,
}

/// A part of a signal that is assigned to.
#[derive(Default)]
struct Written {
    bits: f64,
    /// The values that it is given, and whether each varies.
    sources: FxHashSet<(u64, bool)>,
    is_stored: bool,
}

/// Some bits of a signal.
#[derive(Clone, Copy, Hash)]
pub(super) struct Selection {
    pub signal: usize,
    pub width: u64,
    /// How many unpacked dimensions are left.
    pub dimensions: usize,
    /// Tells the parts of one signal apart.
    pub part: u64,
    /// Whether it is the same bits in each pass of a loop.
    pub is_fixed: bool,
    /// Whether it is in a word whose index varies.
    pub is_addressed: bool,
}

/// When an assignment takes effect.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Timing {
    Always,
    /// With `=` at a clock edge, which HLS uses for values in passing.
    AtOnce,
    Stored,
}

impl Signal {
    pub fn vector(width: u64) -> Self {
        Self { width, element: 1, words: 1, ..Self::default() }
    }

    pub fn new(dimensions: &[Bounds], unpacked: usize) -> Self {
        let (words, word) = dimensions.split_at(unpacked);
        let element = bits_in(word.get(1..).unwrap_or_default());
        Self { words: bits_in(words), dimensions: unpacked, element, ..Self::vector(bits_in(word)) }
    }

    pub fn whole(&self, signal: usize) -> Selection {
        let Self { width, dimensions, .. } = *self;
        Selection { signal, width, dimensions, part: 0, is_fixed: true, is_addressed: false }
    }

    /// The width that an index takes out of `width` of its bits.
    pub fn element(&self, width: u64) -> u64 {
        if width == self.width { self.element } else { 1 }
    }

    pub fn write(&mut self, place: &Selection, value: Operand, copies: f64, timing: Timing) {
        let varies = value.varying > 0;
        self.is_clocked |= timing != Timing::Always;
        self.is_shifted |= varies && !place.is_addressed;
        self.original = self.original.or(value.signal.filter(|_| timing == Timing::Stored));
        // HLS gives the constant bits of a register an assignment of their own.
        if varies || place.width == self.width {
            let part = self.parts.entry(place.part).or_default();
            part.bits = part.bits.max(place.width as f64 * if place.is_fixed { 1.0 } else { copies });
            part.sources.insert((value.id, varies));
            // A memory has a register at its output already.
            part.is_stored |= timing == Timing::Stored && !value.is_read;
        }
    }

    /// The signal that this one only delays by a cycle.
    fn delays(&self) -> Option<usize> {
        let is_plain = |part: &Written| part.is_stored && part.sources.len() == 1;
        self.original.filter(|_| self.dimensions == 0 && self.parts.values().all(is_plain))
    }

    fn cost(&self) -> Resources {
        // What only a process without a clock writes is wires. What nothing writes is a ROM.
        if self.is_addressed && (self.is_clocked || self.parts.is_empty()) {
            return memory(self.words, self.width, if self.is_shifted { Style::Luts } else { self.style });
        }
        let bits = self.width as f64 * self.words as f64;
        let stored = self.parts.values().filter(|part| part.is_stored).map(|part| part.bits as u64);
        let choices = self.parts.values().map(|part| {
            let varying = part.sources.iter().filter(|(_, varies)| *varies).count();
            let data = part.bits.min(bits) * varying.saturating_sub(1) as f64 / 3.0;
            // A choice between two constants is its condition, and a register has a pin for one constant.
            let inputs = if varying == 0 && part.sources.len() <= 2 { 0 } else { part.sources.len() };
            let control = if inputs > 1 + usize::from(self.is_clocked) { INPUT * inputs as f64 } else { 0.0 };
            data.max(control).ceil() as u64
        });
        let reading = if self.is_addressed { (bits / 3.0) as u64 } else { 0 };
        let ff = stored.fold(0, u64::saturating_add).min(bits as u64);
        Resources { lut: choices.fold(reading, u64::saturating_add), ff, ..Resources::default() }
    }
}

/// The cost of `signals`. In a row of registers that only delay, those that nothing else reads share LUTs.
pub(super) fn cost(signals: &[Signal]) -> Resources {
    let mut is_inner = vec![false; signals.len()];
    for earlier in signals.iter().filter_map(Signal::delays) {
        is_inner[earlier] = signals[earlier].reads == 1 && signals[earlier].delays().is_some();
    }
    let costs = signals.iter().zip(&is_inner).map(|(signal, &inner)| match signal.delays() {
        Some(earlier) if inner && is_inner[earlier] => Resources::default(),
        Some(_) if inner => Resources { lut: signal.cost().ff, ..Resources::default() },
        _ => signal.cost(),
    });
    costs.sum()
}

impl Logic<'_> {
    /// The style that `attributes` ask for, in a string or through a parameter.
    pub(super) fn style(&self, attributes: &str) -> Style {
        let attributes =
            ["ram_style", "rom_style", "ramstyle"].iter().find_map(|key| attributes.split_once(key));
        let word =
            attributes.and_then(|(_, rest)| rest.split([' ', '=', ',', '*']).find(|word| !word.is_empty()));
        let word = word.unwrap_or_default().to_owned();
        let value =
            |expansion: &super::Expansion| expansion.evaluator(self.scope).value(&Expr::Name(word.clone()));
        let text = self.expansion.and_then(|expansion| value(expansion).ok()?.text()).unwrap_or(word);
        Style::named(text.trim_matches('"'))
    }
}

impl Style {
    pub fn named(name: &str) -> Self {
        match name.to_ascii_lowercase().as_str() {
            "distributed" | "shiftreg" | "registers" | "mlab" | "logic" => Self::Luts,
            "block" | "m20k" => Self::Block,
            "ultra" | "hls_ultra" => Self::Ultra,
            _ => Self::Any,
        }
    }
}

pub(super) fn memory(words: u64, width: u64, style: Style) -> Resources {
    let tiles = |(deep, wide): (u64, u64)| words.div_ceil(deep).saturating_mul(width.div_ceil(wide));
    let is_large = words >= BLOCK_WORDS && words.saturating_mul(width) >= BLOCK_BITS;
    match style {
        Style::Ultra => Resources { uram: tiles((4096, 72)), ..Resources::default() },
        Style::Any | Style::Block if is_large || matches!(style, Style::Block) => {
            let shapes = [(16384, 1), (8192, 2), (4096, 4), (2048, 9), (1024, 18), (512, 36)];
            Resources { bram18: shapes.map(tiles).into_iter().min().unwrap_or(0), ..Resources::default() }
        }
        _ => Resources { lut: tiles((32, 1)), ..Resources::default() },
    }
}
