//! A blend's run: the runs of its parts, one after another. Their phases are its own, and spread as any others do.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use eciton_colony::Seed;
use eciton_data::Size;
use eciton_learn::{Estimate, Fitted, Invalid, Phase, SettingError, Shard, TrainingSet, decode, encode, ensure};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::blame;
use super::model::BlendModel;
use crate::algorithm::Algorithm;
use crate::any_model::{AnyModel, Encoded};
use crate::erased::{AnyData, AnyLearner, Reached, Resumed, Watcher};

/// Its parts for one class or number a row, and for several classes.
pub(super) struct Blend {
    pub for_one: Vec<Algorithm>,
    pub for_several: Vec<Algorithm>,
}

struct Data {
    has_one: bool,
    /// Each part's own, and its estimated seconds.
    parts: Vec<(Box<AnyData>, f64)>,
}

#[derive(Serialize, Deserialize)]
struct State {
    has_one: bool,
    /// The models of the parts that have ended, each [`Encoded`].
    models: Vec<ByteBuf>,
    /// The state of the next part. It is empty only while the run is being advanced.
    #[serde(with = "serde_bytes")]
    current: Option<Vec<u8>>,
    /// Estimated, for the parts after that.
    later_seconds: f64,
}

/// The answers to some of a part's tasks. They are counted without the state, so they say whose they are.
#[derive(Serialize, Deserialize)]
struct Answers {
    has_one: bool,
    part: usize,
    #[serde(with = "serde_bytes")]
    answers: Vec<u8>,
}

fn misfit() -> Invalid {
    Invalid("the state does not fit the blend's parts".into())
}

impl Blend {
    fn parts_for(&self, has_one: bool) -> &[Algorithm] {
        if has_one { &self.for_one } else { &self.for_several }
    }

    /// The part that a state is at, and its own state.
    fn current<'a>(&self, state: &'a State) -> Result<(&Algorithm, &'a [u8]), Invalid> {
        self.parts_for(state.has_one).get(state.models.len()).zip(state.current.as_deref()).ok_or_else(misfit)
    }
}

impl AnyLearner for Blend {
    fn parts(&self) -> Vec<&Algorithm> {
        self.for_one.iter().chain(&self.for_several).collect()
    }

    fn check(&self) -> Result<(), SettingError> {
        Ok(())
    }

    fn needs(&self, _: &str, _: &Size) -> Option<&'static str> {
        None
    }

    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        super::estimate(self.parts_for(!size.target.has_several_classes()), size)
    }

    fn shards(&self) -> u32 {
        0
    }

    fn open_shard(&self, _: &[u8]) -> Result<Box<dyn Shard>, Invalid> {
        Err(Invalid("a blend has no shards".into()))
    }

    fn prepare(&self, training: TrainingSet) -> Result<Box<AnyData>, Invalid> {
        let (size, seed, dataset) = (training.size(), training.seed(), training.into_dataset());
        let prepare = |part: &Algorithm| {
            let own = part.learner.prepare(TrainingSet::new(dataset.clone(), seed, None));
            own.and_then(|own| Ok((own, part.learner.estimate(&size)?.seconds))).map_err(blame(part))
        };
        let has_one = !size.target.has_several_classes();
        let parts = self.parts_for(has_one).iter().map(prepare).collect::<Result<_, _>>()?;
        Ok(Box::new(Data { has_one, parts }))
    }

    fn phase(&self, state: &[u8]) -> Result<Option<Phase>, Invalid> {
        let state: State = decode(state)?;
        ensure(
            state.models.iter().all(|model| postcard::from_bytes::<Encoded<'_>>(model).is_ok()),
            "a part's model is malformed",
        )?;
        let (part, own) = self.current(&state)?;
        let whole = |phase: Phase| phase.with_seconds(phase.seconds, phase.remaining + state.later_seconds);
        Ok(part.learner.phase(own)?.map(whole))
    }

    /// A part's tasks have no use for the models of the parts before it.
    fn state_for_tasks(&self, state: &[u8]) -> Option<Vec<u8>> {
        let mut state: State = decode(state).ok()?;
        state.models.fill(ByteBuf::new());
        state.current =
            self.current(&state).ok().and_then(|(part, own)| part.learner.state_for_tasks(own)).or(state.current);
        encode(&state).ok()
    }

    fn tasks(&self, data: &AnyData, state: &[u8], tasks: Range<u32>) -> Result<Vec<u8>, Invalid> {
        let state: State = decode(state)?;
        let ((part, own), place) = (self.current(&state)?, state.models.len());
        let (data, _) = data.downcast_ref::<Data>().and_then(|data| data.parts.get(place)).ok_or_else(misfit)?;
        let answers = part.learner.tasks(&**data, own, tasks).map_err(blame(part))?;
        encode(&Answers { has_one: state.has_one, part: place, answers })
    }

    fn count_answers(&self, answers: &[u8]) -> Result<usize, Invalid> {
        let Answers { has_one, part, answers } = decode(answers)?;
        self.parts_for(has_one).get(part).ok_or_else(misfit)?.learner.count_answers(&answers)
    }

    fn merge(&self, state: &[u8], answers: &[Vec<u8>]) -> Result<Vec<u8>, Invalid> {
        let state: State = decode(state)?;
        let inner = |answers: &Vec<u8>| {
            let Answers { part, answers, .. } = decode(answers)?;
            ensure(part == state.models.len(), "the answers are another part's").map(|()| answers)
        };
        let ((part, own), answers) = (self.current(&state)?, answers.iter().map(inner).collect::<Result<Vec<_>, _>>()?);
        let current = Some(part.learner.merge(own, &answers).map_err(blame(part))?);
        encode(&State { current, ..state })
    }

    /// Parts of one type at the same place are advanced together, as they would be alone.
    fn advance(
        &self,
        runs: &[Resumed<'_>],
        threads: usize,
        watcher: &mut dyn Watcher,
    ) -> Vec<(Result<Reached, Invalid>, f64)> {
        let (mut ends, mut going) = (Vec::new(), Vec::new());
        let mut watcher = PartWatcher { outer: watcher, seconds: [0.0; 3], may_go: true };
        for (place, run) in runs.iter().enumerate() {
            ends.push((Active::new(run).map(|active| going.push((place, active))).and(Err(misfit())), 0.0));
        }
        while let Some((_, lead)) = going.iter().min_by_key(|(_, run)| run.state.models.len()) {
            let (likeness, learner) = (lead.likeness(), lead.part().learner.clone());
            watcher.seconds = lead.seconds();
            let alike = Vec::from_iter(going.extract_if(.., |(_, run)| run.likeness() == likeness));
            let reached =
                learner.advance(&Vec::from_iter(alike.iter().map(|(_, run)| run.resumed())), threads, &mut watcher);
            for ((place, mut run), (reached, seconds)) in alike.into_iter().zip(reached) {
                ends[place].1 += seconds;
                match reached.map_err(blame(run.part())).and_then(|reached| run.take(reached)).transpose() {
                    Some(end) => ends[place].0 = end,
                    None => going.push((place, run)),
                }
            }
        }
        ends
    }
}

/// Stands between a part and whoever watches the blend.
struct PartWatcher<'a> {
    outer: &'a mut dyn Watcher,
    /// See [`Active::seconds`].
    seconds: [f64; 3],
    may_go: bool,
}

impl Watcher for PartWatcher<'_> {
    fn proceed(&mut self, divisible_seconds: f64) -> bool {
        self.may_go = self.may_go && self.outer.proceed(divisible_seconds);
        self.may_go
    }

    fn report(&mut self, share: f64) {
        let [done, own, all] = self.seconds;
        self.outer.report((done + share * own) / all.max(f64::MIN_POSITIVE));
    }
}

/// A run that is being advanced. It is always at one of its parts.
struct Active<'a> {
    parts: &'a [Algorithm],
    data: &'a Data,
    seed: Seed,
    state: State,
}

impl<'a> Active<'a> {
    fn new(run: &Resumed<'a>) -> Result<Self, Invalid> {
        let blend = (run.learner as &dyn Any).downcast_ref::<Blend>();
        let (blend, data @ &Data { has_one, .. }) = blend.zip(run.data.downcast_ref()).ok_or_else(misfit)?;
        let fresh = || Ok(State { has_one, models: Vec::new(), current: None, later_seconds: 0.0 });
        let (parts, state) = (blend.parts_for(has_one), run.state.map_or_else(fresh, decode)?);
        if state.models.len() < parts.len() { Ok(Self { parts, data, seed: run.seed, state }) } else { Err(misfit()) }
    }

    fn part(&self) -> &'a Algorithm {
        &self.parts[self.state.models.len()]
    }

    fn likeness(&self) -> (usize, std::any::TypeId) {
        (self.state.models.len(), self.part().learner_type())
    }

    /// Estimated: of the parts that have ended, of the current one, and of all.
    fn seconds(&self) -> [f64; 3] {
        let place = self.state.models.len();
        [0..place, place..place + 1, 0..self.parts.len()]
            .map(|some| self.data.parts[some].iter().map(|part| part.1).sum())
    }

    fn resumed(&self) -> Resumed<'_> {
        let (learner, data) = (&*self.part().learner, &*self.data.parts[self.state.models.len()].0);
        Resumed { learner, data, seed: self.seed, state: self.state.current.as_deref() }
    }

    /// What the blend has reached, from what its part has; `None` if it goes on with the next.
    fn take(&mut self, reached: Reached) -> Result<Option<Reached>, Invalid> {
        match reached {
            Reached::State(own) => {
                let [done, current, all] = self.seconds();
                (self.state.current, self.state.later_seconds) = (Some(own), all - done - current);
                encode(&self.state).map(|state| Some(Reached::State(state)))
            }
            Reached::End(Fitted { model, .. }) if self.state.models.len() + 1 < self.parts.len() => {
                let encoded = Encoded::of(&*model).map_err(|error| blame(self.part())(Invalid(error.to_string())))?;
                self.state.models.push(encode(&encoded)?.into());
                self.state.current = None;
                Ok(None)
            }
            Reached::End(Fitted { model, .. }) => {
                self.finish(model).map(|model| Some(Reached::End(Fitted::new(model))))
            }
            Reached::Program => Err(misfit()),
        }
    }

    fn finish(&self, last: Arc<dyn AnyModel>) -> Result<Arc<dyn AnyModel>, Invalid> {
        let read = |(part, bytes): (&Algorithm, &ByteBuf)| {
            let encoded = postcard::from_bytes(bytes).map_err(|_| misfit())?;
            (part.kind().read_model)(&encoded).map_err(|error| blame(part)(Invalid(error.to_string())))
        };
        let models = self.parts.iter().zip(&self.state.models).map(read).chain([Ok(last)]);
        let kinds = self.parts.iter().map(|part| part.kind().name().to_owned());
        Ok(Arc::new(BlendModel { kinds: kinds.collect(), models: models.collect::<Result<_, _>>()? }))
    }
}
