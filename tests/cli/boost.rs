//! `boost` from the command line.

use crate::harness::Lab;

/// The risk rises with `debt`, but for a dip that a monotone model must not follow.
fn loans() -> Lab {
    let row = |number: u32| {
        let (debt, chance) = (number % 100, number * 37 % 101);
        let is_bad = chance < debt && !(60..70).contains(&debt);
        format!("{debt},{},{}\n", ["north", "south"][number as usize % 2], if is_bad { "bad" } else { "good" })
    };
    let lab = Lab::new("");
    lab.write("loans.csv", "debt,region,outcome\n".to_owned() + &String::from_iter((0..1500).map(row)));
    lab.write(
        "new.csv",
        "debt,region\n".to_owned() + &String::from_iter((0..100).map(|debt| format!("{debt},north\n"))),
    );
    lab
}

#[test]
fn monotone_is_of_the_positive_class_or_else_of_the_second() {
    let lab = loans();
    let is_monotone = |flags: &str| {
        lab.ok(&format!("train loans.csv --algorithm boost --set trees=30 {flags} --out model.json"));
        let lines = lab.ok("predict model.json new.csv");
        let bad =
            Vec::from_iter(lines.lines().skip(1).map(|line| line.split(',').nth(1).unwrap().parse::<f64>().unwrap()));
        assert!(bad[99] > bad[0] + 0.3, "{bad:?}");
        bad.is_sorted()
    };
    assert_eq!(
        ["", "--positive bad --set monotone.debt=up", "--set monotone.debt=down"].map(is_monotone),
        [false, true, true]
    );
}

#[test]
fn settings_that_do_not_suit_the_data_are_refused() {
    let lab = loans();
    for (flags, says) in [
        ("monotone.dept=up", "`dept`, which is no attribute"),
        ("monotone.region=up", "have no order"),
        ("monotone.debt=rising", "`up` or `down`"),
        ("loss=poisson", "this `loss` is for a number"),
    ] {
        lab.fails(2, &format!("train loans.csv --algorithm boost --set {flags} --out model.json"), says);
    }
    lab.fails(2, "train iris.csv --algorithm boost --set monotone.a=up --out model.json", "or two classes");
    let tuned =
        "train diabetes.csv --task regression --algorithm boost --set loss=quantile --tune trees=1,9 --out model.json";
    lab.fails(2, tuned, "would choose a poor quantile");
    let negative =
        "train loans.csv --target debt --task regression --algorithm boost --set loss=gamma --out model.json";
    lab.fails(2, negative, "needs numbers above 0, and the least target is 0");
}
