//! The model of `cant-miner-unordered`.

use eciton_data::Schema;
use eciton_learn::description::{Condition, Conflict, Coverage, Form, Rule, Rules, all_hold, check_condition};
use eciton_learn::{Batch, Description, Model};
use serde::{Deserialize, Serialize};

/// A row for which no rule fires gets each class's share of all training rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleSet {
    pub rules: Vec<ClassRule>,
    pub conflict: Conflict,
    /// All training rows, and those for which no rule fires.
    pub all: Coverage,
    pub uncovered: Coverage,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClassRule {
    pub conditions: Vec<Condition>,
    pub class: usize,
    /// All training rows for which the rule fires.
    pub coverage: Coverage,
}

impl ClassRule {
    /// Each class's share of the rule's rows. The rule's own class is first raised to one row more than any other.
    fn probabilities(&self, out: &mut [f64]) {
        out.iter_mut().enumerate().for_each(|(class, out)| *out = self.coverage.weight_of(class));
        let own = std::mem::take(&mut out[self.class]);
        out[self.class] = own.max(out.iter().copied().fold(0.0, f64::max) + 1.0);
        let total: f64 = out.iter().sum();
        out.iter_mut().for_each(|share| *share /= total);
    }

    fn fits(&self, schema: &Schema) -> bool {
        let are_sound = self.conditions.iter().all(|&each| check_condition(each, schema).is_ok());
        are_sound && !self.conditions.is_empty() && self.class < schema.outputs() && self.coverage.fits(schema)
    }
}

impl RuleSet {
    fn predict_by(&self, rules: &[usize], out: &mut [f64]) {
        match (&self.conflict, rules) {
            (_, []) => out.iter_mut().enumerate().for_each(|(class, out)| *out = self.all.share(class)),
            (Conflict::Order | Conflict::Strength(_), [rule, ..]) => self.rules[*rule].probabilities(out),
            (Conflict::Votes(votes), _) => {
                let total: f64 = rules.iter().map(|&rule| votes[rule].iter().sum::<f64>()).sum();
                for (class, out) in out.iter_mut().enumerate() {
                    *out = rules.iter().map(|&rule| votes[rule][class]).sum::<f64>() / total;
                }
            }
        }
    }
}

impl Model for RuleSet {
    const SIZES: &'static [&'static str] = &["rules", "terms"];

    /// The default rule counts, as in a list.
    fn sizes(&self) -> Vec<usize> {
        vec![self.rules.len() + 1, self.rules.iter().map(|rule| rule.conditions.len()).sum()]
    }

    fn predict(&self, batch: Batch<'_>) {
        for (row, out) in batch.rows() {
            let firing = (0..self.rules.len()).filter(|&rule| all_hold(&self.rules[rule].conditions, row));
            self.predict_by(&self.conflict.settle(firing), out);
        }
    }

    /// Each rule with what it predicts when it fires alone, and then the default rule.
    fn describe(&self, schema: &Schema) -> Description<'_> {
        let mut shares = vec![0.0; schema.outputs()];
        let own = (0..).zip(&self.rules).map(|(number, rule)| (Some(number), &rule.conditions[..], &rule.coverage));
        let rule = |(number, conditions, coverage): (Option<usize>, &[Condition], &Coverage)| {
            self.predict_by(number.as_slice(), &mut shares);
            Rule::new(conditions.iter().copied(), coverage.predicting(&shares))
        };
        let rules = own.chain([(None, &[][..], &self.uncovered)]).map(rule).collect();
        Description::of(Form::Rules(Rules { rules, conflict: self.conflict.clone(), overall: Some(self.all.clone()) }))
    }

    fn fits(&self, schema: &Schema) -> bool {
        let are_votes = |own: &Vec<f64>| {
            let are_sound = own.iter().all(|vote| (0.0..1e30).contains(vote));
            are_sound && own.len() == schema.outputs() && own.iter().sum::<f64>() > 0.0
        };
        let is_settled = match &self.conflict {
            Conflict::Order => false,
            Conflict::Strength(of) => of.len() == self.rules.len(),
            Conflict::Votes(of) => of.len() == self.rules.len() && of.iter().all(are_votes),
        };
        let is_counted = self.all.rows > 0 && self.all.fits(schema) && self.uncovered.fits(schema);
        schema.target().has_one_class() && is_settled && is_counted && self.rules.iter().all(|rule| rule.fits(schema))
    }
}
