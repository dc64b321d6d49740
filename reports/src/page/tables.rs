//! The tables of cuts, blocks and uncuttable nets.

use std::collections::HashMap;

use crate::Report;
use crate::document::{grouped, split_heading};
use crate::markup::{Element, element, text};

/// A table has at most this many rows, which keeps the page quick.
const MOST_ROWS: usize = 3000;

fn table(what: &str, headings: &[&str], rows: Vec<Vec<String>>, note: &str) -> Option<Element> {
    let cell =
        |cell: Element, heading: &str| if split_heading(heading).1 { cell.class("figure") } else { cell };
    let head = headings
        .iter()
        .map(|heading| cell(element("th").child(text("button", split_heading(heading).0)), heading));
    let body = rows.iter().take(MOST_ROWS).map(|row| {
        element("tr")
            .children(row.iter().zip(headings).map(|(value, heading)| cell(text("td", value), heading)))
    });
    let table = element("table")
        .child(element("thead").child(element("tr").children(head)))
        .child(element("tbody").children(body));
    let rest = (rows.len() > MOST_ROWS)
        .then(|| format!(" These are the first {MOST_ROWS} of {}; report.json has all.", rows.len()));
    let sheet = element("div")
        .class("sheet")
        .child(element("div").class("controls").child(super::search(&format!("Filter {what}"))))
        .child(element("div").class("scroll").child(table))
        .child(text("p", note).text(rest.unwrap_or_default()).class("legend"));
    (!rows.is_empty()).then_some(sheet)
}

pub(super) fn cuts(report: &Report) -> Option<Element> {
    let rows = report.busiest_cuts().into_iter().map(|cut| {
        let depths: Vec<_> = cut.stripes.iter().map(|stripe| grouped(stripe.depth.into())).collect();
        vec![
            cut.channel.clone(),
            cut.kind.clone(),
            cut.basis.clone().unwrap_or_default(),
            grouped(cut.width as u64),
            cut.routes().join(" and "),
            if depths.is_empty() { grouped(cut.depth.into()) } else { depths.join(" and ") },
            format!("{:.2}", cut.demand_gbps),
            cut.traffic.clone(),
            cut.words_carried(),
        ]
    });
    let note = "Depth is the words of buffer at each hop. Gb/s is payload at the unsplit rate: measured in simulation, \
                taken from the HLS report, or bounded by width × clock. Words are those that it carried in the simulation.";
    table(
        "cuts",
        &["Channel", "Kind", "Basis", ">Bits", "Route", ">Depth", ">Gb/s", "Traffic from", ">Words"],
        rows.collect(),
        note,
    )
}

pub(super) fn blocks(report: &Report) -> Option<Element> {
    let mut blocks: Vec<_> = report.graph.blocks.iter().filter(|block| block.is_instance()).collect();
    blocks.sort_by_key(|block| std::cmp::Reverse(block.resources.lut));
    let rows = blocks.into_iter().map(|block| {
        let place = block.fpga.clone().unwrap_or_else(|| "-".to_owned());
        let head = [block.name.clone(), block.kind.clone(), place, block.group.to_string()];
        head.into_iter()
            .chain(block.resources.to_array().map(grouped))
            .chain([block.source.clone()])
            .collect()
    });
    let headings =
        ["Block", "Kind", "FPGA", ">Group", ">LUT", ">FF", ">DSP", ">BRAM18", ">URAM", "Figures from"];
    table("blocks", &headings, rows.collect(), "The blocks of one group stay on one FPGA.")
}

pub(super) fn ties(report: &Report) -> Option<Element> {
    let blocks: HashMap<_, _> = report.graph.blocks.iter().map(|block| (&block.name, block)).collect();
    let is_instance = |name| blocks.get(name).is_some_and(|block| block.is_instance());
    let ties = report.graph.ties.iter().filter(|tie| tie.between.iter().any(is_instance));
    let rows = ties.map(|tie| {
        let [first, second] = tie.between.clone();
        vec![first, second, tie.net.clone(), format!("{}:{}", tie.file, tie.line), tie.reason.clone()]
    });
    let note = "Connections that cannot be cut. Those among glue and ports alone are left out.";
    table("ties", &["Block", "Stays with", "Net", "Source", "Reason"], rows.collect(), note)
}
