//! Instances.

use std::fmt::Display;

use crate::{Expr, Port, Stream};

/// An instance, with its parameters and ports connected by name.
#[derive(Clone, Debug, Default)]
pub struct Instance {
    pub(crate) module: String,
    pub(crate) name: String,
    pub(crate) attributes: String,
    pub(crate) is_cell: bool,
    pub(crate) parameters: Vec<(String, String)>,
    pub(crate) ports: Vec<(String, Expr)>,
}

impl Instance {
    /// One of a module whose ports are not known here: the user's, a vendor's, or one that is built elsewhere.
    pub fn new(module: impl Display, name: impl Display) -> Self {
        Self { module: module.to_string(), name: name.to_string(), ..Self::default() }
    }

    /// One of Kerf's own [`Cells`](crate::Cells). Each of its inputs must be given, if only as open.
    pub fn cell(module: impl Display, name: impl Display) -> Self {
        Self { is_cell: true, ..Self::new(module, name) }
    }

    /// Puts `text` before it.
    #[must_use]
    pub fn attributes(self, text: impl Display) -> Self {
        Self { attributes: text.to_string(), ..self }
    }

    /// Sets a parameter.
    #[must_use]
    pub fn parameter(mut self, name: &str, value: impl Display) -> Self {
        self.parameters.push((name.to_owned(), value.to_string()));
        self
    }

    /// Sets each of some parameters.
    #[must_use]
    pub fn parameters(mut self, values: &[(String, String)]) -> Self {
        self.parameters.extend_from_slice(values);
        self
    }

    /// Connects a port.
    #[must_use]
    pub fn port(mut self, name: &str, net: impl Into<Expr>) -> Self {
        self.ports.push((name.to_owned(), net.into()));
        self
    }

    /// Connects each of the ports `names` to what `net` gives for it.
    #[must_use]
    pub fn ports<T: Into<Expr>>(mut self, names: &[&str], net: impl Fn(&str) -> T) -> Self {
        self.ports.extend(names.iter().map(|&name| (name.to_owned(), net(name).into())));
        self
    }

    /// Connects each of the ports `names` to the net of that name.
    #[must_use]
    pub fn same(self, names: &[&str]) -> Self {
        self.ports(names, str::to_owned)
    }

    /// Connects each of the ports `names` to the net `<prefix>_<name>`.
    #[must_use]
    pub fn bundle(self, prefix: &str, names: &[&str]) -> Self {
        self.ports(names, |name| format!("{prefix}_{name}"))
    }

    /// Connects each of its module's `ports` to a net of the same name and width.
    #[must_use]
    pub fn through<'a>(mut self, ports: impl IntoIterator<Item = &'a Port>) -> Self {
        self.ports.extend(ports.into_iter().map(|port| (port.net.name.clone(), (&port.net).into())));
        self
    }

    /// Connects the ports `<stem>_valid` and `<stem>_ready`, or `valid` and `ready` if `stem` is empty.
    #[must_use]
    pub fn handshake(self, stem: &str, stream: &Stream) -> Self {
        self.port(&below(stem, "valid"), &stream.valid).port(&below(stem, "ready"), &stream.ready)
    }

    /// The same, and the port for the data.
    #[must_use]
    pub fn stream(self, stem: &str, stream: &Stream) -> Self {
        self.handshake(stem, stream).port(&below(stem, "data"), &stream.data)
    }
}

fn below(stem: &str, wire: &str) -> String {
    if stem.is_empty() { wire.to_owned() } else { format!("{stem}_{wire}") }
}
