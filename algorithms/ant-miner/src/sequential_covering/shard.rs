//! What can be asked of some rows, and the worker's side of asking.

use eciton_data::bins::MISSING;
use eciton_learn::{Invalid, Shard, Term, decode, encode, ensure};
use serde::{Deserialize, Serialize};

use super::consequent::Consequent;
use super::table::{Scope, Table};

/// What to count among the rows that a path covers.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Count {
    /// Their classes, under the key 0.
    Classes,
    /// Their classes for each code of an attribute.
    ByCode(u32),
    /// How many of them each of these terms holds for, by its index.
    Overlaps(Vec<Term>),
}

impl Count {
    /// How many keys its answer has, where that does not depend on the rows.
    pub fn keys(&self) -> Option<usize> {
        match self {
            Self::Classes => Some(1),
            Self::ByCode(_) => None,
            Self::Overlaps(terms) => Some(terms.len()),
        }
    }
}

pub(super) type Ask = (Vec<Term>, Count);
/// Counts by ascending key.
pub(super) type Histogram<S> = Vec<(u32, S)>;

/// Checks a shard's answer to counts with these numbers of [keys](Count::keys).
pub(super) fn check_answer<S: Consequent>(bytes: &[u8], keys: &[Option<usize>], classes: usize) -> Result<(), Invalid> {
    let answer: Vec<Histogram<S>> = decode(bytes)?;
    let fits = |(histogram, keys): (&Histogram<S>, &Option<usize>)| {
        let found = || histogram.iter().map(|&(key, _)| key as usize);
        keys.map_or_else(|| found().is_sorted_by(|a, b| a < b), |keys| found().eq(0..keys))
            && histogram.iter().all(|(_, counts)| counts.fits(classes))
    };
    ensure(answer.len() == keys.len() && answer.iter().zip(keys).all(fits), "a shard's counts do not fit the question")
}

impl<S: Consequent> Table<S> {
    pub(super) fn histograms(&self, scope: &Scope, asks: &[Ask]) -> Vec<Histogram<S>> {
        let mut space = S::workspace(&self.target, 1);
        let (mut marks, mut sorted, mut own) = (Vec::new(), Vec::new(), Vec::new());
        let answer = |(path, count): &Ask| {
            let rows = self.rows(scope, path);
            match count {
                Count::Classes => vec![(0, S::of_rows(&mut space, &rows, None))],
                Count::ByCode(attribute) => {
                    self.columns.0[*attribute as usize].sort(&rows, &mut marks, &mut sorted);
                    let levels = sorted.chunk_by(|a, b| a.0 == b.0).filter(|same| same[0].0 != MISSING);
                    let sums = |same: &[(u32, u32)]| {
                        own.clear();
                        own.extend(same.iter().map(|entry| entry.1));
                        (same[0].0, S::of_rows(&mut space, &own, None))
                    };
                    levels.map(sums).collect()
                }
                Count::Overlaps(terms) => {
                    let overlap = |&term| S::of_size(self.columns.filter(term, &rows).len() as u32);
                    (0..).zip(terms.iter().map(overlap)).collect()
                }
            }
        };
        asks.iter().map(answer).collect()
    }
}

/// Reads some of a run's rows, on a worker.
pub fn open_shard<S: Consequent>(bytes: &[u8]) -> Result<Box<dyn Shard>, Invalid> {
    let mut table: Table<S> = decode(bytes)?;
    ensure(table.is_sound(), "the bytes are not those of a shard")?;
    table.columns.0.iter_mut().for_each(|column| column.index());
    Ok(Box::new(table))
}

impl<S: Consequent> Shard for Table<S> {
    fn answer(&self, question: &[u8]) -> Result<Vec<u8>, Invalid> {
        let (scope, asks): (Scope, Vec<Ask>) = decode(question)?;
        encode(&self.histograms(&scope, &asks))
    }
}
