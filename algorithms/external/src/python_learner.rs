//! A subclass of `eciton.Learner`, step by step. The package's `_serving.py` is the other end.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use eciton_data::Schema;
use eciton_learn::{Invalid, VERSION};
use eciton_runs::{Ending, GivenModel, Problem, Spent, Standing, Steps};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::interpreter::{Code, Interpreter};
use crate::python_reply::{Reply, in_bytes};

/// The rows of one run, for whichever interpreter is free. The test rows are sent only with the last step.
pub(crate) struct OpenLearner {
    number: u64,
    code: Code,
    timeout: Duration,
    /// What an interpreter prepares from.
    opening: Value,
    training: Vec<u8>,
    schema: Schema,
    test: Vec<u8>,
}

#[derive(Deserialize)]
struct Answered {
    spent: Spent,
}

#[derive(Deserialize)]
struct Finished {
    model: Option<GivenModel>,
    #[serde(flatten)]
    rest: Reply,
}

impl OpenLearner {
    pub fn new(settings: Value, timeout: Duration, problem: &Problem<'_>) -> Self {
        static OPENED: AtomicU64 = AtomicU64::new(0);
        Self {
            number: OPENED.fetch_add(1, Ordering::Relaxed),
            code: Code::of(problem),
            timeout,
            opening: json!({ "settings": settings, "seed": problem.seed, "classes": problem.training.schema.class_names(), "version": VERSION }),
            training: problem.training.to_bytes(),
            schema: problem.training.schema.clone(),
            test: in_bytes(&problem.test),
        }
    }

    fn ask<'a, R: DeserializeOwned, T>(
        &'a self,
        mut request: Value,
        mut blocks: Vec<&'a [u8]>,
        read: impl FnOnce(R, Vec<Vec<u8>>) -> Result<T, String>,
    ) -> Result<T, Invalid> {
        let mut interpreter = Interpreter::take(&self.code, Some(self.number))?;
        if interpreter.holds.replace(self.number) != Some(self.number) {
            request["open"] = self.opening.clone();
            blocks.push(&self.training);
        }
        interpreter.ask(request, &blocks, self.timeout, read)
    }
}

impl Steps for OpenLearner {
    fn advance(&self, state: Option<&[u8]>, answers: &[Vec<u8>], time: Duration) -> Result<Standing, Invalid> {
        let blocks = state.into_iter().chain(answers.iter().map(Vec::as_slice)).collect();
        self.ask(json!({ "step": "advance", "seconds": time.as_secs_f64() }), blocks, |standing, mut blocks| {
            Ok(Standing { state: blocks.pop().ok_or("it has no state")?, ..standing })
        })
    }

    fn tasks(&self, state: &[u8], tasks: Range<u32>) -> Result<(Vec<Vec<u8>>, Spent), Invalid> {
        let request = json!({ "step": "tasks", "first": tasks.start, "end": tasks.end });
        self.ask(request, vec![state], |Answered { spent }, answers| Ok((answers, spent)))
    }

    fn finish(&self, state: &[u8]) -> Result<Ending, Invalid> {
        let rows = self.test.len() / size_of::<f64>() / self.schema.attributes.len();
        self.ask(json!({ "step": "finish" }), vec![state, &self.test], |Finished { model, rest }, blocks| match model {
            Some(model) => Ok(Ending::Model(model, rest.course, rest.provenance)),
            None => rest.predicted(&blocks, &self.schema, rows).map(Ending::Predicted),
        })
    }
}
