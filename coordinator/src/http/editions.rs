//! The live page's report, which is rendered once for all who watch.

use std::sync::Arc;
use std::time::Duration;

use eciton_proto::StatusReply;
use tokio::sync::{Mutex, watch};
use tokio::time::Instant;

/// A report is not rendered again for so many times as long as it took, within these bounds.
const REST_TIMES: u32 = 10;
const SHORTEST_REST: Duration = Duration::from_millis(500);
const LONGEST_REST: Duration = Duration::from_secs(30);

pub trait Pages: Send + Sync {
    /// What comes before the progress, and what comes after. It may block.
    fn report(&self) -> Result<[String; 2], String>;

    fn progress(&self, status: &StatusReply) -> String;
}

pub(super) struct Edition {
    pub parts: Result<[String; 2], String>,
    /// It changes with the text. That of the finished report starts with `last`.
    pub name: String,
    /// When it is stale. The finished report never is.
    until: Option<Instant>,
}

pub(super) struct Editions {
    pub pages: Box<dyn Pages>,
    newest: watch::Sender<Option<Arc<Edition>>>,
    rendering: Arc<Mutex<()>>,
}

impl Edition {
    pub fn is_last(&self) -> bool {
        self.until.is_none()
    }

    fn is_current(&self, has_ended: bool) -> bool {
        self.until.is_none_or(|until| !has_ended && Instant::now() < until)
    }
}

impl Editions {
    pub fn new(pages: Box<dyn Pages>) -> Arc<Self> {
        Arc::new(Self { pages, newest: watch::Sender::new(None), rendering: Arc::default() })
    }

    /// Returns at once. If that edition is stale, the next is begun.
    pub fn newest(self: &Arc<Self>, has_ended: bool) -> Option<Arc<Edition>> {
        let (turn, newest) = (self.rendering.clone().try_lock_owned(), self.newest.borrow().clone());
        if turn.is_ok() && !newest.as_ref().is_some_and(|edition| edition.is_current(has_ended)) {
            let editions = self.clone();
            tokio::task::spawn_blocking(move || {
                editions.newest.send_replace(Some(editions.render(has_ended).into()));
                drop(turn);
            });
        }
        newest
    }

    /// Waits for the next edition if the newest is stale.
    pub async fn current(self: &Arc<Self>, has_ended: bool) -> Option<Arc<Edition>> {
        let mut next = self.newest.subscribe();
        if !self.newest(has_ended).is_some_and(|edition| edition.is_current(has_ended)) {
            next.changed().await.ok()?;
        }
        next.borrow().clone()
    }

    fn render(&self, is_last: bool) -> Edition {
        let start = Instant::now();
        let parts = eciton_learn::contain(|| Ok(self.pages.report())).unwrap_or_else(|panic| Err(panic.0));
        let mut sum = crc32fast::Hasher::new();
        parts.iter().flatten().for_each(|part| sum.update(part.as_bytes()));
        let name = format!("{}{:08x}", if is_last { "last-" } else { "" }, sum.finalize());
        let rest = (REST_TIMES * start.elapsed()).clamp(SHORTEST_REST, LONGEST_REST);
        Edition { parts, name, until: (!is_last).then(|| Instant::now() + rest) }
    }
}
