//! What calamine does not tell of an `.ods`: its size, its merged cells, and the signs of its numbers.

use std::collections::BTreeMap;
use std::io::{BufReader, Read};
use std::sync::Arc;

use calamine::Dimensions;
use quick_xml::events::{BytesStart, Event};

use super::sheet::Place;
use super::unpacked::{CELL_BYTES, Error, check_size};

/// Of one sheet.
#[derive(Default)]
pub struct Extras {
    pub merged: Vec<Dimensions>,
    pub signs: BTreeMap<Place, Arc<String>>,
}

impl Extras {
    /// Notes a filled cell, whose copies end just before the sheet's current row and column.
    fn add(&mut self, tag: &BytesStart<'_>, sheet: &Extent, repeats: u128) -> Result<(), Error> {
        check_size(sheet.bytes())?;
        let start = ((sheet.row - sheet.row_repeats) as u32, (sheet.column - repeats) as u32);
        let [rows, columns] = [count(tag, "table:number-rows-spanned")?, count(tag, "table:number-columns-spanned")?]
            .map(|own| own.max(1) as u32 - 1);
        self.merged.extend(
            (rows > 0 || columns > 0)
                .then(|| Dimensions::new(start, (start.0.saturating_add(rows), start.1.saturating_add(columns)))),
        );
        let sign = match (tag.try_get_attribute("office:value-type")?, tag.try_get_attribute("office:currency")?) {
            (Some(kind), _) if kind.value == "percentage" => "%".into(),
            (_, Some(code)) => {
                SYMBOLS.iter().find(|own| own.0 == code.value).map_or(&*code.value, |own| own.1).to_owned()
            }
            _ => return Ok(()),
        };
        let sign = Arc::new(sign);
        let places =
            (start.0..sheet.row as u32).flat_map(|row| (start.1..sheet.column as u32).map(move |column| (row, column)));
        self.signs.extend(places.map(|place| (place, sign.clone())));
        Ok(())
    }
}

/// A cell names its currency by a code, and shows a symbol.
const SYMBOLS: [(&str, &str); 5] = [("USD", "$"), ("EUR", "€"), ("GBP", "£"), ("JPY", "¥"), ("INR", "₹")];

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

/// The extras of each sheet. A few bytes can repeat a cell a billion times, and calamine would make every copy, so such a
/// file is refused here.
pub fn scan(content: impl Read) -> Result<Vec<Extras>, Error> {
    let (mut xml, mut buffer) = (quick_xml::Reader::from_reader(BufReader::new(content)), Vec::new());
    let (mut earlier_sheets, mut sheet, mut all) = (0, Extent::default(), Vec::<Extras>::new());
    loop {
        buffer.clear();
        let start = xml.buffer_position();
        match xml.read_event_into(&mut buffer)? {
            Event::Start(tag) | Event::Empty(tag) => match tag.name().0 {
                "table:table" => {
                    earlier_sheets += std::mem::take(&mut sheet).bytes();
                    all.push(Extras::default());
                }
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
                        all.last_mut().map_or(Ok(()), |extras| extras.add(&tag, &sheet, repeats))?;
                    }
                }
                "text:s" => sheet.text += sheet.copies * count(&tag, "text:c")?,
                _ => {}
            },
            Event::Eof => return Ok(all),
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
