//! Has Verilator write the C++ of one module in its shell, and judges whether that may stand apart from the test bench.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::blocks::Wanted;
use super::make::Sources;
use super::verilate;
use super::wrappers::{CLOCK, SHELL, STROBES, constructor};

/// A module is worth its calls if its logic takes so many bytes of C++ for each port, and so many in all its instances.
const PORT_LOGIC: usize = 400;
const LEAST_LOGIC: usize = 12_000;
/// C++ types whose values lie outside the model, where a comparison of its bytes would miss a change.
const INDIRECT: [&str; 5] = ["VlQueue", "VlAssocArray", "VlClassRef", "VlEvent", "std::"];

/// Writes the C++ of `wanted` as the class `model`, unless the module is better left in the bench.
pub(super) fn translate(
    wanted: &Wanted,
    model: &str,
    folder: &Path,
    is_zeroed: bool,
) -> std::io::Result<Option<Sources>> {
    let (candidate, excerpt) = &wanted.modules[0];
    let [module, shell] = ["module", "shell"].map(|kind| format!("{model}_{kind}.sv"));
    fs::write(folder.join(&module), &excerpt.verilog)?;
    fs::write(folder.join(&shell), candidate.wrappers().shell())?;
    // With neither --timing nor --no-timing, Verilator refuses a module that has a delay.
    let (output, _) = verilate(0, excerpt.verilog.contains("`verilator_config"), |command| {
        command.args([
            "--top-module",
            SHELL,
            "--prefix",
            model,
            "--Mdir",
            ".",
            "--x-assign",
            "unique",
            "--x-initial",
        ]);
        command.args([if is_zeroed { "0" } else { "unique" }, &module, &shell]).current_dir(folder);
    })?;
    let said = String::from_utf8_lossy(&output.stderr);
    let is_misfit =
        |line: &str| line.contains(&shell) && (line.contains("-WIDTH") || line.contains("-PINMISSING"));
    if !output.status.success() || said.lines().any(is_misfit) {
        return Ok(None);
    }
    let mut sources = Sources::read(folder, model)?;
    let logic = sources.logic_bytes()?;
    let is_worth =
        logic >= PORT_LOGIC * candidate.pinout.ports.len() && logic * wanted.instances >= LEAST_LOGIC;
    if !is_worth || !is_plain(folder, model, &sources)? {
        return Ok(None);
    }
    sources.add(&format!("{model}_new"), &constructor(model, logic))?;
    Ok(Some(sources))
}

/// Whether Verilator too finds that only the clock's rising edge clocks `model`, and keeps all its state in one place.
fn is_plain(folder: &Path, model: &str, sources: &Sources) -> std::io::Result<bool> {
    let mut edges = BTreeSet::new();
    for text in sources.slow_texts() {
        for events in
            text?.lines().filter_map(|line| line.split_once(" is active: @(")?.1.rsplit_once(")\\n"))
        {
            edges.extend(events.0.split(" or ").filter(|event| event.contains("edge ")).map(str::to_owned));
        }
    }
    edges.retain(|edge| {
        STROBES.iter().all(|strobe| edge.split_once(' ').is_none_or(|edge| edge.1 != *strobe))
    });
    let symbols = fs::read_to_string(folder.join(format!("{model}__Syms.h")))?;
    let instances = symbols.lines().skip_while(|line| !line.contains("MODULE INSTANCE STATE")).skip(1);
    let classes = instances.map_while(|line| line.split_whitespace().next().map(|class| (class, line)));
    let classes = BTreeSet::from_iter(classes.map(|(class, line)| (!line.contains('*')).then_some(class)));
    let is_direct = |class: &Option<&str>| {
        let header = class.and_then(|class| fs::read_to_string(folder.join(format!("{class}.h"))).ok());
        header.is_some_and(|header| INDIRECT.iter().all(|kind| !header.contains(kind)))
    };
    Ok(edges.iter().eq([&format!("posedge {CLOCK}")]) && !classes.is_empty() && classes.iter().all(is_direct))
}
