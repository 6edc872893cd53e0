//! `eciton train`.

use std::path::PathBuf;

use eciton_coordinator::store::{Kept, Store};
use eciton_coordinator::{Data, RunRequest};
use eciton_data::Target;
use eciton_learn::{Algorithm, Registry, Run};

use crate::cli::cluster::{Cluster, Ports, Service, Workers};
use crate::cli::inputs::Columns;
use crate::cli::{Failure, console, files};

/// Train one model on all rows
#[derive(clap::Args)]
#[command(after_help = "Examples:
  eciton train mine.csv --target outcome --ignore id --algorithm ann-committee --out model.json
  eciton train genes.csv --hierarchy go.obo --algorithm hm-ant-miner-order --set preset=compact --out rules.json")]
pub struct Args {
    /// Data files, whose rows are stacked; - for standard input; or a catalog name such as uci/iris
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
    set: Vec<(String, String)>,
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    columns: Columns,
    #[command(flatten)]
    workers: Workers,
    #[command(flatten)]
    service: Service,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(key, value)| (key.trim().to_owned(), value.to_owned())).ok_or("write KEY=VALUE")
}

pub async fn execute(args: Args, registry: &Registry) -> Result<(), Failure> {
    let algorithm = Algorithm::from_text(registry.find(&args.algorithm)?, &args.set)?;
    args.service.access(&args.workers)?;
    files::check(&args.out, &args.data)?;
    let loaded = args.columns.load(args.data)?;
    loaded.notices.iter().for_each(|notice| console::notice(notice));
    let (data, hash, name) = (Data::new(&loaded.dataset), loaded.dataset.fingerprint(), algorithm.kind().name());
    let schema = &loaded.dataset.schema;
    let target = match schema.target() {
        Target::Labels => format!("{} labels", schema.class_names().len()),
        _ => format!("`{}`", schema.target_name),
    };
    drop(loaded);
    registry.check(&algorithm, &data.size).map_err(Failure::input)?;
    algorithm.idle_notices(&data.size).iter().for_each(|notice| console::notice(notice));

    let (store, run, rows) = (Store::in_memory()?, Run::training(hash, algorithm.clone(), args.seed), data.size.rows);
    let ports = Ports::bind(&args.service, &args.workers).await?;
    let mut cluster = Cluster::start(name, store.clone(), ports, &args.workers, &args.service, registry).await;
    cluster.serve_page(super::report::live_page(None, registry));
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
        store.metrics(&run.key())?.into_iter().map(|(metric, value)| format!(", {value} {metric}")).collect();
    console::print(&format!("Wrote {}: {name} on {rows} rows{sizes}, to predict {target}\n", args.out.display()))
}
