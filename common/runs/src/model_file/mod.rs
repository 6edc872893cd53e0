//! The model file, with all that a prediction needs: versioned JSON, or [compact](crate::compact).

pub(crate) mod compact;
mod needs;
mod withholding;

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use eciton_data::{ClassRows, Dataset, ReadColumn, Scale, Schema, Surprises};
use eciton_learn::description::Form;
use eciton_learn::settings::Values;
use eciton_learn::{Invalid, contain};
use eciton_stats::{Metric, Threshold};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::algorithm::{first_version, is_first_version};
use crate::any_model::{AnyModel, Encoded};
use crate::importance::permutation::{Importance, Subject};
use crate::registry::Registry;
use crate::run::{NUMERICS, Run};
use compact::VERSION as COMPACT_VERSION;
use needs::Need;

const FORMAT: &str = "eciton-model";
/// Version 2 added the `factor` of a network's input, 3 the schema's `missing`, `empty_first` and `columns`, 4
/// scorecards, more operators, `positive` and `threshold`, 5 rule sets and multiway trees, 6 networks of full
/// layers and blends, 7 numeric targets, and 8 `reads`, `label_order` and withheld values.
pub const MODEL_VERSION: u32 = 8;
/// A batch has about so many cells and probabilities in all, within these rows. The fewest fill a vector.
const BATCH_ROWS: (usize, usize) = (16, 4096);
const BATCH_NUMBERS: usize = 1 << 16;

/// A trained model of any kind, with its schema and how it was trained.
#[derive(Clone)]
pub struct ModelFile {
    /// The name of its kind.
    pub kind: String,
    pub settings: Values,
    pub seed: u64,
    pub schema: Schema,
    pub importance: Option<Importance>,
    /// Of the training rows of a hierarchy. The first release stored none.
    pub class_rows: Option<ClassRows>,
    /// Of the training rows' numbers. A model has it if and only if it predicts a number.
    pub scale: Option<Scale>,
    /// The `classes_` of the Python estimator that fitted it, unless those are its own classes, sorted.
    pub label_order: Option<Vec<String>>,
    /// The probability from which the positive class is predicted.
    least: Option<f64>,
    numerics: u32,
    kind_numerics: String,
    pub(crate) model: Arc<dyn AnyModel>,
    /// Files before version 8 lack it.
    pub(crate) reads: Option<Vec<ReadColumn>>,
    /// Describing a large committee takes long, so it is done once, and only if it is wanted.
    needs: OnceLock<Vec<Need>>,
}

#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    format: String,
    version: u32,
    numerics: u32,
    algorithm: String,
    #[serde(default = "first_version", skip_serializing_if = "is_first_version")]
    kind_numerics: String,
    settings: Values,
    seed: u64,
    schema: Cow<'a, Schema>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reads: Option<Vec<ReadColumn>>,
    #[serde(borrow)]
    model: &'a RawValue,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    importance: Option<Importance>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    threshold: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    class_rows: Option<ClassRows>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    scale: Option<Scale>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    label_order: Option<Vec<String>>,
}

#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error("the model file is cut off; copy or train it again")]
    CutOff,
    #[error("this is not an Eciton model file")]
    Foreign,
    #[error(
        "the model file has format version {0}, and this Eciton reads up to {MODEL_VERSION}; a newer Eciton opens it"
    )]
    Newer(u32),
    #[error(
        "the compact model file has version {0}, and this Eciton reads up to {COMPACT_VERSION}; a newer Eciton opens it"
    )]
    NewerCompact(u32),
    #[error("the model is of the kind `{0}`, which this program lacks; open it with the program that trained it")]
    UnknownKind(String),
    #[error("the model file is damaged: {0}")]
    Damaged(String),
}

impl ModelError {
    pub(crate) fn in_model(cause: impl fmt::Display) -> Self {
        Self::Damaged(format!("in `model`, {cause}"))
    }
}

fn unwritable(cause: impl fmt::Display) -> Invalid {
    Invalid(format!("the model cannot be written as JSON: {cause}"))
}

/// Says why some text is not a model file that this release reads.
fn diagnose(text: &str, cause: &dyn fmt::Display) -> ModelError {
    #[derive(Deserialize)]
    struct Stamp {
        format: String,
        version: u32,
    }
    match serde_json::from_str::<Stamp>(text) {
        Err(error) if error.is_eof() => ModelError::CutOff,
        Err(error) if error.is_syntax() && text.contains(FORMAT) => ModelError::Damaged(error.to_string()),
        Ok(Stamp { format, version }) if format == FORMAT && version > MODEL_VERSION => ModelError::Newer(version),
        Ok(Stamp { format, .. }) if format == FORMAT => ModelError::Damaged(cause.to_string()),
        _ => ModelError::Foreign,
    }
}

/// The place of each of these classes among those that are `known`, if it has one.
pub(crate) fn columns_of(known: &[String], classes: &[String]) -> Vec<Option<usize>> {
    let known: HashMap<&String, usize> = known.iter().zip(0..).collect();
    classes.iter().map(|name| known.get(name).copied()).collect()
}

impl ModelFile {
    pub(crate) fn new(run: &Run, schema: Schema, model: Arc<dyn AnyModel>) -> Self {
        let spec = run.algorithm.spec();
        Self {
            kind: spec.kind.clone(),
            settings: run.algorithm.all_settings(),
            seed: run.seed,
            schema,
            importance: None,
            class_rows: None,
            scale: None,
            label_order: None,
            least: run.fixed_threshold(),
            numerics: NUMERICS,
            kind_numerics: spec.numerics.clone(),
            model,
            reads: None,
            needs: OnceLock::new(),
        }
    }

    /// Whether these bytes start as a compact file does.
    pub fn is_compact(bytes: &[u8]) -> bool {
        compact::is_compact(bytes)
    }

    /// Whether a file of this name is to be compact.
    pub fn is_compact_name(path: &Path) -> bool {
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("eciton"))
    }

    /// Writes the form that a file of this name has.
    pub fn write_as(&self, path: &Path, out: &mut dyn Write) -> io::Result<()> {
        if Self::is_compact_name(path) {
            out.write_all(&self.to_compact().map_err(io::Error::other)?)
        } else {
            self.write_json(&self.model.to_json()?, out)
        }
    }

    pub fn to_json(&self) -> Result<String, Invalid> {
        let json = self.json_around(&self.model.to_json().map_err(unwritable)?)?;
        Ok(String::from_utf8(json).expect("JSON is text"))
    }

    pub fn to_compact(&self) -> Result<Vec<u8>, Invalid> {
        match self.model.to_binary().map_err(unwritable)? {
            Some(binary) => self.compact_around(&binary),
            None => compact::write(self.to_json()?.as_bytes(), &[]).map_err(unwritable),
        }
    }

    /// The form that is quicker to write and read.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Invalid> {
        match self.model.to_binary().map_err(unwritable)? {
            Some(binary) => self.compact_around(&binary),
            None => self.to_json().map(String::into_bytes),
        }
    }

    fn compact_around(&self, binary: &[u8]) -> Result<Vec<u8>, Invalid> {
        compact::write(&self.json_around(RawValue::NULL)?, binary).map_err(unwritable)
    }

    fn json_around(&self, model: &RawValue) -> Result<Vec<u8>, Invalid> {
        let mut json = Vec::new();
        self.write_json(model, &mut json).map_err(unwritable).map(|()| json)
    }

    fn write_json(&self, model: &RawValue, out: &mut dyn Write) -> io::Result<()> {
        let stored = Stored {
            format: FORMAT.into(),
            version: MODEL_VERSION,
            numerics: self.numerics,
            algorithm: self.kind.clone(),
            kind_numerics: self.kind_numerics.clone(),
            settings: self.settings.clone(),
            seed: self.seed,
            schema: Cow::Borrowed(&self.schema),
            reads: self.reads.clone(),
            model,
            importance: self.importance.clone(),
            threshold: self.least,
            class_rows: self.class_rows.clone(),
            scale: self.scale,
            label_order: self.label_order.clone(),
        };
        serde_json::to_writer(&mut *out, &stored)?;
        out.write_all(b"\n")
    }

    /// Reads either form.
    pub fn from_bytes(bytes: &[u8], registry: &Registry) -> Result<Self, ModelError> {
        if !compact::is_compact(bytes) {
            return Self::read(bytes, &[], registry);
        }
        let (json, binary) = compact::read(bytes)?;
        Self::read(&json, binary, registry)
    }

    fn read(json: &[u8], binary: &[u8], registry: &Registry) -> Result<Self, ModelError> {
        let (text, ..) = encoding_rs::UTF_8.decode(json);
        let stored: Stored<'_> = serde_json::from_str(&text).map_err(|error| diagnose(&text, &error))?;
        if stored.format != FORMAT || stored.version > MODEL_VERSION {
            return Err(diagnose(&text, &"its format is unknown"));
        }
        let Stored {
            numerics,
            algorithm,
            kind_numerics,
            settings,
            seed,
            schema,
            reads,
            model,
            importance,
            threshold,
            class_rows,
            scale,
            label_order,
            ..
        } = stored;
        let kind = registry.find(&algorithm).map_err(|_| ModelError::UnknownKind(algorithm.clone()))?;
        let model = if binary.is_empty() { Encoded::Json(model.get().into()) } else { Encoded::Binary(binary.into()) };
        let model = (kind.read_model)(&model)?;
        let fits = schema.is_sound()
            && reads.iter().flatten().all(|column| column.attribute < schema.attributes.len())
            && importance.as_ref().is_none_or(|measured| measured.rises.len() == schema.attributes.len())
            && threshold.is_none_or(|least| (0.0..=1.0).contains(&least) && schema.positive.is_some())
            && class_rows.as_ref().is_none_or(|counted| counted.is_sound(schema.class_names().len()))
            && scale.is_some() == schema.target().is_number()
            && model.fits(&schema);
        if !fits {
            return Err(ModelError::Damaged("it does not fit its own attributes and classes".into()));
        }
        let schema = schema.into_owned();
        Ok(Self {
            kind: algorithm,
            settings,
            seed,
            schema,
            importance,
            class_rows,
            scale,
            label_order,
            least: threshold,
            numerics,
            kind_numerics,
            model,
            reads,
            needs: OnceLock::new(),
        })
    }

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

    /// `cells` holds whole rows, one after another. Returns their probabilities in the same way.
    pub fn predict(&self, cells: &[f64]) -> Vec<f64> {
        let mut probabilities = vec![0.0; cells.len() / self.schema.attributes.len() * self.classes().len()];
        if !cells.is_empty() {
            self.model.predict(&self.schema, cells, &mut probabilities);
        }
        probabilities
    }

    pub fn sizes(&self) -> Vec<(Metric, usize)> {
        self.model.sizes()
    }

    pub fn describe(&self) -> Result<Form<'_>, Invalid> {
        contain(|| self.model.describe(&self.schema).checked(&self.schema))
    }

    /// What it needs of each attribute.
    pub fn needs(&self) -> &[Need] {
        self.needs.get_or_init(|| Need::of(self.describe(), &self.schema))
    }

    /// The columns that it reads, in ascending order.
    pub fn reads(&self) -> Vec<ReadColumn> {
        self.reads.clone().unwrap_or_else(|| {
            let read = self.needs().iter().enumerate().filter(|(_, need)| need.is_read);
            read.map(|(attribute, _)| ReadColumn { attribute, usual: None }).collect()
        })
    }

    /// What counts the cells of later rows that it was not trained for.
    pub fn surprises(&self) -> Surprises {
        Surprises::new(&self.schema, &self.reads())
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
