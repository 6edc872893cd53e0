//! Refuses a workbook that would unpack to too much, before it is parsed.

use std::io::{BufReader, Read, Seek};

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::error::Error;

/// About what calamine holds for a cell of an `.xls` or `.ods`, be it empty or not.
pub(crate) const CELL_BYTES: usize = 64;

#[derive(Clone, Copy)]
pub struct Limits {
    /// Of a workbook's parts, and of its cells in memory.
    pub bytes: usize,
    /// Of one row.
    pub row_bytes: usize,
}

impl Limits {
    pub(crate) fn check(self, bytes: u128) -> Result<(), Error> {
        let cause =
            || format!("the workbook unpacks to more than {} MiB, the limit; save the sheet as CSV", self.bytes >> 20);
        if bytes > self.bytes as u128 { Err(cause().into()) } else { Ok(()) }
    }

    pub(crate) fn row_too_long(self) -> Error {
        format!("a row of the workbook is longer than {} MiB, the limit", self.row_bytes >> 20).into()
    }

    /// The sizes that an archive declares may be false, so its parts are unpacked and counted.
    pub(crate) fn check_parts(self, archive: &mut ZipArchive<impl Read + Seek>) -> Result<(), Error> {
        self.check(archive.decompressed_size().unwrap_or(0))?;
        let (mut total, mut piece) = (0, Vec::new());
        for index in 0..archive.len() {
            let mut part = archive.by_index(index)?;
            while part.by_ref().take(self.row_bytes as u64).read_to_end(&mut piece)? > 0 {
                if piece.len() == self.row_bytes && !piece.contains(&b'<') {
                    return Err(self.row_too_long());
                }
                total += piece.len() as u128;
                self.check(total)?;
                piece.clear();
            }
        }
        Ok(())
    }

    /// A few bytes of an `.ods` can repeat a cell a billion times, and calamine would make every copy.
    pub(crate) fn check_repeats(self, content: impl Read) -> Result<(), Error> {
        let (mut xml, mut buffer) = (quick_xml::Reader::from_reader(BufReader::new(content)), Vec::new());
        let (mut earlier_sheets, mut sheet) = (0, Extent::default());
        loop {
            buffer.clear();
            let start = xml.buffer_position();
            match xml.read_event_into(&mut buffer)? {
                Event::Start(tag) | Event::Empty(tag) => match tag.name().0 {
                    "table:table" => earlier_sheets += std::mem::take(&mut sheet).bytes(),
                    "table:table-row" => sheet.start_row(count(&tag, "table:number-rows-repeated")?),
                    "table:table-cell" | "table:covered-table-cell" => {
                        let is_filled = tag
                            .attributes()
                            .flatten()
                            .any(|given| given.key.0.contains("value") || given.key.0.contains("formula"));
                        sheet.start_cell(count(&tag, "table:number-columns-repeated")?, is_filled);
                    }
                    "text:s" => sheet.add_text(count(&tag, "text:c")?),
                    _ => {}
                },
                Event::Eof => return Ok(()),
                _ => {}
            }
            sheet.add_copies((xml.buffer_position() - start).into());
            self.check(earlier_sheets + sheet.bytes())?;
        }
    }
}

fn count(tag: &BytesStart<'_>, attribute: &str) -> Result<u128, Error> {
    Ok(tag.try_get_attribute(attribute)?.map_or(Ok(1), |given| given.value.parse::<u32>())?.into())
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
    fn start_row(&mut self, repeats: u128) {
        (self.row, self.row_repeats, self.column, self.copies) = (self.row + repeats, repeats, 0, 0);
    }

    fn start_cell(&mut self, repeats: u128, is_filled: bool) {
        (self.column, self.copies) = (self.column + repeats, 0);
        if is_filled {
            (self.rows, self.columns, self.copies) =
                (self.row, self.columns.max(self.column), repeats * self.row_repeats);
        }
    }

    fn add_text(&mut self, bytes: u128) {
        self.text += self.copies * bytes;
    }

    /// For bytes of the file, of which the first copy has been counted with its part.
    fn add_copies(&mut self, bytes: u128) {
        self.text += self.copies.saturating_sub(1) * bytes;
    }

    fn bytes(&self) -> u128 {
        self.rows * self.columns * CELL_BYTES as u128 + self.text
    }
}
