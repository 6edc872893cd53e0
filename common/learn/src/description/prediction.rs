//! What a rule or a leaf predicts.

use eciton_data::Schema;

use crate::invalid::{Invalid, ensure};

/// What a rule or a leaf predicts.
#[derive(Clone, Debug, Default)]
pub struct Prediction {
    /// Only those that are not 0, as a hierarchy may have thousands of classes.
    probabilities: Vec<(usize, f64)>,
    /// Each class's share of the rows, if the probabilities are smoothed.
    shares: Option<Vec<(usize, f64)>>,
    rows: usize,
    weight: f64,
}

impl Prediction {
    /// A probability for each class, and the number of training rows that end at the rule or leaf.
    pub fn new(probabilities: impl IntoIterator<Item = f64>, rows: usize) -> Self {
        Self::sparse(probabilities.into_iter().enumerate(), rows)
    }

    /// For a numeric target: the number, and the training rows that end at the rule or leaf.
    pub fn number(number: f64, rows: usize) -> Self {
        Self::new([number], rows)
    }

    /// Like [`Self::new`], from pairs of a class and its probability. The other classes get 0.
    pub fn sparse(probabilities: impl IntoIterator<Item = (usize, f64)>, rows: usize) -> Self {
        let probabilities = probabilities.into_iter().filter(|&(_, share)| share != 0.0).collect();
        Self { probabilities, shares: None, rows, weight: rows as f64 }
    }

    /// For smoothed probabilities: the share of the rows that each class really has.
    #[doc(hidden)]
    #[must_use]
    pub fn with_shares(self, shares: impl IntoIterator<Item = (usize, f64)>) -> Self {
        Self { shares: Some(shares.into_iter().collect()), ..self }
    }

    /// For rows that do not each count as 1: the sum of their weights.
    #[must_use]
    pub fn with_weight(self, weight: f64) -> Self {
        Self { weight, ..self }
    }

    /// The weight of its training rows, which its shares are of.
    pub fn weight(&self) -> f64 {
        self.weight
    }

    /// Classes with their shares of the rows. The others have none.
    #[doc(hidden)]
    pub fn shares(&self) -> &[(usize, f64)] {
        self.shares.as_ref().unwrap_or(&self.probabilities)
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn probability(&self, class: usize) -> f64 {
        self.probabilities.iter().find(|pair| pair.0 == class).map_or(0.0, |pair| pair.1)
    }

    /// A probability for each class of the schema.
    pub fn probabilities(&self, schema: &Schema) -> Vec<f64> {
        let mut all = vec![0.0; schema.class_names().len()];
        self.probabilities.iter().for_each(|&(class, share)| all[class] = share);
        all
    }

    pub(super) fn check(&self, schema: &Schema) -> Result<(), Invalid> {
        let fits = |&(class, share): &(usize, f64)| class < schema.class_names().len() && share.is_finite();
        let all_fit = self.probabilities.iter().chain(self.shares()).all(fits);
        ensure(all_fit, "a probability is no number, or is of no class")
    }
}
