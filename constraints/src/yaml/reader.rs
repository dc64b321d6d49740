//! A `serde` deserializer over the tree, with the rules that all of Kerf's files share.

use std::collections::HashSet;
use std::fmt::Display;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, DeserializeSeed, Expected, IntoDeserializer, Unexpected, Visitor};

use super::document::{Document, FORMAT};
use super::tree::{Kind, Node};
use crate::error::{Error, quoted, suggest};

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub document: &'a Document,
    pub node: &'a Node,
}

type Entries<'a> = Vec<(&'a str, Reader<'a>)>;

impl<'a> Reader<'a> {
    /// An error that has no place yet gets this node's.
    pub fn read<S: DeserializeSeed<'a>>(self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self).map_err(|error| self.document.point_at(self.node, error))
    }

    fn expected(self, what: &str, help: &str) -> Error {
        let found = match &self.node.kind {
            Kind::Text(text) if !text.trim().is_empty() => &quoted(text),
            Kind::Empty | Kind::Text(_) => "nothing",
            Kind::List(_) => "a list",
            Kind::Map(_) => "keys and values",
        };
        self.document.point_at(self.node, Error::new(format!("expected {what}, found {found}"), help))
    }

    fn text(self) -> Result<&'a str, Error> {
        match self.node.text() {
            "" => Err(self.expected("a name or a number", "write one value here")),
            text => Ok(text),
        }
    }

    /// The entries of a map, each under the name that `identify` gives its key. No name may come twice.
    fn entries(self, identify: impl Fn(&'a Node) -> Result<&'a str, Error>) -> Result<Entries<'a>, Error> {
        let pairs = match &self.node.kind {
            Kind::Empty => &[][..],
            Kind::Map(pairs) => pairs,
            _ => {
                return Err(
                    self.expected("keys and values", "write `key: value`, with a space after the colon")
                );
            }
        };
        let (mut entries, mut seen) = (Vec::new(), HashSet::new());
        for [key, node] in pairs {
            let typed = Self { node: key, ..self }.text()?;
            let name = identify(key).map_err(|error| self.document.point_at(key, error))?;
            if !seen.insert(name) {
                return Err(self.document.point_at(key, Error::twice(typed)));
            }
            entries.push((name, Self { node, ..self }));
        }
        Ok(entries)
    }

    /// The entries of a map whose keys are `known`. A key left empty counts as absent.
    pub fn fields(self, known: &[&'static str]) -> Result<Entries<'a>, Error> {
        let mut fields = self.entries(|key| {
            known.iter().copied().find(|name| key.spells(name)).ok_or_else(|| unknown_key(key.text(), known))
        })?;
        fields.retain(|(_, value)| !value.node.is_empty());
        Ok(fields)
    }
}

fn unknown_key(name: &str, known: &[&str]) -> Error {
    let help = if name.starts_with(|c: char| c.is_ascii_digit()) {
        "inside braces a comma ends a value: write 50000 for 50,000 and 0.7 for 0,7".to_owned()
    } else if name.contains(':') {
        "put a space after the colon".to_owned()
    } else {
        suggest(name, known)
    };
    Error::new(format!("unknown key {}", quoted(name)), help)
}

impl<'a> de::Deserializer<'a> for Reader<'a> {
    type Error = Error;

    // Numbers have types of their own, which parse the text.
    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>> i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf
        unit unit_struct newtype_struct tuple tuple_struct identifier
    }

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_str(self.text()?)
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.node.is_empty() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_bool<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.text()?.to_lowercase().as_str() {
            "true" | "yes" | "on" | "y" | "1" => visitor.visit_bool(true),
            "false" | "no" | "off" | "n" | "0" => visitor.visit_bool(false),
            _ => Err(self.expected("a yes or a no", "write `true` or `false`")),
        }
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        let items = match &self.node.kind {
            Kind::Empty => &[][..],
            Kind::List(items) => items,
            _ => {
                let help = "put it in brackets, or on lines that start with `- `; a list of lists is `[[a, b], [c]]`";
                return Err(self.expected("a list", help));
            }
        };
        visitor.visit_seq(Children::new(items.iter().map(|node| ("", Self { node, ..self })).collect()))
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(Children::new(self.entries(|key| Ok(key.text()))?))
    }

    /// The struct's `#[serde(expecting)]` is the help for a key that is missing. The top one also has `format`.
    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _: &str,
        known: &[&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let is_top = std::ptr::eq(self.node, &self.document.root);
        let mut fields =
            if is_top { self.fields(&[&["format"], known].concat())? } else { self.fields(known)? };
        if is_top && fields.extract_if(.., |(name, _)| *name == "format").count() == 0 {
            return Err(Error::missing(
                "format",
                &format!("start the file with the line `format: {FORMAT}`"),
            ));
        }
        let help = (&visitor as &dyn Expected).to_string();
        visitor.visit_map(Children::new(fields)).map_err(|error| error.or_help(help))
    }

    /// The node's shape picks the variant of a `TextOr` or a `MapOr`. A word picks that of any other enum.
    fn deserialize_enum<V: Visitor<'a>>(
        self,
        name: &str,
        variants: &[&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        if variants.contains(&"Other") {
            let variant = match self.node.kind {
                Kind::Text(_) if variants.contains(&"Text") => "Text",
                Kind::Map(_) if variants.contains(&"Map") => "Map",
                _ => "Other",
            };
            return visitor.visit_enum(MapAccessDeserializer::new(Children::new(vec![(variant, self)])));
        }
        let word = self.text()?;
        let Some(&variant) = variants.iter().find(|variant| variant.eq_ignore_ascii_case(word)) else {
            return Err(Error::new(
                format!("unknown {} {}", name.to_lowercase(), quoted(word)),
                suggest(word, variants),
            ));
        };
        visitor.visit_enum(variant.into_deserializer())
    }
}

/// The items of a list or the entries of a map. Unlike `serde`'s own, it gives each one's error its place.
struct Children<'a>(std::vec::IntoIter<(&'a str, Reader<'a>)>);

impl<'a> Children<'a> {
    fn new(entries: Entries<'a>) -> Self {
        Self(entries.into_iter())
    }
}

impl<'a> de::SeqAccess<'a> for Children<'a> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        self.0.next().map(|(_, item)| item.read(seed)).transpose()
    }
}

impl<'a> de::MapAccess<'a> for Children<'a> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        self.0.as_slice().first().map(|&(name, _)| seed.deserialize(name.into_deserializer())).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.0.next().expect("serde asks for a value only after its key").1.read(seed)
    }
}

impl de::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(message.to_string(), "")
    }

    /// The other half of [`super::refuse`].
    fn invalid_value(message: Unexpected, help: &dyn Expected) -> Self {
        Self::new(message.to_string(), help.to_string())
    }

    fn missing_field(name: &'static str) -> Self {
        Self::missing(name, "")
    }
}
