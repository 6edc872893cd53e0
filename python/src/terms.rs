//! The pieces of a rule miner, on whole batches. A batch of rules is a matrix of term numbers, where a negative one is none.

use eciton_ant_miner::parts::{self, Pruner};
use eciton_colony::Seed;
use ndarray::Array2;
use numpy::{IntoPyArray, PyArray1, PyArray2, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::errors::refusal;
use crate::rows::Rows;

type Batch<'py> = PyReadonlyArray2<'py, i64>;
type Mask<'py> = Option<PyReadonlyArray1<'py, bool>>;
type Matrix<'py, T> = Bound<'py, PyArray2<T>>;
/// The kind whose models have its form, and its JSON.
type Given = (&'static str, String);

#[pyclass(frozen, module = "eciton._core")]
pub struct Terms {
    terms: parts::Terms,
    rows: usize,
}

fn padded<'py>(py: Python<'py>, rules: &[Vec<usize>]) -> Matrix<'py, i64> {
    let term = |(rule, place): (usize, usize)| rules[rule].get(place).map_or(-1, |&term| term as i64);
    Array2::from_shape_fn((rules.len(), rules.iter().map(Vec::len).max().unwrap_or(0)), term).into_pyarray(py)
}

impl Terms {
    fn term(&self, term: i64) -> PyResult<Option<usize>> {
        match (usize::try_from(term), self.terms.all().len()) {
            (Ok(term), count) if term >= count => Err(refusal(format!("there is no term {term} among {count}"))),
            (term, _) => Ok(term.ok()),
        }
    }

    fn rules(&self, batch: &Batch<'_>) -> PyResult<Vec<Vec<usize>>> {
        let batch = batch.as_array();
        batch
            .rows()
            .into_iter()
            .map(|rule| rule.iter().flat_map(|&term| self.term(term).transpose()).collect())
            .collect()
    }

    fn rows(&self, mask: &Mask<'_>) -> PyResult<Vec<u32>> {
        let Some(mask) = mask.as_ref().map(|mask| mask.as_array()) else { return Ok((0..self.rows as u32).collect()) };
        if mask.len() != self.rows {
            return Err(refusal(format!("`rows` must have a boolean for each of the {} rows", self.rows)));
        }
        Ok((0..).zip(mask).filter(|own| *own.1).map(|own| own.0).collect())
    }
}

#[pymethods]
impl Terms {
    #[new]
    fn new(rows: &Rows, bins: u32) -> Self {
        Self { terms: parts::Terms::new(rows.data.clone(), bins), rows: rows.data.rows() }
    }

    /// Each term's attribute, sign, and cut or nominal value.
    fn conditions(&self) -> Vec<(usize, &'static str, f64)> {
        let conditions = (0..self.terms.all().len()).map(|term| self.terms.condition(term));
        conditions.map(|own| (own.0, own.1.sign(true), own.2)).collect()
    }

    fn attributes<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        Vec::from_iter(self.terms.all().iter().map(|term| term.attribute.into())).into_pyarray(py)
    }

    fn covers<'py>(&self, py: Python<'py>, rules: Batch<'py>, rows: Mask<'py>) -> PyResult<Matrix<'py, bool>> {
        let (rules, rows) = (self.rules(&rules)?, self.rows(&rows)?);
        let mut marks = Array2::from_elem((rules.len(), self.rows), false);
        for (rule, mut marks) in rules.iter().zip(marks.rows_mut()) {
            self.terms.covered(rule, &rows).into_iter().for_each(|row| marks[row as usize] = true);
        }
        Ok(marks.into_pyarray(py))
    }

    fn counts<'py>(&self, py: Python<'py>, rules: Batch<'py>, rows: Mask<'py>) -> PyResult<Matrix<'py, f64>> {
        Ok(self.terms.counts(&self.rules(&rules)?, &self.rows(&rows)?).into_pyarray(py))
    }

    /// For each rule and number, one after another.
    fn cuts(&self, rules: Batch<'_>, rows: Mask<'_>, min_rows: u32) -> PyResult<Vec<i64>> {
        self.terms.check_flat("cuts").map_err(refusal)?;
        let (rows, mut found) = (self.rows(&rows)?, Vec::new());
        for rule in self.rules(&rules)? {
            found.extend(
                self.terms
                    .cuts(&self.terms.covered(&rule, &rows), min_rows)
                    .map(|term| term.map_or(-1, |own| own as i64)),
            );
        }
        Ok(found)
    }

    fn build<'py>(
        &self,
        weights: PyReadonlyArray1<'py, f64>,
        seeds: Vec<u64>,
        rows: Mask<'py>,
        min_rows: usize,
        max_terms: usize,
    ) -> PyResult<Matrix<'py, i64>> {
        let (all, rows) = (weights.as_array(), self.rows(&rows)?);
        if all.len() != self.terms.all().len() || !all.iter().all(|own| (0.0..f64::INFINITY).contains(own)) {
            return Err(refusal(format!(
                "each of the {} terms needs a finite weight of 0 or more",
                self.terms.all().len()
            )));
        }
        let open = Vec::from_iter(all.iter().copied().enumerate().filter(|own| own.1 > 0.0));
        let rule = |seed| self.terms.build(&open, Seed::new(seed), &rows, min_rows, max_terms);
        Ok(padded(weights.py(), &Vec::from_iter(seeds.into_iter().map(rule))))
    }

    fn prune<'py>(
        &self,
        rules: Batch<'py>,
        rows: Mask<'py>,
        quality: &str,
        pruner: &str,
    ) -> PyResult<(Matrix<'py, i64>, Vec<f64>)> {
        self.terms.check_flat("prune").map_err(refusal)?;
        let (pruner, rows) = (Pruner::new(quality, pruner).map_err(refusal)?, self.rows(&rows)?);
        let (pruned, qualities): (Vec<_>, _) =
            self.rules(&rules)?.iter().map(|rule| self.terms.prune(rule, &rows, &pruner)).unzip();
        Ok((padded(rules.py(), &pruned), qualities))
    }

    fn rule_list(&self, rules: Batch<'_>, smoothing: f64) -> PyResult<Given> {
        let json = serde_json::to_string(&self.terms.list(&self.rules(&rules)?, smoothing));
        Ok((parts::Terms::LIST_FORM, json.map_err(refusal)?))
    }

    fn tree(&self, outline: Vec<i64>) -> PyResult<Given> {
        let outline: Vec<_> = outline.into_iter().map(|term| self.term(term)).collect::<PyResult<_>>()?;
        let json = serde_json::to_string(&self.terms.tree(&outline).map_err(refusal)?);
        Ok((parts::Terms::TREE_FORM, json.map_err(refusal)?))
    }
}
