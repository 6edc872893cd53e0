//! How an ant draws the columns that it constructs. `choice` gives those of a solution of the archive.

use std::collections::BTreeSet;

use eciton_colony::Stream;
use eciton_colony::policy::Guide;
use eciton_data::columns::Column;
use eciton_learn::leads::Lead;

use crate::with_columns::ColumnChoice;

/// The chance that an ant gives up a constructed column that it would copy.
const GIVING_UP: f64 = 0.1;
/// The most leads that an ant adds to its guide's columns. Without a guide, it takes up to twice as many.
const NEW_COLUMNS: usize = 8;
const MOST_COLUMNS: usize = 48;

/// Some of the archive's, and some of these leads.
pub(super) fn constructed<'a, S>(
    leads: &[Lead],
    guide: Option<&Guide<'_, S>>,
    choice: impl Fn(&S) -> &'a ColumnChoice,
    random: &mut Stream,
) -> Vec<Column> {
    let mut columns = Vec::new();
    if let Some(guide) = guide {
        let known = BTreeSet::from_iter(guide.archive.iter().flat_map(|ant| &choice(&ant.solution).1));
        let is_copied = |column: &&Column| choice(guide.donor(random)).1.contains(column) && random.unit() >= GIVING_UP;
        columns.extend(known.into_iter().filter(is_copied).cloned());
        random.shuffle(&mut columns);
        columns.truncate(MOST_COLUMNS - NEW_COLUMNS);
    }
    let weight = |lead: &Lead| if columns.contains(&lead.column) { 0.0 } else { lead.strength * lead.strength };
    let mut weights = Vec::from_iter(leads.iter().map(weight));
    for _ in 0..random.below(1 + if guide.is_some() { NEW_COLUMNS } else { 2 * NEW_COLUMNS }) {
        let place = random.roulette(&weights);
        if weights.get_mut(place).is_some_and(|weight| std::mem::take(weight) > 0.0) {
            columns.push(leads[place].column.clone());
        }
    }
    columns.sort_unstable();
    columns
}
