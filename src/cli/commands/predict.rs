//! `eciton predict`.

use std::io::{self, Write};
use std::path::PathBuf;

use eciton_data::read::Rows;
use eciton_report::csv_files::Sheet;
use eciton_report::models;
use eciton_study::Model;

use crate::cli::inputs::Dialect;
use crate::cli::{Failure, console, files, inputs};

/// Predict each row of a file, as CSV: the prediction, then a probability for each class
#[derive(clap::Args)]
#[command(after_help = "Example:\n  eciton predict model.json new.csv --id patient --explain > predictions.csv")]
pub struct Args {
    model: PathBuf,
    /// Its columns are matched by name; it needs no target column
    data: PathBuf,
    /// Copy these columns to the front of each line
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    id: Vec<String>,
    /// Add a last column with the rule that fired
    #[arg(long)]
    explain: bool,
    /// Write to this file, whole or not at all [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    dialect: Dialect,
}

pub fn execute(args: Args) -> Result<(), Failure> {
    let model = inputs::model(&args.model)?;
    let no_rule =
        || Failure::Input(format!("--explain names the one rule that fired, and `{}` has no such", model.algorithm));
    let explanations = args.explain.then(|| models::explanations(&model).ok_or_else(no_rule)).transpose()?;
    let mut rows = Rows::open(&model.schema, &(&args.data).into(), &args.dialect.options(), &args.id)?;
    let mut bad_row = None;
    let mut fill = |out: &mut dyn Write| {
        let read = |rows: &mut Rows, cells: &mut Vec<f64>| {
            rows.read(cells).map_err(|error| io::Error::other(bad_row.insert(error).clone()))
        };
        stream(&model, &mut rows, read, &args.id, explanations.as_deref(), out)
    };
    let written = match &args.out {
        Some(path) => files::check(path, &[args.data, args.model]).and_then(|()| files::write(path, fill)),
        None => fill(&mut io::stdout().lock()).map_err(Failure::from),
    };
    rows.notices().iter().for_each(|notice| console::notice(notice));
    bad_row.map_or(written, |error| Err(error.into()))
}

fn stream(
    model: &Model,
    rows: &mut Rows,
    mut read: impl FnMut(&mut Rows, &mut Vec<f64>) -> io::Result<bool>,
    ids: &[String],
    explanations: Option<&[String]>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let header = ids.iter().map(String::as_str).chain(["prediction"]).chain(model.classes().iter().map(String::as_str));
    let mut sheet = Sheet::new(out, header.chain(explanations.map(|_| "rule")))?;
    let (mut cells, mut shares) = (Vec::new(), vec![0.0; model.classes().len()]);
    while read(rows, &mut cells)? {
        model.predict(&cells, &mut shares);
        let (prediction, rule) = (
            models::predicted(&shares, &model.schema.classes),
            explanations.and_then(|all| all.get(model.decider(&cells)?)),
        );
        sheet.row_with_note(rows.carried().chain([&*prediction]), shares.iter().copied(), rule.map(String::as_str))?;
    }
    sheet.finish()
}
