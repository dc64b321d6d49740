//! `kerf.yaml`: what the user says about one design.

mod convention_row;
pub(crate) mod conventions;
pub(crate) mod data;
pub(crate) mod number_type;
pub(crate) mod registers;
pub(crate) mod stimulus;

use std::path::Path;

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Deserializer};

use self::convention_row::Row;
use self::conventions::Conventions;
use self::stimulus::Stimulus;
use crate::error::{Error, did_you_mean};
use crate::resources::Resources;
use crate::units::Frequency;
use crate::yaml::{Document, Key, MapOr, OneOrMore, PerResource, one_or_more, scalar, schema_of};

/// Keys and values, or a list of `NAME=VALUE`.
type Settings = MapOr<IndexMap<String, Setting>, OneOrMore<String>>;
scalar!(struct Setting(String), |text: &str| Ok(text.to_owned()), {"type": ["string", "number", "boolean"]});

/// The contents of `kerf.yaml`. Names are as typed: only the caller knows the design and the board.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DesignFile {
    /// The top module.
    pub top: Option<String>,
    /// Folders in which to look for included files, relative to this file.
    #[serde(deserialize_with = "one_or_more")]
    #[schemars(with = "OneOrMore<String>")]
    pub include: Vec<String>,
    /// Macros, as NAME or NAME=VALUE. `NAME: false` leaves one undefined.
    #[serde(rename = "define")]
    macros: Option<Settings>,
    /// Macros, each as `NAME` or `NAME=VALUE`.
    #[serde(skip)]
    pub define: Vec<String>,
    /// The macros that are given as `false`, and so stay undefined.
    #[serde(skip)]
    pub undefine: Vec<String>,
    /// Values for the top's parameters, each as `NAME=VALUE`.
    #[serde(deserialize_with = "settings")]
    #[schemars(with = "Settings")]
    pub parameters: Vec<String>,
    /// The files that the design loads by names which Kerf cannot work out, relative to this file.
    #[serde(deserialize_with = "one_or_more")]
    #[schemars(with = "OneOrMore<String>")]
    pub data: Vec<String>,
    /// The design's clock.
    pub clock: Option<Frequency>,
    /// A preset, or the path of a board file.
    pub board: Option<String>,
    /// From a pattern of block paths to an FPGA's name.
    pub place: IndexMap<String, String>,
    /// Groups of block patterns that must share an FPGA.
    pub together: Vec<Vec<String>>,
    /// Patterns of channels that bear what a link does to them, and so are neither stalled nor kept uncut by a repair.
    #[serde(deserialize_with = "one_or_more")]
    #[schemars(with = "OneOrMore<String>")]
    pub safe: Vec<String>,
    /// Patterns of output streams whose words may come in any order.
    #[serde(deserialize_with = "one_or_more")]
    #[schemars(with = "OneOrMore<String>")]
    pub order_free: Vec<String>,
    /// From a port bundle to the name of the FPGA that has it.
    pub ports: IndexMap<String, String>,
    /// Whether an exact split must take the inputs and give the outputs of one design cycle at the same time.
    pub lockstep_ports: bool,
    /// Figures by module name, which override every other source.
    #[serde(deserialize_with = "figures")]
    #[schemars(with = "IndexMap<String, PerResource>")]
    pub resources: IndexMap<String, Resources>,
    /// More names for handshakes, clocks and resets. `{}` is the stem, and `*` any text.
    #[serde(rename = "conventions")]
    rows: Vec<Row>,
    /// Rows to put before the built-in table of port names.
    #[serde(skip)]
    pub conventions: Conventions,
    /// What the simulation feeds the design.
    pub stimulus: Stimulus,
    #[serde(skip)]
    keys: Key,
}

impl DesignFile {
    /// Reads the file at `path`.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let (mut file, keys) = Document::read(path)?.load::<Self>()?;
        file.stimulus.check(&keys.child("stimulus"))?;
        file.conventions = Conventions::new(&file.rows, &keys.child("conventions"))?;
        (file.define, file.undefine) = file.macros.take().map(macros).unwrap_or_default();
        Ok(Self { keys, ..file })
    }

    /// The JSON Schema of the file.
    pub fn schema() -> Schema {
        schema_of::<Self>("kerf.yaml", &[])
    }

    /// Where the file has its top-level key `name`.
    pub fn key(&self, name: &str) -> Key {
        self.keys.child(name)
    }

    /// The places in `names` that match the `patterns` under `key`. Each must match one, which is a `what`.
    pub fn matching(
        &self,
        key: &str,
        patterns: &[String],
        names: &[&str],
        what: &str,
    ) -> Result<Vec<usize>, Error> {
        let mut found = Vec::new();
        for (index, pattern) in patterns.iter().enumerate() {
            let (wild, before) = (wildmatch::WildMatch::new(pattern), found.len());
            found.extend((0..names.len()).filter(|&place| wild.matches(names[place])));
            if found.len() == before {
                let help = did_you_mean(pattern, names.iter().copied(), "`kerf inspect` lists the channels");
                return Err(self.key(key).item(index).complain(format!("{pattern} names no {what}"), help));
            }
        }
        Ok(found)
    }
}

fn figures<'de, D: Deserializer<'de>>(from: D) -> Result<IndexMap<String, Resources>, D::Error> {
    let modules = IndexMap::<String, PerResource>::deserialize(from)?;
    Ok(modules.into_iter().map(|(module, given)| (module, given.or(Resources::default()))).collect())
}

/// A list of `NAME=VALUE`.
pub(crate) fn settings<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    Ok(match Settings::deserialize(from)? {
        MapOr::Map(values) => values.iter().map(|(name, value)| format!("{name}={}", value.0)).collect(),
        MapOr::Other(list) => list.items().to_vec(),
    })
}

/// The macros that are defined, and those that are turned off. `ifdef` would take a value `false` for a yes.
fn macros(given: Settings) -> (Vec<String>, Vec<String>) {
    let values = match given {
        MapOr::Map(values) => values,
        MapOr::Other(list) => return (list.items().to_vec(), Vec::new()),
    };
    let (mut defined, mut undefined) = (Vec::new(), Vec::new());
    for (name, Setting(value)) in values {
        match value.to_lowercase().as_str() {
            "false" | "no" | "off" => undefined.push(name),
            "true" | "yes" | "on" => defined.push(name),
            _ => defined.push(format!("{name}={value}")),
        }
    }
    (defined, undefined)
}
