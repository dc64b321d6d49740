//! From Yosys's cells to a [`Circuit`], following the wires back from the ports.

mod memory;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::cells::{Cell, Module, Wire};
use crate::circuit::{Circuit, Function, Node, Observed, Signal};
use crate::operators::Operation;
use crate::task::{Port, Protocol, Task};
use memory::Contents;

/// A circuit with more nodes than this is beyond the budget.
const MAX_NODES: usize = 1_000_000;

const BLACK_BOX: &str = "it has a black box";

/// How much of a unit becomes gates.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Detail {
    /// The widest operand of an operator that does.
    pub bits: usize,
    /// The words of the largest memory that does.
    pub words: usize,
}

/// Why a unit has no circuit.
type Lowered<T> = Result<T, String>;

struct Lowering<'a> {
    circuit: Circuit,
    detail: Detail,
    cells: Vec<&'a Cell>,
    has_black_box: bool,
    clock: Option<Wire>,
    double_clock: Option<Wire>,
    /// The clocks that single ports have, each with what is high in the cycles in which it has no edge.
    pauses: FxHashMap<Wire, Signal>,
    /// The cell that drives each wire, and the wire's place in that cell's output. None if several do.
    drivers: FxHashMap<Wire, Option<(usize, usize)>>,
    initial: FxHashMap<Wire, bool>,
    /// None while it is being worked out.
    signals: FxHashMap<Wire, Option<Signal>>,
    /// With a double clock, a cycle has two halves. `signals` is for the one that is being lowered, and this for the other.
    other_half: FxHashMap<Wire, Option<Signal>>,
    is_first_half: bool,
    /// The register that drives each wire.
    registers: FxHashMap<Wire, usize>,
    contents: FxHashMap<usize, Contents>,
    /// The registers, each with its input and its clock's pause, and the memories, whose next values are still to be lowered.
    open_registers: Vec<(usize, Wire, Signal)>,
    open_memories: Vec<usize>,
}

pub(crate) fn lower(module: &Module, task: &Task, detail: Detail) -> Lowered<Circuit> {
    let mut lowering = Lowering::new(module, task, detail);
    for (n, port) in task.ports.iter().enumerate() {
        let mut read = |name: &str| lowering.vector(module.port(&format!("{name}{n}")));
        let (moves, breaks) = (read("moves")?[0], read("breaks")?[0]);
        let observed = match port.is_input {
            true => {
                Observed { moves, breaks, waits: Signal::ZERO, withdraws: Signal::ZERO, data: Vec::new() }
            }
            false => Observed {
                moves,
                breaks,
                waits: read("waits")?[0],
                withdraws: read("withdraws")?[0],
                data: read("data")?[..port.width].to_vec(),
            },
        };
        lowering.circuit.ports.push(observed);
    }
    loop {
        if let Some((register, input, pause)) = lowering.open_registers.pop() {
            let (kept, taken) = (lowering.circuit.registers[register].output, lowering.signal(input)?);
            lowering.circuit.registers[register].next = lowering.circuit.mux(pause, kept, taken);
        } else if let Some(cell) = lowering.open_memories.pop() {
            lowering.write_ports(cell)?;
        } else {
            // A receiver of credits holds a FIFO, whose words are equal in two runs only one by one. Elsewhere the
            // addresses would cost gates for nothing.
            let takes_credited =
                |port: &Port| matches!(port.protocol, Protocol::Credit { is_return: false, .. });
            if !task.ports.iter().any(takes_credited) {
                lowering.circuit.selects.clear();
            }
            lowering.circuit.apply_reset(task.has_run);
            return Ok(lowering.circuit);
        }
    }
}

impl<'a> Lowering<'a> {
    fn new(module: &'a Module, task: &Task, detail: Detail) -> Self {
        let cells: Vec<_> = module.cells.values().collect();
        let mut drivers = FxHashMap::default();
        for (index, cell) in cells.iter().enumerate() {
            for (_, wires) in cell.connections.iter().filter(|(port, _)| cell.may_drive(port)) {
                for (place, &wire) in wires.iter().enumerate() {
                    drivers.entry(wire).and_modify(|known| *known = None).or_insert(Some((index, place)));
                }
            }
        }
        let (mut circuit, mut signals) = (Circuit::new(), FxHashMap::default());
        let mut inputs = |name: &str, node: &dyn Fn(usize, Wire) -> Node| {
            for (bit, &wire) in module.port(name).iter().enumerate() {
                signals.insert(wire, Some(circuit.add(node(bit, wire))));
            }
        };
        let noise = |_, wire| Node::Noise(if let Wire::Net(net) = wire { net as usize } else { 0 });
        inputs("reset", &|_, _| Node::Reset);
        inputs("steady", &|bit, _| Node::Steady(bit));
        inputs("noise", &noise);
        for port in 0..task.ports.len() {
            inputs(&format!("go{port}"), &|_, _| Node::Go(port));
            inputs(&format!("word{port}"), &|bit, _| Node::Word { port, bit });
            inputs(&format!("noise{port}"), &noise);
            inputs(&format!("pause{port}"), &|_, _| Node::Go(task.ports.len() + port));
        }
        let pause = |port| {
            let [clock, pause] = ["clk", "pause"].map(|name| module.port(&format!("{name}{port}")).first());
            Some((*clock?, signals[pause?]?))
        };
        Self {
            pauses: (0..task.ports.len()).filter_map(pause).collect(),
            circuit,
            detail,
            has_black_box: cells
                .iter()
                .any(|cell| !cell.kind.starts_with(['$']) && !cell.kind.starts_with("kerf_")),
            cells,
            clock: module.port("clk").first().copied(),
            double_clock: module.port("clk2x").first().copied(),
            other_half: signals.clone(),
            is_first_half: false,
            registers: FxHashMap::default(),
            drivers,
            initial: module.initial_values().collect(),
            signals,
            contents: FxHashMap::default(),
            open_registers: Vec::new(),
            open_memories: Vec::new(),
        }
    }

    fn vector(&mut self, wires: &[Wire]) -> Lowered<Vec<Signal>> {
        wires.iter().map(|&wire| self.signal(wire)).collect()
    }

    /// An `x`, and a wire that nothing drives, count as 0.
    fn signal(&mut self, wire: Wire) -> Lowered<Signal> {
        if let Wire::Constant(digit) = wire {
            return Ok(Signal::constant(digit == '1'));
        }
        if let Some(&known) = self.signals.get(&wire) {
            return known.ok_or_else(|| "it has a combinational loop".to_owned());
        }
        if Some(wire) == self.clock || Some(wire) == self.double_clock || self.pauses.contains_key(&wire) {
            return Err("it uses its clock as data".to_owned());
        }
        if self.circuit.nodes.len() > MAX_NODES {
            return Err("it is too large".to_owned());
        }
        let Some(&driver) = self.drivers.get(&wire) else { return Ok(Signal::ZERO) };
        let (cell, place) = driver.ok_or(if self.has_black_box {
            BLACK_BOX
        } else {
            "one of its nets has several drivers"
        })?;
        self.signals.insert(wire, None);
        let signal = self.output(cell, place, wire)?;
        self.signals.insert(wire, Some(signal));
        Ok(signal)
    }

    /// Bit `place` of an operand that is extended to the width of the cell's result.
    fn operand(&mut self, cell: &Cell, port: &str, place: usize) -> Lowered<Signal> {
        let wires = cell.port(port);
        let is_signed = cell.number("A_SIGNED") == 1 && (port == "A" || cell.number("B_SIGNED") == 1);
        let fill = wires.last().filter(|_| is_signed);
        wires.get(place).or(fill).map_or(Ok(Signal::ZERO), |&wire| self.signal(wire))
    }

    /// What is high in the cycles in which `clock` has no edge.
    fn pause_of(&self, clock: Wire, is_rising: bool) -> Lowered<Signal> {
        let pause =
            if Some(clock) == self.clock { Some(Signal::ZERO) } else { self.pauses.get(&clock).copied() };
        pause
            .filter(|_| is_rising)
            .ok_or_else(|| "it has registers on another clock, or on the falling edge".to_owned())
    }

    /// Bit `place` of the register `cell`, which drives `wire`. Ports and next values are those of a cycle's second half,
    /// in which a register on the double clock has what its input was in the first.
    fn register(&mut self, cell: &Cell, place: usize, wire: Wire) -> Lowered<Signal> {
        let (input, is_rising) = (cell.port("D")[place], cell.number("CLK_POLARITY") == 1);
        let is_double = is_rising && self.double_clock.is_some_and(|clock| cell.port("CLK") == [clock]);
        let pause = match (cell.port("CLK"), is_double) {
            ([clock], false) => self.pause_of(*clock, is_rising)?,
            _ => Signal::ZERO,
        };
        if is_double && !self.is_first_half {
            self.swap_halves();
            let sampled = self.signal(input);
            self.swap_halves();
            return sampled;
        }
        let register = *self.registers.entry(wire).or_insert_with(|| {
            let register = self.circuit.add_register(self.initial.get(&wire).copied());
            self.open_registers.push((register, input, pause));
            register
        });
        Ok(self.circuit.registers[register].output)
    }

    fn swap_halves(&mut self) {
        std::mem::swap(&mut self.signals, &mut self.other_half);
        self.is_first_half = !self.is_first_half;
    }

    /// Cells that work bit by bit are lowered so, since one bit of a vector may depend on another.
    fn output(&mut self, index: usize, place: usize, wire: Wire) -> Lowered<Signal> {
        let cell = self.cells[index];
        match &*cell.kind {
            "$dff" | "$ff" => self.register(cell, place, wire),
            kind @ ("$pos" | "$not") => Ok(self.operand(cell, "A", place)?.inverted_if(kind == "$not")),
            kind @ ("$and" | "$or" | "$xor" | "$xnor") => {
                let (a, b) = (self.operand(cell, "A", place)?, self.operand(cell, "B", place)?);
                Ok(match kind {
                    "$and" => self.circuit.and(a, b),
                    "$or" => self.circuit.or(a, b),
                    _ => self.circuit.xor(a, b).inverted_if(kind == "$xnor"),
                })
            }
            "$mux" | "$pmux" => {
                let mut chosen = self.signal(cell.port("A")[place])?;
                for (&select, arm) in cell.port("S").iter().zip(cell.port("B").chunks(cell.port("A").len())) {
                    let (select, arm) = (self.signal(select)?, self.signal(arm[place])?);
                    chosen = self.circuit.mux(select, arm, chosen);
                }
                Ok(chosen)
            }
            "$mem_v2" => {
                let width = cell.number("WIDTH");
                let word = self.read_port(index, place / width)?;
                self.settle(&cell.port("RD_DATA")[place - place % width..], &word);
                Ok(word[place % width])
            }
            _ => {
                let (port, result) = self.operator(cell)?;
                self.settle(cell.port(port), &result);
                Ok(result[place])
            }
        }
    }

    fn settle(&mut self, wires: &[Wire], signals: &[Signal]) {
        self.signals.extend(wires.iter().zip(signals).map(|(&wire, &signal)| (wire, Some(signal))));
    }

    /// The name of the cell's output, and its signals.
    fn operator(&mut self, cell: &Cell) -> Lowered<(&'static str, Vec<Signal>)> {
        if cell.kind.starts_with("kerf_") {
            let inputs = cell.connections.iter().filter(|(port, _)| *port != "result");
            let arguments = self.vector(&inputs.flat_map(|(_, wires)| wires).copied().collect::<Vec<_>>())?;
            let function = Function::Named(format!("{} {:?}", cell.kind, cell.parameters));
            return Ok(("result", self.circuit.apply(function, arguments, cell.port("result").len())));
        }
        if !cell.kind.starts_with('$') || cell.kind.starts_with("$paramod") {
            return Err(BLACK_BOX.to_owned());
        }
        let unknown = || format!("it has a cell that the prover does not know, {}", cell.kind);
        let (a, b) = (self.vector(cell.port("A"))?, self.vector(cell.port("B"))?);
        let wires = || cell.port("A").iter().chain(cell.port("B")).copied();
        let is_exact = self.is_enumerated(wires()) || self.is_flags(cell);
        let widest = if is_exact { usize::MAX } else { self.detail.bits };
        Ok(("Y", Operation { cell, a, b, widest }.lower(&mut self.circuit).ok_or_else(unknown)?))
    }

    /// Whether `cell` gathers the outcomes of tests, as the arms of a `case` do.
    fn is_flags(&self, cell: &Cell) -> bool {
        let is_flag = |wire| match self.drivers.get(wire) {
            Some(Some((driver, _))) => self.cells[*driver].port("Y").len() == 1,
            _ => false,
        };
        cell.kind.starts_with("$reduce") && cell.port("A").iter().all(is_flag)
    }

    /// Whether `wires` only ever hold constants that are chosen among, as the state of a state machine does.
    fn is_enumerated(&self, wires: impl Iterator<Item = Wire>) -> bool {
        let (mut pending, mut seen): (Vec<_>, _) = (wires.collect(), FxHashSet::default());
        while let Some(wire) = pending.pop() {
            if matches!(wire, Wire::Constant(_)) || !seen.insert(wire) {
                continue;
            }
            let Some(&Some((cell, place))) = self.drivers.get(&wire) else { return false };
            let cell = self.cells[cell];
            match &*cell.kind {
                "$dff" => pending.push(cell.port("D")[place]),
                "$mux" | "$pmux" => {
                    pending.push(cell.port("A")[place]);
                    pending.extend(cell.port("B").chunks(cell.port("A").len()).map(|arm| arm[place]));
                }
                _ => return false,
            }
        }
        true
    }
}
