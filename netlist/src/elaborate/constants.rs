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
            let scope = self.shared_scope(String::new(), library.source_of(self.module));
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
                let scope = self.shared_scope(format!("{name}."), library.packages.source_of(name));
                self.scopes.packages.insert(name.clone(), scope);
                self.share(scope, package, depth + 1);
            }
        }
    }

    fn shared_scope(&mut self, prefix: String, source: usize) -> ScopeId {
        self.scopes.scopes.push(Scope { prefix, source: Some(source), ..Scope::default() });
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
                    None if package == "std" => {}
                    None => (self.has_gaps, self.absent_package) = (true, Some(package.as_str())),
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
            Pending::Parameter(declaration) if declaration.kind.is_type => {
                let own = || self.evaluator(scope).named_type(&declaration.value.as_ref()?.expr);
                let shape = given
                    .get(declaration.name.as_str())
                    .map_or_else(own, |value| value.as_type().cloned().map(Ok));
                (
                    declaration,
                    Symbol::Type(shape.unwrap_or_else(|| {
                        Err(format!("{} is no type that is made of plain bits", declaration.name))
                    })),
                )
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
        if kind.real && declaration.unpacked.is_empty() {
            return Ok(Value::real(evaluator.value(expr)?.to_f64()).into());
        }
        if kind.packed.is_empty() && declaration.unpacked.is_empty() && !kind.foreign {
            let value = match evaluator.size(expr)? {
                size if kind.signed => evaluator.kept(expr, Some(Size { signed: true, ..size }))?,
                _ => evaluator.kept(expr, None)?,
            };
            let record = evaluator
                .place(expr)
                .ok()
                .map(|place| place.shape)
                .filter(|shape| shape.own_record().is_some());
            return Ok(
                record.map_or_else(|| value.clone().into(), |shape| Constant { value: value.clone(), shape })
            );
        }
        let shape = evaluator.constant_shape(declaration)?;
        let unknown =
            |cause| evaluator.moved(expr, Some(shape.size())).filter(|_| shape.is_packed()).ok_or(cause);
        Ok(Constant { value: evaluator.laid_out(expr, &shape).or_else(unknown)?, shape })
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
        Some(UserType::Record { fields, .. }) => {
            fields.iter().for_each(|field| add_members(&field.kind, pending));
        }
        _ => {}
    }
}
