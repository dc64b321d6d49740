//! YAML as a tree whose scalars are spelled as typed and whose nodes can be found again in the text.
//!
//! `serde_yaml` gives a position only with an error, and a scalar's spelling only to a caller that
//! already knows that a scalar comes next. So one visitor runs up to three times: for the shape, for
//! the spelling, and, when a message needs a position, to fail on purpose at the node in question.
//!
//! The parsers that do give positions read YAML 1.2, and refuse files of format 1: those with a tab before a
//! line that goes on inside brackets, or with no space before a comment.

use std::cell::Cell;
use std::fmt;
use std::sync::Arc;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

/// Bounds the memory of a tree, which aliases can make far larger than its text.
const MAX_TREE_BYTES: usize = 128 << 20;

#[derive(Clone, Debug, Default)]
pub(super) struct Node {
    /// Counts nodes in the order of the text.
    pub number: usize,
    pub kind: Kind,
}

#[derive(Clone, Debug, Default)]
pub(super) enum Kind {
    #[default]
    Empty,
    Text(Arc<str>),
    List(Arc<[Node]>),
    Map(Arc<[[Node; 2]]>),
}

impl Node {
    pub fn parse(text: &str) -> Result<Self, serde_yaml::Error> {
        let shape = run(text, None, None)?;
        run(text, Some(&shape), None)
    }

    /// The byte at which this node starts in the text that it was parsed from.
    pub fn offset(&self, text: &str) -> Option<usize> {
        Some(run(text, None, Some(self.number)).err()?.location()?.index())
    }

    pub fn is_empty(&self) -> bool {
        matches!(self.kind, Kind::Empty)
    }

    /// A scalar without the spaces round it, and no text for anything else.
    pub fn text(&self) -> &str {
        if let Kind::Text(text) = &self.kind { text.trim() } else { "" }
    }

    /// Whether this is Kerf's key `name`. Letter case does not matter, and `-` or a space may stand for `_`.
    pub fn spells(&self, name: &str) -> bool {
        let plain = |text: &str| text.to_lowercase().replace(['-', ' '], "_");
        plain(self.text()) == plain(name)
    }

    /// In a map, keys and values count alternately.
    fn child(&self, index: usize) -> Option<&Self> {
        match &self.kind {
            Kind::List(items) => items.get(index),
            Kind::Map(entries) => entries.as_flattened().get(index),
            Kind::Empty | Kind::Text(_) => None,
        }
    }
}

fn run(text: &str, shape: Option<&Node>, stop_at: Option<usize>) -> Result<Node, serde_yaml::Error> {
    let pass = Pass { nodes: Cell::new(0), bytes: Cell::new(0), stop_at };
    Builder { pass: &pass, shape }.deserialize(serde_yaml::Deserializer::from_str(text))
}

struct Pass {
    nodes: Cell<usize>,
    bytes: Cell<usize>,
    stop_at: Option<usize>,
}

#[derive(Clone, Copy)]
struct Builder<'a> {
    pass: &'a Pass,
    shape: Option<&'a Node>,
}

impl Builder<'_> {
    fn enter<E: de::Error>(self, bytes: usize) -> Result<usize, E> {
        let Pass { nodes, bytes: spent, stop_at } = self.pass;
        let number = nodes.replace(nodes.get() + 1);
        spent.set(spent.get() + bytes + size_of::<Node>());
        if *stop_at == Some(number) || spent.get() > MAX_TREE_BYTES {
            return Err(E::custom("too many values"));
        }
        Ok(number)
    }

    fn child(self, index: usize) -> Self {
        Self { shape: self.shape.and_then(|shape| shape.child(index)), ..self }
    }
}

impl<'de> DeserializeSeed<'de> for Builder<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        match self.shape {
            Some(Node { kind: Kind::Text(_), .. }) => deserializer.deserialize_str(self),
            _ => deserializer.deserialize_any(self),
        }
    }
}

/// Numbers and booleans are met only while the shape is read, when their spelling does not matter.
macro_rules! unspelled {
    ($($method:ident($type:ty)),*) => {$(
        fn $method<E: de::Error>(self, _: $type) -> Result<Node, E> {
            self.visit_str("")
        }
    )*};
}

impl<'de> Visitor<'de> for Builder<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value without a `!` tag")
    }

    unspelled!(visit_bool(bool), visit_i64(i64), visit_u64(u64));
    unspelled!(visit_i128(i128), visit_u128(u128), visit_f64(f64));

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node, E> {
        Ok(Node { number: self.enter(text.len())?, kind: Kind::Text(text.into()) })
    }

    fn visit_unit<E: de::Error>(self) -> Result<Node, E> {
        Ok(Node { number: self.enter(0)?, kind: Kind::Empty })
    }

    fn visit_none<E: de::Error>(self) -> Result<Node, E> {
        self.visit_unit()
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        let number = self.enter(0)?;
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(self.child(items.len()))? {
            items.push(item);
        }
        Ok(Node { number, kind: Kind::List(items.into()) })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let number = self.enter(0)?;
        let mut entries = Vec::new();
        while let Some(key) = map.next_key_seed(self.child(2 * entries.len()))? {
            entries.push([key, map.next_value_seed(self.child(2 * entries.len() + 1))?]);
        }
        Ok(Node { number, kind: Kind::Map(entries.into()) })
    }
}
