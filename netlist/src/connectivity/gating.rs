//! Whether an input resets registers or holds them still, anywhere below a module.

use kerf_verilog::Direction;
use rustc_hash::FxHashSet;

use super::bdd::{FALSE, Function};
use super::logic::Logic;
use super::{Driver, Graph, SignalId, Width};
use crate::library::{Library, ModuleId};

/// What an input does to the registers of one module.
#[derive(Default)]
pub(super) struct Gating {
    /// The levels at which it alone sets some to a constant.
    pub resets: Vec<bool>,
    /// Whether some register can only keep its value, or be reset, while it is at one level.
    pub holds_any: bool,
    /// Whether one that is declared without a range can, as a generator declares those that control it.
    pub holds_control: bool,
    /// The outputs that are low while it is at one level.
    pub closes: Vec<SignalId>,
    /// The ports of instances that it reaches as a bit or as itself, each with whether inverted, if it is a copy.
    pub onward: Vec<(ModuleId, String, Option<bool>)>,
}

impl Graph {
    fn is_set_to_constant(&self, driver: &Driver) -> bool {
        driver.is_clocked() && self.values_of(driver).all(|value| self.signals[value].is_constant)
    }

    /// Whether `driver` stands under one `if` alone and assigns a constant, as a reset does.
    fn is_like_reset(&self, driver: &Driver) -> bool {
        let guard = driver.guard.and_then(|guard| self.signals[guard].guard.as_ref());
        guard.is_some_and(|guard| guard.outer.is_none()) && self.is_set_to_constant(driver)
    }

    /// The bits and guards that follow from `port`, through logic and through registers that only delay it. Then
    /// the other registers that those bear on.
    fn spread(&self, port: SignalId) -> [FxHashSet<SignalId>; 2] {
        let (mut pending, mut reached, mut registers) =
            (vec![port], FxHashSet::default(), FxHashSet::default());
        let mut words = Vec::new();
        while let Some(signal) = pending.pop() {
            if !reached.insert(signal) {
                continue;
            }
            for driver in self.readers(signal) {
                let target = driver.target;
                let is_delay = driver.guard.is_none()
                    && self.assignments(target).count() == 1
                    && self.values_of(driver).all(|value| value == signal || self.signals[value].is_constant);
                if self.is_bit(target) && (!driver.is_clocked() || is_delay) {
                    pending.push(target);
                } else if driver.is_clocked() {
                    registers.insert(target);
                } else if self.is_bit(signal) {
                    words.push(target);
                }
            }
        }
        // A multiplexer may stand before a register.
        let fed = words.into_iter().flat_map(|word| self.readers(word)).filter(|driver| driver.is_clocked());
        registers.extend(fed.map(|driver| driver.target));
        [reached, registers]
    }
}

/// What `port` does in `module` itself. Of a port of several bits, each bit that is selected alone is asked about.
pub(super) fn gating(library: &Library, module: ModuleId, port: &str) -> Gating {
    let (graph, tokens, mut found) = (library.graph(module), library.tokens(module), Gating::default());
    let Some(port) = graph.find(port) else { return found };
    let ([mut reached, registers], mut logic) = (graph.spread(port), Logic::new(graph, tokens));
    let is_selected = |driver: &Driver| graph.selects_from(tokens, driver, port);
    if !graph.is_bit(port) && !graph.readers(port).any(is_selected) {
        reached.retain(|&signal| signal == port);
    }
    logic.followed.extend(&reached);
    logic.transparent.extend(reached.iter().filter(|&&signal| graph.is_register(signal)));

    let level = graph.is_bit(port).then(|| logic.signal(port));
    let copy_of = |logic: &mut Logic, function: Function| {
        level
            .and_then(|level| [level, logic.bdd.not(level)].iter().position(|&copy| copy == function))
            .map(|place| place == 1)
    };
    for &register in registers.iter().filter(|_| level.is_some() || reached.len() > 1) {
        let mut works = logic.changes(register);
        for driver in graph.assignments(register).filter(|driver| graph.is_like_reset(driver)) {
            let guard = logic.guard(driver.guard);
            found.resets.extend(copy_of(&mut logic, guard).map(|is_inverted| !is_inverted));
            works = logic.bdd.without(works, guard);
        }
        if is_closed_by(&mut logic, works, port) {
            found.holds_any = true;
            found.holds_control |= graph.signals[register].width == Width::Scalar;
        }
    }
    for &signal in &reached {
        if graph.is_output(signal) {
            let function = logic.signal(signal);
            found.closes.extend(is_closed_by(&mut logic, function, port).then_some(signal));
        }
        for connection in graph.connections_of(signal) {
            let Some(child) = graph.children[connection.child].module else { continue };
            if graph.direction(library, connection) != Direction::Output {
                let function = logic.test(connection.value.clone());
                found.onward.push((child, connection.port.clone(), copy_of(&mut logic, function)));
            }
        }
    }
    found.holds_any |= logic.is_exhausted();
    found
}

/// Whether `function` can be true, but not while some bit of `port` is at one level.
fn is_closed_by(logic: &mut Logic, function: Function, port: SignalId) -> bool {
    let bits = if logic.graph.is_bit(port) { vec![logic.signal(port)] } else { logic.selections_of(port) };
    let mut cases = bits.into_iter().flat_map(|bit| [(bit, false), (bit, true)]);
    function != FALSE && cases.any(|(bit, level)| logic.bdd.fix(function, bit, level) == FALSE)
}
