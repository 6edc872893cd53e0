//! A report's tables and figures as files of their own.

use eciton_study::Snapshot;

use crate::figures::{self, Figure};
use crate::grid::Grid;
use crate::report::TABLES;
use crate::{Ranking, Report, Summary, per_pair, tables};

pub enum Content {
    Text(String),
    /// Of a PDF, each as SVG.
    Pages(Vec<String>),
}

pub type Files = Vec<(String, Content)>;

type Draw = fn(&Report<'_>) -> Vec<Figure>;
type Write = fn(&Report<'_>) -> Option<String>;

fn on_each<I: IntoIterator<Item = Figure>>(snapshot: &Snapshot, draw: impl Fn(usize) -> I) -> Vec<Figure> {
    (0..snapshot.plan.datasets.len()).flat_map(draw).collect()
}

const FIGURES: [(&str, Draw); 7] = [
    ("critical-difference", |report| Vec::from_iter(report.tested.as_ref().and_then(figures::critical_difference))),
    ("scores", |report| on_each(report.snapshot, |own| figures::scores(&report.summary, own))),
    ("score-against-size", |report| figures::against_size(&report.summary, &report.costs)),
    ("score-against-setting", |Report { snapshot, summary, .. }| {
        let inner = on_each(snapshot, |own| figures::against_chosen_settings(snapshot, own));
        figures::against_settings(&snapshot.plan, summary).into_iter().chain(inner).collect()
    }),
    ("convergence", |report| on_each(report.snapshot, |own| figures::convergence(report.snapshot, own))),
    ("precision-recall", |report| on_each(report.snapshot, |own| figures::precision_recall(report.snapshot, own))),
    ("predicted-against-actual", |Report { snapshot, computed, .. }| {
        on_each(snapshot, |own| figures::predicted(snapshot, own, &computed.order_on(own)).into_iter().take(1))
    }),
];

const SHEETS: [(&str, Write); 3] = [
    ("vargha-delaney.csv", per_pair::effect_sizes),
    ("corrected-t.csv", per_pair::corrected_t),
    ("settings.csv", |report| report.tables.get("settings").and_then(Grid::to_csv)),
];

fn of_table(name: &str, grid: &Grid) -> [(String, Content); 2] {
    [("tex", grid.to_latex()), ("md", grid.to_markdown())]
        .map(|(ending, text)| (format!("{name}.{ending}"), Content::Text(text)))
}

/// One sheet with all of them, and a PDF with a page for each.
fn of_figures(name: &str, figures: &[Figure]) -> Files {
    let sheet = match figures {
        [] => return Vec::new(),
        [only] => only.to_svg(),
        _ => Figure::sheet(&name.replace('-', " "), figures),
    };
    let pages = Content::Pages(figures.iter().map(Figure::to_svg).collect());
    vec![(format!("{name}.svg"), Content::Text(sheet)), (format!("{name}.pdf"), pages)]
}

/// The tables and the diagram of any comparison, under the names that they have in a study's `tables/`.
pub fn comparison_files(summary: &Summary, ranking: &Ranking) -> Files {
    let tables = [
        ("summary", Some(tables::means(summary))),
        ("pairs", Some(ranking.pairs(|_| true))),
        ("differences", ranking.leads(|_| true)),
    ];
    let tables = tables.into_iter().filter_map(|(name, grid)| Some(of_table(name, &grid?))).flatten();
    tables.chain(of_figures("critical-difference", figures::critical_difference(ranking).as_slice())).collect()
}

impl Report<'_> {
    /// The names of all files of text that `tables/` may hold.
    pub fn file_names() -> impl Iterator<Item = String> {
        let tables = TABLES.into_iter().flat_map(|(name, _)| ["tex", "md"].map(|ending| format!("{name}.{ending}")));
        tables.chain(FIGURES.map(|(name, _)| format!("{name}.svg"))).chain(SHEETS.map(|(name, _)| name.into()))
    }

    /// The files of `tables/`.
    pub fn files(&self) -> Files {
        let tables = self.tables.iter().flat_map(|(name, grid)| of_table(name, grid));
        let figures = FIGURES.into_iter().flat_map(|(name, draw)| of_figures(name, &draw(self)));
        let sheets = SHEETS.into_iter().filter_map(|(name, write)| Some((name.into(), Content::Text(write(self)?))));
        tables.chain(figures).chain(sheets).collect()
    }
}
