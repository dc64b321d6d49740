//! `kerf simulate`.

use kerf::{Error, SimulateOptions};

pub fn run(options: &SimulateOptions, printing: &super::Printing) -> Result<(), Error> {
    if options.sweep.is_empty() {
        return printing.summarise(&options.out, |progress| kerf::simulate(options, progress));
    }
    let sweep = printing.watch_writing(&options.out, |progress| kerf::sweep(options, progress))?;
    printing.show(&sweep, sweep.summary());
    Ok(())
}
