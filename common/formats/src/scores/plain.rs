//! Any small table as text, with its numbers spelt plainly.

use eciton_data::DataError;

use super::columns::ScoreFile;
use crate::columns::{Evidence, survey};
use crate::table::DataFile;
use crate::{Input, Options, open};

pub struct PlainColumn {
    pub name: String,
    /// As they are written.
    pub cells: Vec<String>,
    /// If it has nothing but numbers and gaps.
    pub numbers: Option<Vec<f64>>,
    /// Whether those were written with `%`, and so are hundredths.
    pub is_percent: bool,
}

/// The columns of a file, such as one of another tool's predictions, and notices.
pub fn plain_table(input: &Input, options: &Options) -> Result<(Vec<PlainColumn>, Vec<String>), DataError> {
    let file = open::open(input, options)?;
    read(&file, options).map_err(|error| file.explain(error))
}

fn read(file: &DataFile, options: &Options) -> Result<(Vec<PlainColumn>, Vec<String>), DataError> {
    let places = 0..file.header.columns.len();
    let table =
        ScoreFile { file, options, columns: survey(file, &Vec::from_iter(places.clone().map(Some)), usize::MAX)? };
    let is_id = |place: usize| options.id.as_ref().is_some_and(|name| file.header.one(name) == Ok(place));
    let is_numeric = |own: &Evidence| own.numbers > 0 && own.texts == 0 || own.has_written("%");
    let numeric = Vec::from_iter(places.clone().filter(|&place| is_numeric(&table.columns[place]) && !is_id(place)));
    let column = |place: usize| PlainColumn {
        name: table.name(place).into(),
        cells: Vec::new(),
        numbers: None,
        is_percent: table.columns[place].has_written("%"),
    };
    let mut columns = Vec::from_iter(places.map(column));
    let notices = table.read_numbers(&numeric, |record, numbers| {
        if record.blank_rows > 0 && columns.len() == 1 {
            return Err(DataError::at(record.line.saturating_sub(1), "the cell is empty"));
        }
        columns.iter_mut().enumerate().for_each(|(place, column)| column.cells.push(record.cell(place).into()));
        numeric
            .iter()
            .zip(numbers)
            .for_each(|(&place, number)| columns[place].numbers.get_or_insert_default().push(number));
        Ok(())
    })?;
    Ok((columns, [file.header.notices.clone(), notices].concat()))
}
