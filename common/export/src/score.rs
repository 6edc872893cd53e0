//! The score of a card that has a scale.

use eciton_learn::description::{Card, Form};
use eciton_runs::ModelFile;

pub struct Scorer(ModelFile, Card);

impl Scorer {
    /// `None` for any other model.
    pub fn new(model: &ModelFile) -> Option<Self> {
        let Ok(Form::Card(card)) = model.of_columns().describe() else { return None };
        card.scored.map(|_| Self(model.clone(), card.clone()))
    }

    pub fn of(&self, row: &[f64]) -> f64 {
        let own = self.0.columns().map(|columns| columns.cells(row, row.len()));
        self.1.score(own.as_deref().unwrap_or(row)).expect("the card has a scale")
    }
}
