//! `evaluate --predictions`: another tool's answers, in the form in which a program hands them to a study.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use eciton_data::words::count;
use eciton_data::{Classes, Dataset, Schema, quote};
use eciton_external::{Answer, PREDICTION};
use eciton_formats::{Input, Loaded, Options, PlainColumn, Source, load, plain_table};
use eciton_runs::{Evaluation, evaluate_outputs};
use ndarray::Axis;

use crate::cli::{Failure, Result, console};

/// Columns that Eciton or pandas writes beside predictions.
const OTHERS: [&str; 7] = ["", "row", "truth", "dataset", "algorithm", "repeat", "fold"];
/// What tools put before the name of a class.
const PREFIXES: [&str; 5] = ["p_", "prob_", "proba_", "probability_", ".pred_"];

/// A name with its cells.
type Column = (String, Vec<String>);

fn spelt(numbers: impl Iterator<Item = f64>) -> Vec<String> {
    numbers.map(|number| number.to_string()).collect()
}

fn cells(column: &PlainColumn) -> Vec<String> {
    column.numbers.as_ref().map_or_else(|| column.cells.clone(), |numbers| spelt(numbers.iter().copied()))
}

/// A tool may well write the class `1` as `1.0`, and `True` as `TRUE`.
fn class_of(name: &str, schema: &Schema) -> Option<usize> {
    let (names, number) = (schema.class_names(), name.parse::<f64>().ok());
    let is_alike = |own: &String| own.eq_ignore_ascii_case(name) || number.is_some() && own.parse().ok() == number;
    let alike = Vec::from_iter((0..names.len()).filter(|&class| is_alike(&names[class])));
    names.iter().position(|own| own == name).or(alike.first().copied().filter(|_| alike.len() == 1))
}

fn respelt(name: &str, schema: &Schema) -> String {
    class_of(name, schema).map_or(name, |class| &schema.class_names()[class]).to_owned()
}

/// The class that a column such as `p(yes)` or `prob_yes` is for, or else its name.
fn heading(name: &str, schema: &Schema) -> String {
    let within = name.strip_prefix("p(").and_then(|rest| rest.strip_suffix(')'));
    let bare = within.or_else(|| PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix)));
    respelt(bare.filter(|_| class_of(name, schema).is_none()).unwrap_or(name), schema)
}

fn are_shares(column: &PlainColumn) -> bool {
    column.numbers.as_ref().is_some_and(|all| all.iter().all(|own| (0.0..=1.0).contains(own)))
}

fn has_fraction(column: &PlainColumn) -> bool {
    column.numbers.iter().flatten().any(|number| number.fract() != 0.0)
}

/// Gives the data classes that only the predictions have, so that they count as mistakes.
fn add_classes(dataset: &mut Dataset, names: BTreeSet<String>) -> Result<()> {
    let Some(first) = names.first() else { return Ok(()) };
    console::notice(&format!(
        "no row has {} of the predictions, such as {}",
        count(names.len(), "classes"),
        quote(first)
    ));
    let wider = Schema::new(Vec::new(), String::new(), Some(Classes::new(Vec::from_iter(names), None)));
    Ok(dataset.adopt_classes(&wider)?)
}

/// A column for each class, if the file has probabilities.
fn probabilities(columns: &[&PlainColumn], dataset: &mut Dataset) -> Result<Option<Vec<Column>>> {
    let (schema, shares) = (&dataset.schema, Vec::from_iter(columns.iter().copied().filter(|own| are_shares(own))));
    let (known, others): (Vec<_>, Vec<_>) =
        shares.iter().copied().partition(|own| class_of(&own.name, schema).is_some());

    let lone = match (&known[..], &others[..]) {
        (&[only], []) => class_of(&only.name, schema).zip(Some(only)),
        ([], &[only]) if has_fraction(only) => schema.positive_class().zip(Some(only)),
        _ => None,
    };
    if let Some((class, only)) = lone.filter(|_| schema.has_one_total()) {
        let (names, rest) = (schema.class_names(), spelt(only.numbers.iter().flatten().map(|share| 1.0 - share)));
        return Ok(Some(vec![(names[class].clone(), cells(only)), (names[1 - class].clone(), rest)]));
    }
    let mut given = Vec::from_iter(columns.iter().copied().filter(|own| class_of(&own.name, schema).is_some()));
    let Some(rows) = given.first().map(|first| first.cells.len()) else { return Ok(None) };
    let sum: f64 = known.iter().flat_map(|own| own.numbers.iter().flatten()).sum();
    if schema.target().has_one_class() && sum < rows as f64 * (1.0 - 1e-6) && known.len() == given.len() {
        let others = others.into_iter().filter(|own| own.name != PREDICTION);
        add_classes(dataset, others.clone().map(|own| own.name.clone()).collect())?;
        given.extend(others);
    }
    let mut all = Vec::from_iter(given.iter().map(|own| (own.name.clone(), cells(own))));
    let present = BTreeSet::from_iter(given.iter().filter_map(|own| class_of(&own.name, &dataset.schema)));
    let absent = dataset.schema.class_names().iter().enumerate().filter(|(class, _)| !present.contains(class));
    all.extend(absent.map(|(_, name)| (name.clone(), vec!["0".into(); rows])));
    Ok(Some(all))
}

/// The column of classes or numbers, if the file has one.
fn named(columns: &[&PlainColumn], dataset: &mut Dataset, has_shares: bool) -> Result<Option<Vec<Column>>> {
    let (schema, lone) = (&dataset.schema, columns.first().filter(|_| columns.len() == 1 && !has_shares));
    let is_named =
        |own: &&&PlainColumn| own.name.eq_ignore_ascii_case(PREDICTION) && class_of(PREDICTION, schema).is_none();
    let Some(column) = columns.iter().find(is_named).or(lone) else { return Ok(None) };
    let given = if schema.target().is_number() {
        cells(column)
    } else {
        column.cells.iter().map(|name| respelt(name, schema)).collect()
    };
    let unknown = BTreeSet::from_iter(given.iter().filter(|name| class_of(name, schema).is_none()).cloned());
    if has_shares && columns.len() == 1 {
        return Ok(None);
    } else if schema.target().has_one_class()
        && unknown.len() < BTreeSet::from_iter(&given).len()
        && !unknown.contains("")
    {
        add_classes(dataset, unknown)?;
    }
    Ok(Some(vec![(PREDICTION.into(), given)]))
}

fn answer(columns: &[Column], schema: &Schema) -> Result<Answer, String> {
    let (mut text, rows) = (csv::Writer::from_writer(Vec::new()), columns[0].1.len());
    let header = text.write_record(columns.iter().map(|own| &own.0));
    let lines = (0..rows).try_for_each(|row| text.write_record(columns.iter().map(|own| &own.1[row])));
    header.and(lines).map_err(|error| error.to_string())?;
    Answer::from_csv(&*text.into_inner().map_err(|error| error.to_string())?, schema, rows)
}

/// The place among the predictions of each row: by its identifier if both have those, or else by its own place.
fn places(loaded: &Loaded, ids: Option<&PlainColumn>, lines: usize) -> Result<Vec<usize>, String> {
    let Some(ids) = ids else {
        let rows = loaded.dataset.rows() + loaded.left_out.len();
        let uneven = format!("it has {}, and the data {rows}; --id matches them by a column", count(lines, "rows"));
        return if rows == lines {
            Ok((0..rows).filter(|row| loaded.left_out.binary_search(row).is_err()).collect())
        } else {
            Err(uneven)
        };
    };
    let mut known = HashMap::new();
    if let Some(twice) = (0..).zip(&ids.cells).find(|&(place, id)| known.insert(id, place).is_some()) {
        return Err(format!("it has {} twice", quote(twice.1)));
    }
    loaded
        .ids
        .iter()
        .map(|id| known.get(id).copied().ok_or_else(|| format!("it has no row for {}", quote(id))))
        .collect()
}

/// Refuses to match rows by their order if both files have a column of the same identifiers, in another order.
fn check_order(columns: &[&PlainColumn], places: &[usize], source: &mut Source) -> Result<(), String> {
    let identifies =
        |own: &&&PlainColumn| !has_fraction(own) && BTreeSet::from_iter(&own.cells).len() == own.cells.len();
    let Some(column) = columns.iter().find(identifies) else { return Ok(()) };
    source.options.id = Some(column.name.clone());
    let (ids, known) = (load(source).map(|loaded| loaded.ids).unwrap_or_default(), BTreeSet::from_iter(&column.cells));
    let differs = ids.iter().zip(places).any(|(id, &place)| *id != column.cells[place]);
    if differs && ids.iter().all(|id| known.contains(id)) {
        return Err(format!(
            "its column {} is in another order than the data's; match the rows by it with --id",
            quote(&column.name)
        ));
    }
    Ok(())
}

pub fn evaluate(file: &Path, data: &Path, options: Options, go_roots: bool) -> Result<Evaluation> {
    let fault = |why: String| Failure::Input(format!("{}: {why}", file.display()));
    let own = Options { id: options.id.clone(), header: Some(true), ..Options::default() };
    let (mut table, notices) = plain_table(&Input::from(file), &own)?;
    let mut source = Source::file(data, Options { only_target: true, ..options });
    let mut loaded = load(&source)?;
    console::notices(loaded.notices.iter().chain(&notices));
    for column in table.iter_mut().filter(|_| !loaded.dataset.schema.target().is_number()) {
        let whole = if column.is_percent { 100.0 } else { 1.0 };
        column.numbers.iter_mut().flatten().for_each(|share| *share /= whole);
        if are_shares(column) {
            column.name = heading(&column.name, &loaded.dataset.schema);
        }
    }
    let is_id = |column: &&PlainColumn| own.id.as_ref().is_some_and(|id| id.eq_ignore_ascii_case(&column.name));
    let is_other = |column: &PlainColumn| {
        OTHERS.contains(&&*column.name) && class_of(&column.name, &loaded.dataset.schema).is_none()
    };
    let columns = Vec::from_iter(table.iter().filter(|column| !is_id(column) && !is_other(column)));
    if let Some(id) = own.id.as_ref().filter(|_| !table.iter().any(|column| is_id(&column))) {
        return Err(fault(format!("it has no column {}; without --id, rows are matched by their order", quote(id))));
    }
    let places =
        places(&loaded, table.iter().find(is_id), table.first().map_or(0, |own| own.cells.len())).map_err(fault)?;

    if own.id.is_none() {
        check_order(&columns, &places, &mut source).map_err(fault)?;
    }

    let dataset = &mut loaded.dataset;
    let shares = if dataset.schema.target().is_number() { None } else { probabilities(&columns, dataset)? };
    let named = named(&columns, dataset, shares.is_some())?;
    let unread = columns.iter().find(|own| shares.is_none() && named.is_some() && are_shares(own) && has_fraction(own));
    if let Some(column) = unread.filter(|_| !dataset.schema.target().is_number()) {
        console::notice(&format!(
            "{} is named for no class, so only the predicted classes are scored",
            quote(&column.name)
        ));
    }
    let read =
        |columns: Option<Vec<Column>>| columns.map(|own| answer(&own, &dataset.schema).map_err(fault)).transpose();
    let (first, decided) = match (read(shares)?, read(named)?) {
        (Some(shares), named) => (shares, named),
        (None, Some(named)) => (named, None),
        (None, None) => {
            let advice = "for two classes, one column will do with --positive";
            return Err(fault(format!(
                "it needs a column `{PREDICTION}`, or one of probabilities for each class, under its name; {advice}"
            )));
        }
    };
    let of_rows = |own: &Answer| own.outputs.select(Axis(0), &places);
    Ok(evaluate_outputs(of_rows(&first), decided.as_ref().map(of_rows), first.is_crisp, dataset, go_roots))
}
