//! Names bits in messages.

use super::{Bit, Direction, Driver, Graph, REGISTER, Role};

impl Graph<'_> {
    /// The pin, port or net that `bit` is, and its `file:line`. None inside an expression.
    pub fn name(&self, bit: Bit) -> Option<(String, &str)> {
        let (scope, wire, place) = self.locate(bit).filter(|found| !found.1.name.is_empty())?;
        let (scope, mut name) = (&self[scope], wire.name.clone());
        if wire.nodes.len() > 1 {
            name = format!("bit {place} of {name}");
        }
        Some(match (scope.module.role, wire.direction) {
            (Role::Block, _) if self.is_split => (format!("{name} of {}", scope.name), &scope.place),
            (Role::Block | Role::Cell, _) => (format!("{name} of {}", scope.path), &scope.place),
            _ if !scope.path.is_empty() => (format!("{name} in {}", scope.path), &wire.place),
            (_, Some(Direction::Output)) => (format!("{name}, an output,"), &wire.place),
            _ => (name, &wire.place),
        })
    }

    /// What the settled `bit` is.
    pub fn describe(&self, bit: Bit) -> String {
        let Some((_, wire, _)) = self.locate(bit) else {
            return if bit == Bit::OPEN {
                "undriven".to_owned()
            } else {
                u8::from(bit.is_inverted()).to_string()
            };
        };
        let name = self.name(bit).map_or_else(String::new, |(name, _)| name.replace(", an output,", ""));
        let inverse = if bit.is_inverted() { "the inverse of " } else { "" };
        match self.drivers[bit.node()] {
            Driver::Pin | Driver::Port => format!("{inverse}{name}"),
            Driver::Several => format!("{name}, which has several drivers"),
            Driver::Operator { index, .. } if &*self.operators[index as usize].kind == REGISTER => {
                format!("{inverse}the register {name}")
            }
            Driver::Operator { index, output } => {
                let kind = self.operators[index as usize].kind.split(" A_SIGNED").next().unwrap_or_default();
                format!("{inverse}bit {output} of the {kind} at {}", wire.place)
            }
            _ => format!("what the logic at {} gives", wire.place),
        }
    }
}
