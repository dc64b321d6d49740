//! The names by which a module knows interfaces: its ports and its instances.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::library::{Library, ModuleId};
use crate::syntax::declarator::{Declarator, Given, bind, declarators, header_lists, instantiations};
use crate::syntax::outline::Part;
use crate::token::{Kind, Tokens};

/// The interface of each port that is declared as `interface`, unless its instances disagree.
pub(in crate::library::rewrite) type Generic = FxHashMap<(ModuleId, String), Option<ModuleId>>;

pub(super) struct Handle {
    pub interface: ModuleId,
    pub is_port: bool,
    /// The token that names its modport.
    pub modport: Option<usize>,
    pub dimensions: Range<usize>,
    /// The first token of each statement that declares it.
    pub pieces: Vec<usize>,
    pub prefix: String,
}

/// Whether `declared` is of an interface, and of which if it says so.
pub(super) fn interface_of(
    library: &Library,
    tokens: &Tokens,
    declared: &Declarator,
) -> Option<Option<ModuleId>> {
    let first = declared.kind.clone().next()?;
    match tokens.get(first) {
        "interface" => Some(None),
        _ => library.find(tokens.name(first)).filter(|&found| library.is_interface(found)).map(Some),
    }
}

/// It is `None` if an interface is not known, or one name stands for two.
pub(super) fn handles<'a>(
    library: &'a Library,
    module: ModuleId,
    generic: &Generic,
) -> Option<FxHashMap<&'a str, Handle>> {
    let (tokens, outline) = library.written(module);
    let mut found: FxHashMap<_, Handle> = FxHashMap::default();
    let mut add = |name: usize, interface, modport, dimensions, piece: Option<usize>, is_port| {
        let new =
            Handle { interface, is_port, modport, dimensions, pieces: Vec::new(), prefix: String::new() };
        let handle = found.entry(tokens.name(name)).or_insert(new);
        handle.pieces.extend(piece);
        (handle.interface == interface && handle.is_port == is_port).then_some(())
    };
    let ports = outline.ports(tokens);
    for piece in &outline.pieces {
        let (all, start) = (piece.tokens.clone(), piece.tokens.start);
        let named = library.find(tokens.name(start)).filter(|&found| library.is_interface(found));
        let list = match (piece.part, named) {
            (Part::Header, _) => header_lists(tokens, all)[1].clone(),
            (Part::Instance, Some(interface)) => {
                for instance in instantiations(tokens, all) {
                    add(instance.name, interface, None, instance.dimensions, Some(start), false)?;
                }
                continue;
            }
            (Part::Other, _) if named.is_some() || tokens.get(start) == "interface" => start..all.end - 1,
            _ => continue,
        };
        for port in declarators(tokens, list) {
            let Some(stated) = interface_of(library, tokens, &port) else { continue };
            ports.contains(&tokens.name(port.name)).then_some(())?;
            let interface =
                stated.or_else(|| *generic.get(&(module, tokens.name(port.name).to_owned()))?)?;
            let modport = (port.kind.len() == 3).then(|| port.kind.end - 1);
            add(port.name, interface, modport, port.unpacked, Some(start), true)?;
        }
    }
    Some(found)
}

/// What is given to the interface port `port`: the path to its generate block, its handle, and its indices.
pub(super) fn reference<'a>(
    tokens: &'a Tokens,
    given: &Given,
    port: &'a str,
) -> Option<(Range<usize>, &'a str, Range<usize>)> {
    let Given::Value(value) = given else { return (*given == Given::Namesake).then_some((0..0, port, 0..0)) };
    let step =
        |&at: &usize| Some(tokens.after_selections(at + 1, value.end) + 1).filter(|&next| next < value.end);
    let names = Vec::from_iter(std::iter::successors(Some(value.start), step));
    let is_path = names
        .iter()
        .all(|&at| tokens.kind(at) == Kind::Name && (at == value.start || tokens.get(at - 1) == "."));
    let is_label = |name: usize| {
        let mut labels =
            (2..tokens.len()).filter(|&at| tokens.get(at - 1) == ":" && tokens.get(at - 2) == "begin");
        labels.any(|at| tokens.name(at) == tokens.name(name))
    };
    let handle = names
        .iter()
        .position(|&at| names.len() == 1 || !is_label(at))
        .filter(|&index| is_path && index + 2 >= names.len())?;
    let at = names[handle];
    Some((value.start..at, tokens.name(at), at + 1..tokens.after_selections(at + 1, value.end)))
}

/// `order` lists children first.
pub(in crate::library::rewrite) fn generic_ports(library: &Library, order: &[ModuleId]) -> Generic {
    let mut generic = Generic::default();
    for &module in order.iter().rev() {
        let (tokens, outline) = library.written(module);
        let Some(handles) = handles(library, module, &generic).filter(|handles| !handles.is_empty()) else {
            continue;
        };
        for piece in outline.instances() {
            let Some(child) = library.find(tokens.name(piece.tokens.start)) else { continue };
            let (inner, outline) = library.written(child);
            if !outline.tokens.clone().skip(1).any(|at| inner.get(at) == "interface") {
                continue;
            }
            let ports = outline.ports(inner);
            for instance in instantiations(tokens, piece.tokens.clone()) {
                for (port, given) in
                    ports.iter().zip(bind(tokens, instance.connections, &ports).unwrap_or_default())
                {
                    if let Some(handle) =
                        reference(tokens, &given, port).and_then(|found| handles.get(found.1))
                    {
                        let known =
                            generic.entry((child, (*port).to_owned())).or_insert(Some(handle.interface));
                        known.take_if(|known| *known != handle.interface);
                    }
                }
            }
        }
    }
    generic
}
