//! Unordered cAnt-MinerPB (Otero and Freitas, 2013): each ant builds a set of rules, class by class.

use eciton_colony::{Ant, Stream};
use eciton_data::{Dataset, Size};
use eciton_learn::SettingError;
use eciton_learn::description::{Conflict, Coverage};
use eciton_stats::most_likely;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::construction::Walker;
use super::graph::Terms;
use super::pruning::Built;
use super::rule_set::{ClassRule, RuleSet};
use super::settings::{Aim, RuleSettings};
use super::solution::{Draft, Levels, Rules};
use crate::discretisation::Cutting;
use crate::max_min::{Builder, Colony, GraphSize};
use crate::quality::{Measure, RuleQuality};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ClassCutting {
    Laplace,
    Mdl,
    C45,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Settlement {
    Confidence,
    Quality,
    Frequency,
    Weighted,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct SetBuilder {
    #[serde(flatten)]
    pub colony: Colony,
    /// How a number is cut for a rule's class: where Laplace's estimate of its share is highest, or by the entropy of
    /// that class against all others.
    pub cuts: ClassCutting,
    #[serde(flatten)]
    pub rule: RuleSettings,
    /// Of the rules that fire, the one with the highest `confidence` or `quality` decides. Or they vote, each with its
    /// rows of each class: as they are (`frequency`), or times its confidence (`weighted`).
    pub conflict: Settlement,
}

impl Default for SetBuilder {
    fn default() -> Self {
        let rule = RuleSettings::new(RuleQuality::Chosen, Measure::Accuracy);
        Self { colony: Colony::default(), cuts: ClassCutting::Laplace, rule, conflict: Settlement::Confidence }
    }
}

/// A set of rules on the training rows.
struct Applied {
    /// For each rule, the rows for which it fires.
    fired: Vec<Vec<u32>>,
    /// For each rule, how many of those have each class. As in MYRA, this leaves out the rows that an earlier rule has
    /// predicted rightly, even for another class.
    counts: Vec<Vec<u32>>,
    /// The class counts of the rows that no rule predicts rightly.
    rest: Vec<u32>,
}

impl Applied {
    fn new(terms: &Terms, rules: &[Draft], fired: Vec<Vec<u32>>) -> Self {
        let (class_of, mut rest) = (&terms.flat.class_of, terms.sizes.clone());
        let mut is_left = vec![true; class_of.len()];
        let count = |(rule, rows): (&Draft, &Vec<u32>)| {
            let mut counts = vec![0; terms.flat.classes];
            for row in rows.iter().map(|&row| row as usize) {
                counts[class_of[row] as usize] += u32::from(is_left[row]);
                is_left[row] &= class_of[row] != rule.class;
            }
            rest[rule.class as usize] -= counts[rule.class as usize];
            counts
        };
        let counts = rules.iter().zip(&fired).map(count).collect();
        Self { fired, counts, rest }
    }

    fn conflict(&self, rules: &[Draft], settlement: Settlement) -> Conflict {
        let each = || rules.iter().zip(&self.counts);
        // Laplace's estimate of the share of its class.
        let confidence = |(rule, counts): (&Draft, &Vec<u32>)| {
            f64::from(counts[rule.class as usize] + 1) / (f64::from(counts.iter().sum::<u32>()) + counts.len() as f64)
        };
        let votes = |counts: &[u32], weight: f64| counts.iter().map(|&rows| weight * f64::from(rows)).collect();
        match settlement {
            Settlement::Confidence => Conflict::Strength(each().map(confidence).collect()),
            Settlement::Quality => Conflict::Strength(rules.iter().map(|rule| rule.quality).collect()),
            Settlement::Frequency => Conflict::Votes(each().map(|own| votes(own.1, 1.0)).collect()),
            Settlement::Weighted => Conflict::Votes(each().map(|own| votes(own.1, confidence(own))).collect()),
        }
    }

    /// The class that each row gets.
    fn predictions(&self, terms: &Terms, rules: &[Draft], conflict: &Conflict, default: u32) -> Vec<u32> {
        let (rows, classes) = (terms.flat.class_of.len(), terms.flat.classes);
        match conflict {
            Conflict::Order => unreachable!("a set has no order"),
            Conflict::Strength(of) => {
                // The weakest rule is written first, and the stronger ones over it.
                let (mut order, mut predicted) = (Vec::from_iter((0..rules.len()).rev()), vec![default; rows]);
                order.sort_by(|&a, &b| (of[a] + 0.0).total_cmp(&(of[b] + 0.0)));
                for rule in order {
                    self.fired[rule].iter().for_each(|&row| predicted[row as usize] = rules[rule].class);
                }
                predicted
            }
            Conflict::Votes(of) => {
                let mut sums = vec![0.0; rows * classes];
                let fired = of.iter().zip(&self.fired);
                for (votes, row) in fired.flat_map(|(votes, rows)| rows.iter().map(move |&row| (votes, row))) {
                    sums[row as usize * classes..].iter_mut().zip(votes).for_each(|(sum, vote)| *sum += vote);
                }
                let class = |sums: &[f64]| Some(most_likely(sums)).filter(|&class| sums[class] > 0.0);
                sums.chunks_exact(classes).map(|sums| class(sums).map_or(default, |class| class as u32)).collect()
            }
        }
    }
}

impl SetBuilder {
    fn build(&self, terms: &Terms, levels: &Levels, random: &mut Stream) -> Ant<Rules> {
        let cutting = match self.cuts {
            ClassCutting::Laplace => None,
            ClassCutting::Mdl => Some(Cutting::Mdl),
            ClassCutting::C45 => Some(Cutting::C45),
        };
        let (mut rules, mut fired) = (Vec::new(), Vec::new());
        for (class, &size) in (0..).zip(&terms.sizes) {
            // A rule takes away only its rows of this class. The next class starts from all rows again.
            let (mut walker, mut taken) = (
                Walker::for_classes(terms, (&self.rule, &self.colony), (Aim::Class(class), cutting), random),
                Vec::new(),
            );
            while self.rule.covering.goes_on(walker.scout.classes[class as usize], size)
                && let Some(Built { rule, mut rows, .. }) = walker.rule(levels.get(rules.len()))
            {
                let hits =
                    Vec::from_iter(rows.iter().copied().filter(|&row| terms.flat.class_of[row as usize] == class));
                walker.take(&hits);
                rows.extend(terms.covered(rule.terms(), &taken));
                taken.extend(hits);
                fired.push(rows);
                rules.push(rule);
            }
        }
        let errors = self.errors(terms, &rules, &Applied::new(terms, &rules, fired), most_likely(&terms.sizes) as u32);
        Ant { quality: 1.0 - errors / f64::from(terms.flat.rows()), solution: Rules(rules.into()) }
    }

    fn errors(&self, terms: &Terms, rules: &[Draft], applied: &Applied, default: u32) -> f64 {
        if self.rule.list_quality == Measure::Accuracy {
            let predicted = applied.predictions(terms, rules, &applied.conflict(rules, self.conflict), default);
            return terms.flat.mistakes(predicted);
        }
        let each = rules.iter().map(|rule| rule.class).zip(&applied.counts).chain([(default, &applied.rest)]);
        each.map(|(class, counts)| Measure::Pessimistic.errors(counts, class as usize)).sum()
    }
}

impl Builder for SetBuilder {
    type Data = Terms;
    type Solution = Rules;
    type Model = RuleSet;

    fn colony(&self) -> &Colony {
        &self.colony
    }

    fn check(&self) -> Result<(), SettingError> {
        if self.conflict == Settlement::Quality { self.rule.check_ranking("conflict") } else { Ok(()) }
    }

    fn needs(&self, setting: &str, _: &Size) -> Option<&'static str> {
        self.rule.needs(setting, self.conflict == Settlement::Quality)
    }

    fn seconds(&self, size: &Size) -> f64 {
        2e-6 + 5e-10 * (size.rows as f64).powi(2) + 5e-8 * size.rows as f64 * size.attributes as f64
    }

    fn prepare(&self, dataset: &Dataset) -> (Terms, GraphSize) {
        Terms::new(dataset, 0, self.rule.covering.min_rows)
    }

    fn builder<'a>(
        &'a self,
        terms: &'a Terms,
        _: &'a [Rules],
        levels: &'a Levels,
    ) -> impl FnMut(&mut Stream) -> Ant<Rules> {
        move |random| self.build(terms, levels, random)
    }

    fn model(&self, terms: &Terms, found: &[Rules]) -> RuleSet {
        let Rules(best) = &found[0];
        let (all, coverage) =
            (terms.all_rows(), |rows: &[u32]| Coverage::of_classes(rows.len() as u32, terms.classes(rows)));
        let applied = Applied::new(terms, best, best.iter().map(|rule| terms.covered(rule.terms(), &all)).collect());
        let rule = |(rule, rows): (&Draft, &Vec<u32>)| ClassRule {
            conditions: terms.conditions(rule),
            class: rule.class as usize,
            coverage: coverage(rows),
        };
        let mut is_covered = vec![false; all.len()];
        applied.fired.iter().flatten().for_each(|&row| is_covered[row as usize] = true);
        RuleSet {
            rules: best.iter().zip(&applied.fired).map(rule).collect(),
            conflict: applied.conflict(best, self.conflict),
            all: coverage(&all),
            uncovered: coverage(&Vec::from_iter(all.iter().copied().filter(|&row| !is_covered[row as usize]))),
        }
    }
}
