//! Each reason for having no solution.

use kerf_partitioner::*;

use crate::judge::*;
use crate::problems::*;

fn fixed(luts: u64, part: usize) -> Vertex {
    Vertex { pin: Some(part), ..block(luts) }
}

fn failure(vertices: &[Vertex], goal: Goal, edit: impl FnOnce(&mut Problem)) -> Failure {
    let mut problem = Problem { vertices: vertices.to_vec(), goal, ..ring(3, 100, 10.0) };
    edit(&mut problem);
    partition(&problem).unwrap_err()
}

#[test]
fn a_vertex_that_fits_nowhere_is_held_against_the_closest_part() {
    for need in [130, u64::MAX] {
        let big = Vertex { weight: [10, 0, need, 0, 0], ..block(0) };
        assert_eq!(
            failure(&[block(1), big], Goal::Fewest, |problem| problem.parts[2].limit[2] = 120),
            Failure::VertexTooBig { vertex: 1, resource: 2, need, limit: 120 }
        );
    }
}

#[test]
fn totals_are_held_against_the_host_and_the_largest_other_parts() {
    let grow = |problem: &mut Problem| (problem.parts[1].limit[0], problem.parts[2].limit[0]) = (110, 120);
    let short = |available, parts| Failure::NotEnough { resource: 0, need: 400, available, parts };
    assert_eq!(failure(&[block(50); 8], Goal::Exactly(2), grow), short(220, 2));
    assert_eq!(failure(&[block(50); 8], Goal::Fewest, grow), short(330, 3));
}

#[test]
fn pins_can_ask_too_much() {
    assert_eq!(
        failure(&[fixed(60, 1); 2], Goal::Fewest, |_| ()),
        Failure::FixedTooBig { part: 1, resource: 0, need: 120, limit: 100 }
    );
    assert_eq!(
        failure(&[fixed(1, 1), fixed(1, 2)], Goal::Exactly(2), |_| ()),
        Failure::TooManyFixedParts { fixed: 3, wanted: 2 }
    );
}

#[test]
fn anchors_can_be_too_few_too_bunched_or_too_big_for_the_host() {
    let fifo = Vertex { anchor: false, ..block(1) };
    for vertices in [[block(1), fifo], [fixed(1, 1); 2], [block(50); 2]] {
        assert_eq!(
            failure(&vertices, Goal::Exactly(2), |problem| problem.parts[0].limit[0] = 40),
            Failure::TooFewAnchors { anchors: 1, wanted: 2 }
        );
    }
}

#[test]
fn a_board_can_be_too_small_or_in_pieces() {
    let cut_off = |problem: &mut Problem| problem.links.truncate(1);
    assert_eq!(failure(&[fixed(1, 2)], Goal::Fewest, cut_off), Failure::Unreachable { part: 2 });
    assert_eq!(failure(&[block(1); 3], Goal::Exactly(3), cut_off), Failure::Unreachable { part: 2 });
    assert_eq!(
        failure(&[block(1); 4], Goal::Exactly(4), |_| ()),
        Failure::TooFewParts { available: 3, wanted: 4 }
    );
}

#[test]
fn a_bridge_can_be_what_does_not_fit() {
    let bridged =
        |problem: &mut Problem| problem.nets.push(Net { receiver: [15, 0, 0, 0, 0], ..net(0, 1, 1.0, 0.0) });
    assert_eq!(
        failure(&[fixed(90, 0), block(90)], Goal::Fewest, bridged),
        Failure::NoneFound { part: 1, resource: 0, need: 105, limit: 100 }
    );
}

#[test]
fn an_overload_reports_the_split_that_allowing_it_gives() {
    let nets = vec![net(0, 1, 1.0, 25.0), net(1, 2, 9.0, 15.0)];
    let problem = Problem { vertices: vec![block(40); 3], nets, ..ring(3, 100, 10.0) };
    let allowed = solved(&Problem { allow_overload: true, ..problem.clone() });
    assert_eq!(audit(&problem, &allowed).overload, 1.5);
    assert_eq!(partition(&problem), Err(Failure::Overloaded(Box::new(allowed))));
}

#[test]
#[should_panic(expected = "net 0 has a cost or load")]
fn a_load_that_is_no_number_is_not_taken_for_zero() {
    failure(&[block(1); 2], Goal::Fewest, |problem| problem.nets.push(net(0, 1, 1.0, f64::NAN)));
}
