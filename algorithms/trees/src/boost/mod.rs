//! `boost`: gradient-boosted trees on histograms.
//!
//! A few members are boosted side by side, each without some of the rows. In a phase each grows a stretch of trees. They
//! all stop where the loss of the rows that they hold out is least, and the model is the mean of their totals.

mod coding;
mod column;
mod data;
mod growth;
mod histogram;
mod loss;
mod member;
mod model;
mod search;
mod settings;
mod shard;
mod slice;
mod steps;
mod sums;
mod table;
#[cfg(test)]
mod tests;
mod trainer;
mod tree;

use std::sync::{Mutex, MutexGuard, PoisonError};

use eciton_colony::Seed;
use eciton_data::{Dataset, Size, limits};
use eciton_learn::{Estimate, Fitted, Invalid, Learner, Loss, Phase, Shard, TrainingSet, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use data::Rows;
use loss::Objective;
use member::Member;
use model::Boosted;
pub use settings::BoostSettings;
use steps::Step;
use trainer::{TREE_COLUMNS, Trainer};
use tree::Tree;

/// The held-out loss is measured after every so many trees.
const CHECK: usize = 5;
/// Training goes past its best tree by this share of the trees so far, and by so many trees at a rate of 1.
const PATIENCE: (f64, f64) = (0.1, 1.5);
/// For estimates, and where no row can be held out: the trees of a member at a rate of 1.
const USUAL_TREES: f64 = 10.0;
/// The most that one member's stretch is estimated to take.
const STRETCH_SECONDS: f64 = 20.0;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct BoostLearner(pub BoostSettings);

pub struct Data {
    rows: Rows,
    /// Each member as the last task here has left it. That saves time, and changes no result.
    members: Vec<Mutex<Option<Member>>>,
}

#[derive(Serialize, Deserialize)]
pub struct State {
    size: Size,
    most_trees: usize,
    /// Each member's trees so far.
    members: Vec<Vec<Tree>>,
    /// The loss of all held-out rows at each check. It stays empty if there are none.
    losses: Vec<f64>,
}

/// A member's new trees, and its losses at their checks.
type Stretch = (Vec<Tree>, Vec<f64>);

impl State {
    fn trees(&self) -> usize {
        self.members.first().map_or(0, Vec::len)
    }

    fn best_trees(&self) -> usize {
        let best = (0..self.losses.len()).min_by(|&a, &b| self.losses[a].total_cmp(&self.losses[b]));
        best.map_or(self.trees(), |check| self.trees().min((check + 1) * CHECK))
    }
}

impl Data {
    fn kept(&self, member: usize) -> MutexGuard<'_, Option<Member>> {
        self.members[member].lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn member(&self, number: usize) -> Member {
        self.kept(number).take().unwrap_or_else(|| Member::new(&self.rows, number))
    }
}

impl BoostLearner {
    fn usual_trees(&self, size: &Size) -> usize {
        ((USUAL_TREES / self.0.rate(size, 0)) as usize).min(self.0.trees as usize)
    }

    fn tree_seconds(&self, size: &Size) -> f64 {
        let (rows, columns) = (size.rows as f64, size.attributes.min(TREE_COLUMNS) as f64);
        let bins = f64::from(self.0.leaves(size)).min(rows / 10.0) * rows.min(400.0) * columns;
        1e-9 * (rows * (6.0 + 0.8 * columns + size.outputs() as f64) + 0.2 * bins)
    }

    /// How many trees each member has after the next phase.
    fn goal(&self, state: &State) -> usize {
        let (best, (share, trees)) = (state.best_trees() as f64, PATIENCE);
        let patient = (best * (1.0 + share) + trees / self.0.rate(&state.size, state.best_trees())) as usize;
        let wanted = if state.losses.is_empty() && state.trees() > 0 { usize::MAX } else { patient };
        let affordable = state.trees() + 1 + (STRETCH_SECONDS / self.tree_seconds(&state.size)) as usize;
        wanted.min(affordable).next_multiple_of(CHECK).min(state.most_trees)
    }
}

impl Learner for BoostLearner {
    type Data = Data;
    type State = State;
    type Answer = Stretch;
    type Model = Boosted;

    const STREAMS_ROWS: bool = true;
    const TAKES_SPARSE: bool = true;

    fn needs(&self, setting: &str, _: &Size) -> Option<&'static str> {
        self.0.loss.needs(setting)
    }

    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        self.0.loss.check(size.target)?;
        limits::check(size.rows * size.outputs(), limits::CELLS, "rows times classes").map_err(Invalid)?;
        let trees = if self.0.validation > 0.0 { self.usual_trees(size) } else { self.0.trees as usize };
        Ok(Estimate::new(f64::from(self.0.members(size)) * trees as f64 * self.tree_seconds(size)))
    }

    fn check_data(&self, dataset: &Dataset) -> Result<(), Invalid> {
        data::directions(&self.0, &dataset.schema)?;
        Objective::new(dataset, self.0.loss, self.0.quantile, self.0.power).map(drop)
    }

    fn holds_out(&self) -> bool {
        self.0.validation > 0.0
    }

    fn predicts_mean(&self) -> bool {
        self.0.loss != Loss::Quantile
    }

    fn prepare(&self, training: TrainingSet) -> Result<Data, Invalid> {
        let (seed, shards) = (training.seed(), training.shards());
        let mut rows = Rows::new(&self.0, &training.into_dataset(), seed, shards.is_some())?;
        if let Some(shards) = shards {
            rows = shard::deal(&self.0, rows, shards)?;
        }
        Ok(Data { members: rows.held_out.iter().map(|_| Mutex::default()).collect(), rows })
    }

    fn shards(&self) -> u32 {
        self.0.shards
    }

    fn open_shard(bytes: &[u8]) -> Result<Box<dyn Shard>, Invalid> {
        shard::open(bytes)
    }

    fn start(&self, Data { rows, .. }: &Data, _: Seed) -> State {
        let cannot_stop = self.0.validation > 0.0 && rows.held_out.iter().all(Vec::is_empty);
        let most_trees = if cannot_stop { self.usual_trees(&rows.size) } else { self.0.trees as usize };
        State { size: rows.size, most_trees, members: vec![Vec::new(); rows.held_out.len()], losses: Vec::new() }
    }

    fn phase(&self, state: &State) -> Option<Phase> {
        let new = self.goal(state).checked_sub(state.trees()).filter(|&new| new > 0)?;
        let left = self.usual_trees(&state.size).saturating_sub(state.trees()).max(2 * new);
        let [seconds, remaining] =
            [new, left].map(|trees| (trees * state.members.len()) as f64 * self.tree_seconds(&state.size));
        Some(Phase::new(state.members.len() as u32).with_seconds(seconds, remaining))
    }

    fn task(&self, data: &Data, state: &State, task: u32) -> Result<Stretch, Invalid> {
        let (rows, number) = (&data.rows, task as usize);
        ensure(state.members.len() == rows.held_out.len(), "the state is of other rows")?;
        let (so_far, held_out) = (&state.members[number], &rows.held_out[number]);
        let mut trainer = Trainer::new(&self.0, rows, data.member(number));
        trainer.member.go_to(so_far);
        let (mut trees, mut losses, goal) = (Vec::new(), Vec::new(), self.goal(state));
        for count in so_far.len() + 1..=goal {
            trees.push(trainer.next()?);
            if !held_out.is_empty() && (count % CHECK == 0 || count == goal) {
                losses.push(rows.objective.loss(&trainer.member.take(Step::HeldOutTotals)?.lists, held_out));
            }
        }
        trainer.member.rest();
        *data.kept(number) = Some(trainer.member);
        Ok((trees, losses))
    }

    fn merge(&self, state: &mut State, stretches: Vec<Stretch>) -> Result<(), Invalid> {
        let (new, checks) = (self.goal(state) - state.trees(), state.losses.len());
        for (trees, (more, losses)) in state.members.iter_mut().zip(stretches) {
            ensure(
                more.len() == new && [0, new.div_ceil(CHECK)].contains(&losses.len()),
                "a stretch of trees has the wrong length",
            )?;
            trees.extend(more);
            state.losses.resize(state.losses.len().max(checks + losses.len()), 0.0);
            state.losses[checks..].iter_mut().zip(losses).for_each(|(sum, loss)| *sum += loss);
        }
        Ok(())
    }

    fn finish(&self, data: &Data, state: State) -> Result<Fitted<Boosted>, Invalid> {
        let (best, rows, first) = (state.best_trees(), &data.rows, usize::from(data.rows.has_judge));
        let (count, mut members) = ((state.members.len() - first) as f32, Vec::new());
        let (mut totals, mut unseen) = (vec![0.0; rows.size.rows], Vec::new());
        for (number, mut trees) in state.members.into_iter().enumerate() {
            let mut member = data.member(number);
            trees.truncate(best);
            if rows.size.target.is_number() {
                member.go_to(&trees);
                let own = member.take(Step::Totals)?.lists.remove(0);
                unseen.extend(rows.held_out[number].iter().map(|&row| (row, own[row as usize])));
                totals.iter_mut().zip(own).filter(|_| number >= first).for_each(|(all, own)| *all += own / count);
            }
            members.push((member.tables[1].columns.clone(), member.base, trees, rows.held_out[number].clone()));
        }
        let (shift, others) = (rows.objective.shift(&totals, &unseen), members.split_off(first));
        let judge = rows.has_judge.then(|| Boosted::new(&self.0, rows, members, shift, None)).transpose()?;
        Boosted::new(&self.0, rows, others, shift, judge).map(Fitted::new)
    }
}
