//! A study's report: its tables, and those and its figures as files of their own.

use std::collections::BTreeMap;

use eciton_data::Target;
use eciton_study::Snapshot;
use itertools::Itertools;

use crate::costs::Costs;
use crate::csv_files::Sheet;
use crate::figures::{self, Figure};
use crate::grid::Grid;
use crate::{Summary, notes, searches, tables, terminal};

/// With more algorithms than this, tables of every pair are too large to read.
const PAIRED: usize = 40;

const EFFECTS: &str = "vargha-delaney.csv";

type Tabulate = fn(&Report<'_>) -> Option<Grid>;
type Draw = fn(&Report<'_>) -> Option<String>;

/// By the names of their files, which are also those that the page's templates use.
const TABLES: [(&str, Tabulate); 10] = [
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
    ("pairs", |report| Some(tables::pairs(&report.if_paired()?.summary.tested()?))),
    ("effect-score", |report| tables::effects(&report.if_paired()?.computed)),
    ("effect-size", |report| tables::effects(&report.if_paired()?.costs.sizes).filter(|_| report.costs.has_one_unit())),
];

const FIGURES: [(&str, Draw); 5] = [
    ("critical-difference.svg", |report| Some(figures::critical_difference(&report.summary.tested()?).to_svg())),
    ("score-against-size.svg", |report| Some(figures::against_size(&report.computed, &report.costs)?.to_svg())),
    ("convergence.svg", |Report { snapshot, computed, .. }| {
        let each = (0..computed.algorithms.len()).filter_map(|own| figures::convergence(snapshot, own));
        Figure::sheet("Convergence", each)
    }),
    ("precision-recall.svg", |Report { snapshot, computed, .. }| {
        let each = (0..computed.datasets.len()).filter_map(|own| figures::precision_recall(snapshot, own));
        Figure::sheet("Pooled precision-recall curves", each)
    }),
    ("predicted-against-actual.svg", |Report { snapshot, computed, .. }| {
        let of_best = |dataset| figures::predicted(snapshot, dataset, computed.order_on(dataset)[0]);
        Figure::sheet("Predicted against actual", (0..computed.datasets.len()).filter_map(of_best))
    }),
];

pub struct Report<'a> {
    pub(crate) snapshot: &'a Snapshot,
    pub summary: Summary,
    /// Without the published columns, of which no runs are known.
    pub(crate) computed: Summary,
    pub(crate) costs: Costs,
    pub(crate) notes: Vec<String>,
    /// Why the scores may be too good, in sentences that go with the verdict.
    pub(crate) warning: Option<String>,
    pub(crate) notices: Vec<&'a str>,
    /// Those of [`TABLES`] that this study has.
    pub(crate) tables: BTreeMap<&'static str, Grid>,
}

impl<'a> Report<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        let computed = Summary::of_runs(snapshot);
        let summary = computed.with_published(&snapshot.plan);
        let (costs, notes) = (Costs::new(snapshot), notes::all(snapshot, &computed));
        let (warning, notices) = notes::notices(&snapshot.plan);
        let mut report = Self { snapshot, summary, computed, costs, notes, warning, notices, tables: BTreeMap::new() };
        report.tables = TABLES.into_iter().filter_map(|(name, tabulate)| Some((name, tabulate(&report)?))).collect();
        report
    }

    /// `None` if the algorithms are too many for tables of every pair.
    fn if_paired(&self) -> Option<&Self> {
        (self.summary.algorithms.len() <= PAIRED).then_some(self)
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
        [terminal::summary(&self.summary)].into_iter().chain(notes).chain(tables).join("\n")
    }

    /// The names of all files that `tables/` may hold.
    pub fn file_names() -> impl Iterator<Item = String> {
        let tables = TABLES.into_iter().flat_map(|(name, _)| Grid::files(name, None)).map(|(name, _)| name);
        tables.chain(FIGURES.map(|(name, _)| name.into())).chain([EFFECTS.into()])
    }

    /// The files of `tables/`, with `None` for one that this study does not have.
    pub fn files(&self) -> Vec<(String, Option<String>)> {
        let tables = TABLES.into_iter().flat_map(|(name, _)| Grid::files(name, self.tables.get(name)));
        let figures = FIGURES.map(|(name, draw)| (name.into(), draw(self)));
        tables.chain(figures).chain([(EFFECTS.into(), self.effect_sizes().ok())]).collect()
    }

    fn effect_sizes(&self) -> std::io::Result<String> {
        let (mut bytes, algorithms) = (Vec::new(), &self.computed.algorithms);
        let mut sheet = Sheet::new(&mut bytes, ["dataset", "measure", "a", "b", "A"])?;
        let paired = if algorithms.len() <= PAIRED { algorithms.len() } else { 0 };
        for (summary, units) in [(&self.computed, None), (&self.costs.sizes, Some(&self.costs.units))] {
            let pairs = (0..paired).array_combinations().filter(|&[a, b]| units.is_none_or(|own| own[a] == own[b]));
            for (dataset, [a, b]) in (0..summary.stats.len()).cartesian_product(pairs) {
                let names = [&summary.datasets[dataset], &summary.metric, &algorithms[a], &algorithms[b]];
                tables::effect(&summary.stats[dataset], a, b).map_or(Ok(()), |effect| sheet.row(names, [effect]))?;
            }
        }
        sheet.finish()?;
        String::from_utf8(bytes).map_err(std::io::Error::other)
    }
}
