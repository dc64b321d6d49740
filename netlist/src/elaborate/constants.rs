//! The constants, types and functions of one scope, and the packages that they come from.

use rustc_hash::FxHashMap;

use super::eval::Outcome;
use super::expand::Expansion;
use super::scope::{Constant, Scope, ScopeId, Scopes, Symbol};
use crate::syntax::ast::{self, Declaration, Expr, Item, Type, UserType};
use crate::syntax::value::{Size, Value};

/// How deep packages may use other packages.
const MAX_PACKAGE_DEPTH: usize = 64;

/// A name whose meaning may depend on others.
enum Pending<'a> {
    Parameter(&'a Declaration),
    Type(&'a Declaration),
    /// A member of an enum, and the one before it.
    Member(&'a Declaration, Option<&'a Declaration>),
}

impl<'a> Expansion<'a> {
    /// Brings in all that the module can see outside itself.
    pub(super) fn surround(&mut self) {
        let library = self.library;
        if let Some(loose) = library.packages.loose(&library.sources, library.source_of(self.module)) {
            let scope = self.shared_scope(String::new());
            self.scopes.scopes[Scopes::ROOT].parent = Some(scope);
            self.share(scope, loose, 0);
        }
        self.load_packages(self.syntax, 0);
    }

    fn load_packages(&mut self, user: &'a ast::Module, depth: usize) {
        let library = self.library;
        for name in user.packages.iter().filter(|_| depth < MAX_PACKAGE_DEPTH) {
            if !self.scopes.packages.contains_key(name)
                && let Some(package) = library.packages.named(&library.sources, name)
            {
                let scope = self.shared_scope(format!("{name}."));
                self.scopes.packages.insert(name.clone(), scope);
                self.share(scope, package, depth + 1);
            }
        }
    }

    fn shared_scope(&mut self, prefix: String) -> ScopeId {
        self.scopes.scopes.push(Scope { prefix, is_shared: true, ..Scope::default() });
        self.scopes.scopes.len() - 1
    }

    fn share(&mut self, scope: ScopeId, shared: &'a ast::Module, depth: usize) {
        self.load_packages(shared, depth);
        self.define_constants(scope, &shared.items, &FxHashMap::default());
        self.has_gaps |= shared.items.iter().any(|item| matches!(item, Item::Unsupported { .. }));
    }

    /// `given` has the values that an instance gives to parameters.
    pub(super) fn define_constants(
        &mut self,
        scope: ScopeId,
        items: &'a [Item],
        given: &FxHashMap<&str, &Value>,
    ) {
        let mut pending = Vec::new();
        for item in items {
            match item {
                Item::Function(function) => {
                    self.define(scope, &function.result.name, Symbol::Function(function))
                }
                Item::Import { package, name } => match self.scopes.packages.get(package) {
                    Some(&from) => self.scopes.scopes[scope].imports.push((from, name.as_deref())),
                    None => self.has_gaps = true,
                },
                Item::Parameter { declaration, .. } => {
                    add_members(&declaration.kind, &mut pending);
                    pending.push(Pending::Parameter(declaration));
                }
                Item::Typedef(declaration) => {
                    add_members(&declaration.kind, &mut pending);
                    self.scopes.scopes[scope].typedefs.insert(&declaration.name, declaration);
                    pending.push(Pending::Type(declaration));
                }
                Item::Net(declaration) => add_members(&declaration.kind, &mut pending),
                _ => {}
            }
        }
        // A parameter may use one that is declared after it.
        let mut before = usize::MAX;
        while pending.len() < before {
            before = pending.len();
            pending.retain(|name| {
                let (declaration, symbol) = self.meaning(scope, name, given);
                let failed = matches!(symbol, Symbol::Constant(Err(_)) | Symbol::Type(Err(_)));
                self.define(scope, &declaration.name, symbol);
                failed
            });
        }
    }

    fn meaning(
        &self,
        scope: ScopeId,
        name: &Pending<'a>,
        given: &FxHashMap<&str, &Value>,
    ) -> (&'a Declaration, Symbol<'a>) {
        match *name {
            Pending::Type(declaration) => {
                (declaration, Symbol::Type(self.evaluator(scope).shape(declaration)))
            }
            Pending::Parameter(declaration) => {
                let given = given.get(declaration.name.as_str()).map(|&value| Expr::from(value.clone()));
                (declaration, Symbol::Constant(self.constant(scope, declaration, given)))
            }
            Pending::Member(member, previous) => {
                let one = || Box::new(Expr::Literal(Value::integer(1)));
                let next = |previous: &Declaration| {
                    Expr::Binary("+", Expr::Name(previous.name.clone()).into(), one())
                };
                let counted = member.value.is_none().then(|| previous.map_or(Expr::Fill(false), next));
                (member, Symbol::Constant(self.constant(scope, member, counted)))
            }
        }
    }

    fn constant(&self, scope: ScopeId, declaration: &Declaration, given: Option<Expr>) -> Outcome<Constant> {
        let evaluator = self.evaluator(scope);
        let expr = given.as_ref().or(declaration.value.as_ref().map(|value| &value.expr));
        let expr = expr.ok_or_else(|| format!("{} has no value", declaration.name))?;
        let kind = &declaration.kind;
        if kind.real {
            return Ok(Value::real(evaluator.value(expr)?.to_f64()).into());
        }
        if kind.packed.is_empty() && declaration.unpacked.is_empty() && !kind.foreign {
            let value = match evaluator.size(expr)? {
                size if kind.signed => self.value_of(scope, expr, Some(Size { signed: true, ..size }))?,
                _ => self.value_of(scope, expr, None)?,
            };
            return Ok(value.into());
        }
        let shape = evaluator.constant_shape(declaration)?;
        if shape.unpacked > 0 {
            return Err(format!("{} is an array", declaration.name));
        }
        Ok(Constant { value: self.value_of(scope, expr, Some(shape.size()))?, shape })
    }

    /// What `expr` gives to a parameter, which has `size` or else takes that of its value.
    pub(super) fn value_of(&self, scope: ScopeId, expr: &Expr, size: Option<Size>) -> Outcome<Value> {
        let evaluator = self.evaluator(scope);
        let known = size.map_or_else(|| evaluator.value(expr), |size| evaluator.assigned(expr, size));
        known.or_else(|cause| evaluator.moved(expr, size).ok_or(cause))
    }
}

/// Adds the members of each enum that `kind` spells out.
fn add_members<'a>(kind: &'a Type, pending: &mut Vec<Pending<'a>>) {
    match kind.user.as_deref() {
        Some(UserType::Enum(members)) => {
            let previous = [None].into_iter().chain(members.iter().map(Some));
            pending.extend(
                members.iter().zip(previous).map(|(member, previous)| Pending::Member(member, previous)),
            );
        }
        Some(UserType::Struct(fields) | UserType::Union(fields)) => {
            fields.iter().for_each(|field| add_members(&field.kind, pending));
        }
        _ => {}
    }
}
