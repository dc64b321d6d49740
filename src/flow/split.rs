//! The whole flow, as its three loops: choose the hierarchy, plan and cost, verify and repair.

use kerf_constraints::PlanFile;
use kerf_planner::{Planner, Shares, Traffic};
use kerf_reports::Failure;
use kerf_simulation::{Progress, Reference};

use super::comparison::conclude;
use super::exact::{Candidate, offer};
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

    let exactly = || Candidate::find(options, stored.as_ref(), &board, progress);
    let finish = |candidate: Candidate| candidate.finish(options, stored.as_ref(), &board, progress);
    if stored.as_ref().is_some_and(|plan| plan.method.is_some()) {
        return finish(exactly().map_err(refuse)?);
    }

    // All that can be refused quickly is, before a simulation measures the traffic. Exact cuts are for what is refused.
    let (planner, stimulus) = match check_channels(&job, stored.as_ref()) {
        Ok((planner, stimulus, is_fair)) => {
            let may_trade = !is_fair && options.allow_slowdown;
            if let Some(mut fairer) = may_trade
                .then(exactly)
                .and_then(Result::ok)
                .filter(|found| found.gating().shares == Shares::Fair)
            {
                fairer.explain("cuts at its channels alone would leave most of it on one FPGA");
                return finish(fairer);
            }
            (planner, stimulus)
        }
        Err(error) if error.is_unknown_block && stored.is_none() => {
            let mut candidate =
                exactly().map_err(|other| refuse(if other.is_unknown_block { error } else { other }))?;
            candidate.explain("kerf.yaml places a part of a block");
            return finish(candidate);
        }
        Err(error) if error.is_no_fit() && stored.is_none() => {
            let further = match exactly() {
                Ok(mut candidate) if candidate.gating().is_accepted(options.allow_slowdown) => {
                    candidate.explain(&without_channels(&error));
                    return finish(candidate);
                }
                Ok(slow) => offer(slow.gating()),
                Err(other) if other.to_string() == error.to_string() => return Err(refuse(error)),
                Err(other) => format!("Nor do exact cuts of plain wires give a split: {other}"),
            };
            let help = format!("{}\n{further}", error.to_failure().help);
            return Err(refuse(error.with_help(help)));
        }
        Err(error) => return Err(refuse(error)),
    };
    let stage = Stage::for_split(&project.design, &options.out)?;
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

/// A planner for cuts at channels that have a basis, the stimulus, and whether such cuts can give fair shares.
fn check_channels<'a>(
    job: &Job<'a>,
    stored: Option<&PlanFile>,
) -> Result<(Planner<'a>, Stimulus, bool), Error> {
    let planner = job.planner(stored)?;
    let stimulus = Stimulus::read(job, planner.safe_channels())?;
    planner.check_possible()?;
    let planner = job.find_basis(planner)?;
    let is_fair = planner.check_possible()?;
    Ok((planner, stimulus, is_fair))
}

/// Why channels give no split, going by the `error` that says so.
fn without_channels(error: &Error) -> String {
    match error.to_failure() {
        Failure { code, place: Some(block), .. } if code == "no-basis" => {
            format!(
                "{block} may give other data if a link delays it; if you know better, list it under `safe:`"
            )
        }
        _ => "its channels give no split".to_owned(),
    }
}
