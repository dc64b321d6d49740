//! `kerf init`.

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
}

pub fn run(arguments: &Arguments) -> Result<(), Error> {
    let path = kerf::init_with(&arguments.design, arguments.top.as_deref(), &arguments.read)?;
    super::print(format_args!("Wrote {}\n", path.display()));
    Ok(())
}
