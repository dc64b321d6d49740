//! An instance as one flat module of plain Verilog, for a Yosys that cannot read its own text.

use std::collections::BTreeSet;
use std::fmt::Write;

use rustc_hash::FxHashSet;
use sha2::{Digest, Sha256};

use crate::design::Design;
use crate::elaborate::flatten::flatten;
use crate::netlist::{Bit, Fragment, Instance, Netlist};
use crate::token::keyword::{identifier, parameter_list};

/// The most tokens in the modules of one that is lowered. The prover takes no larger.
const MAX_TOKENS: usize = 200_000;

pub(crate) struct Lowered {
    /// Follows from its text, so like instances have the same.
    pub module: String,
    pub verilog: String,
    /// The modules that are still instances in it.
    pub leaves: Vec<String>,
}

impl Design {
    /// It is `None` if `instance` is too large, or cannot be flattened.
    pub(crate) fn lowered(&self, instance: &Instance) -> Option<Lowered> {
        let library = &*self.library;
        let top = library.find(&instance.module).filter(|&module| library.outside(module).is_none())?;
        let mut open = library.below(vec![top]);
        open.retain(|&module| library.outside(module).is_none());
        let size: usize = open.iter().map(|&module| library.outline(module).tokens.len()).sum();
        (size <= MAX_TOKENS).then_some(())?;
        let netlist = flatten(library, (top, &instance.overrides), open, false).ok()?.netlist;
        let mut body = self.flat_text(&netlist);
        library.data().renames.apply(&mut body);
        let digest = Sha256::digest(&body);
        let module =
            digest[..8].iter().fold("kerf_lowered_".to_owned(), |name, byte| format!("{name}{byte:02x}"));
        let leaves =
            netlist.blocks.iter().filter_map(|block| Some(block.instance()?.module.clone())).collect();
        Some(Lowered { verilog: format!("module {module} {body}"), module, leaves })
    }

    /// All of a module after its name.
    fn flat_text(&self, netlist: &Netlist) -> String {
        let spell = |fragments: &[Fragment]| -> String {
            let word = |fragment: &Fragment| match *fragment {
                Fragment::Text(ref text) => text.clone(),
                Fragment::Net(net) => format!(" kerf_n{net} "),
                Fragment::Helper(helper) => netlist.helpers[helper].identifier.clone(),
            };
            fragments.iter().map(word).collect()
        };
        let glue = || netlist.blocks.iter().filter_map(|block| block.glue());
        let variables: FxHashSet<_> = glue().flat_map(|glue| &glue.variables).collect();
        let (mut ports, mut body) = (Vec::new(), String::new());
        let mut helpers = Vec::from_iter(netlist.helpers.iter().map(|helper| spell(&helper.text)));
        helpers.sort_by_key(|text| !text.starts_with("localparam"));

        let texts = glue()
            .flat_map(|glue| glue.texts.iter())
            .chain(netlist.helpers.iter().map(|helper| &helper.text));
        let named = texts
            .flatten()
            .filter_map(|fragment| if let Fragment::Net(net) = fragment { Some(*net) } else { None });
        let (named, mut logic) = (BTreeSet::from_iter(named), String::new());
        let mut used = named.clone();
        let mut vector = |mut bits: &[Bit]| {
            let mut parts = Vec::new();
            while let Some(&first) = bits.first() {
                let (text, count) =
                    netlist.net_of(first).map_or((format!("1'b{}", u8::from(first == Bit::ONE)), 1), |net| {
                        used.insert(net);
                        let (selection, count) = netlist.nets[net].select(bits);
                        (format!("kerf_n{net}{selection}"), count)
                    });
                parts.push(text);
                bits = &bits[count..];
            }
            parts.reverse();
            format!("{{{}}}", parts.join(", "))
        };
        for &id in &named {
            let is_preset = variables.contains(&id) && netlist.nets[id].initial.is_some();
            let is_alias =
                |&bit: &Bit| netlist.origin(bit) != bit && !(is_preset && netlist.origin(bit).is_constant());
            let aliases = Vec::from_iter(netlist.nets[id].bits().filter(is_alias));
            if !aliases.is_empty() {
                let origins = Vec::from_iter(aliases.iter().map(|&bit| netlist.origin(bit)));
                writeln!(logic, "assign {} = {};", vector(&aliases), vector(&origins)).ok();
            }
        }
        for pin in &netlist.blocks[Netlist::PORTS].pins {
            let (name, direction, inner) =
                (identifier(&pin.name), pin.direction.flipped(), vector(&pin.bits));
            ports.push(format!("{} [{}:0] {name}", direction.keyword(), pin.width - 1));
            let [target, value] =
                if direction == kerf_verilog::Direction::Input { [&inner, &name] } else { [&name, &inner] };
            writeln!(logic, "assign {target} = {value};").ok();
        }
        for (block, instance) in netlist.blocks.iter().filter_map(|block| Some((block, block.instance()?))) {
            let pins = block.pins.iter().filter(|pin| !pin.bits.is_empty());
            let pins =
                Vec::from_iter(pins.map(|pin| format!(".{}({})", identifier(&pin.name), vector(&pin.bits))));
            writeln!(
                logic,
                "{} {} ({});",
                self.with_parameters(instance),
                instance.identifier,
                pins.join(", ")
            )
            .ok();
        }
        for id in used {
            let (net, is_variable) = (&netlist.nets[id], variables.contains(&id));
            let value = net.initial.as_ref().filter(|_| is_variable).map(|value| format!(" = {value}"));
            let kind = if is_variable { "reg" } else { "wire" };
            writeln!(
                body,
                "{kind} {}kerf_n{id}{}{};",
                net.packed(),
                net.unpacked(),
                value.unwrap_or_default()
            )
            .ok();
        }
        let glue = Vec::from_iter(glue().flat_map(|glue| &glue.texts).map(|text| spell(text)));
        format!(
            "({});\n{body}{}\n{logic}{}\nendmodule\n",
            ports.join(", "),
            helpers.join("\n"),
            glue.join("\n")
        )
    }

    /// The module of `instance` and its parameters, as Kerf's own reading of the sources takes them.
    pub(crate) fn with_parameters(&self, instance: &Instance) -> String {
        let parameters = parameter_list(instance.parameters.iter().map(|(name, value)| (name, value)));
        format!("{} {parameters}", identifier(&self.exported_name(&instance.module)))
    }
}
