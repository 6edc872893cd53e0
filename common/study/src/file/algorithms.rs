//! The `[[algorithm]]` blocks of a study file, where a list of values fans out.

use std::ops::Range;

use eciton_learn::settings::{Field, Value};
use eciton_learn::{Algorithm, Registry};
use toml::Spanned;
use toml::de::DeValue;

use super::error::StudyError;
use super::section::{Node, Section, word_of};

/// The limit on the algorithms that one block fans out to.
const VARIANTS: usize = 10_000;

#[derive(Clone, Debug)]
pub struct AlgorithmEntry {
    pub name: String,
    pub algorithm: Algorithm,
    /// Which `[[algorithm]]` block it comes from.
    pub block: usize,
    pub span: Range<usize>,
}

/// One of the values that a key has.
struct Choice<'a> {
    key: &'a str,
    value: &'a Spanned<Value>,
    fans_out: bool,
}

/// Adds a key and its node to `all`. A table that is no setting itself holds nested ones, which get dotted names.
fn flatten<'a>(key: String, node: &'a Node<'a>, fields: &[&Field], all: &mut Vec<(String, &'a Node<'a>)>) {
    match node.get_ref() {
        DeValue::Table(table) if !table.is_empty() && fields.iter().all(|field| field.name != key) => {
            table.iter().for_each(|(inner, node)| flatten(format!("{key}.{}", inner.get_ref()), node, fields, all));
        }
        _ => all.push((key, node)),
    }
}

/// How many lists deep a value is.
fn depth(node: &Node<'_>) -> usize {
    node.get_ref().as_array().map_or(0, |items| 1 + items.iter().map(depth).max().unwrap_or(0))
}

/// The values that a key fans out to. A setting that is itself a list needs a list of lists for that.
fn values(
    section: &Section<'_>,
    key: &str,
    node: &Node<'_>,
    fields: &[&Field],
) -> Result<Vec<Spanned<Value>>, StudyError> {
    let own_depth = fields.iter().find(|field| field.name == key).map_or(0, |field| field.takes.depth());
    let list = node.get_ref().as_array().filter(|_| depth(node) > own_depth);
    let nodes = list.map_or(std::slice::from_ref(node), |list| list);
    nodes.iter().map(|node| Ok(Spanned::new(node.span(), section.value(key, node)?))).collect()
}

pub(super) fn read(
    section: &Section<'_>,
    block: usize,
    registry: &Registry,
) -> Result<Vec<AlgorithmEntry>, StudyError> {
    let Some(kinds) = section.get("kind") else {
        let kinds = Vec::from_iter(registry.kinds().iter().map(|kind| kind.name())).join(", ");
        return Err(section.error(section.span.clone(), format!("an algorithm needs a `kind`; valid choices: {kinds}")));
    };
    let mut fields = Vec::new();
    for kind in values(section, "kind", kinds, &[])? {
        let found = registry.find(&word_of(kind.get_ref()));
        fields.extend(&found.map_err(|error| section.error(kind.span(), error.message))?.fields);
    }
    let (template, mut nodes, mut lists, mut variants) = (section.text("name")?, Vec::new(), Vec::new(), 1usize);
    for (key, node) in section.entries().filter(|&(key, _)| key != "name") {
        flatten(key.to_owned(), node, &fields, &mut nodes);
    }
    for (key, node) in &nodes {
        let values = values(section, key, node, &fields)?;
        variants = variants.saturating_mul(values.len());
        if !(1..=VARIANTS).contains(&variants) {
            let why = format!("the lists must fan out to between 1 and {VARIANTS} algorithms");
            return Err(section.error(node.span(), why));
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
        let algorithm = check(section, &choices, registry)?;
        let name =
            name(template.as_deref(), &choices, &algorithm).map_err(|why| section.error(section.place("name"), why))?;
        Ok(AlgorithmEntry { name, algorithm, block, span: section.place("kind") })
    };
    (0..variants).map(variant).collect()
}

fn check(section: &Section<'_>, choices: &[Choice<'_>], registry: &Registry) -> Result<Algorithm, StudyError> {
    let (kind, settings): (Vec<_>, Vec<_>) = choices.iter().partition(|choice| choice.key == "kind");
    let values: Vec<(String, Value)> =
        settings.iter().map(|choice| (choice.key.into(), choice.value.get_ref().clone())).collect();
    registry.find(&word_of(kind[0].value.get_ref())).and_then(|kind| Algorithm::new(kind, &values)).map_err(|error| {
        let culprit = settings.iter().find(|choice| Some(choice.key) == error.setting.as_deref()).unwrap_or(&kind[0]);
        section.error(culprit.value.span(), error.message)
    })
}

/// Fills `{setting}` in, and appends whatever else tells this variant from others.
fn name(template: Option<&str>, choices: &[Choice<'_>], algorithm: &Algorithm) -> Result<String, String> {
    let value = |key: &str| match key {
        "kind" => Some(algorithm.kind().name().to_owned()),
        _ => algorithm
            .get(key)
            .or_else(|| Some(choices.iter().find(|choice| choice.key == key)?.value.get_ref()))
            .map(|value| word_of(value).replace(char::is_control, " ")),
    };
    let (mut name, mut rest, mut named) = (String::new(), template.unwrap_or("{kind}"), vec!["shards"]);
    while let Some((before, (key, after))) =
        rest.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
    {
        name += before;
        name += &value(key).ok_or_else(|| {
            format!("the name holds `{{{key}}}`, which is no setting of `{}`", algorithm.kind().name())
        })?;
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
