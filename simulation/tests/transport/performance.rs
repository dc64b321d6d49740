//! The RTL does what the cost model says. With `--nocapture` these print the figures in the manual.

use kerf_bridges::network::{credit_bits, depth_for, hop_cycles, wire_bits};

use crate::rig::{ENDLESS, Load, Rig, link};
use crate::simulator::Simulator;

/// Adds a pipe over link 0 that takes all it can get.
fn flood(rig: &mut Rig, width: u32, from: usize, words_per_cycle: f64) {
    let depth = depth_for(&rig.network.links[0], width, rig.network.clock_mhz, words_per_cycle);
    rig.pipe(width, depth, from, &[0], Load::full(ENDLESS));
}

fn bits_per_cycle(rig: &Rig) -> f64 {
    rig.network.links[0].capacity_gbps() * 1000.0 / rig.network.clock_mhz
}

#[test]
fn a_word_every_cycle_when_the_link_has_room() {
    for (clock_mhz, width) in [(100.0, 32), (100.0, 64), (400.0, 7), (400.0, 0), (20.0, 256)] {
        let mut rig = Rig { warm_up: 600, cycles: 1600, ..Rig::pair(clock_mhz, 1) };
        flood(&mut rig, width, 0, 1.0);
        flood(&mut rig, width, 1, 1.0);
        let log = rig.run();
        for pipe in 0..2 {
            // The clocks differ by some ppm, which can cost one word.
            assert!(rig.rate(&log, pipe) >= 0.999, "{width} bits: {}", rig.rate(&log, pipe));
        }
    }
}

#[test]
fn saturated_streams_get_the_predicted_rate() {
    let cases = [
        (300.0, 1, vec![32, 64]),
        (100.0, 1, vec![256]),
        (100.0, 1, vec![192, 100]),
        (100.0, 1, vec![4096, 256]),
        (150.0, 2, vec![192, 256]),
        (250.0, 4, vec![192, 256]),
    ];
    for (clock_mhz, lanes, widths) in cases {
        let (warm_up, cycles) = (4 * clock_mhz as u32, 24 * clock_mhz as u32);
        let cycles = if widths.contains(&4096) { 3 * cycles } else { cycles };
        let mut rig = Rig { warm_up, cycles, ..Rig::pair(clock_mhz, lanes) };
        for (from, &width) in widths.iter().enumerate() {
            flood(&mut rig, width, from, 1.0);
        }
        let log = rig.run();
        for (pipe, &width) in widths.iter().enumerate() {
            let credits =
                widths.get(1 - pipe).map_or(0.0, |&back| rig.rate(&log, 1 - pipe) * credit_bits(back, lanes));
            let predicted = (bits_per_cycle(&rig) - credits) / wire_bits(width, lanes);
            let rate = rig.rate(&log, pipe);
            let share = rate * f64::from(width) / bits_per_cycle(&rig);
            println!(
                "{width} bits, {lanes} lanes: {share:.3} of the ceiling, {:.3} of the model",
                rate / predicted
            );
            assert!((rate / predicted - 1.0).abs() < 0.02, "{width} bits: {rate}, not {predicted}");
            assert!(share > if width == 100 { 0.85 } else { 0.95 });
        }
    }
}

#[test]
fn saturated_streams_share_a_link_evenly() {
    let mut rig = Rig { warm_up: 600, cycles: 4600, ..Rig::pair(100.0, 1) };
    let widths = [32, 64, 192, 256];
    let fair = bits_per_cycle(&rig) / 4.0;
    for width in widths {
        flood(&mut rig, width, 0, fair / f64::from(width));
    }
    flood(&mut rig, 128, 1, 1.0);
    let log = rig.run();
    let shares = [0, 1, 2, 3].map(|pipe| rig.rate(&log, pipe) * wire_bits(widths[pipe], 1) / fair);
    println!("four streams get {shares:.3?} of a fair share");
    assert!(shares.iter().all(|share| (share - 1.0).abs() < 0.05));
    assert!(shares.iter().sum::<f64>() > 4.0 * 0.98);
}

#[test]
fn a_lone_word_takes_the_predicted_time() {
    for (clock_mhz, width) in [(100.0, 0), (100.0, 32), (100.0, 1024), (25.0, 64), (400.0, 64)] {
        let mut rig = Rig::pair(clock_mhz, 1);
        rig.pipe(width, 16, 0, &[0], Load { gap: 41, ..Load::full(12) });
        let log = rig.run();
        let total = |tag| log.values(tag, 0).iter().sum::<f64>();
        let cycles = (total("shown") - total("sent")) / 12.0 / 10.0;
        let predicted = hop_cycles(&rig.network.links[0], width, clock_mhz);
        println!("{width} bits at {clock_mhz} MHz: {cycles:.1} cycles, model {predicted:.1}");
        assert!((cycles - predicted).abs() < 1.0 + 0.01 * predicted);
    }
}

#[test]
fn the_link_model_meets_the_ceiling_formula() {
    let share = Simulator::Icarus.run(&[("bench.sv", include_str!("aurora_bench.sv"))]).value("share", 0);
    let link = link(0, 1, 1);
    assert!((link.capacity_gbps() - 7.564).abs() < 0.0005);
    assert!((share * link.line_rate_gbps / link.capacity_gbps() - 1.0).abs() < 1e-5, "{share}");
}

#[test]
fn a_forwarded_stream_keeps_its_rate_beside_light_ones() {
    let mut rig = Rig { warm_up: 600, cycles: 1600, ..Rig::ring() };
    let depth = depth_for(&rig.network.links[0], 32, 100.0, 1.0);
    rig.pipe(32, depth, 0, &[0, 1], Load::full(ENDLESS));
    for width in [0, 8, 16, 64] {
        rig.pipe(width, 32, 0, &[0], Load { write_percent: 10, ..Load::full(ENDLESS) });
    }
    flood(&mut rig, 256, 1, 1.0);
    let rate = rig.rate(&rig.run(), 0);
    // Each time a word waits longer for its turn than any before it, the exit idles for the difference.
    assert!(rate >= 0.99, "{rate}");
}
