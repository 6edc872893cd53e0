//! The one worker that is asked about each shard.

use std::collections::BTreeMap;

use super::job::{DataId, WorkerId};

#[derive(Debug, Default)]
pub(super) struct Homes {
    of_shard: BTreeMap<DataId, WorkerId>,
    counts: BTreeMap<WorkerId, usize>,
}

impl Homes {
    pub fn of(&self, shard: DataId) -> Option<WorkerId> {
        self.of_shard.get(&shard).copied()
    }

    /// How many shards a worker has.
    pub fn count(&self, worker: WorkerId) -> usize {
        self.counts.get(&worker).copied().unwrap_or(0)
    }

    pub fn set(&mut self, shard: DataId, worker: WorkerId) {
        self.remove(shard);
        self.of_shard.insert(shard, worker);
        *self.counts.entry(worker).or_default() += 1;
    }

    pub fn remove(&mut self, shard: DataId) {
        if let Some(worker) = self.of_shard.remove(&shard) {
            self.counts.entry(worker).and_modify(|count| *count -= 1);
        }
    }

    /// Leaves a worker's shards without a home.
    pub fn evict(&mut self, worker: WorkerId) {
        self.of_shard.retain(|_, home| *home != worker);
        self.counts.remove(&worker);
    }
}
