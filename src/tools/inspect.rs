//! A design as Kerf understands it.

use std::path::Path;

use kerf_netlist::{Kind, Netlist};
use kerf_partitioner::mincut::Hypergraph;
use kerf_reports::Inspection;

use crate::error::Error;
use crate::options::{DesignOptions, ReadOptions};
use crate::output::{check_writable, write_file};
use crate::project::{Project, design_file};

/// Reads a design: its blocks, channels and resources, and what keeps blocks together.
pub fn inspect(design: impl Into<DesignOptions>, top: Option<&str>) -> Result<Inspection, Error> {
    let DesignOptions { design, read } = &design.into();
    let mut project = Project::look_at(design, top, read)?;
    project.offer_rows(design);
    Ok(Inspection::of(&project.design))
}

/// Like [`inspect`], and writes the design to `hgr` in hMETIS format.
///
/// A vertex is a group of blocks, weighted by its LUTs. A net is a channel, weighted by its bits.
pub fn inspect_and_export(
    path: &Path,
    top: Option<&str>,
    options: &ReadOptions,
    hgr: &Path,
) -> Result<Inspection, Error> {
    let mut project = Project::look_at(path, top, options)?;
    project.offer_rows(path);
    let (design, flow) = (&project.design, &project.design.dataflow);
    let (mut luts, mut names) = (vec![0; flow.group_count], vec![String::new(); flow.group_count]);
    for (id, block) in design.netlist.blocks.iter_enumerated() {
        let Some(group) = flow.groups[id] else { continue };
        luts[group] += design.costs[id].resources.lut;
        if block.instance().is_some() || id == Netlist::PORTS {
            names[group] += &format!(" {}", block.name);
        }
    }
    let mut graph =
        Hypergraph::new(luts.into_iter().map(|luts| u32::try_from(luts).unwrap_or(u32::MAX).max(1)));
    for channel in flow.channels.iter().filter(|channel| channel.kind != Kind::Status) {
        if let (Some(from), Some(to)) = (flow.groups[channel.from], flow.groups[channel.to])
            && from != to
        {
            graph.add_net(channel.payload.len().max(1) as u32, [from, to]);
        }
    }
    let legend: String =
        (1..).zip(names).map(|(vertex, names)| format!("% vertex {vertex}:{names}\n")).collect();
    let settings = design_file(&project.folder);
    check_writable(hgr, design.files().chain([path]).chain(settings.as_deref()))?;
    write_file(hgr, &(legend + &graph.to_hmetis()))?;
    Ok(Inspection::of(design))
}
