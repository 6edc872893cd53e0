//! Figures on the real benchmark data, against those measured with other programs.

use std::collections::HashMap;

use crate::ROOT;
use crate::harness::Lab;

/// Each (dataset, metric)'s mean, for one algorithm.
fn means(catalog: &str, kind: &str, repeats: u32) -> HashMap<(String, String), f64> {
    means_on(&format!("[[dataset]]\ncatalog = {catalog}\n"), kind, repeats)
}

fn means_on(datasets: &str, kind: &str, repeats: u32) -> HashMap<(String, String), f64> {
    let lab = Lab::new(&format!("[protocol]\nrepeats = {repeats}\n{datasets}[[algorithm]]\nkind = '{kind}'"));
    let mut means = HashMap::new();
    for line in lab.results("", &format!("--data-dir {ROOT}/../shared/data")).lines().skip(1) {
        let cells: Vec<&str> = line.split(',').collect();
        *means.entry((cells[0].to_owned(), cells[4].to_owned())).or_default() +=
            cells[5].parse::<f64>().unwrap() / f64::from(repeats);
    }
    means
}

const SEVEN: [&str; 7] = ["cellcycle", "derisi", "eisen", "gasch1", "gasch2", "seq", "spo"];

/// A metric's mean over the seven sets, in their FunCat form and in their GO form.
fn over_seven(means: &HashMap<(String, String), f64>, metric: &str) -> [f64; 2] {
    ["FUN", "GO"]
        .map(|form| SEVEN.iter().map(|name| means[&(format!("{name}_{form}"), metric.to_owned())]).sum::<f64>() / 7.0)
}

fn seven() -> String {
    format!("{:?}", SEVEN.map(|name| format!("hmc/{name}_*")))
}

#[test]
#[ignore = "needs ../shared"]
fn the_prior_has_its_three_known_areas() {
    let means = means("'hmc/cellcycle_*'", "prior", 1);
    let found = ["auprc", "average_precision", "auprc_clus"]
        .map(|metric| ["FUN", "GO"].map(|form| format!("{:.4}", means[&(format!("cellcycle_{form}"), metric.into())])));
    assert_eq!(found, [["0.1562", "0.3459"], ["0.1538", "0.3410"], ["0.1525", "0.3387"]]);
}

#[test]
#[ignore = "needs ../shared"]
fn clus_hmc_is_level_with_clus() {
    let [funcat, go] = over_seven(&means(&seven(), "clus-hmc", 1), "auprc_clus");
    assert!((funcat - 0.1927).abs() < 0.005 && (go - 0.3667).abs() < 0.005, "{funcat} {go}");
}

#[test]
#[ignore = "needs ../shared"]
fn the_ordered_miner_scores_well_with_few_rules() {
    let means = means(&seven(), "hm-ant-miner-order", 10);
    let ([funcat, go], rules) = (over_seven(&means, "auprc"), over_seven(&means, "rules"));
    assert!(funcat >= 0.183 && go >= 0.365 && rules.iter().all(|&rules| rules <= 10.0), "{funcat} {go} {rules:?}");
}

/// One dataset of `studies/beyond-blend-hmc.toml`, which takes too long as a whole.
#[test]
#[ignore = "needs ../shared"]
fn the_blend_is_ahead_of_c_hmcnn() {
    let found = means("'hmc/eisen_FUN'", "blend", 1)[&("eisen_FUN".into(), "average_precision".into())];
    assert!(found > 0.306 + 0.005, "{found}");
}

/// The figures are the micro average precision of scikit-learn's forest.
#[test]
#[ignore = "needs ../shared"]
fn the_committee_is_level_with_a_forest_on_sets_of_labels() {
    let forest = [("birds", 0.586), ("emotions", 0.763), ("medical", 0.780), ("yeast", 0.726)];
    let datasets = String::from_iter(forest.map(|(name, _)| {
        let files = format!("{ROOT}/../shared/data/multi-label/{name}");
        let keys = format!("path = '{files}-train.arff.gz'\ntest = '{files}-test.arff.gz'\nlabels = '{files}.xml'");
        format!("[[dataset]]\nname = '{name}'\n{keys}\n")
    }));
    let means = means_on(&datasets, "rule-committee", 1);
    let leads = forest.map(|(name, theirs)| means[&(name.into(), "average_precision".into())] - theirs);
    assert!(leads.iter().sum::<f64>() / 4.0 > -0.01, "{leads:?}");
}

/// On the test rows, shuffling `duration`, `month` and `job` costs 0.221, 0.078 and 0.0005 of the area under the curve.
#[test]
#[ignore = "needs ../shared"]
fn the_bank_data_has_its_known_importances() {
    let lab = Lab::new("");
    let data = format!("{ROOT}/../shared/data/large/bank.train.csv.gz");
    lab.ok(&format!("train {data} --algorithm ann-committee --set members=2 --set epochs=20 --out model.json"));
    let shown = lab.ok("show model.json");
    let [duration, month, job] = ["duration", "month", "job"].map(|name| crate::models::importance(&shown, name));
    assert!(duration > month && month > 10.0 && job < 4.0, "{shown}");
}

/// MYRA 5.0's mean accuracies and sizes on the same folds: with its seed 1, and over five for the last two.
#[test]
#[ignore = "needs ../shared"]
fn the_ant_miner_family_is_level_with_myra() {
    let twelve = "breast-l breast-t ecoli glass hay hepatitis iris liver monks thyroid wine zoo";
    let catalog = format!("{:?}", Vec::from_iter(twelve.split(' ').map(|name| format!("uci/{name}"))));
    let same_folds = format!("reshuffle = false\n[[dataset]]\ncatalog = {catalog}\n");
    // The tree's mean moves by over a point from seed to seed. The slower rule miners have more to spare.
    for (kind, seeds, accuracy, measure, size) in [
        ("cant-miner-pb", 1, 0.813, "terms", 8.2),
        ("cant-miner-unordered", 1, 0.794, "terms", 44.7),
        ("ant-tree-miner", 10, 0.822, "leaves", 13.3),
        ("ant-miner-ma", 1, 0.766, "terms", 31.6),
        ("ant-miner-ma-pb", 2, 0.804, "terms", 7.0),
    ] {
        // Each dataset's value is a sum over ten folds.
        let sums = means_on(&same_folds, kind, seeds);
        let mean =
            |metric: &str| sums.iter().filter(|(key, _)| key.1 == metric).map(|(_, sum)| sum).sum::<f64>() / 120.0;
        let found = (mean("accuracy"), mean(measure));
        assert!(found.0 > accuracy - 0.01 && (found.1 / size - 1.0).abs() < 0.25, "{kind}: {found:?}");
    }
}
