//! A first `kerf.yaml` for a design.

use std::path::{Path, PathBuf};

use kerf_constraints::Frequency;
use kerf_netlist::{BlockId, Role};
use kerf_simulation::Bench;

use crate::error::Error;
use crate::options::{DesignOptions, ReadOptions};
use crate::output::write_new_file;
use crate::project::{DESIGN_FILE, Project, design_file, home};

/// Writes a commented `kerf.yaml` into the design's folder, which must have none, and returns its path. For a design
/// that is a file, it goes beside that.
pub fn init(design: impl Into<DesignOptions>, top: Option<&str>) -> Result<PathBuf, Error> {
    let DesignOptions { design, read: options } = &design.into();
    let folder = home(design);
    if let Some(path) = design_file(folder) {
        return Err(Error::input(
            format!("{} already exists", path.display()),
            "move it away first, if you want a new one",
        ));
    }
    let text = template(&Project::look_at(design, top, options)?, options);
    let path = folder.join(DESIGN_FILE);
    write_new_file(&path, &text)?;
    Ok(path)
}

/// `name` as YAML takes it for text. A JSON string is a YAML one.
fn quoted(name: &str) -> String {
    let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '.');
    let is_reserved = ["null", "true", "false"].contains(&name.to_lowercase().as_str());
    if is_word && !is_reserved { name.to_owned() } else { serde_json::Value::from(name).to_string() }
}

/// The keys that take the place of `-I`, `-D` and `-G`.
fn reading_keys(home: &Path, options: &ReadOptions) -> String {
    let home = home.canonicalize().unwrap_or_default();
    let folders = options.include.iter().flat_map(|folder| folder.canonicalize()).map(|folder| {
        let shared = folder.iter().zip(&home).take_while(|(first, second)| first == second).count();
        let up = home.iter().skip(shared).map(|_| "..".as_ref());
        Path::new(".")
            .iter()
            .chain(up)
            .chain(folder.iter().skip(shared))
            .collect::<PathBuf>()
            .display()
            .to_string()
    });
    let key = |key, example, values: Vec<String>| match &values[..] {
        [] => format!("# {key}: [{example}]\n"),
        _ => {
            format!("{key}: [{}]\n", values.iter().map(|value| quoted(value)).collect::<Vec<_>>().join(", "))
        }
    };
    key("include", ".", folders.collect())
        + &key("define", "NAME=1", options.define.clone())
        + &key("parameters", "NAME=1", options.parameter.clone())
}

fn template(project: &Project, options: &ReadOptions) -> String {
    let design = &project.design;
    let (netlist, flow) = (&design.netlist, &design.dataflow);
    let blocks: Vec<_> = flow.roles.keys().filter(|&block| flow.roles[block] == Role::Block).collect();
    let name = |block: &BlockId| quoted(&netlist.blocks[*block].name);
    let places: String = blocks.iter().map(|block| format!("#   {}: f0\n", name(block))).collect();
    let pair: Vec<_> = blocks.iter().take(2).map(name).collect();

    let modules = blocks
        .iter()
        .filter_map(|&block| Some((&netlist.blocks[block].instance()?.module, design.costs[block])));
    let modules: indexmap::IndexMap<_, _> = modules.collect();
    let resources = modules.iter().map(|(module, cost)| {
        let [lut, ff, dsp, bram18, uram] = cost.resources.to_array();
        format!(
            "#   {}: {{lut: {lut}, ff: {ff}, dsp: {dsp}, bram18: {bram18}, uram: {uram}}}  # {}\n",
            quoted(module),
            cost.origin
        )
    });

    let clock = project.clock(None);
    let bench = Bench::new(design, clock.mhz);
    let [streams, scalars] = bench.inputs();
    let streams = streams
        .into_iter()
        .map(|name| format!("#     {}: {{file: {}.hex}}\n", quoted(name), kerf_bridges::file_stem(name)));
    let ports: String = streams
        .chain(scalars.into_iter().map(|name| format!("#     {}: {{value: 1}}\n", quoted(name))))
        .collect();
    let amount = if bench.has_start() { "starts: 4" } else { "words: 4096" };
    format!(
        "# Kerf's settings for this design. Every key but `format` is optional.\n\
         format: 1\n\
         top: {}\n\n\
         # Folders for included files, macros and the top's parameters, as with -I, -D and -G.\n{}\n\
         # The design's clock. This figure is the {}.\n\
         # clock: {}\n\n\
         # A preset from `kerf boards`, or a board file beside this one.\n\
         # board: ring4\n\n\
         # Places blocks on FPGAs, by instance path. `*` is a wildcard.\n\
         # place:\n{places}\n\
         # Keeps the blocks of each list on one FPGA.\n\
         # together:\n#   - [{}]\n\n\
         # Resources by module, in place of the figures that Kerf found.\n\
         # resources:\n{}\n\
         # What the simulation feeds the design, in place of seeded random words.\n\
         # stimulus:\n#   {amount}\n#   ports:\n{ports}",
        quoted(&netlist.top),
        reading_keys(&project.folder, options),
        clock.source,
        Frequency::from_mhz(clock.mhz),
        pair.join(", "),
        resources.collect::<String>(),
    )
}
