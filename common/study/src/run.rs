//! One run: an algorithm, a dataset and the rows to test on.

use std::fmt::Write;

use eciton_colony::{Purpose, Seed};
use eciton_data::{Dataset, folds};
use serde::{Deserialize, Serialize};

use crate::{Algorithm, NUMERICS, hash};

/// The rows that a run is tested on. It trains on all others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TestRows {
    /// Tests on one fold of the `shuffle`th way to cut the rows.
    Fold { fold: u32, folds: u32, shuffle: u32 },
    /// Tests on the rows of the test files.
    HeldOut,
    /// Trains on every row, and tests nothing.
    #[serde(rename = "all")]
    None,
}

impl TestRows {
    /// The fold that each row is tested in; `None` for a row that is only trained on.
    pub fn folds(self, dataset: &Dataset, seed: u64) -> Vec<Option<u32>> {
        match self {
            Self::Fold { folds, shuffle, .. } => {
                folds::assign(dataset, folds.max(1), Seed::new(seed).child(Purpose::Folds, shuffle))
                    .into_iter()
                    .map(Some)
                    .collect()
            }
            Self::HeldOut | Self::None => {
                let from = dataset.partition.test_from.filter(|_| self == Self::HeldOut).unwrap_or(u32::MAX);
                (0..dataset.rows() as u32).map(|row| (row >= from).then_some(0)).collect()
            }
        }
    }

    fn fold(self) -> u32 {
        if let Self::Fold { fold, .. } = self { fold } else { 0 }
    }
}

/// What a run keeps besides its metrics and its trace.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Keep {
    pub predictions: bool,
    pub models: bool,
}

impl Keep {
    pub fn covers(self, wanted: Self) -> bool {
        self.predictions >= wanted.predictions && self.models >= wanted.models
    }

    #[must_use]
    pub fn with(self, other: Self) -> Self {
        Self { predictions: self.predictions || other.predictions, models: self.models || other.models }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// The hash of the parsed dataset.
    pub data: String,
    pub algorithm: Algorithm,
    pub seed: u64,
    pub repeat: u32,
    #[serde(rename = "split")]
    pub test_rows: TestRows,
    /// A tuning run drops those test rows, and tests on a third of its training rows, drawn anew each repeat.
    pub tuning: bool,
    /// Whether the three roots of the Gene Ontology count in scores.
    pub go_roots: bool,
    /// Whether it trains networks on a column of huge or tiny numbers. It changes only the key, so that a wrong result
    /// that was stored before such columns were rescaled is computed again.
    #[serde(skip)]
    pub rescaled: bool,
    pub keep: Keep,
}

impl Run {
    /// The run that trains a model on all rows of the data with this hash.
    pub fn training(data: String, algorithm: Algorithm, seed: u64) -> Self {
        let keep = Keep { predictions: false, models: true };
        Self {
            data,
            algorithm,
            seed,
            repeat: 0,
            test_rows: TestRows::None,
            tuning: false,
            go_roots: false,
            rescaled: false,
            keep,
        }
    }

    /// Names all that the result depends on, and nothing else.
    pub fn key(&self) -> String {
        let mut text = format!("{NUMERICS} {} {} {} {}", self.data, self.seed, self.repeat, self.algorithm.kind().name);
        let _ = match self.test_rows {
            TestRows::Fold { fold, folds, shuffle } => write!(text, " fold {fold} {folds} {shuffle}"),
            TestRows::HeldOut => write!(text, " held-out"),
            TestRows::None => write!(text, " all"),
        };
        text.extend(self.algorithm.changes().map(|(name, value)| format!(" {name}={value}")));
        text.extend(
            [(self.tuning, " tuning"), (self.go_roots, " go-roots"), (self.rescaled, " rescaled")]
                .map(|(is_on, word)| if is_on { word } else { "" }),
        );
        hash(text.as_bytes())[..32].to_owned()
    }

    /// The root of the run's streams. It is the same for every algorithm, so that they are compared in pairs.
    pub(crate) fn streams(&self) -> Seed {
        Seed::new(self.seed).child(Purpose::Repeat, self.repeat).child(Purpose::Fold, self.test_rows.fold())
    }

    /// The training rows and the test rows.
    pub fn rows(&self, dataset: &Dataset) -> (Vec<u32>, Vec<u32>) {
        let folds = self.test_rows.folds(dataset, self.seed);
        let (train, test): (Vec<u32>, _) =
            (0..dataset.rows() as u32).partition(|&row| folds[row as usize] != Some(self.test_rows.fold()));
        if !self.tuning {
            return (train, test);
        }
        let (kept, held) =
            folds::hold_out(&dataset.training(&train), 1.0 / 3.0, self.streams().child(Purpose::Tuning, 0));
        let original = |rows: Vec<u32>| rows.into_iter().map(|row| train[row as usize]).collect();
        (original(kept), original(held))
    }
}
