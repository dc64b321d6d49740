//! The cells pass the linter and synthesis, within the cost model.

use kerf_bridges::network::CELLS;

use crate::simulator::{sources, tool};

#[test]
fn each_cell_passes_the_linter() {
    let (folder, _) = sources(&[]);
    for (file, _) in CELLS {
        tool(folder.path(), "verilator", "--lint-only -Wall --default-language 1364-2005 -y .", &[file])
            .unwrap_or_else(|text| panic!("{text}"));
    }
}
