//! `eciton train`.

use std::path::PathBuf;

use eciton_colony::settings::Value;
use eciton_coordinator::RunRequest;
use eciton_coordinator::store::{Kept, Store};
use eciton_study::{Algorithm, Data, Run};

use crate::cli::cluster::{Cluster, Ports, Service, Workers};
use crate::cli::inputs::Columns;
use crate::cli::{Failure, console, files};

/// Train one model on all rows
#[derive(clap::Args)]
#[command(after_help = "Examples:
  eciton train mine.csv --target outcome --ignore id --algorithm ann-committee --out model.json
  eciton train genes.csv --hierarchy go.obo --algorithm hm-ant-miner-order --set preset=compact --out rules.json")]
pub struct Args {
    /// Data files, which are joined, or a catalog name such as uci/iris
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// `eciton settings` lists the kinds and their settings
    #[arg(long, value_name = "KIND")]
    algorithm: String,
    /// The model file to write
    #[arg(long, value_name = "MODEL")]
    out: PathBuf,
    /// Change a setting
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    set: Vec<(String, Value)>,
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    columns: Columns,
    #[command(flatten)]
    workers: Workers,
    #[command(flatten)]
    service: Service,
}

fn assignment(text: &str) -> Result<(String, Value), &'static str> {
    text.split_once('=').map(|(key, value)| (key.trim().to_owned(), Value::from_text(value))).ok_or("write KEY=VALUE")
}

pub async fn execute(args: Args) -> Result<(), Failure> {
    let algorithm = Algorithm::new(&args.algorithm, &args.set)?;
    args.service.access(&args.workers)?;
    files::check(&args.out, &args.data)?;
    let loaded = args.columns.load(args.data)?;
    loaded.notices.iter().for_each(|notice| console::notice(notice));
    let (data, name) = (Data::new(&loaded.dataset), algorithm.kind().name);
    drop(loaded);
    algorithm.estimate(&data.size).map_err(Failure::input)?;
    for (setting, lacks) in algorithm.idle_settings(&data.size) {
        console::notice(&format!("`{setting}` does nothing; it needs {lacks}"));
    }

    let (store, run, rows) =
        (Store::in_memory()?, Run::training(data.hash.clone(), algorithm, args.seed), data.size.rows);
    let ports = Ports::bind(&args.service, &args.workers).await?;
    let mut cluster = Cluster::start(name, store.clone(), ports, &args.workers, &args.service).await;
    cluster.serve_page(super::report::live_page(None));
    let executed = cluster.execute(vec![RunRequest { run: run.clone(), data, label: name.into() }]).await;
    let (is_finished, failure) = (executed.is_ok(), cluster.coordinator.status().await.failures.pop());
    let written = match (store.get(Kept::Model, &run.key())?, failure) {
        (Some(json), _) => files::write(&args.out, |out| out.write_all(json.as_bytes())),
        (None, Some(failure)) => Err(Failure::Other(failure.cause)),
        (None, None) => executed.map_err(|failure| match failure {
            Failure::Stopped { status, .. } => {
                Failure::Stopped { status, message: "stopped before the model was trained" }
            }
            other => other,
        }),
    };
    cluster.close(is_finished).await.and(written)?;
    let sizes: String =
        store.metrics(&run.key())?.into_iter().map(|(metric, value)| format!(", {value} {}", metric.word())).collect();
    console::print(&format!("Wrote {}: {name} on {rows} rows{sizes}\n", args.out.display()))
}
