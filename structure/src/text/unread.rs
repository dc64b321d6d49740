//! Finds the inputs that a module never reads. Across a cut, those are driven with 0.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::{DIRECTIONS, NET_TYPES};
use super::{Text, Unit};

const GATES: [&str; 8] = ["and", "nand", "or", "nor", "xor", "xnor", "buf", "not"];

pub(crate) struct Unread<'a> {
    text: &'a Text,
    /// By module.
    known: FxHashMap<&'a str, Ports<'a>>,
}

#[derive(Default)]
struct Ports<'a> {
    in_order: Vec<&'a str>,
    outputs: FxHashSet<&'a str>,
    unread: FxHashSet<&'a str>,
}

/// The names in one module.
#[derive(Default)]
struct Flow<'a> {
    directions: FxHashMap<&'a str, &'a str>,
    /// For each net, the tokens of its continuous assignments.
    sources: FxHashMap<&'a str, Vec<Range<usize>>>,
    /// The tokens whose names count as read: all that are in no assignment and no declaration.
    read: Vec<Range<usize>>,
}

impl<'a> Unread<'a> {
    pub fn new(text: &'a Text) -> Self {
        Self { text, known: FxHashMap::default() }
    }

    /// Whether the input `port` of `module` leads to no output, no process and no instance that reads it.
    pub fn is_unread(&mut self, module: &str, port: &str) -> bool {
        self.ports(module).is_some_and(|ports| ports.unread.contains(port))
    }

    fn ports(&mut self, module: &str) -> Option<&Ports<'a>> {
        let unit = self.text.unit(module)?;
        if !self.known.contains_key(module) {
            // A module that contains itself finds this, and so reads all.
            self.known.insert(&unit.name, Ports::default());
            let ports = self.follow(unit);
            self.known.insert(&unit.name, ports);
        }
        self.known.get(module)
    }

    fn follow(&mut self, unit: &Unit) -> Ports<'a> {
        let Flow { directions, mut sources, mut read } = self.scan(unit);
        let with = |wanted: &str| -> FxHashSet<_> {
            directions.iter().filter(|port| *port.1 == wanted).map(|port| *port.0).collect()
        };
        let (outputs, mut unread) = (with("output"), with("input"));
        // A stub has its logic elsewhere.
        if read.is_empty() && sources.values().flatten().all(Range::is_empty) && !outputs.is_empty() {
            unread.clear();
        }
        read.extend(outputs.iter().chain(&with("inout")).filter_map(|name| sources.remove(name)).flatten());
        while let Some(tokens) = read.pop() {
            for name in tokens.map(|at| self.text.name(at)) {
                unread.remove(name);
                read.extend(sources.remove(name).unwrap_or_default());
            }
        }
        let in_order =
            self.text.declared(self.text.head(unit).0[1].clone()).iter().map(|port| port.name).collect();
        Ports { in_order, outputs, unread }
    }

    fn scan(&mut self, unit: &Unit) -> Flow<'a> {
        let (text, mut flow) = (self.text, Flow::default());
        let ([_, ports], mut at) = text.head(unit);
        flow.directions.extend(text.declared(ports).iter().map(|port| (port.name, port.direction)));
        while at + 1 < unit.tokens.end {
            let (word, statement) = (text.word(at), || at..text.find(";", at..unit.tokens.end));
            at = match word {
                "function" | "task" => {
                    let end = text.find(&format!("end{word}"), at..unit.tokens.end);
                    flow.read.push(at..end);
                    end
                }
                "parameter" | "localparam" => statement().end,
                "assign" => {
                    for part in text.split(",", at + 1..statement().end) {
                        flow.assign(text, part.start..text.find("=", part.clone()), part);
                    }
                    statement().end
                }
                _ if GATES.contains(&word) && text.word(at - 1) == ";" => {
                    let first = text.find("(", statement()) + 1;
                    flow.assign(text, first..text.find(",", first..statement().end), statement());
                    statement().end
                }
                _ if DIRECTIONS.contains(&word) || NET_TYPES.contains(&word) => {
                    for net in text.declared(statement()) {
                        flow.directions
                            .extend((!net.direction.is_empty()).then_some((net.name, net.direction)));
                        flow.sources.entry(net.name).or_default().push(net.value);
                    }
                    statement().end
                }
                _ if text.begins_instance(at) && text.unit(text.name(at)).is_some() => {
                    self.add_instance(&mut flow, statement());
                    statement().end
                }
                _ => {
                    flow.read.extend(text.is_name(at).then_some(at..at + 1));
                    at
                }
            } + 1;
        }
        flow
    }

    fn add_instance(&mut self, flow: &mut Flow<'a>, statement: Range<usize>) {
        let text = self.text;
        let Some(child) = self.ports(text.name(statement.start)) else { return };
        let mut at = statement.start;
        while at < statement.end {
            let next = text.after_group(at);
            let is_list = text.word(at) == "(" && text.word(at - 1) != "#";
            let connections = if is_list { text.split(",", at + 1..next - 1) } else { Vec::new() };
            for (place, tokens) in connections.into_iter().enumerate() {
                let (port, value) = match (text.word(tokens.start), text.word(tokens.start + 1)) {
                    // It connects names that stand nowhere, so none is known to be unread.
                    (".", "*") => ("", text.unit_around(at)),
                    (".", _) => (
                        text.name(tokens.start + 1),
                        tokens.start + 1 + usize::from(tokens.len() > 2)..tokens.end,
                    ),
                    _ => (child.in_order.get(place).copied().unwrap_or_default(), tokens),
                };
                flow.read
                    .extend((!child.unread.contains(port) && !child.outputs.contains(port)).then_some(value));
            }
            at = next;
        }
    }
}

impl<'a> Flow<'a> {
    /// Has each name of `target` follow the names of `tokens`.
    fn assign(&mut self, text: &'a Text, target: Range<usize>, tokens: Range<usize>) {
        for at in target.filter(|&at| text.is_name(at)) {
            self.sources.entry(text.name(at)).or_default().push(tokens.clone());
        }
    }
}

impl Text {
    fn unit_around(&self, at: usize) -> Range<usize> {
        self.units[self.units.partition_point(|unit| unit.tokens.start <= at) - 1].tokens.clone()
    }
}
