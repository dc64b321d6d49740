//! Names for pipes. A channel's follows from the design alone, so that a change to one cut renames no other.

use std::collections::HashMap;

use kerf_netlist::{ChannelId, PerChannel};

/// `name` with all that is not safe in a file list, or inside an identifier, replaced.
pub fn file_stem(name: &str) -> String {
    name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect()
}

pub(crate) struct Names {
    channels: PerChannel<String>,
    /// Each name that is taken, and how often it has been asked for.
    asked: HashMap<String, usize>,
}

impl Names {
    /// Names every one of the design's `channels`, whether it is cut or not.
    pub fn new<'a>(channels: impl Iterator<Item = &'a str>) -> Self {
        let mut names = Self { channels: PerChannel::new(), asked: HashMap::new() };
        names.channels = channels.map(|channel| names.fresh(channel)).collect();
        names
    }

    pub fn of_channel(&self, channel: ChannelId) -> &str {
        &self.channels[channel]
    }

    /// A name like `wanted` that is safe in an identifier, and that nothing else has.
    pub fn fresh(&mut self, wanted: &str) -> String {
        let mut name = file_stem(&wanted.replace(']', ""));
        loop {
            let asked = self.asked.entry(name.clone()).or_default();
            *asked += 1;
            if *asked == 1 {
                return name;
            }
            name = format!("{name}_{asked}");
        }
    }
}
