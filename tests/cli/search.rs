//! `search`, `search_columns` and `auto`.

use eciton_colony::Seed;

use crate::harness::{Lab, wait_for};
use crate::learning::{HEADER, noise};

const SEARCHED: &str = "
[[dataset]]
path = 'loans.csv'
test = 'test.csv'
[[algorithm]]
name = 'a'
kind = 'clus-hmc'
search = { min_rows = { from = 2, to = 60, log = true }, f_test = [0.001, 0.05] }
search_columns = 'both'
search_evaluations = 16
inner_folds = 3
";

/// The class follows a ratio, but not in some combinations of two words. Neither word tells anything alone.
fn loans(rows: usize, seed: u64) -> String {
    let random = &mut Seed::new(seed).stream();
    let row = |_| {
        let (income, share, job, city) = (100f64.powf(random.unit()), random.unit(), random.below(4), random.below(4));
        let is_bad = share > 0.5 && (job + city) % 4 != 0;
        format!("{:.3},{income:.3},j{job},c{city},{:.3},{is_bad}\n", share * income, random.unit())
    };
    "debt,income,job,city,noise,bad\n".to_owned() + &String::from_iter((0..rows).map(row))
}

fn lab(study: &str) -> Lab {
    let lab = Lab::new(study);
    lab.write("loans.csv", loans(600, 1));
    lab.write("test.csv", loans(600, 2));
    lab
}

#[test]
fn a_rule_list_reads_the_columns_that_ants_have_constructed() {
    let (lab, train) =
        (lab(""), "train loans.csv --algorithm rule-list --set max_terms=4 --set iterations=1 --set ants=2");
    let said = lab.ok(&format!(
        "{train} --set search_columns=construct --set search_evaluations=16 --inner-folds 2 --out m.json"
    ));
    lab.ok(&format!("{train} --out plain.json"));
    let accuracy = |model: &str| lab.json(&format!("evaluate {model} test.csv"))["accuracy"].as_f64().unwrap();
    assert!(accuracy("m.json") > 0.85 && accuracy("m.json") > accuracy("plain.json") + 0.1);
    let (shown, explained) = (lab.ok("show m.json"), lab.ok("predict m.json test.csv --explain"));
    assert!(
        [&shown, &explained].iter().all(|text| text.contains("debt / income >") || text.contains("debt / income <")),
        "{shown}"
    );
    assert!([&said, &shown].iter().all(|text| text.contains("by accuracy on 2 inner folds")), "{said}");
    lab.ok("export m.json --to m.eciton");
    assert!(lab.ok("predict m.eciton test.csv --explain") == explained);
}

#[test]
fn a_larger_budget_computes_only_its_new_ants_and_test_rows_change_no_choice() {
    let lab = lab(SEARCHED);
    let printed = lab.ok("run study.toml --out out");
    assert!([printed, lab.read("out/report.html")].iter().all(|text| text.contains("constructs ")));
    assert!(lab.read("out/results.csv").contains(",evaluations,16\n"));
    lab.database("out").execute_batch("UPDATE runs SET worker = 'earlier'").unwrap();
    lab.write("study.toml", SEARCHED.replace("= 16", "= 24"));
    lab.ok("run study.toml --out out");
    let sql = "SELECT count(*) FROM runs WHERE worker != 'earlier'";
    let new: u32 = lab.database("out").query_row(sql, [], |row| row.get(0)).unwrap();
    // Eight ants and three finalists on three folds at the most, and the run itself.
    assert!((9..=34).contains(&new), "{new}");
    lab.write("test.csv", loans(300, 3).replace("j1", "new").replace("true", "unseen"));
    lab.ok("run study.toml --out other --threads 3 --grain ants");
    assert!(
        lab.read("out/search.csv").lines().count() == 25 && lab.read("out/search.csv") == lab.read("other/search.csv")
    );
}

#[test]
fn fewer_groups_or_times_than_folds_are_enough() {
    let (lab, train) = (lab(""), "train loans.csv --algorithm clus-hmc --search min_rows=2,9 --out m.json");
    lab.write("loans.csv", loans(200, 1).replace(",c", ",").replace(",ity", ",city"));
    for split in ["--group job", "--time city"] {
        assert!(lab.ok(&format!("{train} {split}")).contains("has scored 2 ants"));
    }
}

#[test]
fn auto_learns_a_set_of_labels() {
    let lab = Lab::new("");
    let row = |row: u32| format!("{row},{},{}\n", u8::from(row < 20), u8::from(row > 30));
    lab.write("rows.csv", "x,low,high\n".to_owned() + &String::from_iter((0..50).map(row)));
    let said = lab.ok("train rows.csv --labels low,high --algorithm auto --set evaluations=2 --out m.eciton");
    assert!(said.contains("1 of hm-network, 1 of rule-committee) by average_precision"), "{said}");
    assert!(lab.json("evaluate m.eciton rows.csv")["subset_accuracy"].as_f64() > Some(0.9));
}

#[test]
fn a_mistake_is_shown_at_its_line() {
    let lab = lab(&SEARCHED.replace("search = {", "search.bins = [8, -1]\n# {"));
    lab.fails(2, "run study.toml", "line 8: `bins` cannot be -1");
    lab.write("study.toml", format!("{SEARCHED}tune.bins = [8, 16]"));
    lab.fails(2, "run study.toml", "is not tuned as well");
    lab.fails(2, "train iris.csv --algorithm blend --set parts=auto --out m.json", "a part does not search");
    lab.fails(2, "train iris.csv --algorithm auto --best-so-far --out m.json", "no checkpoint of this search");
}

#[test]
fn random_labels_score_at_chance_though_the_best_ants_do_not() {
    let datasets = String::from_iter((0..4).map(|seed| format!("[[dataset]]\npath = '{seed}.csv'\n")));
    let search =
        &SEARCHED[SEARCHED.find("[[algorithm]]").unwrap()..].replace("0.001, 0.05", "0.5, 1").replace("= 16", "= 48");
    let lab = Lab::new(&format!("protocol.folds = 3\n{datasets}{search}"));
    for seed in 0..4 {
        let rows = ["a", "b"]
            .into_iter()
            .zip(0..)
            .map(|(class, half)| noise(100, 2 * seed + half, 1.0, &["a", "b"], &[class]));
        lab.write(&format!("{seed}.csv"), HEADER.to_owned() + &String::from_iter(rows));
    }
    lab.ok("run study.toml --out out");
    let ants = csv::Reader::from_path(lab.path("out/search.csv")).unwrap().into_records().flatten();
    let inner = ants.filter(|ant| &ant[10] == "1").map(|ant| ant[11].parse::<f64>().unwrap()).sum::<f64>() / 12.0;
    let tested = lab.sum("out/summary.csv", "a") / 4.0;
    assert!((tested - 0.5).abs() < 0.04 && inner > 0.54, "{tested} {inner}");
}

#[test]
fn auto_gives_the_same_bytes_through_kills_and_a_stopped_one_writes_its_best_so_far() {
    let (lab, train) = (lab(""), "train loans.csv --algorithm auto --inner-folds 2 --set search_ants=4");
    lab.write("loans.csv", loans(150, 1));
    let mut training = lab.spawn(&format!("{train} --set evaluations=10000 --out m.eciton --threads 0 --listen 0"));
    let url = training.url();
    let answered = |least: u64| {
        wait_for("answers", || {
            lab.json(&format!("status {url}"))["leases_answered"].as_u64().filter(|&own| own >= least)
        })
    };
    let mut workers = [0, 1].map(|_| lab.spawn(&format!("worker {url} --threads 1")));
    for (worker, least) in [(0, 6), (1, 18)] {
        answered(least);
        workers[worker].signal("KILL");
        workers[worker] = lab.spawn(&format!("worker {url} --threads 1"));
    }
    answered(40);
    training.signal("INT");
    training.exits(1);
    assert!(training.log().contains("--best-so-far"), "{}", training.log());
    drop(workers);

    let said = lab.ok(&format!("{train} --set evaluations=10000 --out m.eciton --best-so-far"));
    let evaluations: u32 = said.split_once("has scored ").unwrap().1.split_once(' ').unwrap().0.parse().unwrap();
    lab.ok(&format!("{train} --set evaluations={evaluations} --out alone.eciton --threads 1"));
    let [stopped, alone] = ["m.eciton", "alone.eciton"].map(|name| std::fs::read(lab.path(name)).unwrap());
    assert!(evaluations >= 8 && stopped == alone, "{said}");
    assert!(lab.ok("show m.eciton").contains("It constructs "));
}

#[test]
fn a_selection_says_which_attributes_it_reads_and_how_it_chose() {
    let lab = Lab::new("");
    lab.ok("train wine.csv --algorithm clus-hmc --set search_columns=select --set search_evaluations=24 --out m.json");
    let shown = lab.ok("show m.json");
    assert!(shown.contains("of 13 attributes") && shown.contains("must win on every fold"), "{shown}");
    let at_random = "--set search_columns=select --set search_evaluations=24 --set search_alpha=0";
    lab.ok(&format!("train wine.csv --algorithm clus-hmc {at_random} --out random.json"));
    assert!(!lab.ok("show random.json").contains("must win on every fold"));
}
