//! What the search for a card reads.

use std::rc::Rc;

use eciton_data::Dataset;
use eciton_learn::{Vectors, vectorised};

use super::lanes::Column;
use super::table::Table;
use super::targets::Targets;
use crate::terms::TermId;

pub struct CardData {
    pub dataset: Dataset,
    pub table: Table,
    pub targets: Targets,
    pub ridge: f64,
    /// What a line costs beyond its terms: each further output gives it one more weight to fit noise with.
    pub line_price: f64,
    pub vectors: Vectors,
}

impl CardData {
    pub fn price(&self, line: &[TermId]) -> f64 {
        self.line_price + self.table.terms.price(line)
    }

    pub fn column(&self, line: &[TermId]) -> Rc<Column> {
        Rc::new(vectorised!(self.vectors, self.table.column(line)))
    }
}
