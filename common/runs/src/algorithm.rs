//! An algorithm: a kind with checked settings.

use std::collections::HashSet;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use eciton_data::Size;
use eciton_learn::SettingError;
use eciton_learn::settings::{Values, value};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use crate::any_kind::{AnyKind, PARTS, search_fields};
use crate::erased::AnyLearner;
use crate::program::Program;
use crate::registry::Registry;
use crate::search::{CHOSEN_PARTS, Searching};
use crate::site::{Read, Site};
use crate::threshold::{self, Wanted};
use crate::tune::Tune;
use crate::with_columns::{CHOSEN_COLUMNS, ColumnChoice};

/// An algorithm as it is stored and sent. Reading one needs no registry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AlgorithmSpec {
    pub kind: String,
    /// Only those that differ from the kind's defaults.
    pub settings: Values,
    /// The kind's [numerics version](AnyKind::version).
    pub numerics: String,
    /// Only an outside program has one, or a blend with such a part.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub site: Option<Site>,
}

#[derive(Clone)]
pub struct Algorithm {
    pub(crate) kind: Arc<AnyKind>,
    pub(crate) spec: Arc<AlgorithmSpec>,
    pub(crate) method: Method,
    /// With this, the fields above are the first candidate's.
    pub(crate) tuning: Option<Arc<Tuning>>,
}

/// How an algorithm comes to its predictions.
#[derive(Clone)]
pub(crate) enum Method {
    Learner(Arc<dyn AnyLearner>),
    /// With the kinds whose models it may give.
    Program(Arc<dyn Program>, Registry),
    /// All parts that it may have.
    Blend(Arc<[Suiting]>),
    /// With samples, which stand for all ants in checks and estimates: the extremes of a space, or the usual parts of `auto`.
    Search(Arc<Searching>, Arc<[Suiting]>),
}

/// A part of a blend, and whether it suits some training rows.
pub(crate) type Suiting = (Algorithm, fn(&Size) -> bool);

pub(crate) const ALWAYS: fn(&Size) -> bool = |_| true;

/// A [`Tune`] with its candidates checked.
#[derive(Clone)]
pub struct Tuning {
    pub tune: Tune,
    /// The settings that all candidates share, as they were written.
    pub(crate) given: Values,
    pub candidates: Vec<Algorithm>,
}

impl Algorithm {
    /// Ties each outside program in it to a study's folder, and to its own files there as they are now.
    pub fn in_folder(&self, folder: &Path) -> Result<Self, SettingError> {
        let unknown = |error| SettingError::of_kind(format!("cannot find the study's folder: {error}"));
        self.placed(&std::path::absolute(folder.join(".")).map_err(unknown)?, &mut Read::new())
    }

    fn placed(&self, folder: &Path, read: &mut Read) -> Result<Self, SettingError> {
        let mut all = |some: &[Self]| some.iter().map(|each| each.placed(folder, read)).collect::<Result<Vec<_>, _>>();
        match (&self.tuning, &self.method) {
            (Some(tuning), _) => {
                Ok(Self::of_tuning(Tuning { candidates: all(&tuning.candidates)?, ..Tuning::clone(tuning) }))
            }
            (_, Method::Program(program, _)) => {
                Ok(self.clone().at(Some(Site::new(folder, program.sources(folder)?, read)?)))
            }
            (_, Method::Blend(parts)) if self.is_outside() => {
                let placed = all(&Vec::from_iter(self.all_parts().cloned()))?;
                let site = placed.iter().filter_map(|part| part.spec.site.clone()).reduce(Site::with);
                let parts = placed.into_iter().zip(parts.iter().map(|part| part.1)).collect();
                Ok(Self { method: Method::Blend(parts), ..self.clone() }.at(site))
            }
            (_, Method::Search(..)) if self.is_outside() => {
                let placed = all(&Vec::from_iter(self.all_parts().cloned()))?;
                Ok(self.clone().at(placed.iter().filter_map(|sample| sample.spec.site.clone()).reduce(Site::with)))
            }
            _ => Ok(self.clone()),
        }
    }

    /// An ant of a search, with each outside program in it tied to what the search is tied to.
    pub(crate) fn at_site_of(mut self, search: &Self) -> Self {
        if !self.is_outside() {
            return self;
        }
        if let Method::Blend(parts) = &mut self.method {
            *parts = parts.iter().map(|(part, suits)| (part.clone().at_site_of(search), *suits)).collect();
        }
        self.at(search.spec.site.clone())
    }

    /// `auto` once it has searched: a blend of its usual parts for training rows of this size, and of these ants.
    pub(crate) fn blending(&self, ants: Vec<Self>, size: &Size) -> Self {
        let mut known = HashSet::new();
        let all = self.parts(size).map(|(_, usual)| usual.clone()).chain(ants);
        let parts = Vec::from_iter(all.filter(|part| known.insert(part.as_table(true))));
        let mut spec = self.spec.clone();
        Arc::make_mut(&mut spec)
            .settings
            .insert(CHOSEN_PARTS.into(), parts.iter().map(|part| part.as_table(false)).collect());
        Self { spec, method: Method::Blend(parts.into_iter().map(|part| (part, ALWAYS)).collect()), ..self.clone() }
    }

    pub(crate) fn of_tuning(tuning: Tuning) -> Self {
        let first = tuning.candidates[0].clone();
        Self { tuning: Some(tuning.into()), ..first }
    }

    pub fn program(&self) -> Option<&dyn Program> {
        if let Method::Program(program, _) = &self.method { Some(&**program) } else { None }
    }

    /// Whether it is an outside program, or has one as a part.
    pub fn is_outside(&self) -> bool {
        self.program().is_some() || self.all_parts().any(Self::is_outside)
    }

    /// Of outside programs, only one with phases may give a model, and only if it is no part of a blend.
    pub fn may_have_model(&self) -> bool {
        match &self.method {
            Method::Learner(_) => true,
            Method::Program(program, _) => program.has_phases(),
            Method::Blend(_) => !self.is_outside(),
            Method::Search(..) => self.all_parts().all(Self::may_have_model),
        }
    }

    fn suiting(&self) -> &[Suiting] {
        match &self.method {
            Method::Blend(parts) | Method::Search(_, parts) => parts,
            Method::Learner(_) | Method::Program(..) => &[],
        }
    }

    /// Of a blend, for any data; or the samples of a search.
    pub(crate) fn all_parts(&self) -> impl Iterator<Item = &Self> {
        self.suiting().iter().map(|part| &part.0)
    }

    /// Those that suit training rows of this size, each with its place among all.
    pub(crate) fn parts(&self, size: &Size) -> impl Iterator<Item = (usize, &Self)> {
        self.suiting().iter().enumerate().filter(move |(_, part)| part.1(size)).map(|(place, part)| (place, &part.0))
    }

    /// Whether training rows of about this size would get other parts if they had fewer classes or nominal values.
    pub fn is_near_a_limit(&self, size: &Size) -> bool {
        let mut least = *size;
        (least.classes, least.inputs) = (size.classes.min(1), size.attributes);
        let differs = |(part, suits): &Suiting| suits(size) != suits(&least) || part.is_near_a_limit(size);
        self.candidates().iter().flat_map(Self::suiting).any(differs)
    }

    pub(crate) fn is_blend(&self) -> bool {
        matches!(self.method, Method::Blend(_))
    }

    pub(crate) fn searching(&self) -> Option<&Searching> {
        if let Method::Search(searching, _) = &self.method { Some(searching) } else { None }
    }

    pub fn searches(&self) -> bool {
        self.searching().is_some()
    }

    pub fn tuning(&self) -> Option<&Tuning> {
        self.tuning.as_deref()
    }

    pub fn tune(&self) -> Option<&Tune> {
        self.tuning().map(|tuning| &tuning.tune)
    }

    /// Itself, unless it is tuned.
    pub fn candidates(&self) -> &[Self] {
        self.tuning().map_or(std::slice::from_ref(self), |tuning| &tuning.candidates)
    }

    /// The folds that its training rows are cut into, if it chooses settings or a threshold.
    pub fn inner_folds(&self) -> Option<u32> {
        let for_threshold = || self.threshold()?.goal().map(|_| Tune::USUAL_FOLDS);
        self.tune().map(|tune| tune.inner_folds).or(self.searching().map(Searching::folds)).or_else(for_threshold)
    }

    /// How many runs those choices take. A search's are estimated, and `auto` has none unless its data's size is known.
    pub fn inner_runs(&self, size: Option<&Size>) -> usize {
        let of_search = self.searching().and_then(|searching| searching.plan(size.unwrap_or(&Size::default())).ok());
        match of_search {
            Some(plan) => (f64::from(plan.evaluations) * plan.runs_an_ant()) as usize,
            None => self.inner_folds().map_or(0, |folds| folds as usize * self.candidates().len()),
        }
    }

    /// As it is stored: with no folder of the user's machine.
    #[must_use]
    pub fn without_folder(&self) -> Self {
        let stored = |site: &Site| Site { folder: String::new(), travels: Default::default(), ..site.clone() };
        self.clone().at(self.spec.site.as_ref().map(stored))
    }

    /// With its program in a copy of the study's folder.
    #[must_use]
    pub fn in_copy(self, folder: &Path) -> Self {
        let site = self.spec.site.clone().map(|site| Site { folder: folder.to_string_lossy().into(), ..site });
        self.at(site)
    }

    pub(crate) fn at(mut self, site: Option<Site>) -> Self {
        Arc::make_mut(&mut self.spec).site = site;
        self
    }

    pub fn kind(&self) -> &Arc<AnyKind> {
        &self.kind
    }

    /// Its kind and those of its parts, which is enough to read its models.
    pub(crate) fn registry(&self) -> Registry {
        if let Method::Program(_, registry) = &self.method {
            return registry.clone();
        }
        let of_parts = self.all_parts().flat_map(|part| part.registry().kinds().to_vec());
        Registry::of_kinds(of_parts.chain([self.kind.clone()]).collect())
    }

    pub fn spec(&self) -> &AlgorithmSpec {
        &self.spec
    }

    /// The threshold that is asked for. A kind with its own setting named `threshold` has none.
    pub(crate) fn threshold(&self) -> Option<Wanted> {
        let given = self.spec.settings.get(threshold::KEY).filter(|_| self.kind.field(threshold::KEY).is_none());
        Wanted::read(given?).ok()
    }

    /// Those that a search has chosen for it. A blend has handed its own to its parts.
    pub(crate) fn columns(&self) -> ColumnChoice {
        let given = self.spec.settings.get(CHOSEN_COLUMNS).filter(|_| !self.is_blend());
        given.and_then(|given| ColumnChoice::deserialize(given).ok()).unwrap_or_default()
    }

    pub(crate) fn has_columns(&self) -> bool {
        self.spec.settings.contains_key(CHOSEN_COLUMNS) || self.all_parts().any(Self::has_columns)
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.spec.settings.get(name).or_else(|| Some(&self.kind.field(name)?.default))
    }

    /// The settings that bear on the result and differ from the defaults, by name.
    pub fn changes(&self) -> impl Iterator<Item = (&str, &Value)> {
        let all = self.spec.settings.iter().map(|(name, value)| (&**name, value));
        all.filter(|(name, _)| self.kind.bears_on_result(name))
    }

    /// As a part of a blend is spelled: its kind and its changed settings. `for_key` leaves out those that bear on no result.
    pub(crate) fn as_table(&self, for_key: bool) -> Value {
        let settings = self.spec.settings.keys().filter(|name| !for_key || self.kind.bears_on_result(name));
        let spelt = |name: &String| match self.setting(name, for_key) {
            Value::Null => (name.clone(), "none".into()),
            value => (name.clone(), value),
        };
        [("kind".to_owned(), self.kind.name().into())].into_iter().chain(settings.map(spelt)).collect()
    }

    fn setting(&self, name: &str, for_key: bool) -> Value {
        match &self.method {
            Method::Blend(_) if name == PARTS => self.all_parts().map(|part| part.as_table(for_key)).collect(),
            _ => self.spec.settings[name].clone(),
        }
    }

    /// What it adds to the key of a run, beside its kind. These words must never change.
    pub fn key_words(&self) -> Vec<String> {
        if let Some(Tuning { tune, candidates, .. }) = self.tuning() {
            return vec![tune.key_word(candidates.iter().map(Self::key_words))];
        }
        let settings = self.changes().map(|(name, _)| format!("{name}={}", value::to_text(&self.setting(name, true))));
        settings.chain(self.spec.site.iter().flat_map(Site::key_words)).collect()
    }

    /// Every setting that bears on the result, but for what is tuned or searched.
    pub fn all_settings(&self) -> Values {
        let value = |name: &str| match self.tuning() {
            Some(tuning) if tuning.candidates.iter().any(|other| other.get(name) != self.get(name)) => {
                tuning.given.get(name)
            }
            _ if self.searching().is_some_and(|searching| searching.chooses(name)) => None,
            _ => self.get(name),
        };
        let names =
            self.kind.fields.iter().chain(search_fields(&self.kind)).map(|field| &*field.name).chain([threshold::KEY]);
        let names = names.filter(|name| self.kind.bears_on_result(name));
        names.filter_map(|name| Some((name.to_owned(), value(name)?.clone()))).collect()
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("settings have only text for keys")
    }

    /// A block for a study file.
    pub fn to_toml(&self) -> String {
        let (tuned, given) = (self.tune().map(Tune::to_toml), self.tuning().map(|tuning| &tuning.given));
        let settings = given.unwrap_or(&self.spec.settings).iter();
        let lines = settings.map(|(name, value)| format!("{name} = {}\n", value::to_toml(value))).chain(tuned);
        format!("[[algorithm]]\nkind = \"{}\"\n{}", self.kind.name(), lines.collect::<String>())
    }
}

impl Serialize for Algorithm {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.spec.serialize(serializer)
    }
}

impl fmt::Debug for Algorithm {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spec.fmt(out)
    }
}
