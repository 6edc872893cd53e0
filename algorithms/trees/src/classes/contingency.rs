//! For one class a row: each row's code and class as one number, its cell in the table of codes by classes.
//!
//! An attribute's best cut then needs only a count of each cell, and no order of rows.

use eciton_data::bins::MISSING;

use crate::columns::Columns;

/// With more cells than this, their counts would not stay in the cache.
const MOST: usize = 1 << 22;
/// Many rows are counted into so many tables in turn, so that no count waits for the one before.
const TABLES: usize = 8;
/// With more than this many cells for each row, sorting the rows is quicker than finding the cells that occur.
const SORT: usize = 400;

pub struct Contingency {
    /// The class is in so many low bits.
    class_bits: u32,
    /// `None` for an attribute with too many cells.
    columns: Vec<Option<Column>>,
}

struct Column {
    cells: Width,
    /// A missing value has the code after the last.
    missing: u32,
    is_numeric: bool,
}

/// Each row's cell. The narrower the type, the more rows stay in the cache.
enum Width {
    Byte(Vec<u8>),
    Short(Vec<u16>),
    Long(Vec<u32>),
}

/// A code and a class, with the number of rows that have both.
pub type Group = (u32, ([u32; 1], u32));

/// Room to count in. The counts and marks are 0 between uses.
#[derive(Default)]
pub struct Counting {
    counts: Vec<u32>,
    marks: Vec<u64>,
    sorted: Vec<u32>,
    groups: Vec<Group>,
}

impl Contingency {
    pub fn new(columns: &Columns, class_of: &[u32], classes: usize) -> Self {
        let class_bits = classes.next_power_of_two().ilog2();
        let column = |attribute: u32| {
            let (codes, missing) = (columns.codes(attribute), columns.levels(attribute));
            let cells = codes.iter().zip(class_of).map(|(&code, &class)| code.min(missing) << class_bits | class);
            let cells = match (missing as usize + 1) << class_bits {
                ..=0x100 => Width::Byte(cells.map(|cell| cell as u8).collect()),
                0x101..=0x1_0000 => Width::Short(cells.map(|cell| cell as u16).collect()),
                0x1_0001..=MOST => Width::Long(cells.collect()),
                _ => return None,
            };
            Some(Column { cells, missing, is_numeric: columns.0[attribute as usize].is_numeric })
        };
        Self { class_bits, columns: (0..columns.0.len() as u32).map(column).collect() }
    }

    /// The groups of some rows, and whether the attribute is numeric. `None` if it has too many cells.
    pub fn count<'a>(&self, attribute: usize, rows: &[u32], room: &'a mut Counting) -> Option<(&'a [Group], bool)> {
        let &Column { ref cells, missing, is_numeric } = self.columns[attribute].as_ref()?;
        let size = (missing as usize + 1) << self.class_bits;
        let group = |cell: u32, rows: u32| {
            let code = cell >> self.class_bits;
            (if code == missing { MISSING } else { code }, ([cell - (code << self.class_bits)], rows))
        };
        room.groups.clear();
        match cells {
            Width::Byte(cells) => room.count(cells, size, rows, group),
            Width::Short(cells) => room.count(cells, size, rows, group),
            Width::Long(cells) => room.count(cells, size, rows, group),
        }
        Some((&room.groups, is_numeric))
    }
}

impl Counting {
    /// All cells are below `size`.
    #[inline(never)]
    fn count(&mut self, cells: &[impl Copy + Into<u32>], size: usize, rows: &[u32], group: impl Fn(u32, u32) -> Group) {
        let Self { counts, marks, sorted, groups } = self;
        let cell = |&row: &u32| cells[row as usize].into();
        if size > SORT * rows.len() {
            sorted.clear();
            sorted.extend(rows.iter().map(cell));
            sorted.sort_unstable();
            return groups.extend(sorted.chunk_by(|a, b| a == b).map(|same| group(same[0], same.len() as u32)));
        }
        if size * TABLES * 4 <= rows.len() {
            counts.resize(counts.len().max(size * TABLES), 0);
            let (tables, (whole, rest)) = (counts.as_chunks_mut::<TABLES>().0, rows.as_chunks::<TABLES>());
            for some in whole {
                let cells = some.each_ref().map(cell);
                cells.into_iter().enumerate().for_each(|(table, cell)| tables[cell as usize][table] += 1);
            }
            rest.iter().for_each(|row| tables[cell(row) as usize][0] += 1);
            let all = (0..).zip(&mut tables[..size]).map(|(cell, own)| (cell, std::mem::take(own).iter().sum()));
            return groups.extend(all.filter(|&(_, rows)| rows > 0).map(|(cell, rows)| group(cell, rows)));
        }
        counts.resize(counts.len().max(size), 0);
        marks.resize(marks.len().max(size.div_ceil(64)), 0);
        let (counts, marks) = (&mut counts[..size], &mut marks[..size.div_ceil(64)]);
        if let [only] = marks {
            // One word stays in a register.
            *only = rows.iter().map(cell).fold(0, |word, cell| {
                counts[cell as usize] += 1;
                word | 1 << cell
            });
        } else {
            sorted.clear();
            sorted.extend(rows.iter().map(cell));
            for &cell in &*sorted {
                counts[cell as usize] += 1;
                marks[cell as usize / 64] |= 1 << (cell % 64);
            }
        }
        for (first, word) in (0..).step_by(64).zip(marks) {
            let mut word = std::mem::take(word);
            while word != 0 {
                let cell = first + word.trailing_zeros();
                groups.push(group(cell, std::mem::take(&mut counts[cell as usize])));
                word &= word - 1;
            }
        }
    }
}
