//! The model of `cant-miner-unordered`.

use eciton_data::Schema;
use eciton_learn::description::{Condition, Conflict, Coverage, Form, Rule, Rules, all_hold, check_condition};
use eciton_learn::{Batch, Description, Invalid, Model, ensure};
use serde::{Deserialize, Serialize};

use super::Stored;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Set {
    pub set: RuleSet,
}

impl Model for Stored<Set> {
    const SIZES: &'static [&'static str] = &["rules", "terms"];

    /// The default rule counts, as in a list.
    fn sizes(&self) -> Vec<usize> {
        let rules = &self.rules.set.rules;
        vec![rules.len() + 1, rules.iter().map(|rule| rule.conditions.len()).sum()]
    }

    fn predict(&self, batch: Batch<'_>) {
        batch.rows().for_each(|(row, out)| self.rules.set.predict(row, out));
    }

    fn describe(&self, schema: &Schema) -> Description<'_> {
        let set = &self.rules.set;
        Description::of(Form::Rules(Rules {
            rules: set.listed(schema),
            conflict: set.conflict.clone(),
            overall: Some(set.all.clone()),
        }))
    }

    fn fits(&self, schema: &Schema) -> bool {
        self.rules.set.check(schema).is_ok()
    }
}

/// Model files hold it as it is. A row for which no rule fires gets each class's share of all training rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleSet {
    pub rules: Vec<ClassRule>,
    pub conflict: Conflict,
    /// Of all training rows, and of those for which no rule fires.
    pub all: Coverage,
    pub uncovered: Coverage,
}

impl RuleSet {
    pub(crate) fn predict(&self, row: &[f64], out: &mut [f64]) {
        let firing = (0..self.rules.len()).filter(|&rule| all_hold(&self.rules[rule].conditions, row));
        self.predict_by(&self.conflict.settle(firing), out);
    }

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

    /// Each rule with what it predicts when it fires alone, and then the default rule.
    pub fn listed(&self, schema: &Schema) -> Vec<Rule> {
        let mut shares = vec![0.0; schema.outputs()];
        let own =
            self.rules.iter().enumerate().map(|(number, rule)| (Some(number), &rule.conditions[..], &rule.coverage));
        let rule = |(number, conditions, coverage): (Option<usize>, &[Condition], &Coverage)| {
            self.predict_by(number.as_slice(), &mut shares);
            Rule::new(conditions.iter().copied(), coverage.predicting(&shares))
        };
        own.chain([(None, &[][..], &self.uncovered)]).map(rule).collect()
    }

    pub fn check(&self, schema: &Schema) -> Result<(), Invalid> {
        let classes = schema.class_names().len();
        let mut coverages = self.rules.iter().map(|rule| &rule.coverage).chain([&self.all, &self.uncovered]);
        let is_counted = coverages.all(|coverage| coverage.fits(schema)) && self.all.rows > 0;
        ensure(is_counted && schema.target().has_one_class(), "a set of rules has rows for each class")?;
        for rule in &self.rules {
            ensure(rule.class < classes && !rule.conditions.is_empty(), "a rule has a class and a condition")?;
            rule.conditions.iter().try_for_each(|&each| check_condition(each, schema))?;
        }
        let are_votes = |own: &Vec<f64>| {
            own.len() == classes && own.iter().all(|vote| (0.0..1e30).contains(vote)) && own.iter().sum::<f64>() > 0.0
        };
        let is_whole = match &self.conflict {
            Conflict::Order => false,
            Conflict::Strength(of) => of.len() == self.rules.len(),
            Conflict::Votes(of) => of.len() == self.rules.len() && of.iter().all(are_votes),
        };
        ensure(is_whole, "each rule has a strength, or votes")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClassRule {
    pub conditions: Vec<Condition>,
    pub class: usize,
    /// Of all training rows for which it fires.
    pub coverage: Coverage,
}

impl ClassRule {
    /// Each class's share of its rows. Its own class counts as having one row more than any other, if it has not.
    fn probabilities(&self, out: &mut [f64]) {
        out.iter_mut().enumerate().for_each(|(class, out)| *out = self.coverage.weight_of(class));
        let own = std::mem::take(&mut out[self.class]);
        out[self.class] = own.max(out.iter().copied().fold(0.0, f64::max) + 1.0);
        let total: f64 = out.iter().sum();
        out.iter_mut().for_each(|share| *share /= total);
    }
}
