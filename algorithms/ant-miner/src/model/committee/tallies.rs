//! The classes of a member's leaves, counted once.

use eciton_data::Labels;

use super::member::Member;

/// Where rows have several classes, a leaf with fewer rows is not counted: that would take more room than time it saves.
const COUNTED_ROWS: u32 = 64;

#[derive(Clone, Debug)]
pub(super) struct Tallies {
    /// Where each leaf's counts start, and the last one's end.
    starts: Vec<u32>,
    /// (class, rows)
    counts: Vec<(u32, u32)>,
}

impl Tallies {
    /// `dense` has a 0 for each class, and is left so.
    pub fn new(member: &Member, sets: &Labels, has_one_class: bool, dense: &mut [u32]) -> Self {
        let (mut starts, mut counts, mut found) = (vec![0], Vec::new(), Vec::new());
        for leaf in 0..member.leaves() {
            let mut count = |class: u32| {
                if dense[class as usize] == 0 {
                    found.push(class);
                }
                dense[class as usize] += 1;
            };
            if has_one_class {
                member.each_row(leaf, |set| count(sets.all()[set as usize]));
            } else if member.size(leaf) >= COUNTED_ROWS {
                member.each_row(leaf, |set| sets.of(set as usize).iter().copied().for_each(&mut count));
            }
            counts.extend(found.drain(..).map(|class| (class, std::mem::take(&mut dense[class as usize]))));
            starts.push(counts.len() as u32);
        }
        counts.shrink_to_fit();
        Self { starts, counts }
    }

    /// Empty for a leaf that is not counted.
    #[inline]
    pub fn of(&self, leaf: u32) -> &[(u32, u32)] {
        &self.counts[self.starts[leaf as usize] as usize..self.starts[leaf as usize + 1] as usize]
    }
}
