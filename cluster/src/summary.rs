//! Where a cluster's PEs are, and how frames reach them, by name.

use serde::{Deserialize, Serialize};

/// A layout, as `cluster.json` has it.
#[derive(Debug, Default)]
pub struct Summary {
    pub pes: Vec<PlacedPe>,
    /// One for each stream into the cluster.
    pub ways: Vec<Way>,
    /// One for each FPGA that frames pass.
    pub routers: Vec<RouterPorts>,
}

/// A PE or a slot.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PlacedPe {
    pub name: String,
    /// The FPGA whose router it is on.
    pub router: String,
    /// The FPGAs that hold its blocks.
    pub fpgas: Vec<String>,
    /// The channels between its blocks that are cut, by their names in `report.json`.
    pub cuts: Vec<String>,
    /// The top module of its PE, or of each that it can hold.
    pub tops: Vec<String>,
    /// The names of those, if it is a slot.
    pub holds: Vec<String>,
}

/// The way of the frames that a host writes to one stream.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Way {
    /// The route in the cluster file.
    pub route: String,
    /// The stream, as the host library and the FPGA's ports name it.
    pub stream: String,
    /// The PEs and slots that they reach.
    pub through: Vec<String>,
    /// The FPGA of each router that they pass, in order.
    pub routers: Vec<String>,
    /// The output that they take at each, counted from 1. A routing word is `0x0100_0000_0000_0000` plus that.
    pub ports: Vec<usize>,
}

/// One FPGA's router.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RouterPorts {
    pub fpga: String,
    /// The stream at each input.
    pub inputs: Vec<String>,
    /// The stream at each output. The first is port 1.
    pub outputs: Vec<String>,
}
