//! Class hierarchies: trees and directed acyclic graphs under an unnamed root.

use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};

use crate::{Classes, Labels, Target};

/// The three roots of the Gene Ontology, which every annotated gene has.
const GO_ROOTS: [&str; 3] = ["GO0003674", "GO0005575", "GO0008150"];

/// Classes are numbered so that parents come first.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Hierarchy {
    /// Each class's parents; none for a top class.
    pub(crate) parents: Vec<Vec<u32>>,
    /// Readable names, or empty if there are none.
    pub(crate) titles: Vec<String>,
    /// A whole ontology, of which a dataset keeps only the classes that its rows have.
    pub(crate) ontology: bool,
    /// Whether a file has a 0/1 column for each class. With no parents, the classes are then a set of labels.
    #[serde(default)]
    pub(crate) columns: bool,
}

/// In JSON, a field that is not in use is left out, so that the model file keeps its version.
impl Serialize for Hierarchy {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_whole = self.columns || !serializer.is_human_readable();
        let mut out = serializer.serialize_struct("Hierarchy", 3 + usize::from(is_whole))?;
        out.serialize_field("parents", &self.parents)?;
        out.serialize_field("titles", &self.titles)?;
        out.serialize_field("ontology", &self.ontology)?;
        if is_whole {
            out.serialize_field("columns", &self.columns)?;
        }
        out.end()
    }
}

impl Hierarchy {
    pub fn parents(&self, class: usize) -> &[u32] {
        &self.parents[class]
    }

    pub fn title(&self, class: usize) -> Option<&str> {
        self.titles.get(class).map(String::as_str).filter(|title| !title.is_empty())
    }

    pub fn is_tree(&self) -> bool {
        self.parents.iter().all(|parents| parents.len() <= 1)
    }

    /// The number of classes on the longest path.
    pub fn depth(&self) -> usize {
        let mut depths: Vec<usize> = Vec::with_capacity(self.parents.len());
        for parents in &self.parents {
            depths.push(1 + parents.iter().map(|&parent| depths[parent as usize]).max().unwrap_or(0));
        }
        depths.into_iter().max().unwrap_or(0)
    }

    /// `w(c) = decay x the mean weight of c's parents`, the root's being 1.
    pub fn weights(&self, decay: f64) -> Vec<f64> {
        let mut weights: Vec<f64> = Vec::with_capacity(self.parents.len());
        for parents in &self.parents {
            let sum: f64 = parents.iter().map(|&parent| weights[parent as usize]).sum();
            weights.push(decay * if parents.is_empty() { 1.0 } else { sum / parents.len() as f64 });
        }
        weights
    }

    /// Adds all ancestors to `classes` and sorts them. `marks` has a `false` for each class, before and after.
    pub fn close(&self, classes: &mut Vec<u32>, marks: &mut [bool]) {
        let mut mark = |class: u32| !std::mem::replace(&mut marks[class as usize], true);
        classes.retain(|&class| mark(class));
        let mut next = 0;
        while let Some(&class) = classes.get(next) {
            classes.extend(self.parents(class as usize).iter().filter(|&&parent| mark(parent)));
            next += 1;
        }
        classes.iter().for_each(|&class| marks[class as usize] = false);
        classes.sort_unstable();
    }

    /// Adds top classes at the end, until there are so many classes.
    pub(crate) fn widen(&mut self, classes: usize) {
        self.parents.resize(classes, Vec::new());
    }

    pub(crate) fn is_sound(&self, classes: usize) -> bool {
        self.parents.len() == classes
            && (0..).zip(&self.parents).all(|(class, parents)| parents.iter().all(|&parent| parent < class))
    }
}

impl Classes {
    /// Whether a class is one of the three roots of the Gene Ontology.
    pub fn is_go_root(&self, class: usize) -> bool {
        let name = self.names[class].replace([':', '_'], "");
        GO_ROOTS.contains(&name.as_str()) && self.target() == Target::Hierarchy
    }

    /// Drops the terms of an ontology that no row has.
    pub(crate) fn trim_ontology(&mut self, labels: &mut Labels) {
        let Some(hierarchy) = self.hierarchy.as_mut().filter(|hierarchy| hierarchy.ontology) else { return };
        let counts = labels.counts(self.names.len());
        let kept: Vec<usize> = (0..counts.len()).filter(|&class| counts[class] > 0).collect();
        let mut numbers = vec![0; counts.len()];
        kept.iter().zip(0u32..).for_each(|(&class, number)| numbers[class] = number);
        let renumbered = |&class: &usize| hierarchy.parents[class].iter().map(|&up| numbers[up as usize]).collect();
        hierarchy.parents = kept.iter().map(renumbered).collect();
        hierarchy.titles = kept.iter().filter_map(|&class| hierarchy.titles.get(class).cloned()).collect();
        self.names = kept.iter().map(|&class| self.names[class].clone()).collect();
        labels.renumber(&numbers);
    }
}
