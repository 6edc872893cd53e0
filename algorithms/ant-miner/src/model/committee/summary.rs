//! Turns trees whose leaves list training rows into a committee that says nothing of any single row's place.

use eciton_data::{Labels, mean};

use super::{Committee, Member};

/// Each row's place among the distinct sets of classes, and those sets in order.
fn distinct_sets(labels: &Labels) -> (Vec<u32>, Labels) {
    let mut sets = Vec::from_iter((0..labels.rows()).map(|row| labels.of(row)));
    sets.sort_unstable();
    sets.dedup();
    let places = (0..labels.rows()).map(|row| sets.partition_point(|&set| set < labels.of(row)) as u32).collect();
    (places, sets.into_iter().collect())
}

impl Committee {
    /// `labels` and any `numbers` are those of the rows that the members list. `None` if one lists a row that they lack.
    pub fn of_rows(members: Vec<Member>, labels: &Labels, numbers: &[f64]) -> Option<Self> {
        let rows = labels.rows();
        let fits = labels.is_sound(usize::MAX)
            && [0, rows].contains(&numbers.len())
            && members.iter().all(|member| member.bound() as usize <= rows);
        if !fits {
            return None;
        }
        let (set_of_row, sets) = distinct_sets(labels);
        let (mut summed, mut means, mut bags) = (Vec::new(), Vec::new(), Vec::new());
        for member in members {
            let (mut bag, mut own_means) = (vec![0u64; rows.div_ceil(64)], Vec::new());
            summed.push(member.relisted(sets.rows() as u32, |rows| {
                rows.iter().for_each(|&row| bag[row as usize / 64] |= 1 << (row % 64));
                if !numbers.is_empty() {
                    own_means.push(mean(rows.iter().map(|&row| numbers[row as usize])));
                }
                rows.iter_mut().for_each(|row| *row = set_of_row[*row as usize]);
            }));
            means.extend((!numbers.is_empty()).then_some(own_means));
            bags.push(bag);
        }
        Some(Self { bags, ..Self::new(summed, sets, means) })
    }
}
