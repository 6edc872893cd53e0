//! Small real runs, and the answers that a sound worker gives to their leases.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use eciton_colony::Seed;
use eciton_data::{Dataset, synthetic};
use eciton_proto::answer::Result as Reply;
use eciton_proto::lease::Grain;
use eciton_proto::{Advance, Advances, Lease, RunState, advance};
use eciton_runs::{
    Algorithm, Keep, Outcome, PreparedRun, Registry, Run, Runner, Step, TestRows, Tune, advance_runs, run_locally,
};

use crate::Coordinator;
use crate::request::{Data, RunRequest};

const ALGORITHMS: [&str; 13] = [
    "ann-miner ants=3 colonies=2 iterations=4 ant_epochs=1 epochs=60 hidden=2",
    "mlp epochs=150 hidden=2",
    "ant-miner ants=4 iterations=2 max_rules=3 min_rows=3",
    "ant-miner ants=2 iterations=1 max_rules=2 min_rows=3 bins=4 shards=2",
    "rule-committee members=4",
    "clus-hmc",
    "prior",
    // Blends with a part in common, which is also asked for by itself.
    r#"blend parts=["prior";"clus-hmc"]"#,
    r#"blend parts=["clus-hmc";{"kind":"rule-committee";"members":4}]"#,
    // Two tunings with a candidate in common, and one that is sharded.
    "ant-miner ants=2 iterations=2 max_rules=2 min_rows=2,5",
    "ant-miner ants=2 iterations=2 max_rules=2 min_rows=5,9",
    "ant-miner ants=2 iterations=1 max_rules=1 shards=2 bins=2,4",
    "clus-hmc search.min_rows=[2;5;9] search_columns=both search_evaluations=4 search_ants=2 inner_folds=2",
];

/// A run, its state, and a number of phases or a range of tasks.
type Question = (String, Option<Vec<u8>>, u32, u32);

pub struct Study {
    /// Each with the outcome that it has on one thread, undisturbed.
    pub requests: Vec<(RunRequest, Arc<Outcome>)>,
    registry: Registry,
    datasets: HashMap<String, Arc<Dataset>>,
    /// Answers are pure, so each is computed once for all schedules.
    advances: RefCell<HashMap<Question, advance::Progress>>,
    parts: RefCell<HashMap<Question, Vec<u8>>>,
}

fn algorithm(text: &str, registry: &Registry) -> Algorithm {
    let (kind, settings) = text.split_once(' ').unwrap_or((text, ""));
    let (kind, mut given, mut grid) = (registry.find(kind).unwrap(), Vec::new(), BTreeMap::new());
    for (name, values) in settings.split(' ').filter_map(|setting| setting.split_once('=')) {
        match &Vec::from_iter(values.split(',').map(|value| kind.read(name, &value.replace(';', ","))))[..] {
            [value] => given.push((name.to_owned(), value.clone())),
            values => drop(grid.insert(name.to_owned(), values.to_vec())),
        }
    }
    let tune = Tune { grid, inner_folds: 2, metric: None };
    if tune.grid.is_empty() {
        registry.algorithm(kind.name(), &given)
    } else {
        registry.tuned(kind.name(), &given, tune)
    }
    .unwrap()
}

impl Study {
    pub fn new() -> Self {
        use eciton_ant_miner::kinds::ant_miner;
        use eciton_networks::kinds::{ann_miner, mlp};
        use eciton_trees::kinds::{clus_hmc, prior, rule_committee};
        let kinds: [eciton_runs::AnyKind; _] = [
            ann_miner().into(),
            mlp().into(),
            ant_miner().into(),
            rule_committee().into(),
            clus_hmc().into(),
            prior().into(),
            eciton_runs::BlendKind {
                name: "blend",
                summary: "",
                numerics: 1,
                usual: &[("\"prior\"", |_| true)],
                fast: &[],
            }
            .into(),
        ];
        let registry = kinds.into_iter().fold(Registry::default(), Registry::with);
        let (mut requests, mut datasets) = (Vec::new(), HashMap::new());
        for seed in 0..2 {
            let dataset = Arc::new(synthetic::flat(40, 3, 2, Seed::new(seed)));
            let data = Data::new(Dataset::clone(&dataset));
            for (text, fold) in ALGORITHMS.into_iter().flat_map(|text| [(text, 0), (text, 1)]) {
                let run = Run {
                    test_rows: TestRows::Fold { fold, folds: 2, shuffle: 0 },
                    keep: Keep { predictions: fold == 0, models: fold == 0, ..Keep::default() },
                    ..Run::training(dataset.fingerprint(), algorithm(text, &registry), 1)
                };
                let outcome =
                    run_locally(&Runner::new().threads(1), &[(run.clone(), dataset.clone())]).unwrap().remove(0);
                requests.push((RunRequest::new(run, data.clone(), text.into()), outcome.unwrap()));
            }
            datasets.insert(dataset.fingerprint(), dataset);
        }
        Self { requests, registry, datasets, advances: RefCell::default(), parts: RefCell::default() }
    }

    fn prepare(&self, run: &str) -> PreparedRun {
        let run = Run::from_json(run, &self.registry).unwrap();
        PreparedRun::new(run.clone(), self.datasets[&run.data].clone(), None).unwrap()
    }

    fn advance(&self, RunState { run, state }: &RunState, phases: u32) -> Advance {
        let compute = || {
            let mut left = 0..phases;
            match advance_runs(&[(&self.prepare(run), state.as_deref())], 1, &mut |_| left.next().is_some())
                .remove(0)
                .step
                .unwrap()
            {
                Step::Paused(state) => advance::Progress::State(state),
                Step::Done(outcome) => advance::Progress::Outcome(outcome.to_bytes()),
            }
        };
        let mut known = self.advances.borrow_mut();
        let progress = known.entry((run.clone(), state.clone(), phases, 0)).or_insert_with(compute);
        Advance { effort: 1.0, progress: Some(progress.clone()) }
    }

    /// A lease of runs goes on for so many `phases`.
    pub fn answer(&self, lease: &Lease, phases: u32, coordinator: &Coordinator) -> Reply {
        match lease.grain.as_ref().unwrap() {
            Grain::Runs(leased) => {
                let phases = if leased.slice_micros == 0 { 0 } else { phases };
                Reply::Advances(Advances { runs: leased.runs.iter().map(|run| self.advance(run, phases)).collect() })
            }
            Grain::Ants(ants) => {
                let RunState { run, state } = ants.run.as_ref().unwrap();
                assert!(!run.contains("rule-committee") || state.as_ref().unwrap().len() < 32, "trees travel again");
                let compute = || self.prepare(run).tasks(state.as_ref().unwrap(), ants.first..ants.end).unwrap();
                let mut known = self.parts.borrow_mut();
                Reply::Part(
                    known.entry((run.clone(), state.clone(), ants.first, ants.end)).or_insert_with(compute).clone(),
                )
            }
            Grain::Shard(question) => match coordinator.blobs().get(&lease.data) {
                Some(blob) => {
                    let bytes = &blob.read(0, usize::MAX).unwrap();
                    let shard = self.registry.resolve_json(&lease.shard_of).unwrap().open_shard(bytes).unwrap();
                    Reply::Part(shard.answer(question).unwrap())
                }
                None => Reply::Error("no data has this hash".into()),
            },
        }
    }
}
