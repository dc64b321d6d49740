//! Lowers the items of a module.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::ast::{
    Argument, Declaration, Expr, Gate, GenerateBlock, Instance, Item, Module, Spanned, Statement,
};
use super::declaration::{declarations, dimension, spanned};
use super::expr::{expression, mentioned};
use super::outline::{after_assertion, after_imports, header_end, is_gate};
use super::procedure;
use super::tree::{Node, Tag};
use crate::token::{Kind, Tokens};

struct Lowering<'a> {
    tokens: &'a Tokens,
    /// How many processes write each name, with its declaration's initial value as one.
    writers: FxHashMap<&'a str, usize>,
}

pub(super) fn module(tokens: &Tokens, root: &Node) -> Module {
    let mut writers = FxHashMap::default();
    for process in [Tag::Always, Tag::Initial].into_iter().flat_map(|tag| root.below(tag)) {
        let mut names: Vec<_> =
            procedure::targets(tokens, process).into_iter().map(|at| tokens.name(at)).collect();
        names.sort_unstable();
        names.dedup();
        names.into_iter().for_each(|name| *writers.entry(name).or_default() += 1);
    }
    let lowering = Lowering { tokens, writers };

    let header_end = header_end(tokens, root.tokens.clone());
    let (packages, items) = (
        mentioned(tokens, root.tokens.clone()),
        imports(tokens, root.tokens.start..after_imports(tokens, root.tokens.clone())),
    );
    let mut module = Module { ports: Vec::new(), packages, items };
    let mut previous: Option<Declaration> = None;
    for node in &root.children {
        let at = node.tokens.start;
        match node.tag {
            Tag::PortName if node.tokens.len() == 1 => module.ports.push(tokens.name(at).to_owned()),
            Tag::PortName if node.tokens.is_empty() => {}
            Tag::PortName => module.ports.push(String::new()),
            Tag::Declaration if at < header_end => {
                let ports = declarations(tokens, node, previous.as_ref());
                previous = ports.last().cloned();
                module.ports.extend(ports.iter().map(|port| port.name.clone()));
                module.items.extend(ports.into_iter().map(Item::Net));
            }
            Tag::Item => module.items.extend(lowering.item(node)),
            _ => module.items.extend(lowering.contents(node).into_iter().flatten()),
        }
    }
    module
}

/// An item that is no process.
pub(super) fn lone_item(tokens: &Tokens, node: &Node) -> Vec<Item> {
    Lowering { tokens, writers: FxHashMap::default() }.item(node)
}

fn gate_operator(word: &str) -> Option<&'static str> {
    Some(match word {
        "and" | "buf" => "&",
        "nand" | "not" => "~&",
        "or" => "|",
        "nor" => "~|",
        "xor" => "^",
        "xnor" => "~^",
        _ => return None,
    })
}

/// What the item is called that starts with `word`, if it is of a kind that Kerf does not follow.
fn unfollowed(word: &str) -> Option<&'static str> {
    Some(match word {
        "task" => "a task",
        "class" => "a class",
        "virtual" => "a virtual interface or class",
        "covergroup" => "a covergroup",
        "checker" => "a checker",
        "clocking" | "default" | "global" => "a clocking block or a default",
        "alias" => "an alias",
        "bind" => "a `bind`",
        "let" => "a `let`",
        "nettype" => "a net type",
        "pullup" | "pulldown" => "a pull-up or pull-down",
        _ if is_gate(word) && gate_operator(word).is_none() => "a tristate gate or a switch",
        _ => return None,
    })
}

fn has_strength(tokens: &Tokens, at: usize) -> bool {
    tokens.get(at + 1) == "(" && tokens.kind(at + 2) == Kind::Keyword
}

fn imports(tokens: &Tokens, range: Range<usize>) -> Vec<Item> {
    let import = |at: usize| Item::Import {
        package: tokens.name(at - 1).to_owned(),
        name: (tokens.get(at + 1) != "*").then(|| tokens.name(at + 1).to_owned()),
    };
    range.filter(|&at| tokens.get(at) == "::").map(import).collect()
}

impl Lowering<'_> {
    fn item(&self, node: &Node) -> Vec<Item> {
        let at = node.tokens.start;
        let first = self.tokens.get(at);
        let unsupported = |what| vec![Item::Unsupported { at, what }];
        match first {
            // Synthesis leaves assertions out.
            _ if after_assertion(self.tokens, at, node.tokens.end) == Some(node.tokens.end) => Vec::new(),
            "property" | "sequence" | "specify" | "final" | "timeunit" | "timeprecision" | "modport" => {
                Vec::new()
            }
            _ if let Some(operator) = gate_operator(first)
                && !node.children.is_empty()
                && !has_strength(self.tokens, at) =>
            {
                self.gates(operator, node).unwrap_or_else(|| unsupported("this form of gate"))
            }
            _ if let Some(what) = unfollowed(first) => unsupported(what),
            _ if (first == "assign" || is_gate(first)) && has_strength(self.tokens, at) => {
                unsupported("a drive strength")
            }
            _ if node.children.is_empty() && node.tokens.len() > 1 && self.is_logic(at) => {
                vec![Item::Skipped(node.tokens.clone())]
            }
            ";" | "genvar" => Vec::new(),
            "typedef" => match node.first(Tag::Declaration) {
                Some(declared) => {
                    declarations(self.tokens, declared, None).into_iter().map(Item::Typedef).collect()
                }
                None => unsupported("this kind of type"),
            },
            "import" if self.tokens.kind(at + 1) == Kind::Name => imports(self.tokens, node.tokens.clone()),
            "import" => unsupported("a function that is imported from C"),
            _ if first.starts_with('$') => Vec::new(),
            _ => {
                let parts: Option<Vec<_>> = node.children.iter().map(|child| self.contents(child)).collect();
                match parts.filter(|parts| !parts.is_empty()) {
                    Some(parts) => parts.into_iter().flatten().collect(),
                    None if self.tokens.kind(at) == Kind::Name && self.tokens.get(at + 1) == "(" => {
                        unsupported("a primitive or an instance without a name")
                    }
                    None => unsupported("this construct"),
                }
            }
        }
    }

    /// Gates with one output each, unless they form an array.
    fn gates(&self, operator: &'static str, node: &Node) -> Option<Vec<Item>> {
        let tokens = self.tokens;
        let has_one_input = matches!(tokens.get(node.tokens.start), "buf" | "not");
        let gate = |output: &Node| {
            let open = output.tokens.start - 1;
            let inputs = output.tokens.end + 1..tokens.after_group(open, node.tokens.end) - 1;
            let parts: Vec<_> =
                tokens.split(inputs.clone()).into_iter().map(|input| expression(tokens, input)).collect();
            let is_plain =
                tokens.get(open) == "(" && !parts.is_empty() && (parts.len() == 1 || !has_one_input);
            let (output, inputs) = (
                spanned(tokens, output.tokens.clone()),
                Spanned { expr: Expr::Concat(parts), tokens: inputs },
            );
            is_plain.then_some(Item::Gate(Gate { operator, output, inputs }))
        };
        node.first(Tag::Target).filter(|_| node.first(Tag::Unpacked).is_none())?;
        node.all(Tag::Target).map(gate).collect()
    }

    /// Whether the item at `at` is of a kind that the parser may have been spared.
    fn is_logic(&self, at: usize) -> bool {
        !matches!(self.tokens.get(at), "genvar" | "typedef" | "import")
            && self.tokens.kind(at) == Kind::Keyword
    }

    fn contents(&self, node: &Node) -> Option<Vec<Item>> {
        let tokens = self.tokens;
        let at = node.tokens.start;
        let sides = |node: &Node| {
            let (target, value) = (node.first(Tag::Target)?, node.all(Tag::Expression).last()?);
            Some((spanned(tokens, target.tokens.clone()), spanned(tokens, value.tokens.clone())))
        };
        Some(match node.tag {
            Tag::Item => self.item(node),
            Tag::Parameters => {
                let overridable = tokens.get(at) != "localparam";
                let own = declarations(tokens, node, None).into_iter();
                let nested = node.all(Tag::Parameters).filter_map(|inner| self.contents(inner)).flatten();
                own.map(|declaration| Item::Parameter { declaration, overridable }).chain(nested).collect()
            }
            Tag::Declaration => {
                declarations(tokens, node, None).into_iter().flat_map(|net| self.net(net)).collect()
            }
            Tag::Assigns => {
                let assigns = node.all(Tag::Assignment).map(sides);
                assigns
                    .map(|sides| sides.map(|(target, value)| Item::Assign { target, value }))
                    .collect::<Option<_>>()?
            }
            Tag::Defparam => sides(node).map(|(target, value)| vec![Item::Defparam { target, value }])?,
            Tag::Always => vec![procedure::always(tokens, node, |name| self.writers.get(name) != Some(&1))],
            Tag::Initial => procedure::initial(tokens, node),
            Tag::Function => vec![Item::Function(procedure::function(tokens, node)?)],
            Tag::Instances => {
                node.all(Tag::Instance).map(|one| Item::Instance(self.instance(node, one))).collect()
            }
            Tag::GenerateIf | Tag::Case => {
                let arms = procedure::arms(tokens, node, Tag::GenerateBlock).into_iter();
                vec![Item::Choose {
                    at,
                    arms: arms.map(|(condition, block)| (condition, self.block(block))).collect(),
                }]
            }
            Tag::GenerateFor => {
                let mut assignments =
                    node.all(Tag::Assignment).map(|part| procedure::assignment(tokens, part));
                let Statement::Assign(Expr::Name(variable), start) = assignments.next()? else { return None };
                let condition = expression(tokens, node.first(Tag::Expression)?.tokens.clone());
                let body = self.block(node.first(Tag::GenerateBlock)?);
                vec![Item::For { at, variable, start, condition, step: assignments.next()?, body }]
            }
            _ => return None,
        })
    }

    /// A net's value is a continuous assignment; a variable's is its value at power-on.
    fn net(&self, mut net: Declaration) -> Vec<Item> {
        let kind = self.tokens.get(net.start);
        if kind.starts_with("supply") {
            net.value = Some(Spanned { expr: Expr::Fill(kind == "supply1"), tokens: net.at..net.at });
        }
        let is_two_state =
            |at| matches!(self.tokens.get(at), "bit" | "byte" | "shortint" | "int" | "longint");
        if net.value.is_none() && net.unpacked.is_empty() && (net.start..net.at).any(is_two_state) {
            net.value = Some(Spanned { expr: Expr::Fill(false), tokens: net.at..net.at });
        }
        let is_wire = matches!(kind, "wire" | "tri" | "uwire" | "supply0" | "supply1");
        if is_wire && self.tokens.get(net.start + 1) == "(" {
            return vec![Item::Unsupported { at: net.start, what: "a drive strength" }];
        }
        let target = spanned(self.tokens, net.at..net.at + 1);
        let assign = net.value.take_if(|_| is_wire).map(|value| Item::Assign { target, value });
        [Item::Net(net)].into_iter().chain(assign).collect()
    }

    fn block(&self, node: &Node) -> GenerateBlock {
        let tokens = self.tokens;
        let at = node.tokens.start;
        let label = match (tokens.get(at), tokens.get(at + 1), tokens.get(at + 2)) {
            ("begin", ":", _) => Some(tokens.name(at + 2)),
            (_, ":", "begin") => Some(tokens.name(at)),
            _ => None,
        };
        GenerateBlock {
            label: label.map(String::from),
            items: node.all(Tag::Item).flat_map(|item| self.item(item)).collect(),
        }
    }

    fn instance(&self, statement: &Node, node: &Node) -> Instance {
        let tokens = self.tokens;
        let argument = |node: &Node| {
            let at = node.tokens.start;
            let name =
                (!node.tokens.is_empty() && tokens.get(at) == ".").then(|| tokens.name(at + 1).to_owned());
            // `.port` is short for `.port(port)`.
            let implied = (name.is_some() && node.tokens.len() == 2).then(|| at + 1..at + 2);
            let value = node.first(Tag::Expression).map(|value| value.tokens.clone()).or(implied);
            Argument {
                name,
                at: at.max(statement.tokens.start),
                value: value.map(|value| spanned(tokens, value)),
            }
        };
        let (wildcards, mut connections): (Vec<_>, Vec<_>) = node
            .all(Tag::Connection)
            .map(argument)
            .partition(|connection| connection.name.as_deref() == Some("*"));
        // The parser reads `()` as one empty connection.
        connections.pop_if(|last| last.name.is_none() && last.value.is_none());
        Instance {
            module: statement.tokens.start,
            name: tokens.name(node.tokens.start).to_owned(),
            at: node.tokens.start,
            parameters: statement.all(Tag::Override).map(argument).collect(),
            connections,
            wildcard: !wildcards.is_empty(),
            dimensions: node.all(Tag::Unpacked).map(|bounds| dimension(tokens, &bounds.tokens)).collect(),
        }
    }
}
