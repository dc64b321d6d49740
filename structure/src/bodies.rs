//! Holds the modules that an FPGA has whole against the original's, token by token.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::sides::{Fpga, is_model};
use crate::text::{Text, Unit};
use crate::{Result, differs};

/// Returns the names of the modules and packages that were compared.
pub(crate) fn compare<'a>(original: &'a Text, fpga: &Fpga) -> Result<FxHashSet<&'a str>> {
    let text = &fpga.text;
    let named = fpga.own_units().flat_map(|unit| text.uses(unit)).map(|at| text.name(at));
    let mut pending = Vec::from_iter(named.filter_map(|name| original.unit(name)));
    let mut seen = FxHashSet::default();
    while let Some(unit) = pending.pop() {
        if is_model(original, unit) || !seen.insert(&*unit.name) {
            continue;
        }
        if text.unit(&unit.name).is_none() {
            let cause = format!("none of its files has {}, which the FPGA needs", unit.name);
            return Err(differs(format!("{}/files.f", fpga.folder), cause));
        }
        pending.extend(original.uses(unit).filter_map(|at| original.unit(original.name(at))));
    }

    // A file may define a module twice, and tools differ on which counts.
    for copy in &text.units {
        let Some(unit) = original.unit(&copy.name).filter(|unit| !is_model(original, unit)) else { continue };
        let is_twin =
            |twin: &Unit| twin.name == copy.name && compare_unit(original, twin, text, copy).is_ok();
        compare_unit(original, unit, text, copy)
            .or_else(|finding| original.units.iter().any(is_twin).then_some(()).ok_or(finding))?;
        seen.insert(&unit.name);
    }

    let known: FxHashSet<_> =
        original.loose.iter().map(|it| Vec::from_iter(original.words(it.clone()))).collect();
    let is_spare = |tokens: &Range<usize>| {
        text.word(tokens.start) == "function" && !original.has_name(text.function(tokens.clone()).0)
    };
    let is_known = |tokens: &Range<usize>| known.contains(&Vec::from_iter(text.words(tokens.clone())));
    match text.loose.iter().find(|&tokens| !is_known(tokens) && !is_spare(tokens)) {
        Some(tokens) => {
            Err(differs(text.place(tokens.start), "the original has no such text outside a module"))
        }
        None => Ok(seen),
    }
}

fn compare_unit(original: &Text, unit: &Unit, text: &Text, copy: &Unit) -> Result<()> {
    let tokens = without_spare_functions(original, unit, text, copy);
    let mut pairs = unit.tokens.clone().zip(tokens.iter().copied());
    // Both end with their closing keyword, so the shorter cannot be the beginning of the longer.
    if let Some((own, at)) = pairs.find(|&(own, at)| original.word(own) != text.word(at)) {
        let (found, wanted, place) = (text.word(at), original.word(own), original.place(own));
        let cause =
            format!("{} has `{found:.60}` here, and the original has `{wanted:.60}`, at {place}", unit.name);
        return Err(differs(text.place(at), cause));
    }
    if unit.tokens.len() != tokens.len() {
        return Err(differs(text.place(copy.tokens.end), format!("{} is cut short", unit.name)));
    }
    if !original.pragmas(unit).eq(text.pragmas(copy)) {
        let cause = format!("{} has other synthesis pragmas than the original", unit.name);
        return Err(differs(text.place(copy.tokens.start), cause));
    }
    Ok(())
}

/// The tokens of `copy`, less each function whose name `unit` does not have. A simulator's copy lacks some that nothing calls.
fn without_spare_functions(original: &Text, unit: &Unit, text: &Text, copy: &Unit) -> Vec<usize> {
    let (mut tokens, mut at) = (Vec::new(), copy.tokens.start);
    let is_longer = copy.tokens.len() > unit.tokens.len();
    let names: FxHashSet<_> = unit.tokens.clone().filter(|_| is_longer).map(|at| original.name(at)).collect();
    while at < copy.tokens.end {
        match (is_longer && text.word(at) == "function").then(|| text.function(at..copy.tokens.end)) {
            Some((name, function)) if !names.contains(name) => at = function.end,
            _ => {
                tokens.push(at);
                at += 1;
            }
        }
    }
    tokens
}
