//! `defparam`, by any path that leads down from its module.

use super::eval::Outcome;
use super::expand::Expansion;
use super::scope::ScopeId;
use crate::error::{Error, Result};
use crate::syntax::ast::{Expr, Item};
use crate::syntax::value::Value;

const LOST: &str = "a defparam that does not lead down to an instance";

/// Whether the override `name` is for an instance inside the module that it is given to.
pub(crate) fn reaches_inside(name: &str) -> bool {
    name.contains('.')
}

impl Expansion<'_> {
    /// Finds the instance of each `defparam` of the module, and of each that comes from `above` it.
    pub(super) fn resolve_defparams(&mut self, above: Vec<(&str, &Value)>) -> Result<()> {
        let is_defparam = |item: &Item| matches!(item, Item::Defparam { .. });
        if above.is_empty() && !self.items.iter().any(|item| is_defparam(item.1)) {
            return Ok(());
        }
        for &(scope, item) in &self.items {
            if let Item::Instance(instance) = item {
                let [array, own] = self.paths_of(scope, &instance.name);
                self.defparams.extend([(array, Vec::new()), (own, Vec::new())]);
            }
        }
        for (scope, item) in self.items.clone() {
            let Item::Defparam { target, value } = item else { continue };
            let path = self
                .path_text(scope, &target.expr)
                .map_err(|_| self.unsupported(target.tokens.start, LOST))?;
            let given = self.evaluator(scope).given(&value.expr);
            let given =
                given.map_err(|cause| self.no_value(value.tokens.start, "this parameter's value", &cause))?;
            let outward = std::iter::successors(Some(scope), |&inner| self.scopes.scopes[inner].parent);
            let mut paths =
                Vec::from_iter(outward.map(|outer| self.scopes.scopes[outer].prefix.clone() + &path));
            let own_name = format!("{}.", self.library.name(self.module));
            paths.extend(path.strip_prefix(&own_name).map(str::to_owned));
            if paths.iter().find_map(|path| self.add_defparam(path, &given)).is_none() {
                if !reaches_inside(path.strip_prefix(&own_name).unwrap_or(&path)) {
                    return Err(self
                        .unsupported(target.tokens.start, "a defparam of a parameter of its own module")
                        .for_good());
                }
                return Err(self.unsupported(target.tokens.start, LOST));
            }
        }
        for (path, value) in above {
            let cause = format!("the defparam of {path}, which names no instance in this module");
            self.add_defparam(path, value)
                .ok_or_else(|| Error::unsupported(&self.library.location(self.module), cause))?;
        }
        Ok(())
    }

    /// The path of the instance `name` in `scope` from the module: as a whole array, and with its index if it has one.
    pub(super) fn paths_of(&self, scope: ScopeId, name: &str) -> [String; 2] {
        let scope = &self.scopes.scopes[scope];
        let index = scope.element.map(|element| format!("[{}]", element.index)).unwrap_or_default();
        [format!("{}{name}", scope.prefix), format!("{}{name}{index}", scope.prefix)]
    }

    fn add_defparam(&mut self, path: &str, value: &Value) -> Option<()> {
        let dot = path
            .match_indices('.')
            .map(|dot| dot.0)
            .find(|&dot| self.defparams.contains_key(&path[..dot]))?;
        self.defparams.get_mut(&path[..dot])?.push((path[dot + 1..].to_owned(), value.clone()));
        Some(())
    }

    /// `path` with its indices as numbers.
    fn path_text(&self, scope: ScopeId, path: &Expr) -> Outcome<String> {
        match path {
            Expr::Name(name) => Ok(name.clone()),
            Expr::Member(outer, name) => Ok(format!("{}.{name}", self.path_text(scope, outer)?)),
            Expr::Index(array, index) => {
                Ok(format!("{}[{}]", self.path_text(scope, array)?, self.evaluator(scope).index(index)?))
            }
            _ => Err(String::new()),
        }
    }
}
