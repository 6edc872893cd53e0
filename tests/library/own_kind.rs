//! A kind of a user's own, with what the example in `examples/ant-table` does not show.

use eciton::learn::*;
use eciton::{Dataset, Registry, Runner, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Predicts the same weights for every row.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct Fixed {
    weights: Vec<f64>,
    crashes: bool,
}

impl Learner for Fixed {
    type Data = ();
    type State = ();
    type Answer = ();
    type Model = Self;

    fn prepare(&self, _: TrainingSet) -> Result<(), Invalid> {
        assert!(!self.crashes, "as it was told");
        Ok(())
    }

    fn start(&self, (): &(), _: Seed) {}

    fn phase(&self, (): &()) -> Option<Phase> {
        None
    }

    fn task(&self, (): &(), (): &(), _: u32) -> Result<(), Invalid> {
        Ok(())
    }

    fn merge(&self, (): &mut (), _: Vec<()>) -> Result<(), Invalid> {
        Ok(())
    }

    fn finish(&self, (): &(), (): ()) -> Result<Fitted<Self>, Invalid> {
        Ok(Fitted::new(self.clone()))
    }
}

impl Model for Fixed {
    const SIZES: &'static [&'static str] = &[];

    fn sizes(&self) -> Vec<usize> {
        Vec::new()
    }

    fn predict(&self, batch: Batch<'_>) {
        batch.rows().for_each(|(_, out)| out.copy_from_slice(&self.weights));
    }

    fn describe(&self, _: &Schema) -> Description<'_> {
        Description::text(format!("<b>always {:?}", self.weights))
    }
}

fn registry() -> Registry {
    Registry::new().with(Kind::new("fixed", "The same for every row.", Fixed { weights: vec![0.5; 2], crashes: false }))
}

fn dataset() -> Dataset {
    Dataset::new(&Table::new().numeric("x", [1.0; 8]), "class", "aaaaaabb".chars()).unwrap()
}

#[test]
fn its_model_is_trained_saved_and_shown() {
    let model =
        registry().algorithm("fixed").unwrap().set("weights", "[0.25, 0.75]").unwrap().fit(&dataset(), 1).unwrap();
    let model = registry().model_from_json(&model.to_json()).unwrap();
    assert_eq!(model.evaluate(&dataset()).unwrap()["accuracy"], 0.25);
    assert_eq!(model.to_string(), "fixed for `class`: 1 attribute, 2 classes\n\n<b>always [0.25, 0.75]\n");
}

#[test]
fn a_list_is_one_value_and_a_list_of_lists_fans_out_and_a_crash_fails_only_its_runs() {
    let blocks = ["weights = [1, 0]\nname = 'one'", "weights = [[1, 0], [0, 1]]", "crashes = true"];
    let blocks = blocks.map(|block| format!("[[algorithm]]\nkind = 'fixed'\n{block}\n")).concat();
    let study = registry().study_from_toml(&format!("protocol.folds = 2\n{blocks}")).unwrap();
    let results = study.dataset("d", &dataset()).run(&Runner::new()).unwrap();
    let names = ["one", "fixed weights=[1, 0]", "fixed weights=[0, 1]", "fixed crashes=true"];
    assert_eq!(names.map(|name| results.mean("d", name)), [Some(0.75), Some(0.75), Some(0.25), None]);
    let failure = results.runs().last().unwrap().metrics().unwrap_err().to_string();
    assert!(failure.contains("crashed: as it was told") && results.to_string().contains(&failure));
    assert!(results.to_html().contains("&lt;b&gt;always [1.0, 0.0]"));
}

#[test]
fn it_can_be_a_part_of_a_blend() {
    let blend = registry().algorithm("blend").unwrap().set("parts", "fixed,prior").unwrap();
    let json = blend.fit(&dataset(), 1).unwrap().to_json();
    let shares = registry().model_from_json(&json).unwrap().predict_table(&Table::new().numeric("x", [1.0])).unwrap();
    assert_eq!(shares.row(0).to_vec(), [0.625, 0.375]);
    assert!(eciton::Model::from_json(&json).unwrap_err().to_string().contains("the kind `fixed`"));
}
