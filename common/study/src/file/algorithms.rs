//! The `[[algorithm]]` blocks of a study file, where a list of values fans out.

use std::ops::Range;

use eciton_colony::settings::Value;
use toml::Spanned;

use super::StudyError;
use super::section::Section;
use crate::{Algorithm, KINDS, Named};

/// The limit on the algorithms that one block fans out to.
const VARIANTS: usize = 10_000;

#[derive(Clone, Debug)]
pub struct AlgorithmEntry {
    pub named: Named,
    /// Which `[[algorithm]]` block it comes from.
    pub block: usize,
    pub span: Range<usize>,
}

struct Choice<'a> {
    key: &'a str,
    value: &'a Spanned<Value>,
    fans_out: bool,
}

pub(super) fn read(section: &Section<'_>, block: usize) -> Result<Vec<AlgorithmEntry>, StudyError> {
    if section.get("kind").is_none() {
        let kinds: Vec<&str> = KINDS.iter().map(|kind| kind.name).collect();
        return Err(section
            .error(section.span.clone(), format!("an algorithm needs a `kind`; valid choices: {}", kinds.join(", "))));
    }
    let (template, mut lists, mut variants) = (section.text("name")?, Vec::new(), 1usize);
    for (key, node) in section.entries().filter(|&(key, _)| key != "name") {
        let values = section.values(key)?;
        variants = variants.saturating_mul(values.len());
        if !(1..=VARIANTS).contains(&variants) {
            return Err(
                section.error(node.span(), format!("the lists must fan out to between 1 and {VARIANTS} algorithms"))
            );
        }
        lists.push((key, values));
    }
    let variant = |number: usize| {
        let mut period = variants;
        let choices = lists.iter().map(|(key, values)| {
            period /= values.len();
            Choice { key, value: &values[number / period % values.len()], fans_out: values.len() > 1 }
        });
        let choices: Vec<Choice<'_>> = choices.collect();
        let algorithm = check(section, &choices)?;
        let name =
            name(template.as_deref(), &choices, &algorithm).map_err(|why| section.error(section.place("name"), why))?;
        Ok(AlgorithmEntry { named: Named { name, algorithm }, block, span: section.place("kind") })
    };
    (0..variants).map(variant).collect()
}

fn check(section: &Section<'_>, choices: &[Choice<'_>]) -> Result<Algorithm, StudyError> {
    let (kind, settings): (Vec<_>, Vec<_>) = choices.iter().partition(|choice| choice.key == "kind");
    let values: Vec<(String, Value)> =
        settings.iter().map(|choice| (choice.key.into(), choice.value.get_ref().clone())).collect();
    Algorithm::new(&kind[0].value.get_ref().to_string(), &values).map_err(|error| {
        let culprit = settings.iter().find(|choice| Some(choice.key) == error.setting.as_deref()).unwrap_or(&kind[0]);
        section.error(culprit.value.span(), error.message)
    })
}

/// Fills `{setting}` in, and appends whatever else tells this variant from others.
fn name(template: Option<&str>, choices: &[Choice<'_>], algorithm: &Algorithm) -> Result<String, String> {
    let value = |key: &str| match key {
        "kind" => Some(algorithm.kind().name.to_owned()),
        _ => algorithm
            .get(key)
            .or_else(|| Some(choices.iter().find(|choice| choice.key == key)?.value.get_ref().clone()))
            .map(|value| value.to_string()),
    };
    let (mut name, mut rest, mut named) = (String::new(), template.unwrap_or("{kind}"), vec!["shards"]);
    while let Some((before, (key, after))) =
        rest.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
    {
        name += before;
        name += &value(key)
            .ok_or_else(|| format!("the name holds `{{{key}}}`, which is no setting of `{}`", algorithm.kind().name))?;
        named.push(key);
        rest = after;
    }
    name += rest;
    let is_changed = |key: &str| key == "preset" || algorithm.changes().any(|(name, _)| name == key);
    let tells = |choice: &&Choice<'_>| choice.fans_out || template.is_none() && is_changed(choice.key);
    let mut extra: Vec<&str> =
        choices.iter().filter(tells).map(|choice| choice.key).filter(|key| !named.contains(key)).collect();
    extra.sort_unstable();
    name.extend(extra.into_iter().filter_map(|key| Some(format!(" {key}={}", value(key)?))));
    Ok(name)
}
