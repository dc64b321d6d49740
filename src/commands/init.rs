//! `kerf init`.

use std::path::PathBuf;

use kerf::Error;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder that holds the Verilog
    design: PathBuf,
    /// The top module, if more than one could be it
    #[arg(long, value_name = "NAME")]
    top: Option<String>,
}

pub fn run(arguments: &Arguments) -> Result<(), Error> {
    let path = kerf::init(&arguments.design, arguments.top.as_deref())?;
    super::print(format_args!("Wrote {}\n", path.display()));
    Ok(())
}
