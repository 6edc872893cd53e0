//! All that a rule miner knows of its rows, whether they are in this process or on shards.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use eciton_learn::{Invalid, Shards, Term, decode, encode};
use eciton_trees::{Cut, Splitter};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::consequent::Consequent;
use super::shard::{Ask, Count, Histogram, check_answer};
use super::table::{Scope, Table};

/// The most class counts that are remembered.
const REMEMBERED: usize = 1 << 21;
/// More of one attribute's values than this are all counted in one pass over the rows.
const VALUES_ONE_BY_ONE: usize = 6;

/// Which rows of an attribute a term takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Side {
    Value(u32),
    /// Of the best cut: the side with the lower impurity, the lower values, or the higher.
    Purer,
    Low,
    High,
}

/// A vertex of the construction graph. It becomes a term only among the rows that an ant has covered so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Vertex {
    pub attribute: u32,
    pub side: Side,
}

/// A path with one more term.
pub struct Child<S> {
    pub term: Term,
    pub counts: S,
}

/// `None` if the term would leave too few rows covered, or all of them.
pub type Extension<S> = Option<Arc<Child<S>>>;

pub struct Request<'a, S> {
    pub path: &'a [Term],
    /// The sums of the rows that the path covers.
    pub counts: &'a S,
    pub vertex: Vertex,
}

pub enum Rows<S: Consequent> {
    Here(Box<Table<S>>),
    Sharded(Shards),
}

/// What each vertex adds to one path.
type Children<S> = FxHashMap<Vertex, Extension<S>>;

/// Counts that were asked for before. As a colony converges, more and more ants ask for the same.
#[derive(Default)]
struct Memory<S> {
    scope: Option<Scope>,
    all: Option<Arc<S>>,
    children: FxHashMap<Vec<Term>, Children<S>>,
    held: usize,
}

pub struct Counter<S: Consequent> {
    rows: Rows<S>,
    /// The target without its rows, which may be on shards.
    pub target: S::Target,
    classes: usize,
    min_rows: u32,
    memory: Mutex<Memory<S>>,
}

impl<S: Consequent> Counter<S> {
    pub fn new(rows: Rows<S>, target: S::Target, classes: usize, min_rows: u32) -> Self {
        Self { rows, target, classes, min_rows, memory: Mutex::default() }
    }

    fn memory(&self, scope: &Scope) -> MutexGuard<'_, Memory<S>> {
        let mut memory = self.memory.lock().unwrap_or_else(PoisonError::into_inner);
        if memory.scope.as_ref() != Some(scope) || memory.held > REMEMBERED {
            *memory = Memory { scope: Some(scope.clone()), ..Memory::default() };
        }
        memory
    }

    /// Answers all questions in one round trip, if the rows are on shards.
    fn ask(&self, scope: &Scope, asks: &[Ask]) -> Result<Vec<Histogram<S>>, Invalid> {
        let shards = match &self.rows {
            Rows::Here(table) => return Ok(table.histograms(scope, asks)),
            Rows::Sharded(_) if asks.is_empty() => return Ok(Vec::new()),
            Rows::Sharded(shards) => shards,
        };
        let mut all = vec![Histogram::new(); asks.len()];
        let (expected, classes): (Vec<_>, _) = (asks.iter().map(|(_, count)| count.keys()).collect(), self.classes);
        let check = move |answer: &[u8]| check_answer::<S>(answer, &expected, classes);
        for answer in shards.ask(encode(&(scope, asks))?, check)? {
            all.iter_mut().zip(decode::<Vec<Histogram<S>>>(&answer)?).for_each(|(all, part)| all.extend(part));
        }
        let merged = |mut parts: Histogram<S>| {
            parts.sort_by_key(|&(key, _)| key);
            parts.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, S::total(same))).collect()
        };
        Ok(all.into_iter().map(merged).collect())
    }

    /// The counts of the rows that each path covers.
    pub fn count<const N: usize>(&self, scope: &Scope, paths: [&[Term]; N]) -> Result<[S; N], Invalid> {
        let mut answers = self.ask(scope, &paths.map(|path| (path.to_vec(), Count::Classes)))?.into_iter().flatten();
        Ok(paths.map(|_| answers.next().unwrap_or_default().1))
    }

    /// The counts of all rows of a scope.
    pub fn all(&self, scope: &Scope) -> Result<Arc<S>, Invalid> {
        if let Some(known) = self.memory(scope).all.clone() {
            return Ok(known);
        }
        let [all] = self.count(scope, [&[]])?;
        Ok(self.memory(scope).all.insert(all.into()).clone())
    }

    /// For each of `firsts`, how many of its rows each of `terms` holds for.
    pub fn overlaps(&self, scope: &Scope, firsts: &[Term], terms: &[Term]) -> Result<Vec<Vec<u32>>, Invalid> {
        let asks: Vec<Ask> = firsts.iter().map(|&first| (vec![first], Count::Overlaps(terms.to_vec()))).collect();
        let answers = self.ask(scope, &asks)?;
        Ok(answers.iter().map(|sizes| sizes.iter().map(|(_, counts)| counts.rows()).collect()).collect())
    }

    /// Each request's term. Equal requests are answered once.
    pub fn extend<'r>(&self, scope: &Scope, requests: &'r [Request<'r, S>]) -> Result<Vec<Extension<S>>, Invalid> {
        let mut fresh: Vec<&Request<'_, S>> = Vec::new();
        let mut numbers = FxHashMap::default();
        let known: Vec<Result<Extension<S>, usize>> = {
            let memory = self.memory(scope);
            let known = |request: &Request<'_, S>| {
                memory.children.get(request.path).and_then(|known| known.get(&request.vertex)).cloned()
            };
            let mut number = |request: &'r Request<'r, S>| {
                *numbers.entry((request.path, request.vertex)).or_insert_with(|| (fresh.len(), fresh.push(request)).0)
            };
            requests.iter().map(|request| known(request).ok_or_else(|| number(request))).collect()
        };
        let children = match &self.rows {
            _ if fresh.is_empty() => Vec::new(),
            Rows::Here(table) => {
                let mut children = Vec::new();
                let mut splitter = Splitter::new(&table.columns, &table.target, self.min_rows);
                for alike in fresh.chunk_by(|a, b| (a.path, a.vertex.attribute) == (b.path, b.vertex.attribute)) {
                    if alike.len() > VALUES_ONE_BY_ONE {
                        children.extend(self.by_histogram(scope, alike)?);
                    } else {
                        children
                            .extend(alike.iter().map(|request| Self::by_sweep(table, &mut splitter, scope, request)));
                    }
                }
                children
            }
            Rows::Sharded(_) => self.by_histogram(scope, &fresh)?,
        };
        let kept = |(child, request): (Option<Child<S>>, &&Request<'_, S>)| {
            child.filter(|child| (self.min_rows..request.counts.rows()).contains(&child.counts.rows())).map(Arc::new)
        };
        let children = Vec::from_iter(children.into_iter().zip(&fresh).map(kept));
        let mut memory = self.memory(scope);
        for (request, child) in fresh.iter().zip(&children) {
            memory.held += 16 + child.as_ref().map_or(0, |child| child.counts.class_counts());
            memory.children.entry(request.path.to_vec()).or_default().insert(request.vertex, child.clone());
        }
        Ok(known.into_iter().map(|known| known.unwrap_or_else(|index| children[index].clone())).collect())
    }

    fn term(Vertex { attribute, side }: Vertex, cut: impl FnOnce() -> Option<Cut>) -> Option<Term> {
        if let Side::Value(code) = side {
            return Some(Term::equal(attribute, code));
        }
        let Cut { code, left, right, .. } = cut()?;
        let is_low = side == Side::Low || side == Side::Purer && S::impurity(left) <= S::impurity(right);
        Some(if is_low { Term::up_to(attribute, code) } else { Term::above(attribute, code) })
    }

    fn by_sweep(table: &Table<S>, splitter: &mut Splitter<S>, scope: &Scope, own: &Request<S>) -> Option<Child<S>> {
        let (&Request { path, counts, vertex }, rows) = (own, table.rows(scope, own.path));
        let term = Self::term(vertex, || splitter.cut(vertex.attribute as usize, &rows, counts))?;
        Some(Child { term, counts: splitter.sum(&table.rows(scope, &[path, &[term]].concat()), Some(counts)) })
    }

    fn by_histogram(&self, scope: &Scope, requests: &[&Request<'_, S>]) -> Result<Vec<Option<Child<S>>>, Invalid> {
        let (mut asks, mut numbers) = (Vec::new(), FxHashMap::default());
        for &&Request { path, vertex, .. } in requests {
            numbers.entry((path, vertex.attribute)).or_insert_with(|| {
                asks.push((path.to_vec(), Count::ByCode(vertex.attribute)));
                asks.len() - 1
            });
        }
        let (histograms, mut space) = (self.ask(scope, &asks)?, S::workspace(&self.target, self.min_rows));
        let child = |&&Request { path, vertex, .. }: &&Request<'_, S>| {
            let histogram = &histograms[numbers[&(path, vertex.attribute)]];
            let term = Self::term(vertex, || S::total(histogram).cut_histogram(&mut space, histogram))?;
            let from_lowest = &histogram[histogram.partition_point(|&(code, _)| code < term.low)..];
            let covered = &from_lowest[..from_lowest.partition_point(|&(code, _)| code <= term.high)];
            Some(Child { term, counts: S::total(covered) })
        };
        Ok(requests.iter().map(child).collect())
    }
}
