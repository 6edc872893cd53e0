//! A coordinator with its workers and listeners, for the length of one command.

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

use eciton_coordinator::scheduler::{Config, Grain};
use eciton_coordinator::store::Store;
use eciton_coordinator::{Access, Coordinator, Interrupted, Job, Server, http};
use eciton_proto::{Token, WorkerStatus};
use tokio::io::DuplexStream;
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::{Failure, console, inputs, signals, ssh};

/// Longer than a waiting worker's pause between attempts, so that all who wait are there.
const MUSTER: Duration = Duration::from_millis(1500);

/// The workers that this command starts.
#[derive(clap::Args, Default)]
#[command(next_help_heading = "Workers")]
pub struct Workers {
    /// Threads on this machine; 0 leaves the work to others [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(..=4096))]
    pub threads: Option<u16>,
    /// Also work on these hosts, through ssh
    #[arg(long, value_name = "HOST,...", value_delimiter = ',', value_parser = ssh::host)]
    pub ssh: Vec<String>,
    /// Threads on each ssh host [default: all its cores]
    #[arg(long, value_name = "N", requires = "ssh", value_parser = clap::value_parser!(u16).range(1..=4096))]
    pub ssh_threads: Option<u16>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Coordinator")]
pub struct Service {
    /// Accept workers at this address, or at a bare port on loopback; beyond loopback, ECITON_TOKEN must be set
    #[arg(long, value_name = "ADDR", value_parser = address)]
    pub listen: Option<SocketAddr>,
    /// Serve the live page and /metrics at this address, under the same rule
    #[arg(long, value_name = "ADDR", value_parser = address)]
    http: Option<SocketAddr>,
    /// Speak TLS to workers, with this certificate chain (PEM)
    #[arg(long, value_name = "FILE", requires_all = ["tls_key", "listen"])]
    tls_cert: Option<PathBuf>,
    /// The certificate's key (PEM)
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// How runs are cut into leases: auto, stride or ants. It never changes a result
    #[arg(long, default_value = "auto", value_parser = |word: &str| inputs::choice::<Grain>(word))]
    grain: Grain,
    /// A lease whose worker is silent for this long goes to another
    #[arg(long, value_name = "DURATION", default_value = "15s", value_parser = duration)]
    lease_timeout: Duration,
    /// After the end, go on telling workers so for this long
    #[arg(long, value_name = "DURATION", default_value = "3s", value_parser = duration)]
    linger: Duration,
    /// Give up after having no worker for this long [default: never]
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    wait: Option<Duration>,
}

fn address(text: &str) -> Result<SocketAddr, String> {
    let port = text.trim_start_matches(':').parse::<u16>().map(|port| SocketAddr::from(([127, 0, 0, 1], port)));
    let resolved = || text.to_socket_addrs().ok()?.min_by_key(SocketAddr::is_ipv6);
    port.ok().or_else(resolved).ok_or_else(|| "write HOST:PORT, or a port alone for loopback".into())
}

/// Such as `90s`, `10m` or `2h`; a bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let duration = seconds.map_or_else(|| humantime::parse_duration(text).map_err(|error| error.to_string()), Ok)?;
    Ok(duration.min(Duration::from_secs(100 * 365 * 86_400)))
}

pub fn token() -> Result<Option<Token>, Failure> {
    let secret = std::env::var_os("ECITON_TOKEN").filter(|secret| !secret.is_empty());
    secret
        .map(|secret| Token::new(&secret.to_string_lossy()))
        .transpose()
        .map_err(|why| Failure::Input(format!("ECITON_TOKEN: {why}")))
}

pub fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// A worker whose connections are pipes, the far ends of which are sent to `pipes`.
pub fn piped_worker(pipes: mpsc::UnboundedSender<DuplexStream>, threads: usize) -> eciton_worker::Config {
    let endpoint = eciton_proto::endpoint("http://localhost", None).expect("the address is well formed");
    let cache_bytes = usize::from(crate::commands::worker::CACHE_MEGABYTES) << 20;
    eciton_worker::Config {
        endpoint,
        pipes: Some(pipes),
        token: None,
        threads,
        wait: Duration::from_secs(30),
        cache_bytes,
    }
}

impl Service {
    /// Checks all that can be checked before any data is read.
    pub fn access(&self, workers: &Workers) -> Result<Access, Failure> {
        let token = token()?;
        if let Some(open) = [self.listen, self.http]
            .into_iter()
            .flatten()
            .find(|address| !address.ip().is_loopback() && token.is_none())
        {
            return Err(Failure::Input(format!(
                "listening on {open}, beyond loopback, needs a token: set ECITON_TOKEN to a secret"
            )));
        }
        if workers.threads == Some(0) && workers.ssh.is_empty() && self.listen.is_none() {
            return Err(Failure::input("with --threads 0, the workers must come by --listen or --ssh"));
        }
        if self.lease_timeout < Duration::from_millis(100) {
            return Err(Failure::input("--lease-timeout must be at least 100ms"));
        }
        let files = self.tls_cert.as_deref().zip(self.tls_key.as_deref());
        let tls = files
            .map(|(certificate, key)| Ok::<_, Failure>((inputs::read(certificate)?, inputs::read(key)?)))
            .transpose()?;
        Ok(Access { token, tls })
    }
}

pub struct Cluster {
    pub coordinator: Coordinator,
    server: Server,
    stop: CancellationToken,
    /// The workers that this command has started, and the signal that dismisses them.
    workers: JoinSet<()>,
    dismiss: CancellationToken,
    /// `None` if no one else can join.
    linger: Option<Duration>,
    wait: Option<Duration>,
}

async fn bind(address: SocketAddr) -> Result<(TcpListener, SocketAddr), Failure> {
    let bound =
        TcpListener::bind(address).await.and_then(|listener| listener.local_addr().map(|local| (listener, local)));
    bound.map_err(|error| Failure::Other(format!("cannot listen on {address}: {error}")))
}

impl Cluster {
    pub async fn start(
        name: &str,
        store: Store,
        workers: &Workers,
        service: &Service,
        page: http::Render,
    ) -> Result<Self, Failure> {
        let access = service.access(workers)?;
        let muster = if service.listen.is_some() || !workers.ssh.is_empty() { MUSTER } else { Duration::ZERO };
        // A worker in this process is as sound as the coordinator, so what it fails is not worth waiting over.
        let grace = if workers.threads == Some(0) { 4 * service.lease_timeout } else { Duration::ZERO };
        let config = Config { grain: service.grain, lease: service.lease_timeout, muster, grace, ..Config::default() };
        let (stop, coordinator) = (signals::stop_token(), Coordinator::start(name, store, config));
        let mut server = Server::new(coordinator.clone());
        if let Some(address) = service.http {
            let (listener, address) = bind(address).await?;
            tokio::spawn(http::serve(
                listener,
                coordinator.clone(),
                access.token.clone().filter(|_| !address.ip().is_loopback()),
                page,
            ));
            console::say(&format!("live page at http://{address}/"));
        }
        if let Some(address) = service.listen {
            let ((listener, address), scheme) =
                (bind(address).await?, if access.tls.is_some() { "https" } else { "http" });
            let unusable = |error| {
                Failure::Input(format!("--tls-cert and --tls-key must be a certificate and its key, as PEM: {error:?}"))
            };
            server.listen(listener, access).await.map_err(unusable)?;
            console::say(&format!("listening on {scheme}://{address}"));
        }
        let (pipes, dismiss, mut tasks) = (server.in_memory().await, CancellationToken::new(), JoinSet::new());
        if let threads @ 1.. = workers.threads.map_or_else(all_cores, usize::from) {
            let work = eciton_worker::work(piped_worker(pipes.clone(), threads), dismiss.clone());
            tasks.spawn(async { work.await.unwrap_or_else(|error| tracing::debug!(%error, "the local worker ended")) });
        }
        for host in &workers.ssh {
            tasks.spawn(ssh::keep_worker(host.clone(), workers.ssh_threads, pipes.clone(), dismiss.clone()));
        }
        Ok(Self {
            coordinator,
            server,
            stop,
            workers: tasks,
            dismiss,
            linger: service.listen.map(|_| service.linger),
            wait: service.wait,
        })
    }

    /// Returns once each job has finished or failed.
    pub async fn execute(&mut self, jobs: Vec<Job>) -> Result<(), Failure> {
        let (mut progress, mut ticks) = (console::Progress::new(), tokio::time::interval(Duration::from_millis(250)));
        let mut attended = tokio::time::Instant::now();
        let mut execution = std::pin::pin!(self.coordinator.execute(jobs));
        loop {
            tokio::select! {
                biased;
                done = &mut execution => return Ok(done?),
                () = self.stop.cancelled() => return Err(Interrupted::Stopped.into()),
                now = ticks.tick() => {
                    let status = self.coordinator.status().await;
                    progress.show(&status);
                    if status.workers.iter().any(WorkerStatus::is_in_service) || status.finished + status.failed == status.runs {
                        attended = now;
                    } else if self.wait.is_some_and(|wait| now > attended + wait) {
                        return Err(Failure::other("no worker has come within --wait; the same command goes on from here"));
                    }
                }
                None = self.workers.join_next(), if self.linger.is_none() => return Err(Failure::other("no worker is left")),
            }
        }
    }

    /// Whether a signal has asked for a stop.
    pub fn was_stopped(&self) -> bool {
        self.stop.is_cancelled()
    }

    /// Ends everything that was started. If the work is `finished`, workers are told so first; otherwise the runs
    /// that have begun are saved.
    pub async fn close(self, finished: bool) -> Result<(), Failure> {
        if finished {
            self.coordinator.finish();
            self.stop.run_until_cancelled(tokio::time::sleep(self.linger.unwrap_or_default())).await;
        }
        self.dismiss.cancel();
        let saved = self.coordinator.stop().await;
        self.workers.join_all().await;
        self.server.shut_down().await;
        Ok(saved?)
    }
}
