//! Matches an instance's parameters and connections to those of its module.

use kerf_verilog::Direction;
use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::defparam::reaches_inside;
use super::expand::parameters;
use super::glue::Target;
use super::opened::{Opened, Port, extended};
use super::scope::{Element, ScopeId};
use crate::error::{Error, Result};
use crate::library::ModuleId;
use crate::netlist::{Bit, Pin};
use crate::syntax::Detail;
use crate::syntax::ast::{self, Spanned};
use crate::syntax::shape::Shape;
use crate::syntax::value::{Overrides, Size};

impl Opened<'_> {
    /// The parameters that `instance` sets, each once and by name.
    pub fn named_overrides(
        &self,
        scope: ScopeId,
        instance: &ast::Instance,
        module: ModuleId,
        detail: Detail,
    ) -> Result<Overrides> {
        let known: Vec<_> = parameters(self.expansion.library.parse(module, detail)?)
            .map(|parameter| &parameter.name)
            .collect();
        let mut named = Overrides::new();
        for (position, (name, value)) in self.expansion.overrides(scope, instance)?.into_iter().enumerate() {
            let found = match &name {
                Some(name) => (known.contains(&name) || reaches_inside(name)).then(|| name.clone()),
                None => known.get(position).copied().cloned(),
            };
            if found.is_none() {
                let which = name.unwrap_or_else(|| format!("number {}", position + 1));
                let cause =
                    format!("module {} has no parameter {which}", self.expansion.library.name(module));
                return Err(Error::at(&self.expansion.locate(instance.at), cause)
                    .help(format!("see its declaration at {}", self.expansion.library.location(module))));
            }
            named.retain(|(earlier, _)| *earlier != found);
            named.push((found, value));
        }
        Ok(named)
    }

    pub fn pins(
        &mut self,
        builder: &mut Builder,
        scope: ScopeId,
        instance: &ast::Instance,
        module: ModuleId,
        ports: &[Port],
    ) -> Result<Vec<Pin>> {
        let by_name: FxHashMap<_, _> =
            ports.iter().enumerate().map(|(index, port)| (port.name.as_str(), index)).collect();
        let mut given = vec![None; ports.len()];
        for (position, connection) in instance.connections.iter().enumerate() {
            let index = connection.name.as_deref().map_or(Some(position), |name| by_name.get(name).copied());
            let cause = match index.and_then(|index| given.get_mut(index)) {
                Some(slot @ None) => {
                    *slot = Some(connection);
                    continue;
                }
                Some(_) => "only one",
                None => "no",
            };
            let which = connection.name.clone().unwrap_or_else(|| format!("number {}", position + 1));
            let cause = format!("module {} has {cause} port {which}", self.expansion.library.name(module));
            return Err(Error::at(&self.expansion.locate(connection.at), cause)
                .help(format!("see its declaration at {}", self.expansion.library.location(module))));
        }

        let mut pins = Vec::new();
        for (port, connection) in ports.iter().zip(given) {
            let is_declared = || self.expansion.scopes.lookup(scope, &port.name).is_some();
            let is_implied =
                instance.wildcard && connection.is_none() && (port.default.is_none() || is_declared());
            let implied = is_implied.then(|| Spanned {
                expr: ast::Expr::Name(port.name.clone()),
                tokens: instance.at..instance.at,
            });
            let bits = match connection.and_then(|connection| connection.value.as_ref()).or(implied.as_ref())
            {
                Some(value) => self.connect(builder, scope, instance, port, value)?,
                // `.port()` is no way to the default.
                None => {
                    port.default.clone().filter(|_| connection.is_none()).transpose()?.unwrap_or_default()
                }
            };
            let location = self.expansion.locate(connection.map_or(instance.at, |connection| connection.at));
            let adapter =
                |shape| builder.add_net(&self.inside(scope, instance), &port.name, shape, location.clone());
            pins.push(Pin {
                array: port.array.clone().filter(|_| !bits.is_empty()).map(adapter).transpose()?,
                name: port.name.clone(),
                direction: port.direction,
                bits,
                width: port.size.width as usize,
                is_read: port.direction != Direction::Output
                    && self.expansion.library.reads(module, &port.name),
                location,
            });
        }
        Ok(pins)
    }

    /// The path of `instance`, with a dot at its end.
    fn inside(&self, scope: ScopeId, instance: &ast::Instance) -> String {
        format!("{}{}{}.", self.path(scope), instance.name, self.index(scope))
    }

    /// The bits for an array port, or for one of an array of instances. No tool extends those or cuts them short.
    fn exact_bits(&self, scope: ScopeId, port: &Port, value: &Spanned) -> Option<Vec<Bit>> {
        let bits = match port.direction {
            Direction::Input if let ast::Expr::Pattern(_) = value.expr => {
                self.source_for(scope, &value.expr, &port.shape)?
            }
            Direction::Input
                if let ast::Expr::Concat(_) = value.expr
                    && port.array.is_some() =>
            {
                self.source_for(scope, &value.expr, &port.shape)?
            }
            Direction::Input if let ast::Expr::Fill(_) = value.expr => {
                self.source(scope, &value.expr, port.size.width)?
            }
            Direction::Input => self.wiring(scope, &value.expr)?.0,
            Direction::Inout if port.array.is_some() => return None,
            _ => self.target(scope, value)?,
        };
        let width = port.size.width as usize;
        if bits.len() == width {
            return Some(bits);
        }
        let Element { bounds, index } = self.expansion.scopes.scopes[scope].element?;
        let low = bounds.position(index)? as usize * width;
        (bits.len() == bounds.len() as usize * width).then(|| bits[low..low + width].to_vec())
    }

    /// Exactly as many bits as `port` has, joined to `value` as an assignment would join them.
    fn connect(
        &mut self,
        builder: &mut Builder,
        scope: ScopeId,
        instance: &ast::Instance,
        port: &Port,
        value: &Spanned,
    ) -> Result<Vec<Bit>> {
        let width = port.size.width;
        let is_exact = port.array.is_some() || !instance.dimensions.is_empty();
        let direct = match port.direction {
            _ if is_exact => self.exact_bits(scope, port, value),
            Direction::Input if let ast::Expr::Pattern(_) = value.expr => {
                self.source_for(scope, &value.expr, &port.shape)
            }
            Direction::Input => self.source(scope, &value.expr, width),
            _ => self.target(scope, value).filter(|bits| bits.len() as u64 == width),
        };
        if let Some(bits) = direct {
            return Ok(bits);
        }
        let location = self.expansion.locate(value.tokens.start);
        let cannot = || Error::unsupported(&location, format!("what is connected to port {}", port.name));
        // Each of an array of instances may get the same computed value.
        let is_shared = || {
            let size = self.expansion.evaluator(scope).size(&value.expr);
            port.array.is_none() && size.is_ok_and(|size| size.width == width)
        };
        if is_exact && !is_shared() || matches!(value.expr, ast::Expr::Pattern(_)) {
            return Err(cannot());
        }
        let own = self.expansion.evaluator(scope).size(&value.expr).map_or(width, |size| size.width);
        if port.direction == Direction::Input && own < width && fills_its_context(&value.expr) {
            let what =
                format!("the value for port {}, which has {own} bits where the port has {width}", port.name);
            let help = "tools differ on whether its operands are widened first, so give it a wire of the port's width";
            return Err(Error::unsupported(&location, what).help(help));
        }
        let shape = Shape::vector(Size::unsigned(width));
        let net = builder.add_net(&self.inside(scope, instance), &port.name, shape, location.clone())?;
        let bits = builder.bits(net);
        match port.direction {
            Direction::Input if !value.tokens.is_empty() => {
                self.add_assign(builder, scope, Target::Net(net), value)?
            }
            Direction::Output => {
                let targets = self.target(scope, value).ok_or_else(cannot)?;
                builder.alias(&targets, &extended(bits.clone(), port.size.signed, targets.len() as u64))?;
            }
            _ => return Err(cannot()),
        }
        Ok(bits)
    }
}

/// Whether widening the operands of `expr` can give another value than widening its result.
fn fills_its_context(expr: &ast::Expr) -> bool {
    match expr {
        ast::Expr::Unary("~" | "-", _)
        | ast::Expr::Binary("+" | "-" | "*" | "**" | "<<" | "<<<" | "~^" | "^~", ..) => true,
        ast::Expr::Unary("+", operand) | ast::Expr::Binary(">>" | ">>>", operand, _) => {
            fills_its_context(operand)
        }
        ast::Expr::Binary("&" | "|" | "^" | "/" | "%", left, right) | ast::Expr::Choice(_, left, right) => {
            fills_its_context(left) || fills_its_context(right)
        }
        _ => false,
    }
}
