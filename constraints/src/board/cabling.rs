//! The links of a board file, and the connectors that they are plugged into.

use schemars::JsonSchema;
use serde::Deserialize;

use super::fpga::Fpga;
use crate::error::Error;
use crate::link::Link;
use crate::units;
use crate::yaml::{Count, Key, scalar};

/// The keys that `every_link` may have.
pub(super) const SHARED_LINK_KEYS: [&str; 3] = ["lanes", "line_rate", "latency"];

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct LinkKeys {
    /// The FPGA at each end.
    #[schemars(required, length(equal = 2))]
    between: Option<Vec<String>>,
    /// The connector at each end.
    #[schemars(length(equal = 2))]
    connectors: Option<Vec<String>>,
    /// 1 if left out.
    lanes: Option<Count<1, { Link::MAX_LANES as u64 }>>,
    /// Of one lane, with its unit. 7.8125 Gb/s if left out.
    line_rate: Option<LineRate>,
    /// One way, with its unit. 450 ns if left out.
    latency: Option<Latency>,
}

scalar!(struct LineRate(f64), units::line_rate_gbps, {"type": "string", "examples": ["7.8125 Gb/s"]});
scalar!(struct Latency(f64), units::latency_ns, {"type": "string", "examples": ["450 ns"]});

impl LinkKeys {
    fn link(&self, number: usize, between: [usize; 2]) -> Link {
        Link {
            number,
            between,
            lanes: self.lanes.map_or(1, |lanes| lanes.0 as u32),
            line_rate_gbps: self.line_rate.as_ref().map_or(7.8125, |rate| rate.0),
            latency_ns: self.latency.as_ref().map_or(450.0, |latency| latency.0),
        }
    }
}

/// The links between the ends in the topology's `shape`, then the `listed` ones.
pub(super) fn read_links(
    shape: &[[usize; 2]],
    listed: &[Key],
    top: &Key,
    fpgas: &mut [Fpga],
) -> Result<Vec<Link>, Error> {
    let every = top.child("every_link");
    every.check_keys(&SHARED_LINK_KEYS)?;
    let mut links = Vec::new();
    for &between in shape {
        links.push(every.read::<LinkKeys>()?.link(links.len(), between));
    }
    for entry in listed {
        let keys: LinkKeys = entry.or(&every).read()?;
        let link = keys.link(links.len(), find_ends(&keys, entry, fpgas)?);
        if let Some(names) = &keys.connectors {
            plug_named(&link, names, &entry.child("connectors"), fpgas)?;
        }
        links.push(link);
    }
    for link in &links[..shape.len()] {
        plug_free(link, &top.child("topology"), fpgas)?;
    }
    Ok(links)
}

fn find_ends(keys: &LinkKeys, entry: &Key, fpgas: &[Fpga]) -> Result<[usize; 2], Error> {
    let (at, help) = (entry.child("between"), "name two different FPGAs, as in `between: [f0, f1]`");
    let count = keys.between.as_ref().ok_or_else(|| entry.missing("between", help))?.len();
    let names: Vec<_> = fpgas.iter().map(|fpga| fpga.name.as_str()).collect();
    let ends = (0..count).map(|end| at.item(end).find(&names, "the board has no FPGA", help));
    match ends.collect::<Result<Vec<_>, _>>()?[..] {
        [a, b] if a != b => Ok([a, b]),
        [a, _] => Err(at.error(format!("this link joins {} to itself", names[a]), help)),
        _ => Err(at.error("a link has exactly two ends", help)),
    }
}

fn plug_named(link: &Link, names: &[String], at: &Key, fpgas: &mut [Fpga]) -> Result<(), Error> {
    if names.len() != 2 {
        let help = "name one on each FPGA, in the order of `between`, as in `connectors: [qsfp0, qsfp1]`";
        return Err(at.error("a link has exactly two connectors", help));
    }
    for (side, end) in link.between.into_iter().enumerate() {
        let (fpga, at) = (&mut fpgas[end], at.item(side));
        let known: Vec<_> = fpga.wiring.connectors.iter().map(|connector| connector.name.as_str()).collect();
        let lack = format!("{} has no connector", fpga.name);
        let connector = at.find(&known, &lack, "describe it under `connectors`")?;
        plug(link, fpga, connector, &at)?;
    }
    Ok(())
}

/// From the first free connector to the last free one, so that every FPGA of a ring is cabled alike.
/// An end that finds none stays open, and stops only the vendor's script.
fn plug_free(link: &Link, key: &Key, fpgas: &mut [Fpga]) -> Result<(), Error> {
    for (side, end) in link.between.into_iter().enumerate() {
        let connectors = &fpgas[end].wiring.connectors;
        let mut free = (0..connectors.len()).filter(|&index| connectors[index].link.is_none());
        if let Some(connector) = if side == 0 { free.next() } else { free.next_back() } {
            plug(link, &mut fpgas[end], connector, key)?;
        }
    }
    Ok(())
}

fn plug(link: &Link, fpga: &mut Fpga, connector: usize, at: &Key) -> Result<(), Error> {
    let connector = &mut fpga.wiring.connectors[connector];
    let name = format!("{} of {}", connector.name, fpga.name);
    if let Some(other) = connector.link.replace(link.number) {
        let message = format!("{name} has two links, numbers {other} and {}", link.number);
        return Err(at.error(message, "give each link a connector of its own"));
    }
    if connector.rx.len() < link.lanes as usize {
        let message =
            format!("link {} has {} lanes, but {name} has {}", link.number, link.lanes, connector.rx.len());
        return Err(at.error(message, "use fewer lanes, or give the connector the pins of them all"));
    }
    Ok(())
}
