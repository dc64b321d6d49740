//! Small problems, against every placement with every choice of routes.

use kerf_partitioner::*;

use crate::common::*;

fn paths(problem: &Problem, from: usize, to: usize, passed: &[usize]) -> Vec<Route> {
    if from == to {
        return vec![Vec::new()];
    }
    let mut found = Vec::new();
    for (index, link) in problem.links.iter().enumerate().filter(|(_, link)| link.between.contains(&from)) {
        let next = link.between[0] + link.between[1] - from;
        if !passed.contains(&next) {
            let onward = paths(problem, next, to, &[passed, &[from]].concat());
            found.extend(onward.into_iter().map(|rest| [vec![index], rest].concat()));
        }
    }
    found
}

/// Every way to choose one index below each of `sizes`.
fn choices(sizes: Vec<usize>) -> impl Iterator<Item = Vec<usize>> {
    (0..sizes.iter().product()).map(move |mut code: usize| {
        let digit = |&size: &usize| {
            let digit = code % size;
            code /= size;
            digit
        };
        sizes.iter().map(digit).collect()
    })
}

/// The order of merit that the documentation promises.
fn merit(problem: &Problem, verdict: &Verdict) -> (bool, usize, f64, u64, f64) {
    let refused = verdict.overload > 1.0 && !problem.allow_overload;
    (refused, verdict.parts, verdict.overload, verdict.unfair, verdict.cost)
}

fn optimum(problem: &Problem) -> Option<(bool, usize, f64, u64, f64)> {
    let mut best = None;
    for part_of in choices(vec![problem.parts.len(); problem.vertices.len()]) {
        let Some(mut unrouted) = judge(problem, &part_of, &[]) else { continue };
        let is_cut = |net: &&Net| net.sinks.iter().any(|&sink| part_of[sink] != part_of[net.source]);
        unrouted.cost = problem.nets.iter().filter(is_cut).map(|net| net.cost).sum();
        if best.is_some_and(|best| best <= merit(problem, &unrouted)) {
            continue;
        }
        let ends = problem.nets.iter().flat_map(|net| net.sinks.iter().map(|&sink| (net.source, sink)));
        let options: Vec<_> = ends.map(|(a, b)| paths(problem, part_of[a], part_of[b], &[])).collect();
        for choice in choices(options.iter().map(Vec::len).collect()) {
            let mut chosen = options.iter().zip(choice).map(|(paths, index)| paths[index].clone());
            let routes: Vec<Vec<Route>> =
                problem.nets.iter().map(|net| chosen.by_ref().take(net.sinks.len()).collect()).collect();
            let this = judge(problem, &part_of, &routes).map(|verdict| merit(problem, &verdict));
            if this.is_some() && (best.is_none() || this < best) {
                best = this;
            }
        }
    }
    best
}

#[test]
fn small_problems_get_the_best_answer_there_is() {
    let mut outcomes = [0; 3];
    for seed in 0..300 {
        let (vertices, parts) = [(8, 2), (6, 3), (5, 4)][seed as usize % 3];
        let problem = random_problem(seed, vertices, parts);
        let (outcome, solution) = match partition(&problem) {
            Ok(solution) => (0, Some(solution)),
            Err(Failure::Overloaded(solution)) => (1, Some(*solution)),
            Err(_) => (2, None),
        };
        let found = solution.map(|solution| merit(&problem, &audit(&problem, &solution)));
        assert_eq!(found, optimum(&problem), "seed {seed}");
        assert_eq!(found.is_some_and(|merit| merit.0), outcome == 1, "seed {seed}");
        outcomes[outcome] += 1;
    }
    assert!(outcomes.iter().all(|&count| count >= 5), "{outcomes:?}");
}
