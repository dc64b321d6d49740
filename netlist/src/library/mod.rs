//! Every module in a design folder, each parsed only when and as far as it is needed.

pub(crate) mod ambiguity;
pub(crate) mod black_box;
pub(crate) mod duplicates;
pub(crate) mod hierarchy;
pub(crate) mod package;
pub(crate) mod rewrite;
pub(crate) mod top;

use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use tempfile::TempDir;

use crate::connectivity::{Graph, live_ports};
use crate::data_files::Data;
use crate::discover::SourceFiles;
use crate::discover::files::has_extension;
use crate::error::{Error, Location, Result, shown};
use crate::export::Copies;
use crate::preprocess::defines::Given;
use crate::preprocess::{Source, read_sources};
use crate::syntax;
use crate::syntax::outline::{Outline, Part, outlines};
use crate::syntax::value::Overrides;
use crate::syntax::{Detail, ast};
use crate::token::Tokens;
use crate::vendor::{Core, amd};
use black_box::{Nature, Outside};
use duplicates::{Chooser, Definitions};
use package::Packages;
use rewrite::{Plain, Text};

pub(crate) type ModuleId = usize;

struct Module {
    source: usize,
    /// In that source.
    outline: Outline,
    /// What is left of it once its parts are set aside, or the text of such a part.
    divided: Option<Text>,
    /// The module that it is a part of.
    whole: Option<ModuleId>,
    plain: Option<Plain>,
    graph: OnceLock<Graph>,
    live_ports: OnceLock<FxHashSet<String>>,
    parsed: [OnceLock<Result<ast::Module>>; 3],
}

impl Module {
    fn new(source: usize, outline: Outline) -> Self {
        let (divided, whole, plain, graph, live_ports, parsed) = Default::default();
        Self { source, outline, divided, whole, plain, graph, live_ports, parsed }
    }

    fn all_in(index: usize, source: &Source) -> impl Iterator<Item = Self> + use<> {
        outlines(&source.tokens).into_iter().map(move |outline| Self::new(index, outline))
    }
}

#[derive(Default)]
pub(crate) struct Library {
    pub folder: PathBuf,
    /// The folder with the Verilog, then any wider place that belongs to the design.
    pub roots: Vec<PathBuf>,
    /// The files at and near the Verilog, of every kind.
    pub files: Vec<PathBuf>,
    pub sources: Vec<Source>,
    pub packages: Packages,
    pub given: Given,
    /// The folders that the user names for included files.
    pub include: Vec<PathBuf>,
    /// Whether the sources are in the order of compiling, and whether that is because a list names them.
    pub is_ordered: bool,
    pub is_listed: bool,
    /// The values that the user gives to the top's parameters.
    pub parameters: Overrides,
    /// Known once the top is.
    pub copies: Copies,
    /// Known once the design has been flattened.
    pub data: OnceLock<Data>,
    /// The modules that could not be opened, each with the parameters that it had.
    pub stuck: Mutex<Vec<(ModuleId, Overrides)>>,
    has_interfaces: bool,
    modules: Vec<Module>,
    pub(crate) by_name: FxHashMap<String, Definitions>,
    outside: FxHashMap<ModuleId, Outside>,
    _unpacked: Option<TempDir>,
}

impl Library {
    pub fn read(place: SourceFiles) -> Result<Self> {
        let mut library = Self { given: Given::new(&place.define, &place.undefine)?, ..Self::default() };
        (library.include, library.is_ordered) = (place.include.clone(), place.is_ordered);
        library.is_listed = place.is_listed;
        (library.folder, library.files) = (place.roots[0].clone(), place.files.clone());
        library.load(&place, &[])?;
        if !place.spares.is_empty() && library.lacks_something() {
            library.load(&place, &place.spares)?;
        }
        if library.by_name.is_empty() {
            let help = if library.files.iter().any(|path| has_extension(path, &["vhd", "vhdl"]))
                || library.sources.iter().any(|source| source.is_encrypted)
            {
                "VHDL and encrypted IP can only be black boxes below a Verilog top; have the HLS tool write Verilog"
            } else {
                "Kerf reads the .v and .sv files in the folder and below it"
            };
            return Err(Error::new(format!("{} holds no Verilog module", shown(&library.folder)))
                .coded("no-design")
                .help(help));
        }
        Ok(Self { roots: place.roots, _unpacked: place.unpacked, ..library })
    }

    fn load(&mut self, place: &SourceFiles, spares: &[PathBuf]) -> Result<()> {
        self.sources = read_sources(place, spares, &self.given)?;
        self.packages = Packages::find(&self.sources);
        let sources = self.sources.par_iter().enumerate();
        self.modules = sources.flat_map_iter(|(index, source)| Module::all_in(index, source)).collect();
        let mut namesakes: FxHashMap<&str, Vec<ModuleId>> = FxHashMap::default();
        for module in
            (0..self.modules.len()).filter(|&module| !self.sources[self.source_of(module)].is_encrypted)
        {
            namesakes.entry(self.name(module)).or_default().push(module);
        }
        let chooser = Chooser::new(self);
        self.by_name =
            namesakes.into_iter().map(|(name, all)| (name.to_owned(), chooser.choose(all))).collect();
        self.has_interfaces = (0..self.modules.len()).any(|module| self.is_interface(module));
        Ok(())
    }

    /// Whether a module, a macro or a package may have to come from another file.
    fn lacks_something(&self) -> bool {
        let is_whole = |module| self.children(module).count() == self.outline(module).instances().count();
        !self.modules().all(is_whole)
            || self.sources.iter().any(|source| source.fault.is_some() || source.tokens.text.contains("::"))
    }

    /// Enters what is known of a module with no body, and the `text` of an empty module to stand for it.
    pub(crate) fn add_outside(&mut self, name: String, outside: Outside, text: Option<String>) {
        if let Some(text) = text {
            let source =
                Source::made_up(outside.originals.first().map_or(outside.location.path(), |path| path), text);
            self.by_name
                .insert(name.clone(), Definitions { chosen: self.modules.len(), ..Definitions::default() });
            self.modules.extend(Module::all_in(self.sources.len(), &source));
            self.sources.push(source);
        }
        self.outside.insert(self.by_name[&name].chosen, outside);
    }

    pub fn data(&self) -> &Data {
        self.data.get().expect("the data files are found before anything is copied")
    }

    /// What is known of `module`, if it is a vendor's core or a black box.
    pub fn outside(&self, module: ModuleId) -> Option<&Outside> {
        self.outside.get(&module)
    }

    /// Kerf's model of `module`, if that is one of AMD's primitives and the design has no source for it.
    pub fn primitive_model(&self, module: ModuleId) -> Option<&'static str> {
        if let Nature::Transparent(model) = self.outside(module)?.nature { Some(model) } else { None }
    }

    /// Whether the text of `module` shows nothing of its logic.
    pub fn is_opaque(&self, module: ModuleId) -> bool {
        self.outside(module).is_some() && self.primitive_model(module).is_none()
    }

    /// Whether `module` reads AMD's global signals.
    pub fn reads_globals(&self, module: ModuleId) -> bool {
        let tokens = self.tokens(module);
        let range = self.outline(module).tokens.clone();
        tokens.text[tokens.span(range.start).start..tokens.span(range.end - 1).end].contains(amd::GLOBALS)
            && amd::reads_globals(range.map(|at| tokens.get(at)))
    }

    /// The vendor's core of this name, if the design has one and Kerf has a model for it.
    pub fn core(&self, name: &str) -> Option<&Core> {
        if let Nature::Core(core) = &self.outside(self.find(name)?)?.nature { Some(core) } else { None }
    }

    /// Kerf's model of `module`, if that is one of Intel's memories and the design has no source for it.
    pub fn memory_model(&self, module: ModuleId) -> Option<&str> {
        if let Nature::Modelled(model) = &self.outside(module)?.nature { Some(model) } else { None }
    }

    /// Every definition, used or not, in the sources for which `is_wanted`.
    pub(crate) fn definitions(&self, is_wanted: impl Fn(usize) -> bool) -> impl Iterator<Item = ModuleId> {
        (0..self.modules.len())
            .filter(move |&module| is_wanted(self.source_of(module)) && !self.is_part(module))
    }

    /// One module for each name, in file order.
    pub fn modules(&self) -> impl Iterator<Item = ModuleId> {
        (0..self.modules.len()).filter(|&module| self.find(self.name(module)) == Some(module))
    }

    pub fn find(&self, name: &str) -> Option<ModuleId> {
        self.by_name.get(name).map(|definitions| definitions.chosen)
    }

    pub fn source_of(&self, module: ModuleId) -> usize {
        self.modules[module].source
    }

    /// The text of `module` in its file.
    pub fn source_text(&self, module: ModuleId) -> (&Tokens, &Outline) {
        (&self.sources[self.source_of(module)].tokens, &self.modules[module].outline)
    }

    pub fn tokens(&self, module: ModuleId) -> &Tokens {
        self.modules[module].text().map_or(self.source_text(module).0, |text| &text.tokens)
    }

    pub fn outline(&self, module: ModuleId) -> &Outline {
        self.modules[module].text().map_or(self.source_text(module).1, |text| &text.outline)
    }

    /// The token in the file of `module` that its token `at` stands for.
    pub fn origin(&self, module: ModuleId, at: usize) -> usize {
        self.modules[module].text().map_or(at, |text| text.origins[at.min(text.origins.len() - 1)])
    }

    /// Whether the part `module` has the token `at` of its file.
    pub fn has_token(&self, module: ModuleId, at: usize) -> bool {
        self.modules[module].divided.as_ref().is_some_and(|text| text.origins.contains(&at))
    }

    pub fn graph(&self, module: ModuleId) -> &Graph {
        self.modules[module].graph.get_or_init(|| Graph::new(self, module))
    }

    pub fn name(&self, module: ModuleId) -> &str {
        self.tokens(module).name(self.outline(module).name)
    }

    /// The names in the port list of `module`, in order.
    pub fn ports(&self, module: ModuleId) -> Vec<&str> {
        self.outline(module).ports(self.tokens(module))
    }

    pub fn locate(&self, module: ModuleId, token: usize) -> Location {
        self.sources[self.source_of(module)].locate(self.origin(module, token))
    }

    /// The names that `module` has under an `ifdef`, where a vendor's tool may take another branch.
    pub fn conditional_names(&self, module: ModuleId) -> Vec<&str> {
        let whole = self.modules[module].whole.unwrap_or(module);
        self.sources[self.source_of(module)].conditional_names(self.source_text(whole).1.tokens.clone())
    }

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
        let has_no_logic = || {
            self.outline(module)
                .pieces
                .iter()
                .rev()
                .all(|piece| matches!(piece.part, Part::Header | Part::Port | Part::Constant))
        };
        let live = self.modules[module].live_ports.get();
        // Outputs that nothing drives have their logic elsewhere, or in text that synthesis skips.
        live.is_none_or(|live| live.contains(port) || !live.is_empty() && has_no_logic())
            || self.is_opaque(module)
    }

    pub fn parse(&self, module: ModuleId, detail: Detail) -> Result<&ast::Module> {
        let entry = &self.modules[module];
        let parse = || {
            syntax::parse(self.tokens(module), self.outline(module), detail, &|at| self.locate(module, at))
        };
        entry.parsed[detail as usize].get_or_init(parse).as_ref().map_err(Error::clone)
    }

    /// Works out which ports of `module` it reads. That must be known of the modules in it.
    pub(crate) fn find_live_ports(&self, module: ModuleId) {
        self.modules[module].live_ports.get_or_init(|| live_ports(self, module));
    }
}
