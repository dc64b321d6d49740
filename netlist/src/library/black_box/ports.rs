//! What is known of a black box's ports, and the empty Verilog module that declares them.

use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use kerf_verilog::{Direction, Instance, Module, Net};

use crate::discover::component::Component;
use crate::error::File;
use crate::library::{Library, ModuleId};
use crate::syntax::outline::{Part, connections};
use crate::token::keyword::identifier;
use crate::token::{Kind, lex};

#[derive(Default)]
pub(super) struct Interface {
    pub parameters: Vec<String>,
    /// Each port's name and its direction as Verilog spells it, in order.
    pub ports: Vec<(String, &'static str)>,
    /// The Verilog modules that it instantiates.
    pub children: Vec<String>,
}

/// The Verilog keyword for a direction in VHDL or IP-XACT.
pub(super) fn keyword(direction: &str) -> &'static str {
    match direction {
        "out" | "buffer" => "output",
        "inout" => "inout",
        _ => "input",
    }
}

impl Interface {
    /// A newer `.xci` is JSON and lists its ports. An older one has a description beside it.
    pub fn of_core(path: &Path) -> Option<Self> {
        let json: serde_json::Value = serde_json::from_str(&File::read(path).ok()?.text).unwrap_or_default();
        let ports: Vec<_> = match json["ip_inst"]["boundary"]["ports"].as_object() {
            Some(ports) => {
                let direction =
                    |port: &serde_json::Value| keyword(port[0]["direction"].as_str().unwrap_or("inout"));
                ports.iter().map(|(name, port)| (name.clone(), direction(port))).collect()
            }
            None => Component::of(path)?.ports.into_iter().map(|(name, way)| (name, keyword(&way))).collect(),
        };
        (!ports.is_empty()).then(|| Self { ports, ..Self::default() })
    }

    /// The ports of an encrypted module, if all their declarations are in the clear.
    pub fn of_module(library: &Library, module: ModuleId) -> Option<Self> {
        let declared = directions(library, module);
        let port =
            |name: &str| Some((name.to_owned(), declared.iter().find(|port| port.name == name)?.keyword));
        let ports = library.ports(module).into_iter().map(port).collect::<Option<Vec<_>>>()?;
        (!ports.is_empty()).then(|| Self { ports, ..Self::default() })
    }
}

/// Numbered parameters and ports for what `uses` give by position, and then the ports that they name. No copy
/// could connect those, so this is only for a design that is not going to be split.
pub(super) fn numbered(library: &Library, uses: &[(ModuleId, usize)]) -> Interface {
    let (mut parameters, mut ports) = (0, 0);
    for &(module, at) in uses {
        let tokens = library.tokens(module);
        let Some(piece) = library.outline(module).instances().find(|piece| piece.tokens.start == at) else {
            continue;
        };
        ports = ports.max(connections(tokens, piece).iter().filter(|(name, _)| name.is_none()).count());
        if tokens.get(at + 1) == "#" && tokens.get(at + 3) != "." {
            parameters = parameters
                .max(tokens.split(at + 3..tokens.after_group(at + 2, piece.tokens.end)).len().max(1));
        }
    }
    let numbers = |count| (1..=count).map(|number: usize| number.to_string());
    let named = used_names(library, uses).1.into_iter().map(String::from);
    Interface {
        parameters: numbers(parameters).collect(),
        ports: numbers(ports).chain(named).map(|name| (name, "inout")).collect(),
        children: Vec::new(),
    }
}

pub(super) struct Declared<'a> {
    name: &'a str,
    keyword: &'static str,
    pub is_output: bool,
    pub has_value: bool,
}

/// The ports that `module` gives a direction.
pub(super) fn directions(library: &Library, module: ModuleId) -> Vec<Declared<'_>> {
    let (tokens, ports) = (library.tokens(module), library.ports(module));
    let mut declared = Vec::new();
    let pieces = library.outline(module).pieces.iter();
    for piece in pieces.filter(|piece| matches!(piece.part, Part::Header | Part::Port)) {
        let mut direction = None;
        for at in piece.tokens.clone() {
            direction =
                ["input", "output", "inout"].into_iter().find(|&word| word == tokens.get(at)).or(direction);
            if let Some(keyword) = direction.filter(|_| ports.contains(&tokens.name(at))) {
                let (is_output, has_value) = (keyword == "output", tokens.get(at + 1) == "=");
                declared.push(Declared { name: tokens.name(at), keyword, is_output, has_value });
            }
        }
    }
    declared
}

pub(crate) fn inputs(library: &Library, module: ModuleId) -> impl Iterator<Item = &str> {
    let inputs = directions(library, module).into_iter().filter(|port| port.keyword == "input");
    inputs.map(|port| port.name).collect::<IndexSet<_>>().into_iter()
}

/// `module`, which declares its ports in its header, without its body.
pub(super) fn emptied(module: &str) -> String {
    let end = lex(module).find(|token| &module[token.span()] == ";").map_or(0, |token| token.span().end);
    format!("{}\nendmodule\n", &module[..end])
}

/// A module `name` that accepts each instance in `uses`. Its ports have no widths.
pub(super) fn empty_module(
    library: &Library,
    name: &str,
    known: Option<Interface>,
    uses: &[(ModuleId, usize)],
) -> String {
    let (used_parameters, used_ports) = used_names(library, uses);
    // VHDL does not mind letter case.
    let spelled = |name: &str, used: &IndexSet<&str>| {
        identifier(
            used.get(name)
                .or_else(|| used.iter().find(|other| other.eq_ignore_ascii_case(name)))
                .unwrap_or(&name),
        )
    };
    let guess = || Interface {
        ports: used_ports.iter().map(|&port| (port.to_owned(), "inout")).collect(),
        ..Interface::default()
    };
    let Interface { parameters, ports, children } = known.unwrap_or_else(guess);
    let parameters = parameters.iter().map(String::as_str).chain(used_parameters.iter().copied());
    let parameters: IndexSet<_> = parameters.map(|name| spelled(name, &used_parameters)).collect();
    let ports: IndexMap<_, _> = ports.iter().map(|(name, way)| (spelled(name, &used_ports), way)).collect();
    let mut module = Module::new(identifier(name), "");
    // A timescale would carry over into the user's files that follow.
    module.head.clear();
    module.parameters = parameters.into_iter().map(|name| (name, "0".to_owned())).collect();
    for (name, keyword) in ports {
        module.port(Direction::from_keyword(keyword).unwrap_or(Direction::Inout), Net::new(1, name));
    }
    for (index, child) in children.iter().enumerate() {
        module.body.add(Instance::new(identifier(child), format!("kerf_{index}")));
    }
    // The names are the user's, so a clash is for the reader to report.
    module.to_string()
}

/// The parameters and the ports that the instances name.
fn used_names<'a>(
    library: &'a Library,
    uses: &[(ModuleId, usize)],
) -> (IndexSet<&'a str>, IndexSet<&'a str>) {
    let (mut parameters, mut ports) = (IndexSet::new(), IndexSet::new());
    for group in uses.chunk_by(|first, second| first.0 == second.0) {
        let tokens = library.tokens(group[0].0);
        let is_member = |&at: &usize| tokens.kind(at) == Kind::Name && tokens.get(at - 1) == ".";
        for piece in &library.outline(group[0].0).pieces {
            let start = piece.tokens.start;
            let mut setting = start..start;
            if tokens.get(start) == "defparam" {
                setting = piece.tokens.clone();
            } else if group.binary_search_by_key(&start, |&(_, at)| at).is_ok() {
                setting.end = tokens.after_group(start + 2, piece.tokens.end)
                    * usize::from(tokens.get(start + 1) == "#");
                for at in connections(tokens, piece).into_iter().filter_map(|(port, _)| port) {
                    match tokens.get(at) {
                        "*" => ports.extend(tokens.names(library.outline(group[0].0).tokens.clone())),
                        _ => drop(ports.insert(tokens.name(at))),
                    }
                }
            }
            parameters.extend(setting.filter(is_member).map(|at| tokens.name(at)));
        }
    }
    (parameters, ports)
}
