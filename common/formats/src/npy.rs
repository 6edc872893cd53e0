//! NumPy's `.npy`: a matrix, a vector, or a vector of records with named fields.

use std::io::{self, Write};
use std::rc::Rc;

use bytes::Bytes;
use eciton_data::{DataError, limits, refuse};
use half::f16;
use npyz::{DType, Endianness, NpyHeader, Order, TimeUnits, TypeChar, TypeStr, WriterBuilder};

use crate::Input;
use crate::memory::checks::check_shape;
use crate::notation::Stored;
use crate::table::{Column, DataFile, Declaration, Header, Record, Records};

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";

/// Where one column's cells lie: at `offset`, and then every `stride` bytes.
struct Field {
    kind: TypeStr,
    offset: usize,
    stride: usize,
    size: usize,
}

/// A count of time in microseconds; `None` for a unit that has no fixed length, or is too fine.
fn microseconds(count: i64, unit: TimeUnits) -> Option<i64> {
    let each = match unit {
        TimeUnits::Nanosecond => return Some(count.div_euclid(1000)),
        TimeUnits::Microsecond => 1,
        TimeUnits::Millisecond => 1000,
        TimeUnits::Second => 1_000_000,
        TimeUnits::Minute => 60_000_000,
        TimeUnits::Hour => 3_600_000_000,
        TimeUnits::Day => 86_400_000_000,
        _ => return None,
    };
    Some(count.saturating_mul(each))
}

fn declaration(kind: &TypeStr) -> Result<Declaration, DataError> {
    Ok(match (kind.type_char(), kind.size_field()) {
        (TypeChar::Int | TypeChar::Uint, 1..=8) | (TypeChar::Float, 2 | 4 | 8) => Declaration::Numeric,
        (TypeChar::Bool, 1) => Declaration::Nominal(None),
        (TypeChar::UnicodeStr | TypeChar::ByteStr, 1..) => Declaration::Text,
        (TypeChar::DateTime | TypeChar::TimeDelta, 8)
            if kind.time_units().and_then(|unit| microseconds(0, unit)).is_some() =>
        {
            Declaration::None
        }
        (TypeChar::Object, _) => {
            refuse!("it holds pickled Python objects, which are not read; save the table as Parquet")
        }
        _ => refuse!("it holds the type {kind}, which is not read"),
    })
}

impl Field {
    fn read(&self, bytes: &[u8], record: &mut Record) {
        let is_big = self.kind.endianness() == Endianness::Big;
        let word = |bytes: &[u8]| {
            let add = |word: u64, &byte: &u8| word << 8 | u64::from(byte);
            if is_big { bytes.iter().fold(0, add) } else { bytes.iter().rev().fold(0, add) }
        };
        let signed = || (word(bytes) << (64 - 8 * self.size)) as i64 >> (64 - 8 * self.size);
        let time =
            || self.kind.time_units().and_then(|unit| microseconds(signed(), unit)).filter(|_| signed() != i64::MIN);
        let stored = match (self.kind.type_char(), self.size) {
            (TypeChar::UnicodeStr, _) => {
                let letters =
                    bytes.chunks(4).map(|own| char::from_u32(word(own) as u32).unwrap_or(char::REPLACEMENT_CHARACTER));
                return record.push_text(String::from_iter(letters).trim_end_matches('\0'));
            }
            (TypeChar::ByteStr, _) => return record.push_text(String::from_utf8_lossy(bytes).trim_end_matches('\0')),
            (TypeChar::DateTime, _) => time().map(Stored::Date),
            (TypeChar::TimeDelta, _) => time().map(Stored::Time),
            (TypeChar::Bool, _) => Some(Stored::Truth(word(bytes) != 0)),
            (TypeChar::Int, _) => Some(Stored::Whole(signed())),
            (TypeChar::Uint, _) => Some(Stored::Unsigned(word(bytes))),
            (_, 2) => Some(Stored::half(f16::from_bits(word(bytes) as u16))),
            (_, 4) => Some(Stored::Single(f32::from_bits(word(bytes) as u32))),
            _ => Some(Stored::Number(f64::from_bits(word(bytes)))),
        };
        record.push_stored(stored.unwrap_or(Stored::Number(f64::NAN)));
    }
}

/// The name and the type of each column.
fn columns(array: &NpyHeader, width: usize) -> Result<Vec<(String, TypeStr)>, DataError> {
    match array.dtype() {
        DType::Plain(kind) => Ok((1..=width).map(|number| (format!("column{number}"), kind.clone())).collect()),
        DType::Record(fields) if width == 1 => {
            let plain = |field: npyz::Field| match field.dtype {
                DType::Plain(kind) => Ok((field.name, kind)),
                _ => refuse!("its records have records or arrays in them, which are not read"),
            };
            fields.into_iter().map(plain).collect()
        }
        _ => refuse!("it is no matrix, and no vector of records"),
    }
}

pub(crate) fn open(input: &Input) -> Result<DataFile, DataError> {
    let bytes = input.whole()?;
    let damaged = |why: &dyn std::fmt::Display| DataError::new(format!("the file is damaged or cut off ({why})"));
    // From version 2 on, the header's length has four bytes, and the library would make room for any.
    if matches!(bytes[MAGIC.len()..], [(2..), _, _, _, _, (1..), ..] | [(2..), _, _, _, (16..), ..]) {
        return Err(damaged(&"its header is too long"));
    }
    let mut rest = &bytes[..];
    let array = NpyHeader::from_reader(&mut rest).map_err(|error| damaged(&error))?;
    let (rows, width) = match *array.shape() {
        [rows] => (rows as usize, 1),
        [rows, width @ (1..)] => (rows as usize, width as usize),
        ref shape => refuse!("its array has the shape {shape:?}, and a table has rows and columns"),
    };
    check_shape(rows, width)?;
    let header = Header { is_matrix: matches!(array.dtype(), DType::Plain(_)), ..Header::default() };
    let (mut header, mut fields, mut row_bytes) = (header, Vec::new(), 0);
    for (name, kind) in columns(&array, width)? {
        header.columns.push(Column::new(&name, declaration(&kind)?));
        let size = kind.num_bytes().unwrap_or(usize::MAX);
        header.has_singles |= (kind.type_char(), size) == (TypeChar::Float, 4);
        fields.push(Field { kind, offset: row_bytes, stride: size, size });
        row_bytes = row_bytes.saturating_add(size);
    }
    if fields.is_empty() || row_bytes > limits::LINE_BYTES || rest.len() < rows * row_bytes {
        return Err(damaged(&"it is shorter than its header says"));
    }
    let is_by_column = array.order() == Order::Fortran && width > 1;
    fields.iter_mut().for_each(|own| if is_by_column { own.offset *= rows } else { own.stride = row_bytes });
    let rows = Rows { cells: bytes.slice_ref(rest), fields: fields.into(), rows: 0..rows };
    Ok(DataFile::new(header, move || Ok(rows.clone())))
}

/// A record's line is its row's number, from 1.
#[derive(Clone)]
struct Rows {
    cells: Bytes,
    fields: Rc<[Field]>,
    rows: std::ops::Range<usize>,
}

impl Records for Rows {
    fn read(&mut self, record: &mut Record) -> Result<bool, DataError> {
        let Some(row) = self.rows.next() else { return Ok(false) };
        record.start(row as u64 + 1);
        self.fields.iter().for_each(|own| own.read(&self.cells[own.offset + row * own.stride..][..own.size], record));
        Ok(true)
    }
}

/// Writes a matrix that has these cells, row by row.
pub fn write_npy(cells: &[f64], width: usize, out: impl Write) -> io::Result<()> {
    let shape = [cells.len() / width, width].map(|length| length as u64);
    let mut writer = npyz::WriteOptions::new().default_dtype().shape(&shape).writer(out).begin_nd()?;
    writer.extend(cells.iter().copied())?;
    writer.finish()
}
