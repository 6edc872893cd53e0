//! Bringing the finished report to every open page before the coordinator exits.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use eciton_proto::StatusReply;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

/// An open page asks once a second. One that has been silent for this long is closed.
const SILENCE: Duration = Duration::from_millis(2500);

#[derive(Clone)]
pub struct Ending {
    /// The finished work's last status, which outlives the coordinator.
    pub(super) status: Arc<OnceLock<StatusReply>>,
    /// The pages that lack the finished report, and when each last asked.
    waiting: Arc<Mutex<HashMap<u64, Instant>>>,
    start: Instant,
    pub(super) closing: CancellationToken,
}

impl Ending {
    pub(super) fn new() -> Self {
        Self {
            status: Arc::default(),
            waiting: Arc::default(),
            start: Instant::now(),
            closing: CancellationToken::new(),
        }
    }

    fn waiting(&self) -> MutexGuard<'_, HashMap<u64, Instant>> {
        let mut waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        waiting.retain(|_, asked| asked.elapsed() < SILENCE);
        waiting
    }

    pub(super) fn hear(&self, viewer: u64, has_last: bool) {
        let _ = if has_last { self.waiting().remove(&viewer) } else { self.waiting().insert(viewer, Instant::now()) };
    }

    pub fn finish(&self, status: StatusReply) {
        self.status.get_or_init(|| status);
    }

    /// Returns once every open page has the finished report, if there is one. However short the work was, a page that is
    /// still open from an earlier coordinator gets the time to ask.
    pub async fn deliver(&self) {
        while self.status.get().is_some() && (self.start.elapsed() < SILENCE || !self.waiting().is_empty()) {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }

    /// Makes the server return once its answers are sent.
    pub fn close(&self) {
        self.closing.cancel();
    }
}
