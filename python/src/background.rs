//! Long work, off the interpreter's thread, so that other threads run and Ctrl-C is heard.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use eciton_learn::Cancel;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

const TICK: Duration = Duration::from_millis(50);
/// How long interrupted work is waited for. After that it ends alone, and its result is dropped.
const GRACE: Duration = Duration::from_millis(300);

/// The cores that this process may use.
#[pyfunction]
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

pub fn interruptible<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(&Cancel) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    with_ticks(py, work, || Ok(()))
}

/// Likewise, and calls `tick` on this thread now and then. An error from that stops the work too.
pub fn with_ticks<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(&Cancel) -> PyResult<T> + Send + 'static,
    tick: impl Fn() -> PyResult<()>,
) -> PyResult<T> {
    let ((sender, receiver), cancel) = (mpsc::channel(), Cancel::new());
    let (receiver, switch) = (Mutex::new(receiver), cancel.clone());
    std::thread::Builder::new().name("eciton".into()).spawn(move || drop(sender.send(work(&switch))))?;
    let wait = |time| py.detach(|| receiver.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(time));
    loop {
        match wait(TICK) {
            Ok(result) => return result,
            Err(RecvTimeoutError::Disconnected) => return Err(PyRuntimeError::new_err("the computation crashed")),
            Err(RecvTimeoutError::Timeout) => {}
        }
        if let Err(interruption) = py.check_signals().and_then(|()| tick()) {
            cancel.cancel();
            drop(wait(GRACE));
            return Err(interruption);
        }
    }
}
