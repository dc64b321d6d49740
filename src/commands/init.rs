//! `kerf init`.

use kerf::{DesignOptions, Error};

#[derive(clap::Args)]
pub struct Arguments {
    /// The top module, if more than one could be it
    #[arg(long, value_name = "NAME")]
    top: Option<String>,
    #[command(flatten)]
    design: DesignOptions,
}

pub fn run(arguments: &Arguments) -> Result<(), Error> {
    let path = kerf::init(arguments.design.clone(), arguments.top.as_deref())?;
    super::print(format_args!("Wrote {}\n", path.display()));
    Ok(())
}
