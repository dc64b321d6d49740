//! Runs the functions that a module calls to work out its widths and parameters.

use num_bigint::BigInt;

use super::eval::{Evaluator, OVER_THE_LIMIT, Outcome};
use super::scope::{Constant, ScopeId, Symbol};
use crate::syntax::ast::{Expr, Function, Statement};
use crate::syntax::shape::Shape;
use crate::syntax::value::Value;

const MAX_CALLS: u32 = 100;
const MAX_STEPS: u64 = 200_000;

impl<'a> Evaluator<'a> {
    fn function(&self, name: &str) -> Outcome<(ScopeId, &'a Function)> {
        match self.scopes.lookup(self.scope, name) {
            Some((scope, Symbol::Function(function))) => Ok((scope, function)),
            _ => Err(format!("Kerf cannot run the function {name}")),
        }
    }

    pub fn result_shape(&self, name: &str) -> Outcome<Shape> {
        let (scope, function) = self.function(name)?;
        self.enter(scope)?.constant_shape(&function.result)
    }

    fn enter(&self, scope: ScopeId) -> Outcome<Self> {
        if self.calls >= MAX_CALLS {
            return Err(format!("function calls nest {OVER_THE_LIMIT} of {MAX_CALLS}"));
        }
        Ok(Self { calls: self.calls + 1, steps: self.steps.clone(), ..Self::new(self.scopes, scope) })
    }

    pub fn call(&self, name: &str, arguments: &[Expr]) -> Outcome<Value> {
        let (scope, function) = self.function(name)?;
        let mut frame = self.enter(scope)?;
        let given = arguments.iter().map(Some).chain(std::iter::repeat(None));
        for (declaration, argument) in
            function.arguments.iter().chain(&function.locals).chain([&function.result]).zip(given)
        {
            let shape = frame.constant_shape(declaration)?;
            let value = match (argument, &declaration.value) {
                (Some(argument), _) => self.laid_out(argument, &shape)?,
                (None, Some(first)) => frame.laid_out(&first.expr, &shape)?,
                (None, None) => Value::new(0, shape.size()),
            };
            frame.locals.entry(declaration.name.clone()).or_insert(Constant { value, shape });
        }
        let name = &function.result.name;
        frame.run(&function.body, name)?;
        self.steps.set(frame.steps.get());
        frame.value(&Expr::Name(name.to_owned()))
    }

    /// Runs `statement` on the locals, and says whether it returned from `function`.
    pub fn run(&mut self, statement: &Statement, function: &str) -> Outcome<bool> {
        self.steps.set(self.steps.get() + 1);
        if self.steps.get() > MAX_STEPS {
            return Err(format!("{function} runs {OVER_THE_LIMIT} of {MAX_STEPS} steps"));
        }
        match statement {
            Statement::Block(parts) => {
                for part in parts {
                    if self.run(part, function)? {
                        return Ok(true);
                    }
                }
            }
            Statement::Assign(target, value) => self.store(target, value)?,
            Statement::Choose(arms) => {
                for (condition, body) in arms {
                    if self.value(condition)?.is_true() {
                        return self.run(body, function);
                    }
                }
            }
            Statement::While(condition, body) => {
                while self.value(condition)?.is_true() {
                    if self.run(body, function)? {
                        return Ok(true);
                    }
                }
            }
            Statement::Return(value) => {
                return self.store(&Expr::Name(function.to_owned()), value).map(|()| true);
            }
            Statement::Opaque => return Err(format!("Kerf cannot run a statement in {function}")),
        }
        Ok(false)
    }

    fn store(&mut self, target: &Expr, value: &Expr) -> Outcome<()> {
        let place = self.place(target)?;
        let (offset, size) = (place.offset, place.size());
        let new = BigInt::from(self.laid_out(value, &place.shape)?.bits().clone());
        let mut root = target;
        while let Expr::Index(base, _) | Expr::Slice(base, ..) | Expr::Member(base, _) = root {
            root = base;
        }
        let local = if let Expr::Name(name) = root { self.locals.get_mut(name) } else { None };
        let variable = local.ok_or("a function writes to something outside itself")?;
        let mask: BigInt = ((BigInt::from(1) << size.width) - 1) << offset;
        variable.value =
            Value::new((variable.value.number() & !mask) | (new << offset), variable.shape.size());
        Ok(())
    }
}
