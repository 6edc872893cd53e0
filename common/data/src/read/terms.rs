//! Reads a cell that names some classes of a hierarchy.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::table::composed;
use crate::Classes;
use crate::error::quote;

const SEPARATORS: [&[char]; 4] = [&['@'], &[';', '|'], &[','], &[' ']];

/// What a name in a file stands for.
#[derive(Clone)]
pub(super) enum Meaning {
    Class(u32),
    /// An ontology's obsolete term, and the classes that replace it.
    Obsolete(Vec<u32>),
    /// A term that cannot be a label, for this reason.
    Faulty(String),
}

pub(super) struct Terms {
    pub classes: Classes,
    pub meanings: FxHashMap<String, Meaning>,
    marks: Vec<bool>,
    /// The obsolete terms that the current file has.
    obsolete: BTreeSet<String>,
}

impl Terms {
    pub fn new(classes: Classes) -> Self {
        let meanings = classes.names.iter().cloned().zip((0..).map(Meaning::Class)).collect();
        Self { marks: vec![false; classes.names.len()], classes, meanings, obsolete: BTreeSet::new() }
    }

    /// Adds a cell's classes and their ancestors to `labels`. Returns how many the cell itself names.
    pub fn read(&mut self, cell: &str, labels: &mut Vec<u32>) -> Result<usize, String> {
        self.split(&composed(cell), &SEPARATORS, labels)?;
        let named = labels.len();
        self.classes.hierarchy.as_ref().expect("it was built as one").close(labels, &mut self.marks);
        Ok(named)
    }

    /// Splits text at one kind of separator after another, until each piece is a class.
    fn split(&mut self, text: &str, separators: &[&[char]], labels: &mut Vec<u32>) -> Result<(), String> {
        match (self.meanings.get(text), separators) {
            (Some(&Meaning::Class(class)), _) => labels.push(class),
            (Some(Meaning::Obsolete(classes)), _) => {
                labels.extend(classes);
                self.obsolete.insert(text.to_owned());
            }
            (Some(Meaning::Faulty(why)), _) => return Err(format!("{} {why}", quote(text))),
            (None, _) if text.is_empty() => {}
            (None, [first, rest @ ..]) => {
                text.split(*first).try_for_each(|piece| self.split(piece.trim(), rest, labels))?
            }
            (None, []) => {
                let advice = "it may be misspelt or obsolete, or the `hierarchy` (--hierarchy) incomplete";
                return Err(format!("{} is not a class of the hierarchy; {advice}", quote(text)));
            }
        }
        Ok(())
    }

    /// Notices of the obsolete terms since the last call.
    pub fn take_notices(&mut self) -> Vec<String> {
        let (mut replaced, mut dropped) = (Vec::new(), Vec::new());
        for term in std::mem::take(&mut self.obsolete) {
            match &self.meanings[&term] {
                Meaning::Obsolete(classes) if !classes.is_empty() => {
                    let names = Vec::from_iter(classes.iter().map(|&class| quote(&self.classes.names[class as usize])));
                    replaced.push(format!("{} as {}", quote(&term), names.join(" and ")));
                }
                _ => dropped.push(quote(&term)),
            }
        }
        let notice = |(terms, fate): (Vec<String>, &str)| {
            let (first, count) = (terms.first()?, terms.len());
            Some(format!("{count} obsolete term(s) {fate}, such as {first}"))
        };
        let fates =
            [(replaced, "are read as their `replaced_by`"), (dropped, "have no `replaced_by` and are left out")];
        fates.into_iter().filter_map(notice).collect()
    }
}
