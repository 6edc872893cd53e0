//! Runs of any algorithm behind one face, with their states and answers as bytes.

use std::any::{Any, TypeId};
use std::ops::Range;
use std::sync::Arc;

use eciton_colony::{Invalid, Learner, Phase, Seed, ShardHost, Work, bounded_seconds, contain, ensure};
use eciton_data::{Dataset, Schema, Size};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Algorithm, Body, Importance, Model, Outcome, Run};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// Seconds of one core for a whole run; a guess that a scheduler may correct as it goes.
    pub seconds: f64,
    /// How many such runs gain from being computed together.
    pub batch: u32,
}

pub(crate) type Shards = Option<Arc<dyn ShardHost>>;

/// What a learner adds to be an algorithm of the list.
pub(crate) trait Method: Learner {
    /// A setting that cannot go with the others, and why.
    fn conflict(&self) -> Option<(&'static str, &'static str)> {
        None
    }

    /// Refuses data that is too large for it.
    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid>;

    fn prepare(&self, training: Dataset, seed: Seed, host: Shards) -> Result<Self::Data, Invalid>;

    fn body(model: Self::Model) -> Body;
}

type Prepared = Box<dyn Any + Send + Sync>;

/// A [`Method`] with its types erased.
pub(crate) trait Engine: Any + Send + Sync {
    fn conflict(&self) -> Option<(&'static str, &'static str)>;
    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid>;
    fn prepare(&self, training: Dataset, seed: Seed, host: Shards) -> Result<Prepared, Invalid>;
    fn phase(&self, state: &[u8]) -> Result<Option<Phase>, Invalid>;
    fn tasks(&self, run: &PreparedRun, state: &[u8], tasks: Range<u32>) -> Result<Vec<u8>, Invalid>;
    fn count_answers(&self, answers: &[u8]) -> Result<usize, Invalid>;
    fn merge(&self, state: &[u8], answers: &[Vec<u8>]) -> Result<Vec<u8>, Invalid>;
    fn advance_runs(&self, runs: &[(&PreparedRun, Option<&[u8]>)], proceed: &mut dyn FnMut() -> bool) -> Vec<Advanced>;
}

/// A run with its training rows ready to compute on.
pub struct PreparedRun {
    run: Run,
    dataset: Arc<Dataset>,
    train: Vec<u32>,
    test: Vec<u32>,
    schema: Schema,
    /// An estimate from the training rows alone.
    training_seconds: f64,
    engine: Box<dyn Engine>,
    prepared: Prepared,
}

pub enum Progress {
    Paused(Vec<u8>),
    Done(Box<Outcome>),
}

/// What [`advance_runs`] did for one run.
pub struct Advanced {
    pub progress: Result<Progress, Invalid>,
    /// Its part of the batch's work, on any scale.
    pub effort: f64,
}

/// Advances runs of one family from their states, or from their starts, for as long as `proceed` says so before each
/// phase. Runs that come to their end are scored.
pub fn advance_runs(runs: &[(&PreparedRun, Option<&[u8]>)], mut proceed: impl FnMut() -> bool) -> Vec<Advanced> {
    runs.first().map_or_else(Vec::new, |(first, _)| first.engine.advance_runs(runs, &mut proceed))
}

impl PreparedRun {
    /// With a host, the rows go to it as shards, which do all the counting.
    pub fn new(run: Run, dataset: Arc<Dataset>, host: Shards) -> Result<Self, Invalid> {
        run.algorithm.estimate(&dataset.size())?;
        let (train, test) = run.rows(&dataset);
        ensure(!train.is_empty(), "no row is left to train on")?;
        // The learner gets a copy of the training rows alone: what it is not given, it cannot use.
        let training = dataset.training(&train);
        let (schema, engine) = (training.schema.clone(), run.algorithm.engine());
        let training_seconds = engine.estimate(&training.size())?.seconds;
        let prepared = engine.prepare(training, run.streams(), host)?;
        Ok(Self { run, dataset, train, test, schema, training_seconds, engine, prepared })
    }

    /// The answers to some tasks of the state's phase.
    pub fn tasks(&self, state: &[u8], tasks: Range<u32>) -> Result<Vec<u8>, Invalid> {
        self.engine.tasks(self, state, tasks)
    }

    fn parts<M: Method>(&self) -> Result<(&M, &M::Data), Invalid> {
        let parts = (&*self.engine as &dyn Any).downcast_ref().zip(self.prepared.downcast_ref());
        parts.ok_or_else(|| Invalid("runs of different families cannot share a lease".into()))
    }

    fn finish<M: Method>(&self, state: M::State) -> Result<Progress, Invalid> {
        let (method, data) = self.parts::<M>()?;
        let fitted = method.finish(data, state)?;
        let mut model = Model::new(&self.run, self.schema.clone(), M::body(fitted.model));
        if self.run.keep.models {
            let seconds = self.training_seconds;
            model.importance = Importance::on_training_rows(&model, &self.dataset, &self.train, seconds);
        }
        let outcome = Outcome::new(&self.run, &model, fitted.trace, &self.dataset, &self.test);
        Ok(Progress::Done(Outcome { first_search: fitted.first_search, ..outcome }.into()))
    }
}

impl Algorithm {
    /// Refuses data that the algorithm cannot take.
    pub fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        let kind = self.kind();
        let (takes, target) = if !size.target.has_one_class() {
            (kind.hierarchical, "a hierarchy of classes")
        } else {
            (kind.flat, "one class a row")
        };
        if !takes {
            let able = crate::KINDS
                .iter()
                .filter(|kind| if !size.target.has_one_class() { kind.hierarchical } else { kind.flat });
            let able = able.map(|kind| kind.name).collect::<Vec<_>>().join(", ");
            return Err(Invalid(format!(
                "the data has {target}, which `{}` cannot learn; these can: {able}",
                kind.name
            )));
        }
        ensure(
            !size.target.has_one_class() || size.classes > 1,
            "all rows have the same class; is the `target` (--target) the right column?",
        )?;
        self.engine().estimate(size).map(|estimate| Estimate { seconds: bounded_seconds(estimate.seconds), ..estimate })
    }

    /// Runs of one family can share a lease.
    pub fn family(&self) -> TypeId {
        (&*self.engine() as &dyn Any).type_id()
    }

    /// Checks a state, and gives its next phase; `None` if only the scoring is left.
    pub fn phase(&self, state: &[u8]) -> Result<Option<Phase>, Invalid> {
        let phase = contain(|| self.engine().phase(state))?;
        ensure(phase.is_none_or(|phase| phase.tasks > 0), "a phase has no tasks")?;
        Ok(phase.map(Phase::bounded))
    }

    /// Checks that bytes hold the answers to so many tasks.
    pub fn check_answers(&self, answers: &[u8], tasks: usize) -> Result<(), Invalid> {
        ensure(self.engine().count_answers(answers)? == tasks, "the answers do not match the lease's tasks")
    }

    /// The state after a phase, from the answers to its tasks in order.
    pub fn merge(&self, state: &[u8], answers: &[Vec<u8>]) -> Result<Vec<u8>, Invalid> {
        contain(|| self.engine().merge(state, answers))
    }
}

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("states and answers have no sequence of unknown length")
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Invalid> {
    postcard::from_bytes(bytes).map_err(|error| Invalid(format!("malformed bytes from a peer: {error}")))
}

/// A run that is being advanced.
struct Walker<'a, M: Method> {
    index: usize,
    method: &'a M,
    data: &'a M::Data,
    state: M::State,
}

impl<M: Method> Engine for M {
    fn conflict(&self) -> Option<(&'static str, &'static str)> {
        Method::conflict(self)
    }

    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        Method::estimate(self, size)
    }

    fn prepare(&self, training: Dataset, seed: Seed, host: Shards) -> Result<Prepared, Invalid> {
        Ok(Box::new(Method::prepare(self, training, seed, host)?))
    }

    fn phase(&self, state: &[u8]) -> Result<Option<Phase>, Invalid> {
        Ok(Learner::phase(self, &decode(state)?))
    }

    fn tasks(&self, run: &PreparedRun, state: &[u8], tasks: Range<u32>) -> Result<Vec<u8>, Invalid> {
        let (state, (_, data)) = (decode(state)?, run.parts::<M>()?);
        let exist = Learner::phase(self, &state).is_some_and(|phase| !tasks.is_empty() && tasks.end <= phase.tasks);
        ensure(exist, "the phase has no such tasks")?;
        Ok(encode(&M::execute(&[Work { learner: self, data, state: &state, tasks }]).remove(0)?))
    }

    fn count_answers(&self, answers: &[u8]) -> Result<usize, Invalid> {
        decode::<Vec<M::Answer>>(answers).map(|answers| answers.len())
    }

    fn merge(&self, state: &[u8], answers: &[Vec<u8>]) -> Result<Vec<u8>, Invalid> {
        let (mut state, mut all) = (decode(state)?, Vec::new());
        for part in answers {
            all.extend(decode::<Vec<M::Answer>>(part)?);
        }
        let is_whole = Learner::phase(self, &state).is_some_and(|phase| phase.tasks as usize == all.len());
        ensure(is_whole, "the answers do not match the phase's tasks")?;
        Learner::merge(self, &mut state, all)?;
        Ok(encode(&state))
    }

    fn advance_runs(&self, runs: &[(&PreparedRun, Option<&[u8]>)], proceed: &mut dyn FnMut() -> bool) -> Vec<Advanced> {
        let mut advances: Vec<Advanced> =
            runs.iter().map(|_| Advanced { progress: Ok(Progress::Paused(Vec::new())), effort: 1e-9 }).collect();
        let mut walkers = Vec::new();
        for (index, (run, state)) in runs.iter().enumerate() {
            let walker = run.parts::<M>().and_then(|(method, data)| {
                let state = state.map_or_else(|| Ok(method.start(data, run.run.streams())), decode)?;
                Ok(Walker { index, method, data, state })
            });
            walkers.extend(walker.map_err(|cause| advances[index].progress = Err(cause)));
        }
        let phase = |walker: &Walker<'_, M>| Learner::phase(walker.method, &walker.state).map(Phase::bounded);
        loop {
            for ended in walkers.extract_if(.., |walker| phase(walker).is_none()) {
                advances[ended.index].progress = runs[ended.index].0.finish::<M>(ended.state);
            }
            // Runs that are ahead wait for the others, so that their next stage fills a vector too.
            let stage = walkers.iter().filter_map(phase).map(|phase| phase.stage).min();
            if stage.is_none() || !proceed() {
                break;
            }
            let due = |walker: &Walker<'_, M>| phase(walker).filter(|phase| Some(phase.stage) == stage);
            let mut work = Vec::new();
            for (walker, phase) in walkers.iter().filter_map(|walker| Some((walker, due(walker)?))) {
                advances[walker.index].effort += phase.seconds;
                work.push(Work {
                    learner: walker.method,
                    data: walker.data,
                    state: &walker.state,
                    tasks: 0..phase.tasks,
                });
            }
            let mut answers = M::execute(&work).into_iter();
            walkers.retain_mut(|walker| {
                let Some(answers) = due(walker).and_then(|_| answers.next()) else { return true };
                let merged = answers.and_then(|answers| Learner::merge(walker.method, &mut walker.state, answers));
                merged.map_err(|cause| advances[walker.index].progress = Err(cause)).is_ok()
            });
        }
        for walker in walkers {
            advances[walker.index].progress = Ok(Progress::Paused(encode(&walker.state)));
        }
        advances
    }
}
