//! What each block costs, and where that figure comes from.

mod estimate;
pub(crate) mod report;

use std::fmt;

use kerf_constraints::Resources;
use rayon::prelude::*;

use crate::elaborate::flatten::Flat;
use crate::error::Result;
use crate::reading::Reading;
use crate::source::library::Library;
use crate::syntax::Detail;
use estimate::Estimator;
use report::Reports;

/// Where a figure comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// `resources:` in `kerf.yaml`.
    User,
    /// The HLS tool's report.
    Report,
    /// Kerf's own count from the source.
    #[default]
    Estimate,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["kerf.yaml", "report", "estimate"][*self as usize])
    }
}

/// The figures for one block.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Cost {
    /// What it takes on an FPGA.
    pub resources: Resources,
    /// Where that comes from.
    pub origin: Origin,
    /// The most cycles from its start to its done, if its report says.
    pub latency: Option<u64>,
}

/// The cost of each block.
pub(crate) fn costs(
    library: &Library,
    flat: &Flat,
    reports: &mut Reports,
    reading: &Reading,
) -> Result<Vec<Cost>> {
    let given = &reading.resources;
    let mut costs = Vec::new();
    let mut unknown = Vec::new();
    for (id, block) in flat.netlist.blocks.iter().enumerate() {
        let mut cost =
            Cost { resources: block.glue().map(estimate::glue).unwrap_or_default(), ..Cost::default() };
        if let Some(leaf) = block.instance().and(flat.leaves.get(&block.name)) {
            let module = library.name(leaf.module);
            let own = reports.of(module)?;
            cost.latency = own.latency;
            let reported = match own.total {
                None => reports.of(library.name(leaf.parent))?.parts.get(&leaf.name).copied(),
                total => total,
            };
            match given
                .get(module)
                .map(|&figures| (figures, Origin::User))
                .or(reported.map(|figures| (figures, Origin::Report)))
            {
                Some(known) => (cost.resources, cost.origin) = known,
                None => unknown.push((id, leaf)),
            }
        }
        costs.push(cost);
    }

    // The library keeps each parse, so this spreads the slow part over the cores.
    let below = library.below(unknown.iter().map(|(_, leaf)| leaf.module).collect());
    below.into_par_iter().for_each(|module| drop(library.parse(module, Detail::Structure)));
    let mut estimator = Estimator::new(library);
    for (id, leaf) in unknown {
        costs[id].resources =
            estimator.module(leaf.module, &leaf.overrides, 1, &|module| given.get(module).copied())?;
    }
    Ok(costs)
}
