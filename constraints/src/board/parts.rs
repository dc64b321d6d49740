//! The devices that Kerf knows by name.

use std::sync::LazyLock;

use indexmap::IndexMap;

use crate::resources::Resources;

static DEVICES: LazyLock<IndexMap<String, Resources>> = LazyLock::new(|| {
    serde_yaml::from_str(include_str!("../../data/parts.yaml")).expect("the built-in parts table is valid")
});

pub(crate) fn names() -> Vec<&'static str> {
    DEVICES.keys().map(String::as_str).collect()
}

/// All that a device holds. `part` is in lower case, and may go on with a package and a speed grade.
pub(crate) fn resources(part: &str) -> Option<Resources> {
    device(part).map(|(_, &all)| all)
}

/// The name of the device `part`, if its transceivers carry Aurora 64B/66B.
pub(crate) fn with_fast_links(part: &str) -> Option<&'static str> {
    device(part)
        .map(|(name, _)| name.as_str())
        .filter(|name| !["xc7a200t", "xc7z020", "1sg280"].contains(name))
}

fn device(part: &str) -> Option<(&'static String, &'static Resources)> {
    let is_suffix = |rest: &str| !rest.starts_with(|c: char| c.is_ascii_digit());
    DEVICES.iter().find(|(name, _)| part.strip_prefix(*name).is_some_and(is_suffix))
}
