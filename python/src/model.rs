//! A trained model.

use std::path::PathBuf;
use std::sync::Arc;

use eciton_data::Hits;
use eciton_export::{
    Contributions, Merit, Reasons, RuleRow, Scorer, Top, describe, export, predicted_classes, rule_table,
};
use eciton_learn::contain;
use eciton_learn::description::Form;
use eciton_runs::{Findings, Importance, ModelFile};
use ndarray::Array2;
use numpy::{IntoPyArray, PyArray2, PyArrayMethods, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::answers::{Answerer, Answers};
use crate::background::interruptible;
use crate::errors::refusal;
use crate::kinds::REGISTRY;

use crate::schema::Schema;
use crate::table::Table;

/// The fields of a [`RuleRow`], in their order.
type Rule = (Option<usize>, Vec<String>, usize, Vec<(usize, f64)>, Option<usize>, usize, Option<(usize, f64, f64)>);

#[pyclass(frozen, module = "eciton._core")]
pub struct Model(pub Arc<ModelFile>);

type TopLine = (usize, usize, Option<(String, f64, f64)>);

impl Model {
    /// A table's hits, if it has a use for them.
    fn hits(&self, table: &Table<'_>) -> PyResult<Option<Arc<Hits>>> {
        let hits = self.0.voters().map(|_| table.read_hits()).transpose()?.flatten();
        let advice =
            if hits.is_none() { "; give them to `read`, or name their file in `X.attrs[\"hits\"]`" } else { "" };
        self.0.check_hits(hits.as_deref()).map(|()| hits).map_err(|cause| refusal(format!("{cause}{advice}")))
    }

    fn compute<T: Send + 'static, E: std::fmt::Display>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&ModelFile) -> Result<T, E> + Send + 'static,
    ) -> PyResult<T> {
        let model = self.0.clone();
        interruptible(py, move |_| work(&model).map_err(refusal))
    }
}

#[pymethods]
impl Model {
    #[new]
    fn new(py: Python<'_>, file: &[u8]) -> PyResult<Self> {
        let read = py.detach(|| contain(|| Ok(ModelFile::from_bytes(file, &REGISTRY)))).map_err(refusal)?;
        read.map(|model| Self(model.into())).map_err(refusal)
    }

    /// The bytes for a file of this name.
    fn to_bytes(&self, py: Python<'_>, path: PathBuf) -> PyResult<Vec<u8>> {
        let is_compact = ModelFile::is_compact_name(&path);
        self.compute(
            py,
            move |model| if is_compact { model.to_compact() } else { model.to_json().map(String::into_bytes) },
        )
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (Vec<u8>,))> {
        Ok((py.get_type::<Self>(), (self.compute(py, ModelFile::to_bytes)?,)))
    }

    #[getter]
    fn kind(&self) -> &str {
        &self.0.kind
    }

    #[getter]
    fn seed(&self) -> u64 {
        self.0.seed
    }

    /// As JSON.
    #[getter]
    fn settings(&self) -> PyResult<String> {
        serde_json::to_string(&self.0.settings).map_err(refusal)
    }

    #[getter]
    fn schema(&self) -> Schema {
        Schema(self.0.schema.clone())
    }

    #[getter]
    fn classes(&self) -> &[String] {
        self.0.classes()
    }

    #[getter]
    fn label_order(&self) -> Option<Vec<String>> {
        self.0.label_order.clone()
    }

    fn with_label_order(&self, labels: Vec<String>) -> Self {
        let mut model = ModelFile::clone(&self.0);
        model.label_order = Some(labels);
        Self(model.into())
    }

    /// Rows by attributes, as it reads them; and notices.
    fn cells<'py>(&self, py: Python<'py>, table: Table<'py>) -> PyResult<Answers<'py>> {
        let (model, width, rows_a_thread) = (self.0.clone(), self.0.schema.attributes.len(), self.0.batch_rows());
        Answerer { model, width, threads: 1, rows_a_thread, answer: |_: &ModelFile, cells: &[f64]| Ok(cells.to_vec()) }
            .of(py, &table)
    }

    fn sizes(&self) -> Vec<(String, usize)> {
        self.0.sizes().into_iter().map(|(metric, size)| (metric.to_string(), size)).collect()
    }

    #[getter]
    fn threshold(&self) -> Option<f64> {
        self.0.threshold().map(|threshold| threshold.least)
    }

    /// What one of a scorecard's points is worth. `None` for any other model.
    #[getter]
    fn unit(&self) -> Option<f64> {
        if let Ok(Form::Card(card)) = self.0.of_columns().describe() { Some(card.unit) } else { None }
    }

    /// Rows by classes, and notices.
    fn predict<'py>(&self, py: Python<'py>, table: Table<'py>, threads: usize) -> PyResult<Answers<'py>> {
        let (model, width, rows_a_thread) = (self.0.clone(), self.0.classes().len(), self.0.batch_rows());
        let answer = |model: &ModelFile, cells: &[f64]| Ok(model.predict(cells));
        let hits = self.hits(&table)?;
        let (outputs, mut notices) = Answerer { model, width, threads, rows_a_thread, answer }.of(py, &table)?;
        if let Some((hits, names)) = hits.zip(table.names) {
            let mut all = outputs.readwrite();
            let rows = names.iter().zip(all.as_slice_mut()?.chunks_exact_mut(width));
            let voted = rows.map(|(name, own)| usize::from(self.0.vote(hits.of(name), own))).sum();
            notices.extend((voted == 0).then(|| self.0.hits_notice(voted, names.len())));
        }
        Ok((outputs, notices))
    }

    /// The lines of `predict --top` for a table's probabilities: a row, a class, and any evidence.
    fn top(&self, table: Table<'_>, probabilities: PyReadonlyArray2<'_, f64>, count: usize) -> PyResult<Vec<TopLine>> {
        let (top, hits, mut lines) = (Top::new(&self.0), self.hits(&table)?, Vec::new());
        for (row, own) in probabilities.as_slice()?.chunks(self.0.classes().len()).enumerate() {
            let evidence = |class| {
                let hit = self.0.voters()?.nearest(hits.as_ref()?.of(&table.names.as_ref()?[row]), class)?;
                Some((hit.protein.to_owned(), hit.identity, hit.bits))
            };
            lines.extend(top.of(own, count).into_iter().map(|class| (row, class, evidence(class))));
        }
        Ok(lines)
    }

    #[getter]
    fn has_voters(&self) -> bool {
        self.0.voters().is_some()
    }

    /// What an ontology calls each class.
    #[getter]
    fn titles(&self) -> Vec<&str> {
        let hierarchy = self.0.schema.classes().hierarchy.as_ref();
        (0..self.0.classes().len())
            .map(|class| hierarchy.and_then(|own| own.title(class)).unwrap_or_default())
            .collect()
    }

    /// Each row's lower and upper bound, and notices.
    fn bounds<'py>(&self, py: Python<'py>, table: Table<'py>, level: f64, threads: usize) -> PyResult<Answers<'py>> {
        let interval = self.0.interval(level, &REGISTRY).map_err(refusal)?;
        let answer = move |model: &ModelFile, cells: &[f64]| Ok(interval.around_each(cells, &model.predict(cells)));
        Answerer { model: self.0.clone(), width: 2, threads, rows_a_thread: self.0.batch_rows(), answer }.of(py, &table)
    }

    /// For each row the class that is explained, the base and the contributions, with notices. Then the attributes that
    /// have one, and for each class what they add up to.
    fn explain<'py>(
        &self,
        py: Python<'py>,
        table: Table<'py>,
        place: Option<usize>,
        threads: usize,
    ) -> PyResult<(Answers<'py>, Vec<usize>, Vec<String>)> {
        let contributions = self.compute(py, Contributions::new)?;
        let subjects = (0..self.0.classes().len()).map(|class| contributions.subject(class)).collect();
        let read = Vec::from_iter(contributions.read());
        let width = read.len() + 2;
        let answer = move |model: &ModelFile, cells: &[f64]| {
            let class = |outputs| place.unwrap_or_else(|| contributions.usual_class(outputs));
            let outputs = model.predict(cells);
            let classes = Vec::from_iter(outputs.chunks(model.classes().len()).map(class));
            let numbers = contributions.of(cells, &classes)?;
            let rows = classes.iter().zip(numbers.chunks(width - 1));
            Ok(rows.flat_map(|(&class, numbers)| [class as f64].into_iter().chain(numbers.iter().copied())).collect())
        };
        let answerer =
            Answerer { model: self.0.clone(), width, threads, rows_a_thread: Contributions::ROWS_A_THREAD, answer };
        Ok((answerer.of(py, &table)?, read, subjects))
    }

    /// For each row, the place and the cost of each of so many reasons, with notices; and then the names for those places.
    /// A reason that a row lacks has the place after the last.
    fn reasons<'py>(
        &self,
        py: Python<'py>,
        table: Table<'py>,
        count: usize,
        threads: usize,
    ) -> PyResult<(Answers<'py>, Vec<String>)> {
        let reasons = self.compute(py, Reasons::new)?;
        let names = Vec::from_iter(reasons.names().into_iter().map(String::from));
        let none = std::iter::repeat((names.len(), 0.0));
        let answer = move |_: &ModelFile, cells: &[f64]| {
            let all =
                reasons.of(cells, count)?.into_iter().flat_map(|own| own.into_iter().chain(none.clone()).take(count));
            Ok(all.flat_map(|(place, cost)| [place as f64, cost]).collect())
        };
        let answerer = Answerer {
            model: self.0.clone(),
            width: 2 * count,
            threads,
            rows_a_thread: Contributions::ROWS_A_THREAD,
            answer,
        };
        Ok((answerer.of(py, &table)?, names))
    }

    /// Each row's score, and notices.
    fn scores<'py>(&self, py: Python<'py>, table: Table<'py>) -> PyResult<Answers<'py>> {
        let scorer = Scorer::new(&self.0).ok_or_else(|| refusal("only a scorecard with a `scale` has scores"))?;
        let answer = move |model: &ModelFile, cells: &[f64]| {
            Ok(cells.chunks(model.schema.attributes.len()).map(|row| scorer.of(row)).collect())
        };
        Answerer { model: self.0.clone(), width: 1, threads: 1, rows_a_thread: self.0.batch_rows(), answer }
            .of(py, &table)
    }

    /// Marks the classes that `eciton predict` names for these probabilities, and their ancestors.
    fn choose<'py>(
        &self,
        py: Python<'py>,
        probabilities: PyReadonlyArray2<'py, f64>,
    ) -> PyResult<Bound<'py, PyArray2<bool>>> {
        let (classes, count) = (self.0.schema.classes(), self.0.classes().len());
        let mut marks = Array2::from_elem(probabilities.as_array().dim(), false);
        for (shares, mut marks) in probabilities.as_slice()?.chunks(count).zip(marks.rows_mut()) {
            let mut chosen = predicted_classes(shares, &self.0);
            while let Some(class) = chosen.pop() {
                if !std::mem::replace(&mut marks[class], true) {
                    chosen.extend(classes.parents(class).iter().map(|&parent| parent as usize));
                }
            }
        }
        Ok(marks.into_pyarray(py))
    }

    fn describe(&self, py: Python<'_>) -> PyResult<String> {
        self.compute(py, describe)
    }

    fn rules(&self, py: Python<'_>) -> PyResult<Vec<Rule>> {
        let plain = |RuleRow { part, clauses, terms, classes, within, rows, merit }| {
            let merit = merit.map(|Merit { class, precision, lift }| (class, precision, lift));
            (part, clauses, terms, classes, within, rows, merit)
        };
        Ok(self.compute(py, rule_table)?.into_iter().map(plain).collect())
    }

    /// What its search has tried as JSON, and the best score after each ant. `None` if it had no search.
    fn search(&self) -> PyResult<Option<(String, Vec<f64>)>> {
        let both = |findings: &Findings| serde_json::to_string(findings).map(|json| (json, findings.curve()));
        self.0.findings.as_deref().map(both).transpose().map_err(refusal)
    }

    /// Those that its file holds.
    fn importances(&self) -> Option<Vec<f64>> {
        self.0.importance.as_ref().map(Importance::shares)
    }

    /// The bytes for a file of this name. Parts are numbered from 0.
    fn export(&self, py: Python<'_>, path: PathBuf, part: usize, reasons: usize) -> PyResult<Vec<u8>> {
        self.compute(py, move |model| export(model, &path, part, reasons))
    }
}
