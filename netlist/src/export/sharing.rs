//! Has Verilator write the C++ of a large module once, however many instances there are.
//!
//! It merges the functions of instances only if they are alike, and they are not once it has replaced each input by
//! the net outside. An input that is public stays.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::library::black_box::ports::inputs;
use crate::library::{Library, ModuleId};

/// Below either, Verilator gains more by looking through the ports.
const LEAST_INSTANCES: u64 = 4;
const LEAST_TOKENS: usize = 3_000;

/// The name and text of a Verilog file with those settings, if any module gains. `hierarchy` has the top last.
pub(crate) fn settings(library: &Library, hierarchy: &[ModuleId]) -> Option<(String, String)> {
    let (mut counts, mut lines) = (FxHashMap::from_iter([(*hierarchy.last()?, 1u64)]), String::new());
    for &module in hierarchy.iter().rev() {
        let count = counts.get(&module).copied().unwrap_or(0);
        for child in library.children(module) {
            counts.entry(child).and_modify(|sum| *sum = sum.saturating_add(count)).or_insert(count);
        }
        let (name, tokens, outline) = (library.name(module), library.tokens(module), library.outline(module));
        if count < LEAST_INSTANCES || outline.tokens.len() < LEAST_TOKENS || !is_plain(name) {
            continue;
        }
        // Each copy of a clock would be an event of its own.
        let edges = library.graph(module).events.iter().flatten();
        let events: FxHashSet<_> = edges.map(|edge| tokens.name(edge.at)).collect();
        let is_clock = |port: &str| {
            events.contains(port) || ["clk", "clock"].iter().any(|word| port.to_lowercase().contains(word))
        };
        for port in inputs(library, module).filter(|port| is_plain(port) && !is_clock(port)) {
            lines += &format!("public_flat_rd -module \"{name}\" -var \"{port}\"\n");
        }
    }
    let head = "// Lets the instances of a module share their C++. Written by Kerf.";
    let text = format!("{head}\n`ifdef VERILATOR\n`verilator_config\n{lines}`verilog\n`endif\n");
    (!lines.is_empty()).then(|| ("kerf_sharing.v".to_owned(), text))
}

fn is_plain(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
