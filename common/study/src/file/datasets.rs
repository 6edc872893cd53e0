//! The `[[dataset]]` blocks of a study file.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use eciton_data::words::{choose, suggest};
use eciton_formats::catalog::{self, Entry};
use eciton_formats::{ColumnType, Input, LabelNames, Options, Source};

use super::error::Result;
use super::section::{Section, word};

/// The keys of a block: where the data is, what its columns are for, how it is written, and where its classes come from.
const KEYS: [&[&str]; 4] = [
    &["name", "catalog", "path", "valid", "test", "join", "hits"],
    &["target", "task", "positive", "labels", "ignore", "group", "group_identity", "fold", "time", "weight", "types"],
    &[
        "sheet",
        "header",
        "separator",
        "quote",
        "escape",
        "comment",
        "missing",
        "decimal",
        "dates",
        "encoding",
        "all_rows",
    ],
    &["hierarchy", "id", "annotations", "test_annotations", "aspect", "evidence", "min_class_rows"],
];

#[derive(Clone, Debug)]
pub enum Files {
    Catalog(&'static Entry),
    Own { train: Vec<PathBuf>, valid: Vec<PathBuf>, test: Vec<PathBuf> },
}

impl Files {
    /// What to read. `locate` gives the path of a catalog's file.
    pub fn source<E>(
        &self,
        mut options: Options,
        locate: impl FnMut(&catalog::File) -> Result<PathBuf, E>,
    ) -> Result<Source, E> {
        let inputs = |paths: &[PathBuf]| paths.iter().map(Input::from).collect();
        match self {
            Self::Own { train, valid, test } => {
                Ok(Source { train: inputs(train), valid: inputs(valid), test: inputs(test), options })
            }
            Self::Catalog(entry) => {
                let paths: Vec<PathBuf> = entry.files.iter().map(locate).collect::<Result<_, _>>()?;
                let part = |index: usize| inputs(paths.get(index..=index).unwrap_or_default());
                options.task = options.task.or(entry.task);
                options.target = options.target.or_else(|| entry.target.clone().filter(|_| options.labels.is_none()));
                options.ignore.extend_from_slice(&entry.ignore);
                Ok(Source { train: part(0), valid: part(1), test: part(2), options })
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct DatasetEntry {
    pub name: String,
    pub files: Files,
    pub options: Options,
    pub span: Range<usize>,
}

impl DatasetEntry {
    /// Whether the protocol cuts it into folds, as opposed to a test file or a column of its own.
    pub(super) fn has_protocol_folds(&self) -> bool {
        let is_held_out = match &self.files {
            Files::Catalog(entry) => entry.files.len() > 1,
            Files::Own { test, .. } => !test.is_empty(),
        };
        !is_held_out && self.options.fold.is_none() && self.options.test_annotations.is_none()
    }

    /// Where the data comes from, with no folder of the user's machine in it.
    pub fn origin(&self) -> String {
        match &self.files {
            Files::Catalog(entry) => format!("{}: {}", entry.id, entry.credit),
            Files::Own { train, valid, test } => {
                let names = train.iter().chain(valid).chain(test).filter_map(|path| path.file_name());
                names.map(|name| name.to_string_lossy()).collect::<Vec<_>>().join(", ")
            }
        }
    }
}

pub(super) fn read(section: &Section<'_>, folder: &Path) -> Result<Vec<DatasetEntry>> {
    section.only("a dataset", &KEYS.concat())?;
    let fault = |key: &str, why: &str| Err(section.error(section.place(key), why));
    let paths = |key: &str| Ok(section.texts(key)?.iter().map(|path| Input::path_in(folder, path)).collect::<Vec<_>>());
    let (name, options, patterns) = (section.text("name")?, options(section, folder)?, section.texts("catalog")?);
    let (train, valid, test) = (paths("path")?, paths("valid")?, paths("test")?);
    if options.fold.is_some() && (options.group.is_some() || !test.is_empty()) {
        return fault("fold", "`fold` gives the folds, so it cannot go with `group` or `test`");
    }
    if test.iter().any(|path| train.contains(path) || valid.contains(path)) {
        return fault("test", "the test file is also a training file");
    }
    if patterns.is_empty() {
        let Some(first) = train.first() else { return fault("path", "a dataset needs a `path`, or a `catalog` name") };
        let stem = first.file_name().unwrap_or_default().to_string_lossy();
        let stem = Path::new(stem.trim_end_matches(".gz")).file_stem().unwrap_or_default().to_string_lossy();
        let (name, span) = (name.unwrap_or_else(|| stem.into()), section.place("path"));
        return Ok(vec![DatasetEntry { name, files: Files::Own { train, valid, test }, options, span }]);
    }
    if let Some(key) = ["path", "valid", "test"].into_iter().find(|key| section.get(key).is_some()) {
        return fault(key, "a dataset from the `catalog` brings its own files");
    }
    let mut entries = Vec::new();
    for pattern in patterns {
        let matched = catalog::matching(&pattern);
        if matched.is_empty() {
            let choices = suggest(&pattern, catalog::entries().iter().map(|entry| &*entry.id));
            return fault("catalog", &format!("the catalog has no `{pattern}`; {choices}"));
        }
        entries.extend(matched.into_iter().map(|entry| DatasetEntry {
            name: name.clone().unwrap_or_else(|| entry.name().to_owned()),
            files: Files::Catalog(entry),
            options: options.clone(),
            span: section.place("catalog"),
        }));
    }
    Ok(entries)
}

/// A key's words, each as `read` takes it.
fn each<T>(section: &Section<'_>, key: &str, read: fn(&str) -> Result<T, String>) -> Result<Vec<T>> {
    section.texts(key)?.iter().map(|word| read(word).map_err(|why| section.error(section.place(key), why))).collect()
}

fn options(section: &Section<'_>, folder: &Path) -> Result<Options> {
    let separator = section.text("separator")?.map(|name| eciton_formats::separator(&name)).transpose();
    let file = |key: &str| Ok(section.text(key)?.map(|path| Input::from(Input::path_in(folder, &path))));
    let mut options = Options {
        target: section.text("target")?,
        task: section.choice("task")?,
        positive: section.read("positive", |given| {
            let name = word(given).or(given.as_bool().map(|class| class.to_string()));
            name.ok_or("it takes the name of one class".into())
        })?,
        labels: LabelNames::new(section.texts("labels")?, folder),
        ignore: section.texts("ignore")?,
        sheet: section.read("sheet", |given| word(given).ok_or("it takes a name or a number".into()))?,
        header: section.switch("header")?,
        separator: separator.map_err(|why| section.error(section.place("separator"), why))?,
        quote: section.parsed("quote", str::parse)?,
        escape: section.parsed("escape", str::parse)?,
        comment: section.parsed("comment", eciton_formats::comment)?,
        missing: section.words("missing")?,
        decimal: section.choice("decimal")?,
        dates: section.choice("dates")?,
        all_rows: section.switch("all_rows")?.unwrap_or(false),
        encoding: section.text("encoding")?,
        hierarchy: file("hierarchy")?,
        id: section.text("id")?,
        hits: file("hits")?,
        group_identity: section
            .read("group_identity", |given| eciton_formats::identity(given.as_f64().unwrap_or(0.0)))?,
        join: section.texts("join")?.iter().map(|path| Input::path_in(folder, path).into()).collect(),
        annotations: file("annotations")?,
        test_annotations: file("test_annotations")?,
        aspects: each(section, "aspect", |word| {
            choose(word).map_err(|takes| format!("`aspect` cannot be `{word}`; {takes}"))
        })?,
        evidence: each(section, "evidence", eciton_formats::evidence_codes)?.concat(),
        min_class_rows: section.count("min_class_rows", 1, u32::MAX)?,
        group: section.text("group")?,
        fold: section.text("fold")?,
        time: section.text("time")?,
        weight: section.text("weight")?,
        ..Options::default()
    };
    options.types = types(section)?;
    Ok(options)
}

pub(super) fn types(section: &Section<'_>) -> Result<BTreeMap<String, ColumnType>> {
    let mut all = BTreeMap::new();
    for types in section.sections("types")? {
        for (column, _) in types.entries() {
            all.extend(types.choice(column)?.map(|kind| (column.to_owned(), kind)));
        }
    }
    Ok(all)
}
