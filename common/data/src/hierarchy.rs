//! Class hierarchies: trees and directed acyclic graphs under an unnamed root.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::error::quote;
use crate::{Classes, DataError, Labels, limits};

/// The three roots of the Gene Ontology, which every annotated gene has.
const GO_ROOTS: [&str; 3] = ["GO0003674", "GO0005575", "GO0008150"];

/// Classes are numbered so that parents come first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hierarchy {
    /// Each class's parents; none for a top class.
    pub(crate) parents: Vec<Vec<u32>>,
    /// Readable names, or empty if there are none.
    pub(crate) titles: Vec<String>,
    /// A whole ontology, of which a dataset keeps only the classes that its rows have.
    pub(crate) ontology: bool,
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
        self.hierarchy.is_some() && GO_ROOTS.contains(&name.as_str())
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

/// A hierarchy as it is declared, in any order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Declared {
    parents: BTreeMap<String, BTreeSet<String>>,
    titles: BTreeMap<String, String>,
    pub ontology: bool,
}

impl Declared {
    pub fn class(&mut self, name: &str) -> Result<&mut BTreeSet<String>, DataError> {
        if self.parents.len() >= limits::CLASSES && !self.parents.contains_key(name) {
            return Err(DataError::new(format!("the hierarchy has more than {} classes, the limit", limits::CLASSES)));
        }
        Ok(self.parents.entry(name.to_owned()).or_default())
    }

    /// A parent named `root` is the root itself, and no class.
    pub fn edge(&mut self, parent: &str, child: &str) -> Result<(), DataError> {
        if parent.eq_ignore_ascii_case("root") {
            return self.class(child).map(drop);
        }
        self.class(parent)?;
        self.class(child)?.insert(parent.to_owned());
        Ok(())
    }

    /// A class named by its whole path, such as `01/02/03`, and with it its ancestors.
    pub fn path(&mut self, path: &str) -> Result<(), DataError> {
        if path.matches('/').count() >= limits::DEPTH {
            return Err(too_deep());
        }
        let mut child = path;
        while let Some((parent, _)) = child.rsplit_once('/') {
            self.class(child)?.insert(parent.to_owned());
            child = parent;
        }
        self.class(child).map(drop)
    }

    /// Takes back a class, and with it any edge down from it.
    pub fn remove(&mut self, name: &str) {
        self.parents.remove(name);
    }

    pub fn title(&mut self, name: &str, title: &str) {
        self.titles.insert(name.to_owned(), title.to_owned());
    }

    /// Numbers the classes by depth and then by name.
    pub fn build(self) -> Result<Classes, DataError> {
        let names: Vec<&String> = self.parents.keys().collect();
        let find = |name| names.binary_search(&name).ok();
        let parents: Vec<Vec<usize>> =
            self.parents.values().map(|parents| parents.iter().filter_map(find).collect()).collect();
        let mut children = vec![Vec::new(); names.len()];
        for (child, parents) in parents.iter().enumerate() {
            parents.iter().for_each(|&parent| children[parent].push(child));
        }
        let mut waiting: Vec<usize> = parents.iter().map(Vec::len).collect();
        let mut level: Vec<usize> = (0..names.len()).filter(|&class| waiting[class] == 0).collect();
        let (mut order, mut depth) = (Vec::new(), 0);
        while !level.is_empty() {
            depth += 1;
            if depth > limits::DEPTH {
                return Err(too_deep());
            }
            let mut next = Vec::new();
            for &child in level.iter().flat_map(|&class| &children[class]) {
                waiting[child] -= 1;
                next.extend((waiting[child] == 0).then_some(child));
            }
            next.sort_unstable();
            order.extend(std::mem::replace(&mut level, next));
        }
        if order.len() < names.len() {
            let cycle: Vec<&str> = cycle(&parents, &waiting).into_iter().map(|class| names[class].as_str()).collect();
            return Err(DataError::new(format!("the hierarchy has a cycle, {}", quote(&cycle.join(" -> ")))));
        }
        if order.is_empty() {
            return Err(DataError::new("the hierarchy has no classes"));
        }
        let mut numbers = vec![0; names.len()];
        order.iter().zip(0u32..).for_each(|(&class, number)| numbers[class] = number);
        let numbered = |&class: &usize| parents[class].iter().map(|&parent| numbers[parent]).collect();
        let title = |&class: &usize| self.titles.get(names[class]).cloned().unwrap_or_default();
        let titles = if self.titles.is_empty() { Vec::new() } else { order.iter().map(title).collect() };
        let hierarchy = Hierarchy { parents: order.iter().map(numbered).collect(), titles, ontology: self.ontology };
        Ok(Classes { names: order.iter().map(|&class| names[class].clone()).collect(), hierarchy: Some(hierarchy) })
    }
}

fn too_deep() -> DataError {
    DataError::new(format!("the hierarchy is more than {} levels deep, the limit", limits::DEPTH))
}

/// Walks up through classes that still wait for a parent, until one comes round again.
fn cycle(parents: &[Vec<usize>], waiting: &[usize]) -> Vec<usize> {
    let mut steps = vec![None; parents.len()];
    let mut walk = Vec::new();
    let mut class = waiting.iter().position(|&count| count > 0).expect("some class is left over");
    while steps[class].is_none() {
        steps[class] = Some(walk.len());
        walk.push(class);
        class = *parents[class].iter().find(|&&parent| waiting[parent] > 0).expect("it waits for a parent");
    }
    walk.push(class);
    walk.drain(steps[class].unwrap_or(0)..).rev().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build(edges: &[(&str, &str)]) -> Result<Classes, DataError> {
        let mut declared = Declared::default();
        edges.iter().for_each(|(parent, child)| declared.edge(parent, child).unwrap());
        declared.build()
    }

    #[test]
    fn the_order_of_declaration_does_not_matter() {
        let mut edges = [("root", "z"), ("root", "b"), ("z", "m"), ("m", "a"), ("b", "a")];
        let classes = build(&edges).unwrap();
        edges.reverse();
        assert_eq!(classes, build(&edges).unwrap());
        assert_eq!(classes.names, ["b", "z", "m", "a"]);
        let hierarchy = classes.hierarchy.unwrap();
        assert_eq!(hierarchy.weights(0.75), [0.75, 0.75, 0.5625, 0.75 * (0.75 + 0.5625) / 2.0]);
        let mut labels = vec![3, 3];
        hierarchy.close(&mut labels, &mut [false; 4]);
        assert_eq!(labels, [0, 1, 2, 3]);
    }

    #[test]
    fn a_long_chain_is_refused_without_recursion() {
        let names: Vec<String> = (0..50_000).map(|class| class.to_string()).collect();
        let edges: Vec<(&str, &str)> = names.windows(2).map(|pair| (&*pair[0], &*pair[1])).collect();
        assert!(build(&edges).unwrap_err().cause.contains("levels deep"));
    }
}
