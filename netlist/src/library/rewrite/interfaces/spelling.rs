//! The ports and the declarations that stand in for interfaces.

use std::ops::Range;

use indexmap::IndexSet;
use kerf_verilog::Direction;

use super::handles::interface_of;
use super::{BusPort, Lowering, Member};
use crate::library::rewrite::bus::{Bus, is_net};
use crate::syntax::declarator::{
    Declarator, Given, Instantiation, bind, declarators, header_lists, instantiations,
};
use crate::syntax::outline::{Outline, Part, Piece};
use crate::token::Kind;
use crate::token::keyword::identifier;

/// The genvar with which an array of interfaces is gone through.
const COUNTER: &str = "kerf_element";

impl<'a> Lowering<'a> {
    /// All that the module needs of `handle`, and whether that takes in the interface's logic.
    fn needs(&self, handle: &str) -> (IndexSet<&'a str>, bool) {
        let (bus, found) = (self.bus(handle), &self.handles[handle]);
        let named = self.usage.get(handle).map(|usage| usage.named.clone()).unwrap_or_default();
        let alone = bus.closure(&named, false);
        let has_logic = !found.is_port || alone.iter().any(|name| bus.driven.contains(name));
        (if has_logic { bus.closure(&named, true) } else { alone }, has_logic)
    }

    pub(super) fn ports(&self, outline: &Outline) -> Option<Vec<BusPort>> {
        let names = outline.ports(self.tokens).into_iter();
        names.filter(|name| self.handles.contains_key(name)).map(|name| self.port(name)).collect()
    }

    fn port(&self, name: &str) -> Option<BusPort> {
        let (bus, handle, (needed, _)) = (self.bus(name), &self.handles[name], self.needs(name));
        let tokens = bus.tokens;
        let listed = match handle.modport {
            Some(at) => Some(bus.modports.get(self.tokens.name(at))?),
            None => None,
        };
        let routines = bus.routines.iter().filter(|(name, _)| needed.contains(*name));
        let by_routines = routines.flat_map(|(_, item)| self.writes.of(tokens, &item.pieces[0]).0);
        let by_routines = Vec::from_iter(by_routines.map(|at| tokens.name(at)));
        let mut members = Vec::new();
        for (&own, declared) in &bus.members {
            let is_written =
                by_routines.contains(&own) || self.usage.get(name).is_some_and(|it| it.written.contains(own));
            let stated = listed.and_then(|listed| listed.get(own)).copied();
            let is_fed = declared.direction.is_some_and(|at| tokens.get(at) == "input");
            if bus.driven.contains(own) || stated.is_none() && !needed.contains(own) {
                (!is_written).then_some(())?;
                continue;
            }
            let direction = match stated {
                Some("inout") if is_written => return None,
                Some("output") if !is_fed => Direction::Output,
                _ if is_written && stated != Some("input") && !is_fed => Direction::Output,
                _ => Direction::Input,
            };
            members.push(Member {
                name: own.to_owned(),
                direction,
                is_fed,
                has_initial_value: declared.value.is_some(),
                has_named_type: declared.kind.clone().next().is_some_and(|at| tokens.kind(at) == Kind::Name),
            });
        }
        Some(BusPort {
            name: name.to_owned(),
            interface: bus.module,
            prefix: handle.prefix.clone(),
            is_array: !handle.dimensions.is_empty(),
            parameters: bus.parameters.iter().map(|it| tokens.name(it.name).to_owned()).collect(),
            ports: bus.ports.iter().map(|&port| port.to_owned()).collect(),
            members,
        })
    }

    /// What stands for the header, for the declaration of interface ports after it, or for instances of an interface.
    pub(super) fn declaration(&mut self, piece: &Piece, ports: &[BusPort]) -> Option<String> {
        let (tokens, all) = (self.tokens, piece.tokens.clone());
        let port = |at: usize| ports.iter().find(|port| port.name == tokens.name(at));
        match piece.part {
            Part::Header => {
                let [_, list] = header_lists(tokens, all.clone());
                let mut entries = Vec::new();
                for declared in declarators(tokens, list.clone()) {
                    let is_typed = interface_of(self.library, tokens, &declared).is_some();
                    match port(declared.name) {
                        Some(port) if is_typed => entries.extend(self.port_declarations(port)?),
                        Some(port) => entries.extend(
                            port.members.iter().map(|it| identifier(&(port.prefix.clone() + &it.name))),
                        ),
                        None => {
                            let direction = declared.direction.map_or("", |at| tokens.get(at));
                            let rest = self.spell(declared.kind)?
                                + &self.spell(declared.name..declared.tokens.end)?;
                            entries.push(format!("{direction} {rest}"));
                        }
                    }
                }
                Some(
                    self.spell(all.start..list.start)?
                        + &entries.join(", ")
                        + &self.spell(list.end..all.end)?,
                )
            }
            Part::Instance => {
                instantiations(tokens, all).iter().map(|instance| self.instance(instance)).collect()
            }
            _ => {
                let declared = declarators(tokens, all.start..all.end - 1).into_iter();
                let lists: Option<Vec<_>> =
                    declared.map(|it| self.port_declarations(port(it.name)?)).collect();
                Some(lists?.concat().into_iter().map(|entry| entry + "; ").collect())
            }
        }
    }

    fn port_declarations(&mut self, port: &BusPort) -> Option<Vec<String>> {
        let dimensions = self.spell(self.handles[&*port.name].dimensions.clone())?;
        let bus = self.bus(&port.name);
        let declare = |member: &Member| {
            let declared = &bus.members[&*member.name];
            let is_output = member.direction == Direction::Output;
            let text = net(bus, declared, &port.prefix, &dimensions, is_output);
            format!(
                "{} {}",
                member.direction.keyword(),
                if is_output { &text } else { text.strip_prefix("reg ").unwrap_or(&text) }
            )
        };
        Some(port.members.iter().map(declare).collect())
    }

    /// What the interface `port` adds at the end of the module. Its parameters come after the module's own.
    pub(super) fn port_contents(&mut self, port: &BusPort) -> Option<String> {
        let dimensions = self.handles[&*port.name].dimensions.clone();
        let defaults = vec![None; port.parameters.len()];
        self.contents(&port.name, "parameter", &defaults, dimensions, String::new())
    }

    fn instance(&mut self, instance: &Instantiation) -> Option<String> {
        let (tokens, name) = (self.tokens, self.tokens.name(instance.name));
        let (bus, prefix) = (self.bus(name), self.handles[name].prefix.clone());
        let parameters = Vec::from_iter(bus.parameters.iter().map(|it| bus.tokens.name(it.name)));
        let is_input =
            |port: &&str| bus.members[port].direction.is_some_and(|at| bus.tokens.get(at) == "input");
        let (ports, inputs) = (bus.ports.clone(), Vec::from_iter(bus.ports.iter().map(is_input)));
        let mut values = Vec::new();
        for given in bind(tokens, instance.parameters.clone(), &parameters)? {
            values.push(if let Given::Value(value) = given { Some(self.spell(value)?) } else { None });
        }
        let mut wiring = String::new();
        for ((port, is_input), given) in
            ports.iter().zip(inputs).zip(bind(tokens, instance.connections.clone(), &ports)?)
        {
            let value = match given {
                Given::Value(value) => self.spell(value)?,
                Given::Namesake => identifier(port),
                Given::Nothing => continue,
            };
            let own = identifier(&format!("{prefix}{port}"));
            wiring += &match (instance.dimensions.is_empty(), is_input) {
                (true, true) => format!("assign {own} = {value}; "),
                (true, false) => format!("assign {value} = {own}; "),
                // Each of an array could get a part of a wider value. `alias` is something that Kerf does not follow.
                (false, true) => format!(
                    "if ($bits({value}) == $bits({own}[{COUNTER}])) assign {own}[{COUNTER}] = {value}; else alias {own} = {own}; "
                ),
                (false, false) => return None,
            };
        }
        self.contents(name, "localparam", &values, instance.dimensions.clone(), wiring)
    }

    /// The parameters, types, inner members, routines and logic of `handle`.
    fn contents(
        &mut self,
        handle: &str,
        word: &str,
        values: &[Option<String>],
        dimensions: Range<usize>,
        wiring: String,
    ) -> Option<String> {
        let (bounds, counting) = (self.spell(dimensions.clone())?, self.counting(dimensions)?);
        let (bus, found, (needed, has_logic)) = (self.bus(handle), &self.handles[handle], self.needs(handle));
        let (spell, mut text) = (|range: Range<usize>| bus.spell(range, &found.prefix, ""), String::new());
        for (parameter, value) in bus.parameters.iter().zip(values) {
            let value = value
                .clone()
                .or_else(|| parameter.value.clone().map(spell))
                .map(|value| format!("= {value}"));
            let declared = spell(parameter.kind.clone()) + &spell(parameter.name..parameter.unpacked.end);
            text += &format!("{word} {declared}{};\n", value.unwrap_or_default());
        }
        text.extend(bus.constants.iter().map(|constant| spell(constant.clone()) + ";\n"));
        let index = if bounds.is_empty() { String::new() } else { format!("[{COUNTER}]") };
        let mut logic = wiring;
        for (name, member) in &bus.members {
            if !found.is_port || has_logic && bus.driven.contains(name) {
                let is_driven = is_net(bus.tokens, member);
                text += &(net(bus, member, &found.prefix, &bounds, !is_driven) + ";\n");
                let drive = |range: Range<usize>| {
                    format!("assign {};\n", bus.spell(member.name..range.end, &found.prefix, &index))
                };
                logic.extend(member.value.clone().filter(|_| is_driven).map(drive));
            }
        }
        for (_, routine) in bus.routines.iter().filter(|(name, _)| needed.contains(*name)) {
            let is_constant =
                !bus.tokens.names(routine.tokens.clone()).any(|name| bus.members.contains_key(name));
            (index.is_empty() || is_constant).then_some(())?;
            text += &(spell(routine.tokens.clone()) + "\n");
        }
        let items = bus.logic.iter().filter(|_| has_logic);
        logic.extend(items.map(|item| bus.spell(item.tokens.clone(), &found.prefix, &index) + "\n"));
        Some(if index.is_empty() || logic.is_empty() {
            text + &logic
        } else {
            format!("{text}{counting} begin {logic}end\n")
        })
    }

    /// The head of a generate loop over an array with one dimension.
    fn counting(&mut self, dimensions: Range<usize>) -> Option<String> {
        if dimensions.is_empty() {
            return Some(String::new());
        }
        (self.tokens.after_group(dimensions.start, dimensions.end) == dimensions.end).then_some(())?;
        let inside = dimensions.start + 1..dimensions.end - 1;
        let (low, limit) = match crate::syntax::colon(self.tokens, inside.clone()) {
            Some(colon) => {
                let (left, right) = (self.spell(inside.start..colon)?, self.spell(colon + 1..inside.end)?);
                let pick = |order| format!("(({left}) {order} ({right}) ? ({left}) : ({right}))");
                (pick("<"), pick(">") + " + 1")
            }
            None => ("0".to_owned(), format!("({})", self.spell(inside)?)),
        };
        Some(format!("for (genvar {COUNTER} = {low}; {COUNTER} < {limit}; {COUNTER} = {COUNTER} + 1)"))
    }
}

/// The declaration of `member`, with the `bounds` of its interface's array, and with its first value if `has_value`.
fn net(bus: &Bus, member: &Declarator, prefix: &str, bounds: &str, has_value: bool) -> String {
    let spell = |range: Range<usize>| bus.spell(range, prefix, "");
    let kind = spell(member.kind.clone());
    let word =
        if kind.is_empty() || kind.starts_with('[') || kind.starts_with("signed ") { "wire " } else { "" };
    let value = member.value.clone().filter(|_| has_value && !is_net(bus.tokens, member)).map(spell);
    let value =
        value.map(
            |value| if bounds.is_empty() { format!("= {value}") } else { format!("= '{{default: {value}}}") },
        );
    let name = spell(member.name..member.name + 1);
    format!("{word}{kind}{name}{bounds}{}{}", spell(member.unpacked.clone()), value.unwrap_or_default())
}
