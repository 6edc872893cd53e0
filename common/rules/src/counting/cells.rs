//! For one class a row: each row's code and class as one number, its cell in the table of codes by classes.
//!
//! An attribute's best cut then needs only a count of each cell, and no order of rows.

use super::{Columns, MISSING};

/// With more cells than this, their counts would not stay in the cache.
const MOST: usize = 1 << 22;
/// Up to so many cells for each row, all counts are read. With more, the cells that occur are marked.
const READ_ALL: usize = 2;
/// With more than so many for each row, even the marks take longer to read than the rows to sort.
const SORT: usize = 400;

pub struct Cells {
    /// The class is in so many low bits.
    class_bits: u32,
    /// `None` for an attribute with too many cells.
    columns: Vec<Option<Column>>,
}

struct Column {
    cells: Vec<u32>,
    /// A missing value has the code after the last.
    missing: u32,
}

/// So many rows have this code and this class.
#[derive(Clone, Copy)]
pub(super) struct Group {
    pub code: u32,
    pub class: u32,
    pub rows: u32,
}

/// Room to count in. The counts and marks are 0 between uses.
#[derive(Default)]
pub(super) struct Counting {
    counts: Vec<u32>,
    marks: Vec<u64>,
    sorted: Vec<u32>,
    groups: Vec<Group>,
}

impl Cells {
    pub fn new(columns: &Columns, class_of: &[u32], classes: usize) -> Self {
        let class_bits = classes.next_power_of_two().ilog2();
        let column = |attribute: u32| {
            let (codes, missing) = (columns.codes(attribute), columns.levels(attribute));
            let cells = codes.iter().zip(class_of).map(|(&code, &class)| code.min(missing) << class_bits | class);
            ((missing as usize + 1) << class_bits <= MOST).then(|| Column { cells: cells.collect(), missing })
        };
        Self { class_bits, columns: (0..columns.len() as u32).map(column).collect() }
    }

    /// The groups of some rows by code, with missing values last. `None` if the attribute has too many cells.
    pub(super) fn count<'a>(&self, attribute: usize, rows: &[u32], room: &'a mut Counting) -> Option<&'a [Group]> {
        let (Column { cells, missing }, Counting { counts, marks, sorted, groups }) =
            (self.columns[attribute].as_ref()?, room);
        let (size, own) = ((*missing as usize + 1) << self.class_bits, rows.iter().map(|&row| cells[row as usize]));
        let group = |cell: u32, rows: u32| {
            let code = cell >> self.class_bits;
            Group { code: if code == *missing { MISSING } else { code }, class: cell - (code << self.class_bits), rows }
        };
        groups.clear();
        if size > SORT * rows.len() {
            sorted.clear();
            sorted.extend(own);
            sorted.sort_unstable();
            groups.extend(sorted.chunk_by(|a, b| a == b).map(|same| group(same[0], same.len() as u32)));
            return Some(groups);
        }
        counts.resize(counts.len().max(size), 0);
        let counts = &mut counts[..size];
        if size <= READ_ALL * rows.len() {
            own.for_each(|cell| counts[cell as usize] += 1);
            let mut found = 0;
            groups.resize(size, group(0, 0));
            for (cell, count) in (0..).zip(counts) {
                groups[found] = group(cell, *count);
                found += usize::from(std::mem::take(count) > 0);
            }
            groups.truncate(found);
            return Some(groups);
        }
        marks.resize(marks.len().max(size.div_ceil(64)), 0);
        for cell in own.map(|cell| cell as usize) {
            counts[cell] += 1;
            marks[cell / 64] |= 1 << (cell % 64);
        }
        for (first, word) in (0..size as u32).step_by(64).zip(marks) {
            while *word != 0 {
                let cell = first + word.trailing_zeros();
                groups.push(group(cell, std::mem::take(&mut counts[cell as usize])));
                *word &= *word - 1;
            }
        }
        Some(groups)
    }
}
