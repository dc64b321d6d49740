//! Digests of the parts of a split that have no original. The check cannot judge an edit to those, but must notice one.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::Subject;
use crate::sides::Fpga;

/// A digest for each part, by what a message calls it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Seal(BTreeMap<String, String>);

impl Seal {
    /// A part that is not as it was in `earlier`.
    pub fn broken_part<'a>(&'a self, earlier: &'a Self) -> Option<&'a str> {
        let mut parts = self.0.keys().chain(earlier.0.keys());
        parts.find(|&part| self.0.get(part) != earlier.0.get(part)).map(String::as_str)
    }

    /// Adds the parts of `fpga` other than the modules that were `compared`.
    pub(crate) fn add(&mut self, folder: &Path, subject: &Subject, fpga: &Fpga, compared: &FxHashSet<&str>) {
        let text = &fpga.text;
        for unit in
            text.units.iter().filter(|it| !compared.contains(&*it.name) && !fpga.own.contains(&it.name))
        {
            let part = format!("{} in {}", unit.name, text.file(unit.tokens.start));
            self.insert(part, text.words(unit.tokens.clone()));
        }
        let statements = fpga.own_units().flat_map(|unit| text.split(";", unit.tokens.clone()));
        let wiring = statements.filter(|it| text.words(it.clone()).any(|word| word.starts_with("kerf_")));
        self.insert(
            format!("the wiring of the bridges in {}", fpga.folder),
            wiring.flat_map(|it| text.words(it)),
        );

        let instances = Vec::from_iter(fpga.whole.iter().map(|(module, count)| format!("{count} {module}")));
        self.insert(format!("the set of instances in {}", fpga.folder), instances.iter().map(String::as_str));
        let data = subject.data.iter().filter(|name| folder.join(&fpga.folder).join(name).is_file());
        self.insert(
            format!("the set of data files in {}", fpga.folder),
            data.filter_map(|name| name.to_str()),
        );
    }

    fn insert<'a>(&mut self, part: String, words: impl Iterator<Item = &'a str>) {
        let text = String::from_iter(words.flat_map(|word| [word, " "]));
        self.0.insert(part, Sha256::digest(text)[..8].iter().map(|byte| format!("{byte:02x}")).collect());
    }
}
