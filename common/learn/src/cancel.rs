//! Stopping a computation from another thread, also in the middle of a long task.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

thread_local! {
    static WATCHED: RefCell<Option<Cancel>> = const { RefCell::new(None) };
}

/// Stops a `Runner` from any thread. All clones are the same switch.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

impl Cancel {
    pub fn new() -> Self {
        Self::default()
    }

    /// Each run stops at the end of its current task, and one of Eciton's own kinds in the middle of it.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Runs `work`, in which [`stop_if_cancelled`] on this thread follows this switch.
    #[doc(hidden)]
    pub fn watch<T>(&self, work: impl FnOnce() -> T) -> T {
        let _restore = scopeguard::guard(WATCHED.replace(Some(self.clone())), |outer| WATCHED.set(outer));
        work()
    }
}

/// Unwinds to the runner if that has been cancelled, with no panic message. Long loops call it every few milliseconds,
/// which spares them all a `Result`.
pub fn stop_if_cancelled() {
    if cfg!(panic = "unwind") && WATCHED.with_borrow(|cancel| cancel.as_ref().is_some_and(Cancel::is_cancelled)) {
        std::panic::resume_unwind(Box::new(Cancelled));
    }
}
