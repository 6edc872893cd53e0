//! Arrow's own files (`.arrow`, `.feather`) and streams. Their sizes are checked before anything is unpacked.

use std::io::Cursor;

use arrow_array::RecordBatchReader;
use arrow_ipc::reader::{FileReader, StreamReader, read_footer_length};
use arrow_ipc::{root_as_footer, root_as_message};
use bytes::Bytes;
use eciton_data::DataError;

use super::{Batches, check_cells, check_unpacked, contained, damaged};
use crate::Input;
use crate::table::DataFile;

const FILE: &[u8] = b"ARROW1\0\0";
/// Each message starts so, and then has the length of its header.
const MESSAGE: &[u8] = &[0xff; 4];

pub(crate) fn is_arrow(start: &[u8]) -> bool {
    start.starts_with(FILE) || start.starts_with(MESSAGE)
}

fn cut_off() -> DataError {
    damaged("a part lies past its end")
}

/// Checks the message that some bytes start with, and adds its cells. Returns the bytes after it, unless it is the last.
fn check_message<'a>(bytes: &'a [u8], cells: &mut u128) -> Result<Option<&'a [u8]>, DataError> {
    let Some((&length, rest)) = bytes.strip_prefix(MESSAGE).unwrap_or(bytes).split_first_chunk() else {
        return Ok(None);
    };
    let (header, rest) = rest.split_at_checked(u32::from_le_bytes(length) as usize).ok_or_else(cut_off)?;
    if header.is_empty() {
        return Ok(None);
    }
    let message = root_as_message(header).map_err(damaged)?;
    let (body, rest) = rest.split_at_checked(message.bodyLength() as usize).ok_or_else(cut_off)?;
    let Some(batch) = message.header_as_record_batch().or_else(|| message.header_as_dictionary_batch()?.data()) else {
        return Ok(Some(rest));
    };
    *cells += batch.nodes().iter().flatten().map(|node| u128::from(node.length() as u64)).sum::<u128>();
    check_cells(*cells)?;
    // A compressed buffer starts with its unpacked size.
    let buffers =
        batch.buffers().into_iter().flatten().filter(|buffer| batch.compression().is_some() && buffer.length() >= 8);
    let sizes = buffers.filter_map(|buffer| body.get(buffer.offset() as usize..)?.first_chunk());
    check_unpacked(sizes.map(|&size| i64::from_le_bytes(size).max(0) as u128).sum()).map(|()| Some(rest))
}

fn check(bytes: &[u8]) -> Result<(), DataError> {
    let (mut cells, mut rest) = (0, Some(bytes));
    if !bytes.starts_with(FILE) {
        while let Some(own) = rest {
            rest = check_message(own, &mut cells)?;
        }
        return Ok(());
    }
    let (before, &end) = bytes.split_last_chunk().ok_or_else(cut_off)?;
    let start = before.len().checked_sub(read_footer_length(end).map_err(damaged)?).ok_or_else(cut_off)?;
    let footer = root_as_footer(&before[start..]).map_err(damaged)?;
    for block in footer.dictionaries().into_iter().chain(footer.recordBatches()).flatten() {
        let length = (block.metaDataLength() as usize).saturating_add(block.bodyLength() as usize);
        let own = bytes.get(block.offset() as usize..).and_then(|rest| rest.get(..length));
        check_message(own.ok_or_else(cut_off)?, &mut cells)?;
    }
    Ok(())
}

fn reader(bytes: Bytes) -> Result<Box<dyn RecordBatchReader>, DataError> {
    Ok(if bytes.starts_with(FILE) {
        Box::new(FileReader::try_new(Cursor::new(bytes), None).map_err(damaged)?)
    } else {
        Box::new(StreamReader::try_new(Cursor::new(bytes), None).map_err(damaged)?)
    })
}

pub(crate) fn open(input: &Input) -> Result<DataFile, DataError> {
    let bytes = input.whole()?;
    contained(|| {
        check(&bytes)?;
        let schema = reader(bytes.clone())?.schema();
        super::open(
            &schema,
            move || Ok(Box::new(reader(bytes.clone())?.map(|batch| batch.map_err(damaged))) as Batches),
        )
    })
}
