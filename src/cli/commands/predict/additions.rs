//! What `--interval` and `--explain` add to each line: numbers, and a last column of text.

use std::borrow::Cow;
use std::collections::HashSet;
use std::io;

use eciton_export::{Contributions, Explainer};
use eciton_learn::Invalid;
use eciton_runs::{Interval, ModelFile, Registry};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// One line of the output.
pub struct Line<'a> {
    pub cells: &'a [f64],
    pub outputs: &'a [f64],
    /// The class that it is about, if each has a line of its own.
    pub class: Option<usize>,
}

#[derive(Default)]
pub struct Added<'a> {
    pub numbers: Vec<f64>,
    pub note: Option<Cow<'a, str>>,
}

pub struct Additions<'a> {
    interval: Option<Interval>,
    /// A model is explained in words if it can be, and otherwise by contributions.
    explainer: Option<Explainer<'a>>,
    contributions: Option<Contributions>,
    /// For the contributions, unless the system has no threads to give.
    pool: Option<ThreadPool>,
}

impl<'a> Additions<'a> {
    pub fn new(model: &'a ModelFile, level: Option<f64>, explains: bool, registry: &Registry) -> Result<Self, Invalid> {
        let interval = level.map(|level| model.interval(level, registry)).transpose()?;
        let explainer = explains.then(|| model.describe()).transpose()?.and_then(|form| Explainer::new(form, model));
        let contributions = (explains && explainer.is_none()).then(|| Contributions::new(model)).transpose()?;
        let pool = contributions.as_ref().and_then(|_| ThreadPoolBuilder::new().build().ok());
        Ok(Self { interval, explainer, contributions, pool })
    }

    /// The names of all columns, given those that stand before its own. A name that is taken gets `_` added.
    pub fn header(&self, mut names: Vec<String>) -> Vec<String> {
        let mut taken = HashSet::<String>::from_iter(names.clone());
        let mut free = |name: &str| {
            let mut name = name.to_owned();
            while !taken.insert(name.clone()) {
                name.push('_');
            }
            name
        };
        names.extend(self.interval.iter().flat_map(|_| ["lower", "upper"]).map(&mut free));
        if let Some(contributions) = &self.contributions {
            let subject = free("explained");
            names.extend(contributions.names().into_iter().map(free).chain([subject]));
        }
        names.extend(self.explainer.iter().map(|explainer| explainer.heading().into()));
        names
    }

    pub fn of(&self, lines: &[Line<'_>]) -> io::Result<Vec<Added<'_>>> {
        let bounds = |line: &Line<'_>| self.interval.as_ref().map(|own| own.around(line.cells, line.outputs[0]));
        let mut all = Vec::from_iter(lines.iter().map(|line| Added {
            numbers: bounds(line).map_or_else(Vec::new, Vec::from),
            note: self.explainer.as_ref().map(|explainer| explainer.explain(line.cells, line.outputs)),
        }));
        let Some(contributions) = &self.contributions else { return Ok(all) };
        let add = |(lines, all): (&[Line<'_>], &mut [Added<'_>])| {
            let class = |line: &Line<'_>| line.class.unwrap_or_else(|| contributions.usual_class(line.outputs));
            let (cells, classes) = (lines.iter().flat_map(|line| line.cells), Vec::from_iter(lines.iter().map(class)));
            let numbers = contributions.of(&Vec::from_iter(cells.copied()), &classes).map_err(io::Error::other)?;
            for ((added, numbers), class) in
                all.iter_mut().zip(numbers.chunks(numbers.len() / lines.len())).zip(classes)
            {
                added.numbers.extend(numbers);
                added.note = Some(contributions.subject(class).into());
            }
            io::Result::Ok(())
        };
        let Some(pool) = &self.pool else { return add((lines, &mut all)).map(|()| all) };
        let share = lines.len().div_ceil(pool.current_num_threads()).max(Contributions::ROWS_A_THREAD);
        pool.install(|| lines.par_chunks(share).zip(all.par_chunks_mut(share)).try_for_each(add)).map(|()| all)
    }
}
