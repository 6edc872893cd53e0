//! The model of `scorecard`, and the factors of the lines that the search has found.

use eciton_data::Schema;
use eciton_data::bins::shortest;
use eciton_learn::description::{Card, Factor, Form};
use eciton_learn::{Batch, Description, Model};
use serde::{Deserialize, Serialize};

use super::data::CardData;
use crate::conditions::conditions;
use crate::terms::{Rule, TermId};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Scorecard(pub Card);

pub fn factors(data: &CardData, lines: &[Rule]) -> Vec<Factor> {
    let rows = Vec::from_iter(0..data.all.dataset.rows() as u32);
    lines.iter().map(|line| factor(data, line, &rows)).collect()
}

fn factor(CardData { table, all, .. }: &CardData, line: &[TermId], rows: &[u32]) -> Factor {
    let number =
        |(attribute, number): (usize, usize)| Some((attribute, table.numbers[attribute].as_ref()?.all[number]));
    let Some((attribute, number)) = table.terms.number(line).and_then(number) else {
        // The other side of a single term only moves its points to the base.
        return Factor::Rule(conditions(&table.terms, line, true, all, rows));
    };
    let (cells, slack) = (all.cells(attribute), number.deviation / 8.0);
    let [least, most] = [f64::min, f64::max].map(|further| cells.iter().copied().fold(f64::NAN, further));
    let (least, most) = (-shortest(-least, slack - least) + 0.0, shortest(most, most + slack));
    let (least, most) = (least.max(number.least), most.min(number.most));
    // A missing cell counts as the centre. Where there is none, a line with a knot reads best from its lower end.
    let has_missing = table.terms.bins[attribute].has_missing;
    let centre =
        if number.has_knot && !has_missing { least } else { shortest(number.mean - slack, number.mean + slack) };
    Factor::Number { attribute, centre, least, most }
}

impl Model for Scorecard {
    const SIZES: &'static [&'static str] = &["rules", "terms"];

    fn sizes(&self) -> Vec<usize> {
        vec![self.0.lines.len(), self.0.lines.iter().map(|line| line.factor.size()).sum()]
    }

    fn predict(&self, batch: Batch<'_>) {
        let schema = batch.schema();
        batch.rows().for_each(|(row, out)| self.0.predict(row, schema, out));
    }

    fn describe(&self, _: &Schema) -> Description<'_> {
        Description::of(Form::Card(&self.0))
    }

    fn fits(&self, schema: &Schema) -> bool {
        self.0.check(schema).is_ok()
    }
}
