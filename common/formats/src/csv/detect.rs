//! Finds a delimited file's separator and header from its first records.

use std::collections::{BTreeMap, BTreeSet};

use eciton_data::{DataError, is_missing, refuse};

use super::dialect_hints::COMMENTS;
use super::orange::Orange;
use super::records::CsvRecords;
use crate::input::Lines;
use crate::margins::subheader;
use crate::notation::number::{self, Spelling};
use crate::notation::{Written, is_quantity};
use crate::table::{Record, Records, Row};
use crate::{Decimal, Input, Mark, Options};

const BYTES: usize = 1 << 20;
/// A control character that no text has.
const NO_SEPARATOR: u8 = 0x1f;

fn has_number(row: &Row) -> bool {
    row.cells.iter().any(|cell| is_number(cell))
}

fn is_number(cell: &str) -> bool {
    number::spelling(cell).is_some()
}

pub(crate) struct Sample {
    pub separator: u8,
    pub rows: Vec<Row>,
}

/// What stands at the top of a file.
#[derive(Clone)]
pub(crate) struct Top {
    /// Empty if there is no header.
    pub names: Vec<String>,
    pub width: usize,
    /// Lines up to this one are the header, or above it.
    pub skip_to: u64,
    pub titles: usize,
    /// The rows of the header that stand below the names.
    pub subheaders: Vec<Vec<String>>,
}

impl Sample {
    pub const RECORDS: usize = 200;

    /// Takes the separator that gives the most records the same width.
    pub fn take(input: &Input, options: &Options) -> Result<Self, DataError> {
        let with = |separator: u8| Self::of(CsvRecords::new(input, options, separator)?, separator);
        let mut first = Lines::of(input, options)?;
        let hint = first.next()?.and_then(|(_, line)| line.trim_matches('"').strip_prefix("sep=")?.bytes().next());
        if let Some(separator) = options.separator.or(hint.filter(u8::is_ascii)) {
            if [options.quote, options.escape].contains(&Some(Mark(Some(separator)))) {
                refuse!("the separator cannot also be the `quote` or the `escape`");
            }
            return with(separator);
        }
        // The spaces and commas in a lone column of amounts or dates part nothing.
        if let Some(lone) = with(NO_SEPARATOR).ok().filter(Self::is_one_column) {
            return Ok(lone);
        }
        let mut samples = [b',', b'|', b';', b'\t'].map(with);
        samples.sort_by_key(|sample| sample.as_ref().map_or((0, 0), Self::agreement));
        let [.., best] = samples;
        match best {
            Ok(best) if best.agreement().0 * 2 <= best.rows.len() => {
                let spaced = with(b' ').ok();
                let spaced = spaced.filter(|spaced| spaced.agreement().0 + 1 >= spaced.rows.len().max(3));
                // If nothing fits, the cause shows best under the commonest separator.
                spaced.map_or_else(|| if best.agreement().0 > 0 { Ok(best) } else { with(b',') }, Ok)
            }
            best => best,
        }
    }

    pub fn of(mut records: impl Records, separator: u8) -> Result<Self, DataError> {
        let (mut record, mut rows, mut bytes) = (Record::default(), Vec::new(), 0);
        while (rows.len() < Self::RECORDS && bytes < BYTES || rows.len() < 3) && records.read(&mut record)? {
            bytes += record.text.len() + record.spans.len();
            rows.push(Row::of(&record));
        }
        Ok(Self { separator, rows })
    }

    fn is_one_column(&self) -> bool {
        let [name, cells @ ..] = &Vec::from_iter(self.rows.iter().map(|row| &*row.cells[0]))[..] else { return false };
        let are_amounts = cells.iter().all(|cell| is_quantity(cell) || is_missing(cell))
            && cells.iter().any(|cell| is_quantity(cell));
        !name.contains([',', '|', ';', '\t'])
            && !is_quantity(name)
            && are_amounts
            && self.rows.iter().all(|row| row.cells.len() == 1)
            && !(name.contains(' ') && cells.iter().all(|cell| cell.contains(' ') && is_number(cell)))
    }

    /// How many records have the commonest width above 1, and that width.
    fn agreement(&self) -> (usize, usize) {
        let (mut counts, widths) = (BTreeMap::new(), self.rows.iter().map(|row| row.cells.len()));
        widths.filter(|&width| width > 1).for_each(|width| *counts.entry(width).or_default() += 1);
        counts.into_iter().map(|(width, count)| (count, width)).max().unwrap_or((0, 1))
    }

    pub fn top(&self, options: &Options) -> Result<Top, DataError> {
        let (header, width) = (options.header, self.agreement().1);
        let mut extents: Vec<usize> = self.rows.iter().map(Row::extent).filter(|&extent| extent > 1).collect();
        extents.sort_unstable();
        let extent = if width == 1 { 1 } else { extents.get(extents.len() / 2).copied().unwrap_or(1) };
        let is_title = |index: usize| {
            let (row, below) = (&self.rows[index], &self.rows[index + 1..]);
            let is_short = row.extent() < extent;
            let header_follows = below.first().is_some_and(|next| !has_number(next)) && below.iter().any(has_number);
            // Names of groups span the table, and under them the same words recur, or the first column has no second name.
            let repeats = |next: &Row| {
                BTreeSet::from_iter(next.cells.iter().filter(|cell| !cell.is_empty())).len() < next.filled()
            };
            let is_of_groups = row.filled() > 1
                && 2 * row.extent() > extent
                && below.first().is_some_and(|next| {
                    (repeats(next) || next.cells[0].is_empty() && !row.cells[0].is_empty()) && !has_number(next)
                });
            match header {
                Some(false) => row.cells.len() == 1 && width > 1,
                _ => {
                    !has_number(row) && row.filled() == 1 && extent > 2
                        || is_short && !is_of_groups && (row.filled() * 2 <= extent || header_follows)
                }
            }
        };
        let titles =
            (0..self.rows.len()).find(|&index| !is_title(index)).ok_or_else(|| DataError::new("the file is empty"))?;
        let (row, below) = (&self.rows[titles], &self.rows[titles + 1..]);
        if header == Some(false) {
            let width = self.rows.iter().map(Row::extent).max().unwrap_or(0).min(row.cells.len());
            return Ok(Top { names: Vec::new(), width, skip_to: row.line - 1, titles, subheaders: Vec::new() });
        }
        let is_orange = Orange::find(&self.rows[titles..]).is_some();
        // Under a comment stands the header itself.
        let is_comment = COMMENTS.iter().any(|mark| row.cells[0].starts_with(mark) && row.cells[0].len() > mark.len());
        let subheaders =
            if is_orange || is_comment || options.all_rows { 0 } else { subheader::count(&row.cells, below) };
        let (subheaders, below) = below.split_at(subheaders);
        if header.is_none() && !is_orange && subheaders.is_empty() && looks_like_data(row, below) {
            let advice = "say `header = false` (--no-header) if it is, or `header = true` (--header) if it holds names";
            return Err(DataError::at(row.line, format!("the first row looks like data; {advice}")));
        }
        let mut names = row.cells[..row.extent()].to_vec();
        subheaders.first().into_iter().for_each(|first| subheader::join(&mut names, first));
        // R's write.table names every column but the first, which holds the rows' names.
        let firsts: BTreeSet<&str> = below.iter().map(|row| &*row.cells[0]).collect();
        let is_wider = |other: &Row| other.cells.len() == row.cells.len() + 1;
        let row_names = row.cells.len() + 1 == extent && below.iter().all(is_wider) && firsts.len() == below.len();
        if row_names
            && (self.separator != b',' || firsts.iter().all(|first| !is_number(first)) || has_whole_firsts(below))
        {
            names.insert(0, String::new());
        }
        let is_unnamed = |column: usize| {
            names.get(column).is_none_or(String::is_empty)
                && below.iter().any(|row| row.cells.get(column).is_some_and(|cell| !cell.is_empty()))
        };
        let unnamed = Vec::from_iter((1..names.len().max(row.cells.len())).filter(|&column| is_unnamed(column)));
        // A few are remarks beside the table. Many mean that this row is no header.
        if let Some(column) = unnamed.first().filter(|_| 4 * unnamed.len() > row.filled()) {
            let advice = "name it, or if this row is a title, give its first word as `comment` (--comment)";
            return Err(DataError::at(row.line, format!("column {} has values but no name; {advice}", column + 1)));
        }
        names.resize(names.len().max(unnamed.last().map_or(0, |last| last + 1)), String::new());
        let skip_to = subheaders.last().unwrap_or(row).line;
        Ok(Top {
            width: names.len(),
            names,
            skip_to,
            titles,
            subheaders: subheaders.iter().map(|row| row.cells.clone()).collect(),
        })
    }
}

/// Whether the first cells cannot be the starts of numbers that a comma has cut in two.
fn has_whole_firsts(rows: &[Row]) -> bool {
    let counts_up = (1..).zip(rows).all(|(number, row)| row.cells[0].parse() == Ok(number));
    let has_point = rows
        .iter()
        .flat_map(|row| &row.cells)
        .any(|cell| number::spelling(cell) == Some(Spelling::Only(Decimal::Point)));
    let are_no_thousands = rows.iter().any(|row| row.cells[0].len() > 3);
    counts_up && rows.iter().any(|row| row.cells[1].parse::<u64>().is_err()) || has_point && are_no_thousands
}

/// Numbers can be names too (years, wavelengths, pandas' 0, 1, 2), but then they rise.
fn looks_like_data(first: &Row, below: &[Row]) -> bool {
    // A header that comes again, in files stacked end to end, is no sign of data.
    let others: Vec<&Row> = below.iter().filter(|row| row.cells != first.cells).collect();
    let column = |index: usize| others.iter().filter_map(move |row| row.cells.get(index));
    let cells = || first.cells.iter().enumerate().filter(|(_, cell)| !is_missing(cell));
    let numbers: Vec<f64> = cells().filter_map(|(_, cell)| cell.replace(',', ".").parse().ok()).collect();
    let recurs = |(index, cell): (usize, &String)| column(index).any(|other| other == cell);
    let unit = |cell: &str| Written::of(cell).filter(|_| is_quantity(cell))?.unit();
    let is_like_below = |(index, cell): (usize, &String)| {
        unit(cell).is_some_and(|own| column(index).any(|other| unit(other).as_ref() == Some(&own)))
    };
    let names_numbers = |(index, cell): (usize, &String)| {
        !is_number(cell)
            && !is_like_below((index, cell))
            && column(index).any(|cell| is_quantity(cell))
            && !recurs((index, cell))
    };
    if cells().any(names_numbers)
        || cells().next().is_none()
        || (0..).zip(&first.cells).all(|(i, cell)| cell.parse() == Ok(i))
    {
        return false;
    }
    let rises = numbers.len() > 1 && numbers.is_sorted_by(|a, b| a < b);
    cells().any(is_like_below)
        || cells().all(|cell| is_number(cell.1) || recurs(cell))
        || cells().any(|(_, cell)| is_number(cell)) && !rises
}
