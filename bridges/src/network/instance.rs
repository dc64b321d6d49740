//! Prints a module instance.

use std::fmt::{self, Display};

/// A Verilog instance with named parameters and ports. It prints indented by four spaces.
#[derive(Clone, Debug)]
pub struct Instance {
    module: String,
    name: String,
    parameters: Vec<String>,
    ports: Vec<String>,
}

impl Instance {
    /// An instance with nothing connected.
    pub fn new(module: impl Display, name: impl Display) -> Self {
        Self { module: module.to_string(), name: name.to_string(), parameters: vec![], ports: vec![] }
    }

    /// Sets a parameter.
    #[must_use]
    pub fn parameter(mut self, name: &str, value: impl Display) -> Self {
        self.parameters.push(format!(".{name}({value})"));
        self
    }

    /// Connects a port.
    #[must_use]
    pub fn port(mut self, name: &str, net: impl Display) -> Self {
        self.ports.push(format!(".{name}({net})"));
        self
    }

    /// Connects each of the ports `names` to the net `<prefix>_<name>`.
    #[must_use]
    pub fn bundle(self, prefix: &str, names: &[&str]) -> Self {
        names.iter().fold(self, |instance, name| instance.port(name, format!("{prefix}_{name}")))
    }
}

impl Display for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "    {} ", self.module)?;
        if !self.parameters.is_empty() {
            write!(f, "#({}) ", self.parameters.join(", "))?;
        }
        write!(f, "{} (\n        {}\n    );", self.name, self.ports.join(",\n        "))
    }
}
