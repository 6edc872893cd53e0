//! A dataset's results class by class.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use eciton_study::{PlannedDataset, Snapshot, Totals};

use super::words::count;
use crate::grid::{Entry, Grid};
use crate::tables::{header, row};

/// With more classes than this, the commonest mistakes take the place of a matrix.
const MATRIX: usize = 30;
const MISTAKES: usize = 20;
/// Longer names head no column of a matrix. They are numbered instead.
const HEADING: usize = 12;

/// A class's test rows, those that it was predicted for, and those that are both.
#[derive(Clone, Copy, Default)]
struct Margins {
    actual: u64,
    predicted: u64,
    hits: u64,
}

fn margins(totals: &Totals) -> BTreeMap<u32, Margins> {
    let mut margins = BTreeMap::<u32, Margins>::new();
    for (&(truth, guess), &rows) in &totals.confusion {
        margins.entry(guess).or_default().predicted += rows;
        let own = margins.entry(truth).or_default();
        own.actual += rows;
        own.hits += if truth == guess { rows } else { 0 };
    }
    margins
}

fn share(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

fn fraction(value: Option<f64>) -> Entry {
    value.map_or("-".into(), |value| format!("{value:.3}").into())
}

/// Each class's test rows and its score: F1 for one class a row, and otherwise the mean area under its curves.
fn by_class(totals: &Totals) -> BTreeMap<u32, (u64, f64)> {
    let f1 =
        |(class, own): (u32, Margins)| Some((class, (own.actual, share(2 * own.hits, own.actual + own.predicted)?)));
    let areas = totals.areas.iter().map(|(&class, own)| (class, (own.rows, own.sum / f64::from(own.runs))));
    margins(totals).into_iter().filter_map(f1).chain(areas).collect()
}

/// Classes by algorithms. Only an algorithm whose runs are all counted has a column.
pub fn scores(snapshot: &Snapshot, dataset: usize) -> Option<Grid> {
    let (plan, planned) = (&snapshot.plan, &snapshot.plan.datasets[dataset]);
    let runs = plan.runs_on(planned);
    let complete = snapshot.totals.range((dataset, 0)..(dataset + 1, 0)).filter(|(_, totals)| totals.runs == runs);
    let (names, columns): (Vec<_>, Vec<_>) =
        complete.map(|(&(_, own), totals)| (plan.algorithms[own].name.clone(), by_class(totals))).unzip();
    let line = |(class, name): (&u32, &String)| {
        let rows = columns.iter().find_map(|column| Some(column.get(class)?.0).filter(|&rows| rows > 0))?;
        let mut cells = Vec::from_iter(columns.iter().map(|column| fraction(column.get(class).map(|own| own.1))));
        // All have the same number of digits, so their text sorts as they do.
        let best = cells.iter().map(|cell| cell.text.clone()).max()?;
        let is_decided = columns.len() == plan.algorithms.len() && cells.iter().any(|cell| cell.text != best);
        cells.iter_mut().for_each(|cell| cell.strong = is_decided && cell.text == best);
        Some(row(name, [rows.to_string().into()].into_iter().chain(cells)))
    };
    let body = Vec::from_iter(planned.classes.iter().filter_map(line));
    let mut caption = match planned.size.target.has_one_class() {
        true => format!("Each class's F1, over the test rows of {}.", count(runs, "run")),
        false => format!(
            "The area under each class's precision-recall curve, as a mean over those of {} that test it.",
            count(runs, "run")
        ),
    };
    if planned.classes.len() < planned.size.classes {
        caption += &format!(" These are the {} classes with the most rows.", planned.classes.len());
    }
    (!body.is_empty())
        .then(|| Grid::new(caption, header("class", &[vec!["test rows".into()], names].concat()), 1, body))
}

pub fn confusion(planned: &PlannedDataset, totals: &Totals) -> Option<Grid> {
    let is_known = !totals.confusion.is_empty() && !planned.classes.is_empty();
    is_known.then(|| if planned.classes.len() > MATRIX { mistakes(planned, totals) } else { matrix(planned, totals) })
}

fn matrix(PlannedDataset { classes, .. }: &PlannedDataset, totals: &Totals) -> Grid {
    let (margins, is_numbered) = (margins(totals), classes.values().any(|name| name.chars().count() > HEADING));
    let heading = |(number, name): (usize, &String)| if is_numbered { number.to_string() } else { name.clone() };
    let line = |(number, (&truth, name)): (usize, (&u32, &String))| {
        let Margins { actual, predicted, hits } = margins.get(&truth).copied().unwrap_or_default();
        let cell = |&guess: &u32| match totals.confusion.get(&(truth, guess)) {
            Some(&rows) => Entry {
                strong: truth == guess,
                shade: (4 * rows).div_ceil(actual.max(1)) as u8,
                ..rows.to_string().into()
            },
            None => Entry::default(),
        };
        let name = if is_numbered { format!("{number}. {name}") } else { name.clone() };
        row(&name, classes.keys().map(cell).chain([share(hits, actual), share(hits, predicted)].map(fraction)))
    };
    let headings = (1..).zip(classes.values()).map(heading).chain(["recall", "precision"].map(String::from));
    let caption = format!(
        "Test rows by true class (down) and predicted class (across), summed over {}.",
        count(totals.runs, "run")
    );
    Grid::new(caption, header("true class", &Vec::from_iter(headings)), 1, (1..).zip(classes).map(line).collect())
}

fn mistakes(PlannedDataset { classes, .. }: &PlannedDataset, totals: &Totals) -> Grid {
    let mut cells = Vec::from_iter(totals.confusion.iter().filter(|((truth, guess), _)| truth != guess));
    cells.sort_by_key(|&(_, rows)| Reverse(rows));
    let name = |class: &u32| classes.get(class).map_or("(a rare class)".into(), Entry::from);
    let line = |((truth, guess), rows): (&(u32, u32), &u64)| vec![name(truth), name(guess), rows.to_string().into()];
    let what = if cells.is_empty() { "There is no mistake in" } else { "The commonest mistakes, summed over" };
    let caption = format!("{what} {}.", count(totals.runs, "run"));
    let header = ["true class", "predicted", "test rows"].map(String::from).to_vec();
    Grid::new(caption, header, 2, cells.into_iter().take(MISTAKES).map(line).collect())
}
