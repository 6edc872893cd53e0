//! A blend with an outside program among its parts. It is then such a program itself: it has no model, and one worker
//! computes the whole run.

use std::path::Path;
use std::time::Duration;

use eciton_data::Size;
use eciton_learn::{Estimate, Invalid, SettingError, TrainingSet};
use ndarray::Array2;

use super::blame;
use super::model::average;
use crate::algorithm::Algorithm;
use crate::erased::{Reached, Resumed};
use crate::program::{Predicted, Problem, Program, Provenance, Sources};

pub(super) struct WithPrograms(pub Vec<Algorithm>);

/// The probabilities that a part of Eciton's own gives the test rows.
fn train_and_predict(part: &Algorithm, problem: &Problem<'_>) -> Result<Array2<f64>, Invalid> {
    let (learner, seed, schema) = (&*part.learner, problem.streams, &problem.training.schema);
    let data = learner.prepare(TrainingSet::new(problem.training.clone(), seed, None))?;
    let (reached, _) =
        learner.advance(&[Resumed { learner, data: &*data, seed, state: None }], 1, &mut |_| true).remove(0);
    let Reached::End(fitted) = reached? else { return Err(Invalid("it did not come to its end".into())) };
    let mut probabilities = Array2::zeros((problem.test.dense().nrows(), schema.class_names().len()));
    let (cells, out) =
        problem.test.dense().as_slice().zip(probabilities.as_slice_mut()).expect("both are stored row by row");
    fitted.model.predict(schema, cells, out);
    Ok(probabilities)
}

impl WithPrograms {
    fn programs(&self) -> impl Iterator<Item = &dyn Program> {
        self.0.iter().filter_map(Algorithm::program)
    }
}

impl Program for WithPrograms {
    fn check(&self) -> Result<(), SettingError> {
        Ok(())
    }

    fn parts(&self) -> Vec<&Algorithm> {
        self.0.iter().collect()
    }

    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        super::estimate(&self.0, size).map(|estimate| estimate.with_batch(1))
    }

    fn sources(&self, folder: &Path) -> Result<Sources, SettingError> {
        let mut all = Sources::default();
        self.programs().try_for_each(|program| program.sources(folder).map(|own| all.add(own))).map(|()| all)
    }

    fn timeout(&self) -> Duration {
        self.programs().map(Program::timeout).sum()
    }

    fn predict(&self, problem: &Problem<'_>) -> Result<Predicted, Invalid> {
        let (mut all, mut versions, mut cpu_seconds) = (Vec::new(), Vec::new(), 0.0);
        for part in &self.0 {
            let Some(program) = part.program() else {
                all.push(train_and_predict(part, problem).map_err(blame(part))?);
                continue;
            };
            let Predicted { probabilities, provenance, .. } = program.predict(problem).map_err(blame(part))?;
            all.push(probabilities);
            versions.extend(Some(provenance.versions).filter(|own| !own.is_empty() && !versions.contains(own)));
            cpu_seconds += provenance.cpu_seconds;
        }
        let mut mean = Array2::zeros(all[0].dim());
        average(all.len(), mean.as_slice_mut().expect("it is new"), |part, own| {
            own.iter_mut().zip(&all[part]).for_each(|(own, &probability)| *own = probability);
        });
        let provenance = Provenance { versions: versions.join("; "), cpu_seconds };
        Ok(Predicted { probabilities: mean, decided: None, is_crisp: false, provenance })
    }
}
