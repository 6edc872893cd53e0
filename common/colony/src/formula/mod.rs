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

/// So many classes are computed together, which spreads the cost of reading the formula over them.
const BLOCK: usize = 16;

/// A value for each class of a block. One that does not differ by class is in every place.
type Register = [f64; BLOCK];

/// One step of arithmetic. Its result's register comes after those of its arguments.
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
        let registers = self.0.registers.iter().map(|&value| [value; BLOCK]).collect();
        Calculator { compiled: &self.0, registers, of_class: vec![0.0; V::OF_CLASS] }
    }

    /// The [`finite`] value of a formula that has no classes to sum over.
    pub fn value(&self, variables: &[f64]) -> f64 {
        finite(self.calculator().value(variables, 0, |_, _| ()))
    }
}

pub struct Calculator<'a> {
    compiled: &'a Compiled,
    registers: Vec<Register>,
    /// Room for the values of one class.
    of_class: Vec<f64>,
}

impl Calculator<'_> {
    /// `of_class` fills in the values of one of the `classes`. The result may be NaN or infinite.
    pub fn value(&mut self, variables: &[f64], classes: usize, of_class: impl Fn(usize, &mut [f64])) -> f64 {
        let registers = &mut self.registers[..];
        for ((register, &value), _) in
            registers.iter_mut().zip(variables).zip(&self.compiled.used).filter(|(_, used)| **used)
        {
            register.fill(value);
        }
        for step in &self.compiled.steps {
            let (result, value) = match step {
                Step::Once(operation) => (operation.result, operation.apply(registers, 1)[0]),
                Step::OverClasses { fold, body, each, result } => {
                    let mut all = fold.start();
                    for first in (0..classes).step_by(BLOCK) {
                        let count = BLOCK.min(classes - first);
                        for place in 0..count {
                            of_class(first + place, &mut self.of_class);
                            let own = registers[variables.len()..].iter_mut().zip(&self.of_class);
                            own.for_each(|(register, &value)| register[place] = value);
                        }
                        body.iter().for_each(|operation| _ = operation.apply(registers, count));
                        all = fold.add(all, &registers[*each][..count]);
                    }
                    (*result, fold.end(all, classes))
                }
            };
            registers[result].fill(value);
        }
        registers[self.compiled.result][0]
    }
}

impl Operation {
    /// Computes the first `count` values of its result.
    #[inline]
    fn apply<'a>(&self, registers: &'a mut [Register], count: usize) -> &'a Register {
        let (before, [result, ..]) = registers.split_at_mut(self.result) else { unreachable!("it has a register") };
        (self.function)(&mut result[..count], self.arguments.map(|argument| &before[argument]));
        result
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
