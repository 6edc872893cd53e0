//! The columns that a program hands over, and how their cells are read.

use eciton_data::unit::microseconds;
use eciton_data::{
    Attribute, DataError, DateOrder, Gaps, Reads, Unit, Values, is_missing, limits, quote, refuse, rounded_singles,
    single,
};

use super::checks::{codes, number, tidy};
use crate::Options;
use crate::columns::{Evidence, Guess, Marks, Numbers, guess};
use crate::notation::Stored;
use crate::table::{Cell, Record};

/// What a column's cells are. NaN is missing in any.
#[derive(Clone, Debug)]
pub enum Given {
    Numbers,
    /// Numbers that were 32-bit floats.
    Singles,
    /// Numbers in this unit. Those of a date or a time are seconds.
    In(Unit),
    /// The places of these words.
    Categories(Vec<String>),
    /// The places of these words, which no one has said are categories.
    Text(Vec<String>),
}

impl Given {
    /// How an attribute's own cells are given.
    pub fn of(attribute: &Attribute) -> Self {
        let numbers = || attribute.unit.clone().map_or(Self::Numbers, Self::In);
        attribute.values.clone().map_or_else(numbers, Self::Categories)
    }

    pub(super) fn words(&self) -> Option<&[String]> {
        if let Self::Categories(words) | Self::Text(words) = self { Some(words) } else { None }
    }

    /// A cell as a file with types would hold it.
    pub fn cell(&self, given: f64) -> Cell<'_> {
        let word = |words: &'_ [String]| words[given as usize].is_empty();
        match self {
            Self::Numbers | Self::In(Unit::Sign(_)) => Cell::Stored(Stored::Number(given)),
            Self::Singles => Cell::Stored(Stored::Single(given as f32)),
            Self::Categories(words) | Self::Text(words) if given.is_nan() || word(words) => Cell::Missing,
            Self::Categories(words) => Cell::Category(words[given as usize].as_str().into()),
            Self::Text(words) => Cell::Text(words[given as usize].as_str().into()),
            Self::In(_) if given.is_nan() => Cell::Missing,
            Self::In(Unit::Date { .. }) => Cell::Stored(Stored::Date(microseconds(given))),
            Self::In(_) => Cell::Stored(Stored::Time(microseconds(given))),
        }
    }
}

/// How the numbers of a block's column become cells.
pub(super) enum Reading {
    Numbers,
    /// Those of a date or a time, of which none is a code for a gap.
    Seconds,
    /// With the column's [`rounded_singles`].
    Singles(Vec<(f64, f64)>),
    /// The cell that each word stands for. `Err` has a word that the model cannot take.
    Words(Vec<Result<f64, String>>),
    /// Cells that spell the values of a nominal attribute.
    Codes(Values, Given),
    /// Cells of another sort than the model's.
    Misfits(Given),
    Unread,
}

fn value_of(text: &str, values: &Values, gaps: &Gaps) -> Result<f64, String> {
    values.find(text).map(f64::from).or_else(|| gaps.has(text.trim()).then_some(f64::NAN)).ok_or_else(|| text.into())
}

/// Shows `visit` each word as the one cell of a record.
fn each_word<T>(words: &[String], mut visit: impl FnMut(&Record) -> T) -> Vec<T> {
    let mut record = Record::default();
    let each = |word: &String| {
        record.start(0);
        record.push_text(word);
        visit(&record)
    };
    words.iter().map(each).collect()
}

/// What the columns of text in one table show, as those of a file would.
pub(super) struct Survey {
    evidence: Vec<Evidence>,
    marks: Marks,
    gaps: Gaps,
    pub dates: Option<DateOrder>,
    pub notices: Vec<String>,
}

impl Survey {
    /// `is_open` tells whether the words of a column may be numbers.
    pub fn new(
        columns: &[(String, Given)],
        is_open: impl Fn(usize) -> bool,
        gaps: &Gaps,
        dates: Option<DateOrder>,
    ) -> Self {
        let mut evidence = vec![
            Evidence::default();
            if columns.iter().any(|own| own.1.words().is_some()) { columns.len() } else { 0 }
        ];
        for (place, own) in evidence.iter_mut().enumerate().filter(|own| is_open(own.0)) {
            each_word(columns[place].1.words().unwrap_or_default(), |record| own.add(record, 0, gaps));
        }
        let mut marks = Marks::new(&evidence, &Options::default(), None);
        marks.earlier_dates = dates;
        Self { evidence, marks, gaps: gaps.clone(), dates, notices: Vec::new() }
    }

    fn numbers(
        &mut self,
        place: usize,
        name: &str,
        words: &[String],
        unit: Option<Unit>,
    ) -> Result<Reading, DataError> {
        let notation =
            self.marks.notation(&self.evidence[place], name, unit, &mut self.notices).map_err(without_options)?;
        self.dates = self.dates.or(self.marks.order_to_keep(&self.evidence[place], &notation));
        let mut numbers = Numbers::new(0, name, notation, &self.gaps, true);
        numbers.is_of_model = true;
        Ok(Reading::Words(each_word(words, |record| numbers.read(record).map_err(|_| record.cell(0).into()))))
    }

    /// A column of a new dataset. Text that is not clearly numbers is nominal, and is never refused.
    pub fn attribute(&mut self, place: usize, name: &str, given: &Given) -> Result<(Attribute, Reading), DataError> {
        let mut attribute = Attribute::new(tidy(name), None);
        let words = match given {
            Given::Numbers => return Ok((attribute, Reading::Numbers)),
            Given::Singles => return Ok((attribute, Reading::Singles(Vec::new()))),
            Given::In(unit) => {
                attribute.unit = Some(unit.clone());
                return Ok((attribute, Reading::Numbers));
            }
            Given::Categories(words) | Given::Text(words) => words,
        };
        if let Given::Text(_) = given {
            let read = match guess(&self.evidence[place], name, true) {
                Ok(Guess::Numeric(unit)) if !self.evidence[place].is_empty() => {
                    self.numbers(place, name, words, unit.clone()).map(|own| Some((unit, own)))
                }
                Ok(Guess::Nominal(Some(notice))) => {
                    self.notices.push(notice.split("; for numbers").take(1).collect());
                    Ok(None)
                }
                other => other.map(|_| None).map_err(without_options),
            };
            match read {
                Ok(Some((unit, reading))) => {
                    attribute.unit = unit;
                    return Ok((attribute, reading));
                }
                Ok(None) => {}
                Err(error) => self.notices.push(format!("{}. Until then it is read as nominal", error.cause)),
            }
            let gap = words.iter().map(|word| word.trim()).find(|word| !word.is_empty() && is_missing(word)).map(quote);
            let advice = "if it marks a gap, replace it by a missing value";
            self.notices.extend(gap.map(|gap| format!("the column {} has {gap} as a value; {advice}", quote(name))));
        }
        let (values, codes) = codes(words);
        if values.len() > limits::VALUES {
            refuse!("the column {} has more than {} values, the limit", quote(name), limits::VALUES);
        }
        attribute.values = Some(values);
        Ok((attribute, Reading::Words(codes.into_iter().map(Ok).collect())))
    }

    /// A column of a model's.
    pub fn reading(&mut self, model: &dyn Reads, place: usize, given: &Given) -> Result<Reading, DataError> {
        let Attribute { name, values, unit, .. } = &model.schema().attributes[place];
        if !model.is_read(place) {
            return Ok(Reading::Unread);
        }
        let clock = |unit: &Unit| unit.is_seconds().then(|| std::mem::discriminant(unit));
        let own = if let Given::In(own) = given { clock(own) } else { None };
        Ok(match (given.words(), values.as_ref().map(|values| Values::new(values, &self.gaps))) {
            (Some(words), Some(values)) => {
                Reading::Words(words.iter().map(|word| value_of(word, &values, &self.gaps)).collect())
            }
            (Some(words), None) => {
                self.evidence[place].check_later(name, unit.as_ref(), true).map_err(without_options)?;
                self.numbers(place, name, words, unit.clone())?
            }
            (None, Some(values)) => Reading::Codes(values, given.clone()),
            _ if own != unit.as_ref().and_then(clock) => Reading::Misfits(given.clone()),
            _ if own.is_some() => Reading::Seconds,
            _ if matches!(given, Given::Singles) => Reading::Singles(rounded_singles(model.cuts(place), &self.gaps)),
            _ => Reading::Numbers,
        })
    }
}

/// A table in memory has no lines, and no options to read it by.
fn without_options(error: DataError) -> DataError {
    let cause = error.cause.split("; ").next().unwrap_or_default();
    DataError::new(format!("{cause}; turn the column into numbers or dates"))
}

impl Reading {
    /// `Err` has the text of what the model cannot take.
    #[inline]
    pub fn cell(&self, given: f64, gaps: &Gaps) -> Result<f64, String> {
        match self {
            Self::Unread => Ok(f64::NAN),
            _ if given.is_nan() => Ok(f64::NAN),
            Self::Numbers => Ok(gaps.number(number(given))),
            Self::Seconds => Ok(number(given)),
            Self::Singles(rounded) => Ok(gaps.number(number(single(given, rounded)))),
            Self::Words(cells) => cells[given as usize].clone(),
            Self::Codes(values, own) => value_of(&own.cell(number(given)).text(), values, gaps),
            Self::Misfits(own) => Err(own.cell(given).text().into()),
        }
    }
}
