//! Handshakes whose names fit no convention. `shape` finds them by their wiring, and `row` writes rows for `conventions:`.
//! Those are only guesses, so each set is tried here: the design is read again with it, and its blocks are proved.

mod row;
mod shape;

use std::path::Path;

use kerf_constraints::Diagnostic;
use rustc_hash::FxHashSet;

use crate::basis::Claims;
use crate::connectivity::Insides;
use crate::convention::Table;
use crate::dataflow::{Kind, recognise};
use crate::design::{Design, with_large_stacks};
use crate::elaborate::flatten::flatten;
use crate::flattening::is_kept;
use crate::generator::is_generated;
use crate::handles::{BlockId, PerBlock, PerChannel};
use crate::library::ModuleId;
use crate::options::ReadSettings;
use crate::syntax::outline::Part;
use row::{Manner, Row};

/// A design with more Verilog than this, in bytes, takes too long to try.
const MAX_BYTES: usize = 400_000;

/// What came of reading a design with some rows.
struct Trial {
    /// The streams between two groups that both have a basis, by name, and how many others there are.
    proved: Vec<String>,
    unproved: usize,
    /// The valids at the ends of the former, in lower case.
    valids: FxHashSet<String>,
}

impl Design {
    /// A note with rows for `conventions:` that let more of it be cut, if Kerf finds any. It was read from `path` so.
    pub fn offer_rows(&self, path: &Path, reading: &ReadSettings) -> Option<Diagnostic> {
        let rows = with_large_stacks(|| Ok(self.guess_rows(reading))).ok().filter(|rows| !rows.is_empty())?;
        let mut best: Option<(Manner, Trial)> = None;
        for manner in Manner::all() {
            // The manner does not change which wires are channels, so no other can part more blocks.
            let Some(trial) = self.try_rows(path, reading, &row::list(&rows, manner)) else { break };
            let is_complete = trial.unproved == 0;
            if trial.proved.len() > best.as_ref().map_or(0, |(_, best)| best.proved.len()) {
                best = Some((manner, trial));
            }
            if is_complete {
                break;
            }
        }
        let (manner, mut trial) = best?;
        let useful: Vec<_> =
            rows.iter().filter(|row| trial.valids.iter().any(|valid| row.fits(valid))).cloned().collect();
        let list = row::list(&useful, manner);
        if useful.len() < rows.len() {
            trial = self.try_rows(path, reading, &list)?;
        }
        let known: FxHashSet<_> = self.dataflow.channels.iter().map(|channel| &channel.name).collect();
        let first = trial.proved.iter().find(|name| !known.contains(name))?;
        let message = format!(
            "some ports are wired as handshakes, but their names fit no convention. To use them, put these rows in \
             kerf.yaml:\nconventions: {list}\nKerf has tried them, and has then proved the blocks at the stream {first}"
        );
        let help =
            "check that a word moves just when the row says, and add it to any rows that kerf.yaml has";
        Some(Diagnostic::note("unnamed-handshake", message, help))
    }

    /// Rows for the design as it is, and for the same with every module opened that only joins others.
    fn guess_rows(&self, reading: &ReadSettings) -> Vec<Row> {
        let (library, top) = (&*self.library, self.hierarchy[self.hierarchy.len() - 1]);
        let size = |module: &ModuleId| library.tokens(*module).text.len();
        let mut counted = FxHashSet::default();
        let files = self.hierarchy.iter().filter(|&&module| counted.insert(library.source_of(module)));
        if files.map(size).sum::<usize>() > MAX_BYTES || is_generated(library, top) {
            return Vec::new();
        }
        let mut links = shape::links(&self.dataflow, &self.insides());
        let joins = |&module: &ModuleId| {
            let outline = library.outline(module);
            outline.instances().next().is_some()
                && outline.pieces.iter().all(|piece| piece.part != Part::Process)
                && !is_kept(library, reading, module)
                && !is_generated(library, module)
        };
        let mut open: FxHashSet<_> = self.netlist.regions.values().copied().chain([top]).collect();
        let opened = open.len();
        open.extend(self.hierarchy.iter().copied().filter(joins));
        if open.len() > opened
            && let Ok(flat) = flatten(library, (top, &library.parameters), open, false)
        {
            let insides = Insides { library, netlist: &flat.netlist };
            let flow = recognise(&flat.netlist, &insides, &Table::new(&reading.conventions));
            links.extend(shape::links(&flow, &insides));
        }
        row::rows(&links)
    }

    /// None if the rows of `list` part no blocks that were together.
    fn try_rows(&self, path: &Path, reading: &ReadSettings, list: &str) -> Option<Trial> {
        let conventions = reading.conventions.with_rows(list).ok()?;
        let design =
            Self::read(path, &ReadSettings { conventions, synthesise: false, ..reading.clone() }).ok()?;
        let (netlist, flow) = (&design.netlist, &design.dataflow);
        (flow.group_count > self.dataflow.group_count).then_some(())?;
        let claims = Claims {
            blocks: PerBlock::from(vec![false; netlist.blocks.len()]),
            channels: PerChannel::from(vec![false; flow.channels.len()]),
            unordered: Vec::new(),
        };
        let assessment = design.assess(&claims, &|_, _| {}).ok()?;
        // A channel inside a set of blocks that were proved as one says nothing of its own row.
        let is_sound = |block: BlockId| assessment.blocks[block].is_some();
        let held = assessment.uncut.iter().filter(|uncut| is_sound(uncut.block));
        let held: FxHashSet<_> = held.flat_map(|uncut| &uncut.channels).collect();
        let mut trial = Trial { proved: Vec::new(), unproved: 0, valids: FxHashSet::default() };
        for (id, channel) in flow.channels.iter_enumerated() {
            let ends = [channel.from, channel.to];
            if channel.kind != Kind::Stream || flow.groups[channel.from] == flow.groups[channel.to] {
                continue;
            }
            if held.contains(&id) || !ends.iter().all(|&end| flow.is_ports(end) || is_sound(end)) {
                trial.unproved += 1;
                continue;
            }
            trial.proved.push(channel.name.clone());
            let valids = ends.iter().flat_map(|&end| &flow.bundles[end]).map(|bundle| bundle.valid);
            trial
                .valids
                .extend(valids.map(|slot| netlist.blocks[slot.block].pins[slot.pin].name.to_lowercase()));
        }
        Some(trial)
    }
}
