//! The ports of a whole module that are interfaces.

use kerf_verilog::Direction;

use crate::token::keyword::parameter_list;

/// One such port. An FPGA has an instance of the interface for it alone.
#[derive(Debug)]
pub struct InterfacePort {
    /// As Verilog spells it, like all names here.
    pub name: String,
    pub interface: String,
    /// The indices of an array of interfaces, from left to right.
    pub indices: Vec<i64>,
    /// The name of each parameter in the interface, and among those of the instance.
    pub parameters: Vec<(String, String)>,
    /// The interface's own ports.
    pub ports: Vec<String>,
    pub members: Vec<InterfaceMember>,
}

/// A net or variable of an interface that is one of the instance's pins.
#[derive(Debug)]
pub struct InterfaceMember {
    pub name: String,
    /// An index into the block's pins.
    pub pin: usize,
    /// Whether it is an input port of the interface itself.
    pub is_fed: bool,
    pub has_initial_value: bool,
    /// Whether its type is a name, and so perhaps an enum.
    pub has_named_type: bool,
}

impl InterfacePort {
    /// The statements that join the interface `instance` to `wire`, which names the net of each pin. With the
    /// `parameters` of the module, they also declare it, and are for the module's outside. Without, they are for its inside.
    /// `directions` are those of the pins, as the module sees them.
    pub fn wiring(
        &self,
        instance: &str,
        parameters: Option<&[(String, String)]>,
        directions: &[Direction],
        wire: &dyn Fn(usize) -> String,
    ) -> Vec<String> {
        let indices = Vec::from_iter(self.indices.iter().map(|index| format!("[{index}]")));
        let indices = if indices.is_empty() { vec![String::new()] } else { indices };
        let mut statements =
            Vec::from_iter(parameters.map(|given| self.declaration(instance, given, &indices, wire)));
        for member in self.members.iter().filter(|member| !member.is_fed || parameters.is_none()) {
            let is_written = (directions[member.pin] == Direction::Output) == parameters.is_none();
            for index in &indices {
                let (inner, outer) = (format!("{instance}{index}.{}", member.name), wire(member.pin) + index);
                // A strict tool gives a vector to an enum only through braces, and no `assign` to what has a first value.
                let target = if member.has_named_type { format!("{{{inner}}}") } else { inner.clone() };
                statements.push(match is_written {
                    true if member.has_initial_value => format!("always_comb {target} = {outer};"),
                    true => format!("assign {target} = {outer};"),
                    false => format!("assign {outer} = {inner};"),
                });
            }
        }
        statements
    }

    fn declaration(
        &self,
        instance: &str,
        given: &[(String, String)],
        indices: &[String],
        wire: &dyn Fn(usize) -> String,
    ) -> String {
        let value = |flat: &String| given.iter().find(|it| it.0 == *flat).map(|it| &it.1);
        let parameters =
            parameter_list(self.parameters.iter().filter_map(|(own, flat)| Some((own, value(flat)?))));
        let port = |name: &String| {
            let member = self.members.iter().find(|member| member.is_fed && member.name == *name);
            let elements =
                member.map(|member| Vec::from_iter(indices.iter().map(|index| wire(member.pin) + index)));
            format!(".{name}({})", elements.map(|all| format!("{{{}}}", all.join(", "))).unwrap_or_default())
        };
        format!(
            "{} {parameters} {instance}{} ({});",
            self.interface,
            self.bounds(),
            Vec::from_iter(self.ports.iter().map(port)).join(", ")
        )
    }

    /// What stands after its name.
    pub fn bounds(&self) -> String {
        self.indices
            .first()
            .zip(self.indices.last())
            .map(|(left, right)| format!(" [{left}:{right}]"))
            .unwrap_or_default()
    }

    /// Whether the instance's parameter `name` is one of this interface's.
    pub fn has_parameter(&self, name: &str) -> bool {
        self.parameters.iter().any(|parameter| parameter.1 == name)
    }

    pub fn has_pin(&self, pin: usize) -> bool {
        self.members.iter().any(|member| member.pin == pin)
    }
}
