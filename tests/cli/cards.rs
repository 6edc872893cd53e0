//! A card that is signed off: its table, its reasons, and the text that a person edits.

use crate::harness::Lab;

const CREDIT: &str = "train loans.csv --positive bad --algorithm scorecard --set preset=credit --set scale.points=500";

/// The risk rises with `debt`, falls with `income`, and is high for two purposes and three branches.
fn loans() -> Lab {
    let random = &mut eciton_colony::Seed::new(1).stream();
    let row = |_| {
        let (debt, income, purpose, branch) =
            (random.below(90), 10 + random.below(90), random.below(6), random.below(8));
        let day = format!("2024-{:02}-{:02}", 1 + random.below(12), 1 + random.below(28));
        let risk = 1.5 * ((1 + debt) as f64 / income as f64).ln() + f64::from(purpose < 2) + f64::from(branch > 4)
            - f64::from(day.as_str() < "2024-05");
        let purpose = ["car", "tv", "home", "\"a \"\"b\"\", c\"", "study", "café"][purpose];
        let debt = if random.below(20) == 0 { String::new() } else { debt.to_string() };
        format!(
            "{debt},{income},{purpose},{branch},{day},{}\n",
            if risk + random.normal() > 1.0 { "bad" } else { "good" }
        )
    };
    let lab = Lab::new("");
    lab.write(
        "loans.csv",
        "debt,net income,purpose,branch,opened,outcome\n".to_owned() + &String::from_iter((0..2000).map(row)),
    );
    lab
}

#[test]
fn an_unedited_card_or_list_comes_back_the_same() {
    let lab = loans();
    for (data, flags) in [
        ("loans.csv", "--type branch=nominal --algorithm scorecard"),
        ("loans.csv", "--type branch=nominal --algorithm rule-list --positive bad --set threshold=0.3"),
        ("loans.csv", "--algorithm scorecard --positive bad --set preset=credit --set scale.double=40"),
        ("loans.csv", "--algorithm scorecard --set whole_points=true --positive good --set monotone.debt=down"),
        ("loans.csv", "--algorithm scorecard --set monotone=auto"),
        ("loans.csv", "--algorithm scorecard --target debt --task regression --set loss=poisson"),
        ("wine.csv", "--algorithm scorecard"),
        ("generated-hierarchy.arff", "--algorithm scorecard --set max_terms=6"),
    ] {
        lab.ok(&format!("train {data} {flags} --out first.json"));
        lab.ok("export first.json --to card.toml");
        lab.ok(&format!("refit card.toml {data} --out second.json"));
        let [first, second] = ["first", "second"]
            .map(|name| (lab.ok(&format!("show {name}.json")), lab.ok(&format!("predict {name}.json {data}"))));
        assert_eq!(first.0, second.0, "{flags}");
        assert!(first.1 == second.1 && lab.read("card.toml").matches("[[lines]]").count() > 1, "{flags}");
    }
}

#[test]
fn an_edit_is_fitted_and_a_mistake_is_shown_at_its_line() {
    let lab = loans();
    let refit = "refit card.toml loans.csv --out edited.json";
    let with = |tests: &str| {
        let head = "kind = 'scorecard'\npositive = 'bad'\nmonotone = { branch = 'down' }\n";
        lab.write("card.toml", format!("{head}[[lines]]\n'debt / (net income)'.above = 1\n[[lines]]\n{tests}\n"));
    };
    with("purpose.in = ['TV', 'car']\nopened.above = '2024-04-30'");
    lab.ok(refit);
    let shown = lab.ok("show edited.json");
    assert!(
        shown.contains("1. IF debt / (net income) > 1 ")
            && shown.contains("purpose in {car, tv} AND opened > 2024-04-30"),
        "{shown}"
    );
    with("branch.above = 4");
    assert!(lab.exits(0, refit).1.contains("line 6: this line gets no points"));
    for (tests, says) in [
        ("debt.above = 3\ndept.at_most = 9", "line 8: the data has no attribute `dept`; did you mean `debt`?"),
        ("debt.above = 3\ndebt.below = 9", "line 8: `debt` is numeric, and has no test `below`"),
        ("purpose.above = 3", "line 7: `purpose` is nominal"),
        ("purpose.in = ['car', 'hom']", "line 7: no row has the value `hom`; did you mean `home`?"),
        ("debt.above = 'ten'", "line 7: `above` cannot be \"ten\""),
        ("debt.above = 9\ndebt.at_most = 3", "line 7: its range is empty"),
        ("debt = 3", "line 7: `debt` needs a test"),
        ("debt.above = ", "line 7:"),
        ("", "line 6: a line needs a test"),
        ("'debt / net income'.above = 1", "line 6: an earlier line has the same tests"),
        ("'branch - debt'.above = 1", "line 6: a column that is made from a `monotone` attribute"),
        ("branch.above = 1\nbranch.at_most = 3", "line 6: its tests pull a `monotone` prediction both ways"),
    ] {
        with(tests);
        lab.fails(2, refit, says);
    }
}

#[test]
fn a_refit_keeps_to_the_weights_and_the_demands_of_its_card() {
    let lab = loans();
    lab.ok(&format!("{CREDIT} --weight branch --set require=debt --set monotone.opened=down --out card.json"));
    assert!(lab.ok("show card.json").contains("No points go to opened"));
    lab.ok("export card.json --to card.toml");
    let (text, refit) = (lab.read("card.toml"), "refit card.toml loans.csv --out edited.json");
    lab.fails(2, refit, "it was fitted to weighted rows");
    lab.write("card.toml", format!("{text}[[lines]]\ndebt.above = 88\n[[lines]]\ndebt.above = 200\n"));
    let said = lab.exits(0, &format!("{refit} --weight branch")).1;
    assert!(said.contains("fewer rows than `min_rows`") && said.contains("holds for no row"), "{said}");
    lab.write("card.toml", format!("{}[[lines]]\npurpose.in = 'car'\n", &text[..text.find("[[lines]]").unwrap()]));
    lab.fails(2, &format!("{refit} --weight branch"), "`require` names `debt`, and no line reads it");
}

#[test]
fn a_score_and_its_reasons_add_up_to_the_best_score() {
    let lab = loans();
    lab.ok(&format!("{CREDIT} --out card.json"));
    let shown = lab.ok("show card.json");
    assert!(shown.contains("share of bad") && shown.contains("never falls as one of these grows: debt"), "{shown}");
    let (found, mut bests) = (lab.ok("predict card.json loans.csv --reasons 6"), Vec::new());
    assert!(found.starts_with("prediction,bad,good,score,reason_1,cost_1,reason_2,"));
    for cells in found.lines().skip(1).map(|line| Vec::from_iter(line.split(','))) {
        let costs = Vec::from_iter(cells[5..].iter().step_by(2).map(|cost| cost.parse::<f64>().unwrap()));
        assert!(costs.is_sorted_by(|a, b| a >= b) && (cells[0] == "good" || !cells[4].is_empty()));
        bests.push(cells[3].parse::<f64>().unwrap() + costs.iter().sum::<f64>());
    }
    assert!(bests.iter().all(|&best| best == bests[0]));
}

#[test]
fn any_other_model_gives_its_largest_contributions_to_the_rarer_class() {
    let lab = loans();
    lab.ok("train loans.csv --algorithm boost --set trees=30 --out model.json");
    lab.write("new.csv", "debt,net income,purpose,branch,opened\n50,11,home,1,2024-01-01\n");
    assert!(lab.ok("predict model.json new.csv --reasons 1").contains(",net income,"));
    lab.fails(2, "export model.json --to model.sql --reasons 1", "only a scorecard");
    lab.fails(2, "export model.json --to model.toml", "only a scorecard, or a list");
}

#[test]
fn a_validation_says_which_classes_the_model_does_not_know() {
    let lab = loans();
    lab.ok(&format!("{CREDIT} --out card.json"));
    let rows = lab.read("loans.csv");
    lab.write("some.csv", rows.replacen(",good\n", ",open\n", 50));
    lab.write("none.csv", rows.replace(",good\n", ",0\n").replace(",bad\n", ",1\n"));
    lab.ok("evaluate card.json some.csv --out page");
    assert!(lab.read("page/validation.html").contains("a class that the model does not know"));
    lab.fails(2, "evaluate card.json none.csv --out page", "no row has a class that the model knows");
    lab.fails(2, "evaluate card.json some.csv --out page --by outcome", "is the target");
}

#[test]
fn demands_that_cannot_be_met_are_refused() {
    let lab = loans();
    for (data, flags, says) in [
        ("loans.csv", "--set require=dept", "`require` names `dept`"),
        ("loans.csv", "--set require=debt,branch --set max_terms=1", "more attributes than"),
        ("loans.csv", "--set scale.dubble=20", "unknown field `dubble`"),
        ("loans.csv", "--set scale.odds=0", "`odds` above 0"),
        ("loans.csv", "--set monotone=yes", "a table, \"auto\""),
        ("loans.csv", "--set monotone=auto --set search_columns=construct", "cannot go with `search_columns`"),
        ("loans.csv", "--set monotone.debt=up", "could be about `bad` or `good`"),
        ("iris.csv", "--set preset=credit", "the preset `credit`, needs a number or two classes"),
        ("iris.csv", "--set scale.points=600", "`scale` needs two classes"),
    ] {
        lab.fails(2, &format!("train {data} --algorithm scorecard {flags} --out card.json"), says);
    }
}

#[test]
fn a_positive_class_makes_tuning_go_by_a_score_that_suits_it() {
    let lab = loans();
    for (flags, metric) in [
        ("--tune max_terms=1,3", "accuracy"),
        ("--tune max_terms=1,3 --positive bad", "average_precision"),
        ("--tune max_terms=1,3 --positive bad --metric accuracy", "accuracy"),
        ("--tune threshold=0.2,0.5 --positive bad", "f1"),
        ("--search max_terms=1,3 --positive bad", "average_precision"),
    ] {
        let said = lab.ok(&format!("train loans.csv --algorithm rule-list --set edits=200 {flags} --out list.json"));
        assert!(said.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == metric), "{flags}: {said}");
    }
}
