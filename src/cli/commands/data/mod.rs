//! `eciton data`.

mod export;

use std::path::PathBuf;

use eciton_data::unit::with_unit;
use eciton_data::words::count;
use eciton_data::{ColumnProfile, NumberProfile, Profile, Unit};
use eciton_export::terminal::{columns, five_digits, number};
use eciton_formats::catalog;

use crate::cli::download::Catalog;
use crate::cli::inputs::Columns;
use crate::cli::{Failure, Result, console};

/// Inspect or export a dataset, or list and fetch the catalog's datasets
#[derive(clap::Args)]
#[command(after_help = "Examples:
  eciton data inspect mine.csv --target outcome --ignore id
  eciton data export uci/iris --to iris.csv
  eciton data fetch 'uci/*'")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show what is understood of a file: types, ranges, missing cells and classes
    Inspect {
        /// A data file, - for standard input, or a catalog name such as uci/iris
        file: PathBuf,
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        columns: Box<Columns>,
    },
    /// Write a dataset as Eciton reads it: all its rows in the order of folds.csv, and the target last
    Export {
        /// A catalog name such as uci/iris, a data file, or - for standard input
        name: PathBuf,
        /// A .csv or .arff file
        #[arg(long, value_name = "FILE")]
        to: PathBuf,
        #[command(flatten)]
        columns: Box<Columns>,
    },
    /// List the catalog, with whom to credit
    List {
        #[command(flatten)]
        catalog: Catalog,
    },
    /// Download catalog datasets into the user's cache, and check their hashes
    Fetch {
        /// Names or patterns, such as uci/iris or 'hmc/*_FUN'
        #[arg(default_value = "*")]
        names: Vec<String>,
        #[command(flatten)]
        catalog: Catalog,
    },
}

pub fn execute(args: Args) -> Result<()> {
    match args.command {
        Command::Inspect { file, json, columns } => {
            let loaded = columns.load_to_inspect(file)?;
            console::notices(&loaded.notices);
            let profile = loaded.dataset.profile();
            if json { console::print_json(&profile) } else { console::print(&describe(&profile)) }
        }
        Command::Export { name, to, columns } => export::execute(name, &to, *columns),
        Command::List { catalog } => list(&catalog),
        Command::Fetch { names, catalog } => fetch(&names, &catalog),
    }
}

fn describe(profile: &Profile) -> String {
    let Profile { rows, numeric, nominal, classes, missing, target, structure, depth, labels_per_row, .. } = profile;
    let mut text = format!(
        "{}, {numeric} numeric and {}, {}\n\n",
        count(rows, "rows"),
        count(nominal, "nominal attributes"),
        count(missing, "missing cells")
    );
    let write = |own: f64, unit: &Option<Unit>| with_unit(own, unit.as_ref(), number);
    let line = |column: &ColumnProfile| {
        let range = match (&column.values, column.min.zip(column.max)) {
            (Some(values), _) if values.len() > 6 => {
                format!("{}, ... ({} values)", values[..5].join(", "), values.len())
            }
            (Some(values), _) => values.join(", "),
            (None, range) => range.map_or_else(String::new, |(min, max)| {
                format!("{} to {}", write(min, &column.unit), write(max, &column.unit))
            }),
        };
        let kind = column.unit.as_ref().filter(|unit| unit.is_seconds()).map_or(column.r#type, Unit::name);
        vec![column.name.clone(), kind.into(), range, column.missing.to_string()]
    };
    let header = ["attribute", "type", "range", "missing"].map(String::from).to_vec();
    text += &columns([header].into_iter().chain(profile.columns.iter().map(line)), 3);
    if let Some(NumberProfile { min, median, max, scale }) = profile.number {
        let ([min, median, max], [mean, deviation]) = (
            [min, median, max].map(|own| write(own, &profile.target_unit)),
            [scale.mean, scale.deviation].map(five_digits),
        );
        text += &format!("\nThe target `{target}` is a number from {min} to {max}, with median {median}, ");
        return text + &format!("mean {mean} and standard deviation {deviation}.\n");
    }
    text += &match *structure {
        "flat" => format!("\nThe target `{target}` has {}:\n", count(classes, "classes")),
        "labels" => format!("\nThe target is a set of {}, with {labels_per_row:.1} a row:\n", count(classes, "labels")),
        _ => format!(
            "\nThe target `{target}` is a {structure} of {classes} classes, {depth} deep, with {labels_per_row:.1} a row. At the top:\n"
        ),
    };
    let share = |count: u32| format!("{:.1}%", 100.0 * f64::from(count) / *rows as f64);
    let rows = profile.balance.iter().map(|(class, &count)| vec![class.clone(), count.to_string(), share(count)]);
    text + &columns(rows, 1)
}

fn list(catalog: &Catalog) -> Result<()> {
    let line = |entry: &catalog::Entry| {
        let rows =
            entry.files.iter().map(|file| file.rows).sum::<Option<usize>>().map_or("?".into(), |rows| rows.to_string());
        let here = if entry.files.iter().all(|file| catalog.has(file)) { "yes" } else { "no" };
        let [attributes, classes] = [entry.attributes, entry.classes].map(|count| count.to_string());
        vec![entry.id.clone(), rows, attributes, classes, here.into(), entry.credit.clone()]
    };
    let header = ["name", "rows", "attributes", "classes", "here", "credit"].map(String::from).to_vec();
    console::print(&columns([header].into_iter().chain(catalog::entries().iter().map(line)), 6))
}

fn fetch(names: &[String], catalog: &Catalog) -> Result<()> {
    let matching = |name: &String| Some(catalog::matching(name)).filter(|entries| !entries.is_empty());
    let unknown = |name| Failure::Input(format!("the catalog has no `{name}`; `eciton data list` shows what it has"));
    let entries: Vec<_> =
        names.iter().map(|name| matching(name).ok_or_else(|| unknown(name))).collect::<Result<_, _>>()?;
    for file in entries.iter().flatten().flat_map(|entry| &entry.files) {
        console::print(&format!("{}\n", catalog.locate(file)?.display()))?;
    }
    Ok(())
}
