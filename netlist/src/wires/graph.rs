//! Gathers bits into wires, and finds the combinational paths between those.

use kerf_verilog::Direction;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Wire, Wires};
use crate::connectivity::Insides;
use crate::dataflow::Dataflow;
use crate::handles::{BlockId, PerBlock, WireId};
use crate::netlist::{Bit, Netlist};

/// A pin of an instance or of the ports, or a block of glue.
type Terminal = (BlockId, Option<usize>);

/// The wires of `netlist`, and those of each combinational loop among its blocks.
pub(super) fn build(netlist: &Netlist, flow: &Dataflow, insides: &Insides) -> (Wires, Vec<Vec<WireId>>) {
    let empty = PerBlock::from(vec![Vec::new(); netlist.blocks.len()]);
    let by_bit = vec![None; netlist.origins.len()];
    let mut wires = Wires { inputs: empty.clone(), outputs: empty, by_bit, ..Wires::default() };
    let outputs = gather(netlist, flow, &mut wires);
    let instants: Vec<_> =
        (0..netlist.blocks.len()).into_par_iter().map(|block| insides.instant(BlockId(block))).collect();
    let follows = |&(id, pin): &Terminal| {
        let block = &netlist.blocks[id];
        let bits: Vec<Bit> = match (block.glue(), pin) {
            (Some(glue), _) if glue.is_combinational => glue.reads.clone(),
            (Some(glue), _) => {
                glue.edges.iter().copied().filter(|bit| glue.reads.binary_search(bit).is_ok()).collect()
            }
            (None, pin) => {
                let inputs = pin.and_then(|pin| instants[id.0].follows.get(&block.pins[pin].name));
                let inputs = rustc_hash::FxHashSet::from_iter(inputs.into_iter().flatten());
                let pins = block
                    .pins
                    .iter()
                    .filter(|pin| !inputs.is_empty() && pin.is_read && inputs.contains(&pin.name));
                pins.flat_map(|pin| &pin.bits).copied().collect()
            }
        };
        distinct(bits.into_iter().filter_map(|bit| wires.of(bit)).collect())
    };
    let follows: Vec<_> = outputs.par_iter().map(follows).collect();
    let loops = order(&mut wires, follows);
    (wires, loops)
}

fn distinct(mut wires: Vec<WireId>) -> Vec<WireId> {
    wires.sort_unstable();
    wires.dedup();
    wires
}

/// Fills `wires`, with the number of each one's output as its cone. Returns those outputs.
fn gather(netlist: &Netlist, flow: &Dataflow, wires: &mut Wires) -> Vec<Terminal> {
    let clock = flow.interface.clocks.first().map(|&pin| netlist.blocks[Netlist::PORTS].pins[pin].bits[0]);
    let mut uses: Vec<(Bit, Terminal)> = Vec::new();
    let mut pins = FxHashMap::default();
    for (id, block) in netlist.blocks.iter_enumerated().filter(|&(id, _)| flow.groups[id].is_some()) {
        for (index, pin) in block.pins.iter().enumerate() {
            if pin.direction != Direction::Input {
                pins.extend(pin.bits.iter().map(|&bit| ((id, bit), index)));
            }
            if pin.is_read && pin.direction != Direction::Output {
                uses.extend(pin.bits.iter().map(|&bit| (bit, (id, Some(index)))));
            }
        }
        let reads = block.glue().into_iter().flat_map(|glue| glue.reads.iter().chain(&glue.edges));
        uses.extend(reads.map(|&bit| (bit, (id, None))));
    }
    // A callee's done may have no reader in the design, and still be wanted. No block has the pin that stands for that.
    let unread = (Netlist::PORTS, None);
    let is_flag = |(&(block, bit), &pin): (&(BlockId, Bit), &usize)| {
        (netlist.blocks[block].pins[pin].width == 1).then_some(bit)
    };
    uses.extend(
        pins.iter()
            .filter(|((block, _), _)| *block != Netlist::PORTS)
            .filter_map(is_flag)
            .map(|bit| (bit, unread)),
    );
    uses.retain(|&(bit, _)| !bit.is_constant() && Some(bit) != clock);
    uses.par_sort_unstable();
    uses.dedup();

    let mut outputs = indexmap::IndexSet::<Terminal, rustc_hash::FxBuildHasher>::default();
    let mut known = FxHashMap::default();
    for uses in uses.chunk_by(|a, b| a.0 == b.0) {
        let bit = uses[0].0;
        let Some(driver) = flow.driver(bit) else { continue };
        let pin = pins.get(&(driver, bit)).copied();
        let (cone, _) = outputs.insert_full((driver, pin));
        let readers: Vec<_> = uses.iter().map(|found| found.1).filter(|&reader| reader != unread).collect();
        let wire =
            *known.entry((cone, netlist.net_of(bit), readers)).or_insert_with_key(|(_, _, readers)| {
                wires.all.push_and_get_key(Wire {
                    bits: Vec::new(),
                    driver,
                    pin,
                    readers: readers.clone(),
                    cone,
                })
            });
        wires.all[wire].bits.push(bit);
        wires.by_bit[bit.index()] = Some(wire.0 as u32);
    }
    for (id, wire) in wires.all.iter_enumerated() {
        wires.outputs[wire.driver].push(id);
        for readers in wire.readers.chunk_by(|a, b| a.0 == b.0) {
            wires.inputs[readers[0].0].push(id);
        }
    }
    outputs.into_iter().collect()
}

/// Numbers the cones so that each comes after those that it `follows`. Returns the wires of each loop.
fn order(wires: &mut Wires, follows: Vec<Vec<WireId>>) -> Vec<Vec<WireId>> {
    let mut graph = DiGraph::<(), ()>::with_capacity(follows.len(), 0);
    let nodes: Vec<_> = follows.iter().map(|_| graph.add_node(())).collect();
    for (output, inputs) in follows.iter().enumerate() {
        for &input in inputs {
            graph.add_edge(nodes[output], nodes[wires.all[input].cone], ());
        }
    }
    let components = kosaraju_scc(&graph);
    let mut cones = vec![0; follows.len()];
    for (cone, outputs) in components.iter().enumerate() {
        outputs.iter().for_each(|output| cones[output.index()] = cone);
    }
    wires.all.iter_mut().for_each(|wire| wire.cone = cones[wire.cone]);
    let mut loops = Vec::new();
    for (cone, outputs) in components.iter().enumerate() {
        let inputs = distinct(outputs.iter().flat_map(|output| &follows[output.index()]).copied().collect());
        let (own, others): (Vec<_>, Vec<_>) =
            inputs.into_iter().partition(|&wire| wires.all[wire].cone == cone);
        wires.cones.push(others);
        loops.extend((outputs.len() > 1).then_some(own));
    }
    loops
}
