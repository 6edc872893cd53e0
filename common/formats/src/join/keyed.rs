//! A file that is to be joined, and where the names of its rows are.

use eciton_data::words::count;
use eciton_data::{DataError, key_of, limits, plain};
use indexmap::IndexSet;

use crate::input::Lines;
use crate::table::{Column, DataFile, Declaration};
use crate::{Input, Options, fasta, open};

/// The name of the second of two columns with no header. Its members then read as `has{IPR000001}`.
const UNNAMED: &str = "has";

pub(super) struct Keyed {
    pub file: DataFile,
    /// The column of names.
    pub key: usize,
}

impl Keyed {
    /// A matrix takes the next of the `later` files for its names. `id` and `names` are those of the data.
    pub fn open<'a>(
        input: &Input,
        later: &mut impl Iterator<Item = &'a Input>,
        id: &str,
        names: &IndexSet<String>,
        options: &Options,
    ) -> Result<Self, DataError> {
        let refusal = |cause: &str| DataError::new(cause).in_file(input.name());
        let file = open_table(input, id, names, options).map_err(|error| error.in_file(input.name()))?;
        if file.header.is_matrix {
            let lack =
                "a matrix has no names for its rows; `join` (--join) a file with one on each line, right after it";
            let list = later.next().ok_or_else(|| refusal(lack))?;
            return with_names(file, list, options).map_err(|error| error.in_file(list.name()));
        }
        let columns = &file.header.columns;
        if columns.len() < 2 {
            return Err(refusal("a joined table needs a column of names, and some other"));
        }
        let is_text = |&column: &usize| !matches!(columns[column].declaration, Declaration::Numeric);
        let key = file.header.one(id).ok().or_else(|| (0..columns.len()).find(is_text)).unwrap_or(0);
        Ok(Self { file, key })
    }
}

/// Cells of text do not show whether the first row is a header. It is, unless it starts as the name of a row does.
fn open_table(input: &Input, id: &str, names: &IndexSet<String>, options: &Options) -> Result<DataFile, DataError> {
    // Sets and UniProt's names have other separators within them.
    let has_tabs =
        Lines::of(input, options)?.next().is_ok_and(|first| first.is_some_and(|(_, line)| line.contains('\t')));
    let (separator, encoding) = (has_tabs.then_some(b'\t'), options.encoding.clone());
    let own = Options { separator, encoding, missing: options.missing.clone(), all_rows: true, ..Options::default() };
    let mut bare = open::open(input, &Options { header: Some(false), ..own.clone() })?;
    if bare.header.separator.is_none() {
        return Ok(bare);
    }
    let mut records = bare.records()?;
    let Some(first) = records.next()? else { return Ok(bare) };
    let is_name = first.cell(0).contains(|own: char| own.is_ascii_digit()) || names.contains(&key_of(first.cell(0)));
    if !is_name || first.cells().any(|cell| cell.eq_ignore_ascii_case(id)) {
        return open::open(input, &Options { header: Some(true), ..own });
    }
    if let [_, second] = &mut bare.header.columns[..]
        && plain(first.cell(1)).is_none()
    {
        second.name = UNNAMED.into();
    }
    Ok(bare)
}

/// The names on the lines of a file, in the headers of a FASTA file, or in a NumPy vector.
fn read_names(list: &Input, options: &Options) -> Result<Vec<String>, DataError> {
    let mut names = Vec::new();
    let mut add = |name: String, line: u64| {
        names.push(name);
        limits::check(names.len(), limits::JOINED_ROWS, "names").map_err(|why| DataError::at(line, why))
    };
    let file = open::without_header(list, options)?;
    if file.header.separator.is_none() {
        let mut records = file.records()?;
        while let Some(record) = records.next()? {
            add(record.cell(0).into(), record.line)?;
        }
    } else {
        let mut lines = Lines::of(list, options)?;
        while let Some((number, line)) = lines.next()? {
            let name = fasta::name_in(line.trim().trim_matches('"'));
            if !name.is_empty() {
                add(name, number)?;
            }
        }
    }
    Ok(names)
}

/// The matrix with one more column, of names. Its own are named by its width, so that no other passes for it.
fn with_names(mut matrix: DataFile, list: &Input, options: &Options) -> Result<Keyed, DataError> {
    let (names, key) = (read_names(list, options)?, matrix.header.columns.len());
    let (mut records, mut rows) = (matrix.records()?, 0);
    while records.next()?.is_some() {
        rows += 1;
    }
    if names.len() != rows {
        let (names, rows, matrix) = (count(names.len(), "names"), count(rows, "rows"), matrix.name.display());
        return Err(DataError::new(format!(
            "it has {names} for the {rows} of {matrix}; it needs one for each, and no header"
        )));
    }
    (1..).zip(&mut matrix.header.columns).for_each(|(number, own)| own.name = format!("matrix{key}[{number}]"));
    let column = Column::new("", Declaration::Nominal(None));
    // The line of a matrix's record is its row's number.
    let file = matrix.widened(vec![column], move |record| record.push_text(&names[record.line as usize - 1]))?;
    Ok(Keyed { file, key })
}
