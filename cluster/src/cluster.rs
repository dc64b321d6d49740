//! The PEs of a cluster file, checked against each other and against the board.

use kerf_bridges::shortest_route;
use kerf_constraints::{Board, ClusterFile, DesignFile, Key, Resources};
use kerf_netlist::{Design, Gathering};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use crate::error::Result;
use crate::pe::{Candidate, Pe};

/// The generated design's top. Its other modules start with that too.
pub(crate) const TOP: &str = "cluster";

/// The design of one or more PEs.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    /// As it was read by itself.
    pub design: &'a Design,
    pub file: &'a DesignFile,
}

impl Source<'_> {
    /// The user's figures for the whole design, which keep it whole.
    pub(crate) fn stated(&self) -> Option<Resources> {
        self.file.resources.get(&self.design.netlist.top).copied()
    }
}

/// A cluster that has yet to be placed.
pub struct Cluster<'a> {
    pub(crate) file: &'a ClusterFile,
    pub(crate) board: Board,
    pub(crate) sources: &'a [Source<'a>],
    pub(crate) gathering: Gathering,
    /// The FPGA of each host.
    pub(crate) hosts: Vec<usize>,
    /// For each node, its PEs, and the FPGA that it must be on.
    pub(crate) pes: Vec<Vec<Pe>>,
    pub(crate) pins: Vec<Option<usize>>,
}

impl<'a> Cluster<'a> {
    /// `source_of` has an index into `sources` for each PE of each of the file's nodes.
    pub fn new(
        file: &'a ClusterFile,
        board: &Board,
        sources: &'a [Source],
        source_of: &[Vec<usize>],
    ) -> Result<Self> {
        let mut board = board.clone();
        board.host = find_fpga(&board, &file.hosts[0], &file.key("hosts").item(0).value())?;
        let reach = |name: &String, at: Key| {
            let (fpga, links) = (find_fpga(&board, name, &at)?, board.links.iter().map(|link| link.between));
            shortest_route(&Vec::from_iter(links), board.host, fpga).map(|_| fpga).ok_or_else(|| {
                let cause = format!("no links lead from {} to {name}", board.fpgas[board.host].name);
                at.complain(cause, "choose another FPGA, or add a link to the board".to_owned()).into()
            })
        };
        let hosts = file.hosts.iter().map(|(host, fpga)| reach(fpga, file.key("hosts").child(host).value()));
        let hosts = hosts.collect::<Result<_>>()?;
        let pins = file
            .nodes
            .iter()
            .map(|node| node.on.as_ref().map(|fpga| reach(fpga, node.key.child("on").value())).transpose());
        let pins = pins.collect::<Result<_>>()?;

        // A design is labelled by its first PE, and by its number if that is in a slot, whose names are its own.
        let mut labels = vec![String::new(); sources.len()];
        for (node, sources) in file.nodes.iter().zip(source_of).rev() {
            for (&source, held) in sources.iter().zip(&node.holds).rev() {
                labels[source] =
                    if node.is_slot { format!("{source}_{}", held.name) } else { held.name.clone() };
            }
        }
        let designs: Vec<_> =
            labels.iter().zip(sources).map(|(label, source)| (&**label, source.design)).collect();
        let gathering = Gathering::new(TOP, &designs, &[TOP, "kerf_"])?;

        let mut pes = Vec::new();
        for (node, chosen) in file.nodes.iter().zip(source_of) {
            let wrapped = node.holds.iter().zip(chosen).enumerate().map(|(place, (entry, &source))| {
                let ending = if node.is_slot { format!("{place}_held") } else { "pe".to_owned() };
                let rename = &|name: &str| gathering.name_in(source, name);
                Candidate {
                    entry,
                    design: sources[source].design,
                    source,
                    stated: sources[source].stated(),
                    rename,
                }
                .wrap(format!("{TOP}_{}_{ending}", node.name), node.is_slot)
            });
            pes.push(wrapped.collect::<Result<_>>()?);
        }
        let cluster = Self { file, board, sources, gathering, hosts, pes, pins };
        cluster.check_inputs()?;
        cluster.check_order()?;
        Ok(cluster)
    }

    /// The board, whose host is the FPGA of the cluster's first.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// How many streams `node` takes.
    pub(crate) fn inputs(&self, node: usize) -> usize {
        self.pes[node][0].inputs
    }

    /// How many streams a host writes for `route`.
    pub(crate) fn entries(&self, route: usize) -> usize {
        self.file.routes[route].through.first().map_or(1, |&node| self.inputs(node))
    }

    /// The most that any PE of `node` takes.
    pub(crate) fn resources(&self, node: usize) -> Resources {
        Resources::from_fn(|kind| self.pes[node].iter().map(|pe| pe.resources[kind]).max().unwrap_or(0))
    }

    /// Frames are paired by their order, so both inputs of a PE must have one writer.
    fn check_inputs(&self) -> Result<()> {
        for (index, node) in self.file.nodes.iter().enumerate() {
            let name = &node.name;
            let refuse = |cause, help: &str| Err(node.key.complain(cause, help.to_owned()).into());
            if self.pes[index].iter().any(|pe| pe.inputs != self.inputs(index)) {
                return refuse(
                    format!("the PEs of the slot {name} differ in their number of inputs"),
                    "give each kind a slot",
                );
            }
            let routes: Vec<_> =
                self.file.routes.iter().filter(|route| route.through.contains(&index)).collect();
            if self.inputs(index) > 1 && (routes.len() > 1 || routes[0].through[0] != index) {
                return refuse(
                    format!(
                        "{name} has two inputs, so it must be the first PE of one route, and on no other"
                    ),
                    "only then do its frames pair up; add a PE of the same design for each further route",
                );
            }
        }
        Ok(())
    }

    /// A frame holds its way into a PE until the PE has taken it, so PEs that wait for each other could stop for good.
    fn check_order(&self) -> Result<()> {
        let steps = self.file.routes.iter().flat_map(|route| route.through.windows(2));
        let graph = DiGraph::<(), ()>::from_edges(steps.map(|step| (step[0] as u32, step[1] as u32)));
        let Some(mut ring) = kosaraju_scc(&graph).into_iter().find(|part| part.len() > 1) else {
            return Ok(());
        };
        ring.sort_unstable();
        let names: Vec<_> = ring.iter().map(|node| self.file.nodes[node.index()].name.as_str()).collect();
        let cause = format!(
            "the routes pass {} in orders that contradict each other, which can deadlock",
            names.join(", ")
        );
        let help = "add a second PE of one of those designs, and give each order its own".to_owned();
        Err(self.file.key("routes").complain(cause, help).into())
    }
}

fn find_fpga(board: &Board, name: &str, at: &Key) -> Result<usize> {
    let names = Vec::from_iter(board.fpgas.iter().map(|fpga| fpga.name.as_str()));
    names.iter().position(|known| known.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let help = format!("it has {}", names.join(", "));
        at.complain(format!("{} has no FPGA {name}", board.name), help).into()
    })
}
