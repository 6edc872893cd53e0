//! What a coordinator does with the states and answers of an algorithm's runs. It needs no rows.

use std::any::{Any, TypeId};

use eciton_data::hash;
use eciton_learn::{Invalid, Phase, Shard, contain, ensure};

use crate::algorithm::{Algorithm, Method};
use crate::erased::AnyLearner;
use crate::program_phases::ProgramPhases;

impl Algorithm {
    pub(crate) fn learner(&self) -> Result<&dyn AnyLearner, Invalid> {
        match &self.method {
            Method::Learner(learner) => Ok(&**learner),
            Method::Program(program, _) if program.has_phases() => Ok(&ProgramPhases),
            _ => Err(Invalid(format!("`{}` has no phases", self.kind.name()))),
        }
    }

    /// Runs can be computed together if this is the same for them.
    pub fn learner_type(&self) -> TypeId {
        self.learner().map_or(TypeId::of::<()>(), |learner| (learner as &dyn Any).type_id())
    }

    /// The number of shards; 0 if its runs are not sharded.
    pub fn shards(&self) -> u32 {
        self.learner().map_or(0, AnyLearner::shards)
    }

    /// Whether every run of it is sharded, whatever it chooses. No worker then needs the dataset.
    pub fn is_always_sharded(&self) -> bool {
        self.candidates().iter().all(|each| each.shards() > 0)
    }

    /// What a shard is known by. Another kind, or another version of this one, may read the same bytes otherwise.
    pub fn shard_fingerprint(&self, bytes: &[u8]) -> String {
        hash(format!("{} {} {}", self.spec.kind, self.spec.numerics, hash(bytes)).as_bytes())
    }
    pub fn open_shard(&self, bytes: &[u8]) -> Result<Box<dyn Shard>, Invalid> {
        contain(|| self.learner()?.open_shard(bytes))
    }
    /// Checks a state, and gives its next phase; `None` if only the scoring is left.
    pub fn phase(&self, state: &[u8]) -> Result<Option<Phase>, Invalid> {
        self.learner().map_or(Ok(None), |learner| contain(|| learner.phase(state)))
    }
    /// Checks that bytes hold the answers to so many tasks.
    pub fn check_answers(&self, answers: &[u8], tasks: usize) -> Result<(), Invalid> {
        ensure(self.learner()?.count_answers(answers)? == tasks, "the answers do not match the lease's tasks")
    }
    /// The state after a phase, from the answers to its tasks in order.
    pub fn merge(&self, state: &[u8], answers: &[Vec<u8>]) -> Result<Vec<u8>, Invalid> {
        contain(|| self.learner()?.merge(state, answers))
    }
}
