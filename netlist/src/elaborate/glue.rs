//! Makes a block of glue of each `assign`, gate and process of an opened module.

use super::builder::Builder;
use super::copy::Copying;
use super::opened::Opened;
use super::scope::ScopeId;
use super::slices::{Piece, slices};
use crate::error::{Error, Result};
use crate::netlist::{Block, Body, Fragment, Glue, NetId};
use crate::syntax::ast::{Gate, Process, Spanned};

/// The left side of an `assign`.
pub(super) enum Target<'a> {
    Written(&'a Spanned),
    Net(NetId),
}

impl Opened<'_> {
    pub fn add_assign(
        &mut self,
        builder: &mut Builder,
        scope: ScopeId,
        target: Target,
        value: &Spanned,
    ) -> Result<()> {
        let mut glue = Glue { is_combinational: true, ..Glue::default() };
        let mut copying = Copying::new(scope, &[]);
        copying.push("assign ");
        match target {
            Target::Net(net) => {
                copying.text.push(Fragment::Net(net));
                glue.writes = builder.bits(net);
            }
            Target::Written(target) => {
                let here = self.expansion.locate(target.tokens.start);
                glue.writes = self
                    .target(scope, target)
                    .ok_or_else(|| Error::unsupported(&here, "this assignment's target"))?;
                self.copy(builder, &mut copying, target.tokens.clone(), &mut Glue::default())?;
            }
        }
        copying.push(" = ");
        self.copy(builder, &mut copying, value.tokens.clone(), &mut glue)?;
        copying.push(";");
        glue.form = (glue.writes.len() == 1).then(|| self.assigned_form(scope, &value.expr)).flatten();
        self.add_glue(builder, glue, copying, value.tokens.start)
    }

    /// A gate becomes the `assign` that it stands for.
    pub fn add_gate(&mut self, builder: &mut Builder, scope: ScopeId, gate: &Gate) -> Result<()> {
        let mut glue =
            Glue { writes: self.gate_output(scope, gate)?, is_combinational: true, ..Glue::default() };
        let mut copying = Copying::new(scope, &[]);
        copying.push("assign ");
        self.copy(builder, &mut copying, gate.output.tokens.clone(), &mut Glue::default())?;
        copying.push(&format!(" = {}{{", gate.operator));
        self.copy(builder, &mut copying, gate.inputs.tokens.clone(), &mut glue)?;
        copying.push("};");
        self.add_glue(builder, glue, copying, gate.output.tokens.start)
    }

    pub fn add_process(&mut self, builder: &mut Builder, scope: ScopeId, process: &Process) -> Result<()> {
        if builder.slices {
            return self.add_slices(builder, scope, process);
        }
        let shifts = self.shifts(scope, process).unwrap_or_default();
        let mut glue = Glue { stages: shifts.stages, ..Glue::default() };
        let mut copying = Copying { shifts, ..Copying::new(scope, &process.targets) };
        copying.push(process.prefix);
        self.copy(builder, &mut copying, process.tokens.clone(), &mut glue)?;
        let is_single = glue.writes.iter().all(|bit| *bit == glue.writes[0]);
        glue.form = is_single.then(|| self.process_form(scope, process)).flatten();
        self.add_glue(builder, glue, copying, process.tokens.start)
    }

    fn add_slices(&mut self, builder: &mut Builder, scope: ScopeId, process: &Process) -> Result<()> {
        let (library, module) = (self.expansion.library, self.expansion.module);
        let tokens = library.tokens(module);
        let is_initial = !process.prefix.is_empty() || tokens.get(process.tokens.start) == "initial";
        for slice in slices(tokens, process) {
            let (mut glue, mut copying) = (Glue::default(), Copying::new(scope, &process.targets));
            for piece in slice.pieces {
                match piece {
                    Piece::Text(text) => copying.push(text),
                    Piece::Tokens(range) => self.copy(builder, &mut copying, range, &mut glue)?,
                }
            }
            glue.is_combinational = glue.edges.is_empty() && !is_initial;
            if glue.is_combinational {
                let graph = library.graph(module);
                let mut signals = slice.variables.iter().filter_map(|name| graph.find(name));
                glue.has_latch = signals.any(|signal| graph.is_latch(tokens, signal));
            }
            self.add_glue(builder, glue, copying, slice.at)?;
        }
        Ok(())
    }

    fn add_glue(&self, builder: &mut Builder, mut glue: Glue, copying: Copying, at: usize) -> Result<()> {
        if glue.writes.is_empty() {
            return Ok(());
        }
        glue.texts.push(copying.text);
        let location = self.expansion.locate(at);
        builder.add_block(Block { name: String::new(), location, pins: Vec::new(), body: Body::Glue(glue) })
    }
}
