//! As much of a module as elaboration needs. Positions are indices of the file's tokens.

use std::ops::Range;
use std::sync::Arc;

use kerf_verilog::Direction;

use super::value::Value;

#[derive(Clone, Debug)]
pub(crate) enum Expr {
    Literal(Value),
    /// `'0` or `'1`: as wide as its context.
    Fill(bool),
    /// A literal with `x` or `z` in it.
    Unknown {
        value: Value,
        is_sized: bool,
    },
    /// A plain name, or `package::name`.
    Name(String),
    Member(Box<Expr>, String),
    Index(Box<Expr>, Box<Expr>),
    Slice(Box<Expr>, Slice, Box<Expr>, Box<Expr>),
    Unary(&'static str, Box<Expr>),
    Binary(&'static str, Box<Expr>, Box<Expr>),
    Choice(Box<Expr>, Box<Expr>, Box<Expr>),
    Concat(Vec<Expr>),
    Repeat(Box<Expr>, Box<Expr>),
    Call(String, Vec<Expr>),
    /// `width'(value)`, `type'(value)` or `type'{...}`.
    Cast(Box<Expr>, Box<Expr>),
    /// `'{...}`: each value with its key, if it has one. `'{n{...}}` is one concatenation, whose key is the repetition.
    Pattern(Vec<(Option<Expr>, Expr)>),
    /// A type that is more than a name.
    Type(Box<Type>),
    /// Valid Verilog that Kerf does not evaluate, such as a streaming concatenation.
    Opaque,
}

/// `a inside {b, [c:d]}` is a call of this with `a`, `b`, and a call with no name of `c` and `d`.
pub(crate) const INSIDE: &str = "$ inside";

#[derive(Clone, Copy, Debug)]
pub(crate) enum Slice {
    /// `[left:right]`
    Between,
    /// `[base +: width]`
    Up,
    /// `[base -: width]`
    Down,
}

/// An expression with the tokens that it was written as.
#[derive(Clone, Debug)]
pub(crate) struct Spanned {
    pub expr: Expr,
    pub tokens: Range<usize>,
}

/// `[left:right]`; `[n]` is stored as `[0:n-1]`.
pub(crate) type Dimension = (Expr, Expr);

#[derive(Clone, Debug, Default)]
pub(crate) struct Type {
    pub packed: Vec<Dimension>,
    pub signed: bool,
    pub real: bool,
    pub is_two_state: bool,
    /// Whether it is a net such as `wor` or `tri1`, whose value is more than that of one driver.
    pub is_resolved: bool,
    /// Whether it is `string`.
    pub is_text: bool,
    /// Whether it is `type`, which a parameter may have.
    pub is_type: bool,
    /// Whether this is more than a plain vector. Kerf can then lay it out as bits only if it has `user`.
    pub foreign: bool,
    /// The type of each element of `packed`.
    pub user: Option<Arc<UserType>>,
}

#[derive(Debug)]
pub(crate) enum UserType {
    Named(String),
    /// Each member has the enum's base type.
    Enum(Vec<Declaration>),
    Record {
        fields: Vec<Declaration>,
        is_union: bool,
        is_packed: bool,
        signed: bool,
    },
}

/// One name of a port, net, variable or parameter declaration.
#[derive(Clone, Debug)]
pub(crate) struct Declaration {
    pub name: String,
    pub at: usize,
    /// The first token of the whole declaration, where its attributes stand.
    pub start: usize,
    pub direction: Option<Direction>,
    pub kind: Type,
    pub unpacked: Vec<Dimension>,
    pub value: Option<Spanned>,
}

#[derive(Clone, Debug)]
pub(crate) enum Statement {
    Block(Vec<Statement>),
    Assign(Expr, Expr),
    /// The first statement whose condition holds. `if` and `case` both become this.
    Choose(Vec<(Expr, Statement)>),
    While(Expr, Box<Statement>),
    Return(Expr),
    Opaque,
}

#[derive(Debug)]
pub(crate) struct Function {
    pub result: Declaration,
    pub arguments: Vec<Declaration>,
    pub locals: Vec<Declaration>,
    pub body: Statement,
    pub tokens: Range<usize>,
    /// The tokens that name what it writes.
    pub targets: Vec<usize>,
}

/// A connection or a parameter override: by name or by position, and with or without a value.
#[derive(Debug)]
pub(crate) struct Argument {
    pub name: Option<String>,
    pub at: usize,
    pub value: Option<Spanned>,
}

#[derive(Debug)]
pub(crate) struct Instance {
    /// The token that names the module.
    pub module: usize,
    pub name: String,
    pub at: usize,
    pub parameters: Vec<Argument>,
    pub connections: Vec<Argument>,
    /// `.*`
    pub wildcard: bool,
    /// The bounds of an array of instances.
    pub dimensions: Vec<Dimension>,
}

/// A logic gate.
#[derive(Debug)]
pub(crate) struct Gate {
    /// The reduction operator that does the same to its inputs.
    pub operator: &'static str,
    pub output: Spanned,
    /// As a concatenation, whose tokens lack the braces.
    pub inputs: Spanned,
}

/// An `always` or `initial`.
#[derive(Debug)]
pub(crate) struct Process {
    /// A keyword to write before `tokens`, for a statement taken out of a longer `initial`.
    pub prefix: &'static str,
    pub tokens: Range<usize>,
    /// The tokens that name what it writes.
    pub targets: Vec<usize>,
}

#[derive(Debug)]
pub(crate) struct GenerateBlock {
    pub label: Option<String>,
    pub items: Vec<Item>,
}

#[derive(Debug)]
pub(crate) enum Item {
    Parameter {
        declaration: Declaration,
        overridable: bool,
    },
    Net(Declaration),
    Typedef(Declaration),
    /// One name of a package, or all of them.
    Import {
        package: String,
        name: Option<String>,
    },
    Function(Function),
    Assign {
        target: Spanned,
        value: Spanned,
    },
    Gate(Gate),
    Process(Process),
    Instance(Instance),
    Defparam {
        target: Spanned,
        value: Spanned,
    },
    For {
        at: usize,
        variable: String,
        start: Expr,
        condition: Expr,
        step: Statement,
        body: GenerateBlock,
    },
    /// The first block whose condition holds. `if` and `case` both become this.
    Choose {
        at: usize,
        arms: Vec<(Expr, GenerateBlock)>,
    },
    /// Tokens that the parser was spared.
    Skipped(Range<usize>),
    /// Something that keeps the module from being opened.
    Unsupported {
        at: usize,
        what: &'static str,
    },
}

impl Item {
    /// One of its first tokens, if it is logic or an instance.
    pub fn start(&self) -> Option<usize> {
        match self {
            Self::Assign { value, .. } => Some(value.tokens.start),
            Self::Gate(gate) => Some(gate.output.tokens.start),
            Self::Process(process) => Some(process.tokens.start),
            Self::Instance(instance) => Some(instance.at),
            _ => None,
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Module {
    pub ports: Vec<String>,
    /// The packages that it names.
    pub packages: Vec<String>,
    pub items: Vec<Item>,
}
