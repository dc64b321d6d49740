//! `cluster.yaml`: hosts, processing elements (PEs), and the routes that frames take through them.

use std::path::Path;

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema};
use serde::Deserialize;

use crate::error::{Error, quoted};
use crate::names::check_name;
use crate::units::{self, Frequency};
use crate::yaml::{Document, Key, OneOrMore, TextOr, scalar, schema_of};

/// The most hosts, PEs, slots, PEs in one slot, and routes.
const MOST: usize = 200;

/// The contents of a cluster file. Every name is safe in Verilog and as a file's. FPGAs are as typed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ClusterFile {
    /// A preset, or the path of a board file.
    pub board: Option<String>,
    /// The clock of every router and PE.
    pub clock: Option<Frequency>,
    /// The FPGA of each host. There is at least one, and the first has the reset.
    pub hosts: IndexMap<String, String>,
    /// The PEs, then the slots. Each is on a route.
    pub nodes: Vec<Node>,
    /// At least one.
    pub routes: Vec<Route>,
    keys: Key,
}

/// Where frames are worked on: a fixed PE, or a slot.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Node {
    /// Its name.
    pub name: String,
    /// Where the file names it.
    pub key: Key,
    /// The FPGA that it must be on.
    pub on: Option<String>,
    /// Its PE, or those that a slot can hold. A slot starts with the first.
    pub holds: Vec<PeDesign>,
    /// Whether its PE can be replaced while the cluster runs.
    pub is_slot: bool,
    /// The ranges of sites that a slot takes, in the vendor's words.
    pub region: Vec<String>,
}

/// The design of a PE.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PeDesign {
    /// The PE's name.
    pub name: String,
    /// Where the file names it.
    pub key: Key,
    /// The design's path, relative to the cluster file.
    pub design: String,
    /// Its top module.
    pub top: Option<String>,
    /// A value for each input that has no handshake.
    pub set: IndexMap<String, i128>,
}

/// The way of a host's frames.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Route {
    /// Its name.
    pub name: String,
    /// The host that sends, as an index into [`ClusterFile::hosts`].
    pub from: usize,
    /// Indices into [`ClusterFile::nodes`].
    pub through: Vec<usize>,
    /// The host that gets the results.
    pub to: usize,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct ClusterKeys {
    /// A preset from `kerf boards`, or a board file.
    board: Option<String>,
    clock: Option<Frequency>,
    /// The FPGA of each host. The first has the reset.
    hosts: Option<IndexMap<String, String>>,
    /// Processing elements, each as its design or with keys.
    pes: IndexMap<String, TextOr<String, PeKeys>>,
    /// Places whose processing element can be replaced while the cluster runs.
    slots: IndexMap<String, SlotKeys>,
    /// The ways that frames take.
    routes: Option<IndexMap<String, RouteKeys>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "give the PE's folder, as in `design: filter`")]
struct PeKeys {
    /// A folder, archive or file of Verilog, relative to this file.
    design: String,
    /// The design's top module.
    top: Option<String>,
    /// A value for each input that has no handshake.
    set: Option<IndexMap<String, Signed>>,
    /// An FPGA of the board.
    on: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "give the PE's folder, as in `design: filter`")]
struct HeldKeys {
    design: String,
    top: Option<String>,
    set: Option<IndexMap<String, Signed>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SlotKeys {
    /// An FPGA of the board.
    on: Option<String>,
    /// The ranges of sites of its pblock.
    region: Option<OneOrMore<Ranges>>,
    /// What it can hold. It starts with the first.
    #[schemars(required)]
    holds: Option<IndexMap<String, TextOr<String, HeldKeys>>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct RouteKeys {
    /// The host that sends, unless there is only one.
    from: Option<String>,
    /// Processing elements and slots in order.
    through: Option<OneOrMore<String>>,
    /// The host that gets the results, unless it is the sender.
    to: Option<String>,
}

scalar!(struct Signed(i128), parse_signed, {"type": ["integer", "string"]});
scalar!(struct Ranges(Vec<String>), parse_ranges, {"type": "string"});

impl ClusterFile {
    /// Reads the file at `path`.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let (ClusterKeys { board, clock, hosts, pes, slots, routes }, keys) = Document::read(path)?.load()?;
        let help = "name each host and its FPGA, as in `hosts: {left: f0}`";
        let hosts = hosts.ok_or_else(|| keys.missing("hosts", help))?;
        let host_keys = named(hosts.clone(), &keys.child("hosts"), "a host", &[])?;

        let mut nodes = Vec::new();
        for (name, key, pe) in named(pes, &keys.child("pes"), "a PE", &[])? {
            let (design, on) = match pe {
                TextOr::Text(design) => (TextOr::Text(design), None),
                TextOr::Other(PeKeys { design, top, set, on }) => {
                    (TextOr::Other(HeldKeys { design, top, set }), on)
                }
            };
            let holds = vec![pe_design((name.clone(), key.clone(), design))];
            nodes.push(Node { name, key, on, holds, is_slot: false, region: Vec::new() });
        }
        for (name, key, slot) in named(slots, &keys.child("slots"), "a PE", &nodes)? {
            nodes.push(slot.check(name, key)?);
        }

        let help = "add one, as in `routes: {main: {from: left, through: [filter]}}`";
        let listed = routes.ok_or_else(|| keys.missing("routes", help))?;
        if listed.is_empty() {
            return Err(keys.child("routes").error("the cluster has no route", help));
        }
        let host_names: Vec<_> = hosts.keys().map(String::as_str).collect();
        let node_names: Vec<_> = nodes.iter().map(|node| node.name.as_str()).collect();
        let mut routes = Vec::new();
        for (name, key, route) in named(listed, &keys.child("routes"), "a route", &[])? {
            routes.push(route.check(name, &key, &host_names, &node_names)?);
        }
        let idle = |name, key: &Key| {
            Err(key.complain(format!("{name} is on no route"), "put it on one, or remove it".into()))
        };
        if let Some(host) =
            (0..hosts.len()).find(|host| routes.iter().all(|route| ![route.from, route.to].contains(host)))
        {
            return idle(host_names[host], &host_keys[host].1);
        }
        if let Some(node) =
            (0..nodes.len()).find(|node| routes.iter().all(|route| !route.through.contains(node)))
        {
            return idle(node_names[node], &nodes[node].key);
        }
        Ok(Self { board, clock, hosts, nodes, routes, keys })
    }

    /// The JSON Schema of the file.
    pub fn schema() -> Schema {
        schema_of::<ClusterKeys>("cluster.yaml", &["hosts", "routes"])
    }

    /// Where the file has its top-level key `name`.
    pub fn key(&self, name: &str) -> Key {
        self.keys.child(name)
    }
}

/// The entries of `map` with their places. Each is `what`, with a name that none of them and none of `others` shares.
fn named<T>(
    map: IndexMap<String, T>,
    at: &Key,
    what: &str,
    others: &[Node],
) -> Result<Vec<(String, Key, T)>, Error> {
    if map.len() > MOST {
        return Err(at
            .item(MOST)
            .complain(format!("this list has over {MOST} entries"), "divide the cluster".into()));
    }
    let mut entries = Vec::new();
    for (name, value) in map {
        let key = at.item(entries.len());
        if name.starts_with("kerf") {
            return Err(
                key.complain("names that start with `kerf` are Kerf's own".into(), "choose another".into())
            );
        }
        let earlier = entries.iter().map(|(name, _, _)| name).chain(others.iter().map(|node| &node.name));
        check_name(&name, &key, what, earlier)?;
        entries.push((name, key, value));
    }
    Ok(entries)
}

fn pe_design((name, key, given): (String, Key, TextOr<String, HeldKeys>)) -> PeDesign {
    let HeldKeys { design, top, set } = match given {
        TextOr::Text(design) => HeldKeys { design, top: None, set: None },
        TextOr::Other(keys) => keys,
    };
    let set = set.into_iter().flatten().map(|(port, value)| (port, value.0)).collect();
    PeDesign { name, key, design, top, set }
}

fn parse_signed(text: &str) -> Result<i128, Error> {
    let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
    Ok(sign * i128::from(units::count(digits, 0..=u64::MAX)?))
}

/// They go into a vendor's script, so they hold nothing that it would act on.
fn parse_ranges(text: &str) -> Result<Vec<String>, Error> {
    let is_site = |site: &str| {
        site.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') && site.to_uppercase().contains("_X")
    };
    if !text.split_whitespace().flat_map(|range| range.split(':')).all(is_site) {
        let help = "write ranges such as SLICE_X0Y0:SLICE_X35Y99";
        return Err(Error::new(format!("{} is no range of sites", quoted(text)), help));
    }
    Ok(text.split_whitespace().map(str::to_uppercase).collect())
}

impl SlotKeys {
    fn check(self, name: String, key: Key) -> Result<Node, Error> {
        let help = "name each PE and its folder, as in `holds: {blur: blur, sharpen: sharpen}`";
        let listed = self.holds.ok_or_else(|| key.missing("holds", help))?;
        if listed.is_empty() {
            return Err(key.child("holds").error(format!("the slot {name} holds no PE"), help));
        }
        let holds = named(listed, &key.child("holds"), "a PE", &[])?.into_iter().map(pe_design).collect();
        let region =
            self.region.iter().flat_map(OneOrMore::items).flat_map(|ranges| ranges.0.clone()).collect();
        Ok(Node { name, key, on: self.on, holds, is_slot: true, region })
    }
}

impl RouteKeys {
    fn check(self, name: String, at: &Key, hosts: &[&str], nodes: &[&str]) -> Result<Route, Error> {
        if ["control", "clk"].iter().any(|taken| name.eq_ignore_ascii_case(taken)) {
            let cause = format!("the port {name}_in would be taken for one of Kerf's own");
            return Err(at.complain(cause, "rename the route".into()));
        }
        let host = |key| at.child(key).find(hosts, "there is no host", "list it first");
        let from = match self.from {
            Some(_) => host("from")?,
            None if hosts.len() == 1 => 0,
            None => return Err(at.missing("from", "name the host that sends")),
        };
        let mut through = Vec::new();
        for index in 0..self.through.map_or(0, |stops| stops.items().len()) {
            let stop = at.child("through").item(index);
            let node = stop.find(nodes, "there is no PE or slot", "list it first")?;
            if through.contains(&node) {
                let cause = format!("the route {name} passes {} twice, which can deadlock", nodes[node]);
                return Err(stop.error(cause, "add a second PE of the same design"));
            }
            through.push(node);
        }
        let to = if self.to.is_some() { host("to")? } else { from };
        Ok(Route { name, from, through, to })
    }
}
