//! The quality of a list: the logarithm of the probability of the rows' classes or numbers, less the price of its terms.

use super::data::ListData;
use super::edits::Edit;
use super::sets::{Block, Sets};
use crate::terms::{Rule, TermId};

/// A list, with what it takes to judge an edit from the first rule that changes.
pub struct Judge<'a> {
    data: &'a ListData,
    pub rules: Vec<Rule>,
    /// For each rule, the rows that it would fire for if it came first. The default rule is last.
    covered: Vec<Vec<Block>>,
    /// For each rule, the rows that reach it, and the evidence of the rules before it.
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
            + self.data.price(edit.terms());
        // For classes, evidence and price add up. For a number, the price comes off the likelihood at the end.
        let (ListData { evidence, sets, .. }, before) = (self.data, self.before[first]);
        let (mut sum, least, unpaid) =
            evidence.needed_for(wanted + price).map_or((before - price, wanted, 0.0), |least| (before, least, price));
        self.left.copy_from_slice(&self.reaching[first]);
        for rule in first..self.covered.len() {
            if insert == Some(rule) {
                cover(&self.data.sets, edit.terms(), &mut self.new);
                sum += evidence.take(sets, &self.new, &mut self.left);
            }
            if edit.remove != Some(rule) {
                sum += evidence.take(sets, &self.covered[rule], &mut self.left);
            }
            // No rule's evidence is above 0.
            if sum < least {
                break;
            }
        }
        evidence.log_likelihood(sum) - unpaid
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
            self.prices.insert(at, self.data.price(edit.terms()));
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
            self.before.push(
                self.before[rule] + self.data.evidence.take(&self.data.sets, &self.covered[rule], &mut self.left),
            );
        }
        self.quality =
            self.data.evidence.log_likelihood(self.before[self.covered.len()]) - self.prices.iter().sum::<f64>();
    }
}

/// Finds the rows for which all terms hold.
#[inline(always)]
fn cover(sets: &Sets, terms: &[TermId], covered: &mut [Block]) {
    covered.copy_from_slice(&sets.all);
    for &term in terms {
        let (blocks, mask) = sets.of(term);
        for (block, passing) in covered.iter_mut().zip(blocks) {
            block.0 = std::array::from_fn(|lane| block.0[lane] & (passing.0[lane] ^ mask));
        }
    }
}
