//! A design as a PE: behind the same few ports, whatever its own are called.

use std::collections::BTreeMap;

use kerf_constraints::{PeDesign, Resources, nearest};
use kerf_netlist::{Design, Direction, Field, Kind, Netlist, Pin, PortStream, Slot, identifier};
use kerf_verilog::{Expr, Instance, Module, Stream};

use crate::cost;
use crate::error::Result;
use crate::verilog::{self, WORD, add_ports, receiver, sender};

/// The stems of a wrapper's streams.
pub(crate) const INPUTS: [&str; 2] = ["in", "in2"];
pub(crate) const OUTPUT: &str = "out";
/// The design's instance in its wrapper.
pub(crate) const CORE: &str = "core";

pub(crate) struct Pe {
    /// An index into the cluster's sources.
    pub source: usize,
    /// How many streams it takes.
    pub inputs: usize,
    pub resources: Resources,
    pub wrapper: Module,
}

/// A module with the ports of a PE that has `inputs`.
pub(crate) fn shell(name: String, comment: String, inputs: usize) -> Module {
    let mut module = verilog::module(name, comment);
    for stem in &INPUTS[..inputs] {
        add_ports(&mut module, Direction::Input, Stream::named(stem));
    }
    add_ports(&mut module, Direction::Output, Stream::named(OUTPUT));
    module
}

/// The design of one PE, and its entry in the cluster file.
pub(crate) struct Candidate<'a> {
    pub entry: &'a PeDesign,
    pub design: &'a Design,
    pub source: usize,
    /// The user's figures for its top.
    pub stated: Option<Resources>,
    /// What the design's modules and ports are called in its copy.
    pub rename: &'a dyn Fn(&str) -> String,
}

/// What drives the design's inputs: for each pin, what drives each stretch by its lowest bit.
type Drivers = BTreeMap<usize, BTreeMap<usize, Expr>>;

fn drive(drivers: &mut Drivers, slot: Slot, value: Expr) {
    drivers.entry(slot.pin).or_default().insert(slot.index, value);
}

impl Candidate<'_> {
    fn pins(&self) -> &[Pin] {
        &self.design.netlist.blocks[Netlist::PORTS].pins
    }

    fn refuse<T>(&self, cause: String, help: &str) -> Result<T> {
        let (name, top) = (&self.entry.name, &self.design.netlist.top);
        Err(self
            .entry
            .key
            .complain(format!("{top} cannot be the PE {name}: {cause}"), help.to_owned())
            .into())
    }

    /// Wraps it in the module `name`. One for a slot has both inputs, even if it takes only the first.
    pub fn wrap(&self, name: String, is_held: bool) -> Result<Pe> {
        let (inputs, output) = self.streams()?;
        let comment = format!("The PE {}, written by Kerf.", self.entry.name);
        let mut module = shell(name, comment, if is_held { INPUTS.len() } else { inputs.len() });
        if is_held && inputs.len() == 1 {
            module.body.assign(Stream::named(INPUTS[1]).ready, "1'b0");
        }
        // The design's ports are a block that drives the design's inputs.
        let outputs = self.pins().iter().enumerate().filter(|(_, pin)| pin.direction == Direction::Input);
        for (index, pin) in outputs {
            module.body.wire(pin.width, format!("{CORE}_{index}"));
        }

        let mut drivers = self.controls();
        let mut resources = self.stated.unwrap_or_else(|| self.design.total());
        for (stream, stem) in inputs.iter().zip(INPUTS).chain([(&output, OUTPUT)]) {
            resources += self.connect(stream, stem, &mut module, &mut drivers)?;
        }
        self.apply_settings(&mut drivers)?;
        let core = Instance::new(identifier(&(self.rename)(&self.design.netlist.top)), CORE);
        let mut core = core.parameters(&self.design.netlist.overrides);
        for (index, pin) in self.pins().iter().enumerate() {
            let net = match drivers.remove(&index) {
                Some(parts) => Expr::concat(parts.into_values()),
                None if pin.direction == Direction::Input => format!("{CORE}_{index}").into(),
                None => {
                    let help = format!("give it a value, as in `set: {{{}: 0}}`", pin.name);
                    return self.refuse(format!("nothing drives its port {}", pin.name), &help);
                }
            };
            core = core.port(&identifier(&(self.rename)(&pin.name)), net);
        }
        module.body.add(core);
        Ok(Pe { source: self.source, inputs: inputs.len(), resources, wrapper: module })
    }

    /// Its input streams in the order of their ports, and its output stream.
    fn streams(&self) -> Result<(Vec<&PortStream>, &PortStream)> {
        let interface = &self.design.dataflow.interface;
        if interface.clocks.len() != 1 {
            let cause = format!("it has {} clock ports", interface.clocks.len());
            return self
                .refuse(cause, "a PE runs on the cluster's one clock, on a port with a name like clk");
        }
        let mut streams: Vec<_> =
            interface.streams.iter().filter(|stream| stream.kind == Kind::Stream).collect();
        streams.sort_by_key(|stream| stream.payload.first().map_or(stream.valid, |field| field.first));
        let (inputs, mut outputs): (Vec<_>, Vec<_>) = streams.into_iter().partition(|stream| stream.is_input);
        // Beside a real stream, an output that cannot be held up is only a report, such as hls4ml's sizes.
        if outputs.iter().any(|stream| stream.ready.is_some()) {
            outputs.retain(|stream| stream.ready.is_some());
        }
        if let (1 | 2, [output]) = (inputs.len(), &outputs[..]) {
            return Ok((inputs, output));
        }
        let [inputs, outputs] = [inputs, outputs].map(|streams| {
            let names = Vec::from_iter(streams.iter().map(|stream| stream.name.as_str())).join(", ");
            if names.is_empty() { "no stream".to_owned() } else { names }
        });
        self.refuse(
            format!("it reads {inputs} and writes {outputs}"),
            "a PE has one or two input streams, one output stream, and no bus; `kerf split` takes other designs",
        )
    }

    /// The clock, the resets, and block control, which never holds the PE up.
    fn controls(&self) -> Drivers {
        let (flow, mut drivers) = (&self.design.dataflow, Drivers::new());
        let mut whole = |pin, value: Expr| drivers.insert(pin, BTreeMap::from([(0, value)]));
        whole(flow.interface.clocks[0], "clk".into());
        for reset in &flow.interface.resets {
            whole(reset.pin, Expr::from("reset").inverted_if(!reset.level));
        }
        for scalar in flow.interface.scalars.iter().filter(|scalar| scalar.is_run) {
            whole(scalar.pin, Expr::constant(1, 1));
        }
        for stream in flow.interface.streams.iter().filter(|stream| stream.kind != Kind::Stream) {
            if let Some(slot) = if stream.is_input { Some(stream.valid) } else { stream.ready } {
                drive(&mut drivers, slot, Expr::constant(1, (!flow.is_inverted(slot)).into()));
            }
        }
        drivers
    }

    /// Joins `stream` to the wrapper's `stem`, and returns what that costs.
    fn connect(
        &self,
        stream: &PortStream,
        stem: &str,
        module: &mut Module,
        drivers: &mut Drivers,
    ) -> Result<Resources> {
        let (words, others): (Vec<Field>, Vec<Field>) =
            stream.payload.iter().partition(|field| field.width == WORD);
        let &[word] = &words[..] else {
            let widths =
                Vec::from_iter(stream.payload.iter().map(|field| field.width.to_string())).join(" + ");
            let cause = format!("its stream {} has {widths} bits", stream.name);
            return self.refuse(
                cause,
                "frames are made of words of 64 bits, which each stream must have on one port",
            );
        };
        let Some(ready) = stream.ready else {
            return self.refuse(
                format!("its stream {} has no ready", stream.name),
                "a router can be busy, so give it one",
            );
        };
        let (outer, mut cost) = (Stream::named(stem), Resources::default());
        let mut inner = outer.clone();
        if let Some(skid) = stream.skid {
            inner = module.body.stream(WORD, &format!("{CORE}_{stem}"));
            let name = format!("{stem}_port");
            module.body.add(if stream.is_input {
                sender(name, &outer, &inner)
            } else {
                receiver(name, skid, &inner, &outer)
            });
            cost = if stream.is_input { cost::SENDER } else { cost::RECEIVER };
        }
        let at_level = |slot, wire: Expr| {
            wire.inverted_if(self.design.dataflow.is_inverted(slot) && stream.skid.is_none())
        };
        let bits = |Slot { pin, index, .. }, width| {
            let whole = Expr::from(format!("{CORE}_{pin}"));
            if self.pins()[pin].width == width { whole } else { whole.slice(index, width) }
        };
        let gated = |wire: &Expr| if stream.is_strobe { inner.moves() } else { wire.clone() };
        if stream.is_input {
            drive(drivers, stream.valid, at_level(stream.valid, gated(&inner.valid)));
            drive(drivers, word.first, inner.data.clone());
            module.body.assign(&inner.ready, at_level(ready, bits(ready, 1)));
            for Field { first, width } in others {
                let name = self.pins()[first.pin].name.to_lowercase();
                if name.ends_with("keep") || name.ends_with("strb") {
                    drive(drivers, first, Expr::constant(1, 1).repeat(width));
                }
            }
        } else {
            module.body.assign(&inner.valid, at_level(stream.valid, bits(stream.valid, 1)));
            module.body.assign(&inner.data, bits(word.first, WORD));
            drive(drivers, ready, at_level(ready, gated(&inner.ready)));
        }
        Ok(cost)
    }

    /// Drives the inputs that `set:` names.
    fn apply_settings(&self, drivers: &mut Drivers) -> Result<()> {
        for (name, value) in &self.entry.set {
            let pins = self.pins().iter().enumerate();
            let free: Vec<_> = pins
                .filter(|(index, pin)| pin.direction == Direction::Output && !drivers.contains_key(index))
                .collect();
            let found = free.iter().filter(|(_, pin)| pin.name.eq_ignore_ascii_case(name));
            let complain =
                |cause, help| Err(self.entry.key.child("set").child(name).complain(cause, help).into());
            let Some(&(index, pin)) = found.min_by_key(|(_, pin)| pin.name != *name) else {
                let near = nearest(name, free.iter().map(|(_, pin)| pin.name.as_str()));
                return complain(
                    format!("{} has no input {name} that can be set", self.design.netlist.top),
                    near.map_or("name an input that has no handshake".to_owned(), |near| {
                        format!("did you mean {near}?")
                    }),
                );
            };
            if !(-1 << (pin.width.clamp(1, 66) - 1)..1 << pin.width.min(66)).contains(value) {
                return complain(
                    format!("{value} does not fit the {} bits of {name}", pin.width),
                    "use a smaller value".into(),
                );
            }
            let sign = if *value < 0 { "-" } else { "" };
            let number = Expr::verbatim(format!("{sign}{}'d{}", pin.width, value.abs()));
            drivers.insert(index, BTreeMap::from([(0, number)]));
        }
        Ok(())
    }
}
