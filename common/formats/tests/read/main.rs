//! Files as people save them: each reads as the clean file does, or is refused with its cause.

mod annotations;
mod arff;
mod columnar;
mod dates;
mod dialects;
mod fasta;
mod formats;
mod hits;
mod joins;
mod margins;
mod numbers;
mod obo;
mod scores;
mod sparse;
mod spilled;
mod subtotals;
mod targets;
mod units;
mod values;
mod weights;
mod workbooks;

use eciton_data::{DataError, Dataset};
use eciton_formats::{Input, Loaded, Options, Rows, Source, load, load_for};

fn read(bytes: impl AsRef<[u8]>, options: Options) -> Result<Loaded, DataError> {
    load(&Source::file(Input::memory("data", bytes), options))
}

/// Rows parted by `;`, cells by `|`, and labels by `@`.
fn cells(dataset: &Dataset) -> String {
    let dataset = Dataset { cells: dataset.cells.clone().into_dense(), ..dataset.clone() };
    let row = |row: usize| {
        let cells =
            dataset.row(row).iter().zip(&dataset.schema.attributes).map(|(&cell, attribute)| match &attribute.values {
                _ if cell.is_nan() => "?".to_owned(),
                Some(values) => values[cell as usize].clone(),
                None => cell.to_string(),
            });
        let labels: Vec<&str> =
            dataset.labels().of(row).iter().map(|&class| &*dataset.schema.classes().names[class as usize]).collect();
        cells.chain([dataset.numbers().get(row).map_or(labels.join("@"), f64::to_string)]).collect::<Vec<_>>().join("|")
    };
    (0..dataset.rows()).map(row).collect::<Vec<_>>().join(";")
}

/// The cells of a file as a model that was trained on `train` reads them: to predict, and to be evaluated.
#[track_caller]
fn for_model(train: Loaded, text: &str) -> [String; 2] {
    let (schema, input) = (train.dataset.schema, Input::memory("new", text));
    let (mut rows, mut row, mut all) = (Rows::open(&schema, &input, &Options::default(), &[]).unwrap(), vec![], vec![]);
    while rows.read(&mut row).unwrap() {
        all.push(format!("{row:?}"));
    }
    [all.join(""), cells(&load_for(&schema, &Source::file(input, Options::default())).unwrap().dataset)]
}

/// A file of these cells in the column `x`, each with a class.
fn column(cells: &[&str]) -> String {
    format!("x,c\n{}", String::from_iter(cells.iter().map(|cell| format!("\"{cell}\",a\n"))))
}

/// The first column's cells with their unit, or `nominal`; and the notices.
#[track_caller]
fn first_column(bytes: impl AsRef<[u8]>, options: Options) -> (String, String) {
    let Loaded { dataset, notices, .. } = read(bytes, options).unwrap();
    let own = &dataset.schema.attributes[0];
    let write = |cell: f64| if cell.is_nan() { "?".into() } else { own.write(cell, |number| number.to_string()) };
    let cells = Vec::from_iter(dataset.cells.column(0).into_iter().map(write)).join("|");
    (if own.values.is_some() { "nominal".into() } else { cells }, notices.join("\n"))
}

/// Checks what a column of these cells, parted by `|`, becomes. Returns the notices.
#[track_caller]
fn check_column(cells: &str, expected: &str) -> String {
    let (found, notices) = first_column(column(&Vec::from_iter(cells.split('|'))), Options::default());
    assert_eq!(found, expected, "{cells}: {notices}");
    notices
}

/// Returns the notices.
#[track_caller]
fn check(text: &str, expected: &str) -> String {
    check_with(text, &Options::default(), expected)
}

#[track_caller]
fn check_with(text: &str, options: &Options, expected: &str) -> String {
    let loaded = read(text, options.clone()).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    assert_eq!(cells(&loaded.dataset), expected, "{text:?}");
    loaded.notices.join("\n")
}

#[track_caller]
fn refused(bytes: impl AsRef<[u8]>, says: &str) {
    refused_with(bytes, &Options::default(), says);
}

#[track_caller]
fn refused_with(bytes: impl AsRef<[u8]>, options: &Options, says: &str) {
    let error = read(bytes, options.clone()).map(|loaded| cells(&loaded.dataset)).unwrap_err().to_string();
    assert!(error.contains(says), "{error}");
}
