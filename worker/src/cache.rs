//! Values that are costly to make, kept within a bound on their total weight. The least recently used go first.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use lru::LruCache;

struct Entry<V> {
    slot: Arc<V>,
    weight: usize,
    held_until: Instant,
}

/// The most recently used value stays even if it alone is over the bound.
pub struct Cache<V> {
    entries: Mutex<LruCache<String, Entry<V>>>,
    bound: usize,
}

impl<V: Default> Cache<V> {
    pub fn new(bound: usize) -> Self {
        Self { entries: Mutex::new(LruCache::unbounded()), bound }
    }

    fn entries(&self) -> MutexGuard<'_, LruCache<String, Entry<V>>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A key's slot, which starts empty and weighs nothing. Threads that want the same key share its slot, so its
    /// value is made once. For the time of `hold`, it stays whatever the bound.
    pub fn slot(&self, key: &str, hold: Duration) -> Arc<V> {
        let (mut entries, held_until) = (self.entries(), Instant::now() + hold);
        let entry = entries.get_or_insert_mut_ref(key, || Entry { slot: Arc::default(), weight: 0, held_until });
        entry.held_until = held_until;
        Arc::clone(&entry.slot)
    }

    /// Sets a value's weight, and drops others until the total is within the bound.
    pub fn weigh(&self, key: &str, weight: usize) {
        let (mut entries, now) = (self.entries(), Instant::now());
        if let Some(entry) = entries.peek_mut(key) {
            entry.weight = weight;
        }
        while entries.iter().map(|(_, entry)| entry.weight).sum::<usize>() > self.bound
            && let Some((oldest, _)) = entries.iter().skip(1).rfind(|(_, entry)| entry.held_until <= now)
        {
            let oldest = oldest.clone();
            entries.pop(&oldest);
        }
    }

    pub fn contains(&self, key: &str) -> bool {
        self.entries().contains(key)
    }

    pub fn remove(&self, key: &str) {
        self.entries().pop(key);
    }

    /// The most recently used last.
    pub fn keys(&self) -> Vec<String> {
        self.entries().iter().rev().map(|(key, _)| key.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_recently_used_goes_first_unless_it_is_held() {
        let cache = Cache::<()>::new(10);
        let touch = |(key, weight, hours): (&str, usize, u64)| {
            cache.slot(key, Duration::from_hours(hours));
            cache.weigh(key, weight);
            cache.keys().concat()
        };
        assert_eq!(
            [("a", 4, 0), ("b", 4, 0), ("a", 4, 0), ("c", 4, 0), ("d", 99, 1), ("e", 4, 0), ("f", 4, 0)].map(touch),
            ["a", "ab", "ba", "ac", "d", "de", "df"]
        );
    }
}
