//! Ontologies in the OBO format, versions 1.2 and 1.4.

use std::collections::{BTreeMap, BTreeSet};

use eciton_data::{DataError, Declared, composed, limits};

use super::terms::{Meaning, Terms};
use crate::input::Lines;

#[derive(Default)]
struct Term {
    name: Option<String>,
    namespace: Option<String>,
    is_a: Vec<String>,
    part_of: Vec<String>,
    aliases: Vec<String>,
    is_obsolete: bool,
    replaced_by: Vec<String>,
}

/// Parts `value {modifiers} ! comment`, and returns the value without its escapes, and the modifiers.
fn parse(text: &str) -> (String, &str) {
    let (mut value, mut chars, mut follows_space) = (String::new(), text.char_indices(), true);
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' => value.extend(chars.next().map(|(_, c)| if matches!(c, 'n' | 't' | 'W') { ' ' } else { c })),
            '!' if follows_space => break,
            // Names of chemicals have braces of their own, but no `key=` in them.
            '{' if follows_space && text[at + 1..].trim_start_matches(is_of_key).starts_with('=') => {
                return (value.trim().into(), text[at..].rsplit_once('}').map_or("", |parts| parts.0));
            }
            _ => value.push(c),
        }
        follows_space = c.is_whitespace();
    }
    (value.trim().into(), "")
}

fn is_of_key(c: char) -> bool {
    c.is_alphanumeric() || " _-:/.#".contains(c)
}

impl Term {
    fn set(&mut self, tag: &str, text: &str) {
        let (value, modifiers) = parse(text);
        // An edge with a `gci_relation` holds only under a condition, such as in one species.
        let is_general = !modifiers.contains("gci_relation");
        let mut words = value.split_whitespace().map(String::from);
        match tag {
            "name" => self.name = Some(value),
            "namespace" => self.namespace = Some(value),
            "alt_id" => self.aliases.extend(words.next()),
            "is_obsolete" => self.is_obsolete = value == "true",
            "replaced_by" => self.replaced_by.extend(words.next()),
            "is_a" if is_general => self.is_a.extend(words.next()),
            "relationship" if is_general && words.next().is_some_and(|relation| relation == "part_of") => {
                self.part_of.extend(words.next());
            }
            _ => {}
        }
    }
}

struct Ontology {
    terms: BTreeMap<String, Term>,
    default_namespace: Option<String>,
}

impl Ontology {
    fn read(mut lines: Lines) -> Result<Self, DataError> {
        const TAGS: [&str; 7] = ["name", "namespace", "alt_id", "is_obsolete", "replaced_by", "is_a", "relationship"];
        let (mut terms, mut default_namespace) = (BTreeMap::<String, Term>::new(), None);
        let (mut is_in_term, mut id) = (false, None);
        while let Some((number, line)) = lines.next()? {
            if line.trim_start().starts_with('[') {
                (is_in_term, id) = (line.trim() == "[Term]", None);
            }
            let Some((tag, text)) = line.split_once(':') else { continue };
            match (tag.trim(), &id) {
                ("default-namespace", _) => default_namespace = Some(parse(text).0),
                ("id", _) if is_in_term => {
                    id = parse(&composed(text)).0.split_whitespace().next().map(String::from);
                    id.iter().for_each(|id| _ = terms.entry(id.clone()).or_default());
                }
                (tag, Some(id)) if TAGS.contains(&tag) => {
                    terms.get_mut(id).expect("its id came").set(tag, &composed(text))
                }
                _ => {}
            }
            limits::check(terms.len(), limits::CLASSES, "terms").map_err(|cause| DataError::at(number, cause))?;
        }
        Ok(Self { terms, default_namespace })
    }

    /// A term that the file does not define is placed by the prefix of its id.
    fn share_namespace(&self, one: &str, other: &str) -> bool {
        let namespace = |id| self.terms.get(id).map(|term| term.namespace.as_ref().or(self.default_namespace.as_ref()));
        match (namespace(one), namespace(other)) {
            (Some(Some(one)), Some(Some(other))) => one == other,
            (_, None) => one.split_once(':').map(|id| id.0) == other.split_once(':').map(|id| id.0),
            _ => true,
        }
    }

    fn is_obsolete(&self, id: &str) -> bool {
        self.terms.get(id).is_some_and(|term| term.is_obsolete)
    }

    /// `is_a` and `part_of` are the two relations along which annotations carry upward.
    fn hierarchy(&self) -> Result<Declared, DataError> {
        let mut declared = Declared::default();
        declared.ontology = true;
        for (id, term) in self.terms.iter().filter(|(_, term)| !term.is_obsolete) {
            declared.class(id)?;
            term.name.iter().for_each(|name| declared.title(id, name));
            let wholes = term.part_of.iter().filter(|whole| self.share_namespace(id, whole));
            let mut parents = term.is_a.iter().chain(wholes).filter(|parent| !self.is_obsolete(parent));
            parents.try_for_each(|parent| declared.edge(parent, id))?;
        }
        Ok(declared)
    }

    /// The classes that replace an obsolete term, through any that have become obsolete in turn.
    fn replacements(&self, term: &Term, known: &Terms) -> Vec<u32> {
        let (mut ids, mut classes) = (Vec::from_iter(&term.replaced_by), BTreeSet::new());
        for _ in 0..limits::DEPTH {
            for meaning in ids.iter().filter_map(|&id| known.meanings.get(id)) {
                if let Meaning::Class(class) = *meaning {
                    classes.insert(class);
                }
            }
            let obsolete = BTreeSet::from_iter(ids.into_iter().filter(|id| self.is_obsolete(id)));
            ids = obsolete.into_iter().flat_map(|id| &self.terms[id].replaced_by).collect();
        }
        classes.into_iter().collect()
    }
}

pub(super) fn read(lines: Lines) -> Result<Terms, DataError> {
    let ontology = Ontology::read(lines)?;
    let mut declared = ontology.hierarchy()?;
    // A dataset keeps only the terms that its rows have, so a cycle matters only to a row at it or below it.
    let cyclic = declared.take_cycles();
    let mut known = Terms::new(declared.build()?);
    let faulty = |(id, cycle)| (id, Meaning::Faulty(format!("is in or below a cycle, {cycle}")));
    known.meanings.extend(cyclic.into_iter().map(faulty));
    let (obsolete, current): (Vec<_>, Vec<_>) = ontology.terms.iter().partition(|(_, term)| term.is_obsolete);
    for (id, term) in current.into_iter().chain(obsolete) {
        let replaced = || Meaning::Obsolete(ontology.replacements(term, &known));
        let meaning = known.meanings.get(id).cloned().unwrap_or_else(replaced);
        for name in term.aliases.iter().chain([id]) {
            known.meanings.entry(name.clone()).or_insert_with(|| meaning.clone());
        }
    }
    Ok(known)
}
