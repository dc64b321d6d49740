//! Verilog as Yosys's preprocessor leaves it: its tokens, the modules and packages that they make, and their places.

mod copies;
mod outline;
mod stub;
mod unread;

use std::ops::Range;

use logos::Logos;
use rustc_hash::FxHashMap;

pub(crate) use stub::{GAP, Gap};
pub(crate) use unread::Unread;

#[derive(Logos, Clone, Copy, PartialEq, Eq)]
#[logos(skip r"\s+")]
enum Lexeme {
    #[regex(r"/\*([^*]|\*+[^*/])*\*+/")]
    Comment,
    /// What tools pass over or Kerf adds for a simulator, and what belongs to no module.
    #[regex(r#"`file_push "[^"]*"|`file_pop|`(default_nettype|unconnected_drive)[ \t]+[a-z0-9]+"#)]
    #[regex(r"`(celldefine|endcelldefine|resetall|nounconnected_drive|protect|endprotect)")]
    #[regex(r"kerf_refusal|kerf_glbl glbl \(\);")]
    Trivia,
    #[regex(r#"[a-zA-Z0-9_$`'][a-zA-Z0-9_$]*|\\\S+|"([^"\\\n]|\\(.|\n))*""#)]
    #[regex(r"<<<?=?|>>>?=?|[=!]==?|&&|\|\||\*\*|\+\+|--|[<>+\-*/%&|^]=|~[&|^]|\^~|::|->")]
    #[regex(r"\S", priority = 0)]
    Word,
}

/// The tools whose names begin a comment that changes what is synthesized.
const PRAGMAS: [&str; 4] = ["synopsys", "synthesis", "pragma", "xilinx"];
const UNITS: [(&str, &str); 6] = [
    ("module", "endmodule"),
    ("macromodule", "endmodule"),
    ("package", "endpackage"),
    ("interface", "endinterface"),
    ("primitive", "endprimitive"),
    ("program", "endprogram"),
];

/// A module, a package or the like.
pub(crate) struct Unit {
    pub name: String,
    pub is_package: bool,
    pub tokens: Range<usize>,
}

struct Line {
    offset: u32,
    file: u32,
    number: u32,
}

#[derive(Default)]
pub(crate) struct Text {
    source: String,
    tokens: Vec<Range<u32>>,
    pragmas: Vec<Range<u32>>,
    files: Vec<String>,
    lines: Vec<Line>,
    pub units: Vec<Unit>,
    by_name: FxHashMap<String, usize>,
    /// The tokens of each statement that is in no unit.
    pub loose: Vec<Range<usize>>,
}

impl Text {
    pub fn new(source: String) -> Self {
        let mut text = Self::default();
        for (lexeme, span) in Lexeme::lexer(&source).spanned() {
            let bytes = span.start as u32..span.end as u32;
            match lexeme {
                Ok(Lexeme::Comment) => {
                    let first = source[span].trim_start_matches(['/', '*']).split_whitespace().next();
                    text.pragmas.extend(first.is_some_and(|word| PRAGMAS.contains(&word)).then_some(bytes));
                }
                Ok(Lexeme::Trivia) => {}
                _ => text.tokens.push(bytes),
            }
        }
        text.source = source;
        text.number_lines();
        text.find_units();
        text
    }

    fn number_lines(&mut self) {
        let (mut open, mut offset) = (vec![(0, 0)], 0);
        self.files.push(String::new());
        for line in self.source.split_inclusive('\n') {
            let (file, number) = open.pop().unwrap_or_default();
            self.lines.push(Line { offset, file, number: number + 1 });
            offset += line.len() as u32;
            match line.trim().strip_prefix("`file_push ") {
                Some(name) => {
                    open.extend([(file, number), (self.files.len() as u32, 0)]);
                    self.files.push(name.trim_matches('"').to_owned());
                }
                None if line.trim() == "`file_pop" => {}
                None => open.push((file, number + 1)),
            }
        }
    }

    fn find_units(&mut self) {
        let (mut at, mut statement) = (0, 0);
        while at < self.tokens.len() {
            let word = self.word(at);
            let closing = UNITS.iter().find(|unit| unit.0 == word).map(|unit| unit.1);
            let next = match closing {
                Some(closing) => {
                    let last = (at..self.tokens.len()).find(|&end| self.word(end) == closing);
                    let end = last.map_or(self.tokens.len(), |last| last + 1);
                    let named = at + 1 + usize::from(matches!(self.word(at + 1), "automatic" | "static"));
                    let (name, is_package) = (self.name(named).to_owned(), word == "package");
                    self.by_name.entry(name.clone()).or_insert(self.units.len());
                    self.units.push(Unit { name, is_package, tokens: at..end });
                    if self.word(end) == ":" { end + 2 } else { end }
                }
                None if self.is_attribute(at) => self.after_group(at),
                None => {
                    at = if word == "function" { self.function(at..self.tokens.len()).1.end } else { at + 1 };
                    if matches!(word, ";" | "function" | "endtask") {
                        self.loose.push(statement..at);
                        statement = at;
                    }
                    continue;
                }
            };
            self.loose.extend((statement < at).then_some(statement..at));
            (at, statement) = (next, next);
        }
    }

    /// The same text with each word that `rename` has another for replaced.
    pub fn renamed(self, rename: impl Fn(&Self, usize) -> Option<String>) -> Self {
        let (mut source, mut copied) = (String::new(), 0);
        for (at, token) in self.tokens.iter().enumerate() {
            if let Some(word) = rename(&self, at) {
                source.extend([&self.source[copied..token.start as usize], &word]);
                copied = token.end as usize;
            }
        }
        if copied == 0 { self } else { Self::new(source + &self.source[copied..]) }
    }

    /// The token `at`. It is empty past the end.
    pub fn word(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| self.slice(token))
    }

    /// The same without the backslash of an escaped name.
    pub fn name(&self, at: usize) -> &str {
        self.word(at).trim_start_matches('\\')
    }

    pub fn is_name(&self, at: usize) -> bool {
        self.word(at).starts_with(|first: char| first.is_ascii_alphabetic() || first == '_' || first == '\\')
    }

    pub fn has_name(&self, name: &str) -> bool {
        (0..self.tokens.len()).any(|at| self.name(at) == name)
    }

    pub fn words(&self, tokens: Range<usize>) -> impl Iterator<Item = &str> {
        tokens.map(|at| self.word(at))
    }

    fn slice(&self, bytes: &Range<u32>) -> &str {
        &self.source[bytes.start as usize..bytes.end as usize]
    }

    fn bytes(&self, tokens: Range<usize>) -> Range<u32> {
        self.tokens[tokens.start].start..self.tokens[tokens.end - 1].end
    }

    /// The words of the comments in `unit` that speak to a synthesis tool.
    pub fn pragmas(&self, unit: &Unit) -> impl Iterator<Item = &str> {
        let bytes = self.bytes(unit.tokens.clone());
        let [first, end] =
            [bytes.start, bytes.end].map(|at| self.pragmas.partition_point(|it| it.start < at));
        self.pragmas[first..end].iter().flat_map(|pragma| self.slice(pragma).split_whitespace())
    }

    pub fn unit(&self, name: &str) -> Option<&Unit> {
        self.by_name.get(name).map(|&index| &self.units[index])
    }

    fn line(&self, at: usize) -> &Line {
        let offset = self.tokens[at.min(self.tokens.len() - 1)].start;
        &self.lines[self.lines.partition_point(|line| line.offset <= offset) - 1]
    }

    /// The file that the token `at` is in.
    pub fn file(&self, at: usize) -> &str {
        &self.files[self.line(at).file as usize]
    }

    pub fn line_number(&self, at: usize) -> u32 {
        self.line(at).number
    }

    /// Its `file:line`.
    pub fn place(&self, at: usize) -> String {
        format!("{}:{}", self.file(at), self.line_number(at))
    }
}
