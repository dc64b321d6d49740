//! Macros and conditional text: from the files of a folder to the tokens that synthesis would see.

pub(crate) mod branches;
pub(crate) mod defines;
pub(crate) mod definition;
mod expansion;
pub(crate) mod include;
pub(crate) mod leaks;
pub(crate) mod macros;
pub(crate) mod pragma;
mod reading;
pub(crate) mod written;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::discover::SourceFiles;
use crate::discover::namesakes::is_for_simulation;
use crate::error::{Error, File, Location, Result};
use crate::token::{Kind, Tokens, lex};
use branches::Branches;
use defines::Given;
use expansion::Origins;
use include::{Expanded, Inclusion};
use leaks::MacroView;
use macros::{Definers, Macros};
use reading::Reading;

/// How often all files may be read again for what their macros have shown.
const MAX_ROUNDS: usize = 64;

/// One `.v` or `.sv` file, preprocessed.
pub(crate) struct Source {
    pub path: PathBuf,
    /// Without what pragmas hide, and without the includes that synthesis does not reach.
    pub expanded: Expanded,
    pub branches: Branches,
    pub tokens: Tokens,
    /// The sources whose macros this one uses, in the order in which a tool must read them.
    pub prerequisites: Vec<usize>,
    pub macros: MacroView,
    /// Why preprocessing failed. It matters only if one of the file's modules is used.
    pub fault: Option<Error>,
    /// Whether it only supplies modules that the design's own files lack.
    pub is_spare: bool,
    pub is_encrypted: bool,
    /// Whether it has modules, where it has macros.
    pub has_modules: bool,
    origins: Option<Origins>,
}

impl Source {
    /// Verilog of Kerf's own that stands for the file at `path`.
    pub fn made_up(path: &Path, text: String) -> Self {
        Self {
            path: path.to_owned(),
            expanded: Expanded::made_up(&File::new(path, text.clone())),
            tokens: Tokens::new(text),
            prerequisites: Vec::new(),
            macros: MacroView::default(),
            fault: None,
            is_spare: false,
            is_encrypted: false,
            has_modules: true,
            branches: Branches::default(),
            origins: None,
        }
    }

    /// `file` with no other beside it.
    pub fn alone(file: &Arc<File>) -> Self {
        let given = Given::default();
        let (expanded, macros) = (Expanded::made_up(file), Macros::of(&file.text, &given));
        let reading = Reading::new(&expanded, &macros, given.definitions());
        Self::new(&file.path, expanded, &macros, reading)
    }

    /// The includes that synthesis reaches.
    pub fn inclusions(&self) -> impl Iterator<Item = &Inclusion> {
        self.expanded.inclusions.iter().filter(|inclusion| self.branches.reads(inclusion.bytes.start))
    }

    pub fn has_macros(&self) -> bool {
        self.origins.is_some()
    }

    pub fn locate(&self, token: usize) -> Location {
        self.expanded.locate(self.offset(token))
    }

    /// The names in all branches of each `ifdef` in the text that became `tokens`.
    pub fn conditional_names(&self, tokens: Range<usize>) -> Vec<&str> {
        let whole = if self.has_macros() { self.expanded.text.as_str() } else { return Vec::new() };
        let text = whole.get(self.offset(tokens.start)..self.offset(tokens.end - 1)).unwrap_or(whole);
        let mut depth = 0;
        let inside = lex(text).filter(|token| {
            depth += match &text[token.span()] {
                "`ifdef" | "`ifndef" => 1,
                "`endif" => -1,
                _ => 0,
            };
            depth > 0 && token.kind == Kind::Name
        });
        inside.map(|token| text[token.span()].trim_start_matches('\\')).collect()
    }

    /// Where `token` is in the text before preprocessing. One that a macro made is where that is used.
    pub fn offset(&self, token: usize) -> usize {
        let offset = self.tokens.span(token).start;
        self.origins.as_ref().map_or(offset, |origins| origins.of(offset)).min(self.expanded.text.len())
    }
}

/// Reads the Verilog of `place`, and `spares`. A file that another one includes is not a source of its own.
pub(crate) fn read_sources(place: &SourceFiles, spares: &[PathBuf], given: &Given) -> Result<Vec<Source>> {
    let paths =
        place.verilog.par_iter().map(|path| (path, false)).chain(spares.par_iter().map(|path| (path, true)));
    let read: Vec<_> =
        paths.map(|(path, is_spare)| Ok((path, Expanded::read(path, place)?, is_spare))).collect();
    let mut files = read.into_iter().collect::<Result<Vec<_>>>()?;
    let is_own = |file: &&(_, Expanded, bool)| !file.2;
    let included = |files: Vec<&(_, Expanded, bool)>| -> FxHashSet<_> {
        let inclusions = files.into_iter().flat_map(|file| &file.1.inclusions);
        inclusions.flat_map(|inclusion| inclusion.found.path.canonicalize()).collect()
    };
    let included = [included(files.iter().filter(is_own).collect()), included(files.iter().collect())];
    files.retain(|&(path, _, is_spare)| {
        let included = &included[usize::from(is_spare)];
        included.is_empty() || !path.canonicalize().is_ok_and(|path| included.contains(&path))
    });

    let mut macros: Vec<_> = files.par_iter().map(|file| Macros::of(&file.1.text, given)).collect();
    let own = files.iter().filter(|file| !file.2).count();
    let for_simulation = Vec::from_iter(files.iter().map(|file| is_for_simulation(file.0, &place.roots[0])));
    let (first, mut rounds) = (given.definitions(), 0);
    // A macro may test, use or set others that the text of its file does not name. Those may call for further files before it.
    let readings = loop {
        let definers = Definers::new(&macros, &for_simulation, own, place.is_ordered, given);
        let read = |index: usize| {
            let mut defines = first.clone();
            for earlier in definers.prerequisites(index, &|_| true) {
                defines = Reading::new(&files[earlier].1, &macros[earlier], defines).end;
            }
            Reading::new(&files[index].1, &macros[index], defines)
        };
        let readings: Vec<_> = (0..files.len()).into_par_iter().map(read).collect();
        let learners =
            Vec::from_iter(macros.iter_mut().zip(&readings).map(|(own, read)| own.learn(&read.dealings)));
        let Some(unsettled) = learners.iter().position(|&has_learnt| has_learnt) else { break readings };
        rounds += 1;
        if rounds == MAX_ROUNDS {
            let cause = format!("the macros of this file take over {MAX_ROUNDS} steps to find");
            return Err(Error::at(&files[unsettled].1.locate(0), cause).help("define them in one header"));
        }
    };

    let definers = Definers::new(&macros, &for_simulation, own, place.is_ordered, given);
    let sources = files.into_par_iter().zip(readings).enumerate().map(
        |(index, ((path, expanded, is_spare), reading))| {
            let defines = reading.start.clone();
            let mut source = Source::new(path, expanded, &macros[index], reading);
            source.is_spare = is_spare;
            source.prerequisites =
                definers.prerequisites(index, &|name| source.branches.inputs.contains_key(name));
            // A macro from another file may be made of further ones.
            let further = source.prerequisites.iter().flat_map(|&earlier| &macros[earlier].used);
            source.macros.add_inputs(further, &defines);
            source
        },
    );
    Ok(sources.collect())
}

impl Source {
    fn new(path: &Path, mut expanded: Expanded, macros: &Macros, reading: Reading) -> Self {
        let Reading { branches, text, outcome, start, end, .. } = reading;
        if macros.encrypted.is_empty() {
            expanded.text.clone_from(&text);
        }
        let (text, origins, fault, view) = match outcome {
            Some(Ok((text, origins))) => {
                let view = MacroView::new((branches.inputs.keys(), &start), (branches.outputs.keys(), &end));
                (text, Some(origins), None, view)
            }
            failed => (text, None, failed.and_then(Result::err), MacroView::default()),
        };
        Self {
            path: path.to_owned(),
            expanded,
            branches,
            tokens: Tokens::new(text),
            prerequisites: Vec::new(),
            macros: view,
            fault,
            is_spare: false,
            is_encrypted: !macros.encrypted.is_empty(),
            has_modules: macros.has_modules,
            origins,
        }
    }
}
