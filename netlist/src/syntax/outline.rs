//! The outline of a module, from its tokens alone: where its items start and end, and what it instantiates.
//!
//! `sv-parser` reads a fraction of a megabyte a second, and one HLS module can have several megabytes. The
//! outline says which parts it can be spared.

use std::ops::Range;

use super::declarator::{declarators, header_lists};
use crate::token::{Kind, Tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    /// From `module` to the semicolon after the port list.
    Header,
    /// An `input`, `output` or `inout` declaration.
    Port,
    /// A parameter or a function.
    Constant,
    /// Nets or variables.
    Declaration,
    Assign,
    /// An `always`, `initial`, task or gate.
    Process,
    Instance,
    /// The frame of a generate construct, or anything else.
    Other,
}

#[derive(Debug)]
pub(crate) struct Piece {
    pub part: Part,
    pub tokens: Range<usize>,
    /// How many generate blocks are open around it.
    pub depth: u32,
}

#[derive(Debug)]
pub(crate) struct Outline {
    /// From `module` to after `endmodule`.
    pub tokens: Range<usize>,
    pub name: usize,
    pub pieces: Vec<Piece>,
}

/// The word that closes the module, interface, package or class that starts at `at`, if one does.
pub(crate) fn closer(tokens: &Tokens, at: usize) -> Option<&'static str> {
    let is_mention = || at > 0 && matches!(tokens.get(at - 1), "(" | "," | "virtual" | "typedef");
    match (tokens.kind(at) == Kind::Keyword).then(|| tokens.get(at))? {
        "module" | "macromodule" => Some("endmodule"),
        "interface" if !is_mention() && tokens.kind(at + 1) == Kind::Name => Some("endinterface"),
        "package" => Some("endpackage"),
        "primitive" => Some("endprimitive"),
        "class" if !is_mention() => Some("endclass"),
        "program" => Some("endprogram"),
        _ => None,
    }
}

/// The modules of one file. An interface counts as one, since it is instantiated like one.
pub(crate) fn outlines(tokens: &Tokens) -> Vec<Outline> {
    let is_start = |at| matches!(closer(tokens, at), Some("endmodule" | "endinterface"));
    let starts: Vec<_> = (0..tokens.len()).filter(|&at| is_start(at)).collect();
    let limits = starts.iter().skip(1).copied().chain([tokens.len()]);
    let modules = starts.iter().zip(limits).map(|(&start, limit)| {
        let word = closer(tokens, start);
        let close =
            (start..limit).find(|&at| tokens.kind(at) == Kind::Keyword && Some(tokens.get(at)) == word);
        let name = start + 1 + usize::from(matches!(tokens.get(start + 1), "automatic" | "static"));
        let end = close.unwrap_or(limit);
        let header = Piece { part: Part::Header, tokens: start..header_end(tokens, start..end), depth: 0 };
        let mut pieces = body(tokens, header.tokens.end..end);
        pieces.insert(0, header);
        Outline { tokens: start..close.map_or(limit, |at| at + 1), name, pieces }
    });
    modules.collect()
}

/// The items that fill `range`.
pub(crate) fn body(tokens: &Tokens, range: Range<usize>) -> Vec<Piece> {
    let Range { start: mut at, end } = range;
    let mut pieces = Vec::new();
    let (mut depth, mut governed) = (0u32, false);
    while at < end {
        let semicolon = || tokens.after(";", at..end);
        let word = tokens.get(at);
        let (part, next) = match word {
            "input" | "output" | "inout" => (Part::Port, semicolon()),
            "parameter" | "localparam" => (Part::Constant, semicolon()),
            "function" => (Part::Constant, after_label(tokens, tokens.after("endfunction", at..end))),
            "wire" | "reg" | "logic" | "integer" | "tri" | "bit" | "int" => (Part::Declaration, semicolon()),
            "assign" => (Part::Assign, semicolon()),
            "always" | "always_ff" | "always_comb" | "always_latch" | "initial" | "final" => {
                (Part::Process, after_statement(tokens, at + 1, end))
            }
            _ if let Some(next) = after_enclosed(tokens, at, end) => (Part::Process, next),
            _ if is_gate(word) => (Part::Process, semicolon()),
            "if" | "for" | "case" => (Part::Other, tokens.after_group(at + 1, end)),
            "begin" | "end" => (Part::Other, after_label(tokens, at + 1)),
            "genvar" | "defparam" | "typedef" | "import" | "modport" => (Part::Other, semicolon()),
            _ if let Some(next) = after_assertion(tokens, at, end) => (Part::Other, next),
            _ if is_rare_declaration(tokens, at, end) => (Part::Other, semicolon()),
            _ if is_instance(tokens, at, end) => (Part::Instance, semicolon()),
            _ if tokens.kind(at) == Kind::Name
                && tokens.get(at + 1) == "("
                && tokens.get(tokens.after_group(at + 1, end)) == ";" =>
            {
                (Part::Other, semicolon())
            }
            "generate" | "endgenerate" | "else" | "endcase" => (Part::Other, at + 1),
            _ if is_rare_item(tokens, at, depth) => (Part::Other, semicolon()),
            _ => (Part::Other, at + 1),
        };
        match word {
            "begin" | "case" => depth += 1,
            "end" | "endcase" => depth = depth.saturating_sub(1),
            _ => {}
        }
        let next = next.clamp(at + 1, end);
        pieces.push(Piece { part, tokens: at..next, depth: depth + u32::from(governed) });
        governed = matches!(word, "if" | "for" | "else");
        at = next;
    }
    pieces
}

/// The index after the imports that may follow the name of the module that fills `range`.
pub(crate) fn after_imports(tokens: &Tokens, range: Range<usize>) -> usize {
    let mut at = range.start + 2 + usize::from(matches!(tokens.get(range.start + 1), "automatic" | "static"));
    while at < range.end && tokens.get(at) == "import" {
        at = tokens.after(";", at..range.end);
    }
    at.min(range.end)
}

/// The index after the header of the module that fills `range`.
pub(crate) fn header_end(tokens: &Tokens, range: Range<usize>) -> usize {
    tokens.after(";", after_imports(tokens, range.clone())..range.end)
}

pub(crate) fn is_gate(word: &str) -> bool {
    matches!(word, "and" | "or" | "not" | "buf" | "xor" | "nand" | "nor" | "xnor" | "pullup" | "pulldown")
        || matches!(
            word,
            "bufif0"
                | "bufif1"
                | "notif0"
                | "notif1"
                | "nmos"
                | "pmos"
                | "cmos"
                | "rnmos"
                | "rpmos"
                | "rcmos"
        )
        || matches!(word, "tran" | "tranif0" | "tranif1" | "rtran" | "rtranif0" | "rtranif1")
}

/// The index after the task, class, property or the like that starts at `at`, if one does.
pub(crate) fn after_enclosed(tokens: &Tokens, at: usize, end: usize) -> Option<usize> {
    let has_prefix = matches!(tokens.get(at), "virtual" | "interface" | "default" | "global");
    let first = at + usize::from(has_prefix);
    let word = tokens.get(first);
    let close = match word {
        "class" => "endclass",
        "clocking" if tokens.get(first + 2) != ";" => "endclocking",
        _ if has_prefix => return None,
        "task" => "endtask",
        "specify" => "endspecify",
        "property" => "endproperty",
        "sequence" => "endsequence",
        "covergroup" => "endgroup",
        "checker" => "endchecker",
        _ => return None,
    };
    let mut depth = 0;
    let last = (first..end).find(|&at| {
        let is_nested = word == "class" && tokens.get(at) == word && tokens.get(at - 1) != "typedef";
        depth += i32::from(at == first || is_nested) - i32::from(tokens.get(at) == close);
        depth == 0
    });
    Some(last.map_or(end, |last| after_label(tokens, last + 1)))
}

/// Whether some other item starts at `at` that ends with the next semicolon.
fn is_rare_item(tokens: &Tokens, at: usize, depth: u32) -> bool {
    const WORDS: &str = "alias bind let nettype virtual export extern timeunit timeprecision specparam chandle interface \
                         trireg triand trior shortreal static automatic interconnect type";
    match tokens.kind(at) {
        Kind::Name => tokens.get(at + 1) == "#" || depth == 0 && matches!(tokens.get(at + 1), "::" | "."),
        Kind::System => tokens.get(at + 1) == ";" || tokens.get(at + 1) == "(" && depth == 0,
        _ if tokens.get(at) == "default" => matches!(tokens.get(at + 1), "clocking" | "disable"),
        _ => WORDS.split(' ').any(|word| word == tokens.get(at)),
    }
}

fn is_instance(tokens: &Tokens, at: usize, end: usize) -> bool {
    let has_parameters = tokens.get(at + 1) == "#";
    let name = if has_parameters { tokens.after_group(at + 2, end) } else { at + 1 };
    let after_name = || tokens.get(tokens.after_selections(name + 1, end));
    // A variable of a class may have parameters too.
    tokens.kind(at) == Kind::Name
        && match has_parameters {
            true => {
                tokens.get(name) != "::"
                    && !(tokens.kind(name) == Kind::Name && matches!(after_name(), ";" | "," | "="))
            }
            false => tokens.kind(name) == Kind::Name && after_name() == "(",
        }
}

/// Whether a declaration starts at `at` whose type is seldom seen, or is the user's own.
pub(crate) fn is_rare_declaration(tokens: &Tokens, at: usize, end: usize) -> bool {
    const TYPES: &str = "uwire wand wor tri0 tri1 supply0 supply1 real realtime time byte shortint longint string \
                         var const enum struct union event";
    if tokens.kind(at) != Kind::Name {
        return TYPES.split(' ').any(|word| word == tokens.get(at));
    }
    let name = after_type_name(tokens, at, end);
    tokens.kind(name) == Kind::Name
        && matches!(tokens.get(tokens.after_selections(name + 1, end)), ";" | "," | "=")
}

/// The index after a type such as `package::name [3:0]`.
pub(crate) fn after_type_name(tokens: &Tokens, at: usize, end: usize) -> usize {
    tokens.after_selections(at + if tokens.get(at + 1) == "::" { 3 } else { 1 }, end)
}

/// The index after the assertion that starts at `at`, if one does.
pub(crate) fn after_assertion(tokens: &Tokens, at: usize, end: usize) -> Option<usize> {
    let word = if tokens.kind(at) == Kind::Name && tokens.get(at + 1) == ":" { at + 2 } else { at };
    matches!(tokens.get(word), "assert" | "assume" | "cover" | "restrict").then_some(())?;
    let mut next = tokens.after_group((word..end).find(|&at| tokens.get(at) == "(")?, end);
    if tokens.get(next) != "else" {
        next = after_statement(tokens, next, end);
    }
    Some(if tokens.get(next) == "else" { after_statement(tokens, next + 1, end) } else { next })
}

fn after_label(tokens: &Tokens, at: usize) -> usize {
    if tokens.get(at) == ":" { at + 2 } else { at }
}

/// The index after the statement that starts at `at`.
pub(crate) fn after_statement(tokens: &Tokens, mut at: usize, end: usize) -> usize {
    let mut open_ifs = 0;
    while at < end {
        let complete = match tokens.get(at) {
            "if" | "for" | "while" | "repeat" | "foreach" | "wait" | "@" | "#" => {
                open_ifs += usize::from(tokens.get(at) == "if");
                at = tokens.after_group(at + 1, end);
                continue;
            }
            "forever" | "unique" | "unique0" | "priority" => {
                at += 1;
                continue;
            }
            "begin" | "case" | "casez" | "casex" | "fork" => {
                let mut depth = 0;
                let close = (at..end).find(|&at| {
                    depth += block_nesting(tokens.get(at));
                    depth == 0
                });
                close.map_or(end, |close| after_label(tokens, close + 1))
            }
            _ => tokens.after(";", at..end),
        };
        if open_ifs == 0 || tokens.get(complete) != "else" {
            return complete;
        }
        open_ifs -= 1;
        at = complete + 1;
    }
    end
}

/// 1 for a word that opens a block of statements, -1 for one that closes it, else 0.
pub(crate) fn block_nesting(word: &str) -> i32 {
    match word {
        "begin" | "case" | "casez" | "casex" | "fork" => 1,
        "end" | "endcase" | "join" | "join_any" | "join_none" => -1,
        _ => 0,
    }
}

/// What one instance connects: the port's name, or none if by position, and the expression.
pub(crate) fn connections(tokens: &Tokens, piece: &Piece) -> Vec<(Option<usize>, Range<usize>)> {
    let end = piece.tokens.end;
    let mut at = piece.tokens.start + 1;
    if tokens.get(at) == "#" {
        at = tokens.after_group(at + 1, end);
    }
    let mut found = Vec::new();
    while at < end {
        let next = tokens.after_group(at, end);
        if tokens.get(at) == "(" {
            for item in tokens.split(at + 1..next - 1) {
                let named = tokens.get(item.start) == ".";
                let skip = if named && item.len() > 2 { 2 } else { usize::from(named) };
                found.push((named.then_some(item.start + 1), item.start + skip..item.end));
            }
        }
        at = next;
    }
    found
}

impl Outline {
    pub fn instances(&self) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().filter(|piece| piece.part == Part::Instance)
    }

    /// The names in the port list, in order.
    pub fn ports<'a>(&self, tokens: &'a Tokens) -> Vec<&'a str> {
        let [_, list] = header_lists(tokens, self.pieces[0].tokens.clone());
        declarators(tokens, list).iter().map(|port| tokens.name(port.name)).collect()
    }
}
