//! Compiles the design's larger modules apart from the test bench: once for both designs, and again only when one changes.
//!
//! The modules that are not in the cache are compiled together, as a *lot*. Each has an entry that names its lot.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fs;
use std::io::Result;
use std::path::PathBuf;

use kerf_netlist::{CacheKey, Excerpt, Pinout, Preprocessed};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::make::{Make, Optimisation, Sources, objects_in};
use super::model::translate;
use super::tool_key;
use super::wrappers::{Wrappers, short_hash};
use crate::simulator::{Job, cache};

/// Below this much Verilog in all, compiling apart costs more than it spares.
const LEAST_TEXT: usize = 64 << 10;

/// A module that may be compiled apart.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Candidate {
    pub(super) pinout: Pinout,
    /// The registers below it that the bench reads.
    counters: Vec<String>,
}

impl Candidate {
    /// `counters` are hierarchical names below the design's top.
    pub fn all(pinouts: Vec<Pinout>, counters: &[String]) -> Vec<Self> {
        let mut below = HashMap::<_, Vec<_>>::new();
        for name in counters {
            name.match_indices('.')
                .for_each(|(at, _)| below.entry(&name[..at]).or_default().push(&name[at + 1..]));
        }
        let candidate = |pinout: Pinout| {
            let own = pinout.instances.iter().filter_map(|instance| below.get(&**instance)).flatten();
            let own = own.filter(|&&name| pinout.ports.iter().all(|port| port.0 != name));
            let counters = Vec::from_iter(BTreeSet::from_iter(own).into_iter().map(|&name| name.to_owned()));
            counters.iter().all(|name| !name.contains('\\')).then_some(Self { pinout, counters })
        };
        pinouts.into_iter().filter_map(candidate).collect()
    }

    pub(super) fn wrappers(&self) -> Wrappers<'_> {
        Wrappers::new(&self.pinout, &self.counters)
    }
}

/// A module that is compiled apart.
#[derive(Clone)]
pub(crate) struct Block {
    pub module: String,
    /// Of its source.
    hash: [u8; 32],
    /// Its Verilog for the test bench.
    pub stand_in: String,
    /// Its class in C++.
    pub model: String,
    /// The folder with its lot's objects.
    lot: PathBuf,
    optimisation: Optimisation,
}

/// The objects of `blocks`, each once.
pub(super) fn objects(blocks: &[Block]) -> Result<Vec<PathBuf>> {
    let lots = BTreeSet::from_iter(blocks.iter().map(|block| &block.lot));
    Ok(lots.into_iter().map(|lot| objects_in(lot)).collect::<Result<Vec<_>>>()?.concat())
}

/// Candidates that differ only in their names, and so share one model.
pub(super) struct Wanted<'a> {
    pub modules: Vec<(&'a Candidate, Excerpt)>,
    pub instances: usize,
    optimisation: Optimisation,
    /// All that the model comes from.
    recipe: String,
}

impl<'a> Wanted<'a> {
    fn all(job: &Job, found: Vec<(&'a Candidate, Excerpt)>, optimisation: Optimisation) -> Vec<Self> {
        let mut alike = BTreeMap::<_, Vec<_>>::new();
        for (candidate, excerpt) in found {
            alike
                .entry((excerpt.shape, candidate.wrappers().shell_wiring()))
                .or_default()
                .push((candidate, excerpt));
        }
        let wanted = |(source, modules): (_, Vec<(&'a Candidate, _)>)| {
            let instances =
                modules.iter().map(|(candidate, _)| candidate.pinout.instances.len().max(1)).sum();
            let recipe = format!("{:?}", (source, optimisation, job.is_zeroed, instances));
            Self { modules, instances, optimisation, recipe }
        };
        alike.into_iter().map(wanted).collect()
    }

    fn key(&self) -> Option<CacheKey> {
        Some(tool_key()?.with("block").with(&self.recipe))
    }

    fn blocks(&self, model: &str, lot: PathBuf) -> impl Iterator<Item = Block> {
        self.modules.iter().map(move |(candidate, excerpt)| Block {
            module: candidate.pinout.module.clone(),
            hash: excerpt.hash,
            stand_in: candidate.wrappers().stand_in(excerpt),
            model: model.to_owned(),
            lot: lot.clone(),
            optimisation: self.optimisation,
        })
    }
}

/// Blocks whose C++ is written. Those of the new lot are still to be compiled.
pub(super) struct Blocks {
    pub all: Vec<Block>,
    new: Lot,
}

#[derive(Default)]
struct Lot {
    name: String,
    make: Option<Make>,
    /// What the cache is to say of each module: its model, or nothing if it stays in the bench.
    entries: Vec<(Option<CacheKey>, String)>,
}

fn lot_key(name: &str) -> Option<CacheKey> {
    Some(tool_key()?.with("lot").with(name))
}

fn lot_folder(job: &Job, name: &str) -> PathBuf {
    job.build.join(format!("lot_{name}"))
}

impl Blocks {
    /// Those of `job`, whose design is `design`. A split gets only the blocks that it has in common with the original.
    pub fn find(job: &Job, design: &Preprocessed) -> Result<Self> {
        let mut found: Vec<_> = job
            .candidates
            .par_iter()
            .filter_map(|own| Some((own, design.excerpt(&own.pinout.module)?)))
            .collect();
        let Some(earlier) = job.earlier else {
            if found.iter().map(|(_, excerpt)| excerpt.verilog.len()).sum::<usize>() < LEAST_TEXT {
                found.clear();
            }
            return Self::get(job, Wanted::all(job, found, Optimisation::of_blocks(job.cycles)));
        };
        let (hashes, wanted) =
            (HashSet::<_>::from_iter(found.iter().map(|found| found.1.hash)), Optimisation::of(job.cycles));
        let all =
            Vec::from_iter(earlier.made.blocks.iter().filter(|block| hashes.contains(&block.hash)).cloned());
        if all.iter().all(|block| !block.optimisation.is_far_below(wanted)) {
            return Ok(Self { all, new: Lot::default() });
        }
        found.retain(|(_, excerpt)| all.iter().any(|block| block.hash == excerpt.hash));
        Self::get(job, Wanted::all(job, found, wanted))
    }

    /// Takes `wanted` from the cache, and has Verilator write the C++ of the others.
    fn get(job: &Job, wanted: Vec<Wanted>) -> Result<Self> {
        let (mut all, mut missing, mut lots) = (Vec::new(), Vec::new(), HashMap::new());
        let mut is_kept = |lot: &str| {
            let folder = lot_folder(job, lot);
            let fetch = || {
                fs::create_dir_all(&folder).is_ok()
                    && lot_key(lot).is_some_and(|key| cache::fetch(&key, &folder))
            };
            *lots.entry(lot.to_owned()).or_insert_with(fetch)
        };
        for wanted in wanted {
            let model = wanted.key().and_then(|key| String::from_utf8(key.get()?).ok());
            match model.as_deref().map(|model| (model, model.split('_').nth(1))) {
                Some((_, None)) => {}
                Some((model, Some(lot))) if is_kept(lot) => {
                    all.extend(wanted.blocks(model, lot_folder(job, lot)))
                }
                _ => missing.push(wanted),
            }
        }

        missing.sort_by_key(|wanted| Reverse(wanted.modules[0].1.verilog.len()));
        let name = short_hash(Vec::from_iter(missing.iter().map(|wanted| &wanted.recipe)));
        let (folder, model) = (lot_folder(job, &name), |number| format!("V_{name}_{number}"));
        fs::create_dir_all(&folder)?;
        let write =
            |(number, wanted)| Ok((number, translate(wanted, &model(number), &folder, job.is_zeroed)?));
        let written =
            missing.iter().enumerate().par_bridge().map(write).collect::<Result<BTreeMap<_, _>>>()?;
        let mut entries = Vec::new();
        for (wanted, (&number, sources)) in missing.iter().zip(&written) {
            let model = sources.as_ref().map(|_| model(number));
            all.extend(model.iter().flat_map(|model| wanted.blocks(model, folder.clone())));
            entries.push((wanted.key(), model.unwrap_or_default()));
        }
        all.sort_by(|a, b| a.module.cmp(&b.module));
        let sources = written.into_values().flatten().reduce(Sources::with);
        let make = sources.map(|sources| Make::objects(sources, missing[0].optimisation)).transpose()?;
        Ok(Self { all, new: Lot { name, make, entries } })
    }

    /// Compiles the new lot, and returns whether that went well.
    pub fn compile(&self, job: &Job) -> Result<bool> {
        let Lot { name, make, entries } = &self.new;
        if let Some(make) = make {
            if !make.run()?.status.success() {
                return Ok(false);
            }
            let objects = objects_in(&lot_folder(job, name))?;
            lot_key(name).iter().for_each(|key| cache::store(key, &objects));
        }
        entries.iter().for_each(|(key, model)| key.iter().for_each(|key| key.put(model.as_bytes())));
        Ok(true)
    }
}
