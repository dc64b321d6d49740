//! The designs of `designs/`, for a `kerf` without a checkout.

use std::path::Path;

use include_dir::{Dir, include_dir};
use kerf_constraints::did_you_mean;

use crate::error::Error;
use crate::output::Stage;

static DESIGNS: Dir = include_dir!("$CARGO_MANIFEST_DIR/designs");

const EXAMPLES: [(&str, &str); 10] = [
    ("chain", "Five filter stages in a row"),
    ("fork_join", "Two unequal branches, a nested region and a ROM"),
    ("image_pipeline", "An edge detector that is too large for one FPGA of its board"),
    ("cordic", "A pipeline in one module, with no handshakes"),
    ("two_cores", "Two small processors on one bus, which split in lockstep"),
    ("thruster", "The time loop of a plasma code, as calls on shared RAMs"),
    ("stream", "A cluster of the seven STREAM kernels on doubles, with a host program"),
    ("diffusion", "A chain of 2-D diffusion steps, as a design and as a cluster"),
    ("autoencoder", "An image autoencoder that needs two XC7Z020s"),
    ("particles", "A particle step whose smallest cut lies in a loop"),
];

/// The name of each example design, and what it is.
pub fn examples() -> impl Iterator<Item = (&'static str, &'static str)> {
    EXAMPLES.into_iter()
}

/// Writes an example design into `folder`, which must be new or empty.
pub fn example(name: &str, folder: &Path) -> Result<(), Error> {
    let plain = name.to_lowercase().replace('-', "_");
    let Some(example) =
        examples().find(|&(name, _)| name == plain).and_then(|(name, _)| DESIGNS.get_dir(name))
    else {
        let help = did_you_mean(name, examples().map(|(name, _)| name), "`kerf example` lists them");
        return Err(Error::input(format!("there is no example {name}"), help));
    };
    if folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Error::input(format!("{} is not empty", folder.display()), "name a new folder"));
    }
    let stage = Stage::new()?;
    for file in example.files() {
        stage.write(file.path().file_name().unwrap_or_default(), file.contents())?;
    }
    stage.give(folder)
}
