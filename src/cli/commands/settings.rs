//! `eciton settings`, which also generates the reference page of the docs.

use std::fmt::Write;

use eciton_study::{KINDS, Kind};

use crate::cli::{Failure, console};

/// List the algorithms and their settings, as Markdown
#[derive(clap::Args)]
#[command(after_help = "Example:\n  eciton settings ann-miner")]
pub struct Args {
    /// Only this algorithm
    kind: Option<String>,
}

pub fn execute(args: &Args) -> Result<(), Failure> {
    if let Some(name) = &args.kind {
        return console::print(&section(Kind::find(name).map_err(Failure::Input)?, None));
    }
    let mut page = "# Settings\n\n`eciton settings` prints this page. A setting goes in a study's `[[algorithm]]`, where a list of values fans\n\
                    out, or after `train --set`.\n"
        .to_owned();
    for (index, kind) in KINDS.iter().enumerate() {
        let has_all = |other: &&Kind| kind.fields().all(|field| other.fields().any(|theirs| theirs.doc == field.doc));
        page += &format!(
            "\n{}",
            section(kind, KINDS[..index].iter().find(has_all).filter(|_| kind.fields().next().is_some()))
        );
    }
    console::print(&page)
}

/// With a `relative` whose table covers this kind's settings, only the differences are given.
fn section(kind: &Kind, relative: Option<&Kind>) -> String {
    let data =
        [(kind.flat, "one class a row"), (kind.hierarchical, "hierarchies")].into_iter().filter(|(takes, _)| *takes);
    let mut text = format!(
        "## `{}`\n\n{} It takes {}.\n",
        kind.name,
        kind.summary,
        data.map(|(_, data)| data).collect::<Vec<_>>().join(" and ")
    );
    let default = |kind: &Kind, name| kind.default(name).map(|value| value.to_toml()).unwrap_or_default();
    if let Some(relative) = relative {
        let lacking = relative
            .fields()
            .filter(|field| kind.fields().all(|own| own.name != field.name))
            .map(|field| format!("`{}`", field.name));
        let changed = kind.fields().filter(|field| default(kind, field.name) != default(relative, field.name));
        let changed = changed.map(|field| format!("`{} = {}`", field.name, default(kind, field.name)));
        let _ = write!(text, "\nIt has the settings of `{}`", relative.name);
        for (lead, list) in [(", without ", lacking.collect::<Vec<_>>()), (", with the defaults ", changed.collect())] {
            text.extend((!list.is_empty()).then(|| format!("{lead}{}", list.join(", "))));
        }
        text += ".\n";
    } else if kind.fields().next().is_some() {
        text += "\n| Setting | Default | Takes | Meaning |\n|---|---|---|---|\n";
        for field in kind.fields() {
            let _ = writeln!(
                text,
                "| `{}` | `{}` | {} |{} |",
                field.name,
                default(kind, field.name),
                field.takes(),
                field.doc
            );
        }
    }
    for (name, settings) in kind.presets {
        let _ = writeln!(
            text,
            "\n`preset = \"{name}\"` starts from `{}`.",
            settings.split_whitespace().collect::<Vec<_>>().join("`, `")
        );
    }
    text
}
