//! How far each attribute, and the prediction, has moved from the training rows.

use eciton_data::Attribute;
use serde::Serialize;

use super::trial::Trial;
use crate::model_file::distributions::{Distribution, number};
use crate::samples::columns_for;

/// A range with no rows counts as having this share.
const LEAST_SHARE: f64 = 1e-4;

#[derive(Serialize)]
pub struct Drift {
    /// An attribute's, or an output's.
    pub name: String,
    pub is_prediction: bool,
    /// The population stability index.
    pub psi: f64,
    /// The range that adds most to it, with its share of the training rows and of these.
    pub range: String,
    pub in_training: f64,
    pub in_these_rows: f64,
}

impl Trial<'_> {
    /// The predictions come first, and then the attributes that have moved most.
    pub(super) fn drift(&self, rows: &[u32]) -> Option<Vec<Drift>> {
        let (known, schema, weights) =
            (self.model.distributions.as_ref()?, &self.model.schema, self.dataset.weights.select(rows));
        let drift = |before: &Distribution, attribute: &Attribute, cells: &[f64]| {
            let now = before.shares_of(attribute.values.is_none(), cells, &weights);
            let pairs =
                Vec::from_iter(before.shares.iter().map(|&share| (f64::from(share) * 1e4).round() / 1e4).zip(now));
            let part = |&(then, now): &(f64, f64)| {
                let [then, now] = [then, now].map(|share| share.max(LEAST_SHARE));
                (now - then) * libm::log(now / then)
            };
            let most = (0..pairs.len())
                .fold(0, |most, next| if part(&pairs[next]) > part(&pairs[most]) { next } else { most });
            let (name, range, (in_training, in_these_rows)) =
                (attribute.name.clone(), words(before, attribute, most), pairs[most]);
            Drift { name, is_prediction: false, psi: pairs.iter().map(part).sum(), range, in_training, in_these_rows }
        };
        let of_output = |&(output, place): &(usize, usize)| {
            let cells = Vec::from_iter((0..rows.len()).map(|row| self.predictions.row(row)[output]));
            let own = drift(known.outputs.iter().find(|own| own.of == place)?, &number(), &cells);
            Some(Drift { name: self.name(output), is_prediction: true, ..own })
        };
        let columns =
            columns_for(self.dataset, rows, schema, &Vec::from_iter(known.attributes.iter().map(|own| own.of)));
        let of_attributes =
            known.attributes.iter().zip(&columns).map(|(own, cells)| drift(own, &schema.attributes[own.of], cells));
        let mut of_attributes = Vec::from_iter(of_attributes);
        of_attributes.sort_by(|a, b| b.psi.total_cmp(&a.psi));
        Some(self.outputs.iter().filter_map(of_output).chain(of_attributes).collect())
    }
}

fn words(Distribution { marks, .. }: &Distribution, attribute: &Attribute, range: usize) -> String {
    match &attribute.values {
        Some(values) => marks.get(range).map_or("any other or missing".into(), |&value| values[value as usize].clone()),
        None => super::subgroups::range_in_words(marks, range, attribute),
    }
}
