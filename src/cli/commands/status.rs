//! `eciton status`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use eciton_coordinator::store::Store;
use eciton_export::terminal::columns;
use eciton_proto::{StatusReply, StatusRequest};
use tonic::Status;

use crate::cli::{Result, console, token};

/// Show a study's progress, workers and failures
#[derive(clap::Args)]
#[command(after_help = "Examples:
  eciton status results/quickstart
  eciton status http://lab1:7420 --json")]
pub struct Args {
    /// A study's folder, or a coordinator, which also knows the workers and the time left
    #[arg(value_name = "DIR|URL")]
    place: String,
    #[arg(long)]
    json: bool,
    /// Trust this certificate (PEM) in place of the system's and the public authorities
    #[arg(long, value_name = "FILE")]
    tls_ca: Option<PathBuf>,
}

pub async fn execute(args: Args) -> Result<()> {
    let folder = Path::new(&args.place);
    let status = if args.place.contains(':') && !folder.exists() { ask(&args).await? } else { read(folder)? };
    if args.json {
        return console::print_json(&status);
    }
    let mut text = format!("{}: {}\n", status.study, console::describe(&status));
    if !status.waiting.is_empty() {
        text += &format!("{}\n", status.waiting);
    }
    if !status.workers.is_empty() {
        let row = |worker: &eciton_proto::WorkerStatus| {
            let state = match &worker.set_aside {
                _ if worker.silent => "silent".into(),
                Some(cause) => format!("set aside: {cause}"),
                None => "alive".into(),
            };
            vec![worker.name.clone(), state, worker.simd.clone(), format!("{}/{}", worker.busy, worker.threads)]
        };
        let header = ["worker", "state", "simd", "busy"].map(String::from).to_vec();
        text += &format!("\n{}", columns([header].into_iter().chain(status.workers.iter().map(row)), 3));
    }
    for worker in &status.workers {
        text.extend(worker.declines.iter().map(|cause| format!("declined by {}: {cause}\n", worker.name)));
    }
    text.extend(status.failures.iter().map(|failure| format!("failed: {}: {}\n", failure.run, failure.cause)));
    console::print(&text)
}

async fn ask(args: &Args) -> Result<StatusReply> {
    let endpoint = super::worker::endpoint(&args.place, args.tls_ca.as_ref())?;
    let token = token::for_coordinator(&endpoint)?;
    let asked = async {
        let channel = endpoint.connect().await.map_err(|error| Status::from_error(error.into()))?;
        eciton_proto::client(channel, token().as_ref()).status(StatusRequest {}).await
    };
    let reply = tokio::time::timeout(Duration::from_secs(10), asked)
        .await
        .unwrap_or_else(|_| Err(Status::deadline_exceeded("it timed out")));
    Ok(reply.map_err(|status| eciton_worker::classify(&status, &endpoint))?.into_inner())
}

fn read(folder: &Path) -> Result<StatusReply> {
    let store = Store::read(folder)?;
    let snapshot = store.progress()?;
    let failures: Vec<_> =
        snapshot.failures().map(|(run, cause)| eciton_proto::Failure { run, cause: cause.to_owned() }).collect();
    let (runs, finished, failed) = (snapshot.runs.len() as u64, snapshot.finished() as u64, failures.len() as u64);
    let waiting = match runs.saturating_sub(finished + failed) {
        0 => String::new(),
        left if Store::is_in_use(folder) => {
            format!("{left} to go: a coordinator is at work; its address tells of workers and the time left")
        }
        left => format!("{left} waiting: no coordinator is running; `eciton run` goes on from here"),
    };
    let (cpu_seconds, study, complete) = (snapshot.cpu_seconds(), snapshot.plan.name, waiting.is_empty());
    Ok(StatusReply { study, complete, runs, finished, failed, waiting, failures, cpu_seconds, ..Default::default() })
}
