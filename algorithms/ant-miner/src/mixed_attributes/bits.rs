//! Sets of rows as bits, so that an ant covers and counts many rows at a time.

use std::ops::Range;

use eciton_data::bins::MISSING;
use eciton_learn::{Term, stop_if_cancelled};

use crate::pittsburgh::graph::Terms;

/// The most sets of rows that are kept for an attribute. They take as much memory as its rows would as 64-bit numbers.
const MARKS: usize = 64;

/// The bits of so many rows, which the processor takes at once.
pub type Block = [u64; 4];
const BLOCK: usize = 256;

#[inline(always)]
fn word(set: &mut [Block], bit: u32) -> &mut u64 {
    &mut set.as_flattened_mut()[bit as usize / 64]
}

/// One attribute's rows in the order of their codes, without those that lack a value.
struct Order {
    /// Each row's bit.
    bits: Vec<u32>,
    /// For each code, and for the end: how many rows come before it, and the nearest mark.
    starts: Vec<(u32, u32)>,
    /// For each mark: how many rows come before it, and the set of those.
    marks: Vec<u32>,
    sets: Vec<Block>,
}

/// Some rows. Each class has whole blocks of its own.
pub struct Bits {
    /// The set of them all, and how many have each class.
    pub all: Vec<Block>,
    pub sizes: Vec<u32>,
    of_class: Vec<Range<usize>>,
    orders: Vec<Order>,
}

impl Order {
    /// `sorted` has each row's code and its bit.
    fn new(sorted: &[(u32, u32)], levels: u32, blocks: usize) -> Self {
        let sorted = &sorted[..sorted.partition_point(|own| own.0 != MISSING)];
        let (mut marks, mut sets, mut set) = (vec![0], vec![[0; 4]; blocks], vec![[0; 4]; blocks]);
        let (mut starts, mut start) = (Vec::new(), 0);
        for code in 0..=levels {
            while let Some(&(_, bit)) = sorted.get(start).filter(|own| own.0 < code) {
                *word(&mut set, bit) |= 1 << (bit % 64);
                start += 1;
            }
            if start > marks[marks.len() - 1] as usize + sorted.len() / MARKS || code == levels {
                marks.push(start as u32);
                sets.extend_from_slice(&set);
            }
            starts.push((start as u32, marks.len() as u32 - 1));
        }
        for (start, mark) in &mut starts {
            let is_next_nearer =
                marks.get(*mark as usize + 1).is_some_and(|next| next - *start < *start - marks[*mark as usize]);
            *mark += u32::from(is_next_nearer);
        }
        Self { bits: sorted.iter().map(|own| own.1).collect(), starts, marks, sets }
    }

    /// The rows before a code: a mark's set, and the bits in which they differ from that.
    #[inline(always)]
    fn before(&self, code: u32, blocks: usize) -> (&[Block], &[u32]) {
        let (start, mark) = self.starts[(code as usize).min(self.starts.len() - 1)];
        let marked = self.marks[mark as usize];
        (
            &self.sets[mark as usize * blocks..][..blocks],
            &self.bits[start.min(marked) as usize..start.max(marked) as usize],
        )
    }
}

impl Bits {
    pub fn new(terms: &Terms, rows: &[u32]) -> Self {
        let (flat, sizes, mut of_class, mut blocks) = (&terms.flat, terms.classes(rows), Vec::new(), 0);
        for &size in &sizes {
            of_class.push(blocks..blocks + (size as usize).div_ceil(BLOCK));
            blocks += (size as usize).div_ceil(BLOCK);
        }
        let mut next = Vec::from_iter(of_class.iter().map(|own| (BLOCK * own.start) as u32));
        let (mut all, mut bit_of) = (vec![[0; 4]; blocks], vec![0; flat.rows() as usize]);
        for &row in rows {
            let bit = &mut next[flat.class_of[row as usize] as usize];
            *word(&mut all, *bit) |= 1 << (*bit % 64);
            (bit_of[row as usize], *bit) = (*bit, *bit + 1);
        }
        let (mut room, mut sorted) = (Vec::new(), Vec::new());
        let orders = flat.columns.0.iter().map(|column| {
            stop_if_cancelled();
            column.sort(rows, &mut room, &mut sorted);
            sorted.iter_mut().for_each(|own| own.1 = bit_of[own.1 as usize]);
            Order::new(&sorted, column.levels, blocks)
        });
        Self { all, sizes, of_class, orders: orders.collect() }
    }

    /// Fills `kept` with those of the rows for which a term holds. It holds for no missing value.
    #[inline(always)]
    pub fn filter(&self, term: Term, rows: &[Block], kept: &mut [Block]) {
        let order = &self.orders[term.attribute as usize];
        let [(below, near_low), (up_to, near_high)] =
            [order.before(term.low, rows.len()), order.before(term.high + 1, rows.len())];
        for (((kept, rows), below), up_to) in kept.iter_mut().zip(rows).zip(below).zip(up_to) {
            *kept = std::array::from_fn(|at| rows[at] & (below[at] ^ up_to[at]));
        }
        for near in [near_low, near_high] {
            for &bit in near {
                *word(kept, bit) ^= rows.as_flattened()[bit as usize / 64] & 1 << (bit % 64);
            }
        }
    }

    /// Fills in how many of some rows have each class, and returns their number.
    #[inline(always)]
    pub fn count(&self, rows: &[Block], classes: &mut [u32]) -> u32 {
        let mut all = 0;
        for (class, blocks) in classes.iter_mut().zip(&self.of_class) {
            let mut sums = [0; 4];
            for block in &rows[blocks.clone()] {
                sums = std::array::from_fn(|at| sums[at] + u64::from(block[at].count_ones()));
            }
            *class = sums.iter().sum::<u64>() as u32;
            all += *class;
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use eciton_colony::Seed;
    use eciton_data::synthetic;

    use super::*;

    #[test]
    fn the_bits_count_what_the_rows_do() {
        for (seed, rows) in (0..).zip([1, 2, 63, 64, 200, 1500]) {
            let (dataset, random) = (synthetic::flat(rows, 6, 3, Seed::new(seed)), &mut Seed::new(seed).stream());
            let (terms, some) = (Terms::new(&dataset, 0, 1).0, random.sample(rows, 0.8));
            let (flat, bits) = (&terms.flat, Bits::new(&terms, &some));
            for _ in 0..300 {
                let (mut listed, mut set) = (some.clone(), bits.all.clone());
                for _ in 0..2 {
                    let attribute = random.below(6) as u32;
                    let code = random.below(flat.columns.levels(attribute) as usize) as u32;
                    let term = [Term::up_to, Term::above, Term::equal][random.below(3)](attribute, code);
                    bits.filter(term, &set.clone(), &mut set);
                    listed.retain(|&row| flat.columns.test(term, row) == Some(true));
                    let [mut found, mut expected] = [(); 2].map(|()| vec![0; flat.classes]);
                    flat.count(&listed, &mut expected);
                    assert_eq!((bits.count(&set, &mut found) as usize, found), (listed.len(), expected));
                }
            }
        }
    }
}
