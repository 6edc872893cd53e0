//! Simulated workers, and the ways in which faulty ones spoil their answers.

use std::collections::BTreeSet;

use eciton_colony::Stream;
use eciton_proto::answer::Result as Reply;
use eciton_proto::lease::Grain;
use eciton_proto::{Answer, Declined, Lease, ToWorker, advance};
use tokio::sync::mpsc::UnboundedReceiver;

use crate::scheduler::{LeaseId, Time};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Nature {
    Sound,
    /// Spoils every answer, at once.
    Broken,
    /// Spoils every other answer.
    Flaky,
    /// Dies at its first lease, and is started again.
    Crashing,
    /// Declines the runs that have this text in them: a kind or a setting.
    Lacking(&'static str),
}

pub struct Worker {
    pub nature: Nature,
    pub inbox: UnboundedReceiver<Result<ToWorker, tonic::Status>>,
    /// The leases that it believes it has.
    pub leases: BTreeSet<LeaseId>,
    pub frozen_until: Time,
}

/// The answer of a worker that lacks something, if the lease needs that.
pub fn declined(lease: &Lease, lacked: &str) -> Option<Reply> {
    let runs = match lease.grain.as_ref().unwrap() {
        Grain::Runs(leased) => Vec::from_iter(leased.runs.iter().map(|run| &run.run)),
        Grain::Ants(ants) => vec![&ants.run.as_ref().unwrap().run],
        Grain::Shard(_) => vec![&lease.shard_of],
    };
    let causes = Vec::from_iter(runs.iter().map(|run| if run.contains(lacked) { lacked } else { "" }.to_owned()));
    causes.iter().any(|cause| cause == lacked).then_some(Reply::Declined(Declined { causes }))
}

pub fn spoil(answer: &mut Answer, lease: &Lease, random: &mut Stream) {
    let cut = |bytes: &mut Vec<u8>| bytes.truncate(bytes.len() / 2);
    match (random.below(6), answer.result.as_mut().unwrap()) {
        (0, _) => answer.result = None,
        (1, _) => answer.cpu_seconds = -1.0,
        (2, Reply::Advances(advances)) => drop(advances.runs.pop()),
        (3, Reply::Advances(advances)) => advances.runs[0].progress = Some(advance::Progress::Failure("no".into())),
        (4, Reply::Advances(advances)) => match &mut advances.runs[0].progress {
            Some(advance::Progress::State(bytes) | advance::Progress::Outcome(bytes)) => cut(bytes),
            _ => unreachable!(),
        },
        (2, Reply::Part(part)) => cut(part),
        (3, Reply::Part(part)) => *part = vec![0],
        (4, Reply::Part(part)) => *part = unmergeable(lease).unwrap_or(vec![0xff; 3]),
        _ => answer.result = Some(Reply::Error("out of order".into())),
    }
}

/// Answers for networks that are well formed and as many as were asked for, but of which none has a network.
fn unmergeable(lease: &Lease) -> Option<Vec<u8>> {
    let Some(Grain::Ants(ants)) = &lease.grain else { return None };
    let (run, tasks) = (&ants.run.as_ref()?.run, (ants.end - ants.first) as usize);
    // Alone, so that it is sure to hold the best ant of some colony.
    (run.contains("mlp") || run.contains("ann-miner") && tasks == 6)
        .then(|| [vec![tasks as u8], vec![0; 9 * tasks]].concat())
}
