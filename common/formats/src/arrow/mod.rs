//! Parquet and Arrow files, whose columns have their own types.

mod columns;
pub(crate) mod ipc;
pub(crate) mod parquet;
pub(crate) mod write;

use std::fmt::Display;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use eciton_data::limits::{self, LINE_BYTES, UNPACKED_BYTES};
use eciton_data::{DataError, refuse};

use crate::table::{DataFile, Header, Record, Records};
use columns::{Filler, Shape, text_bytes};

/// One pass over a file's batches of rows.
type Batches = Box<dyn Iterator<Item = Result<RecordBatch, DataError>>>;

fn damaged(error: impl Display) -> DataError {
    DataError::new(format!("the file is damaged or cut off ({error})"))
}

/// The libraries panic on some damaged files.
fn contained<T>(work: impl FnOnce() -> Result<T, DataError>) -> Result<T, DataError> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| refuse!("the file is damaged"))
}

fn check_cells(cells: u128) -> Result<(), DataError> {
    let checked = limits::check(cells.try_into().unwrap_or(usize::MAX), limits::CELLS, "cells");
    checked.map_err(|why| DataError::new(format!("the file has {why}")))
}

/// Refuses more bytes than may be unpacked at once.
fn check_unpacked(bytes: u128) -> Result<(), DataError> {
    if bytes > UNPACKED_BYTES as u128 {
        refuse!("a batch of rows unpacks to more than {} GiB, the limit; write smaller ones", UNPACKED_BYTES >> 30);
    }
    Ok(())
}

/// `start` gives the batches from the first.
fn open(schema: &SchemaRef, start: impl Fn() -> Result<Batches, DataError> + 'static) -> Result<DataFile, DataError> {
    let mut shapes = Vec::from_iter(schema.fields().iter().map(|field| Shape::of(field)));
    if shapes.iter().any(Shape::needs_measuring) {
        // A small file can name one long text a billion times.
        let mut text = 0;
        for batch in start()? {
            for (shape, array) in shapes.iter_mut().zip(batch?.columns()) {
                shape.measure(array);
                text += text_bytes(array);
            }
            if text > UNPACKED_BYTES {
                refuse!("the file unpacks to more than {} GiB of text, the limit", UNPACKED_BYTES >> 30);
            }
        }
    }
    limits::check(shapes.iter().map(Shape::width).sum(), limits::ATTRIBUTES, "columns").map_err(DataError::new)?;
    let mut header = Header { has_singles: shapes.iter().any(Shape::has_singles), ..Header::default() };
    let indexes = row_indexes(schema);
    for (shape, field) in shapes.iter().zip(schema.fields()) {
        shape.declare(field.name(), indexes.contains(&format!("\"{}\"", field.name())), &mut header.columns);
    }
    if header.columns.is_empty() {
        refuse!("the file has no columns");
    }
    let shapes: Rc<[Shape]> = shapes.into();
    Ok(DataFile::new(header, move || {
        Ok(Rows { batches: contained(&start)?, shapes: shapes.clone(), fillers: Vec::new(), rows: 0..0, line: 0 })
    }))
}

/// The list of the columns that pandas has made of a DataFrame's index, as it stands in the metadata.
fn row_indexes(schema: &SchemaRef) -> &str {
    let rest = schema.metadata().get("pandas").and_then(|json| json.split_once("\"index_columns\": ["));
    rest.and_then(|(_, rest)| rest.split(']').next()).filter(|list| !list.contains('{')).unwrap_or("")
}

/// A record's line is its row's number, from 1.
struct Rows {
    batches: Batches,
    shapes: Rc<[Shape]>,
    /// Of the current batch: a reader for each array, and the rows that are left.
    fillers: Vec<Filler>,
    rows: Range<usize>,
    line: u64,
}

impl Records for Rows {
    fn read(&mut self, record: &mut Record) -> Result<bool, DataError> {
        contained(|| {
            while self.rows.is_empty() {
                self.fillers.clear();
                let Some(batch) = self.batches.next().transpose()? else { return Ok(false) };
                self.fillers.extend(self.shapes.iter().zip(batch.columns()).map(|(shape, array)| shape.filler(array)));
                self.rows = 0..batch.num_rows();
            }
            self.line += 1;
            record.start(self.line);
            for fill in &self.fillers {
                fill(self.rows.start, record);
                if record.text.len() > LINE_BYTES {
                    return Err(DataError::at(self.line, format!("longer than {} MiB, the limit", LINE_BYTES >> 20)));
                }
            }
            self.rows.start += 1;
            Ok(true)
        })
    }
}
