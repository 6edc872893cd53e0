//! What workers send back: checked first, and only then believed.

use eciton_learn::{Invalid, Phase, contain, ensure};
use eciton_proto::answer::Result as Reply;
use eciton_proto::{Advance, Answer, Declined, advance};
use eciton_runs::Outcome;

use super::Driver;
use super::peer::one_line;
use crate::scheduler::{Job, WorkerId};
use crate::scheduler::{LeaseId, RunId, Time};
use crate::store::Answers;

/// What has become of one run.
enum Step {
    Paused(Vec<u8>, Option<Phase>),
    Done(Box<Outcome>),
}

enum Checked {
    /// For each run of the lease, its effort and its step.
    Runs(Vec<(f64, Step)>),
    Part(Vec<u8>),
}

impl Driver {
    pub(super) fn answer(&mut self, worker: WorkerId, answer: Answer, now: Time) {
        let Answer { lease, cpu_seconds, result } = answer;
        let Some(job) = self.scheduler.job(worker, lease).cloned() else {
            return tracing::debug!(lease, worker, "late answer ignored");
        };
        let seconds = self.issued.remove(&lease).map_or(0.0, |issued| (now - issued).as_secs_f64());
        if let Some(Reply::Declined(Declined { causes })) = &result
            && causes.len() == job.runs().len()
            && causes.iter().any(|cause| !cause.is_empty())
        {
            return self.decline(worker, lease, &job, causes, now);
        }
        let checked = ensure((0.0..1e9).contains(&cpu_seconds), "the CPU time is not a time")
            .and_then(|()| contain(|| self.check(&job, result)));
        let checked = match checked {
            Ok(checked) => checked,
            Err(Invalid(cause)) if self.is_final(worker, &job, seconds, now) => return self.fail(job.runs()[0], cause),
            Err(Invalid(cause)) => return self.reject(worker, lease, &job, &cause, now),
        };
        self.scheduler.answer(worker, lease, now);
        self.status.leases_answered += 1;
        let grain = match job {
            Job::Runs { .. } => 0,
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
            (Checked::Runs(steps), job) => {
                let total: f64 = steps.iter().map(|step| step.0).sum();
                for (&run, (effort, step)) in job.runs().iter().zip(steps) {
                    self.charge(run, effort / total, cpu_seconds, seconds);
                    match step {
                        Step::Paused(state, phase) => self.pause(run, state, phase, effort),
                        Step::Done(outcome) => self.complete(run, *outcome),
                    }
                }
            }
            (Checked::Part(part), Job::Shard { run, shard, .. }) => {
                self.charge(run, 1.0, cpu_seconds, seconds);
                self.sharded.collect(run, shard, part);
            }
            (Checked::Part(part), Job::Ants { run, tasks }) => {
                self.charge(run, 1.0, cpu_seconds, seconds);
                self.gather(run, Answers { tasks, answers: part });
            }
            (Checked::Part(_), Job::Runs { .. }) => unreachable!("the check refuses it"),
        }
    }

    /// Whether an outside program's failure ends its run at once. It is tried again only where another worker may have
    /// what this one lacks, and never after it has run out of time.
    fn is_final(&self, worker: WorkerId, job: &Job, seconds: f64, now: Time) -> bool {
        let &[run] = job.runs() else { return false };
        self.runs[run].as_ref().and_then(|entry| entry.run.algorithm.program()).is_some_and(|program| {
            seconds >= program.timeout().as_secs_f64() || self.scheduler.is_last_hope(worker, run, now)
        })
    }

    /// Even a run's own failure may be its worker's fault, so it too is tried again.
    fn reject(&mut self, worker: WorkerId, lease: LeaseId, job: &Job, cause: &str, now: Time) {
        let cause = one_line(cause);
        for &run in job.runs() {
            self.runs[run].iter_mut().for_each(|entry| entry.error = Some(cause.clone()));
        }
        let was_aside = self.scheduler.is_set_aside(worker, now);
        self.scheduler.reject(worker, lease, now);
        let Some(peer) = self.peers.get_mut(&worker) else { return };
        if !was_aside && self.scheduler.is_set_aside(worker, now) {
            tracing::warn!(worker = peer.hello.name, cause, "worker set aside");
        } else {
            tracing::info!(worker = peer.hello.name, lease, cause, "lease not computed");
        }
        peer.fault = cause;
    }

    fn check(&self, job: &Job, reply: Option<Reply>) -> Result<Checked, Invalid> {
        match (job, reply) {
            (Job::Runs { runs, .. }, Some(Reply::Advances(advances))) if advances.runs.len() == runs.len() => {
                let are_positive = advances.runs.iter().all(|run| (1e-300..1e300).contains(&run.effort));
                ensure(are_positive, "an effort is not a positive number")?;
                let step =
                    |(&run, advance): (&RunId, Advance)| Ok((advance.effort, self.check_step(run, advance.progress)?));
                runs.iter().zip(advances.runs).map(step).collect::<Result<_, _>>().map(Checked::Runs)
            }
            (Job::Ants { run, tasks }, Some(Reply::Part(part))) => {
                let entry = self.runs[*run].as_ref().expect("a lease's run is open");
                entry.run.algorithm.check_answers(&part, tasks.len()).map(|()| Checked::Part(part))
            }
            (Job::Shard { run, .. }, Some(Reply::Part(part))) => {
                self.sharded.check(*run, &part).map(|()| Checked::Part(part))
            }
            (_, Some(Reply::Error(cause))) => Err(Invalid(cause)),
            _ => Err(Invalid("a worker's answer does not fit its lease".into())),
        }
    }

    fn check_step(&self, id: RunId, progress: Option<advance::Progress>) -> Result<Step, Invalid> {
        match (self.runs[id].as_ref().map(|entry| &entry.run), progress) {
            (Some(run), Some(advance::Progress::State(state))) => {
                run.algorithm.phase(&state).map(|phase| Step::Paused(state, phase))
            }
            (Some(run), Some(advance::Progress::Outcome(bytes))) => {
                Outcome::from_bytes(&bytes, run).map(|outcome| Step::Done(outcome.into()))
            }
            (_, Some(advance::Progress::Failure(cause))) => Err(Invalid(cause)),
            _ => Err(Invalid("a worker's answer says nothing of a run".into())),
        }
    }
}
