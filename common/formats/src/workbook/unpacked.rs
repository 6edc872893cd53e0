//! Refuses a workbook that would unpack to too much, before it is parsed.

use std::io::{BufReader, Read, Seek};

use eciton_data::limits::{LINE_BYTES, WORKBOOK_BYTES};
use quick_xml::events::{BytesStart, Event};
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

/// The sizes that an archive declares may be false, so its parts are unpacked and counted.
pub fn check_parts(archive: &mut ZipArchive<impl Read + Seek>) -> Result<(), Error> {
    check_size(archive.decompressed_size().unwrap_or(0))?;
    let (mut total, mut piece) = (0, Vec::new());
    for index in 0..archive.len() {
        let mut part = archive.by_index(index)?;
        while part.by_ref().take(LINE_BYTES as u64).read_to_end(&mut piece)? > 0 {
            if piece.len() == LINE_BYTES && !piece.contains(&b'<') {
                return Err(row_too_long());
            }
            total += piece.len() as u128;
            check_size(total)?;
            piece.clear();
        }
    }
    Ok(())
}

/// How far a sheet's filled cells reach, and how much text their copies hold.
#[derive(Default)]
struct Extent {
    row: u128,
    row_repeats: u128,
    column: u128,
    /// How many times the current cell stands; 0 if it is empty.
    copies: u128,
    rows: u128,
    columns: u128,
    text: u128,
}

impl Extent {
    fn bytes(&self) -> u128 {
        self.rows * self.columns * CELL_BYTES as u128 + self.text
    }
}

/// A few bytes of an `.ods` can repeat a cell a billion times, and calamine would make every copy.
pub fn check_repeats(content: impl Read) -> Result<(), Error> {
    let (mut xml, mut buffer) = (quick_xml::Reader::from_reader(BufReader::new(content)), Vec::new());
    let (mut earlier_sheets, mut sheet) = (0, Extent::default());
    loop {
        buffer.clear();
        let start = xml.buffer_position();
        match xml.read_event_into(&mut buffer)? {
            Event::Start(tag) | Event::Empty(tag) => match tag.name().0 {
                "table:table" => earlier_sheets += std::mem::take(&mut sheet).bytes(),
                "table:table-row" => {
                    sheet.row_repeats = count(&tag, "table:number-rows-repeated")?;
                    (sheet.row, sheet.column, sheet.copies) = (sheet.row + sheet.row_repeats, 0, 0);
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    let mut keys = tag.attributes().flatten().map(|given| given.key.0);
                    let repeats = count(&tag, "table:number-columns-repeated")?;
                    (sheet.column, sheet.copies) = (sheet.column + repeats, 0);
                    if keys.any(|key| key.contains("value") || key.contains("formula")) {
                        (sheet.rows, sheet.columns) = (sheet.row, sheet.columns.max(sheet.column));
                        sheet.copies = repeats * sheet.row_repeats;
                    }
                }
                "text:s" => sheet.text += sheet.copies * count(&tag, "text:c")?,
                _ => {}
            },
            Event::Eof => return Ok(()),
            _ => {}
        }
        // The first copy has been counted with its part of the archive.
        sheet.text += sheet.copies.saturating_sub(1) * u128::from(xml.buffer_position() - start);
        check_size(earlier_sheets + sheet.bytes())?;
    }
}

fn count(tag: &BytesStart<'_>, attribute: &str) -> Result<u128, Error> {
    Ok(tag.try_get_attribute(attribute)?.map_or(Ok(1), |given| given.value.parse::<u32>())?.into())
}
