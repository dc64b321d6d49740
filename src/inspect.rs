//! A design as Kerf understands it.

use std::path::Path;

use kerf_netlist::{BlockId, Netlist, Role};
use kerf_reports::{Block, Channel, FORMAT, Inspection, Reset, Tie};

use crate::error::Error;
use crate::options::ReadOptions;
use crate::project::Project;

/// Reads the design in `folder`: its blocks, channels and resources, and what ties blocks together.
pub fn inspect(folder: &Path, top: Option<&str>) -> Result<Inspection, Error> {
    inspect_with(folder, top, &ReadOptions::default())
}

/// Like [`inspect`], with settings for reading.
pub fn inspect_with(path: &Path, top: Option<&str>, options: &ReadOptions) -> Result<Inspection, Error> {
    let design = Project::look_at(path, top, options)?.design;
    let (netlist, flow) = (&design.netlist, &design.dataflow);
    let name = |block: BlockId| netlist.blocks[block].name.clone();
    let port = |pin: usize| netlist.blocks[Netlist::PORTS].pins[pin].name.clone();
    let blocks = netlist.blocks.iter().enumerate().filter_map(|(id, block)| {
        let kind = match flow.roles[id] {
            Role::Block => "block",
            Role::Fifo => "fifo",
            Role::Glue => "glue",
            _ => return None,
        };
        let module = block.instance().map(|instance| instance.module.clone());
        let cost = design.costs[id];
        Some(Block {
            name: name(id),
            module,
            kind,
            resources: cost.resources,
            source: cost.origin.to_string(),
            group: flow.groups[id]?,
        })
    });
    let channels = flow.channels.iter().map(|channel| Channel {
        name: channel.name.clone(),
        kind: channel.kind.to_string(),
        from: name(channel.from),
        to: name(channel.to),
        width: channel.payload.len(),
    });
    let ties = flow.ties.iter().map(|tie| Tie {
        between: tie.between.map(name),
        net: tie.net.clone(),
        file: tie.location.path().display().to_string(),
        line: tie.location.line(),
        reason: tie.reason.clone(),
    });
    Ok(Inspection {
        format: FORMAT,
        top: netlist.top.clone(),
        clock: flow.interface.clocks.first().map(|&pin| port(pin)),
        reset: flow
            .interface
            .main_reset
            .map(|reset| Reset { port: port(reset.pin), active: if reset.level { "high" } else { "low" } }),
        blocks: blocks.collect(),
        channels: channels.collect(),
        ties: ties.collect(),
        warnings: design.warnings.clone(),
    })
}
