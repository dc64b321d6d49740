//! A judge of solutions that shares no code with the engine.

use std::collections::{BTreeMap, BTreeSet};

use kerf_partitioner::*;

/// What a placement and its routes come to.
#[derive(Debug)]
pub struct Verdict {
    pub used: Vec<Weight>,
    pub loads: Vec<[f64; 2]>,
    pub cost: f64,
    pub parts: usize,
    /// The worst load over capacity, or 1 if that is more.
    pub overload: f64,
    /// The sum by which parts pass the fair share.
    pub unfair: u64,
}

/// None if a pin, the goal or a resource limit is broken, or a net's routes are not a tree to its sinks.
pub fn judge(problem: &Problem, part_of: &[usize], routes: &[Vec<Route>]) -> Option<Verdict> {
    let mut used = vec![[0; 5]; problem.parts.len()];
    let charge =
        |used: &mut [Weight], part: usize, weight: Weight| (0..5).for_each(|r| used[part][r] += weight[r]);
    let (mut occupied, mut anchored) = (BTreeSet::from([problem.host]), BTreeSet::new());
    for (vertex, &part) in problem.vertices.iter().zip(part_of) {
        (vertex.pin.unwrap_or(part) == part).then_some(())?;
        charge(&mut used, part, vertex.weight);
        occupied.insert(part);
        anchored.extend(vertex.anchor.then_some(part));
    }
    let mut unfair = 0;
    if let Goal::Exactly(n) = problem.goal {
        (occupied.len() == n && anchored == occupied).then_some(())?;
        let total = |r: usize| used.iter().map(|weight| weight[r]).sum::<u64>();
        let scarcity = |r: usize| total(r) as f64 / problem.parts[problem.host].limit[r] as f64;
        let r = (0..5).rev().max_by(|&a, &b| scarcity(a).total_cmp(&scarcity(b)))?;
        let largest = problem.vertices.iter().map(|vertex| vertex.weight[r]).max()?;
        let share = largest.max(total(r) * 13 / (10 * n as u64));
        unfair = used.iter().map(|weight| weight[r].saturating_sub(share)).sum();
    }

    let (mut loads, mut cost, mut lit) = (vec![[0.0; 2]; problem.links.len()], 0.0, BTreeSet::new());
    for (net, routes) in problem.nets.iter().zip(routes) {
        let mut entered_by = BTreeMap::new();
        for (&sink, route) in net.sinks.iter().zip(routes) {
            let mut here = part_of[net.source];
            for &index in route {
                let side = problem.links[index].between.iter().position(|&end| end == here)?;
                let next = problem.links[index].between[1 - side];
                (next != part_of[net.source]).then_some(())?;
                if let Some(earlier) = entered_by.insert(next, index) {
                    (earlier == index).then_some(())?;
                } else {
                    charge(&mut used, here, net.sender);
                    charge(&mut used, next, net.receiver);
                    loads[index][side] += net.load;
                    loads[index][1 - side] += net.back_load;
                    cost += net.cost;
                    lit.insert(index);
                }
                here = next;
            }
            (here == part_of[sink]).then_some(())?;
        }
    }
    for link in lit.into_iter().map(|index| &problem.links[index]) {
        link.between.iter().for_each(|&end| charge(&mut used, end, link.endpoint));
    }
    used.iter()
        .zip(&problem.parts)
        .all(|(used, part)| (0..5).all(|r| used[r] <= part.limit[r]))
        .then_some(())?;
    let ratios = loads.iter().zip(&problem.links).map(|(load, link)| load[0].max(load[1]) / link.capacity);
    let overload = ratios.fold(1.0, f64::max);
    Some(Verdict { used, loads, cost, parts: occupied.len(), overload, unfair })
}

/// Checks every limit but capacity, and every figure that the solution states.
#[track_caller]
pub fn audit(problem: &Problem, solution: &Solution) -> Verdict {
    let seed = problem.seed;
    assert_eq!(solution.part_of.len(), problem.vertices.len());
    assert!(solution.routes.iter().map(Vec::len).eq(problem.nets.iter().map(|net| net.sinks.len())));
    let verdict =
        judge(problem, &solution.part_of, &solution.routes).unwrap_or_else(|| panic!("seed {seed}"));
    assert_eq!((&verdict.used, &verdict.loads), (&solution.used, &solution.loads), "seed {seed}");
    assert_eq!((verdict.cost, verdict.unfair == 0), (solution.cost, solution.fair), "seed {seed}");
    verdict
}

/// A solution that must exist, checked against every limit.
#[track_caller]
pub fn solved(problem: &Problem) -> Solution {
    let solution = partition(problem).unwrap();
    assert!(audit(problem, &solution).overload == 1.0 || problem.allow_overload);
    solution
}

pub fn partition(problem: &Problem) -> Result<Solution, Failure> {
    solve(problem, &Options::default()).outcome
}
