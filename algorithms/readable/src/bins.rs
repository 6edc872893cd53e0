//! The rows that are searched, with each cell as the number of its bin.

use eciton_colony::{Purpose, Seed};
use eciton_data::Dataset;

use crate::shape::Shape;
use eciton_data::bins::shortest;

/// Only so many values of a nominal attribute, the commonest, can be named by a term.
const MOST_VALUES: usize = 250;

pub struct Column {
    pub is_nominal: bool,
    /// A number's cuts, with a bin below each and one above the last. Or the values that have bins of their own, with
    /// one more bin for all others.
    pub marks: Vec<f64>,
    /// The rows of each bin. The last is for missing cells.
    pub rows: Vec<u32>,
}

impl Column {
    pub fn missing_bin(&self) -> u8 {
        self.marks.len() as u8 + 1
    }

    pub fn has_missing(&self) -> bool {
        self.rows.last() != Some(&0)
    }

    fn new(cells: &[f64], values: Option<usize>, bins: usize) -> Self {
        let known = cells.iter().copied().filter(|cell| !cell.is_nan());
        let marks = match values {
            Some(values) => commonest(known, values),
            None => cuts(known.collect(), bins),
        };
        Self { is_nominal: values.is_some(), rows: vec![0; marks.len() + 2], marks }
    }

    pub fn bin(&self, cell: f64) -> u8 {
        let place = self.marks.partition_point(|&mark| mark < cell);
        match self.marks.get(place) {
            _ if cell.is_nan() => self.missing_bin(),
            Some(&value) if self.is_nominal && value != cell => self.marks.len() as u8,
            _ => place as u8,
        }
    }
}

fn commonest(cells: impl Iterator<Item = f64>, values: usize) -> Vec<f64> {
    let mut rows = vec![0; values];
    cells.for_each(|cell| rows[cell as usize] += 1);
    let mut kept: Vec<usize> = (0..values).filter(|&value| rows[value] > 0).collect();
    kept.sort_by_key(|&value| -rows[value]);
    kept.truncate(MOST_VALUES);
    kept.sort_unstable();
    kept.into_iter().map(|value| value as f64).collect()
}

/// Cuts at round numbers near the quantiles. A value with many rows takes one bin, and leaves the rest to the others.
fn cuts(mut cells: Vec<f64>, bins: usize) -> Vec<f64> {
    cells.sort_unstable_by(f64::total_cmp);
    let runs: Vec<usize> = cells.chunk_by(|a, b| a == b).map(<[f64]>::len).collect();
    let (mut fewest, mut most) = (1, cells.len().max(1));
    while fewest < most {
        let size = fewest.midpoint(most);
        if runs.iter().map(|&run| run.min(size)).sum::<usize>() <= size * bins {
            most = size
        } else {
            fewest = size + 1
        }
    }
    let (size, mut cuts, mut start) = (fewest, Vec::new(), 0);
    while start + size < cells.len() && cuts.len() + 1 < bins {
        let (below, above) =
            (cells[start + size - 1 - size / 4], cells[(start + size + size / 4).min(cells.len() - 1)]);
        let (first, after) =
            (cells.partition_point(|&cell| cell < below), cells.partition_point(|&cell| cell <= below));
        let cut = match cells.get(after) {
            _ if first > start && after - first >= size => shortest(cells[first - 1], below),
            Some(&next) => shortest(below, above.max(next)),
            None if first > start => shortest(cells[first - 1], below),
            None => break,
        };
        start = cells.partition_point(|&cell| cell <= cut);
        cuts.push(cut);
    }
    cuts
}

pub struct Bins {
    /// Their places among the training rows.
    pub rows: Vec<u32>,
    pub columns: Vec<Column>,
    /// Attribute by attribute.
    cells: Vec<u8>,
}

impl Bins {
    pub fn new(dataset: &Dataset, shape: &Shape, seed: Seed) -> Self {
        let share = (f64::from(shape.search_rows) / dataset.rows() as f64).min(1.0);
        let rows = seed.child(Purpose::Sample, 0).stream().sample(dataset.rows(), share);
        let (mut columns, mut cells) = (Vec::new(), Vec::with_capacity(rows.len() * dataset.schema.attributes.len()));
        for (attribute, all) in dataset.schema.attributes.iter().zip(dataset.cells.dense().columns()) {
            let own: Vec<f64> = rows.iter().map(|&row| all[row as usize]).collect();
            let mut column = Column::new(&own, attribute.values.as_ref().map(Vec::len), shape.bins as usize);
            for cell in own {
                let bin = column.bin(cell);
                column.rows[usize::from(bin)] += 1;
                cells.push(bin);
            }
            columns.push(column);
        }
        Self { rows, columns, cells }
    }

    /// The bin of each row.
    pub fn of(&self, attribute: usize) -> &[u8] {
        &self.cells[attribute * self.rows.len()..][..self.rows.len()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_ascend_and_leave_no_bin_empty() {
        let random = &mut Seed::new(1).stream();
        for _ in 0..500 {
            let (values, bins) = (1 + random.below(400), 2 + random.below(40));
            let cells =
                Vec::from_iter((0..1 + random.below(300)).map(|_| (random.below(values) as f64 - 50.0).max(0.0) / 7.0));
            let column = Column::new(&cells, None, bins);
            assert!(column.marks.len() < bins && column.marks.is_sorted_by(|a, b| a < b));
            assert!((0..=column.marks.len() as u8).all(|bin| cells.iter().any(|&cell| column.bin(cell) == bin)));
        }
    }

    #[test]
    fn few_values_have_a_bin_each_however_common_one_is() {
        let cells = [vec![0.0; 1000], vec![1.0, 2.0, 3.0, f64::NAN]].concat();
        assert_eq!(Column::new(&cells, None, 8).marks, [0.0, 1.0, 2.0]);
    }

    #[test]
    fn the_rarest_of_very_many_values_share_a_bin() {
        let cells = Vec::from_iter((0..400).chain(150..400).map(f64::from));
        let column = Column::new(&cells, Some(400), 8);
        assert_eq!([0.0, 149.0, 150.0, 399.0, f64::NAN].map(|cell| column.bin(cell)), [250, 250, 0, 249, 251]);
    }
}
