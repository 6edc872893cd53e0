//! What workers send back: checked first, and only then believed.

use eciton_colony::{Invalid, Phase, contain, ensure};
use eciton_proto::answer::Result as Reply;
use eciton_proto::{Answer, Strided, strided};
use eciton_study::Outcome;

use super::Driver;
use crate::scheduler::{Job, RunId, Time, WorkerId};

/// What has become of one run.
enum Step {
    Paused(Vec<u8>, Option<Phase>),
    Done(Outcome),
    Failed(String),
}

enum Checked {
    /// For each run of the stride, its share of the time and its step.
    Stride(Vec<(f64, Step)>),
    Part(Vec<u8>),
}

impl Driver {
    pub(super) fn answer(&mut self, worker: WorkerId, answer: Answer, now: Time) {
        let Answer { lease, cpu_seconds, result } = answer;
        let Some(job) = self.scheduler.job(worker, lease).cloned() else {
            return tracing::debug!(lease, worker, "late answer ignored");
        };
        let seconds = self.issued.remove(&lease).map_or(0.0, |issued| (now - issued).as_secs_f64());
        let checked = ensure((0.0..1e9).contains(&cpu_seconds), "the CPU time is not a time")
            .and_then(|()| self.check(&job, result));
        let checked = match checked {
            Ok(checked) => checked,
            Err(Invalid(cause)) => {
                tracing::warn!(lease, cause, "lease not computed");
                job.runs()
                    .iter()
                    .for_each(|&run| self.runs[run].iter_mut().for_each(|entry| entry.error = Some(cause.clone())));
                return self.scheduler.reject(worker, lease);
            }
        };
        self.scheduler.answer(worker, lease, now);
        self.status.leases_answered += 1;
        let grain = match job {
            Job::Stride { .. } => 0,
            Job::Ants { .. } => 1,
            Job::Shard { .. } => 2,
        };
        for &run in job.runs() {
            if let (Some(entry), Some(peer)) = (&mut self.runs[run], self.peers.get(&worker)) {
                entry.cost.count(grain, &peer.hello);
                entry.error = None;
            }
        }
        match (checked, job) {
            (Checked::Stride(steps), job) => {
                for (&run, (share, step)) in job.runs().iter().zip(steps) {
                    self.charge(run, share * cpu_seconds, share * seconds);
                    self.step(run, step);
                }
            }
            (Checked::Part(part), Job::Shard { run, shard, .. }) => {
                self.charge(run, cpu_seconds, seconds);
                self.conducting.collect(run, shard, part);
            }
            (Checked::Part(part), Job::Ants { run, tasks }) => {
                self.charge(run, cpu_seconds, seconds);
                self.gather(run, tasks, part);
            }
            (Checked::Part(_), Job::Stride { .. }) => unreachable!("the check refuses it"),
        }
    }

    fn check(&self, job: &Job, reply: Option<Reply>) -> Result<Checked, Invalid> {
        match (job, reply) {
            (Job::Stride { runs, .. }, Some(Reply::Strides(strides))) if strides.runs.len() == runs.len() => {
                ensure(
                    strides.runs.iter().all(|run| (1e-300..1e300).contains(&run.effort)),
                    "an effort is not a positive number",
                )?;
                let total: f64 = strides.runs.iter().map(|run| run.effort).sum();
                let step = |(&run, strided): (&RunId, Strided)| {
                    Ok((strided.effort / total, self.check_step(run, strided.progress)?))
                };
                runs.iter().zip(strides.runs).map(step).collect::<Result<_, _>>().map(Checked::Stride)
            }
            (Job::Ants { .. } | Job::Shard { .. }, Some(Reply::Part(part))) => Ok(Checked::Part(part)),
            (_, Some(Reply::Error(cause))) => Err(Invalid(cause)),
            _ => Err(Invalid("a worker's answer does not fit its lease".into())),
        }
    }

    fn check_step(&self, id: RunId, progress: Option<strided::Progress>) -> Result<Step, Invalid> {
        match (self.runs[id].as_ref().map(|entry| &entry.run), progress) {
            (Some(run), Some(strided::Progress::State(state))) => {
                contain(|| run.algorithm.phase(&state)).map(|phase| Step::Paused(state, phase))
            }
            (Some(run), Some(strided::Progress::Outcome(bytes))) => Outcome::from_bytes(&bytes, run).map(Step::Done),
            (_, Some(strided::Progress::Failure(cause))) => Ok(Step::Failed(cause)),
            _ => Err(Invalid("a worker's answer says nothing of a run".into())),
        }
    }

    fn step(&mut self, run: RunId, step: Step) {
        match step {
            Step::Paused(state, phase) => self.pause(run, state, phase),
            Step::Done(outcome) => self.complete(run, outcome),
            Step::Failed(cause) => self.fail(run, cause),
        }
    }

    /// With the last of a phase's ants, updates the pheromone and the best-so-far.
    fn gather(&mut self, id: RunId, tasks: std::ops::Range<u32>, part: Vec<u8>) {
        let Some(entry) = &mut self.runs[id] else { return };
        entry.parts.insert(tasks.start, (tasks.len(), part));
        if entry
            .phase
            .is_some_and(|phase| entry.parts.values().map(|part| part.0).sum::<usize>() < phase.tasks as usize)
        {
            return;
        }
        let parts: Vec<Vec<u8>> = std::mem::take(&mut entry.parts).into_values().map(|part| part.1).collect();
        let merged = contain(|| {
            let state = entry.run.algorithm.merge(entry.state.as_deref().unwrap_or_default(), &parts)?;
            entry.run.algorithm.phase(&state).map(|phase| Step::Paused(state, phase))
        });
        self.step(id, merged.unwrap_or_else(|Invalid(cause)| Step::Failed(cause)));
    }
}
