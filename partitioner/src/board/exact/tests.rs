//! The linear program and the bound, against branch and bound, which elsewhere is held against brute force.

#[allow(dead_code)]
#[path = "../../../tests/engine/problems.rs"]
mod problems;

use super::super::diagnosis;
use super::super::hypergraph::Node;
use super::super::state::State;
use super::*;
use crate::{Goal, Options};

/// Gives `check` small problems, each with a poor split and the best one.
fn for_small_problems(mut check: impl FnMut(&Exact, Split, Split, u64)) {
    for seed in 0..120 {
        let problem = problems::random_problem(seed, 7, 2 + seed as usize % 3);
        let nodes = Node::all(&problem, &Options::default());
        let (graph, topology) =
            (&Hypergraph::of(&problem, &nodes), &Topology::of(&problem, &Options::default(), &nodes));
        if diagnosis::check(problem.goal, &nodes, topology).is_ok() {
            let count = if let Goal::Exactly(count) = problem.goal { count } else { problem.parts.len() };
            let poor = State::new(
                graph,
                topology,
                nodes.iter().map(|node| node.pin.unwrap_or(problem.host)).collect(),
            );
            let poor = poor.into_split();
            let (best, has_finished) =
                exhaustive::improve(graph, topology, count, poor.clone(), STEPS_FOR_TINY);
            assert!(has_finished);
            check(&Exact { graph, topology, count, effort: Effort::High }, poor, best, seed);
        }
    }
}

#[test]
fn the_program_finds_and_proves_what_branch_and_bound_does() {
    let mut outcomes = [0; 2];
    for_small_problems(|exact, poor, best, seed| {
        let (found, known) = exact.solve(poor, &exact.everything());
        outcomes[usize::from(best.score.is_legal())] += 1;
        if best.score.is_legal() {
            assert!(known == Known::Best && found.score.is_legal(), "seed {seed}");
            assert_eq!(
                (found.score.unfair, found.score.cost),
                (best.score.unfair, best.score.cost),
                "seed {seed}"
            );
        } else {
            assert!(known == Known::NoneLegal, "seed {seed}");
        }
    });
    assert!(outcomes.iter().all(|&count| count >= 5), "{outcomes:?}");
}

#[test]
fn the_bound_is_never_above_the_best_cost() {
    let mut positive = 0;
    for_small_problems(|exact, _, best, seed| {
        let bound = bound::least_cost(exact.graph, exact.topology, best.score.unfair == 0);
        assert!(!best.score.fits() || bound <= best.score.cost, "seed {seed}");
        positive += usize::from(best.score.fits() && bound > 0);
    });
    assert!(positive >= 50, "{positive}");
}

/// A placement on two parts with greedy routes, and what the exact methods make of it.
fn improved(problem: &crate::Problem, part_of: Vec<usize>) -> [Split; 2] {
    let nodes = Node::all(problem, &Options::default());
    let (graph, topology) =
        (&Hypergraph::of(problem, &nodes), &Topology::of(problem, &Options::default(), &nodes));
    let start = State::new(graph, topology, part_of).into_split();
    [start.clone(), Exact { graph, topology, count: 2, effort: Effort::Default }.improve(start).0]
}

#[test]
fn the_boundary_of_a_large_problem_is_solved_again() {
    let nets = (0..999).map(|at| problems::net(at, at + 1, if at == 503 { 1.0 } else { 5.0 }, 0.0)).collect();
    let problem =
        crate::Problem { vertices: vec![problems::block(1); 1000], nets, ..problems::ring(2, 510, 1.0) };
    let [_, after] = improved(&problem, (0..1000).map(|at| at / 500).collect());
    assert_eq!(after.part_of.iter().position(|&part| part == 1), Some(504));
}

#[test]
fn routes_are_chosen_together() {
    let mut problem =
        crate::Problem { vertices: vec![problems::block(1); 1000], ..problems::ring(2, 500, 12.0) };
    problem.links.push(problems::link(0, 1, 12.0));
    problem.nets = [5.0, 5.0, 4.0, 4.0, 3.0, 3.0].map(|load| problems::net(0, 999, 1.0, load)).into();
    (problem.vertices[0].pin, problem.vertices[999].pin) = (Some(0), Some(1));
    let [before, after] = improved(&problem, (0..1000).map(|at| at / 500).collect());
    assert!(!before.score.is_legal() && after.score.is_legal());
}
