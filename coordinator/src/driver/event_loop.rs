//! The driver on the real clock. It has a thread of its own, since checking a large answer takes seconds.

use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use eciton_learn::{Invalid, contain};

use super::Driver;
use crate::event::Event;
use crate::handle::{Blobs, Coordinator};
use crate::request::Interrupted;
use crate::scheduler::Config;
use crate::store::{Store, Writer};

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
}

/// Returns after [`Event::Stop`], or after a panic, which is reported as such.
fn drive(mut driver: Driver, inbox: &Receiver<Event>) {
    let served = contain(|| {
        serve(&mut driver, inbox);
        Ok(())
    });
    if let Err(Invalid(cause)) = served {
        // A run's state is replaced whole, so no panic leaves one half changed.
        driver.save();
        let (saved, wait) = mpsc::channel();
        driver.writer.flush(move |result| drop(saved.send(result)));
        let _ = wait.recv();
        driver.interrupt(Interrupted::Crashed(cause));
    }
}

fn serve(driver: &mut Driver, inbox: &Receiver<Event>) {
    let (start, mut deadline) = (Instant::now(), None::<Duration>);
    loop {
        let wait = deadline.map_or(Duration::MAX, |deadline| deadline.saturating_sub(start.elapsed()));
        // All that has arrived is heard before any lease is judged to have expired.
        for event in inbox.recv_timeout(wait).into_iter().chain(inbox.try_iter()) {
            let is_last = matches!(event, Event::Stop(_));
            driver.hear(event, start.elapsed());
            if is_last {
                return;
            }
        }
        let now = start.elapsed();
        driver.advance(now);
        deadline = driver.scheduler.deadline(now);
    }
}
