//! Ant-MinerMA (Helal and Otero, 2016) and its form for whole lists. Their ants search for no cuts: they draw each term
//! from an archive of the terms of good rules.
//!
//! Where the papers leave a detail open, it is as in their authors' program, MYRA 5.0.

mod bits;
mod construction;
mod domain;
mod route;

use std::sync::{Arc, Mutex, PoisonError};

use eciton_colony::policy::Archive;
use eciton_colony::{Ant, Stream};
use eciton_data::{Dataset, Size};
use eciton_learn::{RuleList, SettingError, Vectors, vectorised};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::max_min::{Builder, Colony, GraphSize};
use crate::pittsburgh::graph::{Terms, remove};
use crate::pittsburgh::list::{ListPruner, Listing};
use crate::pittsburgh::settings::{Pruner, RuleSettings};
use crate::pittsburgh::solution::{Levels, Rules};
use crate::quality::{Measure, RuleQuality};
use bits::Bits;
use construction::Sampler;
use domain::{Domain, archived};

/// For estimates only: the usual number of a list's rules.
const USUAL_RULES: f64 = 12.0;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MixedBuilder {
    #[serde(flatten)]
    pub colony: Colony,
    #[serde(flatten)]
    pub archive: Archive,
    #[serde(flatten)]
    pub rule: RuleSettings,
    /// Covering stops with this many rows left.
    #[schemars(range(min = 0, max = 1_000_000_000))]
    pub uncovered: u32,
    /// `top-down` then shortens or drops each rule in turn, for as long as the list's quality does not fall.
    pub list_pruner: ListPruner,
    /// Whether an ant builds a whole list, or one rule.
    pub whole_lists: bool,
}

/// Those of `ant-miner-ma-pb`.
impl Default for MixedBuilder {
    fn default() -> Self {
        let rule = RuleSettings::new(RuleQuality::SensitivitySpecificity, Measure::Pessimistic);
        Self {
            colony: Colony { ants: 100, convergence: 11, ..Colony::default() },
            archive: Archive { size: 20, locality: 0.05099, spread: 0.6795 },
            rule: RuleSettings { pruner: Pruner::SinglePass, ..rule },
            uncovered: 10,
            list_pruner: ListPruner::None,
            whole_lists: true,
        }
    }
}

pub struct MixedData {
    terms: Terms,
    /// One for each attribute.
    domains: Vec<Domain>,
    vectors: Vectors,
    /// Of the last colony. It saves time, and never changes an answer.
    left: Mutex<Option<Left>>,
}

/// Some lists, and the rows that they leave.
struct Left {
    found: Vec<Rules>,
    rows: Vec<u32>,
    bits: Arc<Bits>,
}

impl MixedData {
    /// The rows that some lists leave.
    fn left_by(&self, found: &[Rules]) -> Arc<Bits> {
        let mut last = self.left.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut rows, applied) = match &*last {
            Some(last) if last.found == found => return last.bits.clone(),
            Some(last) if found.starts_with(&last.found) => (last.rows.clone(), last.found.len()),
            _ => (self.terms.all_rows(), 0),
        };
        for rule in found[applied..].iter().flat_map(|own| &own.0) {
            let covered = self.terms.covered(rule.terms(), &rows);
            remove(&mut rows, &covered);
        }
        let bits = Arc::new(Bits::new(&self.terms, &rows));
        last.insert(Left { found: found.to_vec(), rows, bits }).bits.clone()
    }
}

impl MixedBuilder {
    /// The defaults of `ant-miner-ma`.
    pub fn rule_by_rule() -> Self {
        let usual = Self::default();
        Self { colony: Colony { ants: 60, iterations: 1500, restarts: 0, ..usual.colony }, whole_lists: false, ..usual }
    }

    fn listing<'a>(&self, terms: &'a Terms) -> Listing<'a> {
        Listing { terms, min_rows: self.rule.covering.min_rows, measure: self.rule.list_quality }
    }

    /// A closure would be compiled with its caller's crate, which the tests do not optimise.
    fn ant(
        &self,
        vectors: Vectors,
        listing: &Listing<'_>,
        sampler: &mut Sampler<'_>,
        random: &mut Stream,
    ) -> Ant<Rules> {
        if self.whole_lists {
            return vectorised!(vectors, self.list(listing, sampler, random));
        }
        match vectorised!(vectors, sampler.rule(0, random)) {
            Some(rule) => Ant { quality: rule.quality, solution: Rules([rule].into()) },
            None => Ant { quality: sampler.quality_of_none(), solution: Rules::default() },
        }
    }

    #[inline(always)]
    fn list(&self, listing: &Listing<'_>, sampler: &mut Sampler<'_>, random: &mut Stream) -> Ant<Rules> {
        let (all, mut rules, mut errors) =
            (listing.terms.flat.rows(), Rules(SmallVec::with_capacity(USUAL_RULES as usize)), 0.0);
        sampler.restart();
        while self.rule.covering.goes_on(sampler.left().iter().sum(), all)
            && let Some(rule) = sampler.rule(rules.0.len(), random)
        {
            errors += listing.errors(&sampler.classes);
            sampler.take(&rule);
            rules.0.push(rule);
        }
        let errors = match self.list_pruner {
            ListPruner::None => errors + listing.errors(sampler.left()),
            ListPruner::TopDown => listing.prune(&mut rules),
        };
        Ant { quality: listing.quality(errors), solution: rules }
    }
}

impl Builder for MixedBuilder {
    type Data = MixedData;
    type Solution = Rules;
    type Model = RuleList;

    fn colony(&self) -> &Colony {
        &self.colony
    }

    fn check(&self) -> Result<(), SettingError> {
        if self.whole_lists { Ok(()) } else { self.rule.check_ranking("quality") }
    }

    fn needs(&self, setting: &str, _: &Size) -> Option<&'static str> {
        match setting {
            "archive_size" | "locality" | "spread" if self.colony.alpha == 0.0 => Some("`alpha` above 0"),
            _ => self.archive.needs(setting).or(self.rule.needs(setting, !self.whole_lists)),
        }
    }

    fn seconds(&self, size: &Size) -> f64 {
        let rule = 2e-7 + 5e-9 * size.attributes as f64 + 1e-10 * size.rows as f64;
        if self.whole_lists { USUAL_RULES * rule } else { rule }
    }

    /// The graph has a vertex for each attribute, a start and an end.
    fn prepare(&self, dataset: &Dataset) -> (MixedData, GraphSize) {
        let terms = Terms::new(dataset, 0, self.rule.covering.min_rows).0;
        let vertices = terms.flat.attributes();
        let domains = (0..vertices).map(|attribute| Domain::new(dataset, &terms.flat, attribute)).collect();
        let vectors = Vectors::from_environment().unwrap_or(Vectors::Plain);
        (MixedData { terms, domains, vectors, left: Mutex::default() }, GraphSize { vertices, decisions: vertices + 2 })
    }

    fn builder<'a>(
        &'a self,
        data: &'a MixedData,
        found: &'a [Rules],
        levels: &'a Levels,
    ) -> impl FnMut(&mut Stream) -> Ant<Rules> {
        let (listing, bits) = (self.listing(&data.terms), data.left_by(found));
        let mut sampler = Sampler::new(&self.rule, self.colony.alpha, &data.terms, &data.domains, bits, levels);
        move |random| self.ant(data.vectors, &listing, &mut sampler, random)
    }

    /// A colony that finds no rule ends the list.
    fn is_whole(&self, found: &[Rules], rows: u32) -> bool {
        let covered: u64 = found.iter().flat_map(|own| &own.0).map(|rule| u64::from(rule.rows)).sum();
        found.last().is_some_and(|last| self.whole_lists || last.0.is_empty())
            || !self.whole_lists && covered + u64::from(self.uncovered) >= rows.into()
    }

    fn is_in_series(&self) -> bool {
        !self.whole_lists
    }

    /// Each of its terms is offered to the archive of its place and attribute, with the quality of the whole.
    fn remember(&self, levels: &mut Levels, Ant { quality, solution: Rules(rules) }: &Ant<Rules>) {
        for (rule, level) in rules.iter().zip(levels).filter(|_| self.colony.alpha > 0.0) {
            for step in &rule.walk {
                let vertex = step.vertex as usize;
                level.archives.resize_with(level.archives.len().max(vertex + 1), Default::default);
                level.archives[vertex].offer(&self.archive, &Ant { quality: *quality, solution: archived(step) });
            }
        }
    }

    fn model(&self, data: &MixedData, found: &[Rules]) -> RuleList {
        let (listing, mut list) =
            (self.listing(&data.terms), Rules(found.iter().flat_map(|own| own.0.clone()).collect()));
        if !self.whole_lists {
            listing.compact(&mut list);
        }
        listing.model(&list.0)
    }
}
