//! Runs `sv-parser`, and at once boils its tree down to the few kinds of node that Kerf reads.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use sv_parser::{NodeEvent, RefNode};

use super::excerpt::Excerpt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tag {
    Root,
    /// A name in a port list that declares nothing.
    PortName,
    /// A port, net, variable or function argument declaration, with one `Declared` for each name.
    Declaration,
    Parameters,
    Declared,
    Packed,
    Unpacked,
    /// A data type that is not a plain vector.
    ForeignType,
    Assigns,
    Assignment,
    Target,
    Expression,
    Always,
    Initial,
    Defparam,
    Instances,
    Instance,
    Override,
    Connection,
    Function,
    GenerateFor,
    GenerateIf,
    Case,
    Arm,
    GenerateBlock,
    /// One item of a module, of whatever kind.
    Item,
    Statement,
    If,
    Loop,
    Sequence,
}

#[derive(Debug)]
pub(super) struct Node {
    pub tag: Tag,
    pub tokens: Range<usize>,
    pub children: Vec<Node>,
}

impl Node {
    pub fn all(&self, tag: Tag) -> impl Iterator<Item = &Node> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    pub fn first(&self, tag: Tag) -> Option<&Node> {
        self.all(tag).next()
    }

    /// The outermost nodes with `tag`, at any depth below this one.
    pub fn below(&self, tag: Tag) -> Vec<&Node> {
        let mut found = Vec::new();
        self.gather(tag, &mut found);
        found
    }

    fn gather<'a>(&'a self, tag: Tag, found: &mut Vec<&'a Node>) {
        for child in &self.children {
            if child.tag == tag { found.push(child) } else { child.gather(tag, found) }
        }
    }
}

fn tag(node: &RefNode) -> Option<Tag> {
    use RefNode as N;
    Some(match node {
        N::Port(_) => Tag::PortName,
        N::AnsiPortDeclaration(_)
        | N::PortDeclaration(_)
        | N::NetDeclaration(_)
        | N::DataDeclarationVariable(_)
        | N::TfPortItem(_)
        | N::TfPortDeclaration(_) => Tag::Declaration,
        N::ParameterDeclarationParam(_)
        | N::LocalParameterDeclarationParam(_)
        | N::ParameterPortDeclarationParamList(_)
        | N::ParameterPortListAssignment(_) => Tag::Parameters,
        N::PortIdentifier(_)
        | N::NetIdentifier(_)
        | N::VariableIdentifier(_)
        | N::ParameterIdentifier(_)
        | N::FunctionIdentifier(_)
        | N::GenvarIdentifier(_) => Tag::Declared,
        N::PackedDimension(_) => Tag::Packed,
        N::UnpackedDimension(_) | N::VariableDimension(_) => Tag::Unpacked,
        N::DataTypeStructUnion(_)
        | N::DataTypeEnum(_)
        | N::DataTypeType(_)
        | N::ClassType(_)
        | N::NetTypeIdentifier(_)
        | N::InterfaceIdentifier(_) => Tag::ForeignType,
        N::ContinuousAssign(_) => Tag::Assigns,
        N::NetAssignment(_)
        | N::VariableAssignment(_)
        | N::BlockingAssignment(_)
        | N::NonblockingAssignment(_)
        | N::ForVariableDeclaration(_)
        | N::ForStepAssignment(_)
        | N::GenvarInitialization(_)
        | N::GenvarIteration(_) => Tag::Assignment,
        N::NetLvalue(_) | N::VariableLvalue(_) | N::HierarchicalParameterIdentifier(_) => Tag::Target,
        N::Expression(_)
        | N::ConstantExpression(_)
        | N::ParamExpression(_)
        | N::ConstantParamExpression(_)
        | N::ConstantMintypmaxExpression(_)
        | N::Delay3(_)
        | N::DelayControl(_) => Tag::Expression,
        N::AlwaysConstruct(_) => Tag::Always,
        N::InitialConstruct(_) => Tag::Initial,
        N::DefparamAssignment(_) => Tag::Defparam,
        N::ModuleInstantiation(_) => Tag::Instances,
        N::HierarchicalInstance(_) => Tag::Instance,
        N::NamedParameterAssignment(_) | N::OrderedParameterAssignment(_) => Tag::Override,
        N::NamedPortConnection(_) | N::OrderedPortConnection(_) => Tag::Connection,
        N::FunctionDeclaration(_) => Tag::Function,
        N::LoopGenerateConstruct(_) => Tag::GenerateFor,
        N::IfGenerateConstruct(_) => Tag::GenerateIf,
        N::CaseGenerateConstruct(_) | N::CaseStatementNormal(_) => Tag::Case,
        N::CaseGenerateItem(_) | N::CaseItem(_) => Tag::Arm,
        N::GenerateBlock(_) => Tag::GenerateBlock,
        N::ModuleOrGenerateItem(_) | N::InterfaceOrGenerateItem(_) | N::CheckerOrGenerateItem(_) => Tag::Item,
        N::StatementOrNull(_) | N::FunctionStatementOrNull(_) => Tag::Statement,
        N::ConditionalStatement(_) => Tag::If,
        N::LoopStatementFor(_) | N::LoopStatementWhile(_) => Tag::Loop,
        N::SeqBlock(_) => Tag::Sequence,
        _ => return None,
    })
}

/// Parses `excerpt` as one module. The error is the token at which the parser gave up.
pub(super) fn parse(excerpt: &Excerpt) -> Result<Node, usize> {
    let (text, word_at) = (&excerpt.text, |offset| excerpt.tokens_at(offset));
    // A fuzzer would spend all its time in `sv-parser`.
    if cfg!(fuzzing) {
        return Err(word_at(0).start);
    }
    let parsed = sv_parser::parse_sv_str(text, "", &HashMap::new(), &[] as &[&Path], true, false);
    let (tree, _) = parsed.map_err(|error| match error {
        sv_parser::Error::Parse(Some((_, at))) | sv_parser::Error::Preprocess(Some((_, at))) => {
            word_at(at).start
        }
        _ => word_at(text.len()).start,
    })?;

    let mut open = vec![Node { tag: Tag::Root, tokens: 0..0, children: Vec::new() }];
    // The depth inside a node whose insides are of no interest, and inside white space.
    let (mut sealed, mut blank) = (0, 0);
    for event in tree.into_iter().event() {
        match event {
            NodeEvent::Enter(RefNode::WhiteSpace(_)) => blank += 1,
            NodeEvent::Leave(RefNode::WhiteSpace(_)) => blank -= 1,
            NodeEvent::Enter(RefNode::Locate(leaf)) if blank == 0 => {
                // The preprocessor repeats the white space after a string, so the parser's offsets are its own.
                let offset = tree.get_origin(leaf).map(|origin| origin.1);
                if let Some((node, offset)) = open.last_mut().zip(offset) {
                    node.tokens = cover(&node.tokens, word_at(offset));
                }
            }
            NodeEvent::Enter(node) => match tag(&node) {
                Some(_) if sealed > 0 => sealed += 1,
                Some(tag) => {
                    open.push(Node { tag, tokens: 0..0, children: Vec::new() });
                    let is_leaf = matches!(
                        tag,
                        Tag::Expression
                            | Tag::Target
                            | Tag::Packed
                            | Tag::Unpacked
                            | Tag::ForeignType
                            | Tag::PortName
                    );
                    sealed = usize::from(is_leaf);
                }
                None => {}
            },
            NodeEvent::Leave(node) if tag(&node).is_some() => {
                sealed = sealed.saturating_sub(1);
                if sealed == 0
                    && let Some(child) = open.pop()
                    && let Some(parent) = open.last_mut()
                {
                    parent.tokens = cover(&parent.tokens, &child.tokens);
                    parent.children.push(child);
                }
            }
            NodeEvent::Leave(_) => {}
        }
    }
    Ok(open.swap_remove(0))
}

fn cover(first: &Range<usize>, then: &Range<usize>) -> Range<usize> {
    match (first.is_empty(), then.is_empty()) {
        (true, _) => then.clone(),
        (_, true) => first.clone(),
        _ => first.start.min(then.start)..first.end.max(then.end),
    }
}
