//! The promises of a study: same bytes, and nothing lost.

use eciton_runs::{NUMERICS, Registry};

use crate::ROOT;
use crate::harness::{HIERARCHICAL, Lab, MIXED};
use crate::kinds::BUILT_IN;
use crate::numerics::scores_of;

#[test]
fn threads_grains_and_vector_instructions_change_no_byte() {
    for study in [MIXED, HIERARCHICAL] {
        let lab = Lab::new(study);
        let expected = lab.results("", "--threads 1");
        for (environment, flags) in [
            ("", "--threads 3"),
            ("", "--threads 3 --grain ants"),
            ("", "--threads 2 --grain runs"),
            ("ECITON_SIMD=scalar", ""),
            ("ECITON_SIMD=avx2", ""),
        ] {
            assert!(lab.results(environment, flags) == expected, "{environment} {flags}");
        }
    }
}

/// If one of these changes, so must `NUMERICS` or a kind's own version.
#[test]
fn the_results_of_this_numerics_version_are_pinned() {
    let hashes = [&MIXED[..MIXED.find("[[algorithm]]\nkind = 'rule-list'").unwrap()], HIERARCHICAL]
        .map(|study| eciton_data::hash(scores_of(&Lab::new(study).results("", "")).as_bytes())[..16].to_owned());
    assert_eq!((NUMERICS, hashes.join(" ").as_str()), (1, "ee900fa3d2c34061 7296e94b2e401a3f"));
}

#[test]
fn shards_change_no_byte_and_timings_count_each_grain() {
    let lab = Lab::new(HIERARCHICAL);
    lab.ok("run study.toml --out whole --grain ants");
    assert!(lab.sum("whole/timings.csv", "ants_leases") > 0.0 && lab.sum("whole/timings.csv", "shard_leases") == 0.0);
    for shards in [1, 3] {
        lab.write("study.toml", format!("{HIERARCHICAL}shards = {shards}"));
        lab.ok(&format!("run study.toml --out {shards}"));
        assert!(lab.read(&format!("{shards}/results.csv")) == lab.read("whole/results.csv"));
        assert!(lab.sum(&format!("{shards}/timings.csv"), "shard_leases") > 0.0);
    }
    lab.write("study.toml", HIERARCHICAL.replace("bins = 16", "shards = 2"));
    lab.fails(2, "run study.toml", "line 13: `shards` needs `bins`");
}

#[test]
fn only_what_is_new_or_changed_is_computed() {
    let study =
        "[protocol]\nfolds = 3\n[[dataset]]\npath = 'iris.csv'\n[[algorithm]]\nname = 'A'\nkind = 'ant-miner'\n";
    let lab = Lab::new(study);
    let run = |study: &str, says: &str| {
        lab.write("study.toml", study);
        lab.fails(0, "run study.toml --out out", says);
        assert!(lab.read("out/results.csv") == lab.results("", ""));
    };
    run(study, "3 runs, 0 already");
    run(&study.replace("'A'", "'B'\nants = 10"), "3 runs, 3 already");
    let larger = study
        .replace("folds = 3", "folds = 3\nrepeats = 2\n[[dataset]]\npath = 'wine.csv'\n[[algorithm]]\nkind = 'prior'");
    run(&larger, "24 runs, 3 already");
    run(&format!("{study}ants = 9"), "3 runs, 0 already");
    lab.write("iris.csv", lab.read("iris.csv").replace('\n', "\r\n"));
    run(study, "3 runs, 3 already");
    lab.write("iris.csv", lab.read("iris.csv").replacen("5.1", "5.2", 1));
    run(study, "3 runs, 0 already");
    run(&format!("keep = ['predictions']\n{study}"), "3 runs");
    assert_eq!(lab.read("out/predictions/iris/A/repeat0-fold2.csv").lines().count(), 51);
    assert_eq!(lab.read("out/folds.csv").lines().filter(|line| line.ends_with(",2")).count(), 50);
    lab.write("out/predictions/iris/A/notes.csv", "mine");
    run(&format!("keep = ['predictions']\n{}", study.replace("folds = 3", "folds = 2")), "2 runs");
    let exists = |name: &str| lab.path(&format!("out/predictions/iris/A/{name}.csv")).exists();
    assert_eq!(["repeat0-fold1", "repeat0-fold2", "notes"].map(exists), [true, false, true]);
}

#[test]
fn the_convergence_plot_ends_with_the_search_for_the_first_rule() {
    let plot = |more: &str| {
        let algorithm =
            format!("[[algorithm]]\nname = 'a'\nkind = 'hm-ant-miner'\niterations = 200\nconvergence = 3\n{more}");
        let lab = Lab::new(&format!("[[dataset]]\npath = 'generated-hierarchy.arff'\n{algorithm}"));
        lab.ok("run study.toml --out out");
        lab.read("out/tables/convergence.svg")
    };
    assert!(plot("") == plot("max_rules = 2"));
}

#[test]
fn a_mistake_stops_a_study_before_any_work() {
    for (study, says) in [
        (MIXED.replace("'bir'", "'bri'"), "study.toml, line 8: `quality` cannot be \"bri\"; it takes one of acc,"),
        (
            MIXED.replace("iris.csv", "generated-hierarchy.arff"),
            "a hierarchy of classes, which `ann-miner` cannot learn",
        ),
        (MIXED.replace("iris.csv", "absent.csv"), "line 5: absent.csv: No such file"),
        (MIXED.replace("folds = 3", "folds = 151"), "150 rows, too few for 151 folds"),
        (
            MIXED.replace("ant_epochs = 2", "hidden = 1000\nants = 1000"),
            "connections, over the limit of 100000000; use fewer ants",
        ),
        (format!("metric = 'auprc'\n{MIXED}"), "valid choices: accuracy,"),
    ] {
        let lab = Lab::new(&study);
        lab.fails(2, "run study.toml --out out", says);
        assert!(!lab.path("out").exists());
    }
}

#[test]
fn the_shipped_studies_are_valid() {
    let files = std::fs::read_dir(format!("{ROOT}/studies")).unwrap().map(|entry| entry.unwrap().path());
    let registry = eciton_external::kinds().into_iter().fold(BUILT_IN.allowing_programs(true), Registry::with);
    let parsed = files
        .chain([format!("{ROOT}/studies/paper/study.toml").into()])
        .filter(|path| path.is_file())
        .map(|path| eciton_study::file::StudyFile::parse(&path, &std::fs::read(&path).unwrap(), &registry).unwrap());
    let shapes: Vec<_> =
        parsed.map(|file| (file.datasets.len(), file.algorithms.len(), file.protocol.repeats)).collect();
    assert!(shapes.contains(&(30, 8, 10)) && shapes.contains(&(16, 6, 10)));
}

#[test]
fn tuning_finds_a_planted_setting_in_under_half_the_grid_without_the_test_rows() {
    let study = "[[dataset]]\npath = 'wine.csv'\ntest = 'test.csv'\n[[algorithm]]\nkind = 'mlp'\nrate = [0.00001, 0.0001, 0.001, 0.2]\nepochs = [1, 2, 40]\n";
    let lab = Lab::new(study);
    let wine = lab.read("wine.csv");
    let tune = |test: String| {
        lab.write("test.csv", test);
        lab.ok("tune study.toml")
    };
    let block = tune(wine.clone());
    let runs: usize =
        block.split_once("after ").unwrap().1.split_once(" of the full grid's 240").unwrap().0.parse().unwrap();
    assert!(runs < 120 && block.contains("epochs = 40\nrate = 0.2\n"), "{block}");
    assert_eq!(block, tune(wine.replace("class_0", "class_1")));
    lab.fails(2, "status results/study-tune", "finished runs of a race");
    assert!(lab.ok("tune --help").contains("results/NAME-tune"));
    lab.write("study.toml", format!("[[dataset]]\npath = 'wine.csv'\n{block}"));
    lab.ok("run study.toml");
}
