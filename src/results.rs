//! What a study has given.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::fmt::{self, Display};
use std::io;
use std::sync::Arc;

use eciton_learn::{Invalid, VERSION};
use eciton_report::page::{self, Samples, Source};
use eciton_report::{Report, Summary, csv_files};
use eciton_runs::{NUMERICS, Outcome, Outcomes, Registry};
use eciton_study::{Cell, Finished, Plan, Recorded, Snapshot};

use crate::error::Error;
use crate::model::Model;

/// The results of a [`Study`](crate::Study). It displays as the summary that `eciton run` prints.
pub struct Results {
    snapshot: Snapshot,
    registry: Registry,
    /// For each of the plan's cells.
    outcomes: Outcomes,
}

/// One algorithm's run on one fold of a dataset.
#[derive(Clone, Copy)]
pub struct RunResult<'a> {
    results: &'a Results,
    cell: Cell,
    outcome: &'a Result<Arc<Outcome>, Invalid>,
}

fn text(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).expect("memory takes any bytes");
    String::from_utf8(bytes).expect("only text was written")
}

impl Results {
    pub(crate) fn new(plan: Plan, registry: Registry, outcomes: Outcomes) -> Self {
        let cells = Vec::from_iter(plan.cells());
        let mut snapshot = Snapshot::new(plan, NUMERICS, vec![format!("Eciton {VERSION}")], Vec::new());
        for (place, (cell, outcome)) in cells.into_iter().zip(&outcomes).enumerate() {
            let (finished, failure) = (outcome.as_deref().ok(), outcome.as_ref().err().map(Invalid::to_string));
            snapshot.runs.push(Recorded {
                cell,
                key: place.to_string(),
                finished: finished.map(Finished::untimed),
                failure,
            });
            if let Some(Outcome { trace, first_search, curve, breakdown, .. }) = finished {
                let bests = Vec::from_iter(trace.iter().map(|point| point.best));
                snapshot.add(place, &bests, *first_search, curve, breakdown.clone());
            }
        }
        Self { snapshot, registry, outcomes }
    }

    /// All runs: by dataset, algorithm, repeat and fold, in the study's order.
    pub fn runs(&self) -> impl Iterator<Item = RunResult<'_>> {
        let cells = self.snapshot.plan.cells().zip(&self.outcomes);
        cells.map(|(cell, outcome)| RunResult { results: self, cell, outcome })
    }

    /// The mean of the study's metric, as in `summary.csv`. `None` if a name is unknown, or one of its runs has failed.
    pub fn mean(&self, dataset: &str, algorithm: &str) -> Option<f64> {
        let Summary { datasets, algorithms, stats, .. } = Summary::new(&self.snapshot);
        let place = |names: &[String], name: &str| names.iter().position(|each| each == name);
        stats[place(&datasets, dataset)?][place(&algorithms, algorithm)?].complete()
    }

    /// What a careful analyst would want to know of the data and the settings.
    pub fn notices(&self) -> &[String] {
        &self.snapshot.plan.notices
    }

    /// The text of `results.csv`.
    pub fn to_csv(&self) -> String {
        text(|out| csv_files::results(&self.snapshot, out))
    }

    /// The text of `report.html`.
    pub fn to_html(&self) -> String {
        // A run's key is its place among the outcomes.
        let model = |key: &str| self.outcomes[key.parse::<usize>().ok()?].as_ref().ok()?.model.clone();
        let mut samples = Samples::default();
        let Ok(()) =
            samples.update(&self.snapshot, &self.registry, |key| Ok::<_, Infallible>(model(key).map(Source::File)));
        page::stored(&Report::new(&self.snapshot), &samples)
    }
}

impl Display for Results {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&Report::new(&self.snapshot).to_text())?;
        self.snapshot.failures().try_for_each(|(run, cause)| writeln!(out, "failed: {run}: {cause}"))
    }
}

impl fmt::Debug for Results {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_list().entries(self.runs()).finish()
    }
}

impl<'a> RunResult<'a> {
    /// The dataset's name.
    pub fn dataset(self) -> &'a str {
        &self.results.snapshot.plan.datasets[self.cell.dataset].name
    }

    /// The algorithm's name in the study.
    pub fn algorithm(self) -> &'a str {
        &self.results.snapshot.plan.algorithms[self.cell.algorithm].name
    }

    /// Numbered from 0.
    pub fn repeat(self) -> u32 {
        self.cell.repeat
    }

    /// Numbered from 0.
    pub fn fold(self) -> u32 {
        self.cell.fold
    }

    fn outcome(self) -> Result<&'a Outcome, Error> {
        self.outcome.as_deref().map_err(Error::new)
    }

    /// Its metrics by name, or why it has failed.
    pub fn metrics(self) -> Result<BTreeMap<String, f64>, Error> {
        Ok(self.outcome()?.metrics.iter().map(|(metric, value)| (metric.to_string(), *value)).collect())
    }

    /// Its model. Unless it is a first fold's, the study must `keep` its `"models"`.
    pub fn model(self) -> Result<Model, Error> {
        let bytes = self.outcome()?.model.as_ref().ok_or_else(|| Error::new("the study does not `keep` its models"))?;
        Model::of(&self.results.registry, bytes)
    }

    /// The text of its CSV file of predictions. The study must `keep` its `"predictions"`.
    pub fn predictions_csv(self) -> Result<String, Error> {
        let unkept = || Error::new("the study does not `keep` its predictions");
        let json = self.outcome()?.predictions.as_ref().ok_or_else(unkept)?;
        Ok(text(|out| csv_files::predictions(json, out)))
    }
}

impl fmt::Debug for RunResult<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {:?}", self.results.snapshot.plan.describe(self.cell), self.metrics())
    }
}
