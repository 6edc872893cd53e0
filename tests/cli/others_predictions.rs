//! `evaluate --predictions`.

use crate::harness::Lab;

#[test]
fn a_models_own_predictions_get_its_scores() {
    for (data, kind, task) in [
        ("iris.csv", "mlp", ""),
        ("breast-cancer.csv", "ant-miner", ""),
        ("diabetes.csv", "clus-hmc", "--task regression"),
        ("generated-hierarchy.arff", "clus-hmc", ""),
    ] {
        let lab = Lab::new("");
        lab.ok(&format!("train {data} --algorithm {kind} {task} --out m.json"));
        lab.ok(&format!("predict m.json {data} --out theirs.csv"));
        let (ours, theirs) = (
            lab.json(&format!("evaluate m.json {data}")),
            lab.json(&format!("evaluate --predictions theirs.csv {data} {task}")),
        );
        assert!(theirs.as_object().unwrap().len() >= 5, "{theirs}");
        for (metric, value) in theirs.as_object().unwrap() {
            assert!((value.as_f64().unwrap() - ours[metric].as_f64().unwrap()).abs() < 1e-4, "{data}: {metric}");
        }
    }
}

#[test]
fn the_ways_that_tools_write_give_one_answer() {
    let lab = Lab::new("");
    lab.write("truth.csv", "id,ill\na,yes\nb,no\nc,\nd,no\ne,yes\n");
    for (text, flags) in [
        ("no,yes\n0.1,0.9\n0.8,0.2\n0.5,0.5\n0.3,0.7\n0.4,0.6\n", ""),
        ("\u{feff};yes;no\r\n0;0,9;0,1\r\n1;0,2;0,8\r\n2;0,5;0,5\r\n3;0,7;0,3\r\n4;0,6;0,4\r\n", ""),
        ("prediction,p(no),prob_YES\nYES,0.1,0.9\nNO,0.8,0.2\nno,0.5,0.5\nyes,0.3,0.7\nyes,0.4,0.6\n", ""),
        ("yes\n0.9\n0.2\n0.5\n0.7\n0.6\n", ""),
        ("score\n90%\n20%\n50%\n70%\n60%\n", "--positive yes"),
        ("id,prediction\ne,0.6\nd,0.7\nb,0.2\na,0.9\n", "--positive yes --id id"),
    ] {
        lab.write("theirs.csv", text);
        let scores = lab.json(&format!("evaluate --predictions theirs.csv truth.csv {flags}"));
        assert!(scores["accuracy"] == 0.75 && scores["roc_auc"] == 0.75, "{text}: {scores}");
    }
    lab.write("theirs.csv", "prediction\nyes\nno\nno\nmaybe\nyes\n");
    let scores = lab.json("evaluate --predictions theirs.csv truth.csv");
    assert!(scores["accuracy"] == 0.75 && scores["log_loss"].is_null(), "{scores}");
    for (text, flags, says) in [
        ("prediction\nyes\nno\n", "", "it has 2 rows, and the data 5"),
        ("prediction\n1\n0\n0\n1\n1\n", "", "`1` is no class"),
        ("p0,p1\n1,0\n1,0\n1,0\n1,0\n1,0\n", "", "one of probabilities for each class"),
        ("no,yes\n1,1\n1,0\n1,0\n1,0\n1,0\n", "", "add up to 2"),
        ("id,prediction\na,yes\na,no\n", "--id id", "it has `a` twice"),
        ("id,prediction\ne,yes\nd,no\nc,no\nb,no\na,yes\n", "", "`id` is in another order"),
        ("prediction\nyes\n\nno\nno\nyes\n", "", "line 3: the cell is empty"),
        ("id,prediction\na,yes\n", "--id id", "no row for `b`"),
    ] {
        lab.write("theirs.csv", text);
        lab.fails(2, &format!("evaluate --predictions theirs.csv truth.csv {flags}"), says);
    }
}
