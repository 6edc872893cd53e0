//! Lends a worker's idle threads to a lease.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use cpu_time::ThreadTime;
use eciton_learn::{Cancel, Lender};
use tokio::sync::Semaphore;

/// Those of one lease. A lease that arrives meanwhile gets the first thread that comes back.
pub struct Loans {
    threads: Arc<Semaphore>,
    cancel: Cancel,
    cpu: Mutex<Duration>,
}

impl Loans {
    pub fn new(threads: Arc<Semaphore>, cancel: Cancel) -> Self {
        Self { threads, cancel, cpu: Mutex::default() }
    }

    /// The CPU time that other threads have spent on the lease.
    pub fn cpu(&self) -> Duration {
        *self.cpu.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Lender for Loans {
    fn lend(&self, most: usize, work: &mut (dyn FnMut(usize) + Send)) {
        let idle = Vec::from_iter((1..most).map_while(|_| self.threads.try_acquire().ok()));
        let mut in_pool = |pool: &rayon::ThreadPool| {
            pool.install(|| work(idle.len() + 1));
            pool.broadcast(|_| ThreadTime::now().as_duration()).into_iter().sum::<Duration>()
        };
        // The lease's own thread waits, so the pool has one in its place.
        let pool = (!idle.is_empty()).then(|| rayon::ThreadPoolBuilder::new().num_threads(idle.len() + 1));
        match pool.map(|pool| pool.build_scoped(|thread| self.cancel.watch(|| thread.run()), &mut in_pool)) {
            Some(Ok(spent)) => *self.cpu.lock().unwrap_or_else(PoisonError::into_inner) += spent,
            _ => work(1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_idle_threads_are_lent_and_all_come_back() {
        let threads = Arc::new(Semaphore::new(3));
        let (loans, _own) = (Loans::new(threads.clone(), Cancel::new()), threads.try_acquire().unwrap());
        for (most, lent, left) in [(1, 1, 2), (2, 2, 1), (9, 3, 0)] {
            let mut seen = (0, 0);
            loans.lend(most, &mut |count| seen = (count, threads.available_permits()));
            assert_eq!((seen, threads.available_permits()), ((lent, left), 2));
        }
        assert!(loans.cpu() > Duration::ZERO);
    }

    #[test]
    fn lent_threads_stop_with_their_lease() {
        let loans = Loans::new(Arc::new(Semaphore::new(1)), Cancel::new());
        loans.cancel.cancel();
        let lend = std::panic::AssertUnwindSafe(|| loans.lend(2, &mut |_| eciton_learn::stop_if_cancelled()));
        assert!(std::panic::catch_unwind(lend).is_err() && loans.threads.available_permits() == 1);
    }
}
