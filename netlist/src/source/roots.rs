//! The folders that belong to a design: its Verilog's, and the wider place where its tool left the rest.

use std::path::{Path, PathBuf};

/// `folder`, then the HLS solution, packaged IP or FINN build that it lies in.
pub(super) fn roots(folder: &Path) -> Vec<PathBuf> {
    let real = folder.canonicalize().unwrap_or_default();
    let finn = || real.ancestors().find(|path| path.ends_with("stitched_ip"))?.parent();
    let wider = real.ancestors().take(4).find(|path| is_whole(path, &real)).or_else(finn);
    [folder].into_iter().chain(wider.filter(|&wider| wider != real)).map(Path::to_owned).collect()
}

/// Whether `path` is all that a tool wrote for the Verilog in `folder`.
fn is_whole(path: &Path, folder: &Path) -> bool {
    let inside = folder.strip_prefix(path).unwrap_or(folder);
    ["syn/verilog", "impl/verilog", "sim/verilog"].iter().any(|known| inside == Path::new(known))
        || inside.starts_with("ip_repo")
        || inside == Path::new("hdl") && path.join("report").is_dir()
}
