//! Verilog text as tokens: the cheap view that tells which parts need the real parser.

pub(crate) mod keyword;

use std::ops::Range;

use logos::{Lexer, Logos};

pub(crate) use keyword::is_keyword;
use keyword::used_as_names;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n\f\x1a]+")]
pub(crate) enum Kind {
    #[regex(r"[a-zA-Z_][a-zA-Z0-9_$]*")]
    #[regex(r"\\[!-~]+")]
    Name,
    Keyword,
    #[regex(r"\$[a-zA-Z0-9_$]+")]
    System,
    #[regex(r"[0-9][0-9_]*(\.[0-9][0-9_]*)?([eE][+-]?[0-9]+)?([munpf]?s)?")]
    #[regex(r"([0-9][0-9_]*[ \t]*)?'[sS]?[bBoOhH][ \t]*[0-9a-fA-FxXzZ?_]+")]
    #[regex(r"([0-9][0-9_]*[ \t]*)?'[sS]?[dD][ \t]*[0-9xXzZ_]+")]
    #[regex(r"'[01xXzZ]")]
    Number,
    #[regex(r#""([^"\\\n]|\\[^\r]|\\\r\n)*""#)]
    Text,
    #[regex(r"<<<=|>>>=|===|!==|==\?|!=\?|<<<|>>>|<<=|>>=|\*\*|&&|\|\||==|!=|<=|>=|<<|>>|~&|~\||~\^|\^~")]
    #[regex(r"\+:|-:|::|\+\+|--|->|[-+*/%&|^]=")]
    #[regex(r"[-+*/%&|^~!<>=?:;,.#@()\[\]{}'$]")]
    Symbol,
    #[regex(r"`[a-zA-Z_][a-zA-Z0-9_$]*", directive)]
    Directive,
    #[token("//", |lexer| through(lexer, "\n"))]
    #[token("/*", |lexer| through(lexer, "*/"))]
    Comment,
    #[regex(r"\(\*[ \t\r\n]*[a-zA-Z_\\]", |lexer| through(lexer, "*)"))]
    Attribute,
    Unknown,
}

/// Directives that take the rest of their line and change nothing that Kerf reads.
const SETTINGS: [&str; 10] = [
    "`timescale",
    "`default_nettype",
    "`resetall",
    "`celldefine",
    "`endcelldefine",
    "`unconnected_drive",
    "`nounconnected_drive",
    "`begin_keywords",
    "`end_keywords",
    "`line",
];

fn through(lexer: &mut Lexer<Kind>, end: &str) {
    let rest = lexer.remainder();
    lexer.bump(rest.find(end).map_or(rest.len(), |at| at + end.len()));
}

/// Whether `word` is one of those.
pub(crate) fn is_setting(word: &str) -> bool {
    SETTINGS.contains(&word)
}

/// The length of the definition in `text`, which follows a `` `define ``: its line, and those that a backslash or a comment adds.
pub(crate) fn definition_length(text: &str) -> usize {
    let (mut at, mut is_quoted, mut is_remark) = (0, false, false);
    loop {
        at += match &text.as_bytes()[at..] {
            [] => return at,
            [b'\n', ..] => return at + 1,
            rest @ ([b'\\', b'\n', ..] | [b'\\', b'\r', b'\n', ..]) => {
                is_remark = false;
                if rest[1] == b'\r' { 3 } else { 2 }
            }
            _ if is_remark => 1,
            [b'\\', b'"', ..] => 2,
            [b'/', b'*', ..] if !is_quoted => {
                text[at + 2..].find("*/").map_or(text.len() - at, |end| end + 4)
            }
            rest => {
                is_remark = !is_quoted && rest.starts_with(b"//");
                is_quoted ^= rest[0] == b'"';
                1
            }
        };
    }
}

fn directive(lexer: &mut Lexer<Kind>) {
    if lexer.slice() == "`define" {
        lexer.bump(definition_length(lexer.remainder()));
    } else if is_setting(lexer.slice()) {
        let line = lexer.remainder().split('\n').next().unwrap_or_default();
        lexer.bump(line.find("/*").unwrap_or(line.len()));
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    /// For a keyword that is used as a name, its place in [`Tokens::escaped`].
    escaped: Option<u8>,
    nesting: i8,
    start: u32,
    end: u32,
}

impl Token {
    pub fn span(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Whether this is a directive that the preprocessor has to act on.
    pub fn is_macro(self, text: &str) -> bool {
        self.kind == Kind::Directive
            && !is_setting(text[self.span()].split([' ', '\t', '\r', '/']).next().unwrap_or_default())
    }
}

/// Every token of `text`, comments and directives included.
pub(crate) fn lex(text: &str) -> impl Iterator<Item = Token> {
    Kind::lexer(text).spanned().map(|(kind, span)| {
        let kind = match kind {
            Ok(Kind::Name) if is_keyword(&text[span.clone()]) => Kind::Keyword,
            Ok(kind) => kind,
            Err(()) => Kind::Unknown,
        };
        let nesting = match text.as_bytes()[span.start] {
            b'(' | b'[' | b'{' if kind == Kind::Symbol => 1,
            b')' | b']' | b'}' => -1,
            _ => 0,
        };
        Token { kind, escaped: None, nesting, start: span.start as u32, end: span.end as u32 }
    })
}

/// The code tokens of one text. Every lookup past the end gives an empty token.
#[derive(Debug, Default)]
pub(crate) struct Tokens {
    pub text: String,
    list: Vec<Token>,
    /// Each attribute, by the index of the token that it stands before.
    attributes: Vec<(usize, Token)>,
    /// The keywords that are names here, each as an escaped name, so that nothing takes it for the keyword.
    escaped: Vec<String>,
}

impl Tokens {
    pub fn new(text: String) -> Self {
        let (mut list, mut attributes) = (Vec::new(), Vec::new());
        for token in lex(&text) {
            match token.kind {
                Kind::Comment => {}
                Kind::Attribute => attributes.push((list.len(), token)),
                Kind::Directive if !token.is_macro(&text) => {}
                Kind::Directive
                    if ["`define", "`undef"].iter().any(|d| text[token.span()].starts_with(d)) => {}
                _ => list.push(token),
            }
        }
        let mut tokens = Self { text, list, attributes, escaped: Vec::new() };
        for (index, word) in (0..=u8::MAX).zip(used_as_names(&tokens)) {
            tokens.escaped.push(format!("\\{word} "));
            for token in tokens.list.iter_mut().filter(|token| &tokens.text[token.span()] == word) {
                (token.kind, token.escaped) = (Kind::Name, Some(index));
            }
        }
        tokens
    }

    /// `text`, which is these tokens' file, with the same meaning to a tool that reads it as SystemVerilog.
    pub fn escape_keywords(&self, text: String) -> String {
        if self.escaped.is_empty() {
            return text;
        }
        let (mut copy, mut copied) = (String::new(), 0);
        for span in lex(&text).filter(|token| token.kind == Kind::Keyword).map(Token::span) {
            if let Some(name) = self.escaped.iter().find(|name| name[1..].trim_end() == &text[span.clone()]) {
                copy.extend([&text[copied..span.start], name]);
                copied = span.end;
            }
        }
        copy + &text[copied..]
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn kind(&self, at: usize) -> Kind {
        self.list.get(at).map_or(Kind::Unknown, |token| token.kind)
    }

    pub fn span(&self, at: usize) -> Range<usize> {
        self.list.get(at).map_or(self.text.len()..self.text.len(), |token| token.span())
    }

    #[inline(always)]
    pub fn get(&self, at: usize) -> &str {
        match self.list.get(at) {
            Some(&Token { escaped: Some(index), .. }) => &self.escaped[usize::from(index)],
            Some(token) => &self.text[token.span()],
            None => "",
        }
    }

    /// The token as a name: `\bus ` and `bus` are the same one.
    pub fn name(&self, at: usize) -> &str {
        let text = self.get(at);
        text.strip_prefix('\\').map_or(text, str::trim_ascii_end)
    }

    /// The names in `range`, but for those after a dot, which belong to another scope.
    pub fn names(&self, range: Range<usize>) -> impl Iterator<Item = &str> {
        range.filter(|&at| self.is_local_name(at)).map(|at| self.name(at))
    }

    pub fn is_local_name(&self, at: usize) -> bool {
        self.kind(at) == Kind::Name && (at == 0 || self.get(at - 1) != ".")
    }

    /// The attributes written before token `at`, each followed by a space.
    pub fn attributes(&self, at: usize) -> String {
        let first = self.attributes.partition_point(|&(before, _)| before < at);
        let here = self.attributes[first..].iter().take_while(|&&(before, _)| before == at);
        here.map(|(_, token)| format!("{} ", &self.text[token.span()])).collect()
    }

    /// The index after the bracket that closes the one at `open`, or `end`.
    pub fn after_group(&self, open: usize, end: usize) -> usize {
        let mut depth = 0;
        for at in open..end {
            depth += self.nesting(at);
            if depth <= 0 {
                return at + 1;
            }
        }
        end
    }

    /// The first index from `at` on that is outside any square brackets.
    pub fn after_selections(&self, mut at: usize, end: usize) -> usize {
        while at < end && self.get(at) == "[" {
            at = self.after_group(at, end);
        }
        at
    }

    /// The index after the name at `at` with all its selections and members.
    pub fn after_reference(&self, at: usize, end: usize) -> usize {
        let mut next = self.after_selections(at + 1, end);
        while next < end && self.get(next) == "." {
            next = self.after_selections(next + 2, end);
        }
        next
    }

    /// 1 for an opening bracket, -1 for a closing one, else 0.
    pub fn nesting(&self, at: usize) -> i32 {
        self.list.get(at).map_or(0, |token| token.nesting.into())
    }

    /// The index after the next `word` outside brackets, or the end of `range`.
    pub fn after(&self, word: &str, range: Range<usize>) -> usize {
        let mut at = range.start;
        while at < range.end && self.get(at) != word {
            at = self.after_group(at, range.end);
        }
        range.end.min(at + 1)
    }

    /// `range` divided at the commas outside brackets.
    pub fn split(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let mut parts = Vec::new();
        let mut start = range.start;
        while start < range.end {
            let next = self.after(",", start..range.end);
            parts.push(start..next - usize::from(self.get(next - 1) == ","));
            start = next;
        }
        parts
    }
}
