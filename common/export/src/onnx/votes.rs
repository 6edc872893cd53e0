//! Multiway trees and rules that vote.

use eciton_learn::description::{Condition, Operator};
use onnx_rs::ast::OpType;

use super::builder::Builder;
use crate::votes::{Step, Voter, Votes};

impl<'a> Builder<'a> {
    /// Rows by steps: what each gives. One more comes last, and always gives 1.
    fn steps(&mut self, steps: &[Step]) -> &'a str {
        let always = Step { conditions: vec![Condition(0, Operator::Known, 0.0)], if_missing: 1.0 };
        let steps = Vec::from_iter(steps.iter().chain([&always]));
        // A step has one or two conditions.
        let sides = [<[Condition]>::first, <[Condition]>::last].map(|side| {
            let conditions = Vec::from_iter(steps.iter().filter_map(|step| side(&step.conditions).copied()));
            let opposed = Vec::from_iter(conditions.iter().map(|own| f64::from(own.1.takes_missing())));
            let (inside, opposed) = (self.inside(&conditions), self.doubles(&[steps.len()], opposed));
            let difference = self.apply(OpType::Sub, &[inside, opposed], None);
            self.apply(OpType::Abs, &[difference], None)
        });
        let cells = self.cells();
        let (holds, tested) =
            (self.apply(OpType::Mul, &sides, None), self.columns(cells, steps.iter().map(|step| step.attribute())));
        let missing = self.apply(OpType::IsNaN, &[tested], None);
        let if_missing = self.doubles(&[steps.len()], steps.iter().map(|step| step.if_missing).collect());
        self.apply(OpType::Where, &[missing, if_missing, holds], None)
    }

    pub fn votes(&mut self, Votes { steps, voters, otherwise }: &Votes) -> &'a str {
        // One more voter adds nothing. It keeps the matrices from being empty.
        let silent = Voter { steps: Vec::new(), classes: vec![0.0; otherwise.len()], total: 0.0 };
        let (given, voters) = (self.steps(steps), Vec::from_iter(voters.iter().chain([&silent])));
        let mut parts = self.columns(given, vec![steps.len(); voters.len()]);
        for depth in 0..voters.iter().map(|voter| voter.steps.len()).max().unwrap_or(0) {
            let next =
                self.columns(given, voters.iter().map(|voter| voter.steps.get(depth).copied().unwrap_or(steps.len())));
            parts = self.apply(OpType::Mul, &[parts, next], None);
        }
        let classes = self
            .doubles(&[voters.len(), otherwise.len()], voters.iter().flat_map(|voter| voter.classes.clone()).collect());
        let totals = self.doubles(&[voters.len(), 1], voters.iter().map(|voter| voter.total).collect());
        let [sums, total] = [classes, totals].map(|amounts| self.apply(OpType::MatMul, &[parts, amounts], None));
        let (shares, zero) = (self.apply(OpType::Div, &[sums, total], None), self.doubles(&[], vec![0.0]));
        let (has_votes, otherwise) =
            (self.apply(OpType::Greater, &[total, zero], None), self.doubles(&[otherwise.len()], otherwise.clone()));
        self.apply(OpType::Where, &[has_votes, shares, otherwise], None)
    }
}
