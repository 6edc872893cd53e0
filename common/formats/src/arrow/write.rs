//! Writes rows as Parquet, or as an Arrow file.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use arrow_array::types::Int32Type;
use arrow_array::{
    ArrayRef, BooleanArray, DictionaryArray, DurationMicrosecondArray, Float32Array, Float64Array, Int64Array,
    RecordBatch, StringArray, TimestampMicrosecondArray, UInt64Array,
};
use arrow_ipc::writer::FileWriter;
use arrow_schema::{DataType, Field, Schema, SchemaRef, TimeUnit};
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;

use crate::notation::Stored;
use crate::table::Cell;

/// It holds about so many cells before it writes them.
const BATCH_CELLS: usize = 1 << 20;

/// The formats that keep the types of their columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Columnar {
    Parquet,
    Arrow,
}

impl Columnar {
    /// The one that a file's name asks for.
    pub fn of(path: &Path) -> Option<Self> {
        match &*path.extension()?.to_string_lossy().to_lowercase() {
            "parquet" | "pq" => Some(Self::Parquet),
            "arrow" | "feather" => Some(Self::Arrow),
            _ => None,
        }
    }
}

/// Each writes to memory, from where its bytes are passed on.
enum Encoder {
    Parquet(Box<ArrowWriter<Vec<u8>>>),
    Arrow(Box<FileWriter<Vec<u8>>>),
}

/// A column has the type of its first cell that is not missing, or else is text.
pub struct ColumnarWriter<W> {
    out: W,
    format: Columnar,
    names: Vec<String>,
    /// The rows that wait, column by column.
    columns: Vec<Vec<Cell<'static>>>,
    started: Option<(SchemaRef, Encoder)>,
}

fn type_of(cells: &[Cell<'_>], format: Columnar) -> DataType {
    match cells.iter().find(|cell| **cell != Cell::Missing) {
        Some(Cell::Stored(Stored::Number(_))) => DataType::Float64,
        Some(Cell::Stored(Stored::Single(_))) => DataType::Float32,
        Some(Cell::Stored(Stored::Whole(_))) => DataType::Int64,
        Some(Cell::Stored(Stored::Unsigned(_))) => DataType::UInt64,
        Some(Cell::Stored(Stored::Truth(_))) => DataType::Boolean,
        Some(Cell::Stored(Stored::Date(_))) => DataType::Timestamp(TimeUnit::Microsecond, None),
        Some(Cell::Stored(Stored::Time(_))) => DataType::Duration(TimeUnit::Microsecond),
        // An Arrow file cannot change a dictionary from one batch to the next.
        Some(Cell::Category(_)) if format == Columnar::Parquet => {
            DataType::Dictionary(DataType::Int32.into(), DataType::Utf8.into())
        }
        _ => DataType::Utf8,
    }
}

fn array(cells: &[Cell<'_>], kind: &DataType) -> ArrayRef {
    macro_rules! of {
        ($array:ty, $variant:ident) => {
            Arc::new(<$array>::from_iter(
                cells.iter().map(|cell| if let Cell::Stored(Stored::$variant(own)) = cell { Some(*own) } else { None }),
            ))
        };
    }
    let texts = || Vec::from_iter(cells.iter().map(|cell| (*cell != Cell::Missing).then(|| cell.text())));
    match kind {
        DataType::Float64 => of!(Float64Array, Number),
        DataType::Float32 => of!(Float32Array, Single),
        DataType::Int64 => of!(Int64Array, Whole),
        DataType::UInt64 => of!(UInt64Array, Unsigned),
        DataType::Boolean => of!(BooleanArray, Truth),
        DataType::Timestamp(..) => of!(TimestampMicrosecondArray, Date),
        DataType::Duration(_) => of!(DurationMicrosecondArray, Time),
        DataType::Dictionary(..) => {
            Arc::new(DictionaryArray::<Int32Type>::from_iter(texts().iter().map(Option::as_deref)))
        }
        _ => Arc::new(StringArray::from_iter(texts())),
    }
}

impl<W: Write> ColumnarWriter<W> {
    pub fn new(out: W, format: Columnar, names: Vec<String>) -> Self {
        Self { out, format, columns: vec![Vec::new(); names.len()], names, started: None }
    }

    pub fn row<'a>(&mut self, cells: impl IntoIterator<Item = Cell<'a>>) -> io::Result<()> {
        self.columns.iter_mut().zip(cells).for_each(|(column, cell)| column.push(cell.into_owned()));
        if self.columns.first().is_some_and(|first| first.len() * self.columns.len() >= BATCH_CELLS) {
            self.write_batch()
        } else {
            Ok(())
        }
    }

    fn start(&self) -> io::Result<(SchemaRef, Encoder)> {
        let field = |(name, cells): (&String, &Vec<Cell<'_>>)| Field::new(name, type_of(cells, self.format), true);
        let schema = Arc::new(Schema::new(Vec::from_iter(self.names.iter().zip(&self.columns).map(field))));
        let encoder = match self.format {
            Columnar::Parquet => {
                let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
                Encoder::Parquet(ArrowWriter::try_new(Vec::new(), schema.clone(), Some(properties))?.into())
            }
            Columnar::Arrow => {
                Encoder::Arrow(FileWriter::try_new(Vec::new(), &schema).map_err(io::Error::other)?.into())
            }
        };
        Ok((schema, encoder))
    }

    fn write_batch(&mut self) -> io::Result<()> {
        let started = self.started.take().map_or_else(|| self.start(), Ok)?;
        let (schema, encoder) = self.started.insert(started);
        let arrays = self
            .columns
            .iter_mut()
            .zip(schema.fields())
            .map(|(own, field)| array(&std::mem::take(own), field.data_type()));
        let batch = RecordBatch::try_new(schema.clone(), arrays.collect()).map_err(io::Error::other)?;
        let written = match encoder {
            Encoder::Parquet(own) => own.write(&batch).and_then(|()| own.flush()).map(|()| own.inner_mut())?,
            Encoder::Arrow(own) => own.write(&batch).map(|()| own.get_mut()).map_err(io::Error::other)?,
        };
        self.out.write_all(&std::mem::take(written))
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.write_batch()?;
        let rest = match self.started.expect("a batch has been written").1 {
            Encoder::Parquet(own) => own.into_inner()?,
            Encoder::Arrow(own) => own.into_inner().map_err(io::Error::other)?,
        };
        self.out.write_all(&rest).and_then(|()| self.out.flush())
    }
}
