//! What a finished run hands in.

use std::borrow::Cow;

use eciton_colony::TracePoint;
use eciton_learn::leads::Lead;
use eciton_learn::{Invalid, decode, encode, ensure};
use eciton_stats::Metric;
use serde::{Deserialize, Serialize};

use crate::algorithm::Algorithm;
use crate::any_kind::is_count_name;
use crate::breakdown::Breakdown;
use crate::model_file::ModelFile;
use crate::model_file::compact::is_compact;
use crate::part::Part;
use crate::predictions::Predictions;
use crate::program::Provenance;
use crate::run::{Run, TestRows};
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
    /// If the run keeps them.
    pub leads: Option<Vec<Lead>>,
    /// Of an outside program's run.
    pub provenance: Option<Provenance>,
    /// Of a tuned run. The run graph adds it, since a worker makes no choices.
    #[serde(skip)]
    pub choice: Option<Choice>,
    /// Likewise, of a run that has searched: the algorithm that it went on with.
    #[serde(skip)]
    pub found: Option<Algorithm>,
}

impl Outcome {
    pub(crate) fn check_numbers(&self) -> Result<(), Invalid> {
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
        let is_known = |metric: &Metric| {
            !metric.is_whole()
                || kind.counts().chain([Metric::EVALUATIONS]).any(|count| count == *metric)
                || run.algorithm.is_outside() && is_count_name(metric)
        };
        ensure(outcome.metrics.iter().all(|(metric, _)| is_known(metric)), "a metric is not one of this kind's")?;
        outcome.predictions.as_deref().map(Predictions::from_json).transpose()?;
        let has_no_test = run.test_rows == TestRows::None && run.inner.is_none() || run.for_weights.is_some();
        ensure(has_no_test || !outcome.metrics.is_empty(), "the scores are missing")?;
        ensure(outcome.first_search <= outcome.trace.len(), "the first search is longer than the trace")?;
        let may_lack = outcome.model.is_none() && run.algorithm.is_outside();
        ensure(outcome.model.is_some() == run.keep.needs_model() || may_lack, "the model is missing")?;
        ensure(outcome.part.is_some() == run.keep.part, "the part is missing")?;
        let are_finite = outcome.leads.as_ref().map(|leads| leads.iter().all(|lead| lead.strength.is_finite()));
        ensure(are_finite == run.keep.leads.then_some(true), "the leads are missing or malformed")?;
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
        let read = |bytes: &Vec<u8>| ModelFile::from_bytes(bytes, &run.algorithm.registry());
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
