//! Settles what a cell alone may leave open: the decimal mark, and whether the day or the month comes first.

use eciton_data::unit::{is_currency, may_group_by_dots};
use eciton_data::{DataError, DateOrder, Unit, quote};

use super::evidence::{Evidence, ORDERS};
use crate::notation::Notation;
use crate::notation::date::FIRST_YEAR;
use crate::{Decimal, Options};

/// What the user, all columns of a file, and earlier files say.
#[derive(Clone, Copy, Default)]
pub(crate) struct Marks {
    given_decimal: Option<Decimal>,
    given_dates: Option<DateOrder>,
    /// Which decimal marks some column needs.
    pub needed: [bool; 2],
    /// The one order that columns show, and that of the training file.
    shown_dates: Option<DateOrder>,
    pub earlier_dates: Option<DateOrder>,
}

impl Evidence {
    /// A measure may have three decimals, but hardly `150.000 km` beside `990 km`.
    fn may_have_dots_between_thousands(&self) -> bool {
        let is_doubtful = |sign| {
            may_group_by_dots(sign) || sign != "%" && !is_currency(sign) && self.has_whole && self.has_round_thousands
        };
        self.units.iter().filter_map(|own| own.unit.sign()).any(is_doubtful)
    }

    /// The one order that all its dates fit. The year is first only if nothing else can be.
    fn shown_order(&self) -> Option<DateOrder> {
        match self.not_in_order.each_ref().map(Option::is_none) {
            [true, false, _] => Some(DateOrder::Day),
            [false, true, _] => Some(DateOrder::Month),
            [false, false, true] => Some(DateOrder::Year),
            _ => None,
        }
    }
}

impl Marks {
    pub fn new(columns: &[Evidence], options: &Options, separator: Option<u8>) -> Self {
        let of_numbers = || columns.iter().filter(|column| column.strays == 0);
        let needed = [0, 1].map(|mark| of_numbers().any(|column| column.only[mark].is_some()));
        let is_shown = |&order: &DateOrder| of_numbers().any(|column| column.shown_order() == Some(order));
        let shown = Vec::from_iter(ORDERS.into_iter().filter(is_shown));
        Self {
            given_decimal: options.decimal,
            given_dates: options.dates,
            // Semicolons come from places where `1.200` is a whole number, so only other cells can say that it is not.
            needed: if separator == Some(b';') && needed == [false; 2] { [true; 2] } else { needed },
            shown_dates: shown.first().copied().filter(|_| shown.len() == 1),
            earlier_dates: None,
        }
    }

    /// How a numeric column is read. What is assumed of it is added to `notices`.
    pub fn notation(
        &self,
        column: &Evidence,
        name: &str,
        unit: Option<Unit>,
        notices: &mut Vec<String>,
    ) -> Result<Notation, DataError> {
        if !unit.as_ref().is_some_and(Unit::is_seconds) {
            let has_fractions = column.units.iter().any(|own| own.unit.name() == "%" && own.written < own.cells);
            return Ok(Notation { unit, decimal: self.decimal(column, name)?, dates: None, has_fractions });
        }
        let (dates, is_assumed) = self.order(column, name)?;
        let (notation, name) = (Notation { unit, dates, ..Notation::default() }, quote(name));
        let mut say = |example: &Option<(u64, String)>, why: String| {
            let read = |(_, cell): &(u64, String)| {
                let meant = notation.unit.as_ref()?.write(notation.read(cell)?, |number| number.to_string());
                Some(format!("{} in the column {name} is read as {meant}{why}", quote(cell)))
            };
            notices.extend(example.as_ref().and_then(read));
        };
        if is_assumed {
            say(&column.ambiguous, ", as in the training file; `dates` (--dates) gives another order".into());
        }
        say(
            &column.short_year,
            format!("; a year of two digits is taken to be from {FIRST_YEAR} to {}", FIRST_YEAR + 99),
        );
        if self.given_dates.is_none() && self.earlier_dates.zip(dates).is_some_and(|(earlier, own)| earlier != own) {
            say(&column.ambiguous, ", as this file's other dates need; the training file had another order".into());
        }
        if column.clocks[1].is_some() || notation.unit == Some(Unit::Time { step: 1 }) {
            say(&column.clocks[0], ", in hours and minutes, though other cells have seconds".into());
        }
        if column.units.iter().any(|own| own.written < own.cells) {
            let why =
                ", but other cells are stored as dates; a spreadsheet may have swapped the day and month of those";
            say(&column.open_date, why.into());
        }
        Ok(notation)
    }

    /// The order, if its dates need one, and whether only the training file says so.
    fn order(&self, column: &Evidence, name: &str) -> Result<(Option<DateOrder>, bool), DataError> {
        let unclear = |line: u64, cause: String| {
            let advice = "set `dates` (--dates) to day-first, month-first or year-first";
            Err(DataError::at(line, format!("{cause}; {advice}")))
        };
        let fits = |order: &DateOrder| column.not_in_order[*order as usize].is_none();
        // A model's later rows are read as its training rows were, if they can be.
        let earlier = self.earlier_dates.filter(fits).filter(|&order| order == DateOrder::Year);
        match (self.given_dates.or(earlier).or(column.shown_order()), &column.not_in_order, &column.ambiguous) {
            _ if column.open_date.is_none() => Ok((None, false)),
            (Some(order), ..) => Ok((Some(order), false)),
            (_, [Some(a), Some(b), _], _) => {
                let [(_, first), (line, second)] = if a < b { [a, b] } else { [b, a] };
                let (name, first, second) = (quote(name), quote(first), quote(second));
                Err(DataError::at(
                    *line,
                    format!(
                        "the column {name} has {first} and {second}, whose days and months are in different orders; write all alike, or `ignore` it (--ignore)"
                    ),
                ))
            }
            (_, _, ambiguous) => match (self.shown_dates.filter(fits), self.earlier_dates.filter(fits), ambiguous) {
                (Some(order), ..) => Ok((Some(order), false)),
                (_, Some(order), _) => Ok((Some(order), true)),
                (.., None) => Ok((Some(DateOrder::Day), false)),
                (.., Some((line, cell))) => unclear(
                    *line,
                    format!("{} in the column {} may have its day or its month first", quote(cell), quote(name)),
                ),
            },
        }
    }

    /// The order that later files are to be read in, if a column has had to be given one.
    pub fn order_to_keep(&self, column: &Evidence, notation: &Notation) -> Option<DateOrder> {
        notation.dates.filter(|_| self.given_dates.or(column.shown_order()).is_some())
    }

    pub fn decimal(&self, column: &Evidence, name: &str) -> Result<Decimal, DataError> {
        let unclear = |(line, cell): &(u64, String), why: &str| {
            let advice = "set `decimal` (--decimal) to point or comma";
            Err(DataError::at(*line, format!("{} in the column {} {why}; {advice}", quote(cell), quote(name))))
        };
        match (self.given_decimal, &column.only, &column.either, self.needed) {
            (Some(mark), ..) => Ok(mark),
            (_, [Some(point), Some(comma)], ..) => {
                unclear(point.max(comma), "has another decimal mark than the rows above")
            }
            (_, [Some(_), None], [_, Some(comma)], _) | (_, [None, None], [Some(_), Some(comma)], _)
                if self.needed[1] =>
            {
                unclear(comma, "may have a decimal comma or thousands")
            }
            (_, [Some(_), None], ..) | (_, [None, None], [None, None], _) => Ok(Decimal::Point),
            (_, [None, Some(_)], ..) | (_, _, [None, Some(_)], [false, true]) => Ok(Decimal::Comma),
            (_, _, [Some(example), None], [false, false]) if column.may_have_dots_between_thousands() => {
                unclear(example, "may have a decimal mark or thousands")
            }
            (_, _, [Some(_), None], [_, false]) | (_, _, _, [true, false]) => Ok(Decimal::Point),
            (_, _, [None, Some(_)], [false, false]) if column.has_whole && column.has_round_thousands => {
                Ok(Decimal::Point)
            }
            (_, _, [Some(example), _] | [_, Some(example)], _) => {
                unclear(example, "may have a decimal mark or thousands")
            }
        }
    }
}
