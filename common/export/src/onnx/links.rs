//! From totals to outputs, and from the outputs of a blend's parts to its own.

use eciton_learn::description::Mix;
use onnx_rs::ast::OpType;

use super::builder::Builder;

impl<'a> Builder<'a> {
    /// As [`eciton_learn::description::link`], with a unit of 1.
    pub fn link(&mut self, totals: &'a str) -> &'a str {
        match self.schema.target() {
            target if target.is_number() => totals,
            target if target.has_one_class() => self.by_column(OpType::Softmax, &[totals]),
            _ => {
                let shares = self.of_log_odds(totals);
                self.capped(shares)
            }
        }
    }

    /// As [`Mix::apply`].
    pub fn mixed(&mut self, parts: &[&'a str], Mix { weights, sharpness }: &Mix) -> &'a str {
        let (total, target) = (weights.iter().sum::<f64>(), self.schema.target());
        let weighted =
            parts.iter().zip(weights).map(|(part, weight)| self.by_constants(part, [(OpType::Mul, weight / total)]));
        let weighted = Vec::from_iter(weighted);
        let mean = self.apply(OpType::Sum, &weighted);
        if *sharpness == 1.0 || target.is_number() {
            return mean;
        }
        let mut odds = mean;
        if !target.has_one_class() {
            // Rounding may take a share just past 1.
            let rest = self.by_constants(mean, [(OpType::Mul, -1.0), (OpType::Sum, 1.0), (OpType::Max, 0.0)]);
            odds = self.apply(OpType::Div, &[mean, rest]);
        }
        let logarithms = self.apply(OpType::Log, &[odds]);
        let totals = self.by_constants(logarithms, [(OpType::Mul, *sharpness)]);
        if target.has_one_class() { self.link(totals) } else { self.of_log_odds(totals) }
    }

    fn of_log_odds(&mut self, totals: &'a str) -> &'a str {
        let (against, one) = (self.apply(OpType::Neg, &[totals]), self.doubles(&[], vec![1.0]));
        let against = self.apply(OpType::Exp, &[against]);
        let all = self.apply(OpType::Add, &[against, one]);
        self.apply(OpType::Div, &[one, all])
    }

    /// No class gets more than a parent. Each round settles one more level.
    fn capped(&mut self, mut shares: &'a str) -> &'a str {
        let (schema, classes) = (self.schema, 0..self.schema.class_names().len());
        let most_parents = classes.clone().map(|class| schema.parents(class).len()).max().unwrap_or(0);
        for _ in 1..schema.classes().hierarchy.as_ref().map_or(0, |hierarchy| hierarchy.depth()) {
            for place in 0..most_parents {
                let parent = |class| schema.parents(class).get(place).map_or(class, |&parent| parent as usize);
                let parents = self.columns(shares, classes.clone().map(parent));
                shares = self.apply(OpType::Min, &[shares, parents]);
            }
        }
        shares
    }
}
