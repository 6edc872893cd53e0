//! What a run does as a part of a blend, and as the blend.

use eciton_learn::{Fitted, Invalid, Voters, ensure};
use ndarray::Array2;

use crate::any_model::AnyModel;
use crate::blend_model::size_name;
use crate::held_out::HeldOut;
use crate::mixing::Truths;
use crate::model_file::columns_of;
use crate::outcome::Outcome;
use crate::part::{Learnt, Part};
use crate::prepared::PreparedRun;
use crate::program::{Course, Predicted, Provenance};

impl PreparedRun {
    /// The whole run of a blend, whose state is what its parts have learnt.
    pub(crate) fn blend(&self, state: &[u8]) -> Result<Outcome, Invalid> {
        let (Self { dataset, train, schema, .. }, parts) = (self, Part::read_all(state, &self.run.algorithm)?);

        let (truth, weights) = (self.truth.as_ref().expect("a blend keeps it"), &dataset.weights.select(train));
        let voters = parts.iter().find_map(Part::voters).cloned();
        let (parts, mix, held_out) = Part::mix(parts, schema, truth, weights)?;
        let truths = Truths { target: schema.target(), outputs: schema.outputs(), truth, weights };
        let voters = voters.map(|voters| self.weigh(voters, &truths, &held_out));
        if !self.run.algorithm.is_outside() {
            return self.score_model(Fitted::new(Part::blend(parts, mix, voters, held_out)?), None);
        }
        let (test, mut versions) = (dataset.cells_for(&self.test, schema), Vec::new());
        let mut outputs = Array2::zeros((test.nrows(), schema.outputs()));
        for Part { learnt, .. } in &parts {
            let Learnt::Outputs(own, version) = learnt else { continue };
            ensure(own.dim() == outputs.dim(), "a part's outputs are of other rows")?;
            versions.extend(Some(&**version).filter(|own| !own.is_empty() && !versions.contains(own)));
        }
        let (cells, all) = test.as_slice().zip(outputs.as_slice_mut()).expect("both are stored row by row");
        mix.apply(schema.target(), schema.outputs(), all, |part, own| match &parts[part].learnt {
            Learnt::Model(model) => model.predict(schema, cells, own),
            Learnt::Outputs(outputs, _) => own.iter_mut().zip(outputs).for_each(|(own, &output)| *own = output),
            Learnt::Nothing => {}
        });
        for (&row, own) in self.test.iter().zip(all.chunks_exact_mut(schema.outputs())) {
            voters.iter().for_each(|voters| _ = voters.vote(dataset.hits_of(row as usize), own));
        }
        let provenance = Provenance { versions: versions.join("; "), cpu_seconds: 0.0 };
        let course = Course {
            counts: [(size_name().to_string(), (parts.len() + usize::from(voters.is_some())) as f64)].into(),
            ..Course::default()
        };
        let predicted = Predicted { outputs, decided: None, is_crisp: false, course, provenance };
        let part = self
            .run
            .keep
            .part
            .then(|| Part::of_outputs(&predicted.outputs, &predicted.provenance.versions, &held_out))
            .transpose()?;
        self.score_program(predicted).map(|outcome| Outcome { part, ..outcome })
    }

    /// Gives voters the share that suits the other parts' held-out predictions.
    fn weigh(&self, mut voters: Voters, truths: &Truths<'_>, held_out: &HeldOut) -> Voters {
        let (hits, mut revised) = (self.dataset.held_out_hits(), held_out.outputs.clone());
        voters.share = 1.0;
        for (&place, own) in held_out.rows.iter().zip(revised.chunks_exact_mut(truths.outputs)) {
            voters.vote(hits(self.train[place as usize] as usize), own);
        }
        voters.share = truths.share_of_revision(held_out, &revised);
        voters
    }

    /// `versions` are those of the outside program that has given the model, if one has.
    pub(crate) fn part_of_model(&self, model: &dyn AnyModel, versions: &str) -> Result<Vec<u8>, Invalid> {
        let Self { run, dataset, train, schema, .. } = self;
        if run.for_weights.is_some() {
            return self.part_of_fold(|places, out| {
                let (rows, mut out) = (Vec::from_iter(places.iter().map(|&place| self.test[place])), out);
                dataset.each_stretch_for(&rows, schema, |cells| {
                    let own = out
                        .split_off_mut(..cells.nrows() * schema.outputs())
                        .expect("the stretches hold each row once");
                    model.predict(schema, cells.as_slice().expect("cells are stored row by row"), own);
                });
            });
        }
        if run.algorithm.is_outside() {
            let (cells, mut outputs) =
                (dataset.cells_for(&self.test, schema), Array2::zeros((self.test.len(), schema.outputs())));
            let (cells, out) = cells.as_slice().zip(outputs.as_slice_mut()).expect("both are stored row by row");
            model.predict(schema, cells, out);
            return Part::of_outputs(&outputs, versions, &HeldOut::default());
        }
        let held_out = run.algorithm.kind().about.holds_out.then(|| HeldOut::of_model(model, schema, dataset, train));
        Part::of_model(model, &held_out.unwrap_or_default())
    }

    pub(crate) fn part_of_program(&self, predicted: &Predicted) -> Result<Vec<u8>, Invalid> {
        if self.run.for_weights.is_none() {
            return Part::of_outputs(&predicted.outputs, &predicted.provenance.versions, &HeldOut::default());
        }
        self.part_of_fold(|places, out| {
            let all = places.iter().flat_map(|&place| predicted.outputs.row(place));
            out.iter_mut().zip(all).for_each(|(out, &own)| *out = own);
        })
    }

    /// Its dataset is the blend's training rows. `predict` fills in the outputs for some places among its test rows.
    fn part_of_fold(&self, predict: impl FnOnce(&[usize], &mut [f64])) -> Result<Vec<u8>, Invalid> {
        let columns = columns_of(self.schema.class_names(), self.dataset.schema.class_names());
        let keeps = HeldOut::keeps(self.dataset.rows(), columns.len());
        let places = Vec::from_iter((0..self.test.len()).filter(|&place| keeps(self.test[place])));
        let mut own = vec![0.0; places.len() * self.schema.outputs()];
        predict(&places, &mut own);
        let outputs =
            own.chunks(self.schema.outputs()).flat_map(|own| columns.iter().map(|at| at.map_or(0.0, |at| own[at])));
        Part::of_fold(&HeldOut {
            rows: places.iter().map(|&place| self.test[place]).collect(),
            outputs: outputs.collect(),
        })
    }
}
