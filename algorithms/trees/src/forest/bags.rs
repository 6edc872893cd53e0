//! The rows that each tree learns from. Those that it leaves out must be as new to it as later rows will be, since
//! importances, intervals and a blend's weights are measured on them.

use eciton_colony::{Seed, Stream};
use eciton_data::{Dataset, folds};

/// In time, one tree in so many leaves out that share of the rows, the latest.
const JUDGES: u32 = 8;

pub struct Bags {
    rows: usize,
    /// Each row's group, numbered by its first row, and how many there are.
    groups: Option<(Vec<u32>, usize)>,
    /// In time: the earlier rows, and the latest.
    periods: Option<(Vec<u32>, Vec<u32>)>,
}

impl Bags {
    pub fn new(dataset: &Dataset, seed: Seed) -> Self {
        let in_order = |groups: &Vec<u32>| {
            let mut numbers = rustc_hash::FxHashMap::default();
            let number = |group: &u32| {
                let next = numbers.len() as u32;
                *numbers.entry(*group).or_insert(next)
            };
            (groups.iter().map(number).collect(), numbers.len())
        };
        let periods = dataset.partition.times.as_ref().map(|_| folds::hold_out(dataset, 1.0 / f64::from(JUDGES), seed));
        let (rows, groups) = (dataset.rows(), dataset.partition.groups.as_ref().map(in_order));
        Self { rows, groups, periods: periods.filter(|(earlier, _)| !earlier.is_empty()) }
    }

    /// About a `share` of the rows, in ascending order. Groups stay whole, unless there are too few to draw from.
    pub fn draw(&self, member: u32, share: f64, random: &mut Stream) -> Vec<u32> {
        match (&self.periods, &self.groups) {
            (Some((earlier, _)), _) if Self::is_judge(member) => {
                random.sample(earlier.len(), share).into_iter().map(|place| earlier[place as usize]).collect()
            }
            (None, Some((groups, count))) if *count as f64 * share >= 1.0 => {
                let drawn = random.sample(*count, share);
                (0..).zip(groups).filter(|(_, group)| drawn.binary_search(group).is_ok()).map(|(row, _)| row).collect()
            }
            _ => random.sample(self.rows, share),
        }
    }

    fn is_judge(member: u32) -> bool {
        member % JUDGES == JUDGES - 1
    }

    /// A bag has a bit for each row that a tree has learnt from. This sets those of rows that it knows of in other ways.
    pub fn add_known(&self, member: u32, bag: &mut [u64]) {
        let word = |row: u32| (row as usize / 64, 1u64 << (row % 64));
        if let Some((_, latest)) = &self.periods {
            bag.fill(u64::MAX);
            latest
                .iter()
                .filter(|_| Self::is_judge(member))
                .map(|&row| word(row))
                .for_each(|(at, bit)| bag[at] &= !bit);
        } else if let Some((groups, count)) = &self.groups {
            let (mut is_known, rows) = (vec![false; *count], || (0..).map(word).zip(groups));
            rows().for_each(|((at, bit), &group)| is_known[group as usize] |= bag[at] & bit != 0);
            rows().filter(|(_, group)| is_known[**group as usize]).for_each(|((at, bit), _)| bag[at] |= bit);
        }
    }
}
