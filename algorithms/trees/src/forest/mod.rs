//! A random forest of predictive clustering trees.

mod bags;
mod descent;
mod member;
mod model;
mod row_lists;
mod sets;
mod stored;
mod sums;
mod tallies;
mod variations;

use eciton_colony::{Purpose, Seed};
use eciton_data::Size;
use eciton_learn::{Estimate, Fitted, Invalid, Learner, Phase, TrainingSet, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::classes::{Counts, WeightedCounts, level_weight_needs};
use crate::data::{AnyTarget, TreeData};
use crate::induction::{Candidate, assemble, induce};
use crate::moments::Moments;
use crate::splitter::sweep_seconds;
use crate::statistic::Statistic;
use bags::Bags;
use model::Committee;
use sets::{Grown, Sets};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CommitteeLearner {
    /// The number of trees.
    #[schemars(range(min = 1, max = 10_000))]
    pub members: u32,
    /// The share of the training rows that a tree learns from.
    #[schemars(range(min = 0.01, max = 1))]
    pub row_share: f64,
    /// The most rows that a tree learns from. 0 is no limit.
    #[schemars(range(min = 0, max = 1_000_000_000))]
    pub max_rows: u32,
    /// Attributes drawn for each split, as a multiple of the square root of the number of attributes.
    #[schemars(range(min = 0.01, max = 1000))]
    pub ant_factor: f64,
    /// The fewest rows of a leaf.
    #[schemars(range(min = 1, max = 1_000_000_000))]
    pub min_rows: u32,
    /// In a hierarchy, the weight of a class is this times the mean weight of its parents.
    #[schemars(range(min = 0.01, max = 1))]
    pub level_weight: f64,
    /// Numbers are cut at no more than this many quantiles of the training rows. 0 cuts at every midpoint.
    #[schemars(range(min = 0, max = 65_536))]
    pub bins: u32,
}

impl Default for CommitteeLearner {
    fn default() -> Self {
        Self { members: 300, row_share: 0.8, max_rows: 0, ant_factor: 1.5, min_rows: 3, level_weight: 1.0, bins: 0 }
    }
}

/// The limit on members times rows: a committee lists each member's rows, and travels whole.
const LISTED_ROWS: usize = 250_000_000;

/// All members are grown in one phase.
#[derive(Serialize, Deserialize)]
pub struct State {
    seed: Seed,
    seconds: f64,
    members: Vec<Grown>,
}

impl CommitteeLearner {
    /// How many attributes are drawn for a split.
    fn drawn(&self, attributes: usize) -> usize {
        ((self.ant_factor * (attributes as f64).sqrt()).round() as usize).clamp(1, attributes.max(1))
    }

    fn row_share(&self, rows: usize) -> f64 {
        if self.max_rows == 0 { self.row_share } else { self.row_share.min(f64::from(self.max_rows) / rows as f64) }
    }

    /// Estimated seconds for a whole run.
    fn seconds(&self, size: &Size) -> f64 {
        let sweeps = 20.0 * f64::from(self.members) * self.drawn(size.attributes) as f64;
        sweeps * sweep_seconds(size, size.rows) * self.row_share(size.rows) / self.row_share
    }

    /// Grows one tree, on a sample of the rows.
    fn member<S: Statistic>(
        &self,
        (data, bags, sets): &(TreeData, Bags, Sets),
        target: &S::Target,
        seed: Seed,
        number: u32,
    ) -> Grown {
        let (attributes, random) =
            (data.dataset.schema.attributes.len(), &mut seed.child(Purpose::Member, number).stream());
        let rows = bags.draw(number, self.row_share(data.dataset.rows()), random);
        let mut order = Vec::from_iter(0..attributes);
        let choose = |node: &mut Candidate<'_, '_, S>| {
            // A shuffle that goes only as far as the node asks.
            let drawn = (0..attributes).map(|place| {
                order.swap(place, place + random.below(attributes - place));
                order[place]
            });
            node.best_split(drawn, self.drawn(attributes))
        };
        let nodes = induce((data, target), rows, self.min_rows, true, choose, |rows, _| rows);
        let mut grown = sets.grown(assemble(&nodes, &data.bins, |_| true), &data.dataset);
        bags.add_known(number, &mut grown.bag);
        grown
    }
}

impl Learner for CommitteeLearner {
    type Data = (TreeData, Bags, Sets);
    type State = State;
    type Answer = Grown;
    type Model = Committee;

    fn needs(&self, setting: &str, size: &Size) -> Option<&'static str> {
        level_weight_needs(size).filter(|_| setting == "level_weight")
    }

    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        let listed = (f64::from(self.members) * (size.rows as f64 * self.row_share(size.rows))) as usize;
        let fault = format!("its members would list {listed} rows, over the limit of {LISTED_ROWS}");
        ensure(listed <= LISTED_ROWS, &format!("{fault}; lower `members` or `row_share`, or set `max_rows`"))?;
        Ok(Estimate::new(self.seconds(size)))
    }

    fn holds_out(&self) -> bool {
        self.row_share < 1.0
    }

    fn prepare(&self, training: TrainingSet) -> Result<Self::Data, Invalid> {
        let (seed, dataset) = (training.seed(), training.into_dataset());
        let (bags, sets) = (Bags::new(&dataset, seed), Sets::new(&dataset));
        Ok((TreeData::new(dataset, self.bins, self.level_weight), bags, sets))
    }

    fn start(&self, (data, ..): &Self::Data, seed: Seed) -> State {
        State { seed, seconds: self.seconds(&data.dataset.size()), members: Vec::new() }
    }

    fn phase(&self, state: &State) -> Option<Phase> {
        state.members.is_empty().then(|| Phase::new(self.members).with_seconds(state.seconds, state.seconds))
    }

    fn task(&self, data: &Self::Data, state: &State, task: u32) -> Result<Grown, Invalid> {
        let seed = state.seed;
        Ok(match &data.0.target {
            AnyTarget::Classes(target) => self.member::<Counts>(data, target, seed, task),
            AnyTarget::WeightedClasses(target) => self.member::<WeightedCounts>(data, target, seed, task),
            AnyTarget::Number(target) => self.member::<Moments>(data, target, seed, task),
        })
    }

    fn merge(&self, state: &mut State, members: Vec<Grown>) -> Result<(), Invalid> {
        state.members = members;
        Ok(())
    }

    fn finish(
        &self,
        (data, _, sets): &Self::Data,
        State { members, .. }: State,
    ) -> Result<Fitted<Self::Model>, Invalid> {
        ensure(!members.is_empty(), "the members are not grown yet")?;
        let (rows, is_number) = (data.dataset.rows(), data.dataset.schema.target().is_number());
        let fits = |Grown { member, means, bag }: &Grown| {
            member.bound() as usize == sets.labels.rows()
                && means.len() == member.leaves() as usize * usize::from(is_number)
                && bag.len() == rows.div_ceil(64)
        };
        ensure(members.iter().all(fits), "a member is of other rows")?;
        Ok(Fitted::new(Committee::new(members, sets)))
    }
}
