//! A study's report: its tables, and those and its figures as files of their own.

use eciton_data::Target;
use eciton_study::Snapshot;

use crate::costs::Costs;
use crate::csv_files::Sheet;
use crate::figures::{self, Figure};
use crate::grid::Grid;
use crate::notes::Notices;
use crate::{Ranking, Summary, notes, tables, terminal};

/// With more algorithms than this, tables of every pair are too large to read.
const PAIRED: usize = 40;

const EFFECTS: &str = "vargha-delaney.csv";
const TABLES: [&str; 9] =
    ["summary", "metrics", "datasets", "sizes", "choices", "programs", "pairs", "effect-score", "effect-size"];

type Draw = fn(&Report<'_>) -> Option<String>;

const FIGURES: [(&str, Draw); 5] = [
    ("critical-difference.svg", |report| {
        Some(figures::critical_difference(&report.summary.ranking().filter(Ranking::is_testable)?).to_svg())
    }),
    ("score-against-size.svg", |report| Some(figures::against_size(&report.computed, &report.costs)?.to_svg())),
    ("convergence.svg", |Report { snapshot, computed, .. }| {
        Figure::sheet(
            "Convergence",
            (0..computed.algorithms.len()).filter_map(|own| figures::convergence(snapshot, own)),
        )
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
    pub(crate) notices: Notices<'a>,
    grids: Vec<Grid>,
}

impl<'a> Report<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        let computed = Summary::of_runs(snapshot);
        let summary = computed.with_published(&snapshot.plan);
        let costs = Costs::new(snapshot);
        let sizes = &costs.sizes;
        let ranking = summary.ranking().filter(Ranking::is_testable);
        let mut means = tables::means("summary", &summary);
        let notes = notes::all(snapshot, &computed);
        let notices = Notices::of(&snapshot.plan);
        means.caption.extend(notices.warning.iter().chain(&notes).map(|note| format!(" {note}")));
        let mut grids = vec![means, tables::metrics(snapshot, &computed.algorithms), tables::datasets(snapshot)];
        grids.extend(sizes.has_values().then(|| tables::sizes(&costs)));
        grids.extend([tables::choices(snapshot), tables::programs(snapshot)].into_iter().flatten());
        if summary.algorithms.len() <= PAIRED {
            grids.extend(ranking.as_ref().map(tables::pairs));
            grids.extend(tables::effects("effect-score", &computed));
            grids.extend(tables::effects("effect-size", sizes).filter(|_| costs.has_one_unit()));
        }
        Self { snapshot, summary, computed, costs, notes, notices, grids }
    }

    pub(crate) fn grid(&self, name: &str) -> Option<&Grid> {
        self.grids.iter().find(|grid| grid.name == name)
    }

    /// The table of means with its tests; what was tuned, and run outside; and for hierarchical data, as in its literature, the effect
    /// sizes.
    pub fn to_text(&self) -> String {
        let is_hierarchical =
            self.snapshot.plan.datasets.iter().any(|dataset| dataset.size.target == Target::Hierarchy);
        let is_shown = |grid: &&Grid| {
            ["choices", "programs"].contains(&grid.name) || is_hierarchical && grid.name.starts_with("effect")
        };
        let notes = self.notices.warning.iter().chain(&self.notes);
        let notes = String::from_iter(notes.map(|note| format!("\n{}\n", note.replace(char::is_control, " "))));
        terminal::summary(&self.summary)
            + &notes
            + &self.grids.iter().filter(is_shown).map(|grid| format!("\n{}", grid.to_text())).collect::<String>()
    }

    /// The names of all files that `tables/` may hold.
    pub fn file_names() -> impl Iterator<Item = String> {
        let tables = TABLES.into_iter().flat_map(|name| Grid::files(name, None)).map(|(name, _)| name);
        tables.chain(FIGURES.map(|(name, _)| name.into())).chain([EFFECTS.into()])
    }

    /// The files of `tables/`, with `None` for one that this study does not have.
    pub fn files(&self) -> Vec<(String, Option<String>)> {
        let tables = TABLES.into_iter().flat_map(|name| Grid::files(name, self.grid(name)));
        let figures = FIGURES.map(|(name, draw)| (name.into(), draw(self)));
        tables.chain(figures).chain([(EFFECTS.into(), self.effect_sizes().ok())]).collect()
    }

    fn effect_sizes(&self) -> std::io::Result<String> {
        let (mut bytes, algorithms) = (Vec::new(), &self.computed.algorithms);
        let mut sheet = Sheet::new(&mut bytes, ["dataset", "measure", "a", "b", "A"])?;
        let pairs = || {
            (0..algorithms.len())
                .flat_map(|a| (a + 1..algorithms.len()).map(move |b| (a, b)))
                .filter(|_| algorithms.len() <= PAIRED)
        };
        for (summary, units) in [(&self.computed, None), (&self.costs.sizes, Some(&self.costs.units))] {
            let pairs = || pairs().filter(|&(a, b)| units.is_none_or(|units| units[a] == units[b]));
            for (dataset, (a, b)) in (0..summary.stats.len()).flat_map(|own| pairs().map(move |pair| (own, pair))) {
                let names = [&summary.datasets[dataset], &summary.metric, &algorithms[a], &algorithms[b]];
                tables::effect(&summary.stats[dataset], a, b).map_or(Ok(()), |effect| sheet.row(names, [effect]))?;
            }
        }
        sheet.finish()?;
        String::from_utf8(bytes).map_err(std::io::Error::other)
    }
}
