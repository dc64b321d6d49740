//! The cache: damage, privacy, and turning it off.

use std::fs;
use std::os::unix::fs::MetadataExt;

use walkdir::WalkDir;

use crate::support::{Graph, Project, Run, snapshot};

/// Simulates the unsplit design with the cache `cache`, and returns its output.
fn model(project: &Project, cache: &str) -> Vec<u64> {
    project.configure(&["stimulus: {words: 20}"]);
    let mut command = project.command("split design --out out --fpgas 2 --simulator icarus --sim model");
    Run::of(command.env("KERF_CACHE", cache).env("XDG_CACHE_HOME", project.path("home"))).exits(0);
    project.output_of("unsplit", "out_r")
}

#[test]
fn damaged_entries_are_made_again() {
    let project = Project::graph(&Graph::chain(2, 32));
    let words = model(&project, "cache");
    let truncate = |bytes: &mut Vec<u8>| bytes.truncate(bytes.len() / 2);
    // A log stays well-formed, so only a checksum can tell.
    let garble =
        |bytes: &mut Vec<u8>| bytes.iter_mut().filter(|byte| **byte == b'a').for_each(|byte| *byte = b'b');
    for damage in [truncate, garble, Vec::clear] {
        let mut entries = snapshot(&project.path("cache"));
        assert!(entries.len() > 1);
        for (name, bytes) in &mut entries {
            damage(bytes);
            fs::write(project.path("cache").join(name), bytes).unwrap();
        }
        assert_eq!(model(&project, "cache"), words);
        assert!(snapshot(&project.path("cache")).iter().all(|(name, bytes)| entries[name] != *bytes));
    }
}

#[test]
fn the_cache_is_private_and_can_be_turned_off() {
    let project = Project::graph(&Graph::chain(2, 32));
    let words = model(&project, "off");
    assert!(!project.path("off").exists() && !project.path("home").exists());
    assert_eq!(model(&project, "design/top.v"), words, "a cache that cannot be written does no harm");

    model(&project, "");
    for entry in WalkDir::new(project.path("home/kerf")) {
        let entry = entry.unwrap();
        assert_eq!(entry.path().metadata().unwrap().mode() & 0o077, 0, "{entry:?}");
    }
}
