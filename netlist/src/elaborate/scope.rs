//! The names that one instance of a module declares, in its own scope and in its generate blocks.

use rustc_hash::FxHashMap;

use crate::syntax::ast::{Declaration, Function};
use crate::syntax::shape::{Bounds, Shape};
use crate::syntax::value::Value;

pub(crate) type ScopeId = usize;

#[derive(Clone, Debug)]
pub(crate) struct Constant {
    pub value: Value,
    pub shape: Shape,
}

impl From<Value> for Constant {
    fn from(value: Value) -> Self {
        Self { shape: Shape::vector(value.size()), value }
    }
}

#[derive(Debug)]
pub(crate) enum Symbol<'a> {
    /// A parameter or genvar, or the reason why it has no value, which matters only if it is used.
    Constant(Result<Constant, String>),
    /// An index into [`Scopes::nets`].
    Net(usize),
    Function(&'a Function),
    Type(Result<Shape, String>),
    /// A generate block. One pass of a loop is named `label[index]`.
    Block(ScopeId),
    /// The label of a generate loop.
    Loop,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Element {
    pub bounds: Bounds,
    pub index: i64,
}

#[derive(Debug, Default)]
pub(crate) struct Scope<'a> {
    pub parent: Option<ScopeId>,
    /// The path from the module, with a dot at its end, such as `stage[2].`.
    pub prefix: String,
    /// Whether a generate block on that path has no label, so that each simulator names it in its own way.
    pub unlabelled: bool,
    /// Its source, if this is a package, or the part of a file outside its modules.
    pub source: Option<usize>,
    /// Which one of an array of instances this scope holds, if it is for that alone.
    pub element: Option<Element>,
    pub names: FxHashMap<String, Symbol<'a>>,
    pub typedefs: FxHashMap<&'a str, &'a Declaration>,
    /// Packages, each with the one name that is taken from it, or none for all.
    pub imports: Vec<(ScopeId, Option<&'a str>)>,
}

#[derive(Debug)]
pub(crate) struct DeclaredNet<'a> {
    pub scope: ScopeId,
    pub name: &'a str,
    pub at: usize,
    /// Every declaration of it: a port can have two, and an implicit net has none.
    pub declarations: Vec<&'a Declaration>,
    pub shape: Result<Shape, String>,
}

#[derive(Debug)]
pub(crate) struct Scopes<'a> {
    pub scopes: Vec<Scope<'a>>,
    pub nets: Vec<DeclaredNet<'a>>,
    pub packages: FxHashMap<String, ScopeId>,
}

impl<'a> Scopes<'a> {
    /// The module's own scope.
    pub const ROOT: ScopeId = 0;

    pub fn new() -> Self {
        Self { scopes: vec![Scope::default()], nets: Vec::new(), packages: FxHashMap::default() }
    }

    /// What `name` means in `scope`, and the scope that declares it.
    pub fn lookup(&self, scope: ScopeId, name: &str) -> Option<(ScopeId, &Symbol<'a>)> {
        let mut outward = std::iter::successors(Some(scope), |&inner| self.scopes[inner].parent);
        let own = |scope: ScopeId, name: &str| Some((scope, self.scopes[scope].names.get(name)?));
        let imported = |scope: ScopeId| {
            let imports = || self.scopes[scope].imports.iter();
            let by_name = imports().filter(|import| import.1 == Some(name));
            by_name
                .chain(imports().filter(|import| import.1.is_none()))
                .find_map(|import| own(import.0, name))
        };
        outward.find_map(|scope| own(scope, name).or_else(|| imported(scope))).or_else(|| {
            let (package, name) = name.split_once("::")?;
            own(*self.packages.get(package)?, name)
        })
    }
}
