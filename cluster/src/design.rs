//! A layout as an ordinary design with a `kerf.yaml`, and what Kerf must be told once it has read that.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use kerf_constraints::{Conventions, DesignFile};
use kerf_netlist::{BlockId, ChannelId, Cost, Design, Direction, Origin, identifier};
use kerf_verilog::{Body, Instance};

use crate::cluster::{Source, TOP};
use crate::error::Result;
use crate::hub::SKID;
use crate::layout::{CONTROL, Layout};
use crate::pe::{CORE, INPUTS, OUTPUT};
use crate::routing::Port;
use crate::verilog::{self, CELLS, FABRIC, WORD, add_ports, add_wires, almost_full, axi, clocked};

/// A PE that may be split.
pub struct SplittablePe {
    pub name: String,
    /// An index into the cluster's sources.
    pub source: usize,
    /// Each of its channels, as numbered in the cluster's design and in its own.
    pub channels: Vec<(ChannelId, ChannelId)>,
}

impl Layout<'_> {
    /// Writes the design, and returns its path and its settings.
    pub fn design(&self) -> Result<(PathBuf, DesignFile)> {
        let (mut settings, mut hubs, mut instances) = (DesignFile::default(), Vec::new(), Body::default());
        (settings.top, settings.conventions) = (Some(TOP.to_owned()), self.conventions()?);
        let mut top = verilog::module(TOP, "The whole cluster, as if it were on one FPGA. Written by Kerf.");
        for (name, direction, fpga) in self.host_ports() {
            add_ports(&mut top, direction, almost_full(name));
            if fpga != self.cluster.board.host {
                settings.ports.insert(name.to_owned(), self.fpga_name(fpga).to_owned());
            }
        }
        for (index, hub) in self.hubs.iter().enumerate() {
            let inputs = self.routing.routers[&hub.fpga].inputs.iter();
            let lanes = inputs.filter(|port| matches!(port, Port::Lane { .. })).map(|port| &self.stems[port]);
            for stem in lanes.chain((self.hubs.len() > 1).then_some(&hub.control)) {
                add_wires(&mut top.body, axi(stem));
            }
            let (module, cost) = self.hub(index);
            instances.add(module.instance(&hub.instance));
            settings.resources.insert(module.name.clone(), cost);
            settings.place.insert(hub.instance.clone(), self.fpga_name(hub.fpga).to_owned());
            hubs.push(module);
        }
        for node in self.fixed() {
            instances.add(self.add_pe(node, &mut top.body, &mut settings));
        }
        top.body.append(instances);

        let (mut modules, mut cells) = (Vec::new(), BTreeSet::from_iter(kerf_verilog::files(&FABRIC)));
        let wrappers = self.cluster.pes.iter().flatten().map(|pe| &pe.wrapper);
        for module in hubs.iter().chain([&top]).chain(wrappers) {
            modules.push(verilog::file(module)?);
            cells.extend(module.needs(&CELLS));
        }
        for node in self.slots() {
            modules.push(self.simulated_slot(node)?);
        }
        // The bridges use some of the same cells, from files of their own.
        modules.extend(cells.into_iter().map(|(file, text)| (format!("{TOP}.{file}"), text.to_owned())));
        Ok((self.cluster.gathering.with(&modules)?, settings))
    }

    /// One table reads the whole cluster, so the PEs that are opened must agree on it.
    fn conventions(&self) -> Result<Conventions> {
        let mut tables = self
            .splittable()
            .map(|node| (&self.cluster.file.nodes[node], &self.source(node).file.conventions));
        let Some((first, table)) = tables.next() else { return Ok(Conventions::default()) };
        let Some((other, _)) = tables.find(|(_, other)| *other != table) else { return Ok(table.clone()) };
        let cause = format!(
            "{} and {} must both be cut, and their kerf.yaml files have different `conventions:`",
            first.name, other.name
        );
        Err(other.key.complain(cause, "give both the same rows, if those hold for both".to_owned()).into())
    }

    /// Each stream of the cluster itself, with its direction and its FPGA.
    fn host_ports(&self) -> Vec<(&str, Direction, usize)> {
        let host = self.cluster.board.host;
        let mut ports = vec![(CONTROL[0], Direction::Input, host), (CONTROL[1], Direction::Output, host)];
        for (&fpga, router) in &self.routing.routers {
            for (side, direction) in
                [(&router.inputs, Direction::Input), (&router.outputs, Direction::Output)]
            {
                let own = side.iter().filter(|port| port.is_at_host());
                ports.extend(own.map(|port| (self.stems[port].as_str(), direction, fpga)));
            }
        }
        ports
    }

    /// Declares the streams of the PE `node` in `top`, adds its `settings`, and returns its instance.
    fn add_pe(&self, node: usize, top: &mut Body, settings: &mut DesignFile) -> Instance {
        let (pe, name) = (&self.cluster.pes[node][0], &self.instances[node]);
        let (inputs, output) = self.stems_of(node);
        let mut instance = clocked(Instance::new(&pe.wrapper.name, identifier(name)));
        for (port, stem) in INPUTS.into_iter().zip(inputs).chain([(OUTPUT, output)]) {
            instance = instance.stream(port, &add_wires(top, axi(stem)));
        }
        if !self.placement.is_splittable[node] {
            settings.resources.insert(pe.wrapper.name.clone(), pe.resources);
            settings.place.insert(name.clone(), self.fpga_name(self.placement.homes[node]).to_owned());
            return instance;
        }
        let file = self.source(node).file;
        let rename = |module: &String| self.cluster.gathering.name_in(pe.source, module);
        settings.resources.extend(file.resources.iter().map(|(module, figures)| (rename(module), *figures)));
        let group =
            |patterns: &Vec<String>| patterns.iter().map(|pattern| self.path(node, pattern)).collect();
        settings.together.extend(file.together.iter().map(group));
        settings.safe.extend(file.safe.iter().map(|pattern| self.path(node, pattern)));
        instance
    }

    fn source(&self, node: usize) -> Source<'_> {
        self.cluster.sources[self.cluster.pes[node][0].source]
    }

    /// The path in the cluster of what is at `path` in the design of `node`.
    fn path(&self, node: usize, path: &str) -> String {
        let path = self.cluster.gathering.name_in(self.cluster.pes[node][0].source, path);
        format!("{}.{CORE}.{path}", self.instances[node])
    }

    /// The instances of the PEs that may be split, as each was read by itself: their path in the cluster, and their cost.
    fn splittable_blocks(&self) -> impl Iterator<Item = (String, Cost)> {
        self.splittable().flat_map(move |node| {
            let design = self.source(node).design;
            let blocks = design
                .netlist
                .blocks
                .iter()
                .zip(&design.costs)
                .filter(|(block, _)| block.instance().is_some());
            blocks.map(move |(block, &cost)| (self.path(node, &block.name), cost))
        })
    }

    /// The PEs that may be split in `design`, which was read from [`Self::design`].
    pub fn splittable_pes(&self, design: &Design) -> Vec<SplittablePe> {
        let channels = design.dataflow.channels.iter_enumerated();
        let ids: HashMap<_, _> = channels.map(|(id, channel)| (&channel.name, id)).collect();
        let describe = |node: usize| {
            let own = self.source(node).design.dataflow.channels.iter_enumerated();
            let channels =
                own.filter_map(|(inner, channel)| Some((*ids.get(&self.path(node, &channel.name))?, inner)));
            let name = self.cluster.file.nodes[node].name.clone();
            SplittablePe { name, source: self.cluster.pes[node][0].source, channels: channels.collect() }
        };
        self.splittable().map(describe).collect()
    }

    /// The paths down to which the design must be opened.
    pub fn named(&self) -> Vec<String> {
        self.splittable_blocks().map(|(path, _)| path).collect()
    }

    /// Gives `design`, which was read from [`Self::design`], the PEs' own figures and warnings, and marks its routers.
    pub fn adopt(&self, design: &mut Design) -> Result<()> {
        self.check_ports(design)?;
        let blocks = design.netlist.blocks.iter_enumerated();
        let ids: HashMap<&str, BlockId> = blocks.map(|(id, block)| (&*block.name, id)).collect();
        for (path, cost) in self.splittable_blocks() {
            if let Some(&block) = ids.get(&*path) {
                design.costs[block] = cost;
            }
        }
        for node in self.fixed().filter(|&node| !self.placement.is_splittable[node]) {
            let source = self.source(node);
            let largest = source.design.costs.iter().max_by_key(|cost| cost.resources.lut);
            if let (None, Some(largest)) = (source.stated(), largest) {
                design.costs[ids[&*self.instances[node]]].origin = largest.origin;
            }
        }
        let cores: Vec<_> =
            self.splittable().map(|node| format!("{}.{CORE}", self.instances[node])).collect();
        let is_users = |name: &str| {
            cores.iter().any(|core| {
                name.strip_prefix(core).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
            })
        };
        let blocks = design.netlist.blocks.iter_enumerated();
        design.dataflow.fabric =
            blocks.filter(|(_, block)| !is_users(&block.name)).map(|found| found.0).collect();
        design.dataflow.routers = self.hubs.iter().map(|hub| ids[&*hub.instance]).collect();
        for &hub in &design.dataflow.routers {
            design.costs[hub].origin = Origin::Estimate;
        }
        let warnings = self.cluster.sources.iter().flat_map(|source| source.design.warnings.iter().cloned());
        design.warnings = indexmap::IndexSet::<_>::from_iter(warnings).into_iter().collect();
        Ok(())
    }

    /// The rows of a PE that is cut may fit the cluster's own ports too.
    fn check_ports(&self, design: &Design) -> Result<()> {
        let is_read = |name: &str| {
            let mut streams =
                design.dataflow.interface.streams.iter().filter(|stream| stream.skid == Some(SKID));
            streams.any(|stream| {
                stream.name == name && matches!(stream.payload[..], [word] if word.width == WORD)
            })
        };
        let Some((name, ..)) = self.host_ports().into_iter().find(|(name, ..)| !is_read(name)) else {
            return Ok(());
        };
        let node = self.splittable().next().expect("only a PE that is cut brings conventions of its own");
        let pe = &self.cluster.file.nodes[node];
        let cause = format!(
            "{} must be cut, and its `conventions:` would misread the cluster's own port {name}",
            pe.name
        );
        let help = "write rows that fit only the PE's own ports, and not every X_VALID and X_BP";
        Err(pe.key.complain(cause, help.to_owned()).into())
    }

    /// The channels of `design` that carry only control words.
    pub fn control_channels(&self, design: &Design) -> Vec<ChannelId> {
        let channels = between_routers(design);
        self.hubs
            .iter()
            .filter_map(|hub| channels.get(&*axi(&hub.control).valid.to_string()).copied())
            .collect()
    }

    /// Each channel of `design` that carries frames over a link, with the FPGA that sends and that link of the board.
    pub fn lanes(&self, design: &Design) -> Vec<(ChannelId, usize, usize)> {
        let channels = between_routers(design);
        let lanes = self.stems.iter().filter_map(|(port, stem)| match port {
            Port::Lane { hop, .. } => {
                Some((*channels.get(&*axi(stem).valid.to_string())?, hop.from, hop.link))
            }
            _ => None,
        });
        lanes.collect()
    }
}

/// The channels from hub to hub, by the name of their valid, which is the same at both ends.
fn between_routers(design: &Design) -> HashMap<&str, ChannelId> {
    let flow = &design.dataflow;
    let channels = flow.channels.iter_enumerated();
    let between = channels
        .filter(|(_, channel)| [channel.from, channel.to].iter().all(|end| flow.routers.contains(end)));
    let valids = between.map(|(id, channel)| (channel.end.valid, id));
    valids.map(|(valid, id)| (&*design.netlist.blocks[valid.block].pins[valid.pin].name, id)).collect()
}
