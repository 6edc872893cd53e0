//! A trained model with all that a prediction needs.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use eciton_data::columns::Columns;
use eciton_data::{ClassRows, Dataset, ReadColumn, Reads, Scale, Schema, Surprises, Target};
use eciton_learn::description::Form;
use eciton_learn::settings::Values;
use eciton_learn::{Invalid, contain};
use eciton_stats::{Metric, Threshold};
use serde::{Deserialize, Serialize};

use super::distributions::Distributions;
use super::needs::Need;
use crate::any_model::AnyModel;
use crate::blend_model::BlendModel;
use crate::held_out::HeldOut;
use crate::importance::{Importance, Subject};
use crate::intervals::{Interval, Intervals};
use crate::registry::Registry;
use crate::run::{NUMERICS, Run};
use crate::search::Findings;
use crate::with_columns::columns_of_model;

/// A batch has about so many cells and probabilities in all, within these rows. The fewest fill a vector.
const BATCH_ROWS: (usize, usize) = (16, 4096);
const BATCH_NUMBERS: usize = 1 << 16;

/// A trained model of any kind, with its schema and how it was trained.
#[derive(Clone, Serialize, Deserialize)]
pub struct ModelFile {
    numerics: u32,
    /// The name of its kind.
    #[serde(rename = "algorithm")]
    pub kind: String,
    kind_numerics: String,
    /// If an outside program has learnt it: the kind whose models have its form.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub form: Option<String>,
    pub settings: Values,
    pub seed: u64,
    pub schema: Schema,
    /// The columns that it reads, in ascending order.
    pub reads: Vec<ReadColumn>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub importance: Option<Importance>,
    /// What its search has tried, if it had one.
    #[serde(rename = "search", skip_serializing_if = "Option::is_none")]
    pub findings: Option<Arc<Findings>>,
    /// Whether its training rows had unequal weights.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_weighted: bool,
    /// The probability from which the positive class is predicted.
    #[serde(rename = "threshold", skip_serializing_if = "Option::is_none")]
    pub(super) least: Option<f64>,
    /// Of the training rows of a hierarchy, if they are known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class_rows: Option<ClassRows>,
    /// Of the training rows' numbers. A model has it if and only if it predicts a number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<Scale>,
    /// What the errors of held-out rows say of later ones, if it predicts a number and its kind holds rows out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) intervals: Option<Intervals>,
    /// Of its training rows and of their predictions, if those are known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) distributions: Option<Distributions>,
    /// The `classes_` of the Python estimator that fitted it, unless those are its own classes, sorted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label_order: Option<Vec<String>>,
    /// If its training rows had names: a hash of each, in ascending order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) trained_on: Vec<u64>,
    /// Only its kind can read it, so that happens after the rest has been read.
    #[serde(skip, default = "unread")]
    pub(crate) model: Arc<dyn AnyModel>,
    /// Describing a large committee takes long, so it is done once, and only if it is wanted.
    #[serde(skip)]
    needs: OnceLock<Vec<Need>>,
    #[serde(skip)]
    of_columns: OnceLock<Arc<Self>>,
}

fn unread() -> Arc<dyn AnyModel> {
    Arc::new(BlendModel::default())
}

/// The place of each of these classes among those that are `known`, if it has one.
pub fn columns_of(known: &[String], classes: &[String]) -> Vec<Option<usize>> {
    let known: HashMap<&String, usize> = known.iter().zip(0..).collect();
    classes.iter().map(|name| known.get(name).copied()).collect()
}

impl ModelFile {
    pub(crate) fn new(run: &Run, schema: Schema, model: Arc<dyn AnyModel>) -> Self {
        let spec = run.algorithm.spec();
        Self {
            numerics: NUMERICS,
            kind: spec.kind.clone(),
            kind_numerics: spec.numerics.clone(),
            form: None,
            settings: run.algorithm.all_settings(),
            seed: run.seed,
            findings: run.findings.as_ref().map(|own| own.named(&schema).into()),
            schema,
            reads: Vec::new(),
            importance: None,
            is_weighted: false,
            least: run.fixed_threshold(),
            class_rows: None,
            scale: None,
            intervals: None,
            distributions: None,
            label_order: None,
            trained_on: Vec::new(),
            model,
            needs: OnceLock::new(),
            of_columns: OnceLock::new(),
        }
    }

    /// The names of its outputs.
    pub fn classes(&self) -> &[String] {
        self.schema.class_names()
    }

    pub fn threshold(&self) -> Option<Threshold> {
        self.threshold_among(self.classes())
    }

    /// The same, for probabilities of these classes.
    pub(crate) fn threshold_among(&self, classes: &[String]) -> Option<Threshold> {
        let positive = classes.iter().position(|name| Some(name) == self.schema.positive.as_ref())?;
        Some(Threshold { positive, least: self.least? })
    }

    /// How many rows to give [`Self::predict`] at once.
    pub fn batch_rows(&self) -> usize {
        (BATCH_NUMBERS / (self.schema.attributes.len() + self.classes().len())).clamp(BATCH_ROWS.0, BATCH_ROWS.1)
    }

    /// `cells` holds whole rows, one after another. Returns their outputs in the same way, before any [vote](Self::vote).
    pub fn predict(&self, cells: &[f64]) -> Vec<f64> {
        let mut outputs = vec![0.0; cells.len() / self.schema.attributes.len() * self.classes().len()];
        if !cells.is_empty() {
            self.model.predict(&self.schema, cells, &mut outputs);
        }
        outputs
    }

    pub fn sizes(&self) -> Vec<(Metric, usize)> {
        self.model.sizes()
    }

    pub fn describe(&self) -> Result<Form<'_>, Invalid> {
        contain(|| self.model.describe(&self.schema).checked(&self.schema))
    }

    /// Each part of a blend, to be described or to predict by itself. All else is the blend's.
    pub fn parts(&self) -> impl Iterator<Item = Self> {
        self.model.parts().iter().map(|part| self.with_model(part))
    }

    /// The columns that it reads, unless those are the attributes.
    pub fn columns(&self) -> Option<&Columns> {
        columns_of_model(&*self.model)
    }

    /// The model that has its [columns](Self::columns) for attributes. Without any, that is itself.
    pub fn of_columns(&self) -> &Self {
        let Some((columns, model)) = self.model.with_columns() else { return self };
        self.of_columns.get_or_init(|| {
            let mut own = Self { schema: columns.schema(&self.schema), ..self.with_model(model) };
            let read = own.needs().iter().enumerate().filter(|(_, need)| need.is_read);
            own.reads = read.map(|(attribute, _)| ReadColumn { attribute, usual: None }).collect();
            own.into()
        })
    }

    fn with_model(&self, model: &Arc<dyn AnyModel>) -> Self {
        Self {
            model: model.clone(),
            distributions: None,
            needs: OnceLock::new(),
            of_columns: OnceLock::new(),
            ..self.clone()
        }
    }

    /// It has just been trained on these rows, and has kept what it needs.
    pub(crate) fn fit_intervals(&mut self, dataset: &Dataset, train: &[u32]) {
        let Some(scale) = self.scale else { return };
        let held_out = HeldOut::of_model(&*self.model, &self.schema, dataset, train);
        let read = Vec::from_iter(self.reads.iter().map(|column| column.attribute));
        self.intervals = Intervals::fit(&held_out, &self.schema, &read, scale, dataset, train);
    }

    /// Its prediction intervals that cover this share of later rows. A refusal names the registry's kinds that have any.
    pub fn interval(&self, level: f64, registry: &Registry) -> Result<Interval, Invalid> {
        Intervals::check_level(level)?;
        let scale =
            self.scale.ok_or_else(|| Invalid("an interval is for a number, and the model predicts classes".into()))?;
        let lack = || {
            let kinds = registry.kinds().iter().map(|kind| &kind.about);
            let kinds = kinds.filter(|about| about.holds_out && about.targets.contains(&Target::Number));
            let (own, names) = (&self.kind, Vec::from_iter(kinds.map(|about| &*about.name)));
            Invalid(if names.contains(&&**own) || !self.model.parts().is_empty() {
                format!(
                    "this `{own}` has no intervals: it held no rows out, for its settings or for too few rows, or its file is of an earlier release"
                )
            } else {
                format!(
                    "`{own}` has no intervals; train `{}`, or a `blend` with `{own}` as its one part",
                    names.join("`, `")
                )
            })
        };
        self.intervals.as_ref().ok_or_else(lack)?.at(level, scale)
    }

    /// What it needs of each attribute.
    pub fn needs(&self) -> &[Need] {
        self.needs.get_or_init(|| Need::of(self.describe(), &self.schema, usize::MAX))
    }

    /// What counts the cells of later rows that it was not trained for.
    pub fn surprises(&self) -> Surprises {
        Surprises::new(&self.schema, &self.reads)
    }

    pub(crate) fn subject<'a>(&'a self, dataset: &'a Dataset) -> Subject<'a> {
        let columns = columns_of(self.classes(), dataset.schema.class_names());
        Subject { model: &*self.model, schema: &self.schema, scale: self.scale, seed: self.seed, dataset, columns }
    }

    /// Measures each attribute's importance on a dataset that was read for the model.
    pub fn measure_importance(&mut self, dataset: &Dataset) {
        self.importance = Some(self.subject(dataset).on_given_rows());
    }
}

impl fmt::Debug for ModelFile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("ModelFile")
            .field("kind", &self.kind)
            .field("settings", &self.settings)
            .finish_non_exhaustive()
    }
}

impl Reads for ModelFile {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn is_read(&self, attribute: usize) -> bool {
        self.reads.binary_search_by_key(&attribute, |column| column.attribute).is_ok()
    }

    fn cuts(&self, attribute: usize) -> &[f64] {
        &self.needs()[attribute].cuts
    }
}
