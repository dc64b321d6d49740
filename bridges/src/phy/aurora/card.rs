//! One FPGA's links as they meet its connectors, and all that the board file must still say about them.

use kerf_constraints::{Connector, Link};

use super::family::Family;
use crate::vendor::Core;

const QUAD: u16 = 4;

/// This FPGA's end of a link.
pub(super) struct End<'a> {
    pub link: Link,
    pub peer: &'a str,
    /// What its ports start with, on the core and on the board top.
    pub prefix: String,
    pub connector: Option<&'a Connector>,
    /// The earlier end in the same quad, whose PLL and user clock this one shares.
    pub leader: Option<usize>,
    /// The first end with the same reference clock, which has its pins and its buffer.
    pub refclk: usize,
}

impl End<'_> {
    pub fn quad(&self) -> Option<(u16, u16)> {
        self.connector.map(|connector| (connector.site.x, connector.site.y / QUAD))
    }

    pub fn lanes(&self) -> u16 {
        self.link.lanes as u16
    }
}

pub(super) fn ends<'a>(core: &Core<'a>) -> Vec<End<'a>> {
    let network = core.system.network();
    let mut ends = Vec::<End>::new();
    for (index, peer) in network.neighbours(core.index) {
        let link = network.links[index];
        let connector = core.fpga.wiring.connectors.iter().find(|found| found.link == Some(link.number));
        let pins = |connector: Option<&'a Connector>| connector.map(|connector| &connector.refclk.pins);
        let same_pins =
            ends.iter().position(|end| connector.is_some() && pins(end.connector) == pins(connector));
        let mut end = End {
            link,
            peer: &network.fpgas[peer],
            prefix: network.port_prefix(index, peer),
            connector,
            leader: None,
            refclk: same_pins.unwrap_or(ends.len()),
        };
        end.leader = ends.iter().position(|other| connector.is_some() && other.quad() == end.quad());
        ends.push(end);
    }
    ends
}

/// Why the Aurora core of `end` cannot be made.
pub(super) fn problem(family: Family, ends: &[End], end: &End) -> Option<String> {
    let link = format!("link {} to {}", end.link.number, end.peer);
    let Some(Connector { name, site, refclk, .. }) = end.connector else {
        return Some(format!(
            "{link} has no connector: describe one under the FPGA's `connectors`, with its `site`, `rx`, `tx` and \
             `refclk`, and name it in the link's `connectors` unless a `topology` makes the link"
        ));
    };
    let kinds = family.transceivers();
    let differs =
        |other: &End| other.refclk != end.refclk || other.link.line_rate_gbps != end.link.line_rate_gbps;
    let overlaps = |other: &&End| {
        let rows = other.connector.map(|connector| connector.site.y..connector.site.y + other.lanes());
        let meets = rows.is_some_and(|rows| rows.start < site.y + end.lanes() && site.y < rows.end);
        meets && other.quad() == end.quad() && other.link.number < end.link.number
    };
    Some(if !kinds.contains(&site.kind.as_str()) {
        format!("{name} is at {site}, but Aurora 64B/66B on this part needs a {} site", kinds.join(" or "))
    } else if site.y % QUAD + end.lanes() > QUAD {
        format!("the lanes of {link} leave the quad of {site}: make it several links, each within one quad")
    } else if family != Family::Series7 && refclk.source.is_none() {
        format!("the `refclk` of {name} has no `source`, such as MGTREFCLK0_of_Quad_X0Y6")
    } else if let Some(other) = ends.iter().find(overlaps) {
        format!("{link} needs a transceiver that link {} has", other.link.number)
    } else if ends[end.refclk].connector.is_some_and(|first| first.refclk != *refclk) {
        let first = ends[end.refclk].link.number;
        format!("the `refclk` of {name} has the pins of link {first}'s, but another `frequency` or `source`")
    } else {
        let leader = end.leader.map(|leader| &ends[leader]).filter(|leader| differs(leader))?.link.number;
        format!(
            "{link} shares its quad's PLL with link {leader}, so both need the same `line_rate` and `refclk`"
        )
    })
}
