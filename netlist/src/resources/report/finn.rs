//! FINN's JSON reports, which go by the name of each node. That is also its instance's name.

use std::path::PathBuf;

use kerf_constraints::Resources;
use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::figures::resources;
use super::{Reported, named, read};
use crate::error::Result;

type Nodes = FxHashMap<String, Resources>;

pub(super) struct Finn {
    synthesised: Nodes,
    /// Without the memory that streams a node's weights.
    from_hls: Nodes,
    /// FINN's own formulas.
    modelled: Nodes,
}

pub(super) struct Node {
    pub synthesised: Option<Reported>,
    pub estimated: Option<Reported>,
}

impl Finn {
    pub fn read(files: &[PathBuf]) -> Result<Self> {
        let of = |name| named(files, name).next().map_or(Ok(Nodes::default()), |path| read(path, nodes));
        Ok(Self {
            synthesised: of("post_synth_resources.json")?,
            from_hls: of("estimate_layer_resources_hls.json")?,
            modelled: of("estimate_layer_resources.json")?,
        })
    }

    /// A node with a weight memory is a module `<node>_imp_<hash>`, which holds the memory and the core. The core's
    /// instance has the node's name again.
    pub fn node(&self, parent: &str, name: &str, module: &str) -> Node {
        let is_group = |module: &str| module.strip_prefix(name).is_some_and(|rest| rest.starts_with("_imp_"));
        let of = |nodes: &Nodes, covers_siblings| {
            nodes.get(name).map(|&resources| Reported { resources, covers_siblings })
        };
        let estimated = match of(&self.from_hls, false) {
            Some(_) if is_group(module) => None,
            core => core.or(of(&self.modelled, is_group(parent))),
        };
        Node { synthesised: of(&self.synthesised, is_group(parent)), estimated }
    }
}

fn nodes(text: &str) -> Result<Nodes, String> {
    let all: Map<String, Value> = serde_json::from_str(text).map_err(|error| error.to_string())?;
    let nodes = all.iter().filter_map(|(name, figures)| {
        let cell = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let cells: Vec<_> =
            figures.as_object()?.iter().map(|(key, value)| (key.as_str(), cell(value))).collect();
        let mut found = resources(cells.iter().map(|(key, cell)| (*key, cell.as_str())))?;
        // The formulas leave out flip-flops, and give 0 LUTs for a kind of node that they do not cover.
        if figures.get("FF").is_none() {
            found.ff = found.lut;
        }
        (found.lut > 0).then(|| (without_partition(name).to_owned(), found))
    });
    Ok(nodes.collect())
}

/// A bitstream build puts `StreamingDataflowPartition_<n>_` before each name.
fn without_partition(name: &str) -> &str {
    let rest = name.strip_prefix("StreamingDataflowPartition_").and_then(|rest| rest.split_once('_'));
    rest.map_or(name, |(_, node)| node)
}
