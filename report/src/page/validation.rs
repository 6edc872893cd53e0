//! The page of `evaluate --out`.

use eciton_export::describe;
use eciton_runs::ModelFile;
use eciton_runs::validation::{Band, Drift, Effect, Score, Subgroup, Validation};
use itertools::Itertools;
use minijinja::{Value, context};

use super::prose::count;
use crate::figures::validation as figures;
use crate::grid::{Entry, Grid};

/// What a subgroup's table shows, as far as the data has it.
const OF_SUBGROUPS: [&str; 11] = [
    "mean_outcome",
    "mean_prediction",
    "accuracy",
    "roc_auc",
    "precision",
    "recall",
    "log_loss",
    "rmse",
    "mae",
    "auprc",
    "fmax",
];
/// The usual marks of a population stability index: some drift, and a large one.
const DRIFTS: [(f64, &str); 2] = [(0.25, "large"), (0.1, "some")];
/// A longer description of the model is left out.
const MODEL_BYTES: usize = 50_000;

/// To four decimals, or to as many digits as that gives a probability.
fn number(value: f64) -> String {
    match value.abs() {
        size if size >= 1e9 || (size < 1e-3 && size > 1e-12) => format!("{value:.3e}"),
        size => format!("{:.*}", 4 - (size.max(1.0).log10().ceil() as usize).min(4), value + 0.0),
    }
}

fn per_cent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn interval(low: Option<f64>, high: Option<f64>) -> String {
    low.zip(high).map_or("-".into(), |(low, high)| format!("{} to {}", number(low), number(high)))
}

fn entries(cells: impl IntoIterator<Item = String>) -> Vec<Entry> {
    cells.into_iter().map(Entry::from).collect()
}

fn scores(Validation { scores, resamples, .. }: &Validation) -> Grid {
    let caption = format!(
        "Each interval holds the middle 95% of {resamples} resamples of these rows. It shows the luck of the rows, and not that of the training."
    );
    let row =
        |Score { metric, value, low, high }: &Score| entries([metric.clone(), number(*value), interval(*low, *high)]);
    Grid::new(caption, ["score", "value", "95% interval"], 1, scores.iter().map(row))
}

fn bands(bands: &[Band], subject: &str) -> Grid {
    let caption = format!(
        "The rows in tenths by the {subject}, the highest first. Gains are the shares in a band and those above it, and lift is their ratio."
    );
    let row = |(place, band): (usize, &Band)| {
        let &Band { rows, from, predicted, observed, low, high, share_of_rows, share_of_outcomes: gain, .. } = band;
        let counts =
            [(place + 1).to_string(), rows.to_string()].into_iter().chain([from, predicted, observed].map(number));
        let gains = [gain.map(per_cent), gain.map(|gain| format!("{:.2}", gain / share_of_rows))]
            .map(|own| own.unwrap_or("-".into()));
        entries(counts.chain([interval(Some(low), Some(high)), per_cent(share_of_rows)]).chain(gains))
    };
    let header =
        ["band", "rows", "from", "predicted", "observed", "95% interval", "share of rows", "share of outcomes", "lift"];
    Grid::new(caption, header, 1, bands.iter().enumerate().map(row))
}

fn subgroups(all: &[Subgroup]) -> Grid {
    let metrics =
        Vec::from_iter(OF_SUBGROUPS.into_iter().filter(|&name| all.iter().any(|own| own.score.metric == name)));
    let row = |own: &[Subgroup]| {
        let entry = |&name: &&str| {
            own.iter().map(|own| &own.score).find(|score| score.metric == name).map_or("-".into(), |score| Entry {
                note: score.low.map(|_| interval(score.low, score.high)),
                ..number(score.value).into()
            })
        };
        entries([own[0].subgroup.clone(), own[0].rows.to_string()])
            .into_iter()
            .chain(metrics.iter().map(entry))
            .collect()
    };
    let header = [all[0].column.clone(), "rows".into()]
        .into_iter()
        .chain(metrics.iter().map(|name| name.replace("mean_", "mean ")));
    let rows = all.chunk_by(|a, b| (&a.subgroup, a.rows) == (&b.subgroup, b.rows)).map(row);
    Grid::new("Each score with its 95% interval. A dash is a score that these rows do not have.", header, 1, rows)
}

fn drift(all: &[Drift], rows: usize, subject: impl Fn(&str) -> String) -> Grid {
    let caption = format!(
        "The population stability index (PSI), over up to ten ranges. From 0.1 it counts as some drift, and from 0.25 as large. With {}, chance alone gives about {:.3}.",
        count(rows, "row"),
        9.0 / rows as f64
    );
    let row = |own: &Drift| {
        let verdict = DRIFTS.into_iter().find(|mark| own.psi >= mark.0).map_or("", |mark| mark.1);
        let name = if own.is_prediction { format!("the {}", subject(&own.name)) } else { own.name.clone() };
        let mut cells =
            entries([name, verdict.into(), own.range.clone(), per_cent(own.in_training), per_cent(own.in_these_rows)]);
        cells.push(Entry { strong: !verdict.is_empty(), ..format!("{:.4}", own.psi).into() });
        cells
    };
    Grid::new(
        caption,
        ["of", "drift", "the range that moved most", "in training", "in these rows", "PSI"],
        3,
        all.iter().map(row),
    )
}

/// `data` names the rows.
pub(super) fn section(validation: &Validation, model: &ModelFile, data: &str) -> Value {
    let Validation { rows, outputs, effects, .. } = validation;
    let subject = |output: &str| {
        if model.scale.is_some() { format!("predicted {output}") } else { format!("probability of {output}") }
    };
    let of_all = if let [one] = &outputs[..] { format!("mean {}", subject(one)) } else { "mean probability".into() };
    let effect = |own: &[Effect]| {
        let name = &own[0].attribute;
        let attribute = model.schema.attributes.iter().find(|attribute| attribute.name == *name)?;
        Some(figures::effect(own, attribute, effects, outputs, &of_all))
    };
    context! {
        title => format!("Validation of {} for {}", model.kind, model.schema.target_name),
        rows => count(*rows, "row"),
        data,
        is_weighted => validation.is_weighted,
        notice => validation.notice,
        subjects => outputs.iter().map(|output| subject(output)).join(", the "),
        has_more => outputs.len() < model.classes().len() && !model.schema.has_one_total(),
        threshold => model.threshold().map(|own| own.least),
        scores => scores(validation),
        calibration => figures::calibration(&validation.bands, outputs),
        gains => figures::gains(&validation.bands, outputs),
        bands => validation.bands.chunk_by(|a, b| a.output == b.output).map(|own| bands(own, &subject(&own[0].output))).collect_vec(),
        subgroups => validation.subgroups.chunk_by(|a, b| a.column == b.column).map(subgroups).collect_vec(),
        drift => validation.drift.as_deref().map(|all| drift(all, *rows, subject)),
        effects => effects.chunk_by(|a, b| a.attribute == b.attribute).filter_map(effect).collect_vec(),
        model => describe(model).ok().filter(|text| text.len() <= MODEL_BYTES),
    }
}
