//! Types for the values that several files have.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, Unexpected};
use serde::{Deserialize, Deserializer};

use crate::error::Error;
use crate::resources::{Resource, Resources};
use crate::units::{self, Frequency};

/// Takes an error's message and help through code that is generic over the deserializer.
pub(crate) fn refuse<E: de::Error>(message: &str, help: &str) -> E {
    E::invalid_value(Unexpected::Other(message), &help)
}

pub(crate) fn parsed<'de, D: Deserializer<'de>, T>(
    from: D,
    parse: impl FnOnce(&str) -> Result<T, Error>,
) -> Result<T, D::Error> {
    parse(&String::deserialize(from)?).map_err(|error| refuse(&error.to_string(), error.advice()))
}

/// Gives a type the function that parses it from a scalar, and its schema. With `struct`, the type is a new one.
macro_rules! scalar {
    (struct $name:ident($inner:ty), $parse:expr, $schema:tt) => {
        #[derive(Clone, Debug)]
        pub(crate) struct $name(pub $inner);
        scalar!($name, |text| $parse(text).map($name), $schema);
    };
    ($name:ident, $parse:expr, $schema:tt) => {
        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                $crate::yaml::parsed(from, $parse)
            }
        }

        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!($schema)
            }
        }
    };
}
pub(crate) use scalar;

scalar!(Frequency, str::parse, {"type": "string", "examples": ["100 MHz", "4 ns"]});

/// A whole number within its range.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Count<const LEAST: u64, const MOST: u64>(pub u64);

impl<'de, const LEAST: u64, const MOST: u64> Deserialize<'de> for Count<LEAST, MOST> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        parsed(from, |text| units::count(text, LEAST..=MOST)).map(Self)
    }
}

impl<const LEAST: u64, const MOST: u64> JsonSchema for Count<LEAST, MOST> {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        format!("Count from {LEAST} to {MOST}").into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["integer", "string"], "minimum": LEAST, "maximum": MOST, "pattern": "^[0-9]"})
    }
}

/// Reads a [`Count`] into an optional plain number.
pub(crate) fn count<'de, D: Deserializer<'de>, T: TryFrom<u64>, const LEAST: u64, const MOST: u64>(
    from: D,
) -> Result<Option<T>, D::Error> {
    Ok(Count::<LEAST, MOST>::deserialize(from)?.0.try_into().ok())
}

// The reader picks the variant of these two by shape. `#[serde(untagged)]` would lose an error's cause and place.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[schemars(untagged)]
pub(crate) enum TextOr<T, U> {
    Text(T),
    Other(U),
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[schemars(untagged)]
pub(crate) enum MapOr<T, U> {
    Map(T),
    Other(U),
}

/// A list, or one item alone.
pub(crate) type OneOrMore<T> = TextOr<T, Vec<T>>;

impl<T> OneOrMore<T> {
    pub fn items(&self) -> &[T] {
        match self {
            Self::Text(one) => std::slice::from_ref(one),
            Self::Other(list) => list,
        }
    }
}

pub(crate) fn one_or_more<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    Ok(OneOrMore::deserialize(from)?.items().to_vec())
}

/// Look-up tables, flip-flops, multiplier slices, 18-kilobit block RAMs and UltraRAMs.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct PerResource<T = Count<0, 1_000_000_000_000>> {
    lut: Option<T>,
    ff: Option<T>,
    dsp: Option<T>,
    bram18: Option<T>,
    uram: Option<T>,
}

impl<T> PerResource<T> {
    pub fn get(&self, kind: Resource) -> Option<&T> {
        [&self.lut, &self.ff, &self.dsp, &self.bram18, &self.uram][kind as usize].as_ref()
    }
}

impl PerResource {
    /// Takes the counts that are not given from `base`.
    pub fn or(&self, base: Resources) -> Resources {
        Resources::from_fn(|kind| self.get(kind).map_or(base[kind], |count| count.0))
    }
}
