//! Writes rows as CSV.

use std::io::{self, Write};

use crate::table::writer::{RowWriter, Spell};

impl RowWriter<'_> {
    /// A missing cell is empty.
    pub fn to_csv(self, spell: Spell, out: impl Write) -> io::Result<()> {
        let mut out = csv::Writer::from_writer(out);
        let names = self.schema.attributes.iter().map(|attribute| &attribute.name).chain(self.target_names());
        out.write_record(names.map(|name| spell(name).into_owned()))?;
        self.cells.try_each_row(|row, cells| {
            self.each_cell(row, cells, spell, |cell| Ok(out.write_field(cell.unwrap_or_default())?))?;
            out.write_record(None::<&str>).map_err(io::Error::from)
        })?;
        out.flush()
    }
}
