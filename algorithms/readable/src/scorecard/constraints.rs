//! What the user demands of a card's lines: `monotone`, `require` and `min_rows`.

use eciton_data::columns::Column;
use eciton_data::{Dataset, Schema};
use eciton_learn::description::written::{Mistake, ReadLines};
use eciton_learn::description::{Condition, Factor, Operator};
use eciton_learn::{Invalid, ensure, monotone};

use super::settings::{CardLearner, Monotone};

use crate::terms::{TermId, Terms};

#[derive(Default)]
pub struct Constraints {
    /// For each attribute: 1 if the total may only rise with it, -1 if it may only fall, and otherwise 0. It is empty if
    /// none is monotone.
    pub signs: Vec<f64>,
    /// The attributes that the user has given a direction.
    pub directed: Vec<usize>,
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
            ensure(
                schema.has_one_total(),
                "a monotone card, such as that of the preset `credit`, needs a number or two classes",
            )?;
            open.extend(
                attributes.clone().filter(|own| schema.attributes[*own].values.is_none() && !named.contains_key(own)),
            );
        }
        let signs = attributes.map(|attribute| named.get(&attribute).copied().unwrap_or(0.0));
        Ok(Self {
            signs: signs.filter(|_| named.len() + open.len() > 0).collect(),
            directed: named.iter().filter(|own| *own.1 != 0.0).map(|own| *own.0).collect(),
            required: learner.require.iter().flatten().map(|name| required(name, schema)).collect::<Result<_, _>>()?,
            least_rows: if share < 1.0 { share * dataset.rows() as f64 } else { share }.ceil() as usize,
            open,
        })
    }

    /// Gives each open attribute the sign of the covariance of its ranks with the target.
    pub fn find_signs(&mut self, dataset: &Dataset) {
        let scale = dataset.scale();
        let truth = |row: usize| {
            scale.map_or_else(|| dataset.labels().of(row)[0].into(), |own| own.standard(dataset.numbers()[row]))
        };
        for attribute in std::mem::take(&mut self.open) {
            let mut known =
                Vec::from_iter(dataset.cells.column(attribute).into_iter().zip(0..).filter(|own| !own.0.is_nan()));
            known.sort_by(|a, b| a.0.total_cmp(&b.0));
            let add = |[weights, truths]: [f64; 2], &(_, row): &(f64, usize)| {
                [weights + dataset.weights.of(row), truths + dataset.weights.of(row) * truth(row)]
            };
            let ([total, truths], mut below, mut covariance) = (known.iter().fold([0.0; 2], add), 0.0, 0.0);
            for [weight, own] in known.chunk_by(|a, b| a.0 == b.0).map(|tied| tied.iter().fold([0.0; 2], add)) {
                covariance += (below + weight / 2.0) * (own - weight * truths / total);
                below += weight;
            }
            self.signs[attribute] = if covariance < 0.0 { -1.0 } else { 1.0 };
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

    /// Refuses lines that the user has given, if they cannot meet the constraints.
    pub fn check(&self, ReadLines { factors, constructed, .. }: &ReadLines, schema: &Schema) -> Result<(), Invalid> {
        for &attribute in &self.required {
            let why = format!("`require` names `{}`, and no line reads it", schema.attributes[attribute].name);
            ensure(factors.iter().any(|factor| factor.reads().contains(&attribute)), &why)?;
        }
        for (line, factor) in factors.iter().enumerate() {
            let construct = |column: usize| constructed.get(column.checked_sub(schema.attributes.len())?);
            let mut sources = factor.reads().into_iter().filter_map(construct).flat_map(Column::sources);
            let message = if sources.any(|source| self.sign(source) != 0.0) {
                "a column that is made from a `monotone` attribute could move the prediction either way; make that attribute \"free\""
            } else if self.of_factor(factor).is_none() {
                "its tests pull a `monotone` prediction both ways; give each cut a line of its own, or make the attribute \"free\""
            } else {
                continue;
            };
            return Err(Mistake { line, keys: Vec::new(), message: message.into() }.into());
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
