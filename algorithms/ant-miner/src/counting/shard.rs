//! What can be asked of some rows, and the worker's side of asking.

use eciton_learn::{Invalid, Shard, decode, encode, ensure};
use serde::{Deserialize, Serialize};

use super::columns::MISSING;
use super::splitter::Tally;
use super::{Counts, Moments, Scope, Table, Term};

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
pub(super) type Histogram = Vec<(u32, Counts)>;

fn encode_answer(histograms: &[Histogram]) -> Result<Vec<u8>, Invalid> {
    let sent = |histogram| Vec::from_iter(<[(u32, Counts)]>::iter(histogram).map(|own| (own, own.1.moments)));
    encode(&Vec::from_iter(histograms.iter().map(Vec::as_slice).map(sent)))
}

pub(super) fn decode_answer(bytes: &[u8]) -> Result<Vec<Histogram>, Invalid> {
    let whole = |((key, counts), moments): ((u32, Counts), Moments)| (key, Counts { moments, ..counts });
    let sent: Vec<Vec<_>> = decode(bytes)?;
    Ok(sent.into_iter().map(|histogram| histogram.into_iter().map(whole).collect()).collect())
}

/// Checks a shard's answer to counts with these numbers of [keys](Count::keys).
pub(super) fn check_answer(bytes: &[u8], keys: &[Option<usize>], classes: usize) -> Result<(), Invalid> {
    let answer = decode_answer(bytes)?;
    let fits = |(histogram, keys): (&Histogram, &Option<usize>)| {
        let found = || histogram.iter().map(|&(key, _)| key as usize);
        keys.map_or_else(|| found().is_sorted_by(|a, b| a < b), |keys| found().eq(0..keys))
            && histogram.iter().all(|(_, counts)| counts.is_sound(classes))
    };
    ensure(answer.len() == keys.len() && answer.iter().zip(keys).all(fits), "a shard's counts do not fit the question")
}

impl Table {
    pub(super) fn histograms(&self, scope: &Scope, asks: &[Ask]) -> Vec<Histogram> {
        let (mut tally, mut marks, mut sorted) = (Tally::new(self.classes, &self.steps), Vec::new(), Vec::new());
        let answer = |(path, count): &Ask| {
            let rows = self.rows(scope, path);
            match count {
                Count::Classes => vec![(0, tally.count(&self.labels, rows.iter().copied(), None))],
                Count::ByCode(attribute) => {
                    self.columns.0[*attribute as usize].sort(&rows, &mut marks, &mut sorted);
                    let levels = sorted.chunk_by(|a, b| a.0 == b.0).filter(|same| same[0].0 != MISSING);
                    levels
                        .map(|same| (same[0].0, tally.count(&self.labels, same.iter().map(|entry| entry.1), None)))
                        .collect()
                }
                Count::Overlaps(terms) => {
                    let overlap = |&term| Counts::of_classes(self.columns.filter(term, &rows).len() as u32, Vec::new());
                    (0..).zip(terms.iter().map(overlap)).collect()
                }
            }
        };
        asks.iter().map(answer).collect()
    }
}

/// Reads some of a run's rows, on a worker.
pub fn open_shard(bytes: &[u8]) -> Result<Box<dyn Shard>, Invalid> {
    let mut table: Table = decode(bytes)?;
    ensure(table.is_sound(), "the bytes are not those of a shard")?;
    table.columns.0.iter_mut().for_each(|column| column.index());
    Ok(Box::new(table))
}

impl Shard for Table {
    fn answer(&self, question: &[u8]) -> Result<Vec<u8>, Invalid> {
        let (scope, asks): (Scope, Vec<Ask>) = decode(question)?;
        encode_answer(&self.histograms(&scope, &asks))
    }
}
