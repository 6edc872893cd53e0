//! What a score, `--interval`, `--explain` and `--reasons` add to each line.

use std::borrow::Cow;
use std::collections::HashSet;
use std::io;

use eciton_data::Hit;
use eciton_export::{Contributions, Explainer, Reasons, Scorer};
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
    /// The row's best hit on a training protein that has that class.
    pub evidence: Option<Hit<&'a str>>,
}

#[derive(Default)]
pub struct Added<'a> {
    pub numbers: Vec<f64>,
    pub note: Option<Cow<'a, str>>,
    /// Each with its cost. A row with too few has empty ones.
    pub reasons: Vec<(&'a str, f64)>,
}

pub struct Additions<'a> {
    scorer: Option<Scorer>,
    interval: Option<Interval>,
    reasons: Option<(Reasons, usize)>,
    /// A model is explained in words if it can be, and otherwise by contributions.
    explainer: Option<Explainer<'a>>,
    contributions: Option<Contributions>,
    /// For the contributions and the reasons, unless the system has no threads to give.
    pool: Option<ThreadPool>,
}

impl<'a> Additions<'a> {
    pub fn new(
        model: &'a ModelFile,
        level: Option<f64>,
        explains: bool,
        reasons: Option<u32>,
        registry: &Registry,
    ) -> Result<Self, Invalid> {
        if explains {
            model.refuse_voters("contributions")?;
        }
        let interval = level.map(|level| model.interval(level, registry)).transpose()?;
        let explainer = explains.then(|| model.describe()).transpose()?.and_then(|form| Explainer::new(form, model));
        let contributions = (explains && explainer.is_none()).then(|| Contributions::new(model)).transpose()?;
        let reasons = reasons.map(|count| Reasons::new(model).map(|own| (own, count as usize))).transpose()?;
        let pool =
            (contributions.is_some() || reasons.is_some()).then(|| ThreadPoolBuilder::new().build().ok()).flatten();
        Ok(Self { scorer: Scorer::new(model), reasons, interval, explainer, contributions, pool })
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
        names.extend(self.scorer.iter().map(|_| free("score")));
        names.extend(self.interval.iter().flat_map(|_| ["lower", "upper"]).map(&mut free));
        if let Some(contributions) = &self.contributions {
            let subject = free("explained");
            names.extend(contributions.names().into_iter().map(&mut free).chain([subject]));
        }
        names.extend(self.explainer.iter().map(|explainer| explainer.heading().into()));
        let ranks = self.reasons.iter().flat_map(|own| 1..=own.1);
        names.extend(ranks.flat_map(|rank| [format!("reason_{rank}"), format!("cost_{rank}")]).map(|name| free(&name)));
        names
    }

    pub fn of(&self, lines: &[Line<'_>]) -> io::Result<Vec<Added<'_>>> {
        let Some(pool) = &self.pool else { return self.of_some(lines).map_err(io::Error::other) };
        let share = lines.len().div_ceil(pool.current_num_threads()).max(Contributions::ROWS_A_THREAD);
        let parts: Result<Vec<_>, _> =
            pool.install(|| lines.par_chunks(share).map(|some| self.of_some(some)).collect());
        Ok(parts.map_err(io::Error::other)?.into_iter().flatten().collect())
    }

    fn of_some(&self, lines: &[Line<'_>]) -> Result<Vec<Added<'_>>, Invalid> {
        let numbers = |line: &Line<'_>| {
            let bounds = self.interval.iter().flat_map(|own| own.around(line.cells, line.outputs[0]));
            self.scorer.iter().map(|scorer| scorer.of(line.cells)).chain(bounds).collect()
        };
        let note =
            |line: &Line<'_>| self.explainer.as_ref().map(|explainer| explainer.explain(line.cells, line.outputs));
        let mut all = Vec::from_iter(lines.iter().map(|line| Added {
            numbers: numbers(line),
            note: note(line),
            reasons: Vec::new(),
        }));
        let cells = || Vec::from_iter(lines.iter().flat_map(|line| line.cells).copied());
        if let Some(contributions) = &self.contributions {
            let class = |line: &Line<'_>| line.class.unwrap_or_else(|| contributions.usual_class(line.outputs));
            let classes = Vec::from_iter(lines.iter().map(class));
            let numbers = contributions.of(&cells(), &classes)?;
            for ((added, numbers), class) in
                all.iter_mut().zip(numbers.chunks(numbers.len() / lines.len())).zip(classes)
            {
                added.numbers.extend(numbers);
                added.note = Some(contributions.subject(class).into());
            }
        }
        if let Some((reasons, count)) = &self.reasons {
            let names = reasons.names();
            for (added, own) in all.iter_mut().zip(reasons.of(&cells(), *count)?) {
                added.reasons = own.into_iter().map(|(place, cost)| (names[place], cost)).collect();
                added.reasons.resize(*count, ("", 0.0));
            }
        }
        Ok(all)
    }
}
