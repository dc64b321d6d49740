//! Breaks a bridge in an output folder.
//!
//! All that the tests know of the inside of an emitted top-level is here: a cut channel `a.out0` leaves its receiving
//! bridge, an instance of a `kerf_` module with named connections, on the wires `kerf_a_out0_out_*`.

use super::{Project, fixture};

/// Puts `cells/saboteur.v` behind the bridge that brings `channel` to the host, to strike at word `at`.
pub fn break_bridge(project: &Project, channel: &str, fault: &str, at: usize) {
    let path = "out/fpga/f0/top_f0.v";
    let width = project.report().cut(channel)["width"].as_u64().unwrap();
    let stem = format!("kerf_{}_out", channel.replace('.', "_"));

    let text = project.read(path);
    let bridge = kerf_instances(&text).find(|instance| instance.contains(&format!("({stem}_data)")));
    let bridge = bridge.unwrap_or_else(|| panic!("no bridge drives {stem}_data in:\n{text}"));
    let diverted = ["data", "valid", "ready"].iter().fold(bridge.to_string(), |instance, wire| {
        instance.replace(&format!("({stem}_{wire})"), &format!("(sound_{wire})"))
    });
    let patch = format!(
        "wire [{width}-1:0] sound_data;
        wire sound_valid, sound_ready;
        {diverted}
        saboteur #({width}, {at}, \"{fault}\") saboteur (
            ap_clk, sound_data, sound_valid, sound_ready, {stem}_data, {stem}_valid, {stem}_ready
        );"
    );
    project.write(path, text.replacen(bridge, &patch, 1) + &fixture("cells/saboteur.v"));
}

/// The text of each instance of one of Kerf's modules, up to its semicolon.
fn kerf_instances(text: &str) -> impl Iterator<Item = &str> {
    let begins_line = |at: usize| text[..at].trim_end_matches([' ', '\t']).ends_with('\n');
    let starts = text.match_indices("kerf_").map(|(at, _)| at).filter(move |&at| begins_line(at));
    starts.filter_map(|at| text[at..].split_inclusive(';').next())
}
