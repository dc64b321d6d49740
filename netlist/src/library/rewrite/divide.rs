//! Sets aside what Kerf cannot follow in a module that it has to open. Each such part becomes a module of its own,
//! with the user's text as it is, and with a port for each net that it shares.

use std::collections::BTreeSet;
use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::items::Sort;
use super::parts::{Net, Survey};
use super::{Text, Writer};
use crate::library::duplicates::Definitions;
use crate::library::{Library, Module, ModuleId};
use crate::syntax::declarator::{Declarator, declarators, header_lists, is_resolved};
use crate::syntax::outline::{Outline, after_imports};
use crate::syntax::value::Overrides;
use crate::token::keyword::identifier;

/// The parameters that the top is given. Any other module may be given all of its own.
type Given<'a> = Option<&'a Overrides>;

struct Division<'a> {
    survey: Survey<'a>,
    parts: Vec<Vec<usize>>,
    /// The units in those.
    aside: FxHashSet<usize>,
}

/// A part that has been written.
struct Part<'a> {
    name: String,
    text: Text,
    /// Its first token in the whole module.
    at: usize,
    parameters: Vec<&'a str>,
    ports: Vec<&'a str>,
    /// Whether it holds an instance, or changes anything outside itself. What only prints or checks is left out, as glue of that kind is.
    is_synthesised: bool,
    /// The nets that nothing else knows of.
    own: Vec<&'a str>,
}

impl Library {
    /// Divides `module` so that what is left of it has none of the tokens `faults`, and says whether that could be done.
    /// With no faults, it is whole again.
    pub fn divide(&mut self, module: ModuleId, faults: &BTreeSet<usize>, given: Given) -> bool {
        let stale =
            Vec::from_iter((0..self.modules.len()).filter(|&part| self.modules[part].whole == Some(module)));
        self.by_name.retain(|_, definitions| !stale.contains(&definitions.chosen));
        let found = (!faults.is_empty()).then(|| self.divided(module, faults, given)).flatten();
        let (rest, parts) = found.unzip();
        let is_divided = rest.is_some();
        self.modules[module].change(|entry| (entry.divided, entry.plain) = (rest, None));
        for (name, text) in parts.into_iter().flatten() {
            let whole = &self.modules[module];
            let outline = Outline { tokens: 0..0, name: whole.outline.name, pieces: Vec::new() };
            let part =
                Module { divided: Some(text), whole: Some(module), ..Module::new(whole.source, outline) };
            self.by_name.insert(name, Definitions { chosen: self.modules.len(), ..Definitions::default() });
            self.modules.push(part);
        }
        is_divided
    }

    fn divided(
        &self,
        module: ModuleId,
        faults: &BTreeSet<usize>,
        given: Given,
    ) -> Option<(Text, Vec<(String, Text)>)> {
        let survey = Survey::new(self, module, faults)?;
        // An input that is left open gets its value from such a declaration.
        let (tokens, outline) = self.source_text(module);
        let is_pulled = |net: &Net| {
            net.direction.is_some_and(|at| tokens.get(at) == "input")
                && net.declarations.iter().any(|it| is_resolved(tokens.get(it.kind.start)))
        };
        (given.is_some() || !survey.nets.values().any(is_pulled)).then_some(())?;
        let parts = survey.parts(faults).filter(|parts| !parts.is_empty())?;
        let division = Division { aside: parts.iter().flatten().copied().collect(), survey, parts };
        let taken: FxHashSet<_> = tokens.names(outline.tokens.clone()).collect();
        let names = (1..).map(|number: usize| format!("{}_part{number}", tokens.name(outline.name)));
        let names = names.filter(|name| self.find(name).is_none() && !taken.contains(&**name));
        let written = division.parts.iter().zip(names).map(|(units, name)| division.part(units, name, given));
        let written: Vec<_> = written.collect::<Option<_>>()?;
        Some((
            division.rest(&written)?,
            written
                .into_iter()
                .filter(|part| part.is_synthesised)
                .map(|part| (part.name, part.text))
                .collect(),
        ))
    }
}

impl<'a> Division<'a> {
    /// Copies `range`, in which the module's own name no longer starts a hierarchical one.
    fn copy(&self, writer: &mut Writer, range: Range<usize>) {
        let mut start = range.start;
        for at in range.clone().filter(|&at| self.survey.is_own_name(at)) {
            writer.copy(start..if self.survey.tokens.is_local_name(at) { at } else { at - 2 });
            start = at + 2;
        }
        writer.copy(start..range.end);
    }

    fn part(&self, units: &[usize], name: String, given: Given) -> Option<Part<'a>> {
        let survey = &self.survey;
        let (tokens, header) = (survey.tokens, survey.outline.pieces[0].tokens.clone());
        let [listed, _] = header_lists(tokens, header.clone());
        let mut mentions = IndexSet::<_>::from_iter(
            units.iter().flat_map(|&unit| survey.units[unit].mentions.iter().copied()),
        );
        mentions.extend(tokens.names(listed.clone()));
        let writes: FxHashSet<_> = units.iter().flat_map(|&unit| &survey.units[unit].writes).collect();
        let others = (0..survey.units.len())
            .filter(|unit| units.binary_search(unit).is_err() && !survey.is_copied(*unit));
        let elsewhere: FxHashSet<_> = others.flat_map(|unit| &survey.units[unit].mentions).collect();
        let nets = survey.nets.iter().filter(|net| mentions.contains(net.0));
        let is_shared = |name: &&str| survey.nets[name].direction.is_some() || elsewhere.contains(name);
        let (ports, own): (Vec<_>, Vec<_>) = nets.map(|net| *net.0).partition(is_shared);

        let at = survey.units[units[0]].tokens.start;
        let mut writer = Writer::new(tokens, None);
        writer.mark(at);
        writer.say(&format!("module {}", identifier(&name)));
        writer.copy(
            survey.outline.name + 1..if listed.is_empty() {
                after_imports(tokens, header)
            } else {
                listed.end + 1
            },
        );
        writer.mark(at);
        writer.say(&format!(" ({});", Vec::from_iter(ports.iter().map(|port| identifier(port))).join(", ")));

        // Everything keeps its order, so that it is still declared before it is used.
        let mut parameters = declarators(tokens, listed.clone());
        let local = listed.clone().find(|&at| tokens.get(at) == "localparam");
        parameters.retain(|it| {
            local.is_none_or(|local| it.name < local || tokens.get(it.tokens.start) == "parameter")
        });
        let place = |name: &str| survey.nets[name].declarations.iter().map(|it| it.name).min().unwrap_or(0);
        let mut pending = Vec::from_iter(ports.iter().chain(&own).copied());
        pending.sort_by_key(|&name| std::cmp::Reverse(place(name)));
        let is_used = |unit: usize| mentions.iter().any(|name| survey.owners(name).contains(&unit));
        for (index, unit) in survey.units.iter().enumerate() {
            let Some(item) = unit.item.map(|item| &survey.items[item]) else { continue };
            let is_setting = matches!(item.word(tokens), "import" | "timeunit" | "timeprecision")
                && item.sort == Sort::Constant;
            if units.binary_search(&index).is_err()
                && !(survey.is_copied(index) && (is_setting || is_used(index)))
            {
                continue;
            }
            while let Some(net) = pending.pop_if(|net| place(net) < item.tokens.start && !is_setting) {
                self.declare(&mut writer, net, ports.contains(&net), writes.contains(&net));
            }
            let frame =
                if item.sort == Sort::Generate { ["\n  generate", "\n  endgenerate"] } else { ["", ""] };
            writer.say(frame[0]);
            self.copy(&mut writer, item.tokens.clone());
            writer.say(frame[1]);
            if item.word(tokens) == "parameter" && listed.is_empty() {
                parameters.extend(item.declarators(tokens));
            }
        }
        while let Some(net) = pending.pop() {
            self.declare(&mut writer, net, ports.contains(&net), writes.contains(&net));
        }
        writer.say("\nendmodule\n");
        let parameters = parameters
            .iter()
            .map(|it| tokens.name(it.name))
            .filter(|name| given.is_none_or(|given| given.iter().any(|it| it.0.as_deref() == Some(name))))
            .collect();
        let text = writer.finish()?;
        let is_driven = |port: &&str| {
            writes.contains(port) && survey.nets[port].direction.is_none_or(|at| tokens.get(at) != "input")
        };
        let reaches_out = |at: usize| {
            let name = tokens.name(at);
            let is_foreign = || {
                writes.contains(&name) && !survey.nets.contains_key(name) && survey.owners(name).is_empty()
            };
            matches!(name, "defparam" | "bind") || matches!(tokens.get(at + 1), "." | "::") && is_foreign()
        };
        let is_synthesised = ports.iter().any(is_driven)
            || text.outline.instances().next().is_some()
            || units.iter().flat_map(|&unit| survey.units[unit].tokens.clone()).any(reaches_out);
        Some(Part { name, text, is_synthesised, at, parameters, ports, own })
    }

    /// Declares the net `name` in a part.
    fn declare(&self, writer: &mut Writer, name: &str, is_port: bool, is_written: bool) {
        let (tokens, net) = (self.survey.tokens, &self.survey.nets[name]);
        let outer = net.direction.map(|at| tokens.get(at));
        let direction = match outer {
            _ if !is_port => "",
            Some("inout") => "inout",
            _ if is_written && outer != Some("input") => "output",
            _ => "input",
        };
        writer.say(&format!("\n  {direction}"));
        let Some(last) = net.declarations.last() else {
            return writer.say(&format!(" wire {};", identifier(name)));
        };
        // `output signed [7:0] q;` and `reg [7:0] q;` are one net.
        let first = &net.declarations[0];
        let is_signed = |net: &Declarator| net.kind.clone().any(|at| tokens.get(at) == "signed");
        let word = if last.kind.is_empty() { "" } else { tokens.get(last.kind.start) };
        let is_dropped = direction == "input"
            && (matches!(word, "reg" | "var") || is_resolved(word) || word.starts_with("supply"));
        let has_word = !matches!(word, "" | "[" | "signed");
        writer.say(if has_word && !is_dropped || word == "var" { "" } else { " wire" });
        writer.copy(last.kind.start..last.kind.start + usize::from(has_word && !is_dropped));
        writer.say(if is_signed(first) && !is_signed(last) { " signed" } else { "" });
        writer.copy(last.kind.start + usize::from(has_word)..last.kind.end);
        if last.kind.len() == 1 && matches!(word, "reg" | "wire" | "logic") && first.name != last.name {
            writer.copy(
                first.kind.clone().find(|&at| tokens.get(at) == "[").unwrap_or(first.kind.end)
                    ..first.kind.end,
            );
        }
        writer.copy(last.name..last.unpacked.end);
        if let Some(value) = last.value.clone().filter(|_| direction != "input") {
            writer.say(&if super::bus::is_net(tokens, last) {
                format!(";\n  assign {} =", identifier(name))
            } else {
                " =".to_owned()
            });
            self.copy(writer, value);
        }
        writer.say(";");
    }

    /// What is left of the module, with an instance of each of its `parts`.
    fn rest(&self, parts: &[Part]) -> Option<Text> {
        let survey = &self.survey;
        let (tokens, header) = (survey.tokens, survey.outline.pieces[0].tokens.clone());
        let gone = Vec::from_iter(self.aside.iter().map(|&unit| &survey.units[unit]));
        let values: FxHashSet<_> =
            gone.iter().filter(|unit| unit.item.is_none()).map(|unit| unit.tokens.start).collect();
        let items: FxHashSet<_> = gone.iter().filter_map(|unit| unit.item).collect();
        let own: FxHashSet<_> = parts.iter().flat_map(|part| &part.own).collect();
        let mut writer = Writer::new(tokens, None);
        let declare = |writer: &mut Writer, net: &Declarator| {
            writer.copy(net.direction.map_or(0..0, |at| at..at + 1));
            let is_resolved =
                !net.kind.is_empty() && is_resolved(tokens.get(net.kind.start)) && values.contains(&net.name);
            writer.say(if is_resolved { " wire" } else { "" });
            writer.copy(net.kind.start + usize::from(is_resolved)..net.kind.end);
            let has_value = net.value.as_ref().is_some_and(|value| !values.contains(&value.start));
            writer.copy(net.name..if has_value { net.tokens.end } else { net.unpacked.end });
        };

        let [_, list] = header_lists(tokens, header.clone());
        let mut copied = header.start;
        for port in
            declarators(tokens, list).iter().filter(|port| values.iter().any(|at| port.tokens.contains(at)))
        {
            writer.copy(copied..port.tokens.start);
            declare(&mut writer, port);
            copied = port.tokens.end;
        }
        writer.copy(copied..header.end);
        for (_, item) in survey.items.iter().enumerate().filter(|item| !items.contains(&item.0)) {
            let nets = if item.sort == Sort::Declaration { item.declarators(tokens) } else { Vec::new() };
            let is_changed = |net: &Declarator| {
                own.contains(&tokens.name(net.name)) || values.iter().any(|at| net.tokens.contains(at))
            };
            if !nets.iter().any(is_changed) {
                self.copy(&mut writer, item.tokens.clone());
                continue;
            }
            for net in nets.iter().filter(|net| !own.contains(&tokens.name(net.name))) {
                declare(&mut writer, net);
                writer.say(";");
            }
        }
        for part in parts.iter().filter(|part| part.is_synthesised) {
            let named = |names: &[&str]| {
                Vec::from_iter(names.iter().map(|name| format!(".{0}({0})", identifier(name)))).join(", ")
            };
            let parameters = if part.parameters.is_empty() {
                String::new()
            } else {
                format!("#({})", named(&part.parameters))
            };
            writer.mark(part.at);
            writer.say(&format!("\n{0} {parameters} {0} ({1});", identifier(&part.name), named(&part.ports)));
        }
        writer.say("\nendmodule\n");
        writer.finish()
    }
}
