//! A module with each interface written out: `bus.data` becomes `bus_data`, and an interface port a port for each member.
//!
//! A module that is kept whole keeps its own text on the FPGA, where it gets an interface of its own for each such port.
//! So where it uses what an interface's logic drives, its plain text has a copy of that logic too.

mod handles;
mod spelling;

use std::ops::Range;

use indexmap::IndexSet;
use kerf_verilog::Direction;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Plain;
use super::bus::Bus;
use super::writes::Writes;
use crate::library::{Library, ModuleId};
use crate::syntax::declarator::{Given, bind, instantiations};
use crate::syntax::outline::{Part, Piece};
use crate::token::keyword::identifier;
use crate::token::{Kind, Tokens};
pub(super) use handles::generic_ports;
use handles::{Generic, Handle, handles, reference};

/// A port that is an interface, or an array of them.
#[derive(Clone, Debug)]
pub(crate) struct BusPort {
    pub name: String,
    pub interface: ModuleId,
    /// What the plain text has before the names of its members and parameters.
    pub prefix: String,
    pub is_array: bool,
    pub parameters: Vec<String>,
    /// The interface's own ports.
    pub ports: Vec<String>,
    /// Those that the plain text has a port for.
    pub members: Vec<Member>,
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub name: String,
    pub direction: Direction,
    /// Whether it is an input port of the interface itself.
    pub is_fed: bool,
    pub has_initial_value: bool,
    pub has_named_type: bool,
}

/// What a module does with one of its interfaces.
#[derive(Default)]
struct Usage<'a> {
    named: IndexSet<&'a str>,
    written: FxHashSet<&'a str>,
}

struct Lowering<'a> {
    library: &'a Library,
    tokens: &'a Tokens,
    writes: Writes<'a>,
    handles: FxHashMap<&'a str, Handle>,
    buses: FxHashMap<ModuleId, Bus<'a>>,
    usage: FxHashMap<&'a str, Usage<'a>>,
    /// The labels of its generate blocks.
    labels: FxHashSet<&'a str>,
    /// The first tokens of what the piece at hand may write.
    targets: FxHashSet<usize>,
}

/// It is `None` if `module` has no interface, or does something with one that plain ports cannot.
pub(super) fn lower(library: &Library, module: ModuleId, generic: &Generic) -> Option<Plain> {
    let (tokens, outline) = library.written(module);
    let handles = handles(library, module, generic)
        .filter(|handles| !handles.is_empty() && !library.is_interface(module))?;
    let users = handles.values().map(|handle| handle.interface).chain([module]);
    let writes = Writes::new(library, users.map(|user| library.source_of(user)));
    let bus = |handle: &Handle| Some((handle.interface, Bus::new(library, handle.interface, &writes)?));
    let buses = handles.values().map(bus).collect::<Option<_>>()?;
    let labels = outline.pieces.iter().filter(|piece| tokens.get(piece.tokens.start) == "begin");
    let labels = labels.map(|piece| tokens.name(piece.tokens.end - 1)).collect();
    let (usage, targets) = Default::default();
    let mut lowering = Lowering { library, tokens, writes, handles, buses, usage, labels, targets };
    lowering.choose_prefixes(outline.tokens.clone());

    // What the ports and the interfaces' instances become depends on what all the rest does with them.
    let mut body = Vec::new();
    for piece in &outline.pieces {
        lowering.targets = FxHashSet::from_iter(lowering.writes.of(tokens, piece).0);
        if lowering.declares(piece) {
            lowering.note_uses(piece);
            body.push(None);
        } else {
            body.push(Some(lowering.piece(piece)?));
        }
    }
    let ports = lowering.ports(outline)?;
    let mut writer = library.writer(module);
    for (index, (piece, text)) in outline.pieces.iter().zip(body).enumerate() {
        let text = match text {
            Some(text) => text,
            None => lowering.declaration(piece, &ports)?,
        };
        let before = tokens.get(outline.pieces[index.saturating_sub(1)].tokens.start);
        let is_alone =
            piece.part == Part::Instance && matches!(before, "if" | "for" | "else" | ":" | "default");
        writer.mark(piece.tokens.start);
        writer.say(&format!("\n{}", if is_alone { "begin " } else { "" }));
        writer.say(&tokens.attributes(piece.tokens.start));
        writer.say(&text);
        writer.say(if is_alone { " end" } else { "" });
    }
    writer.mark(outline.name);
    for port in &ports {
        writer.say(&format!("\n{}", lowering.port_contents(port)?));
    }
    writer.say("\nendmodule\n");
    Some(Plain { text: writer.finish()?, paths: lowering.paths(), ports, has_no_interfaces: true })
}

impl<'a> Lowering<'a> {
    /// Gives each handle a prefix with which none of its names is taken.
    fn choose_prefixes(&mut self, all: Range<usize>) {
        let mut taken: FxHashSet<_> = self.tokens.names(all).map(str::to_owned).collect();
        let mut names = Vec::from_iter(self.handles.keys().copied());
        names.sort_unstable();
        for name in names {
            let Some(handle) = self.handles.get_mut(name) else { continue };
            let own = &self.buses[&handle.interface].names;
            handle.prefix = format!("{name}_");
            while own.iter().any(|own| taken.contains(&format!("{}{own}", handle.prefix))) {
                handle.prefix += "if_";
            }
            taken.extend(own.iter().map(|own| format!("{}{own}", handle.prefix)));
        }
    }

    fn bus(&self, handle: &str) -> &Bus<'a> {
        &self.buses[&self.handles[handle].interface]
    }

    /// Whether `piece` is the header, or declares an interface.
    fn declares(&self, piece: &Piece) -> bool {
        piece.part == Part::Header
            || self.handles.values().any(|handle| handle.pieces.contains(&piece.tokens.start))
    }

    /// Notes the members that a declaration names, as in the width of a port.
    fn note_uses(&mut self, piece: &Piece) {
        for at in piece.tokens.clone().filter(|&at| self.tokens.is_local_name(at)) {
            if self.handles.contains_key(self.tokens.name(at))
                && self.tokens.get(self.tokens.after_selections(at + 1, piece.tokens.end)) == "."
            {
                self.member(at, piece.tokens.end, at);
            }
        }
    }

    fn piece(&mut self, piece: &Piece) -> Option<String> {
        let (library, tokens, all) = (self.library, self.tokens, piece.tokens.clone());
        let child = library.find(tokens.name(all.start)).filter(|_| piece.part == Part::Instance);
        let Some(child) = child.filter(|&child| !library.bus_ports(child).is_empty()) else {
            return self.spell(all);
        };
        let (inner, outline) = library.written(child);
        let (names, mut text) = (outline.ports(inner), String::new());
        for instance in instantiations(tokens, all.clone()) {
            let (mut connections, mut late) = (Vec::new(), String::new());
            for (&name, given) in names.iter().zip(bind(tokens, instance.connections, &names)?) {
                let Some(port) = library.bus_ports(child).iter().find(|port| port.name == name) else {
                    let value = match given {
                        Given::Value(value) => self.spell(value)?,
                        Given::Namesake => identifier(name),
                        Given::Nothing => continue,
                    };
                    connections.push(format!(".{}({value})", identifier(name)));
                    continue;
                };
                let (path, handle, index) = reference(tokens, &given, name)?;
                let (&handle, found) =
                    self.handles.get_key_value(handle).filter(|found| found.1.interface == port.interface)?;
                let prefix = found.prefix.clone();
                let (path, index) = (self.spell(path)?, self.spell(index)?);
                let pair =
                    |own: &str| [&port.prefix, &prefix].map(|prefix| identifier(&format!("{prefix}{own}")));
                for member in &port.members {
                    let [theirs, ours] = pair(&member.name);
                    connections.push(format!(".{theirs}({path}{ours}{index})"));
                    let name = *self.bus(handle).members.get_key_value(&*member.name)?.0;
                    self.note(handle, name, member.direction != Direction::Input);
                }
                for [theirs, ours] in port.parameters.iter().map(|name| pair(name)) {
                    late += &format!(" defparam {} .{theirs} = {path}{ours};", tokens.get(instance.name));
                }
            }
            let parameters = self.spell(instance.parameters)?;
            let parameters = if parameters.is_empty() { parameters } else { format!("#({parameters})") };
            let name = self.spell(instance.name..instance.dimensions.end)?;
            text +=
                &format!("{} {parameters} {name} ({});{late}", tokens.get(all.start), connections.join(", "));
        }
        Some(text)
    }

    fn note(&mut self, handle: &'a str, name: &'a str, is_written: bool) {
        let usage = self.usage.entry(handle).or_default();
        usage.named.insert(name);
        usage.written.extend(is_written.then_some(name));
    }

    /// The tokens `range`, with each member of an interface under its flat name.
    fn spell(&mut self, range: Range<usize>) -> Option<String> {
        let (tokens, mut text, mut at, mut root) = (self.tokens, String::new(), range.start, range.start);
        while at < range.end {
            root = if tokens.is_local_name(at) && self.labels.contains(tokens.name(at)) { at } else { root };
            let is_in_block = || {
                root < at
                    && self.labels.contains(tokens.name(root))
                    && tokens.after_reference(root, range.end) > at
            };
            let is_handle = tokens.kind(at) == Kind::Name && self.handles.contains_key(tokens.name(at));
            if is_handle && (tokens.is_local_name(at) || is_in_block()) {
                let (flat, next) =
                    self.member(at, range.end, if tokens.is_local_name(at) { at } else { root })?;
                (text, at) = (text + &flat + " ", next);
            } else {
                text = text + tokens.get(at) + if tokens.get(at) == "'" { "" } else { " " };
                at += 1;
            }
        }
        Some(text)
    }

    /// The flat name for the handle at `at` and the member after it, and the index after both. The reference starts at `root`.
    fn member(&mut self, at: usize, end: usize, root: usize) -> Option<(String, usize)> {
        let (tokens, handle) = (self.tokens, self.tokens.name(at));
        let index = at + 1..tokens.after_selections(at + 1, end);
        let mut dot = index.end;
        if tokens.get(dot) == "." && self.bus(handle).modports.contains_key(tokens.name(dot + 1)) {
            dot += 2;
        }
        let name = tokens.name(dot + 1);
        let bus = self.bus(handle);
        (tokens.get(dot) == "." && dot + 1 < end && bus.names.contains(name)).then_some(())?;
        let (is_member, is_routine) = (bus.members.contains_key(name), bus.routines.contains_key(name));
        (index.is_empty() || !is_routine).then_some(())?;
        self.note(handle, name, self.targets.contains(&root));
        let index = if is_member { self.spell(index)? } else { String::new() };
        Some((identifier(&format!("{}{name}", self.handles[handle].prefix)) + &index, dot + 2))
    }

    /// Verilator 5.006 follows no hierarchical name through an interface port.
    fn paths(&self) -> FxHashMap<String, Option<String>> {
        let members = self.handles.iter().flat_map(|(&name, handle)| {
            self.bus(name).names.iter().map(move |own| {
                let path = format!("{}.{}", identifier(name), identifier(own));
                (
                    format!("{}{own}", handle.prefix),
                    (handle.dimensions.is_empty() && !handle.is_port).then_some(path),
                )
            })
        });
        members.collect()
    }
}
