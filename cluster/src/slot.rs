//! A slot's module, as it is simulated and as it is built, and the script that builds its partial bitstreams.

use kerf_verilog::{Expr, Instance, Module, Stream};

use crate::cluster::TOP;
use crate::error::Result;
use crate::layout::Layout;
use crate::pe::{INPUTS, OUTPUT, shell};
use crate::verilog::{CELLS, clocked};

const MODEL: &str = include_str!("../rtl/host/kerf_slot_model.sv");
const SCRIPT: &str = include_str!("../scripts/dfx.tcl");
/// The outputs of a slot, as the model has them from its lowest bit up.
const OUTPUTS: [&str; 4] = ["out_data", "out_valid", "in2_ready", "in_ready"];
const OUTPUT_BITS: usize = 67;
/// What a simulation writes to load a slot, below the slot's instance.
pub(crate) const LOADED: &str = "model.loaded";

impl Layout<'_> {
    pub(crate) fn slot_module(&self, node: usize) -> String {
        format!("{TOP}_{}_slot", self.cluster.file.nodes[node].name)
    }

    fn empty_slot(&self, node: usize, comment: &str) -> Module {
        let name = &self.cluster.file.nodes[node].name;
        shell(self.slot_module(node), format!("The slot {name}, written by Kerf. {comment}"), INPUTS.len())
    }

    /// The name and the text of a file in which the slot has all its PEs at once. This is the one that Kerf reads, so
    /// that its FPGA gets the sources of them all.
    pub(crate) fn simulated_slot(&self, node: usize) -> Result<(String, String)> {
        let (pes, mut module) = (&self.cluster.pes[node], self.empty_slot(node, "For simulation only."));
        let resets = module.body.vector(pes.len(), "resets");
        let each = module.body.vector(OUTPUT_BITS * pes.len(), "each");
        for (place, pe) in pes.iter().enumerate() {
            let bits = |low: usize, width: usize| each.slice(OUTPUT_BITS * place + low, width);
            let if_loaded = |wire: Expr| wire.and(!resets.bit(place));
            let input = |index: usize| {
                let own = Stream::named(INPUTS[index]);
                Stream { valid: if_loaded(own.valid), ready: bits(66 - index, 1), data: own.data }
            };
            let output = Stream {
                valid: bits(64, 1),
                data: bits(0, 64),
                ready: if_loaded(Stream::named(OUTPUT).ready),
            };
            let held = Instance::new(&pe.wrapper.name, format!("held{place}")).same(&["clk"]);
            let held = held.port("reset", resets.bit(place)).stream(INPUTS[0], &input(0));
            module.body.add(held.stream(INPUTS[1], &input(1)).stream(OUTPUT, &output));
        }
        let model = format!("{}_model", module.name);
        let instance = clocked(Instance::new(&model, "model")).parameter("COUNT", pes.len());
        module.body.add(instance.same(&["resets", "each"]).port("shown", Expr::concat(OUTPUTS)));
        Ok((
            format!("{}.sv", module.name),
            module.text(&CELLS)? + "\n" + &MODEL.replace("kerf_slot_model", &model),
        ))
    }

    /// The text that takes its place for the vendor's tools.
    pub(crate) fn built_slot(&self, node: usize) -> Result<String> {
        let mut module = self.empty_slot(node, "HOLDS picks its PE.");
        module.head += "`ifdef KERF_EMPTY_SLOTS\n(* black_box *)\n`endif\n";
        module.parameters.push(("HOLDS".to_owned(), "0".to_owned()));
        module.body.verbatim("`ifndef KERF_EMPTY_SLOTS\n    generate");
        for (place, pe) in self.cluster.pes[node].iter().enumerate() {
            module.body.verbatim(format!(
                "if (HOLDS == {place}) begin : held{place}\n{}\n    end",
                pe.wrapper.instance("pe")
            ));
        }
        module.body.verbatim("endgenerate\n    `endif");
        Ok(module.text(&CELLS)?)
    }

    /// The script for the slots on `fpga`, if it has any. The cluster file lets nothing into it that Tcl would act on.
    pub(crate) fn slot_script(&self, fpga: usize) -> Option<String> {
        let lines = self.slots().filter(|&node| self.placement.homes[node] == fpga).map(|node| {
            let slot = &self.cluster.file.nodes[node];
            let (module, pes) =
                (self.slot_module(node), Vec::from_iter(slot.holds.iter().map(|pe| &*pe.name)));
            format!("    {} {module} {{{}}} {{{}}}\n", slot.name, slot.region.join(" "), pes.join(" "))
        });
        let lines = Some(String::from_iter(lines)).filter(|lines| !lines.is_empty())?;
        Some(format!("{SCRIPT}\n::kerf::build_with_slots {{\n{lines}}}\n"))
    }
}
