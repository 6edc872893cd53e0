use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use eciton_colony::settings::{Settings, Value};
use eciton_colony::{Check, Invalid, Seed, ShardHost, ensure, fit};
use eciton_data::{Dataset, synthetic};

use super::*;

/// Shards in this process, behind the same bytes as on workers. They answer only so many questions.
struct Nearby {
    shards: Mutex<Vec<Shard>>,
    questions_left: AtomicUsize,
}

impl ShardHost for Nearby {
    fn store(&self, shards: Vec<Vec<u8>>) {
        *self.shards.lock().unwrap() = shards.iter().map(|bytes| Shard::from_bytes(bytes).unwrap()).collect();
    }

    fn ask(&self, question: Vec<u8>, check: Check) -> Result<Vec<Vec<u8>>, Invalid> {
        ensure(self.questions_left.fetch_sub(1, Ordering::Relaxed) > 0, "the shards are gone")?;
        let shards = self.shards.lock().unwrap();
        shards.iter().map(|shard| shard.answer(&question).and_then(|answer| check(&answer).map(|()| answer))).collect()
    }
}

fn try_to_mine(dataset: &Dataset, assignments: &str, seed: Seed, questions: usize) -> Result<RuleModel, Invalid> {
    let mut settings = RuleSettings::default();
    for (name, value) in assignments.split_whitespace().filter_map(|pair| pair.split_once('=')) {
        settings.set(name, &Value::from_text(value)).unwrap();
    }
    let (learner, host) =
        (RuleLearner(settings), Nearby { shards: Mutex::default(), questions_left: questions.into() });
    Ok(fit(&learner, &learner.prepare(dataset.clone(), seed, Some(Arc::new(host))), seed)?.model)
}

fn mine(dataset: &Dataset, assignments: &str, seed: Seed) -> RuleModel {
    try_to_mine(dataset, assignments, seed, usize::MAX).unwrap()
}

const VARIANTS: [&str; 5] = [
    "",
    "roulette=orderly update=intensive validation_stop=true",
    "quality=klosgen heuristic=correlation evaporation=0.1 smoothing=7.3",
    "quality=distance side=either max_rules=4 max_terms=2 colonies=3 exchange_every=2",
    "min_rows=1 uncovered=0 ants=2 iterations=2",
];

#[test]
fn shards_change_nothing() {
    for (index, variant) in (0..).zip(VARIANTS.into_iter().chain(["impurity=entropy quality=sensitivity-specificity"]))
    {
        let seed = Seed::new(index);
        let dataset = if index == 5 { synthetic::flat(300, 9, 3, seed) } else { synthetic::hierarchical(300, 9, seed) };
        let whole = mine(&dataset, &format!("{variant} bins=12"), seed);
        assert!(whole.size().0 > 1);
        for shards in [1, 3, 7] {
            assert_eq!(mine(&dataset, &format!("{variant} bins=12 shards={shards}"), seed), whole, "{variant}");
        }
    }
}

#[test]
fn shards_that_fail_at_any_question_give_an_error() {
    let (dataset, seed) = (synthetic::hierarchical(200, 4, Seed::new(1)), Seed::new(1));
    let settings = "heuristic=correlation validation_stop=true iterations=2 max_rules=3 bins=4 shards=2";
    let failures = (0..).map_while(|questions| try_to_mine(&dataset, settings, seed, questions).err());
    assert!(failures.inspect(|cause| assert_eq!(cause.0, "the shards are gone")).count() > 10);
}

#[test]
fn a_rules_counts_are_those_of_the_rows_that_it_fires_for() {
    for (index, variant) in (0..).zip(VARIANTS) {
        let dataset = synthetic::hierarchical(400, 6, Seed::new(index));
        let RuleModel::List(list) = mine(&dataset, variant, Seed::new(1)) else { panic!("a miner gives a list") };
        for (number, rule) in list.rules.iter().enumerate() {
            let rows: Vec<u32> = (0..400).filter(|&row| list.firing(dataset.row(row as usize)) == number).collect();
            assert_eq!(rule.counts, Counts::from_dense(rows.len(), dataset.labels.select(&rows).counts(39)));
            assert!(index == 4 || rule.conditions.is_empty() || rows.len() >= 10);
        }
        assert!(index != 3 || list.rules.len() == 4 && list.rules.iter().all(|rule| rule.conditions.len() <= 2));
    }
}

#[test]
fn no_class_gets_more_than_its_parent() {
    for index in 0..20 {
        let seed = Seed::new(index);
        let (dataset, unseen) =
            (synthetic::hierarchical(3 + 15 * index as usize, 5, seed), synthetic::hierarchical(60, 5, Seed::new(99)));
        let mut models: Vec<RuleModel> = VARIANTS.iter().map(|variant| mine(&dataset, variant, seed)).collect();
        for layout in [Layout::AllClasses, Layout::EachEdge] {
            let learner = TreeLearner { settings: TreeSettings::default(), layout };
            models.push(fit(&learner, &learner.prepare(dataset.clone(), seed), seed).unwrap().model);
        }
        let learner = CommitteeLearner(CommitteeSettings { members: 7, ..CommitteeSettings::default() });
        models.push(fit(&learner, &learner.prepare(dataset.clone()), seed).unwrap().model);
        let hierarchy = dataset.schema.classes.hierarchy.as_ref().unwrap();
        for (model, row) in models.iter().flat_map(|model| (0..60).map(move |row| (model, row))) {
            let mut shares = [0.0; 39];
            model.predict(unseen.row(row), &mut shares);
            assert!(shares.iter().all(|share| (0.0..=1.0).contains(share)));
            assert!(
                (0..39).all(|class| hierarchy
                    .parents(class)
                    .iter()
                    .all(|&parent| shares[class] <= shares[parent as usize]))
            );
        }
        assert!(models.iter().all(|model| model.fits(&dataset.schema)));
    }
}
