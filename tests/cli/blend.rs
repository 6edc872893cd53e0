//! `blend`, and `hm-network`, which is one of its usual parts.

use eciton_colony::Seed;
use eciton_data::Target;
use eciton_learn::description::Mix;
use serde_json::Value;

use crate::harness::Lab;
use crate::learning::{HEADER, noise};

const NETWORK: &str = "{ kind = 'hm-network', hidden = 24, max_epochs = 6 }";

fn probabilities(lab: &Lab, flags: &str) -> Vec<f64> {
    lab.ok(&format!("train generated-hierarchy.arff --seed 7 --out model.json --algorithm {flags}"));
    let lines = lab.ok("predict model.json generated-hierarchy.arff");
    lines.lines().skip(1).flat_map(|line| line.split(',').skip(1)).map(|cell| cell.parse().unwrap()).collect()
}

#[test]
fn a_blend_is_the_mix_of_what_its_parts_learn_alone() {
    let lab = Lab::new("");
    let [network, forest] =
        ["hm-network --set hidden=24", "rule-committee --set members=9"].map(|flags| probabilities(&lab, flags));
    let parts = r#"[{"kind":"hm-network","hidden":24},{"kind":"rule-committee","members":9}]"#;
    let found = probabilities(&lab, &format!("blend --set parts={parts}"));
    let mix: Mix =
        serde_json::from_value(serde_json::from_str::<Value>(&lab.read("model.json")).unwrap()["model"]["mix"].take())
            .unwrap();
    let mut expected = vec![0.0; found.len()];
    mix.apply(Target::Hierarchy, 1, &mut expected, |part, own| own.copy_from_slice([&network, &forest][part]));
    assert!(mix.weights[0] != mix.weights[1] && found == expected, "{mix:?}");
    let shown = lab.ok("show model.json");
    assert!(shown.contains("== Part 1: hm-network") && shown.contains("A committee of 9 members"), "{shown}");

    lab.write(
        "other.json",
        lab.read("model.json").replace(r#"{"kind":"rule-committee","model""#, r#"{"kind":"mine","model""#),
    );
    lab.fails(2, "show other.json", "the kind `mine`, which this program lacks");
    lab.write("other.json", lab.read("model.json").replacen(r#""rows":24"#, r#""rows":23"#, 1));
    lab.fails(2, "show other.json", "damaged");
}

/// A tree with a row in each leaf is always right about its training rows, and `clus-hmc` holds no rows out by itself.
#[test]
fn a_part_that_learns_its_rows_by_heart_gets_little_weight() {
    let lab = Lab::new("");
    lab.write("noise.csv", HEADER.to_owned() + &noise(900, 1, 1.0, &["a", "b"], &["a", "b"]));
    for part in
        [r#"{"kind":"clus-hmc","min_rows":1,"f_test":1}"#, r#"{"kind":"rule-committee","min_rows":1,"members":9}"#]
    {
        lab.ok(&format!(r#"train noise.csv --algorithm blend --set parts=["prior",{part}] --out model.json"#));
        let model = serde_json::from_str::<Value>(&lab.read("model.json")).unwrap()["model"].take();
        assert!(
            model["parts"][0]["kind"] == "prior" && model["mix"]["weights"][0].as_f64() > Some(0.8),
            "{}",
            model["mix"]
        );
    }
}

#[test]
fn a_blend_has_the_same_bytes_however_its_work_is_cut_up() {
    let lab = Lab::new(&format!(
        "protocol.folds = 3\n[[dataset]]\npath = 'generated-hierarchy.arff'\n[[algorithm]]\nkind = 'blend'
parts = [{NETWORK}, 'prior', {{ kind = 'blend', parts = ['clus-hmc', {{ kind = 'rule-committee', members = 20 }}] }}]"
    ));
    let expected = lab.results("", "--threads 1");
    assert_eq!(expected.matches(",parts,").count(), 3);
    for (environment, flags) in [("", "--threads 3 --grain ants"), ("ECITON_SIMD=scalar", "--threads 2 --grain runs")] {
        assert!(lab.results(environment, flags) == expected, "{flags}");
    }
}

/// The network is large enough to borrow idle threads.
#[test]
fn a_network_is_the_same_on_any_number_of_threads() {
    let lab = Lab::new("");
    let [one, three] = [1, 3].map(|threads| {
        let flags = "--algorithm hm-network --set epochs=1 --set layers=2 --out model.json";
        lab.ok(&format!("train generated-hierarchy.arff {flags} --threads {threads}"));
        lab.read("model.json")
    });
    assert!(one == three);
}

#[test]
fn parts_are_checked_before_any_work() {
    for (parts, says) in [
        ("[]", "1 to 100 parts"),
        ("['rule-lst']", "rule-list"),
        ("[{ members = 3 }]", "a table with a `kind`"),
        ("[{ kind = 'mlp', members = 3 }]", "`mlp` has no setting `members`"),
        ("[{ kind = 'mlp', tune.epochs = [1, 2] }]", "tune among whole lists"),
        ("[{ kind = 'blend', parts = ['blend'] }]", "cannot have another as a part"),
        ("['prior', 'mlp']", "in the part `mlp`: the data has a hierarchy"),
    ] {
        let lab = Lab::new(&format!(
            "[[dataset]]\npath = 'generated-hierarchy.arff'\n[[algorithm]]\nkind = 'blend'\nparts = {parts}"
        ));
        lab.fails(2, "run study.toml --out out", says);
    }
}

#[test]
fn two_spellings_of_the_same_parts_are_the_same_runs() {
    let study = |parts| {
        format!("protocol.folds = 2\n[[dataset]]\npath = 'iris.csv'\n[[algorithm]]\nkind = 'blend'\nparts = {parts}")
    };
    let lab = Lab::new(&study("['PRIOR', { min_rows = 4.0, kind = 'clus-hmc', bins = 0 }]"));
    lab.ok("run study.toml --out out");
    lab.write("study.toml", study("[{ kind = 'prior' }, { kind = 'clus-hmc', min_rows = 4 }]"));
    lab.fails(0, "run study.toml --out out", "2 runs, 2 already finished");
}

#[test]
fn whole_lists_of_parts_can_be_tuned_among() {
    let tune = "tune.parts = [['prior'], ['clus-hmc', 'prior']]";
    let lab =
        Lab::new(&format!("protocol.folds = 2\n[[dataset]]\npath = 'iris.csv'\n[[algorithm]]\nkind = 'blend'\n{tune}"));
    assert_eq!(lab.results("", "").matches(",parts,").count(), 2);
}

#[test]
fn a_part_is_computed_once_for_all_that_need_it_and_spreads_like_any_run() {
    let forest = "{ kind = 'rule-committee', members = 30 }";
    let lab = Lab::new(&format!(
        "protocol.folds = 2\n[[dataset]]\npath = 'iris.csv'\n[[algorithm]]\nkind = 'rule-committee'\nmembers = 30
[[algorithm]]\nkind = 'blend'\nparts = [[{forest}, 'prior'], [{forest}, 'clus-hmc']]"
    ));
    lab.ok("run study.toml --out out --threads 2 --grain ants");
    let sql = "SELECT count(*), min(ants_leases) > 0 FROM runs WHERE run LIKE '%:{\"kind\":\"rule-committee%'";
    let forests = lab.database("out").query_row(sql, [], |row| Ok((row.get::<_, u32>(0)?, row.get::<_, bool>(1)?)));
    assert_eq!(forests.unwrap(), (2, true));
}

#[test]
fn a_part_may_have_shards() {
    let [whole, sharded] = ["", ", shards = 2"].map(|shards| {
        let parts = format!("['prior', {{ kind = 'ant-miner', bins = 8{shards} }}]");
        let lab = Lab::new(&format!(
            "protocol.folds = 2\n[[dataset]]\npath = 'iris.csv'\n[[algorithm]]\nname = 'b'\nkind = 'blend'\nparts = {parts}"
        ));
        lab.results("", "")
    });
    assert!(whole == sharded);
}

/// Each group has one `x` and one level, so a forest predicts a row well only if it has seen the row's group.
#[test]
fn held_out_rows_are_of_other_groups() {
    let (lab, random) = (Lab::new(""), &mut Seed::new(1).stream());
    let mut table = |groups: u32| {
        let group = |number| format!("g{number},{},{}\n", random.unit(), random.unit()).repeat(6);
        "g,x,y\n".to_owned() + &String::from_iter((0..groups).map(group))
    };
    lab.write("train.csv", table(150));
    lab.write("new.csv", table(300));
    let flags = "train.csv --task regression --group g --out model.json --algorithm";
    lab.ok(&format!(r#"train {flags} blend --set parts=["prior",{{"kind":"rule-committee","members":30}}]"#));
    assert!(lab.json("evaluate model.json new.csv")["rrmse"].as_f64() < Some(1.1));
    lab.ok(&format!("train {flags} rule-committee --set members=30"));
    let (lines, truths) = (lab.ok("predict model.json new.csv --interval 0.9"), lab.read("new.csv"));
    let last_two = |line: &str| Vec::from_iter(line.rsplit(',').take(2).map(|cell| cell.parse::<f64>().unwrap()));
    let is_within = |(bounds, truth): &(Vec<f64>, Vec<f64>)| (bounds[1]..=bounds[0]).contains(&truth[0]);
    let covered =
        lines.lines().skip(1).map(last_two).zip(truths.lines().skip(1).map(last_two)).filter(is_within).count();
    assert!((1450..1750).contains(&covered), "{covered} of 1800");
}

#[test]
fn in_time_the_latest_rows_are_learnt_from_too() {
    let lab = Lab::new("");
    let row = |time: u32| {
        let is_new = time > 760 && time.is_multiple_of(2);
        format!("{time},{},{},{}\n", time * 37 % 100, u8::from(is_new), time * 37 % 100 + 100 * u32::from(is_new))
    };
    lab.write("train.csv", "t,x,is_new,y\n".to_owned() + &String::from_iter((0..800).map(row)));
    lab.write("new.csv", "x,is_new\n50,1\n");
    for kind in ["boost --set members=1", "hm-network --set preset=fast", "rule-committee --set members=16"] {
        lab.ok(&format!("train train.csv --task regression --time t --out model.json --algorithm {kind}"));
        let predicted: f64 = lab.ok("predict model.json new.csv").lines().last().unwrap().parse().unwrap();
        assert!(predicted > 120.0, "{kind}: {predicted}");
    }
}
