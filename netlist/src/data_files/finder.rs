//! Where the data file of some name is.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::discover::files::{has_extension, list_files};
use crate::discover::namesakes::{Found, as_path, best_matches, is_simulation_copy};
use crate::library::{Library, ModuleId};

pub(super) struct Finder<'a> {
    library: &'a Library,
    /// The files in the design's wider roots, listed when one is first missed.
    further: OnceLock<Vec<PathBuf>>,
}

impl<'a> Finder<'a> {
    pub fn new(library: &'a Library) -> Self {
        Self { library, further: OnceLock::new() }
    }

    /// The file that `module` means by `name`: the one at that path from its own folder or the design's, where tools
    /// look, else from an include folder, else one of that name anywhere in the design.
    pub fn find(&self, name: &str, module: ModuleId) -> Option<Found> {
        let (library, name) = (self.library, as_path(name));
        if name.file_name().is_none() || has_extension(&name, &["v", "sv"]) {
            return None;
        }
        let below = |folders: &[&Path], name: &Path| {
            Vec::from_iter(folders.iter().map(|folder| folder.join(name)).filter(|path| path.is_file()))
        };
        let named: Vec<_> = library.include.iter().map(PathBuf::as_path).collect();
        let from = library
            .outside(module)
            .map_or_else(|| library.location(module), |outside| outside.location.clone());
        let own = [from.file.path.parent().unwrap_or(&library.folder), &library.folder];
        let further = || library.roots[1..].iter().flat_map(|root| list_files(root)).flatten().collect();
        let namesakes = |files: &[PathBuf]| {
            let all = best_matches(&name, files);
            let is_copy =
                |path: &&PathBuf| all.iter().any(|other| other != *path && is_simulation_copy(path, other));
            Found::among(all.iter().filter(|path| !is_copy(path)).cloned().collect())
        };
        let chosen =
            |name: &Path| below(&named, name).into_iter().next().map(|path| Found { path, rival: None });
        let found = Found::among(below(&own, &name))
            .or_else(|| chosen(&name))
            .or_else(|| namesakes(&library.files))
            .or_else(|| chosen(name.file_name()?.as_ref()))
            .or_else(|| namesakes(self.further.get_or_init(further)))?;
        // An include folder settles a doubt.
        found
            .rival
            .as_ref()
            .and_then(|_| chosen(&name).or_else(|| chosen(name.file_name()?.as_ref())))
            .or(Some(found))
    }

    /// Whether `path` lies in the design.
    pub fn is_inside(&self, path: &Path) -> bool {
        let roots =
            self.library.roots.iter().chain(&self.library.include).flat_map(|root| root.canonicalize());
        path.canonicalize().is_ok_and(|path| roots.into_iter().any(|root| path.starts_with(root)))
    }
}
