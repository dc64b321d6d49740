//! One opened instance of a module: its nets in the flat netlist, and the expressions that merely wire them.

use kerf_verilog::Direction;
use rustc_hash::FxHashMap;

use super::builder::{Builder, MAX_BITS};
use super::expand::Expansion;
use super::pattern::{Leaf, as_written};
use super::place::{Base, Place};
use super::scope::{DeclaredNet, ScopeId, Scopes, Symbol};
use crate::error::{Error, Result};
use crate::netlist::{Bit, NetId};
use crate::syntax::ast::{Expr, Gate, Item, Spanned};
use crate::syntax::shape::Shape;
use crate::syntax::value::{Size, Value};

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
    /// Whether it knows any struct, which a pattern in glue could be meant for.
    pub has_records: bool,
}

/// A port of a module with given parameters.
#[derive(Clone, Debug)]
pub(super) struct Port {
    pub name: String,
    pub direction: Direction,
    pub size: Size,
    pub shape: Shape,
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
            let value = expansion.evaluator(Scopes::ROOT).laid_out(&default.expr, &shape);
            let unknown =
                |cause: String| expansion.no_value(default.tokens.start, "this port's default", &cause);
            Ok(constant(&value.map_err(unknown)?).collect())
        });
        Ok(Port {
            default,
            name: name.clone(),
            direction,
            size: shape.size(),
            array: (shape.unpacked > 0).then(|| shape.clone()),
            shape,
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

/// The items and declarations that keep a module from being opened, each with its token.
pub(super) fn obstacles<'a>(expansion: &'a Expansion) -> impl Iterator<Item = (usize, Error)> + 'a {
    let items = expansion.items.iter().filter_map(|(_, item)| match item {
        Item::Unsupported { at, what } => Some((*at, Error::unsupported(&expansion.locate(*at), what))),
        Item::Skipped(tokens) => {
            Some((tokens.start, Error::unsupported(&expansion.locate(tokens.start), "this construct")))
        }
        _ => None,
    });
    let nets = expansion.scopes.nets.iter().filter_map(|net| {
        let shape = match shape_of(expansion, net) {
            Ok(shape) if shape.size().width > MAX_BITS => {
                let cause = format!("{}, which takes the nets over the limit of {MAX_BITS} bits", net.name);
                return Some((net.at, Error::unsupported(&expansion.locate(net.at), cause)));
            }
            Ok(shape) => shape,
            Err(error) => return Some((net.at, error)),
        };
        if let Some(resolved) = net.declarations.iter().find(|declaration| declaration.kind.is_resolved) {
            return Some((
                resolved.at,
                expansion.unsupported(resolved.at, &format!("the wired or pulled net {}", net.name)),
            ));
        }
        // A variable starts as x in any case.
        let values = net.declarations.iter().filter_map(|declaration| declaration.value.as_ref());
        values.filter(|first| !matches!(first.expr, Expr::Unknown { .. })).find_map(|first| {
            let cause = expansion.evaluator(net.scope).laid_out(&first.expr, &shape).err()?;
            Some((first.tokens.start, expansion.no_value(first.tokens.start, "this initial value", &cause)))
        })
    });
    let package = expansion.absent_package.map(|name| {
        let at = expansion.library.outline(expansion.module).name;
        (
            at,
            expansion
                .unsupported(at, &format!("a package that is absent, {name}"))
                .help("add its file to the design")
                .for_good(),
        )
    });
    package.into_iter().chain(items).chain(nets)
}

impl<'a> Opened<'a> {
    pub fn new(
        builder: &mut Builder,
        expansion: Expansion<'a>,
        prefix: String,
        probe: Option<String>,
    ) -> Result<Self> {
        if let Some((_, obstacle)) = obstacles(&expansion).next() {
            return Err(obstacle);
        }
        let tokens = expansion.library.tokens(expansion.module);
        let mut nets = Vec::new();
        for declared in &expansion.scopes.nets {
            let shape = shape_of(&expansion, declared)?;
            let scope = format!("{prefix}{}", expansion.scopes.scopes[declared.scope].prefix);
            let id = builder.add_net(&scope, declared.name, shape.clone(), expansion.locate(declared.at))?;
            let inner = &expansion.scopes.scopes[declared.scope];
            let outer = probe.as_ref().filter(|_| !inner.unlabelled);
            builder.netlist.nets[id].probe = outer
                .zip(expansion.library.path_of(expansion.module, declared.name))
                .map(|(outer, name)| format!("{outer}{}{name}", inner.prefix));
            for declaration in &declared.declarations {
                builder.netlist.nets[id].attributes += &tokens.attributes(declaration.start);
                let Some(first) = &declaration.value else { continue };
                let Ok(value) = expansion.evaluator(declared.scope).laid_out(&first.expr, &shape) else {
                    continue;
                };
                let written = as_written(&value, &Shape { record: None, ..shape.clone() });
                builder.netlist.nets[id].initial =
                    Some(written.unwrap_or_else(|_| value.clone()).to_string());
                for (bit, to) in builder.bits(id).into_iter().zip(constant(&value)) {
                    builder.set_default(bit, to);
                }
            }
            nets.push((id, Bit(builder.netlist.nets[id].range.start)));
        }
        let is_record = |symbol: &Symbol| matches!(symbol, Symbol::Type(Ok(shape)) if shape.record.is_some());
        let has_records = expansion.scopes.scopes.iter().any(|scope| scope.names.values().any(is_record))
            || expansion
                .scopes
                .nets
                .iter()
                .any(|net| net.shape.as_ref().is_ok_and(|shape| shape.record.is_some()));
        Ok(Self { expansion, prefix, probe, nets, helpers: FxHashMap::default(), has_records })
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
            Expr::Cast(kind, value) if let Some(Ok(shape)) = evaluator.named_type(kind) => {
                self.source_for(scope, value, &shape).map(|bits| (bits, shape.signed))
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

    /// The same for a target of `shape`, which may be given a pattern.
    pub fn source_for(&self, scope: ScopeId, expr: &Expr, shape: &Shape) -> Option<Vec<Bit>> {
        let mut bits = vec![Bit::ZERO; shape.size().width as usize];
        for Leaf { offset, shape, value } in self.expansion.evaluator(scope).spread(expr, shape).ok()? {
            let part = self.source(scope, value, shape.size().width)?;
            bits[offset as usize..][..part.len()].copy_from_slice(&part);
        }
        Some(bits)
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
