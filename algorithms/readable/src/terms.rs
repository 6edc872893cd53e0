//! Every term that a model may use, and its price.

use std::ops::Range;

use eciton_data::Dataset;
use eciton_learn::description::{Condition, Operator};
use serde::{Deserialize, Serialize};

use crate::bins::{Bins, Column};
use crate::cuts::shorten;

/// A way to part the rows in two. Each side is a [`Term`].
#[derive(Clone, Copy, Debug)]
pub struct Test {
    pub attribute: usize,
    pub form: Form,
    /// The last bin below a cut, the bin of a value, or which of its attribute's numbers it is.
    pub bin: u8,
    missing_bin: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    AtMost,
    AtMostOrMissing,
    Equal,
    Missing,
    /// Not a test, but the number itself. It stands alone on a line of a scorecard.
    Number,
}

impl Test {
    #[inline(always)]
    pub fn passes(self, bin: u8) -> bool {
        match self.form {
            Form::AtMost => bin <= self.bin,
            Form::AtMostOrMissing => bin <= self.bin || bin == self.missing_bin,
            Form::Equal | Form::Missing => bin == self.bin,
            Form::Number => true,
        }
    }
}

/// The rows that pass a test, or those that fail it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Term(u32);

impl Term {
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
pub type Rule = Vec<Term>;

pub struct Terms {
    pub tests: Vec<Test>,
    /// The tests of each attribute. Neighbouring cuts are neighbouring tests.
    pub of_attribute: Vec<Range<usize>>,
    /// For each test.
    prices: Vec<f64>,
}

impl Terms {
    /// `numbers` says in how many ways an attribute is offered as a number too.
    pub fn new(bins: &Bins, term_price: f64, numbers: impl Fn(usize) -> u8) -> Self {
        let mut terms = Self { tests: Vec::new(), of_attribute: Vec::new(), prices: Vec::new() };
        // Each choice is among at least two, so that no term is free.
        let attributes = bins.columns.len().max(2) as f64;
        for (attribute, column) in bins.columns.iter().enumerate() {
            let (first, missing_bin) = (terms.tests.len(), column.missing_bin());
            let test = |(form, bin)| Test { attribute, form, bin, missing_bin };
            terms.tests.extend(forms(column).into_iter().map(test));
            let choices = 2.0 * (terms.tests.len() - first) as f64;
            terms.prices.resize(terms.tests.len(), term_price * libm::log(attributes * choices));
            for number in 0..numbers(attribute) {
                let choices = if number == 0 { 1 } else { numbers(attribute) };
                terms.tests.push(test((Form::Number, number)));
                terms.prices.push(term_price * libm::log(attributes * f64::from(choices)));
            }
            terms.of_attribute.push(first..terms.tests.len());
        }
        terms
    }

    #[inline(always)]
    pub fn test(&self, term: Term) -> Test {
        self.tests[term.test()]
    }

    pub fn is_number(&self, rule: &[Term]) -> bool {
        rule.first().is_some_and(|&term| self.test(term).form == Form::Number)
    }

    #[inline(always)]
    pub fn price(&self, rule: &[Term]) -> f64 {
        rule.iter().map(|term| self.prices[term.test()]).sum()
    }

    /// The same term with its cut moved by so many bins, if there is one.
    pub fn shifted(&self, term: Term, bins: isize) -> Option<Term> {
        let (own, index) = (self.test(term), term.test().checked_add_signed(bins)?);
        let other = self.tests.get(index)?;
        (other.attribute == own.attribute && other.form == own.form).then(|| Term::new(index, term.fails()))
    }

    /// The rule with one more term, and without those that this makes needless.
    pub fn extended(&self, rule: &[Term], term: Term) -> Rule {
        let new = self.test(term);
        let is_implied = |&old: &Term| {
            let holds = |term: Term, bin| self.test(term).passes(bin) != term.fails();
            self.test(old).attribute == new.attribute
                && (0..=new.missing_bin).all(|bin| holds(old, bin) || !holds(term, bin))
        };
        let mut longer: Rule = rule.iter().copied().filter(|old| !is_implied(old)).chain([term]).collect();
        longer.sort_unstable();
        longer
    }

    /// A missing value satisfies a cut only if the search has seen missing values on that side.
    pub fn condition(&self, term: Term, bins: &Bins) -> Condition {
        let Test { attribute, form, bin, .. } = self.test(term);
        let (column, bin) = (&bins.columns[attribute], usize::from(bin));
        let (operator, value) = match (form, term.fails()) {
            (Form::AtMost, false) => (Operator::AtMost, column.marks[bin]),
            (Form::AtMost, true) if column.has_missing() => (Operator::AboveOrMissing, column.marks[bin]),
            (Form::AtMostOrMissing, false) => (Operator::AtMostOrMissing, column.marks[bin]),
            (Form::AtMost | Form::AtMostOrMissing, true) => (Operator::Above, column.marks[bin]),
            (Form::Equal, false) => (Operator::Equal, column.marks[bin]),
            (Form::Equal, true) if is_binary(column) => (Operator::Equal, column.marks[1]),
            (Form::Equal, true) => (Operator::NotEqual, column.marks[bin]),
            (Form::Missing, false) => (Operator::Missing, 0.0),
            (Form::Missing, true) | (Form::Number, _) => (Operator::Known, 0.0),
        };
        Condition(attribute, operator, value)
    }

    /// A rule as it is stored, with its cuts shortened on the rows that reach it. With `may_turn`, a rule of one term may
    /// as well be its opposite.
    pub fn conditions(
        &self,
        rule: &[Term],
        may_turn: bool,
        bins: &Bins,
        dataset: &Dataset,
        rows: &[u32],
    ) -> Vec<Condition> {
        let side =
            |&term| if may_turn && rule.len() == 1 { self.plainer_side(term, bins, dataset, rows) } else { term };
        let mut conditions = Vec::from_iter(rule.iter().map(side).map(|term| self.condition(term, bins)));
        // Two terms may be worded alike, as "is known".
        conditions.dedup();
        shorten(&mut conditions, dataset, rows);
        conditions
    }

    /// The side of a term's test that names a value, or else has fewer of these rows.
    fn plainer_side(&self, term: Term, bins: &Bins, dataset: &Dataset, rows: &[u32]) -> Term {
        let clumsiness = |term: Term| {
            let condition = self.condition(term, bins);
            let covered = rows.iter().filter(|&&row| condition.holds(dataset.row(row as usize))).count();
            (condition.1 == Operator::NotEqual, covered, term)
        };
        clumsiness(term).min(clumsiness(term.opposite())).2
    }
}

fn is_binary(column: &Column) -> bool {
    column.is_nominal && column.marks.len() == 2 && !column.has_missing()
}

/// The tests that part a column's rows, each in a way of its own.
fn forms(column: &Column) -> Vec<(Form, u8)> {
    let each = |form: Form| (0..column.marks.len() as u8).map(move |bin| (form, bin));
    let mut forms: Vec<(Form, u8)> = match column.marks.len() {
        _ if is_binary(column) => vec![(Form::Equal, 0)],
        0 | 1 if column.is_nominal => Vec::new(),
        _ if column.is_nominal => each(Form::Equal).collect(),
        _ if column.has_missing() => each(Form::AtMost).chain(each(Form::AtMostOrMissing)).collect(),
        _ => each(Form::AtMost).collect(),
    };
    if column.has_missing() && column.rows.iter().filter(|&&rows| rows > 0).count() > 1 {
        forms.push((Form::Missing, column.missing_bin()));
    }
    forms
}
