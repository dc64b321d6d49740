//! `kerf split`.

use kerf::{Error, SplitOptions};

pub fn run(options: &SplitOptions) -> Result<(), Error> {
    super::summarise(&options.out, |progress| kerf::split(options, progress))
}
