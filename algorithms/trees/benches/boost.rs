//! Prints the CPU seconds that `boost` takes to learn a file's rows, and to predict them: `boost FILE TASK SETTINGS`.
//! The settings are JSON. `benches/boosting.py` runs it beside LightGBM.

use std::error::Error;

use cpu_time::ProcessTime;
use eciton_colony::Seed;
use eciton_data::Dataset;
use eciton_formats::{Options, Source, Task, load};
use eciton_learn::{Batch, Kind, Learner, Model, fit};
use serde_json::{Map, Value};

fn measure<L: Learner>(
    kind: &Kind<L>,
    changes: Map<String, Value>,
    dataset: &Dataset,
) -> Result<[f64; 2], Box<dyn Error>> {
    let mut settings = serde_json::to_value(&kind.defaults)?;
    changes.into_iter().for_each(|(name, value)| settings[name] = value);
    let (learner, start) = (L::deserialize(settings)?, ProcessTime::now());
    let model = fit(&learner, dataset, Seed::new(1), None)?.model;
    let (fitted, mut outputs) = (start.elapsed(), vec![0.0; dataset.rows() * dataset.schema.outputs()]);
    model.predict(Batch::new(
        &dataset.schema,
        dataset.cells.dense().as_slice().ok_or("the rows are apart")?,
        &mut outputs,
    ));
    Ok([fitted, start.elapsed() - fitted].map(|time| time.as_secs_f64()))
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, file, task, settings] = &Vec::from_iter(std::env::args())[..] else {
        println!("give FILE TASK SETTINGS");
        return Ok(());
    };
    let task = Some(if task == "regression" { Task::Regression } else { Task::Classification });
    let mut dataset = load(&Source::file(file, Options { task, ..Options::default() }))?.dataset;
    dataset.cells = dataset.cells.into_dense();
    println!("{:?}", measure(&eciton_trees::kinds::boost(), serde_json::from_str(settings)?, &dataset)?);
    Ok(())
}
