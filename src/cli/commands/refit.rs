//! `eciton refit`.

use std::path::PathBuf;

use eciton_learn::description::Form;
use eciton_learn::description::written::Mistake;
use eciton_runs::{ModelFile, Registry};
use eciton_study::file::CardFile;

use super::train::{Training, fit};
use crate::cli::inputs::Columns;
use crate::cli::{Failure, Result, console, files};

/// Make a model of a card or a list that you have edited: it keeps the lines, and fits their points and counts again
#[derive(clap::Args)]
#[command(after_help = "Example:
  eciton export card.json --to card.toml
  eciton refit card.toml loans.csv --out edited.json")]
pub struct Args {
    /// As `export --to card.toml` writes it
    card: PathBuf,
    /// Data files, whose rows are stacked; - for standard input; or a catalog name such as uci/iris
    #[arg(required = true)]
    data: Vec<PathBuf>,
    #[command(flatten)]
    training: Training,
    #[command(flatten)]
    columns: Columns,
}

pub async fn execute(args: Args, registry: &Registry) -> Result<()> {
    let card = CardFile::parse(&args.card, &files::read(&args.card)?, registry)?;
    args.training.check([args.columns.with_own_files(&args.data), vec![args.card]].concat())?;
    let loaded = args.columns.load_for_card(args.data, card.options.clone())?;
    console::notices(&loaded.notices);
    card.check(&loaded.dataset)?;
    let at_its_line = |failure| match &failure {
        Failure::Input(cause) | Failure::Other(cause) if let Some(mistake) = Mistake::in_refusal(cause) => {
            card.error(mistake).into()
        }
        _ => failure,
    };
    let outcome = fit(&card.algorithm, loaded.dataset, &args.training, false, registry).await.map_err(at_its_line)?;
    let bytes = outcome.model.as_deref().expect("a training run keeps its model");
    let model = ModelFile::from_bytes(bytes, registry).map_err(Failure::other)?;
    let (idle, message) = match model.of_columns().describe().map_err(Failure::other)? {
        Form::Card(own) => (
            Vec::from_iter(own.lines.iter().map(|line| line.points.iter().all(|&points| points == 0.0))),
            "this line gets no points: its rows show no effect, or one that goes against `monotone`",
        ),
        Form::Rules(own) => (
            own.rules.iter().map(|rule| rule.prediction.rows() == 0 && !rule.conditions.is_empty()).collect(),
            "no row ends at this line",
        ),
        _ => (Vec::new(), ""),
    };
    let notice = |line| card.error(Mistake { line, keys: Vec::new(), message: message.into() }).to_string();
    console::notices((0..idle.len()).filter(|&line| idle[line]).map(notice));
    Ok(())
}
