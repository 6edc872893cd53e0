//! Where in its files each row of a dataset was, for notices.

use std::path::Path;

use crate::input::file_name;

#[derive(Default)]
pub(super) struct RowLines {
    /// Each file's first row, and its name.
    files: Vec<(usize, String)>,
    /// Each row that is not on the line after the row before it, with its line.
    jumps: Vec<(usize, u64)>,
    rows: usize,
}

impl RowLines {
    pub fn begin_file(&mut self, path: &Path) {
        self.files.push((self.rows, file_name(path)));
    }

    pub fn add_row(&mut self, line: u64) {
        if self.jumps.last().is_none_or(|&(row, first)| first + (self.rows - row) as u64 != line) {
            self.jumps.push((self.rows, line));
        }
        self.rows += 1;
    }

    pub fn of(&self, row: usize) -> String {
        let (first, line) = self.jumps[self.jumps.partition_point(|jump| jump.0 <= row) - 1];
        let file = self.files.iter().rfind(|file| file.0 <= row).filter(|_| self.files.len() > 1);
        let file = file.map(|(_, name)| format!(" of {name}")).unwrap_or_default();
        format!("line {}{file}", line + (row - first) as u64)
    }
}
