//! How far across each cell lies.

use super::Cell;

const SWEEPS: usize = 24;
const BOX_GAP: f64 = 16.0;
const LINE_GAP: f64 = 7.0;
const PADDING: f64 = 14.0;
const LANE_GAP: f64 = 14.0;
/// How much harder a long line pulls than any other, so that it runs straight.
const STIFFNESS: f64 = 6.0;

/// The middle of each cell, and the edges of each lane. A lane is as wide as its fullest row.
pub(super) fn across(cells: &[Cell], rows: &[Vec<usize>], least: &[f64]) -> (Vec<f64>, Vec<[f64; 2]>) {
    let room = |cell: usize| cells[cell].width + if cells[cell].width > 0.0 { BOX_GAP } else { LINE_GAP };
    let runs = rows.iter().flat_map(|row| row.chunk_by(|&a, &b| cells[a].lane == cells[b].lane));
    let runs: Vec<_> = runs.map(|run| (run, run.iter().map(|&cell| room(cell)).sum::<f64>())).collect();
    let mut widths = least.to_vec();
    for &(run, width) in &runs {
        widths[cells[run[0]].lane] = widths[cells[run[0]].lane].max(width);
    }
    let mut left = 1.0;
    let lanes = widths.iter().map(|width| {
        let edges = [left, left + width + 2.0 * PADDING];
        left = edges[1] + LANE_GAP;
        edges
    });
    let lanes: Vec<_> = lanes.collect();

    let mut x: Vec<_> = cells.iter().map(|cell| lanes[cell.lane][0].midpoint(lanes[cell.lane][1])).collect();
    for sweep in 0..SWEEPS {
        for step in 0..runs.len() {
            let (run, width) = runs[if sweep % 2 == 0 { step } else { runs.len() - 1 - step }];
            let [left, right] = lanes[cells[run[0]].lane];
            let mut offset = 0.0;
            let offsets = run.iter().map(|&cell| {
                offset += room(cell);
                offset - room(cell) / 2.0
            });
            let offsets: Vec<_> = offsets.collect();
            let targets = run.iter().zip(&offsets).map(|(&cell, offset)| {
                let (target, weight) = target(cells, cell, &x);
                (target - offset, weight)
            });
            for ((&cell, offset), shift) in run.iter().zip(&offsets).zip(rising(targets)) {
                x[cell] = offset + shift.min(right - PADDING - width).max(left + PADDING);
            }
        }
    }

    // A long line keeps its course from the row above, as far as its neighbours let it.
    for &(run, _) in &runs {
        let [left, right] = lanes[cells[run[0]].lane];
        for index in (0..run.len()).chain((0..run.len()).rev()) {
            let cell = run[index];
            let [above] = cells[cell].joined[0][..] else { continue };
            if cells[cell].width + cells[above].width == 0.0 {
                let low = run[..index].last().map_or(left + PADDING, |&other| x[other] + room(other) / 2.0);
                let high = run.get(index + 1).map_or(right - PADDING, |&other| x[other] - room(other) / 2.0);
                x[cell] = x[above].min(high - LINE_GAP / 2.0).max(low + LINE_GAP / 2.0);
            }
        }
    }
    (x, lanes)
}

/// The weighted mean of a cell's neighbours in its own lane, and their weight.
fn target(cells: &[Cell], cell: usize, x: &[f64]) -> (f64, f64) {
    let neighbours =
        cells[cell].joined.iter().flatten().filter(|&&other| cells[other].lane == cells[cell].lane);
    let pulls = neighbours
        .map(|&other| (x[other], if cells[cell].width + cells[other].width > 0.0 { 1.0 } else { STIFFNESS }));
    let (sum, weight) =
        pulls.fold((0.01 * x[cell], 0.01), |(sum, all), (x, weight)| (sum + x * weight, all + weight));
    (sum / weight, weight)
}

/// The values that never fall and are nearest to the weighted `targets`, by pooling adjacent violators.
fn rising(targets: impl Iterator<Item = (f64, f64)>) -> Vec<f64> {
    let mut pools: Vec<(f64, f64, usize)> = Vec::new();
    for (mut mean, mut weight) in targets {
        let mut count = 1;
        while let Some(last) = pools.pop_if(|last| last.0 > mean) {
            mean = (mean * weight + last.0 * last.1) / (weight + last.1);
            (weight, count) = (weight + last.1, count + last.2);
        }
        pools.push((mean, weight, count));
    }
    pools.into_iter().flat_map(|(mean, _, count)| std::iter::repeat_n(mean, count)).collect()
}
