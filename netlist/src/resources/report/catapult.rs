//! Catapult's `rtl.rpt`. For an FPGA it counts the LUTs of the whole design, and no registers or memories.

use std::path::PathBuf;

use super::figures::labelled;
use super::{named, read};
use crate::error::Result;

/// The LUTs of `top`, unless there is no report of it or that is for an ASIC.
pub(super) fn luts(files: &[PathBuf], top: &str) -> Result<Option<u64>> {
    let all = named(files, "rtl.rpt").map(|path| read(path, |text| Ok(total(text, top))));
    Ok(all.collect::<Result<Vec<_>>>()?.into_iter().flatten().next())
}

fn total(text: &str, top: &str) -> Option<u64> {
    labelled(text, "Solution Settings")?.rsplit_once('.').filter(|&(solution, _)| solution == top)?;
    let mut columns =
        labelled(text, "Component Name")?.split_whitespace().filter(|word| word.starts_with("Area"));
    let column = columns.position(|heading| heading == "Area(LUTs)")?;
    let cell = labelled(text, "TOTAL AREA (After Assignment)")?.split_whitespace().nth(column)?;
    cell.parse::<f64>().ok().map(|luts| luts.ceil() as u64).filter(|&luts| luts > 0)
}
