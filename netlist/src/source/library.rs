//! Every module in a design folder, each parsed only when and as far as it is needed.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rayon::prelude::*;
use walkdir::WalkDir;

use super::outline::{Outline, outlines};
use super::preprocess::{Source, read_sources};
use super::roots::roots;
use super::token::{Kind, Tokens};
use super::{suspect, usage};
use crate::error::{Error, Location, Result};
use crate::syntax::{self, Detail, ast};

/// A folder that holds a file of this name is Kerf's own output, and is never read as part of a design.
pub const OUTPUT_MARK: &str = ".kerf-files";

const MAX_FILES: usize = 200_000;
const MAX_HIERARCHY_DEPTH: usize = 64;

pub(crate) type ModuleId = usize;

struct Module {
    source: usize,
    outline: Outline,
    live_ports: OnceLock<HashSet<String>>,
    parsed: [OnceLock<Result<ast::Module>>; 3],
}

pub(crate) struct Library {
    pub folder: PathBuf,
    /// The folder with the Verilog, then any wider place that belongs to the design.
    pub roots: Vec<PathBuf>,
    /// Every file below the folder, sorted.
    pub files: Vec<PathBuf>,
    pub sources: Vec<Source>,
    modules: Vec<Module>,
    by_name: HashMap<String, Vec<ModuleId>>,
}

impl Library {
    pub fn read(folder: &Path) -> Result<Self> {
        if !folder.is_dir() {
            let cause = if folder.exists() { "is not a folder" } else { "does not exist" };
            return Err(Error::new(format!("{} {cause}", folder.display()))
                .help("name the folder that holds the design's Verilog, such as solution1/syn/verilog"));
        }
        let files = list_files(folder)?;
        let verilog: Vec<_> =
            files.iter().filter(|path| has_extension(path, &["v", "sv"])).cloned().collect();
        let sources = read_sources(&verilog, &files)?;
        let found = sources.par_iter().enumerate().flat_map_iter(|(index, source)| {
            outlines(&source.tokens).into_iter().map(move |outline| Module {
                source: index,
                outline,
                live_ports: OnceLock::new(),
                parsed: Default::default(),
            })
        });
        let modules: Vec<_> = found.collect();
        if modules.is_empty() {
            return Err(Error::new(format!("{} holds no Verilog module", folder.display()))
                .help("Kerf reads the .v and .sv files in the folder and below it"));
        }
        let mut by_name: HashMap<String, Vec<ModuleId>> = HashMap::new();
        for (id, module) in modules.iter().enumerate() {
            by_name
                .entry(sources[module.source].tokens.name(module.outline.name).to_owned())
                .or_default()
                .push(id);
        }
        Ok(Self { folder: folder.to_owned(), roots: roots(folder), files, sources, modules, by_name })
    }

    /// One module for each name, in file order.
    pub fn modules(&self) -> impl Iterator<Item = ModuleId> {
        (0..self.modules.len()).filter(|&module| self.find(self.name(module)) == Some(module))
    }

    pub fn find(&self, name: &str) -> Option<ModuleId> {
        self.by_name.get(name).map(|definitions| definitions[0])
    }

    pub fn source_of(&self, module: ModuleId) -> usize {
        self.modules[module].source
    }

    pub fn tokens(&self, module: ModuleId) -> &Tokens {
        &self.sources[self.source_of(module)].tokens
    }

    pub fn outline(&self, module: ModuleId) -> &Outline {
        &self.modules[module].outline
    }

    pub fn name(&self, module: ModuleId) -> &str {
        self.tokens(module).name(self.outline(module).name)
    }

    /// The names in the port list of `module`, in order.
    pub fn ports(&self, module: ModuleId) -> Vec<&str> {
        self.outline(module).ports(self.tokens(module))
    }

    pub fn locate(&self, module: ModuleId, token: usize) -> Location {
        self.sources[self.source_of(module)].locate(token)
    }

    /// The names that `module` has under an `ifdef`, where another tool may take another branch.
    pub fn conditional_names(&self, module: ModuleId) -> Vec<&str> {
        self.sources[self.source_of(module)].conditional_names(self.outline(module).tokens.clone())
    }

    /// Where `module` is declared.
    pub fn location(&self, module: ModuleId) -> Location {
        self.locate(module, self.outline(module).name)
    }

    /// The known modules that `module` instantiates, once for each instantiation.
    pub fn children(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        let tokens = self.tokens(module);
        self.outline(module).instances().filter_map(|piece| self.find(tokens.name(piece.tokens.start)))
    }

    /// Whether the value on `port` can matter to `module`. A module that contains itself reads everything.
    pub fn reads(&self, module: ModuleId, port: &str) -> bool {
        self.modules[module].live_ports.get().is_none_or(|live| live.contains(port))
    }

    pub fn parse(&self, module: ModuleId, detail: Detail) -> Result<&ast::Module> {
        let entry = &self.modules[module];
        let parse = || syntax::parse(&self.sources[entry.source], &entry.outline, detail);
        entry.parsed[detail as usize].get_or_init(parse).as_ref().map_err(Error::clone)
    }

    /// The modules at and below `top`, each after those it contains, checked as far as is cheap.
    pub fn hierarchy(&self, top: ModuleId) -> Result<Vec<ModuleId>> {
        let mut order = Vec::new();
        self.descend(top, 0, &mut HashSet::new(), &mut order)?;
        let checks: Vec<_> = order.par_iter().map(|&module| self.check_text(module)).collect();
        checks.into_iter().collect::<Result<()>>()?;
        for &module in &order {
            for piece in self.outline(module).instances().filter(|piece| piece.depth == 0) {
                self.needed(module, piece.tokens.start)?;
            }
            self.modules[module].live_ports.get_or_init(|| usage::live_ports(self, module));
        }
        Ok(order)
    }

    /// `modules` and all that they contain.
    pub fn below(&self, mut modules: Vec<ModuleId>) -> HashSet<ModuleId> {
        let mut seen = HashSet::new();
        while let Some(module) = modules.pop() {
            if seen.insert(module) {
                modules.extend(self.children(module));
            }
        }
        seen
    }

    /// Like [`Self::instantiated`], but one under an `ifdef` may be a primitive that only the vendor's tools have.
    pub fn needed(&self, parent: ModuleId, at: usize) -> Result<Option<ModuleId>> {
        match self.instantiated(parent, at) {
            Err(_) if self.conditional_names(parent).contains(&self.tokens(parent).name(at)) => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    /// The module that token `at` of `parent` names.
    pub fn instantiated(&self, parent: ModuleId, at: usize) -> Result<ModuleId> {
        let name = self.tokens(parent).name(at);
        self.find(name).ok_or_else(|| {
            Error::at(&self.locate(parent, at), format!("module {name} is missing"))
                .help(format!("put the .v or .sv file that defines it in {}", self.folder.display()))
        })
    }

    fn descend(
        &self,
        module: ModuleId,
        depth: usize,
        seen: &mut HashSet<ModuleId>,
        order: &mut Vec<ModuleId>,
    ) -> Result<()> {
        self.check_depth(module, depth)?;
        if seen.insert(module) {
            self.children(module).try_for_each(|child| self.descend(child, depth + 1, seen, order))?;
            order.push(module);
        }
        Ok(())
    }

    /// Refuses `module` as an instance `depth` levels below the top, if that is past the limit.
    pub fn check_depth(&self, module: ModuleId, depth: usize) -> Result<()> {
        if depth <= MAX_HIERARCHY_DEPTH {
            return Ok(());
        }
        let cause = format!("module {} lies over {MAX_HIERARCHY_DEPTH} levels deep", self.name(module));
        Err(Error::at(&self.location(module), cause)
            .help("look for a module that instantiates itself without end"))
    }

    /// Finds a syntax error in `module`, or a second definition that differs.
    pub fn check_text(&self, module: ModuleId) -> Result<()> {
        let source = &self.sources[self.source_of(module)];
        if let Some(fault) = &source.fault {
            return Err(fault.clone());
        }
        if suspect::looks_broken(&source.tokens, self.outline(module)) {
            self.parse(module, Detail::Whole)?;
        }
        if let Some(at) = suspect::stray_neighbour(&source.tokens, self.outline(module)) {
            return Err(Error::at(
                &source.locate(at),
                format!("syntax error at `{}`", source.tokens.get(at)),
            )
            .help("this stands outside any module; remove it, or make it a comment"));
        }
        let words = |module| self.outline(module).tokens.clone().map(move |at| self.tokens(module).get(at));
        let name = self.name(module);
        match self.by_name[name].iter().find(|&&other| other != module && !words(other).eq(words(module))) {
            Some(&other) => Err(Error::at(&self.location(other), format!("module {name} is defined twice"))
                .help(format!("it differs from the one at {}; keep one of them", self.location(module)))),
            None => Ok(()),
        }
    }

    /// The string literals in `module`, without their quotes, each with its token.
    pub fn strings(&self, module: ModuleId) -> impl Iterator<Item = (usize, &str)> {
        let tokens = self.tokens(module);
        let literals = self.outline(module).tokens.clone().filter(|&at| tokens.kind(at) == Kind::Text);
        literals.map(|at| (at, tokens.get(at).trim_matches('"')))
    }
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

/// The files below `folder`, but for hidden ones and Kerf's own output.
pub(crate) fn list_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let walk =
        WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(|entry| {
            let hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            entry.depth() == 0 || !(hidden || entry.path().join(OUTPUT_MARK).exists())
        });
    // A dead link or a closed folder is a stray like any other: a module that it held is reported as missing.
    let files = walk.flatten().filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path);
    let files: Vec<_> = files.take(MAX_FILES + 1).collect();
    if files.len() > MAX_FILES {
        return Err(Error::new(format!("{} holds over {MAX_FILES} files", folder.display()))
            .help("name the folder that holds just the design's Verilog"));
    }
    Ok(files)
}
