//! The rows that pass each test, as bit sets.

use std::ops::Range;

use eciton_colony::Stream;
use eciton_data::Schema;
use eciton_data::bins::MISSING;

use super::practice::Rows;
use crate::sample::byte;
use crate::terms::{TermId, Terms};

/// The bits of one widest vector.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Block(pub [u64; 8]);

const BLOCK_BITS: usize = 512;

/// The rows are ordered by class, and each class starts a block. So counting a set by class is one pass over it. With
/// a number, all rows are of one class, and ordered by that number.
pub struct Sets {
    /// How many bits stand for one row.
    pub copies: usize,
    /// The blocks of each class, and how many bits it has.
    pub classes: Vec<Range<usize>>,
    pub class_bits: Vec<usize>,
    /// The bits that are in use.
    pub all: Vec<Block>,
    /// Test by test.
    passing: Vec<Block>,
}

impl Sets {
    pub fn new(rows: &Rows, schema: &Schema, terms: &Terms) -> Self {
        let class_of = |row: usize| if schema.target().is_number() { 0 } else { rows.truths[row] as usize };
        let (mut class_bits, mut order) = (vec![0; schema.outputs()], Vec::from_iter(0..rows.truths.len()));
        order.sort_by(|&a, &b| rows.truths[a].total_cmp(&rows.truths[b]));
        order.iter().for_each(|&row| class_bits[class_of(row)] += 1);
        let mut classes: Vec<Range<usize>> = Vec::new();
        for bits in &class_bits {
            let start = classes.last().map_or(0, |before| before.end);
            classes.push(start..start + usize::div_ceil(*bits, BLOCK_BITS));
        }
        let blocks = classes.last().map_or(0, |last| last.end);
        let mut free = Vec::from_iter(classes.iter().map(|blocks| blocks.start * BLOCK_BITS..));
        let mut bits = vec![0; order.len()];
        order.into_iter().for_each(|row| bits[row] = free[class_of(row)].next().expect("the range has no end"));
        let mut all = vec![Block::default(); blocks];
        bits.iter().for_each(|&bit| set(&mut all, bit));

        let mut passing = Vec::with_capacity(terms.tests.len() * blocks);
        for (attribute, bins) in terms.bins.iter().enumerate() {
            let mut of_bin = vec![vec![Block::default(); blocks]; bins.count() as usize + 1];
            rows.bytes[attribute].iter().zip(&bits).for_each(|(&bin, &bit)| set(&mut of_bin[usize::from(bin)], bit));
            let mut below = vec![Block::default(); blocks];
            for term in terms.tests[terms.of_attribute[attribute].clone()].iter().map(|test| test.term) {
                // A cut passes all that the one before it does, and one bin more.
                if term.high == 0 || term.low == term.high {
                    below.fill(Block::default());
                }
                unite(&mut below, &of_bin[usize::from(byte(bins, term.high))]);
                if term.low == MISSING {
                    unite(&mut below, &of_bin[bins.count() as usize]);
                }
                passing.extend_from_slice(&below);
            }
        }
        Self { copies: rows.copies, classes, class_bits, all, passing }
    }

    /// A term's set is these blocks, with each word XORed by the mask.
    #[inline(always)]
    pub fn of(&self, term: TermId) -> (&[Block], u64) {
        (&self.passing[term.test() * self.all.len()..][..self.all.len()], if term.fails() { u64::MAX } else { 0 })
    }

    /// The side of a test that a bit is on.
    pub fn side(&self, test: usize, bit: usize) -> TermId {
        let passes = TermId::new(test, false);
        if has(self.of(passes).0, bit) { passes } else { passes.opposite() }
    }

    /// A bit that is in use, of a class that is picked evenly. So rules are tried for rare classes too.
    pub fn any_bit(&self, random: &mut Stream) -> usize {
        let class = random.below(self.classes.len());
        let bit = self.classes[class].start * BLOCK_BITS + random.below(self.class_bits[class]);
        bit.min(self.all.len() * BLOCK_BITS - 1)
    }
}

fn set(blocks: &mut [Block], bit: usize) {
    blocks[bit / BLOCK_BITS].0[bit / 64 % 8] |= 1 << (bit % 64);
}

pub fn has(blocks: &[Block], bit: usize) -> bool {
    blocks[bit / BLOCK_BITS].0[bit / 64 % 8] >> (bit % 64) & 1 == 1
}

fn unite(blocks: &mut [Block], others: &[Block]) {
    for (block, other) in blocks.iter_mut().zip(others) {
        block.0.iter_mut().zip(other.0).for_each(|(word, other)| *word |= other);
    }
}
