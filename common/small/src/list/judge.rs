//! The quality of a list: the logarithm of the probability of the rows' classes, less the price of its terms.

use super::ListData;
use super::edits::Edit;
use super::sets::{Block, Sets};
use crate::terms::{Rule, Term};

/// The rows that the Dirichlet prior of a rule adds to each class.
const PRIOR: f64 = 0.5;

/// The logarithm of the marginal likelihood of a rule's rows, in tables by their number of bits. It is the sum of
/// `class` over the classes, less `all`.
pub struct Evidence {
    class: Vec<f64>,
    all: Vec<f64>,
}

impl Evidence {
    pub fn new(sets: &Sets) -> Self {
        let table = |prior: f64, most: usize| {
            let start = libm::lgamma(prior);
            (0..=most).map(|bits| libm::lgamma(prior + bits as f64 / sets.copies as f64) - start).collect()
        };
        Self {
            class: table(PRIOR, sets.class_bits.iter().copied().max().unwrap_or(0)),
            all: table(PRIOR * sets.classes.len() as f64, sets.class_bits.iter().sum()),
        }
    }
}

/// A list, with what it takes to judge an edit from the first rule that changes.
pub struct Judge<'a> {
    data: &'a ListData,
    pub rules: Vec<Rule>,
    /// For each rule, the rows that it would fire for if it came first. The default rule is last.
    covered: Vec<Vec<Block>>,
    /// For each rule, the rows that reach it, and the quality of the rules before it.
    pub reaching: Vec<Vec<Block>>,
    before: Vec<f64>,
    prices: Vec<f64>,
    pub quality: f64,
    left: Vec<Block>,
    new: Vec<Block>,
}

impl<'a> Judge<'a> {
    pub fn new(data: &'a ListData, rules: &[Rule]) -> Self {
        let all = &data.sets.all;
        let mut judge = Self {
            data,
            rules: Vec::new(),
            covered: vec![all.clone()],
            reaching: vec![all.clone()],
            before: vec![0.0],
            prices: vec![0.0],
            quality: 0.0,
            left: all.clone(),
            new: all.clone(),
        };
        judge.recount(0);
        rules.iter().enumerate().for_each(|(at, rule)| judge.apply(&Edit::insert(at, rule)));
        judge
    }

    /// The quality that the list would have. It may stop early with any value below `wanted`.
    #[inline(always)]
    pub fn try_edit(&mut self, edit: &Edit, wanted: f64) -> f64 {
        let (first, insert) =
            (edit.first(), edit.insert.map(|at| at + usize::from(edit.remove.is_some_and(|old| old < at))));
        let price: f64 = self.prices.iter().sum::<f64>() - edit.remove.map_or(0.0, |old| self.prices[old])
            + self.data.terms.price(edit.terms());
        let mut quality = self.before[first] - price;
        self.left.copy_from_slice(&self.reaching[first]);
        for rule in first..self.covered.len() {
            if insert == Some(rule) {
                cover(&self.data.sets, edit.terms(), &mut self.new);
                quality += take(self.data, &self.new, &mut self.left);
            }
            if edit.remove != Some(rule) {
                quality += take(self.data, &self.covered[rule], &mut self.left);
            }
            // No rule's evidence is above 0.
            if quality < wanted {
                break;
            }
        }
        quality
    }

    #[inline(always)]
    pub fn apply(&mut self, edit: &Edit) {
        let spare = edit.remove.map(|at| {
            self.rules.remove(at);
            self.prices.remove(at);
            self.covered.remove(at)
        });
        if let Some(at) = edit.insert {
            let mut covered = spare.unwrap_or_else(|| self.new.clone());
            cover(&self.data.sets, edit.terms(), &mut covered);
            self.rules.insert(at, edit.terms().to_vec());
            self.prices.insert(at, self.data.terms.price(edit.terms()));
            self.covered.insert(at, covered);
        }
        self.recount(edit.first());
    }

    #[inline(always)]
    fn recount(&mut self, first: usize) {
        self.reaching.resize_with(self.reaching.len().max(self.covered.len()), || self.new.clone());
        self.before.truncate(first + 1);
        self.left.copy_from_slice(&self.reaching[first]);
        for rule in first..self.covered.len() {
            self.reaching[rule].copy_from_slice(&self.left);
            self.before.push(self.before[rule] + take(self.data, &self.covered[rule], &mut self.left));
        }
        self.quality = self.before[self.covered.len()] - self.prices.iter().sum::<f64>();
    }
}

/// Finds the rows for which all terms hold.
#[inline(always)]
fn cover(sets: &Sets, terms: &[Term], covered: &mut [Block]) {
    covered.copy_from_slice(&sets.all);
    for &term in terms {
        let (blocks, mask) = sets.of(term);
        for (block, passing) in covered.iter_mut().zip(blocks) {
            block.0 = std::array::from_fn(|lane| block.0[lane] & (passing.0[lane] ^ mask));
        }
    }
}

/// Takes the covered rows from those that are left, and returns their evidence.
#[inline(always)]
fn take(data: &ListData, covered: &[Block], left: &mut [Block]) -> f64 {
    let (mut evidence, mut all) = (0.0, 0);
    for blocks in &data.sets.classes {
        let mut counts = [0u64; 8];
        for (left, covered) in left[blocks.clone()].iter_mut().zip(&covered[blocks.clone()]) {
            let taken: [u64; 8] = std::array::from_fn(|lane| left.0[lane] & covered.0[lane]);
            left.0 = std::array::from_fn(|lane| left.0[lane] ^ taken[lane]);
            counts = std::array::from_fn(|lane| counts[lane] + u64::from(taken[lane].count_ones()));
        }
        let bits = counts.iter().sum::<u64>() as usize;
        evidence += data.evidence.class[bits];
        all += bits;
    }
    evidence - data.evidence.all[all]
}
