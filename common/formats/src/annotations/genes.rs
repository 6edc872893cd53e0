//! The genes of a file of annotations, by all their names.

use eciton_data::{accession, composed};
use rustc_hash::{FxHashMap, FxHashSet};

use super::file::Annotation;

/// In the order in which names are tried.
#[derive(Clone, Copy)]
pub(super) enum By {
    Identifier,
    Symbol,
    Synonym,
}

pub(super) enum Match<'a> {
    /// Several if they share a symbol, as the products of one gene do.
    Genes(By, &'a [u32]),
    Ambiguous,
    /// That is no match, since in some species `dl` and `Dl` are different genes.
    OtherCase,
    None,
}

pub(super) struct Gene {
    symbol: String,
    pub terms: Vec<u32>,
    /// Whether it has an annotation that counts, even if the hierarchy lacks its term.
    pub is_studied: bool,
}

#[derive(Default)]
pub(super) struct Genes {
    genes: Vec<Gene>,
    /// For each way, the genes of each name.
    names: [FxHashMap<String, Vec<u32>>; 3],
    lowercase: FxHashSet<String>,
    example: String,
}

impl Genes {
    /// Returns the line's gene. Its names count even if the line is left out, so that a row of this gene
    /// is never taken for another that has the name as a synonym.
    pub fn add(&mut self, annotation: &Annotation<'_>) -> &mut Gene {
        let Annotation { id, database, symbol, synonyms, .. } = *annotation;
        // The format forbids an empty identifier, but real files have some.
        let id = if id.is_empty() { symbol } else { id };
        let whole = if database.is_empty() { id.to_owned() } else { format!("{database}:{id}") };
        let known = self.names[By::Identifier as usize].get(&*composed(&whole)).map(|genes| genes[0]);
        let gene = known.unwrap_or_else(|| {
            self.genes.push(Gene { symbol: symbol.to_owned(), terms: Vec::new(), is_studied: false });
            self.genes.len() as u32 - 1
        });
        if gene == 0 {
            self.example = id.to_owned();
        }
        let names =
            [(By::Identifier, &*whole), (By::Identifier, id), (By::Identifier, accession(id)), (By::Symbol, symbol)];
        for (by, name) in names.into_iter().chain(synonyms.split('|').map(|name| (By::Synonym, name.trim()))) {
            let (name, named) = (composed(name), &mut self.names[by as usize]);
            if !name.is_empty() && !named.get(&*name).is_some_and(|genes| genes.contains(&gene)) {
                self.lowercase.insert(name.to_lowercase());
                named.entry(name.into()).or_default().push(gene);
            }
        }
        &mut self.genes[gene as usize]
    }

    pub fn find(&self, name: &str) -> Match<'_> {
        let name = accession(name);
        let found = [By::Identifier, By::Symbol, By::Synonym].map(|by| Some((by, self.names[by as usize].get(name)?)));
        let symbol = |&gene: &u32| &self.genes[gene as usize].symbol;
        match found.into_iter().flatten().next() {
            Some((_, genes)) if genes.iter().any(|gene| symbol(gene) != symbol(&genes[0])) => Match::Ambiguous,
            Some((by, genes)) => Match::Genes(by, genes),
            None if self.lowercase.contains(&name.to_lowercase()) => Match::OtherCase,
            None => Match::None,
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Gene> {
        self.genes.iter()
    }

    /// Those that a name matches.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &Gene> {
        let genes = if let Match::Genes(_, genes) = self.find(name) { genes } else { &[] };
        genes.iter().map(|&gene| &self.genes[gene as usize])
    }

    /// The identifier of the first.
    pub fn example(&self) -> &str {
        &self.example
    }
}
