//! A dataset's results class by class.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use eciton_stats::Confusion;
use eciton_study::{PlannedDataset, Snapshot, Totals};

use super::prose::count;
use crate::grid::{Entry, Grid, row};

/// With more classes than this, the commonest mistakes take the place of a matrix.
const MATRIX: usize = 30;
const MISTAKES: usize = 20;
/// Longer names head no column of a matrix. They are numbered instead.
const HEADING: usize = 12;

/// The test rows of all runs together.
fn pooled(totals: &Totals, classes: usize) -> Confusion {
    let cells = totals.confusion.iter().map(|(&(truth, guess), &rows)| (truth as usize, guess as usize, rows as f64));
    Confusion::new(classes, cells.filter(|cell| cell.0.max(cell.1) < classes))
}

fn fraction(value: Option<f64>) -> Entry {
    value.map_or("-".into(), |value| format!("{value:.3}").into())
}

/// Each class's test rows and its score: F1 for one class a row, and otherwise the mean area under its curves.
fn by_class(totals: &Totals, classes: usize) -> BTreeMap<u32, (u64, f64)> {
    let table = pooled(totals, classes);
    let seen = (0..classes).filter(|&class| table.actual[class] + table.predicted[class] > 0.0);
    let f1 = seen.map(|class| (class as u32, (table.actual[class] as u64, table.f1(class))));
    f1.chain(totals.areas.iter().map(|(&class, own)| (class, (own.rows, own.sum / f64::from(own.runs))))).collect()
}

/// Classes by algorithms. Only an algorithm whose runs are all counted has a column.
pub fn scores(snapshot: &Snapshot, dataset: usize) -> Option<Grid> {
    let (plan, planned) = (&snapshot.plan, &snapshot.plan.datasets[dataset]);
    let runs = plan.runs_on(planned);
    let complete = snapshot.totals.range((dataset, 0)..(dataset + 1, 0)).filter(|(_, totals)| totals.runs == runs);
    let (names, columns): (Vec<_>, Vec<_>) =
        complete.map(|(key, own)| (&*plan.algorithms[key.1].name, by_class(own, planned.size.classes))).unzip();
    let line = |(class, name): (&u32, &String)| {
        let rows = columns.iter().find_map(|column| Some(column.get(class)?.0).filter(|&rows| rows > 0))?;
        let mut cells = Vec::from_iter(columns.iter().map(|column| fraction(column.get(class).map(|own| own.1))));
        // All have the same number of digits, so their text sorts as they do.
        let best = cells.iter().map(|cell| cell.text.clone()).max()?;
        let is_decided = columns.len() == plan.algorithms.len() && cells.iter().any(|cell| cell.text != best);
        cells.iter_mut().for_each(|cell| cell.strong = is_decided && cell.text == best);
        Some(row(name, [rows.to_string().into()].into_iter().chain(cells)))
    };
    let runs = count(runs, "run");
    let mut caption = match planned.size.target.has_one_class() {
        true => format!("Each class's F1, over the test rows of {runs}."),
        false => {
            format!("The area under each class's precision-recall curve, as a mean over those of {runs} that test it.")
        }
    };
    if planned.classes.len() < planned.size.classes {
        caption += &format!(" These are the {} classes with the most rows.", planned.classes.len());
    }
    let header = ["class", "test rows"].into_iter().chain(names);
    Grid::new(caption, header, 1, planned.classes.iter().filter_map(line)).unless_empty()
}

pub fn confusion(planned: &PlannedDataset, totals: &Totals) -> Option<Grid> {
    let is_known = !totals.confusion.is_empty() && !planned.classes.is_empty();
    is_known.then(|| if planned.classes.len() > MATRIX { mistakes(planned, totals) } else { matrix(planned, totals) })
}

fn matrix(PlannedDataset { classes, size, .. }: &PlannedDataset, totals: &Totals) -> Grid {
    let table = pooled(totals, size.classes);
    let is_numbered = classes.values().any(|name| name.chars().count() > HEADING);
    let heading = |(number, name): (usize, &String)| if is_numbered { number.to_string() } else { name.clone() };
    let line = |(number, (&truth, name)): (usize, (&u32, &String))| {
        let (class, actual) = (truth as usize, table.actual[truth as usize]);
        let cell = |&guess: &u32| {
            let rows = totals.confusion.get(&(truth, guess))?;
            let shade = (4 * rows).div_ceil((actual as u64).max(1)) as u8;
            Some(Entry { strong: truth == guess, shade, ..rows.to_string().into() })
        };
        let shares = [actual, table.predicted[class]].map(|all| (all > 0.0).then(|| table.rows(class, class) / all));
        let name = if is_numbered { format!("{number}. {name}") } else { name.clone() };
        row(&name, classes.keys().map(cell).map(Option::unwrap_or_default).chain(shares.map(fraction)))
    };
    let headings = (1..).zip(classes.values()).map(heading).chain(["recall", "precision"].map(String::from));
    let runs = count(totals.runs, "run");
    let rows = if size.is_weighted { "Test rows, each as its weight over the mean weight," } else { "Test rows" };
    let caption = format!("{rows} by true class (down) and predicted class (across), summed over {runs}.");
    Grid::new(caption, row::<String>("true class", headings), 1, (1..).zip(classes).map(line))
}

fn mistakes(PlannedDataset { classes, .. }: &PlannedDataset, totals: &Totals) -> Grid {
    let mut cells = Vec::from_iter(totals.confusion.iter().filter(|((truth, guess), _)| truth != guess));
    cells.sort_by_key(|&(_, rows)| Reverse(rows));
    let name = |class: &u32| classes.get(class).map_or("(a rare class)".into(), Entry::from);
    let line = |((truth, guess), rows): (&(u32, u32), &u64)| vec![name(truth), name(guess), rows.to_string().into()];
    let what = if cells.is_empty() { "There is no mistake in" } else { "The commonest mistakes, summed over" };
    let caption = format!("{what} {}.", count(totals.runs, "run"));
    Grid::new(caption, ["true class", "predicted", "test rows"], 2, cells.into_iter().take(MISTAKES).map(line))
}
