//! The report: one HTML file that needs no network, and its tables and figures as files of their own.

use eciton_colony::Invalid;
use eciton_data::Target;
use eciton_learn::settings::value;
use eciton_learn::{ModelFile, Registry, VERSION};
use eciton_study::{PlannedAlgorithm, Snapshot};
use minijinja::{Environment, context};
use serde::Serialize;

use crate::csv_files::Sheet;
use crate::grid::Grid;
use crate::models::Drawing;
use crate::{Ranking, Summary, figures, models, notes, tables, terminal};

/// Samples are for a look; whole models are for `eciton show`.
const SAMPLES: usize = 12;
const SAMPLE_LINES: usize = 60;
const SAMPLE_DRAWING_BYTES: usize = 200_000;
/// With more algorithms than this, tables of every pair are too large to read.
const PAIRED: usize = 40;

/// What a coordinator adds to the page while it runs.
#[derive(Serialize)]
pub struct Live<S: Serialize> {
    /// As the `Status` call gives it.
    pub status: S,
    pub progress: String,
}

#[derive(Serialize)]
struct Sample<'a> {
    algorithm: &'a str,
    text: String,
    drawing: Option<String>,
}

pub struct Report<'a> {
    snapshot: &'a Snapshot,
    /// To read the sample models.
    registry: &'a Registry,
    pub summary: Summary,
    /// Without the published columns, of which no runs are known.
    computed: Summary,
    sizes: Summary,
    notes: Vec<String>,
    grids: Vec<Grid>,
    figures: [(&'static str, Option<String>); 5],
}

impl<'a> Report<'a> {
    pub fn new(snapshot: &'a Snapshot, registry: &'a Registry) -> Self {
        let computed = Summary::of_runs(snapshot);
        let summary = computed.with_published(&snapshot.plan);
        let size = |_, algorithm: usize| snapshot.plan.algorithms[algorithm].size().cloned();
        let sizes = Summary::of(snapshot, "model size".into(), size);
        let ranking = summary.ranking().filter(Ranking::is_testable);
        let mut means = tables::means("summary", &summary);
        let notes = notes::all(snapshot, &computed);
        means.caption.extend(notes.iter().map(|note| format!(" {note}")));
        let mut grids = vec![means, tables::metrics(snapshot, &computed.algorithms), tables::datasets(snapshot)];
        grids.extend(
            sizes.stats.iter().flatten().any(|stat| stat.mean().is_some()).then(|| tables::means("sizes", &sizes)),
        );
        grids.extend([tables::choices(snapshot), tables::programs(snapshot)].into_iter().flatten());
        if summary.algorithms.len() <= PAIRED {
            grids.extend(ranking.as_ref().map(tables::pairs));
            grids.extend(
                [tables::effects("effect-score", &computed), tables::effects("effect-size", &sizes)]
                    .into_iter()
                    .flatten(),
            );
        }
        let figures = [
            ("critical-difference", ranking.as_ref().map(figures::critical_difference)),
            ("score-against-size", figures::size(snapshot, &computed, &sizes)),
            ("convergence", figures::convergence(snapshot)),
            ("precision-recall", figures::precision_recall(snapshot)),
            ("predicted-against-actual", figures::predicted(snapshot, &computed)),
        ];
        Self { snapshot, registry, summary, computed, sizes, notes, grids, figures }
    }

    /// The table of means with its tests; what was tuned, and run outside; and for hierarchical data, as in its literature, the effect
    /// sizes.
    pub fn to_text(&self) -> String {
        let is_hierarchical =
            self.snapshot.plan.datasets.iter().any(|dataset| dataset.size.target == Target::Hierarchy);
        let is_shown = |grid: &&Grid| {
            ["choices", "programs"].contains(&grid.name) || is_hierarchical && grid.name.starts_with("effect")
        };
        let notes = String::from_iter(self.notes.iter().map(|note| format!("\n{note}\n")));
        terminal::summary(&self.summary)
            + &notes
            + &self.grids.iter().filter(is_shown).map(|grid| format!("\n{}", grid.to_text())).collect::<String>()
    }

    /// The files of `tables/`, with `None` for one that this study does not have.
    pub fn files(&self) -> Vec<(String, Option<String>)> {
        let mut files = vec![("vargha-delaney.csv".to_owned(), self.effect_sizes().ok())];
        for name in
            ["summary", "metrics", "datasets", "sizes", "choices", "programs", "pairs", "effect-score", "effect-size"]
        {
            files.extend(Grid::files(name, self.grids.iter().find(|grid| grid.name == name)));
        }
        files.extend(self.figures.iter().map(|(name, figure)| (format!("{name}.svg"), figure.clone())));
        files
    }

    fn effect_sizes(&self) -> std::io::Result<String> {
        let (mut bytes, algorithms) = (Vec::new(), &self.computed.algorithms);
        let mut sheet = Sheet::new(&mut bytes, ["dataset", "measure", "a", "b", "A"])?;
        let pairs = || {
            (0..algorithms.len())
                .flat_map(|a| (a + 1..algorithms.len()).map(move |b| (a, b)))
                .filter(|_| algorithms.len() <= PAIRED)
        };
        for summary in [&self.computed, &self.sizes] {
            for ((dataset, stats), (a, b)) in
                summary.datasets.iter().zip(&summary.stats).flat_map(|row| pairs().map(move |pair| (row, pair)))
            {
                tables::effect(stats, a, b).map_or(Ok(()), |effect| {
                    sheet.row([dataset, &summary.metric, &algorithms[a], &algorithms[b]], [effect])
                })?;
            }
        }
        sheet.finish()?;
        String::from_utf8(bytes).map_err(std::io::Error::other)
    }

    /// A model that this program cannot read or describe is replaced by the reason.
    fn sample(&self, algorithm: usize, file: &[u8]) -> Sample<'a> {
        let model = ModelFile::from_bytes(file, self.registry).map_err(|error| Invalid(error.to_string()));
        let text = model.clone().and_then(|model| models::describe(&model));
        let text = text.unwrap_or_else(|cause| format!("Not shown: {cause}."));
        let cut = text.lines().nth(SAMPLE_LINES).map(|_| "...");
        let drawing = model.and_then(|model| Drawing::new(&model, 0)).ok().filter(Drawing::adds_to_text);
        Sample {
            algorithm: &self.snapshot.plan.algorithms[algorithm].name,
            text: text.lines().take(SAMPLE_LINES).chain(cut).collect::<Vec<_>>().join("\n"),
            drawing: drawing.map(|drawing| drawing.to_svg()).filter(|svg| svg.len() <= SAMPLE_DRAWING_BYTES),
        }
    }

    /// The page. A coordinator that runs no study, as for `train`, has only its `live` part.
    pub fn html<S: Serialize>(report: Option<&Self>, live: Option<Live<S>>) -> Result<String, minijinja::Error> {
        let mut templates = Environment::new();
        // Its name turns escaping on. Only our own SVG, which escapes its text itself, is marked safe.
        templates.add_template("page.html", include_str!("page.html"))?;
        templates
            .get_template("page.html")?
            .render(context! { live, version => VERSION, study => report.map(Self::context) })
    }

    fn context(&self) -> minijinja::Value {
        let (snapshot, plan) = (self.snapshot, &self.snapshot.plan);
        let settings = |planned: &PlannedAlgorithm| {
            let settings = planned.settings().iter().map(|(name, value)| format!("{name} = {}", value::to_toml(value)));
            let PlannedAlgorithm { name, spec, tune, .. } = planned;
            let settings = settings.chain(tune.iter().map(|tune| tune.to_toml().trim().replace('\n', ", ")));
            context! { name, kind => spec.kind, numerics => spec.numerics, settings => Vec::from_iter(settings).join(", ") }
        };
        context! {
            plan,
            runs => snapshot.runs.len(),
            finished => snapshot.finished(),
            cpu => Some(snapshot.cpu_seconds()).filter(|&seconds| seconds > 0.0).map(terminal::duration),
            numerics => snapshot.numerics,
            computed_by => snapshot.computed_by,
            failures => snapshot.failures().collect::<Vec<_>>(),
            grids => minijinja::Value::from_iter(self.grids.iter().map(|grid| (grid.name, minijinja::Value::from_serialize(grid)))),
            figures => minijinja::Value::from_iter(self.figures.clone()),
            samples => snapshot.samples.iter().take(SAMPLES).map(|(&algorithm, file)| self.sample(algorithm, file)).collect::<Vec<_>>(),
            algorithms => plan.algorithms.iter().map(settings).collect::<Vec<_>>(),
        }
    }
}
