//! Each attribute's additive contribution to a row's prediction: SHAP values, or a scorecard's points.

mod method;
mod question;
mod sampling;
mod secants;
#[cfg(test)]
mod tests;
mod trees;

use eciton_learn::Invalid;
use eciton_runs::ModelFile;
use eciton_stats::most_likely;

use crate::words::card::Shown;
use crate::words::conclusions::predicted_classes;
use method::{Method, Way};
use question::{Question, weighted};

/// A smaller share of a prediction that the contributions leave over is put down to rounding.
const ROUNDING: f64 = 1e-9;

/// Gives each row a base, and a contribution for each attribute that the model reads. They add up to the row's
/// prediction for one class, on the scale that [`Self::subject`] names.
pub struct Contributions(Method);

impl Contributions {
    /// The fewest rows that are worth a thread of their own.
    pub const ROWS_A_THREAD: usize = trees::LANES;

    pub fn new(model: &ModelFile) -> Result<Self, Invalid> {
        model.refuse_voters("contributions")?;
        Method::new(model.clone()).map(Self)
    }

    /// The names of a row's numbers: `base`, and the attributes.
    pub fn names(&self) -> Vec<&str> {
        let attributes = self.read().map(|attribute| &*self.0.model.schema.attributes[attribute].name);
        ["base"].into_iter().chain(attributes).collect()
    }

    /// The attributes that have a contribution.
    pub fn read(&self) -> impl Iterator<Item = usize> {
        self.0.model.reads.iter().map(|column| column.attribute)
    }

    fn has_two_classes(&self) -> bool {
        self.0.model.schema.target().has_one_class() && self.0.model.schema.outputs() == 2
    }

    /// The class whose points add up to a card's score.
    fn scored(&self) -> Option<usize> {
        if let Way::Card(card) = &self.0.way { card.scored } else { None }
    }

    /// As [`Self::usual_class`], but of two classes it is the rarer unless the model has a positive one.
    pub(crate) fn event(&self, outputs: &[f64]) -> usize {
        let is_unnamed = self.has_two_classes() && self.0.model.schema.positive.is_none();
        if is_unnamed { 1 - most_likely(&self.0.base) } else { self.usual_class(outputs) }
    }

    /// The class to explain for a row with these outputs, if the user names none. Of two it is the same in all rows.
    pub fn usual_class(&self, outputs: &[f64]) -> usize {
        let model = &self.0.model;
        self.scored().or(model.schema.positive_class()).unwrap_or_else(|| match &self.0.way {
            Way::Card(card) if self.has_two_classes() => Shown::new(card, model.of_columns()).classes().start,
            _ if self.has_two_classes() => 1,
            _ => {
                let predicted = predicted_classes(outputs, model).into_iter();
                let likeliest = predicted.reduce(|best, next| if outputs[next] > outputs[best] { next } else { best });
                likeliest.unwrap_or_else(|| most_likely(outputs))
            }
        })
    }

    /// What the numbers for a class add up to, such as `log-odds of yes`.
    pub fn subject(&self, class: usize) -> String {
        let target = self.0.model.schema.target();
        let scale = match self.0.way {
            Way::Card(_) => "points for ",
            _ if self.0.is_logarithm() => "logarithm of ",
            _ if target.is_number() => "",
            Way::Sum { .. } if target.has_one_class() && !self.has_two_classes() => "raw score of ",
            Way::Sum { .. } => "log-odds of ",
            _ => "probability of ",
        };
        format!("{scale}{}", self.0.model.classes()[class])
    }

    /// `cells` holds whole rows, one after another, and `classes` the one to explain for each. Returns their numbers in
    /// the same way.
    pub fn of(&self, cells: &[f64], classes: &[usize]) -> Result<Vec<f64>, Invalid> {
        let Method { model, base, .. } = &self.0;
        let (mut weights, has_link) = (vec![0.0; classes.len() * base.len()], self.0.unit().is_some());
        for (weights, &class) in weights.chunks_mut(base.len()).zip(classes) {
            weights[class] = 1.0;
            if has_link && self.has_two_classes() && self.scored() != Some(class) {
                weights[1 - class] = -1.0;
            }
        }
        let mut sums = vec![0.0; cells.len()];
        self.0.add(Question { cells, weights: &weights }, &mut sums)?;
        let (outputs, mut all) = (matches!(self.0.way, Way::Blend(..)).then(|| model.predict(cells)), Vec::new());
        for (row, (sums, weights)) in
            sums.chunks(model.schema.attributes.len()).zip(weights.chunks(base.len())).enumerate()
        {
            let start = all.len();
            all.push(weighted(weights, base));
            all.extend(self.read().map(|attribute| sums[attribute]));
            if let Some(outputs) = &outputs {
                make_up(&mut all[start..], outputs[row * base.len() + classes[row]]);
            }
        }
        Ok(all)
    }
}

/// A blend's contributions may leave a little over, as where a hierarchy holds a class down to its parent. They share
/// that by their sizes.
fn make_up(numbers: &mut [f64], prediction: f64) {
    let rest = prediction - numbers.iter().sum::<f64>();
    let [_, contributions @ ..] = numbers else { return };
    let (size, count) = (contributions.iter().map(|own| own.abs()).sum::<f64>(), contributions.len() as f64);
    if size > 0.0 {
        contributions.iter_mut().for_each(|own| *own += rest * (own.abs() / size));
    } else if rest.abs() > ROUNDING * prediction.abs() {
        contributions.fill(rest / count);
    }
}
