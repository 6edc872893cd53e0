//! What the columns of a table of results hold.

use eciton_data::{DataError, quote};

use crate::columns::decode::Decoder;
use crate::columns::nominal::Dictionary;
use crate::columns::number::{Spelling, spelling};
use crate::columns::roles::Predictor;
use crate::options::{ColumnType, Options};
use crate::table::{DataFile, Key, Record};

/// How many of a column's cells are of each sort.
#[derive(Clone, Default)]
pub(super) struct Tally {
    pub numbers: usize,
    /// The first line with a number that is not whole.
    pub fraction: Option<u64>,
    /// Cells with a letter, and others that are no number, such as `91%`.
    pub words: usize,
    pub others: usize,
}

impl Tally {
    pub fn of_columns(file: &DataFile) -> Result<Vec<Self>, DataError> {
        let (mut tallies, mut records) = (vec![Self::default(); file.header.columns.len()], file.records()?);
        while let Some(record) = records.next()? {
            for (tally, cell) in tallies.iter_mut().zip(record.cells()) {
                match spelling(cell) {
                    Some(spelling) => {
                        tally.numbers += 1;
                        tally.fraction = tally.fraction.or((spelling != Spelling::Whole).then_some(record.line));
                    }
                    None if file.header.missing.among_numbers(cell) => {}
                    None if cell.contains(char::is_alphabetic) => tally.words += 1,
                    None => tally.others += 1,
                }
            }
        }
        Ok(tallies)
    }

    /// Whether it is mostly words, or empty. A stray word among scores is a fault, and no note.
    pub fn is_notes(&self) -> bool {
        self.words > self.numbers + self.others || self.numbers + self.others == 0
    }
}

/// Hands `each` every record, with the numbers in some of its columns.
pub(super) fn read_numbers(
    file: &DataFile,
    options: &Options,
    columns: &[usize],
    mut each: impl FnMut(&Record, Vec<f64>) -> Result<(), DataError>,
) -> Result<(), DataError> {
    let names = Vec::from_iter(columns.iter().map(|&column| &file.header.columns[column].name));
    let mut seen = std::collections::HashSet::new();
    if let Some(name) = names.iter().find(|&name| !seen.insert(name)) {
        return Err(DataError::new(format!("two columns are named {}", quote(name))));
    }
    let predictor = |name: &&String| Predictor {
        key: Key { name: String::clone(name), occurrence: 0 },
        kind: Some(ColumnType::Numeric),
        is_of_model: false,
    };
    let mut decoder = Decoder::new(
        file,
        options,
        &mut names.iter().map(predictor).collect(),
        [None; 2],
        usize::MAX,
        &mut Vec::new(),
    )?;
    let (mut records, mut unused) = (file.records()?, vec![Dictionary::default(); names.len()]);
    while let Some(record) = records.next()? {
        // The decoder's advice on types is for datasets.
        let brief = |error: DataError| {
            let cause = error.cause.split("; correct").next().unwrap_or_default();
            DataError::at(record.line, format!("{cause}; if it marks a gap, name it with --missing"))
        };
        let mut numbers = vec![0.0; names.len()];
        decoder.decode(record, &mut unused, false, |at, cell| numbers[at] = cell).map_err(brief)?;
        each(record, numbers)?;
    }
    Ok(())
}

/// The columns among these that hold scores. The others get a notice.
pub(super) fn without_notes(
    columns: impl Iterator<Item = usize>,
    file: &DataFile,
    tallies: &[Tally],
    notices: &mut Vec<String>,
) -> Vec<usize> {
    let (notes, scores): (Vec<usize>, _) = columns.partition(|&column| tallies[column].is_notes());
    let notice = |column: usize| {
        format!("the column {} holds no scores, and is left out", quote(&file.header.columns[column].name))
    };
    notices.extend(notes.into_iter().map(notice));
    scores
}

#[derive(Debug, Default)]
pub struct ScoreTable {
    /// The algorithms.
    pub columns: Vec<String>,
    pub rows: Vec<ScoreRow>,
    /// Text that may say what the scores are, the likeliest first: the first column's name, what the algorithms' names
    /// have in common, and the file's name.
    pub hints: Vec<String>,
    pub notices: Vec<String>,
}

#[derive(Debug)]
pub struct ScoreRow {
    pub dataset: String,
    /// What the table calls these scores, if it says.
    pub metric: Option<String>,
    /// A gap is NaN.
    pub scores: Vec<f64>,
}
