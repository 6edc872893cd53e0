use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use eciton_data::{Dataset, synthetic};
use eciton_learn::description::Coverage;
use eciton_learn::settings::value;
use eciton_learn::{Check, Model, ShardHost, fit};
use eciton_trees::{Columns, Counts, Moments, Splitter};

use super::*;

type Open = fn(&[u8]) -> Result<Box<dyn Shard>, Invalid>;

/// Shards in this process, behind the same bytes as on workers. They answer only so many questions.
struct Nearby {
    open: Open,
    shards: Mutex<Vec<Box<dyn Shard>>>,
    questions_left: AtomicUsize,
}

impl ShardHost for Nearby {
    fn add(&self, shard: Vec<u8>) {
        self.shards.lock().unwrap().push((self.open)(&shard).unwrap());
    }

    fn ask(&self, question: Vec<u8>, check: Check) -> Result<Vec<Vec<u8>>, Invalid> {
        ensure(self.questions_left.fetch_sub(1, Ordering::Relaxed) > 0, "the shards are gone")?;
        let shards = self.shards.lock().unwrap();
        shards.iter().map(|shard| shard.answer(&question).and_then(|answer| check(&answer).map(|()| answer))).collect()
    }
}

fn try_to_mine(dataset: &Dataset, assignments: &str, seed: Seed, questions: usize) -> Result<RuleList, Invalid> {
    let mut settings = serde_json::to_value(RuleSettings::default()).unwrap();
    for (name, text) in assignments.split_whitespace().filter_map(|pair| pair.split_once('=')) {
        *settings.get_mut(name).unwrap() = value::from_text(text);
    }
    let settings = serde_json::from_value(settings).unwrap();
    let host = |open| Some(Arc::new(Nearby { open, shards: Mutex::default(), questions_left: questions.into() }) as _);
    Ok(if dataset.schema.target().is_number() {
        fit(&RuleLearner::<Moments>::new(settings), dataset, seed, host(open_shard::<Moments>))?.model
    } else {
        fit(&RuleLearner::<Counts>::new(settings), dataset, seed, host(open_shard::<Counts>))?.model
    })
}

fn mine(dataset: &Dataset, assignments: &str, seed: Seed) -> RuleList {
    try_to_mine(dataset, assignments, seed, usize::MAX).unwrap()
}

const VARIANTS: [&str; 5] = [
    "",
    "roulette=orderly update=intensive validation_stop=true",
    "quality=klosgen heuristic=correlation evaporation=0.1 smoothing=7.3",
    "quality=distance side=either max_rules=4 max_terms=2 colonies=3 exchange_every=2",
    "min_rows=1 uncovered=0 ants=2 iterations=2",
];

fn check_shards(dataset: &Dataset, variant: &str, seed: Seed) {
    let whole = mine(dataset, &format!("{variant} bins=12"), seed);
    assert!(whole.sizes()[0] > 1);
    for shards in [1, 3, 7] {
        assert_eq!(mine(dataset, &format!("{variant} bins=12 shards={shards}"), seed), whole, "{variant}");
    }
}

#[test]
fn shards_change_nothing() {
    for (index, variant) in (0..).zip(VARIANTS.into_iter().chain(["impurity=entropy quality=sensitivity-specificity"]))
    {
        let seed = Seed::new(index);
        let dataset = if index == 5 { synthetic::flat(300, 9, 3, seed) } else { synthetic::hierarchical(300, 9, seed) };
        check_shards(&dataset, variant, seed);
    }
}

#[test]
fn shards_change_nothing_for_a_number() {
    let (dataset, seed) = (synthetic::numeric(400, 9, Seed::new(1)), Seed::new(1));
    for variant in ["beta=0", "side=either validation_stop=true heuristic=correlation"] {
        check_shards(&dataset, variant, seed);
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
        let list = mine(&dataset, variant, Seed::new(1));
        for (number, rule) in list.rules.iter().enumerate() {
            let rows: Vec<u32> = (0..400).filter(|&row| list.firing(dataset.row(row as usize)) == number).collect();
            assert_eq!(rule.coverage, Coverage::of_rows(&dataset, &rows));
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
        let check = |fits: bool, predict: &dyn Fn(&[f64], &mut [f64])| {
            assert!(fits);
            for row in 0..60 {
                let mut shares = [0.0; 39];
                predict(unseen.row(row), &mut shares);
                assert!(shares.iter().all(|share| (0.0..=1.0).contains(share)));
                let is_below =
                    |class: usize| dataset.schema.parents(class).iter().all(|&up| shares[class] <= shares[up as usize]);
                assert!((0..39).all(is_below));
            }
        };
        for model in VARIANTS.map(|variant| mine(&dataset, variant, seed)) {
            check(model.fits(&dataset.schema), &|row, out| model.outputs(model.firing(row), out));
        }
    }
}

#[test]
fn a_sweep_and_a_histogram_give_the_same_cut() {
    fn check<S: Consequent>(dataset: &Dataset, impurity: Impurity, bins: u32) {
        let target = S::target(dataset, &RuleSettings { impurity, ..Default::default() });
        let (columns, all) = (Columns::new(dataset, bins).0, Vec::from_iter(0..dataset.rows() as u32));
        let table = table::Table::<S>::new(columns, target, vec![false; all.len()]);
        let mut splitter = Splitter::<S>::new(&table.columns, &table.target, 2);
        let (sums, scope) = (splitter.sum(&all, None), Scope { part: Part::All, rules: Vec::new() });
        let histogram = table.histograms(&scope, &[(Vec::new(), shard::Count::ByCode(1))]).remove(0);
        let total = S::total(&histogram);
        assert_eq!(total.cut_histogram(&mut S::workspace(&table.target, 2), &histogram), splitter.cut(1, &all, &sums));
    }
    for index in 0..50 {
        let (rows, bins, seed) = (5 + 12 * index, [0, 3, 16][index % 3], Seed::new(index as u64));
        check::<Counts>(&synthetic::flat(rows, 4, 3, seed), Impurity::Entropy, bins);
        check::<Counts>(&synthetic::hierarchical(rows, 4, seed), Impurity::Variance, bins);
        check::<Moments>(&synthetic::numeric(rows, 4, seed), Impurity::Variance, bins);
    }
}
