//! Finds the shift registers in glue. One reads its own bits, yet has no feedback: behind a reset, it settles.

use std::ops::Range;

use petgraph::algo::toposort;
use petgraph::graph::DiGraph;
use rustc_hash::{FxHashMap, FxHashSet};

use super::opened::Opened;
use super::scope::ScopeId;
use crate::netlist::Bit;
use crate::syntax::ast::{Process, Spanned};
use crate::syntax::expr::expression;

/// A process that copies more bits than this is data, and not worth following.
const MAX_BITS: usize = 256;

/// The assignments of a process that only copy bits.
#[derive(Default)]
pub(super) struct Shifts {
    /// The tokens of their right sides.
    pub sources: Vec<Range<usize>>,
    /// The bits that they write.
    pub targets: FxHashSet<Bit>,
    /// The longest run of them that a bit goes through.
    pub stages: usize,
}

impl Opened<'_> {
    /// The copies in `process`, unless they go round in a ring.
    pub fn shifts(&self, scope: ScopeId, process: &Process) -> Option<Shifts> {
        let tokens = self.expansion.library.tokens(self.expansion.module);
        let mut shifts = Shifts::default();
        let (mut graph, mut nodes) = (DiGraph::<(), ()>::new(), FxHashMap::default());
        for &at in &process.targets {
            let arrow = tokens.after_selections(at + 1, process.tokens.end);
            let value = arrow + 1..tokens.after(";", arrow..process.tokens.end).max(arrow + 2) - 1;
            let target = Spanned { expr: expression(tokens, at..arrow), tokens: at..arrow };
            let Some(targets) = self.target(scope, &target).filter(|_| tokens.get(arrow) == "<=") else {
                continue;
            };
            let Some(sources) = self.source(scope, &expression(tokens, value.clone()), targets.len() as u64)
            else {
                continue;
            };
            if graph.edge_count() + targets.len() > MAX_BITS {
                return None;
            }
            for (source, &target) in sources.into_iter().zip(&targets) {
                let [from, to] =
                    [source, target].map(|bit| *nodes.entry(bit).or_insert_with(|| graph.add_node(())));
                graph.add_edge(from, to, ());
            }
            shifts.sources.push(value);
            shifts.targets.extend(targets);
        }
        let mut stages = vec![0; graph.node_count()];
        for node in toposort(&graph, None).ok()? {
            graph
                .neighbors(node)
                .for_each(|next| stages[next.index()] = stages[next.index()].max(stages[node.index()] + 1));
        }
        Some(Shifts { stages: stages.into_iter().max().unwrap_or(0), ..shifts })
    }
}
