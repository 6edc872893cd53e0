//! The report as one HTML file that needs no network. Each section has a template, and a module that fills it.

mod best;
mod classes;
mod datasets;
mod learnt;
mod prose;
mod record;
mod samples;
mod validation;

use base64::prelude::{BASE64_STANDARD, Engine};
use eciton_export::drawing::direction::fenced;
use eciton_learn::VERSION;
use eciton_runs::ModelFile;
use eciton_runs::validation::Validation;
use minijinja::{Environment, Value, context, escape_formatter};
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::{Report, terminal};
pub use samples::{Samples, Source};

macro_rules! templates {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("templates/", $name)))),*] };
}

/// The ending `.html` turns escaping on. Only our own SVG, which escapes its text itself, is marked safe.
const TEMPLATES: [(&str, &str); 9] = templates![
    "page.html",
    "parts.html",
    "progress.html",
    "best.html",
    "datasets.html",
    "learnt.html",
    "record.html",
    "validation.html",
    "style.css"
];
const SCRIPT: &str = include_str!("scripts/report.js");
const LIVE_SCRIPT: &str = include_str!("scripts/live.js");

/// What a coordinator adds to the page while it runs.
#[derive(Serialize)]
pub struct Live<S: Serialize> {
    /// As the `Status` call gives it.
    pub status: S,
    pub progress: String,
}

/// The text of `report.html`.
pub fn stored(report: &Report<'_>, samples: &Samples) -> String {
    render(context! { study => study(report, samples) }, None::<Live<()>>)
}

/// The text of `validation.html`. `data` names the rows.
pub fn validation(validation: &Validation, model: &ModelFile, data: &str) -> String {
    render(context! { validation => validation::section(validation, model, data) }, None::<Live<()>>)
}

/// A coordinator that runs no study, as for `train`, has only its progress to show.
pub fn live<S: Serialize>(report: Option<(&Report<'_>, &Samples)>, live: Live<S>) -> String {
    render(context! { study => report.map(|(report, samples)| study(report, samples)) }, Some(live))
}

fn study(report: &Report<'_>, samples: &Samples) -> Value {
    let (snapshot, plan) = (report.snapshot, &report.snapshot.plan);
    let sizes = [(plan.datasets.len(), "dataset"), (plan.algorithms.len(), "algorithm"), (snapshot.runs.len(), "run")];
    context! {
        name => plan.name,
        size => sizes.map(|(size, noun)| prose::count(size, noun)).join(", "),
        cpu => Some(snapshot.cpu_seconds()).filter(|&seconds| seconds > 0.0).map(terminal::duration),
        runs => snapshot.runs.len(),
        finished => snapshot.finished(),
        failed => snapshot.failures().count(),
        tables => report.tables,
        best => best::section(report),
        datasets => datasets::section(report),
        learnt => learnt::section(report, samples),
        record => record::section(report),
    }
}

fn render<S: Serialize>(content: Value, live: Option<Live<S>>) -> String {
    let mut templates = Environment::new();
    templates.set_trim_blocks(true);
    templates.set_formatter(|out, state, value| {
        match value.as_str().filter(|text| !text.is_ascii() && !value.is_safe()) {
            Some(text) => escape_formatter(out, state, &fenced(text).into()),
            None => escape_formatter(out, state, value),
        }
    });
    // The page's policy lets no script run but the one with this hash.
    let script = if live.is_some() { [SCRIPT, LIVE_SCRIPT].concat() } else { SCRIPT.into() };
    let hash = BASE64_STANDARD.encode(Sha256::digest(&script));
    let added = TEMPLATES.into_iter().try_for_each(|(name, text)| templates.add_template(name, text));
    let page = added.and_then(|()| templates.get_template("page.html"));
    page.and_then(|page| page.render(context! { live, script, hash, version => VERSION, ..content }))
        .expect("the templates are built in")
}
