//! Tells which arguments are addresses, and gives each a region of its own.

use std::cell::LazyCell;

use kerf_netlist::Design;
use serde::{Deserialize, Serialize};

use super::registers::text;
use super::{Setting, bundle};
use crate::ports::Bench;

/// Regions are this many bits apart, where addresses are wide enough.
const REGION_BITS: usize = 28;

/// Words in the name of an argument that is no address.
const QUANTITIES: &str = "n m k num number len length size count cnt rows cols width height depth dim dims \
    iter iters iterations times bytes words elements stride seed mode alpha beta";

/// An argument that is wide enough to be an address.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Pointer {
    pub name: String,
    /// Of its [`Setting`].
    pub key: String,
    /// Whether it is taken as one, unless the user says otherwise.
    pub is_likely: bool,
    /// The memory that it points into, if that is known.
    pub memory: Option<usize>,
    /// Its region, in bytes.
    pub base: u64,
    pub size: u64,
}

/// Only `kernel.xml` says which arguments are pointers. Without it, names and widths must do.
pub(super) fn pointers(design: &Design, bench: &Bench) -> Vec<Pointer> {
    let masters: Vec<_> =
        bench.memories.iter().enumerate().filter(|(_, memory)| memory.access.is_bus()).collect();
    let addresses = masters.iter().filter_map(|(_, memory)| {
        ["araddr", "awaddr", "address"].iter().find_map(|&role| memory.ports[0].get(role))
    });
    let Some(address_width) = addresses.map(|&pin| bench.ports[pin].width).min() else { return Vec::new() };
    let settings: Vec<_> =
        bench.settings().filter(|setting| setting.width >= address_width.min(32)).collect();
    let memory_of = |setting: &Setting| {
        let port = setting.argument.and_then(|argument| argument.port.as_deref());
        let name = setting.name.to_lowercase();
        let name = name.trim_end_matches("_offset");
        let is_named = |master: &str| match port {
            Some(port) => master.eq_ignore_ascii_case(port),
            None => [name, name.trim_end_matches("_r")].iter().any(|name| {
                let bundle = bundle(master).to_lowercase();
                bundle == *name || bundle.ends_with(&format!("_{name}"))
            }),
        };
        masters.iter().find(|(_, master)| is_named(&master.name)).map(|&(index, _)| index)
    };
    let all_have_one =
        masters.iter().all(|&(index, _)| settings.iter().any(|setting| memory_of(setting) == Some(index)));
    let sources = LazyCell::new(|| design.files().map(text).collect::<Vec<_>>());
    // HLS tools drop the low bits of a pointer, which tells one from an `int` where both have 32 bits.
    let is_shifted = |name: &str| {
        let slices =
            ["", "_offset", "_dout", "_offset_dout", "_read"].map(|ending| format!("{{{{{name}{ending}[31:"));
        sources.iter().any(|text| slices.iter().any(|slice| text.contains(slice)))
    };
    let is_likely = |setting: &Setting| {
        let name = setting.name.to_lowercase();
        let is_quantity =
            name.split('_').any(|word| QUANTITIES.split_whitespace().any(|known| known == word));
        let is_address = || setting.width > 32 || address_width <= 32 && is_shifted(setting.name);
        let guess = || memory_of(setting).is_some() || !all_have_one && !is_quantity && is_address();
        setting.argument.and_then(|argument| argument.is_pointer).unwrap_or_else(guess)
    };
    let index_bits = (settings.len() + 1).next_power_of_two().ilog2() as usize;
    let pointer = |(index, setting): (usize, &Setting)| {
        let size = 1 << address_width.min(setting.width).saturating_sub(index_bits).min(REGION_BITS);
        Pointer {
            name: setting.name.to_owned(),
            key: setting.key.clone(),
            is_likely: is_likely(setting),
            memory: memory_of(setting),
            base: (index as u64 + 1) * size,
            size,
        }
    };
    settings.iter().enumerate().map(pointer).collect()
}
