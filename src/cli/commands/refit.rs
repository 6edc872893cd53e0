//! `eciton refit`.

use std::path::PathBuf;

use eciton_learn::Invalid;
use eciton_learn::description::written::Mistake;
use eciton_learn::description::{Form, Line};
use eciton_learn::settings::Value;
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
        Failure::Input(cause) if let Some(mistake) = Mistake::in_refusal(cause) => card.error(mistake).into(),
        _ => failure,
    };
    let outcome = fit(&card.algorithm, loaded.dataset, &args.training, false, registry).await.map_err(at_its_line)?;
    let bytes = outcome.model.as_deref().expect("a training run keeps its model");
    let model = ModelFile::from_bytes(bytes, registry).map_err(Failure::other)?;
    let doubts = doubts(model.of_columns()).map_err(Failure::other)?.into_iter().enumerate();
    let notice = |(line, why): (usize, Option<&str>)| {
        Some(card.error(Mistake { line, keys: Vec::new(), message: why?.into() }).to_string())
    };
    console::notices(doubts.filter_map(notice));
    Ok(())
}

/// For each line, what its author may not have meant.
fn doubts(model: &ModelFile) -> Result<Vec<Option<&'static str>>, Invalid> {
    Ok(match model.describe()? {
        Form::Card(card) => {
            let least = model.settings.get("min_rows").and_then(Value::as_f64).unwrap_or(0.0);
            let least = if least < 1.0 { least * f64::from(card.coverage.rows) } else { least };
            let doubt = |line: &Line| match line.factor.conditions().map(|_| line.coverage.rows) {
                Some(0) => Some("this line holds for no row"),
                Some(rows) if f64::from(rows) < least => Some("this line holds for fewer rows than `min_rows`"),
                _ if line.points.iter().any(|&points| points != 0.0) => None,
                _ => Some("this line gets no points: its rows show no effect, or one that goes against `monotone`"),
            };
            card.lines.iter().map(doubt).collect()
        }
        Form::Rules(list) => {
            let given = list.rules.iter().filter(|rule| !rule.conditions.is_empty());
            given.map(|rule| (rule.prediction.rows() == 0).then_some("no row ends at this line")).collect()
        }
        _ => Vec::new(),
    })
}
