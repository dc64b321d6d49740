//! The blocks of fixtures that have no basis by themselves. A project with such a fixture has them under `safe:`.

const VOUCHED: [(&str, &str); 13] = [
    // A deep FIFO inside a block, and a sender that counts on the slack.
    ("conventions/almost_full.v", "a, b, c"),
    ("conventions/almost_full_call.v", "a"),
    // Ping-pong buffers that no generator made.
    ("conventions/ping_pong.v", "'*fill', '*banks', '*drain'"),
    // Arguments that are read after the start, and a register file.
    ("conventions/tasks.v", "scale, control, calls"),
    ("tops/call.v", "sum"),
    // Memories outside the design.
    ("driven/arrays.v", "walker"),
    ("driven/kernel.v", "mover"),
    ("intel/agents.v", "core"),
    ("intel/host.v", "core"),
    // What Yosys does not read.
    ("intel/library.sv", "block"),
    ("intel/lookup.v", "lookup"),
    ("reading/packages.sv", "middle, tail"),
    // Its `finish` shows when its words came.
    ("conventions/pipelines.v", "first"),
];

pub fn vouched_in(fixture: &str) -> Option<&'static str> {
    VOUCHED.iter().find(|(name, _)| *name == fixture).map(|found| found.1)
}
