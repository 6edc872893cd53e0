//! A user's formula: arithmetic on some named numbers, with the same bits on every machine.
//!
//! It has no loop, no memory and no way to reach anything but its variables. It is computed as it is written, with
//! nothing reordered. No expression crate serves: `exmex` reads `-p^2` as `(-p)^2`, `fasteval` and `meval` use the
//! system's `pow`, `evalexpr` is under the AGPL, and none can sum over classes.

mod calculator;
mod functions;
mod parser;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use calculator::Calculator;
use calculator::Compiled;

/// A formula's value is kept within plus or minus this, so that sums of it stay finite.
const LARGEST: f64 = 1e30;

/// The variables that a formula may use. Their values are given in this order.
pub trait Variables {
    const NAMES: &'static [&'static str];
    /// How many of the first names have a value for each class, within `class_sum` and its like.
    const OF_CLASS: usize = 0;
}

/// A formula over the variables `V`. As a setting it is text, which is checked when it is read.
pub struct Formula<V>(Arc<Compiled>, PhantomData<fn(V)>);

impl<V: Variables> Formula<V> {
    pub fn parse(text: &str) -> Result<Self, String> {
        parser::compile(text, V::NAMES, V::OF_CLASS).map(|compiled| Self(compiled.into(), PhantomData))
    }

    /// Whether a variable must be given its value. A caller can spare itself the costly ones.
    pub fn uses(&self, variable: usize) -> bool {
        self.0.used[variable]
    }

    /// A calculator, for computing the formula many times.
    pub fn calculator(&self) -> Calculator<'_> {
        Calculator::new(&self.0, V::OF_CLASS)
    }

    /// The [`finite`] value of a formula that has no classes to sum over.
    pub fn value(&self, variables: &[f64]) -> f64 {
        finite(self.calculator().value(variables, 0, |_, _| ()))
    }
}

/// A formula's value as a finite number. NaN is the worst, like minus infinity.
pub fn finite(value: f64) -> f64 {
    if value.is_nan() { -LARGEST } else { value.clamp(-LARGEST, LARGEST) }
}

impl<V> Clone for Formula<V> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<V> fmt::Debug for Formula<V> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.text.fmt(out)
    }
}

impl<V> Serialize for Formula<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0.text)
    }
}

impl<'de, V: Variables> Deserialize<'de> for Formula<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

impl<V> JsonSchema for Formula<V> {
    fn schema_name() -> Cow<'static, str> {
        String::schema_name()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}
