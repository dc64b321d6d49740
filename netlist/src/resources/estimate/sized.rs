//! The vendors' modules whose parameters tell their size: memories, multipliers and rows of registers.

use kerf_constraints::Resources;

use super::storage::{Style, memory};
use crate::syntax::value::{Overrides, Value};

/// How the names of memories start, and the parameters for depth and width.
const MEMORIES: [(&str, &str, &str); 17] = [
    ("ccs_ram_", "depth", "data_width"),
    ("altsyncram", "numwords_a", "width_a"),
    ("altera_syncram", "numwords_a", "width_a"),
    ("altdpram", "numwords", "width"),
    ("alt3pram", "numwords", "width"),
    ("scfifo", "lpm_numwords", "lpm_width"),
    ("dcfifo", "lpm_numwords", "lpm_width"),
    ("lpm_r", "lpm_numwords", "lpm_width"),
    ("lpm_fifo", "lpm_numwords", "lpm_width"),
    ("xpm_fifo_axis", "FIFO_DEPTH", "TDATA_WIDTH"),
    ("xpm_fifo_", "FIFO_WRITE_DEPTH", "WRITE_DATA_WIDTH"),
    ("xpm_memory_", "MEMORY_SIZE", "READ_DATA_WIDTH_A"),
    ("pmi_ram_dp_true", "pmi_addr_depth_a", "pmi_data_width_a"),
    ("pmi_ram_dp", "pmi_wr_addr_depth", "pmi_wr_data_width"),
    ("pmi_r", "pmi_addr_depth", "pmi_data_width"),
    ("pmi_fifo_dc", "pmi_data_depth_w", "pmi_data_width_w"),
    ("pmi_fifo", "pmi_data_depth", "pmi_data_width"),
];

/// The same for multipliers, with the parameters for the widths of their operands.
const MULTIPLIERS: [(&str, &str, &str); 5] = [
    ("lpm_mult", "lpm_widtha", "lpm_widthb"),
    ("altmult_", "width_a", "width_b"),
    ("altera_mult_add", "width_a", "width_b"),
    ("pmi_mult", "pmi_dataa_width", "pmi_datab_width"),
    ("pmi_mac", "pmi_dataa_width", "pmi_datab_width"),
];

struct Settings<'a>(&'a Overrides);

impl Settings<'_> {
    fn value(&self, wanted: &str) -> Option<&Value> {
        let is_wanted =
            |name: &Option<String>| name.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(wanted));
        self.0.iter().rfind(|(name, _)| is_wanted(name))?.1.as_ref()
    }

    /// The first of `names` that is given a count.
    fn number(&self, names: &[&str]) -> Option<u64> {
        names
            .iter()
            .find_map(|name| u64::try_from(self.value(name)?.number()).ok().filter(|&number| number > 0))
    }

    fn text(&self, names: &[&str]) -> String {
        names.iter().find_map(|name| self.value(name)?.text()).unwrap_or_default()
    }
}

/// The cost of `module`, if it is one of these and `overrides` give its size.
pub(in crate::resources) fn sized(module: &str, overrides: &Overrides) -> Option<Resources> {
    let (settings, none) = (Settings(overrides), Resources::default());
    let row = |table: &[(&str, &'static str, &'static str)]| {
        table.iter().find(|(start, ..)| module.starts_with(start)).map(|&(_, first, second)| (first, second))
    };
    if let Some((depth, width)) = row(&MEMORIES) {
        // The XPM macros hold 2,048 words or bits, 32 bits wide, unless they are told otherwise.
        let default = |value| module.starts_with("xpm_").then_some(value);
        let width = settings.number(&[width, "WRITE_DATA_WIDTH_A"]).or(default(32))?;
        let addresses = || Some(1 << settings.number(&["widthad", "widthad_a", "lpm_widthad"])?.min(40));
        let words = settings.number(&[depth]).or_else(addresses).or(default(2048))?
            / if depth == "MEMORY_SIZE" { width } else { 1 };
        let style = settings.text(&["MEMORY_PRIMITIVE", "FIFO_MEMORY_TYPE", "ram_block_type"]);
        if !module.starts_with("xpm_fifo_") {
            return Some(memory(words, width, Style::named(&style)));
        }
        // Each side has counters and compares them, and two clocks need synchronisers for both.
        let is_async = module.ends_with("async") || settings.text(&["CLOCKING_MODE"]).starts_with(['i', 'I']);
        let bits = u64::from(words.max(2).ilog2());
        let control =
            Resources { lut: 6 * bits, ff: if is_async { 12 * bits } else { 4 * bits } + 12, ..none };
        let sidebands = ["TID_WIDTH", "TDEST_WIDTH", "TUSER_WIDTH"]
            .map(|name| settings.number(&[name]).filter(|&bits| bits > 1));
        let width = sidebands.into_iter().flatten().fold(width, u64::saturating_add);
        return Some(memory(words, width, Style::named(&style)) + control);
    }
    if let Some((first, second)) = row(&MULTIPLIERS) {
        let (first, second) = (settings.number(&[first])?, settings.number(&[second])?);
        let each = first.max(second).div_ceil(27).saturating_mul(first.min(second).div_ceil(18));
        let count = settings.number(&["number_of_multipliers"]).unwrap_or(1);
        return Some(Resources { dsp: each.saturating_mul(count), ..none });
    }
    let width = settings.number(&["lpm_width", "lpm_widthn", "pmi_data_width", "WIDTH"]);
    match module {
        "altshift_taps" => Some(memory(
            settings.number(&["tap_distance"])?,
            width?.saturating_mul(settings.number(&["number_of_taps"]).unwrap_or(1)),
            Style::Any,
        )),
        "lpm_ff" | "lpm_latch" | "lpm_shiftreg" => Some(Resources { ff: width?, ..none }),
        "lpm_counter" | "pmi_counter" => Some(Resources { lut: width?, ff: width?, ..none }),
        "lpm_add_sub" | "lpm_compare" | "pmi_add" | "pmi_sub" | "pmi_addsub" => {
            Some(Resources { lut: width?, ..none })
        }
        "lpm_divide" => {
            Some(Resources { lut: width?.saturating_mul(settings.number(&["lpm_widthd"])?), ..none })
        }
        _ if module.starts_with("xpm_cdc_") => {
            let stages = settings.number(&["DEST_SYNC_FF"]).unwrap_or(4).saturating_add(1);
            Some(Resources { ff: width.unwrap_or(1).saturating_mul(stages), ..none })
        }
        _ if module.ends_with("_MACRO") && (module.starts_with("BRAM_") || module.starts_with("FIFO_")) => {
            let is_large = settings.text(&["BRAM_SIZE", "FIFO_SIZE"]).starts_with("36");
            Some(Resources { bram18: 1 + u64::from(is_large), ..none })
        }
        _ => None,
    }
}
