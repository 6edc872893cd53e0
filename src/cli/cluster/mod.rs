//! A coordinator with its workers and listeners, for the length of one command.

mod flags;
mod listener;

use std::sync::Arc;
use std::time::Duration;

use eciton_coordinator::scheduler::Config;
use eciton_coordinator::store::Store;
use eciton_coordinator::{Access, Coordinator, Data, RunRequest, Server, http};
use eciton_data::Dataset;
use eciton_proto::Token;
use eciton_runs::Registry;
use eciton_worker::{Config as WorkerConfig, Given};
use tokio::io::DuplexStream;
use tokio::sync::mpsc::UnboundedSender;
use tokio::task::{JoinHandle, JoinSet};
use tokio_util::sync::CancellationToken;

use crate::cli::live_page::LivePage;
use crate::cli::{Failure, Result, console, descriptors, signals, ssh, token};
pub use flags::{Service, Workers, duration};
use listener::Listener;

/// Longer than a waiting worker's pause between attempts, so that all who wait are there.
const JOIN_WINDOW: Duration = Duration::from_millis(1500);

const WARM_UP: Duration = Duration::from_secs(1);

/// How long the command waits to send the finished report to a browser that watches.
const LAST_PAGE: Duration = Duration::from_secs(15);

/// A worker's memory for datasets that are not in use, unless it is told otherwise.
pub const CACHE_MEGABYTES: u16 = 1024;

pub fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// A worker whose connections are pipes, the far ends of which are sent to `pipes`.
pub fn piped_worker(pipes: UnboundedSender<DuplexStream>, threads: usize, registry: &Registry) -> WorkerConfig {
    let endpoint = eciton_proto::endpoint("http://localhost", None).expect("the address is well formed");
    let (registry, wait, cache_bytes) = (registry.clone(), Duration::from_secs(30), usize::from(CACHE_MEGABYTES) << 20);
    WorkerConfig { registry, endpoint, pipes: Some(pipes), token: Arc::new(|| None), threads, wait, cache_bytes }
}

/// A cluster that has yet to start. It takes its ports at once, so that a busy one is found before anything has changed.
pub struct Setup<'a> {
    service: &'a Service,
    workers: &'a Workers,
    access: Access,
    for_workers: Option<Listener>,
    page: Option<Listener>,
    given: Option<Given>,
}

impl<'a> Setup<'a> {
    pub async fn bind(service: &'a Service, workers: &'a Workers) -> Result<Self> {
        let (access, for_workers) = (service.access(workers)?, Listener::bind(service.listen).await?);
        Ok(Self { service, workers, access, for_workers, page: Listener::bind(service.http).await?, given: None })
    }

    /// The cluster's only dataset. If no worker can join from another process, it is shared and never copied.
    pub fn only_data(&mut self, dataset: Arc<Dataset>, fingerprint: String) -> Data {
        if self.for_workers.is_some() || !self.workers.ssh.is_empty() {
            return Data::new(Arc::unwrap_or_clone(dataset));
        }
        self.given = Some(Given { fingerprint, dataset: dataset.clone() });
        Data::unsent(dataset)
    }
}

pub struct Cluster<'a> {
    pub coordinator: Coordinator,
    name: String,
    server: Server,
    access: Access,
    /// Until the page is served.
    page: Option<Listener>,
    page_key: Option<Token>,
    serving: Option<(http::Ending, JoinHandle<std::io::Result<()>>)>,
    stop: CancellationToken,
    service: &'a Service,
    /// The workers that this command has started, and the signal that dismisses them.
    workers: JoinSet<()>,
    dismiss: CancellationToken,
}

impl<'a> Cluster<'a> {
    pub async fn start(name: &str, store: Store, setup: Setup<'a>, registry: &Registry) -> Self {
        let Setup { service, workers, access, for_workers, page, given } = setup;
        descriptors::raise_limit();
        let join_window =
            if service.listen.is_some() || !workers.ssh.is_empty() { JOIN_WINDOW } else { Duration::ZERO };
        // A worker in this process is as sound as the coordinator, so what it fails is not worth waiting over.
        let grace = if workers.threads == Some(0) { 4 * service.lease_timeout } else { Duration::ZERO };
        let config = Config {
            grain: service.grain,
            lease: service.lease_timeout,
            join_window,
            warm_up: WARM_UP,
            grace,
            ..Config::default()
        };
        let (stop, coordinator) = (signals::stop_token(), Coordinator::start(name, store, config));
        let mut server = Server::new(coordinator.clone());
        if let Some(listener) = for_workers {
            let (address, scheme) = (listener.address, if access.tls.is_some() { "https" } else { "http" });
            server.serve(listener.connections(), access.clone()).await;
            console::say(&format!("listening on {scheme}://{address}"));
        }
        let (pipes, dismiss, mut tasks) = (server.in_memory().await, CancellationToken::new(), JoinSet::new());
        if let threads @ 1.. = workers.threads.map_or_else(all_cores, usize::from) {
            let work = eciton_worker::work_with(given, piped_worker(pipes.clone(), threads, registry), dismiss.clone());
            tasks.spawn(async { work.await.unwrap_or_else(|error| tracing::debug!(%error, "the local worker ended")) });
        }
        let start = ssh::worker_script(workers.ssh_threads, registry.allows_programs());
        for name in workers.ssh.iter().cloned() {
            let (start, pipes, dismiss) = (start.clone(), pipes.clone(), dismiss.clone());
            tasks.spawn(ssh::keep_worker(ssh::Host { name, start, pipes, dismiss }));
        }
        // A user who has chosen no token does not know it. The key is the same after a restart, so an open page goes on.
        let is_chosen = matches!(token::from_environment(), Ok(Some(_)));
        let page_key = access.token.as_ref().filter(|_| !is_chosen).map(|token| token.key_for(name));

        Self {
            coordinator,
            name: name.into(),
            server,
            access,
            page,
            page_key,
            serving: None,
            stop,
            service,
            workers: tasks,
            dismiss,
        }
    }

    /// Starts the live page, if one was asked for.
    pub fn serve_page(&mut self, study: Option<Store>, registry: &Registry) {
        if let Some((listener, token)) = self.page.take().zip(self.access.token.clone()) {
            let key = self.page_key.clone();
            let path = key.as_ref().map(|key| format!("{}/", key.reveal())).unwrap_or_default();
            let (address, coordinator, guard) =
                (listener.address, self.coordinator.clone(), http::Guard { token, key });
            self.serving =
                Some(http::serve(listener, coordinator, guard, Box::new(LivePage::new(&self.name, study, registry))));
            console::say(&format!("live page at http://{address}/{path}"));
        }
    }

    /// Where only the workers that this command starts can join, fails unless one of them does.
    pub async fn check_workers(&mut self) -> Result<()> {
        let start = tokio::time::Instant::now();
        while self.service.listen.is_none() && self.coordinator.status().await.workers.is_empty() {
            if self.service.wait.is_some_and(|wait| start.elapsed() > wait) {
                return Err(Failure::other("no worker has come within --wait"));
            }
            tokio::select! {
                () = tokio::time::sleep(Duration::from_millis(1)) => {}
                () = self.stop.cancelled() => return Err(self.stopped("stopped before any work")),
                None = self.workers.join_next() => return Err(Failure::other("no worker is left")),
            }
        }
        Ok(())
    }

    /// Returns once each request has finished or failed.
    pub async fn execute(&mut self, requests: Vec<RunRequest>) -> Result<()> {
        let (mut progress, mut ticks) = (console::Progress::new(), tokio::time::interval(Duration::from_millis(250)));
        let mut attended = tokio::time::Instant::now();
        let mut execution = std::pin::pin!(self.coordinator.execute(requests));
        loop {
            tokio::select! {
                biased;
                done = &mut execution => return Ok(done?),
                () = self.stop.cancelled() => return Err(self.stopped("stopped; the same command goes on from here")),
                now = ticks.tick() => {
                    let status = self.coordinator.status().await;
                    progress.show(&status);
                    if status.has_able_worker() || status.finished + status.failed == status.runs {
                        attended = now;
                    } else if self.service.wait.is_some_and(|wait| now > attended + wait) {
                        let troubled = status.workers.iter().chain(&status.departed).find(|worker| worker.set_aside.is_some());
                        let why = troubled.map(|worker| format!("\n  {}: {}", worker.name, worker.state)).unwrap_or_default();
                        return Err(Failure::Other(format!("no worker has come within --wait; the same command goes on from here{why}")));
                    }
                }
                None = self.workers.join_next(), if self.service.listen.is_none() => return Err(Failure::other("no worker is left")),
            }
        }
    }

    fn stopped(&self, message: &'static str) -> Failure {
        Failure::Stopped(self.service.stopped_status, message)
    }

    /// Ends everything that was started. If the work is `finished`, workers are told so first; otherwise the runs
    /// that have begun are saved.
    pub async fn close(self, finished: bool) -> Result<()> {
        if finished {
            self.coordinator.finish();
            let status = self.coordinator.status().await;
            self.serving.iter().for_each(|(ending, _)| ending.finish(status.clone()));
            let linger = self.service.listen.map_or(Duration::ZERO, |_| self.service.linger);
            self.stop.run_until_cancelled(tokio::time::sleep(linger)).await;
        }
        self.dismiss.cancel();
        let saved = self.coordinator.stop().await;
        self.workers.join_all().await;
        self.server.shut_down().await;
        if let Some((ending, serving)) = self.serving {
            let ended = async {
                ending.deliver().await;
                ending.close();
                serving.await
            };
            self.stop.run_until_cancelled(tokio::time::timeout(LAST_PAGE, ended)).await;
        }
        Ok(saved?)
    }
}
