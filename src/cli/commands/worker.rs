//! `eciton worker`.

use std::path::PathBuf;
use std::time::Duration;

use eciton_runs::Registry;
use eciton_worker::Config;
use tokio::io::AsyncWriteExt;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;
use tonic::transport::Endpoint;

use crate::cli::{Failure, Result, cluster, files, signals, ssh, token};

/// Compute for a coordinator until its study is finished
#[derive(clap::Args)]
#[command(after_help = "Examples; for another machine, set ECITON_TOKEN to the coordinator's:
  eciton worker localhost:7420
  eciton worker http://lab1:7420 --threads 8 --wait 1h")]
pub struct Args {
    /// The coordinator: http://HOST:PORT, or https:// for TLS
    #[arg(required_unless_present = "stdio")]
    url: Option<String>,
    /// [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    /// Give up, with status 3, after reaching no coordinator for this long
    #[arg(long, value_name = "DURATION", default_value = "10m", value_parser = cluster::duration)]
    wait: Duration,
    /// Trust this certificate (PEM) in place of the system's and the public authorities
    #[arg(long, value_name = "FILE")]
    tls_ca: Option<PathBuf>,
    /// The most memory for datasets that are not in use
    #[arg(long, value_name = "MB", default_value_t = cluster::CACHE_MEGABYTES)]
    cache_mb: u16,
    /// Let the coordinator's `python` and `command` algorithms run code here
    #[arg(long)]
    allow_programs: bool,
    /// The far end of `run --ssh`
    #[arg(long, hide = true, conflicts_with = "url")]
    stdio: bool,
}

pub fn endpoint(url: &str, authority: Option<&PathBuf>) -> Result<Endpoint> {
    eciton_proto::endpoint(url, authority.map(|path| files::read(path)).transpose()?.as_deref()).map_err(Failure::Input)
}

pub async fn execute(args: Args, registry: &Registry) -> Result<()> {
    let registry = &registry.allowing_programs(args.allow_programs);
    let (threads, stop) = (args.threads.map_or_else(cluster::all_cores, usize::from), signals::stop_token());
    let Some(url) = args.url else { return over_stdio(threads, stop, registry).await };
    let endpoint = endpoint(&url, args.tls_ca.as_ref())?;
    let (token, cache_bytes) = (token::for_coordinator(&endpoint)?, usize::from(args.cache_mb) << 20);
    let config =
        Config { registry: registry.clone(), endpoint, pipes: None, token, threads, wait: args.wait, cache_bytes };
    Ok(eciton_worker::work(config, stop).await?)
}

/// Standard input and output are the one connection, and the worker ends with it.
async fn over_stdio(threads: usize, stop: CancellationToken, registry: &Registry) -> Result<()> {
    let (pipes, mut far_ends) = mpsc::unbounded_channel();
    let tunnel = async {
        let (mut input, mut output) = (tokio::io::stdin(), tokio::io::stdout());
        output.write_all(format!("{}\n", ssh::GREETING).as_bytes()).await.ok()?;
        let (mut from_worker, mut to_worker) = tokio::io::split(far_ends.recv().await?);
        tokio::select! {
            _ = tokio::io::copy(&mut from_worker, &mut output) => {}
            _ = tokio::io::copy(&mut input, &mut to_worker) => {}
        }
        // The worker may have yet to read that the study is finished.
        tokio::time::sleep(Duration::from_millis(200)).await;
        Some(())
    };
    tokio::select! {
        ended = eciton_worker::work(cluster::piped_worker(pipes, threads, registry), stop) => Ok(ended?),
        _ = tunnel => Err(Failure::NoCoordinator("the connection has closed".into())),
    }
}
