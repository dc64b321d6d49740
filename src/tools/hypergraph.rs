//! A hypergraph file in, and a partition file out.

use std::io::Read;
use std::path::Path;

use kerf_partitioner::mincut::{
    Culprit, FormatError, Hypergraph, Partition, Settings, Unbalanced, partition,
};

use crate::error::{Error, Result};
use crate::options::HypergraphOptions;
use crate::output::{check_writable, write_file};

const MAX_BYTES: u64 = 2 << 30;

/// Partitions a hypergraph in hMETIS format, and writes the part of each vertex. After an `Err`, no file has changed.
pub fn hypergraph(options: &HypergraphOptions) -> Result<Partition, Error> {
    check_writable(&options.out, [&*options.file].into_iter().chain(options.fixed.as_deref()))?;
    let parts = options.parts as usize;
    let mut graph = read(&options.file, Hypergraph::from_hmetis)?;
    let most = graph.vertex_count().min(Hypergraph::MAX_PARTS);
    if !(1..=most).contains(&parts) {
        let cause = format!("{} cannot be split into {parts} parts", options.file.display());
        return Err(Error::input(
            cause,
            format!("it has {} vertices; give -k from 1 to {most}", graph.vertex_count()),
        ));
    }
    options.fixed.iter().try_for_each(|path| read(path, |text| graph.fix_from_hmetis(text, parts)))?;

    let mut settings = Settings::new(parts);
    (settings.epsilon, settings.objective) = (options.epsilon, options.objective);
    (settings.effort, settings.seed) = (options.effort, options.seed);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(options.threads.unwrap_or(0).into()).build();
    let pool =
        pool.map_err(|cause| Error::input(format!("cannot start threads: {cause}"), "lower --threads"))?;
    let found = pool.install(|| partition(&graph, &settings)).map_err(unbalanced)?;
    write_file(&options.out, &found.part_of.iter().map(|part| format!("{part}\n")).collect::<String>())?;
    Ok(found)
}

fn read<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T, FormatError>) -> Result<T> {
    let mut bytes = Vec::new();
    let file = std::fs::File::open(path).map_err(Error::file("read", path))?;
    let size = file.metadata().map_or(0, |found| found.len());
    if size > MAX_BYTES
        || file.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(Error::file("read", path))? as u64
            > MAX_BYTES
    {
        let cause = format!("{} has more than {} GB", path.display(), MAX_BYTES >> 30);
        return Err(Error::input(cause, "partition a smaller hypergraph"));
    }
    parse(&kerf_constraints::text_of(&bytes)).map_err(|error| {
        Error::input(format!("{}:{}: {}", path.display(), error.line, error.cause), error.help)
    })
}

fn unbalanced(Unbalanced { culprit, weight, limit, epsilon, .. }: Unbalanced) -> Error {
    let what = match culprit {
        Culprit::Vertex(vertex) => format!("no balanced partition exists: vertex {} weighs", vertex + 1),
        Culprit::Fixed(part) => {
            format!("no balanced partition exists: the vertices fixed to part {part} weigh")
        }
        _ => "no balanced partition was found: the heaviest part of the best one weighs".to_owned(),
    };
    let help = format!("raise --epsilon to {} or more, or lower -k", (epsilon * 1e4 + 1e-6).ceil() / 1e4);
    Error::no_fit(format!("{what} {weight}, and a part may weigh {limit}"), help)
}
