//! The coordinator as the rest of the program sees it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, mpsc};

use eciton_proto::StatusReply;
use tokio::sync::oneshot;

use crate::blob::Blob;
use crate::event::Event;
use crate::request::{Interrupted, RunRequest};
use crate::store::StoreError;

/// Datasets and shards by hash, for workers to fetch.
pub(crate) type Blobs = Arc<Mutex<HashMap<String, Blob>>>;

#[derive(Clone)]
pub struct Coordinator {
    pub(crate) events: mpsc::Sender<Event>,
    pub(crate) blobs: Blobs,
}

impl Coordinator {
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
    use eciton_runs::Run;

    use super::*;
    use crate::request::Data;
    use crate::scheduler::Config;
    use crate::store::Store;

    #[tokio::test]
    async fn a_panic_in_the_driver_is_reported_as_one() {
        // No time can have this added to it.
        let config = Config { lease: Duration::MAX, ..Config::default() };
        let coordinator = Coordinator::start("study", Store::in_memory().unwrap(), config);
        let data = Data::new(eciton_data::synthetic::flat(20, 2, 2, Seed::new(1)));
        let run = Run::training(
            "hash".into(),
            eciton_runs::Registry::default().with(eciton_trees::kinds::prior()).algorithm("prior", &[]).unwrap(),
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
