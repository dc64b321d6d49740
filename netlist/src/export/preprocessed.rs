//! A design's Verilog as a simulator's own preprocessor leaves it, divided into modules that can be compiled apart.

use std::collections::BTreeSet;
use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sha2::{Digest, Sha256};

use crate::preprocess::written::written_units;
use crate::token::{Kind, lex};

/// The system functions and tasks that neither read the time or a random number, nor print.
const SELF_CONTAINED: &str = "$signed $unsigned $clog2 $bits $size $left $right $low $high $countones $onehot \
    $onehot0 $isunknown $readmemh $readmemb $rtoi $itor $realtobits $bitstoreal $sqrt $ln $log10 $exp $pow $floor $ceil";
/// The directives that do not change what a module without delays means.
const HARMLESS: [&str; 7] = [
    "`line",
    "`timescale",
    "`resetall",
    "`celldefine",
    "`endcelldefine",
    "`default_nettype none",
    "`default_nettype wire",
];
const SIGNED: [&str; 6] = ["signed", "integer", "int", "shortint", "longint", "byte"];

/// A module, a package or the like.
struct Unit {
    bytes: Range<usize>,
    /// Of its tokens.
    hash: [u8; 32],
    /// The units that it names, and the ones among them that it gives parameters.
    needs: Vec<usize>,
    overrides: Vec<usize>,
    is_self_contained: bool,
}

/// One text with all of a design.
pub struct Preprocessed {
    text: String,
    units: IndexMap<String, Unit>,
    /// Verilator's own settings.
    settings: String,
    /// Whether nothing else stands outside the units, and each has its own name.
    is_divisible: bool,
}

/// A module with all that it needs.
pub struct Excerpt {
    pub verilog: String,
    /// The same for two excerpts only if they have the same tokens.
    pub hash: [u8; 32],
    /// Likewise, but for what the module itself and its own signals are called.
    pub shape: [u8; 32],
    /// The names that the module itself declares as signed.
    pub signed: FxHashSet<String>,
}

impl Preprocessed {
    pub fn new(mut text: String) -> Self {
        let mut settings = String::new();
        while let Some(start) = text.find("\n`verilator_config")
            && let Some(length) = text[start..].find("`verilog")
        {
            settings.extend(text.drain(start..start + length + "`verilog".len()).chain(['\n']));
        }
        drop_zero_delays(&mut text);
        let written = written_units(&text);
        // A name that is defined twice has one place among the units.
        let names = IndexSet::<_>::from_iter(written.iter().map(|unit| unit.name));
        let numbers: FxHashMap<_, _> = names.into_iter().zip(0..).collect();
        let units: Vec<_> = written.par_iter().map(|unit| Unit::new(&text, &unit.bytes, &numbers)).collect();
        let units: IndexMap<_, _> = written.iter().map(|unit| unit.name.to_owned()).zip(units).collect();

        let (mut outside, mut end) = (String::new(), 0);
        for unit in &written {
            outside.extend([&text[end..unit.bytes.start], "\n"]);
            end = unit.bytes.end;
        }
        outside += &text[end..];
        let is_harmless = |word: &str| HARMLESS.iter().any(|directive| word.starts_with(directive));
        let is_divisible = units.len() == written.len()
            && lex(&outside).all(|token| {
                matches!(token.kind, Kind::Comment | Kind::Attribute) || is_harmless(&outside[token.span()])
            });
        Self { text, units, settings, is_divisible }
    }

    /// `roots` and the units that they need, but for what only those in `closed` need.
    fn below(&self, mut roots: Vec<usize>, closed: &FxHashSet<usize>) -> BTreeSet<usize> {
        let mut found = BTreeSet::new();
        while let Some(unit) = roots.pop() {
            if !closed.contains(&unit) && found.insert(unit) {
                roots.extend(&self.units[unit].needs);
            }
        }
        found
    }

    /// That of `module`, if all its instances are alike and it touches nothing but its ports and data files.
    pub fn excerpt(&self, module: &str) -> Option<Excerpt> {
        let root = self.units.get_index_of(module).filter(|_| self.is_divisible)?;
        let below = self.below(vec![root], &FxHashSet::default());
        if self.units.values().any(|unit| unit.overrides.contains(&root))
            || below.iter().any(|&unit| !self.units[unit].is_self_contained)
        {
            return None;
        }
        let signed = signed_names(&self.text[self.units[root].bytes.clone()])?;
        let texts = below.iter().map(|&unit| &self.text[self.units[unit].bytes.clone()]);
        let lines = texts.chain([&*self.settings]).flat_map(str::lines).filter(|line| is_code(line));
        let hashes = BTreeSet::from_iter(
            below.iter().filter(|&&unit| unit != root).map(|&unit| self.units[unit].hash),
        );
        let inner = hashes.into_iter().fold(Sha256::new(), Digest::chain_update);
        let [hash, shape] = [self.units[root].hash, self.shape(root)]
            .map(|own| inner.clone().chain_update(own).finalize().into());
        Some(Excerpt { verilog: lines.flat_map(|line| [line, "\n"]).collect(), hash, shape, signed })
    }

    /// A hash of the tokens of `unit`, with numbers for the names that mean nothing outside it.
    fn shape(&self, unit: usize) -> [u8; 32] {
        let text = &self.text[self.units[unit].bytes.clone()];
        let tokens = lex(text).map(|token| (token.kind, &text[token.span()]));
        let tokens = Vec::from_iter(
            tokens.filter(|&(kind, word)| kind != Kind::Attribute && !word.starts_with("`line")),
        );
        // A hierarchical name or a port that is connected by its name alone ties a name to one elsewhere.
        if tokens.windows(3).any(|three| three[0].1 == "." && three[2].1 != "(") {
            return self.units[unit].hash;
        }
        let (mut numbers, mut hash, mut before) = (IndexSet::new(), Sha256::new(), "");
        for (kind, word) in tokens {
            let name = word.trim_start_matches('\\');
            if kind == Kind::Name
                && before != "."
                && self.units.get_index_of(name).is_none_or(|found| found == unit)
            {
                hash.update(format!("`{}", numbers.insert_full(name).0));
            } else {
                hash.update(word);
            }
            hash.update(" ");
            before = word;
        }
        hash.finalize().into()
    }

    /// The text without `modules` and what only those need, and a hash of its code. Each line keeps its origin.
    pub fn without(&self, modules: &[&str]) -> (String, [u8; 32]) {
        let closed: FxHashSet<_> = modules.iter().filter_map(|&name| self.units.get_index_of(name)).collect();
        let inside = self.below(Vec::from_iter(closed.iter().copied()), &FxHashSet::default());
        let kept = self.below((0..self.units.len()).filter(|unit| !inside.contains(unit)).collect(), &closed);
        let (mut text, mut end) = (self.settings.clone(), 0);
        for bytes in inside.difference(&kept).map(|&unit| &self.units[unit].bytes) {
            text += &self.text[end..bytes.start];
            let lines =
                self.text[bytes.clone()].split('\n').map(|line| if is_code(line) { "" } else { line });
            text += &Vec::from_iter(lines).join("\n");
            end = bytes.end;
        }
        text += &self.text[end..];
        let code = text.lines().filter(|line| is_code(line));
        let hash = code.fold(Sha256::new(), |hash, line| hash.chain_update(line).chain_update("\n"));
        (text, hash.finalize().into())
    }
}

fn is_code(line: &str) -> bool {
    !line.trim().is_empty() && !line.starts_with("`line")
}

impl Unit {
    fn new(text: &str, bytes: &Range<usize>, numbers: &FxHashMap<&str, usize>) -> Self {
        let (text, mut hash) = (&text[bytes.clone()], Sha256::new());
        let (mut needs, mut overrides, mut is_self_contained) = (BTreeSet::new(), Vec::new(), true);
        let (mut named, mut before) = (None, "");
        for token in lex(text) {
            let word = &text[token.span()];
            if word.starts_with("`line") {
                continue;
            }
            hash.update(word);
            hash.update(" ");
            overrides.extend(named.filter(|_| word == "#"));
            named = (token.kind == Kind::Name && before != "module")
                .then(|| numbers.get(word.trim_start_matches('\\')).copied())
                .flatten();
            needs.extend(named);
            is_self_contained &= match token.kind {
                Kind::System => SELF_CONTAINED.split(' ').any(|known| known == word),
                Kind::Text => !word.starts_with("\"DPI"),
                _ => true,
            };
            before = word;
        }
        let (hash, needs) = (hash.finalize().into(), Vec::from_iter(needs));
        Self { bytes: bytes.clone(), hash, needs, overrides, is_self_contained }
    }
}

/// HLS tools give a register its first value after `#0`, which synthesis ignores. Verilator would then work out all
/// that reads the register again at each edge of any clock.
fn drop_zero_delays(text: &mut String) {
    let (mut last, mut delays) = ([const { 0..0 }; 4], Vec::new());
    for token in lex(text).filter(|token| token.kind != Kind::Directive) {
        let [before, hash, zero, _] = last.clone().map(|span| &text[span]);
        if (hash, zero, &text[token.span()]) == ("#", "0", "=") && matches!(before, "initial" | "begin" | ";")
        {
            delays.extend([last[1].start, last[2].start]);
        }
        last.rotate_left(1);
        last[3] = token.span();
    }
    delays.into_iter().for_each(|at| text.replace_range(at..=at, " "));
}

/// None if `module` has types of the user's own, which may be signed too.
fn signed_names(module: &str) -> Option<FxHashSet<String>> {
    let (mut names, mut depth, mut declaration) = (FxHashSet::default(), 0, None);
    let mut is_value = false;
    for token in lex(module) {
        let word = &module[token.span()];
        match word {
            "typedef" | "import" | "::" | "type" => return None,
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            ";" | "input" | "output" | "inout" | "unsigned" => declaration = None,
            "=" | "," if declaration == Some(depth) => is_value = word == "=",
            _ if SIGNED.contains(&word) => (declaration, is_value) = (Some(depth), false),
            _ if token.kind == Kind::Name && declaration == Some(depth) && !is_value => {
                names.insert(word.trim_start_matches('\\').to_owned());
            }
            _ => {}
        }
        declaration = declaration.filter(|&own| own <= depth);
    }
    Some(names)
}

#[cfg(test)]
mod tests {
    use super::Preprocessed;

    fn shapes(first: &str, second: &str) -> bool {
        let leaf = "module leaf (input a, input b, output c); assign c = a & !b; endmodule";
        let design =
            Preprocessed::new(format!("{leaf} module one {first} endmodule module two {second} endmodule"));
        design.excerpt("one").unwrap().shape == design.excerpt("two").unwrap().shape
    }

    #[test]
    fn modules_have_one_shape_only_if_their_names_are_all_that_differs() {
        let first = "(input p, input q, output r); leaf u (.a(p), .b(q), .c(r));";
        assert!(shapes(first, "(input x, input y, output z); leaf v (.a(x), .b(y), .c(z));"));
        assert!(!shapes(first, "(input x, input y, output z); leaf v (.a(y), .b(x), .c(z));"));
        assert!(!shapes(first, "(input x, input y, output z); leaf v (.b(x), .a(y), .c(z));"));
        assert!(!shapes(
            "(input a, input b, output c); leaf u (.*);",
            "(input b, input a, output c); leaf u (.*);"
        ));
    }

    #[test]
    fn a_change_to_a_package_is_one_to_the_modules_below_which_it_is_used() {
        let hash = |value: u8| {
            let text = format!(
                "package p; localparam N = {value}; endpackage module leaf (output o); assign o = p::N; endmodule
                 module one (output o); leaf u (o); endmodule"
            );
            Preprocessed::new(text).excerpt("one").unwrap().hash
        };
        assert_ne!(hash(0), hash(1));
    }

    #[test]
    fn a_signed_output_is_known_however_it_is_declared() {
        let text = "module one (output signed [7:0] a, b, output [7:0] c); endmodule
                    module two (a, b, c); output [7:0] a, b, c; wire signed [7:0] a = c, b; endmodule";
        for module in ["one", "two"] {
            let signed = Preprocessed::new(text.to_owned()).excerpt(module).unwrap().signed;
            assert_eq!(["a", "b", "c"].map(|name| signed.contains(name)), [true, true, false]);
        }
    }

    #[test]
    fn a_text_that_defines_a_module_twice_stays_whole() {
        let text = "module top; leaf a (); endmodule module leaf; endmodule module leaf; endmodule";
        let design = Preprocessed::new(text.to_owned());
        assert!(design.excerpt("leaf").is_none());
        assert_eq!(design.without(&[]).0, text);
    }

    #[test]
    fn what_only_a_block_needs_is_left_out_with_it() {
        let text = "module own; endmodule module both; endmodule module block; own a (); both b (); endmodule
                    module top; block a (); both b (); endmodule";
        let (rest, _) = Preprocessed::new(text.to_owned()).without(&["block"]);
        let is_there = |name| rest.contains(&format!("module {name};"));
        assert_eq!(["own", "both", "block", "top"].map(is_there), [false, true, false, true]);
    }
}
