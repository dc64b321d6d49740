//! The boards that are built in.
//!
//! Each is a file `RANK-NAME.yaml` whose first line is a comment with its summary. One named `CARD-SHAPE` goes on
//! with `CARD.yaml`, if there is such a card.

use std::sync::LazyLock;

use include_dir::{Dir, File, include_dir};

use crate::error::{Error, quoted, suggest};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/data/presets");
static CARDS: Dir = include_dir!("$CARGO_MANIFEST_DIR/data/cards");
static PRESETS: LazyLock<Vec<Preset>> = LazyLock::new(|| {
    FILES.files().map(|file| Preset::new(file).expect("a test loads every preset")).collect()
});

/// A built-in board file.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Preset {
    /// What `--board` calls it.
    pub name: &'static str,
    /// One line for a list of presets.
    pub summary: &'static str,
    /// The file itself, with comments for whoever edits a copy.
    pub yaml: &'static str,
}

impl Preset {
    fn new(file: &'static File) -> Option<Self> {
        let (_rank, name) = file.path().file_stem()?.to_str()?.split_once('-')?;
        let (summary, own) = file.contents_utf8()?.strip_prefix("# ")?.split_once('\n')?;
        let card = CARDS.get_file(format!("{}.yaml", name.split('-').next()?));
        let yaml = [own, card.and_then(File::contents_utf8).unwrap_or_default()].concat().leak();
        Some(Self { name, summary, yaml })
    }
}

/// Every built-in board.
pub fn presets() -> &'static [Preset] {
    &PRESETS
}

/// The built-in board called `name`, in any letter case.
pub fn preset(name: &str) -> Result<&'static Preset, Error> {
    let found = presets().iter().find(|preset| preset.name.eq_ignore_ascii_case(name.trim()));
    found.ok_or_else(|| Error::new(format!("there is no preset {}", quoted(name)), suggest(name, &names())))
}

pub(crate) fn names() -> Vec<&'static str> {
    presets().iter().map(|preset| preset.name).collect()
}
