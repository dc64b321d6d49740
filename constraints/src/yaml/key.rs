//! A place in a file.

use std::marker::PhantomData;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::document::Document;
use super::reader::Reader;
use super::tree::{Kind, Node};
use crate::error::{Error, quoted, suggest};

/// A key of a file with its value, or an item of a list, for errors that show only once the file has been read.
///
/// One that the file lacks stands where its parent does. The default one is in no file.
#[derive(Clone, Debug, Default)]
pub struct Key {
    document: Arc<Document>,
    name: Node,
    node: Node,
}

impl Key {
    pub(super) fn top(document: Document) -> Self {
        Self { name: document.root.clone(), node: document.root.clone(), document: Arc::new(document) }
    }

    fn at(&self, name: &Node, node: &Node) -> Self {
        Self { document: self.document.clone(), name: name.clone(), node: node.clone() }
    }

    fn absent(&self) -> Self {
        self.at(&self.name, &Node { number: self.node.number, kind: Kind::Empty })
    }

    fn pairs(&self) -> &[[Node; 2]] {
        if let Kind::Map(pairs) = &self.node.kind { pairs } else { &[] }
    }

    /// The key `name` within this one's value. That very spelling outranks another.
    #[must_use]
    pub fn child(&self, name: &str) -> Self {
        let exact = self.pairs().iter().find(|[key, _]| key.text() == name);
        let found = exact.or_else(|| self.pairs().iter().find(|[key, _]| key.spells(name)));
        found.map_or_else(|| self.absent(), |[key, node]| self.at(key, node))
    }

    /// An item of this one's list or an entry of its map, counted from 0. A word alone is a list of one.
    #[must_use]
    pub fn item(&self, index: usize) -> Self {
        match &self.node.kind {
            Kind::List(items) if index < items.len() => self.at(&items[index], &items[index]),
            Kind::Map(pairs) if index < pairs.len() => self.at(&pairs[index][0], &pairs[index][1]),
            _ => self.value(),
        }
    }

    /// The same, but errors are drawn at its value.
    #[must_use]
    pub fn value(&self) -> Self {
        self.at(&self.node, &self.node)
    }

    /// An error drawn at this key.
    pub fn complain(&self, message: String, help: String) -> Error {
        self.document.point_at(&self.name, Error::new(message, help))
    }

    /// An error drawn at this key's value.
    pub(crate) fn error(&self, message: impl Into<String>, help: impl Into<String>) -> Error {
        self.place(Error::new(message, help))
    }

    pub(crate) fn place(&self, error: Error) -> Error {
        self.document.point_at(&self.node, error)
    }

    /// Whether the file has it, with a value.
    pub fn is_given(&self) -> bool {
        !self.node.is_empty()
    }

    /// The error for a key `name` that this one's value lacks.
    pub(crate) fn missing(&self, name: &str, help: &str) -> Error {
        self.place(Error::missing(name, help))
    }

    /// The place in `known` of the name that is this one's value, in any letter case.
    pub(crate) fn find(&self, known: &[&str], lack: &str, help_if_none: &str) -> Result<usize, Error> {
        let name = self.node.text();
        known.iter().position(|other| other.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let help = if known.is_empty() { help_if_none.to_owned() } else { suggest(name, known) };
            self.error(format!("{lack} {}", quoted(name)), help)
        })
    }

    pub(crate) fn read<T: DeserializeOwned>(&self) -> Result<T, Error> {
        Reader { document: &self.document, node: &self.node }.read(PhantomData)
    }

    /// Checks that the value has only `known` keys, without reading theirs.
    pub(crate) fn check_keys(&self, known: &[&'static str]) -> Result<(), Error> {
        Reader { document: &self.document, node: &self.node }.fields(known).map(drop)
    }

    /// Takes each key that is absent or empty from `shared`.
    pub(crate) fn or(&self, shared: &Self) -> Self {
        if !matches!(self.node.kind, Kind::Map(_) | Kind::Empty) {
            return self.clone();
        }
        let mut pairs = self.pairs().to_vec();
        for pair @ [name, value] in shared.pairs() {
            match pairs.iter_mut().find(|[own, _]| own.spells(name.text())) {
                Some([_, own]) if own.is_empty() => *own = value.clone(),
                Some(_) => {}
                None => pairs.push(pair.clone()),
            }
        }
        self.at(&self.name, &Node { number: self.node.number, kind: Kind::Map(pairs.into()) })
    }
}
