//! `include_dir!` notices a change to a file, but not a new file.

fn main() {
    println!("cargo::rerun-if-changed=data");
}
