//! Rows that sum up others. A label only raises the question, since `Total` is also a company: the numbers answer it.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use eciton_data::DataError;

use super::labels::{Label, label};
use super::tallies::{Amounts, FEWEST, Tallies, amounts, written};
use super::{LeftOut, subtotals};
use crate::table::{Record, Records, Row};

/// A labelled row that is no sum of the rows above it, and may be that of the rows below.
struct Heading {
    line: u64,
    label: String,
    row: Vec<Amounts>,
    below: Tallies,
}

/// What one pass has seen so far.
#[derive(Default)]
struct Search {
    indent: usize,
    /// Of the rows of data: all of them, and those since the last total.
    all: Tallies,
    section: Tallies,
    /// For each label, its lines and whether all are sums. If some are not, it is a value like any other.
    labelled: BTreeMap<String, (Vec<u64>, bool)>,
    headings: Vec<Heading>,
    /// The rows of statistics since the last row of data, and whether a row among those is right.
    ending: Vec<u64>,
    is_proved: bool,
}

impl Search {
    fn note(&mut self, label: &str, line: u64, is_sum: bool) {
        let own = self.labelled.entry(label.into()).or_insert((Vec::new(), true));
        own.0.extend(is_sum.then_some(line));
        own.1 &= is_sum;
    }

    /// Whether a row with this label has proved to be data.
    fn is_value(&self, label: &str) -> bool {
        self.labelled.get(label).is_some_and(|own| !own.1)
    }

    /// Judges the last heading, whose rows have ended. One in the first row waits for all rows.
    fn end_heading(&mut self) {
        let Some(own) = self.headings.pop_if(|own| own.below.is_total(&own.row) || own.below.rows < self.all.rows)
        else {
            return;
        };
        self.note(&own.label, own.line, own.below.is_total(&own.row));
    }

    /// `is_known` says that the row has already proved to be a sum.
    fn add(&mut self, record: &Record, next: Option<&Record>, is_known: bool) {
        let (row, own, Self { all, section, .. }) = (amounts(record), label(record, self.indent), &*self);
        let has_gap = || (0..row.len()).any(|column| record.is_empty(column));
        // A group of one row shows nothing by itself.
        let repeats_group = || {
            section.rows == 1
                && self.labelled.values().any(|own| own.1)
                && section.share(&row, |own, tally| own == tally.sum) == 1.0
        };
        let is_sum = match own {
            _ if is_known => true,
            Some((Label::Statistic, text))
                if all.rows >= FEWEST
                    && !self.is_value(text)
                    && next.is_none_or(|next| label(next, self.indent).is_some()) =>
            {
                let is_median = text.eq_ignore_ascii_case("median")
                    && all.share(&row, |own, tally| tally.least < own && own < tally.most) > 0.5;
                self.is_proved |= all.is_total(&row) || all.is_mean(&row) || is_median;
                return self.ending.push(record.line);
            }
            // The last total may be of more rows than the table shows.
            Some((Label::Total, _))
                if next.is_none()
                    && all.rows >= 3
                    && (has_gap() || all.share(&row, |own, tally| own > tally.most) > 0.0) =>
            {
                true
            }
            Some((Label::Total | Label::Subtotal, _)) => {
                all.is_total(&row) || section.is_total(&row) || repeats_group()
            }
            Some((Label::Average, _)) => section.is_mean(&row) || all.is_mean(&row),
            _ => next.is_none() && (row[0] == [None; 2] || has_gap()) && all.sums(&row, FEWEST) >= 0.5,
        };
        match own {
            _ if is_sum => {
                self.end_heading();
                self.note(own.map_or("", |own| own.1), record.line, true);
                (self.section, self.is_proved) = (Tallies::default(), true);
            }
            Some((Label::Total | Label::Subtotal, label)) => {
                self.end_heading();
                self.headings.push(Heading { line: record.line, label: label.into(), row, below: Tallies::default() });
            }
            _ => {
                own.into_iter().for_each(|(_, label)| self.note(label, record.line, false));
                self.is_proved = false;
                self.ending.clear();
                [&mut self.all, &mut self.section]
                    .into_iter()
                    .chain(self.headings.last_mut().map(|own| &mut own.below))
                    .for_each(|own| own.add(&row));
            }
        }
    }

    fn finish(mut self) -> BTreeSet<u64> {
        for own in std::mem::take(&mut self.headings) {
            self.note(&own.label, own.line, own.below.is_total(&own.row) || self.all.is_total(&own.row));
        }
        let sums = self.labelled.into_values().filter(|own| own.1).flat_map(|own| own.0);
        sums.chain(self.ending.into_iter().filter(|_| self.is_proved)).collect()
    }
}

/// A pass over a file in search of totals. It goes only as far as it must.
enum Pass<R> {
    Unstarted,
    /// With the record that comes next.
    Going(Box<Search>, R, Box<Record>),
    /// With the lines of all totals.
    Ended(BTreeSet<u64>),
}

/// The totals of one file. The pass that finds them is made only if some row may be one.
pub(crate) struct Totals<R> {
    start: Box<dyn Fn() -> Result<R, DataError>>,
    pass: RefCell<Pass<R>>,
    /// The lines of those that need no label.
    subtotals: BTreeSet<u64>,
    first_rows: Tallies,
    /// The column in which most of the first rows start.
    indent: usize,
}

impl<R: Records> Totals<R> {
    pub fn new(rows: &[Row], start: impl Fn() -> Result<R, DataError> + 'static) -> Rc<Self> {
        let (subtotals, mut first_rows) = (subtotals::find(rows, &start), Tallies::default());
        rows.iter()
            .take(20)
            .filter(|row| !subtotals.contains(&row.line))
            .for_each(|row| first_rows.add(&Vec::from_iter(row.cells.iter().map(|cell| written(cell)))));
        let starts = rows.iter().take(20).filter_map(|row| row.cells.iter().position(|cell| !cell.is_empty()));
        let mut starts = Vec::from_iter(starts);
        starts.sort_unstable();
        let indent = starts.get(starts.len() / 2).copied().unwrap_or(0);
        Rc::new(Self { start: Box::new(start), pass: RefCell::new(Pass::Unstarted), subtotals, first_rows, indent })
    }

    #[inline]
    fn has(&self, record: &Record, is_last: bool) -> Result<bool, DataError> {
        if self.subtotals.contains(&record.line) {
            return Ok(true);
        }
        let label = label(record, self.indent).map(|own| own.1);
        let is_large = || {
            self.first_rows.share(&amounts(record), |own, tally| own.abs() >= 0.4 * tally.sum.abs() && own != 0.0)
                >= 0.5
        };
        if label.is_some() || is_last && is_large() { self.search(record.line, label) } else { Ok(false) }
    }

    /// Goes on with the pass until it has ended, or the label has proved to be a value.
    fn search(&self, line: u64, label: Option<&str>) -> Result<bool, DataError> {
        let (pass, mut record) = (&mut *self.pass.borrow_mut(), Record::default());
        loop {
            match pass {
                Pass::Unstarted => {
                    let (mut records, mut first) = ((self.start)()?, Box::default());
                    records.read(&mut first)?;
                    *pass = Pass::Going(Box::new(Search { indent: self.indent, ..Search::default() }), records, first);
                }
                Pass::Going(search, ..) if label.is_some_and(|label| search.is_value(label)) => return Ok(false),
                Pass::Going(search, records, next) => {
                    std::mem::swap(&mut record, next);
                    // A fault is reported when its row is read as data.
                    let has_next = records.read(next).unwrap_or(false);
                    search.add(&record, has_next.then_some(next), self.subtotals.contains(&record.line));
                    if !has_next {
                        *pass = Pass::Ended(std::mem::take(search).finish());
                    }
                }
                Pass::Ended(lines) => return Ok(lines.contains(&line)),
            }
        }
    }

    /// Starts a pass over the other rows.
    pub fn others(self: &Rc<Self>) -> Result<WithoutTotals<R>, DataError> {
        let (mut records, mut next) = ((self.start)()?, Record::default());
        let has_next = records.read(&mut next)?;
        Ok(WithoutTotals { totals: self.clone(), records, next, has_next, fault: None, left_out: LeftOut::default() })
    }
}

pub(crate) struct WithoutTotals<R> {
    totals: Rc<Totals<R>>,
    records: R,
    /// It reads one record ahead, to know which is the last.
    next: Record,
    has_next: bool,
    /// What went wrong in reading it.
    fault: Option<DataError>,
    left_out: LeftOut,
}

impl<R: Records> Records for WithoutTotals<R> {
    fn read(&mut self, record: &mut Record) -> Result<bool, DataError> {
        let mut skipped = 0;
        while self.has_next {
            std::mem::swap(record, &mut self.next);
            self.has_next = self.records.read(&mut self.next).unwrap_or_else(|fault| {
                self.fault = Some(fault);
                false
            });
            record.blank_rows += skipped;
            if !self.totals.has(record, !self.has_next && self.fault.is_none())? {
                return Ok(true);
            }
            self.left_out.add(record);
            skipped = record.blank_rows + 1;
        }
        self.fault.take().map_or(Ok(false), Err)
    }

    fn notices(&self) -> Vec<String> {
        self.left_out.notice("a total", "totals").into_iter().chain(self.records.notices()).collect()
    }
}
