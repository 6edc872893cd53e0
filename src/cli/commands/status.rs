//! `eciton status`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use eciton_coordinator::store::Store;
use eciton_export::terminal::columns;
use eciton_proto::{Failure, StatusReply, StatusRequest, WorkerStatus};
use eciton_study::Snapshot;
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
    let workers = status.workers.iter().chain(&status.departed);
    if status.workers.len() + status.departed.len() > 0 {
        let row = |worker: &WorkerStatus| {
            vec![
                worker.name.clone(),
                worker.state.clone(),
                worker.simd.clone(),
                format!("{}/{}", worker.busy, worker.threads),
            ]
        };
        let header = ["worker", "state", "simd", "busy"].map(String::from).to_vec();
        text += &format!("\n{}", columns([header].into_iter().chain(workers.clone().map(row)), 3));
    }
    for worker in workers {
        text.extend(worker.declines.iter().map(|cause| format!("declined by {}: {cause}\n", worker.name)));
    }
    text.extend(status.causes().iter().map(|line| format!("failed: {line}\n")));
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

/// What a study's stored runs tell.
pub(super) fn of_runs(snapshot: &Snapshot) -> StatusReply {
    let (study, runs, finished) = (snapshot.plan.name.clone(), snapshot.runs.len() as u64, snapshot.finished() as u64);
    let mut status = StatusReply { study, runs, finished, cpu_seconds: snapshot.cpu_seconds(), ..Default::default() };
    let failures =
        Vec::from_iter(snapshot.failures().map(|(run, cause)| Failure { run, cause: cause.into(), runs: 1 }));
    failures.iter().for_each(|failure| status.add_failure(failure.clone()));
    StatusReply { failures, ..status }
}

fn read(folder: &Path) -> Result<StatusReply> {
    let status = of_runs(&Store::read(folder)?.progress()?);
    let waiting = match status.runs.saturating_sub(status.finished + status.failed) {
        0 => String::new(),
        left if Store::is_in_use(folder) => {
            format!("{left} to go: a coordinator is at work; its address tells of workers and the time left")
        }
        left => format!("{left} waiting: no coordinator is running; `eciton run` goes on from here"),
    };
    Ok(StatusReply { complete: waiting.is_empty(), waiting, ..status })
}
