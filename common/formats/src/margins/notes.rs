//! Notes under a table, and headings within it: `Source: head office`.

use super::{LeftOut, first_filled};
use crate::notation::is_quantity;
use crate::table::{Record, Row};

/// The words that start a note, with a colon after them.
const OPENINGS: [&str; 10] =
    ["source", "sources", "note", "notes", "footnote", "footnotes", "nb", "quelle", "fuente", "fonte"];
/// So many words are a sentence, and no name.
const SENTENCE: usize = 7;

/// Tells notes from rows of data, in one pass.
#[derive(Clone, Default)]
pub(crate) struct Notes {
    width: usize,
    /// How many cells the first rows usually fill, and which of their columns hold numbers.
    filled: usize,
    is_numeric: Vec<bool>,
    /// The line of the last note.
    last: u64,
    left_out: LeftOut,
}

impl Notes {
    pub fn new(rows: &[Row], width: usize) -> Self {
        let mut filled = Vec::from_iter(rows.iter().map(Row::filled));
        filled.sort_unstable();
        let is_numeric = |column: usize| {
            let cells = rows.iter().take(20).filter(|row| row.filled() > 1).filter_map(|row| row.cells.get(column));
            cells.clone().any(|cell| is_quantity(cell))
                && cells.filter(|cell| !cell.is_empty()).all(|cell| is_quantity(cell))
        };
        // A short table may have more notes than rows.
        let filled = filled.get(filled.len() * 3 / 4).copied().unwrap_or(0);
        Self { width, filled, is_numeric: (0..width.min(3)).map(is_numeric).collect(), ..Self::default() }
    }

    /// Whether a record is a note, which is then counted. `previous` is the line of the record before it. One
    /// that `is_heading` is known to be none of the data.
    #[inline]
    pub fn take(&mut self, record: &Record, previous: u64, is_heading: bool) -> bool {
        let is_whole = record.spans.len() == self.width && self.width > 1 && !record.is_empty(self.width - 1);
        let is_note =
            is_heading || !(is_whole && record.blank_lines == 0) && self.is_note(record, previous == self.last);
        if is_note {
            self.last = record.line;
            self.left_out.add(record);
        }
        is_note
    }

    fn is_note(&self, record: &Record, follows_note: bool) -> bool {
        let (first, found) = (first_filled(record), record.spans.len());
        let (text, is_apart) = (record.cell(first), record.blank_rows + record.blank_lines > 0);
        let opening =
            text.find(':').filter(|&colon| OPENINGS.iter().any(|own| own.eq_ignore_ascii_case(text[..colon].trim())));
        if opening.is_some() || text.starts_with(['©', '†']) || text == "```" {
            return self.width > 1 || is_apart;
        }
        let filled = (first..found).filter(|&column| !record.is_empty(column)).take(self.filled + 2).count();
        let has_words = || record.cells().any(|cell| cell.contains(char::is_alphabetic) && !is_quantity(cell));
        let words = || text.split_whitespace().take(SENTENCE).count();
        let has_place = match () {
            // A sentence with commas has been cut into cells. So has a row that was cut off, which must be refused.
            () if found != self.width && filled > 1 => {
                (is_apart || follows_note) && words() > 1 && !record.cells().any(is_quantity)
            }
            () if found < self.width => is_apart || follows_note || words() > 1,
            () if filled > 1 => follows_note && filled * 2 <= self.filled,
            () if self.filled < 2 => false,
            () => {
                is_apart
                    || follows_note
                    || words() == SENTENCE
                    || words() > 1 && self.is_numeric.get(first) == Some(&true)
            }
        };
        has_place && has_words()
    }

    pub fn notice(&self) -> Option<String> {
        self.left_out.notice("a note", "notes")
    }
}
