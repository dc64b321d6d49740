//! Divides a process into one for each of its variables, so that a cut can pass between the registers of one `always`.
//!
//! A slice keeps the conditions round its own assignments. Variables stay in one slice if one statement writes them
//! both, or if one is read after a blocking assignment to it. A loop is one statement.

use std::ops::Range;

use indexmap::IndexSet;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashSet;

use crate::syntax::ast::Process;
use crate::token::{Kind, Tokens};

/// A process that is nested deeper stays whole. An `else if` is no deeper than its `if`.
const MAX_DEPTH: usize = 200;
/// So does one whose slices would repeat its conditions to this many times its length.
const MAX_GROWTH: usize = 64;

pub(super) enum Piece {
    Text(&'static str),
    Tokens(Range<usize>),
}

pub(super) struct Slice<'a> {
    pub pieces: Vec<Piece>,
    pub variables: Vec<&'a str>,
    /// The token to point at.
    pub at: usize,
}

struct Statement {
    form: Form,
    /// The variables that it writes, and later their slices. Sorted.
    writes: Vec<usize>,
}

enum Form {
    Plain(Range<usize>),
    Block(Vec<Statement>),
    /// An `if` with its `else`s, or a `case`. Each arm has the words that come before it.
    Choice {
        case: Option<Range<usize>>,
        /// Whether it is `unique` or `priority`, so that synthesis may take a missing arm for one that never comes.
        is_qualified: bool,
        arms: Vec<(Range<usize>, Statement)>,
    },
}

/// The slices of `process`, leaving its loops' `counters` aside. It is its own only slice if it must stay `whole`, or
/// holds anything that is not understood here.
pub(super) fn slices<'a>(
    tokens: &'a Tokens,
    process: &Process,
    counters: &FxHashSet<String>,
    whole: bool,
) -> Vec<Slice<'a>> {
    let names = process.targets.iter().map(|&at| tokens.name(at));
    let variables: IndexSet<_> = names.filter(|&name| !counters.contains(name)).collect();
    let may_divide = !whole && variables.len() > 1 && process.prefix.is_empty();
    let sliced = may_divide.then(|| divide(tokens, process, &variables));
    sliced.flatten().unwrap_or_else(|| {
        let pieces = vec![Piece::Text(process.prefix), Piece::Tokens(process.tokens.clone())];
        vec![Slice { pieces, variables: variables.into_iter().collect(), at: process.tokens.start }]
    })
}

fn divide<'a>(
    tokens: &'a Tokens,
    process: &Process,
    variables: &IndexSet<&'a str>,
) -> Option<Vec<Slice<'a>>> {
    let Range { start, end } = process.tokens;
    let head =
        start..if tokens.get(start + 1) == "@" { tokens.after_group(start + 2, end) } else { start + 1 };
    let is_clocked = head.clone().any(|at| matches!(tokens.get(at), "posedge" | "negedge"));
    let mut parser = Parser { tokens, process, variables, is_clocked, blocking: FxHashSet::default() };
    let (mut body, after) = parser.statement(head.end, 0)?;
    (after == end).then_some(())?;

    let mut sets = UnionFind::new(variables.len());
    parser.join(&body, &mut sets);
    body.rename(&sets);
    let mut members = vec![Vec::new(); variables.len()];
    for &at in &process.targets {
        variables
            .get_index_of(tokens.name(at))
            .into_iter()
            .for_each(|variable| members[sets.find(variable)].push(at));
    }
    let (mut slices, mut length) = (Vec::new(), 0);
    for (slice, targets) in members.into_iter().enumerate().filter(|(_, targets)| !targets.is_empty()) {
        let mut pieces = vec![Piece::Tokens(head.clone())];
        body.write(slice, &mut pieces);
        length += pieces
            .iter()
            .map(|piece| if let Piece::Tokens(range) = piece { range.len() } else { 0 })
            .sum::<usize>();
        (length <= MAX_GROWTH * (end - start)).then_some(())?;
        let names: IndexSet<_> = targets.iter().map(|&at| tokens.name(at)).collect();
        slices.push(Slice { pieces, variables: names.into_iter().collect(), at: targets[0] });
    }
    (slices.len() > 1).then_some(slices)
}

struct Parser<'a> {
    tokens: &'a Tokens,
    process: &'a Process,
    variables: &'a IndexSet<&'a str>,
    is_clocked: bool,
    /// The variables whose new value the process itself can read.
    blocking: FxHashSet<usize>,
}

impl Parser<'_> {
    /// The statement at `at`, and the index after it.
    fn statement(&mut self, at: usize, depth: usize) -> Option<(Statement, usize)> {
        let (tokens, end) = (self.tokens, self.process.tokens.end);
        (at < end && depth < MAX_DEPTH).then_some(())?;
        let after_label = |at: usize| if tokens.get(at) == ":" { at + 2 } else { at };
        let after_head = |at: usize| tokens.after_group(at + 1, end);
        let (form, next) = match tokens.get(at) {
            ";" => (Form::Block(Vec::new()), at + 1),
            "begin" => {
                let (mut inner, mut next) = (Vec::new(), after_label(at + 1));
                while tokens.get(next) != "end" {
                    let statement;
                    (statement, next) = self.statement(next, depth + 1)?;
                    inner.push(statement);
                }
                (Form::Block(inner), after_label(next + 1))
            }
            "if" => {
                let (mut arms, mut head) = (Vec::new(), at..after_head(at));
                loop {
                    let (statement, next) = self.statement(head.end, depth + 1)?;
                    let is_last = head.len() == 1 || next >= end || tokens.get(next) != "else";
                    arms.push((head, statement));
                    if is_last {
                        break (Form::Choice { case: None, is_qualified: false, arms }, next);
                    }
                    head = next..if tokens.get(next + 1) == "if" { after_head(next + 1) } else { next + 1 };
                }
            }
            "case" | "casez" | "casex" | "unique" | "priority" if tokens.get(at + 1) != "if" => {
                let head = after_head(at + usize::from(tokens.get(at + 1) != "("));
                let subject = at..head + usize::from(tokens.get(head) == "inside");
                let is_qualified = tokens.get(at + 1) != "(";
                let (mut arms, mut next) = (Vec::new(), subject.end);
                while tokens.get(next) != "endcase" {
                    let is_bare = tokens.get(next) == "default" && tokens.get(next + 1) != ":";
                    let label = next..if is_bare { next + 1 } else { tokens.after(":", next..end) };
                    let statement;
                    (statement, next) = self.statement(label.end, depth + 1)?;
                    arms.push((label, statement));
                }
                (Form::Choice { case: Some(subject), is_qualified, arms }, next + 1)
            }
            "for" => {
                let (_, next) = self.statement(after_head(at), depth + 1)?;
                (Form::Plain(at..next), next)
            }
            "{" => self.assignment(at)?,
            _ if tokens.kind(at) == Kind::Name => self.assignment(at)?,
            _ => return None,
        };
        let mut writes: Vec<_> = match &form {
            Form::Plain(range) => self.written(range.clone()),
            Form::Block(inner) => inner.iter().flat_map(|inner| &inner.writes).copied().collect(),
            Form::Choice { arms, .. } => arms.iter().flat_map(|arm| &arm.1.writes).copied().collect(),
        };
        writes.sort_unstable();
        writes.dedup();
        Some((Statement { form, writes }, next))
    }

    /// None for what is no assignment, such as the call of a task or a declaration.
    fn assignment(&self, at: usize) -> Option<(Form, usize)> {
        let first = (at..self.process.tokens.end).find(|&at| self.tokens.get(at) != "{")?;
        self.process.targets.binary_search(&first).ok()?;
        let next = self.tokens.after(";", at..self.process.tokens.end);
        Some((Form::Plain(at..next), next))
    }

    fn written(&mut self, range: Range<usize>) -> Vec<usize> {
        let (tokens, targets) = (self.tokens, &self.process.targets);
        let within = |at| targets.partition_point(|&target| target < at);
        let mut written = Vec::new();
        for &at in &targets[within(range.start)..within(range.end)] {
            let Some(variable) = self.variables.get_index_of(tokens.name(at)) else { continue };
            let operator =
                (at + 1..range.end).find(|&at| tokens.get(at).ends_with('=') || tokens.get(at) == ";");
            let is_plain = operator == Some(tokens.after_selections(at + 1, range.end))
                || tokens.get(range.start) == "{";
            if !(self.is_clocked && is_plain && operator.is_some_and(|at| tokens.get(at) == "<=")) {
                self.blocking.insert(variable);
            }
            written.push(variable);
        }
        written
    }

    /// Joins the variables that must share a slice.
    fn join(&self, statement: &Statement, sets: &mut UnionFind<usize>) {
        let Some(&first) = statement.writes.first() else { return };
        let early = |range: &Range<usize>| {
            let named = self.tokens.names(range.clone()).filter_map(|name| self.variables.get_index_of(name));
            named.filter(|variable| self.blocking.contains(variable)).collect::<Vec<_>>()
        };
        let read = match &statement.form {
            Form::Plain(range) => [early(range), vec![first]].concat(),
            Form::Block(inner) => return inner.iter().for_each(|inner| self.join(inner, sets)),
            Form::Choice { case, arms, .. } => {
                arms.iter().for_each(|(_, inner)| self.join(inner, sets));
                case.iter().chain(arms.iter().map(|arm| &arm.0)).flat_map(early).collect()
            }
        };
        for &variable in read.iter().chain(statement.writes.iter().filter(|_| !read.is_empty())) {
            sets.union(first, variable);
        }
    }
}

impl Statement {
    /// Puts each variable's slice in its place.
    fn rename(&mut self, sets: &UnionFind<usize>) {
        self.writes.iter_mut().for_each(|variable| *variable = sets.find(*variable));
        self.writes.sort_unstable();
        match &mut self.form {
            Form::Plain(_) => {}
            Form::Block(inner) => inner.iter_mut().for_each(|inner| inner.rename(sets)),
            Form::Choice { arms, .. } => arms.iter_mut().for_each(|(_, inner)| inner.rename(sets)),
        }
    }

    fn has(&self, slice: usize) -> bool {
        self.writes.binary_search(&slice).is_ok()
    }

    /// Adds its share of `slice`, between `begin` and `end`.
    fn write(&self, slice: usize, pieces: &mut Vec<Piece>) {
        pieces.push(Piece::Text(" begin"));
        self.write_inside(slice, pieces);
        pieces.push(Piece::Text("\nend"));
    }

    fn write_inside(&self, slice: usize, pieces: &mut Vec<Piece>) {
        let line = |range: &Range<usize>| [Piece::Text("\n"), Piece::Tokens(range.clone())];
        match &self.form {
            _ if !self.has(slice) => {}
            Form::Plain(range) => pieces.extend(line(range)),
            Form::Block(inner) => inner.iter().for_each(|inner| inner.write_inside(slice, pieces)),
            Form::Choice { case, is_qualified, arms } => {
                // An empty arm still outranks those after it. In a `case` it also outranks a `default` before it.
                let last = arms.iter().rposition(|(_, inner)| inner.has(slice)).unwrap_or_default();
                let has_default = arms.iter().any(|(label, inner)| label.len() <= 2 && inner.has(slice));
                pieces.extend(case.iter().flat_map(line));
                for (words, inner) in &arms
                    [..if *is_qualified || case.is_some() && has_default { arms.len() } else { last + 1 }]
                {
                    pieces.extend(line(words));
                    inner.write(slice, pieces);
                }
                pieces.extend(case.is_some().then_some(Piece::Text("\nendcase")));
            }
        }
    }
}
