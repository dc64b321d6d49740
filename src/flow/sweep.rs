//! The model of a split again, for other links and depths.

use clap::Args;
use kerf_bridges::network::MAX_DEPTH;
use kerf_constraints::{latency_ns, line_rate_gbps};
use kerf_reports::{FORMAT, Sweep, SweepPoint};
use kerf_simulation::{Cosimulation, Progress};
use rayon::prelude::*;

use super::simulate::Rerun;
use crate::error::Error;
use crate::options::SimulateOptions;
use crate::output::Stage;

const TABLE: &str = "sim/sweep.csv";
const MOST_POINTS: usize = 1000;

/// Other figures for every link and buffer of a split. Each is a list, and every combination is modelled.
#[derive(Clone, Debug, Default, Args)]
#[command(next_help_heading = "Sweeps, which run the model and check no data")]
#[non_exhaustive]
pub struct SweepOptions {
    /// The latency of every link, such as 200ns,1us
    #[arg(long, value_name = "TIME,...", value_delimiter = ',', conflicts_with = "Minimums", value_parser = latency_ns)]
    pub latency: Vec<f64>,
    /// The line rate of every link, such as 5Gb/s,10Gb/s
    #[arg(long, value_name = "RATE,...", value_delimiter = ',', conflicts_with = "Minimums", value_parser = line_rate_gbps)]
    pub line_rate: Vec<f64>,
    /// A factor for the depth of every buffer that Kerf adds, such as 0.5,1,2
    #[arg(long, value_name = "FACTOR,...", value_delimiter = ',', conflicts_with = "Minimums", value_parser = factor)]
    pub depth_scale: Vec<f64>,
}

fn factor(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().parse::<f64>().ok().filter(|number| (1.0 / 1024.0..=1024.0).contains(number));
    number
        .filter(|number| number.log2().fract() == 0.0)
        .ok_or("depths are powers of two, so write one too, such as 0.25 or 4")
}

impl SweepOptions {
    /// Whether nothing is to be varied.
    pub fn is_empty(&self) -> bool {
        self.latency.is_empty() && self.line_rate.is_empty() && self.depth_scale.is_empty()
    }
}

/// Models the split in an output folder for each combination in `options.sweep`, and writes `sim/sweep.csv` there.
/// The report stays as it is.
pub fn sweep(options: &SimulateOptions, progress: Progress) -> Result<Sweep, Error> {
    let SweepOptions { latency, line_rate, depth_scale } = &options.sweep;
    let lists = [latency, line_rate, depth_scale].map(|list| match list.is_empty() {
        true => vec![None],
        false => list.iter().copied().map(Some).collect(),
    });
    let count = lists.iter().map(Vec::len).fold(1, usize::saturating_mul);
    if count > MOST_POINTS {
        return Err(Error::input(
            format!("that is {count} combinations"),
            format!("the limit is {MOST_POINTS}"),
        ));
    }
    if options.faults.for_report().is_some() {
        return Err(Error::input("the model knows nothing of link faults", "sweep without them"));
    }
    if options.waves {
        return Err(Error::input("--waves needs an RTL simulation of the split", "sweep without it"));
    }
    let (stage, scratch) = (Stage::holding(&options.out, progress)?, Stage::new()?);
    let Rerun { setup, inputs, simulator, seed, .. } = Rerun::read(options)?;
    if setup.bench.is_gated() {
        let help = "split it with `--sim model` and a board file that has the other links";
        return Err(Error::input("there is no sweep for a split that gates clocks", help));
    }
    let cosimulation = Cosimulation::new(simulator, seed, inputs, &options.out, scratch.path(), progress)?;
    let reference = cosimulation.reference(&setup.bench)?;
    let Some(model) = &reference.model else {
        let help = "split it again; docs/model.md says which designs cannot be traced";
        return Err(Error::not_compared("the unsplit design gave no trace to replay", help));
    };

    progress("Replaying", None);
    let points = (0..count).into_par_iter().map(|number| {
        let [latencies, rates, scales] = &lists;
        let (latency_ns, line_rate_gbps) =
            (latencies[number / scales.len() / rates.len()], rates[number / scales.len() % rates.len()]);
        let (depth_scale, mut wiring) = (scales[number % scales.len()].unwrap_or(1.0), setup.wiring.clone());
        for link in &mut wiring.network.links {
            link.latency_ns = latency_ns.unwrap_or(link.latency_ns);
            link.line_rate_gbps = line_rate_gbps.unwrap_or(link.line_rate_gbps);
        }
        for pipe in &mut wiring.network.pipes {
            pipe.depth = ((f64::from(pipe.depth) * depth_scale) as u32).clamp(2, MAX_DEPTH);
        }
        let forecast = model.forecast(&wiring);
        SweepPoint {
            latency_ns,
            line_rate_gbps,
            depth_scale,
            cycles: forecast.map(|forecast| forecast.cycles),
            latency_cycles: forecast.map(|forecast| forecast.latency_cycles),
            throughput: forecast.map(|forecast| forecast.kept),
        }
    });
    let sweep = Sweep { format: FORMAT, unsplit_cycles: reference.timing.cycles, points: points.collect() };
    stage.write(TABLE, sweep.to_csv())?;
    stage.commit(&options.out, |_| false)?;
    Ok(sweep)
}
