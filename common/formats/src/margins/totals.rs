//! Rows that sum up others. A label only raises the question, since `Total` is also a company: the numbers answer it.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use eciton_data::DataError;

use super::{LeftOut, first_filled};
use crate::Decimal;
use crate::notation::{Stored, Written};
use crate::table::{Record, Records, Row};

const TOTALS: [&str; 6] = ["total", "totals", "grand total", "sum", "summe", "gesamt"];
/// Rows with these labels count only at the end of a table, and if one of them proves to be a sum or a mean.
const STATISTICS: [&str; 11] =
    ["mean", "average", "avg", "median", "std", "sd", "min", "max", "count", "overall", "all"];
/// With fewer rows above it, a row may be their sum by chance.
const FEWEST: usize = 5;

#[derive(Clone, Copy, PartialEq)]
enum Label {
    /// One of [`TOTALS`].
    Total,
    /// Such as `North total`.
    Subtotal,
    Statistic,
}

#[inline]
fn label(record: &Record) -> Option<(Label, &str)> {
    let column = first_filled(record);
    let text = if record.stored(column).is_some() { "" } else { record.cell(column) };
    if !text.as_bytes().first()?.is_ascii_alphabetic() {
        return None;
    }
    let bare = text.strip_suffix(':').unwrap_or(text).as_bytes();
    let is_among =
        |words: &[&str]| bare.len() <= 11 && words.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(bare));
    let is_total = |part: Option<&[u8; 5]>| part.is_some_and(|part| part.eq_ignore_ascii_case(b"total"));
    let label = match () {
        () if is_among(&TOTALS) => Label::Total,
        () if is_total(bare.first_chunk()) || is_total(bare.last_chunk()) => Label::Subtotal,
        () => is_among(&STATISTICS).then_some(Label::Statistic)?,
    };
    Some((label, text))
}

/// A cell's amount if the decimal mark is a point, and if it is a comma. The mark is not settled yet.
type Amounts = [Option<f64>; 2];

fn written(text: &str) -> Amounts {
    let Some(Written::Amount(amount)) = Written::of(text) else { return [None; 2] };
    [Decimal::Point, Decimal::Comma].map(|mark| amount.number(mark))
}

fn amounts(record: &Record) -> Vec<Amounts> {
    let of =
        |column| record.stored(column).map_or_else(|| written(record.cell(column)), |own| [Stored::number(own); 2]);
    (0..record.spans.len()).map(of).collect()
}

#[derive(Clone, Copy, Default)]
struct Tally {
    cells: usize,
    sum: f64,
    least: f64,
    most: f64,
}

/// The tallies of each column of some rows, under each decimal mark.
#[derive(Clone, Default)]
struct Tallies(Vec<[Tally; 2]>);

impl Tallies {
    fn add(&mut self, row: &[Amounts]) {
        self.0.resize(self.0.len().max(row.len()), Default::default());
        for (tally, &amount) in self.0.as_flattened_mut().iter_mut().zip(row.as_flattened()) {
            let Some(own) = amount else { continue };
            let (least, most) = if tally.cells == 0 { (own, own) } else { (tally.least.min(own), tally.most.max(own)) };
            *tally = Tally { cells: tally.cells + 1, sum: tally.sum + own, least, most };
        }
    }

    /// The share of a row's numbers that pass a test against their columns.
    fn share(&self, row: &[Amounts], test: impl Fn(f64, &Tally) -> bool) -> f64 {
        let columns = || row.iter().zip(&self.0).filter(|(amounts, _)| **amounts != [None; 2]);
        let passes = |(amounts, tallies): &(&Amounts, &[Tally; 2])| {
            amounts.iter().zip(*tallies).any(|(amount, tally)| amount.is_some_and(|own| test(own, tally)))
        };
        columns().filter(passes).count() as f64 / columns().count().max(1) as f64
    }

    /// The share that are sums of at least so many cells. The cells may have been rounded.
    fn sums(&self, row: &[Amounts], cells: usize) -> f64 {
        self.share(row, |own, tally| tally.cells >= cells && tally.is_sum(own))
    }

    /// Whether some number is a sum, and most others are rates or means.
    fn is_total(&self, row: &[Amounts]) -> bool {
        self.sums(row, 2) > 0.0
            && self.share(row, |own, tally| tally.is_sum(own) || (tally.least..=tally.most).contains(&own)) >= 0.5
    }

    fn is_mean(&self, row: &[Amounts]) -> bool {
        self.share(row, |own, tally| {
            tally.cells >= FEWEST && (own - tally.sum / tally.cells as f64).abs() <= 0.01 * (tally.most - tally.least)
        }) > 0.5
    }
}

impl Tally {
    fn is_sum(&self, number: f64) -> bool {
        (number - self.sum).abs() <= 0.002 * self.sum.abs() && self.sum != self.most && self.sum != self.least
    }
}

/// The lines of all totals, by one pass over the records.
fn find(mut records: impl Records) -> Result<BTreeSet<u64>, DataError> {
    let (mut all, mut section, mut rows) = (Tallies::default(), Tallies::default(), 0);
    // For each label, its lines and whether all are sums. If some are not, it is a value like any other.
    let mut labelled = BTreeMap::<String, (Vec<u64>, bool)>::new();
    let (mut opening, mut ending, mut is_proved) = (None, Vec::new(), false);
    let (mut record, mut next) = (Record::default(), Record::default());
    let mut has_next = records.read(&mut next)?;
    while has_next {
        std::mem::swap(&mut record, &mut next);
        // A fault is reported when its row is read as data.
        has_next = records.read(&mut next).unwrap_or(false);
        let (row, label) = (amounts(&record), label(&record));
        let has_gap = || (0..row.len()).any(|column| record.is_empty(column));
        let is_sum = match label {
            Some((Label::Total, text)) if rows == 0 && opening.is_none() => {
                opening = Some((record.line, text.to_owned(), row));
                continue;
            }
            Some((Label::Statistic, _)) if rows >= FEWEST && (!has_next || self::label(&next).is_some()) => {
                is_proved |= all.is_total(&row) || all.is_mean(&row);
                ending.push(record.line);
                continue;
            }
            // The last total may be of more rows than the table shows.
            Some((Label::Total, _))
                if !has_next && rows >= 3 && (has_gap() || all.share(&row, |own, tally| own > tally.most) > 0.0) =>
            {
                true
            }
            Some((Label::Total | Label::Subtotal, _)) => all.is_total(&row) || section.is_total(&row),
            _ => !has_next && (row[0] == [None; 2] || has_gap()) && all.sums(&row, FEWEST) >= 0.5,
        };
        if is_sum || label.is_some_and(|own| own.0 != Label::Statistic) {
            let own = labelled.entry(label.map_or("", |own| own.1).into()).or_insert((Vec::new(), true));
            own.0.push(record.line);
            own.1 &= is_sum;
        }
        if is_sum {
            (section, is_proved) = (Tallies::default(), true);
        } else {
            (rows, is_proved) = (rows + 1, false);
            ending.clear();
            all.add(&row);
            section.add(&row);
        }
    }
    if let Some((line, label, row)) = opening {
        let own = labelled.entry(label).or_insert((Vec::new(), true));
        own.0.push(line);
        own.1 &= all.is_total(&row);
    }
    let sums = labelled.into_values().filter(|own| own.1).flat_map(|own| own.0);
    Ok(sums.chain(ending.into_iter().filter(|_| is_proved)).collect())
}

/// The totals of one file. The pass that finds them is made only if some row may be one.
pub(crate) struct Totals<R> {
    start: Box<dyn Fn() -> Result<R, DataError>>,
    lines: OnceCell<Result<BTreeSet<u64>, DataError>>,
    /// Of the first rows: the first cells that come twice, and the tallies.
    values: BTreeSet<String>,
    first_rows: Tallies,
}

impl<R: Records> Totals<R> {
    pub fn new(rows: &[Row], start: impl Fn() -> Result<R, DataError> + 'static) -> Rc<Self> {
        let (mut seen, mut first_rows) = (BTreeSet::new(), Tallies::default());
        let firsts = rows.iter().filter_map(|row| row.cells.iter().find(|cell| !cell.is_empty()));
        let values = firsts.filter(|&first| !seen.insert(first)).cloned().collect();
        rows.iter()
            .take(20)
            .for_each(|row| first_rows.add(&Vec::from_iter(row.cells.iter().map(|cell| written(cell)))));
        Rc::new(Self { start: Box::new(start), lines: OnceCell::new(), values, first_rows })
    }

    #[inline]
    fn has(&self, record: &Record, is_last: bool) -> Result<bool, DataError> {
        let is_labelled =
            label(record).is_some_and(|(label, text)| label != Label::Statistic || !self.values.contains(text));
        let is_large = || {
            self.first_rows.share(&amounts(record), |own, tally| own.abs() >= 0.4 * tally.sum.abs() && own != 0.0)
                >= 0.5
        };
        if !(is_labelled || is_last && is_large()) {
            return Ok(false);
        }
        self.lines
            .get_or_init(|| find((self.start)()?))
            .as_ref()
            .map(|lines| lines.contains(&record.line))
            .map_err(Clone::clone)
    }

    /// Starts a pass over the other rows.
    pub fn others(self: &Rc<Self>) -> Result<WithoutTotals<R>, DataError> {
        let (mut records, mut next) = ((self.start)()?, Record::default());
        let has_next = records.read(&mut next);
        Ok(WithoutTotals { totals: self.clone(), records, next, has_next, left_out: LeftOut::default() })
    }
}

pub(crate) struct WithoutTotals<R> {
    totals: Rc<Totals<R>>,
    records: R,
    /// It reads one record ahead, to know which is the last.
    next: Record,
    has_next: Result<bool, DataError>,
    left_out: LeftOut,
}

impl<R: Records> Records for WithoutTotals<R> {
    fn read(&mut self, record: &mut Record) -> Result<bool, DataError> {
        let mut skipped = 0;
        while std::mem::replace(&mut self.has_next, Ok(false))? {
            std::mem::swap(record, &mut self.next);
            self.has_next = self.records.read(&mut self.next);
            record.blank_rows += skipped;
            if !self.totals.has(record, matches!(self.has_next, Ok(false)))? {
                return Ok(true);
            }
            self.left_out.add(record);
            skipped = record.blank_rows + 1;
        }
        Ok(false)
    }

    fn notices(&self) -> Vec<String> {
        self.left_out.notice("a total", "totals").into_iter().chain(self.records.notices()).collect()
    }
}
