//! A study whose data has been read and checked, and its runs.

use std::collections::BTreeMap;

use eciton_data::words::{self, find};
use eciton_data::{Dataset, Schema, Target};
use eciton_runs::{Algorithm, Breakdown, Keep, Registry, Run, rare_class_metric};
use eciton_stats::Metric;

use crate::file::{DatasetEntry, PublishedEntry, StudyError, StudyFile};
use crate::plan::{Cell, Plan, PlannedAlgorithm, PlannedDataset, Published, RUNS};

pub struct Study<'a> {
    pub plan: Plan,
    file: &'a StudyFile,
    registry: &'a Registry,
    /// See [`Run::training_values`]. Few cells have any.
    training_values: BTreeMap<Cell, (usize, usize)>,
    /// Whether each dataset has a positive class, and each algorithm for those that do.
    have_positive: Vec<bool>,
    for_rare_class: Vec<Algorithm>,
}

impl<'a> Study<'a> {
    /// A study with no datasets yet.
    pub fn new(file: &'a StudyFile, registry: &'a Registry) -> Self {
        let algorithms = file.algorithms.iter().map(|entry| PlannedAlgorithm {
            name: entry.name.clone(),
            spec: entry.algorithm.without_folder().spec().clone(),
            settings: entry.algorithm.all_settings(),
            size: entry.algorithm.kind().sizes.first().cloned(),
            tune: entry.algorithm.tune().cloned(),
            searches: entry.algorithm.searches(),
        });
        let published = |entry: &PublishedEntry| Published {
            name: entry.name.clone(),
            origin: entry.origin.clone(),
            scores: Vec::new(),
        };
        let plan = Plan {
            name: file.name.clone(),
            seed: file.seed,
            protocol: file.protocol,
            testing: file.testing,
            keep: file.keep,
            datasets: Vec::new(),
            algorithms: algorithms.collect(),
            published: file.published.iter().map(published).collect(),
            notices: Vec::new(),
            source: file.text().to_owned(),
            inputs: None,
        };
        let for_rare_class = file.algorithms.iter().map(|entry| entry.algorithm.for_rare_class()).collect();
        Self { plan, file, registry, training_values: BTreeMap::new(), have_positive: Vec::new(), for_rare_class }
    }

    /// Adds a dataset that the study file names, with its reader's notices.
    pub fn add(&mut self, entry: &DatasetEntry, loaded: &Dataset, notices: &[String]) -> Result<(), StudyError> {
        self.add_at(Some(entry), &entry.name, loaded, notices)
    }

    /// Likewise, with no `entry` if a program has handed it in. Every algorithm must take it, and it must have enough rows.
    pub fn add_at(
        &mut self,
        entry: Option<&DatasetEntry>,
        name: &str,
        dataset: &Dataset,
        notices: &[String],
    ) -> Result<(), StudyError> {
        let span = entry.map_or(StudyFile::NOWHERE, |entry| entry.span.clone());
        let (file, size, partition) = (self.file, dataset.size(), &dataset.partition);
        let refuse = |why: String| file.error(span.clone(), format!("the dataset `{name}` {why}"));
        if self.plan.datasets.iter().any(|other| other.name == name) {
            return Err(refuse("is in the study twice; give each its own name".into()));
        }
        for entry in &file.algorithms {
            let fault = |why| file.error(entry.span.clone(), format!("`{}` cannot run on `{name}`: {why}", entry.name));
            self.registry.check(&entry.algorithm, dataset).map_err(fault)?;
        }
        let (metric, folds) = (self.metric(&dataset.schema).map_err(refuse)?, self.folds(dataset).map_err(refuse)?);
        let in_a_fold = size.rows.div_ceil(folds.unwrap_or(1) as usize);
        let training = partition.test_from.map_or(size.rows - in_a_fold, |from| from as usize);
        // On so few rows, `auto` does not search.
        let mut inner_folds = file
            .algorithms
            .iter()
            .filter(|entry| !entry.algorithm.kind().is_auto)
            .filter_map(|entry| entry.algorithm.inner_folds());
        if let Some(inner) = inner_folds.find(|&inner| training < inner as usize) {
            return Err(refuse(format!("has {training} training rows, too few for {inner} inner folds")));
        }
        let all_folds = self.plan.datasets.iter().map(|other| other.folds).chain([folds]);
        let all_folds: usize = all_folds.map(|folds| folds.unwrap_or(1) as usize).sum();
        if all_folds.saturating_mul(file.runs_a_fold()) > RUNS {
            return Err(refuse(format!("takes the study past {RUNS} runs, the limit")));
        }
        self.add_published(name, &metric)?;
        self.have_positive.push(dataset.schema.positive.is_some());
        let (fixed, hash) = (folds.is_none() && partition.valid_from.is_some(), dataset.fingerprint());
        self.plan.datasets.push(PlannedDataset {
            name: name.into(),
            hash,
            size,
            folds,
            fixed,
            metric,
            origin: entry.map_or("given by a program".into(), DatasetEntry::origin),
            classes: Breakdown::classes(dataset),
            has_own_folds: partition.folds.is_some(),
            has_groups: partition.groups.is_some(),
            has_times: partition.times.is_some(),
        });

        let cells = self.plan.cells_of(self.plan.datasets.len() - 1);
        let counted =
            Vec::from_iter(cells.filter_map(|cell| Some((cell, self.run(cell).count_training_values(dataset, size)?))));
        self.training_values.extend(counted);

        let small = folds
            .filter(|_| partition.folds.is_none() && partition.times.is_none())
            .and_then(|folds| dataset.small_classes(folds));
        self.plan.notices.extend(notices.iter().chain(&small).map(|notice| format!("{name}: {notice}")));
        Ok(())
    }

    fn add_published(&mut self, dataset: &str, metric: &Metric) -> Result<(), StudyError> {
        for (entry, published) in self.file.published.iter().zip(&mut self.plan.published) {
            let row = find(dataset, &entry.datasets).ok().filter(|&row| !entry.scores[row].is_nan());
            let (score, refuse) =
                (row.map(|row| entry.scores[row]), |why| Err(self.file.error(entry.span.clone(), why)));
            if let Some(other) = row.and_then(|row| entry.other_metric(row, metric)) {
                return refuse(format!("the table has `{other}`, and the study `{metric}`"));
            }
            if let Some(score) = score.filter(|score| metric.is_fraction() && !(0.0..=1.0).contains(score)) {
                let advice = "for percentages, add `percent = true`";
                return refuse(format!("`{dataset}` has {score} there, and `{metric}` is a fraction; {advice}"));
            }
            published.scores.push(score);
        }
        Ok(())
    }

    fn metric(&self, schema: &Schema) -> Result<Metric, String> {
        let target = schema.target();
        let metric = self.file.metric.clone().unwrap_or_else(|| Metric::main(target));
        if metric.lacks_positive(schema) {
            return Err(format!("has no `{metric}` until its class of interest is named as `positive`"));
        }
        if metric.lacks_aspect(schema) {
            return Err(format!("has no `{metric}`, as it has no term of that aspect of the Gene Ontology"));
        }
        if metric.applies_to(target) {
            return Ok(metric);
        }
        let apt = Metric::known().filter(|metric| metric.applies_to(target)).map(|metric| metric.to_string());
        Err(format!("has no `{metric}`; valid choices: {}", Vec::from_iter(apt).join(", ")))
    }

    /// `None` if its test rows are held out.
    fn folds(&self, dataset: &Dataset) -> Result<Option<u32>, String> {
        let (partition, rows) = (&dataset.partition, dataset.rows() as u32);
        let count = |codes: &Vec<u32>| codes.iter().max().map_or(0, |&last| last + 1);
        let (units, unit) = partition.groups.as_ref().map_or((rows, "rows"), |groups| (count(groups), "groups"));
        match partition.folds.as_ref().map_or(self.plan.protocol.folds, count) {
            _ if partition.test_from.is_some() => Ok(None),
            1 => Err("has only one value in its `fold` column".into()),
            folds if let Some(times) = partition.times.as_ref().map(count).filter(|&times| times <= folds) => {
                Err(format!(
                    "has {}, and {folds} folds in `time` need {}; set fewer `folds`",
                    words::count(times, "distinct times"),
                    folds + 1
                ))
            }
            folds if units < folds => Err(format!("has {}, too few for {folds} folds", words::count(units, unit))),
            folds => Ok(Some(folds)),
        }
    }

    /// Call it once all datasets are added. It adds notices of what the study file sets to no effect.
    pub fn check(&mut self) -> Result<(), StudyError> {
        let (datasets, notices) = (&self.plan.datasets, &mut self.plan.notices);
        if datasets.is_empty() {
            return Err(self.file.error(StudyFile::NOWHERE, "a study needs at least one [[dataset]]"));
        }
        for entry in &self.file.algorithms {
            if self.plan.keep.models && !entry.algorithm.may_have_model() {
                notices.push(format!("{}: an outside program has no model to keep", entry.name));
            }
            let own = entry.algorithm.spec().site.iter().flat_map(|site| &site.notices);
            notices.extend(own.map(|notice| format!("{}: {notice}", entry.name)));
            let mut idle = BTreeMap::<_, Vec<&str>>::new();
            for dataset in datasets {
                for setting in entry.algorithm.idle_settings(&dataset.size) {
                    idle.entry(setting).or_default().push(&dataset.name);
                }
            }
            for ((setting, lacks), names) in idle {
                let on = if names.len() < datasets.len() { format!(" on {}", names.join(", ")) } else { String::new() };
                notices.push(format!("{}: `{setting}` does nothing{on}; it needs {lacks}", entry.name));
            }
        }
        for (entry, published) in self.file.published.iter().zip(&self.plan.published) {
            let gaps = datasets.iter().zip(&published.scores).filter(|(_, score)| score.is_none());
            let gaps = Vec::from_iter(gaps.map(|(dataset, _)| &*dataset.name));
            let lack = format!("{} has no score for {}", entry.name, gaps.join(", "));
            if gaps.len() == datasets.len() {
                let why = format!("{lack}; its rows must have the datasets' names");
                return Err(self.file.error(entry.span.clone(), why));
            }
            notices.extend((!gaps.is_empty()).then(|| format!("{lack}, which the ranks and tests then leave out")));
        }
        if self.plan.protocol.go_roots && datasets.iter().all(|dataset| dataset.size.target != Target::Hierarchy) {
            notices.push("`go_roots` does nothing; it needs a hierarchy of classes".into());
        }
        Ok(())
    }

    pub fn algorithm(&self, number: usize) -> &Algorithm {
        &self.file.algorithms[number].algorithm
    }

    /// Those that tune settings, search or choose a threshold.
    pub fn inner_runs(&self) -> usize {
        self.plan
            .cells()
            .map(|cell| self.algorithm(cell.algorithm).inner_runs(Some(&self.plan.datasets[cell.dataset].size)))
            .sum()
    }

    /// Cells that must give the same result get the same run, which is then computed once.
    pub fn run(&self, cell: Cell) -> Run {
        let (plan, dataset) = (&self.plan, &self.plan.datasets[cell.dataset]);
        let algorithm = if self.have_positive[cell.dataset] {
            &self.for_rare_class[cell.algorithm]
        } else {
            self.algorithm(cell.algorithm)
        };

        let is_random = algorithm.kind().about.is_random || algorithm.inner_folds().is_some();
        let [models, shown] = [plan.keep.models, cell.is_sample()].map(|wanted| wanted && algorithm.may_have_model());
        Run {
            repeat: if dataset.fixed && !is_random { 0 } else { cell.repeat },
            test_rows: plan.test_rows(cell.dataset, cell.repeat, cell.fold),
            go_roots: plan.protocol.go_roots,
            metric: Some(dataset.metric.clone()),
            training_values: self.training_values.get(&cell).copied(),
            keep: Keep { models, shown, ..plan.keep },
            ..Run::training(dataset.hash.clone(), algorithm.clone(), plan.seed)
        }
    }

    /// The run that tries a cell's algorithm in a race, where each repeat is one block.
    pub fn race_run(&self, cell: Cell) -> Run {
        let first = self.run(Cell { repeat: 0, fold: 0, ..cell });
        let is_rare = self.have_positive[cell.dataset] && self.file.metric.is_none();
        let rare = is_rare
            .then(|| rare_class_metric(self.file.algorithms.iter().flat_map(|entry| entry.algorithm.candidates())));
        Run {
            repeat: cell.repeat,
            in_race: true,
            keep: Keep::default(),
            metric: rare.or(first.metric.clone()),
            ..first
        }
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use eciton_colony::Seed;
    use eciton_data::synthetic;
    use eciton_runs::BlendKind;
    use eciton_runs::graph::with_first_inner_runs;
    use eciton_trees::kinds::{clus_hmc, prior};

    use super::*;

    #[test]
    fn a_class_that_only_test_rows_have_changes_no_part_of_a_blend() {
        let usual: &[eciton_runs::UsualPart] = &[("\"prior\"", |_| true), ("\"clus-hmc\"", |size| size.classes <= 2)];
        let blend = BlendKind { name: "blend", summary: "", numerics: 1, usual, fast: &[] };
        let registry = Registry::default().with(prior()).with(clus_hmc()).with(blend);
        let file = StudyFile::parse(Path::new("study.toml"), b"[[algorithm]]\nkind = 'blend'", &registry).unwrap();
        let (mut study, mut dataset) = (Study::new(&file, &registry), synthetic::flat(20, 2, 3, Seed::new(1)));
        dataset.truth = eciton_data::Truth::Classes((0..20).map(|row| [if row < 19 { row % 2 } else { 2 }]).collect());
        dataset.partition.test_from = Some(15);
        study.add_at(None, "rows", &dataset, &[]).unwrap();
        let runs = with_first_inner_runs(study.run(study.plan.cells().next().unwrap()), &dataset.size());
        assert!(runs.iter().any(|run| run.algorithm.kind().name() == "clus-hmc"));
    }
}
