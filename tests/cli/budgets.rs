//! `evaluations`: the budget of every colony.

use eciton_data::Target;

use crate::ROOT;
use crate::harness::Lab;
use crate::kinds::BUILT_IN;

/// The `evaluations` of each run of a kind.
fn spent(kind: &str, settings: &str) -> Vec<u32> {
    let kind = BUILT_IN.find(kind).unwrap();
    let data = match () {
        () if kind.takes(Target::Class) => "path = 'iris.csv'",
        () if kind.takes(Target::Number) => "path = 'diabetes.csv'\ntask = 'regression'",
        () => "path = 'generated-hierarchy.arff'",
    };
    let brief = if kind.field("epochs").is_some() { "epochs = 2" } else { "" };
    let algorithm = format!("kind = '{}'\n{brief}\n{settings}", kind.name());
    let study = format!("metric = 'evaluations'\nprotocol.folds = 2\n[[dataset]]\n{data}\n[[algorithm]]\n{algorithm}");
    let results = Lab::new(&study).results("", "");
    results.lines().filter_map(|line| line.split_once(",evaluations,")).map(|own| own.1.parse().unwrap()).collect()
}

#[test]
fn no_colony_passes_its_budget_by_an_iteration() {
    let colonies = Vec::from_iter(BUILT_IN.kinds().iter().filter(|kind| kind.field("ants").is_some()));
    assert!(colonies.len() >= 15);
    for kind in colonies {
        let has = |setting| kind.field(setting).is_some();
        let (islands, members) = (if has("colonies") { 2 } else { 1 }, if has("members") { 3 } else { 1 });
        let more = [("colonies", islands), ("members", members), ("iterations", 1), ("convergence", 1)];
        let more =
            String::from_iter(more.iter().filter(|own| has(own.0)).map(|(name, own)| format!("{name} = {own}\n")));
        for budget in [1u32, 100] {
            let spent = spent(kind.name(), &format!("ants = 7\nevaluations = {budget}\n{more}"));
            // A list that is found rule by rule may be whole before its budget is spent.
            let least = if has("uncovered") { budget.div_ceil(4) } else { budget };
            let allowed = least..budget + 7 * islands * members;
            assert!(spent.len() == 2 && spent.iter().all(|own| allowed.contains(own)), "{}: {spent:?}", kind.name());
        }
    }
}

#[test]
fn without_a_budget_a_colony_counts_its_ants() {
    assert_eq!(spent("cant-miner-pb", "ants = 3\niterations = 4"), [12, 12]);
    assert_eq!(spent("ant-miner", "ants = 3\niterations = 4\ncolonies = 2\nmax_rules = 3"), [48, 48]);
}

#[test]
fn every_colony_is_in_a_study_of_the_pheromone() {
    let studies =
        ["", "-hmc", "-regression"].map(|own| std::fs::read_to_string(format!("{ROOT}/studies/pheromone{own}.toml")));
    let studies = studies.map(Result::unwrap).concat();
    for kind in BUILT_IN
        .kinds()
        .iter()
        .filter(|kind| kind.is_auto || ["alpha", "archive_size"].iter().any(|own| kind.field(own).is_some()))
    {
        assert!(studies.contains(&format!("{:?}", kind.name())), "{}", kind.name());
    }
}
