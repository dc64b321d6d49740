//! Placement and routing as a mixed-integer linear program.
//!
//! A variable says whether a vertex is on a part, and another whether an edge takes a way. One unit of flow runs
//! from each edge's source to each of its sinks, over ways that the edge takes.

use std::collections::HashMap;

use good_lp::{
    Constraint, Expression, IntoAffineExpression, ProblemVariables, SolverModel, Variable, variable,
};

use super::hypergraph::Hypergraph;
use super::state::Split;
use super::topology::{PartSet, Topology, contains, members, set_of};
use super::usage::Usage;
use super::weight::RESOURCES;

/// What the solver may change. All else stays as in the split that it starts from.
pub(crate) struct Scope {
    pub vertices: Vec<usize>,
    /// Every edge at those vertices, and any others. Sorted.
    pub edges: Vec<usize>,
    /// Where the vertices may go. It holds every part that is in use.
    pub parts: PartSet,
}

impl Scope {
    /// About how many variables its program has.
    pub fn size(&self, graph: &Hypergraph, topology: &Topology) -> usize {
        let flows: usize = self.edges.iter().map(|&edge| 2 * graph.edges[edge].sinks.len().max(1) - 1).sum();
        self.vertices.len() * self.parts.count_ones() as usize + flows * topology.ways.len()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Aim {
    /// The least excess over the fair share, which without one is just a legal split.
    Fairness,
    /// The least cost, with no more of that excess than at the start.
    Cost,
}

pub(crate) enum Outcome {
    Infeasible,
    Searched {
        /// The best split that came up, and its aim before any route in parts was made whole.
        found: Option<(Split, f64)>,
        /// No solution has a lower aim.
        bound: f64,
    },
}

pub(crate) struct Program<'a> {
    graph: &'a Hypergraph,
    topology: &'a Topology,
    start: &'a Split,
    scope: &'a Scope,
    variables: ProblemVariables,
    rows: Vec<Constraint>,
    /// By vertex in the scope and then part.
    places: Vec<Vec<Option<Variable>>>,
    /// By edge in the scope and then way.
    takes: Vec<Vec<Variable>>,
}

impl<'a> Program<'a> {
    /// Without `whole_routes` an edge may take several routes in part. That is quicker, and the bound still holds.
    pub fn new(
        graph: &'a Hypergraph,
        topology: &'a Topology,
        start: &'a Split,
        scope: &'a Scope,
        whole_routes: bool,
    ) -> Self {
        let mut variables = ProblemVariables::new();
        let mut place = |part| contains(scope.parts, part).then(|| variables.add(variable().binary()));
        let places =
            scope.vertices.iter().map(|_| (0..topology.limits.len()).map(&mut place).collect()).collect();
        let take = if whole_routes { variable().binary() } else { variable().clamp(0, 1) };
        let takes =
            scope.edges.iter().map(|_| variables.add_vector(take.clone(), topology.ways.len())).collect();
        Self { graph, topology, start, scope, variables, rows: Vec::new(), places, takes }
    }

    /// Searches for a legal split on at most `count` parts, through about so many `pivots`.
    pub fn solve(mut self, aim: Aim, count: usize, pivots: u64) -> Outcome {
        let rest = self.rest();
        self.require_routes();
        self.require_room(&rest);
        self.require_parts(&rest, count);
        let (unfair, share) = self.unfairness(&rest);
        // The solver's tolerances are absolute, so the aim is scaled to about 1,000.
        let unit = if aim == Aim::Cost { self.start.score.cost.max(1) as f64 } else { share } / 1000.0;
        let (objective, constant) = match aim {
            Aim::Fairness => (unfair * (share / unit), 0.0),
            Aim::Cost => {
                self.rows.push(unfair.leq(self.start.score.unfair as f64 / share));
                let cost = self.over_ways(|edge, _| self.graph.edges[edge].hop_cost.cost as f64 / unit);
                (cost, rest.score().cost as f64)
            }
        };

        let (variables, rows) = (std::mem::take(&mut self.variables), std::mem::take(&mut self.rows));
        let order: Vec<Variable> =
            variables.iter_variables_with_def().map(|(variable, _)| variable).collect();
        let mut model = variables.minimise(objective.clone()).using(good_lp::microlp).with_all(rows);
        if aim == Aim::Cost {
            // A dearer split is of no interest, and knowing that prunes from the first branch on.
            model.add_constraint(objective.leq((self.start.score.cost as f64 - constant) / unit + 0.5));
        }
        match run(model.as_inner(), pivots) {
            Ok(outcome) => {
                let found = outcome.solution().and_then(|solution| {
                    let values = order.into_iter().zip(solution.iter().map(|(_, value)| value)).collect();
                    Some((self.read(&values)?, solution.objective() * unit + constant))
                });
                let bound = outcome.stats().best_bound.map_or(0.0, |bound| bound * unit + constant);
                Outcome::Searched { found, bound }
            }
            Err(microlp::Error::Infeasible) if aim == Aim::Fairness => Outcome::Infeasible,
            Err(_) => Outcome::Searched { found: None, bound: 0.0 },
        }
    }

    /// What lies outside the scope.
    fn rest(&self) -> Usage<'a> {
        let mut usage = self.start.usage(self.graph, self.topology);
        for &vertex in &self.scope.vertices {
            usage.remove_vertex(&self.graph.vertices[vertex], self.start.part_of[vertex]);
        }
        for &edge in &self.scope.edges {
            self.start.trees[edge]
                .iter()
                .for_each(|&way| usage.remove_hop(&self.graph.edges[edge].hop_cost, way));
        }
        usage
    }

    fn is_on(&self, vertex: usize, part: usize) -> Expression {
        match self.scope.vertices.iter().position(|&other| other == vertex) {
            Some(index) => self.places[index][part].into_iter().sum(),
            None => f64::from(self.start.part_of[vertex] == part).into(),
        }
    }

    /// The sum of `factor` for each vertex of the scope that is on `part`.
    fn over_vertices(&self, part: usize, factor: impl Fn(usize) -> f64) -> Expression {
        let terms = self.scope.vertices.iter().zip(&self.places);
        terms.filter_map(|(&vertex, places)| Some(places[part]? * factor(vertex))).sum()
    }

    /// The sum of `factor` for each edge of the scope and each way that it takes.
    fn over_ways(&self, factor: impl Fn(usize, usize) -> f64) -> Expression {
        let terms = self.scope.edges.iter().zip(&self.takes);
        let terms = terms
            .flat_map(|(&edge, takes)| takes.iter().enumerate().map(move |(way, &takes)| (edge, way, takes)));
        terms
            .map(|(edge, way, takes)| (takes, factor(edge, way)))
            .filter(|term| term.1 != 0.0)
            .map(|(takes, factor)| takes * factor)
            .sum()
    }

    fn require_routes(&mut self) {
        for places in &self.places {
            self.rows.push(places.iter().flatten().sum::<Expression>().eq(1));
        }
        for (index, &edge) in self.scope.edges.iter().enumerate() {
            let edge = &self.graph.edges[edge];
            for &sink in &edge.sinks {
                let mut flows = self.takes[index].clone();
                for flow in flows.iter_mut().filter(|_| edge.sinks.len() > 1) {
                    let takes = std::mem::replace(flow, self.variables.add(variable().clamp(0, 1)));
                    self.rows.push((*flow - takes).leq(0));
                }
                for part in members(self.topology.reachable) {
                    let net: Expression =
                        self.topology.leaving[part].iter().map(|&way| flows[way] - flows[way ^ 1]).sum();
                    self.rows.push(net.eq(self.is_on(edge.source, part) - self.is_on(sink, part)));
                }
            }
        }
    }

    /// Keeps parts and links within their limits.
    fn require_room(&mut self, rest: &Usage) {
        let (graph, topology) = (self.graph, self.topology);
        let opens = self.variables.add_vector(variable().clamp(0, 1), topology.ways.len() / 2);
        let is_charged = |way: usize| rest.is_idle(way) && topology.ways[way].endpoint != [0; RESOURCES];
        for (way, &takes) in
            self.takes.iter().flat_map(|takes| takes.iter().enumerate()).filter(|&(way, _)| is_charged(way))
        {
            self.rows.push((takes - opens[way / 2]).leq(0));
        }
        for (part, r) in members(topology.reachable).flat_map(|part| (0..RESOURCES).map(move |r| (part, r))) {
            let bridges = self.over_ways(|edge, way| {
                let (hop_cost, way) = (&graph.edges[edge].hop_cost, &topology.ways[way]);
                (u64::from(way.from == part) * hop_cost.sender[r]
                    + u64::from(way.to == part) * hop_cost.receiver[r]) as f64
            });
            let idle = topology.leaving[part].iter().filter(|&&way| is_charged(way));
            let endpoints: Expression =
                idle.map(|&way| opens[way / 2] * topology.ways[way].endpoint[r] as f64).sum();
            let used = self.over_vertices(part, |vertex| graph.vertices[vertex].weight[r] as f64)
                + bridges
                + endpoints;
            self.require_at_most(used, topology.limits[part][r], rest.used[part][r]);
        }
        for way in 0..topology.ways.len() {
            let load = self.over_ways(|edge, taken| {
                let hop_cost = &graph.edges[edge].hop_cost;
                (u64::from(taken == way) * hop_cost.load + u64::from(taken == way ^ 1) * hop_cost.back_load)
                    as f64
            });
            self.require_at_most(load, topology.ways[way].capacity, rest.loads[way]);
        }
    }

    /// Adds the row unless it can never bind.
    fn require_at_most(&mut self, added: Expression, limit: u64, taken: u64) {
        let room = limit as f64 - taken as f64;
        if (&added).linear_coefficients().map(|term| term.1).sum::<f64>() > room {
            let scale = 1000.0 / limit.max(1) as f64;
            self.rows.push((added * scale).leq(room * scale));
        }
    }

    /// Keeps to `count` parts, each with an anchor if the goal wants that.
    fn require_parts(&mut self, rest: &Usage, count: usize) {
        let mut in_use = Expression::default();
        for part in members(self.scope.parts) {
            let is_certain = rest.residents[part] > 0
                || contains(self.topology.required, part)
                || self.topology.anchored == self.scope.parts.count_ones() as usize;
            let is_used: Expression =
                if is_certain { 1.into() } else { self.variables.add(variable().binary()).into() };
            for place in self.places.iter().filter_map(|places| places[part]).filter(|_| !is_certain) {
                self.rows.push((place - is_used.clone()).leq(0));
            }
            if self.topology.anchored > 0 && rest.anchors[part] == 0 {
                let anchors = self.over_vertices(part, |vertex| self.graph.vertices[vertex].anchor.into());
                self.rows.push(anchors.geq(is_used.clone()));
            }
            in_use += is_used;
        }
        self.rows.push(if self.topology.anchored > 0 {
            in_use.eq(count as f64)
        } else {
            in_use.leq(count as f64)
        });
    }

    /// How far the parts pass the fair share, in shares, and what a share is.
    fn unfairness(&mut self, rest: &Usage) -> (Expression, f64) {
        let Some(share) = self.topology.share else { return (Expression::default(), 1.0) };
        let (r, unit) = (share.resource, share.most.max(1) as f64);
        let parts = members(self.scope.parts);
        let over = |part: usize| {
            let over = self.variables.add(variable().min(0));
            let held = self.over_vertices(part, |vertex| self.graph.vertices[vertex].weight[r] as f64 / unit);
            self.rows.push((held - over).leq((share.most as f64 - rest.held[part][r] as f64) / unit));
            over
        };
        (parts.map(over).sum(), unit)
    }

    /// The split that `values` stand for. An edge that takes several routes in part gets one of them.
    fn read(&self, values: &HashMap<Variable, f64>) -> Option<Split> {
        let (mut part_of, mut trees) = (self.start.part_of.clone(), self.start.trees.clone());
        for (&vertex, places) in self.scope.vertices.iter().zip(&self.places) {
            part_of[vertex] =
                places.iter().position(|place| place.is_some_and(|place| values[&place] > 0.5))?;
        }
        for (&index, takes) in self.scope.edges.iter().zip(&self.takes) {
            let (edge, ways) = (&self.graph.edges[index], &self.topology.ways);
            let mut wanted = set_of(edge.ends().map(|end| part_of[end]));
            let (mut reached, mut tree): (PartSet, _) = (1 << part_of[edge.source], Vec::new());
            while wanted & !reached != 0 {
                let outward = (0..ways.len())
                    .filter(|&way| contains(reached, ways[way].from) && !contains(reached, ways[way].to));
                let way = outward.max_by(|&a, &b| values[&takes[a]].total_cmp(&values[&takes[b]]))?;
                reached |= 1 << ways[way].to;
                tree.push(way);
            }
            // From the leaves inward, so that branches which lead to no sink fall away.
            tree.reverse();
            tree.retain(|&way| {
                wanted |= PartSet::from(contains(wanted, ways[way].to)) << ways[way].from;
                contains(wanted, ways[way].to)
            });
            trees[index] = tree;
        }
        Some(Split::new(self.graph, self.topology, part_of, trees))
    }
}

/// `good_lp` can limit only time, which would not be reproducible, so its solver is driven from here.
fn run(problem: &microlp::Problem, pivots: u64) -> Result<microlp::SolveOutcome, microlp::Error> {
    let mut options = microlp::SolveOptions::default();
    options.node_limit = Some(8);
    let mut outcome = problem.solve_with(options)?;
    while !outcome.is_optimal() && outcome.stats().lp_iterations + outcome.stats().nodes_solved < pivots {
        outcome = outcome.resume()?;
    }
    Ok(outcome)
}
