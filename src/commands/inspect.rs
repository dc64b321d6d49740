//! `kerf inspect`.

use std::path::PathBuf;

use kerf::{Error, ReadOptions};

#[derive(clap::Args)]
pub struct Arguments {
    /// An HLS project or other folder, an .xo or .zip archive, a .f file list, or one Verilog file
    design: PathBuf,
    /// The top module, if more than one could be it
    #[arg(long, value_name = "NAME")]
    top: Option<String>,
    #[command(flatten)]
    read: ReadOptions,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<(), Error> {
    let inspection = kerf::inspect_with(&arguments.design, arguments.top.as_deref(), &arguments.read)?;
    if arguments.json {
        super::print(format_args!("{}\n", serde_json::to_string_pretty(&inspection).unwrap_or_default()));
    } else {
        super::print(inspection.view());
    }
    Ok(())
}
