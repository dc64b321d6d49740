//! An output folder in which one FPGA is the user's own, and no other is there.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use kerf_netlist::{Assembly, SourceSet};

use crate::error::Error;
use crate::simulator::design_files::{DesignFiles, SPLIT_FILES, unusable};
use crate::testbench::alone::Alone;

/// The folder of the stand-ins. Their cells get this as a suffix if the FPGA's own have been edited.
const STAND_INS: &str = "kerf_stand_ins";
const DROP_IN: &str = "system/kerf_alone.v";

/// Makes `folder` of links to what the FPGA `name` has in the output folder `root`, and of the files of `alone`.
pub(super) fn gather(root: &Path, name: &str, alone: &Alone, folder: &Path) -> Result<DesignFiles, Error> {
    let (root, own) = (std::path::absolute(root)?, format!("fpga/{name}"));
    let place = |name: &Path| {
        let path = folder.join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all).map(|()| path)
    };
    let write = |name: &str, text: &str| fs::write(place(name.as_ref())?, text);
    let link = |name: &Path| symlink(root.join(name), place(name)?);

    let whole = Assembly::read(&root).map_err(unusable)?;
    let list = fs::read_to_string(root.join(SPLIT_FILES))?;
    // The first is the drop-in, and the others are models.
    let lines = list.lines().filter(|line| !line.trim().is_empty() && !whole.covers(line.as_ref()));
    let models: Vec<_> = lines.skip(1).collect();
    let mut assembly = whole.of_one(&own);
    for name in [own.as_str(), Assembly::MODELS].map(Path::new).into_iter().chain(assembly.made_up()) {
        link(name)?;
    }
    for name in models.iter().map(Path::new).filter(|name| !name.starts_with(Assembly::MODELS)) {
        link(name)?;
    }
    for (name, text) in &alone.stand_ins {
        write(&format!("{STAND_INS}/{name}"), text)?;
    }
    let names = Vec::from_iter(alone.stand_ins.keys().map(String::as_str));
    write(&format!("{STAND_INS}/files.f"), &names.join("\n"))?;
    assembly.add(STAND_INS, &SourceSet::default());
    write(Assembly::FILE, &assembly.to_json())?;
    write(DROP_IN, &alone.drop_in)?;
    write(SPLIT_FILES, &[&[DROP_IN], &models[..]].concat().join("\n"))?;
    DesignFiles::split(folder, &folder.join("derived"))
}
