//! How a cell becomes a number. All text that is made one is made one here.

mod amount;
pub(crate) mod date;
pub(crate) mod number;
mod stored;
mod time;

use eciton_data::unit::{is_currency, seconds};
use eciton_data::{DateOrder, Unit, quote};

use crate::Decimal;
pub(crate) use amount::{Amount, is_known_sign, is_same_sign, is_sign};
pub(crate) use date::Date;
pub use stored::Stored;
pub(crate) use time::{Time, duration};

/// Text that spells a number, taken apart. Its value may still depend on its column.
pub(crate) enum Written<'a> {
    Amount(Amount<'a>),
    Date(Date),
    Time(Time),
}

impl<'a> Written<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
        const LONGEST: usize = 400;
        if text.len() > LONGEST || !text.bytes().any(|byte| byte.is_ascii_digit() || byte == b'-') {
            return None;
        }
        let other = || Date::of(text).map(Self::Date).or_else(|| Time::of(text).map(Self::Time));
        Amount::bare(text).map(Self::Amount).or_else(other).or_else(|| Amount::of(text).map(Self::Amount))
    }

    pub fn unit(&self) -> Option<Unit> {
        match self {
            Self::Amount(amount) => amount.sign.map(|sign| Unit::Sign(sign.into())),
            Self::Date(_) => Some(Unit::DATE),
            Self::Time(_) => Some(Unit::TIME),
        }
    }
}

/// How the numbers of one column are written.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notation {
    pub unit: Option<Unit>,
    pub decimal: Decimal,
    /// Without it, a date that could be two is none.
    pub dates: Option<DateOrder>,
    /// Whether a sheet shows some of its cells as per cents. It then stores all of them as fractions.
    pub has_fractions: bool,
}

impl Notation {
    /// Whether a number with no unit is one of the column's. Among dates, it could be a year or a count of days.
    pub fn takes_bare(&self) -> bool {
        !self.unit.as_ref().is_some_and(Unit::is_seconds)
    }

    /// The number that text means in this column; `None` if it is of something else, or no number.
    pub fn read(&self, text: &str) -> Option<f64> {
        let own = self.unit.as_ref();
        match (own, Written::of(text)?) {
            (Some(Unit::Date { .. }), Written::Date(date)) => date.microseconds(self.dates).map(seconds),
            (Some(Unit::Date { .. }), _) => Date::compact(text)?.microseconds(None).map(seconds),
            (Some(Unit::Time { .. }), Written::Time(time)) => Some(seconds(time.microseconds)),
            (Some(Unit::Time { .. }), Written::Amount(_)) => duration(text).or((text == "0").then_some(0)).map(seconds),
            (_, Written::Amount(amount)) if self.takes_bare() => {
                // A spreadsheet may have put a currency's format on a column of plain numbers.
                let fits = |sign| own.and_then(Unit::sign).map_or(is_currency(sign), |own| is_same_sign(own, sign));
                amount.sign.is_none_or(fits).then(|| amount.number(self.decimal))?
            }
            _ => None,
        }
    }

    /// Likewise for a cell that has a type.
    #[inline]
    pub fn take(&self, cell: &Stored) -> Option<f64> {
        match (cell, &self.unit) {
            (Stored::Date(own), Some(Unit::Date { .. })) | (Stored::Time(own), Some(Unit::Time { .. })) => {
                Some(seconds(*own))
            }
            (Stored::Date(_) | Stored::Time(_), _) => None,
            (_, Some(Unit::Date { .. } | Unit::Time { .. })) => self.read(&cell.to_string()),
            (Stored::Signed(_, sign), Some(Unit::Sign(own))) if !is_same_sign(own, sign) => None,
            (Stored::Signed(share, sign), Some(_)) if **sign == "%" => number::shifted(*share, 2),
            (_, Some(Unit::Sign(own))) if self.has_fractions && own == "%" => number::shifted(cell.number()?, 2),
            _ => cell.number(),
        }
    }

    /// What each cell must be, for a message.
    pub fn wanted(&self) -> String {
        match (&self.unit, self.dates) {
            (Some(Unit::Date { .. }), Some(order)) => format!("a date, {order}"),
            (Some(Unit::Sign(sign)), _) => format!("a number in {}", quote(sign)),
            (Some(unit), _) => format!("a {}", unit.name()),
            (None, _) => "a plain finite number".into(),
        }
    }
}

/// Whether text is surely a number, a date or a time.
pub(crate) fn is_quantity(cell: &str) -> bool {
    Written::of(cell).is_some_and(|own| own.unit().is_none_or(|unit| unit.sign().is_none_or(is_known_sign)))
}
