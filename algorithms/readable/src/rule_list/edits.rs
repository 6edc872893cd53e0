//! The small changes to a list that an ant tries.

use eciton_colony::Stream;

use super::data::ListData;
use super::sets::{Block, has};
use crate::terms::{Rule, TermId};

/// One more than the setting `rule_length` allows.
const ROOM: usize = 9;

/// Takes a rule out, puts one in, or both.
#[derive(Clone, Copy, Default)]
pub struct Edit {
    pub remove: Option<usize>,
    /// The new rule's place, once the old one is out.
    pub insert: Option<usize>,
    terms: [TermId; ROOM],
    length: usize,
}

impl Edit {
    pub fn insert(at: usize, terms: &[TermId]) -> Self {
        terms.iter().fold(Self { insert: Some(at), ..Self::default() }, |edit, &term| edit.with(term))
    }

    fn remove(at: usize) -> Self {
        Self { remove: Some(at), ..Self::default() }
    }

    fn with(mut self, term: TermId) -> Self {
        self.terms[self.length] = term;
        self.length += 1;
        self
    }

    fn without(mut self, place: usize) -> Self {
        self.length -= 1;
        self.terms[place] = self.terms[self.length];
        self
    }

    /// The terms of the new rule.
    #[inline(always)]
    pub fn terms(&self) -> &[TermId] {
        &self.terms[..self.length]
    }

    /// The place of the first rule that changes.
    #[inline(always)]
    pub fn first(&self) -> usize {
        self.remove.unwrap_or(usize::MAX).min(self.insert.unwrap_or(usize::MAX))
    }

    /// A random edit, or `None` if the sort that was drawn cannot be made. `reaching` has the rows that reach each rule.
    /// New terms are sides of the tests in `stock`.
    pub fn draw(
        data: &ListData,
        rules: &[Rule],
        reaching: &[Vec<Block>],
        stock: &[u32],
        random: &mut Stream,
    ) -> Option<Self> {
        let test = |random: &mut Stream| stock[random.below(stock.len())] as usize;
        let term = |random: &mut Stream| TermId::new(test(random), random.below(2) == 0);
        let (count, sort) = (rules.len(), random.below(100));
        if count == 0 || sort < 20 {
            // A new rule fires for at least one row, if possible one that reaches it.
            let at = random.below(count + 1);
            let bits = (0..4).map(|_| data.sets.any_bit(random));
            let bit = bits.reduce(|first, next| if has(&reaching[at], first) { first } else { next })?;
            let terms = (0..=random.below(3)).map(|_| data.sets.side(test(random), bit));
            return Some(terms.fold(Self::insert(at, &[]), Self::with));
        }
        let at = random.below(count);
        let (rule, place) = (&rules[at], random.below(rules[at].len()));
        let same = Self { remove: Some(at), ..Self::insert(at, rule) };
        let others = same.without(place);
        Some(match sort {
            20..24 => Self::remove(at),
            24..30 => Self { insert: Some(random.below(count)), ..same },
            // The last rule and the default change roles, or a rule turns to the other side of one term.
            30..33 => Self { insert: Some(at.max(random.below(count))), ..others.with(rule[place].opposite()) },
            33..45 => Self { remove: None, insert: Some(random.below(count + 1)), ..others.with(term(random)) },
            45..60 => same.with(term(random)),
            60..65 if rule.len() > 1 => others,
            65..85 => others.with(term(random)),
            _ => {
                let step = 1 + random.below(2) * random.below(4);
                others.with(data.terms.shifted(rule[place], step as isize * [-1, 1][random.below(2)])?)
            }
        })
    }
}
