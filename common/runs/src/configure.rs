//! From a kind and the settings that a user gives it to an algorithm.

use std::collections::HashSet;
use std::sync::Arc;

use eciton_learn::settings::Values;
use eciton_learn::{Invalid, SettingError};
use serde_json::Value;

use crate::algorithm::{ALWAYS, Algorithm, AlgorithmSpec, Method, Suiting, Tuning};
use crate::any_kind::{AnyKind, Built, FAST, PARTS, SHARDS, UsualPart};
use crate::blend_model::DEPTH;
use crate::build::{accept, build, refusal};
use crate::registry::Registry;
use crate::search::{CHOSEN_PARTS, EVALUATIONS, SearchSettings, Searched, Searching, is_of_search};
use crate::threshold::{self, Wanted};
use crate::tune::Tune;
use crate::with_columns::CHOSEN_COLUMNS;

/// The limit on one blend's parts.
const MOST_PARTS: usize = 100;

type Given = [(String, Value)];

/// A table that is no setting itself holds nested ones, which get dotted names.
fn flatten(kind: &AnyKind, key: String, value: &Value, all: &mut Vec<(String, Value)>) {
    match value.as_object().filter(|table| !table.is_empty() && kind.field(&key).is_none()) {
        Some(table) => table.iter().for_each(|(inner, value)| flatten(kind, format!("{key}.{inner}"), value, all)),
        None => all.push((key, value.clone())),
    }
}

/// What a blend's version adds to its kind's: those of its parts, unless all are the first.
fn versions(parts: &[Suiting]) -> String {
    let versions = Vec::from_iter(parts.iter().map(|(part, _)| &*part.spec.numerics));
    if versions.iter().all(|&version| version == "1") { String::new() } else { format!("+{}", versions.join("+")) }
}

impl Registry {
    pub fn algorithm(&self, kind: &str, given: &Given) -> Result<Algorithm, SettingError> {
        let kind = self.find(kind)?;
        // Only a search sets these.
        let chosen = given.iter().filter(|(name, _)| [CHOSEN_COLUMNS, CHOSEN_PARTS].contains(&&**name));
        chosen.into_iter().try_for_each(|(name, value)| accept(kind, name, value).map(drop))?;
        self.configure(kind, given, 0)
    }

    /// Likewise, from settings as a command line has them.
    pub fn algorithm_from_text(
        &self,
        kind: &str,
        given: &[(impl AsRef<str>, impl AsRef<str>)],
    ) -> Result<Algorithm, SettingError> {
        let kind = self.find(kind)?;
        let read = |name: &str, text: &str| (name.to_owned(), kind.read(name, text));
        self.algorithm(
            kind.name(),
            &Vec::from_iter(given.iter().map(|(name, text)| read(name.as_ref(), text.as_ref()))),
        )
    }

    /// Likewise, with more settings that each run chooses for itself.
    pub fn tuned(&self, kind: &str, given: &Given, tune: Tune) -> Result<Algorithm, SettingError> {
        tune.check(given)?;
        let candidate = |number| {
            let own = tune.candidate(number).map(|(name, value)| (name.clone(), value.clone()));
            self.algorithm(kind, &Vec::from_iter(given.iter().cloned().chain(own))).map_err(|mut error| {
                error.setting =
                    error.setting.map(|name| if tune.grid.contains_key(&name) { Tune::key(&name) } else { name });
                error
            })
        };
        let candidates: Vec<Algorithm> = (0..tune.candidates()).map(candidate).collect::<Result<_, _>>()?;
        if candidates.iter().any(Algorithm::searches) {
            return Err(SettingError::new(
                "tune",
                "an algorithm that searches is not tuned as well; put those lists in `search`",
            ));
        }
        let mut seen = HashSet::new();
        if let Some(twin) = candidates.iter().position(|candidate| !seen.insert(candidate.key_words())) {
            let why = format!("the candidate `{}` is the same as an earlier one", tune.describe(twin));
            return Err(SettingError::new("tune", why));
        }
        Ok(Algorithm::of_tuning(Tuning { tune, given: Values::from_iter(given.iter().cloned()), candidates }))
    }

    /// `depth` counts the blends that the algorithm is within.
    pub(crate) fn configure(
        &self,
        kind: &Arc<AnyKind>,
        given: &Given,
        depth: usize,
    ) -> Result<Algorithm, SettingError> {
        let (of_search, given): (Vec<_>, Vec<_>) =
            given.iter().cloned().partition(|(name, _)| is_of_search(kind, name));
        let (search, mut shared) = SearchSettings::read(kind, &of_search)?;
        let is_shared =
            |name: &str| [threshold::KEY, CHOSEN_COLUMNS, CHOSEN_PARTS].contains(&name) && kind.field(name).is_none();
        for (name, value) in given.iter().filter(|(name, _)| is_shared(name)) {
            shared.insert(
                name.clone(),
                if name == threshold::KEY { Wanted::read(value)?.to_value() } else { value.clone() },
            );
        }
        if let Some(search) = search.as_ref().filter(|_| !kind.is_auto) {
            return self.searching(kind, given, search.clone(), shared);
        }
        let own = given.iter().filter(|(name, _)| !is_shared(name)).collect();
        let ((built, mut understood), mut numerics) = (build(kind, own)?, kind.version.clone());
        let columns = shared.get(CHOSEN_COLUMNS);
        let method = match built {
            Built::Learner(learner) => {
                learner.check()?;
                if kind.field(SHARDS).is_some() && understood[SHARDS] != learner.shards() {
                    let why = "a setting named `shards` must be what `Learner::shards` returns";
                    return Err(SettingError::new(SHARDS, why));
                }
                Method::Learner(learner)
            }
            Built::Program(program) => program.check().map(|()| Method::Program(program, self.clone()))?,
            Built::Blend(blend) => {
                let usual = if understood[FAST] == true { blend.fast } else { blend.usual };
                let given = &mut understood[PARTS];
                let parts = self.parts(given, usual, columns, depth).map_err(|why| refusal(PARTS, given, why))?;
                numerics += &versions(&parts);
                if given.is_array() {
                    *given = parts.iter().map(|(part, _)| part.as_table(false)).collect();
                }
                Method::Blend(parts)
            }
            Built::Auto(auto) => {
                let parts = |given| self.parts(given, auto.usual, None, depth).map_err(SettingError::of_kind);
                let (samples, searched) = (
                    parts(&Value::Null)?,
                    Searched::Auto(auto, understood[EVALUATIONS].as_u64().map(|own| own as u32)),
                );
                numerics += &versions(&samples);
                match shared.get(CHOSEN_PARTS) {
                    Some(chosen) => Method::Blend(parts(chosen)?),
                    None => Method::Search(
                        Searching { registry: self.clone(), settings: search.unwrap_or_default(), searched }.into(),
                        samples,
                    ),
                }
            }
            Built::Nothing => unreachable!("no registry has a kind that is only settings"),
        };
        let settings = kind.changed(&understood).into_iter().chain(shared).collect();
        let spec = AlgorithmSpec { kind: kind.name().into(), settings, numerics, site: None };
        Ok(Algorithm { kind: kind.clone(), spec: spec.into(), method, tuning: None })
    }

    /// Parts that are given suit any data. Each gets the blend's chosen `columns`.
    fn parts(
        &self,
        given: &Value,
        usual: &[UsualPart],
        columns: Option<&Value>,
        depth: usize,
    ) -> Result<Arc<[Suiting]>, String> {
        let read = |&(json, suits): &UsualPart| (serde_json::from_str(json).expect("a usual part is JSON"), suits);

        let given: Vec<(Value, _)> = match given.as_array() {
            Some(given) => given.iter().map(|part| (part.clone(), ALWAYS)).collect(),
            None => usual.iter().map(read).collect(),
        };
        if depth >= DEPTH {
            return Err("a blend within a blend cannot have another as a part".into());
        } else if !(1..=MOST_PARTS).contains(&given.len()) {
            return Err(format!("a blend has 1 to {MOST_PARTS} parts"));
        }
        let part = |given: &Value| {
            let name = given.as_str().or(given["kind"].as_str());
            let name = name.ok_or("each part is a kind's name, or a table with a `kind`")?;
            let (kind, mut settings) = (self.find_allowed(name).map_err(|error| error.message)?, Vec::new());
            for (key, value) in given.as_object().into_iter().flatten().filter(|(key, _)| *key != "kind") {
                match &**key {
                    "tune" | "inner_folds" => {
                        return Err("a part is not tuned; tune among whole lists: tune.parts = [[...], [...]]".into());
                    }
                    threshold::KEY if kind.field(key).is_none() => return Err(format!("`{key}` goes beside `parts`")),
                    _ => flatten(kind, key.clone(), value, &mut settings),
                }
            }
            settings.extend(columns.map(|columns| (CHOSEN_COLUMNS.into(), columns.clone())));
            let part = self.configure(kind, &settings, depth + 1).map_err(|error| error.message)?;
            if part.searches() {
                Err("a part does not search; `auto` blends what it has searched".to_owned())
            } else {
                Ok(part)
            }
        };
        given.iter().map(|(given, suits)| Ok((part(given)?, *suits))).collect()
    }

    /// The algorithm that another process has sent, if this one computes the same for it.
    pub(crate) fn resolve(&self, spec: &AlgorithmSpec) -> Result<Algorithm, Invalid> {
        let AlgorithmSpec { kind: name, settings, numerics, site } = spec;
        self.find(name).map_err(|_| Invalid(format!("this program has no kind `{name}`")))?;
        let kind = self.find_allowed(name).map_err(|error| Invalid(error.message))?;
        let algorithm = self.configure(kind, &Vec::from_iter(settings.clone()), 0);
        // Another version is the likelier cause of a setting that is not understood.
        let own = algorithm.as_ref().map_or(&kind.version, |algorithm| &algorithm.spec().numerics);
        if own != numerics && (algorithm.is_ok() || !numerics.starts_with(&format!("{own}+"))) {
            return Err(Invalid(format!("this program's `{name}` has numerics version {own}, not {numerics}")));
        }
        Ok(algorithm.map_err(|error| Invalid(error.message))?.at(site.clone()))
    }

    /// Likewise, from [`Algorithm::to_json`].
    pub fn resolve_json(&self, json: &str) -> Result<Algorithm, Invalid> {
        let unreadable = |error| Invalid(format!("this program cannot read an algorithm: {error}"));
        self.resolve(&serde_json::from_str(json).map_err(unreadable)?)
    }
}
