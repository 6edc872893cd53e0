//! One run: an algorithm, a dataset and the rows to test on.

use std::sync::Arc;

use eciton_colony::{Purpose, Seed};
use eciton_data::columns::Column;
use eciton_data::{Dataset, Size, folds, hash};
use eciton_learn::{Invalid, ensure};
use eciton_stats::Metric;
use serde::{Deserialize, Serialize};

use crate::algorithm::{Algorithm, AlgorithmSpec};
use crate::registry::Registry;
use crate::search::Findings;
use crate::threshold::Wanted;

/// The version of what the results of all kinds depend on: folds, random streams and metrics. Each kind has a version
/// of its own beside it. Results of two versions are never mixed.
pub const NUMERICS: u32 = 1;
/// Rises whenever a stored state of one of Eciton's kinds can no longer be read. Runs with such a checkpoint start again.
pub const STATE_LAYOUT: u32 = 2;

/// The folds that a blend cuts its training rows into, for a part that holds none out by itself.
pub(crate) const BLEND_FOLDS: u32 = 3;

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
                let seed = Seed::new(seed).child(Purpose::Folds, shuffle);
                folds::tested_in(dataset, folds.max(1), seed)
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

/// One of the folds that a run cuts its training rows into. Those numbered from `folds` on are of another way to cut them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InnerFold {
    pub fold: u32,
    pub folds: u32,
    /// Whether another fold stands in for it, if too few groups or times leave it empty.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub may_repeat: bool,
}

/// What a run keeps besides its metrics and its trace.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Keep {
    pub predictions: bool,
    pub models: bool,
    /// What a report shows of the model. Of a large one, a store needs to keep only the text.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shown: bool,
    /// What a blend needs of a run that is one of its parts.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub part: bool,
    /// What a search needs of an ant in order to construct columns.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub leads: bool,
}

impl Keep {
    pub fn needs_model(self) -> bool {
        self.models || self.shown
    }

    pub fn covers(self, wanted: Self) -> bool {
        self.with(wanted) == self
    }

    #[must_use]
    pub fn with(self, other: Self) -> Self {
        Self {
            predictions: self.predictions || other.predictions,
            models: self.models || other.models,
            shown: self.shown || other.shown,
            part: self.part || other.part,
            leads: self.leads || other.leads,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run<A = Algorithm> {
    /// The fingerprint of the dataset.
    pub data: String,
    pub algorithm: A,
    pub seed: u64,
    pub repeat: u32,
    #[serde(rename = "split")]
    pub test_rows: TestRows,
    /// A run of a race drops those test rows, and tests on a third of its training rows, drawn anew each repeat.
    #[serde(rename = "tuning")]
    pub in_race: bool,
    /// An inner run has only the training rows that all this leaves, and tests on one fold of them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inner: Option<InnerFold>,
    /// A run that a blend learns its weights from cuts the training rows once more, and tests on one fold of them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub for_weights: Option<u32>,
    /// Whether the three roots of the Gene Ontology count in scores.
    pub go_roots: bool,
    /// What its inner runs have chosen, and what its search has found. They follow from the rest, and so are no part of the key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub threshold: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub findings: Option<Arc<Findings<Column>>>,
    /// The classes and the inputs of its training rows, if those that only the test rows have could change a blend's parts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub training_values: Option<(usize, usize)>,
    /// The score that it is computed for. A stored run is computed again if it is from before that score was known.
    #[serde(skip)]
    pub metric: Option<Metric>,
    pub keep: Keep,
}

impl Run {
    /// Whether a report may show more of it than its scores.
    pub(crate) fn is_reported(&self) -> bool {
        self.inner.is_none() && self.for_weights.is_none() && !self.in_race
    }

    /// The run that trains a model on all rows of the data with this fingerprint.
    pub fn training(data: String, algorithm: Algorithm, seed: u64) -> Self {
        Self {
            data,
            algorithm,
            seed,
            repeat: 0,
            test_rows: TestRows::None,
            in_race: false,
            inner: None,
            for_weights: None,
            go_roots: false,
            threshold: None,
            findings: None,
            training_values: None,
            metric: None,
            keep: Keep { models: true, ..Keep::default() },
        }
    }

    /// The same, for a dataset that is at hand and so needs no fingerprint.
    pub fn training_on(dataset: &Dataset, algorithm: &Algorithm, seed: u64) -> Self {
        let own = if dataset.schema.positive.is_some() { algorithm.for_rare_class() } else { algorithm.clone() };
        Self::training(String::new(), own, seed)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a run has only text for keys")
    }

    /// Fails if this program lacks the run's kind or a setting of it, or has another version of that kind.
    pub fn from_json(json: &str, registry: &Registry) -> Result<Self, Invalid> {
        let unreadable = |error| Invalid(format!("this program cannot read a run: {error}"));
        let sent: Run<AlgorithmSpec> = serde_json::from_str(json).map_err(unreadable)?;
        let Run {
            repeat,
            test_rows,
            in_race,
            inner,
            for_weights,
            go_roots,
            threshold,
            findings,
            training_values,
            keep,
            ..
        } = sent;
        let plain = Self::training(sent.data, registry.resolve(&sent.algorithm)?, sent.seed);
        Ok(Self {
            repeat,
            test_rows,
            in_race,
            inner,
            for_weights,
            go_roots,
            threshold,
            findings,
            training_values,
            keep,
            ..plain
        })
    }

    /// A hash of all that the result depends on, and of nothing else. Stored results are found by it.
    pub fn key(&self) -> String {
        hash(self.key_text(self.algorithm.key_words()).as_bytes())[..32].to_owned()
    }

    /// These words must never change; a new one is added only to the runs that have it.
    pub fn key_text(&self, of_algorithm: Vec<String>) -> String {
        let Self { data, algorithm, seed, repeat, test_rows, in_race, inner, for_weights, go_roots, .. } = self;
        let AlgorithmSpec { kind, numerics, .. } = algorithm.spec();
        let mut words = vec![format!("{NUMERICS} {data} {seed} {repeat} {kind}")];
        words.extend((numerics != "1").then(|| format!("numerics {numerics}")));
        words.push(match test_rows {
            TestRows::Fold { fold, folds, shuffle } => format!("fold {fold} {folds} {shuffle}"),
            TestRows::HeldOut => "held-out".into(),
            TestRows::None => "all".into(),
        });
        words.extend(inner.map(|InnerFold { fold, folds, .. }| format!("inner {fold} {folds}")));
        words.extend(for_weights.map(|fold| format!("weights {fold}")));
        words.extend(of_algorithm);
        words.extend(
            [in_race.then_some("tuning"), go_roots.then_some("go-roots")].into_iter().flatten().map(String::from),
        );
        words.join(" ")
    }

    /// The probability from which its model predicts the positive class, if that was given or has been chosen.
    pub(crate) fn fixed_threshold(&self) -> Option<f64> {
        if let Some(Wanted::At(least)) = self.algorithm.threshold() { Some(least) } else { self.threshold }
    }

    /// The root of the run's streams. It is the same for every algorithm, so that they are compared in pairs.
    pub(crate) fn streams(&self) -> Seed {
        self.for_weights.map_or(self.whole_streams(), |fold| self.weights_streams().child(Purpose::Fold, fold))
    }

    /// What an outside program gets in their place. It is below 2^31, which any program's seed can hold.
    pub fn program_seed(&self) -> u32 {
        (self.streams().stream().bits() >> 33) as u32
    }

    fn whole_streams(&self) -> Seed {
        self.inner.map_or(self.outer_streams(), |inner| self.inner_streams().child(Purpose::Fold, inner.fold))
    }

    fn weights_streams(&self) -> Seed {
        self.whole_streams().child(Purpose::Tuning, 2)
    }

    /// The size of its data, with about as many rows as it trains on.
    pub(crate) fn training_size(&self, mut size: Size) -> Size {
        let without = |rows: usize, folds: u32| rows - rows / folds.max(2) as usize;
        size.rows = match self.test_rows {
            TestRows::Fold { folds, .. } => without(size.rows, folds),
            TestRows::HeldOut => size.rows - size.test_rows,
            TestRows::None => size.rows,
        };
        (size.classes, size.inputs) = self.training_values.unwrap_or((size.classes, size.inputs));
        size
    }

    /// Its [`Self::training_values`].
    pub fn count_training_values(&self, dataset: &Dataset, size: Size) -> Option<(usize, usize)> {
        let is_needed = self.algorithm.is_near_a_limit(&self.training_size(size));
        is_needed.then(|| dataset.training(&self.outer_rows(dataset).0).size()).map(|own| (own.classes, own.inputs))
    }

    fn outer_streams(&self) -> Seed {
        Seed::new(self.seed).child(Purpose::Repeat, self.repeat).child(Purpose::Fold, self.test_rows.fold())
    }

    pub(crate) fn inner_streams(&self) -> Seed {
        self.outer_streams().child(Purpose::Tuning, 1)
    }

    /// The dataset that the run knows, with its training rows and its test rows. An inner run gets a copy without the
    /// outer test rows, so that not even their classes can bear on its score.
    pub(crate) fn split(&self, dataset: Arc<Dataset>) -> Result<(Arc<Dataset>, [Vec<u32>; 2]), Invalid> {
        let (dataset, [train, test]) = self.whole_split(dataset)?;
        let Some(fold) = self.for_weights else { return Ok((dataset, [train, test])) };
        let known = dataset.training(&train);
        let fold_of = folds::tested_in(&known, BLEND_FOLDS, self.weights_streams().child(Purpose::Folds, 0));
        // Too few groups or times leave the blend nothing to learn from, and do not stop it.
        let rows = Some(folds::rows_of(&known, &fold_of, fold)).filter(|(train, _)| !train.is_empty());
        let (train, test) = rows.unwrap_or_else(|| ((0..known.rows() as u32).collect(), Vec::new()));
        Ok((known.into(), [train, test]))
    }

    fn whole_split(&self, dataset: Arc<Dataset>) -> Result<(Arc<Dataset>, [Vec<u32>; 2]), Invalid> {
        let (train, test) = self.outer_rows(&dataset);
        let Some(InnerFold { fold, folds, may_repeat }) = self.inner else { return Ok((dataset, [train, test])) };
        let known = dataset.training(&train);
        let (shuffle, fold) = (fold / folds.max(1), fold % folds.max(1));
        let fold_of = folds::tested_in(&known, folds.max(1), self.inner_streams().child(Purpose::Folds, shuffle));
        let has_both = |(train, test): &(Vec<u32>, Vec<u32>)| !train.is_empty() && !test.is_empty();
        let others = (fold..folds).chain(0..fold).map(|other| folds::rows_of(&known, &fold_of, other));
        let (train, test) = others
            .take(if may_repeat { usize::MAX } else { 0 })
            .find(has_both)
            .unwrap_or_else(|| folds::rows_of(&known, &fold_of, fold));
        ensure(!test.is_empty(), &format!("there are too few training rows, groups or times for {folds} inner folds"))?;
        Ok((known.into(), [train, test]))
    }

    fn outer_rows(&self, dataset: &Dataset) -> (Vec<u32>, Vec<u32>) {
        let folds = self.test_rows.folds(dataset, self.seed);
        let (train, test) = folds::rows_of(dataset, &folds, self.test_rows.fold());
        if !self.in_race {
            return (train, test);
        }
        let (kept, held) =
            folds::hold_out(&dataset.training(&train), 1.0 / 3.0, self.outer_streams().child(Purpose::Tuning, 0));
        let original = |rows: Vec<u32>| rows.into_iter().map(|row| train[row as usize]).collect();
        (original(kept), original(held))
    }
}
