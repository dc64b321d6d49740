//! Every word arrives, once, in order.

use kerf_bridges::network::Link;

use crate::rig::{ENDLESS, Load, Rig, link};
use crate::simulator::Simulator;

const WIDTHS: [u32; 10] = [0, 1, 7, 32, 48, 64, 65, 100, 256, 4096];

fn every_width(mut rig: Rig) {
    for (number, width) in WIDTHS.into_iter().enumerate() {
        let words = if width > 256 { 4 } else { 200 };
        rig.pipe(width, 128, number % 2, &[0], Load::ragged(words, number));
    }
    rig.run();
}

#[test]
fn every_width_on_one_two_and_four_lanes() {
    for lanes in [1, 2, 4] {
        every_width(Rig::pair(100.0, lanes));
    }
}

#[test]
fn every_width_on_slow_and_fast_design_clocks() {
    every_width(Rig::pair(30.0, 1));
    every_width(Rig::pair(450.0, 1));
}

#[test]
fn many_streams_both_ways() {
    let mut rig = Rig::pair(100.0, 1);
    for number in 0..100 {
        rig.pipe(number as u32, 4 << (number % 3), number % 2, &[0], Load::ragged(9, number));
    }
    rig.run();
}

#[test]
fn a_stalled_stream_fills_and_does_not_block_a_busy_one() {
    let mut rig = Rig { warm_up: 500, cycles: 1500, ..Rig::pair(100.0, 1) };
    rig.pipe(64, 128, 0, &[0], Load { read_percent: 0, ..Load::full(ENDLESS) });
    rig.pipe(32, 512, 0, &[0], Load::full(ENDLESS));
    let log = rig.run();
    assert!(log.value("written", 0) >= 128.0);
    assert_eq!(log.value("read", 0), 0.0);
    assert_eq!(rig.rate(&log, 1), 1.0);
}

#[test]
fn depth_two_and_lone_words() {
    let mut rig = Rig::pair(100.0, 1);
    for (number, width) in [0, 7, 64, 100].into_iter().enumerate() {
        // Enough words for the running totals to wrap.
        rig.pipe(width, 2, number % 2, &[0], Load::ragged(70, number));
        rig.pipe(width, 256, number % 2, &[0], Load::full(1));
    }
    rig.run();
}

#[test]
fn unknown_words_spoil_nothing_else() {
    let mut rig = Rig::pair(100.0, 1);
    for (number, width) in [0, 7, 32, 64, 100].into_iter().enumerate() {
        rig.pipe(width, 64, number % 2, &[0], Load { unknowns: true, ..Load::ragged(200, number) });
    }
    rig.pipe(8, 4, 1, &[], Load { unknowns: true, ..Load::full(200) });
    rig.run();
}

fn routes_round_a_ring() -> Rig {
    let mut rig = Rig { stall_percent: 40, resets: vec![(700, 1)], ..Rig::ring() };
    rig.pipe(32, 64, 0, &[0, 1, 2], Load::ragged(300, 0));
    rig.pipe(100, 64, 2, &[2, 3], Load::ragged(300, 1));
    rig.pipe(0, 32, 3, &[2, 1, 0], Load::ragged(100, 2));
    rig.pipe(9, 4, 2, &[], Load::ragged(300, 3));
    rig
}

#[test]
fn routes_round_a_ring_under_stalls() {
    routes_round_a_ring().run();
}

#[test]
fn routes_round_a_ring_in_verilator_with_another_time_unit() {
    let mut rig = routes_round_a_ring();
    rig.simulator = Simulator::Verilator;
    rig.timescale = "`timescale 1us / 1ns";
    rig.clock = "clk = 0; forever #0.5 clk = !clk;".to_owned();
    let up = rig.run().value("up", 0);
    assert!((400.0..700.0).contains(&up), "the links took {up} cycles, so their clocks are not to scale");
}

#[test]
fn unlike_parallel_and_unused_links() {
    // So short that beats arrive before the far end is up.
    let short = Link { latency_ns: 1.0, ..link(1, 0, 1) };
    let fast = Link { line_rate_gbps: 25.78125, ..link(2, 1, 4) };
    let mut rig = Rig::new(100.0, vec![short, link(0, 1, 3), fast, link(2, 0, 1)]);
    rig.pipe(48, 64, 0, &[0, 2], Load::ragged(200, 0));
    rig.pipe(200, 64, 2, &[2, 1], Load::ragged(200, 2));
    rig.pipe(16, 64, 0, &[1, 0], Load::ragged(200, 3));
    rig.run();
}

#[test]
fn stall_hooks_stop_both_ends() {
    let mut rig = Rig { stall_percent: 100, cycles: 300, ..Rig::pair(100.0, 1) };
    rig.pipe(8, 16, 0, &[0], Load::full(ENDLESS));
    rig.pipe(8, 16, 1, &[], Load::full(ENDLESS));
    let log = rig.run();
    assert_eq!([log.value("written", 0), log.value("written", 1)], [0.0; 2]);

    // A reader at half rate gets a word every other cycle; the hook at the exit makes that every third.
    let mut rig = Rig { stall_percent: 50, warm_up: 300, cycles: 1300, ..Rig::pair(100.0, 1) };
    rig.pipe(8, 256, 0, &[0], Load { read_percent: 50, ..Load::full(ENDLESS) });
    let rate = rig.rate(&rig.run(), 0);
    assert!((0.28..0.39).contains(&rate), "{rate}");
}

#[test]
fn one_fpga_without_links() {
    let mut rig = Rig { resets: vec![(100, 1)], warm_up: 10, cycles: 300, ..Rig::new(100.0, vec![]) };
    assert!(rig.run().value("up", 0) < 20.0);

    rig.pipe(32, 2, 0, &[], Load::full(ENDLESS));
    rig.pipe(0, 2, 0, &[], Load::ragged(50, 2));
    rig.pipe(4096, 4, 0, &[], Load::ragged(20, 0));
    assert_eq!(rig.rate(&rig.run(), 0), 1.0);
}
