//! Compiles the design's larger modules apart from the test bench: once for both designs, and again only when one changes.
//!
//! The modules that are not in the cache are compiled together, as a *lot*. Each has an entry that names its lot.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use kerf_netlist::{CacheKey, Excerpt, Pinout, Preprocessed};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::make::{Make, Optimisation, Sources};
use super::wrappers::{CLOCK, SHELL, STROBES, Wrappers, constructor, short_hash};
use super::{tool_key, verilate};
use crate::simulator::{Job, cache};

/// Below this much Verilog in all, a second program costs more than it spares.
const LEAST_TEXT: usize = 64 << 10;
/// A module is worth its calls if its logic takes so many bytes of C++ for each port, and so many in all its instances.
const PORT_LOGIC: usize = 400;
const LEAST_LOGIC: usize = 12_000;
/// C++ types whose values lie outside the model, where a comparison of its bytes would miss a change.
const INDIRECT: [&str; 5] = ["VlQueue", "VlAssocArray", "VlClassRef", "VlEvent", "std::"];

/// A module that may be compiled apart.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Candidate {
    pinout: Pinout,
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

    fn wrappers(&self) -> Wrappers<'_> {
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
pub(super) fn objects(blocks: &[Block]) -> std::io::Result<Vec<PathBuf>> {
    let lots = BTreeSet::from_iter(blocks.iter().map(|block| &block.lot));
    Ok(lots.into_iter().map(|lot| objects_in(lot)).collect::<Result<Vec<_>, _>>()?.concat())
}

pub(super) fn objects_in(lot: &Path) -> std::io::Result<Vec<PathBuf>> {
    let files =
        fs::read_dir(lot)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<BTreeSet<_>>>()?;
    Ok(files.into_iter().filter(|file| file.extension() == Some("o".as_ref())).collect())
}

/// A candidate with its source.
struct Wanted<'a> {
    candidate: &'a Candidate,
    excerpt: Excerpt,
    /// All that its code comes from.
    recipe: String,
}

impl Wanted<'_> {
    fn key(&self) -> Option<CacheKey> {
        Some(tool_key()?.with("block").with(&self.recipe))
    }
}

/// Blocks whose C++ is written. Those of the new lot are still to be compiled.
pub(super) struct Blocks {
    pub all: Vec<Block>,
    new: Option<Lot>,
}

struct Lot {
    name: String,
    make: Make,
    /// What the cache is to say of each module: its model, or nothing if it stays in the bench.
    entries: Vec<(Option<CacheKey>, String)>,
}

fn lot_key(name: &str) -> Option<CacheKey> {
    Some(tool_key()?.with("lot").with(name))
}

impl Blocks {
    /// Those of `job`, whose design is `design`. A split gets only the blocks that it has in common with the original.
    pub fn find(job: &Job, design: &Preprocessed) -> std::io::Result<Self> {
        let excerpt = |candidate: &'_ Candidate| design.excerpt(&candidate.pinout.module);
        let mut found: Vec<_> =
            job.candidates.par_iter().filter_map(|own| Some((own, excerpt(own)?))).collect();
        let mut optimisation = Optimisation::of_blocks(job.cycles);
        if let Some(earlier) = job.earlier {
            let hashes = HashSet::<_>::from_iter(found.iter().map(|(_, excerpt)| excerpt.hash));
            let all = Vec::from_iter(
                earlier.made.blocks.iter().filter(|block| hashes.contains(&block.hash)).cloned(),
            );
            optimisation = Optimisation::of(job.cycles);
            if all.iter().all(|block| !block.optimisation.is_far_below(optimisation)) {
                return Ok(Self { all, new: None });
            }
            found.retain(|(_, excerpt)| all.iter().any(|block| block.hash == excerpt.hash));
        } else if found.iter().map(|(_, excerpt)| excerpt.verilog.len()).sum::<usize>() < LEAST_TEXT {
            found.clear();
        }
        let wanted = found.into_iter().map(|(candidate, excerpt)| {
            let (wrappers, count) = (candidate.wrappers(), candidate.pinout.instances.len());
            let settings = (excerpt.hash, optimisation, job.is_zeroed, count);
            Wanted { candidate, excerpt, recipe: format!("{settings:?}{}", wrappers.shell()) }
        });

        let folder = |lot: &str| job.build.join(format!("lot_{lot}"));
        let block = |wanted: &Wanted, model: &str, lot: &str| Block {
            module: wanted.candidate.pinout.module.clone(),
            hash: wanted.excerpt.hash,
            stand_in: wanted.candidate.wrappers().stand_in(&wanted.excerpt),
            model: model.to_owned(),
            lot: folder(lot),
            optimisation,
        };
        let (mut all, mut missing, mut lots) = (Vec::new(), Vec::new(), HashMap::new());
        let mut is_kept = |lot: &str| {
            let fetch = || {
                fs::create_dir_all(folder(lot)).is_ok()
                    && lot_key(lot).is_some_and(|key| cache::fetch(&key, &folder(lot)))
            };
            *lots.entry(lot.to_owned()).or_insert_with(fetch)
        };
        for wanted in wanted {
            let model = wanted.key().and_then(|key| String::from_utf8(key.get()?).ok());
            match model.as_deref().map(|model| (model, model.split('_').nth(1))) {
                Some((_, None)) => {}
                Some((model, Some(lot))) if is_kept(lot) => all.push(block(&wanted, model, lot)),
                _ => missing.push(wanted),
            }
        }

        // A lot that is made again may be linked beside its first making, which other blocks still use.
        let name = short_hash((Vec::from_iter(missing.iter().map(|wanted| &wanted.recipe)), all.len()));
        fs::create_dir_all(folder(&name))?;

        missing.sort_by_key(|wanted| std::cmp::Reverse(wanted.excerpt.verilog.len()));
        let translate = |(number, wanted)| {
            let model = format!("V_{name}_{number}");
            Ok((
                number,
                translate(wanted, &model, &folder(&name), job.is_zeroed)?.map(|sources| (model, sources)),
            ))
        };
        let mut models =
            missing.iter().enumerate().par_bridge().map(translate).collect::<std::io::Result<Vec<_>>>()?;
        models.sort_by_key(|found| found.0);
        let (mut entries, mut sources) = (Vec::new(), None::<Sources>);
        for (wanted, (_, found)) in missing.iter().zip(models) {
            entries.push((wanted.key(), found.as_ref().map(|found| found.0.clone()).unwrap_or_default()));
            let Some((model, own)) = found else { continue };
            all.push(block(wanted, &model, &name));
            sources = Some(sources.into_iter().fold(own, Sources::with));
        }
        all.sort_by(|a, b| a.module.cmp(&b.module));
        let Some(sources) = sources else {
            remember(&entries);
            return Ok(Self { all, new: None });
        };
        Ok(Self { all, new: Some(Lot { name, make: Make::objects(sources, optimisation)?, entries }) })
    }

    /// Compiles the new lot, and returns whether that went well.
    pub fn compile(&self, job: &Job) -> std::io::Result<bool> {
        let Some(Lot { name, make, entries }) = &self.new else { return Ok(true) };
        let is_made = make.run()?.status.success();
        if let Some(key) = lot_key(name).filter(|_| is_made) {
            cache::store(&key, &objects_in(&job.build.join(format!("lot_{name}")))?);
            remember(entries);
        }
        Ok(is_made)
    }
}

fn remember(entries: &[(Option<CacheKey>, String)]) {
    entries.iter().for_each(|(key, model)| key.iter().for_each(|key| key.put(model.as_bytes())));
}

/// Writes the C++ of `wanted` as the class `model`, unless the module is better left in the bench.
fn translate(
    wanted: &Wanted,
    model: &str,
    folder: &Path,
    is_zeroed: bool,
) -> std::io::Result<Option<Sources>> {
    let (Candidate { pinout, .. }, wrappers) = (wanted.candidate, wanted.candidate.wrappers());
    let [module, shell] = ["module", "shell"].map(|kind| format!("{model}_{kind}.sv"));
    fs::write(folder.join(&module), &wanted.excerpt.verilog)?;
    fs::write(folder.join(&shell), wrappers.shell())?;
    // With neither --timing nor --no-timing, Verilator refuses a module that has a delay.
    let (output, _) = verilate(0, wanted.excerpt.verilog.contains("`verilator_config"), |command| {
        command.args([
            "--top-module",
            SHELL,
            "--prefix",
            model,
            "--Mdir",
            ".",
            "--x-assign",
            "unique",
            "--x-initial",
        ]);
        command.args([if is_zeroed { "0" } else { "unique" }, &module, &shell]).current_dir(folder);
    })?;
    let said = String::from_utf8_lossy(&output.stderr);
    let is_misfit =
        |line: &str| line.contains(&shell) && (line.contains("-WIDTH") || line.contains("-PINMISSING"));
    if !output.status.success() || said.lines().any(is_misfit) {
        return Ok(None);
    }
    let mut sources = Sources::read(folder, model)?;
    let logic = sources.logic_bytes()?;
    let port_logic: usize = std::env::var("PORT_LOGIC").map_or(PORT_LOGIC, |text| text.parse().unwrap());
    let is_worth =
        logic >= port_logic * pinout.ports.len() && logic * pinout.instances.len().max(1) >= LEAST_LOGIC;
    if !is_worth || !is_plain(folder, model, &sources)? {
        return Ok(None);
    }
    sources.add(&format!("{model}_new"), &constructor(model))?;
    Ok(Some(sources))
}

/// Whether Verilator too finds that only the clock's rising edge clocks `model`, and keeps all its state in one place.
fn is_plain(folder: &Path, model: &str, sources: &Sources) -> std::io::Result<bool> {
    let mut edges = BTreeSet::new();
    for text in sources.slow_texts() {
        for events in
            text?.lines().filter_map(|line| line.split_once(" is active: @(")?.1.rsplit_once(")\\n"))
        {
            edges.extend(events.0.split(" or ").filter(|event| event.contains("edge ")).map(str::to_owned));
        }
    }
    edges.retain(|edge| {
        STROBES.iter().all(|strobe| edge.split_once(' ').is_none_or(|edge| edge.1 != *strobe))
    });
    let symbols = fs::read_to_string(folder.join(format!("{model}__Syms.h")))?;
    let instances = symbols.lines().skip_while(|line| !line.contains("MODULE INSTANCE STATE")).skip(1);
    let classes = instances.map_while(|line| line.split_whitespace().next().map(|class| (class, line)));
    let classes = BTreeSet::from_iter(classes.map(|(class, line)| (!line.contains('*')).then_some(class)));
    let is_direct = |class: &Option<&str>| {
        let header = class.and_then(|class| fs::read_to_string(folder.join(format!("{class}.h"))).ok());
        header.is_some_and(|header| INDIRECT.iter().all(|kind| !header.contains(kind)))
    };
    Ok(edges.iter().eq([&format!("posedge {CLOCK}")]) && !classes.is_empty() && classes.iter().all(is_direct))
}
