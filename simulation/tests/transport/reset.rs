//! A design reset at any moment leaves no old word and loses no new one.

use kerf_bridges::network::Link;

use crate::rig::{Load, Rig, link};

fn loaded(mut rig: Rig, far: &[usize], words: u32) -> Rig {
    let back: Vec<_> = far.iter().rev().copied().collect();
    rig.pipe(24, 64, 0, far, Load::ragged(words, 0));
    rig.pipe(200, 32, far.len(), &back, Load::ragged(words, 3));
    rig.pipe(0, 16, 1, &[0], Load::ragged(words, 2));
    rig.pipe(8, 4, 0, &[], Load::ragged(words, 0));
    rig.pipe(8, 4, 1, &[], Load::ragged(words, 0));
    rig
}

#[test]
fn remote_blocks_leave_reset_once_and_only_after_the_host() {
    // Before the links are up; of one cycle in mid-stream; long; two back to back; and one while the
    // release of those is still being acknowledged.
    let resets = vec![(5, 1), (800, 1), (800, 900), (600, 1), (1, 1), (440, 1)];
    let log = loaded(Rig { resets, ..Rig::ring() }, &[0, 1], 150).run();
    let ends = log.values("reset_end", 0);
    for fpga in 1..4 {
        let releases = log.values("released", fpga);
        let resets_before = releases.iter().map(|&time| ends.iter().filter(|&&end| end < time).count());
        assert_eq!(resets_before.collect::<Vec<_>>(), [1, 2, 3, 5, 6]);
    }
    assert!(log.value("up", 0) < 700.0);
}

#[test]
fn resets_in_every_phase_of_the_one_before() {
    for (clock_mhz, stride) in [(25.0, 2), (100.0, 5), (400.0, 9)] {
        let links = [0, 1, 2].map(|fpga| Link { latency_ns: 40.0, ..link(fpga, (fpga + 1) % 3, 1) });
        let mut rig = loaded(Rig::new(clock_mhz, links.to_vec()), &[0, 1], 100);
        rig.resets = (1..30).map(|step| (step * stride, 1 + step % 2)).collect();
        let releases = rig.run().values("released", 2).len();
        assert!((5..=30).contains(&releases), "{releases}");
    }
}
