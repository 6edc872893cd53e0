//! The runs that need inner runs: tuning or a [search](super::search), the choice of a threshold, and a blend.
//!
//! Each case is a pure function. It is called again from its start whenever a round has finished.

use eciton_data::{Size, Target};
use eciton_learn::{Invalid, encode};
use eciton_stats::Metric;

use super::rounds::{Halt, InnerRun, Rounds, mean};
use super::search::search;
use crate::algorithm::{Algorithm, Tuning};
use crate::part::Gathered;
use crate::run::{InnerFold, Keep, Run};
use crate::tune::Choice;

/// A run with nothing left to wait for.
pub(super) struct Settled {
    pub run: Run,
    pub choice: Option<Choice>,
    /// The state that it starts from.
    pub state: Option<Vec<u8>>,
}

pub(super) fn settle(run: &Run, size: &Size, rounds: &mut Rounds<'_>) -> Result<Settled, Halt> {
    let folds = run.algorithm.inner_folds();
    let (mut run, choice) = match run.algorithm.searching() {
        Some(searching) => (search(run, searching, size, rounds)?, None),
        None => choose_settings(run, size.target, rounds)?,
    };
    let has_goal = run.algorithm.threshold().is_some_and(|wanted| wanted.goal().is_some());
    if let Some(folds) = folds.filter(|_| has_goal && run.inner.is_none()) {
        run.threshold = Some(choose_threshold(&run, folds, rounds)?);
    }
    Ok(Settled { state: gather_parts(&run, size, rounds)?, run, choice })
}

/// An algorithm on each of some folds of a run's training rows. `with` starts the role of each.
fn on_inner_folds(run: &Run, algorithm: &Algorithm, folds: u32, metric: Option<&Metric>, with: &str) -> Vec<InnerRun> {
    let on_fold = |fold| {
        let (algorithm, inner, metric) =
            (algorithm.clone(), Some(InnerFold { fold, folds, may_repeat: false }), metric.cloned());
        InnerRun {
            run: Run { algorithm, inner, metric, keep: Keep::default(), findings: None, ..run.clone() },
            role: format!("{with}on inner fold {fold}"),
        }
    };
    (0..folds).map(on_fold).collect()
}

/// Nested cross-validation. The run goes on with the best candidate, as if its settings had been given. Ties go to the first.
fn choose_settings(run: &Run, target: Target, rounds: &mut Rounds<'_>) -> Result<(Run, Option<Choice>), Halt> {
    let Some(Tuning { tune, candidates, .. }) = run.algorithm.tuning() else { return Ok((run.clone(), None)) };
    let metric = tune.metric(target);
    let of_candidate = |(number, candidate)| {
        on_inner_folds(run, candidate, tune.inner_folds, Some(&metric), &format!("with {} ", tune.describe(number)))
    };
    let finished = rounds.of(candidates.iter().enumerate().flat_map(of_candidate))?;
    let Some(scores) =
        finished.chunks(tune.inner_folds as usize).map(|own| mean(&metric, own)).collect::<Option<Vec<_>>>()
    else {
        return Err(run.algorithm.lacks_score("a candidate", &metric).into());
    };
    let is_better = |a: f64, b: f64| if metric.higher_is_better() { a > b } else { a < b };
    let chosen =
        (0..scores.len()).fold(0, |best, next| if is_better(scores[next], scores[best]) { next } else { best });
    Ok((Run { algorithm: candidates[chosen].clone(), ..run.clone() }, Some(Choice { chosen, scores })))
}

/// The mean of the best threshold of each inner fold, to three digits. After tuning, those runs have finished already.
fn choose_threshold(run: &Run, folds: u32, rounds: &mut Rounds<'_>) -> Result<f64, Halt> {
    let finished = rounds.of(on_inner_folds(run, &run.algorithm, folds, None, "").into_iter())?;
    let too_few = "there are too few positive rows, or groups with one, to choose a threshold by; set a number";
    let least = mean(&Metric::THRESHOLD, finished).and_then(|least| format!("{least:.2e}").parse().ok());
    least.ok_or_else(|| Halt::Fails(Invalid(too_few.into())))
}

/// Each part of a blend is the run that it would be alone. One that holds no rows out is also run on inner folds. The blend
/// starts from what all those have learnt.
fn gather_parts(run: &Run, size: &Size, rounds: &mut Rounds<'_>) -> Result<Option<Vec<u8>>, Halt> {
    if !run.algorithm.is_blend() {
        return Ok(None);
    }
    let (size, keep) = (&run.training_size(*size), Keep { part: true, ..Keep::default() });
    let folds = |part: &Algorithm| [None].into_iter().chain((0..part.folds_as_part(size)).map(Some));
    let all = Vec::from_iter(
        run.algorithm.parts(size).flat_map(|(place, part)| folds(part).map(move |fold| (place, part, fold))),
    );
    let finished = rounds.of(all.iter().map(|&(_, part, for_weights)| InnerRun {
        run: Run {
            algorithm: part.clone(),
            for_weights,
            threshold: None,
            findings: None,
            metric: None,
            keep,
            ..run.clone()
        },
        role: part.as_part(),
    }))?;
    let gathered = all
        .iter()
        .zip(finished)
        .map(|(&(place, ..), own)| Gathered { place, bytes: own.part.as_deref().unwrap_or_default() });
    encode(&Vec::from_iter(gathered)).map(Some).map_err(Halt::Fails)
}
