//! `plan.yaml`: a split, written down so that it can be edited and made again.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;

use crate::document::{self, Document, FORMAT};
use crate::error::{Error, quoted};
use crate::value::Value;

const MAX_DEPTH: u32 = 1 << 24;

const HEAD: &str = "\
# Where Kerf put each block, and how each channel travels.
# Edit it, then feed it back with `kerf split DESIGN --plan FILE`.
#   place  from a block to its FPGA
#   route  the FPGAs that a channel passes, both ends included; one name is a buffer on an uncut channel
#   depth  words of buffer at each hop
";

/// The contents of `plan.yaml`. Names are as typed: only the caller knows the design and the board.
#[derive(Clone, Debug, Serialize)]
pub struct PlanFile {
    /// The top module that the plan is for.
    pub top: String,
    /// From a block's path to an FPGA's name.
    pub place: IndexMap<String, String>,
    /// The channels that are cut or buffered, each once.
    pub channels: Vec<PlannedChannel>,
    #[serde(skip)]
    document: Option<Arc<Document>>,
}

/// The route and buffering of one channel.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct PlannedChannel {
    /// The channel's name.
    pub channel: String,
    /// FPGA names, both ends included. One name alone is a buffer on an uncut channel.
    pub route: Vec<String>,
    /// Words of buffer at each hop; at least 1.
    pub depth: u32,
}

impl PlanFile {
    /// A plan that comes from no file.
    pub fn new(top: String, place: IndexMap<String, String>, channels: Vec<PlannedChannel>) -> Self {
        Self { top, place, channels, document: None }
    }

    /// Reads the file at `path`.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let document = Document::read(path)?;
        let fields = document.fields(&["top", "place", "channels"])?;
        let mut seen = HashSet::new();
        let channels = |list: Value| list.list(|entry| read_channel(entry, &mut seen));
        Ok(Self {
            top: fields.require("top", "name the top module, as in `top: pipeline`")?.string()?,
            place: fields.read("place", |value| value.map(Value::string))?.unwrap_or_default(),
            channels: fields.read("channels", channels)?.unwrap_or_default(),
            document: Some(Arc::new(document)),
        })
    }

    /// The text of the file, headed by a comment on how to use it.
    pub fn to_yaml(&self) -> String {
        let body = serde_yaml::to_string(self).expect("strings and numbers can always be written as YAML");
        format!("{HEAD}format: {FORMAT}\n{body}")
    }

    /// An error drawn at the first key or value of the file that is `about`, if there is one.
    pub fn complain(&self, about: &str, message: String, help: String) -> Error {
        document::complain(self.document.as_deref(), about, message, help)
    }
}

fn read_channel(entry: Value, seen: &mut HashSet<String>) -> Result<PlannedChannel, Error> {
    let fields = entry.fields(&["channel", "route", "depth"])?;
    let name = fields.require("channel", "name the channel, as `kerf inspect` does")?;
    let channel = name.string()?;
    if !seen.insert(channel.clone()) {
        return Err(name.twice(&channel));
    }

    let help = "list each FPGA on the way once, as in `route: [f0, f1]`";
    let stops = fields.require("route", help)?;
    let mut passed = HashSet::new();
    let route = stops.list(|stop| {
        let fpga = stop.string()?;
        if !passed.insert(fpga.to_lowercase()) {
            return Err(stop.error(format!("this route passes {} twice", quoted(&fpga)), help));
        }
        Ok(fpga)
    })?;
    if route.is_empty() {
        return Err(stops.error("this route is empty", help));
    }

    let depth = fields.require("depth", "give the words of buffer at each hop, as in `depth: 64`")?;
    Ok(PlannedChannel { channel, route, depth: depth.count_u32(1..=MAX_DEPTH)? })
}
