//! `eciton predict`.

use std::io::{self, Write};
use std::path::PathBuf;

use eciton_data::read::Rows;
use eciton_learn::{ModelFile, Registry};
use eciton_report::csv_files::Sheet;
use eciton_report::models::{self, Explainer};

use crate::cli::inputs::Dialect;
use crate::cli::{Failure, console, files, inputs};

/// Predict each row of a file, as CSV: the prediction, then a probability for each class
#[derive(clap::Args)]
#[command(after_help = "Example:\n  eciton predict model.json new.csv --id patient --explain > predictions.csv")]
pub struct Args {
    model: PathBuf,
    /// A data file, or - for standard input. Its columns are matched by name; it needs no target column
    data: PathBuf,
    /// Copy these columns to the front of each line
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    id: Vec<String>,
    /// Add a last column with the rule that fired, or a scorecard's points
    #[arg(long)]
    explain: bool,
    /// Write to this file, whole or not at all [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    dialect: Dialect,
}

pub fn execute(args: Args, registry: &Registry) -> Result<(), Failure> {
    let model = inputs::model(&args.model, registry)?;
    let explainer = args.explain.then(|| explainer(&model)).transpose()?;
    let mut rows = Rows::open(&model.schema, &(&args.data).into(), &args.dialect.options(), &args.id)?;
    let mut bad_row = None;
    let mut fill = |out: &mut dyn Write| {
        let read = |rows: &mut Rows, cells: &mut Vec<f64>| {
            rows.read(cells).map_err(|error| io::Error::other(bad_row.insert(error).clone()))
        };
        stream(&model, &mut rows, read, &args.id, explainer.as_ref(), out)
    };
    let written = match &args.out {
        Some(path) => files::check(path, &[args.data, args.model]).and_then(|()| files::write(path, fill)),
        None => fill(&mut io::stdout().lock()).map_err(Failure::from),
    };
    rows.notices().iter().for_each(|notice| console::notice(notice));
    bad_row.map_or(written, |error| Err(error.into()))
}

fn explainer(model: &ModelFile) -> Result<Explainer<'_>, Failure> {
    let no_rule =
        || format!("--explain names the one rule that fired or a scorecard's points, and `{}` has no such", model.kind);
    Explainer::new(model.describe().map_err(Failure::input)?, model).ok_or_else(|| Failure::Input(no_rule()))
}

/// Predicts a batch of rows at a time. The rows before a bad one are still written.
fn stream(
    model: &ModelFile,
    rows: &mut Rows,
    mut read: impl FnMut(&mut Rows, &mut Vec<f64>) -> io::Result<bool>,
    ids: &[String],
    explainer: Option<&Explainer<'_>>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let header = ids.iter().map(String::as_str).chain(["prediction"]).chain(model.classes().iter().map(String::as_str));
    let mut sheet = Sheet::new(out, header.chain(explainer.map(Explainer::heading)))?;
    let (attributes, mut row, mut more) = (model.schema.attributes.len(), Vec::new(), Ok(true));
    while matches!(more, Ok(true)) {
        let (mut cells, mut carried) = (Vec::new(), Vec::new());
        while carried.len() < model.batch_rows() {
            more = read(rows, &mut row);
            let Ok(true) = more else { break };
            cells.append(&mut row);
            carried.push(Vec::from_iter(rows.carried().map(String::from)));
        }
        let probabilities = model.predict(&cells);
        let batch = cells.chunks(attributes).zip(probabilities.chunks(model.classes().len()));
        for (ids, (row, shares)) in carried.into_iter().zip(batch) {
            let words = ids.into_iter().chain([models::predicted(shares, model)]);
            let note = explainer.map(|explainer| explainer.explain(row, shares));
            sheet.row_with_note(words, shares.iter().copied(), note.as_deref())?;
        }
    }
    sheet.finish().and(more.map(drop))
}
