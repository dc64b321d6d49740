//! Makes a block of glue of each `assign`, gate and process of an opened module.

use rustc_hash::FxHashSet;

use super::builder::Builder;
use super::copy::Copying;
use super::counters::counters;
use super::opened::Opened;
use super::scope::{ScopeId, Symbol};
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
                copying.is_target = true;
                self.copy(builder, &mut copying, target.tokens.clone(), &mut Glue::default())?;
                copying.is_target = false;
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
        let counters = builder.counters.entry(module).or_insert_with(|| counters(tokens).into()).clone();
        let counting =
            process.targets.iter().map(|&at| tokens.name(at)).filter(|&name| counters.contains(name));
        let mut counted = FxHashSet::default();
        for name in FxHashSet::from_iter(counting) {
            if let Some((_, &Symbol::Net(net))) = self.expansion.scopes.lookup(scope, name) {
                counted.extend(builder.bits(self.nets[net].0));
            }
        }
        let whole = self.has_side_effects(builder, scope, process)?;
        for slice in slices(tokens, process, &counters, whole) {
            let (mut glue, mut copying) = (Glue::default(), Copying::new(scope, &process.targets));
            for piece in slice.pieces {
                match piece {
                    Piece::Text(text) => copying.push(text),
                    Piece::Tokens(range) => self.copy(builder, &mut copying, range, &mut glue)?,
                }
            }
            glue.reads.retain(|bit| !counted.contains(bit));
            glue.writes.retain(|bit| !counted.contains(bit));
            glue.is_combinational = glue.edges.is_empty() && !is_initial;
            if glue.is_combinational {
                let graph = library.graph(module);
                let signals = slice.variables.iter().filter_map(|name| graph.find(name));
                let latches = signals.filter(|&signal| graph.is_latch(tokens, signal));
                let closers: Vec<_> = latches.map(|latch| graph.closers(tokens, latch)).collect();
                glue.has_latch = !closers.is_empty();
                for name in
                    closers.iter().flatten().filter(|name| closers.iter().all(|own| own.contains(name)))
                {
                    if let Some((_, &Symbol::Net(net))) = self.expansion.scopes.lookup(scope, name) {
                        glue.closers.extend(builder.bits(self.nets[net].0));
                    }
                }
            }
            self.add_glue(builder, glue, copying, slice.at)?;
        }
        Ok(())
    }

    /// Whether a function that `process` calls may pass a value from one of its statements to another: it writes a variable
    /// of the module, or reads one where there are blocking assignments.
    fn has_side_effects(&mut self, builder: &mut Builder, scope: ScopeId, process: &Process) -> Result<bool> {
        let tokens = self.expansion.library.tokens(self.expansion.module);
        let mut called = Glue::default();
        for at in process.tokens.clone().filter(|&at| tokens.is_local_name(at) && tokens.get(at - 1) != "::")
        {
            if matches!(self.expansion.scopes.lookup(scope, tokens.name(at)), Some((_, Symbol::Function(_))))
            {
                self.copy(builder, &mut Copying::new(scope, &[]), at..at + 1, &mut called)?;
            }
        }
        let is_blocking =
            |&at: &usize| tokens.get(tokens.after_selections(at + 1, process.tokens.end)) != "<=";
        Ok(!called.writes.is_empty() || !called.reads.is_empty() && process.targets.iter().any(is_blocking))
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
