//! Reads the RTLIL text that Yosys writes.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::Peekable;
use std::str::{Lines, SplitAsciiWhitespace};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::process::Values;
use super::{
    Bit, Circuit, Direction, Driver, Instance, MEMORY, Module, Operator, REGISTER, Role, Wire, drive,
};
use crate::{Finding, Result};

/// Processes are read by recursion, and each `else if` is one level deeper.
const STACK_BYTES: usize = 128 << 20;

/// A bit of a `case` label that matches anything.
pub(super) const ANY: Bit = Bit(3);

pub(super) type Words<'a> = Peekable<SplitAsciiWhitespace<'a>>;

pub(super) struct Memory<'a> {
    /// Stands for the memory at the input of each of its read ports.
    pub node: Bit,
    shape: &'a str,
    /// The inputs of each initialiser, with a number that gives their order.
    pub first_words: Vec<(u64, Vec<Bit>)>,
    /// The inputs of the write ports of each process, by its name.
    pub writes: BTreeMap<&'a str, Vec<Bit>>,
}

/// One module being read.
pub(super) struct Reader<'a, 'b> {
    pub lines: &'b mut Peekable<Lines<'a>>,
    pub module: Module,
    wires: FxHashMap<&'a str, usize>,
    pub memories: FxHashMap<&'a str, Memory<'a>>,
    /// The first value of each variable that has one.
    pub initial: Vec<(Bit, Bit)>,
    /// Open between processes.
    pub values: Values,
    /// That of the last `src` attribute.
    place: Arc<str>,
}

pub(super) fn unexpected(what: &str) -> Finding {
    Finding::Unknown(format!("Yosys wrote `{what:.80}`, which this version of Kerf does not read"))
}

impl Circuit {
    /// `root` has the top as its only instance. The modules `blocks` and `cells` are stubs.
    pub fn read(
        rtlil: &str,
        root: &str,
        blocks: &BTreeSet<String>,
        cells: &BTreeSet<String>,
    ) -> Result<Self> {
        let mut modules = std::thread::scope(|scope| {
            let reading = std::thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, || read_modules(rtlil));
            reading?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })?;
        for module in modules.values_mut() {
            for (names, role) in [(blocks, Role::Block), (cells, Role::Cell)] {
                module.role = if names.contains(&module.name) { role } else { module.role };
            }
        }
        let top = modules.get(&format!("\\{root}")).and_then(|root| root.instances.first());
        let top = top.map(|top| top.module.clone()).filter(|top| modules.contains_key(top));
        Ok(Self { top: top.ok_or_else(|| Finding::Unknown("Yosys finds no top".to_owned()))?, modules })
    }
}

fn read_modules(rtlil: &str) -> Result<FxHashMap<String, Module>> {
    let (mut lines, mut modules) = (rtlil.lines().peekable(), FxHashMap::default());
    while let Some(line) = lines.next() {
        let Some(derived) = line.strip_prefix("module ") else { continue };
        let module = Module {
            name: derived.split('\\').nth(1).unwrap_or_default().to_owned(),
            derived_name: derived.to_owned(),
            drivers: vec![Driver::None; 2],
            ..Module::default()
        };
        let (wires, memories, initial, values) = Default::default();
        let reader = Reader { lines: &mut lines, module, wires, memories, initial, values, place: "".into() };
        modules.insert(derived.to_owned(), reader.read()?);
    }
    Ok(modules)
}

/// The name and the value in what follows the keyword of a `parameter`.
fn parameter(rest: &str) -> (&str, &str) {
    let named = rest.split_once('\\').map_or(rest, |parts| parts.1);
    named.split_once(' ').unwrap_or((named, ""))
}

impl<'a> Reader<'a, '_> {
    /// The keyword of the next line and the rest of it, without taking it. Attributes are passed over.
    pub fn peek(&mut self) -> (&'a str, &'a str) {
        while let Some(&line) = self.lines.peek() {
            let (keyword, rest) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
            if keyword != "attribute" {
                return (keyword, rest);
            }
            if let Some(source) = rest.strip_prefix("\\src \"") {
                let (file, position) =
                    source.split('|').next().and_then(|it| it.rsplit_once(':')).unwrap_or_default();
                self.place =
                    format!("{file}:{}", position.split(['.', '"']).next().unwrap_or_default()).into();
            }
            self.lines.next();
        }
        ("end", "")
    }

    pub fn next(&mut self) -> (&'a str, &'a str) {
        let line = self.peek();
        self.lines.next();
        line
    }

    fn read(mut self) -> Result<Module> {
        loop {
            match self.next() {
                ("parameter", rest) => {
                    let (name, value) = parameter(rest);
                    self.module.parameters.push((name.to_owned(), value.to_owned()));
                }
                ("wire", rest) => self.add_wire(rest),
                ("memory", rest) => {
                    let (shape, name) = rest.rsplit_once(' ').unwrap_or(("", rest));
                    self.begin_logic();
                    let node = self.module.add(Driver::None);
                    self.memories.insert(
                        name,
                        Memory { node, shape, first_words: Vec::new(), writes: BTreeMap::new() },
                    );
                }
                ("cell", rest) => self.add_cell(rest)?,
                ("process", name) => {
                    self.begin_logic();
                    self.add_process(name)?;
                }
                ("connect", rest) => {
                    for (target, value) in self.assignment(rest)? {
                        drive(&mut self.module.drivers, target, Driver::Wire(value));
                    }
                }
                ("end", _) => return Ok(self.finish()),
                (keyword, _) => return Err(unexpected(keyword)),
            }
        }
    }

    fn finish(mut self) -> Module {
        for (_, Memory { node, shape, mut first_words, writes }) in std::mem::take(&mut self.memories) {
            first_words.sort_by_key(|words| words.0);
            let first_words = first_words.into_iter().flat_map(|words| words.1).collect();
            let writers = writes.into_values().map(|inputs| ("write to a memory", inputs));
            let mut parts = Vec::new();
            for (kind, inputs) in writers.chain([("initialiser of a memory", first_words)]) {
                parts.push(self.module.add(Driver::None));
                self.add_operator(kind.into(), inputs, &parts[parts.len() - 1..]);
            }
            self.add_operator(format!("{MEMORY} {shape}").into(), parts, &[node]);
        }
        let module = &mut self.module;
        for (variable, value) in self.initial.into_iter().rev() {
            match module.drivers[variable.node()] {
                Driver::None => module.drivers[variable.node()] = Driver::Wire(value),
                Driver::Operator { index, .. } => {
                    let Operator { kind, inputs } = &mut module.operators[index as usize];
                    if &**kind == REGISTER && inputs[1] == Bit::OPEN {
                        inputs[1] = value;
                    }
                }
                _ => {}
            }
        }
        self.module
    }

    fn add_wire(&mut self, declaration: &'a str) {
        let (mut words, mut width, mut direction, mut name) = (declaration.split(' '), 1, None, "");
        while let Some(word) = words.next() {
            match word {
                "width" => width = words.next().and_then(|width| width.parse().ok()).unwrap_or_default(),
                "input" => direction = Some(Direction::Input),
                "output" => direction = Some(Direction::Output),
                "inout" => direction = Some(Direction::Inout),
                _ => name = word,
            }
        }
        let (module, declared) = (&mut self.module, name.strip_prefix('\\').unwrap_or_default().to_owned());
        let nodes = module.drivers.len()..module.drivers.len() + width;
        module.drivers.resize(nodes.end, Driver::None);
        self.wires.insert(name, module.wires.len());
        module.ports.extend(direction.map(|_| (declared.clone(), module.wires.len())));
        module.wires.push(Wire { name: declared, nodes, direction, place: self.place.clone() });
    }

    /// Gives the nodes that are added from now on the place of the last `src` attribute.
    fn begin_logic(&mut self) {
        let first = self.module.drivers.len();
        let wire =
            Wire { name: String::new(), nodes: first..first, direction: None, place: self.place.clone() };
        self.module.wires.push(wire);
    }

    fn add_cell(&mut self, head: &'a str) -> Result<()> {
        let (kind, name) = head.split_once(' ').ok_or_else(|| unexpected(head))?;
        let (mut parameters, mut connections) = (Vec::new(), Vec::new());
        self.begin_logic();
        loop {
            match self.next() {
                ("parameter", rest) => parameters.push(parameter(rest)),
                ("connect", rest) => {
                    let mut words = rest.split_ascii_whitespace().peekable();
                    let port = words.next().unwrap_or_default().trim_start_matches('\\');
                    connections.push((port, self.signal(&mut words)?));
                }
                _ => break,
            }
        }
        if kind.starts_with('$') && !kind.contains('\\') {
            return self.add_primitive(kind, &parameters, connections);
        }
        self.module.instances.push(Instance {
            name: name.trim_start_matches('\\').to_owned(),
            module: kind.to_owned(),
            connections: connections.into_iter().map(|(port, bits)| (port.to_owned(), bits)).collect(),
            place: self.place.clone(),
        });
        Ok(())
    }

    /// Each bit of the first signal in `text`, with that of the second.
    pub fn assignment(&self, text: &str) -> Result<impl Iterator<Item = (Bit, Bit)> + use<>> {
        let mut words = text.split_ascii_whitespace().peekable();
        Ok(self.signal(&mut words)?.into_iter().zip(self.signal(&mut words)?))
    }

    /// The bits of the signal that `words` begin with, the lowest first.
    pub fn signal(&self, words: &mut Words) -> Result<Vec<Bit>> {
        let word = words.next().unwrap_or_default();
        if word == "{" {
            let mut parts = Vec::new();
            while words.next_if_eq(&"}").is_none() {
                parts.push(self.signal(words)?);
            }
            return Ok(parts.into_iter().rev().flatten().collect());
        }
        let Some(&wire) = self.wires.get(word) else { return constant(word).ok_or_else(|| unexpected(word)) };
        let mut nodes = self.module.wires[wire].nodes.clone();
        if let Some(select) = words.next_if(|word| word.starts_with('[')) {
            let bounds = select.trim_matches(['[', ']']);
            let (high, low) = bounds.split_once(':').unwrap_or((bounds, bounds));
            let (high, low) = high
                .parse::<usize>()
                .ok()
                .zip(low.parse::<usize>().ok())
                .ok_or_else(|| unexpected(select))?;
            nodes = nodes.start + low..nodes.start + high + 1;
        }
        Ok(nodes.map(Bit::of).collect())
    }
}

fn constant(word: &str) -> Option<Vec<Bit>> {
    let Some((width, digits)) = word.split_once('\'') else {
        let value: i64 = word.parse().ok()?;
        return Some((0..32).map(|place| Bit::LOW.inverted_if(value >> place & 1 == 1)).collect());
    };
    let bit = |digit| match digit {
        b'0' => Bit::LOW,
        b'1' => Bit::HIGH,
        b'-' => ANY,
        _ => Bit::OPEN,
    };
    let mut bits = Vec::from_iter(digits.trim_start_matches('s').bytes().rev().map(bit));
    bits.resize(
        width.parse().ok()?,
        bits.last().copied().filter(|&last| last != Bit::HIGH).unwrap_or(Bit::LOW),
    );
    Some(bits)
}
