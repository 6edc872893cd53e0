//! The classes of a member's leaves, counted once.

use eciton_data::Labels;

use super::member::Member;

/// Where rows have several classes, a leaf with fewer rows is not counted, to save memory.
const COUNTED_ROWS: u32 = 64;

#[derive(Clone, Debug)]
pub struct Tallies {
    /// Where each leaf's counts start, and where the last leaf's end.
    starts: Vec<u32>,
    /// (class, rows)
    counts: Vec<(u32, u32)>,
    /// With row weights, for each count, its class's share of the leaf's weight.
    shares: Vec<f64>,
}

impl Tallies {
    /// The leaves list `sets` of classes, which may have `weights`.
    pub fn of_members(members: &[Member], sets: &Labels, weights: &[f64], classes: usize) -> Vec<Self> {
        let has_one_class = (0..sets.rows()).all(|set| sets.of(set).len() == 1);
        let (mut rows, mut masses, mut found) = (vec![0; classes], vec![0.0; classes], Vec::new());
        let tally = |member: &Member| {
            let (mut starts, mut counts, mut shares) = (vec![0], Vec::new(), Vec::new());
            for leaf in 0..member.leaves() {
                let mut total = 0.0;
                if has_one_class || member.size(leaf) >= COUNTED_ROWS {
                    member.each_run(leaf, |set, count| {
                        let set = set as usize;
                        let own = if has_one_class { &sets.all()[set..=set] } else { sets.of(set) };
                        for &class in own {
                            found.extend((rows[class as usize] == 0).then_some(class));
                            rows[class as usize] += count;
                        }
                        for weight in weights.get(set).into_iter().cycle().take(count as usize) {
                            total += weight;
                            own.iter().for_each(|&class| masses[class as usize] += weight);
                        }
                    });
                }
                if !weights.is_empty() {
                    shares.extend(found.iter().map(|&class| std::mem::take(&mut masses[class as usize]) / total));
                }
                counts.extend(found.drain(..).map(|class| (class, std::mem::take(&mut rows[class as usize]))));
                starts.push(counts.len() as u32);
            }
            counts.shrink_to_fit();
            Self { starts, counts, shares }
        };
        members.iter().map(tally).collect()
    }

    /// A leaf's counts and any shares. Both are empty if it is not counted.
    #[inline]
    pub fn of(&self, leaf: u32) -> (&[(u32, u32)], &[f64]) {
        let places = self.starts[leaf as usize] as usize..self.starts[leaf as usize + 1] as usize;
        (&self.counts[places.clone()], self.shares.get(places).unwrap_or_default())
    }
}
