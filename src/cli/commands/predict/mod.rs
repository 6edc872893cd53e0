//! `eciton predict`.

mod additions;
mod formats;
mod proteins;

use std::io::{self, Write};
use std::path::PathBuf;

use eciton_data::DataError;
use eciton_export::MOST_REASONS;

use eciton_formats::{Cell, Columnar, Input, Options, Rows, Stored};
use eciton_runs::{ModelFile, Registry};

use crate::cli::inputs::{self, Reading};
use crate::cli::{Failure, Result, console, files};
use additions::{Additions, Line};
use formats::{CAFA_TERMS, Format, Row};
use proteins::Proteins;

/// Predict each row of a file, as CSV: the prediction, then for classes a probability for each
#[derive(clap::Args)]
#[command(after_help = "Examples:
  eciton predict model.json new.csv --id patient --explain > predictions.csv
  eciton predict card.json applicants.csv --reasons 4
  eciton predict model.json expression.csv --id gene --top 10
  eciton predict model.eciton new.fasta --hits new.tsv --top 10 --known goa.gaf --hierarchy go-basic.obo
  eciton predict prices.json houses.csv --interval 0.9")]
pub struct Args {
    model: PathBuf,
    /// A data file, or - for standard input. Its columns are matched by name; it needs only those that the model reads
    data: PathBuf,
    /// Copy these columns to the front of each line. The first names the rows for --join and --hits [default: that column]
    #[arg(long, value_name = "COLUMN,...")]
    id: Vec<String>,
    /// Add the rule that fired, a scorecard's points, or for any other model each attribute's contribution (SHAP values)
    #[arg(long)]
    explain: bool,
    /// Add the N attributes that count most against each row, with what they cost: on a scorecard, against their best
    #[arg(long, value_name = "N", conflicts_with_all = ["top", "cafa"], value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_REASONS)))]
    reasons: Option<u32>,
    /// Add `lower` and `upper`, between which this share of the true numbers lie: from 0.5 to 0.99
    #[arg(long, value_name = "LEVEL")]
    interval: Option<f64>,
    /// Write a line for each of a row's N most useful classes, with their names; with --hits, and the nearest protein with each
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    top: Option<u32>,
    /// Leave out the terms that this file of annotations gives a row already, with their ancestors
    #[arg(long, value_name = "FILE", requires = "top")]
    known: Option<PathBuf>,
    /// The ontology of those terms
    #[arg(long, value_name = "FILE", requires = "known")]
    hierarchy: Option<PathBuf>,
    /// The evidence that makes a term known [default: all but IEA and ND]
    #[arg(long, value_name = "CODE,...", requires = "known", value_delimiter = ',', value_parser = eciton_formats::evidence_codes)]
    evidence: Vec<inputs::Codes>,
    /// Write a submission to CAFA: each row's likeliest terms, up to --top or 1500
    #[arg(long, conflicts_with = "explain")]
    cafa: bool,
    /// Put the AUTHOR, MODEL, KEYWORDS and END lines of CAFA 1 to 4 around that
    #[arg(long, value_name = "NAME", requires = "cafa", value_parser = one_word)]
    team: Option<String>,
    /// Write to this file: .parquet, .arrow, .npy, or else CSV [default: standard output]. Either gets all rows or none
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
}

fn one_word(text: &str) -> Result<String, &'static str> {
    Some(text.to_owned()).filter(|text| is_one_word(text)).ok_or("it takes one word, with no spaces")
}

fn is_one_word(text: &str) -> bool {
    !text.is_empty() && !text.contains(|c: char| c.is_whitespace() || c.is_control())
}

impl Args {
    fn options(&self) -> Options {
        Options {
            id: self.id.first().and_then(|list| list.split(',').next()).map(String::from),
            annotations: self.known.as_ref().map(Input::from),
            hierarchy: self.hierarchy.as_ref().map(Input::from),
            evidence: self.evidence.concat(),
            ..self.reading.clone().options()
        }
    }

    fn ends_in(&self, ending: &str) -> bool {
        self.out.as_ref().and_then(|path| path.extension()).is_some_and(|own| own.eq_ignore_ascii_case(ending))
    }

    fn columnar(&self) -> Option<Columnar> {
        self.out.as_deref().and_then(Columnar::of)
    }

    fn format<'a>(
        &self,
        out: &'a mut dyn Write,
        model: &'a ModelFile,
        ids: &[String],
        additions: &Additions<'_>,
    ) -> io::Result<Format<'a>> {
        let top = self.top.map(|count| count as usize);
        match top {
            _ if self.cafa => Format::cafa(out, self.team.as_deref(), top.unwrap_or(CAFA_TERMS)),
            _ if self.ends_in("npy") => {
                Ok(Format::Npy(out, Vec::new(), additions.header(model.classes().to_vec()).len()))
            }
            Some(_) if ids.is_empty() => Format::table(out, self.columnar(), model, &["row".into()], top, additions),
            _ => Format::table(out, self.columnar(), model, ids, top, additions),
        }
    }

    /// What the lines of the row just read start with. Rows are numbered from 1.
    fn ids(&self, rows: &Rows, number: usize) -> Result<Vec<Cell<'static>>, DataError> {
        match &Vec::from_iter(rows.carried().map(Cell::into_owned))[..] {
            [] if self.top.is_some() => Ok(vec![Cell::Stored(Stored::Whole(number as i64))]),
            [id] if self.cafa && !is_one_word(&id.text()) => Err(DataError::new(format!(
                "the `--id` of row {number} is empty or has a space, which CAFA's format cannot hold"
            ))),
            ids => Ok(ids.to_vec()),
        }
    }
}

pub fn execute(args: Args, registry: &Registry) -> Result<()> {
    let options = args.options();
    let own_files = options.files().map(|input| input.path().to_owned());
    let read = Vec::from_iter([args.data.clone(), args.model.clone()].into_iter().chain(own_files));
    match &args.out {
        Some(path) => files::check(path, &read)?,
        None => files::Inputs::new(&read).check("/dev/stdout".as_ref())?,
    }
    let model = inputs::model(&args.model, registry)?;
    if model.scale.is_some() && (args.cafa || args.top.is_some()) {
        return Err(Failure::Input("--top and --cafa list classes, and the model predicts a number".into()));
    }
    if ["xlsx", "xls", "ods"].iter().any(|ending| args.ends_in(ending)) {
        return Err(Failure::input("--out writes no workbook; a spreadsheet opens a .csv"));
    }
    if args.ends_in("npy") && (args.top.is_some() || args.explain || args.reasons.is_some() || !args.id.is_empty())
        || args.cafa && args.columnar().is_some()
    {
        return Err(Failure::input(
            "an .npy file holds only numbers, and a submission to CAFA is text; name another --out",
        ));
    }
    let mut proteins = Proteins::new(&model, &options)?;
    let mut rows = Rows::open(&model, &(&args.data).into(), &options, &args.id)?.counting(model.surprises());
    let ids = rows.carried_names().to_vec();
    if args.cafa && (ids.len() != 1 || !model.classes().iter().all(|name| is_one_word(name))) {
        return Err(Failure::Input("--cafa needs one `--id` column, and classes with no space in their names".into()));
    }
    let additions =
        Additions::new(&model, args.interval, args.explain, args.reasons, registry).map_err(Failure::input)?;

    let (mut bad_row, mut number) = (None, 0);
    let mut read = |cells: &mut Vec<f64>| {
        number += 1;
        let ids = rows.read(cells).and_then(|has_row| has_row.then(|| args.ids(&rows, number)).transpose());
        ids.map(|ids| Some((ids?, rows.name().unwrap_or_default())))
            .map_err(|error| io::Error::other(bad_row.insert(error).clone()))
    };
    let fill = |out: &mut dyn Write| {
        let format = args.format(out, &model, &ids, &additions)?;
        stream(&model, &mut read, &mut proteins, &additions, format)
    };
    let written = match &args.out {
        Some(path) => files::write(path, fill),
        None => files::print(fill),
    };
    console::notices(rows.notices().into_iter().chain(proteins.notices()));
    bad_row.map_or(written, |error| Err(error.into()))
}

/// Predicts a batch of rows at a time. `read` fills in a row's cells and returns its identifiers and its name, until the end.
fn stream(
    model: &ModelFile,
    mut read: impl FnMut(&mut Vec<f64>) -> io::Result<Option<(Vec<Cell<'static>>, String)>>,
    proteins: &mut Proteins<'_>,
    additions: &Additions<'_>,
    mut format: Format<'_>,
) -> io::Result<()> {
    let (attributes, mut row, mut more) = (model.schema.attributes.len(), Vec::new(), true);
    while more {
        let (mut cells, mut carried) = (Vec::new(), Vec::new());
        while carried.len() < model.batch_rows() {
            more = read(&mut row)?.map(|ids| carried.push(ids)).is_some();
            if !more {
                break;
            }
            cells.append(&mut row);
        }
        let mut outputs = model.predict(&cells);
        for ((_, name), own) in carried.iter().zip(outputs.chunks_mut(model.classes().len())) {
            proteins.revise(name, own);
        }
        let batch = cells.chunks(attributes).zip(outputs.chunks(model.classes().len()));
        let (mut ids, mut lines) = (Vec::new(), Vec::new());
        for ((own, name), (cells, outputs)) in carried.iter().zip(batch) {
            let evidence = |class: Option<usize>| proteins.nearest(name, class?);
            lines.extend(format.lines(outputs).into_iter().map(|class| Line {
                cells,
                outputs,
                class,
                evidence: evidence(class),
            }));
            ids.resize(lines.len(), own);
        }
        // With many lines a row, a whole batch's contributions would take too much memory.
        for (ids, lines) in ids.chunks(model.batch_rows()).zip(lines.chunks(model.batch_rows())) {
            for ((ids, line), added) in ids.iter().zip(lines).zip(additions.of(lines)?) {
                format.write(model, Row { ids, line, added })?;
            }
        }
    }
    format.finish()
}
