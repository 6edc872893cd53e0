//! What a new kind of algorithm is made of. `docs/extending.md` walks through an example.
//!
//! Implement [`Learner`] for the struct of its settings, and [`Model`] for what it trains. Name the two as a [`Kind`],
//! and add that to a [`Registry`](crate::Registry).
//!
//! The structs derive their traits from the crates `serde` and `schemars`, both of version 1. This is a whole learner.
//! Each of its tasks tries one random test, and the best makes a list of two rules:
//!
//! ```
//! use eciton::learn::*;
//! use serde::{Deserialize, Serialize};
//!
//! #[derive(Serialize, Deserialize, schemars::JsonSchema)]
//! struct Guess {
//!     /// How many tests are tried.
//!     #[schemars(range(min = 1))]
//!     tries: u32,
//! }
//!
//! /// A test, and the training rows by class on each side of it.
//! #[derive(Serialize, Deserialize)]
//! struct Stump(Condition, [Vec<f64>; 2]);
//!
//! impl Learner for Guess {
//!     type Data = TrainingSet;
//!     type State = (Seed, Option<Stump>);
//!     type Answer = Stump;
//!     type Model = Stump;
//!
//!     fn prepare(&self, rows: TrainingSet) -> Result<TrainingSet, Invalid> {
//!         let is_plain = rows.schema().attributes.iter().all(|attribute| attribute.values.is_none())
//!             && rows.cells().iter().all(|cell| !cell.is_nan());
//!         if is_plain { Ok(rows) } else { Err(Invalid("it takes only numbers, and none missing".into())) }
//!     }
//!     fn start(&self, _: &TrainingSet, seed: Seed) -> Self::State {
//!         (seed, None)
//!     }
//!     fn phase(&self, (_, best): &Self::State) -> Option<Phase> {
//!         best.is_none().then(|| Phase::new(self.tries))
//!     }
//!     fn task(&self, rows: &TrainingSet, (seed, _): &Self::State, task: u32) -> Result<Stump, Invalid> {
//!         let (size, mut random) = (rows.size(), seed.child(Purpose::Ant, task).stream());
//!         let attribute = random.below(size.attributes);
//!         let test = Condition(attribute, Operator::AtMost, rows.row(random.below(size.rows))[attribute]);
//!         let mut sides = [vec![0.0; size.classes], vec![0.0; size.classes]];
//!         for row in 0..size.rows {
//!             sides[usize::from(test.test(rows.row(row)) != Some(true))][rows.labels(row)[0] as usize] += 1.0;
//!         }
//!         Ok(Stump(test, sides))
//!     }
//!     fn merge(&self, (_, best): &mut Self::State, stumps: Vec<Stump>) -> Result<(), Invalid> {
//!         let hits = |side: &Vec<f64>| side.iter().map(|&rows| rows as usize).max().unwrap_or(0);
//!         *best = stumps.into_iter().max_by_key(|stump| stump.1.iter().map(hits).sum::<usize>());
//!         Ok(())
//!     }
//!     fn finish(&self, _: &TrainingSet, (_, best): Self::State) -> Result<Fitted<Stump>, Invalid> {
//!         Ok(Fitted::new(best.expect("its one phase is over")))
//!     }
//! }
//!
//! fn shares(side: &[f64]) -> impl Iterator<Item = f64> {
//!     side.iter().map(|rows| (rows + 1.0) / (side.iter().sum::<f64>() + side.len() as f64))
//! }
//!
//! impl Model for Stump {
//!     const SIZES: &'static [&'static str] = &["rules"];
//!
//!     fn sizes(&self) -> Vec<usize> {
//!         vec![2]
//!     }
//!     fn predict(&self, batch: Batch<'_>) {
//!         for (row, out) in batch.rows() {
//!             let side = &self.1[usize::from(self.0.test(row) != Some(true))];
//!             out.iter_mut().zip(shares(side)).for_each(|(out, share)| *out = share);
//!         }
//!     }
//!     fn describe(&self, _: &Schema) -> Description<'_> {
//!         let [yes, no] = self.1.each_ref().map(|side| Prediction::new(shares(side), side.iter().sum::<f64>() as usize));
//!         Description::rules([Rule::new([self.0], yes), Rule::new([], no)])
//!     }
//! }
//!
//! let registry = eciton::Registry::new().with(Kind::new("guess", "The best of some random tests.", Guess { tries: 50 }));
//! let iris = eciton::Dataset::read("studies/data/iris.csv")?;
//! let model = registry.algorithm("guess")?.fit(&iris, 1)?;
//! assert!(model.evaluate(&iris)?["accuracy"] > 0.6 && model.to_string().contains("OTHERWISE"));
//! # Ok::<(), eciton::Error>(())
//! ```

pub use eciton_colony::{Purpose, Seed, Stream, TracePoint};
pub use eciton_data::{Attribute, Schema, Size, Target};
pub use eciton_learn::description::{Activation, Condition, Input, Network, Neuron, Node, Operator, Prediction, Rule};
pub use eciton_learn::{
    Batch, Description, Estimate, Fitted, Invalid, Kind, Learner, Model, Phase, SettingError, Shard, Shards,
    TrainingSet, Work,
};
