//! Gives one instance of a module its parameters, and unrolls its generate constructs.

use rustc_hash::FxHashMap;

use super::defparam::reaches_inside;
use super::eval::{Evaluator, OVER_THE_LIMIT, Outcome};
use super::scope::{DeclaredNet, Element, Scope, ScopeId, Scopes, Symbol};
use crate::error::{Error, Location, Result};
use crate::library::{Library, ModuleId};
use crate::syntax::Detail;
use crate::syntax::ast::{self, Declaration, Expr, GenerateBlock, Item, Statement};
use crate::syntax::shape::Shape;
use crate::syntax::value::{Overrides, Size, Value};
use crate::token::Tokens;

/// The most generate blocks in one instance of a module.
const MAX_BLOCKS: usize = 100_000;

pub(crate) struct Expansion<'a> {
    pub library: &'a Library,
    pub module: ModuleId,
    pub syntax: &'a ast::Module,
    pub scopes: Scopes<'a>,
    /// The items of the module and of each generate block that exists.
    pub items: Vec<(ScopeId, &'a Item)>,
    /// Whether it imports a package that is absent, or that Kerf could not read all of.
    pub has_gaps: bool,
    /// One that it imports and that is absent.
    pub absent_package: Option<&'a str>,
    /// By the path of an instance: what each `defparam` names in it, and the value.
    pub(super) defparams: FxHashMap<String, Vec<(String, Value)>>,
}

impl<'a> Expansion<'a> {
    pub fn new(
        library: &'a Library,
        module: ModuleId,
        detail: Detail,
        overrides: &Overrides,
    ) -> Result<Self> {
        let syntax = library.parse(module, detail)?;
        let (scopes, items, defparams) = (Scopes::new(), Vec::new(), FxHashMap::default());
        let mut expansion =
            Self { library, module, syntax, scopes, items, has_gaps: false, absent_package: None, defparams };
        expansion.surround();
        let mut given = FxHashMap::default();
        for (position, (name, value)) in overrides.iter().enumerate() {
            let name = name.as_deref().or_else(|| Some(parameters(syntax).nth(position)?.name.as_str()));
            given.extend(name.zip(value.as_ref()));
        }
        expansion.expand(Scopes::ROOT, &syntax.items, &given)?;
        expansion.resolve_defparams(given.into_iter().filter(|found| reaches_inside(found.0)).collect())?;
        Ok(expansion)
    }

    pub fn evaluator(&self, scope: ScopeId) -> Evaluator<'_> {
        Evaluator::new(&self.scopes, scope)
    }

    pub fn locate(&self, at: usize) -> Location {
        self.library.locate(self.module, at)
    }

    /// The tokens of what is declared in `scope`.
    pub fn tokens_in(&self, scope: ScopeId) -> &'a Tokens {
        self.scopes.scopes[scope]
            .source
            .map_or(self.library.tokens(self.module), |source| &self.library.sources[source].tokens)
    }

    pub fn locate_in(&self, scope: ScopeId, at: usize) -> Location {
        self.scopes.scopes[scope]
            .source
            .map_or_else(|| self.locate(at), |source| self.library.sources[source].locate(at))
    }

    pub fn unsupported(&self, at: usize, what: &str) -> Error {
        Error::unsupported(&self.locate(at), what).at_token(at)
    }

    /// The error for a constant that is needed and has no value.
    pub fn no_value(&self, at: usize, what: &str, cause: &str) -> Error {
        let error = self
            .unsupported(at, &format!("{what} ({cause})"))
            .help("correct it, or write it with plain vectors and numbers");
        if cause.contains(OVER_THE_LIMIT) { error.for_good() } else { error }
    }

    /// The values that `instance` gives to its module's parameters.
    pub fn overrides(&self, scope: ScopeId, instance: &ast::Instance) -> Result<Overrides> {
        let evaluate = |value: &ast::Spanned| {
            let outcome = self.evaluator(scope).given(&value.expr);
            outcome.map_err(|cause| self.no_value(value.tokens.start, "this parameter's value", &cause))
        };
        let mut all = Overrides::new();
        for argument in &instance.parameters {
            all.push((argument.name.clone(), argument.value.as_ref().map(evaluate).transpose()?));
        }
        if !self.defparams.is_empty() {
            let paths = self.paths_of(scope, &instance.name);
            let late = paths.iter().filter_map(|path| self.defparams.get(path)).flatten();
            all.extend(late.map(|(name, value)| (Some(name.clone()), Some(value.clone()))));
        }
        Ok(all)
    }

    pub(super) fn define(&mut self, scope: ScopeId, name: &str, symbol: Symbol<'a>) {
        self.scopes.scopes[scope].names.insert(name.to_owned(), symbol);
    }

    fn expand(&mut self, scope: ScopeId, items: &'a [Item], given: &FxHashMap<&str, &Value>) -> Result<()> {
        self.define_constants(scope, items, given);
        for item in items {
            if let Item::Net(declaration) = item {
                self.declare(scope, declaration);
            }
        }

        let mut constructs = 0;
        for item in items {
            match item {
                Item::Instance(instance) if !instance.dimensions.is_empty() => {
                    self.add_array(scope, item, instance)?
                }
                _ => self.items.push((scope, item)),
            }
            constructs += usize::from(matches!(item, Item::For { .. } | Item::Choose { .. }));
            match item {
                Item::For { at, variable, start, condition, step, body } => {
                    let label = body.label.clone().unwrap_or_else(|| format!("genblk{constructs}"));
                    self.define(scope, &label, Symbol::Loop);
                    let passes = self.passes(scope, variable, start, condition, step);
                    for pass in passes.map_err(|cause| self.no_value(*at, "this loop", &cause))? {
                        let inner = self.open(scope, &format!("{label}[{}]", pass.number()), body, *at)?;
                        self.define(inner, variable, Symbol::Constant(Ok(pass.into())));
                        self.expand(inner, &body.items, &FxHashMap::default())?;
                    }
                }
                Item::Choose { at, arms } => {
                    if let Some(block) = self.chosen(scope, *at, arms)? {
                        let label = block.label.clone().unwrap_or_else(|| format!("genblk{constructs}"));
                        let inner = self.open(scope, &label, block, *at)?;
                        self.expand(inner, &block.items, &FxHashMap::default())?;
                    }
                }
                Item::Instance(instance) => {
                    let values =
                        instance.connections.iter().filter_map(|connection| connection.value.as_ref());
                    values.for_each(|value| self.declare_implicit(scope, &value.expr, value.tokens.start));
                }
                Item::Assign { target, .. } => {
                    self.declare_implicit(scope, &target.expr, target.tokens.start)
                }
                Item::Gate(ast::Gate { output, inputs, .. }) => {
                    self.declare_implicit(scope, &output.expr, output.tokens.start);
                    if let Expr::Concat(parts) = &inputs.expr {
                        parts.iter().for_each(|part| self.declare_implicit(scope, part, inputs.tokens.start));
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Lists `item` once for each instance in its array, in a scope that says which.
    fn add_array(&mut self, scope: ScopeId, item: &'a Item, instance: &ast::Instance) -> Result<()> {
        let [dimension] = &instance.dimensions[..] else {
            return Err(self.unsupported(instance.at, "an array of arrays of instances"));
        };
        let bounds = self.evaluator(scope).bounds(dimension);
        let bounds = bounds.map_err(|cause| self.no_value(instance.at, "this array's bounds", &cause))?;
        for index in bounds.left.min(bounds.right)..=bounds.left.max(bounds.right) {
            let Scope { prefix, unlabelled, .. } = &self.scopes.scopes[scope];
            let (prefix, unlabelled, element) =
                (prefix.clone(), *unlabelled, Some(Element { bounds, index }));
            let inner = Scope { parent: Some(scope), prefix, unlabelled, element, ..Scope::default() };
            let inner = self.add_scope(inner, instance.at)?;
            self.items.push((inner, item));
        }
        Ok(())
    }

    fn declare(&mut self, scope: ScopeId, declaration: &'a Declaration) {
        let shape = self.evaluator(scope).shape(declaration);
        if let Some(&Symbol::Net(known)) = self.scopes.scopes[scope].names.get(&declaration.name) {
            // `output q;` and `reg signed [7:0] q;` are one net.
            let net = &mut self.scopes.nets[known];
            net.declarations.push(declaration);
            net.shape = net.shape.clone().and_then(|first| {
                let second = shape?;
                let signed = first.signed || second.signed;
                Ok(Shape { signed, ..if first.dimensions.is_empty() { second } else { first } })
            });
        } else {
            self.add_net(DeclaredNet {
                scope,
                name: &declaration.name,
                at: declaration.at,
                declarations: vec![declaration],
                shape,
            });
        }
    }

    fn declare_implicit(&mut self, scope: ScopeId, expr: &'a Expr, at: usize) {
        if let Expr::Unary("~" | "!", inverted) = expr {
            self.declare_implicit(scope, inverted, at);
        } else if let Expr::Name(name) = expr
            && !name.contains("::")
            && self.scopes.lookup(scope, name).is_none()
        {
            let doubt = "it may come from a package that is absent, or that Kerf cannot read";
            let shape = if self.has_gaps { Err(doubt.to_owned()) } else { Ok(Shape::default()) };
            self.add_net(DeclaredNet { scope, name, at, declarations: Vec::new(), shape });
        }
    }

    fn add_net(&mut self, net: DeclaredNet<'a>) {
        self.define(net.scope, net.name, Symbol::Net(self.scopes.nets.len()));
        self.scopes.nets.push(net);
    }

    fn open(&mut self, parent: ScopeId, name: &str, block: &GenerateBlock, at: usize) -> Result<ScopeId> {
        let outer = &self.scopes.scopes[parent];
        let (prefix, unlabelled) =
            (format!("{}{name}.", outer.prefix), outer.unlabelled || block.label.is_none());
        let inner =
            self.add_scope(Scope { parent: Some(parent), prefix, unlabelled, ..Scope::default() }, at)?;
        self.define(parent, name, Symbol::Block(inner));
        Ok(inner)
    }

    fn add_scope(&mut self, scope: Scope<'a>, at: usize) -> Result<ScopeId> {
        if self.scopes.scopes.len() > MAX_BLOCKS {
            let cause = format!("this module generates over {MAX_BLOCKS} blocks");
            return Err(Error::at(&self.locate(at), cause).help("check the bounds of its generate loops"));
        }
        self.scopes.scopes.push(scope);
        Ok(self.scopes.scopes.len() - 1)
    }

    /// The values that a generate loop's variable takes.
    fn passes(
        &self,
        scope: ScopeId,
        variable: &str,
        start: &Expr,
        condition: &Expr,
        step: &Statement,
    ) -> Outcome<Vec<Value>> {
        let mut evaluator = self.evaluator(scope);
        evaluator.locals.insert(variable.to_owned(), evaluator.assigned(start, Size::INTEGER)?.into());
        let mut values = Vec::new();
        while evaluator.value(condition)?.is_true() {
            if values.len() >= MAX_BLOCKS {
                return Err(format!("it runs {OVER_THE_LIMIT} of {MAX_BLOCKS} times"));
            }
            values.push(evaluator.locals[variable].value.clone());
            evaluator.run(step, "the loop")?;
        }
        Ok(values)
    }

    fn chosen(
        &self,
        scope: ScopeId,
        at: usize,
        arms: &'a [(Expr, GenerateBlock)],
    ) -> Result<Option<&'a GenerateBlock>> {
        for (condition, block) in arms {
            let value = self.evaluator(scope).value(condition);
            if value.map_err(|cause| self.no_value(at, "this condition", &cause))?.is_true() {
                // `else if` opens no scope of its own.
                return match (&block.label, &block.items[..]) {
                    (None, [Item::Choose { at, arms }]) => self.chosen(scope, *at, arms),
                    _ => Ok(Some(block)),
                };
            }
        }
        Ok(None)
    }
}

/// The parameters that an instance of `module` can set, in order.
pub(crate) fn parameters(module: &ast::Module) -> impl Iterator<Item = &Declaration> {
    module.items.iter().filter_map(|item| match item {
        Item::Parameter { declaration, overridable: true } => Some(declaration),
        _ => None,
    })
}
