//! `kerf schema`.

use std::process::ExitCode;

use kerf_constraints::{Board, ClusterFile, DesignFile};

#[derive(clap::Args)]
pub struct Arguments {
    /// Which file
    #[arg(ignore_case = true)]
    file: File,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum File {
    /// A board file
    Board,
    /// kerf.yaml
    Design,
    /// cluster.yaml
    Cluster,
    /// report.json
    Report,
}

pub fn run(arguments: &Arguments) -> ExitCode {
    super::print_json(&match arguments.file {
        File::Board => Board::schema().into(),
        File::Design => DesignFile::schema().into(),
        File::Cluster => ClusterFile::schema().into(),
        File::Report => kerf::Report::schema(),
    });
    ExitCode::SUCCESS
}
