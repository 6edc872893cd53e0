//! Refuses a workbook that would unpack to too much, before it is parsed.

use std::io::{Read, Seek};

use eciton_data::limits::{LINE_BYTES, WORKBOOK_BYTES};
use zip::ZipArchive;

/// About what calamine holds for a cell of an `.xls` or `.ods`, be it empty or not.
pub(crate) const CELL_BYTES: usize = 64;

/// An error of any of the libraries that read workbooks.
pub type Error = Box<dyn std::error::Error>;

pub fn check_size(bytes: u128) -> Result<(), Error> {
    let cause =
        || format!("the workbook unpacks to more than {} MiB, the limit; save the sheet as CSV", WORKBOOK_BYTES >> 20);
    if bytes > WORKBOOK_BYTES as u128 { Err(cause().into()) } else { Ok(()) }
}

pub fn row_too_long() -> Error {
    format!("a row of the workbook is longer than {} MiB, the limit", LINE_BYTES >> 20).into()
}

/// What the parts of an `.xlsx` mention. Each of these costs another pass over a sheet.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    pub has_formulas: bool,
    pub has_merged_cells: bool,
    pub asks_to_calculate: bool,
}

/// The sizes that an archive declares may be false, so its parts are unpacked and counted.
pub fn check_parts(archive: &mut ZipArchive<impl Read + Seek>) -> Result<Traits, Error> {
    check_size(archive.decompressed_size().unwrap_or(0))?;
    let (mut total, mut piece, mut traits) = (0, Vec::new(), Traits::default());
    for index in 0..archive.len() {
        let mut part = archive.by_index(index)?;
        while part.by_ref().take(LINE_BYTES as u64).read_to_end(&mut piece)? > 0 {
            if piece.len() == LINE_BYTES && !piece.contains(&b'<') {
                return Err(row_too_long());
            }
            let has = |texts: &[&str]| texts.iter().any(|text| memchr::memmem::find(&piece, text.as_bytes()).is_some());
            traits.has_formulas |= has(&["</f>", ":f>"]);
            traits.has_merged_cells |= has(&["mergeCell"]);
            traits.asks_to_calculate |= has(&["fullCalcOnLoad=\"1", "fullCalcOnLoad=\"true"]);
            total += piece.len() as u128;
            check_size(total)?;
            piece.clear();
        }
    }
    Ok(traits)
}

pub fn damaged(error: impl std::fmt::Display) -> Error {
    format!("the workbook is damaged or cut off ({error})").into()
}
