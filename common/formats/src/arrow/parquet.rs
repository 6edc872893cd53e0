//! Parquet. Its sizes are checked before anything is unpacked.

use std::io::{Chain, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bytes::Bytes;
use eciton_data::limits::{LINE_BYTES, PAGE_BYTES};
use eciton_data::{DataError, quote, refuse};
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder};
use parquet::arrow::{ArrowBinaryType, ArrowStringType};
use parquet::column::page::PageReader;
use parquet::errors::Result as ParquetResult;
use parquet::file::metadata::ParquetMetaData;
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::serialized_reader::SerializedPageReader;

use super::{Batches, check_cells, check_unpacked, contained, damaged};
use crate::Input;
use crate::table::DataFile;

/// A batch has about so many cells.
const BATCH_CELLS: u128 = 1 << 18;
/// What the library holds for a cell of a list.
const ITEM_BYTES: u128 = 16;

/// Text, too, may start with these letters, but no control character follows them there.
pub(crate) fn is_parquet(start: &[u8]) -> bool {
    matches!(start, [b'P', b'A', b'R', b'1', 0x15 | 0x19, ..])
}

/// A file that all passes share, and that notes how large its last page says it is. The library does not tell.
struct Shared<R>(Arc<R>, Arc<AtomicU64>);

impl<R> Clone for Shared<R> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), self.1.clone())
    }
}

impl<R: Length> Length for Shared<R> {
    fn len(&self) -> u64 {
        self.0.len()
    }
}

impl<R: ChunkReader> ChunkReader for Shared<R> {
    type T = Chain<Cursor<Vec<u8>>, R::T>;

    /// The library asks for a reader at the start of each page's header. That has the page's type, and then its unpacked
    /// size: twice the number, seven bits to a byte.
    fn get_read(&self, start: u64) -> ParquetResult<Self::T> {
        let (mut rest, mut first) = (self.0.get_read(start)?, Vec::new());
        rest.by_ref().take(8).read_to_end(&mut first)?;
        if let [0x15, _, 0x15, size @ ..] = &first[..] {
            let size = size.split_inclusive(|byte| byte & 0x80 == 0).next().unwrap_or_default();
            let size = size.iter().rev().fold(0, |size, byte| size << 7 | u64::from(byte & 0x7f));
            self.1.store(size / 2, Ordering::Relaxed);
        }
        Ok(Cursor::new(first).chain(rest))
    }

    fn get_bytes(&self, start: u64, length: usize) -> ParquetResult<Bytes> {
        self.0.get_bytes(start, length)
    }
}

/// Refuses a file that is past the limits, by the headers of its pages. Returns how many rows to read at a time.
fn check<R: ChunkReader>(file: &Shared<R>, metadata: &ParquetMetaData) -> Result<usize, DataError> {
    let (mut cells, mut rows, mut longest) = (0, 0, 0);
    for group in metadata.row_groups() {
        let (own_rows, mut held) = (usize::try_from(group.num_rows()).map_err(damaged)?, 0);
        rows += own_rows as u128;
        check_cells(rows * group.num_columns() as u128)?;
        for column in group.columns() {
            let mut pages =
                SerializedPageReader::new(Arc::new(file.clone()), column, own_rows, None).map_err(damaged)?;
            // The library holds a column's dictionary, and one of its other pages at a time.
            let mut largest = [0; 2];
            while let Some(page) = pages.peek_next_page().map_err(damaged)? {
                let items = page.num_levels.unwrap_or(0) as u128;
                let listed = if column.column_descr().max_rep_level() > 0 { items } else { 0 };
                let bytes = u128::from(file.1.load(Ordering::Relaxed)).max(listed * ITEM_BYTES);
                largest[usize::from(page.is_dict)] = largest[usize::from(page.is_dict)].max(bytes);
                (cells, longest) = (cells + items, longest.max(listed));
                check_cells(cells)?;
                if bytes > PAGE_BYTES as u128 || bytes > (LINE_BYTES as u128) * items.max(own_rows as u128) {
                    let (name, [page, line]) =
                        (quote(&column.column_path().string()), [PAGE_BYTES >> 20, LINE_BYTES >> 20]);
                    refuse!(
                        "the column {name} unpacks to more than {page} MiB a page, or {line} MiB a cell, the limits"
                    );
                }
                pages.skip_next_page().map_err(damaged)?;
            }
            held += largest[0] + largest[1];
            check_unpacked(held)?;
        }
    }
    // A page of that many items may be a single row.
    Ok(if longest > 16 * BATCH_CELLS { 1 } else { (BATCH_CELLS * rows / cells.max(1)).clamp(1, 8192) as usize })
}

fn of<R: ChunkReader + 'static>(file: R) -> Result<DataFile, DataError> {
    let file = Shared(Arc::new(file), Arc::default());
    // A view of a text is no copy of it, however often it comes.
    let options = ArrowReaderOptions::new().with_arrow_string_type(Some(ArrowStringType::Utf8View));
    let options = options.with_arrow_binary_type(Some(ArrowBinaryType::BinaryView));
    let metadata = ArrowReaderMetadata::load(&file, options).map_err(damaged)?;
    let (rows, schema) = (check(&file, metadata.metadata())?, metadata.schema().clone());
    super::open(&schema, move || {
        let reader = ParquetRecordBatchReaderBuilder::new_with_metadata(file.clone(), metadata.clone());
        Ok(Box::new(reader.with_batch_size(rows).build().map_err(damaged)?.map(|batch| batch.map_err(damaged)))
            as Batches)
    })
}

pub(crate) fn open(input: &Input) -> Result<DataFile, DataError> {
    contained(|| input.file().map_or_else(|| of(input.whole()?), of))
}
