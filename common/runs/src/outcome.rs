//! What a finished run hands in.

use std::borrow::Cow;

use eciton_colony::TracePoint;
use eciton_data::{ClassRows, Dataset, Schema};
use eciton_learn::{Invalid, decode, encode, ensure};
use eciton_stats::{Groups, Metric, Scored, Scores, Scoring, Threshold};
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::breakdown::{Breakdown, Uses};
use crate::evaluation::{information, sizes, with_predictions};
use crate::model_file::compact::is_compact;
use crate::model_file::{ModelFile, columns_of};
use crate::part::Part;
use crate::predictions::Predictions;
use crate::program::{Predicted, Provenance};
use crate::registry::Registry;
use crate::run::{Run, TestRows};
use crate::threshold::Wanted;
use crate::tune::Choice;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outcome {
    pub metrics: Vec<(Metric, f64)>,
    /// The scores that fit the data, and have no value on these test rows.
    pub undefined: Vec<Metric>,
    pub trace: Vec<TracePoint>,
    /// How many points at the start of the trace are the first search's.
    pub first_search: usize,
    /// Where a row has several classes: the precision at even steps of recall.
    pub curve: Vec<f32>,
    pub breakdown: Option<Breakdown>,
    /// [`Predictions`] as JSON and the [`ModelFile`] in either form, if the run keeps them.
    pub predictions: Option<String>,
    #[serde(with = "serde_bytes")]
    pub model: Option<Vec<u8>>,
    /// What a blend needs of it, if it is a part of one.
    #[serde(with = "serde_bytes")]
    pub part: Option<Vec<u8>>,
    /// Of an outside program's run.
    pub provenance: Option<Provenance>,
    /// Of a tuned run. The run graph adds it, since a worker makes no choices.
    #[serde(skip)]
    pub choice: Option<Choice>,
}

impl Outcome {
    /// Adds a model's scores on the test rows, its counts, and what the run keeps.
    pub(crate) fn score(
        mut self,
        run: &Run,
        model: &ModelFile,
        dataset: &Dataset,
        test: &[u32],
    ) -> Result<Self, Invalid> {
        self.part = run.keep.part.then(|| Part::of_model(&*model.model)).transpose()?;
        self.model = run.keep.models.then(|| model.to_bytes()).transpose()?;
        if test.is_empty() {
            self.metrics.extend(run.fixed_threshold().map(|least| (Metric::THRESHOLD, least)));
        } else {
            let information = model.class_rows.as_ref().map(|counted| information(counted, &model.schema, dataset));
            with_predictions(model, dataset, test, |groups| {
                self.add_scores(groups, None, false, information, run, dataset, test)
            })?;
        }
        self.metrics.extend(sizes(model));
        self.breakdown.iter_mut().for_each(|breakdown| breakdown.uses = Uses::of(model));
        if run.algorithm.kind().about.counts_iterations {
            self.metrics.push((Metric::ITERATIONS, self.trace.len() as f64));
        }
        self.completed(run)
    }

    /// `schema` and `class_rows` are of the program's training rows.
    pub(crate) fn of_program(
        predicted: Predicted,
        schema: &Schema,
        class_rows: Option<&ClassRows>,
        run: &Run,
        dataset: &Dataset,
        test: &[u32],
    ) -> Result<Self, Invalid> {
        let part = run.keep.part.then(|| Part::of_program(&predicted)).transpose()?;
        let Predicted { probabilities, decided, is_crisp, provenance } = predicted;
        let columns = columns_of(schema.class_names(), dataset.schema.class_names());
        let by_all_classes = |own: &Array2<f64>| {
            let share = |(row, class): (usize, usize)| columns[class].map_or(0.0, |column| own[[row, column]]);
            let groups = Array2::from_shape_fn((test.len(), columns.len()), share);
            Scores { groups, group_of_row: (0..test.len() as u32).collect() }
        };
        let mut outcome = Self { provenance: Some(provenance), part, ..Self::default() };
        outcome.add_scores(
            &by_all_classes(&probabilities),
            decided.as_ref().map(by_all_classes).as_ref(),
            is_crisp,
            class_rows.map(|counted| information(counted, schema, dataset)),
            run,
            dataset,
            test,
        );

        outcome.completed(run)
    }

    fn add_scores(
        &mut self,
        groups: &dyn Groups,
        decided: Option<&Scores>,
        is_crisp: bool,
        information: Option<Vec<f64>>,
        run: &Run,
        dataset: &Dataset,
        test: &[u32],
    ) {
        let (schema, truth, weights) = (&dataset.schema, &dataset.truth.select(test), &dataset.weights.select(test));
        let threshold = schema.positive_class().and_then(|positive| {
            // An inner run finds the best threshold on its test rows, which are training rows of the outer run.
            let goal = run.algorithm.threshold().and_then(Wanted::goal).filter(|_| run.inner.is_some());
            let scores = groups.whole();
            let rows = test.iter().enumerate().map(|(at, &row)| {
                (scores.row(at)[positive], dataset.labels().of(row as usize) == [positive as u32], weights.of(at))
            });
            let least = run.fixed_threshold().or_else(|| goal?.best_threshold(rows.collect()))?;
            Some(Threshold { positive, least })
        });
        let information = information.as_deref();
        let scored = Scored::new(
            groups,
            Scoring { schema, truth, weights, go_roots: run.go_roots, threshold, is_crisp, information, decided },
        );
        self.breakdown = run.is_reported().then(|| Breakdown::new(groups, &scored, dataset, test));
        Scored { metrics: self.metrics, curve: self.curve, .. } = scored;
        self.metrics.extend(threshold.map(|threshold| (Metric::THRESHOLD, threshold.least)));
        let fits = |metric: &Metric| {
            !metric.is_count()
                && metric.applies_to(schema.target())
                && !metric.lacks_positive(schema)
                && !metric.lacks_aspect(schema)
        };
        self.undefined = Metric::known().filter(|metric| self.metric(metric).is_none() && fits(metric)).collect();
        self.predictions = run.keep.predictions.then(|| {
            let predictions = Predictions::new(&groups.whole(), decided.filter(|_| threshold.is_none()), dataset, test);
            serde_json::to_string(&predictions).expect("predictions have no map")
        });
    }

    fn completed(mut self, run: &Run) -> Result<Self, Invalid> {
        if run.inner.is_some() {
            // No one reads an inner run's curves.
            (self.trace, self.first_search, self.curve) = Default::default();
        }
        self.check_numbers().map(|()| self)
    }

    pub fn metric(&self, metric: &Metric) -> Option<f64> {
        self.metrics.iter().find(|(name, _)| name == metric).map(|&(_, value)| value)
    }

    fn check_numbers(&self) -> Result<(), Invalid> {
        ensure(self.metrics.iter().all(|(_, value)| value.is_finite()), "a metric is not a number")?;
        ensure(self.breakdown.as_ref().is_none_or(Breakdown::is_sound), "the breakdown is malformed")?;
        let points = self.trace.iter().flat_map(|point| [&point.best, &point.mean]);
        ensure(points.chain(&self.curve).all(|value| value.is_finite()), "a point of a trace or curve is not a number")
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        encode(self).expect("an outcome has no sequence of unknown length")
    }

    /// Reads and checks what a worker has sent for a run.
    pub fn from_bytes(bytes: &[u8], run: &Run) -> Result<Self, Invalid> {
        let (mut outcome, kind): (Self, _) = (decode(bytes)?, run.algorithm.kind());
        outcome.check_numbers()?;
        outcome.metrics.sort_by(|a, b| a.0.cmp(&b.0));
        ensure(outcome.metrics.is_sorted_by(|a, b| a.0 < b.0), "a metric came twice")?;
        let is_known = |metric: &Metric| !metric.is_whole() || kind.counts().any(|count| count == *metric);
        ensure(outcome.metrics.iter().all(|(metric, _)| is_known(metric)), "a metric is not one of this kind's")?;
        outcome.predictions.as_deref().map(Predictions::from_json).transpose()?;
        let has_no_test = run.test_rows == TestRows::None && run.inner.is_none();
        ensure(has_no_test || !outcome.metrics.is_empty(), "the scores are missing")?;
        ensure(outcome.first_search <= outcome.trace.len(), "the first search is longer than the trace")?;
        ensure(outcome.model.is_some() == run.keep.models, "the model is missing")?;
        ensure(outcome.part.is_some() == run.keep.part, "the part is missing")?;
        outcome.part.as_deref().map(|bytes| Part::read(bytes, &run.algorithm)).transpose()?;
        let is_plain = |Provenance { versions, cpu_seconds }: &Provenance| {
            (0.0..1e9).contains(cpu_seconds) && versions.len() < 4096 && !versions.contains(char::is_control)
        };
        let fits = outcome.provenance.as_ref().map(is_plain) == run.algorithm.is_outside().then_some(true);
        ensure(fits, "the program's provenance is missing or malformed")?;
        outcome.read_model(run)?;
        Ok(outcome)
    }

    /// The model, if the run keeps it.
    pub fn read_model(&self, run: &Run) -> Result<Option<ModelFile>, Invalid> {
        let read = |bytes: &Vec<u8>| ModelFile::from_bytes(bytes, &Registry::of(&run.algorithm));
        self.model.as_ref().map(read).transpose().map_err(|error| Invalid(error.to_string()))
    }

    /// Likewise, as the text of its file.
    pub fn model_json(&self, run: &Run) -> Result<Option<Cow<'_, str>>, Invalid> {
        match &self.model {
            Some(json) if !is_compact(json) => Ok(Some(String::from_utf8_lossy(json))),
            _ => self.read_model(run)?.map(|model| model.to_json().map(Cow::Owned)).transpose(),
        }
    }
}
