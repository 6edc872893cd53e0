//! A user's formula: arithmetic on some named numbers, with the same bits on every machine.
//!
//! It has no loop, no memory and no way to reach anything but its variables. It is computed as it is written, with
//! nothing reordered. No expression crate serves: `exmex` reads `-p^2` as `(-p)^2`, `fasteval` and `meval` use the
//! system's `pow`, `evalexpr` is under the AGPL, and none can sum over classes.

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

use functions::{Fold, Function};

/// A formula's value is kept within plus or minus this, so that sums of it stay finite.
const LARGEST: f64 = 1e30;

/// The variables that a formula may use. Their values are given in this order.
pub trait Variables {
    const NAMES: &'static [&'static str];
    /// So many of the first names have a value for each class, within `class_sum` and its like.
    const OF_CLASS: usize = 0;
}

/// One step of arithmetic, between registers.
struct Operation {
    function: Function,
    arguments: [usize; 3],
    result: usize,
}

enum Step {
    Once(Operation),
    OverClasses { fold: Fold, body: Vec<Operation>, each: usize, result: usize },
}

struct Compiled {
    text: String,
    /// At the start: the variables, those of one class, and then constants and room for results.
    registers: Vec<f64>,
    steps: Vec<Step>,
    result: usize,
    /// For each variable, whether its own value is used, as opposed to only each class's.
    used: Vec<bool>,
}

/// As a setting it is text, which is checked when it is read.
pub struct Formula<V>(Arc<Compiled>, PhantomData<fn(V)>);

impl<V: Variables> Formula<V> {
    pub fn parse(text: &str) -> Result<Self, String> {
        parser::compile(text, V::NAMES, V::OF_CLASS).map(|compiled| Self(compiled.into(), PhantomData))
    }

    /// Whether a variable must be given its value. A caller can spare itself the costly ones.
    pub fn uses(&self, variable: usize) -> bool {
        self.0.used[variable]
    }

    /// Room to compute it in, any number of times.
    pub fn calculator(&self) -> Calculator<'_> {
        Calculator { compiled: &self.0, registers: self.0.registers.clone(), of_class: V::OF_CLASS }
    }
}

pub struct Calculator<'a> {
    compiled: &'a Compiled,
    registers: Vec<f64>,
    of_class: usize,
}

impl Calculator<'_> {
    /// `of_class` fills in the values of one of the `classes`. The result may be NaN or infinite.
    pub fn value(&mut self, variables: &[f64], classes: usize, of_class: impl Fn(usize, &mut [f64])) -> f64 {
        let (registers, count) = (&mut self.registers[..], self.compiled.used.len());
        registers[..count].copy_from_slice(variables);
        for step in &self.compiled.steps {
            match step {
                Step::Once(operation) => operation.apply(registers),
                Step::OverClasses { fold, body, each, result } => {
                    let value = |class| {
                        of_class(class, &mut registers[count..count + self.of_class]);
                        body.iter().for_each(|operation| operation.apply(registers));
                        registers[*each]
                    };
                    registers[*result] = fold.apply((0..classes).map(value));
                }
            }
        }
        registers[self.compiled.result]
    }
}

impl Operation {
    #[inline]
    fn apply(&self, registers: &mut [f64]) {
        let [a, b, c] = self.arguments;
        registers[self.result] = (self.function)(registers[a], registers[b], registers[c]);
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
