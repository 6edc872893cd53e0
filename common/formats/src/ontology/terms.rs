//! Reads a cell that names some classes of a hierarchy.

use std::collections::BTreeSet;

use eciton_data::words::count;
use eciton_data::{Classes, composed, quote};
use rustc_hash::FxHashMap;

const SEPARATORS: [&[char]; 4] = [&['@'], &[';', '|'], &[','], &[' ']];

/// The identifiers in a cell that has them in brackets after their names, as UniProt's `nucleus [GO:0005634]; ...`. A
/// name may have brackets and separators of its own.
pub(crate) fn bracketed(cell: &str) -> impl Iterator<Item = &str> {
    let is_identifier = |text: &&str| {
        text.split_once(':').is_some_and(|(ontology, number)| {
            ontology.bytes().all(|byte| byte.is_ascii_alphabetic()) && number.parse::<u64>().is_ok()
        })
    };
    cell.split('[').skip(1).filter_map(|rest| Some(rest.split_once(']')?.0)).filter(is_identifier)
}

/// Whether a cell lists terms of the Gene Ontology, with their names or without.
pub(crate) fn has_go_term(cell: &str) -> bool {
    cell.starts_with("GO:") || bracketed(cell).any(|term| term.starts_with("GO:"))
}

/// What a name in a file stands for.
#[derive(Clone)]
pub(crate) enum Meaning {
    Class(u32),
    /// An ontology's obsolete term, and the classes that replace it.
    Obsolete(Vec<u32>),
    /// A term that cannot be a label, for this reason.
    Faulty(String),
}

/// The names met so far that are no classes.
#[derive(Default)]
pub(crate) struct Strays {
    pub obsolete: BTreeSet<String>,
    pub unknown: BTreeSet<String>,
}

pub(crate) struct Terms {
    pub classes: Classes,
    pub meanings: FxHashMap<String, Meaning>,
    marks: Vec<bool>,
    /// Of the current file.
    strays: Strays,
}

impl Terms {
    pub fn new(classes: Classes) -> Self {
        let meanings = classes.names.iter().cloned().zip((0..).map(Meaning::Class)).collect();
        Self { marks: vec![false; classes.names.len()], classes, meanings, strays: Strays::default() }
    }

    /// Adds a cell's classes and their ancestors to `labels`. Returns how many the cell itself names.
    pub fn read(&mut self, cell: &str, labels: &mut Vec<u32>) -> Result<usize, String> {
        let mut strays = std::mem::take(&mut self.strays);
        self.split(cell, labels, &mut strays)?;
        if let Some(name) = strays.unknown.first() {
            let advice = "it may be misspelt or obsolete, or the `hierarchy` (--hierarchy) incomplete";
            return Err(format!("{} is not a class of the hierarchy; {advice}", quote(name)));
        }
        self.strays = strays;
        let named = labels.len();
        self.close(labels);
        Ok(named)
    }

    /// Adds the ancestors of some classes, and sorts them.
    pub fn close(&mut self, labels: &mut Vec<u32>) {
        self.classes.hierarchy.as_ref().expect("it was built as one").close(labels, &mut self.marks);
    }

    /// Adds the classes that a cell itself names to `labels`.
    pub fn split(&self, cell: &str, labels: &mut Vec<u32>, strays: &mut Strays) -> Result<(), String> {
        let cell = composed(cell);
        if self.meanings.contains_key(&*cell) || bracketed(&cell).next().is_none() {
            return self.split_at(&cell, &SEPARATORS, labels, strays);
        }
        bracketed(&cell).try_for_each(|term| self.split_at(term, &[], labels, strays))
    }

    /// Splits text at one kind of separator after another, until each piece is a class.
    fn split_at(
        &self,
        text: &str,
        separators: &[&[char]],
        labels: &mut Vec<u32>,
        strays: &mut Strays,
    ) -> Result<(), String> {
        match (self.meanings.get(text), separators) {
            (Some(&Meaning::Class(class)), _) => labels.push(class),
            (Some(Meaning::Obsolete(classes)), _) => {
                labels.extend(classes);
                strays.obsolete.insert(text.to_owned());
            }
            (Some(Meaning::Faulty(why)), _) => return Err(format!("{} {why}", quote(text))),
            (None, _) if text.is_empty() => {}
            (None, [first, rest @ ..]) => {
                text.split(*first).try_for_each(|piece| self.split_at(piece.trim(), rest, labels, strays))?
            }
            (None, []) => drop(strays.unknown.insert(text.to_owned())),
        }
        Ok(())
    }

    /// Notices of the obsolete terms that have been read since the last call.
    pub fn take_notices(&mut self) -> Vec<String> {
        let obsolete = std::mem::take(&mut self.strays.obsolete);
        self.obsolete_notices(obsolete)
    }

    pub fn obsolete_notices(&self, obsolete: BTreeSet<String>) -> Vec<String> {
        let (mut replaced, mut dropped) = (Vec::new(), Vec::new());
        for term in obsolete {
            match &self.meanings[&term] {
                Meaning::Obsolete(classes) if !classes.is_empty() => {
                    let names = Vec::from_iter(classes.iter().map(|&class| quote(&self.classes.names[class as usize])));
                    replaced.push(format!("{} as {}", quote(&term), names.join(" and ")));
                }
                _ => dropped.push(quote(&term)),
            }
        }
        let notice = |(terms, fate): (Vec<String>, &str)| {
            let (first, terms) = (terms.first()?, count(terms.len(), "obsolete terms"));
            Some(format!("{fate}: {terms}, such as {first}"))
        };
        let fates = [(replaced, "read as the `replaced_by`"), (dropped, "left out for having no `replaced_by`")];
        fates.into_iter().filter_map(notice).collect()
    }
}
