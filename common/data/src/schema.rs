//! What a dataset's columns and classes are.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::unit::with_unit;
use crate::words::find;
use crate::{Classes, DataError, DateOrder, Gaps, Target, Unit, Values};

pub const ANNOTATIONS: &str = "annotations";

/// A column that is predicted from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Attribute {
    pub name: String,
    /// The values of a nominal attribute, sorted; `None` for a numeric one. In a trained model's schema, a value that
    /// the model has no use for is empty, or the whole list is.
    pub values: Option<Vec<String>>,
    /// Of a numeric attribute that is no plain number.
    pub unit: Option<Unit>,
}

/// The attributes and the classes of a dataset, or of the model that was trained on it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Schema {
    pub attributes: Vec<Attribute>,
    /// The name of the column that is predicted.
    #[serde(rename = "target")]
    pub target_name: String,
    /// Of a numeric target that is no plain number.
    pub target_unit: Option<Unit>,
    /// `None` for a number.
    pub classes: Option<Classes>,
    /// The words that the user has named for a missing value. A model reads later files by them.
    #[doc(hidden)]
    pub missing: Option<Vec<String>>,

    /// The order of the training file's dates, if they had to have one. It settles later dates that could be either way.
    #[doc(hidden)]
    pub dates: Option<DateOrder>,
    /// The name of the class of interest. Some training rows may lack it.
    #[doc(hidden)]
    pub positive: Option<String>,
}

impl Schema {
    #[doc(hidden)]
    pub fn new(attributes: Vec<Attribute>, target_name: String, classes: Option<Classes>) -> Self {
        Self { attributes, target_name, target_unit: None, classes, missing: None, dates: None, positive: None }
    }

    /// The class of interest, if the user has named one and it is among these.
    pub fn positive_class(&self) -> Option<usize> {
        self.positive.as_ref().and_then(|name| self.classes().names.iter().position(|other| other == name))
    }

    /// Names the class of interest, as a user has typed it.
    #[doc(hidden)]
    pub fn set_positive(&mut self, typed: &str) -> Result<(), DataError> {
        let (names, target) = (&self.classes().names, self.target());
        if !target.has_one_class() {
            refuse!("`positive` needs one class a row, and the data has {target}");
        }
        let class = find(typed, names).or_else(|choices| {
            Values::new(names, &Gaps::default()).find(typed).map(|class| class as usize).ok_or(choices)
        });
        let unknown = |choices| DataError::new(format!("the `positive` class `{typed}` is in no row; {choices}"));
        self.positive = Some(names[class.map_err(unknown)?].clone());
        Ok(())
    }

    pub fn target(&self) -> Target {
        self.classes.as_ref().map_or(Target::Number, Classes::target)
    }

    /// The classes. A numeric target has none.
    #[doc(hidden)]
    #[inline]
    pub fn classes(&self) -> &Classes {
        static NONE: Classes = Classes { names: Vec::new(), hierarchy: None };
        self.classes.as_ref().unwrap_or(&NONE)
    }

    /// Whether its classes have come from a file of annotations, which names the target so.
    #[doc(hidden)]
    pub fn is_of_annotations(&self) -> bool {
        self.target_name == ANNOTATIONS && self.target() == Target::Hierarchy
    }

    /// The names of a model's outputs: its classes, or for a number the target's name. A class is known by its place in
    /// this list. In a hierarchy, parents come before their children.
    pub fn class_names(&self) -> &[String] {
        self.classes.as_ref().map_or(std::slice::from_ref(&self.target_name), |classes| &classes.names)
    }

    /// How many numbers a model gives for a row: a probability for each class, or the one number that it predicts.
    pub fn outputs(&self) -> usize {
        self.class_names().len()
    }

    /// Whether one total says it all: for a number, or for one of two classes.
    #[doc(hidden)]
    pub fn has_one_total(&self) -> bool {
        self.target().is_number() || self.target().has_one_class() && self.outputs() == 2
    }

    /// The attribute with a name that a user has typed, or else the choices.
    #[doc(hidden)]
    pub fn find_attribute(&self, typed: &str) -> Result<usize, String> {
        find(typed, &Vec::from_iter(self.attributes.iter().map(|attribute| attribute.name.clone())))
    }

    /// None for a top class, or where there is no hierarchy.
    pub fn parents(&self, class: usize) -> &[u32] {
        self.classes().parents(class)
    }

    /// What it takes for a missing value in later rows.
    #[doc(hidden)]
    pub fn gaps(&self) -> Gaps {
        Gaps::new(self.missing.as_deref())
    }

    /// Turns the codes of other attributes' values into its own. A value that matches none becomes missing.
    pub(crate) fn recoder<'a>(&self, from: impl Iterator<Item = &'a Attribute>) -> impl Fn(&mut Array2<f64>) {
        let gaps = self.gaps();
        let codes = |(theirs, ours): (&Attribute, &Attribute)| {
            let ours = Values::new(ours.values.as_ref().filter(|_| ours.values != theirs.values)?, &gaps);
            let find = |value: &String| ours.find(value).map_or(f64::NAN, f64::from);
            Some(Vec::from_iter(theirs.values.as_ref()?.iter().map(find)))
        };
        let codes = Vec::from_iter(from.zip(&self.attributes).map(codes));
        move |cells| {
            for (codes, mut column) in codes.iter().zip(cells.columns_mut()) {
                let Some(codes) = codes else { continue };
                column.mapv_inplace(|cell| if cell.is_nan() { cell } else { codes[cell as usize] });
            }
        }
    }

    /// Checks a schema that did not come from a reader.
    #[doc(hidden)]
    pub fn is_sound(&self) -> bool {
        let is_sound = |Classes { names, hierarchy }: &Classes| {
            !names.is_empty() && hierarchy.as_ref().is_none_or(|hierarchy| hierarchy.is_sound(names.len()))
        };
        !self.attributes.is_empty() && self.classes.as_ref().map_or(self.positive.is_none(), is_sound)
    }
}

impl Attribute {
    #[doc(hidden)]
    pub fn new(name: String, values: Option<Vec<String>>) -> Self {
        Self { name, values, unit: None }
    }

    /// The name of one of a nominal attribute's values.
    #[doc(hidden)]
    pub fn value(&self, index: usize) -> &str {
        &self.values.as_deref().unwrap_or_default()[index]
    }

    /// A cell of a numeric attribute, with its unit. `digits` writes a number.
    #[doc(hidden)]
    pub fn write(&self, cell: f64, digits: impl Fn(f64) -> String) -> String {
        with_unit(cell, self.unit.as_ref(), digits)
    }
}

/// What a reader of later rows must know of a model. A schema alone stands for one that reads all its attributes.
pub trait Reads {
    fn schema(&self) -> &Schema;

    /// Whether any prediction depends on an attribute.
    fn is_read(&self, _attribute: usize) -> bool {
        true
    }

    /// The numbers that it compares an attribute with, in ascending order.
    fn cuts(&self, _attribute: usize) -> &[f64] {
        &[]
    }
}

impl Reads for Schema {
    fn schema(&self) -> &Schema {
        self
    }
}
