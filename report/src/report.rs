//! A study's report: its tests and its tables.

use std::collections::BTreeMap;

use eciton_data::Target;
use eciton_study::Snapshot;
use itertools::Itertools;

use crate::costs::Costs;

use crate::grid::Grid;
use crate::ranking::PAIRS;
use crate::{Ranking, Summary, notes, searches, settings, tables, terminal};

type Tabulate = fn(&Report<'_>) -> Option<Grid>;

/// By the names of their files, which are also those that the page's templates use.
pub(crate) const TABLES: [(&str, Tabulate); 12] = [
    ("summary", |report| {
        let mut means = tables::means(&report.summary);
        means.caption.extend(report.warning.iter().chain(&report.notes).map(|note| format!(" {note}")));
        Some(means)
    }),
    ("metrics", |report| Some(tables::metrics(report.snapshot, &report.computed.algorithms))),
    ("datasets", |report| Some(tables::datasets(report.snapshot))),
    ("sizes", |report| report.costs.sizes.has_values().then(|| tables::sizes(&report.costs))),
    ("choices", |report| tables::choices(report.snapshot)),
    ("searches", |report| searches::table(report.snapshot)),
    ("programs", |report| tables::programs(report.snapshot)),
    ("settings", |report| settings::table(&report.snapshot.plan, &report.summary)),
    ("pairs", |report| Some(report.tested.as_ref().filter(|own| own.comparison.pairs.len() <= PAIRS)?.pairs(|_| true))),
    ("differences", |report| report.tested.as_ref()?.leads(|_| true)),
    ("effect-score", |report| tables::effects(&report.if_paired()?.computed)),
    ("effect-size", |report| tables::effects(&report.if_paired()?.costs.sizes).filter(|_| report.costs.has_one_unit())),
];

pub struct Report<'a> {
    pub(crate) snapshot: &'a Snapshot,
    pub summary: Summary,
    /// Without the published columns, of which no runs are known.
    pub(crate) computed: Summary,
    pub(crate) tested: Option<Ranking>,
    /// The tests over each dataset's own folds.
    pub(crate) by_dataset: BTreeMap<usize, Ranking>,
    pub(crate) costs: Costs,
    pub(crate) notes: Vec<String>,
    /// Why the scores may be too good, in sentences that go with the verdict.
    pub(crate) warning: Option<String>,
    pub(crate) notices: Vec<&'a str>,
    /// Those of [`TABLES`] that this study has.
    pub(crate) tables: BTreeMap<&'static str, Grid>,
}

fn is_paired(summary: &Summary) -> bool {
    summary.algorithms.len() * (summary.algorithms.len() - 1) / 2 <= PAIRS
}

impl<'a> Report<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        let computed = Summary::of_runs(snapshot);
        let summary = computed.with_published(&snapshot.plan);
        let (costs, notes) = (Costs::new(snapshot), notes::all(snapshot, &computed));
        let (warning, notices) = notes::notices(&snapshot.plan);
        let has_few_pairs = is_paired(&computed) || summary.testing.control.is_some();
        let datasets = summary.folds.keys().filter(|_| has_few_pairs);
        let (tested, by_dataset) =
            (summary.tested(), datasets.filter_map(|&own| Some((own, summary.tested_on(own)?))).collect());
        let mut report = Self {
            snapshot,
            summary,
            computed,
            tested,
            by_dataset,
            costs,
            notes,
            warning,
            notices,
            tables: BTreeMap::new(),
        };
        report.tables = TABLES.into_iter().filter_map(|(name, tabulate)| Some((name, tabulate(&report)?))).collect();
        report
    }

    /// `None` if the algorithms are too many for tables of every pair.
    pub(crate) fn if_paired(&self) -> Option<&Self> {
        is_paired(&self.summary).then_some(self)
    }

    /// The table of means with its tests, and what was tuned, searched or run outside. Hierarchical data also gets the effect
    /// sizes, as in its literature.
    pub fn to_text(&self) -> String {
        let is_hierarchical = self.snapshot.plan.datasets.iter().any(|own| own.size.target == Target::Hierarchy);
        let effects = ["effect-score", "effect-size"].into_iter().filter(|_| is_hierarchical);
        let tables =
            ["choices", "searches", "programs"].into_iter().chain(effects).filter_map(|name| self.tables.get(name));
        let notes = self.warning.iter().chain(&self.notes).map(|note| note.replace(char::is_control, " ") + "\n");
        let tables = tables.map(|grid| format!("{}\n{}", grid.caption, grid.columns()));
        [terminal::summary(&self.summary, self.tested.as_ref())].into_iter().chain(notes).chain(tables).join("\n")
    }
}
