//! The `[[algorithm]]` blocks of a study file, where a list of values fans out.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use eciton_learn::settings::{Field, Value};
use eciton_runs::{Algorithm, Registry, SEARCH, SEARCH_METRIC, SHARDS, Tune};
use eciton_stats::Metric;
use toml::Spanned;
use toml::de::DeValue;

use super::error::Result;
use super::section::{Node, Section, word_of};

/// The limit on the algorithms that one block fans out to.
const VARIANTS: usize = 10_000;
/// The table of an outside program's own settings.
const PARAMS: &str = "params";

#[derive(Clone, Debug)]
pub struct AlgorithmEntry {
    pub name: String,
    pub algorithm: Algorithm,
    /// Which `[[algorithm]]` block it comes from.
    pub block: usize,
    pub span: Range<usize>,
}

/// One of the values that a key has.
struct Pick<'a> {
    key: &'a str,
    value: &'a Spanned<Value>,
    fans_out: bool,
}

/// Whether a key is that of a setting's range or list within `search`. Neither is taken apart.
fn is_searched(key: &str, fields: &[&Field]) -> bool {
    key.split_once('.').is_some_and(|(table, _)| table == SEARCH) && fields.iter().all(|field| field.name != key)
}

/// Adds a key and its node to `all`. A table that is no setting itself holds nested ones, which get dotted names.
fn flatten<'a>(key: String, node: &'a Node<'a>, fields: &[&Field], all: &mut Vec<(String, &'a Node<'a>)>) {
    match node.get_ref() {
        DeValue::Table(table)
            if is_searched(&key, fields) && table.values().any(|own| depth(own) == 0 && !own.get_ref().is_table()) =>
        {
            all.push((key, node))
        }
        DeValue::Table(table) if !table.is_empty() && fields.iter().all(|field| field.name != key) => {
            table.iter().for_each(|(inner, node)| flatten(format!("{key}.{}", inner.get_ref()), node, fields, all));
        }
        _ => all.push((key, node)),
    }
}

/// The lists within `params` that fan out, under dotted keys. An estimator's list is one value, as scikit-learn's layer sizes
/// are, unless the name holds that parameter.
fn swept<'a>(section: &Section<'a>, template: Option<&str>) -> Vec<(String, &'a Node<'a>)> {
    let entries = section.get(PARAMS).and_then(|node| node.get_ref().as_table()).into_iter().flatten();
    let is_named = |key: &str| template.is_some_and(|name| name.contains(&format!("{{{key}}}")));
    let entries = entries.map(|(name, node)| (format!("{PARAMS}.{}", name.get_ref()), node));
    entries.filter(|(key, node)| depth(node) > 0 && (section.get("estimator").is_none() || is_named(key))).collect()
}

/// The name within `params` that a dotted key has.
fn entry_of(key: &str) -> Option<&str> {
    key.strip_prefix(PARAMS)?.strip_prefix('.')
}

/// How many lists deep a value is.
fn depth(node: &Node<'_>) -> usize {
    node.get_ref().as_array().map_or(0, |items| 1 + items.iter().map(depth).max().unwrap_or(0))
}

/// The values that a key fans out to. A setting that is itself a list needs a list of lists for that.
fn values(section: &Section<'_>, key: &str, node: &Node<'_>, fields: &[&Field]) -> Result<Vec<Spanned<Value>>> {
    let own_depth = fields.iter().find(|field| field.name == key).map_or(0, |field| field.takes.depth());
    let list = node.get_ref().as_array().filter(|_| depth(node) > own_depth && !is_searched(key, fields));
    let nodes = list.map_or(std::slice::from_ref(node), |list| list);
    nodes.iter().map(|node| Ok(Spanned::new(node.span(), section.value(key, node)?))).collect()
}

/// A block's `tune`, and where in the file each of its keys is.
struct Tuned {
    tune: Tune,
    places: Vec<(String, Range<usize>)>,
}

fn tuned(section: &Section<'_>, fields: &[&Field], metric: Option<&Metric>) -> Result<Option<Tuned>> {
    let fault = |key: &str, why: &str| Err(section.error(section.place(key), why));
    let table = match section.get("tune").map(Spanned::get_ref) {
        Some(DeValue::Table(table)) => table,
        Some(_) => return fault("tune", "`tune` takes a table of lists, such as tune = { ants = [5, 10, 20] }"),

        None => return Ok(None),
    };
    let (mut nodes, mut grid, mut places) = (Vec::new(), BTreeMap::new(), vec![("tune".into(), section.place("tune"))]);
    table.iter().for_each(|(key, node)| flatten(key.get_ref().to_string(), node, &[], &mut nodes));
    for (key, node) in nodes {
        if key == "inner_folds" {
            return Err(section.error(node.span(), "`inner_folds` goes beside `tune`, and not within it"));
        }
        places.push((Tune::key(&key), node.span()));
        let values = values(section, &key, node, fields)?;
        grid.insert(key, values.into_iter().map(Spanned::into_inner).collect());
    }
    let inner_folds = section.count("inner_folds", 2, Tune::MOST_FOLDS)?.unwrap_or(Tune::USUAL_FOLDS);
    Ok(Some(Tuned { tune: Tune { grid, inner_folds, metric: metric.cloned() }, places }))
}

/// `metric` and `folder` are the study's.
pub(super) fn read(
    section: &Section<'_>,
    block: usize,
    registry: &Registry,
    metric: Option<&Metric>,
    folder: &Path,
) -> Result<Vec<AlgorithmEntry>> {
    let Some(kinds) = section.get("kind") else {
        let kinds = Vec::from_iter(registry.kinds().iter().map(|kind| kind.name())).join(", ");
        return Err(section.error(section.span.clone(), format!("an algorithm needs a `kind`; valid choices: {kinds}")));
    };
    // A study may rank by a size, but to choose by one would give the emptiest model.
    let (mut fields, metric) = (Vec::new(), metric.filter(|metric| !metric.is_count()));
    for kind in values(section, "kind", kinds, &[])? {
        let found = registry.find_allowed(&word_of(kind.get_ref()));
        fields.extend(&found.map_err(|error| section.error(kind.span(), error.message))?.fields);
    }
    let (template, mut nodes, mut lists, mut variants) = (section.text("name")?, Vec::new(), Vec::new(), 1usize);
    let is_setting =
        |key: &str| !["name", "tune"].contains(&key) && (key != "inner_folds" || section.get("tune").is_none());
    for (key, node) in section.entries().filter(|(key, _)| is_setting(key)) {
        flatten(key.to_owned(), node, &fields, &mut nodes);
    }
    if fields.iter().any(|field| field.name == PARAMS && field.takes.is_table()) {
        nodes.extend(swept(section, template.as_deref()));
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
    let tuned = tuned(section, &fields, metric)?;
    if tuned.as_ref().is_some_and(|tuned| tuned.tune.candidates().saturating_mul(variants) > VARIANTS) {
        return Err(section.error(section.place("tune"), format!("a block has at most {VARIANTS} candidates in all")));
    }
    let variant = |number: usize| {
        let mut period = variants;
        let picks = lists.iter().map(|(key, values)| {
            period /= values.len();
            Pick { key, value: &values[number / period % values.len()], fans_out: values.len() > 1 }
        });
        let picks: Vec<Pick<'_>> = picks.collect();
        let algorithm = check(section, &picks, tuned.as_ref(), metric, registry, folder)?;
        let name =
            name(template.as_deref(), &picks, &algorithm).map_err(|why| section.error(section.place("name"), why))?;
        Ok(AlgorithmEntry { name, algorithm, block, span: section.place("kind") })
    };
    (0..variants).map(variant).collect()
}

fn check(
    section: &Section<'_>,
    picks: &[Pick<'_>],
    tuned: Option<&Tuned>,
    metric: Option<&Metric>,
    registry: &Registry,
    folder: &Path,
) -> Result<Algorithm> {
    let (kind, settings): (Vec<_>, Vec<_>) = picks.iter().partition(|pick| pick.key == "kind");
    let mut values = Vec::<(String, Value)>::new();
    for Pick { key, value, .. } in &settings {
        match entry_of(key).zip(values.iter_mut().find(|own| own.0 == PARAMS)) {
            Some((entry, (_, params))) => params[entry] = value.get_ref().clone(),
            None => values.push((key.to_string(), value.get_ref().clone())),
        }
    }
    let name = word_of(kind[0].value.get_ref());
    let algorithm = match tuned {
        Some(tuned) => registry.tuned(&name, &values, tuned.tune.clone()),
        None => registry.algorithm(&name, &values).and_then(|algorithm| match metric {
            // What `auto` blends is its ants' probabilities, whatever the study ranks by.
            Some(metric) if algorithm.searches() && !algorithm.kind().is_auto => {
                let usual = [(SEARCH_METRIC.to_owned(), metric.name().into())];
                registry.algorithm(&name, &[&usual[..], &values].concat())
            }
            _ => Ok(algorithm),
        }),
    };
    algorithm.and_then(|algorithm| algorithm.in_folder(folder)).map_err(|error| {
        let of_tune = tuned.iter().flat_map(|tuned| &tuned.places).map(|(key, span)| (&**key, span.clone()));
        let mut places = settings.iter().map(|pick| (pick.key, pick.value.span())).chain(of_tune);
        let culprit = places.find(|(key, _)| Some(*key) == error.setting.as_deref());
        section.error(culprit.map_or(kind[0].value.span(), |(_, span)| span), error.message)
    })
}

/// Fills `{setting}` in, and appends whatever else tells this variant from others.
fn name(template: Option<&str>, picks: &[Pick<'_>], algorithm: &Algorithm) -> Result<String, String> {
    let value = |key: &str| match key {
        "kind" => Some(algorithm.kind().name().to_owned()),
        _ if algorithm.tune().is_some_and(|tune| tune.grid.contains_key(key)) => Some("tuned".into()),
        _ if picks.iter().any(|pick| pick.key.split_once('.') == Some((SEARCH, key))) => Some("searched".into()),
        _ => algorithm
            .get(key)
            .or_else(|| Some(picks.iter().find(|pick| pick.key == key)?.value.get_ref()))
            .or_else(|| algorithm.get(PARAMS)?.get(entry_of(key)?))
            .map(|value| word_of(value).replace(char::is_control, " ")),
    };
    let (mut name, mut rest, mut named) = (String::new(), template.unwrap_or("{kind}"), Vec::new());
    while let Some((before, (key, after))) =
        rest.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
    {
        name += before;
        name += &value(key).ok_or_else(|| {
            let lack =
                entry_of(key).map_or(format!("no setting of `{}`", algorithm.kind().name()), |_| "not given".into());
            format!("the name holds `{{{key}}}`, which is {lack}")
        })?;
        named.push(key);
        rest = after;
    }
    name += rest;
    let is_changed = |key: &str| key == "preset" || algorithm.changes().any(|(name, _)| name == key);
    let tells = |pick: &&Pick<'_>| pick.fans_out && pick.key != SHARDS || template.is_none() && is_changed(pick.key);
    let mut extra: Vec<&str> =
        picks.iter().filter(tells).map(|pick| pick.key).filter(|key| !named.contains(key)).collect();
    let has_params = extra.contains(&PARAMS);
    extra.retain(|key| !has_params || entry_of(key).is_none());
    extra.sort_unstable();
    name.extend(extra.into_iter().filter_map(|key| Some(format!(" {key}={}", value(key)?))));
    name.extend((template.is_none() && algorithm.tune().is_some()).then_some(" tuned"));
    name.extend((template.is_none() && algorithm.searches() && algorithm.get(SEARCH).is_some()).then_some(" searched"));
    Ok(name)
}
