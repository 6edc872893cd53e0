//! Rules, scorecards and multiway trees, as a few operations on matrices.

use eciton_learn::description::{Card, Condition, Factor, LARGEST_POWER, Operator, Rule, tests_of};
use onnx_rs::ast::{DataType, OpType};

use super::builder::Builder;
use crate::clauses::{Clause, Known};
use crate::votes::{Step, Voter, Votes};

impl<'a> Builder<'a> {
    /// Rows by conditions: 1 where the cell lies in the condition's range, and otherwise 0. NaN lies in no range, so a
    /// condition that a missing value satisfies gets the range of its opposite.
    fn inside(&mut self, conditions: &[Condition]) -> &'a str {
        let range = |&Condition(attribute, operator, value): &Condition| {
            let operator = if operator.takes_missing() { operator.opposite() } else { operator };
            match Clause::new(Condition(attribute, operator, value)).known {
                Known::Is(index) => (index as f64 - 0.5, index as f64),
                Known::Range { above, at_most } => (above.unwrap_or(-f64::INFINITY), at_most.unwrap_or(f64::INFINITY)),
                _ => (-f64::INFINITY, f64::INFINITY),
            }
        };
        let (lows, highs) = conditions.iter().map(range).unzip();
        let cells = self.cells();
        let tested = self.columns(cells, conditions.iter().map(|condition| condition.0));
        let [lows, highs] = [lows, highs].map(|bounds| self.doubles(&[conditions.len()], bounds));
        let sides = [(OpType::Greater, lows), (OpType::LessOrEqual, highs)]
            .map(|(sign, bound)| self.apply(sign, &[tested, bound]));
        let inside = self.apply(OpType::And, &sides);
        self.cast(inside, DataType::Double)
    }

    /// Rows by rules: 1 where all of a rule's conditions hold, and otherwise 0.
    ///
    /// A cell in range counts 1, or -1 if the range is that of the opposite. A rule fires where its count is highest.
    /// A cell has at most one value of a set.
    fn fires(&mut self, rules: &[&[Condition]]) -> &'a str {
        // The first belongs to no rule. It keeps the matrices from being empty.
        let all = Vec::from_iter([Condition(0, Operator::Known, 0.0)].into_iter().chain(rules.concat()));
        let (mut signs, mut wanted, mut row) = (vec![0.0; all.len() * rules.len()], vec![-0.5; rules.len()], 0);
        for (rule, conditions) in rules.iter().enumerate() {
            for test in tests_of(conditions) {
                let is_opposite = test[0].1.takes_missing();
                for place in 0..test.len() {
                    row += 1;
                    let is_repeated = test[..place].contains(&test[place]);
                    signs[row * rules.len() + rule] = if is_opposite { -1.0 } else { f64::from(!is_repeated) };
                }
                wanted[rule] += f64::from(!is_opposite);
            }
        }
        let (inside, signs) = (self.inside(&all), self.doubles(&[all.len(), rules.len()], signs));
        let (counts, wanted) = (self.apply(OpType::MatMul, &[inside, signs]), self.doubles(&[rules.len()], wanted));
        let fires = self.apply(OpType::Greater, &[counts, wanted]);
        self.cast(fires, DataType::Double)
    }

    pub fn list(&mut self, rules: &[&Rule]) -> &'a str {
        let fires = self.fires(&Vec::from_iter(rules.iter().map(|rule| &rule.conditions[..])));
        let first = self.first_highest(fires);
        let table = rules.iter().flat_map(|rule| rule.prediction.probabilities(self.schema)).collect();
        let table = self.doubles(&[rules.len(), self.schema.class_names().len()], table);
        self.apply(OpType::Gather, &[table, first])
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
            let (missing, zero) = (self.apply(OpType::IsNaN, &[value]), self.doubles(&[], vec![0.0]));
            for (place, step) in [OpType::Max, OpType::Min, OpType::Sum].into_iter().enumerate() {
                let operand = self.doubles(&[numbers.len()], numbers.iter().map(|number| number.1[place]).collect());
                value = self.apply(step, &[value, operand]);
            }
            factors.push(self.apply(OpType::Where, &[missing, zero, value]));
        }
        let factors = self.by_column(OpType::Concat, &factors);
        let points = self.doubles(&[1 + card.lines.len(), card.base.len()], points.concat());
        let totals = self.apply(OpType::MatMul, &[factors, points]);
        // onnxruntime would fold a scalar into the product above, as a 32-bit float. It leaves a `Sum` between them.
        let odds = self.by_constants(totals, [(OpType::Sum, 0.0), (OpType::Mul, card.unit)]);
        if !card.is_logarithm {
            return self.link(odds);
        }
        let held = self.by_constants(odds, [(OpType::Max, -LARGEST_POWER), (OpType::Min, LARGEST_POWER)]);
        self.apply(OpType::Exp, &[held])
    }

    /// Rows by steps: what each gives. One more comes last, and always gives 1.
    fn steps(&mut self, steps: &[Step]) -> &'a str {
        let always = Step { conditions: vec![Condition(0, Operator::Known, 0.0)], if_missing: 1.0 };
        let steps = Vec::from_iter(steps.iter().chain([&always]));
        // Without sets a step has one or two conditions, which needs no matrix of conditions by steps.
        let holds = if steps.iter().any(|step| step.conditions.len() > 2 || step.conditions[0].1 == Operator::OneOf) {
            self.fires(&Vec::from_iter(steps.iter().map(|step| &step.conditions[..])))
        } else {
            let sides = [<[Condition]>::first, <[Condition]>::last].map(|side| {
                let conditions = Vec::from_iter(steps.iter().filter_map(|step| side(&step.conditions).copied()));
                let opposed = Vec::from_iter(conditions.iter().map(|own| f64::from(own.1.takes_missing())));
                let (inside, opposed) = (self.inside(&conditions), self.doubles(&[steps.len()], opposed));
                let difference = self.apply(OpType::Sub, &[inside, opposed]);
                self.apply(OpType::Abs, &[difference])
            });
            self.apply(OpType::Mul, &sides)
        };
        let cells = self.cells();
        let tested = self.columns(cells, steps.iter().map(|step| step.attribute()));
        let missing = self.apply(OpType::IsNaN, &[tested]);
        let if_missing = self.doubles(&[steps.len()], steps.iter().map(|step| step.if_missing).collect());
        self.apply(OpType::Where, &[missing, if_missing, holds])
    }

    pub fn votes(&mut self, Votes { steps, voters, otherwise }: &Votes) -> &'a str {
        // One more voter adds nothing. It keeps the matrices from being empty.
        let silent = Voter { steps: Vec::new(), classes: vec![0.0; otherwise.len()], total: 0.0 };
        let (given, voters) = (self.steps(steps), Vec::from_iter(voters.iter().chain([&silent])));
        let mut parts = self.columns(given, vec![steps.len(); voters.len()]);
        for depth in 0..voters.iter().map(|voter| voter.steps.len()).max().unwrap_or(0) {
            let next =
                self.columns(given, voters.iter().map(|voter| voter.steps.get(depth).copied().unwrap_or(steps.len())));
            parts = self.apply(OpType::Mul, &[parts, next]);
        }
        let classes = self
            .doubles(&[voters.len(), otherwise.len()], voters.iter().flat_map(|voter| voter.classes.clone()).collect());
        let totals = self.doubles(&[voters.len(), 1], voters.iter().map(|voter| voter.total).collect());
        let [sums, total] = [classes, totals].map(|amounts| self.apply(OpType::MatMul, &[parts, amounts]));
        let (shares, zero) = (self.apply(OpType::Div, &[sums, total]), self.doubles(&[], vec![0.0]));
        let (has_votes, otherwise) =
            (self.apply(OpType::Greater, &[total, zero]), self.doubles(&[otherwise.len()], otherwise.clone()));
        self.apply(OpType::Where, &[has_votes, shares, otherwise])
    }
}
