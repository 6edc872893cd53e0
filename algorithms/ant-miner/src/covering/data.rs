//! What a miner makes of its training rows: their codes, here or on shards, and the construction graph's vertices.

use eciton_colony::Purpose;
use eciton_data::{Size, folds};
use eciton_learn::{Invalid, TrainingSet, encode};

use super::SURVEYED;
use super::settings::{RuleSettings, Sides};
use crate::counting::{Columns, Counter, Criterion, Cuts, Rows, Side, Table, Vertex};

pub struct RuleData {
    pub(super) counter: Counter,
    pub(super) cuts: Cuts,
    /// In one group for each task of a survey.
    pub(super) vertices: Vec<Vec<Vertex>>,
    pub(super) size: Size,
    pub(super) learning_rows: u32,
}

impl RuleData {
    pub fn new(settings: &RuleSettings, training: TrainingSet) -> Result<Self, Invalid> {
        let (seed, shards, dataset) = (training.seed(), training.shards(), training.into_dataset());
        let (size, criterion) = (dataset.size(), Criterion::new(settings.impurity, &dataset, settings.class_weight));
        let holdout = settings
            .validation_stop
            .then(|| folds::hold_out(&dataset, settings.validation, seed.child(Purpose::Validation, 0)));
        let validation = holdout.filter(|(learning, _)| !learning.is_empty()).unwrap_or_default().1;
        // How many rows have each code of each attribute.
        let (mut sizes, steps) = (Vec::new(), criterion.steps(&dataset));
        let (rows, cuts) = if let Some(shards) = shards {
            let (cuts, mut dealt) = (Cuts::new(&dataset, settings.bins, |column| sizes.push(column.sizes())), Ok(()));
            let levels = Vec::from_iter(sizes.iter().map(|own| own.len() as u32));
            Table::deal(&dataset, &steps, &cuts, &levels, &validation, settings.shards as usize, |table| {
                dealt = dealt.clone().and_then(|()| encode(&table)).map(|bytes| shards.add(bytes));
            });
            dealt.map(|()| (Rows::Sharded(shards), cuts))?
        } else {
            let (columns, cuts) = Columns::new(&dataset, settings.bins);
            sizes.extend((0..size.attributes).map(|attribute| columns.sizes(attribute)));
            (Rows::Here(Table::new(columns, dataset.labels().clone(), steps, size.classes, &validation).into()), cuts)
        };
        let vertices_of = |attribute: usize| {
            let sides = match settings.side {
                _ if !cuts.is_numeric(attribute) => (0..)
                    .zip(&sizes[attribute])
                    .filter(|&(_, &rows)| rows >= settings.min_rows)
                    .map(|(code, _)| Side::Value(code))
                    .collect(),
                Sides::Purer => vec![Side::Purer],
                Sides::Either => vec![Side::Low, Side::High],
            };
            sides.into_iter().map(move |side| Vertex { attribute: attribute as u32, side })
        };
        let attributes = Vec::from_iter(0..size.attributes);
        let vertices =
            attributes.chunks(SURVEYED).map(|some| some.iter().copied().flat_map(vertices_of).collect()).collect();
        let counter = Counter::new(rows, criterion, settings.min_rows);
        Ok(Self { counter, cuts, vertices, size, learning_rows: (size.rows - validation.len()) as u32 })
    }
}
