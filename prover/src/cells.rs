//! A flat module as Yosys writes it in JSON.

use std::collections::BTreeMap;

use serde::Deserialize;

/// One bit: a net's number, or a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(untagged)]
pub(crate) enum Wire {
    Net(u32),
    /// `0`, `1`, `x` or `z`.
    Constant(char),
}

#[derive(Deserialize)]
pub(crate) struct Cell {
    #[serde(rename = "type")]
    pub kind: String,
    /// Numbers are in binary, most significant bit first.
    pub parameters: BTreeMap<String, String>,
    #[serde(default)]
    port_directions: BTreeMap<String, String>,
    pub connections: BTreeMap<String, Vec<Wire>>,
}

#[derive(Deserialize)]
pub(crate) struct Net {
    pub bits: Vec<Wire>,
    #[serde(default)]
    attributes: Attributes,
}

#[derive(Default, Deserialize)]
struct Attributes {
    init: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct Module {
    pub ports: BTreeMap<String, Net>,
    pub cells: BTreeMap<String, Cell>,
    netnames: BTreeMap<String, Net>,
}

#[derive(Deserialize)]
struct Design {
    modules: BTreeMap<String, Module>,
}

impl Module {
    pub fn parse(json: &[u8], top: &str) -> serde_json::Result<Self> {
        let mut design: Design = serde_json::from_slice(json)?;
        design.modules.remove(top).ok_or_else(|| serde::de::Error::custom("the top is missing"))
    }

    pub fn port(&self, name: &str) -> &[Wire] {
        self.ports.get(name).map_or(&[], |port| &port.bits)
    }

    /// Each bit that has a value at power-on.
    pub fn initial_values(&self) -> impl Iterator<Item = (Wire, bool)> {
        self.netnames.values().flat_map(|net| {
            let digits = net.attributes.init.iter().flat_map(|digits| digits.chars().rev());
            net.bits.iter().zip(digits).filter_map(|(&wire, digit)| Some((wire, digit.to_digit(2)? == 1)))
        })
    }

    /// The constants that signals are compared with, least significant bit first. A magic word would be among them.
    pub fn compared_constants(&self) -> Vec<Vec<bool>> {
        let mut found = Vec::new();
        for cell in self.cells.values().filter(|cell| matches!(&*cell.kind, "$eq" | "$ne" | "$eqx" | "$nex"))
        {
            for side in ["A", "B"].map(|side| cell.port(side)) {
                if side.len() > 3 && side.iter().all(|wire| matches!(wire, Wire::Constant(_))) {
                    found.push(side.iter().map(|&wire| wire == Wire::Constant('1')).collect::<Vec<_>>());
                }
            }
        }
        found.sort_by(|a, b| b.len().cmp(&a.len()).then_with(|| a.cmp(b)));
        found.dedup();
        found
    }
}

impl Cell {
    pub fn port(&self, name: &str) -> &[Wire] {
        self.connections.get(name).map_or(&[], Vec::as_slice)
    }

    /// A module that Yosys does not know may drive any of its ports.
    pub fn may_drive(&self, port: &str) -> bool {
        self.port_directions.get(port).is_none_or(|direction| direction != "input")
    }

    pub fn number(&self, parameter: &str) -> usize {
        let digits = self.parameters.get(parameter);
        digits.and_then(|digits| usize::from_str_radix(digits, 2).ok()).unwrap_or(0)
    }

    /// The digits of a parameter, least significant first.
    pub fn digits(&self, parameter: &str) -> impl Iterator<Item = char> {
        self.parameters.get(parameter).into_iter().flat_map(|digits| digits.chars().rev())
    }
}
