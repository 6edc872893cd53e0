//! The coordinator as the rest of the program sees it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use eciton_proto::StatusReply;
use eciton_study::{Data, Run};
use tokio::sync::{mpsc, oneshot};

use crate::driver::{Driver, Event};
use crate::scheduler::Config;
use crate::store::{Store, StoreError};

/// A run to be computed, unless the store has it.
#[derive(Clone, Debug)]
pub struct Job {
    pub run: Run,
    pub data: Data,
    /// What to call it when it fails.
    pub label: String,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Interrupted {
    #[error("stopped; the same command goes on from here")]
    Stopped,
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// Datasets and shards by hash, for workers to fetch.
pub(crate) type Blobs = Arc<Mutex<HashMap<String, Arc<Vec<u8>>>>>;

#[derive(Clone)]
pub struct Coordinator {
    pub(crate) events: mpsc::UnboundedSender<Event>,
    pub(crate) blobs: Blobs,
}

impl Coordinator {
    /// Starts on the current runtime, with nothing to do yet.
    pub fn start(study: &str, store: Store, config: Config) -> Self {
        let (events, inbox) = mpsc::unbounded_channel();
        let coordinator = Self { events, blobs: Blobs::default() };
        tokio::spawn(Driver::new(study, store, config, coordinator.clone()).run(inbox));
        coordinator
    }

    /// Returns once each run is on disk, as finished or as failed. One call at a time.
    pub async fn execute(&self, jobs: Vec<Job>) -> Result<(), Interrupted> {
        self.request(|reply| Event::Execute { jobs, reply }).await.unwrap_or(Err(Interrupted::Stopped))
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

    pub(crate) fn blobs(&self) -> std::sync::MutexGuard<'_, HashMap<String, Arc<Vec<u8>>>> {
        self.blobs.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }
}
