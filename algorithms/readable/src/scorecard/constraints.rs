//! What the user demands of a card's lines: `monotone`, `require` and `min_rows`.

use eciton_data::columns::Column;
use eciton_data::{Dataset, Schema};
use eciton_learn::description::written::Mistake;
use eciton_learn::description::{Condition, Factor, Operator};
use eciton_learn::{Invalid, monotone};

use super::lanes::at;
use super::settings::{CardLearner, Monotone};
use super::table::Table;
use super::targets::Targets;
use crate::extended::Extended;
use crate::terms::{TermId, Terms};

#[derive(Default)]
pub struct Constraints {
    /// For each attribute: 1 if the total may only rise with it, -1 if it may only fall, and otherwise 0. It is empty if
    /// none is monotone.
    pub signs: Vec<f64>,
    pub required: Vec<usize>,
    pub least_rows: usize,
    /// The numeric attributes that are to get their signs from the data.
    open: Vec<usize>,
}

impl Constraints {
    pub fn new(learner: &CardLearner, dataset: &Dataset) -> Result<Self, Invalid> {
        let (schema, share) = (&dataset.schema, learner.min_rows);
        let named = match &learner.monotone {
            Some(Monotone::Named(named)) => monotone::signs(named, schema)?,
            _ => Default::default(),
        };
        let (attributes, mut open) = (0..schema.attributes.len(), Vec::new());
        if learner.all_monotone || learner.monotone == Some(Monotone::Auto) {
            monotone::check_monotone(schema)?;
            open.extend(
                attributes.clone().filter(|own| schema.attributes[*own].values.is_none() && !named.contains_key(own)),
            );
        }
        let signs = attributes.map(|attribute| named.get(&attribute).copied().unwrap_or(0.0));
        Ok(Self {
            signs: signs.filter(|_| named.len() + open.len() > 0).collect(),
            required: learner.require.iter().flatten().map(|name| required(name, schema)).collect::<Result<_, _>>()?,
            least_rows: if share < 1.0 { share * dataset.rows() as f64 } else { share }.ceil() as usize,
            open,
        })
    }

    /// Gives each open attribute the sign of the covariance of its ranks with the target.
    pub fn find_signs(&mut self, table: &Table, targets: &Targets) {
        for attribute in std::mem::take(&mut self.open) {
            let (bins, bytes) = (&table.terms.bins[attribute], table.bytes(attribute));
            let mut sums = vec![[0.0; 2]; bins.count() as usize + 1];
            for (row, &bin) in bytes.iter().enumerate() {
                let ([weights, truths], weight) = (&mut sums[usize::from(bin)], at(targets.row_weights(), row));
                (*weights, *truths) = (*weights + weight, *truths + weight * at(&targets.truths[0], row));
            }
            let known = &sums[..bins.count() as usize];
            let mean = known.iter().map(|own| own[1]).sum::<f64>() / known.iter().map(|own| own[0]).sum::<f64>();
            let add = |(below, sum): (f64, f64), &[weight, truth]: &[f64; 2]| {
                (below + weight, sum + (below + weight / 2.0) * (truth - weight * mean))
            };
            self.signs[attribute] = if known.iter().fold((0.0, 0.0), add).1 < 0.0 { -1.0 } else { 1.0 };
        }
    }

    #[inline]
    pub fn sign(&self, column: usize) -> f64 {
        self.signs.get(column).copied().unwrap_or(0.0)
    }

    /// The sign that a line's points must have, or 0 for either. `None` if no sign suits all its terms.
    pub fn of_line(&self, terms: &Terms, line: &[TermId]) -> Option<f64> {
        if let Some((column, _)) = terms.number(line) {
            return Some(self.sign(column));
        }
        common(line.iter().map(|&id| {
            let term = terms.term(id);
            let last = terms.bins[term.attribute as usize].count() - 1;
            self.sign(term.attribute as usize) * (f64::from(term.holds(last)) - f64::from(term.holds(0)))
        }))
    }

    /// Refuses a line that the user has given, if no points of it could be monotone.
    pub fn check(&self, lines: &[Factor], all: &Extended) -> Result<(), Mistake> {
        for (line, factor) in lines.iter().enumerate() {
            let mut sources =
                factor.reads().into_iter().filter_map(|column| all.construct(column)).flat_map(Column::sources);
            let message = if sources.any(|source| self.sign(source) != 0.0) {
                "a column that is made from a `monotone` attribute could move the prediction either way"
            } else if self.of_factor(factor).is_none() {
                "its tests pull a `monotone` prediction both ways; give each cut a line of its own, or make the attribute \"free\""
            } else {
                continue;
            };
            return Err(Mistake { line, keys: Vec::new(), message: message.into() });
        }
        Ok(())
    }

    /// As [`Self::of_line`].
    pub fn of_factor(&self, factor: &Factor) -> Option<f64> {
        let of_condition = |&Condition(column, operator, _): &Condition| match operator {
            Operator::Above | Operator::AboveOrMissing => self.sign(column),
            Operator::AtMost | Operator::AtMostOrMissing => -self.sign(column),
            _ => 0.0,
        };
        match factor {
            Factor::Rule(conditions) => common(conditions.iter().map(of_condition)),
            &Factor::Number { attribute, .. } => Some(self.sign(attribute)),
        }
    }
}

fn common(mut signs: impl Iterator<Item = f64>) -> Option<f64> {
    signs.try_fold(0.0, |all: f64, own| (all * own >= 0.0).then_some(if own == 0.0 { all } else { own }))
}

fn required(name: &str, schema: &Schema) -> Result<usize, Invalid> {
    schema
        .find_attribute(name)
        .map_err(|choices| Invalid(format!("`require` names `{name}`, which is no attribute; {choices}")))
}
