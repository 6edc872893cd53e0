//! `eciton data export`.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use eciton_data::words::count;
use eciton_data::{Attribute, Target};
use eciton_export::spreadsheet::text;
use eciton_formats::RowWriter;

use crate::cli::inputs::Columns;
use crate::cli::{Failure, Result, console, files};

pub fn execute(name: PathBuf, to: &Path, columns: Columns) -> Result<()> {
    let is_csv = match to.extension().map(|ending| ending.to_string_lossy().to_lowercase()).as_deref() {
        Some("csv") => true,
        Some("arff") => false,
        _ => return Err(Failure::input("--to takes a file that ends in .csv or .arff")),
    };
    files::check(to, &columns.with_own_files(std::slice::from_ref(&name)))?;
    let loaded = columns.load_whole(vec![name])?;
    let (dataset, rows) = (&loaded.dataset, RowWriter { has_units: is_csv, ..(&loaded.dataset).into() });
    let with_unit = dataset.schema.attributes.iter().find(|own| own.unit.is_some());
    let lost_in_arff = with_unit.map(|own| {
        format!(
            "in ARFF, `{}` and any other column with a unit are plain numbers, and dates and times are seconds",
            own.name
        )
    });
    let losses = if is_csv { lost_in_csv(dataset) } else { Vec::from_iter(lost_in_arff) };
    console::notices(loaded.notices.iter().chain(&losses));
    files::write(to, |out| if is_csv { rows.to_csv(text, out) } else { rows.to_arff(out) })?;
    let parts = [(dataset.partition.valid_from, "validation"), (dataset.partition.test_from, "test")];
    let parts =
        parts.map(|(from, part)| from.map(|from| format!("; its {part} rows start at row {from}, counting from 0")));
    let parts: String = parts.into_iter().flatten().collect();
    console::print(&format!("Wrote {}: {}{parts}\n", to.display(), count(dataset.rows(), "rows")))
}

/// What a reader of the CSV file would take otherwise than Eciton does.
fn lost_in_csv(eciton_data::Dataset { schema, weights, .. }: &eciton_data::Dataset) -> Vec<String> {
    let is_coded = |attribute: &&Attribute| {
        attribute.values.as_ref().is_some_and(|values| values.iter().all(|value| value.parse::<f64>().is_ok()))
    };
    let coded = Vec::from_iter(schema.attributes.iter().filter(is_coded));
    let words = schema.attributes.iter().flat_map(|each| each.values.iter().flatten().chain([&each.name]));
    let mut words = words.chain(schema.class_names()).chain([&schema.target_name]);
    let guarded = words.find(|word| matches!(text(word), Cow::Owned(_)));
    let losses = [
        weights.unequal().map(|_| "the weights of the rows are left out".into()),
        coded.first().map(|first| {
            format!("{}, such as `{}`, will look numeric", count(coded.len(), "nominal columns"), first.name)
        }),
        guarded
            .map(|word| format!("text such as `{word}` gets an apostrophe, lest a spreadsheet take it for a formula")),
        (schema.target() == Target::Hierarchy)
            .then(|| "each row has its classes, but the hierarchy is left out".into()),
    ];
    losses.into_iter().flatten().map(|loss| format!("in CSV, {loss}; an .arff file keeps all as it is")).collect()
}
