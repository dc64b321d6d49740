//! The cells pass the linter and synthesis, within the cost model.

use kerf_bridges::network::CELLS;

use crate::rig::{Load, Rig};
use crate::simulator::{sources, tool};

#[test]
fn each_cell_passes_the_linter() {
    let (folder, _) = sources(&[]);
    for (file, _) in CELLS {
        tool(folder.path(), "verilator", "--lint-only -Wall --default-language 1364-2005 -y .", &[file])
            .unwrap_or_else(|text| panic!("{text}"));
    }
}

#[test]
fn synthesis_infers_block_ram_and_stays_within_the_cost_model() {
    let mut rig = Rig::pair(100.0, 1);
    rig.pipe(48, 256, 0, &[0], Load::full(0));
    rig.pipe(64, 512, 1, &[0], Load::full(0));
    rig.pipe(32, 1024, 0, &[], Load::full(0));
    let transport = rig.network.transport(0);
    let ports = transport.ports.join(", ");
    let top =
        format!("module top (input kerf_clk, kerf_design_reset, {ports});\n{}endmodule", transport.body);
    let (folder, mut names) = sources(&[("top.v", &top)]);
    names.retain(|name| name.ends_with(".v"));
    // Nothing reads the pipes, so their cells must be kept by force.
    let script = "hierarchy -top top; setattr -set keep 1 top/c:*; synth_xilinx -top top -noiopad";
    let log = tool(folder.path(), "yosys", "", &[&["-p", script], &names[..]].concat()).unwrap();

    let totals = log.rsplit_once("=== design hierarchy ===").unwrap().1;
    let count = |kind: &str| -> u64 {
        let cells = totals.lines().filter_map(|line| line.trim().strip_prefix(kind));
        cells.map(|rest| rest.split_whitespace().last().unwrap().parse::<u64>().unwrap()).sum()
    };
    let lut = count("LUT") + count("INV") + 4 * (count("RAM32") + count("RAM64"));
    let (ff, bram18) = (count("FD"), count("RAMB18") + 2 * count("RAMB36"));
    // The model includes an Aurora core, which is not here.
    let model = rig.network.resources(0);
    let (model_lut, model_ff) = (model.lut - 2900, model.ff - 1600);
    println!("{lut} LUT and {ff} FF, model {model_lut} and {model_ff}");
    assert!(lut <= model_lut && model_lut < 2 * lut);
    assert!(ff <= model_ff && model_ff < 2 * ff);
    assert_eq!([bram18, model.bram18 - 2, count("DSP")], [4, 4, 0]);
}
