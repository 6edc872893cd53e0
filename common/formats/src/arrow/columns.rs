//! From Arrow's types to columns and cells. A list of numbers, or a struct, gives several columns.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType};
use arrow_schema::{DataType, Field, TimeUnit};
use eciton_data::limits::LINE_BYTES;
use eciton_data::plain;
use eciton_data::unit::EPOCH;
use jiff::Span;

use crate::notation::Stored;
use crate::notation::date::midnight;
use crate::table::{Column, Declaration, Record};

/// Adds the cells of one row of an array to a record.
pub(super) type Filler = Box<dyn Fn(usize, &mut Record)>;

/// The columns that one field gives.
pub(super) enum Shape {
    Cell(DataType),
    /// A column for each place in a list. `None` until a list has been seen.
    Numbers(DataType, Option<usize>),
    /// The periods of pandas, counted from 1970: each of so many months, or with none, a day.
    Periods(i64),
    /// One cell with `@` between the words, as several classes are written.
    Words,
    Struct(Vec<(String, Shape)>),
    /// One empty column, for this reason.
    Unread(&'static str),
}

/// The items of all lists, and those of each row.
fn lists(array: &ArrayRef) -> (ArrayRef, Vec<Range<usize>>) {
    fn spans<T: Copy + TryInto<usize>>(offsets: &[T]) -> Vec<Range<usize>> {
        let at = |offset: T| offset.try_into().unwrap_or(0);
        offsets.windows(2).map(|pair| at(pair[0])..at(pair[1])).collect()
    }
    let (items, mut spans) = match (array.as_list_opt::<i32>(), array.as_list_opt::<i64>()) {
        (Some(own), _) => (own.values(), spans(own.value_offsets())),
        (_, Some(own)) => (own.values(), spans(own.value_offsets())),
        _ => {
            let (own, length) = (array.as_fixed_size_list(), array.as_fixed_size_list().value_length() as usize);
            (own.values(), (0..own.len()).map(|row| row * length..(row + 1) * length).collect())
        }
    };
    (0..spans.len()).filter(|&row| array.is_null(row)).for_each(|row| spans[row] = 0..0);
    (items.clone(), spans)
}

fn is_text(kind: &DataType) -> bool {
    matches!(kind, DataType::Utf8 | DataType::LargeUtf8 | DataType::Utf8View)
}

fn declaration(kind: &DataType) -> Option<Declaration> {
    use DataType::*;
    Some(match kind {
        Dictionary(_, values) => declaration(values).map(|_| Declaration::Nominal(None))?,
        Boolean => Declaration::Nominal(None),
        _ if kind.is_numeric() || *kind == Null => Declaration::Numeric,
        _ if is_text(kind) => Declaration::Text,
        Date32 | Date64 | Timestamp(..) | Time32(_) | Time64(_) | Duration(_) => Declaration::None,
        Binary | LargeBinary | BinaryView => Declaration::Unused("holds bytes"),
        _ => return None,
    })
}

impl Shape {
    pub fn of(field: &Field) -> Self {
        let of_list = |item: &Field, length| match item.data_type() {
            kind if kind.is_numeric() => Self::Numbers(kind.clone(), length),
            kind if is_text(kind) => Self::Words,
            _ => Self::Unread("holds lists of other things than numbers"),
        };
        let extension =
            |key: &str| field.metadata().get(&format!("ARROW:extension:{key}")).map_or("", |own| own.as_str());
        match field.data_type() {
            DataType::Int64 if extension("name") == "pandas.period" => {
                let months = [("\"D\"", 0), ("\"M\"", 1), ("\"Q-DEC\"", 3), ("\"Y-DEC\"", 12), ("\"A-DEC\"", 12)];
                let found = months.iter().find(|own| extension("metadata").contains(own.0));
                found.map_or(Self::Unread("holds periods of a length that is not read"), |own| Self::Periods(own.1))
            }
            DataType::List(item) | DataType::LargeList(item) => of_list(item, None),
            DataType::FixedSizeList(item, length) => of_list(item, usize::try_from(*length).ok()),
            DataType::Struct(fields) => {
                Self::Struct(fields.iter().map(|own| (own.name().clone(), Self::of(own))).collect())
            }
            kind if declaration(kind).is_some() => Self::Cell(kind.clone()),
            _ => Self::Unread("has a type that is not read"),
        }
    }

    fn any(&self, test: fn(&Self) -> bool) -> bool {
        if let Self::Struct(parts) = self { parts.iter().any(|part| part.1.any(test)) } else { test(self) }
    }

    /// Whether it has lists of unknown length, or text.
    pub fn needs_measuring(&self) -> bool {
        self.any(|own| match own {
            Self::Cell(kind) => !kind.is_primitive() && *kind != DataType::Boolean,
            _ => matches!(own, Self::Numbers(_, None) | Self::Words),
        })
    }

    pub fn has_singles(&self) -> bool {
        self.any(|own| matches!(own, Self::Cell(DataType::Float32) | Self::Numbers(DataType::Float32, _)))
    }

    /// Learns the length of its lists from some rows. An empty list is missing.
    pub fn measure(&mut self, array: &ArrayRef) {
        match self {
            Self::Numbers(_, length) => {
                let mut lengths = lists(array).1.into_iter().map(|span| span.len()).filter(|&own| own > 0);
                if lengths.any(|own| *length.get_or_insert(own) != own) {
                    *self = Self::Unread("holds lists of different lengths");
                }
            }
            Self::Struct(parts) => {
                parts.iter_mut().zip(array.as_struct().columns()).for_each(|(part, own)| part.1.measure(own))
            }
            _ => {}
        }
    }

    pub fn width(&self) -> usize {
        match self {
            Self::Numbers(_, length) => length.unwrap_or(0),
            Self::Struct(parts) => parts.iter().map(|part| part.1.width()).sum(),
            _ => 1,
        }
    }

    pub fn declare(&self, name: &str, is_index: bool, columns: &mut Vec<Column>) {
        let declaration = match self {
            Self::Numbers(..) => {
                let column = |place| Column::new(&format!("{name}[{place}]"), Declaration::Numeric);
                return columns.extend((1..=self.width()).map(column));
            }
            Self::Struct(parts) => {
                return parts.iter().for_each(|(own, part)| part.declare(&format!("{name}.{own}"), false, columns));
            }
            _ if is_index => Declaration::Unused("is the row index of a DataFrame"),
            Self::Cell(kind) => declaration(kind).expect("it was checked"),
            Self::Periods(_) => Declaration::None,
            Self::Words => Declaration::Lists,
            Self::Unread(why) => Declaration::Unused(why),
        };
        columns.push(Column::new(name, declaration));
    }

    pub fn filler(&self, array: &ArrayRef) -> Filler {
        let (width, nulls) = (self.width(), array.nulls().cloned());
        let skip = move |record: &mut Record| record.spans.resize(record.spans.len() + width, Record::MISSING);
        let fill: Filler = match self {
            Self::Cell(_) => return cells(array),
            &Self::Periods(months) => values::<Int64Type>(array, move |count| {
                let span = if months == 0 {
                    Span::new().try_days(count)
                } else {
                    Span::new().try_months(count.saturating_mul(months))
                };
                span.and_then(|span| EPOCH.date().checked_add(span))
                    .map_or(Stored::Number(f64::NAN), |day| Stored::Date(midnight(day)))
            }),
            Self::Unread(_) => Box::new(move |_, record| skip(record)),
            Self::Numbers(..) => {
                let (items, spans) = lists(array);
                let item = cells(&items);
                Box::new(move |row, record| match spans[row].clone() {
                    span if span.len() == width => span.for_each(|at| item(at, record)),
                    _ => skip(record),
                })
            }
            Self::Words => {
                let (items, spans) = lists(array);
                Box::new(move |row, record| {
                    let (start, words) = (record.text.len(), spans[row].clone().filter(|&at| items.is_valid(at)));
                    for (place, at) in words.enumerate() {
                        if record.text.len() > LINE_BYTES {
                            break;
                        }
                        record.text.extend([if place > 0 { "@" } else { "" }, text(&items, at)]);
                    }
                    record.push_trimmed(start, record.text.len());
                })
            }
            Self::Struct(parts) => {
                let parts =
                    Vec::from_iter(parts.iter().zip(array.as_struct().columns()).map(|(part, own)| part.1.filler(own)));
                Box::new(move |row, record| parts.iter().for_each(|fill| fill(row, record)))
            }
        };
        Box::new(
            move |row, record| {
                if nulls.as_ref().is_some_and(|own| own.is_null(row)) { skip(record) } else { fill(row, record) }
            },
        )
    }
}

/// Empty unless the array holds text or bytes.
fn bytes(array: &ArrayRef, row: usize) -> &[u8] {
    match array.data_type() {
        DataType::Utf8 => array.as_string::<i32>().value(row).as_bytes(),
        DataType::LargeUtf8 => array.as_string::<i64>().value(row).as_bytes(),
        DataType::Utf8View => array.as_string_view().value(row).as_bytes(),
        DataType::Binary => array.as_binary::<i32>().value(row),
        DataType::LargeBinary => array.as_binary::<i64>().value(row),
        DataType::BinaryView => array.as_binary_view().value(row),
        _ => &[],
    }
}

/// Bytes that are no UTF-8 are empty.
fn text(array: &ArrayRef, row: usize) -> &str {
    str::from_utf8(bytes(array, row)).unwrap_or("")
}

/// The length of all its texts, each as often as it comes.
pub(super) fn text_bytes(array: &ArrayRef) -> usize {
    match array.data_type() {
        DataType::Struct(_) => array.as_struct().columns().iter().map(text_bytes).sum(),
        DataType::List(_) | DataType::LargeList(_) | DataType::FixedSizeList(..) => text_bytes(&lists(array).0),
        DataType::Dictionary(..) if !array.as_any_dictionary().values().is_empty() => {
            let dictionary = array.as_any_dictionary();
            dictionary.normalized_keys().into_iter().map(|key| bytes(dictionary.values(), key).len()).sum()
        }
        kind if kind.is_primitive() => 0,
        _ => (0..array.len()).map(|row| bytes(array, row).len()).sum(),
    }
}

fn values<T: ArrowPrimitiveType>(array: &ArrayRef, cell: impl Fn(T::Native) -> Stored + 'static) -> Filler {
    let values = array.as_primitive::<T>().values().clone();
    Box::new(move |row, record| record.push_stored(cell(values[row])))
}

/// The nearest double, as its digits in a text file would give.
fn decimals<T: DecimalType>(array: &ArrayRef) -> Filler {
    let array = array.as_primitive::<T>().clone();
    Box::new(move |row, record| {
        record.push_stored(Stored::Number(plain(array.value_as_string(row)).unwrap_or(f64::NAN)))
    })
}

/// Reads an array of one cell a row.
fn cells(array: &ArrayRef) -> Filler {
    use DataType::*;
    use Stored::{Date, Number, Single, Time, Whole};
    use TimeUnit::{Microsecond, Millisecond, Nanosecond, Second};
    let (own, nulls) = (array.clone(), array.nulls().cloned());
    let fill = match array.data_type() {
        Int8 => values::<Int8Type>(array, |own| Whole(own.into())),
        Int16 => values::<Int16Type>(array, |own| Whole(own.into())),
        Int32 => values::<Int32Type>(array, |own| Whole(own.into())),
        Int64 => values::<Int64Type>(array, Whole),
        UInt8 => values::<UInt8Type>(array, |own| Whole(own.into())),
        UInt16 => values::<UInt16Type>(array, |own| Whole(own.into())),
        UInt32 => values::<UInt32Type>(array, |own| Whole(own.into())),
        UInt64 => values::<UInt64Type>(array, Stored::Unsigned),
        Float16 => values::<Float16Type>(array, Stored::half),
        Float32 => values::<Float32Type>(array, Single),
        Float64 => values::<Float64Type>(array, Number),
        Decimal32(..) => decimals::<Decimal32Type>(array),
        Decimal64(..) => decimals::<Decimal64Type>(array),
        Decimal128(..) => decimals::<Decimal128Type>(array),
        Decimal256(..) => decimals::<Decimal256Type>(array),
        Date32 => values::<Date32Type>(array, |days| Date(i64::from(days).saturating_mul(86_400_000_000))),
        Date64 => values::<Date64Type>(array, |own| Date(own.saturating_mul(1000))),
        Timestamp(Second, _) => values::<TimestampSecondType>(array, |own| Date(own.saturating_mul(1_000_000))),
        Timestamp(Millisecond, _) => values::<TimestampMillisecondType>(array, |own| Date(own.saturating_mul(1000))),
        Timestamp(Microsecond, _) => values::<TimestampMicrosecondType>(array, Date),
        Timestamp(Nanosecond, _) => values::<TimestampNanosecondType>(array, |own| Date(own.div_euclid(1000))),
        Time32(Second) => values::<Time32SecondType>(array, |own| Time(i64::from(own) * 1_000_000)),
        Time32(_) => values::<Time32MillisecondType>(array, |own| Time(i64::from(own) * 1000)),
        Time64(Microsecond) => values::<Time64MicrosecondType>(array, Time),
        Time64(_) => values::<Time64NanosecondType>(array, |own| Time(own.div_euclid(1000))),
        Duration(Second) => values::<DurationSecondType>(array, |own| Time(own.saturating_mul(1_000_000))),
        Duration(Millisecond) => values::<DurationMillisecondType>(array, |own| Time(own.saturating_mul(1000))),
        Duration(Microsecond) => values::<DurationMicrosecondType>(array, Time),
        Duration(Nanosecond) => values::<DurationNanosecondType>(array, |own| Time(own.div_euclid(1000))),
        Boolean => {
            Box::new(move |row, record: &mut Record| record.push_stored(Stored::Truth(own.as_boolean().value(row))))
        }
        Dictionary(..) if !array.as_any_dictionary().values().is_empty() => {
            let (keys, value) =
                (array.as_any_dictionary().normalized_keys(), cells(array.as_any_dictionary().values()));
            Box::new(move |row, record: &mut Record| value(keys[row], record))
        }
        _ => Box::new(move |row, record: &mut Record| record.push_text(text(&own, row))),
    };
    let Some(nulls) = nulls else { return fill };
    Box::new(move |row, record| if nulls.is_null(row) { record.spans.push(Record::MISSING) } else { fill(row, record) })
}
