//! Has the crate built again when a file is added to a folder that it embeds, and knows the flag that `cargo fuzz` sets.

fn main() {
    println!("cargo::rerun-if-changed=rtl");
    println!("cargo::rustc-check-cfg=cfg(fuzzing)");
}
