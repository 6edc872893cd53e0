//! Computes some numbers for each row of X, such as its probabilities, on several threads.

use std::sync::Arc;

use eciton_learn::{Cancel, Invalid, contain, stop_if_cancelled};
use eciton_runs::ModelFile;
use ndarray::Array2;
use numpy::{IntoPyArray, PyArray2};
use pyo3::prelude::*;

use crate::background::interruptible;
use crate::errors::{refusal, room_for};
use crate::table::Table;

/// Rows by numbers, and notices.
pub type Answers<'py> = (Bound<'py, PyArray2<f64>>, Vec<String>);

pub struct Answerer<F> {
    pub model: Arc<ModelFile>,
    /// How many numbers a row gets.
    pub width: usize,
    pub threads: usize,
    /// The fewest rows that are worth a thread.
    pub rows_a_thread: usize,
    /// Turns the cells of a batch into its numbers.
    pub answer: F,
}

impl<F: Fn(&ModelFile, &[f64]) -> Result<Vec<f64>, Invalid> + Send + Sync + 'static> Answerer<F> {
    pub fn of<'py>(self, py: Python<'py>, table: &Table<'py>) -> PyResult<Answers<'py>> {
        let (mut reader, shape, answerer) =
            (table.reader(Some(&self.model))?, (table.rows, self.width), Arc::new(self));
        let mut all = room_for(shape.0.saturating_mul(shape.1))?;
        table.read(&mut reader, &mut Vec::new(), |cells| {
            let (answerer, cells, so_far) = (answerer.clone(), std::mem::take(cells), std::mem::take(&mut all));
            // A thread that can be left behind at Ctrl-C would take longer than one row does.
            all = if shape.0 == 1 && answerer.rows_a_thread >= answerer.model.batch_rows() {
                py.detach(|| answerer.extend(so_far, &cells, &Cancel::new()))?
            } else {
                interruptible(py, move |cancel| answerer.extend(so_far, &cells, cancel))?
            };
            Ok(())
        })?;
        Ok((Array2::from_shape_vec(shape, all).map_err(refusal)?.into_pyarray(py), reader.notices()))
    }

    /// Adds the numbers of some rows to `all`.
    fn extend(&self, mut all: Vec<f64>, cells: &[f64], cancel: &Cancel) -> PyResult<Vec<f64>> {
        let (attributes, width, batch) = (self.model.schema.attributes.len(), self.width, self.model.batch_rows());
        let (rows, done) = (cells.len() / attributes, all.len());
        all.resize(done + rows * width, 0.0);
        let fill = |(cells, out): (&[f64], &mut [f64])| {
            let batches = cells.chunks(batch * attributes).zip(out.chunks_mut(batch * width));
            let answer = || {
                for (cells, out) in batches {
                    stop_if_cancelled();
                    out.copy_from_slice(&(self.answer)(&self.model, cells)?);
                }
                Ok(())
            };
            cancel.watch(|| contain(answer))
        };
        let share = rows.div_ceil(self.threads).max(self.rows_a_thread);
        let mut shares = cells.chunks(share * attributes).zip(all[done..].chunks_mut(share * width));
        std::thread::scope(|scope| -> PyResult<()> {
            let own = shares.next();
            let others = shares.map(|share| std::thread::Builder::new().spawn_scoped(scope, || fill(share)));
            let others = others.collect::<Result<Vec<_>, _>>()?;
            let joined = others.into_iter().map(|other| other.join().expect("`fill` contains its panics"));
            own.map(fill).into_iter().chain(joined).collect::<Result<(), _>>().map_err(refusal)
        })?;
        Ok(all)
    }
}
