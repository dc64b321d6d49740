//! `report.html`. All that is text is written here, and shows without scripts; `assets/` adds controls and charts.

mod board;
mod tables;
mod verdict;

use kerf_timing::Timeline;
use serde::Serialize;

use crate::Report;
use crate::graph::{Picture, STYLE};
use crate::markup::{Element, element, text};
use crate::phrases::CAVEAT;

const PAGE_STYLE: &str = include_str!("../../assets/page.css");
const SCRIPTS: [&str; 3] = [
    include_str!("../../assets/graph.js"),
    include_str!("../../assets/charts.js"),
    include_str!("../../assets/tables.js"),
];
/// The browser itself keeps the page off the network.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

/// What the scripts read.
#[derive(Serialize)]
struct Data<'a> {
    /// The name and the FPGA of each of the graph's blocks.
    blocks: Vec<(&'a str, Option<&'a str>)>,
    timeline: Option<&'a Timeline>,
}

impl Report {
    /// `report.html`: one page that needs no other file.
    pub(crate) fn html(&self, pictures: Vec<Picture>) -> String {
        let head = element("head")
            .child(element("meta").with("charset", "utf-8"))
            .child(element("meta").with("http-equiv", "Content-Security-Policy").with("content", POLICY))
            .child(element("meta").with("name", "viewport").with("content", "width=device-width"))
            .child(element("link").with("rel", "icon").with("href", "data:,"))
            .child(text("title", format!("{} – Kerf", self.top)))
            .child(element("style").code(&STYLE).code(&[PAGE_STYLE]));

        let has_activity =
            self.timeline.as_ref().is_some_and(|runs| runs.unsplit.is_some() || runs.split.is_some());
        let charts = text("noscript", "The charts need JavaScript.");
        let sections = [
            ("board", "Board", Some(board::draw(self))),
            ("graph", "Dataflow", Some(Self::graph_section(pictures))),
            ("time", "Over time", has_activity.then(|| element("div").with("id", "charts").child(charts))),
            ("cuts", "Cuts", tables::cuts(self)),
            ("blocks", "Blocks", tables::blocks(self)),
            ("ties", "Uncuttable nets", tables::ties(self)),
        ];
        let sections: Vec<_> =
            sections.into_iter().filter_map(|(id, name, body)| Some((id, name, body?))).collect();
        let links = sections.iter().map(|(id, name, _)| text("a", name).with("href", format!("#{id}")));
        let header = element("header").child(text("h1", self.title())).child(element("nav").children(links));
        let sections = sections
            .into_iter()
            .map(|(id, name, body)| element("section").with("id", id).child(text("h2", name)).child(body));

        let blocks = self.graph.blocks.iter().map(|block| (block.name.as_str(), block.fpga.as_deref()));
        let data = Data { blocks: blocks.collect(), timeline: self.timeline.as_ref() };
        let body = element("body")
            .child(header)
            .child(element("main").child(verdict::draw(self)).children(sections))
            .child(text("footer", CAVEAT))
            .child(element("script").with("type", "application/json").with("id", "data").json(&data))
            .children(SCRIPTS.map(|script| element("script").with("type", "module").code(&[script])));
        format!("<!doctype html>\n{}\n", element("html").with("lang", "en").child(head).child(body))
    }

    fn graph_section(pictures: Vec<Picture>) -> Element {
        if pictures.is_empty() {
            return text("p", "There is no picture: the graph is too large, or the report has none.");
        }
        let choices = pictures.iter().map(|picture| text("option", picture.name()));
        let button = |id, label| text("button", label).with("id", id);
        let controls = element("div")
            .class("controls")
            .child(search("Find a block or channel").with("id", "find"))
            .child(element("output").with("id", "found"))
            .child(
                element("select").with("id", "level").with("aria-label", "Level of detail").children(choices),
            )
            .children([button("fold", "Fold"), button("unfold", "Unfold")])
            .child(button("smaller", "−").with("aria-label", "Zoom out"))
            .child(button("larger", "+").with("aria-label", "Zoom in"))
            .child(button("fit", "Fit"));
        let pictures = pictures.into_iter().map(|picture| {
            element("div")
                .class(if picture.is_first_shown { "picture shown" } else { "picture" })
                .child(picture.svg)
        });
        let keys = [
            ("data", "data"),
            ("cut", "cut, with its route"),
            ("tie", "uncuttable net"),
            ("control", "control"),
        ];
        let keys = keys.map(|(class, meaning)| text("span", meaning).class(format!("key line {class}")));
        element("div")
            .child(controls)
            .child(element("div").with("id", "canvas").with("tabindex", 0).children(pictures))
            .child(element("p").class("legend").children(keys))
            .child(
                text("pre", "Click a box for its details, or a folded one to open it.").with("id", "details"),
            )
    }
}

fn search(hint: &str) -> Element {
    element("input").with("type", "search").with("placeholder", hint).with("aria-label", hint)
}
