//! Which definition counts, when a module has several.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use kerf_constraints::Diagnostic;
use rustc_hash::FxHashSet;

use super::black_box::is_stub;
use super::{Library, ModuleId};
use crate::discover::component::Component;
use crate::discover::namesakes::is_simulation_copy;

/// The definitions of one name.
#[derive(Default)]
pub(crate) struct Definitions {
    /// The one that is used.
    pub chosen: ModuleId,
    /// One that differs from it and has as good a claim.
    pub rival: Option<ModuleId>,
    /// Why it was preferred to one that differs, if the user may not expect that.
    pub reason: Option<&'static str>,
}

pub(crate) struct Chooser<'a> {
    library: &'a Library,
    listed: OnceLock<FxHashSet<PathBuf>>,
}

impl<'a> Chooser<'a> {
    pub fn new(library: &'a Library) -> Self {
        Self { library, listed: OnceLock::new() }
    }

    /// Narrows `modules`, which share a name, by each rule in turn for as long as they differ.
    pub fn choose(&self, mut modules: Vec<ModuleId>) -> Definitions {
        let library = self.library;
        let source = |module| &library.sources[library.source_of(module)];
        let has_own_file = |module| source(module).path.file_stem() == Some(library.name(module).as_ref());
        let all = modules.clone();
        let is_copy = |module| {
            let mut others = all.iter().filter(|&&other| other != module);
            others.any(|&other| is_simulation_copy(&source(module).path, &source(other).path))
        };
        let rules: [(&dyn Fn(ModuleId) -> bool, _); 5] = [
            (&|module| !is_stub(library, module), None),
            (&|module| !source(module).is_spare, None),
            (&|module| source(module).is_spare && has_own_file(module), None),
            (&|module| self.is_listed(&source(module).path), Some("which the IP's description lists")),
            (&|module| !is_copy(module), Some("which its tool wrote for synthesis")),
        ];
        let rival = |modules: &[ModuleId]| {
            modules[1..].iter().copied().find(|&other| !self.is_same(modules[0], other))
        };
        let mut reason = None;
        for (rule, why) in rules {
            if rival(&modules).is_none() {
                return Definitions { chosen: modules[0], rival: None, reason };
            }
            let preferred: Vec<_> = modules.iter().copied().filter(|&module| rule(module)).collect();
            if !preferred.is_empty() && preferred.len() < modules.len() {
                (modules, reason) = (preferred, why);
            }
        }
        Definitions { chosen: modules[0], rival: rival(&modules), reason }
    }

    fn is_same(&self, first: ModuleId, second: ModuleId) -> bool {
        let library = self.library;
        let words =
            |module| library.outline(module).tokens.clone().map(move |at| library.tokens(module).get(at));
        words(first).eq(words(second))
    }

    /// Vivado leaves the sources of earlier versions of an IP beside the current ones.
    fn is_listed(&self, path: &Path) -> bool {
        let listed = self.listed.get_or_init(|| {
            let components = self.library.files.iter().filter_map(|path| Component::of(path));
            components.flat_map(|component| component.files).flat_map(|path| path.canonicalize()).collect()
        });
        path.canonicalize().is_ok_and(|path| listed.contains(&path))
    }
}

/// A warning for each reason for which modules in `hierarchy` were preferred to others of their names.
pub(crate) fn warnings(library: &Library, hierarchy: &[ModuleId]) -> Vec<Diagnostic> {
    let mut by_reason: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &module in hierarchy {
        if let Some(reason) = library.by_name[library.name(module)].reason {
            by_reason.entry(reason).or_default().push(module);
        }
    }
    let warning = |(reason, modules): (_, Vec<_>)| {
        let (name, place) = (library.name(modules[0]), library.location(modules[0]));
        let others = if modules.len() > 1 {
            format!(", and likewise for {} more", modules.len() - 1)
        } else {
            String::new()
        };
        let message =
            format!("module {name} has definitions that differ; Kerf takes this one, {reason}{others}");
        Diagnostic::note("duplicate-module", message, "name the right files in a file list").at(place)
    };
    by_reason.into_iter().map(warning).collect()
}
