//! The case of a search: rounds of inner runs for each iteration of its colony, and then a choice among the best ants.

use std::sync::Arc;

use eciton_colony::Purpose;
use eciton_data::Size;
use eciton_learn::Invalid;
use itertools::Itertools;

use super::rounds::{FinishedRun, Halt, InnerRun, Rounds, mean};
use crate::run::{InnerFold, Keep, Run};
use crate::search::{Colony, Searching};

/// Each of some ants with its inner runs.
type Scored<'a> = Vec<(usize, &'a [Arc<FinishedRun>])>;

struct Judge<'a, 'b> {
    run: &'a Run,
    colony: Colony<'a>,
    rounds: &'a mut Rounds<'b>,
}

impl<'b> Judge<'_, 'b> {
    fn on_folds(&mut self, ants: &[usize], folds: &[u32], leads: bool) -> Result<Scored<'b>, Halt> {
        let Self { run, colony, rounds } = self;
        if ants.is_empty() {
            return Ok(Vec::new());
        }
        let inner = |(ant, fold): (usize, u32)| InnerRun {
            run: Run {
                algorithm: colony.ants[ant].algorithm.clone().at_site_of(&run.algorithm),
                inner: Some(InnerFold { fold, folds: colony.plan.folds, may_repeat: true }),
                metric: Some(colony.plan.metric.clone()),
                keep: Keep { leads, ..Keep::default() },
                ..Run::clone(run)
            },
            role: format!("{} on inner fold {fold}", colony.describe(ant)),
        };
        let finished = rounds.of(ants.iter().flat_map(|&ant| folds.iter().map(move |&fold| (ant, fold))).map(inner))?;
        Ok(ants.iter().copied().zip(finished.chunks(folds.len())).collect())
    }

    fn score(&self, folds: &[Arc<FinishedRun>]) -> Option<f64> {
        mean(&self.colony.plan.metric, folds).map(|score| self.colony.turned(score))
    }

    /// Says whether there was one.
    fn iteration(&mut self) -> Result<bool, Halt> {
        let (ants, plan) = (Vec::from_iter(self.colony.iterate()?), self.colony.plan);
        let mut first = self.on_folds(&ants, plan.stages().0, plan.constructs)?;
        // If the first folds lack the metric, as one with a single class lacks `roc_auc`, all ants go on.
        first.retain(|&(ant, folds)| self.colony.goes_on(ant, self.score(folds).unwrap_or_default()));
        let others = self.on_folds(&Vec::from_iter(first.iter().map(|own| own.0)), plan.stages().1, plan.constructs)?;
        for ((ant, first), (_, others)) in first.into_iter().zip(others) {
            let all = [first, others].concat();
            let score = self.score(&all).ok_or_else(|| self.run.algorithm.lacks_score("an ant", &plan.metric))?;
            self.colony.finish(ant, score, &Vec::from_iter(all.iter().filter_map(|fold| fold.leads.as_deref())));
        }
        self.colony.merge()?;
        Ok(!ants.is_empty())
    }

    /// The best of many scores owes much to how the rows fell into folds. So the best ants are scored on other folds, beside
    /// the first, which has the defaults and wins a tie. Gives the chosen ant, and those scores.
    fn choose(&mut self) -> Result<(usize, Vec<(usize, f64)>), Halt> {
        let (finalists, plan, consensus) = (self.colony.finalists(), self.colony.plan, self.colony.consensus);
        let ants = [0].iter().chain(&consensus).chain(&finalists).copied().unique().collect_vec();
        let folds = Vec::from_iter(plan.used_folds.iter().map(|fold| plan.folds + fold));
        let scored = self.on_folds(if ants.len() > 1 { &ants } else { &[] }, &folds, false)?;
        let best = |is_able: &dyn Fn(usize, &[Arc<FinishedRun>]) -> bool| {
            let able = scored.iter().filter(|(ant, folds)| is_able(*ant, folds));
            able.filter_map(|own| Some((own, self.score(own.1)?))).min_by(|a, b| b.1.total_cmp(&a.1)).map(|best| best.0)
        };
        // Among many sets of attributes, the best fits the rows themselves, whatever their folds. So it must win each.
        let safe = consensus.and_then(|consensus| best(&|ant, _| ant == 0 || ant == consensus));
        let wins = |(own, other): (&[_], &[_])| self.score(own) > self.score(other);
        let chosen =
            best(&|ant, own| safe.is_none_or(|safe| ant == safe.0 || own.chunks(1).zip(safe.1.chunks(1)).all(wins)));
        let scores = scored.iter().filter_map(|&(ant, folds)| Some((ant, self.score(folds)?))).collect();
        Ok((chosen.map_or(finalists[0], |best| best.0), scores))
    }
}

/// The run goes on as if the settings and columns of the chosen ant had been given. That of `auto` goes on as a blend of
/// all finalists.
pub(super) fn search(run: &Run, searching: &Searching, size: &Size, rounds: &mut Rounds<'_>) -> Result<Run, Halt> {
    let size = &run.training_size(*size);
    let plan = searching.plan(size)?;
    let colony = Colony::new(searching, &plan, size, run.streams().child(Purpose::Tuning, 3));
    let mut judge = Judge { run, colony, rounds };
    while judge.iteration()? {
        judge.rounds.evaluations = judge.colony.ants.len() as u32;
    }
    let (chosen, second_scores, algorithm) = if searching.is_auto() {
        let chosen = judge.colony.finalists();
        let parts = chosen.iter().map(|&ant| judge.colony.chosen(ant)).collect::<Result<Vec<_>, Invalid>>()?;
        (chosen, Vec::new(), run.algorithm.blending(parts, size))
    } else {
        let (chosen, second_scores) = judge.choose()?;
        (vec![chosen], second_scores, judge.colony.chosen(chosen)?)
    };
    let findings = Some(judge.colony.findings(&chosen, &second_scores).into());
    Ok(Run { algorithm: algorithm.at_site_of(&run.algorithm), findings, ..run.clone() })
}
