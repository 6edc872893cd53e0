//! Sequential covering: a colony finds one rule, its rows are taken away, and a new colony starts on the rest.
//!
//! Each rule takes a phase to survey the terms, one for each iteration, and with the validation stop, one to try it.

mod consequent;
mod construction;
mod counter;
mod data;
mod problem;

pub(crate) mod settings;
mod shard;
mod table;
#[cfg(test)]
mod tests;

use std::marker::PhantomData;

use eciton_colony::search::{Schedule, Search, next_share, reports};
use eciton_colony::{Purpose, Report, Seed, TracePoint};
use eciton_data::Size;
use eciton_learn::{
    Estimate, Fitted, Invalid, Learner, ListRule, Phase, RuleList, SettingError, Shard, Term, TrainingSet, Work, ensure,
};
use eciton_trees::{Impurity, level_weight_needs, sweep_seconds};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::pheromone::{Pheromone, scale_to_one};
use crate::quality::Quality;
use consequent::Consequent;
use construction::{Candidate, Construction, Draft, set_heuristic};
use counter::{Counter, Request, Vertex};
use data::{RuleData, SURVEYED};
use problem::NextRule;
use settings::RuleSettings;
use shard::open_shard;
use table::{Part, Scope};

/// For estimates only: a list's usual work, as a multiple of its first rule's.
const USUAL_RULES: f64 = 4.0;

/// A miner whose rules predict from the statistic `S`.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(transparent, bound = "")]
#[schemars(bound = "")]
pub struct RuleLearner<S>(RuleSettings, #[serde(skip)] PhantomData<S>);

#[derive(Serialize, Deserialize)]
pub struct State {
    seed: Seed,
    size: Size,
    /// The list so far, and the learning rows that it leaves.
    scope: Scope,
    left: u32,

    /// How many rules in a row the validation stop has refused.
    dropped: u32,
    stage: Stage,
    /// The trace of each search for a rule that has ended.
    searches: Vec<Vec<TracePoint>>,
    /// Of those searches.
    evaluations: u64,
}

#[derive(Serialize, Deserialize)]
enum Stage {
    Survey,
    Search(Vec<Candidate>, Search<Pheromone, Draft>),
    Trial(Vec<Candidate>, Draft),
    Ended,
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Surveyed(Vec<Candidate>),
    Ant(Report<Draft>),
    /// Whether the rule lowers the error on the validation rows.
    Tried(bool),
}

impl<S> RuleLearner<S> {
    pub fn new(settings: RuleSettings) -> Self {
        Self(settings, PhantomData)
    }

    fn rule_seconds(&self, size: &Size, rows: usize) -> f64 {
        let usual = f64::from(self.0.ants * self.0.colonies) * f64::from(self.0.iterations.min(30));
        let ants = self.0.evaluations.map_or(usual, |budget| f64::from(budget) / USUAL_RULES);
        (size.attributes as f64 + 2.0 * ants) * sweep_seconds(size, rows)
    }

    fn next_rule(&self, state: &State) -> Stage {
        let is_full = state.scope.rules.len() as u32 + 1 == self.0.max_rules;
        if is_full || state.left <= self.0.uncovered { Stage::Ended } else { Stage::Survey }
    }

    /// What the next search may spend, if there is a budget.
    fn share(&self, state: &State) -> Option<u32> {
        self.0.evaluations.map(|budget| next_share(budget, state.evaluations, state.searches.len()))
    }

    fn search(&self, state: &State, candidates: Vec<Candidate>) -> Stage {
        if self.share(state) == Some(0) {
            return Stage::Ended;
        }
        let RuleSettings { ants, iterations, convergence, converge_on, colonies, exchange_every, .. } = self.0;
        let schedule =
            Schedule { converge_on, colonies, exchange_every, ..Schedule::new(ants, iterations, convergence) }
                .spending(self.share(state));
        let search = Search::new(&NextRule { settings: &self.0, vertices: candidates.len() }, schedule);
        Stage::Search(candidates, search)
    }

    fn adopt(&self, state: &mut State, rule: Draft) -> Stage {
        (state.left, state.dropped) = (state.left.saturating_sub(rule.rows), 0);
        state.scope.rules.push(rule.terms);
        self.next_rule(state)
    }
}

fn survey<S: Consequent>(
    settings: &RuleSettings,
    counter: &Counter<S>,
    state: &State,
    vertices: &[Vertex],
) -> Result<Answer, Invalid> {
    let all = counter.all(&state.scope)?;
    let requests = Vec::from_iter(vertices.iter().map(|&vertex| Request { path: &[], counts: &*all, vertex }));
    let children = counter.extend(&state.scope, &requests)?.into_iter().zip(vertices);
    let children = Vec::from_iter(children.filter_map(|(child, &vertex)| Some((child?, vertex))));
    let counts = Vec::from_iter(children.iter().map(|(child, _)| &child.counts));
    let values = all
        .heuristics(&counter.target, settings, state.size.target.has_one_class(), &counts)
        .unwrap_or_else(|| counts.iter().map(|own| own.spread(&counter.target).per_row()).collect());
    let candidates =
        children.iter().zip(values).map(|(&(ref child, vertex), value)| Candidate { vertex, term: child.term, value });
    Ok(Answer::Surveyed(candidates.collect()))
}

/// Whether the validation rows not yet covered are predicted better by a rule and a default than by a default alone.
fn lowers_error<S: Consequent>(counter: &Counter<S>, scope: &Scope, rule: &[Term]) -> Result<bool, Invalid> {
    let [learnt, learnt_in] = counter.count(scope, [&[], rule])?;
    let [seen, seen_in] = counter.count(&Scope { part: Part::Validation, ..scope.clone() }, [&[], rule])?;
    let error = |learnt: &S, seen: &S| learnt.error_on(seen, &counter.target);
    let with_rule = error(&learnt_in, &seen_in) + error(&learnt.without(&learnt_in), &seen.without(&seen_in));
    Ok(with_rule < error(&learnt, &seen))
}

fn execute<S: Consequent>(work: &Work<'_, RuleLearner<S>>) -> Result<Vec<Answer>, Invalid> {
    let Work { learner: RuleLearner(settings, _), data: RuleData { counter, vertices, .. }, state, tasks, .. } = work;
    match &state.stage {
        Stage::Survey => tasks.clone().map(|task| survey(settings, counter, state, &vertices[task as usize])).collect(),
        Stage::Search(candidates, search) => {
            let seed = state.seed.child(Purpose::Rule, state.searches.len() as u32);
            let places = tasks.clone().map(|task| search.ant(task)).collect::<Result<Vec<_>, _>>()?;
            let starts = places.iter().map(|&(colony, ant)| {
                (&colony.pheromone, search.seed(seed.child(Purpose::Colony, colony.number), ant).stream())
            });
            let has_one_class = state.size.target.has_one_class();
            let construction = Construction { settings, counter, scope: &state.scope, candidates, has_one_class };
            let mut ants = construction.build(starts)?.into_iter();
            let (problem, policy) = (NextRule { settings, vertices: candidates.len() }, settings.policy());
            let colonies = places.chunk_by(|a, b| a.0.number == b.0.number);
            let reports = colonies.flat_map(|own| reports(&problem, &policy, ants.by_ref().take(own.len()).collect()));
            Ok(reports.map(Answer::Ant).collect())
        }
        Stage::Trial(_, rule) => Ok(vec![Answer::Tried(lowers_error(counter, &state.scope, &rule.terms)?)]),
        Stage::Ended => Ok(Vec::new()),
    }
}

impl<S: Consequent> Learner for RuleLearner<S> {
    type Data = RuleData<S>;
    type State = State;
    type Answer = Answer;
    type Model = RuleList;

    const STREAMS_ROWS: bool = true;

    fn check(&self) -> Result<(), SettingError> {
        match self.0 {
            RuleSettings { shards: 1.., bins: 0, .. } => {
                Err(SettingError::new("shards", "`shards` needs `bins`, such as bins = 64"))
            }
            RuleSettings { bins: 1, .. } => {
                Err(SettingError::new("bins", "one bin leaves nothing to cut; `bins` is 0, or 2 and more"))
            }
            _ => self.0.bounds().fault().map_or(Ok(()), |why| Err(SettingError::new("max_pheromone", why))),
        }
    }

    fn needs(&self, setting: &str, size: &Size) -> Option<&'static str> {
        let RuleSettings { colonies, quality, alpha, validation_stop, .. } = self.0;
        let has_formula = self.0.quality_formula.is_some();
        let uses_coverage =
            self.0.deposits_by_klosgen() || !has_formula && matches!(quality, Quality::Klosgen | Quality::Distance);
        match setting {
            "quality" if has_formula => Some("`quality_formula` to be left out"),
            "depositor" | "deposit_formula" | "evaporation" | "min_pheromone" | "max_pheromone" if alpha == 0.0 => {
                Some("`alpha` above 0")
            }
            "iterations" | "convergence" | "converge_on" if self.0.evaluations.is_some() => {
                Some("`evaluations` to be \"none\"")
            }
            "heuristic_formula" if self.0.beta == 0.0 => Some("`beta` above 0"),
            "level_weight" => level_weight_needs(size),
            "exchange_every" if colonies == 1 => Some("more than one of `colonies`"),
            "coverage_power" if !uses_coverage => {
                Some("`quality` to be klosgen or distance, or `update` to be intensive")
            }
            "validation" | "patience" if !validation_stop => Some("`validation_stop`"),
            _ => None,
        }
    }

    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        let is_flat = self.0.impurity == Impurity::Entropy || self.0.quality == Quality::SensitivitySpecificity;
        let why = "the entropy and sensitivity-specificity need one class a row";
        ensure(!is_flat || size.target.has_one_class(), why)?;
        Ok(Estimate::new(USUAL_RULES * self.rule_seconds(size, size.rows)))
    }

    fn shards(&self) -> u32 {
        self.0.shards
    }

    fn open_shard(bytes: &[u8]) -> Result<Box<dyn Shard>, Invalid> {
        open_shard::<S>(bytes)
    }

    fn prepare(&self, training: TrainingSet) -> Result<Self::Data, Invalid> {
        RuleData::new(&self.0, training)
    }

    fn start(&self, data: &Self::Data, seed: Seed) -> State {
        let scope = Scope { part: Part::Learning, rules: Vec::new() };
        let (size, left) = (data.size, data.learning_rows);
        let state =
            State { seed, size, scope, left, dropped: 0, stage: Stage::Ended, searches: Vec::new(), evaluations: 0 };
        State { stage: self.next_rule(&state), ..state }
    }

    fn phase(&self, state: &State) -> Option<Phase> {
        let (size, left) = (&state.size, state.left as usize);
        let (tasks, sweeps) = match &state.stage {
            Stage::Survey => (size.attributes.div_ceil(SURVEYED) as u32, SURVEYED as f64),
            Stage::Search(_, search) => (search.tasks(), 2.0),
            Stage::Trial(..) => (1, 1.0),
            Stage::Ended => return None,
        };
        let seconds = f64::from(tasks) * sweeps * sweep_seconds(size, left);
        Some(Phase::new(tasks).with_seconds(seconds, USUAL_RULES * self.rule_seconds(size, left)))
    }

    fn task(&self, data: &Self::Data, state: &State, task: u32) -> Result<Answer, Invalid> {
        Work::one(self, data, state, task)
    }

    /// Ants that are built together share their questions to the rows.
    fn tasks(work: &[Work<'_, Self>]) -> Vec<Result<Vec<Answer>, Invalid>> {
        work.iter().map(execute).collect()
    }

    fn merge(&self, state: &mut State, answers: Vec<Answer>) -> Result<(), Invalid> {
        let (mut surveyed, mut ants, mut lowers) = (Vec::new(), Vec::new(), None);
        for answer in answers {
            match answer {
                Answer::Surveyed(candidates) => surveyed.extend(candidates),
                Answer::Ant(report) => ants.push(report),
                Answer::Tried(verdict) => lowers = Some(verdict),
            }
        }
        state.stage = match (std::mem::replace(&mut state.stage, Stage::Ended), lowers) {
            (Stage::Survey, None) if surveyed.is_empty() => Stage::Ended,
            (Stage::Survey, None) => {
                if self.0.heuristic_formula.is_some() {
                    scale_to_one(surveyed.iter_mut().map(|candidate| &mut candidate.value));
                } else {
                    set_heuristic(&mut surveyed, (self.0.impurity == Impurity::Entropy).then_some(state.size.classes));
                }
                self.search(state, surveyed)
            }
            (Stage::Search(candidates, mut search), None) => {
                let mut rules = ants.iter().filter_map(|report| report.solution.as_ref());
                ensure(rules.all(|rule| rule.is_on(candidates.len())), "an ant's rule is not on the graph")?;
                search.merge(&NextRule { settings: &self.0, vertices: candidates.len() }, &self.0.policy(), ants)?;
                if search.tasks() > 0 {
                    Stage::Search(candidates, search)
                } else {
                    state.searches.push(search.trace().to_vec());
                    state.evaluations += search.evaluations();
                    match search.best().map(|best| best.solution.clone()).filter(|rule| rule.rows > 0) {
                        Some(rule) if self.0.validation_stop => Stage::Trial(candidates, rule),
                        Some(rule) => self.adopt(state, rule),
                        None => Stage::Ended,
                    }
                }
            }
            (Stage::Trial(_, rule), Some(true)) => self.adopt(state, rule),
            (Stage::Trial(candidates, _), Some(false)) => {
                state.dropped += 1;
                if state.dropped < self.0.patience { self.search(state, candidates) } else { Stage::Ended }
            }
            _ => return Err(Invalid("the answers are not those of this phase".into())),
        };
        Ok(())
    }

    /// Counts each rule's predictions on all training rows, those held out included.
    fn finish(&self, data: &Self::Data, state: State) -> Result<Fitted<Self::Model>, Invalid> {
        let mut scope = Scope { part: Part::All, rules: Vec::new() };
        let ([prior], mut rules) = (data.counter.count(&scope, [&[]])?, Vec::new());
        for terms in state.scope.rules.into_iter().chain([Vec::new()]) {
            let [counts] = data.counter.count(&scope, [&terms])?;
            let conditions = terms.iter().map(|&term| term.condition(&data.bins[term.attribute as usize])).collect();
            rules.push(ListRule { conditions, coverage: counts.coverage(&data.counter.target) });
            scope.rules.push(terms);
        }
        let list = RuleList { rules, prior: prior.coverage(&data.counter.target), smoothing: self.0.smoothing };
        let first_search = state.searches.first().map_or(0, Vec::len);
        Ok(Fitted::new(list)
            .with_trace(state.searches.concat())
            .with_first_search(first_search)
            .with_evaluations(state.evaluations))
    }
}
