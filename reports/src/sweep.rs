//! What the model says of one split on other links, and with other depths.

use serde::Serialize;

use crate::document::{Document, grouped};

/// The result of a sweep.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Sweep {
    /// [`FORMAT`](crate::FORMAT).
    pub format: u32,
    /// Of the unsplit design, on the same stimulus.
    pub unsplit_cycles: Option<u64>,
    /// One for each combination.
    pub points: Vec<SweepPoint>,
}

/// One combination. A result is none if the replay did not come to its end.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct SweepPoint {
    /// Of every link. None for the board's own.
    pub latency_ns: Option<f64>,
    /// Likewise.
    pub line_rate_gbps: Option<f64>,
    /// The factor on every depth of the plan.
    pub depth_scale: f64,
    /// Until the last output word or done.
    pub cycles: Option<u64>,
    /// Until the first output word.
    pub latency_cycles: Option<u64>,
    /// The share of the unsplit design's steady rate.
    pub throughput: Option<f64>,
}

impl SweepPoint {
    /// The three figures that were varied, with `otherwise` for one that was not.
    fn figures(&self, otherwise: &str) -> [String; 3] {
        [self.latency_ns, self.line_rate_gbps, Some(self.depth_scale)]
            .map(|figure| figure.map_or(otherwise.to_owned(), |figure| figure.to_string()))
    }
}

impl Sweep {
    /// A heading, and a line for each point. What is none is empty.
    pub fn to_csv(&self) -> String {
        let lines = self.points.iter().map(|point| {
            let counts =
                [point.cycles, point.latency_cycles].map(|count| count.map(|count| count.to_string()));
            let results = counts.into_iter().chain([point.throughput.map(|kept| format!("{kept:.5}"))]);
            let cells: Vec<_> =
                point.figures("").into_iter().chain(results.map(Option::unwrap_or_default)).collect();
            cells.join(",") + "\n"
        });
        "latency_ns,line_rate_gbps,depth_scale,cycles,latency_cycles,throughput\n".to_owned()
            + &String::from_iter(lines)
    }

    /// For a terminal.
    pub fn summary(&self) -> Document {
        let unsplit = self.unsplit_cycles.map(grouped).unwrap_or_default();
        let mut document =
            Document::new(format!("The split as modelled. Unsplit, it takes {unsplit} cycles."), true);
        let rows = self.points.iter().map(|point| {
            let kept = point.throughput.map(|kept| format!("{:.1}%", 100.0 * kept));
            let results = [point.cycles.map(grouped), point.latency_cycles.map(grouped), kept];
            let results = results.map(|cell| cell.unwrap_or_else(|| "-".to_owned()));
            [point.figures("as planned"), results].concat()
        });
        document.table(&[">Link ns", ">Lane Gb/s", ">Depths ×", ">Cycles", ">Latency", ">Throughput"], rows);
        document.lines(["No data was checked. The table is also in sim/sweep.csv.".to_owned()]);
        document
    }
}
