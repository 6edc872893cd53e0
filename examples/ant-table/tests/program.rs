//! The example as users run it. All that it needs of Eciton comes with `eciton::main`.

#[allow(dead_code)]
#[path = "../../../tests/cli/harness.rs"]
mod harness;

use harness::{Lab, wait_for};

const PROGRAM: &str = env!("CARGO_BIN_EXE_ant-table");
const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

const STUDY: &str = "
keep = ['models']
protocol.folds = 3
[[dataset]]
path = 'wine.csv'
[[algorithm]]
kind = 'ant-table'
[[algorithm]]
kind = 'prior'
";

#[test]
fn two_workers_of_which_one_is_killed_give_the_same_bytes_as_one_thread() {
    let lab = Lab::new(&STUDY.replace("'ant-table'", "'ant-table'\ncolony.iterations = 200"));
    lab.ok("run study.toml --out alone --threads 1");
    let mut coordinator = lab.spawn("coordinator study.toml --listen 0 --grain ants --linger 1s --out two");
    let (url, mut workers) = (coordinator.url(), Vec::new());
    workers.resize_with(2, || lab.spawn(&format!("worker {url} --threads 1")));
    let status = || lab.json(&format!("status {url}"));
    wait_for("both workers", || (status()["workers"].as_array()?.len() == 2).then_some(()));
    lab.wait_for_progress(&coordinator);
    workers[0].signal("KILL");
    workers[1].exits(0);
    coordinator.exits(0);
    assert!(coordinator.log().contains("worker lost") && lab.sum("two/timings.csv", "ants_leases") > 0.0);
    assert!(lab.read("two/results.csv") == lab.read("alone/results.csv"));
    assert!(lab.files("two/models").into_values().eq(lab.files("alone/models").into_values()));
}

#[test]
fn show_and_the_report_describe_its_model() {
    let lab = Lab::new(STUDY);
    lab.ok("run study.toml --out out");
    let shown = lab.ok("show out/models/wine/ant-table/repeat0-fold0.json");
    assert!(
        shown.starts_with("ant-table for `cultivar`: 13 attributes, 3 classes, ") && shown.contains(" lines\n"),
        "{shown}"
    );
    assert_eq!(shown.lines().filter(|line| line.starts_with("|   |   |   ") && line.contains(" row")).count(), 16);

    // The kind has a trace, and no setting named `iterations`.
    let report = lab.read("out/report.html");
    for part in
        [shown.lines().next().unwrap(), "ant-table for cultivar", "<title>Convergence on", "colony.evaporation = 0.1"]
    {
        assert!(report.contains(part), "{part}");
    }
}

#[test]
fn it_learns_and_its_pheromone_helps() {
    let lab = Lab::new("");
    let score = |evaporation: f64, seed: u32| {
        let settings = format!("--set colony.evaporation={evaporation} --seed {seed}");
        lab.ok(&format!("train wine.csv --algorithm ant-table {settings} --out model.json"));
        lab.json("evaluate model.json wine.csv")["log_loss"].as_f64().unwrap()
    };
    let [guided, random] =
        [0.1, 0.0].map(|evaporation| (1..=5).map(|seed| score(evaporation, seed)).sum::<f64>() / 5.0);
    assert!(guided < 0.9 * random && guided < 0.15, "{guided} {random}");
}

#[test]
fn its_description_explains_and_draws_its_predictions() {
    let lab = Lab::new("");
    lab.write("rows.csv", "colour,class\n".to_owned() + &"red,a\nblue,b\n".repeat(5));
    lab.ok("train rows.csv --algorithm ant-table --set tests=1 --out model.json");
    let explained = lab.ok("predict model.json rows.csv --explain");
    let first = explained.lines().nth(1).unwrap();
    assert!(
        first.starts_with("a,") && ["= red", "!= blue or missing"].iter().any(|test| first.ends_with(test)),
        "{first}"
    );
    lab.ok("export model.json --to model.dot");
    assert!(lab.read("model.dot").contains("a (0.92)  [5 rows]"));
}

#[test]
fn its_nested_settings_are_listed_checked_and_fanned_out() {
    let lab = Lab::new("");
    assert!(
        lab.ok("settings ant-table").contains("| `colony.ants` | `20` | a whole number from 1 to 1000 | The ants of")
    );
    let start = "protocol.folds = 2\n[[dataset]]\npath = 'iris.csv'\n[[algorithm]]\nkind = 'ant-table'\n";
    for (block, says) in [
        (
            "[algorithm.colony]\niterations = 2\nants = 0",
            "line 8: `colony.ants` cannot be 0; it takes a whole number from 1",
        ),
        ("colony = { ant = 5 }", "line 6: `ant-table` has no setting `colony.ant`; did you mean `colony.ants`?"),
    ] {
        lab.write("study.toml", format!("{start}{block}"));
        lab.fails(2, "run study.toml", says);
    }
    lab.write("study.toml", format!("metric = 'lines'\n{start}colony = {{ ants = [1, 2] }}"));
    assert!(lab.results("", "").contains("iris,ant-table colony.ants=2,0,1,lines,"));
}

#[test]
fn the_examples_study_runs() {
    let lab = Lab::new("");
    let summary = lab.ok(&format!("run {}/study.toml --out out", env!("CARGO_MANIFEST_DIR")));
    assert!(summary.contains("ant-table colony.evaporation=0.1"), "{summary}");
}

#[test]
fn the_guide_quotes_this_code() {
    let (guide, code) = (include_str!("../../../docs/extending.md"), include_str!("../src/main.rs"));
    let quotes = Vec::from_iter(guide.split("```rust\n").skip(1).map(|rest| rest.split("```").next().unwrap()));
    assert!(quotes.len() == 3 && quotes.iter().all(|quote| code.contains(quote)));
}
