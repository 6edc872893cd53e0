//! A study whose data has been read: datasets by algorithms by repeats by folds.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use eciton_data::{Dataset, Size};
use serde::{Deserialize, Serialize};

use crate::file::{DatasetEntry, StudyError, StudyFile};
use crate::{Algorithm, Keep, Metric, Run, TestRows};

/// The limit on a study's runs.
pub(crate) const RUNS: usize = 1_000_000;

/// A dataset as it travels to workers.
#[derive(Clone, Debug)]
pub struct Data {
    pub hash: String,
    pub bytes: Arc<Vec<u8>>,
    pub size: Size,
}

impl Data {
    pub fn new(dataset: &Dataset) -> Self {
        Self { hash: dataset.fingerprint(), bytes: dataset.to_bytes().into(), size: dataset.size() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Protocol {
    pub folds: u32,
    pub repeats: u32,
    pub reshuffle: bool,
    pub go_roots: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Named {
    pub name: String,
    pub algorithm: Algorithm,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlannedDataset {
    pub name: String,
    pub hash: String,
    pub size: Size,
    /// `None` if its test rows are held out.
    pub folds: Option<u32>,
    /// Whether its files fix the test rows and the validation rows, so that only a random learner differs by repeat.
    pub fixed: bool,
    /// See [`Run::rescaled`].
    #[serde(default)]
    pub has_extreme_column: bool,
    pub metric: Metric,
    pub origin: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    pub name: String,
    pub seed: u64,
    pub protocol: Protocol,
    pub keep: Keep,
    pub datasets: Vec<PlannedDataset>,
    pub algorithms: Vec<Named>,
    /// The study file, as it was written.
    pub source: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    pub dataset: usize,
    pub algorithm: usize,
    pub repeat: u32,
    pub fold: u32,
}

impl Plan {
    /// A plan with no datasets yet.
    pub fn new(file: &StudyFile) -> Self {
        Self {
            name: file.name.clone(),
            seed: file.seed,
            protocol: file.protocol,
            keep: file.keep,
            datasets: Vec::new(),
            algorithms: file.algorithms.iter().map(|entry| entry.named.clone()).collect(),
            source: file.text().to_owned(),
        }
    }

    /// Adds a dataset, if every algorithm can take it and the protocol can split it.
    pub fn add(
        &mut self,
        file: &StudyFile,
        entry: &DatasetEntry,
        dataset: &Dataset,
        data: &Data,
    ) -> Result<(), StudyError> {
        let (name, size, partition) = (&entry.name, data.size, &dataset.partition);
        let refuse = |why: String| Err(file.error(entry.span.clone(), format!("the dataset `{name}` {why}")));
        for algorithm in &file.algorithms {
            let fault = |why| {
                file.error(algorithm.span.clone(), format!("`{}` cannot run on `{name}`: {why}", algorithm.named.name))
            };
            algorithm.named.algorithm.estimate(&size).map_err(fault)?;
        }
        let metric = file.metric.unwrap_or(Metric::main(!size.target.has_one_class()));
        if !metric.applies_to(!size.target.has_one_class()) {
            let apt = Metric::WORDS.iter().filter(|word| {
                Metric::from_word(word).is_some_and(|metric| metric.applies_to(!size.target.has_one_class()))
            });
            return refuse(format!(
                "has no `{}`; valid choices: {}",
                metric.word(),
                apt.copied().collect::<Vec<_>>().join(", ")
            ));
        }
        let count = |codes: &Vec<u32>| codes.iter().max().map_or(0, |&last| last + 1);
        let folds = partition.folds.as_ref().map_or(self.protocol.folds, count);
        let (units, unit) =
            partition.groups.as_ref().map_or((size.rows as u32, "rows"), |groups| (count(groups), "groups"));
        let folds = partition.test_from.is_none().then_some(folds);
        match folds {
            Some(1) => return refuse("has only one value in its `fold` column".into()),
            Some(folds) if units < folds => return refuse(format!("has {units} {unit}, too few for {folds} folds")),
            _ => {}
        }
        let fixed = folds.is_none() && partition.valid_from.is_some();
        self.datasets.push(PlannedDataset {
            name: name.clone(),
            hash: data.hash.clone(),
            size,
            folds,
            fixed,
            has_extreme_column: eciton_neural::has_extreme_column(dataset),
            metric,
            origin: entry.origin(),
        });
        let folds: usize = self.datasets.iter().map(|dataset| dataset.folds.unwrap_or(1) as usize).sum();
        if folds * self.algorithms.len() * self.protocol.repeats as usize > RUNS {
            return refuse(format!("takes the study past {RUNS} runs, the limit"));
        }
        Ok(())
    }

    /// Notices of what the study file sets to no effect.
    pub fn notices(&self) -> Vec<String> {
        let mut notices = Vec::new();
        for Named { name, algorithm } in &self.algorithms {
            let mut idle = BTreeMap::<_, Vec<&str>>::new();
            for dataset in &self.datasets {
                for setting in algorithm.idle_settings(&dataset.size) {
                    idle.entry(setting).or_default().push(&dataset.name);
                }
            }
            for ((setting, lacks), datasets) in idle {
                let on = if datasets.len() < self.datasets.len() {
                    format!(" on {}", datasets.join(", "))
                } else {
                    String::new()
                };
                notices.push(format!("{name}: `{setting}` does nothing{on}; it needs {lacks}"));
            }
        }
        if self.protocol.go_roots && !self.datasets.iter().any(|dataset| !dataset.size.target.has_one_class()) {
            notices.push("`go_roots` does nothing; it needs a hierarchy of classes".into());
        }
        notices
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.datasets.iter().enumerate().flat_map(move |(dataset, planned)| {
            let pairs = (0..self.algorithms.len())
                .flat_map(|algorithm| (0..self.protocol.repeats).map(move |repeat| (algorithm, repeat)));
            pairs.flat_map(move |(algorithm, repeat)| {
                (0..planned.folds.unwrap_or(1)).map(move |fold| Cell { dataset, algorithm, repeat, fold })
            })
        })
    }

    pub fn test_rows(&self, dataset: usize, repeat: u32, fold: u32) -> TestRows {
        let shuffle = if self.protocol.reshuffle { repeat } else { 0 };
        self.datasets[dataset].folds.map_or(TestRows::HeldOut, |folds| TestRows::Fold { fold, folds, shuffle })
    }

    /// Cells that must give the same result get the same run, which is then computed once.
    pub fn run(&self, cell: Cell) -> Run {
        let (dataset, algorithm) = (&self.datasets[cell.dataset], &self.algorithms[cell.algorithm].algorithm);
        Run {
            data: dataset.hash.clone(),
            algorithm: algorithm.clone(),
            seed: self.seed,
            repeat: if dataset.fixed && !algorithm.kind().random { 0 } else { cell.repeat },
            test_rows: self.test_rows(cell.dataset, cell.repeat, cell.fold),
            tuning: false,
            go_roots: self.protocol.go_roots,
            rescaled: dataset.has_extreme_column && algorithm.kind().reports.contains(&Metric::Connections),
            // The report shows the model of each first run.
            keep: self.keep.with(Keep { predictions: false, models: cell.repeat == 0 && cell.fold == 0 }),
        }
    }

    /// The run that tries a cell's algorithm in a race, where each repeat is one block.
    pub fn tuning_run(&self, cell: Cell) -> Run {
        Run {
            repeat: cell.repeat,
            tuning: true,
            keep: Keep::default(),
            ..self.run(Cell { repeat: 0, fold: 0, ..cell })
        }
    }

    /// The name of what the summary holds.
    pub fn metric_name(&self) -> String {
        let names: BTreeSet<&str> = self.datasets.iter().map(|dataset| dataset.metric.word()).collect();
        Vec::from_iter(names).join(" or ")
    }

    pub fn higher_is_better(&self) -> bool {
        self.datasets.iter().all(|dataset| dataset.metric.higher_is_better())
    }

    pub fn describe(&self, cell: Cell) -> String {
        let (dataset, algorithm) = (&self.datasets[cell.dataset].name, &self.algorithms[cell.algorithm].name);
        format!("{algorithm} on {dataset}, repeat {}, fold {}", cell.repeat, cell.fold)
    }
}
