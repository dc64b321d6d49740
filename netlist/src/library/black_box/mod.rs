//! Modules whose logic is not in the Verilog: vendors' cores that Kerf has a model for, and black boxes.
//!
//! Each that has no stub enters the library as an empty module or as its model, so that the later stages need no second kind.

mod fitting;
pub(crate) mod ports;
mod vhdl;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{Library, ModuleId};
use crate::discover::files::{has_extension, list_files};
use crate::discover::namesakes::differ;
use crate::error::{Error, Location, Result, shown};
use crate::preprocess::written::written_units;
use crate::syntax::outline::{Part, Piece};
use crate::token::lex;
use crate::vendor;
use crate::vendor::Core;
use crate::vendor::primitive::Primitive;
use ports::Interface;
use vhdl::Entities;

pub(crate) enum Nature {
    Core(Core),
    Vhdl,
    Encrypted,
    /// In no text that can be read, while some files are encrypted.
    Unseen,
    /// Settings from which the vendor's tools generate it.
    Generated,
    Netlist,
    Stub,
    Primitive,
    /// One of Intel's primitives, which Kerf has this model of.
    Modelled(String),
    /// One of AMD's, or a cell of those models. The library has this text for it, so its logic can be seen.
    Transparent(&'static str),
    Missing,
}

pub(crate) struct Outside {
    pub nature: Nature,
    /// Where it is first instantiated.
    pub location: Location,
    /// What the vendor's tools need in order to build it.
    pub originals: Vec<PathBuf>,
    /// Whether its ports' widths are known. If not, each is as wide as what is connected to it.
    pub has_widths: bool,
    /// Whether its ports' directions are known. If not, its empty module has only `inout`s.
    pub has_directions: bool,
    /// Whether its stub is copied with the Verilog, because nothing else declares it.
    pub keeps_stub: bool,
    /// For a stub, its text with the body that only simulators see.
    pub hidden_body: Option<String>,
}

impl Outside {
    /// Why Kerf cannot look inside, to follow the module's name. What has a model is no black box.
    pub fn obstacle(&self) -> Option<String> {
        let what = match self.nature {
            Nature::Core(_) | Nature::Modelled(_) | Nature::Transparent(_) => return None,
            Nature::Vhdl => "is VHDL",
            Nature::Encrypted => "is encrypted",
            Nature::Unseen => "is in no readable file, and is taken to be in an encrypted one",
            Nature::Generated => "is an IP core that comes without Verilog",
            Nature::Netlist => "is a synthesised netlist",
            Nature::Stub => "is a stub with no body",
            Nature::Primitive => "is a vendor's primitive",
            Nature::Missing => "is missing",
        };
        let file = self.originals.first().map(|path| format!(" ({})", shown(path)));
        Some(what.to_owned() + &file.unwrap_or_default())
    }
}

/// Whether `module` declares outputs and has nothing that could drive them.
pub(crate) fn is_stub(library: &Library, module: ModuleId) -> bool {
    let (tokens, outline) = (library.tokens(module), library.outline(module));
    let holds = |piece: &Piece, word| piece.tokens.clone().any(|at| tokens.get(at) == word);
    let is_inert = |piece: &Piece| match piece.part {
        Part::Header | Part::Constant => true,
        Part::Port | Part::Declaration => !holds(piece, "="),
        _ => tokens.get(piece.tokens.start) == ";",
    };
    outline.pieces.iter().all(is_inert) && {
        let ports = ports::directions(library, module);
        ports.iter().any(|port| port.is_output && !port.has_value)
            && tokens.get(outline.tokens.end - 1) == "endmodule"
    }
}

/// The module `stub` as its file has it, if a pragma hides logic in it from synthesis. A memory that synthesis maps by
/// its name is written so. One with macros or includes is not taken, since it could not stand in a file of its own.
fn hidden_body(library: &Library, stub: ModuleId) -> Option<String> {
    let Location { file, offset } = library.location(stub);
    let unit = written_units(&file.text).into_iter().find(|unit| unit.bytes.contains(&offset))?;
    let text = &file.text[unit.bytes];
    let has_logic = lex(text)
        .any(|token| ["always", "always_ff", "always_comb", "assign"].contains(&&text[token.span()]));
    (unit.removable && has_logic && !text.contains('`')).then(|| format!("`timescale 1ns / 1ps\n{text}\n"))
}

/// Finds out what each module below `top` is that has no body, and gives it an empty one if it has no stub.
pub(crate) fn complete(library: &mut Library, top: ModuleId) -> Result<()> {
    let mut files = None;
    // VHDL may instantiate Verilog, which may lack modules in turn.
    loop {
        let wanted = wanted(library, top);
        if wanted.is_empty() {
            return Ok(());
        }
        let Files { all, entities } = match &files {
            Some(files) => files,
            None => files.insert(Files::of(library)?),
        };
        let cores: Vec<_> = all.iter().filter(|path| has_extension(path, &["tcl", "xci"])).cloned().collect();
        for (name, uses) in wanted {
            let stub = library.find(&name);
            let named = |extensions: &[&str]| {
                all.iter()
                    .find(|path| path.file_stem() == Some(name.as_ref()) && has_extension(path, extensions))
            };
            let (nature, originals, interface) = if let Some(core) = vendor::core(&name, &cores)? {
                let originals = core.originals.clone();
                (Nature::Core(core), originals, None)
            } else if let Some((originals, interface)) = entities.find(&name, library)? {
                (Nature::Vhdl, originals, Some(interface))
            } else if let Some(path) =
                named(&["dcp", "edf", "edif", "edn", "ngc", "qxp"]).filter(|_| named(&["xci"]).is_none())
            {
                check_alone(path, all, &name)?;
                (Nature::Netlist, vec![path.clone()], None)
            } else if let Some(path) = named(&["xci", "xcix", "xco", "ip", "qsys", "qip"])
                .or(named(&["tcl"]).filter(|path| creates_core(path)))
            {
                check_alone(path, all, &name)?;
                (Nature::Generated, vec![path.clone()], Interface::of_core(path))
            } else if let Some(model) = fitting::model(library, &name, &uses)
                .filter(|_| stub.is_none_or(|stub| hidden_body(library, stub).is_none()))
            {
                (Nature::Transparent(model), Vec::new(), None)
            } else if stub.is_some() {
                (Nature::Stub, Vec::new(), None)
            } else {
                unnamed(library, &name, all)
            };
            let location = library.locate(uses[0].0, uses[0].1);
            let is_declared = stub.is_some() || matches!(nature, Nature::Core(_) | Nature::Transparent(_));
            let outside = Outside {
                has_widths: is_declared,
                has_directions: is_declared || interface.is_some(),
                keeps_stub: stub.is_some() && matches!(nature, Nature::Stub | Nature::Netlist),
                hidden_body: stub
                    .filter(|_| matches!(nature, Nature::Stub))
                    .and_then(|stub| hidden_body(library, stub)),
                nature,
                location,
                originals,
            };
            let text = match &outside.nature {
                Nature::Core(core) => Some(ports::emptied(&core.model)),
                Nature::Transparent(model) => Some((*model).to_owned()),
                Nature::Missing => {
                    Some(ports::empty_module(library, &name, Some(ports::numbered(library, &uses)), &uses))
                }
                _ => stub.is_none().then(|| ports::empty_module(library, &name, interface, &uses)),
            };
            library.add_outside(name, outside, text);
        }
    }
}

/// Each name below `top` with no body that is not yet explained, and the module and token of each instance of it.
fn wanted(library: &Library, top: ModuleId) -> BTreeMap<String, Vec<(ModuleId, usize)>> {
    let mut modules = Vec::from_iter(library.below(vec![top]));
    modules.sort_unstable();
    let stubs: FxHashSet<_> = modules.iter().copied().filter(|&module| is_stub(library, module)).collect();
    let mut wanted: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for module in modules {
        for at in library.outline(module).instances().map(|piece| piece.tokens.start) {
            let name = library.tokens(module).name(at);
            let has_no_body = |child| stubs.contains(&child) && library.outside(child).is_none();
            if library.find(name).map_or(!library.packages.is_primitive(name), has_no_body) {
                wanted.entry(name.to_owned()).or_default().push((module, at));
            }
        }
    }
    wanted
}

/// A module that no file is named after is in an encrypted file, or the vendor's, or lost.
fn unnamed(library: &Library, name: &str, files: &[PathBuf]) -> (Nature, Vec<PathBuf>, Option<Interface>) {
    if let Some(module) = library
        .definitions(|source| library.sources[source].is_encrypted)
        .find(|&module| library.name(module) == name)
    {
        let path = library.sources[library.source_of(module)].path.clone();
        return (Nature::Encrypted, vec![path], Interface::of_module(library, module));
    }
    if Primitive::named(name).is_some() {
        return (vendor::intel::model(name).map_or(Nature::Primitive, Nature::Modelled), Vec::new(), None);
    }
    let sealed = library.sources.iter().filter(|source| source.is_encrypted).map(|source| &source.path);
    let sealed: Vec<_> = sealed
        .chain(files.iter().filter(|path| has_extension(path, &["vp", "svp", "vhdp"])))
        .cloned()
        .collect();
    if let Some(own) = sealed.iter().find(|path| path.file_stem() == Some(name.as_ref())) {
        return (Nature::Encrypted, vec![own.clone()], None);
    }
    (if sealed.is_empty() { Nature::Missing } else { Nature::Unseen }, sealed, None)
}

/// Refuses if one of `files` has the name of `path`, which `module` is built from, and other contents.
fn check_alone(path: &Path, files: &[PathBuf], module: &str) -> Result<()> {
    // Vivado keeps copies of a project's cores in the folders that it derives.
    let is_derived = |path: &Path| {
        path.ancestors().any(|folder| has_extension(folder, &["gen", "runs", "cache", "ip_user_files"]))
    };
    let is_rival = |other: &&PathBuf| {
        other.file_name() == path.file_name()
            && !is_derived(path)
            && !is_derived(other)
            && differ(path, other)
    };
    files.iter().find(is_rival).map_or(Ok(()), |rival| Err(two_sources(module, path, rival)))
}

fn two_sources(module: &str, first: &Path, second: &Path) -> Error {
    Error::new(format!("module {module} could come from {} or {}, which differ", shown(first), shown(second)))
        .coded("module-defined-twice")
        .help("keep one of them in the design")
}

fn creates_core(script: &Path) -> bool {
    crate::error::File::read(script).is_ok_and(|file| file.text.contains("create_ip"))
}

/// The files in all of a design's roots, the nearest first.
struct Files {
    all: Vec<PathBuf>,
    entities: Entities,
}

impl Files {
    fn of(library: &Library) -> Result<Self> {
        let mut all = library.files.clone();
        for root in &library.roots[1..] {
            all.extend(list_files(root)?);
        }
        Ok(Self { entities: Entities::new(&library.files), all })
    }
}
