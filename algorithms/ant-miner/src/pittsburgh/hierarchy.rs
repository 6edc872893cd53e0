//! hmAnt-MinerPB: each ant builds a whole list for a hierarchy of classes, which is judged by its AU(PRC).

use eciton_colony::formula::Formula;
use eciton_colony::{Ant, Stream};
use eciton_data::{Dataset, Size};
use eciton_learn::description::Coverage;
use eciton_learn::{ListRule, RuleList, Term};
use eciton_stats::hierarchical::{Cells, pooled_area, pooled_f};
use eciton_trees::{
    ClassTarget, Counts, Criterion, Cut, Impurity, Splitter, Statistic, level_weight_needs, sweep_seconds,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::construction::{Scout, Walker};
use super::graph::{Terms, remove};
use super::settings::Covering;
use super::solution::{Draft, Levels, Rules};
use crate::max_min::{Builder, Colony, GraphSize};
use crate::quality::{Measures, OfRule};

/// For estimates only: the usual number of an ant's rules.
const USUAL_RULES: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ListQuality {
    Auprc,
    FMeasure,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct HierarchyBuilder {
    #[serde(flatten)]
    pub colony: Colony,
    #[serde(flatten)]
    pub covering: Covering,
    /// A quality of your own to prune a rule by, in place of `variance_gain`.
    pub quality_formula: Option<Formula<OfRule>>,
    /// A heuristic of your own, from the rule that has only that term, such as `variance_gain`.
    pub heuristic_formula: Option<Formula<OfRule>>,
    /// What an ant's list is judged by, on the training rows: the metric `auprc`, or `hierarchical_f`.
    pub list_quality: ListQuality,
    /// In a hierarchy, the weight of a class is this times the mean weight of its parents.
    #[schemars(range(min = 0.01, max = 1))]
    pub level_weight: f64,
}

impl Default for HierarchyBuilder {
    fn default() -> Self {
        let (colony, covering, quality_formula, heuristic_formula) = Default::default();
        Self {
            colony,
            covering,
            quality_formula,
            heuristic_formula,
            list_quality: ListQuality::Auprc,
            level_weight: 0.75,
        }
    }
}

pub struct HierarchyData {
    terms: Terms,
    target: ClassTarget,
    all: Counts,
    /// Whether each class counts in a list's quality. The roots of the Gene Ontology do not.
    is_scored: Vec<bool>,
}

struct VarianceScout<'a> {
    data: &'a HierarchyData,
    splitter: Splitter<'a, Counts>,
    left: Counts,
    /// Of the last rows that were cut, if those were not all that are left.
    cut: Counts,
}

impl Scout for VarianceScout<'_> {
    fn are_mixed(&self, rows: &[u32]) -> bool {
        let labels = |row: u32| self.data.target.labels.of(row as usize);
        rows.iter().any(|&row| labels(row) != labels(rows[0]))
    }

    /// As in MYRA, every nominal value has the highest merit.
    fn survey(&mut self, _: &[u32], _: bool, _: &mut [bool], _: Option<&mut [f64]>) {}

    /// The side with the lower variance. Its merit is the share by which that is below the variance of all the rows.
    fn cut(&mut self, attribute: u32, rows: &[u32]) -> Option<(Term, f64)> {
        // Each term of a rule drops a row, so the number of rows tells its prefixes apart.
        if ![self.left.rows, self.cut.rows].contains(&(rows.len() as u32)) {
            self.cut = self.splitter.sum(rows, Some(&self.left));
        }
        let counts = if rows.len() as u32 == self.left.rows { &self.left } else { &self.cut };
        let Cut { code, left, right, .. } = self.splitter.cut(attribute as usize, rows, counts)?;
        let is_low = (left.per_row(), right.weight) <= (right.per_row(), left.weight);
        let (term, side) =
            if is_low { (Term::up_to(attribute, code), left) } else { (Term::above(attribute, code), right) };
        Some((term, (1.0 - side.per_row() / counts.spread(&self.data.target).per_row()).max(0.0)))
    }

    fn by_formula(&mut self, formula: &Formula<OfRule>, terms: usize, rows: &[u32]) -> f64 {
        let measures = Measures::new(&self.data.target.criterion, &self.left, 1.0);
        measures.of_rule(formula, terms as u32, &self.splitter.sum(rows, Some(&self.left)), false)
    }
}

impl HierarchyBuilder {
    /// Builds a rule, keeps its best prefix, and takes its rows away. Returns it with their counts.
    fn rule(
        &self,
        walker: &mut Walker<'_, VarianceScout<'_>>,
        levels: &Levels,
        place: usize,
    ) -> Option<(Draft, Counts)> {
        let mut walk = walker.walk(levels.get(place).map(|level| &level.terms))?;
        let VarianceScout { data, splitter, left, cut, .. } = &mut walker.scout;
        let (measures, mut prefixes) = (Measures::new(&data.target.criterion, left, 1.0), Vec::<Counts>::new());
        for rows in &walker.prefixes[1..=walk.len()] {
            prefixes.push(splitter.sum(rows, Some(prefixes.last().unwrap_or(left))));
        }
        let quality = |length: u32, counts: &Counts| match &self.quality_formula {
            Some(formula) => measures.of_rule(formula, length, counts, false),
            None => measures.variance_gain(counts),
        };
        let judged = (1..).zip(prefixes).map(|(length, counts)| (quality(length, &counts), length as usize, counts));
        let (quality, length, counts) = judged.max_by(|one, other| one.0.total_cmp(&other.0))?;
        walk.truncate(length);
        (*left, *cut) = (left.without(&counts), Counts::default());
        let rows = std::mem::take(&mut walker.prefixes[length]);
        walker.remove(&rows);
        Some((Draft { walk, rows: counts.rows, quality, ..Draft::default() }, counts))
    }

    fn build(&self, data: &HierarchyData, levels: &Levels, random: &mut Stream) -> Ant<Rules> {
        let (HierarchyData { terms, target, all, is_scored }, min_rows) = (data, self.covering.min_rows);
        let splitter = Splitter::new(&terms.flat.columns, target, min_rows);
        let scout = VarianceScout { data, splitter, left: all.clone(), cut: Counts::default() };
        let mut walker = Walker::new(terms, &self.colony, min_rows, self.heuristic_formula.as_ref(), scout, random);
        let (mut rules, mut cells) = (Rules::default(), Vec::new());
        let mut add = |Counts { rows, classes }: &Counts| {
            let scored = classes.iter().filter(|own| is_scored[own.0 as usize]);
            cells.extend(scored.map(|&(_, positives)| Cells { positives, all: *rows }));
        };
        while self.covering.goes_on(walker.scout.left.rows, all.rows)
            && let Some((rule, counts)) = self.rule(&mut walker, levels, rules.0.len())
        {
            add(&counts);
            rules.0.push(rule);
        }
        add(&walker.scout.left);
        let quality = match self.list_quality {
            ListQuality::Auprc => pooled_area(&cells),
            ListQuality::FMeasure => pooled_f(&cells),
        };
        Ant { quality, solution: rules }
    }
}

impl Builder for HierarchyBuilder {
    type Data = HierarchyData;
    type Solution = Rules;
    type Model = RuleList;

    fn colony(&self) -> &Colony {
        &self.colony
    }

    fn needs(&self, setting: &str, size: &Size) -> Option<&'static str> {
        level_weight_needs(size).filter(|_| setting == "level_weight")
    }

    fn seconds(&self, size: &Size) -> f64 {
        USUAL_RULES * size.attributes as f64 * sweep_seconds(size, size.rows / 2)
    }

    fn prepare(&self, dataset: &Dataset) -> (HierarchyData, GraphSize) {
        let ((terms, graph), classes) = (Terms::new(dataset, 0, self.covering.min_rows), dataset.schema.classes());
        let criterion = Criterion::new(Impurity::Variance, dataset, self.level_weight);
        let (target, all) = (
            ClassTarget::new(dataset.labels().clone(), criterion),
            Counts::from_dense(dataset.rows(), terms.sizes.clone()),
        );
        let is_scored = (0..classes.names.len()).map(|class| !classes.is_go_root(class)).collect();
        (HierarchyData { terms, target, all, is_scored }, graph)
    }

    fn builder<'a>(
        &'a self,
        data: &'a HierarchyData,
        _: &'a [Rules],
        levels: &'a Levels,
    ) -> impl FnMut(&mut Stream) -> Ant<Rules> {
        move |random| self.build(data, levels, random)
    }

    fn model(&self, HierarchyData { terms, target, .. }: &HierarchyData, found: &[Rules]) -> RuleList {
        let coverage = |rows: &[u32]| {
            Coverage::of_classes(rows.len() as u32, target.labels.select(rows).counts(terms.flat.classes))
        };
        let (mut left, default) = (terms.all_rows(), Draft::default());
        let prior = coverage(&left);
        let rules = found[0].0.iter().chain([&default]).map(|rule| {
            let rows = terms.covered(rule.terms(), &left);
            remove(&mut left, &rows);
            ListRule { conditions: terms.conditions(rule), coverage: coverage(&rows) }
        });
        RuleList { rules: rules.collect(), prior, smoothing: 0.0 }
    }
}
