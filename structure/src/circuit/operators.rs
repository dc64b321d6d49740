//! Makes gates of Yosys's cells that work bit by bit, and an [`Operator`] of each other.
//!
//! The gates give one form to what Verilog has several ways to say, such as `!a`, `~a` and `not`.

use std::sync::Arc;

use super::rtlil::{Reader, unexpected};
use super::{Bit, Driver, Operator, drive};
use crate::Result;

impl Reader<'_, '_> {
    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        match (a.level(), b.level()) {
            (Some(false), _) | (_, Some(false)) => Bit::LOW,
            (Some(true), _) => b,
            (_, Some(true)) => a,
            _ => self.module.add(Driver::And(a, b)),
        }
    }

    pub fn or(&mut self, a: Bit, b: Bit) -> Bit {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        match (a.level(), b.level()) {
            (Some(level), _) => b.inverted_if(level),
            (_, Some(level)) => a.inverted_if(level),
            _ => self.module.add(Driver::Xor(a, b)),
        }
    }

    pub fn mux(&mut self, select: Bit, high: Bit, low: Bit) -> Bit {
        match select.level() {
            Some(true) => high,
            Some(false) => low,
            None if high == low => high,
            None => self.module.add(Driver::Mux(select, high, low)),
        }
    }

    /// All of `bits` joined by `gate`, the highest first.
    fn reduce(&mut self, bits: &[Bit], gate: fn(&mut Self, Bit, Bit) -> Bit) -> Bit {
        bits.iter().rev().copied().reduce(|sum, bit| gate(self, sum, bit)).unwrap_or(Bit::LOW)
    }

    pub fn add_operator(&mut self, kind: Arc<str>, inputs: Vec<Bit>, outputs: &[Bit]) {
        let index = self.module.operators.len() as u32;
        self.module.operators.push(Operator { kind, inputs });
        for (output, &bit) in (0..).zip(outputs) {
            drive(&mut self.module.drivers, bit, Driver::Operator { index, output });
        }
    }

    pub fn add_primitive(
        &mut self,
        kind: &str,
        parameters: &[(&str, &str)],
        connections: Vec<(&str, Vec<Bit>)>,
    ) -> Result<()> {
        let parameter =
            |name: &str| parameters.iter().find(|found| found.0 == name).map_or("", |found| found.1);
        let port =
            |name: &str| connections.iter().find(|found| found.0 == name).map_or(&[][..], |found| &found.1);
        let (a, b, y) = (port("A"), port("B"), if port("Y").is_empty() { port("DATA") } else { port("Y") });
        let is_signed = parameter("A_SIGNED") == "1";
        let wide = |bits: &[Bit], place: usize| {
            bits.get(place).or(bits.last().filter(|_| is_signed)).copied().unwrap_or(Bit::LOW)
        };
        let mut bitwise = |gate: fn(&mut Self, Bit, Bit) -> Bit| -> Vec<_> {
            (0..y.len()).map(|place| gate(self, wide(a, place), wide(b, place))).collect()
        };
        let values = match kind {
            "$pos" => bitwise(|_, a, _| a),
            "$not" => bitwise(|_, a, _| !a),
            "$and" => bitwise(Self::and),
            "$or" => bitwise(Self::or),
            "$xor" => bitwise(Self::xor),
            "$xnor" => bitwise(|this, a, b| !this.xor(a, b)),
            "$mux" => a.iter().zip(b).map(|(&low, &high)| self.mux(port("S")[0], high, low)).collect(),
            "$reduce_and" => vec![self.reduce(a, Self::and)],
            "$reduce_or" | "$reduce_bool" => vec![self.reduce(a, Self::or)],
            "$reduce_xor" => vec![self.reduce(a, Self::xor)],
            "$reduce_xnor" => vec![!self.reduce(a, Self::xor)],
            "$logic_not" => vec![!self.reduce(a, Self::or)],
            "$logic_and" | "$logic_or" => {
                let (a, b) = (self.reduce(a, Self::or), self.reduce(b, Self::or));
                vec![if kind == "$logic_and" { self.and(a, b) } else { self.or(a, b) }]
            }
            "$eq" | "$ne" if a.len() == 1 && b.len() == 1 => {
                vec![self.xor(a[0], b[0]).inverted_if(kind == "$eq")]
            }
            _ => {
                // A result may be wider in an `assign` than at a port. These operators then add only zeros, or the sign.
                let width = match kind {
                    "$eq" | "$ne" | "$eqx" | "$nex" | "$lt" | "$le" | "$gt" | "$ge" => Some(1),
                    "$sshr" => Some(a.len()),
                    "$shr" | "$div" | "$mod" if !is_signed => Some(a.len()),
                    _ => None,
                };
                let is_kept = |name: &str| name != "MEMID" && (width.is_none() || name != "Y_WIDTH");
                let kept = parameters.iter().filter(|found| is_kept(found.0));
                let label =
                    kept.fold(kind.to_owned(), |label, (name, value)| label + " " + name + "=" + value);
                let is_write = kind.starts_with("$meminit");
                let is_input = |port: &str| port != "Y" && (port != "DATA" || is_write);
                let mut inputs = Vec::from_iter(
                    connections.iter().filter(|it| is_input(it.0)).flat_map(|it| it.1.clone()),
                );
                if kind.starts_with("$mem") {
                    let name = parameter("MEMID").trim_matches('"').replace("\\\\", "\\");
                    let memory = self.memories.get_mut(&*name).ok_or_else(|| unexpected(&name))?;
                    if is_write {
                        memory.first_words.push((parameter("PRIORITY").parse().unwrap_or_default(), inputs));
                        return Ok(());
                    }
                    inputs.push(memory.node);
                }
                let outputs =
                    Vec::from_iter((0..width.unwrap_or(y.len())).map(|_| self.module.add(Driver::None)));
                self.add_operator(label.into(), inputs, &outputs);
                if kind == "$sshr" {
                    (0..y.len()).map(|place| wide(&outputs, place)).collect()
                } else {
                    outputs
                }
            }
        };
        for (place, &target) in y.iter().enumerate() {
            drive(
                &mut self.module.drivers,
                target,
                Driver::Wire(values.get(place).copied().unwrap_or(Bit::LOW)),
            );
        }
        Ok(())
    }
}
