//! `kerf check`.

use std::path::PathBuf;

use kerf::Error;

#[derive(clap::Args)]
pub struct Arguments {
    /// An output folder of `kerf split`
    #[arg(default_value = "kerf-out")]
    out: PathBuf,
    #[command(flatten)]
    printing: super::Printing,
}

pub fn run(Arguments { out, printing }: &Arguments) -> Result<(), Error> {
    let checked = printing.watch(|progress| kerf::check(out, progress))?;
    let line = checked.structure.line().filter(|_| checked.structure.equal == Some(true));
    let json = serde_json::json!({"format": kerf_reports::FORMAT, "structure": checked.structure});
    printing.show(&json, line.map(|line| line + "\n").unwrap_or_default());
    checked.require_equal()
}
