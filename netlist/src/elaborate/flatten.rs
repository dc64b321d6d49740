//! Opens the top and the structural modules below it into one netlist.

use std::rc::Rc;

use kerf_constraints::Diagnostic;
use kerf_verilog::Direction;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::Builder;
use super::defparam::reaches_inside;
use super::expand::Expansion;
use super::glue::Target;
use super::members::{check_members, interface_ports, shared_member};
use super::opened::{Opened, obstacles, ports};
use super::placed::placed;
use super::scope::ScopeId;
use super::unsized_ports::settle_directions;
use super::whole::{Whole, spelled, values};
use crate::error::{Error, Result};
use crate::export::shell::CORE;
use crate::library::{Library, ModuleId};
use crate::netlist::{Block, Body, Instance, Netlist, Pin};
use crate::syntax::Detail;
use crate::syntax::ast::{self, Item};
use crate::syntax::shape::Shape;
use crate::syntax::value::{Overrides, Size};
use crate::token::keyword::identifier;

/// Where an instance block came from.
pub(crate) struct Leaf {
    pub module: ModuleId,
    pub overrides: Overrides,
    pub parent: ModuleId,
    pub name: String,
}

pub(crate) struct Flat {
    pub netlist: Netlist,
    /// By block name.
    pub leaves: FxHashMap<String, Leaf>,
    /// The modules that were opened, the top aside.
    pub open: FxHashSet<ModuleId>,
    /// The module of each opened instance, by its path.
    pub regions: FxHashMap<String, ModuleId>,
    /// Why each structural module that stayed closed did so.
    pub closed: Vec<Diagnostic>,
}

/// Flattens `top`, with the `overrides` of its parameters, through the modules in `open`. One that holds something Kerf cannot follow stays closed.
/// With `slices`, each process is divided by the variables that it writes.
pub(crate) fn flatten(
    library: &Library,
    (top, overrides): (ModuleId, &Overrides),
    mut open: FxHashSet<ModuleId>,
    slices: bool,
) -> Result<Flat> {
    let opened = || open.iter().copied().chain([top]);
    let kept = opened().flat_map(|module| library.children(module)).filter(|child| !open.contains(child));
    let wanted: FxHashSet<_> =
        opened().map(|module| (module, true)).chain(kept.map(|module| (module, false))).collect();
    // Each result is kept by the library, and a failure is reported when the module is reached.
    wanted.into_par_iter().for_each(|(module, whole)| {
        library.parse(module, if whole { Detail::Whole } else { Detail::Interface }).ok();
    });

    let (mut closed, mut stuck) = (Vec::new(), FxHashSet::default());
    loop {
        let mut flattening = Flattening::new(library, top, &open, &stuck, slices);
        let outcome = flattening.top(top, overrides);
        let Flattening { builder, leaves, regions, mut inside, .. } = flattening;
        match (outcome.and_then(|()| builder.finish()).and_then(check_members), inside.pop()) {
            (Ok(netlist), _) => {
                let netlist = settle_directions(library, netlist);
                return Ok(Flat { netlist, leaves, open, regions, closed });
            }
            (Err(error), Some((module, overrides))) if error.unsupported => {
                library.stuck.lock().expect("no reader panics").push((module, overrides));
                let message = format!("module {} is kept whole: {error}", library.name(module));
                let note = Diagnostic::note("kept-whole", message, "move that part into a module of its own");
                closed.push(note.about(error.place().unwrap_or(library.name(module))));
                open.remove(&module);
                stuck.insert(module);
            }
            (Err(error), _) => {
                library
                    .stuck
                    .lock()
                    .expect("no reader panics")
                    .extend(error.unsupported.then(|| (top, overrides.clone())));
                return Err(error);
            }
        }
    }
}

/// All that can be found at once to keep `module` from being opened, each with a token of its file.
pub(super) fn faults(library: &Library, module: ModuleId, overrides: &Overrides) -> Vec<(usize, Error)> {
    let none = FxHashSet::default();
    let mut flattening = Flattening::new(library, module, &none, &none, false);
    let mut found = Vec::new();
    let outcome = Expansion::new(library, module, Detail::Whole, overrides).and_then(|expansion| {
        found.extend(obstacles(&expansion));
        let mut opened = Opened::new(&mut flattening.builder, expansion, String::new(), None)?;
        for (scope, item) in opened.expansion.items.clone() {
            let outcome = flattening.item(&mut opened, scope, item);
            found.extend(item.start().zip(outcome.err()));
        }
        let nets = std::mem::take(&mut opened.expansion.scopes.nets);
        let shared = flattening
            .builder
            .finish()
            .ok()
            .and_then(|netlist| shared_member(&netlist).map(|net| (net, check_members(netlist))));
        found.extend(shared.and_then(|(net, outcome)| Some((nets.get(net)?.at, outcome.err()?))));
        Ok(())
    });
    found.extend(outcome.err().and_then(|error| Some((error.token? as usize, error))));
    found.into_iter().map(|(at, error)| (library.origin(module, at), error)).collect()
}

struct Flattening<'a> {
    library: &'a Library,
    open: &'a FxHashSet<ModuleId>,
    /// The modules that could not be opened.
    stuck: &'a FxHashSet<ModuleId>,
    builder: Builder,
    wholes: FxHashMap<(ModuleId, Overrides), Rc<Whole>>,
    regions: FxHashMap<String, ModuleId>,
    leaves: FxHashMap<String, Leaf>,
    /// The modules below the top that are being opened.
    inside: Vec<(ModuleId, Overrides)>,
}

impl<'a> Flattening<'a> {
    fn new(
        library: &'a Library,
        top: ModuleId,
        open: &'a FxHashSet<ModuleId>,
        stuck: &'a FxHashSet<ModuleId>,
        slices: bool,
    ) -> Self {
        let builder = Builder::new(library.name(top), library.location(top), slices);
        let (wholes, regions, leaves, inside) = Default::default();
        Self { library, open, stuck, builder, wholes, regions, leaves, inside }
    }

    fn top(&mut self, top: ModuleId, overrides: &Overrides) -> Result<()> {
        let expansion = Expansion::new(self.library, top, Detail::Whole, overrides)?;
        let ports = ports(&expansion)?;
        let netlist = &mut self.builder.netlist;
        netlist.parameters =
            values(&expansion).map(|(name, value)| (identifier(name), value.to_string())).collect();
        netlist.overrides = spelled(&expansion, overrides);
        netlist.placed.extend(placed(self.library, top, self.library.outline(top).tokens.start, "")?);
        netlist.interfaces = interface_ports(self.library, top, &ports);
        let has_shell = !netlist.interfaces.is_empty() || ports.iter().any(|port| port.array.is_some());
        // An FPGA has a vector for a port that is an array, and that gets the port's name.
        let mut vectors = FxHashMap::default();
        for port in ports.iter().filter(|port| port.array.is_some()) {
            let (shape, at) =
                (Shape::vector(Size::unsigned(port.size.width)), expansion.scopes.nets[port.net].at);
            vectors.insert(port.net, self.builder.add_net("", &port.name, shape, expansion.locate(at))?);
        }
        let probe = if has_shell { format!("{CORE}.") } else { String::new() };
        let opened = Opened::new(&mut self.builder, expansion, String::new(), Some(probe))?;
        for port in ports {
            let inner = opened.nets[port.net].0;
            let net = vectors.get(&port.net).copied().unwrap_or(inner);
            if net != inner {
                let [target, source] =
                    if port.direction == Direction::Output { [net, inner] } else { [inner, net] };
                self.builder.alias(&self.builder.bits(target), &self.builder.bits(source))?;
            }
            let location = self.builder.netlist.nets[net].location.clone();
            if port.name.starts_with("kerf_") {
                return Err(Error::at(
                    &location,
                    format!("port {} starts with kerf_, as Kerf's own names do", port.name),
                )
                .help("rename the port"));
            }
            let bits = self.builder.bits(net);
            let pin = Pin {
                name: port.name,
                direction: port.direction.flipped(),
                width: bits.len(),
                bits,
                is_read: true,
                array: (net != inner).then_some(inner),
                location,
            };
            self.builder.netlist.blocks[Netlist::PORTS].pins.push(pin);
            self.builder.netlist.port_nets.push(net);
        }
        self.body(opened)
    }

    fn body(&mut self, mut opened: Opened<'a>) -> Result<()> {
        opened
            .expansion
            .items
            .clone()
            .into_iter()
            .try_for_each(|(scope, item)| self.item(&mut opened, scope, item))
    }

    fn item(&mut self, opened: &mut Opened<'a>, scope: ScopeId, item: &Item) -> Result<()> {
        match item {
            Item::Assign { target, value } => {
                let targets = opened.target(scope, target);
                let sources = targets.as_ref().and_then(|bits| {
                    match opened.expansion.evaluator(scope).place(&target.expr) {
                        Ok(place)
                            if !place.shape.is_packed() || matches!(value.expr, ast::Expr::Pattern(_)) =>
                        {
                            opened.source_for(scope, &value.expr, &place.shape)
                        }
                        _ => opened.source(scope, &value.expr, bits.len() as u64),
                    }
                });
                match targets.zip(sources) {
                    Some((targets, sources)) => self.builder.alias(&targets, &sources),
                    None => opened.add_assign(&mut self.builder, scope, Target::Written(target), value),
                }
            }
            Item::Gate(gate) => opened.add_gate(&mut self.builder, scope, gate),
            Item::Process(process) => opened.add_process(&mut self.builder, scope, process),
            Item::Instance(instance) => self.instance(opened, scope, instance),
            _ => Ok(()),
        }
    }

    fn instance(&mut self, parent: &mut Opened<'a>, scope: ScopeId, instance: &ast::Instance) -> Result<()> {
        let library = self.library;
        let location = parent.expansion.locate(instance.at);
        let module = library.instantiated(parent.expansion.module, instance.module)?;
        if library.is_mismatched(parent.expansion.module, module) {
            return Err(Error::unsupported(&location, "all that this module does with its interfaces"));
        }
        let detail = if self.open.contains(&module) { Detail::Whole } else { Detail::Interface };
        let overrides = parent.named_overrides(scope, instance, module, detail)?;
        // Tools differ on a `defparam` through several levels, so it becomes a parameter of the instance that it is for.
        let is_reached_into = overrides.iter().any(|(name, _)| name.as_deref().is_some_and(reaches_inside));
        if is_reached_into && (self.stuck.contains(&module) || library.outside(module).is_some()) {
            let what = format!("a defparam into {}, which it cannot flatten", library.name(module));
            return Err(Error::unsupported(&location, what));
        }
        let index = parent.index(scope);
        let name = format!("{}{}{index}", parent.path(scope), instance.name);
        let block_scope = &parent.expansion.scopes.scopes[scope];
        let outer = parent.probe.as_ref().filter(|_| {
            !block_scope.unlabelled
                && !library.is_part(module)
                && library
                    .path_of(parent.expansion.module, &instance.name)
                    .is_some_and(|path| !path.contains('.'))
        });
        let probe =
            outer.map(|outer| format!("{outer}{}{}{index}", block_scope.prefix, identifier(&instance.name)));

        for (owner, at) in
            [(module, library.outline(module).tokens.start), (parent.expansion.module, instance.module)]
        {
            self.builder.netlist.placed.extend(placed(library, owner, at, &name)?);
        }
        if self.open.contains(&module) || is_reached_into {
            self.regions.insert(name.clone(), module);
            self.builder.netlist.regions.insert(name.clone(), module);
            library.check_depth(module, self.inside.len() + 1)?;
            self.inside.push((module, overrides.clone()));
            let expansion = Expansion::new(library, module, Detail::Whole, &overrides)?;
            let ports = ports(&expansion)?;
            let mut inner = Opened::new(
                &mut self.builder,
                expansion,
                format!("{name}."),
                probe.map(|probe| probe + "."),
            )?;
            let insides: Vec<_> =
                ports.iter().map(|port| self.builder.bits(inner.nets[port.net].0)).collect();
            let inouts = parent.join_inouts(&self.builder, scope, instance, &mut inner, &ports);
            self.body(inner)?;
            inouts.check_undriven(&self.builder)?;
            self.inside.pop();
            for (pin, inside) in
                parent.pins(&mut self.builder, scope, instance, module, &ports)?.iter().zip(insides)
            {
                match pin.direction {
                    Direction::Input => self.builder.alias(&inside, &pin.bits)?,
                    Direction::Output => self.builder.alias(&pin.bits, &inside)?,
                    Direction::Inout if inside == pin.bits => {}
                    Direction::Inout => self.builder.alias(&inside, &pin.bits)?,
                }
            }
            return Ok(());
        }

        let key = (module, overrides.clone());
        if !self.wholes.contains_key(&key) {
            self.wholes.insert(key.clone(), Rc::new(Whole::new(library, module, &overrides)?));
        }
        let Whole { ports, numbers, given, buses, paths } = &*self.wholes[&key].clone();
        let sized = library.outside(module).filter(|outside| !outside.has_widths);
        let sized = sized.map(|outside| parent.sized_ports(scope, instance, ports, outside)).transpose()?;
        let pins =
            parent.pins(&mut self.builder, scope, instance, module, sized.as_ref().unwrap_or(ports))?;
        let body = Body::Instance(Instance {
            module: library.name(module).to_owned(),
            identifier: self.builder.identifier(
                &parent.path(scope),
                &(instance.name.clone() + &index.replace('[', "_").replace(']', "")),
            ),
            attributes: library.tokens(parent.expansion.module).attributes(instance.module),
            parameters: given.clone(),
            probe,
            interfaces: buses.clone(),
            paths: paths.clone(),
            numbers: numbers.clone(),
            overrides: overrides.clone(),
        });
        let leaf = Leaf { module, overrides, parent: parent.expansion.module, name: instance.name.clone() };
        if self.leaves.insert(name.clone(), leaf).is_some() {
            return Err(
                Error::at(&location, format!("two instances are named {name}")).help("rename one of them")
            );
        }
        self.builder.add_block(Block { name, location, pins, body })
    }
}
