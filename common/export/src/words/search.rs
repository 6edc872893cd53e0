//! A search in words: how its score rose, and what it has chosen. And the columns that a model reads.

use eciton_data::columns::{Column, Columns};
use eciton_data::words::count;
use eciton_runs::{Findings, ModelFile, Tried};
use itertools::Itertools;

use crate::terminal::{five_digits, table};

/// The most names of one list.
const NAMES: usize = 30;

fn listed(names: impl ExactSizeIterator<Item = String>) -> String {
    let more = names.len().checked_sub(NAMES).filter(|&more| more > 0).map(|more| format!("and {more} more"));
    names.take(NAMES).chain(more).join(", ")
}

/// Those of its columns that it reads.
pub(super) fn columns(columns: &Columns, model: &ModelFile) -> String {
    let (own, is_attribute) = (model.of_columns(), |column: &Column| matches!(column, Column::Attribute(_)));
    let read = own.reads.iter().map(|column| column.attribute);
    let (kept, constructed): (Vec<_>, Vec<_>) = read.partition(|&place| is_attribute(&columns.0[place]));
    let names = |some: &[usize]| listed(some.iter().map(|&place| own.schema.attributes[place].name.clone()));
    let mut text = String::new();
    if !kept.is_empty()
        && columns.0.iter().filter(|column| is_attribute(column)).count() < model.schema.attributes.len()
    {
        let all = count(model.schema.attributes.len(), "attributes");
        // A constructed column may read others.
        let how = if constructed.is_empty() { "" } else { " directly" };
        text += &format!("It reads {} of the {all}{how}: {}.\n", kept.len(), names(&kept));
    }
    if !constructed.is_empty() {
        text += &format!("It constructs {}: {}.\n", count(constructed.len(), "columns"), names(&constructed));
    }
    text
}

/// The evaluations at which a curve is shown: the powers of two, and the last.
fn milestones(evaluations: usize) -> impl Iterator<Item = usize> {
    (0..usize::BITS).map(|power| 1 << power).take_while(move |&own| own < evaluations).chain([evaluations])
}

pub fn describe_search(findings: &Findings) -> String {
    let (Findings { metric, folds, budget, ants }, curve) = (findings, findings.curve());
    if ants.is_empty() {
        return "It has searched nothing, as the rows were too few.\n".into();
    }
    let kinds =
        ants.iter().counts_by(|ant| &ant.kind).into_iter().sorted().map(|(kind, own)| format!("{own} of {kind}"));
    let dropped = ants.iter().filter(|ant| ant.score.is_none()).count();
    let mut text = format!(
        "Its search has scored {} ({}) by {metric} on {folds} inner folds, and dropped {dropped} of them early.\n",
        count(ants.len(), "ants"),
        kinds.format(", ")
    );
    if ants.len() < *budget as usize {
        text += &format!("It ended before its budget of {budget}, as it found no new ant to try.\n");
    }
    let point = |evaluations: usize| vec![evaluations.to_string(), five_digits(curve[evaluations - 1])];
    text += &table(["evaluations", &format!("best {metric}")], milestones(ants.len()).map(point), 0);
    let is_shown = |(number, ant): &(usize, &Tried)| ant.is_chosen || ant.second_score.is_some() || *number == 1;
    let score = |own: Option<f64>| own.map(five_digits).unwrap_or_default();
    let (has_second, all) = (ants.iter().any(|ant| ant.second_score.is_some()), ants[0].attributes);
    let line = |(number, ant): (usize, &Tried)| {
        let selected = (ant.attributes < all).then(|| format!("{} of {all} attributes", ant.attributes));
        let constructed = (!ant.constructed.is_empty()).then(|| format!("{} constructed", ant.constructed.len()));
        let words = [ant.kind.clone(), ant.words()].into_iter().filter(|own| !own.is_empty()).join(" ");
        let mark = if ant.is_chosen { "*" } else { "" };
        let cells = [
            format!("{number}{mark}"),
            [words].into_iter().chain(selected).chain(constructed).join(", "),
            score(ant.score),
        ];
        cells.into_iter().chain(has_second.then(|| score(ant.second_score))).collect()
    };
    let head = ["ant", "tries", metric.name()].into_iter().chain(has_second.then_some("on other folds"));
    text += &format!("\n{}", table(head, (1..).zip(ants).filter(is_shown).map(line), 2));
    text += "* Chosen, and trained on all rows. The best of many scores flatters; judge the model on other rows.\n";
    let merit = |ant: &Tried| ant.second_score.map(|own| if metric.higher_is_better() { own } else { -own });
    if findings.chosen().any(|chosen| ants.iter().any(|ant| merit(ant) > merit(chosen))) {
        text += "A set of attributes must win on every fold. Otherwise the choice is the first ant, or what most good ants keep.\n";
    }
    text
}
