//! The netlist while it grows: fresh names and bits, aliases, and the passes that finish it.

use std::sync::Arc;

use kerf_verilog::Direction;
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::{Error, Location, Result};
use crate::library::ModuleId;
use crate::netlist::{Bit, Block, Body, Form, Glue, Net, NetId, Netlist};
use crate::syntax::shape::Shape;
use crate::token::keyword::identifier;

/// The most bits in the nets of all opened modules together.
pub(super) const MAX_BITS: u64 = 1 << 26;
const MAX_BLOCKS: usize = 1_000_000;

pub(super) struct Builder {
    pub netlist: Netlist,
    /// Whether a process becomes one block for each of its variables.
    pub slices: bool,
    /// The loop counters of each module whose processes have been divided.
    pub counters: FxHashMap<ModuleId, Arc<FxHashSet<String>>>,
    taken: FxHashSet<String>,
    /// Bits that keep their declared value unless something drives them.
    defaults: Vec<(Bit, Bit)>,
}

impl Builder {
    pub fn new(top: &str, location: Location, slices: bool) -> Self {
        let ports = Block { name: "(ports)".to_owned(), location, pins: Vec::new(), body: Body::Ports };
        let netlist = Netlist {
            top: top.to_owned(),
            parameters: Vec::new(),
            overrides: Vec::new(),
            interfaces: Vec::new(),
            port_nets: Vec::new(),
            port_blocks: Vec::new(),
            moved: FxHashMap::default(),
            placed: Vec::new(),
            nets: Vec::new(),
            blocks: vec![ports].into(),
            helpers: Vec::new(),
            origins: vec![Bit::ZERO, Bit::ONE],
            regions: FxHashMap::default(),
        };
        Self {
            netlist,
            slices,
            counters: FxHashMap::default(),
            taken: FxHashSet::default(),
            defaults: Vec::new(),
        }
    }

    /// An identifier that nothing else has, as near as can be to `name` in the scope `prefix`.
    pub fn identifier(&mut self, prefix: &str, name: &str) -> String {
        let mut flat = format!("{}{name}", prefix.replace(']', "").replace(['.', '['], "_"));
        // Names that start like this are Kerf's own.
        if flat.starts_with("kerf_") {
            flat.insert(0, '_');
        }
        while !self.taken.insert(flat.clone()) {
            flat = format!("{flat}_{}", self.taken.len());
        }
        identifier(&flat)
    }

    pub fn add_net(&mut self, prefix: &str, name: &str, shape: Shape, location: Location) -> Result<NetId> {
        let start = self.netlist.origins.len() as u64;
        let end = start.saturating_add(shape.size().width);
        if end > MAX_BITS {
            let cause = format!("{name}, which takes the nets over the limit of {MAX_BITS} bits");
            return Err(Error::unsupported(&location, cause));
        }
        let net = Net {
            path: format!("{prefix}{name}"),
            identifier: self.identifier(prefix, name),
            location,
            probe: None,
            attributes: String::new(),
            initial: None,
            range: start as u32..end as u32,
            dimensions: shape.dimensions,
            unpacked: shape.unpacked,
            signed: shape.signed,
        };
        self.netlist.origins.extend(net.bits());
        self.netlist.nets.push(net);
        Ok(self.netlist.nets.len() - 1)
    }

    pub fn add_block(&mut self, block: Block) -> Result<()> {
        if self.netlist.blocks.len() > MAX_BLOCKS {
            return Err(Error::at(&block.location, format!("the design has over {MAX_BLOCKS} blocks"))
                .help("check the bounds of its generate loops"));
        }
        self.netlist.blocks.push(block);
        Ok(())
    }

    pub fn bits(&self, net: NetId) -> Vec<Bit> {
        self.netlist.nets[net].bits().collect()
    }

    /// Makes each of `targets` another name for the bit of `sources` beside it.
    pub fn alias(&mut self, targets: &[Bit], sources: &[Bit]) -> Result<()> {
        for (&target, &source) in targets.iter().zip(sources) {
            let known = std::mem::replace(&mut self.netlist.origins[target.index()], source);
            if known != target && known != source {
                return Err(self.driven_twice(target));
            }
        }
        Ok(())
    }

    pub fn set_default(&mut self, bit: Bit, value: Bit) {
        self.defaults.push((bit, value));
    }

    fn driven_twice(&self, bit: Bit) -> Error {
        let net = &self.netlist.nets[self.netlist.net_of(bit).unwrap_or_default()];
        Error::at(&net.location, format!("{} has two drivers", net.path))
            .help("give it one; Kerf does not follow wired logic or tristate buses between blocks")
    }

    pub fn finish(mut self) -> Result<Netlist> {
        self.drop_overridden_values();
        self.merge_glue();
        let mut is_driven = vec![false; self.netlist.origins.len()];
        for block in &self.netlist.blocks {
            let outputs =
                block.pins.iter().filter(|pin| pin.direction == Direction::Output).flat_map(|pin| &pin.bits);
            for &bit in outputs.chain(block.glue().into_iter().flat_map(|glue| &glue.writes)) {
                if self.netlist.origin(bit) != bit {
                    return Err(self.driven_twice(bit));
                }
                is_driven[bit.index()] = true;
            }
        }
        let origins = &mut self.netlist.origins;
        for &(bit, value) in &self.defaults {
            if !is_driven[bit.index()] && origins[bit.index()] == bit {
                origins[bit.index()] = value;
            }
        }
        follow_aliases(origins);
        let follow = |bits: &mut Vec<Bit>| bits.iter_mut().for_each(|bit| *bit = origins[bit.index()]);
        for block in &mut self.netlist.blocks {
            block.pins.iter_mut().for_each(|pin| follow(&mut pin.bits));
            if let Body::Glue(glue) = &mut block.body {
                glue.form.iter_mut().flat_map(Form::inputs).for_each(|bit| *bit = origins[bit.index()]);
                for bits in [&mut glue.reads, &mut glue.edges] {
                    follow(bits);
                    bits.retain(|bit| !bit.is_constant());
                    bits.sort_unstable();
                    bits.dedup();
                }
            }
        }
        self.name_glue();
        Ok(self.netlist)
    }

    /// Drops each `initial` that sets only what an `assign` or an instance drives all the time, as synthesis does.
    fn drop_overridden_values(&mut self) {
        let netlist = &mut self.netlist;
        let is_initial = |glue: &&Glue| glue.is_table() && !glue.variables.is_empty();
        let set: FxHashSet<_> = netlist
            .blocks
            .iter()
            .filter_map(Block::glue)
            .filter(is_initial)
            .flat_map(|glue| &glue.writes)
            .collect();
        if set.is_empty() {
            return;
        }
        let outputs = netlist
            .blocks
            .iter()
            .flat_map(|block| &block.pins)
            .filter(|pin| pin.direction == Direction::Output);
        let assigns = netlist.blocks.iter().filter_map(Block::glue).filter(|glue| glue.variables.is_empty());
        let driven = outputs.flat_map(|pin| &pin.bits).chain(assigns.flat_map(|glue| &glue.writes));
        let aliases = set.iter().copied().filter(|&&bit| netlist.origin(bit) != bit);
        let driven: FxHashSet<_> = driven.filter(|bit| set.contains(bit)).chain(aliases).copied().collect();
        let is_kept = |block: &Block| {
            !block
                .glue()
                .filter(is_initial)
                .is_some_and(|glue| glue.writes.iter().all(|bit| driven.contains(bit)))
        };
        netlist.blocks = std::mem::take(&mut netlist.blocks).into_iter().filter(is_kept).collect();
    }

    /// Joins constructs that write the same bit, such as a register's `initial` and its `always`.
    fn merge_glue(&mut self) {
        let blocks = std::mem::take(&mut self.netlist.blocks);
        let mut same = UnionFind::<usize>::new(blocks.len());
        let mut writer = FxHashMap::default();
        for (id, block) in blocks.iter_enumerated() {
            for bit in block.glue().into_iter().flat_map(|glue| &glue.writes) {
                same.union(*writer.entry(*bit).or_insert(id.0), id.0);
            }
        }
        let mut kept = FxHashMap::default();
        for (id, block) in blocks.into_iter().enumerate() {
            let blocks = &mut self.netlist.blocks;
            let first = *kept.entry(same.find(id)).or_insert(blocks.next_key());
            match (blocks.get_mut(first), block.body) {
                (Some(Block { body: Body::Glue(whole), location, .. }), Body::Glue(part)) => {
                    // An `initial` comes first, but the logic is the better place to point at.
                    if whole.reads.is_empty() {
                        *location = block.location;
                    }
                    whole.form = match (whole.reads.is_empty(), part.reads.is_empty()) {
                        (true, _) => part.form,
                        (_, true) => whole.form,
                        _ => None,
                    };
                    whole.texts.extend(part.texts);
                    whole.variables.extend(part.variables);
                    whole.writes.extend(part.writes);
                    whole.reads.extend(part.reads);
                    whole.edges.extend(part.edges);
                    whole.stages += part.stages;
                    whole.is_combinational |= part.is_combinational;
                    match (whole.has_latch, part.has_latch) {
                        (true, true) => whole.closers.retain(|bit| part.closers.contains(bit)),
                        (false, true) => (whole.has_latch, whole.closers) = (true, part.closers),
                        (_, false) => {}
                    }
                }
                (_, body) => blocks.push(Block { body, ..block }),
            }
        }
    }

    fn name_glue(&mut self) {
        let mut uses: FxHashMap<NetId, usize> = FxHashMap::default();
        for id in self.netlist.blocks.keys() {
            let first = self.netlist.blocks[id].glue().and_then(|glue| glue.writes.first());
            if let Some(net) = first.and_then(|&bit| self.netlist.net_of(bit)) {
                let count = uses.entry(net).and_modify(|count| *count += 1).or_insert(1);
                let path = &self.netlist.nets[net].path;
                self.netlist.blocks[id].name =
                    if *count == 1 { path.clone() } else { format!("{path}#{count}") };
            }
        }
    }
}

/// Points each bit at the end of its chain of aliases. A ring of aliases ends at one of its own bits.
fn follow_aliases(origins: &mut [Bit]) {
    let mut chain = Vec::new();
    for start in 0..origins.len() {
        let mut bit = Bit(start as u32);
        while origins[bit.index()] != bit {
            chain.push(bit);
            bit = std::mem::replace(&mut origins[bit.index()], bit);
        }
        chain.drain(..).for_each(|link| origins[link.index()] = bit);
    }
}
