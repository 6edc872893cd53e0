//! A run with its training rows ready to compute on. Workers, coordinators and local threads all compute runs this way.

use std::ops::Range;
use std::sync::Arc;

use eciton_data::columns::Columns;
use eciton_data::{Cells, ClassRows, Dataset, Schema, Target, Truth};
use eciton_learn::{Invalid, ShardHost, TrainingSet, ensure};

use crate::erased::{AnyData, Reached, Resumed, Watcher};
use crate::outcome::Outcome;

use crate::program::Problem;
use crate::run::Run;
use crate::with_columns::with_columns;

pub struct PreparedRun {
    pub(crate) run: Run,
    pub(crate) dataset: Arc<Dataset>,
    pub(crate) train: Vec<u32>,
    pub(crate) test: Vec<u32>,
    /// Of the training rows.
    pub(crate) schema: Schema,
    pub(crate) class_rows: Option<ClassRows>,
    /// Those that the learner sees, unless they are the attributes.
    pub(crate) columns: Option<Columns>,
    /// Only a blend keeps it.
    pub(crate) truth: Option<Truth>,
    /// An estimate from the training rows alone.
    pub(crate) training_seconds: f64,
    /// Only a learner has any, or a program with phases.
    data: Option<Box<AnyData>>,
}

pub enum Step {
    Paused(Vec<u8>),
    Done(Box<Outcome>),
}

/// What [`advance_runs`] did for one run.
pub struct Advanced {
    pub step: Result<Step, Invalid>,
    /// The estimated seconds of the phases that were computed, and above 0.
    pub effort: f64,
}

impl Advanced {
    const LEAST_EFFORT: f64 = 1e-9;

    pub fn failed(cause: Invalid) -> Self {
        Self { step: Err(cause), effort: Self::LEAST_EFFORT }
    }
}

/// Advances runs of one [type of learner](crate::Algorithm::learner_type) together, each from its state or from its
/// start. Runs that come to their end are scored.
///
/// With more than one of `threads`, a lone run's tasks are spread over the current rayon pool.
pub fn advance_runs(
    runs: &[(&PreparedRun, Option<&[u8]>)],
    threads: usize,
    watcher: &mut dyn Watcher,
) -> Vec<Advanced> {
    let resumed: Option<Vec<_>> = runs.iter().map(|&(prepared, state)| prepared.resumed(state)).collect();
    let advanced = |step, seconds: f64| Advanced { step, effort: Advanced::LEAST_EFFORT + seconds };
    let done = |outcome: Outcome| Step::Done(outcome.into());
    let Some(resumed @ [first, ..]) = resumed.as_deref() else {
        return runs.iter().map(|&(run, state)| advanced(run.without_phases(state).map(done), 0.0)).collect();
    };
    let step = |run: &PreparedRun, reached| match reached {
        Reached::State(state) => Ok(Step::Paused(state)),
        Reached::End(mut fitted) => {
            fitted.model = with_columns(fitted.model, run.columns.clone());
            run.score_model(fitted, None).map(done)
        }
        Reached::Ending(ending) => run.score_ending(*ending).map(done),
    };
    let reached = first.learner.advance(resumed, threads, watcher).into_iter().zip(runs);
    reached.map(|((reached, seconds), (run, _))| advanced(reached.and_then(|own| step(run, own)), seconds)).collect()
}

impl PreparedRun {
    /// With a host, a sharded run's rows go to it.
    pub fn new(run: Run, dataset: Arc<Dataset>, host: Option<Arc<dyn ShardHost>>) -> Result<Self, Invalid> {
        let (mut prepared, training) = Self::with_rows(run, dataset)?;
        let (run, host) = (&prepared.run, host.filter(|_| prepared.run.algorithm.shards() > 0));
        prepared.data = match run.algorithm.program() {
            Some(program) if program.has_phases() => Some(Box::new(program.open(&prepared.problem(&training)?)?)),
            _ => {
                let mut training = TrainingSet::new(training, run.streams(), host);
                training.may_construct = prepared.columns.is_none();
                run.algorithm.learner().ok().map(|learner| learner.prepare(training)).transpose()?
            }
        };
        Ok(prepared)
    }

    /// With no data yet, and the rows to prepare that from.
    pub(crate) fn with_rows(run: Run, dataset: Arc<Dataset>) -> Result<(Self, Dataset), Invalid> {
        run.algorithm.estimate(&dataset.size())?;
        run.algorithm.check_positive(&dataset.schema)?;
        let (dataset, [train, test]) = run.split(dataset)?;
        ensure(!train.is_empty(), "no row is left to train on")?;
        // The learner gets a copy of the training rows alone, so it cannot use any other.
        let training = dataset.training(&train);
        let schema = training.schema.clone();
        let class_rows =
            (schema.target() == Target::Hierarchy).then(|| ClassRows::new(schema.classes(), training.labels()));
        let (training, columns) = run.algorithm.columns().apply(training)?;
        let training_seconds = run.algorithm.cost(&training.size())?.seconds;
        let truth = run.algorithm.is_blend().then(|| training.truth.clone());
        Ok((
            Self { run, dataset, train, test, schema, class_rows, columns, truth, training_seconds, data: None },
            training,
        ))
    }

    /// The answers to some tasks of the state's phase.
    pub fn tasks(&self, state: &[u8], tasks: Range<u32>) -> Result<Vec<u8>, Invalid> {
        self.run.algorithm.learner()?.tasks(self.data.as_deref().expect("a learner has data"), state, tasks)
    }

    fn resumed<'a>(&'a self, state: Option<&'a [u8]>) -> Option<Resumed<'a>> {
        let (learner, data) = self.run.algorithm.learner().ok().zip(self.data.as_deref())?;
        Some(Resumed { learner, data, seed: self.run.streams(), state })
    }

    /// The whole run of an outside program, or of a blend.
    fn without_phases(&self, state: Option<&[u8]>) -> Result<Outcome, Invalid> {
        let Some(program) = self.run.algorithm.program() else { return self.blend(state.unwrap_or_default()) };
        let (training, _) = self.run.algorithm.columns().apply(self.dataset.training(&self.train))?;
        self.score_program(program.predict(&self.problem(&training)?)?)
    }

    fn problem<'a>(&'a self, training: &'a Dataset) -> Result<Problem<'a>, Invalid> {
        let site =
            self.run.algorithm.spec().site.as_ref().ok_or_else(|| Invalid("a program runs only in a study".into()))?;
        ensure(!self.test.is_empty(), "no row is left to test on")?;
        let test = self.dataset.cells_for(&self.test, &self.schema);
        let test = Cells::Dense(self.columns.iter().fold(test, |cells, columns| columns.matrix(&cells)));
        Ok(Problem { training, test, seed: self.run.program_seed(), folder: site.locate()?, site })
    }
}
