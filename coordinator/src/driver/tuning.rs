//! Tuned runs. Each waits for the scores of its inner runs, and then starts with the best candidate.

use eciton_data::Size;
use eciton_learn::Invalid;
use eciton_runs::{Choice, InnerScore, Outcome};
use eciton_stats::Metric;

use super::Driver;
use super::admission::Admission;
use super::runs::Entry;
use crate::scheduler::RunId;
use crate::store::StoreError;
use crate::{Data, RunRequest};

pub(super) struct Tuned {
    size: Size,
    metric: Metric,
    /// Of each inner run.
    scores: Vec<InnerScore>,
    /// The inner runs that the store lacked, and how many have yet to finish.
    inner: Vec<RunId>,
    awaited: usize,
    /// What the others have taken.
    pub cpu_seconds: f64,
    pub choice: Option<Choice>,
}

/// A tuned run that waits for an inner run, and the place of that among its inner runs. Tuned runs with a candidate in
/// common wait for the same ones.
pub(super) type Waiter = (RunId, usize);

impl Driver {
    pub(super) fn open_inner_runs(
        &mut self,
        id: RunId,
        data: Data,
        admission: &mut Admission,
    ) -> Result<(), StoreError> {
        let entry = self.runs[id].as_mut().expect("it was just opened");
        let (run, label, size) = (entry.run.clone(), entry.label.clone(), data.size);
        let tune = &run.algorithm.tuning().expect("it is tuned").tune;
        let (metric, awaited) = (tune.metric(size.target), tune.inner_runs());
        let scores = vec![InnerScore::default(); awaited];
        entry.tuned = Some(
            Tuned { size, metric: metric.clone(), scores, inner: Vec::new(), awaited, cpu_seconds: 0.0, choice: None }
                .into(),
        );
        let (mut finished, mut opened) = (Vec::new(), Vec::new());
        for (place, inner) in run.inner_runs().enumerate() {
            let key = inner.key();
            if admission.stored.contains_key(&key) {
                finished.push((place, key));
                continue;
            }
            let inner = match admission.admitted.get(&key) {
                Some(&inner) => inner,
                None => self.open(RunRequest::new(inner, data.clone(), label.clone()), key, admission)?,
            };
            self.runs[inner].as_mut().expect("its estimate was checked with this run's").waiters.push((id, place));
            opened.push(inner);
        }
        self.runs[id].as_mut().and_then(|entry| entry.tuned.as_mut()).expect("it waits").inner = opened;
        let stored = self.store.scores(&Vec::from_iter(finished.iter().map(|(_, key)| &**key)), &metric)?;
        for ((place, _), (score, cpu_seconds)) in finished.into_iter().zip(stored) {
            self.hear_score((id, place), |_| score, cpu_seconds);
        }
        Ok(())
    }

    pub(super) fn inner_run_finished(&mut self, waiters: &[Waiter], outcome: &Outcome, cpu_seconds: f64) {
        waiters
            .iter()
            .for_each(|&waiter| self.hear_score(waiter, |metric| InnerScore::of(outcome, metric), cpu_seconds));
    }

    /// A choice among the other candidates would depend on what happened to fail, so the tuned run fails too.
    pub(super) fn inner_run_failed(&mut self, waiters: &[Waiter], cause: &str) {
        for &(id, place) in waiters {
            if let Some(tuning) = self.runs[id].as_ref().and_then(|entry| entry.run.algorithm.tuning()) {
                self.fail(id, tuning.failure(place, cause));
            }
        }
    }

    /// Drops those of a failed run's inner runs that no other run waits for, and no worker has.
    pub(super) fn abandon_inner_runs(&mut self, tuned: &Tuned) {
        for &id in &tuned.inner {
            let is_unwanted = |entry: &Entry| entry.waiters.iter().all(|&(waiter, _)| self.runs[waiter].is_none());
            if self.runs[id].as_deref().is_some_and(is_unwanted) && self.scheduler.recall(id) {
                self.checkpoint(id);
                self.give_up(id);
            }
        }
    }

    fn hear_score(&mut self, (id, place): Waiter, score: impl Fn(&Metric) -> InnerScore, cpu_seconds: f64) {
        let Some(entry) = &mut self.runs[id] else { return };
        let tuned = entry.tuned.as_mut().expect("only a tuned run waits");
        tuned.scores[place] = score(&tuned.metric);
        (tuned.awaited, tuned.cpu_seconds) = (tuned.awaited - 1, tuned.cpu_seconds + cpu_seconds);
        if tuned.awaited > 0 {
            return;
        }
        let size = tuned.size;
        match entry.run.choose(&std::mem::take(&mut tuned.scores), size.target) {
            Ok((run, choice)) => {
                (entry.run, tuned.choice) = (run, choice);
                self.start(id, &size);
            }
            Err(Invalid(cause)) => self.fail(id, cause),
        }
    }

    /// How many runs have yet to choose.
    #[cfg(test)]
    pub(super) fn undecided(&self) -> usize {
        self.runs.iter().flatten().filter(|entry| entry.run.algorithm.tuning().is_some()).count()
    }
}
