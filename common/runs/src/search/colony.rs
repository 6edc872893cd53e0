//! The colony of a search. Each kind's ants have an archive of their own.

use std::collections::HashMap;

use eciton_colony::policy::{Archive, Guide};
use eciton_colony::search::{Schedule, Search};
use eciton_colony::{Ant, Problem, Purpose, Seed, Stream};
use eciton_data::Size;
use eciton_data::columns::Column;
use eciton_learn::Invalid;
use eciton_learn::leads::Lead;
use eciton_learn::settings::{Value, Values};

use super::columns;
use super::family::Family;
use super::plan::{Plan, Searching};
use super::record::{Findings, Tried};
use super::selection::{self, Trails};
use crate::algorithm::Algorithm;
use crate::with_columns::{CHOSEN_COLUMNS, ColumnChoice};

const ARCHIVE: Archive = Archive { size: 8, locality: 0.25, spread: 0.7 };
/// How often an ant is drawn before the colony takes it that no new one is left.
const DRAWS: usize = 30;
/// The share of a kind's ants that go on after the first folds.
const GOING_ON: f64 = 1.0 / 3.0;
/// The strength above which a lead is unlikely to be chance.
const STRONG: f64 = 2.5;
/// With more attributes, only the chosen ants name those that they leave out.
const NAMED: usize = 200;
/// The chance that an ant takes its columns from the archive with the best-so-far, and not from its own kind's.
const BORROWING: f64 = 0.5;

/// An ant of a search. Scores are turned so that higher is better.
pub(crate) struct Entrant {
    family: usize,
    point: Vec<f64>,
    columns: ColumnChoice,
    pub algorithm: Algorithm,
    /// Its mean over the first folds, and over all unless it was dropped.
    first_score: f64,
    score: Option<f64>,
    /// Those that are unlikely to be chance, and all.
    leads: [Vec<Lead>; 2],
}

/// A solution is an ant's number.
struct Entrants;

impl Problem for Entrants {
    type Solution = usize;
    type Pheromone = Vec<Ant<usize>>;

    fn pheromone(&self) -> Self::Pheromone {
        Vec::new()
    }
}

pub(crate) struct Colony<'a> {
    searching: &'a Searching,
    pub plan: &'a Plan,
    size: &'a Size,
    seed: Seed,
    /// One for each family.
    searches: Vec<Search<Vec<Ant<usize>>, usize>>,
    pub ants: Vec<Entrant>,
    /// How many of those the archives have seen.
    merged: usize,
    /// The number of each ant so far, by its key words.
    known: HashMap<Vec<String>, usize>,
    trails: Trails,
    /// If the ants select attributes: the latest one that keeps those which half of the archive does.
    pub consensus: Option<usize>,
}

impl<'a> Colony<'a> {
    pub fn new(searching: &'a Searching, plan: &'a Plan, size: &'a Size, seed: Seed) -> Self {
        let searches = vec![Search::new(&Entrants, Schedule::new(1, u32::MAX, u32::MAX)); plan.families.len()];
        let (ants, merged, known, trails, consensus) = Default::default();
        Self { searching, plan, size, seed, searches, ants, merged, known, trails, consensus }
    }

    fn of_family(&self, family: usize) -> impl Iterator<Item = (usize, &Entrant)> {
        self.ants.iter().enumerate().filter(move |(_, ant)| ant.family == family)
    }

    fn archive(&self, family: usize) -> &[Ant<usize>] {
        self.searches[family].running().next().map_or(&[], |colony| &colony.pheromone)
    }

    /// Draws the ants of the next iteration, and gives their numbers. There are none once the search has ended.
    ///
    /// Two iterations double the evaluations. The budget only cuts the last one short, so a larger budget has all the ants of
    /// a smaller one.
    pub fn iterate(&mut self) -> Result<std::ops::Range<usize>, Invalid> {
        let (first, shares) = (self.ants.len(), Vec::from_iter(self.plan.families.iter().map(|own| own.0.share)));
        let count = ((first + 1).next_power_of_two() / 4).max(self.searching.settings.search_ants as usize);
        // No ant has a lead to follow until the first is scored. Several kinds have settings enough to try meanwhile.
        let count = if first == 0 && self.plan.constructs && shares.len() == 1 { 1 } else { count };
        if self.plan.selects && self.searching.settings.search_alpha > 0.0 && first < self.plan.evaluations as usize {
            self.consensus = self.add_consensus().or(self.consensus);
        }
        let mut counts = Vec::from_iter((0..shares.len()).map(|family| self.of_family(family).count() as u32));
        for number in self.ants.len()..first + count {
            if self.ants.len() >= self.plan.evaluations as usize {
                break;
            }
            let is_behind = |&a: &usize, &b: &usize| (counts[a] * shares[b]).cmp(&(counts[b] * shares[a]));
            let Some(family) = (0..shares.len()).min_by(is_behind) else { break };
            let random =
                &mut self.seed.child(Purpose::Iteration, first as u32).child(Purpose::Ant, number as u32).stream();
            self.add_new(family, counts[family] == 0, random)?;
            counts[family] += 1;
        }
        Ok(first..self.ants.len())
    }

    /// Adds an ant unless the colony has had it, and gives its number.
    fn add(&mut self, family: usize, point: Vec<f64>, columns: ColumnChoice) -> Result<usize, Invalid> {
        let own = &self.plan.families[family].0;
        let algorithm = self.algorithm(family, &own.on_trial, &point, &columns)?;
        algorithm.estimate(self.size)?;
        let words = [vec![own.kind.clone()], algorithm.key_words()].concat();
        let number = *self.known.entry(words).or_insert(self.ants.len());
        if number == self.ants.len() {
            let (first_score, score, leads) = Default::default();
            self.ants.push(Entrant { family, point, columns, algorithm, first_score, score, leads });
        }
        Ok(number)
    }

    /// Settings that cannot go together, or that do not suit the data, are drawn again. The first ant's must do.
    fn add_new(&mut self, family: usize, is_first: bool, random: &mut Stream) -> Result<(), Invalid> {
        if is_first {
            return self.add(family, self.plan.families[family].2.start.clone(), ColumnChoice::default()).map(drop);
        }
        let next = self.ants.len();
        for draw in 0..DRAWS {
            let (point, columns) = self.draw(family, 2 * draw >= DRAWS, random);
            if self.add(family, point, columns).is_ok_and(|number| number == next) {
                break;
            }
        }
        Ok(())
    }

    /// In all but its attributes, it is the best ant. Only a search of one kind selects any.
    fn add_consensus(&mut self) -> Option<usize> {
        let archive = Vec::from_iter(self.archive(0).iter().map(|ant| &self.ants[ant.solution]));
        let (best, lists) = (archive.first()?, Vec::from_iter(archive.iter().map(|ant| &ant.columns.0[..])));
        let columns = ColumnChoice(selection::consensus(self.plan.attributes, &lists)?, best.columns.1.clone());
        self.add(0, best.point.clone(), columns).ok()
    }

    /// An ant follows weak leads only if the strong ones give no new ant.
    fn draw(&self, family: usize, is_stuck: bool, random: &mut Stream) -> (Vec<f64>, ColumnChoice) {
        let follows = random.unit() < self.searching.settings.search_alpha;
        let guide = |family, random: &mut Stream| ARCHIVE.guide(self.archive(family), random).filter(|_| follows);
        let own = guide(family, random);
        let point = self.plan.families[family].2.draw(own.as_ref(), |&ant| &self.ants[ant].point, random);
        let best = |family: &usize| self.searches[*family].best().map_or(f64::MIN, |best| best.quality);
        let leader = (0..self.searches.len()).max_by(|a, b| best(a).total_cmp(&best(b))).filter(|&own| own != family);
        let borrowed = leader.filter(|_| random.unit() < BORROWING).and_then(|leader| guide(leader, random));
        (point, self.columns(family, borrowed.or(own).as_ref(), is_stuck, random))
    }

    /// Without a guide, it has only the leads of its kind's first ant, which owe nothing to the pheromone.
    fn columns(
        &self,
        family: usize,
        guide: Option<&Guide<'_, usize>>,
        is_stuck: bool,
        random: &mut Stream,
    ) -> ColumnChoice {
        let (mut columns, choice) = (ColumnChoice::default(), |&ant: &usize| &self.ants[ant].columns);
        if self.plan.selects {
            columns.0 = match guide {
                Some(guide) => self.trails.follow(&choice(guide.solution).0, random),
                None => selection::at_random(self.plan.attributes, random),
            };
        }
        if self.plan.constructs {
            let scout =
                guide.map(|guide| &self.ants[*guide.solution]).or_else(|| Some(self.of_family(family).next()?.1));
            columns.1 =
                columns::constructed(scout.map_or(&[], |ant| &ant.leads[usize::from(is_stuck)]), guide, choice, random);
        }
        columns
    }

    fn algorithm(
        &self,
        family: usize,
        given: &Value,
        point: &[f64],
        columns: &ColumnChoice,
    ) -> Result<Algorithm, Invalid> {
        let (_, kind, space) = &self.plan.families[family];
        let mut settings = Vec::from_iter(Family::settings(given).into_iter().chain(space.settings(point)));
        settings
            .extend((*columns != ColumnChoice::default()).then(|| (CHOSEN_COLUMNS.into(), serde_json::json!(columns))));
        self.searching.registry.configure(kind, &settings, 0).map_err(|error| Invalid(error.message))
    }

    /// An ant as it is trained on all rows.
    pub fn chosen(&self, number: usize) -> Result<Algorithm, Invalid> {
        let Entrant { family, point, columns, .. } = &self.ants[number];
        self.algorithm(*family, &self.plan.families[*family].0.chosen, point, columns)
    }

    pub fn describe(&self, number: usize) -> String {
        let ant = self.tried(number, Vec::new());
        format!("with ant {} (`{}` {})", number + 1, ant.kind, ant.words()).replace(" )", ")")
    }

    /// Takes in an ant's score on the first folds, and says whether it goes on to the others. That depends only on the
    /// ants before it.
    pub fn goes_on(&mut self, number: usize, first_score: f64) -> bool {
        self.ants[number].first_score = first_score;
        let earlier = || self.of_family(self.ants[number].family).take_while(|own| own.0 < number);
        let better = earlier().filter(|(_, ant)| ant.first_score > first_score).count();
        self.consensus == Some(number) || better as f64 <= GOING_ON * earlier().count() as f64
    }

    /// Takes in the score of an ant that has gone on, and the leads of each of its folds.
    pub fn finish(&mut self, number: usize, score: f64, leads: &[&[Lead]]) {
        (self.ants[number].score, self.ants[number].leads) =
            (Some(score), [STRONG, 0.0].map(|least| Lead::pooled(leads, least)));
    }

    /// Ends the iteration. Only ants that have finished can enter an archive.
    pub fn merge(&mut self) -> Result<(), Invalid> {
        for family in 0..self.searches.len() {
            let new = self.of_family(family).filter(|&(number, _)| number >= self.merged);
            let ants = Vec::from_iter(new.filter_map(|(solution, ant)| Some(Ant { quality: ant.score?, solution })));
            if !ants.is_empty() {
                self.searches[family].set_ants(ants.len() as u32);
                self.searches[family].merge(&Entrants, &ARCHIVE, ants).map_err(|error| Invalid(error.to_string()))?;
            }
        }
        if self.plan.selects {
            let ants = self.ants.iter().map(|ant| (ant.first_score, &ant.columns.0[..]));
            self.trails = Trails::new(self.plan.attributes, &Vec::from_iter(ants));
        }
        self.merged = self.ants.len();
        Ok(())
    }

    /// The numbers of each kind's best ants, the best first.
    pub fn finalists(&self) -> Vec<usize> {
        let count = |family: usize| (self.plan.families[family].0.finalists)(self.of_family(family).count());
        let best = |family| self.archive(family).iter().take(count(family));
        (0..self.searches.len()).flat_map(best).map(|ant| ant.solution).collect()
    }

    fn tried<C>(&self, number: usize, constructed: Vec<C>) -> Tried<C> {
        let Entrant { family, point, columns, score, .. } = &self.ants[number];
        let (own, _, space) = &self.plan.families[*family];
        let settings: Values = space.settings(point);
        let (attributes, score) = (self.plan.attributes - columns.0.len(), score.map(|score| self.turned(score)));
        let (left_out, second_score, is_chosen) = Default::default();
        Tried { kind: own.kind.clone(), settings, attributes, left_out, constructed, score, second_score, is_chosen }
    }

    /// Turns a score so that higher is better, or back.
    pub fn turned(&self, score: f64) -> f64 {
        if self.plan.metric.higher_is_better() { score } else { 0.0 - score }
    }

    pub fn findings(&self, chosen: &[usize], second_scores: &[(usize, f64)]) -> Findings<Column> {
        let mut ants =
            Vec::from_iter((0..self.ants.len()).map(|ant| self.tried(ant, self.ants[ant].columns.1.clone())));
        second_scores.iter().for_each(|&(ant, score)| ants[ant].second_score = Some(self.turned(score)));
        chosen.iter().for_each(|&ant| ants[ant].is_chosen = true);
        for (tried, ant) in
            ants.iter_mut().zip(&self.ants).filter(|own| own.0.is_chosen || self.plan.attributes <= NAMED)
        {
            tried.left_out = ant.columns.0.iter().copied().map(Column::Attribute).collect();
        }
        Findings {
            metric: self.plan.metric.clone(),
            folds: self.plan.used_folds.len() as u32,
            budget: self.plan.evaluations,
            ants,
        }
    }
}
