//! What a miner makes of its training rows: their codes, here or on shards, and the construction graph's vertices.

use eciton_colony::Purpose;
use eciton_data::bins::Bins;
use eciton_data::{Size, folds};
use eciton_learn::{Invalid, TrainingSet, encode};
use eciton_trees::{Columns, bin_columns};

use super::consequent::Consequent;
use super::counter::{Counter, Rows, Side, Vertex};
use super::settings::{RuleSettings, Sides};
use super::table::Table;

/// The attributes that one task of a survey covers. It bounds the counts that a sharded run holds at once.
pub const SURVEYED: usize = 8;

pub struct RuleData<S: Consequent> {
    pub(super) counter: Counter<S>,
    pub(super) bins: Vec<Bins>,
    /// The vertices of the graph, in one group for each task of a survey.
    pub(super) vertices: Vec<Vec<Vertex>>,
    pub(super) size: Size,
    pub(super) learning_rows: u32,
}

impl<S: Consequent> RuleData<S> {
    pub fn new(settings: &RuleSettings, training: TrainingSet) -> Result<Self, Invalid> {
        let (seed, shards, dataset) = (training.seed(), training.shards(), training.into_dataset());
        let (size, target) = (dataset.size(), S::target(&dataset, settings));
        let hold_out = || folds::hold_out(&dataset, settings.validation, seed.child(Purpose::Validation, 0));
        let holdout = settings.validation_stop.then(hold_out).filter(|(learning, _)| !learning.is_empty());
        let (_, validation) = holdout.unwrap_or_default();
        let mut is_validation = vec![false; size.rows];
        validation.iter().for_each(|&row| is_validation[row as usize] = true);
        let rowless = S::select(&target, &[]);
        let (rows, bins) = if let Some(shards) = shards {
            let (bins, mut dealt) =
                (Vec::from_iter(bin_columns(&dataset, settings.bins).map(|binned| binned.bins)), Ok(()));
            Table::<S>::deal(&dataset, &target, &bins, &is_validation, settings.shards as usize, |table| {
                dealt = dealt.clone().and_then(|()| encode(&table)).map(|bytes| shards.add(bytes));
            });
            dealt.map(|()| (Rows::Sharded(shards), bins))?
        } else {
            let (columns, bins) = Columns::new(&dataset, settings.bins);
            (Rows::Here(Table::new(columns, target, is_validation).into()), bins)
        };
        let vertices_of = |attribute: usize| {
            let common = (0..).zip(&bins[attribute].sizes).filter(|&(_, &rows)| rows >= settings.min_rows);
            let sides = match settings.side {
                _ if !bins[attribute].is_numeric() => common.map(|(code, _)| Side::Value(code)).collect(),
                Sides::Purer => vec![Side::Purer],
                Sides::Either => vec![Side::Low, Side::High],
            };
            sides.into_iter().map(move |side| Vertex { attribute: attribute as u32, side })
        };
        let attributes = Vec::from_iter(0..size.attributes);
        let vertices =
            attributes.chunks(SURVEYED).map(|some| some.iter().copied().flat_map(vertices_of).collect()).collect();
        let counter = Counter::new(rows, rowless, size.classes, settings.min_rows);
        Ok(Self { counter, bins, vertices, size, learning_rows: (size.rows - validation.len()) as u32 })
    }
}
