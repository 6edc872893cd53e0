//! The report as one HTML file that needs no network. Each section has a template, and a module that fills it.

mod best;
mod classes;
mod datasets;
mod learnt;
mod method;
mod prose;
mod record;
mod samples;
mod validation;
mod verdict;

use base64::prelude::{BASE64_STANDARD, Engine};
use eciton_export::drawing::direction::fenced;
use eciton_export::drawing::lettering::pieces;
use eciton_learn::VERSION;
use eciton_runs::ModelFile;
use eciton_runs::validation::Validation;
use minijinja::{Environment, HtmlEscape, Value, context, escape_formatter};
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

/// The text of `report.html`.
pub fn stored(report: &Report<'_>, samples: &Samples) -> String {
    page(context! { study => study(report, samples) }, SCRIPT)
}

/// The text of `validation.html`. `data` names the rows.
pub fn validation(validation: &Validation, model: &ModelFile, data: &str) -> String {
    page(context! { validation => validation::section(validation, model, data) }, SCRIPT)
}

/// The page that a coordinator serves: what comes before its [`progress`], and what comes after. One that runs no study,
/// as for `train`, has only a name to show.
pub fn live(name: &str, report: Option<(&Report<'_>, &Samples)>) -> [String; 2] {
    const GAP: &str = "<!--progress-->";
    let content = context! { study => report.map(|(report, samples)| study(report, samples)), live => context! { name, gap => GAP } };
    let page = page(content, &[SCRIPT, LIVE_SCRIPT].concat());
    <[&str; 2]>::from(page.split_once(GAP).expect("the template has it")).map(String::from)
}

/// The live page's section of progress. `status` is as the `Status` call gives it, and `words` sum it up.
pub fn progress(status: impl Serialize, words: &str, has_study: bool) -> String {
    render("progress.html", context! { status, words, has_study })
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

fn page(content: Value, script: &str) -> String {
    // The page's policy lets no script run but the one with this hash.
    let hash = BASE64_STANDARD.encode(Sha256::digest(script));
    render("page.html", context! { script, hash, version => VERSION, ..content })
}

/// Lets a name with settings in it break after an equals sign, and never within the number there.
fn whole_numbers(text: &str, stands_alone: bool) -> Value {
    let (text, mut html) = (if stands_alone || text.is_ascii() { text.into() } else { fenced(text) }, String::new());
    for piece in pieces(&text) {
        let (word, rest) = piece.split_at(piece.trim_end().len());
        html += &match html.ends_with('=') && word.len() < 24 && word.parse::<f64>().is_ok() {
            true => format!("<wbr><span class=\"number\">{word}</span>{rest}"),
            false => HtmlEscape(piece).to_string(),
        };
    }
    Value::from_safe_string(html)
}

fn render(template: &str, content: Value) -> String {
    let mut templates = Environment::new();
    templates.set_trim_blocks(true);
    templates.set_formatter(|out, state, value| {
        match value.as_str().filter(|text| !text.is_ascii() && !value.is_safe()) {
            Some(text) => escape_formatter(out, state, &fenced(text).into()),
            None => escape_formatter(out, state, value),
        }
    });
    templates.add_filter("whole_numbers", whole_numbers);
    let added = TEMPLATES.into_iter().try_for_each(|(name, text)| templates.add_template(name, text));
    added.and_then(|()| templates.get_template(template)?.render(content)).expect("the templates are built in")
}
