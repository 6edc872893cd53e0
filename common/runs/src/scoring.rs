//! The outcome of a run, from its model or from an outside program's predictions.

use std::sync::Arc;

use eciton_colony::{Purpose, TracePoint};
use eciton_data::{Dataset, Scale, Schema, Truth};
use eciton_learn::leads::{Lead, find_leads, telling_outputs};
use eciton_learn::{Fitted, Invalid, ensure};
use eciton_stats::{Groups, Metric, Scored, Scores, Scoring, Threshold};
use ndarray::Array2;

use crate::any_kind::is_count_name;
use crate::any_model::{AnyModel, Encoded};
use crate::breakdown::{Breakdown, Uses};
use crate::evaluation::{information, sizes, with_predictions};
use crate::importance::{Importance, Twins};
use crate::model_file::error::MODEL_VERSION;
use crate::model_file::{ModelFile, columns_of};
use crate::outcome::Outcome;
use crate::predictions::Predictions;
use crate::prepared::PreparedRun;
use crate::program::{Course, Ending, GivenModel, Predicted, Provenance};
use crate::run::Run;
use crate::threshold::Wanted;
use crate::with_columns::with_columns;

impl GivenModel {
    /// The file of a model that a program has learnt for a run that trains on all rows.
    pub fn into_file(self, run: Run, dataset: Arc<Dataset>) -> Result<ModelFile, Invalid> {
        let (prepared, _) = PreparedRun::with_rows(run, dataset)?;
        prepared
            .score_given(self, "")?
            .read_model(&prepared.run)?
            .ok_or_else(|| Invalid("the run keeps no model".into()))
    }
}

impl PreparedRun {
    /// If it is an outside program's, `given` has the kind whose models have its form, and the program's versions.
    pub(crate) fn score_model(
        &self,
        fitted: Fitted<Arc<dyn AnyModel>>,
        given: Option<(String, &str)>,
    ) -> Result<Outcome, Invalid> {
        let (Self { run, dataset, train, test, .. }, Fitted { model, trace, first_search, evaluations, .. }) =
            (self, fitted);
        let mut model = ModelFile::new(run, self.schema.clone(), model);
        let versions = given.as_ref().map_or("", |given| given.1);
        model.form = given.map(|given| given.0);
        let weights = dataset.weights.select(train);
        model.is_weighted = weights.unequal().is_some();
        let scale = || Scale::of(&dataset.numbers_of(train), &weights);
        (model.class_rows, model.scale) = (self.class_rows.clone(), self.schema.target().is_number().then(scale));
        if run.keep.needs_model() {
            // Measuring may train the algorithm again, and only a worker can start a program.
            model.importance = model.form.is_none().then(|| self.importance(&model)).flatten();
            model.keep_what_it_needs(dataset, train);
            model.remember_rows(dataset, train);
            model.fit_intervals(dataset, train);
            model.distributions = Some(model.find_distributions(dataset, train));
        }
        let mut outcome = Outcome::default();
        if test.is_empty() {
            outcome.metrics.extend(run.fixed_threshold().map(|least| (Metric::THRESHOLD, least)));
            self.add_findings(&mut outcome);
        } else {
            outcome = with_predictions(&model, dataset, test, |groups| self.score(groups, None, false))?;
        }
        outcome.part = run.keep.part.then(|| self.part_of_model(&*model.model, versions)).transpose()?;
        outcome.model = run.keep.needs_model().then(|| model.to_bytes()).transpose()?;
        outcome.breakdown.iter_mut().for_each(|breakdown| breakdown.uses = Uses::of(&model));
        let iterations = run.algorithm.kind().about.counts_iterations.then_some(trace.len() as f64);
        outcome.metrics.extend(sizes(&model).chain(iterations.map(|count| (Metric::ITERATIONS, count))));
        // Those of a search are its ants, whatever each of them has used.
        let evaluations = evaluations.filter(|_| run.findings.is_none());
        outcome.metrics.extend(evaluations.map(|count| (Metric::EVALUATIONS, count as f64)));
        self.add_trace(&mut outcome, trace, first_search);
        outcome.check_numbers().map(|()| outcome)
    }

    /// No one reads an inner run's trace.
    fn add_trace(&self, outcome: &mut Outcome, trace: Vec<TracePoint>, first_search: usize) {
        if self.run.inner.is_none() {
            (outcome.first_search, outcome.trace) = (first_search.min(trace.len()), trace);
        }
    }

    /// Adds what a program tells of itself. A count that Eciton has made stands.
    fn with_course(&self, mut outcome: Outcome, course: Course, provenance: Provenance) -> Result<Outcome, Invalid> {
        for (name, count) in course.counts {
            let metric = Metric::named(&name);
            ensure(is_count_name(&metric), &format!("no size may be named `{name}`"))?;
            outcome.metrics.extend(metric.among(&outcome.metrics).is_none().then_some((metric, count)));
        }
        self.add_trace(&mut outcome, course.trace, course.first_search);
        outcome.check_numbers().map(|()| Outcome { provenance: Some(provenance), ..outcome })
    }

    pub(crate) fn score_ending(&self, ending: Ending) -> Result<Outcome, Invalid> {
        match ending {
            Ending::Predicted(predicted) => self.score_program(predicted),
            Ending::Model(model, course, provenance) => {
                self.with_course(self.score_given(model, &provenance.versions)?, course, provenance)
            }
        }
    }

    fn score_given(&self, GivenModel { form, json }: GivenModel, versions: &str) -> Result<Outcome, Invalid> {
        let read = self.run.algorithm.registry().read_model(&form, Encoded::Json(json.into()), MODEL_VERSION, 0);
        let model = with_columns(read.map_err(|error| Invalid(error.to_string()))?, self.columns.clone());
        ensure(model.fits(&self.schema), "the model is not of this run's attributes and classes")?;
        self.score_model(Fitted::new(model), Some((form, versions)))
    }

    fn add_findings(&self, outcome: &mut Outcome) {
        if let Some(findings) = &self.run.findings {
            outcome.metrics.push((Metric::EVALUATIONS, findings.ants.len() as f64));
            outcome.breakdown.get_or_insert_default().findings = Some(findings.named(&self.schema));
        }
    }

    /// `None` for a model that can be read, or if measuring would take too long beside the training.
    fn importance(&self, model: &ModelFile) -> Option<Importance> {
        let subject = model.subject(&self.dataset);
        let draws = subject.draws_in_training(self.train.len(), self.training_seconds)?;
        subject.out_of_bag(&self.train, draws).or_else(|| {
            let attributes = Vec::from_iter(0..self.schema.attributes.len());
            Twins::new(&self.run, &self.dataset, &self.train, attributes).measure(draws)
        })
    }

    pub(crate) fn score_program(&self, predicted: Predicted) -> Result<Outcome, Invalid> {
        let part = self.run.keep.part.then(|| self.part_of_program(&predicted)).transpose()?;
        let Predicted { outputs, decided, is_crisp, course, provenance } = predicted;
        let (rows, columns) =
            (self.test.len(), columns_of(self.schema.class_names(), self.dataset.schema.class_names()));
        let by_all_classes = |own: &Array2<f64>| {
            let share = |(row, class): (usize, usize)| columns[class].map_or(0.0, |column| own[[row, column]]);
            Scores {
                groups: Array2::from_shape_fn((rows, columns.len()), share),
                group_of_row: (0..rows as u32).collect(),
            }
        };
        let scored = self.score(&by_all_classes(&outputs), decided.as_ref().map(by_all_classes).as_ref(), is_crisp);
        self.with_course(Outcome { part, ..scored }, course, provenance)
    }

    /// From the errors on the test rows.
    fn leads(&self, predicted: &dyn Groups) -> Vec<Lead> {
        let (Self { run, dataset, test, .. }, mut groups) = (self, Vec::new());
        let outputs = telling_outputs(dataset);
        predicted.each(&mut |_, own| groups.extend(outputs.iter().map(|&output| own[output])));
        let errors = |(at, &output): (usize, &usize)| {
            let truth = |row: usize| match &dataset.truth {
                Truth::Numbers(numbers) => numbers[row],
                Truth::Classes(labels) => f64::from(labels.of(row).contains(&(output as u32))),
            };
            let rows = test.iter().zip(predicted.group_of_row());
            rows.map(|(&row, &group)| truth(row as usize) - groups[group as usize * outputs.len() + at]).collect()
        };
        let of_ant = crc32fast::hash(run.algorithm.key_words().concat().as_bytes());
        let (errors, seed) = (
            Vec::from_iter(outputs.iter().enumerate().map(errors)),
            run.inner_streams().child(Purpose::Sample, of_ant),
        );
        find_leads(dataset, test, &errors, &run.algorithm.columns().1, &|_| true, seed)
    }

    /// All that follows from the predictions for the test rows. See [`Scoring`] for `decided` and `is_crisp`.
    fn score(&self, groups: &dyn Groups, decided: Option<&Scores>, is_crisp: bool) -> Outcome {
        let Self { run, dataset, test, .. } = self;
        let (schema, truth, weights) = (&dataset.schema, &dataset.truth.select(test), &dataset.weights.select(test));
        let threshold = schema.positive_class().and_then(|positive| {
            // An inner run finds the best threshold on its test rows, which are training rows of the outer run.
            let goal = run.algorithm.threshold().and_then(Wanted::goal).filter(|_| run.inner.is_some());
            let scores = groups.whole();
            let rows = test.iter().enumerate().map(|(at, &row)| {
                (scores.row(at)[positive], dataset.labels().of(row as usize) == [positive as u32], weights.of(at))
            });
            let least = run.fixed_threshold().or_else(|| goal?.best_threshold(rows.collect()))?;
            Some(Threshold { positive, least })
        });
        let information = self.class_rows.as_ref().map(|counted| information(counted, &self.schema, dataset));
        let (information, go_roots) = (information.as_deref(), run.go_roots);
        let scoring = Scoring { schema, truth, weights, go_roots, threshold, is_crisp, information, decided };
        let scored = Scored::new(groups, scoring);
        let breakdown = run.is_reported().then(|| Breakdown::new(groups, &scored, dataset, test));
        let curve = if run.inner.is_none() { scored.curve } else { Vec::new() };
        let mut outcome = Outcome { breakdown, metrics: scored.metrics, curve, ..Outcome::default() };
        outcome.metrics.extend(threshold.map(|threshold| (Metric::THRESHOLD, threshold.least)));
        let scores = Metric::known().filter(|metric| !metric.is_count() && fits(metric, schema));
        outcome.undefined = scores.filter(|metric| metric.among(&outcome.metrics).is_none()).collect();
        self.add_findings(&mut outcome);
        outcome.leads = run.keep.leads.then(|| self.leads(groups));
        outcome.predictions = run.keep.predictions.then(|| {
            let predictions = Predictions::new(&groups.whole(), decided.filter(|_| threshold.is_none()), dataset, test);
            serde_json::to_string(&predictions).expect("predictions have no map")
        });
        outcome
    }
}

fn fits(metric: &Metric, schema: &Schema) -> bool {
    metric.applies_to(schema.target()) && !metric.lacks_positive(schema) && !metric.lacks_aspect(schema)
}
