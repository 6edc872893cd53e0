//! What the search for a list reads.

use eciton_learn::Vectors;
use eciton_learn::description::Condition;

use super::evidence::Evidence;
use super::sets::Sets;
use crate::extended::Extended;
use crate::terms::{TermId, Terms};

pub struct ListData {
    pub all: Extended,
    /// The rules, if the user has given them.
    pub given: Option<Vec<Vec<Condition>>>,
    /// How many of its rows are searched.
    pub rows: usize,
    pub terms: Terms,
    pub term_price: f64,
    pub sets: Sets,
    pub evidence: Evidence,
    pub vectors: Vectors,
}

impl ListData {
    #[inline(always)]
    pub fn price(&self, rule: &[TermId]) -> f64 {
        self.term_price * self.terms.price(rule)
    }
}
