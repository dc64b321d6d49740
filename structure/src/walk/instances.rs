//! Pairs the instances of whole modules.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Claim, Walk};
use crate::Result;
use crate::bridges::{is_island, side_of};
use crate::circuit::{Bit, Direction, Graph, Role, ScopeId};

/// The name that the instance `path` has in a top-level, unless something else there has that already.
fn flat(path: &str) -> String {
    let flat = path.replace(']', "").replace(['.', '['], "_");
    if flat.starts_with("kerf_") { format!("_{flat}") } else { flat }
}

/// The same for a `path` of the split, which may lead through a gated block and an island.
fn flat_in_split(path: &str) -> String {
    Vec::from_iter(path.split('.').filter(|part| !is_island(part))).join("_")
}

/// The modules of the original's instances that the split has under no name of theirs, if it has blocks that are gated by
/// themselves. Such a block is flattened by itself, so one instance of a module may be whole and another not.
pub(crate) fn partly_flattened(original: &Graph, split: &Graph) -> BTreeSet<String> {
    let is_inner_island = |scope| is_island(split[scope].name) && split[scope].path.contains('.');
    if !split.scopes(Role::Flattened).any(is_inner_island) {
        return BTreeSet::new();
    }
    let names: FxHashSet<_> =
        split.scopes(Role::Block).map(|block| flat_in_split(&split[block].path)).collect();
    let blocks = original.scopes(Role::Block).map(|block| &original[block]);
    blocks
        .filter(|block| !names.contains(&flat(&block.path)))
        .map(|block| block.module.name.clone())
        .collect()
}

/// The `value` of a parameter. A path that begins with `./` is the same without.
fn plain(value: &str) -> &str {
    value.strip_prefix("\"./").or(value.strip_prefix('"')).unwrap_or(value)
}

impl Walk<'_> {
    /// Pairs those whose names leave no doubt, so that a difference is found where it is. The walk would pair them too.
    pub(super) fn pair_by_names(&mut self) -> Result<()> {
        let mut named = FxHashMap::default();
        // Tools number the generate blocks without a label differently.
        for block in
            self.original.scopes(Role::Block).filter(|&block| !self.original[block].path.contains("genblk"))
        {
            named
                .entry(flat(&self.original[block].path))
                .and_modify(|known| *known = None)
                .or_insert(Some(block));
        }
        for block in Vec::from_iter(self.split.scopes(Role::Block)) {
            if let Some(&Some(own)) = named.get(&flat_in_split(&self.split[block].path)) {
                self.pair(own, block)?;
            }
        }
        Ok(())
    }

    /// Pairs those that no output depends on, and checks that none is left. Returns how many the original has.
    pub(super) fn pair_the_rest(&mut self) -> Result<usize> {
        for block in Vec::from_iter(self.split.scopes(Role::Block)) {
            if self.progress.blocks.contains_key(&block) {
                continue;
            }
            let paired: FxHashSet<_> = self.progress.blocks.values().copied().collect();
            let module = &self.split[block].module.name;
            let mut rivals = Vec::from_iter(
                self.original.scopes(Role::Block).filter(|&own| self.original[own].module.name == *module),
            );
            rivals.sort_by_key(|own| paired.contains(own));
            let pairs = |walk: &mut Self, own| {
                walk.attempt(|walk| walk.pair(own, block).and_then(|()| walk.finish()))
            };
            if !rivals.into_iter().any(|own| pairs(self, own).is_ok()) {
                let cause = format!("the original has no instance like {}", self.split[block].name);
                return Err(self.split.refuse(block, cause));
            }
        }
        let paired: FxHashSet<_> = self.progress.blocks.values().copied().collect();
        match self
            .original
            .scopes(Role::Block)
            .find(|own| !paired.contains(own))
            .map(|own| &self.original[own])
        {
            Some(own) => Err(crate::differs(&*own.place, format!("no FPGA has the instance {}", own.path))),
            None => Ok(paired.len()),
        }
    }

    /// Whether two outputs of instances are the same bit of the same port, in instances that can be one.
    pub(super) fn are_one_pin(&mut self, original: Bit, split: Bit) -> Result<bool> {
        let Some(((own, wanted, place), (block, port, same))) =
            self.original.locate(original).zip(self.split.locate(split))
        else {
            return Ok(false);
        };
        let is_alike = wanted.name == port.name
            && place == same
            && self.original[own].module.name == self.split[block].module.name
            && self.serves(block, &port.name)
            && self.progress.blocks.get(&block).is_none_or(|&known| known == own);
        if is_alike {
            self.pair(own, block)?;
        }
        Ok(is_alike)
    }

    /// Whether the design has the pin `name` of `block`. Where a buffer is copied, Kerf has one side of each.
    fn serves(&self, block: ScopeId, name: &str) -> bool {
        self.bridges
            .buffers
            .get(&block)
            .is_none_or(|pair| side_of(name).is_none_or(|side| pair[side] == block))
    }

    /// Takes `block` of the split for `own` of the original, and claims that their inputs are the same.
    fn pair(&mut self, own: ScopeId, block: ScopeId) -> Result<()> {
        let (path, name) = (self.original[own].path.clone(), self.split[block].name);
        match self.progress.blocks.insert(block, own) {
            Some(known) if known == own => return Ok(()),
            Some(known) => {
                let cause = format!("{name} stands for both {path} and {}", self.original[known].path);
                return Err(self.split.refuse(block, cause));
            }
            None => self.check_module(own, block)?,
        }
        let module = self.original[own].module;
        for port in module.ports().filter(|port| port.direction != Some(Direction::Output)) {
            if !self.serves(block, &port.name) {
                continue;
            }
            for (original, split) in self.original.bits(own, port).zip(self.split.pin(block, &port.name)) {
                if port.direction == Some(Direction::Inout) && self.is_among_inouts(original) {
                    self.doubt.get_or_insert(format!(
                        "the inout {} of {path} is on a net inside the design",
                        port.name
                    ));
                }
                self.claim(original, split, None);
            }
        }
        self.bridges.buffers.get(&block).into_iter().flatten().try_for_each(|&other| self.pair(own, other))
    }

    /// Whether the inout `pin` of the original is connected, and to a net that only inouts can drive.
    fn is_among_inouts(&mut self, pin: Bit) -> bool {
        self.original.trace(pin) != pin && self.original.settle(pin) == Bit::OPEN
    }

    fn check_module(&self, own: ScopeId, block: ScopeId) -> Result<()> {
        let (wanted, found, name) =
            (self.original[own].module, self.split[block].module, self.split[block].name);
        let mut parameters = wanted.parameters.iter().zip(&found.parameters);
        let cause = if wanted.name != found.name {
            format!("{name} is an instance of {}, and in the original of {}", found.name, wanted.name)
        } else if let Some(((parameter, own), (_, other))) =
            parameters.find(|(own, other)| plain(&own.1) != plain(&other.1))
        {
            format!("{name} has {parameter} = {other:.60}, where the original has {own:.60}")
        } else if wanted.derived_name != found.derived_name
            && wanted.parameters.iter().any(|it| it.1.is_empty())
        {
            format!("{name} has other real parameters than in the original")
        } else {
            return Ok(());
        };
        Err(self.split.refuse(block, cause))
    }

    /// Whether `claim` is on an input that its module never reads, and that the split drives with the `value` 0.
    pub(super) fn is_unread(&mut self, claim: Claim, value: Bit) -> bool {
        let pin = self
            .original
            .locate(claim.original)
            .filter(|_| claim.parent.is_none() && value.level().is_some());
        pin.is_some_and(|(scope, port, _)| {
            let module = self.original[scope].module;
            module.role == Role::Block && self.unread.is_unread(&module.name, &port.name)
        })
    }
}
