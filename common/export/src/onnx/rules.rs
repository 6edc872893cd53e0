//! Rule lists and scorecards, as a few operations on matrices.

use eciton_learn::description::{Card, Condition, Factor, Operator, Rule};
use onnx_rs::ast::{DataType, OpType};

use super::builder::{BY_COLUMN, Builder, integer};
use crate::clauses::{Clause, Known};

impl<'a> Builder<'a> {
    /// Each condition, or else its opposite, says that a cell lies in a range, which NaN never does. Rows by conditions: 1
    /// where the cell lies in that range, and otherwise 0.
    pub fn inside(&mut self, conditions: &[Condition]) -> &'a str {
        let range = |&Condition(attribute, operator, value): &Condition| {
            let operator = if operator.takes_missing() { operator.opposite() } else { operator };
            match Clause::new(Condition(attribute, operator, value)).known {
                Known::Is(index) => (index as f64 - 0.5, index as f64),
                Known::Range { above, at_most } => {
                    (above.unwrap_or(f64::NEG_INFINITY), at_most.unwrap_or(f64::INFINITY))
                }
                _ => (f64::NEG_INFINITY, f64::INFINITY),
            }
        };
        let (lows, highs) = conditions.iter().map(range).unzip();
        let cells = self.cells();
        let tested = self.columns(cells, conditions.iter().map(|condition| condition.0));
        let [lows, highs] = [lows, highs].map(|bounds| self.doubles(&[conditions.len()], bounds));
        let sides = [(OpType::Greater, lows), (OpType::LessOrEqual, highs)]
            .map(|(sign, bound)| self.apply(sign, &[tested, bound], None));
        let inside = self.apply(OpType::And, &sides, None);
        self.cast(inside, DataType::Double)
    }

    /// Rows by rules: 1 where all of a rule's conditions hold, and otherwise 0.
    ///
    /// A range counts 1 for a condition that is it, and -1 for its opposite. So a rule fires where its count is highest.
    fn fires(&mut self, rules: &[&[Condition]]) -> &'a str {
        // The first belongs to no rule. It keeps the matrices from being empty.
        let all = Vec::from_iter([Condition(0, Operator::Known, 0.0)].into_iter().chain(rules.concat()));
        let (mut signs, mut wanted, mut row) = (vec![0.0; all.len() * rules.len()], vec![-0.5; rules.len()], 0);
        for (rule, conditions) in rules.iter().enumerate() {
            for Condition(_, operator, _) in *conditions {
                row += 1;
                signs[row * rules.len() + rule] = if operator.takes_missing() { -1.0 } else { 1.0 };
                wanted[rule] += f64::from(!operator.takes_missing());
            }
        }
        let (inside, signs) = (self.inside(&all), self.doubles(&[all.len(), rules.len()], signs));
        let (counts, wanted) =
            (self.apply(OpType::MatMul, &[inside, signs], None), self.doubles(&[rules.len()], wanted));
        let fires = self.apply(OpType::Greater, &[counts, wanted], None);
        self.cast(fires, DataType::Double)
    }

    pub fn list(&mut self, rules: &[&Rule]) -> &'a str {
        let fires = self.fires(&Vec::from_iter(rules.iter().map(|rule| &rule.conditions[..])));
        let first = self.first_highest(fires);
        let table = rules.iter().flat_map(|rule| rule.prediction.probabilities(self.schema)).collect();
        let table = self.doubles(&[rules.len(), self.schema.class_names().len()], table);
        self.apply(OpType::Gather, &[table, first], None)
    }

    /// For each row, the first column with its highest number.
    pub fn first_highest(&mut self, matrix: &'a str) -> &'a str {
        let first = self.apply(OpType::ArgMax, &[matrix], BY_COLUMN);
        self.last_node().attribute.push(integer("keepdims", 0));
        first
    }

    pub fn card(&mut self, card: &Card) -> &'a str {
        // The base is a rule that always fires.
        let (mut rules, mut numbers): (Vec<&[Condition]>, _) = (vec![&[]], Vec::new());
        let mut points = [card.base.clone(), Vec::new()];
        for line in &card.lines {
            match line.factor {
                Factor::Rule(ref conditions) => rules.push(conditions),
                Factor::Number { attribute, centre, least, most } => numbers.push((attribute, [least, most, -centre])),
            }
            points[usize::from(matches!(line.factor, Factor::Number { .. }))].extend(&line.points);
        }
        let mut factors = vec![self.fires(&rules)];
        if !numbers.is_empty() {
            let cells = self.cells();
            let mut value = self.columns(cells, numbers.iter().map(|number| number.0));
            let (missing, zero) = (self.apply(OpType::IsNaN, &[value], None), self.doubles(&[], vec![0.0]));
            for (place, step) in [OpType::Max, OpType::Min, OpType::Sum].into_iter().enumerate() {
                let operand = self.doubles(&[numbers.len()], numbers.iter().map(|number| number.1[place]).collect());
                value = self.apply(step, &[value, operand], None);
            }
            factors.push(self.apply(OpType::Where, &[missing, zero, value], None));
        }
        let factors = self.apply(OpType::Concat, &factors, BY_COLUMN);
        let points = self.doubles(&[1 + card.lines.len(), card.base.len()], points.concat());
        let totals = self.apply(OpType::MatMul, &[factors, points], None);
        // onnxruntime would fold a scalar into the product above, as a 32-bit float. It leaves a `Sum` between them.
        let odds = self.by_constants(totals, [(OpType::Sum, 0.0), (OpType::Mul, card.unit)]);
        if self.schema.target().is_number() {
            return odds;
        }
        if self.schema.target().has_one_class() {
            return self.apply(OpType::Softmax, &[odds], BY_COLUMN);
        }
        let (against, one) = (self.apply(OpType::Neg, &[odds], None), self.doubles(&[], vec![1.0]));
        let against = self.apply(OpType::Exp, &[against], None);
        let all = self.apply(OpType::Add, &[against, one], None);
        let shares = self.apply(OpType::Div, &[one, all], None);
        self.capped(shares)
    }

    /// No class gets more than a parent. Each round settles one more level.
    fn capped(&mut self, mut shares: &'a str) -> &'a str {
        let (schema, classes) = (self.schema, 0..self.schema.class_names().len());
        let most_parents = classes.clone().map(|class| schema.parents(class).len()).max().unwrap_or(0);
        for _ in 1..schema.classes().hierarchy.as_ref().map_or(0, |hierarchy| hierarchy.depth()) {
            for place in 0..most_parents {
                let parent = |class| schema.parents(class).get(place).map_or(class, |&parent| parent as usize);
                let parents = self.columns(shares, classes.clone().map(parent));
                shares = self.apply(OpType::Min, &[shares, parents], None);
            }
        }
        shares
    }
}
