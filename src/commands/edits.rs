//! Tells the user of edited files that a run moved out of its way.

use std::io::Write;
use std::path::Path;

use walkdir::WalkDir;

use super::typed;

/// How many files are named.
const SHOWN: usize = 8;

/// Runs `work`, which writes to the output folder `out`. What it moves aside is told even with `--quiet`.
pub fn telling_of_edits<T>(out: &Path, work: impl FnOnce() -> T) -> T {
    let before = kerf::kept_edits(out);
    let result = work();
    for folder in kerf::kept_edits(out).iter().filter(|folder| !before.contains(folder)) {
        write!(std::io::stderr().lock(), "{}", notice(folder)).ok();
    }
    result
}

fn notice(folder: &Path) -> String {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let files = Vec::from_iter(entries.filter(|entry| !entry.file_type().is_dir()));
    let mut text =
        format!("These files may hold edits, which no longer count. They were moved to {}:\n", typed(folder));
    for file in files.iter().take(SHOWN) {
        text += &format!("  {}\n", file.path().strip_prefix(folder).unwrap_or(file.path()).display());
    }
    if files.len() > SHOWN {
        text += &format!("  and {} more\n", files.len() - SHOWN);
    }
    let plan = folder.join("plan.yaml");
    if plan.exists() {
        text += &format!("To split by that plan, add --plan {}\n", typed(&plan));
    }
    text
}
