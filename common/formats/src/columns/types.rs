//! Settles from its cells whether a column is numeric, and in what unit.

use eciton_data::unit::is_currency;
use eciton_data::{DataError, Unit, quote, shorten};

use super::evidence::{CODES, Evidence, OfUnit, WORDS};
use crate::notation::{Date, Notation, duration, is_known_sign};

/// A word that is no known measure is a unit only with more distinct numbers than this. `2WD` and `4WD` are categories.
const NUMBERS_OF_A_WORD: usize = 4;

pub(crate) enum Guess {
    Numeric(Option<Unit>),
    /// With a notice, if it has many numbers.
    Nominal(Option<String>),
}

/// Why cells with a unit are not one column of numbers.
struct Clash {
    line: u64,
    cause: String,
    /// Whether it is between two known units, or else due to a few cells only. Either is likely a fault.
    is_fault: bool,
}

impl OfUnit {
    fn is_known(&self) -> bool {
        self.unit.sign().is_some_and(is_known_sign)
    }
}

impl Evidence {
    fn main_unit(&self) -> Option<&OfUnit> {
        self.units.iter().max_by_key(|own| (own.cells, own.unit.name()))
    }

    /// Whether cells such as `45m` and `1h 30m` are all durations.
    fn are_durations(&self) -> bool {
        self.units.len() > 1 && self.units.iter().all(|own| own.unit == Unit::TIME || duration(&own.first.1).is_some())
    }

    /// The unit of all its numbers. Text that is no number is not looked at.
    fn unit(&self, name: &str) -> Result<Option<Unit>, Clash> {
        let Some(main) = self.main_unit() else { return Ok(None) };
        let clash = |a: &(u64, String), b: &(u64, String), what: &str, is_fault| {
            let [(_, first), (line, second)] = if a < b { [a, b] } else { [b, a] };
            let cause = format!("the column {} has {} and {}, {what}", quote(name), quote(first), quote(second));
            Err(Clash { line: *line, cause, is_fault })
        };
        // The formats of a sheet do not change the numbers that it stores.
        let are_formats = self.units.iter().all(|own| own.written == 0 && own.unit.sign().is_some());
        let other = self.units.iter().filter(|own| own.unit != main.unit).max_by_key(|own| own.cells);
        let unit = if self.are_durations() { Unit::TIME } else { main.unit.clone() };
        match (other, &self.number, unit.sign(), &self.clocks) {
            (_, Some(_), Some("%"), _) if are_formats && main.cells < self.numbers => Ok(None),
            (Some(other), ..) if !self.are_durations() => {
                clash(&main.first, &other.first, "in different units", main.is_known() && other.is_known())
            }
            (_, _, None, [Some(short), Some(long)]) if self.has_minutes_first => {
                clash(short, long, "so one with a single colon may be minutes or hours", false)
            }
            (_, None, ..) if self.numbers == 0 || unit != Unit::DATE => Ok(Some(unit)),
            (_, _, Some(sign), _)
                if are_formats || is_currency(sign) || sign != "%" && main.is_known() && main.cells > self.numbers =>
            {
                Ok(Some(unit))
            }
            (_, number, ..) => {
                let zero = (main.first.0, "0".into());
                clash(&main.first, number.as_ref().unwrap_or(&zero), "of which only one has a unit", main.is_known())
            }
        }
    }

    /// Refuses a fraction for a column of per cents, in a workbook whose formats would say which it is.
    pub fn check_without_formats(&self, name: &str, unit: Option<&Unit>) -> Result<(), DataError> {
        let is_unclear = unit.is_some_and(|unit| unit.name() == "%") && self.has_fraction_of_one();
        self.number.as_ref().filter(|_| is_unclear).map_or(Ok(()), |(line, cell)| {
            let doubt = "may be shown as a per cent, but the formats of an .xls are not read; save it as .xlsx";
            Err(DataError::at(*line, format!("{} in the column {} {doubt}", quote(cell), quote(name))))
        })
    }

    /// Refuses later rows that could be misread in the unit that earlier ones have settled.
    pub fn check_later(&self, name: &str, unit: Option<&Unit>, is_of_model: bool) -> Result<(), DataError> {
        let (example, doubt) = match unit {
            Some(unit) if unit.name() == "%" && self.has_written("%") && self.has_fraction_of_one() => {
                (&self.number, "may be a fraction, among per cents")
            }
            Some(unit) if is_of_model && unit.needs_seconds() => {
                (&self.clocks[0], "may be hours or minutes; add its seconds, or their fraction")
            }
            _ => return Ok(()),
        };
        example.as_ref().map_or(Ok(()), |(line, cell)| {
            Err(DataError::at(*line, format!("{} in the column {} {doubt}", quote(cell), quote(name))))
        })
    }

    /// Refuses a column of times that holds numbers such as `31012024`, which are not in the order of their dates.
    pub fn check_chronological(&self, name: &str) -> Result<(), DataError> {
        let ends_in_year = |code: &String| {
            matches!(code.len(), 7 | 8)
                && code.get(code.len() - 4..).is_some_and(|year| ("1900".."2100").contains(&year))
        };
        let is_unordered =
            self.codes.iter().all(ends_in_year) && self.codes.iter().any(|code| Date::compact(code).is_none());
        let Some((line, cell)) = self.number.as_ref().filter(|_| is_unordered) else { return Ok(()) };
        Err(DataError::at(
            *line,
            format!("{} in {} looks like a date with its year last; write it as 2024-01-31", quote(cell), quote(name)),
        ))
    }

    /// The unit of a column that must be numeric. `is_forced` if the user has said so, and then a bare number among
    /// per cents is one too.
    pub fn declared_unit(&self, name: &str, is_forced: bool) -> Result<Option<Unit>, DataError> {
        match (self.unit(name), self.main_unit()) {
            (Ok(unit), _) => Ok(unit),
            (_, Some(main)) if is_forced && main.is_known() && self.units.len() == 1 => Ok(Some(main.unit.clone())),
            // The few other cells are then refused one by one.
            (_, Some(main)) if main.unit.name() != "%" && self.numbers >= self.texts => Ok(None),
            (Err(Clash { line, cause, .. }), _) => Err(DataError::at(line, format!("{cause}; write all in one unit"))),
        }
    }
}

/// The type of a column that no one has declared. With `is_text`, its file says that it holds text.
pub(crate) fn guess(column: &Evidence, name: &str, is_text: bool) -> Result<Guess, DataError> {
    let (with_unit, cells) = (column.texts - column.strays, column.numbers + column.texts);
    match (column.unit(name), column.main_unit()) {
        (_, Some(main))
            if column.strays * 2 >= cells || with_unit < column.numbers && !main.is_known() && main.written > 0 =>
        {
            among_text(column, name, is_text)
        }
        (Ok(Some(Unit::Sign(sign))), _) if !is_known_sign(&sign) && column.amounts.len() <= NUMBERS_OF_A_WORD => {
            among_text(column, name, is_text)
        }
        (Ok(unit), Some(_)) if column.strays == 0 => Ok(Guess::Numeric(unit)),
        (found, Some(main)) if with_unit >= column.numbers => with_units(column, name, main, found),
        _ => among_text(column, name, is_text),
    }
}

/// A column whose cells mostly have a unit, but not all the same one.
fn with_units(
    column: &Evidence,
    name: &str,
    main: &OfUnit,
    found: Result<Option<Unit>, Clash>,
) -> Result<Guess, DataError> {
    let cells = column.numbers + column.texts;
    let (clash, cure) = match (found, &column.stray) {
        (Err(clash), _) => (clash, "write all in one unit"),
        (Ok(unit), stray) => {
            let ((line, cell), wanted) =
                (stray.clone().unwrap_or_default(), Notation { unit, ..Notation::default() }.wanted());
            let cause = format!("{} in the column {} is not {wanted}", quote(&cell), quote(name));
            let clash = Clash { line, cause, is_fault: main.is_known() && column.strays * 10 < cells };
            (clash, "correct it, or if it marks a gap, name it as `missing` (--missing)")
        }
    };
    let Clash { line, cause, is_fault } = clash;
    let (is_few, is_measure) =
        (column.amounts.len() <= CODES, main.unit.sign().is_some_and(|sign| sign != "%" && !is_currency(sign)));
    let may_be_categories = (is_few || is_measure) && column.first_fraction.is_none() && main.cells > column.numbers;
    if is_fault && !may_be_categories && column.strays * 10 < cells {
        let bare = shorten(name);
        let advice =
            format!("{cure}; or `ignore` the column (--ignore), or declare it nominal (--type '{bare}=nominal')");
        return Err(DataError::at(line, format!("{cause}; {advice}")));
    }
    // Codes such as `3A` and `4B`, addresses, and ranges such as `10+ years` are no numbers gone wrong.
    let is_likely = main.is_known() || main.unit.is_seconds() || main.cells * 10 >= cells * 9 || column.numbers > 0;
    let is_told = is_likely && !(is_few && column.strays * 10 >= cells);
    Ok(Guess::Nominal(
        is_told.then(|| format!("{cause}, so it is read as nominal; for numbers, see line {line}: {cure}")),
    ))
}

/// A column of bare numbers, of text, or of both.
fn among_text(column: &Evidence, name: &str, is_text: bool) -> Result<Guess, DataError> {
    let Evidence { numbers, texts, .. } = *column;
    let (line, cell) = match &column.text {
        // A plain number could have been stored as one, so as text it is a code. `1,234.5` could not.
        _ if is_text && (texts > 0 || !column.has_spelled_number) => {
            let notice = format!(
                "the column {} has numbers as text, and is read as nominal; make it numbers or categories",
                quote(name)
            );
            return Ok(Guess::Nominal((numbers > texts).then_some(notice)));
        }
        None if numbers == 0 && column.missing_words > 0 => return Ok(Guess::Nominal(None)),
        None => return Ok(Guess::Numeric(None)),
        Some(first) => first,
    };
    let are_codes = column.codes.len() <= CODES && column.first_fraction.is_none();
    let is_common = texts >= 3 && texts * 50 >= numbers;
    let are_mixed_codes = column.words.len() == WORDS && texts * 9 >= numbers;
    if !(texts > numbers || are_codes && is_common || are_mixed_codes) || column.foreign * 2 > texts {
        return Err(not_a_number(*line, cell, name, &Notation::default(), false));
    }
    let (name, cell) = (quote(name), quote(cell));
    let notice = format!("the column {name} has numbers and text such as {cell}; it is read as nominal");
    Ok(Guess::Nominal((numbers * 20 >= texts).then_some(notice)))
}

pub(super) fn not_a_number(line: u64, cell: &str, name: &str, notation: &Notation, is_of_model: bool) -> DataError {
    let (column, bare) = (quote(name), shorten(name));
    let advice = match &notation.unit {
        _ if !is_of_model => format!("correct it, or declare the column nominal in `types` (--type '{bare}=nominal')"),
        None => format!("the model has {column} as a number with no unit, so correct it"),
        Some(_) => "the model's training rows had those, so correct it".into(),
    };
    let cause = format!("{} in the column {column} is not {}", quote(cell), notation.wanted());
    DataError::at(line, format!("{cause}; {advice}; if it marks a gap, name it as `missing` (--missing)"))
}
