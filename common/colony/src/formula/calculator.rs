//! A formula as steps on registers, and the calculator that runs them.

use super::functions::{BLOCK, Fold, Function, Register};

/// One step of arithmetic. Its result's register comes after those of its arguments.
pub(super) struct Operation {
    pub function: Function,
    pub arguments: [usize; 3],
    pub result: usize,
}

pub(super) enum Step {
    Once(Operation),
    OverClasses { fold: Fold, body: Vec<Operation>, each: usize, result: usize },
}

/// A parsed formula.
pub(super) struct Compiled {
    pub text: String,
    /// At the start: the variables, those of one class, and then constants and room for results.
    pub registers: Vec<f64>,
    pub steps: Vec<Step>,
    pub result: usize,
    /// For each variable, whether its own value is used, as opposed to only each class's.
    pub used: Vec<bool>,
}

/// The registers of one formula.
pub struct Calculator<'a> {
    compiled: &'a Compiled,
    registers: Vec<Register>,
    /// Room for the values of one class.
    of_class: Vec<f64>,
}

impl<'a> Calculator<'a> {
    pub(super) fn new(compiled: &'a Compiled, of_class: usize) -> Self {
        let registers = compiled.registers.iter().map(|&value| [value; BLOCK]).collect();
        Self { compiled, registers, of_class: vec![0.0; of_class] }
    }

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
                    let mut all = fold.start;
                    for first in (0..classes).step_by(BLOCK) {
                        let count = BLOCK.min(classes - first);
                        for place in 0..count {
                            of_class(first + place, &mut self.of_class);
                            let own = registers[variables.len()..].iter_mut().zip(&self.of_class);
                            own.for_each(|(register, &value)| register[place] = value);
                        }
                        body.iter().for_each(|operation| _ = operation.apply(registers, count));
                        all = (fold.add)(all, &registers[*each][..count]);
                    }
                    (*result, if fold.is_mean { all / classes as f64 } else { all })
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
