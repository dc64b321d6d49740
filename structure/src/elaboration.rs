//! Has Yosys elaborate each side. A whole module has only its ports and parameters there, since its text is compared.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::circuit::Circuit;
use crate::sides::{Fpga, Sides};
use crate::text::{GAP, Gap, Text, Unit};
use crate::yosys::Yosys;
use crate::{Finding, Result, Subject};

/// The module that instantiates a side's top, so as to give it its parameters.
const ROOT: &str = "kerf_structure_root";
/// How often the original is read again without a block that Yosys cannot parse.
const MOST_GAPS: usize = 24;

struct Elaboration<'a> {
    yosys: &'a Yosys<'a>,
    /// The packages and the like that every side gets.
    context: String,
    /// By the name of the whole module.
    stubs: BTreeMap<&'a str, String>,
    /// The flattened modules that an FPGA may instantiate.
    shared: String,
}

/// Gives up on what Yosys reads without complaint, but not as the language defines it, or not in finite time.
pub(crate) fn check_language(sides: &Sides) -> Result<()> {
    let text = &sides.original;
    for unit in sides.flattened() {
        let is_interface = |&at: &usize| {
            text.word(at - 1) != "."
                && text.unit(text.name(at)).is_some_and(|it| text.word(it.tokens.start) == "interface")
        };
        let is_resolved = |&at: &usize| matches!(text.word(at), "wand" | "wor");
        let found = unit.tokens.clone().skip(1).find(is_interface).map(|at| ("an interface", at));
        let is_deep = |&at: &usize| {
            let path = at..text.find("=", at..unit.tokens.end);
            text.word(at) == "defparam"
                && text.words(path).filter(|word| matches!(*word, "." | "[")).count() > 1
        };
        let found =
            found.or(unit.tokens.clone().find(is_deep).map(|at| ("a defparam through several levels", at)));
        if let Some((what, at)) =
            found.or(unit.tokens.clone().find(is_resolved).map(|at| ("a wired net", at)))
        {
            return Err(Finding::Unknown(format!("Yosys cannot read it: {} has {what}", text.place(at))));
        }
    }
    Ok(())
}

/// The circuit of the original, and that of each FPGA.
pub(crate) fn elaborate(yosys: &Yosys, sides: &Sides, subject: &Subject) -> Result<(Circuit, Vec<Circuit>)> {
    let (text, flattened) = (&sides.original, sides.flattened());
    let (mut given, mut packages) = (FxHashSet::default(), Vec::new());
    for fpga in &sides.fpgas {
        for at in fpga.own_units().flat_map(|unit| unit.tokens.clone()) {
            given.extend((fpga.text.word(at) == ".").then(|| fpga.text.name(at + 1)));
            packages.extend((fpga.text.word(at + 1) == "::").then(|| fpga.text.name(at)));
        }
    }
    let whole: BTreeSet<_> =
        sides.fpgas.iter().flat_map(|fpga| fpga.whole.keys()).filter(|name| sides.is_whole(name)).collect();
    let mut needed = Vec::from_iter(flattened.iter().map(|unit| unit.tokens.clone()));
    let mut stubs = BTreeMap::new();
    for unit in whole.into_iter().filter_map(|name| text.unit(name)) {
        let interface = text.interface(unit);
        stubs.insert(&*unit.name, text.stub(unit, &interface, &given));
        needed.extend(interface);
    }
    let shared = flattened.iter().skip(1).filter(|_| !sides.opened.is_empty());
    let shared = shared.map(|unit| text.verilog(unit.tokens.clone())).collect();
    let elaboration = Elaboration { yosys, context: context(text, needed, packages), stubs, shared };
    let (original, fpgas) = rayon::join(
        || elaboration.of_original(text, &flattened, &root(&sides.top, &subject.parameters)),
        || sides.fpgas.par_iter().map(|fpga| elaboration.of_fpga(fpga)).collect::<Vec<_>>(),
    );
    Ok((original?, fpgas.into_iter().collect::<Result<_>>()?))
}

impl Elaboration<'_> {
    /// Libraries have `generate` branches that Yosys cannot parse. Those that the design does not choose do not matter.
    fn of_original(&self, text: &Text, flattened: &[&Unit], root: &str) -> Result<Circuit> {
        let stubs = String::from_iter(self.stubs.values().map(String::as_str));
        let (mut gaps, mut first_refusal) = (Vec::new(), None);
        loop {
            let modules =
                String::from_iter(flattened.iter().map(|unit| text.verilog_with(unit.tokens.clone(), &gaps)));
            let refusal = match self.yosys.elaborate(&[&self.context, &modules, &stubs, root].concat(), ROOT)
            {
                Ok(rtlil) if rtlil.contains(GAP) => String::new(),
                Ok(rtlil) => return Circuit::read(&rtlil, ROOT, &self.whole(), &BTreeSet::new()),
                Err(Finding::Unknown(refusal)) => refusal,
                Err(other) => return Err(other),
            };
            let gap = gap_for(text, flattened, &refusal, &gaps).filter(|_| gaps.len() < MOST_GAPS);
            let first = first_refusal.get_or_insert(refusal);
            gaps.push(gap.ok_or_else(|| Finding::Unknown(first.clone()))?);
        }
    }

    fn of_fpga(&self, fpga: &Fpga) -> Result<Circuit> {
        let (text, mut verilog) = (&fpga.text, self.context.clone() + &self.shared);
        let is_needed = |name: &str| !self.shared.is_empty() || fpga.whole.contains_key(name);
        verilog.extend(self.stubs.iter().filter(|stub| is_needed(stub.0)).map(|stub| stub.1.as_str()));
        for cell in fpga.cells.iter().filter_map(|name| text.unit(name)) {
            verilog += &text.stub(cell, &text.interface(cell), &FxHashSet::default());
        }
        verilog.extend(fpga.own_units().map(|unit| text.verilog(unit.tokens.clone())));
        let rtlil = self.yosys.elaborate(&(verilog + &root(&fpga.own[0], &[])), ROOT)?;
        Circuit::read(&rtlil, ROOT, &self.whole(), &fpga.cells)
    }

    fn whole(&self) -> BTreeSet<String> {
        self.stubs.keys().map(|&name| name.to_owned()).collect()
    }
}

/// The next block to leave out for a `refusal` that is a syntax error in one of `units`.
fn gap_for(text: &Text, units: &[&Unit], refusal: &str, taken: &[Gap]) -> Option<Gap> {
    let (file, line) = refusal.split_once(": syntax error")?.0.rsplit_once(' ')?.1.rsplit_once(':')?;
    let place = (file, line.parse().ok()?);
    units.iter().find_map(|unit| {
        let at = unit.tokens.clone().find(|&at| (text.file(at), text.line_number(at)) == place)?;
        text.gap_around(unit, at, taken)
    })
}

fn root(top: &str, parameters: &[(String, String)]) -> String {
    let given = Vec::from_iter(parameters.iter().map(|(name, value)| format!(".{name}({value})")));
    let given = if given.is_empty() { String::new() } else { format!("#({})", given.join(", ")) };
    format!("module {ROOT}; \\{top} {given} top (); endmodule\n")
}

/// The Verilog outside modules that the tokens `needed` may refer to: the statements in their files or in files without a
/// module, and the packages that any of those name, beside `packages`.
fn context<'a>(text: &'a Text, mut needed: Vec<Range<usize>>, mut packages: Vec<&'a str>) -> String {
    let modules = text.units.iter().filter(|unit| !unit.is_package);
    let mut others: FxHashSet<_> = modules.map(|unit| text.file(unit.tokens.start)).collect();
    needed.iter().for_each(|tokens| _ = others.remove(text.file(tokens.start)));
    let mut kept =
        Vec::from_iter(text.loose.iter().filter(|it| !others.contains(text.file(it.start))).cloned());
    needed.extend(kept.iter().cloned());
    let mut seen = FxHashSet::default();
    while let Some(tokens) = needed.pop() {
        packages.extend(tokens.filter(|&at| text.word(at + 1) == "::").map(|at| text.name(at)));
        for unit in packages.drain(..).filter(|&name| seen.insert(name)).filter_map(|name| text.unit(name)) {
            kept.push(unit.tokens.clone());
            needed.push(unit.tokens.clone());
        }
    }
    kept.sort_by_key(|tokens| tokens.start);
    kept.into_iter().map(|tokens| text.verilog(tokens)).collect()
}
