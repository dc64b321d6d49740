//! Lowers procedural code: what an `always` or `initial` writes, and the bodies of functions.

use rustc_hash::FxHashSet;

use super::ast::{Expr, Function, Item, Process, Statement};
use super::declaration::{declarations, number, spanned};
use super::expr::{compound_operator, expression};
use super::tree::{Node, Tag};
use crate::token::{Kind, Tokens};

/// The tokens that name what `node` assigns to.
pub(super) fn targets(tokens: &Tokens, node: &Node) -> Vec<usize> {
    let mut found = Vec::new();
    let mut starts: Vec<_> = node.below(Tag::Target).iter().map(|target| target.tokens.clone()).collect();
    // `count++` is an expression to the parser, and has no target of its own.
    let steps = node.tokens.clone().filter(|&at| matches!(tokens.get(at), "++" | "--"));
    starts
        .extend(steps.map(|at| if tokens.kind(at + 1) == Kind::Name { at + 1..at + 2 } else { at - 1..at }));
    // `$readmemh(file, memory)` writes its second argument.
    let loads = node.tokens.clone().filter(|&at| tokens.get(at).starts_with("$readmem"));
    starts.extend(loads.filter_map(|at| {
        tokens.split(at + 2..tokens.after_group(at + 1, node.tokens.end) - 1).into_iter().nth(1)
    }));
    for target in starts {
        let mut at = target.start;
        while at < target.end {
            if tokens.is_local_name(at) {
                found.push(at);
            }
            at = if tokens.get(at) == "[" { tokens.after_group(at, target.end) } else { at + 1 };
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}

/// The assignments of a process that holds nothing else, and waits for nothing but `#0` between them.
fn plain_assignments<'a>(tokens: &Tokens, node: &'a Node) -> Option<Vec<&'a Node>> {
    let mut found = Vec::new();
    for child in &node.children {
        match child.tag {
            Tag::Assignment if child.children.len() == 2 => found.push(child),
            Tag::Statement | Tag::Sequence if !child.children.is_empty() && !calls_task(tokens, child) => {
                found.extend(plain_assignments(tokens, child)?);
            }
            Tag::Expression if node.tag == Tag::Always => {}
            Tag::Expression
                if tokens.get(child.tokens.start) == "#" && tokens.get(child.tokens.start + 1) == "0" => {}
            _ => return None,
        }
    }
    Some(found)
}

fn calls_task(tokens: &Tokens, statement: &Node) -> bool {
    statement.tag == Tag::Statement
        && statement.below(Tag::Assignment).is_empty()
        && tokens.get(statement.tokens.start) != ";"
}

/// An `always`. One that only copies a value whenever it changes is the `assign` that it stands for, unless
/// `is_shared` says that something else writes the same variable.
pub(super) fn always(tokens: &Tokens, node: &Node, is_shared: impl Fn(&str) -> bool) -> Item {
    let start = node.tokens.start;
    let is_level = (tokens.get(start) == "always_comb" || tokens.get(start + 1) == "@")
        && !node.tokens.clone().any(|at| matches!(tokens.get(at), "posedge" | "negedge" | "edge" | "#"));
    if is_level
        && let Some([only]) = plain_assignments(tokens, node).as_deref()
        && let [target, value] = &only.children[..]
        && target.tokens.len() == 1
        && matches!(tokens.get(target.tokens.end), "=" | "<=")
        && !is_shared(tokens.name(target.tokens.start))
    {
        return Item::Assign {
            target: spanned(tokens, target.tokens.clone()),
            value: spanned(tokens, value.tokens.clone()),
        };
    }
    Item::Process(Process { prefix: "", tokens: node.tokens.clone(), targets: targets(tokens, node) })
}

/// An `initial`. A list of power-on values is taken apart, so that each can follow its register.
pub(super) fn initial(tokens: &Tokens, node: &Node) -> Vec<Item> {
    let process = |prefix, part: &Node, end| {
        Item::Process(Process { prefix, tokens: part.tokens.start..end, targets: targets(tokens, part) })
    };
    let written: FxHashSet<_> = targets(tokens, node).into_iter().map(|at| tokens.name(at)).collect();
    let is_independent =
        |part: &&Node| tokens.names(part.children[1].tokens.clone()).all(|name| !written.contains(name));
    match plain_assignments(tokens, node).filter(|parts| parts.iter().all(is_independent)) {
        Some(parts) => parts.into_iter().map(|part| process("initial ", part, part.tokens.end + 1)).collect(),
        None => vec![process("", node, node.tokens.end)],
    }
}

pub(super) fn function(tokens: &Tokens, node: &Node) -> Option<Function> {
    let mut result = declarations(tokens, node, None).into_iter().next()?;
    result.value = None;
    let (mut arguments, mut locals) = (Vec::new(), Vec::new());
    let body_start = tokens.after(";", node.tokens.clone());
    for declaration in node.below(Tag::Declaration) {
        let in_header = declaration.tokens.start < body_start;
        let found = declarations(tokens, declaration, arguments.last().filter(|_| in_header));
        let is_argument = in_header || found.iter().any(|name| name.direction.is_some());
        if is_argument { &mut arguments } else { &mut locals }.extend(found);
    }
    let counters = node.below(Tag::Assignment).into_iter().filter(|part| part.first(Tag::Declared).is_some());
    locals.extend(counters.flat_map(|counter| declarations(tokens, counter, None)));
    let body = Statement::Block(node.all(Tag::Statement).map(|part| statement(tokens, part)).collect());
    Some(Function {
        result,
        arguments,
        locals,
        body,
        tokens: node.tokens.clone(),
        targets: targets(tokens, node),
    })
}

/// `a = b`, `a += b` or `a++`, with or without a type before it.
pub(super) fn assignment(tokens: &Tokens, node: &Node) -> Statement {
    let mut range = node.tokens.clone();
    range.start = node.first(Tag::Declared).map_or(range.start, |name| name.tokens.start);
    let step = |sign: &str, target| {
        let target = expression(tokens, target);
        let operator = if sign == "++" { "+" } else { "-" };
        Statement::Assign(target.clone(), Expr::Binary(operator, Box::new(target), Box::new(number(1))))
    };
    if let sign @ ("++" | "--") = tokens.get(node.tokens.start) {
        return step(sign, node.tokens.start + 1..range.end);
    }
    let mut at = range.start;
    while at < range.end {
        let word = tokens.get(at);
        let sides = || (expression(tokens, range.start..at), expression(tokens, at + 1..range.end));
        if word == "=" {
            let (target, value) = sides();
            return Statement::Assign(target, value);
        } else if let Some(operator) = compound_operator(word) {
            let (target, value) = sides();
            return Statement::Assign(
                target.clone(),
                Expr::Binary(operator, Box::new(target), Box::new(value)),
            );
        } else if matches!(word, "++" | "--") {
            return step(word, range.start..at);
        }
        at = tokens.after_group(at, range.end);
    }
    Statement::Opaque
}

/// The arms of an `if` or a `case`, each with its condition. `body` is the tag of an arm's body.
pub(super) fn arms<'a>(tokens: &Tokens, node: &'a Node, body: Tag) -> Vec<(Expr, &'a Node)> {
    let lower = |part: &Node| expression(tokens, part.tokens.clone());
    if node.tag != Tag::Case {
        let conditions = node.all(Tag::Expression).map(lower).chain([number(1)]);
        return conditions.zip(node.all(body)).collect();
    }
    let subject = node.first(Tag::Expression).map_or(Expr::Opaque, lower);
    let mut arms: Vec<_> = node.all(Tag::Arm).collect();
    arms.sort_by_key(|arm| arm.first(Tag::Expression).is_none());
    let condition = |arm: &Node| {
        let equal = |label| Expr::Binary("==", Box::new(subject.clone()), Box::new(lower(label)));
        let any =
            arm.all(Tag::Expression).map(equal).reduce(|a, b| Expr::Binary("||", Box::new(a), Box::new(b)));
        any.unwrap_or_else(|| number(1))
    };
    arms.into_iter().filter_map(|arm| Some((condition(arm), arm.first(body)?))).collect()
}

fn statement(tokens: &Tokens, node: &Node) -> Statement {
    let Some(inner) = node.children.first() else {
        let is_step = node.tokens.clone().any(|at| matches!(tokens.get(at), "++" | "--"));
        return match tokens.get(node.tokens.start) {
            ";" => Statement::Block(Vec::new()),
            _ if is_step => assignment(tokens, node),
            _ => Statement::Opaque,
        };
    };
    let all = |node: &Node| node.all(Tag::Statement).map(|part| statement(tokens, part)).collect::<Vec<_>>();
    match inner.tag {
        Tag::Expression if tokens.get(node.tokens.start) == "return" => {
            Statement::Return(expression(tokens, inner.tokens.clone()))
        }
        Tag::Assignment => assignment(tokens, inner),
        Tag::Target => assignment(tokens, node),
        Tag::Sequence => Statement::Block(all(inner)),
        Tag::If | Tag::Case => {
            let arms = arms(tokens, inner, Tag::Statement).into_iter();
            Statement::Choose(arms.map(|(condition, body)| (condition, statement(tokens, body))).collect())
        }
        Tag::Loop => {
            let Some(condition) = inner.first(Tag::Expression) else { return Statement::Opaque };
            let (mut before, mut body) = (Vec::new(), all(inner));
            for part in inner.all(Tag::Assignment) {
                if part.tokens.start < condition.tokens.start { &mut before } else { &mut body }
                    .push(assignment(tokens, part));
            }
            before.push(Statement::While(
                expression(tokens, condition.tokens.clone()),
                Box::new(Statement::Block(body)),
            ));
            Statement::Block(before)
        }
        _ => Statement::Opaque,
    }
}
