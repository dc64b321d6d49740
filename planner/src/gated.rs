//! Blocks that are gated by themselves. Each is split exactly, as a design of its own, and is then a block with a fixed place
//! among the others, whose channels cross as ever.

use std::collections::BTreeSet;
use std::sync::Arc;

use kerf_bridges::network::endpoint_cost;
use kerf_bridges::{FpgaId, GatedBlock, LinkId, Plan, System};
use kerf_constraints::{Board, DesignFile, Method, PlanFile, Resource, Resources};
use kerf_netlist::{BlockId, Design, Kind, Netlist};
use kerf_timing::Workload;

use crate::constraints::placement::{Scope, find_fpga};
use crate::error::{Error, Result};
use crate::exact::{GRAINS, METHODS};
use crate::{Gating, LOPSIDED, Options, Partition, Planner, Shares, Split};

/// The exact split of one block's inside.
#[derive(Debug)]
pub struct GatedSplit {
    pub block: BlockId,
    pub design: Arc<Design>,
    pub split: Split,
    /// Each of the board's FPGAs that it uses, with what its blocks take there. The first has its ports.
    pub(crate) uses: Vec<(usize, Resources)>,
}

impl GatedSplit {
    fn new(block: BlockId, design: Arc<Design>, split: Split) -> Self {
        let system = System::new(&design, &split.plan);
        let used = |fpga| system.resources(fpga).saturating_sub(system.overhead(fpga));
        let uses =
            split.devices.iter().enumerate().map(|(fpga, &device)| (device, used(FpgaId(fpga)))).collect();
        Self { block, design, split, uses }
    }

    pub fn gating(&self) -> &Gating {
        self.split.gating.as_ref().expect("an exact split has its gating")
    }

    /// Its traffic × hops, in Gb/s at the unsplit rate.
    fn cost(&self) -> f64 {
        let plan = &self.split.plan;
        let bundles = plan.exact.iter().flat_map(|exact| &exact.bundles);
        bundles.map(|bundle| bundle.traffic() * bundle.route.len() as f64).sum::<f64>() * plan.clock_mhz
            / 1000.0
    }

    /// As `outer`, which has the board's `devices`, carries it out.
    pub(crate) fn within(&self, outer: &Plan, devices: &[usize]) -> GatedBlock {
        let plan = self.split.plan.clone();
        let fpgas =
            self.split.devices.iter().filter_map(|device| devices.iter().position(|outer| outer == device));
        let links = plan
            .links
            .iter()
            .filter_map(|link| outer.links.iter().position(|outer| outer.number == link.number));
        let (fpgas, links) = (fpgas.map(FpgaId).collect(), links.map(LinkId).collect());
        GatedBlock { block: self.block, design: self.design.clone(), plan, fpgas, links }
    }
}

/// The longest path that all `paths` lie at or below. It is empty for the top.
pub fn common_path<'a>(paths: impl IntoIterator<Item = &'a str>) -> String {
    let steps = paths.into_iter().map(|path| path.split('.').collect::<Vec<_>>());
    let shared = steps
        .reduce(|all, own| all.into_iter().zip(own).take_while(|(a, b)| a == b).map(|pair| pair.0).collect());
    shared.unwrap_or_default().join(".")
}

impl<'a> Planner<'a> {
    /// For each set of blocks that must stay together and is too much for one FPGA, the smallest instance that holds it.
    pub fn oversized(&self) -> Vec<String> {
        let (design, whole) = (self.design, self.design.total());
        let room = Resources::from_fn(|kind| {
            self.board.fpgas.iter().map(|fpga| fpga.limit[kind]).max().unwrap_or(0)
        });
        let scarcest = whole.scarcest(room);
        let fair = self
            .options
            .fpgas
            .map_or(f64::INFINITY, |count| LOPSIDED * whole[scarcest] as f64 / f64::from(count));
        let mut members = vec![Vec::new(); self.vertices.homes.len()];
        design.costs.keys().for_each(|block| {
            self.vertices.of(design, block).into_iter().for_each(|vertex| members[vertex].push(block))
        });
        let link = self.board.links.iter().map(endpoint_cost).next().unwrap_or_default();
        let is_oversized = |blocks: &&Vec<BlockId>| {
            let own: Resources = blocks.iter().map(|&block| design.costs[block].resources).sum();
            own[scarcest] as f64 > fair
                || Resource::ALL.into_iter().any(|kind| own[kind] + link[kind] > room[kind])
        };
        let name =
            |&block: &BlockId| if block == Netlist::PORTS { "" } else { &design.netlist.blocks[block].name };
        members.iter().filter(is_oversized).map(|blocks| common_path(blocks.iter().map(name))).collect()
    }

    /// The block at `path`, if only channels that may be cut join it to the rest of the design. A gated clock then does to its
    /// neighbours what cuts of those would.
    pub fn loose_block(&self, path: &str) -> Option<BlockId> {
        let (design, flow) = (self.design, &self.design.dataflow);
        let block = design
            .netlist
            .blocks
            .iter_enumerated()
            .find(|(_, block)| block.name == path && block.instance().is_some())?
            .0;
        let group = flow.groups[block]?;
        let mut own = flow
            .channels
            .iter_enumerated()
            .filter(|(_, channel)| [channel.from, channel.to].contains(&block));
        let is_alone = flow.groups.iter().filter(|&&other| other == Some(group)).count() == 1;
        let is_free = own.all(|(id, channel)| {
            channel.kind == Kind::Status || !self.frozen.contains(&id) && !channel.is_paced()
        });
        (is_alone && is_free && self.assessment.blocks[block].is_some()).then_some(block)
    }

    /// The board's FPGA for the ports of `block`, and how many FPGAs its inside is to have. `placed` are those that the user or a
    /// plan names for it.
    fn homes_for(&self, block: BlockId, placed: &[usize], room: &[Resources]) -> (usize, Option<u32>) {
        let (own, whole) = (self.design.costs[block].resources, self.design.total());
        let (scarcest, board) = (own.scarcest(room[self.board.host]), self.board);
        let fixed = self.vertices.of(self.design, block).and_then(|vertex| self.vertices.homes[vertex]);
        let devices = [board.host].into_iter().chain(0..board.fpgas.len());
        let mut distinct = BTreeSet::from_iter(placed.iter().copied());
        let home = fixed.unwrap_or_else(|| match distinct.len() {
            // The host counts among the FPGAs that the user asks for.
            0 if self.options.fpgas.is_some() && self.gated.is_empty() => board.host,
            0 => {
                devices.min_by_key(|&device| std::cmp::Reverse(room[device][scarcest])).unwrap_or(board.host)
            }
            1 => devices.into_iter().find(|device| !distinct.contains(device)).unwrap_or(board.host),
            _ => placed[0],
        });
        distinct.insert(home);
        let due = |count: u32| {
            ((u64::from(count) * own[scarcest]).div_ceil(whole[scarcest].max(1)) as u32)
                .clamp(2, count.max(2))
        };
        (home, if distinct.len() > 1 { Some(distinct.len() as u32) } else { self.options.fpgas.map(due) })
    }

    /// The board as the blocks gated so far leave it to `block`, the options for its inside, and whether any of that is placed.
    fn setting_for(
        &self,
        block: BlockId,
        file: &DesignFile,
        stored: Option<&PlanFile>,
    ) -> Result<(Board, Options, bool)> {
        let scope = Scope::Inside(&self.design.netlist.blocks[block].name);
        let mut board = self.board.clone();
        for &(device, used) in self.gated.iter().flat_map(|gated| &gated.uses) {
            board.fpgas[device].limit = board.fpgas[device].limit.saturating_sub(used);
        }
        let mut placed = Vec::new();
        for (places, key) in [(&file.place, file.key("place"))]
            .into_iter()
            .chain(stored.map(|plan| (&plan.place, plan.key("place"))))
        {
            for (index, (_, fpga)) in
                places.iter().enumerate().filter(|(_, (pattern, _))| scope.local(pattern).is_some())
            {
                placed.push(find_fpga(&board, fpga, &key.item(index))?);
            }
        }
        let (host, fpgas) =
            self.homes_for(block, &placed, &Vec::from_iter(board.fpgas.iter().map(|fpga| fpga.limit)));
        board.host = host;
        // Its neighbours may hide some of its slowness, so whether that is accepted is asked of the whole.
        Ok((board, Options { fpgas, allow_slowdown: true, ..self.options }, !placed.is_empty()))
    }

    /// Splits the inside of `block`, in the room that the blocks gated so far leave. `open` reads it with no part over a grain,
    /// for some number of FPGAs.
    pub fn split_block(
        &self,
        block: BlockId,
        file: &DesignFile,
        stored: Option<&PlanFile>,
        open: &dyn Fn(f64, Option<u32>) -> Result<Design, kerf_netlist::Error>,
    ) -> Result<GatedSplit> {
        let path = &self.design.netlist.blocks[block].name;
        let (scope, (board, options, is_placed)) =
            (Scope::Inside(path), self.setting_for(block, file, stored)?);
        let methods: Vec<Method> =
            stored.and_then(|plan| plan.gated.get(path)).map_or(METHODS.into(), |&method| vec![method]);
        let (mut best, mut refusal) = (None::<(Design, Split)>, None);
        for grain in GRAINS {
            let design = open(grain, options.fpgas)?;
            if !self.design.may_gate(block, &design) {
                let cause = format!("{path} cannot be gated by itself: not all of its ports have handshakes");
                return Err(Error::NoFit { cause, help: "take it out of `gated` in the plan".into() });
            }
            let planner = Planner::new(scope, &design, file, &board, self.clock_mhz, stored, options)?;
            match planner.plan_exactly(&methods, None) {
                Ok(split) if best.as_ref().is_none_or(|best| planner.prefers(&split, &best.1)) => {
                    best = Some((design, split))
                }
                Ok(_) => {}
                Err(error) => refusal = Some(error),
            }
            if best.as_ref().is_some_and(|best| {
                best.1.gating.as_ref().is_some_and(|gating| gating.shares == Shares::Fair) || is_placed
            }) {
                break;
            }
        }
        let (design, split) = best.ok_or_else(|| refusal.expect("a first grain is always tried"))?;
        Ok(GatedSplit::new(block, Arc::new(design), split))
    }

    /// The block of `first` split again, with the `activity` that a run showed in it.
    pub fn replan_block(
        &self,
        first: &GatedSplit,
        file: &DesignFile,
        stored: Option<&PlanFile>,
        activity: &Workload,
    ) -> Result<GatedSplit> {
        let scope = Scope::Inside(&self.design.netlist.blocks[first.block].name);
        let (board, options, _) = self.setting_for(first.block, file, stored)?;
        let planner = Planner::new(scope, &first.design, file, &board, self.clock_mhz, stored, options)?;
        let split = planner.replan_exactly(first.split.clone(), activity)?;
        Ok(GatedSplit::new(first.block, first.design.clone(), split))
    }

    /// The same planner, with these further blocks gated.
    #[must_use]
    pub fn with_gated(mut self, splits: &[Arc<GatedSplit>]) -> Self {
        for gated in splits {
            let vertex = self.vertices.of(self.design, gated.block).expect("a gated block has a group");
            self.vertices.homes[vertex] = Some(gated.uses[0].0);
        }
        // What could be cut but for a basis is no way out any more.
        self.unjoined = None;
        self.gated.extend_from_slice(splits);
        self
    }

    /// What `block` takes of the FPGA that it is placed on.
    pub(crate) fn weight(&self, block: BlockId) -> Resources {
        let gated = self.gated.iter().find(|gated| gated.block == block);
        gated.map_or(self.design.costs[block].resources, |gated| gated.uses[0].1)
    }

    /// Enters in `split` what follows from its gated blocks.
    pub(crate) fn add_gated(&self, split: &mut Split) {
        for (gated, placed) in self.gated.iter().zip(&split.plan.gated) {
            for ((own, &link), loads) in placed.plan.links.iter().zip(&placed.links).zip(&gated.split.loads) {
                let is_turned = placed.fpgas[own.between[0]].0 != split.plan.links[link].between[0];
                (0..2).for_each(|way| split.loads[link.0][way ^ usize::from(is_turned)] += loads[way]);
            }
            // Nothing is proved of the cuts inside a block.
            if let Some(quality) = &mut split.quality {
                *quality = Partition::new(quality.cost + gated.cost(), false, 0.0);
            }
            split.share = split.share.min(gated.gating().rate);
            split.link_cycles += gated.split.link_cycles;
            split.longest_wait += gated.split.longest_wait;
        }
        split.gated.clone_from(&self.gated);
    }
}
