//! What a name with selections, such as `stage[2].data[7:0]`, refers to.

use super::eval::{Evaluator, Outcome};
use super::scope::{Constant, ScopeId, Symbol};
use crate::syntax::ast::{Expr, Slice};
use crate::syntax::shape::{Bounds, Shape};
use crate::syntax::value::Size;

#[derive(Clone, Copy)]
pub(crate) enum Base<'a> {
    Constant(&'a Constant),
    Net(usize),
}

/// A run of bits in a constant or a net.
#[derive(Clone)]
pub(crate) struct Place<'a> {
    pub base: Base<'a>,
    pub offset: u64,
    pub shape: Shape,
}

impl Place<'_> {
    pub fn size(&self) -> Size {
        self.shape.size()
    }

    /// The elements from `left` to `right` of the outermost dimension. `keep` says whether it remains one.
    fn select(mut self, left: i64, right: i64, keep: bool) -> Outcome<Self> {
        let scalar = Bounds { left: 0, right: 0 };
        let bounds = self.shape.dimensions.first().copied().unwrap_or(scalar);
        if self.shape.has_signed_elements && self.shape.unpacked == 0 {
            return Err("it is a packed array of a signed type".to_owned());
        }
        let (Some(high), Some(low)) = (bounds.position(left), bounds.position(right)) else {
            return Err(format!("[{left}:{right}] is outside [{}:{}]", bounds.left, bounds.right));
        };
        if high < low {
            return Err(format!("[{left}:{right}] runs the wrong way"));
        }
        let (element, unpacked) = (self.shape.element(), self.shape.unpacked);
        self.offset += low * element.size().width;
        self.shape = element;
        if keep {
            self.shape.dimensions.insert(0, Bounds { left, right });
            self.shape.unpacked = unpacked;
        }
        Ok(self)
    }

    fn field(self, name: &str) -> Outcome<Self> {
        let mut fields = self.shape.own_record().into_iter().flat_map(|record| &record.fields);
        let field =
            fields.find(|field| field.name == name).ok_or_else(|| format!("it has no field {name}"))?;
        Ok(Self { offset: self.offset + field.offset, shape: field.shape.clone(), base: self.base })
    }
}

impl<'a> Evaluator<'a> {
    /// The symbol that a plain or dotted name means, and the scope that declares it.
    pub fn symbol(&self, expr: &Expr) -> Option<(ScopeId, &'a Symbol<'a>)> {
        match expr {
            Expr::Name(name) => self.scopes.lookup(self.scope, name),
            Expr::Member(block, name) => {
                let (_, &Symbol::Block(inner)) = self.symbol(block)? else { return None };
                Some((inner, self.scopes.scopes[inner].names.get(name)?))
            }
            Expr::Index(label, index) => {
                let (scope, Symbol::Loop) = self.symbol(label)? else { return None };
                let (Expr::Name(name) | Expr::Member(_, name)) = &**label else { return None };
                Some((
                    scope,
                    self.scopes.scopes[scope].names.get(&format!("{name}[{}]", self.index(index).ok()?))?,
                ))
            }
            _ => None,
        }
    }

    pub fn place(&self, expr: &Expr) -> Outcome<Place<'_>> {
        match expr {
            Expr::Member(whole, name) if !matches!(self.symbol(whole), Some((_, Symbol::Block(_)))) => {
                self.place(whole)?.field(name)
            }
            Expr::Name(name) | Expr::Member(_, name) => {
                let local = self.locals.get(name).filter(|_| matches!(expr, Expr::Name(_)));
                let constant = match (local, self.symbol(expr)) {
                    (Some(local), _) => local,
                    (_, Some((_, Symbol::Constant(constant)))) => constant.as_ref().map_err(String::clone)?,
                    (_, Some((_, &Symbol::Net(net)))) => {
                        return Ok(Place {
                            base: Base::Net(net),
                            offset: 0,
                            shape: self.scopes.nets[net].shape.clone()?,
                        });
                    }
                    _ => return Err(format!("{name} is not declared")),
                };
                Ok(Place { base: Base::Constant(constant), offset: 0, shape: constant.shape.clone() })
            }
            Expr::Index(base, index) => {
                let index = self.index(index)?;
                self.place(base)?.select(index, index, false)
            }
            Expr::Slice(base, slice, first, second) => {
                let place = self.place(base)?;
                let (first, second) = (self.index(first)?, self.index(second)?);
                let (high, low) = match slice {
                    Slice::Between => return place.select(first, second, true),
                    Slice::Up => (first + second - 1, first),
                    Slice::Down => (first, first - second + 1),
                };
                match place.shape.dimensions.first() {
                    Some(bounds) if bounds.left < bounds.right => place.select(low, high, true),
                    _ => place.select(high, low, true),
                }
            }
            _ => Err("this is not a name".to_owned()),
        }
    }

    /// The least place that holds all that `expr` may select, whatever the values of its indices.
    pub fn enclosing_place(&self, expr: &Expr) -> Outcome<Place<'_>> {
        self.place(expr).or_else(|cause| match expr {
            Expr::Index(base, _) | Expr::Slice(base, ..) | Expr::Member(base, _) => {
                self.enclosing_place(base)
            }
            _ => Err(cause),
        })
    }
}
