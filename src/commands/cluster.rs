//! `kerf cluster`.

use kerf::{ClusterOptions, ClusterOutcome, Error};

pub fn run(options: &ClusterOptions, printing: &super::Printing) -> Result<(), Error> {
    let ClusterOutcome { report, cluster, .. } =
        printing.watch_writing(&options.out, |progress| kerf::cluster(options, progress))?;
    let next = format!("`kerf host {} PROGRAM.cpp` runs a host program on it.", super::typed(&options.out));
    printing.show(&cluster, format_args!("{}Next: {next}\n", cluster.summary(&report)));
    Ok(())
}
