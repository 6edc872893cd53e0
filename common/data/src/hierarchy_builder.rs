//! Builds a hierarchy from its edges or paths, and refuses cycles.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::{Classes, DataError, Hierarchy, limits, quote};

/// The name of a target that is several columns.
pub const LABELS: &str = "labels";

/// Declared classes, numbered by name.
struct Graph<'a> {
    names: Vec<&'a String>,
    parents: Vec<Vec<usize>>,
    /// Level by level from the top. A class in or below a cycle is never reached, and still waits for some parents.
    order: Vec<usize>,
    depth: usize,
    waiting: Vec<usize>,
}

/// A hierarchy as it is declared, in any order.
#[derive(Clone, Debug, Default)]
pub struct Declared {
    parents: BTreeMap<String, BTreeSet<String>>,
    titles: BTreeMap<String, String>,
    pub ontology: bool,
    columns: bool,
}

impl Declared {
    /// Classes that each have a 0/1 column, from each one's parent and name.
    pub fn of_columns<'a>(labels: impl Iterator<Item = (Option<&'a str>, &'a str)>) -> Result<Classes, DataError> {
        let mut declared = Self { columns: true, ..Self::default() };
        for (parent, name) in labels {
            if declared.parents.contains_key(name) {
                refuse!("the label {} is named twice", quote(name));
            }
            declared.class(name)?.extend(parent.map(String::from));
        }
        if declared.parents.is_empty() { Err(DataError::new("no label is named")) } else { declared.build() }
    }

    pub fn class(&mut self, name: &str) -> Result<&mut BTreeSet<String>, DataError> {
        if self.parents.len() >= limits::CLASSES && !self.parents.contains_key(name) {
            refuse!("the hierarchy has more than {} classes, the limit", limits::CLASSES);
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

    pub fn title(&mut self, name: &str, title: &str) {
        self.titles.insert(name.to_owned(), title.to_owned());
    }

    /// Removes the classes that are in or below a cycle. Returns each with such a cycle, in words.
    pub fn take_cycles(&mut self) -> Vec<(String, Rc<str>)> {
        let cyclic = self.graph().cycles();
        cyclic.iter().for_each(|(name, _)| drop(self.parents.remove(name)));
        cyclic
    }

    fn graph(&self) -> Graph<'_> {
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
            let mut next = Vec::new();
            for &child in level.iter().flat_map(|&class| &children[class]) {
                waiting[child] -= 1;
                next.extend((waiting[child] == 0).then_some(child));
            }
            next.sort_unstable();
            order.extend(std::mem::replace(&mut level, next));
        }
        Graph { names, parents, order, depth, waiting }
    }

    /// Numbers the classes by depth and then by name.
    pub fn build(self) -> Result<Classes, DataError> {
        let graph = self.graph();
        if graph.depth > limits::DEPTH {
            return Err(too_deep());
        }
        if let Some((_, cycle)) = graph.cycles().first() {
            refuse!("the hierarchy has a cycle, {cycle}");
        }
        let Graph { names, parents, order, .. } = graph;
        if order.is_empty() {
            refuse!("the hierarchy has no classes");
        }
        let mut numbers = vec![0; names.len()];
        order.iter().zip(0u32..).for_each(|(&class, number)| numbers[class] = number);
        let numbered = |&class: &usize| parents[class].iter().map(|&parent| numbers[parent]).collect();
        let title = |&class: &usize| self.titles.get(names[class]).cloned().unwrap_or_default();
        let titles = if self.titles.is_empty() { Vec::new() } else { order.iter().map(title).collect() };
        let parents = order.iter().map(numbered).collect();
        let hierarchy = Hierarchy { parents, titles, ontology: self.ontology, columns: self.columns };
        Ok(Classes::new(order.iter().map(|&class| names[class].clone()).collect(), Some(hierarchy)))
    }
}

fn too_deep() -> DataError {
    DataError::new(format!("the hierarchy is more than {} levels deep, the limit", limits::DEPTH))
}

impl Graph<'_> {
    /// Each class that is in or below a cycle, with that cycle. A walk goes up through classes that wait, until one comes
    /// round again or is known.
    fn cycles(&self) -> Vec<(String, Rc<str>)> {
        let (mut found, mut steps) = (BTreeMap::<usize, Rc<str>>::new(), vec![None; self.names.len()]);
        for mut class in (0..self.names.len()).filter(|&class| self.waiting[class] > 0) {
            let mut walk = Vec::new();
            while steps[class].is_none() {
                steps[class] = Some(walk.len());
                walk.push(class);
                class = *self.parents[class].iter().find(|&&up| self.waiting[up] > 0).expect("it waits for a parent");
            }
            let cycle = found.get(&class).cloned().unwrap_or_else(|| {
                let round = walk[steps[class].unwrap_or(0)..].iter().chain([&class]).rev();
                quote(&Vec::from_iter(round.map(|&class| self.names[class].as_str())).join(" -> ")).into()
            });
            found.extend(walk.into_iter().map(|class| (class, cycle.clone())));
        }
        found.into_iter().map(|(class, cycle)| (self.names[class].clone(), cycle)).collect()
    }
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
