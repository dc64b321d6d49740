//! One opened instance of a module: its nets in the flat netlist, and the expressions that merely wire them.

use kerf_verilog::Direction;
use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::expand::Expansion;
use super::place::{Base, Place};
use super::scope::{DeclaredNet, ScopeId, Scopes, Shape, Symbol};
use crate::error::{Error, Result};
use crate::netlist::{Bit, NetId};
use crate::syntax::ast::{Expr, Gate, Item, Spanned};
use crate::syntax::value::{Size, Value};
use crate::token::keyword::identifier;

pub(super) struct Opened<'a> {
    pub expansion: Expansion<'a>,
    /// The instance path with a dot at its end; empty for the top.
    pub prefix: String,
    /// The same as a simulator spells it, where they all agree.
    pub probe: Option<String>,
    /// The flat net for each declared one, and its first bit.
    pub nets: Vec<(NetId, Bit)>,
    /// The parameters and functions that glue has used so far.
    pub helpers: FxHashMap<(ScopeId, String), usize>,
}

/// A port of a module with given parameters.
#[derive(Clone, Debug)]
pub(super) struct Port {
    pub name: String,
    pub direction: Direction,
    pub size: Size,
    /// Its bounds, if it is an unpacked array.
    pub array: Option<Shape>,
    /// An index into the expansion's nets.
    pub net: usize,
    /// What an input gets that an instance leaves out, or why that is not known.
    pub default: Option<Result<Vec<Bit>>>,
}

pub(super) fn ports(expansion: &Expansion) -> Result<Vec<Port>> {
    let port = |name: &String| {
        let module = expansion.library.location(expansion.module);
        let Some((_, &Symbol::Net(net))) = expansion.scopes.lookup(Scopes::ROOT, name) else {
            return Err(match name.as_str() {
                "" => Error::unsupported(&module, "a port list that holds expressions"),
                _ => Error::at(&module, format!("port {name} is not declared"))
                    .help("declare it as input or output"),
            });
        };
        let declared = &expansion.scopes.nets[net];
        let here = expansion.locate(declared.at);
        let shape = shape_of(expansion, declared)?;
        let direction = declared.declarations.iter().find_map(|declaration| declaration.direction);
        let direction = direction.ok_or_else(|| {
            Error::at(&here, format!("port {name} has no direction")).help("declare it as input or output")
        })?;
        let default = declared.declarations.iter().find_map(|declaration| declaration.value.as_ref());
        let default = default.filter(|_| direction == Direction::Input).map(|default| {
            let value = expansion.evaluator(Scopes::ROOT).assigned(&default.expr, shape.size());
            let unknown =
                |cause: String| expansion.no_value(default.tokens.start, "this port's default", &cause);
            Ok(constant(&value.map_err(unknown)?).collect())
        });
        Ok(Port {
            default,
            name: name.clone(),
            direction,
            size: shape.size(),
            array: (shape.unpacked > 0).then_some(shape),
            net,
        })
    };
    expansion.syntax.ports.iter().map(port).collect()
}

fn shape_of(expansion: &Expansion, net: &DeclaredNet) -> Result<Shape> {
    net.shape
        .clone()
        .map_err(|cause| expansion.no_value(net.at, &format!("the declaration of {}", net.name), &cause))
}

impl<'a> Opened<'a> {
    pub fn new(
        builder: &mut Builder,
        expansion: Expansion<'a>,
        prefix: String,
        probe: Option<String>,
    ) -> Result<Self> {
        for (_, item) in &expansion.items {
            match item {
                Item::Unsupported { at, what } => {
                    return Err(Error::unsupported(&expansion.locate(*at), what));
                }
                Item::Skipped(tokens) => {
                    return Err(Error::unsupported(&expansion.locate(tokens.start), "this construct"));
                }
                _ => {}
            }
        }
        if expansion.has_gaps {
            let module = expansion.library.location(expansion.module);
            return Err(Error::unsupported(&module, "a package or declaration that this module imports")
                .help("add the package to the design if it is absent"));
        }
        let tokens = expansion.library.tokens(expansion.module);
        let mut nets = Vec::new();
        for declared in &expansion.scopes.nets {
            let shape = shape_of(&expansion, declared)?;
            if prefix.is_empty()
                && shape.unpacked > 0
                && declared.declarations.iter().any(|it| it.direction.is_some())
            {
                return Err(Error::unsupported(
                    &expansion.locate(declared.at),
                    format!("the top's array port {}", declared.name),
                )
                .help("wrap the design in a top whose ports are plain vectors"));
            }
            let size = shape.size();
            let scope = format!("{prefix}{}", expansion.scopes.scopes[declared.scope].prefix);
            let id = builder.add_net(&scope, declared.name, shape, expansion.locate(declared.at))?;
            let inner = &expansion.scopes.scopes[declared.scope];
            let outer = probe.as_ref().filter(|_| !inner.unlabelled);
            builder.netlist.nets[id].probe =
                outer.map(|outer| format!("{outer}{}{}", inner.prefix, identifier(declared.name)));
            for declaration in &declared.declarations {
                builder.netlist.nets[id].attributes += &tokens.attributes(declaration.start);
                let Some(first) = &declaration.value else { continue };
                let value = expansion.evaluator(declared.scope).assigned(&first.expr, size);
                // A variable starts as x in any case.
                let is_x = matches!(first.expr, Expr::Unknown { .. });
                match value {
                    Ok(value) => {
                        builder.netlist.nets[id].initial = Some(value.to_string());
                        builder
                            .bits(id)
                            .into_iter()
                            .zip(constant(&value))
                            .for_each(|(bit, to)| builder.set_default(bit, to));
                    }
                    Err(_) if is_x => {}
                    Err(cause) => {
                        return Err(expansion.no_value(first.tokens.start, "this initial value", &cause));
                    }
                }
            }
            nets.push((id, Bit(builder.netlist.nets[id].range.start)));
        }
        Ok(Self { expansion, prefix, probe, nets, helpers: FxHashMap::default() })
    }

    /// The path of `scope` below the top, with a dot at its end.
    pub fn path(&self, scope: ScopeId) -> String {
        format!("{}{}", self.prefix, self.expansion.scopes.scopes[scope].prefix)
    }

    /// The index, such as `[2]`, if `scope` holds one of an array of instances.
    pub fn index(&self, scope: ScopeId) -> String {
        self.expansion.scopes.scopes[scope]
            .element
            .map(|element| format!("[{}]", element.index))
            .unwrap_or_default()
    }

    /// Whether glue that names `symbol` can take it along. A type or a package's function it cannot.
    pub fn can_copy(&self, scope: ScopeId, symbol: &Symbol) -> bool {
        match symbol {
            Symbol::Function(_) => !self.expansion.scopes.scopes[scope].is_shared,
            symbol => !matches!(symbol, Symbol::Type(_)),
        }
    }

    /// The bits of a place in a net.
    pub fn bits(&self, place: &Place) -> Option<Vec<Bit>> {
        let Base::Net(net) = place.base else { return None };
        let first = self.nets[net].1.0 + place.offset as u32;
        Some((first..first + place.size().width as u32).map(Bit).collect())
    }

    /// The bits that `expr` names, if it computes nothing, and whether they are signed.
    pub fn wiring(&self, scope: ScopeId, expr: &Expr) -> Option<(Vec<Bit>, bool)> {
        let evaluator = self.expansion.evaluator(scope);
        let own = match expr {
            Expr::Concat(parts) => {
                let parts: Option<Vec<_>> =
                    parts.iter().rev().map(|part| Some(self.wiring(scope, part)?.0)).collect();
                Some((parts?.concat(), false))
            }
            Expr::Repeat(times, part) => {
                evaluator.size(expr).ok()?;
                Some((self.wiring(scope, part)?.0.repeat(evaluator.count(times).ok()? as usize), false))
            }
            Expr::Call(name, arguments) if name.ends_with("signed") && name.starts_with('$') => {
                Some((self.wiring(scope, arguments.first()?)?.0, name == "$signed"))
            }
            _ => evaluator.place(expr).ok().and_then(|place| Some((self.bits(&place)?, place.size().signed))),
        };
        own.or_else(|| {
            evaluator.value(expr).ok().map(|value| (constant(&value).collect(), value.size().signed))
        })
    }

    /// The bits that `expr` puts on a target of `width` bits, if it computes nothing.
    pub fn source(&self, scope: ScopeId, expr: &Expr, width: u64) -> Option<Vec<Bit>> {
        let evaluator = self.expansion.evaluator(scope);
        let is_net = matches!(evaluator.symbol(expr), Some((_, Symbol::Net(_))));
        if !is_net && let Ok(value) = evaluator.assigned(expr, Size::unsigned(width)) {
            return Some(constant(&value).collect());
        }
        if let Expr::Choice(condition, yes, no) = expr {
            let chosen = if evaluator.value(condition).ok()?.is_true() { yes } else { no };
            let same_sign = evaluator.size(chosen).ok()?.signed == evaluator.size(expr).ok()?.signed;
            return self.source(scope, chosen, width).filter(|_| same_sign);
        }
        let (bits, signed) = self.wiring(scope, expr)?;
        Some(extended(bits, signed, width))
    }

    /// The bit that `gate` drives. Each of its terminals must be one bit wide.
    pub fn gate_output(&self, scope: ScopeId, gate: &Gate) -> Result<Vec<Bit>> {
        let is_bit = |input| self.expansion.evaluator(scope).size(input).is_ok_and(|size| size.width == 1);
        let takes_bits = matches!(&gate.inputs.expr, Expr::Concat(inputs) if inputs.iter().all(is_bit));
        self.target(scope, &gate.output).filter(|bits| bits.len() == 1 && takes_bits).ok_or_else(|| {
            Error::unsupported(
                &self.expansion.locate(gate.output.tokens.start),
                "a gate on more than single bits",
            )
        })
    }

    /// The bits that `target` names, if they are fixed bits of nets.
    pub fn target(&self, scope: ScopeId, target: &Spanned) -> Option<Vec<Bit>> {
        self.wiring(scope, &target.expr)
            .map(|wiring| wiring.0)
            .filter(|bits| !bits.iter().any(|bit| bit.is_constant()))
    }
}

pub(super) fn extended(mut bits: Vec<Bit>, signed: bool, width: u64) -> Vec<Bit> {
    let fill = bits.last().copied().filter(|_| signed).unwrap_or(Bit::ZERO);
    bits.resize(width as usize, fill);
    bits
}

fn constant(value: &Value) -> impl Iterator<Item = Bit> {
    (0..value.size().width).map(|index| if value.bit(index) { Bit::ONE } else { Bit::ZERO })
}
