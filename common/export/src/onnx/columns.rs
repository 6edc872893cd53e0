//! The nodes that make a model's columns, where those are not its attributes.

use std::mem::replace;

use eciton_data::columns::{Column, Columns, Combination, Operation};
use eciton_learn::Invalid;
use eciton_runs::ModelFile;
use onnx_rs::ast::{Attribute, AttributeType, DataType, OpType, TensorProto};

use super::builder::{Builder, MACHINE_LEARNING, Read, integer};

impl<'a> Builder<'a> {
    /// Rows by one. `numbers` has the numeric attributes.
    fn number(&mut self, column: &Column, numbers: &'a str) -> &'a str {
        let mut of = |attribute: usize| self.columns(numbers, [self.read.port_columns[attribute]]);
        let &Column::Arithmetic(operation, left, right) = column else { return of(column.sources()[0]) };
        let operands = [of(left), of(right)];
        let operator = match operation {
            Operation::Sum => OpType::Add,
            Operation::Difference => OpType::Sub,
            Operation::Product => OpType::Mul,
            Operation::Ratio => OpType::Div,
        };
        let (number, gap) = (self.apply(operator, &operands), self.doubles(&[], vec![f64::NAN]));
        let is_infinite = self.apply(OpType::IsInf, &[number]);
        self.apply(OpType::Where, &[is_infinite, gap, number])
    }

    /// Rows by one: the index of a combination, or NaN. Each is found by one whole number, with a digit for each attribute.
    fn crossing(&mut self, attributes: &[usize], known: &[Combination]) -> &'a str {
        let (mut key, mut keys) = (self.constant(TensorProto::from_i64, &[], vec![0]), vec![0; known.len()]);
        for (depth, &attribute) in attributes.iter().enumerate() {
            let values = self.schema.attributes[attribute].values.as_ref().map_or(0, Vec::len);
            let (digit, base) = (self.place(attribute, values), values as i64 + 1);
            keys.iter_mut().zip(known).for_each(|(key, own)| *key = *key * base + i64::from(own[depth]));
            let base = self.constant(TensorProto::from_i64, &[], vec![base]);
            let shifted = self.apply(OpType::Mul, &[key, base]);
            key = self.apply(OpType::Add, &[shifted, digit]);
        }
        let integers = |name, ints| Attribute { name, ints, r#type: AttributeType::Ints, ..Default::default() };
        let indexes = integers("values_int64s", (0..known.len() as i64).collect());
        let table = vec![integers("keys_int64s", keys), indexes, integer("default_int64", -1)];
        let index = self.apply_with(OpType::Custom("LabelEncoder"), &[key], table);
        self.last_node().domain = MACHINE_LEARNING;
        let index = self.cast(index, DataType::Double);
        self.unless_unknown(index)
    }

    /// The outputs of a model that has these columns for attributes.
    pub fn of_columns(&mut self, columns: &Columns, model: &'a ModelFile) -> Result<&'a str, Invalid> {
        let (mut read, mut numbers) = (Read::new(&model.schema), Vec::new());
        for (place, column) in columns.0.iter().enumerate() {
            match column {
                Column::Crossing(attributes, known) => drop(read.codes.insert(place, self.crossing(attributes, known))),
                &Column::Attribute(attribute) if self.schema.attributes[attribute].values.is_some() => {
                    read.codes.insert(place, self.code(attribute));
                }
                _ => {
                    let all = self.numeric();
                    numbers.push(self.number(column, all));
                }
            }
        }
        read.numeric = (!numbers.is_empty()).then(|| self.by_column(OpType::Concat, &numbers));
        let outer = (replace(&mut self.schema, &model.schema), replace(&mut self.read, read));
        let outputs = self.outputs(model.describe()?, model);
        (self.schema, self.read) = outer;
        outputs
    }
}
