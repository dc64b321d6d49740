//! `kerf simulate`.

use kerf::{Error, SimulateOptions};

pub fn run(options: &SimulateOptions) -> Result<(), Error> {
    super::summarise(&options.out, |progress| kerf::simulate(options, progress))
}
