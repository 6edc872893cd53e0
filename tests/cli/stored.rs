//! What a release has stored opens in every later one. A sample of each format version is in `tests/samples`.

use crate::ROOT;
use crate::harness::Lab;
use crate::numerics::scores_of;

use crate::report::table;

fn with_samples(version: &str) -> (Lab, Vec<String>) {
    let lab = Lab::new("");
    let names = lab.copy_from(&format!("{ROOT}/tests/samples/{version}"));
    (lab, names)
}

fn format(lab: &Lab) -> u32 {
    lab.database(".").query_row("PRAGMA user_version", [], |row| row.get(0)).unwrap()
}

#[test]
fn a_study_of_each_format_reports_whole_and_resumes() {
    for version in [1, 2] {
        let (lab, _) = with_samples(&format!("study-{version}"));
        let stored = ["results.csv", "folds.csv"].map(|name| lab.read(name));
        lab.ok("report .");
        assert!(stored == ["results.csv", "folds.csv"].map(|name| lab.read(name)));
        assert!(
            lab.read("report.html").contains("OTHERWISE")
                && lab.path("predictions/iris/ant-miner/repeat0-fold1.csv").exists()
        );
        assert_eq!(format(&lab), version);
        lab.fails(0, "run study.toml --out .", "4 runs, 4 already finished");
        assert!(format(&lab) == 5 && stored == ["results.csv", "folds.csv"].map(|name| lab.read(name)));

        let change = |sql: &str| lab.database(".").execute_batch(sql).unwrap();
        change("UPDATE study SET value = '0' WHERE name = 'numerics'");
        lab.fails(2, "run study.toml --out .", "numerics version 0");
        lab.ok("report .");
        change("PRAGMA user_version = 99");
        lab.fails(2, "report .", "format version 99");
    }
}

#[test]
fn a_study_of_format_3_keeps_its_choices_its_programs_and_its_published_column() {
    let (lab, _) = with_samples("study-3");
    // The settings' own columns come after the seventh.
    let seven =
        |text: String| Vec::from_iter(text.lines().map(|line| Vec::from_iter(line.split(',').take(7)).join(",")));
    let stored = || ["results.csv", "summary.csv", "tuning.csv"].map(|name| seven(lab.read(name)));
    let before = stored();
    assert!(lab.ok("report .").contains("Constant 1.0") && stored() == before);
    // The program's runs were stored without its version, which counts.
    lab.fails(0, "run study.toml --out . --allow-programs", "4 runs with 8 inner runs, 2 already finished");
    assert!(seven(scores_of(&lab.read("results.csv"))) == before[0] && stored()[1..] == before[1..]);
}

#[test]
fn a_study_of_format_2_takes_a_tuned_algorithm() {
    let (lab, _) = with_samples("study-2");
    lab.write("study.toml", lab.read("study.toml") + "[[algorithm]]\nkind = 'clus-hmc'\ntune.min_rows = [2, 9]");
    lab.fails(0, "run study.toml --out .", "4 already finished");
    assert!(lab.ok("report .").contains("min_rows="));
}

#[test]
fn an_unfinished_study_of_format_1_is_finished() {
    let (lab, _) = with_samples("study-1-unfinished");
    // The network has a later numerics version.
    let of_others =
        |results: &str| Vec::from_iter(results.lines().filter(|line| !line.contains("ann-miner"))).join("\n");
    let expected = of_others(&lab.read("results.csv"));
    lab.fails(0, "run study.toml --out .", "6 runs, 2 already finished");
    let scores = scores_of(&lab.read("results.csv"));
    assert!(of_others(&scores) == expected && scores == scores_of(&lab.results("", "")));
}

#[test]
fn a_stored_run_is_computed_again_only_for_a_metric_that_it_lacks() {
    let (lab, _) = with_samples("study-2");
    lab.write("study.toml", format!("metric = 'mcc'\n{}", lab.read("study.toml")));
    lab.fails(
        0,
        "run study.toml --out .",
        "4 runs to be computed again: they were stored without the study's `metric`",
    );
    lab.write("study.toml", lab.read("study.toml").replace("mcc", "brier"));
    lab.fails(0, "run study.toml --out .", "4 runs, 4 already finished");
}

#[test]
fn models_of_format_1_predict_as_they_did() {
    let (lab, names) = with_samples("model-1");
    let models: Vec<&str> = names.iter().filter_map(|name| name.strip_suffix(".json")).collect();
    assert_eq!(models.len(), 6);
    for model in models {
        assert!(lab.ok(&format!("predict {model}.json rows.arff")) == lab.read(&format!("{model}.csv")), "{model}");
        let shown = lab.ok(&format!("show {model}.json"));
        assert_eq!(shown.contains("holds no permutation importance"), ["networks", "committee"].contains(&model));
    }
}

#[test]
fn a_model_of_format_2_predicts_as_it_did() {
    let (lab, _) = with_samples("model-2");
    assert!(lab.read("networks.json").contains("\"version\":2"));
    assert!(lab.ok("predict networks.json rows.csv") == lab.read("networks.csv"));
    assert!(lab.ok("show networks.json").contains("Permutation importance"));
}

#[test]
fn stored_results_of_networks_on_extreme_columns_are_computed_again() {
    let (lab, _) = with_samples("study-1-extreme");
    lab.ok("report .");
    let wrong = lab.read("results.csv");
    lab.fails(0, "run study.toml --out .", "4 runs, 2 already finished");
    assert!(scores_of(&lab.read("results.csv")) != wrong);
    assert!(scores_of(&lab.read("results.csv")) == scores_of(&lab.results("", "")));
}

#[test]
fn a_model_of_a_misread_file_still_opens() {
    let (lab, names) = with_samples("model-1-misread");
    let models = Vec::from_iter(names.iter().filter(|name| name.ends_with(".json")));
    assert_eq!(models.len(), 7);
    models.into_iter().for_each(|model| assert!(lab.ok(&format!("show {model}")).contains(" attribute"), "{model}"));
}

#[test]
fn a_new_model_of_such_a_file_reads_it_rightly() {
    let (lab, _) = with_samples("model-1-misread");
    for (file, rows) in [("sparse.arff", 30), ("orange.tab", 20)] {
        lab.ok(&format!("train {file} --algorithm clus-hmc --out new.json"));
        assert_eq!(lab.json(&format!("evaluate new.json {file}"))["accuracy"], 1.0, "{file}");
        assert_eq!(lab.ok(&format!("predict new.json {file}")).lines().count(), rows + 1);
    }
}

#[test]
fn a_model_of_format_3_keeps_its_labels_and_its_words_for_missing() {
    let (lab, _) = with_samples("model-3");
    assert!(lab.read("labels.json").contains("\"version\":3"));
    assert!(lab.ok("predict labels.json rows.csv") == lab.read("labels.csv"));
    assert_eq!(lab.json("evaluate labels.json rows.csv")["subset_accuracy"], 1.0);
}

#[test]
fn the_runs_of_a_kind_whose_results_have_changed_are_computed_again_and_no_others() {
    let (lab, _) = with_samples("study-1-ticks");
    let wrong = lab.read("results.csv");
    let (_, log) = lab.exits(0, "run study.toml --out .");
    assert!(log.contains("2 runs of clus-hmc to be computed again") && log.contains("2 already finished"), "{log}");
    let scores = scores_of(&lab.read("results.csv"));
    assert!(scores != wrong && scores == scores_of(&lab.results("", "")));
}

#[test]
fn models_of_format_4_keep_their_points_their_rules_and_their_threshold() {
    let (lab, _) = with_samples("model-4");
    for name in ["scorecard", "rule-list", "labels"] {
        assert!(lab.read(&format!("{name}.json")).contains("\"version\":4"));
        assert!(lab.ok(&format!("predict {name}.json rows.csv")) == lab.read(&format!("{name}.csv")), "{name}");
    }
    assert_eq!(lab.json("evaluate rule-list.json rows.csv")["threshold"], 0.25);
}

#[test]
fn models_of_format_5_settle_conflicts_and_share_rows_as_they_did() {
    let (lab, _) = with_samples("model-5");
    for name in ["strength", "votes", "tree"] {
        assert!(lab.read(&format!("{name}.json")).contains("\"version\":5"));
        assert!(lab.ok(&format!("predict {name}.json rows.csv")) == lab.read(&format!("{name}.csv")), "{name}");
    }
}

#[test]
fn models_of_format_6_keep_their_layers_their_parts_and_their_counts() {
    let (lab, _) = with_samples("model-6");
    for name in ["network", "blend"] {
        assert!(lab.read(&format!("{name}.json")).contains("\"version\":6"));
        assert!(lab.ok(&format!("predict {name}.json rows.arff")) == lab.read(&format!("{name}.csv")), "{name}");
    }
    assert!(lab.json("evaluate blend.json rows.arff")["smin"].as_f64() > Some(0.0));
}

#[test]
fn compact_files_of_version_1_predict_as_they_did() {
    let (lab, _) = with_samples("compact-1");
    for (name, rows) in [("committee", "rows.csv"), ("blend", "rows.arff"), ("list", "rows.csv")] {
        assert!(lab.ok(&format!("predict {name}.eciton {rows}")) == lab.read(&format!("{name}.csv")), "{name}");
    }
}

#[test]
fn models_of_format_7_predict_their_numbers_as_they_did() {
    let (lab, names) = with_samples("model-7");
    let models = Vec::from_iter(names.iter().filter(|name| !name.ends_with(".csv")));
    assert_eq!(models.len(), 6);
    for model in models {
        assert!(lab.ok(&format!("predict {model} rows.csv")) == lab.read(&format!("{model}.csv")), "{model}");
    }
}

#[test]
fn models_of_format_8_keep_their_sets_their_means_and_their_ranges() {
    let (lab, names) = with_samples("model-8");
    let models = Vec::from_iter(names.iter().filter(|name| !name.ends_with(".csv")));
    assert_eq!(models.len(), 5);
    for model in models {
        assert!(lab.ok(&format!("predict {model} rows.csv")) == lab.read(&format!("{model}.csv")), "{model}");
        lab.write("far.csv", "size,soil,owner\n".to_owned() + &"5000,clay,P2\n".repeat(3));
        let notice = lab.exits(0, &format!("predict {model} far.csv")).1;
        assert!(notice.contains("far outside the training range"), "{model}: {notice}");
    }
}

#[test]
fn a_blend_of_format_8_keeps_its_boosted_trees_its_embeddings_its_weights_and_its_intervals() {
    let (lab, _) = with_samples("model-8-tables");
    for model in ["blend.json", "blend.eciton"] {
        assert!(lab.ok(&format!("predict {model} rows.csv --interval 0.7")) == lab.read("blend.csv"), "{model}");
    }
}

#[test]
fn models_of_format_8_keep_their_constructed_columns_and_their_searches() {
    let (lab, _) = with_samples("model-8-search");
    for (model, predicted) in [("blend.json", "blend.csv"), ("blend.eciton", "blend.csv"), ("tree.json", "tree.csv")] {
        assert!(lab.ok(&format!("predict {model} rows.csv")) == lab.read(predicted), "{model}");
        let shown = lab.ok(&format!("show {model}"));
        assert!(
            ["debt / income", "job & city", "Its search has scored"].iter().all(|own| shown.contains(own)),
            "{shown}"
        );
    }
}

#[test]
fn models_of_format_8_keep_their_voters_their_sets_and_their_training_names() {
    let (lab, rows) = (with_samples("model-8-hits").0, "rows.csv --join domains.tsv --hits hits.tsv");
    for (name, ending) in [("blend", "json"), ("blend", "eciton"), ("neighbours", "json")] {
        assert!(
            lab.ok(&format!("predict {name}.{ending} {rows} --top 1")) == lab.read(&format!("{name}.csv")),
            "{name}"
        );
        let notices =
            lab.exits(0, &format!("evaluate {name}.{ending} {rows} --annotations terms.tsv --hierarchy edges.csv")).1;
        assert!(notices.contains("trained on 36 of the 36 rows"), "{notices}");
    }
}

#[test]
fn a_study_of_format_4_keeps_its_numbers_and_their_points() {
    let (lab, _) = with_samples("study-4");
    let [results, summary] = ["results.csv", "summary.csv"].map(|name| lab.read(name));
    lab.ok("report .");
    assert!(lab.read("results.csv") == results && lab.read("report.html").contains("Predicted against actual"));
    assert_eq!(lab.read("summary.csv").replace(",metric", "").replace(",rrmse", ""), summary);
    assert!(lab.read("predictions/rows/clus-hmc/repeat0-fold0.csv").starts_with("row,truth,prediction\n"));
    // The trees have a later numerics version.
    lab.fails(0, "run study.toml --out .", "4 runs, 2 already finished");
}

#[test]
fn a_study_of_format_5_keeps_its_weights_its_parts_and_its_predictions() {
    let (lab, _) = with_samples("study-5");
    let stored = || ["results.csv", "summary.csv"].map(|name| lab.read(name));
    let before = stored();
    lab.ok("report .");
    assert!(stored() == before && lab.path("predictions/rows/blend/repeat0-fold1.csv").exists());
}

#[test]
fn a_study_of_format_4_keeps_its_classes_and_what_recurs() {
    let (lab, _) = with_samples("study-4-classes");
    lab.ok("report .");
    let page = lab.read("report.html");
    assert_eq!(table(&page, "confusion-0-0")[1], ["setosa", "50", "", "", "1.000", "1.000"]);
    assert_eq!(table(&page, "classes-1")[1], ["1", "235", "0.899"]);
    assert_eq!(table(&page, "attributes-0-0")[1], ["petal width (cm)", "3", "39%"]);
    assert_eq!(table(&page, "rules-1-0")[1], ["IF (x1 &lt;= 0.34 or missing)", "0.33 to 0.34", "3"]);
}
