//! Lends idle threads to a task that can use several, as a large matrix product can.

use std::cell::RefCell;
use std::sync::Arc;

use rayon::prelude::*;

thread_local! {
    static LENDER: RefCell<Option<Arc<dyn Lender>>> = const { RefCell::new(None) };
}

/// Whatever owns the threads that tasks run on.
pub trait Lender: Send + Sync {
    /// Calls `work` once, with a number of threads from 1 to `most`. With more than one, it runs in a rayon pool.
    fn lend(&self, most: usize, work: &mut (dyn FnMut(usize) + Send));
}

/// Runs `work`, in which [`with_spare_threads`] on this thread borrows from `lender`.
pub fn lending<T>(lender: Arc<dyn Lender>, work: impl FnOnce() -> T) -> T {
    let _restore = scopeguard::guard(LENDER.replace(Some(lender)), |outer| LENDER.set(outer));
    work()
}

/// Tells `work` how many threads of the current rayon pool it may use: at least its own, and at most `most`. Other
/// tasks may wait for them, so it should be short. Their number must not change its result.
pub fn with_spare_threads(most: usize, mut work: impl FnMut(usize) + Send) {
    match LENDER.with_borrow(Clone::clone).filter(|_| most > 1) {
        Some(lender) => lender.lend(most, &mut work),
        None => work(1),
    }
}

/// Maps some items, on spare threads if there are any. Each should take at least a millisecond.
pub fn map_with_spare_threads<T: Sync, U: Send>(items: &[T], map: impl Fn(&T) -> U + Sync) -> Vec<U> {
    let mut all = Vec::new();
    with_spare_threads(items.len(), |threads| {
        all = if threads > 1 {
            items.par_iter().with_max_len(1).map(&map).collect()
        } else {
            items.iter().map(&map).collect()
        };
    });
    all
}

/// For the threads of a rayon pool, which take up each other's work when they are idle.
pub struct OwnPool;

impl Lender for OwnPool {
    fn lend(&self, most: usize, work: &mut (dyn FnMut(usize) + Send)) {
        work(most.min(rayon::current_num_threads()));
    }
}
