//! The whole flow, as its three loops: choose the hierarchy, plan and cost, verify and repair.

use kerf_bridges::System;
use kerf_constraints::PlanFile;
use kerf_planner::{Gating, Planner, Split, Traffic};
use kerf_simulation::{Progress, Reference};
use kerf_timing::{Model, Wiring};

use super::choice::{Choice, choose, with_more_help};
use super::comparison::conclude;
use super::exact::{check_speed, offer};
use super::failed;
use super::job::Job;
use super::verify::{Stimulus, Verifier};
use crate::Outcome;
use crate::error::Error;
use crate::options::SplitOptions;
use crate::output::{Stage, views};
use crate::project::Project;

/// Splits a design and writes the output folder. After an `Err`, that folder is as it was, but for a report in
/// `no-fit/` if no split meets the limits. A split that fails its comparison never replaces a good one.
pub fn split(options: &SplitOptions, progress: Progress) -> Result<Outcome, Error> {
    // The first loop flattens modules until the blocks are small enough.
    progress("Reading the design", None);
    let stored = options.plan.as_deref().map(PlanFile::read).transpose()?;
    let (project, board) = Project::read(options, stored.as_ref())?;
    project.check_usable(&options.out)?;
    let job =
        Job { project: &project, board: &board, clock: project.clock(options.clock), options, progress };
    let refuse = |error| views::record_refusal(error, &project, &board, options);

    let stored = stored.as_ref();
    match choose(&job, stored).map_err(refuse)? {
        Choice::Channels(planner, stimulus) => split_at_channels(&job, *planner, *stimulus, None),
        Choice::Blocks(gated, refusal) => {
            let job = job.with(&gated.project);
            let planner = gated.planner(&job, stored)?;
            let mut stimulus = Stimulus::read(&job, planner.safe_channels())?;
            stimulus.expect_gated_blocks(&gated.project.design, &gated.splits);
            split_at_channels(&job, planner, stimulus, refusal)
        }
        Choice::Whole(candidate) => candidate.finish(options, stored, &board, progress),
    }
}

/// If gated blocks turn out too slow, the user is told the `refusal` of channels alone too.
fn split_at_channels(
    job: &Job,
    planner: Planner,
    stimulus: Stimulus,
    refusal: Option<Error>,
) -> Result<Outcome, Error> {
    let Job { project, board, options, progress, .. } = *job;
    let refuse = |error| views::record_refusal(error, project, board, options);
    let stage = Stage::for_split(&project.design, &options.out)?;
    let verifier = Verifier::run_unsplit(job, &stage, stimulus)?;

    // The second loop partitions, and holds each answer against the real bridges and the timing model.
    progress("Partitioning", None);
    let measured = verifier.reference().map(Reference::measured);
    let traffic = Traffic::new(&project.design, measured);
    let model = measured.and_then(|measured| measured.model);
    let split = planner.plan(&traffic, model).map_err(|error| refuse(error.into()))?;
    if let Some(gating) = slowest_block(job, &split, model) {
        let refused = |slow| refusal.map_or(slow, |error| with_more_help(error, &offer(&gating)));
        check_speed(&gating, options).map_err(refused).map_err(refuse)?;
    }

    // The third compares the split, and plans again round a block that turns out to mind a cut.
    let (mut report, failure) = verifier.verify(planner, split, &traffic)?;
    conclude(&stage, &mut report, failure.as_ref())?;
    let folder = failed::commit_split(stage, &options.out, &report)?;
    Ok(Outcome { report, failure, folder })
}

/// The slowest gated block of `split`, with the rate that it leaves the whole design.
fn slowest_block(job: &Job, split: &Split, model: Option<&Model>) -> Option<Gating> {
    let slowest = split.gated.iter().map(|gated| gated.gating()).min_by(|a, b| a.rate.total_cmp(&b.rate))?;
    let forecast =
        model.and_then(|model| model.forecast(&Wiring::new(&System::new(&job.project.design, &split.plan))));
    Some(Gating { rate: forecast.map_or(slowest.rate, |forecast| forecast.kept), ..slowest.clone() })
}
