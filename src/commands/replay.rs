//! `kerf record` and `kerf replay`.

use std::path::PathBuf;

use kerf::{Error, RecordOptions, Replayed};

use super::Printing;

#[derive(clap::Args)]
pub struct Arguments {
    /// An output folder in which `kerf record` has run
    out: PathBuf,
    /// The FPGA to check, as its folder in fpga/ is named
    fpga: String,
    #[command(flatten)]
    printing: Printing,
}

fn show(printing: &Printing, replayed: &Replayed) {
    printing
        .show(&serde_json::json!({"format": kerf_reports::FORMAT, "replay": replayed}), replayed.summary());
}

pub fn record(options: &RecordOptions, printing: &Printing) -> Result<(), Error> {
    printing.watch(|progress| kerf::record(options, progress)).map(|recorded| show(printing, &recorded))
}

pub fn run(Arguments { out, fpga, printing }: &Arguments) -> Result<(), Error> {
    printing.watch(|progress| kerf::replay(out, fpga, progress)).map(|replayed| show(printing, &replayed))
}
