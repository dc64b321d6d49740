//! The whole flow, as its three loops: choose the hierarchy, plan and cost, verify and repair.

use kerf_constraints::PlanFile;
use kerf_planner::{Planner, Traffic};
use kerf_simulation::{Progress, Reference};

use super::comparison::conclude;
use super::failed;
use super::job::Job;
use super::verify::{Stimulus, Verifier};
use crate::Outcome;
use crate::error::Error;
use crate::options::SplitOptions;
use crate::output::stored::{PAGE, REPORT};
use crate::output::{PLAN, Stage, emit, views};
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

    // All that can be refused quickly is, before a simulation measures the traffic.
    let planner = job.planner(stored.as_ref()).map_err(refuse)?;
    let stimulus = Stimulus::read(&job, planner.safe_channels())?;
    let check = |planner: &Planner| planner.check_possible().map_err(|error| refuse(error.into()));
    check(&planner)?;
    let planner = job.find_basis(planner).map_err(refuse)?;
    check(&planner)?;
    let stage = Stage::new()?;
    emit::unsplit(&stage, &project.design)?;
    stage.check(&options.out, &[PLAN, REPORT, PAGE, views::DOT, views::SVG, emit::MAKEFILE])?;
    let verifier = Verifier::run_unsplit(&job, &stage, stimulus)?;

    // The second partitions, and holds each answer against the real bridges and the timing model.
    progress("Partitioning", None);
    let measured = verifier.reference().map(Reference::measured);
    let traffic = Traffic::new(&project.design, measured);
    let model = measured.and_then(|measured| measured.model);
    let split = planner.plan(&traffic, model).map_err(|error| refuse(error.into()))?;

    // The third compares the split, and plans again round a block that turns out to mind a cut.
    let (mut report, failure) = verifier.verify(planner, split, &traffic)?;
    conclude(&stage, &mut report, failure.as_ref())?;
    let folder = failed::commit_split(stage, &options.out, &report)?;
    Ok(Outcome { report, failure, folder })
}
