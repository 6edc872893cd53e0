//! Reading what a command is given: data files, catalog datasets and study files.

use std::io::Read;
use std::path::{Path, PathBuf};

use eciton_coordinator::Data;
use eciton_data::words::choose;
use eciton_data::{Aspect, Dataset, DateOrder};
use eciton_formats::{ColumnType, Decimal, Input, LabelNames, Loaded, Mark, Options, Source, Task, catalog};
use eciton_runs::validation::By;
use eciton_runs::{ModelFile, Registry};
use eciton_study::file::{Files, StudyFile};
use eciton_study::{Plan, Study};

use crate::cli::download::Catalog;
use crate::cli::{Failure, Result, console, files};

fn column_type(text: &str) -> Result<(String, ColumnType), String> {
    let (name, kind) =
        text.rsplit_once('=').ok_or("write COLUMN=numeric, COLUMN=nominal, COLUMN=date or COLUMN=set")?;
    Ok((name.to_owned(), choose(kind)?))
}

fn identity(text: &str) -> Result<f64, String> {
    eciton_formats::identity(text.trim_end_matches('%').parse().unwrap_or(0.0))
}

/// How a file is written, where it does not show by itself.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Reading")]
pub struct Dialect {
    /// A workbook's sheet, by name or number [default: the first]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The file has no header; its columns are column1, column2, ...
    #[arg(long, conflicts_with = "header")]
    no_header: bool,
    /// The first row holds names, even if they look like data
    #[arg(long)]
    header: bool,
    /// One character, or tab or space
    #[arg(long, value_parser = eciton_formats::separator)]
    separator: Option<u8>,
    /// The character that encloses values, or none [default: "]
    #[arg(long, value_name = "MARK")]
    quote: Option<Mark>,
    /// The character, such as \, that makes the next quote or separator plain text; or none
    #[arg(long, value_name = "MARK")]
    escape: Option<Mark>,
    /// Skip the lines that start with this, such as #
    #[arg(long, value_name = "TEXT", value_parser = eciton_formats::comment, allow_hyphen_values = true)]
    comment: Option<String>,
    /// The words for a missing value, in place of NA, ? and the other usual ones
    #[arg(long, value_name = "WORD,...", value_delimiter = ',', allow_hyphen_values = true)]
    missing: Option<Vec<String>>,
    /// The decimal mark: point or comma
    #[arg(long, value_name = "MARK", value_parser = choose::<Decimal>)]
    decimal: Option<Decimal>,
    /// How to read 01/02/2024, if no date shows it: day-first, month-first or year-first
    #[arg(long, value_name = "ORDER", value_parser = choose::<DateOrder>)]
    dates: Option<DateOrder>,
    /// Such as windows-1252, for a file that is neither UTF-8 nor marked as UTF-16
    #[arg(long)]
    encoding: Option<String>,
    /// Keep the rows that look like totals, notes or a second header
    #[arg(long)]
    all_rows: bool,
}

impl Dialect {
    pub fn options(self) -> Options {
        Options {
            sheet: self.sheet,
            header: (self.header || self.no_header).then_some(self.header),
            separator: self.separator,
            quote: self.quote,
            escape: self.escape,
            comment: self.comment,
            missing: self.missing,
            decimal: self.decimal,
            dates: self.dates,
            encoding: self.encoding,
            all_rows: self.all_rows,
            ..Options::default()
        }
    }
}

/// The files that add to a data file's rows, and how that is written.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Reading")]
pub struct Reading {
    /// Add this table's columns to the rows with the same --id. After an .npy matrix, join the names of its rows
    #[arg(long, value_name = "FILE")]
    join: Vec<PathBuf>,
    /// The proteins' hits on the training proteins, in the tabular format of DIAMOND, BLAST or MMseqs2
    #[arg(long, value_name = "FILE")]
    hits: Option<PathBuf>,
    #[command(flatten)]
    dialect: Dialect,
}

impl Reading {
    pub fn options(self) -> Options {
        let (join, hits) = (self.join.into_iter().map(Input::from).collect(), self.hits.map(Input::from));
        Options { join, hits, ..self.dialect.options() }
    }
}

/// What one word of `--evidence` stands for.
pub type Codes = Vec<&'static str>;

/// Where a file's labels are.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Reading")]
pub struct Labels {
    /// The column to predict [default: the last, or the model's]
    #[arg(long, value_name = "COLUMN")]
    target: Option<String>,
    /// The class of interest: for its metrics, a threshold, and how rules are shown [default: none, or the model's]
    #[arg(long, value_name = "CLASS", allow_hyphen_values = true)]
    positive: Option<String>,
    /// For a set of labels: their 0/1 columns, or Mulan's .xml file
    #[arg(long, value_name = "COLUMN,...|FILE", conflicts_with = "target")]
    labels: Vec<String>,
    /// The classes' hierarchy: a file of parent,child edges, or an .obo ontology
    #[arg(long, value_name = "FILE")]
    hierarchy: Option<PathBuf>,
    /// The rows' classes, in place of a target column: a GAF file, or two columns of genes and terms
    #[arg(long, value_name = "FILE")]
    annotations: Option<PathBuf>,
    /// A later release: test on the genes that have their first experimental term there, and train on experimental ones
    #[arg(long, value_name = "FILE")]
    test_annotations: Option<PathBuf>,
    /// The column that names each row, and so is no attribute [default: with annotations, hits or a join, the first]
    #[arg(long, value_name = "COLUMN")]
    id: Option<String>,
    /// Keep the annotations of these aspects of the Gene Ontology [default: all, or the model's]
    #[arg(long, value_name = "P|F|C,...", value_delimiter = ',', value_parser = choose::<Aspect>)]
    aspect: Vec<Aspect>,
    /// Keep the annotations with these evidence codes, or those that are experimental or curated [default: all but IEA and ND]
    #[arg(long, value_name = "CODE,...", value_delimiter = ',', value_parser = eciton_formats::evidence_codes)]
    evidence: Vec<Codes>,
    /// Leave out the classes with fewer rows; for a model, those that it lacks
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    min_class_rows: Option<u32>,
    /// The column that says how much each row counts, in training and in every metric
    #[arg(long, value_name = "COLUMN")]
    weight: Option<String>,
    #[command(flatten)]
    reading: Reading,
}

impl Labels {
    pub fn options(self) -> Options {
        let labels = LabelNames::new(self.labels, Path::new(""));
        Options {
            target: self.target,
            positive: self.positive,
            labels,
            hierarchy: self.hierarchy.map(Input::from),
            annotations: self.annotations.map(Input::from),
            test_annotations: self.test_annotations.map(Input::from),
            id: self.id,
            aspects: self.aspect,
            evidence: self.evidence.concat(),
            min_class_rows: self.min_class_rows,
            weight: self.weight,
            ..self.reading.options()
        }
    }

    /// The files that it names.
    pub fn files(&self) -> Vec<PathBuf> {
        self.clone().options().files().map(|input| input.path().to_owned()).collect()
    }

    /// Gives the model the class of interest that `--positive` names, if any.
    pub fn name_positive(&self, model: &mut ModelFile) -> Result<()> {
        let Some(typed) = &self.positive else { return Ok(()) };
        let before = model.threshold();
        model.schema.set_positive(typed)?;
        before.filter(|_| model.threshold() != before).map_or(Ok(()), |own| {
            let name = &model.classes()[own.positive];
            Err(Failure::Input(format!("the model cannot take another `--positive`: its threshold is for `{name}`")))
        })
    }

    /// Reads a file with labels in a model's terms, and prints its notices.
    pub fn load_for(self, model: &ModelFile, path: &Path) -> Result<Dataset> {
        self.load_with_columns(model, path, &[]).map(|(dataset, _)| dataset)
    }

    /// Likewise, with some more columns to part its rows by.
    pub fn load_with_columns(self, model: &ModelFile, path: &Path, names: &[String]) -> Result<(Dataset, Vec<By>)> {
        let source = Source::file(path, self.options());
        let (Loaded { dataset, notices, .. }, columns) = eciton_formats::load_with_columns(model, &source, names)?;
        let lacks_weights = (model.is_weighted && dataset.weights.unequal().is_none())
            .then(|| "the model learnt from weighted rows, and these all count the same; see --weight".into());
        let surprises =
            [dataset.surprises(&model.schema, &model.reads), dataset.unseen_classes(&model.schema), lacks_weights];
        let of_names = [model.hits_notice_of(&dataset), model.leak_notice(&dataset)];
        console::notices(notices.iter().chain(surprises.iter().chain(&of_names).flatten()));
        Ok((dataset, columns.into_iter().map(|(attribute, cells)| By { attribute, cells }).collect()))
    }
}

/// What to make of a file's columns.
#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub struct Columns {
    /// Leave these columns out
    #[arg(long, value_name = "COLUMN,...")]
    ignore: Vec<String>,
    /// Declare a column numeric, nominal, date or set
    #[arg(long = "type", value_name = "COLUMN=TYPE", value_parser = column_type)]
    types: Vec<(String, ColumnType)>,
    /// Rows with one value in this column are never parted into learning and validation rows
    #[arg(long, value_name = "COLUMN")]
    group: Option<String>,
    /// Proteins with a hit of this per cent of identity are never parted into learning and validation rows
    #[arg(long, value_name = "PER_CENT", value_parser = identity)]
    group_identity: Option<f64>,
    /// A column of dates or numbers that orders the rows; the latest are then those that tune and validate
    #[arg(long, value_name = "COLUMN")]
    time: Option<String>,
    /// `regression` if the target is a number to predict [default: classification]
    #[arg(long, value_name = "classification|regression", value_parser = choose::<Task>)]
    task: Option<Task>,
    #[command(flatten)]
    labels: Labels,
    #[command(flatten)]
    catalog: Catalog,
}

impl Columns {
    /// The files that are read with these data files.
    pub fn with_own_files(&self, data: &[PathBuf]) -> Vec<PathBuf> {
        let named = data.iter().cloned().chain(self.labels.files());
        named.chain(data.iter().flat_map(|name| self.catalog.paths(name))).collect()
    }

    /// Reads files, or the training rows of a catalog dataset such as `uci/iris`.
    pub fn load(self, paths: Vec<PathBuf>, may_spill: bool) -> Result<Loaded> {
        Ok(eciton_formats::load_spilling(&self.source(paths)?.training(), may_spill)?)
    }

    /// Likewise. What the flags leave unsaid is taken from a card's file.
    pub fn load_for_card(self, paths: Vec<PathBuf>, card: Options) -> Result<Loaded> {
        let mut source = self.source(paths)?.training();
        let own = &mut source.options;
        if own.target.is_none() && own.labels.is_none() && own.annotations.is_none() {
            (own.target, own.labels) = (card.target, card.labels);
        }
        (own.task, own.dates) = (own.task.or(card.task), own.dates.or(card.dates));
        (own.positive, own.missing) = (own.positive.take().or(card.positive), own.missing.take().or(card.missing));
        own.types = card.types.into_iter().chain(std::mem::take(&mut own.types)).collect();
        Ok(eciton_formats::load(&source)?)
    }

    /// As [`Self::load`], with the rows that `--test-annotations` adds.
    pub fn load_to_inspect(self, path: PathBuf) -> Result<Loaded> {
        Ok(eciton_formats::load(&Source { test: Vec::new(), ..self.source(vec![path])? })?)
    }

    /// As [`Self::load`], with a catalog dataset's test rows.
    pub fn load_whole(self, paths: Vec<PathBuf>) -> Result<Loaded> {
        Ok(eciton_formats::load(&self.source(paths)?)?)
    }

    fn source(self, paths: Vec<PathBuf>) -> Result<Source> {
        let options = Options {
            ignore: self.ignore,
            types: self.types.into_iter().collect(),
            group: self.group,
            group_identity: self.group_identity,
            time: self.time,
            task: self.task,
            ..self.labels.options()
        };
        let named =
            |path: &PathBuf| catalog::entries().iter().find(|entry| !path.exists() && path == Path::new(&entry.id));
        let files = match paths.iter().find_map(named).filter(|_| paths.len() == 1) {
            Some(entry) => Files::Catalog(entry),
            None => Files::Own { train: paths, valid: Vec::new(), test: Vec::new() },
        };
        files.source(options, |file| self.catalog.locate(file))
    }
}

pub fn model(path: &Path, registry: &Registry) -> Result<ModelFile> {
    let model = ModelFile::from_bytes(&files::read(path)?, registry);
    model.map_err(|error| Failure::Input(format!("{}: {error}", path.display())))
}

pub fn study_file(path: &Path, registry: &Registry) -> Result<StudyFile> {
    if path != Path::new("-") {
        return Ok(StudyFile::parse(path, &files::read(path)?, registry)?);
    }
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes)?;
    Ok(StudyFile::parse(Path::new(StudyFile::UNNAMED), &bytes, registry)?)
}

/// Reads and checks all of a study's data. `each` sees every dataset once the plan has it.
pub fn study<'a>(
    file: &'a StudyFile,
    registry: &'a Registry,
    catalog: &Catalog,
    mut each: impl FnMut(&Plan, &Dataset),
) -> Result<(Study<'a>, Vec<Data>)> {
    let (mut study, mut all) = (Study::new(file, registry), Vec::new());
    let is_sharded = file.algorithms.iter().all(|entry| entry.algorithm.is_always_sharded());
    for entry in &file.datasets {
        let source = entry.files.source(entry.options.clone(), |file| catalog.locate(file))?;
        let loaded = eciton_formats::load_spilling(&source, is_sharded);
        let Loaded { dataset, notices, .. } =
            loaded.map_err(|error| file.error(entry.span.clone(), error.to_string()))?;
        study.add(entry, &dataset, &notices)?;
        each(&study.plan, &dataset);
        all.push(Data::new(dataset));
    }
    study.check()?;
    console::notices(&study.plan.notices);
    Ok((study, all))
}
