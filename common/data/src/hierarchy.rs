//! Class hierarchies: trees and directed acyclic graphs under an unnamed root.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::{Labels, Target};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Classes {
    /// Sorted: flat classes that are all whole numbers by size, and a hierarchy by depth first, so that parents come
    /// before their children.
    pub names: Vec<String>,
    /// `None` for one class a row. A set of labels is a hierarchy with only top classes.
    pub hierarchy: Option<Hierarchy>,
}

/// Classes are numbered so that parents come first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hierarchy {
    /// Each class's parents; none for a top class.
    pub(crate) parents: Vec<Vec<u32>>,
    /// Readable names, or empty if there are none.
    pub(crate) titles: Vec<String>,
    /// A whole ontology, of which a dataset keeps only the classes that its rows have.
    pub(crate) ontology: bool,
    /// Whether a file has a 0/1 column for each class. With no parents, the classes are then a set of labels.
    pub(crate) columns: bool,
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

    pub fn is_sound(&self, classes: usize) -> bool {
        self.parents.len() == classes
            && (0..).zip(&self.parents).all(|(class, parents)| parents.iter().all(|&parent| parent < class))
    }
}

impl Classes {
    pub fn new(names: Vec<String>, hierarchy: Option<Hierarchy>) -> Self {
        Self { names, hierarchy }
    }

    pub fn target(&self) -> Target {
        match &self.hierarchy {
            None => Target::Class,
            Some(Hierarchy { columns: true, parents, .. }) if parents.iter().all(Vec::is_empty) => Target::Labels,
            Some(_) => Target::Hierarchy,
        }
    }

    /// Whether a file has a 0/1 column for each class.
    pub fn are_columns(&self) -> bool {
        self.hierarchy.as_ref().is_some_and(|hierarchy| hierarchy.columns)
    }

    /// None for a top class, or where there is no hierarchy.
    pub fn parents(&self, class: usize) -> &[u32] {
        self.hierarchy.as_ref().map_or(&[], |hierarchy| hierarchy.parents(class))
    }

    /// A class's name, with its readable title if it has one.
    pub fn describe(&self, class: usize) -> String {
        match self.hierarchy.as_ref().and_then(|hierarchy| hierarchy.title(class)) {
            Some(title) => format!("{} ({title})", self.names[class]),
            None => self.names[class].clone(),
        }
    }

    /// Whether a class says nothing of a row: it is a root of the Gene Ontology, or the only top class of any other.
    pub fn is_root(&self, class: usize) -> bool {
        let is_top = |class: usize| self.parents(class).is_empty();
        self.is_go_root(class) || class == 0 && self.names.len() > 1 && !(1..self.names.len()).any(is_top)
    }

    /// Drops the classes that are not marked, here and in each row.
    pub fn keep(&mut self, marks: &[bool], labels: &mut Labels) {
        let Some(hierarchy) = &mut self.hierarchy else { return };
        let (kept, mut numbers) =
            (Vec::from_iter((0..marks.len()).filter(|&class| marks[class])), vec![None; marks.len()]);
        kept.iter().zip(0u32..).for_each(|(&class, number)| numbers[class] = Some(number));
        let renumbered = |classes: &[u32]| Vec::from_iter(classes.iter().filter_map(|&class| numbers[class as usize]));
        hierarchy.parents = kept.iter().map(|&class| renumbered(&hierarchy.parents[class])).collect();
        hierarchy.titles = kept.iter().filter_map(|&class| hierarchy.titles.get(class).cloned()).collect();
        self.names = kept.iter().map(|&class| self.names[class].clone()).collect();
        *labels = (0..labels.rows()).map(|row| renumbered(labels.of(row))).collect();
    }

    /// Adds at the end those of a model's classes that it lacks, each under its parents there.
    pub(crate) fn add_absent(&mut self, model: &Self) {
        let mut places: HashMap<String, u32> = self.names.iter().cloned().zip(0..).collect();
        for (class, name) in model.names.iter().enumerate() {
            if !places.contains_key(name) {
                let parents =
                    model.parents(class).iter().map(|&parent| places[&model.names[parent as usize]]).collect();
                if let Some(hierarchy) = &mut self.hierarchy {
                    hierarchy.parents.push(parents);
                }
                places.insert(name.clone(), self.names.len() as u32);
                self.names.push(name.clone());
            }
        }
    }
}
