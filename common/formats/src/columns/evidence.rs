//! What the cells of a column show of how it is written.

use eciton_data::{DataError, DateOrder, Gaps, Unit, plain};
use rustc_hash::FxHashSet;

use crate::notation::number::Spelling;
use crate::notation::{Amount, Date, Stored, Written, is_same_sign};
use crate::table::{DataFile, Record};

/// A column with no more distinct values than this may be categories.
pub(super) const CODES: usize = 30;
/// With so many different words, text among numbers is no stand-in for a gap.
pub(super) const WORDS: usize = 3;
/// Past so many units, the cells are plain text.
const UNITS: usize = 12;
pub(super) const ORDERS: [DateOrder; 3] = [DateOrder::Day, DateOrder::Month, DateOrder::Year];

/// The first cell of some sort, with its line.
pub(super) type Example = Option<(u64, String)>;

/// The cells of a column that have one unit.
#[derive(Clone, Debug)]
pub(super) struct OfUnit {
    pub unit: Unit,
    pub cells: usize,
    /// How many of them are text, and have no type.
    pub written: usize,
    pub first: (u64, String),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Evidence {
    /// The numbers with no unit, and the first of them that is not 0.
    pub numbers: usize,
    pub(super) number: Example,
    pub(super) units: Vec<OfUnit>,
    /// The first distinct whole numbers, and the first distinct cells with a unit.
    pub(super) codes: FxHashSet<String>,
    pub(super) amounts: FxHashSet<String>,
    /// The first line with a number that is not whole.
    pub first_fraction: Option<u64>,
    /// The first number that needs each decimal mark, and the first that has it and could do without.
    pub(super) only: [Example; 2],
    pub(super) either: [Example; 2],
    /// Whether it has a number such as `950`, and one such as `1,230`. No way of writing fractions gives both.
    pub(super) has_whole: bool,
    pub(super) has_round_thousands: bool,
    /// Whether a bare number is written otherwise than a program would.
    pub(super) has_spelled_number: bool,
    /// The first date that cannot be in each order, the first that could be two, and the first with a short year.
    pub(super) not_in_order: [Example; 3],
    pub(super) ambiguous: Example,
    pub(super) short_year: Example,
    pub(super) open_date: Example,
    /// The first time such as `12:30`, the first such as `1:02:03`, and whether some time shows that it starts with
    /// minutes, or may.
    pub(super) clocks: [Example; 2],
    pub(super) has_minutes_first: bool,
    /// The cells that are neither bare numbers nor missing, those of them with a letter, and the first.
    pub texts: usize,
    pub with_letters: usize,
    pub(super) text: Example,
    pub(super) words: FxHashSet<String>,
    /// Those of them that are no number of any unit, and the first.
    pub(super) strays: usize,
    pub(super) stray: Example,
    /// Those in the digits of another script.
    pub(super) foreign: usize,
    /// Cells such as `none`, which are missing if the column is numeric.
    pub(super) missing_words: usize,
}

/// A cell with its line. Its text is made only if it is wanted.
#[derive(Clone, Copy)]
struct Cell<'a> {
    record: &'a Record,
    column: usize,
}

impl<'a> Cell<'a> {
    fn text(self) -> &'a str {
        self.record.cell(self.column)
    }

    fn note(self, example: &mut Example) {
        example.get_or_insert_with(|| (self.record.line, self.text().to_owned()));
    }

    fn keep(self, distinct: &mut FxHashSet<String>) {
        if distinct.len() <= CODES && !distinct.contains(self.text()) {
            distinct.insert(self.text().to_owned());
        }
    }
}

impl Evidence {
    pub fn add(&mut self, record: &Record, column: usize, gaps: &Gaps) {
        let cell = Cell { record, column };
        match record.stored(column) {
            Some(Stored::Truth(_)) => self.add_stray(cell),
            Some(stored) => {
                let number = stored.number();
                self.add_number(cell, stored.unit(), number.is_some_and(|own| own.fract() != 0.0), number == Some(0.0));
            }
            None if gaps.has(cell.text()) => {}
            None => self.add_written(cell, gaps),
        }
    }

    fn add_written(&mut self, cell: Cell<'_>, gaps: &Gaps) {
        match Written::of(cell.text()) {
            Some(Written::Amount(amount)) => self.add_amount(cell, &amount),
            Some(Written::Date(date)) => self.add_date(cell, &date),
            Some(Written::Time(time)) => {
                time.clock_parts.into_iter().for_each(|parts| cell.note(&mut self.clocks[parts - 2]));
                let is_lap = time.clock_parts == Some(3) && cell.text().matches(':').count() == 1;
                self.has_minutes_first |= is_lap || time.microseconds > 86_400_000_000;
                self.add_number(cell, Some(Unit::TIME), false, false);
            }
            None if gaps.has_among_numbers(cell.text()) => self.missing_words += 1,
            None => self.add_stray(cell),
        }
    }

    fn add_amount(&mut self, cell: Cell<'_>, amount: &Amount<'_>) {
        let spelling = amount.spelling();
        match spelling {
            Spelling::Only(mark) => cell.note(&mut self.only[mark as usize]),
            Spelling::Either(mark) => cell.note(&mut self.either[mark as usize]),
            Spelling::Whole => self.has_whole = true,
        }
        self.has_round_thousands |= matches!(spelling, Spelling::Either(_)) && amount.is_round();
        self.has_spelled_number = self.has_spelled_number || amount.sign.is_none() && plain(cell.text()).is_none();
        let is_zero = !cell.text().bytes().any(|byte| matches!(byte, b'1'..=b'9'));
        self.add_number(cell, amount.sign.map(|sign| Unit::Sign(sign.into())), spelling != Spelling::Whole, is_zero);
    }

    fn add_date(&mut self, cell: Cell<'_>, date: &Date) {
        let misfits = ORDERS.iter().zip(&mut self.not_in_order).map(|(&order, example)| (!date.fits(order), example));
        let sorts = [
            (date.is_ambiguous(), &mut self.ambiguous),
            (date.has_short_year, &mut self.short_year),
            (date.is_open, &mut self.open_date),
        ];
        misfits.chain(sorts).filter(|own| own.0).for_each(|(_, example)| cell.note(example));
        self.add_number(cell, Some(Unit::DATE), false, false);
    }

    fn add_number(&mut self, cell: Cell<'_>, unit: Option<Unit>, is_fraction: bool, is_zero: bool) {
        self.first_fraction = self.first_fraction.or(is_fraction.then_some(cell.record.line));
        let Some(unit) = unit else {
            self.numbers += 1;
            if !is_zero {
                cell.note(&mut self.number);
            }
            return if !is_fraction {
                cell.keep(&mut self.codes)
            };
        };
        let is_same =
            |own: &OfUnit| own.unit.sign().zip(unit.sign()).map_or(own.unit == unit, |(a, b)| is_same_sign(a, b));
        let place = self.units.iter().position(is_same).unwrap_or(self.units.len());
        if place == UNITS {
            return self.add_stray(cell);
        } else if place == self.units.len() {
            let shown = match cell.record.stored(cell.column) {
                Some(Stored::Signed(number, _)) if unit.name() != "%" => unit.write(*number, |own| own.to_string()),
                _ => cell.text().into(),
            };
            self.units.push(OfUnit { unit: unit.clone(), cells: 0, written: 0, first: (cell.record.line, shown) });
        }
        let (own, is_written) = (&mut self.units[place], cell.record.stored(cell.column).is_none());
        // Of `year` and `years`, one is kept whatever the order of the rows.
        if unit.name() > own.unit.name() {
            own.unit = unit;
        }
        (own.cells, own.written) = (own.cells + 1, own.written + usize::from(is_written));
        cell.keep(&mut self.amounts);
        if is_written { self.add_text(cell) } else { self.texts += 1 }
    }

    fn add_stray(&mut self, cell: Cell<'_>) {
        let is_foreign = |own: char| own.is_numeric() && !own.is_ascii();
        self.foreign += usize::from(!cell.text().contains(char::is_alphabetic) && cell.text().contains(is_foreign));
        self.strays += 1;
        cell.note(&mut self.stray);
        self.add_text(cell);
    }

    fn add_text(&mut self, cell: Cell<'_>) {
        self.texts += 1;
        cell.note(&mut self.text);
        if cell.text().contains(char::is_alphabetic) {
            self.with_letters += 1;
            self.words.extend((self.words.len() < WORDS).then(|| cell.text().to_lowercase()));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.numbers + self.texts + self.missing_words == 0
    }

    /// Whether its first bare number other than 0 is below 1.
    pub fn has_fraction_of_one(&self) -> bool {
        self.number.as_ref().is_some_and(|(_, cell)| cell.trim_start_matches('-').starts_with(['0', '.']))
    }

    pub fn has_units(&self) -> bool {
        !self.units.is_empty()
    }

    /// Whether some of its text has a unit whose name is this.
    pub fn has_written(&self, unit: &str) -> bool {
        self.units.iter().any(|own| own.written > 0 && own.unit.name() == unit)
    }
}

/// The evidence in a file's first `rows` rows. Where no column is given, there is none.
pub(crate) fn survey(file: &DataFile, columns: &[Option<usize>], rows: usize) -> Result<Vec<Evidence>, DataError> {
    let mut all = vec![Evidence::default(); columns.len()];
    let mut surveyed = Vec::from_iter(all.iter_mut().zip(columns).filter_map(|(own, &column)| Some((own, column?))));
    let mut records = file.records()?;
    for _ in 0..if surveyed.is_empty() { 0 } else { rows } {
        let Some(record) = records.next()? else { break };
        surveyed.iter_mut().for_each(|(evidence, column)| evidence.add(record, *column, &file.header.gaps));
    }
    Ok(all)
}
