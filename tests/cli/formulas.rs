//! A user's formulas, and the knobs of the colonies.

use crate::harness::Lab;

const NETWORKS: &str = "kind = 'ann-miner'\niterations = 8\nant_epochs = 2\nepochs = 10";
const RULES: &str = "kind = 'ant-miner'\nmin_rows = 3";
const HIERARCHY: &str = "kind = 'hm-ant-miner'\nbins = 16";

const LISTS: &str = "kind = 'hm-ant-miner-pb'\niterations = 3";

/// Each variant's lines of `results.csv`, without its name.
fn results(base: &str, variants: &[&str], flags: &str) -> Vec<String> {
    let data = if [HIERARCHY, LISTS].contains(&base) { "generated-hierarchy.arff" } else { "wine.csv" };
    let blocks =
        variants.iter().enumerate().map(|(name, own)| format!("[[algorithm]]\nname = 'v{name}'\n{base}\n{own}\n"));
    let study = format!("protocol.folds = 3\n[[dataset]]\npath = '{data}'\n{}", blocks.collect::<String>());
    let all = Lab::new(&study).results("", flags);
    let of = |name| all.lines().filter_map(|line| Some(line.split_once(&format!(",v{name},"))?.1)).collect::<String>();
    (0..variants.len()).map(of).inspect(|own| assert!(!own.is_empty())).collect()
}

#[test]
fn a_built_in_written_as_a_formula_gives_its_results() {
    for (base, built_in, formula) in [
        (NETWORKS, "quality = 'acc'", "quality_formula = 'correct'"),
        (NETWORKS, "quality = 'cpe2'", "quality_formula = '1 - (1 - p)^2'"),
        (NETWORKS, "quality = 'qlf'", "quality_formula = '1 - class_sum((p - y)^2)'"),
        (NETWORKS, "quality = 'ce'", "quality_formula = '1 + ln(min(max(p, 1e-7), 1 - 1e-7))'"),
        (NETWORKS, "", "deposit_formula = 'quality'"),
        (RULES, "", "quality_formula = 'tp / (tp + fn) * tn / max(tn + fp, 1)'"),
        (RULES, "update = 'intensive'", "depositor = 'best-so-far'\ndeposit_formula = '2 * klosgen'"),
        (RULES, "beta = 0", "heuristic_formula = '7'"),
        ("kind = 'ant-tree-miner'\niterations = 5", "heuristic = 'gain'", "heuristic_formula = 'gain'"),
        (HIERARCHY, "", "quality_formula = 'variance_gain'"),
        (LISTS, "", "quality_formula = 'variance_gain'\ndeposit_formula = '0.2 * quality'"),
        (
            "kind = 'ant-miner-ma'\niterations = 30",
            "quality = 'laplace'",
            "quality_formula = '(tp + 1) / (rows + classes)'",
        ),
        ("kind = 'aco-r'\niterations = 20", "quality = 'acc'", "quality_formula = 'correct'"),
        (HIERARCHY, "quality = 'distance'", "quality_formula = '(rows / total)^0.4323 * distance'"),
        (
            HIERARCHY,
            "quality = 'klosgen'",
            "quality_formula = 'class_max((rows / total)^0.4323 * (tp / rows - (tp + fn) / total) * weight)'",
        ),
    ] {
        let both = results(base, &[built_in, formula], "");
        assert!(both[0] == both[1], "{formula}");
    }
}

#[test]
fn each_knob_changes_the_results_and_no_grain_does() {
    let shared = ["", "alpha = 0", "alpha = 3", "evaporation = 0.5", "min_pheromone = 0.99", "max_pheromone = 1.1"];
    let deposits = ["depositor = 'all'", "depositor = 'best-so-far'", "deposit_formula = '9 * quality'"];
    let [networks, rules] = [format!("{NETWORKS}\ninherit = false"), format!("{RULES}\nants = 3\nmax_terms = 2")];
    for (base, own) in [
        (networks, &["quality_formula = 'p - connections / possible'"][..]),
        (rules, &["quality_formula = '(tp + 1) / (tp + fp + classes)'", "beta = 0", "beta = 3"]),
    ] {
        let variants = [&shared[..], &deposits, own].concat();
        let all = results(&base, &variants, "--grain runs");
        variants.iter().zip(&all).skip(1).for_each(|(knob, own)| assert!(*own != all[0], "{base}\n{knob}"));
        assert!(all == results(&base, &variants, "--grain ants"), "{base}");
    }
}

#[test]
fn a_heuristic_of_0_rules_a_term_out() {
    for kind in ["ant-miner", "cant-miner-pb", "cant-miner-unordered"] {
        let lab = Lab::new("");
        let terms = |formula: &str| {
            lab.ok(&format!("train iris.csv --algorithm {kind} --set heuristic_formula={formula} --out m.json"));
            lab.json("evaluate m.json iris.csv")["terms"].as_f64().unwrap()
        };
        // Only setosa can be told by one term.
        assert!(terms("0") == 0.0 && terms("(rows==50)*(fp==0)") == 1.0 && terms("tp/rows") > 1.0, "{kind}");
    }
}

#[test]
fn a_formula_that_is_no_number_fails_no_run() {
    for base in [NETWORKS, RULES] {
        let wild = ["0 / 0", "-1 / 0", "1 / 0", "1e300 * 1e300"];
        let qualities = wild.map(|formula| format!("quality_formula = '{formula}'\ndeposit_formula = '{formula}'"));
        let all = results(base, &qualities.each_ref().map(String::as_str), "");
        assert!(all[0] == all[1] && all[2] == all[3], "{base}");
    }
    let lab = Lab::new(&format!(
        "[[dataset]]\npath = 'iris.csv'\n[[algorithm]]\nname = 'mine'\n{RULES}\nquality_formula = '-fp'"
    ));
    assert!(lab.ok("run study.toml").contains("No run of mine has found a rule"));
}
