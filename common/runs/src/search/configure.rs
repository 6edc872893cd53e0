//! From the settings of a search, as a user gives them, to an algorithm that searches.

use std::collections::BTreeSet;
use std::sync::Arc;

use eciton_learn::SettingError;
use eciton_learn::settings::{Value, Values};
use eciton_stats::Metric;
use serde::Deserialize;

use super::family::Family;
use super::plan::{Searched, Searching};
use super::settings::{EVALUATIONS, SEARCH, SEARCH_METRIC, SearchSettings};
use super::space::Space;
use crate::algorithm::{ALWAYS, Algorithm, Method};
use crate::any_kind::{AnyKind, SEARCH_SETTINGS, search_fields};
use crate::build::{PRESET, build};
use crate::registry::Registry;
use crate::threshold;
use crate::tune::is_within;

/// So many of the best ants, and the first, are scored again before one is chosen.
const FINALISTS: usize = 3;
/// The settings that are about attributes by their names.
const NAMING_COLUMNS: [&str; 3] = ["monotone", "require", "lines"];

/// Whether a setting is one of a search, or an entry of `search`, such as `search.rate`.
pub(crate) fn is_of_search(kind: &AnyKind, name: &str) -> bool {
    let name = name.split_once('.').map_or(name, |(table, _)| table);
    search_fields(kind).any(|field| field.name == name)
}

impl SearchSettings {
    /// `None` if the algorithm does not search. With it come those settings that differ from the defaults.
    pub fn read(kind: &AnyKind, given: &[(String, Value)]) -> Result<(Option<Self>, Values), SettingError> {
        if given.is_empty() {
            return Ok((None, Values::new()));
        }
        let entry = |(name, value): &(String, Value)| {
            Some((name.strip_prefix(SEARCH)?.strip_prefix('.')?.to_owned(), value.clone()))
        };
        let (_, mut understood) = build(&SEARCH_SETTINGS, given.iter().filter(|own| entry(own).is_none()).collect())?;
        given.iter().filter_map(entry).for_each(|(name, value)| understood[SEARCH][name] = value);
        if let Some(name) = understood[SEARCH_METRIC].as_str() {
            let metric = Metric::score(name).map_err(|choices| {
                SettingError::new(SEARCH_METRIC, format!("there is no score `{name}`; {choices}"))
            })?;
            understood[SEARCH_METRIC] = metric.name().into();
        }
        let (changed, settings) =
            (SEARCH_SETTINGS.changed(&understood), Self::deserialize(&understood).expect("each was accepted"));
        let searches = kind.is_auto
            || settings.search_columns.is_some()
            || settings.search.as_ref().is_some_and(|own| !own.is_empty());
        match changed.keys().next() {
            Some(name) if name == SEARCH && !searches => Err(SettingError::new(name, "`search` names no setting")),
            Some(name) if !searches => {
                let tune = if name == "inner_folds" { "a `tune`, " } else { "" };
                Err(SettingError::new(name, format!("`{name}` needs {tune}`search` or `search_columns`")))
            }
            _ => Ok((searches.then_some(settings), changed)),
        }
    }
}

impl Registry {
    /// A kind with the settings `given`, whose ants choose others. `shared` has those that every kind takes.
    pub(crate) fn searching(
        &self,
        kind: &Arc<AnyKind>,
        given: Vec<(String, Value)>,
        settings: SearchSettings,
        mut shared: Values,
    ) -> Result<Algorithm, SettingError> {
        // A search could leave out a column that they name, or construct one that goes against them.
        let names_columns = |(name, value): &&(String, Value)| {
            NAMING_COLUMNS.contains(&name.split('.').next().unwrap_or(name))
                && !value.is_null()
                && *value != false
                && value != "none"
        };
        if let Some((name, _)) = given.iter().find(names_columns).filter(|_| settings.search_columns.is_some()) {
            return Err(SettingError::new(
                name,
                format!("`{name}` cannot go with `search_columns`, which changes the columns"),
            ));
        }
        let space = Space::read(&settings.search.clone().unwrap_or_default(), &Value::Null, kind)?;
        let is_given = |searched: &&String| given.iter().any(|own| is_within(searched, own));
        if let Some(name) = space.names().find(is_given) {
            return Err(SettingError::new(
                &Space::key(name),
                format!("`{name}` is both set and searched; leave one out"),
            ));
        }
        let is_fixed = |name: &&String| {
            *name == threshold::KEY && kind.field(name).is_none()
                || is_of_search(kind, name)
                || !kind.bears_on_result(name)
                || *name == PRESET
        };
        if let Some(name) = space.names().find(is_fixed) {
            return Err(SettingError::new(
                &Space::key(name),
                format!("`{name}` cannot be searched; set it, or use `tune`"),
            ));
        }
        let sample = |point: &Vec<f64>| {
            let own = Vec::from_iter(given.iter().cloned().chain(space.settings(point)));
            self.configure(kind, &own, 0).map(|sample| (sample, ALWAYS)).map_err(|mut error| {
                error.setting = error
                    .setting
                    .map(|name| if space.names().any(|own| *own == name) { Space::key(&name) } else { name });
                error
            })
        };
        let samples: Arc<[_]> = space.extremes().iter().map(sample).collect::<Result<_, _>>()?;
        // The first sample has understood what was given. What it has of the searched settings is taken out again.
        let mut spec = samples[0].0.spec().clone();
        spec.numerics = Vec::from_iter(BTreeSet::from_iter(samples.iter().map(|own| &*own.0.spec.numerics))).join(" ");
        for name in space.names() {
            match name.split_once('.').filter(|_| kind.is_entry(name)) {
                Some((table, entry)) => {
                    spec.settings.get_mut(table).and_then(Value::as_object_mut).and_then(|own| own.remove(entry))
                }
                None => spec.settings.remove(name),
            };
        }
        let (given, search) = (Value::from_iter(spec.settings.clone()), Value::from_iter(space.given.clone()));
        shared.entry(SEARCH.into()).and_modify(|own| *own = search.clone());
        spec.settings.extend(shared);
        let family = Family {
            kind: kind.name().into(),
            share: 1,
            search,
            start: Value::Null,
            on_trial: given.clone(),
            chosen: given,
            finalists: |_| FINALISTS,
        };
        let searching = Searching { registry: self.clone(), settings, searched: Searched::One(family.into()) };
        Ok(Algorithm {
            kind: kind.clone(),
            spec: spec.into(),
            method: Method::Search(searching.into(), samples),
            tuning: None,
        })
    }
}

impl Algorithm {
    /// The same search with another budget.
    pub fn with_evaluations(&self, evaluations: u32) -> Result<Self, SettingError> {
        let searching = self.searching().ok_or_else(|| SettingError::of_kind("it has no search".into()))?;
        let budget = if self.kind.is_auto { EVALUATIONS.into() } else { format!("{SEARCH}_{EVALUATIONS}") };
        let settings = self.spec.settings.clone().into_iter().chain([(budget, evaluations.into())]);
        Ok(searching.registry.configure(&self.kind, &Vec::from_iter(settings), 0)?.at(self.spec.site.clone()))
    }
}
