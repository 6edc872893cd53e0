//! A target that is in a file of its own: each row names a gene, and that file gives genes their terms.

mod evidence;
mod file;
mod genes;
mod outcomes;
mod selection;

use eciton_data::{ANNOTATIONS, Aspect, Classes, DataError, Declared, Schema, composed, quote, refuse};
use rustc_hash::FxHashMap;

use crate::columns::gene_column;
use crate::ontology::{self, Terms, bracketed};
use crate::table::{Header, Key, Part, Record};
use crate::target::reader::ClassReader;
use crate::{Input, Options};
pub use evidence::evidence_codes;
use file::{Annotation, read_file};
use genes::{Genes, Match};
use outcomes::Outcomes;
use selection::Selection;

/// With no hierarchy, each term that the files name is a top class.
fn flat_terms(options: &Options) -> Result<Terms, DataError> {
    let mut declared = Declared::default();
    declared.ontology = true;
    for input in options.annotations.iter().chain(&options.test_annotations) {
        read_file(input, options, &|cell| cell.starts_with("GO:"), &mut |Annotation { terms, .. }| {
            let mut named = Vec::from_iter(bracketed(terms));
            if named.is_empty() {
                named.extend(terms.split(['@', ';', '|', ',']).map(str::trim).filter(|term| !term.is_empty()));
            }
            named
                .into_iter()
                .try_for_each(|term| declared.class(&composed(term)).map(drop).map_err(|error| error.cause))
        })?;
    }
    Ok(Terms::new(declared.build()?))
}

/// One file of annotations.
struct Release {
    genes: Genes,
    notices: Vec<String>,
}

impl Release {
    fn read(input: &Input, terms: &Terms, options: &Options, model: Option<&Classes>) -> Result<Self, DataError> {
        let (mut selection, mut genes) = (Selection::new(terms, options, model), Genes::default());
        let is_term = |cell: &str| terms.meanings.contains_key(cell);
        read_file(input, options, &is_term, &mut |annotation| selection.add(&annotation, genes.add(&annotation)))?;
        Ok(Self { notices: selection.finish(&genes).map_err(|error| error.in_file(input.name()))?, genes })
    }

    fn terms(&self, name: &str) -> impl Iterator<Item = u32> {
        self.genes.named(name).flat_map(|gene| &gene.terms).copied()
    }
}

/// The terms that a file of annotations gives each gene, with their ancestors.
pub struct Annotations {
    terms: Terms,
    release: Release,
}

impl Annotations {
    /// `input` is the `annotations` of the options.
    pub fn read(input: &Input, options: &Options, model: Option<&Schema>) -> Result<Self, DataError> {
        let terms = match (&options.hierarchy, known_classes(model)) {
            (Some(file), _) => ontology::read(file, options)?,
            // A model knows only the terms of its training rows, and the others bring ancestors that count.
            (None, Some(_)) => {
                refuse!("annotations need the `hierarchy` (--hierarchy) that the model was trained with")
            }
            (None, None) => flat_terms(options)?,
        };
        let mut release = Release::read(input, &terms, options, known_classes(model))?;
        let flat = "with no `hierarchy` (--hierarchy), no term brings its ancestors";
        release.notices.splice(..0, options.hierarchy.is_none().then(|| flat.into()));
        Ok(Self { terms, release })
    }

    pub fn notices(&self) -> &[String] {
        &self.release.notices
    }

    /// The names of a gene's terms.
    pub fn of(&mut self, gene: &str) -> impl Iterator<Item = &str> {
        let mut own = Vec::from_iter(self.release.terms(gene));
        self.terms.close(&mut own);
        own.into_iter().map(|class| &*self.terms.classes.names[class as usize])
    }
}

/// A model's classes, if they have a hierarchy.
fn known_classes(model: Option<&Schema>) -> Option<&Classes> {
    model.map(Schema::classes).filter(|all| all.hierarchy.as_ref().is_some_and(|own| own.depth() > 1))
}

pub(crate) struct AnnotatedGenes {
    /// The column that names each row's gene.
    key: Key,
    terms: Terms,
    aspects: Vec<Option<Aspect>>,
    release: Release,
    /// The release that the test rows are read from, if it is another; and whether all rows are test rows.
    later: Option<Release>,
    is_all_tested: bool,
    /// Each gene's group, with the part that first named it. `None` if the user says how rows are split.
    seen: Option<FxHashMap<u32, (u32, Part)>>,
    groups: Vec<u32>,
    /// Whether two rows have one gene.
    repeats: bool,
    /// Of the current file.
    part: Part,
    column: usize,
    outcomes: Outcomes,
}

impl AnnotatedGenes {
    pub fn new(header: &Header, input: &Input, options: &Options, model: Option<&Schema>) -> Result<Self, DataError> {
        let key = header.key(gene_column(header, options)?);
        let Annotations { terms, release } = Annotations::read(input, options, model)?;
        let read_later = |input: &Input| {
            let mut later = Release::read(input, &terms, options, known_classes(model))?;
            later.notices.iter_mut().for_each(|notice| notice.insert_str(0, "in `test_annotations`, "));
            Ok(later)
        };
        let later = options.test_annotations.as_ref().filter(|_| options.only_part != Some(Part::Train));
        let (later, is_all_tested) = (later.map(read_later).transpose()?, options.only_part == Some(Part::Test));
        let seen = (options.group.is_none() && options.fold.is_none() && model.is_none()).then(FxHashMap::default);
        let (groups, repeats, part, column, outcomes) = Default::default();
        let aspects = terms.classes.aspects();
        Ok(Self { key, terms, aspects, release, later, is_all_tested, seen, groups, repeats, part, column, outcomes })
    }

    fn reads_later(&self) -> bool {
        self.later.is_some() && (self.is_all_tested || self.part == Part::Test)
    }
}

impl ClassReader for AnnotatedGenes {
    fn begin_file(&mut self, header: &Header, part: Part) -> Result<(), DataError> {
        (self.part, self.column, self.outcomes) = (part, header.find(&self.key)?, Outcomes::default());
        Ok(())
    }

    fn read(&mut self, record: &Record, labels: &mut Vec<u32>) -> Result<bool, DataError> {
        let later = self.later.as_ref().filter(|_| self.reads_later());
        let (name, outcomes, release) = (composed(record.cell(self.column)), &mut self.outcomes, &self.release);
        if let Some(later) = later.filter(|_| release.genes.named(&name).any(|gene| gene.is_studied)) {
            let aspect = |term: u32| self.aspects[term as usize];
            let earlier = Vec::from_iter(release.terms(&name).map(aspect));
            if later.terms(&name).any(|term| !earlier.contains(&aspect(term))) {
                outcomes.limited.add(&name);
            }
            outcomes.studied += 1;
            return Ok(false);
        }
        let release = later.unwrap_or(release);
        match release.genes.find(&name) {
            Match::Genes(by, genes) => {
                outcomes.matched[by as usize] += 1;
                labels.extend(release.terms(&name));
                self.terms.close(labels);
                if labels.is_empty() {
                    outcomes.emptied.add(&name);
                } else if later.is_some() {
                    // The genes of two releases are numbered apart, and no split looks at a test row's group.
                    self.groups.push(self.groups.len() as u32);
                } else if let Some(seen) = &mut self.seen {
                    self.repeats |= seen.contains_key(&genes[0]);
                    let new = seen.len() as u32;
                    let (group, part) = *seen.entry(genes[0]).or_insert((new, self.part));
                    self.groups.push(group);
                    if part != self.part {
                        outcomes.leaked.add(&name);
                    } else if group != new {
                        outcomes.repeated.add(&name);
                    }
                }
            }
            Match::Ambiguous => outcomes.ambiguous.add(&name),
            Match::OtherCase => outcomes.other_case.add(&name),
            Match::None => outcomes.unknown.add(&name),
        }
        Ok(!labels.is_empty())
    }

    fn lack(&self) -> String {
        let Outcomes { unknown, other_case, .. } = &self.outcomes;
        let lack = format!("no annotation for its {}", quote(&self.key.name));
        match self.outcomes.matched {
            _ if self.reads_later() => "an annotation in `annotations` already, or none in `test_annotations`".into(),
            [0, 0, 0] if other_case.0 > 0 => {
                format!("{lack}; {} is there only in another letter case", quote(&other_case.1))
            }
            [0, 0, 0] => format!(
                "{lack}; the table has names such as {}, and the annotations {}. Is the `id` (--id) the right column, and \
                 are both written alike, such as without a version?",
                quote(&unknown.1),
                quote(self.release.genes.example())
            ),
            _ => lack,
        }
    }

    fn end_file(&mut self) -> Result<Vec<String>, DataError> {
        let reads_later = self.reads_later();
        let mut notices = std::mem::take(&mut self.release.notices);
        match self.later.as_mut().filter(|_| reads_later) {
            Some(later) => notices.extend(later.notices.drain(..).chain(self.outcomes.notices_of_later())),
            None => notices.extend(self.outcomes.notices()),
        }
        Ok(notices)
    }

    fn groups(&self) -> Option<Vec<u32>> {
        self.repeats.then(|| self.groups.clone())
    }

    fn finish(self: Box<Self>, _: usize, _: &mut Vec<String>) -> Result<(String, Classes), DataError> {
        Ok((ANNOTATIONS.into(), self.terms.classes))
    }
}
