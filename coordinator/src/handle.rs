//! The coordinator as the rest of the program sees it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, mpsc};

use eciton_data::{Dataset, Size};
use eciton_proto::StatusReply;
use eciton_runs::{Outcome, Run};
use tokio::sync::oneshot;

use crate::blob::Blob;
use crate::driver::{Driver, Event, drive};
use crate::scheduler::Config;
use crate::store::{Store, StoreError, Writer};

/// A dataset, as the coordinator keeps it.
#[derive(Clone, Debug)]
pub struct Data {
    pub(crate) rows: Rows,
    pub size: Size,
}

#[derive(Clone, Debug)]
pub(crate) enum Rows {
    /// As they travel to workers.
    Bytes(Arc<Vec<u8>>),
    /// Only sharded runs can use these.
    Spilled(Arc<Dataset>),
}

impl Data {
    pub fn new(dataset: Dataset) -> Self {
        let size = dataset.size();
        let rows = if matches!(dataset.cells, eciton_data::Cells::Spilled(_)) {
            Rows::Spilled(dataset.into())
        } else {
            Rows::Bytes(dataset.to_bytes().into())
        };
        Self { rows, size }
    }
}

/// A run to be computed, unless the store has it.
#[derive(Clone, Debug)]
pub struct RunRequest {
    pub run: Run,
    pub data: Data,
    /// What to call it when it fails.
    pub label: String,
    /// If given, the outcome goes here and not into the store, which keeps the run's last checkpoint.
    pub recipient: Option<mpsc::Sender<Outcome>>,
}

impl RunRequest {
    pub fn new(run: Run, data: Data, label: String) -> Self {
        Self { run, data, label, recipient: None }
    }
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Interrupted {
    #[error("stopped; the same command goes on from here")]
    Stopped,
    #[error("a bug in Eciton has ended the coordinator ({0}); finished runs are safe")]
    Crashed(String),
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// Datasets and shards by hash, for workers to fetch.
pub(crate) type Blobs = Arc<Mutex<HashMap<String, Blob>>>;

#[derive(Clone)]
pub struct Coordinator {
    pub(crate) events: mpsc::Sender<Event>,
    pub(crate) blobs: Blobs,
}

impl Coordinator {
    /// Starts its threads, with nothing to do yet.
    pub fn start(study: &str, store: Store, config: Config) -> Self {
        let (events, inbox) = mpsc::channel();
        let coordinator = Self { events, blobs: Blobs::default() };
        let (listener, (writer, backlog)) = (coordinator.clone(), Writer::new(store.clone()));
        std::thread::spawn(move || backlog.work(|error| listener.send(Event::StoreFailed(error))));
        let driver = Driver::new(study, store, writer, config, coordinator.clone());
        std::thread::spawn(move || drive(driver, &inbox));
        coordinator
    }

    /// Returns once each run is on disk, as finished or as failed. One call at a time.
    pub async fn execute(&self, requests: Vec<RunRequest>) -> Result<(), Interrupted> {
        let unanswered = || Err(Interrupted::Crashed("one of its threads has ended".into()));
        self.request(|reply| Event::Execute { requests, reply }).await.unwrap_or_else(unanswered)
    }

    pub async fn status(&self) -> StatusReply {
        self.request(Event::Status).await.unwrap_or_default()
    }

    /// Tells all workers, and any that come later, that the study is finished.
    pub fn finish(&self) {
        self.send(Event::Finish);
    }

    /// Saves the state of every run that has begun, and lets the workers go.
    pub async fn stop(&self) -> Result<(), StoreError> {
        self.request(Event::Stop).await.unwrap_or(Ok(()))
    }

    /// A driver that has stopped has no use for any event.
    pub(crate) fn send(&self, event: Event) {
        let _ = self.events.send(event);
    }

    pub(crate) async fn request<T>(&self, event: impl FnOnce(oneshot::Sender<T>) -> Event) -> Option<T> {
        let (reply, answer) = oneshot::channel();
        self.send(event(reply));
        answer.await.ok()
    }

    pub(crate) fn blobs(&self) -> std::sync::MutexGuard<'_, HashMap<String, Blob>> {
        self.blobs.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use eciton_colony::Seed;

    use super::*;

    #[tokio::test]
    async fn a_panic_in_the_driver_is_reported_as_one() {
        // No time can have this added to it.
        let config = Config { lease: Duration::MAX, ..Config::default() };
        let coordinator = Coordinator::start("study", Store::in_memory().unwrap(), config);
        let data = Data::new(eciton_data::synthetic::flat(20, 2, 2, Seed::new(1)));
        let run = Run::training(
            "hash".into(),
            eciton_runs::Registry::default().with(eciton_ant_miner::kinds::prior()).algorithm("prior", &[]).unwrap(),
            1,
        );
        let (outbox, _leases) = tokio::sync::mpsc::unbounded_channel();
        let hello = eciton_proto::Hello { threads: 1, ..Default::default() };
        let (executed, _) = tokio::join!(
            coordinator.execute(vec![RunRequest::new(run, data, String::new())]),
            coordinator.request(|reply| Event::Join { hello, outbox, reply })
        );
        let message = executed.unwrap_err().to_string();
        assert!(message.contains("a bug in Eciton") && message.contains("overflow"), "{message}");
    }
}
