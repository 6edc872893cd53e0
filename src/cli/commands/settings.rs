//! `eciton settings`, which also generates the reference page of the docs.

use std::fmt::Write;

use eciton_learn::settings::Field;
use eciton_learn::settings::value::to_toml;
use eciton_runs::{AnyKind, Registry, SEARCH_SETTINGS};

use crate::cli::{Result, console};

/// List the algorithms and their settings, as Markdown
#[derive(clap::Args)]
#[command(after_help = "Example:\n  eciton settings ann-miner")]
pub struct Args {
    /// Only this algorithm
    kind: Option<String>,
}

pub fn execute(args: &Args, registry: &Registry) -> Result<()> {
    if let Some(name) = &args.kind {
        return console::print(&section(registry.find(name)?, None));
    }
    let mut page = "# Settings\n\n`eciton settings` prints this page. A setting goes in a study's `[[algorithm]]`, where a list of values fans\n\
                    out, or after `train --set`.\n"
        .to_owned();
    for (index, kind) in registry.kinds().iter().enumerate() {
        let is_covered_by = |other: &&AnyKind| {
            let has = |field: &Field| other.field(&field.name).is_some_and(|theirs| theirs.doc == field.doc);
            !kind.fields.is_empty() && kind.fields.iter().all(has)
        };
        let relative = registry.kinds()[..index].iter().map(|other| &**other).find(is_covered_by);
        page += &format!("\n{}", section(kind, relative));
    }
    let of_search = table(SEARCH_SETTINGS.fields.iter());
    console::print(&format!("{page}\n## Any kind's search\n\n`auto` has all but the first three.\n{of_search}"))
}

fn table<'a>(fields: impl Iterator<Item = &'a Field>) -> String {
    let line = |Field { name, doc, takes, default, .. }: &Field| {
        format!("| `{name}` | `{}` | {takes} | {doc} |\n", to_toml(default))
    };
    format!("\n| Setting | Default | Takes | Meaning |\n|---|---|---|---|\n{}", String::from_iter(fields.map(line)))
}

/// With a `relative` whose table covers this kind's settings, only the differences are given.
fn section(kind: &AnyKind, relative: Option<&AnyKind>) -> String {
    let targets = Vec::from_iter(kind.about.targets.iter().map(ToString::to_string)).join(" or ");
    let mut text = format!("## `{}`\n\n{} It takes {targets}.\n", kind.name(), kind.about.summary);
    let assignment = |name: &str, value| format!("`{name} = {}`", to_toml(value));
    if let Some(relative) = relative {
        let lacking = relative.fields.iter().filter(|field| kind.field(&field.name).is_none());
        let lacking = Vec::from_iter(lacking.map(|field| format!("`{}`", field.name)));
        let differs =
            |field: &&Field| relative.field(&field.name).is_some_and(|theirs| theirs.default != field.default);
        let changed = kind.fields.iter().filter(differs).map(|field| assignment(&field.name, &field.default));
        let _ = write!(text, "\nIt has the settings of `{}`", relative.name());
        for (lead, list) in [(", without ", lacking), (", with the defaults ", changed.collect())] {
            text.extend((!list.is_empty()).then(|| format!("{lead}{}", list.join(", "))));
        }
        text += ".\n";
    } else if !kind.fields.is_empty() {
        text += &table(kind.fields.iter());
    }
    for (name, settings) in &kind.presets {
        let settings = Vec::from_iter(settings.iter().map(|(name, value)| assignment(name, value))).join(", ");
        let _ = writeln!(text, "\n`preset = \"{name}\"` starts from {settings}.");
    }
    text
}
