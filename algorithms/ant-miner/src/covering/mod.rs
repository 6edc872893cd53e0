//! Sequential covering: a colony finds one rule, its rows are taken away, and a new colony starts on the rest.
//!
//! Each rule takes a phase to survey the terms, one for each iteration, and with the validation stop, one to try it.

mod construction;
mod data;
mod deposit;
mod roulette;
pub(crate) mod settings;

use eciton_colony::{Islands, Purpose, Report, Schedule, Seed, TracePoint, guess_first_search, reports};
use eciton_data::Size;
use eciton_learn::{Estimate, Fitted, Invalid, Learner, Phase, SettingError, Shard, TrainingSet, Work, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::counting::{Counter, Counts, Impurity, Part, Request, Scope, Term, Vertex, class_weight_needs, open_shard};
use crate::judge::{Quality, squared_error};
use crate::model::{List, Rule, RuleList, Stored};
use crate::pheromone::Pheromone;
use crate::trailing::if_present;
use construction::{Candidate, Draft, Site, set_heuristic};
use data::RuleData;
use settings::{RuleSettings, Update};

/// The attributes that one task of a survey covers. It bounds the counts that a sharded run holds at once.
const SURVEYED: usize = 8;
/// For estimates only: a list's usual work, as a multiple of its first rule's.
const USUAL_RULES: f64 = 4.0;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct RuleLearner(pub RuleSettings);

#[derive(Serialize, Deserialize)]
pub struct State {
    seed: Seed,
    size: Size,
    /// The list so far, and the learning rows that it leaves.
    scope: Scope,
    left: u32,
    /// The rules that have been searched for.
    attempts: u32,
    /// How many rules in a row the validation stop has refused.
    dropped: u32,
    stage: Stage,
    trace: Vec<TracePoint>,
    /// The iterations of the first search, once it has ended. It comes last, as older checkpoints end before it.
    #[serde(deserialize_with = "if_present")]
    first_search: Option<u32>,
}

#[derive(Serialize, Deserialize)]
enum Stage {
    Survey,
    Search(Vec<Candidate>, Islands<Pheromone, Draft>),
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

/// Estimated seconds to cut one attribute over some of the rows.
pub(crate) fn sweep_seconds(size: &Size, rows: usize) -> f64 {
    rows as f64 * (6e-9 + 5e-10 * size.labels as f64 / size.rows.max(1) as f64) + 1e-6
}

impl RuleLearner {
    fn rule_seconds(&self, size: &Size, rows: usize) -> f64 {
        let ants = f64::from(self.0.ants * self.0.colonies) * f64::from(self.0.iterations.min(30));
        (size.attributes as f64 + 2.0 * ants) * sweep_seconds(size, rows)
    }

    fn schedule(&self) -> Schedule {
        let RuleSettings { ants, iterations, convergence, converge_on, exchange_every, .. } = self.0;
        Schedule { ants, iterations, convergence, converge_on, exchange_every, depositor: self.0.depositor() }
    }

    fn next_rule(&self, state: &State) -> Stage {
        let is_full = state.scope.rules.len() as u32 + 1 == self.0.max_rules;
        if is_full || state.left <= self.0.uncovered { Stage::Ended } else { Stage::Survey }
    }

    fn search(&self, candidates: Vec<Candidate>) -> Stage {
        Stage::Search(candidates, Islands::new(self.0.colonies, Pheromone::default()))
    }

    fn adopt(&self, state: &mut State, rule: Draft) -> Stage {
        (state.left, state.dropped) = (state.left.saturating_sub(rule.rows), 0);
        state.scope.rules.push(rule.terms);
        self.next_rule(state)
    }

    fn iterate(
        &self,
        state: &mut State,
        vertices: usize,
        islands: &mut Islands<Pheromone, Draft>,
        ants: Vec<Report<Draft>>,
    ) -> Result<(), Invalid> {
        let inspect = |Draft { terms, walk, rows, klosgen }: &Draft| {
            let is_sound = terms.len() == walk.len() && terms.is_empty() == (*rows == 0) && klosgen.is_finite();
            let is_on_graph = is_sound && walk.iter().all(|&vertex| (vertex as usize) < vertices);
            ensure(is_on_graph, "an ant's rule is not on the graph").map(|()| fingerprint(terms))
        };
        let point = islands.merge(&self.schedule(), ants, inspect, |pheromone, turn| {
            let amount = match (&self.0.deposit_formula, self.0.update) {
                (Some(formula), _) => deposit::amount(formula, &turn),
                (None, Update::Plain) => turn.ant.quality,
                (None, Update::Intensive) => 2.0 * turn.ant.solution.klosgen,
            };
            let gain = (1.0 + amount) / turn.kept(self.0.evaporation);
            pheromone.deposit(&turn.ant.solution.walk, gain, self.0.bounds(), vertices);
        })?;
        state.trace.push(point);
        Ok(())
    }
}

/// The same for the same terms in any order.
fn fingerprint(terms: &[Term]) -> u64 {
    let hash = |term: &Term| {
        Seed::new(u64::from(term.low) << 32 | u64::from(term.high)).child(Purpose::Rule, term.attribute).stream().bits()
    };
    terms.iter().map(hash).fold(0, u64::wrapping_add)
}

fn survey(counter: &Counter, scope: &Scope, vertices: &[Vertex]) -> Result<Vec<Candidate>, Invalid> {
    let all = counter.all(scope)?;
    let requests: Vec<Request<'_>> =
        vertices.iter().map(|&vertex| Request { path: &[], counts: &all, vertex }).collect();
    let children = counter.extend(scope, &requests)?.into_iter().zip(vertices);
    let impurity = |counts: &Counts| counter.criterion.spread(counts).per_row();
    let candidates = children.filter_map(|(child, &vertex)| {
        child.map(|child| Candidate { vertex, term: child.term, value: impurity(&child.counts) })
    });
    Ok(candidates.collect())
}

/// Whether the validation rows not yet covered are predicted better by a rule and a default than by a default alone.
fn lowers_error(counter: &Counter, scope: &Scope, rule: &[Term]) -> Result<bool, Invalid> {
    let [learnt, learnt_in] = counter.count(scope, [&[], rule])?;
    let [seen, seen_in] = counter.count(&Scope { part: Part::Validation, ..scope.clone() }, [&[], rule])?;
    let error = |learnt: &Counts, seen: &Counts| squared_error(&counter.criterion, learnt, seen);
    let with_rule = error(&learnt_in, &seen_in) + error(&learnt.without(&learnt_in), &seen.without(&seen_in));
    Ok(with_rule < error(&learnt, &seen))
}

fn execute(work: &Work<'_, RuleLearner>) -> Result<Vec<Answer>, Invalid> {
    let Work { learner: RuleLearner(settings), data: RuleData { counter, vertices, .. }, state, tasks, .. } = work;
    match &state.stage {
        Stage::Survey => tasks
            .clone()
            .map(|task| survey(counter, &state.scope, &vertices[task as usize]).map(Answer::Surveyed))
            .collect(),
        Stage::Search(candidates, islands) => {
            let (awake, seed): (Vec<_>, _) =
                (islands.awake().collect(), state.seed.child(Purpose::Rule, state.attempts));
            let ant = |task: u32| {
                let (number, colony) = awake[(task / settings.ants) as usize];
                let seed = seed.child(Purpose::Colony, number).child(Purpose::Iteration, islands.iteration());
                (&colony.pheromone, seed.child(Purpose::Ant, task % settings.ants).stream())
            };
            let has_one_class = state.size.target.has_one_class();
            let site = Site { settings, counter, scope: &state.scope, candidates, has_one_class };
            let ants = tasks.clone().map(|task| task / settings.ants).zip(site.construct(tasks.clone().map(ant))?);
            Ok(reports(ants, settings.depositor()).into_iter().map(Answer::Ant).collect())
        }
        Stage::Trial(_, rule) => Ok(vec![Answer::Tried(lowers_error(counter, &state.scope, &rule.terms)?)]),
        Stage::Ended => Ok(Vec::new()),
    }
}

impl Learner for RuleLearner {
    type Data = RuleData;
    type State = State;
    type Answer = Answer;
    type Model = Stored<List>;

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
            "class_weight" => class_weight_needs(size),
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
        ensure(
            !is_flat || size.target.has_one_class(),
            "the entropy and sensitivity-specificity need one class a row",
        )?;
        Ok(Estimate::new(USUAL_RULES * self.rule_seconds(size, size.rows)))
    }

    fn shards(&self) -> u32 {
        self.0.shards
    }

    fn open_shard(bytes: &[u8]) -> Result<Box<dyn Shard>, Invalid> {
        open_shard(bytes)
    }

    fn prepare(&self, training: TrainingSet) -> Result<RuleData, Invalid> {
        RuleData::new(&self.0, training)
    }

    fn start(&self, data: &RuleData, seed: Seed) -> State {
        let scope = Scope { part: Part::Learning, rules: Vec::new() };
        let state = State {
            seed,
            size: data.size,
            scope,
            left: data.learning_rows,
            attempts: 0,
            dropped: 0,
            stage: Stage::Ended,
            trace: Vec::new(),
            first_search: None,
        };
        State { stage: self.next_rule(&state), ..state }
    }

    fn phase(&self, state: &State) -> Option<Phase> {
        let (size, left) = (&state.size, state.left as usize);
        let (tasks, sweeps) = match &state.stage {
            Stage::Survey => (size.attributes.div_ceil(SURVEYED) as u32, SURVEYED as f64),
            Stage::Search(_, islands) => (islands.tasks(&self.schedule()), 2.0),
            Stage::Trial(..) => (1, 1.0),
            Stage::Ended => return None,
        };
        let seconds = f64::from(tasks) * sweeps * sweep_seconds(size, left);
        Some(Phase::new(tasks).with_seconds(seconds, USUAL_RULES * self.rule_seconds(size, left)))
    }

    fn task(&self, data: &RuleData, state: &State, task: u32) -> Result<Answer, Invalid> {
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
                set_heuristic(&mut surveyed, (self.0.impurity == Impurity::Entropy).then_some(state.size.classes));
                self.search(surveyed)
            }
            (Stage::Search(candidates, mut islands), None) => {
                self.iterate(state, candidates.len(), &mut islands, ants)?;
                if islands.tasks(&self.schedule()) > 0 {
                    Stage::Search(candidates, islands)
                } else {
                    if state.attempts == 0 {
                        state.first_search = Some(state.trace.len() as u32);
                    }
                    state.attempts += 1;
                    match islands.best().map(|best| best.solution.clone()).filter(|rule| rule.rows > 0) {
                        Some(rule) if self.0.validation_stop => Stage::Trial(candidates, rule),
                        Some(rule) => self.adopt(state, rule),
                        None => Stage::Ended,
                    }
                }
            }
            (Stage::Trial(_, rule), Some(true)) => self.adopt(state, rule),
            (Stage::Trial(candidates, _), Some(false)) => {
                state.dropped += 1;
                if state.dropped < self.0.patience { self.search(candidates) } else { Stage::Ended }
            }
            _ => return Err(Invalid("the answers are not those of this phase".into())),
        };
        Ok(())
    }

    /// Counts each rule's predictions on all training rows, those held out included.
    fn finish(&self, data: &RuleData, state: State) -> Result<Fitted<Self::Model>, Invalid> {
        let mut scope = Scope { part: Part::All, rules: Vec::new() };
        let ([prior], mut rules) = (data.counter.count(&scope, [&[]])?, Vec::new());
        for terms in state.scope.rules.into_iter().chain([Vec::new()]) {
            let [counts] = data.counter.count(&scope, [&terms])?;
            let conditions = terms.iter().map(|&term| data.cuts.condition(term)).collect();
            let mean = data.counter.criterion.number.map(|fixed| fixed.number(counts.mean()));
            rules.push(Rule { conditions, counts, mean });
            scope.rules.push(terms);
        }
        let guess = || guess_first_search(&state.trace, Some(self.0.iterations as usize));
        let first_search = state.first_search.map_or_else(guess, |points| points as usize);
        let list = RuleList { rules, prior, smoothing: self.0.smoothing };
        Ok(Fitted::new(Stored { rules: List { list } }).with_trace(state.trace).with_first_search(first_search))
    }
}
