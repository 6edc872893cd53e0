//! A target that is in a file of its own: each row names a gene, and that file gives genes their terms.

mod file;
mod genes;
mod selection;

use eciton_data::words::count;
use eciton_data::{ANNOTATIONS, Classes, DataError, Declared, Schema, TOO_GOOD, composed, quote, refuse};
use rustc_hash::FxHashMap;

use crate::columns::gene_column;
use crate::ontology::{self, Terms, bracketed};
use crate::table::{Header, Key, Part, Record};
use crate::target::reader::ClassReader;
use crate::{Input, Options};
use file::{Annotation, read_file};
use genes::{Genes, Match};
use selection::Selection;
pub use selection::evidence_codes;

/// With no hierarchy, each term that the file names is a top class.
fn flat_terms(input: &Input, options: &Options) -> Result<Terms, DataError> {
    let mut declared = Declared::default();
    declared.ontology = true;
    read_file(input, options, &|cell| cell.starts_with("GO:"), &mut |Annotation { terms, .. }| {
        let mut named = Vec::from_iter(bracketed(terms));
        if named.is_empty() {
            named.extend(terms.split(['@', ';', '|', ',']).map(str::trim).filter(|term| !term.is_empty()));
        }
        named.into_iter().try_for_each(|term| declared.class(&composed(term)).map(drop).map_err(|error| error.cause))
    })?;
    Ok(Terms::new(declared.build()?))
}

/// Some rows, and the first of them by its gene.
#[derive(Default)]
struct Tally(usize, String);

impl Tally {
    fn add(&mut self, name: &str) {
        if self.0 == 0 {
            self.1 = name.to_owned();
        }
        self.0 += 1;
    }

    fn notice(&self, what: &str) -> Option<String> {
        (self.0 > 0).then(|| format!("{what}: {}, such as {}", count(self.0, "rows"), quote(&self.1)))
    }
}

/// What has become of one file's rows.
#[derive(Default)]
struct Outcomes {
    /// By identifier, symbol and synonym.
    matched: [usize; 3],
    unknown: Tally,
    other_case: Tally,
    ambiguous: Tally,
    emptied: Tally,
    repeated: Tally,
    /// Rows of a validation or test file whose gene an earlier part has.
    leaked: Tally,
}

impl Outcomes {
    fn notices(&self) -> Vec<String> {
        let ([id, symbol, synonym], matched) = (self.matched, self.matched.iter().sum::<usize>());
        let rows = matched + self.unknown.0 + self.other_case.0 + self.ambiguous.0;
        let ways = format!("{id} by identifier, {symbol} by symbol and {synonym} by synonym");
        let ways = if id == matched { String::new() } else { format!(": {ways}") };
        let notices = [
            Some(format!("{matched} of {rows} rows match a gene of the annotations{ways}")),
            self.unknown.notice("left out for naming no gene of the annotations"),
            self.other_case.notice("left out for naming a gene only in another letter case"),
            self.ambiguous.notice("left out for naming a synonym of several genes"),
            self.emptied.notice("left out as none of the gene's annotations is kept"),
            self.repeated.notice("in the fold of an earlier row with the same gene"),
            self.leaked.notice(&format!("with the gene of a training row, so scores on this file {TOO_GOOD}")),
        ];
        notices.into_iter().flatten().collect()
    }
}

pub(crate) struct AnnotatedGenes {
    /// The column that names each row's gene.
    key: Key,
    terms: Terms,
    genes: Genes,
    /// Of the file of annotations.
    notices: Vec<String>,
    /// Each gene's group, with the part that first named it. `None` if the user says how rows are split.
    seen: Option<FxHashMap<u32, (u32, Part)>>,
    groups: Vec<u32>,
    /// Of the current file.
    part: Part,
    column: usize,
    outcomes: Outcomes,
}

impl AnnotatedGenes {
    pub fn new(header: &Header, input: &Input, options: &Options, model: Option<&Schema>) -> Result<Self, DataError> {
        let key = header.key(gene_column(header, options)?);
        let in_file = |error: DataError| error.in_file(input.name());
        let known = model.map(Schema::classes).filter(|all| all.hierarchy.as_ref().is_some_and(|own| own.depth() > 1));
        let mut notices = Vec::new();
        let terms = match (&options.hierarchy, known) {
            (Some(file), _) => ontology::read(file, options)?,
            // A model knows only the terms of its training rows, and the others bring ancestors that count.
            (None, Some(_)) => refuse!(
                "`annotations` (--annotations) needs the `hierarchy` (--hierarchy) that the model was trained with"
            ),
            (None, None) => {
                notices.push("with no `hierarchy` (--hierarchy), no term brings its ancestors".into());
                flat_terms(input, options).map_err(in_file)?
            }
        };
        let (mut selection, mut genes) = (Selection::new(&terms, options, known), Genes::default());
        let is_term = |cell: &str| terms.meanings.contains_key(cell);
        let read =
            read_file(input, options, &is_term, &mut |annotation| selection.add(&annotation, genes.add(&annotation)));
        notices.extend(read.and_then(|()| selection.finish()).map_err(in_file)?);
        let seen = (options.group.is_none() && options.fold.is_none() && model.is_none()).then(FxHashMap::default);
        let (groups, part, column, outcomes) = Default::default();
        Ok(Self { key, terms, genes, notices, seen, groups, part, column, outcomes })
    }
}

impl ClassReader for AnnotatedGenes {
    fn begin_file(&mut self, header: &Header, part: Part) -> Result<(), DataError> {
        (self.part, self.column, self.outcomes) = (part, header.find(&self.key)?, Outcomes::default());
        Ok(())
    }

    fn read(&mut self, record: &Record, labels: &mut Vec<u32>) -> Result<bool, DataError> {
        let (name, outcomes) = (composed(record.cell(self.column)), &mut self.outcomes);
        match self.genes.find(&name) {
            Match::Genes(by, genes) => {
                outcomes.matched[by as usize] += 1;
                genes.iter().for_each(|&gene| labels.extend(self.genes.terms(gene)));
                self.terms.close(labels);
                if labels.is_empty() {
                    outcomes.emptied.add(&name);
                } else if let Some(seen) = &mut self.seen {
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
            [0, 0, 0] if other_case.0 > 0 => {
                format!("{lack}; {} is there only in another letter case", quote(&other_case.1))
            }
            [0, 0, 0] => format!(
                "{lack}; the table has names such as {}, and the annotations {}. Is the `id` (--id) the right column?",
                quote(&unknown.1),
                quote(self.genes.example())
            ),
            _ => lack,
        }
    }

    fn end_file(&mut self) -> Result<Vec<String>, DataError> {
        Ok([std::mem::take(&mut self.notices), self.outcomes.notices()].concat())
    }

    fn groups(&self) -> Option<Vec<u32>> {
        self.seen.as_ref().is_some_and(|seen| seen.len() < self.groups.len()).then(|| self.groups.clone())
    }

    fn finish(self: Box<Self>, _: usize, _: &mut Vec<String>) -> Result<(String, Classes), DataError> {
        Ok((ANNOTATIONS.into(), self.terms.classes))
    }
}
