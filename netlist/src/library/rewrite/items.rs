//! The outermost items of a module, each generate construct as one, and the names that each declares.

use std::ops::Range;

use super::writes::routine_name;
use crate::syntax::declarator::{Declarator, declarators, instantiations};
use crate::syntax::outline::{Outline, Part, Piece, after_assertion, is_gate, is_rare_declaration};
use crate::token::{Kind, Tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    /// A parameter, type, genvar or import.
    Constant,
    Function,
    Task,
    /// Ports, nets or variables.
    Declaration,
    Generate,
    /// What synthesis leaves out, such as an assertion.
    Check,
    Other,
}

pub(super) struct Item<'a> {
    pub sort: Sort,
    pub tokens: Range<usize>,
    pub pieces: &'a [Piece],
}

/// The items after the header, without the words `generate` and `endgenerate`.
pub(super) fn items<'a>(tokens: &Tokens, outline: &'a Outline) -> Vec<Item<'a>> {
    let (mut starts, mut open, mut is_governed) = (Vec::new(), 0u32, false);
    for (index, piece) in outline.pieces.iter().enumerate().skip(1) {
        let word = tokens.get(piece.tokens.start);
        starts.extend((open == 0 && !is_governed && word != "else").then_some(index));
        open = (open + u32::from(matches!(word, "begin" | "case")))
            .saturating_sub(u32::from(matches!(word, "end" | "endcase")));
        is_governed = matches!(word, "if" | "for" | "else");
    }
    let ends = starts.iter().skip(1).copied().chain([outline.pieces.len()]);
    let item = |(&start, end): (&usize, usize)| {
        let pieces = &outline.pieces[start..end];
        let all = pieces[0].tokens.start..pieces[pieces.len() - 1].tokens.end;
        let sort = match tokens.get(all.start) {
            "generate" | "endgenerate" | ";" => return None,
            "if" | "for" | "case" | "begin" => Sort::Generate,
            "function" => Sort::Function,
            "task" => Sort::Task,
            "import" if tokens.kind(all.start + 1) != Kind::Name => Sort::Other,
            "parameter" | "localparam" | "typedef" | "genvar" | "import" | "timeunit" | "timeprecision" => {
                Sort::Constant
            }
            "property" | "sequence" | "covergroup" | "clocking" | "default" | "specify" | "final" => {
                Sort::Check
            }
            _ if after_assertion(tokens, all.start, all.end).is_some() => Sort::Check,
            _ if matches!(pieces[0].part, Part::Port | Part::Declaration) => Sort::Declaration,
            _ if is_rare_declaration(tokens, all.start, all.end) => Sort::Declaration,
            _ => Sort::Other,
        };
        Some(Item { sort, tokens: all, pieces })
    };
    starts.iter().zip(ends).filter_map(item).collect()
}

impl Item<'_> {
    pub fn word<'t>(&self, tokens: &'t Tokens) -> &'t str {
        tokens.get(self.tokens.start)
    }

    pub fn declarators(&self, tokens: &Tokens) -> Vec<Declarator> {
        declarators(tokens, self.tokens.start..self.tokens.end - 1)
    }

    /// The tokens that name what it declares, and perhaps more.
    pub fn declared(&self, tokens: &Tokens) -> Vec<usize> {
        let all = self.tokens.clone();
        let is_label = |&at: &usize| {
            tokens.kind(at) == Kind::Name
                && (tokens.get(at - 1) == ":" && matches!(tokens.get(at - 2), "begin" | "fork")
                    || tokens.get(at + 1) == ":"
                        && matches!(tokens.get(at + 2), "begin" | "assert" | "assume" | "cover"))
        };
        let mut names = Vec::from_iter(all.clone().filter(is_label));
        match (self.sort, self.pieces[0].part) {
            (Sort::Constant, _) if self.word(tokens) == "import" => {}
            (Sort::Constant | Sort::Declaration, _) => {
                names.extend(self.declarators(tokens).iter().map(|declared| declared.name));
                names.extend(enum_members(tokens, all));
            }
            (Sort::Function | Sort::Task, _) => names = vec![routine_name(tokens, all.start, all.end)],
            (_, Part::Instance) => {
                names.extend(instantiations(tokens, all).iter().map(|instance| instance.name))
            }
            (Sort::Generate, _) | (_, Part::Assign) => {}
            _ if self.word(tokens).starts_with("always")
                || matches!(self.word(tokens), "initial" | "final" | "defparam" | "alias") => {}
            _ if after_assertion(tokens, all.start, all.end).is_some() || is_gate(self.word(tokens)) => {}
            _ => {
                let head =
                    std::iter::successors(Some(all.start), |&at| Some(tokens.after_group(at, all.end)));
                let head = head.take_while(|&at| at < all.end && !matches!(tokens.get(at), ";" | "extends"));
                names.extend(head.filter(|&at| tokens.is_local_name(at) && tokens.get(at + 1) != "::"));
            }
        }
        names
    }
}

fn enum_members(tokens: &Tokens, all: Range<usize>) -> Vec<usize> {
    let lists = all
        .clone()
        .filter(|&at| tokens.get(at) == "enum")
        .filter_map(|at| (at..all.end).find(|&at| tokens.get(at) == "{"));
    let members = lists.flat_map(|open| tokens.split(open + 1..tokens.after_group(open, all.end) - 1));
    members.map(|member| member.start).collect()
}
