//! The flow for a design whose channels give no split, or only a lopsided one: exact cuts of its plain wires.

use kerf_constraints::{Board, Diagnostic, PlanFile};
use kerf_planner::{GRAINS, Gating, METHODS, Shares, Split, Traffic};
use kerf_simulation::Progress;

use super::job::Job;
use super::split::finish;
use super::verify::{Stimulus, Verifier};
use crate::Outcome;
use crate::error::{Error, Result};
use crate::options::SplitOptions;
use crate::output::{Stage, views};
use crate::project::{Depth, Project};

/// A design that has been read with its wires, and its split by what is known without a run.
pub(crate) struct Candidate {
    pub project: Project,
    split: Split,
}

impl Candidate {
    /// The best that is found. A `stored` plan is followed.
    pub fn find(
        options: &SplitOptions,
        stored: Option<&PlanFile>,
        board: &Board,
        progress: Progress,
    ) -> Result<Self> {
        let (mut best, mut refusal, mut blocks) = (None::<Self>, None, 0);
        let methods = stored.and_then(|plan| plan.method).map_or(METHODS.to_vec(), |method| vec![method]);
        for grain in GRAINS {
            progress("Opening the design for exact cuts", None);
            let (project, _) = Project::read_for(options, stored, Depth::Wires(grain))?;
            project.check_usable(&options.out)?;
            if std::mem::replace(&mut blocks, project.design.costs.len()) == project.design.costs.len() {
                continue;
            }
            progress("Partitioning", None);
            let job =
                Job { project: &project, board, clock: project.clock(options.clock), options, progress };
            let planner = job.planner(stored)?;
            match planner.plan_exactly(&methods, None) {
                Ok(split) if best.as_ref().is_none_or(|best| planner.prefers(&split, &best.split)) => {
                    best = Some(Self { project, split })
                }
                Ok(_) => {}
                Err(error) if planner.is_hopeless() => return Err(error.into()),
                Err(error) => refusal = Some(error),
            }
            if best.as_ref().is_some_and(|best| best.gating().shares == Shares::Fair) {
                break;
            }
        }
        best.ok_or_else(|| refusal.expect("a first grain is always tried").into())
    }

    pub fn gating(&self) -> &Gating {
        self.split.gating.as_ref().expect("an exact split has its gating")
    }

    /// Tells the user the `cause` for which channels were not enough.
    pub fn explain(&mut self, cause: &str) {
        let message = format!("plain wires are cut, and the design's clock is gated, because {cause}");
        let help = "docs/exact.md says how its ports then behave";
        self.project.design.warnings.push(Diagnostic::note("exact-cuts", message, help));
    }

    /// Measures the design, plans once more with that, and writes and checks the split.
    pub fn finish(
        self,
        options: &SplitOptions,
        stored: Option<&PlanFile>,
        board: &Board,
        progress: Progress,
    ) -> Result<Outcome> {
        let (first, project) = (self.gating().clone(), &self.project);
        let job = Job { project, board, clock: project.clock(options.clock), options, progress };
        let refuse = |error| views::record_refusal(error, project, board, options);
        check_speed(&first, options).map_err(refuse)?;
        let stage = Stage::for_split(&project.design, &options.out)?;
        let mut stimulus = Stimulus::read(&job, Vec::new())?;
        stimulus.expect_gating(&first);
        let mut verifier = Verifier::run_unsplit(&job, &stage, stimulus)?;

        let planner = job.planner(stored)?;
        let activity = verifier.reference().and_then(|reference| reference.activity.as_ref());
        let mut split = self.split;
        if let Some(activity) = activity {
            progress("Partitioning", None);
            split = planner.replan_exactly(split, activity).map_err(|error| refuse(error.into()))?;
        }
        let gating = split.gating.clone().unwrap_or(first);
        check_speed(&gating, options).map_err(refuse)?;
        verifier.expect_gating(&gating);
        let (report, failure) = verifier.verify(planner, split, &Traffic::new(&project.design, None))?;
        finish(stage, options, report, failure)
    }
}

/// What to tell a user who has not allowed the slowdown of `gating`.
pub(crate) fn offer(gating: &Gating) -> String {
    let advice = gating.advice.as_ref().map(|advice| format!(" To make it faster, {advice}."));
    format!("A split {}: --allow-slowdown accepts that.{}", gating.pace(), advice.unwrap_or_default())
}

pub(crate) fn check_speed(gating: &Gating, options: &SplitOptions) -> Result<()> {
    if !gating.is_accepted(options.allow_slowdown) {
        return Err(Error::no_fit(format!("a split {}", gating.pace()), offer(gating)).coded("slowdown"));
    }
    Ok(())
}
