//! The construction graph of rules: a vertex for each nominal value, and one for each number.

use std::ops::Range;

use eciton_data::Dataset;
use eciton_learn::Term;
use eciton_learn::description::Condition;

use super::solution::Draft;
use crate::flat::Flat;
use crate::max_min::GraphSize;

pub struct Vertex {
    pub attribute: u32,
    /// `None` for a number, which is cut when an ant comes to it.
    pub term: Option<Term>,
    /// All vertices of its attribute.
    pub siblings: Range<usize>,
}

pub struct Terms {
    pub flat: Flat,
    /// A value with fewer rows than a rule needs has none.
    pub vertices: Vec<Vertex>,
    /// For each row and each nominal attribute, the place in a tally of the row's value and class.
    places: Vec<usize>,
    nominals: usize,
    /// The tally of all rows, if they have one class each.
    pub tally: Tally,
    /// How many of all rows have each class.
    pub sizes: Vec<u32>,
}

/// For each nominal vertex, how many of some rows have its value and each class. A last line takes all other values.
pub type Tally = Vec<u32>;

impl Terms {
    pub fn new(dataset: &Dataset, bins: u32, min_rows: u32) -> (Self, GraphSize) {
        let (flat, mut vertices, mut nominals, mut decisions) =
            (Flat::new(dataset, bins, false), Vec::new(), Vec::new(), 1);
        for attribute in 0..flat.attributes() {
            let first = vertices.len();
            if flat.bins[attribute as usize].is_numeric() {
                vertices.push(Vertex { attribute, term: None, siblings: first..first + 1 });
                decisions += 1;
                continue;
            }
            let sizes = &flat.bins[attribute as usize].sizes;
            let codes = Vec::from_iter((0..sizes.len() as u32).filter(|&code| sizes[code as usize] >= min_rows));
            let siblings = first..first + codes.len();
            let vertex =
                |&code| Vertex { attribute, term: Some(Term::equal(attribute, code)), siblings: siblings.clone() };
            vertices.extend(codes.iter().map(vertex));
            decisions += sizes.len() as u32;
            nominals.push((flat.columns.codes(attribute), first, codes));
        }
        let mut places = Vec::with_capacity(flat.class_of.len() * nominals.len());
        for (row, &class) in flat.class_of.iter().enumerate() {
            places.extend(nominals.iter().map(|(cells, first, codes)| {
                let vertex = codes.binary_search(&cells[row]).map_or(vertices.len(), |place| first + place);
                vertex * flat.classes + class as usize
            }));
        }
        let (graph, nominals) = (GraphSize { vertices: vertices.len() as u32, decisions }, nominals.len());
        let (sizes, mut tally) = (dataset.labels().counts(flat.classes), Tally::default());
        let mut terms = Self { flat, vertices, places, nominals, tally: Tally::default(), sizes };
        if dataset.schema.target().has_one_class() {
            terms.count(&terms.all_rows(), &mut tally);
        }
        terms.tally = tally;
        (terms, graph)
    }

    pub fn all_rows(&self) -> Vec<u32> {
        (0..self.flat.rows()).collect()
    }

    fn places(&self, rows: &[u32]) -> impl Iterator<Item = &usize> {
        rows.iter().flat_map(|&row| &self.places[row as usize * self.nominals..][..self.nominals])
    }

    pub fn count(&self, rows: &[u32], tally: &mut Tally) {
        tally.clear();
        tally.resize((self.vertices.len() + 1) * self.flat.classes, 0);
        self.places(rows).for_each(|&place| tally[place] += 1);
    }

    pub fn subtract(&self, rows: &[u32], tally: &mut [u32]) {
        self.places(rows).for_each(|&place| tally[place] -= 1);
    }

    /// Each nominal vertex's number, with its rows of each class.
    pub fn lines<'a>(&'a self, tally: &'a [u32]) -> impl Iterator<Item = (usize, &'a [u32])> {
        let lines = self.vertices.iter().zip(tally.chunks_exact(self.flat.classes)).enumerate();
        lines.filter(|(_, (vertex, _))| vertex.term.is_some()).map(|(number, (_, line))| (number, line))
    }

    /// The rows, among `rows`, for which all terms hold.
    pub fn covered(&self, mut terms: impl Iterator<Item = Term>, rows: &[u32]) -> Vec<u32> {
        let (mut covered, mut spare) = (Vec::new(), Vec::new());
        let Some(first) = terms.next() else { return rows.to_vec() };
        self.flat.columns.filter_into(first, rows, &mut covered);
        for term in terms {
            self.flat.columns.filter_into(term, &covered, &mut spare);
            std::mem::swap(&mut covered, &mut spare);
        }
        covered
    }

    /// How many of some rows have each class.
    pub fn classes(&self, rows: &[u32]) -> Vec<u32> {
        let mut counts = vec![0; self.flat.classes];
        self.flat.count(rows, &mut counts);
        counts
    }

    pub fn conditions(&self, rule: &Draft) -> Vec<Condition> {
        rule.terms().flat_map(|term| term.conditions(&self.flat.bins[term.attribute as usize])).collect()
    }
}

/// Takes some of the rows away. Both are in ascending order.
pub fn remove(rows: &mut Vec<u32>, taken: &[u32]) {
    let (mut from, mut to) = (0, 0);
    for &row in taken {
        while rows[from] != row {
            rows[to] = rows[from];
            (from, to) = (from + 1, to + 1);
        }
        from += 1;
    }
    rows.drain(to..from);
}
