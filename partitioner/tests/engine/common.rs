//! Problems to test on, and a judge of solutions that shares no code with the engine.

use std::collections::{BTreeMap, BTreeSet};

use kerf_partitioner::*;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

pub fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

pub fn block(luts: u64) -> Vertex {
    Vertex { weight: [luts, 0, 0, 0, 0], pin: None, anchor: true }
}

pub fn net(source: usize, sink: usize, cost: f64, load: f64) -> Net {
    Net { source, sinks: vec![sink], cost, load, ..Net::default() }
}

pub fn link(a: usize, b: usize, capacity: f64) -> Link {
    Link { between: [a, b], capacity, endpoint: [0; 5] }
}

/// A problem with no vertices yet. A ring of two has one link.
pub fn ring(parts: usize, limit: u64, capacity: f64) -> Problem {
    let links = (0..if parts == 2 { 1 } else { parts }).map(|a| link(a, (a + 1) % parts, capacity)).collect();
    Problem { parts: vec![Part { limit: [limit; 5] }; parts], links, ..Problem::default() }
}

/// Unequal parts on a random connected board, with pins, bridges, and limits that often bind.
pub fn random_problem(seed: u64, vertices: usize, parts: usize) -> Problem {
    let rng = &mut rng(seed);
    let mut problem = Problem { host: rng.random_range(0..parts), seed, ..Problem::default() };
    problem.vertices.push(Vertex { pin: Some(problem.host), ..Vertex::default() });
    for v in 1..vertices {
        let dsps = if rng.random_bool(0.3) { rng.random_range(1..20) } else { 0 };
        let weight = [rng.random_range(5..100), rng.random_range(5..100), dsps, 0, 0];
        let pin = rng.random_bool(0.5 / vertices as f64).then(|| rng.random_range(0..parts));
        problem.vertices.push(Vertex { weight, pin, anchor: rng.random_bool(0.8) });
        for _ in 0..if rng.random_bool(0.3) { 2 } else { 1 } {
            let mut near = || rng.random_range(v.saturating_sub(6)..=v);
            let (a, b) = (near().min(v - 1), near());
            let (source, sink) = if rng.random_bool(0.8) { (a, v) } else { (v, a) };
            problem.nets.push(Net {
                source,
                sinks: if rng.random_bool(0.2) { vec![sink, b] } else { vec![sink] },
                cost: f64::from(rng.random_range(1..20)),
                load: f64::from(rng.random_range(0..12)) / 2.0,
                back_load: f64::from(rng.random_range(0..2)) / 4.0,
                sender: [rng.random_range(0..4), 1, 0, 0, 0],
                receiver: [rng.random_range(0..6), 2, 0, 1, 0],
            });
        }
    }
    let slack = rng.random_range(1.2..2.6);
    for _ in 0..parts {
        let total = |r: usize| problem.vertices.iter().map(|vertex| vertex.weight[r]).sum::<u64>() as f64;
        let limit = std::array::from_fn(|r| {
            (total(r) / parts as f64 * slack * rng.random_range(0.7..1.3)) as u64 + 25
        });
        problem.parts.push(Part { limit });
    }
    for index in 1..parts + rng.random_range(0..3) {
        let a = if index < parts { index } else { rng.random_range(1..parts) };
        let (b, capacity) = (rng.random_range(0..a), f64::from(rng.random_range(4..14)));
        let between = if rng.random_bool(0.5) { [a, b] } else { [b, a] };
        problem.links.push(Link { between, capacity, endpoint: [rng.random_range(0..8), 3, 0, 1, 0] });
    }
    if rng.random_bool(0.5) {
        problem.goal = Goal::Exactly(rng.random_range(2..=parts));
    }
    problem.allow_overload = rng.random_bool(0.3);
    problem
}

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
