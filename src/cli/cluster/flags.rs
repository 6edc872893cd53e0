//! The flags and the environment that shape a cluster.

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

use eciton_coordinator::Access;
use eciton_coordinator::scheduler::Grain;
use eciton_data::words::choose;

use crate::cli::{Failure, Result, files, ssh, token};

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
    pub(super) http: Option<SocketAddr>,
    /// Speak TLS to workers, with this certificate chain (PEM)
    #[arg(long, value_name = "FILE", requires_all = ["tls_key", "listen"])]
    tls_cert: Option<PathBuf>,
    /// The certificate's key (PEM)
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// How runs are cut into leases: auto, runs or ants. It never changes a result
    #[arg(long, default_value = "auto", value_parser = choose::<Grain>)]
    pub(super) grain: Grain,
    /// A lease whose worker is silent for this long goes to another
    #[arg(long, value_name = "DURATION", default_value = "15s", value_parser = duration)]
    pub(super) lease_timeout: Duration,
    /// After the end, go on telling workers so for this long
    #[arg(long, value_name = "DURATION", default_value = "3s", value_parser = duration)]
    pub(super) linger: Duration,
    /// Give up after having no worker that can do the work for this long [default: never]
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    pub(super) wait: Option<Duration>,
    /// The exit status after a stop by a signal, for a batch system that must tell that from a failure
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
    pub(super) stopped_status: u8,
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

impl Service {
    /// The files that it reads.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.tls_cert.iter().chain(&self.tls_key).cloned().collect()
    }

    /// Whether no flag asks for anything that only a coordinator does.
    pub fn is_unwanted(&self, workers: &Workers) -> bool {
        self.listen.or(self.http).is_none() && workers.ssh.is_empty() && self.grain == Grain::Auto
    }

    /// Checks all that can be checked before any data is read.
    pub fn access(&self, workers: &Workers) -> Result<Access> {
        let token = token::from_environment()?;
        let mut addresses = self.listen.iter().chain(&self.http);
        if let Some(open) = addresses.find(|address| !address.ip().is_loopback() && token.is_none()) {
            let advice = "set ECITON_TOKEN to a secret";
            return Err(Failure::Input(format!("listening on {open}, beyond loopback, needs a token: {advice}")));
        }
        if workers.threads == Some(0) && workers.ssh.is_empty() && self.listen.is_none() {
            return Err(Failure::input("with --threads 0, the workers must come by --listen or --ssh"));
        }
        if self.lease_timeout < Duration::from_millis(100) {
            return Err(Failure::input("--lease-timeout must be at least 100ms"));
        }
        let files = self.tls_cert.as_deref().zip(self.tls_key.as_deref());
        let tls = files.map(|(certificate, key)| Ok::<_, Failure>((files::read(certificate)?, files::read(key)?)));
        let tls = tls.transpose()?;
        let token = match token {
            None if self.listen.or(self.http).is_some() => Some(token::own()?),
            given => given,
        };
        let access = Access { token, tls };
        let unusable = |error| format!("--tls-cert and --tls-key must be a certificate and its key, as PEM: {error:?}");
        access.check_tls().map_err(|error| Failure::Input(unusable(error))).map(|()| access)
    }
}
