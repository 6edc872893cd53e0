//! All that a rule miner knows of its rows, whether they are in this process or on shards.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use eciton_learn::{Invalid, Shards, encode};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::shard::{Ask, Count, Histogram, check_answer, decode_answer};
use super::sweep::Sweep;
use super::{Counts, Criterion, Cut, Scope, Splitter, Spread, Table, Term};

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
#[derive(Debug, PartialEq)]
pub struct Child {
    pub term: Term,
    pub counts: Counts,
}

pub struct Request<'a> {
    pub path: &'a [Term],
    /// Of the rows that the path covers.
    pub counts: &'a Counts,
    pub vertex: Vertex,
}

pub enum Rows {
    Here(Box<Table>),
    Sharded(Shards),
}

/// Counts that were asked for before. As a colony converges, more and more ants ask for the same.
#[derive(Default)]
struct Memory {
    scope: Option<Scope>,
    all: Option<Arc<Counts>>,
    children: FxHashMap<Vec<Term>, FxHashMap<Vertex, Option<Arc<Child>>>>,
    held: usize,
}

pub struct Counter {
    rows: Rows,
    pub criterion: Criterion,
    min_rows: u32,
    memory: Mutex<Memory>,
}

impl Counter {
    pub fn new(rows: Rows, criterion: Criterion, min_rows: u32) -> Self {
        Self { rows, criterion, min_rows, memory: Mutex::default() }
    }

    fn memory(&self, scope: &Scope) -> MutexGuard<'_, Memory> {
        let mut memory = self.memory.lock().unwrap_or_else(PoisonError::into_inner);
        if memory.scope.as_ref() != Some(scope) || memory.held > REMEMBERED {
            *memory = Memory { scope: Some(scope.clone()), ..Memory::default() };
        }
        memory
    }

    /// One round trip, if the rows are on shards.
    fn ask(&self, scope: &Scope, asks: &[Ask]) -> Result<Vec<Histogram>, Invalid> {
        let shards = match &self.rows {
            Rows::Here(table) => return Ok(table.histograms(scope, asks)),
            Rows::Sharded(_) if asks.is_empty() => return Ok(Vec::new()),
            Rows::Sharded(shards) => shards,
        };
        let mut all = vec![Histogram::new(); asks.len()];
        let (expected, classes): (Vec<_>, _) =
            (asks.iter().map(|(_, count)| count.keys()).collect(), self.criterion.weights.len());
        let check = move |answer: &[u8]| check_answer(answer, &expected, classes);
        for answer in shards.ask(encode(&(scope, asks))?, check)? {
            all.iter_mut().zip(decode_answer(&answer)?).for_each(|(all, part)| all.extend(part));
        }
        let merged = |mut parts: Histogram| {
            parts.sort_by_key(|&(key, _)| key);
            parts
                .chunk_by(|a, b| a.0 == b.0)
                .map(|same| (same[0].0, Counts::sum(same.iter().map(|(_, counts)| counts))))
                .collect()
        };
        Ok(all.into_iter().map(merged).collect())
    }

    /// The counts of the rows that each path covers.
    pub fn count<const N: usize>(&self, scope: &Scope, paths: [&[Term]; N]) -> Result<[Counts; N], Invalid> {
        let mut answers = self.ask(scope, &paths.map(|path| (path.to_vec(), Count::Classes)))?.into_iter().flatten();
        Ok(paths.map(|_| answers.next().unwrap_or_default().1))
    }

    /// The counts of all rows of a scope.
    pub fn all(&self, scope: &Scope) -> Result<Arc<Counts>, Invalid> {
        if let Some(known) = self.memory(scope).all.clone() {
            return Ok(known);
        }
        let [all] = self.count(scope, [&[]])?;
        Ok(self.memory(scope).all.insert(all.into()).clone())
    }

    /// For each of `firsts`, how many of its rows each of `terms` holds for.
    pub fn overlaps(&self, scope: &Scope, firsts: &[Term], terms: &[Term]) -> Result<Vec<Vec<u32>>, Invalid> {
        let asks: Vec<Ask> = firsts.iter().map(|&first| (vec![first], Count::Overlaps(terms.to_vec()))).collect();
        Ok(self.ask(scope, &asks)?.iter().map(|sizes| sizes.iter().map(|(_, counts)| counts.rows).collect()).collect())
    }

    /// Each request's term, unless it would leave too few rows covered, or all of them.
    pub fn extend(&self, scope: &Scope, requests: &[Request<'_>]) -> Result<Vec<Option<Arc<Child>>>, Invalid> {
        let mut fresh: Vec<&Request<'_>> = Vec::new();
        let mut numbers = FxHashMap::default();
        let known: Vec<Result<Option<Arc<Child>>, usize>> = {
            let memory = self.memory(scope);
            let known = |request: &Request<'_>| {
                memory.children.get(request.path).and_then(|known| known.get(&request.vertex)).cloned()
            };
            let mut number =
                |request| *numbers.entry(Request::key(request)).or_insert_with(|| (fresh.len(), fresh.push(request)).0);
            requests.iter().map(|request| known(request).ok_or_else(|| number(request))).collect()
        };
        let children = match &self.rows {
            _ if fresh.is_empty() => Vec::new(),
            Rows::Here(table) => {
                let mut children = Vec::new();
                let mut splitter = Splitter::new(&table.columns, &table.labels, &self.criterion, self.min_rows)
                    .with_steps(&table.steps);
                for alike in fresh.chunk_by(|a, b| (a.path, a.vertex.attribute) == (b.path, b.vertex.attribute)) {
                    let is_many = alike.len() > VALUES_ONE_BY_ONE;
                    children.extend(if is_many {
                        self.by_histogram(scope, alike)?
                    } else {
                        self.by_sweep(table, &mut splitter, scope, alike)
                    });
                }
                children
            }
            Rows::Sharded(_) => self.by_histogram(scope, &fresh)?,
        };
        let fits =
            |child: &Child, request: &Request<'_>| (self.min_rows..request.counts.rows).contains(&child.counts.rows);
        let children = children
            .into_iter()
            .zip(&fresh)
            .map(|(child, request)| child.filter(|child| fits(child, request)).map(Arc::new));
        let children: Vec<Option<Arc<Child>>> = children.collect();
        let mut memory = self.memory(scope);
        for (request, child) in fresh.iter().zip(&children) {
            memory.held += 16 + child.as_ref().map_or(0, |child| child.counts.classes.len());
            memory.children.entry(request.path.to_vec()).or_default().insert(request.vertex, child.clone());
        }
        Ok(known.into_iter().map(|known| known.unwrap_or_else(|index| children[index].clone())).collect())
    }

    fn term(&self, Vertex { attribute, side }: Vertex, cut: impl FnOnce() -> Option<Cut>) -> Option<Term> {
        if let Side::Value(code) = side {
            return Some(Term::equal(attribute, code));
        }
        let Cut { code, left, right, .. } = cut()?;
        // Ant-Miner-Reg weighs each side's variance by its rows.
        let impurity = |side: Spread| if self.criterion.number.is_some() { side.total } else { side.per_row() };
        let is_low = side == Side::Low || side == Side::Purer && impurity(left) <= impurity(right);
        Some(if is_low { Term::up_to(attribute, code) } else { Term::above(attribute, code) })
    }

    fn by_sweep(
        &self,
        table: &Table,
        splitter: &mut Splitter<'_>,
        scope: &Scope,
        requests: &[&Request<'_>],
    ) -> Vec<Option<Child>> {
        let child = |&&Request { path, counts, vertex }: &&Request<'_>| {
            let rows = table.rows(scope, path);
            let term = self.term(vertex, || splitter.cut(vertex.attribute as usize, true, &rows, counts))?;
            Some(Child { term, counts: splitter.count(&table.rows(scope, &[path, &[term]].concat()), Some(counts)) })
        };
        requests.iter().map(child).collect()
    }

    fn by_histogram(&self, scope: &Scope, requests: &[&Request<'_>]) -> Result<Vec<Option<Child>>, Invalid> {
        let (mut asks, mut numbers) = (Vec::new(), FxHashMap::default());
        for &&Request { path, vertex, .. } in requests {
            numbers.entry((path, vertex.attribute)).or_insert_with(|| {
                asks.push((path.to_vec(), Count::ByCode(vertex.attribute)));
                asks.len() - 1
            });
        }
        let (histograms, mut sweep) = (self.ask(scope, &asks)?, Sweep::new(&self.criterion, self.min_rows));
        let child = |&&Request { path, vertex, .. }: &&Request<'_>| {
            let histogram = &histograms[numbers[&(path, vertex.attribute)]];
            let term = self.term(vertex, || sweep.over_histogram(histogram))?;
            let from_lowest = &histogram[histogram.partition_point(|&(code, _)| code < term.low)..];
            let covered = from_lowest.iter().take_while(|&&(code, _)| code <= term.high);
            Some(Child { term, counts: Counts::sum(covered.map(|(_, counts)| counts)) })
        };
        Ok(requests.iter().map(child).collect())
    }
}

impl<'a> Request<'a> {
    fn key(&self) -> (&'a [Term], Vertex) {
        (self.path, self.vertex)
    }
}
