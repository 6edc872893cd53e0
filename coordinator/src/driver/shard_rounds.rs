//! The sharded runs that wait or are active, and the answers to their open questions.

use std::collections::{BTreeMap, VecDeque};
use std::sync::mpsc;

use eciton_data::Size;
use eciton_learn::{Check, Invalid};

use crate::request::Rows;
use crate::scheduler::{DataId, RunId};

pub(super) struct Round {
    pub question: Vec<u8>,
    pub check: Check,
    pub answers: BTreeMap<u32, Vec<u8>>,
    pub reply: mpsc::Sender<Vec<Vec<u8>>>,
}

#[derive(Default)]
pub(super) struct Active {
    pub cells: usize,
    pub shards: Vec<DataId>,
    pub round: Option<Round>,
}

#[derive(Default)]
pub(super) struct ShardedRuns {
    pub datasets: BTreeMap<DataId, Rows>,
    pub queue: VecDeque<(RunId, usize)>,
    pub active: BTreeMap<RunId, Active>,
}

impl ShardedRuns {
    pub fn enqueue(&mut self, run: RunId, size: &Size) {
        self.queue.push_back((run, size.rows * size.attributes));
    }

    pub fn question(&self, run: RunId) -> Option<Vec<u8>> {
        Some(self.active.get(&run)?.round.as_ref()?.question.clone())
    }

    pub fn check(&self, run: RunId, answer: &[u8]) -> Result<(), Invalid> {
        let round = self.active.get(&run).and_then(|active| active.round.as_ref());
        (round.expect("a shard's lease has a question").check)(answer)
    }

    pub fn collect(&mut self, run: RunId, shard: u32, answer: Vec<u8>) {
        let Some(active) = self.active.get_mut(&run) else { return };
        let is_last = |round: &mut Round| {
            round.answers.insert(shard, answer);
            round.answers.len() == active.shards.len()
        };
        if let Some(round) = active.round.take_if(is_last) {
            let _ = round.reply.send(round.answers.into_values().collect());
        }
    }

    pub fn why_waiting(&self) -> Option<String> {
        (!self.queue.is_empty())
            .then(|| format!("{} waiting: sharded runs take turns, to bound the memory", self.queue.len()))
    }
}
