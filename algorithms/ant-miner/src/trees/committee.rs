//! A random forest of predictive clustering trees, whose draws of attributes are weighted by pheromone.

use eciton_colony::{Purpose, Seed};
use eciton_data::Size;
use eciton_learn::{Estimate, Fitted, Invalid, Learner, Phase, TrainingSet, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::TreeData;
use super::grow::{Spent, Split, assemble, grow, pays_to_merge};
use super::urn::Urn;
use crate::counting::{Counts, Splitter, class_weight_needs};
use crate::covering::sweep_seconds;
use crate::model::{Committee, Forest, Member, Stored};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CommitteeSettings {
    /// Trees.
    #[schemars(range(min = 1, max = 10_000))]
    pub members: u32,
    /// The share of the training rows that a tree learns from.
    #[schemars(range(min = 0.01, max = 1))]
    pub row_share: f64,
    /// A cap on the rows that a tree learns from. 0 is none.
    #[schemars(range(min = 0, max = 1_000_000_000))]
    pub max_rows: u32,
    /// Attributes drawn for each split, as a multiple of the square root of the number of attributes.
    #[schemars(range(min = 0.01, max = 1000))]
    pub ant_factor: f64,
    /// A split adds this times its share of the tree's variance to its attribute's pheromone. 0 draws evenly.
    #[schemars(range(min = 0, max = 10_000))]
    pub deposit: f64,
    /// The fewest rows of a leaf.
    #[schemars(range(min = 1, max = 1_000_000_000))]
    pub min_rows: u32,
    /// A class of a hierarchy weighs this times the mean of its parents.
    #[schemars(range(min = 0.01, max = 1))]
    pub class_weight: f64,
    /// Numbers are cut at no more than this many quantiles of the training rows. 0 cuts at every midpoint.
    #[schemars(range(min = 0, max = 65_536))]
    pub bins: u32,
}

impl Default for CommitteeSettings {
    fn default() -> Self {
        Self {
            members: 300,
            row_share: 0.8,
            max_rows: 0,
            ant_factor: 1.5,
            deposit: 10.0,
            min_rows: 3,
            class_weight: 1.0,
            bins: 0,
        }
    }
}

/// For a numeric target, `deposit` counts for only so much. One attribute often takes most of a number's variance away,
/// and would then be drawn for every split.
const NUMBER_DEPOSIT: f64 = 0.1;
/// The limit on members times rows: a committee lists each member's rows, and travels whole.
const LISTED_ROWS: usize = 250_000_000;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct CommitteeLearner(pub CommitteeSettings);

/// All members are grown in one phase.
#[derive(Serialize, Deserialize)]
pub enum State {
    Growing {
        seed: Seed,
        seconds: f64,
    },
    /// Each list is empty, but in a stored checkpoint may have numbers that nothing reads.
    Grown(Vec<(Member, Vec<f64>)>),
}

impl CommitteeLearner {
    fn ants(&self, attributes: usize) -> usize {
        ((self.0.ant_factor * (attributes as f64).sqrt()).round() as usize).clamp(1, attributes.max(1))
    }

    fn row_share(&self, rows: usize) -> f64 {
        if self.0.max_rows == 0 {
            self.0.row_share
        } else {
            self.0.row_share.min(f64::from(self.0.max_rows) / rows as f64)
        }
    }

    /// Estimated seconds for a whole run.
    fn seconds(&self, size: &Size) -> Result<f64, Invalid> {
        let rows = size.rows as f64 * self.row_share(size.rows);
        let listed = (f64::from(self.0.members) * rows) as usize;
        ensure(
            listed <= LISTED_ROWS,
            &format!(
                "its members would list {listed} rows, over the limit of {LISTED_ROWS}; lower `members` or `row_share`, or set `max_rows`"
            ),
        )?;
        Ok(20.0
            * f64::from(self.0.members)
            * self.ants(size.attributes) as f64
            * sweep_seconds(size, size.rows)
            * self.row_share(size.rows)
            / self.0.row_share)
    }

    fn member(&self, data: &TreeData, seed: Seed) -> Member {
        let (settings, attributes, random) = (&self.0, data.columns.len(), &mut seed.stream());
        let rows = random.sample(data.dataset.rows(), self.row_share(data.dataset.rows()));
        let (mut gains, mut urn, mut variance) = (vec![0.0; attributes], Urn::default(), None);
        let deposit = if data.steps.is_empty() { settings.deposit } else { NUMBER_DEPOSIT * settings.deposit };
        let is_merging = pays_to_merge(data.dataset.labels(), self.ants(attributes));
        let choose = |splitter: &mut Splitter<'_>, rows: &[u32], counts: &Counts, spent: &mut Spent| {
            let variance = *variance.get_or_insert_with(|| data.criterion.spread(counts).total);
            if is_merging {
                splitter.merge_classes(rows, counts);
            }
            // An attribute's pheromone is 1, and what its terms have deposited.
            urn.fill(gains.iter().map(|gain| 1.0 + deposit * gain / variance));
            let splits = (0..attributes)
                .filter_map(|_| Split::best(splitter, &data.cuts, urn.draw(random), spent, rows, counts));
            let best = splits.take(self.ants(attributes)).reduce(Split::better)?;
            gains[best.term.attribute as usize] += best.gain;
            Some(best)
        };
        let splitter = &mut Splitter::new(&data.columns, data.dataset.labels(), &data.criterion, settings.min_rows)
            .with_cells(data.cells.as_ref())
            .with_steps(&data.steps);
        let nodes = grow(splitter, rows, settings.min_rows, choose, |rows, _| rows);
        Member::from_tree(assemble(&nodes, &data.cuts, |_| true)).expect("it was grown as a tree")
    }
}

impl Learner for CommitteeLearner {
    type Data = TreeData;
    type State = State;
    type Answer = Member;
    type Model = Stored<Forest>;

    fn needs(&self, setting: &str, size: &Size) -> Option<&'static str> {
        class_weight_needs(size).filter(|_| setting == "class_weight")
    }

    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        self.seconds(size).map(Estimate::new)
    }

    fn prepare(&self, training: TrainingSet) -> Result<TreeData, Invalid> {
        Ok(TreeData::new(training.into_dataset(), self.0.bins, self.0.class_weight, &[]))
    }

    fn start(&self, data: &TreeData, seed: Seed) -> State {
        State::Growing { seed, seconds: self.seconds(&data.dataset.size()).unwrap_or(1.0) }
    }

    fn phase(&self, state: &State) -> Option<Phase> {
        let &State::Growing { seconds, .. } = state else { return None };
        Some(Phase::new(self.0.members).with_seconds(seconds, seconds))
    }

    fn task(&self, data: &TreeData, state: &State, task: u32) -> Result<Member, Invalid> {
        let State::Growing { seed, .. } = state else { return Err(Invalid("all members are grown".into())) };
        Ok(self.member(data, seed.child(Purpose::Member, task)))
    }

    fn merge(&self, state: &mut State, members: Vec<Member>) -> Result<(), Invalid> {
        *state = State::Grown(members.into_iter().map(|member| (member, Vec::new())).collect());
        Ok(())
    }

    fn finish(&self, data: &TreeData, state: State) -> Result<Fitted<Self::Model>, Invalid> {
        let State::Grown(members) = state else { return Err(Invalid("the members are not grown yet".into())) };
        let members = members.into_iter().map(|(member, _)| member).collect();
        let committee = Committee::of_rows(members, data.dataset.labels(), data.dataset.numbers());
        let committee = committee.ok_or_else(|| Invalid("a member lists a row that is no training row".into()))?;
        Ok(Fitted::new(Stored { rules: Forest { committee } }))
    }
}
