//! Turns the cells of one file into numbers and codes.

use eciton_data::{DataError, DateOrder, Reads, Unit, Weights, limits, quote, rounded_singles};

use super::evidence::{Evidence, survey};
use super::marks::Marks;
use super::nominal::{Coder, Dictionary};
use super::numbers::Numbers;
use super::roles::{Predictor, Standing};
use super::types::{Guess, guess};
use crate::notation::number::within_limit;
use crate::table::{DataFile, Declaration, Record};
use crate::{ColumnType, Decimal, Options};

enum Slot {
    Number(Box<Numbers>),
    Value(Box<Coder>),
    /// The model never looks at it, so it is missing whatever the file has. A number in a sparse row may be 0.
    Unread,
}

impl Slot {
    #[inline(always)]
    fn read(&mut self, record: &Record, dictionary: &mut Dictionary) -> Result<f64, DataError> {
        match self {
            Self::Value(coder) => Ok(coder.code(record, dictionary)?.map_or(f64::NAN, f64::from)),
            Self::Number(numbers) => numbers.read(record),
            Self::Unread => Ok(f64::NAN),
        }
    }
}

/// What a file is read with, beside its own cells.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub options: &'a Options,
    pub model: Option<&'a dyn Reads>,
    /// The order of the training file's dates.
    pub dates: Option<DateOrder>,
    /// How many of its first rows settle what its columns are.
    pub surveyed: usize,
}

/// Reads the predictors of one file, and its other numbers.
#[derive(Default)]
pub(crate) struct Decoder {
    /// The reader of each predictor.
    slots: Vec<Slot>,
    target: Option<Numbers>,
    weight: Option<Numbers>,
    time: Option<Numbers>,
    /// The predictor that each column of the file is.
    slot_of_column: Vec<Option<usize>>,
    /// The predictors that are not known to be 0 in a sparse row that omits them.
    unsettled: Vec<usize>,
    /// Whether some type or decimal mark can be trusted only if all rows were surveyed.
    pub needs_all_rows: bool,
    /// The order that its dates have shown.
    pub dates: Option<DateOrder>,
}

/// Gives a column that is new its type and its unit.
fn settle(
    own: &mut Predictor,
    declared: &Declaration,
    evidence: &Evidence,
    notices: &mut Vec<String>,
) -> Result<(), DataError> {
    let name = &own.key.name;
    match (own.standing, own.kind) {
        (Standing::New | Standing::Typed, Some(ColumnType::Date)) => own.unit = Some(Unit::DATE),
        (Standing::New | Standing::Typed, Some(ColumnType::Numeric)) => {
            own.unit = evidence.declared_unit(name, own.standing == Standing::Typed)?;
        }
        (standing, Some(_)) => evidence.check_later(name, own.unit.as_ref(), standing == Standing::OfModel)?,
        (_, None) => match guess(evidence, name, matches!(declared, Declaration::Text))? {
            Guess::Numeric(unit) => (own.kind, own.unit) = (Some(ColumnType::Numeric), unit),
            Guess::Nominal(notice) => {
                own.kind = Some(ColumnType::Nominal);
                notices.extend(notice);
            }
        },
    }
    Ok(())
}

impl Decoder {
    /// Finds the predictors in a file, and settles those that are new. The target, the weight and the time are `others`.
    /// They are surveyed too, since all columns share the decimal mark and the order of dates.
    pub fn new(
        file: &DataFile,
        context: Context<'_>,
        predictors: &mut [Predictor],
        others: [Option<&mut Predictor>; 3],
        notices: &mut Vec<String>,
    ) -> Result<Self, DataError> {
        let (header, is_delimited) = (&file.header, file.header.separator.is_some());
        let (count, has_other, told) = (predictors.len(), others.each_ref().map(Option::is_some), notices.len());
        let all = Vec::from_iter(predictors.iter_mut().chain(others.into_iter().flatten()));
        let columns: Vec<_> = all.iter().map(|own| own.column(header)).collect::<Result<_, _>>()?;
        let is_open = |own: &Predictor, column: usize| match header.columns[column].declaration {
            Declaration::Member => false,
            Declaration::Numeric => is_delimited,
            _ => is_delimited || own.kind != Some(ColumnType::Nominal),
        };
        let open = Vec::from_iter(all.iter().zip(&columns).map(|(own, column)| column.filter(|&at| is_open(own, at))));
        let evidence = survey(file, &open, context.surveyed)?;
        let options = Options {
            dates: context.options.dates.or(header.dates),
            decimal: context.options.decimal,
            ..Options::default()
        };
        let mut marks = Marks::new(&evidence, &options, header.separator);
        marks.earlier_dates = context.dates;

        let mut decoder = Self { slot_of_column: vec![None; header.columns.len()], ..Self::default() };
        for (place, (own, evidence)) in all.into_iter().zip(&evidence).enumerate() {
            let Some(column) = columns[place].filter(|_| own.standing != Standing::Unread) else {
                decoder.slots.push(Slot::Unread);
                continue;
            };
            let (declared, is_guessed) = (&header.columns[column].declaration, own.kind.is_none());
            settle(own, declared, evidence, notices)?;
            if header.hides_formats {
                evidence.check_without_formats(&own.key.name, own.unit.as_ref())?;
            }
            if has_other[2] && place + 1 == columns.len() {
                evidence.check_chronological(&own.key.name)?;
            }
            decoder.needs_all_rows |= evidence.has_units() && own.unit != Some(Unit::DATE);
            decoder.slots.push(if own.kind == Some(ColumnType::Nominal) {
                Slot::Value(Coder::new(header, column, limits::VALUES).into())
            } else {
                let notation = marks.notation(evidence, &own.key.name, own.unit.clone(), notices)?;
                decoder.dates = decoder.dates.or(marks.order_to_keep(evidence, &notation));
                let mut numbers =
                    Numbers::new(column, &own.key.name, notation, &header.gaps, context.surveyed == usize::MAX);
                (numbers.is_guessed, numbers.is_of_model) =
                    (is_guessed, own.standing == Standing::OfModel || place >= count);
                if let Some(model) = context.model.filter(|_| place < count && header.has_singles) {
                    numbers.singles = rounded_singles(model.cuts(place), &header.gaps);
                }
                Slot::Number(numbers.into())
            });
            if place < count {
                decoder.slot_of_column[column] = Some(place);
            }
            if own.standing != Standing::OfModel {
                own.standing = Standing::Settled;
            }
        }
        let mut rest =
            decoder.slots.drain(count..).map(|slot| if let Slot::Number(own) = slot { Some(*own) } else { None });
        [decoder.target, decoder.weight, decoder.time] =
            has_other.map(|has| has.then(|| rest.next()).flatten().flatten());
        drop(rest);
        // A nominal column has no value 0 unless the model lists one.
        let is_zero =
            |at: usize| matches!(decoder.slots[at], Slot::Unread) && predictors[at].kind != Some(ColumnType::Nominal);
        decoder.unsettled.extend((0..count).filter(|&at| !is_zero(at)));
        decoder.needs_all_rows |= notices.len() > told
            || options.decimal == Some(Decimal::Comma)
            || marks.needed[1]
            || evidence.iter().zip(&open).any(|(own, column)| column.is_some() && own.is_empty());
        Ok(decoder)
    }

    /// A row's number, or NaN if it is missing. `None` unless the target is a number.
    pub fn target(&mut self, record: &Record) -> Result<Option<f64>, DataError> {
        let Some(numbers) = &mut self.target else { return Ok(None) };
        let number = numbers.read(record).map_err(|_| {
            let (cell, name) = (quote(record.cell(numbers.column)), quote(&numbers.name));
            let advice = "correct it, or name the column of numbers as `target` (--target)";
            let gap = "if it marks a gap, name it as `missing` (--missing)";
            format!(
                "{cell} in the target {name} is not {}, as regression needs; {advice}; {gap}",
                numbers.notation.wanted()
            )
        });
        number.and_then(within_limit).map(Some).map_err(|cause| DataError::at(record.line, cause))
    }

    /// A row's weight: in the column of weights, or else as its format gives it, or else 1.
    pub fn weight(&mut self, record: &Record) -> Result<f64, DataError> {
        let weight = match &mut self.weight {
            Some(numbers) if record.weight.is_some() => {
                Err(format!("the row has a weight in braces, and another in {}", quote(&numbers.name)))
            }
            Some(numbers) => numbers.read(record).map_err(|_| {
                let (cell, name) = (quote(record.cell(numbers.column)), quote(&numbers.name));
                format!("the weight {cell} in {name} is not a plain number")
            }),
            None => Ok(record.weight.unwrap_or(1.0)),
        };
        weight.and_then(Weights::check).map_err(|cause| DataError::at(record.line, cause))
    }

    /// A row's place in time, if a column gives it.
    pub fn time(&mut self, record: &Record) -> Result<Option<f64>, DataError> {
        let Some(numbers) = &mut self.time else { return Ok(None) };
        numbers.read(record).ok().filter(|time| !time.is_nan()).map(Some).ok_or_else(|| {
            let (cell, name) = (record.cell(numbers.column), quote(&numbers.name));
            let has = if cell.is_empty() { "a gap".into() } else { quote(cell) };
            DataError::at(record.line, format!("{name} has {has}, and `time` needs a date or a number in every row"))
        })
    }

    /// Gives `put` each predictor with its cell; of a sparse row, only those that may not be 0.
    pub fn decode(
        &mut self,
        record: &Record,
        dictionaries: &mut [Dictionary],
        mut put: impl FnMut(usize, f64),
    ) -> Result<(), DataError> {
        let Some(listed) = &record.listed else {
            for (at, (slot, dictionary)) in self.slots.iter_mut().zip(dictionaries).enumerate() {
                put(at, slot.read(record, dictionary)?);
            }
            return Ok(());
        };
        let mut own = Vec::from_iter(listed.iter().filter_map(|&column| self.slot_of_column[column]));
        own.sort_unstable();
        let (mut unsettled, omitted): (Vec<_>, Vec<_>) =
            self.unsettled.iter().partition(|at| own.binary_search(at).is_ok());
        for (at, is_omitted) in own.into_iter().map(|at| (at, false)).chain(omitted.into_iter().map(|at| (at, true))) {
            let cell = self.slots[at].read(record, &mut dictionaries[at])?;
            put(at, cell);
            unsettled.extend((is_omitted && cell != 0.0).then_some(at));
        }
        self.unsettled = unsettled;
        Ok(())
    }

    /// The text of a nominal predictor in a record.
    pub fn text<'a>(&self, record: &'a Record, predictor: usize) -> Option<&'a str> {
        if let Slot::Value(coder) = &self.slots[predictor] { Some(record.cell(coder.column)) } else { None }
    }

    pub fn notices(&self) -> Vec<String> {
        let of_slot = |slot: &Slot| match slot {
            Slot::Value(coder) => Vec::from_iter(coder.notice()),
            Slot::Number(numbers) => numbers.notices(),
            Slot::Unread => Vec::new(),
        };
        self.slots.iter().flat_map(of_slot).collect()
    }
}
