//! What is asked for to no effect gets a notice.

use crate::harness::Lab;

#[test]
fn a_setting_gets_a_notice_exactly_when_it_does_nothing() {
    let lab = Lab::new("");
    let (flat, hierarchical) = ("wine.csv", "generated-hierarchy.arff");
    // The notice, and whether the predictions changed.
    let effect = |data: &str, algorithm: &str, setting: &str| {
        let train = |more: &str| {
            let errors = lab.exits(0, &format!("train {data} --algorithm {algorithm} {more} --out model.json")).1;
            (errors, lab.ok(&format!("predict model.json {data}")))
        };
        let ((before, plain), (after, changed)) = (train(""), train(&format!("--set {setting}")));
        let notice = format!("`{}` does nothing", setting.split('=').next().unwrap());
        assert!(!before.contains("does nothing"), "{before}");
        (after.contains(&notice), plain != changed)
    };
    for algorithm in ["clus-hmc", "rule-committee --set members=5"] {
        assert_eq!(effect(flat, algorithm, "level_weight=0.1"), (true, false), "{algorithm}");
        assert_eq!(effect(hierarchical, algorithm, "level_weight=0.1"), (false, true), "{algorithm}");
    }
    let network = "ann-miner --set iterations=20 --set epochs=5";
    for (data, algorithm, setting, needs) in [
        (flat, network, "exchange_every=99", "colonies=8"),
        (flat, network, "power=30", "quality=cpe2"),
        (flat, "mlp --set epochs=5", "validation=0.6", "patience=2"),
        (flat, "aco-r --set iterations=9 --set archive_size=1", "spread=2", "archive_size=8"),
        (flat, "cant-miner-pb --set evaluations=2500 --set restarts=0", "convergence=1", "restarts=1"),
        (hierarchical, "hm-ant-miner", "coverage_power=0", "quality=klosgen"),
        (hierarchical, "hm-ant-miner", "validation=0.8", "validation_stop=true"),
        ("breast-cancer.csv", "ant-miner --set min_rows=2", "patience=1", "validation_stop=true"),
        (hierarchical, "clus-hmc --set f_test=0.1", "validation=0.9", "f_test=0"),
    ] {
        assert_eq!(effect(data, algorithm, setting), (true, false), "{setting}");
        assert_eq!(effect(data, &format!("{algorithm} --set {needs}"), setting), (false, true), "{setting} {needs}");
    }
}

#[test]
fn a_model_without_a_rule_gets_a_notice() {
    let lab = Lab::new("");
    let train =
        |rows| lab.exits(0, &format!("train iris.csv --algorithm ant-miner --set min_rows={rows} --out m.json")).1;
    assert_eq!([10, 1000].map(|rows| train(rows).contains("no rule was found")), [false, true]);
}

#[test]
fn a_study_names_the_datasets_on_which_a_setting_does_nothing() {
    let study = "[protocol]\nfolds = 2\ngo_roots = true\n[[algorithm]]\nname = 'A'\nkind = 'clus-hmc'\nlevel_weight = 0.5\n[[dataset]]\npath = 'iris.csv'\n";
    let lab = Lab::new(study);
    lab.fails(0, "run study.toml", "A: `level_weight` does nothing; it needs a hierarchy");
    lab.fails(0, "run study.toml", "`go_roots` does nothing");
    lab.write("study.toml", format!("{study}[[dataset]]\npath = 'generated-hierarchy.arff'"));
    lab.fails(0, "run study.toml", "A: `level_weight` does nothing on iris;");
}

#[test]
fn a_group_in_two_files_gets_a_notice() {
    let file = |groups: std::ops::Range<usize>| {
        "patient,x,class\n".to_owned() + &groups.map(|at| format!("p{at},{at},a\np{at},0,b\n")).collect::<String>()
    };
    let notices = |valid: String, test: String| {
        let dataset = "path = 'train.csv'\nvalid = 'valid.csv'\ntest = 'test.csv'\ngroup = 'patient'";
        let lab = Lab::new(&format!("[[dataset]]\n{dataset}\n[[algorithm]]\nkind = 'prior'"));
        lab.write("train.csv", file(0..10));
        lab.write("valid.csv", valid);
        lab.write("test.csv", test);
        lab.exits(0, "run study.toml").1
    };
    assert!(
        notices(file(10..15), file(13..20))
            .contains("test.csv: it shares 2 groups with the training rows, such as `p13`")
    );
    assert!(
        notices(file(9..15), file(15..20))
            .contains("valid.csv: it shares 1 group with the training rows, such as `p9`")
    );
    for test in [file(15..20), "x,class\n1,a\n".into(), "patient,x,class\n,1,a\n".into()] {
        assert!(!notices(file(10..15), test).contains("group"));
    }
}
