//! Picks the way to a model's contributions from its description.

use eciton_data::columns::Column;
use eciton_learn::Invalid;
use eciton_learn::description::{Card, Combination, Ensemble, Form, Mix, link, sharpen};
use eciton_runs::ModelFile;
use itertools::Itertools;

use super::question::{Question, weighted};
use super::sampling::Orders;
use super::{secants, trees};

pub enum Way {
    /// One tree, or the mean of some.
    Trees,
    Sum {
        is_logarithm: bool,
    },
    Card(Card),
    Sampled(Orders),
    Blend(Vec<Method>, Mix),
}

/// A model, or a part of a blend. The **totals** of a sum or a card are what its link is given. Those of any other
/// model are its outputs.
pub struct Method {
    pub model: ModelFile,
    pub way: Way,
    /// The totals before any attribute has contributed.
    pub base: Vec<f64>,
}

impl Method {
    pub fn new(model: ModelFile) -> Result<Self, Invalid> {
        let (form, schema) = (model.of_columns().describe()?, &model.of_columns().schema);
        let exact = match &form {
            &Form::Card(card) => Some((Way::Card(card.clone()), card.base.clone())),
            Form::Ensemble(Ensemble { combination: Combination::Blend(_, mix), .. }) => {
                let parts: Vec<Self> = model.parts().map(Self::new).try_collect()?;
                let mut base = vec![0.0; schema.outputs()];
                let fill = |part: usize, own: &mut [f64]| own.copy_from_slice(&parts[part].base_outputs());
                mix.apply(schema.target(), schema.outputs(), &mut base, fill);
                Some((Way::Blend(parts, mix.clone()), base))
            }
            Form::Ensemble(Ensemble { combination: Combination::Sum(sum), .. }) => {
                trees::base(&form, schema).map(|base| (Way::Sum { is_logarithm: sum.is_logarithm }, base))
            }
            Form::Ensemble(Ensemble { combination: Combination::ByClass(_), .. }) => None,
            _ => trees::base(&form, schema).map(|base| (Way::Trees, base)),
        };
        drop(form);
        let (way, base) =
            exact.unwrap_or_else(|| (Way::Sampled(Orders::new(model.of_columns())), Orders::base(model.of_columns())));
        Ok(Self { model, way, base })
    }

    /// What its totals are multiplied by in the link, if it has one.
    pub fn unit(&self) -> Option<f64> {
        match &self.way {
            Way::Sum { .. } => Some(1.0),
            Way::Card(card) => Some(card.unit),
            _ => None,
        }
    }

    pub fn is_logarithm(&self) -> bool {
        matches!(self.way, Way::Sum { is_logarithm: true } | Way::Card(Card { is_logarithm: true, .. }))
    }

    fn base_outputs(&self) -> Vec<f64> {
        let mut outputs = self.base.clone();
        self.unit().into_iter().for_each(|unit| link(&mut outputs, unit, &self.model.schema));
        if self.is_logarithm() { vec![libm::exp(outputs[0])] } else { outputs }
    }

    /// Adds each attribute's contribution to `sums`, row by row. The question is about its totals.
    /// The attributes of a constructed column share its contribution evenly.
    pub fn add(&self, question: Question<'_>, sums: &mut [f64]) -> Result<(), Invalid> {
        let (Some(columns), width) = (self.model.columns(), self.model.schema.attributes.len()) else {
            return self.add_of_columns(question, sums);
        };
        let cells = &columns.cells(question.cells, width);
        let (mut own, sources) = (vec![0.0; cells.len()], Vec::from_iter(columns.0.iter().map(Column::sources)));
        self.add_of_columns(Question { cells, ..question }, &mut own)?;
        for (sums, own) in sums.chunks_mut(width).zip(own.chunks(sources.len())) {
            for (sources, own) in sources.iter().zip(own) {
                sources.iter().for_each(|&source| sums[source] += own / sources.len() as f64);
            }
        }
        Ok(())
    }

    fn add_of_columns(&self, question: Question<'_>, sums: &mut [f64]) -> Result<(), Invalid> {
        let (model, schema) = (self.model.of_columns(), &self.model.of_columns().schema);
        match &self.way {
            Way::Trees | Way::Sum { .. } => trees::add(&model.describe()?, schema, question, sums),
            Way::Sampled(orders) => orders.add(model, &self.base, question, sums),
            Way::Card(card) => {
                let rows = question.rows(schema).zip(sums.chunks_mut(schema.attributes.len()));
                rows.for_each(|((row, weights), sums)| add_points(card, row, weights, sums));
            }
            Way::Blend(parts, mix) => {
                let (weights, total) =
                    (self.before_sharpening(question, mix.sharpness), mix.weights.iter().sum::<f64>());
                for (part, share) in parts.iter().zip(&mix.weights) {
                    let mut weights = Vec::from_iter(weights.iter().map(|weight| weight * (share / total)));
                    part.before_link(question.cells, &mut weights);
                    part.add(Question { weights: &weights, ..question }, sums)?;
                }
            }
        }
        Ok(())
    }

    /// Turns weights of its outputs into weights of its totals.
    fn before_link(&self, cells: &[f64], weights: &mut [f64]) {
        let (Some(unit), target) = (self.unit(), self.model.schema.target()) else { return };
        if !target.is_number() || self.is_logarithm() {
            let (outputs, base) = (self.model.predict(cells), self.base_outputs());
            let rows = weights.chunks_mut(base.len()).zip(outputs.chunks(base.len()));
            rows.for_each(|(weights, now)| secants::to_totals(weights, now, &base, target));
        }
        weights.iter_mut().for_each(|weight| *weight *= unit);
    }

    /// The weights of a blend's mean that answer a question about its outputs.
    fn before_sharpening(&self, question: Question<'_>, sharpness: f64) -> Vec<f64> {
        let (mut weights, target, base) = (question.weights.to_vec(), self.model.schema.target(), &self.base);
        if sharpness == 1.0 || target.is_number() {
            return weights;
        }
        let mean = |outputs: &[f64]| {
            let mut mean = outputs.to_vec();
            sharpen(&mut mean, 1.0 / sharpness, target);
            mean
        };
        let (outputs, mean_of_base) = (self.model.predict(question.cells), mean(base));
        for (weights, now) in weights.chunks_mut(base.len()).zip(outputs.chunks(base.len())) {
            secants::to_totals(weights, now, base, target);
            let slopes = secants::slopes(&mean(now), &mean_of_base, target);
            weights.iter_mut().zip(slopes).for_each(|(weight, slope)| *weight *= sharpness / slope);
        }
        weights
    }
}

/// The attributes of a line share its points evenly.
fn add_points(card: &Card, row: &[f64], weights: &[f64], sums: &mut [f64]) {
    for (line, factor) in card.lines.iter().map(|line| (line, line.factor.of(row))).filter(|own| own.1 != 0.0) {
        let attributes = line.factor.reads();
        let points = factor * weighted(weights, &line.points) / attributes.len() as f64;
        attributes.into_iter().for_each(|attribute| sums[attribute] += points);
    }
}
