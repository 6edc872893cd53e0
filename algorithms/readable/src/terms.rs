//! Every term that a model may use, and its price.

use std::ops::Range;

use eciton_data::bins::{Bins, MISSING};
use eciton_learn::Term;
use eciton_learn::description::Condition;
use serde::{Deserialize, Serialize};

use crate::extended::Extended;
use crate::prices;
use crate::shape::Shape;
use crate::widths::Widths;

/// A way to part the rows in two: those for which a term holds, and the others.
#[derive(Clone, Copy, Debug)]
pub struct Test {
    pub term: Term,
    /// A scorecard's line may be a number in place of a rule. This says which of the attribute's numbers, if any.
    pub number: Option<u8>,
    /// As [`Widths::below`], if `min_rows` asks for some.
    below: Option<usize>,
}

/// A term of [`Terms`]: the number of a test, and whether rows must pass it or fail it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TermId(u32);

impl TermId {
    pub fn new(test: usize, fails: bool) -> Self {
        Self(2 * test as u32 + u32::from(fails))
    }

    #[inline(always)]
    pub fn test(self) -> usize {
        self.0 as usize / 2
    }

    #[inline(always)]
    pub fn fails(self) -> bool {
        self.0 % 2 == 1
    }

    #[must_use]
    pub fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// The terms of a rule, in ascending order.
pub type Rule = Vec<TermId>;

#[derive(Default)]
pub struct Terms {
    /// The bins of each attribute.
    pub bins: Vec<Bins>,
    pub tests: Vec<Test>,
    /// The tests of each attribute. Neighbouring cuts are neighbouring tests.
    pub of_attribute: Vec<Range<usize>>,
    /// The price of each test, before `term_price`. One that is not to be used has none.
    prices: Vec<Option<f64>>,
}

impl Terms {
    /// `numbers` says in how many ways a column is offered as a number too. A test leaves `least_rows` on each side.
    pub fn new(
        rows: &Extended,
        bins: Vec<Bins>,
        shape: &Shape,
        least_rows: usize,
        numbers: impl Fn(usize) -> u8,
    ) -> Self {
        let (mut tests, mut of_attribute, mut prices) = (Vec::new(), Vec::new(), Vec::new());
        for (attribute, own) in (0..).zip(&bins) {
            let (first, numbers) = (tests.len(), numbers(attribute as usize));
            let terms = distinct_terms(attribute, own);
            let widths =
                (least_rows > 1).then(|| Widths::new(&rows.cells(attribute as usize), own, shape.rule_length == 1));
            for (price, term) in prices::of_terms(rows, shape, attribute as usize, own, &terms).into_iter().zip(terms) {
                prices.push(price.filter(|_| widths.as_ref().is_none_or(|own| own.narrower(term) >= least_rows)));
                tests.push(Test { term, number: None, below: widths.as_ref().and_then(|own| own.below(term)) });
            }
            for number in 0..numbers {
                tests.push(Test {
                    term: Term::equal(attribute, MISSING).opposite(),
                    number: Some(number),
                    below: None,
                });
                let choices = if number == 0 { 1 } else { numbers.into() };
                prices.push(Some(prices::of_choice(rows, attribute as usize, choices)));
            }
            of_attribute.push(first..tests.len());
        }
        Self { bins, tests, of_attribute, prices }
    }

    #[inline(always)]
    pub fn term(&self, id: TermId) -> Term {
        let passes = self.tests[id.test()].term;
        if id.fails() { passes.opposite() } else { passes }
    }

    pub fn condition(&self, id: TermId) -> Condition {
        self.term(id).condition(&self.bins[self.term(id).attribute as usize])
    }

    /// If a line is a number: its attribute, and which of that attribute's numbers it is.
    #[inline(always)]
    pub fn number(&self, line: &[TermId]) -> Option<(usize, usize)> {
        let Test { term, number, .. } = self.tests[line.first()?.test()];
        Some((term.attribute as usize, number?.into()))
    }

    #[inline(always)]
    pub fn price(&self, rule: &[TermId]) -> f64 {
        rule.iter().map(|term| self.prices[term.test()].unwrap_or_default()).sum()
    }

    #[inline(always)]
    pub fn is_usable(&self, test: usize) -> bool {
        self.prices[test].is_some()
    }

    /// The rows between the cuts of two terms, if those bound ranges of one column.
    pub fn between(&self, one: TermId, other: TermId) -> Option<usize> {
        let [one, other] = [one, other].map(|id| self.tests[id.test()]);
        Some(one.below?.abs_diff(other.below?)).filter(|_| one.term.attribute == other.term.attribute)
    }

    /// The same term with its cut moved by so many bins, if there is one.
    pub fn shifted(&self, id: TermId, bins: isize) -> Option<TermId> {
        let (own, index) = (self.tests[id.test()].term, id.test().checked_add_signed(bins)?);
        let other = self.tests.get(index)?.term;
        let is_shifted = other.attribute == own.attribute && other.high as isize == own.high as isize + bins;
        (is_shifted && own.high != MISSING && self.is_usable(index)).then(|| TermId::new(index, id.fails()))
    }

    /// The rule with one more term, and without those that this makes needless.
    pub fn extended(&self, rule: &[TermId], id: TermId) -> Rule {
        let new = self.term(id);
        let bins = (0..=self.bins[new.attribute as usize].count()).chain([MISSING]);
        let is_implied =
            |old: Term| old.attribute == new.attribute && bins.clone().all(|bin| old.holds(bin) || !new.holds(bin));
        let mut longer: Rule = rule.iter().copied().filter(|&old| !is_implied(self.term(old))).chain([id]).collect();
        longer.sort_unstable();
        longer
    }
}

/// The terms that part a column's rows, each in a way of its own.
fn distinct_terms(attribute: u32, bins: &Bins) -> Vec<Term> {
    let cuts = |low: u32| (0..bins.count() - 1).map(move |high| Term { attribute, low, high });
    let mut terms = match bins.values().len() as u32 {
        _ if bins.is_numeric() && bins.has_missing => cuts(0).chain(cuts(MISSING)).collect(),
        _ if bins.is_numeric() => cuts(0).collect(),
        0 | 1 => Vec::new(),
        2 if !bins.has_missing => vec![Term::equal(attribute, 0)],
        values => (0..values).map(|bin| Term::equal(attribute, bin)).collect(),
    };
    if bins.has_missing && bins.sizes.iter().any(|&rows| rows > 0) {
        terms.push(Term::equal(attribute, MISSING));
    }
    terms
}
