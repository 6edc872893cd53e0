//! Contributions and intervals.

use eciton_colony::Seed;

use crate::harness::Lab;

const FOREST: &str = "--algorithm rule-committee --set members=12";

/// The target grows with `size` and is higher on sand. Its noise is greater where `base` is above 5.
fn lab(rows: usize, target: impl Fn(f64) -> String) -> Lab {
    let (lab, random) = (Lab::new(""), &mut Seed::new(1).stream());
    for name in ["rows.csv", "new.csv"] {
        let row = |_| {
            let (size, soil, base) = (random.below(100) as f64 / 10.0, random.below(3), random.below(12));
            let noise = (random.unit() - 0.5) * if base > 5 { 6.0 } else { 1.0 };
            let height = target(size + 4.0 * f64::from(soil == 1) + noise + 3.0);
            format!("{size},{},{base},{height}\n", ["clay", "sand", ""][soil])
        };
        lab.write(name, format!("size,soil,base,height\n{}", String::from_iter((0..rows).map(row))));
    }
    lab
}

/// The lines of a CSV, whose cells have no commas.
struct Output(Vec<Vec<String>>);

impl Output {
    fn of(text: &str) -> Self {
        Self(text.lines().map(|line| line.split(',').map(String::from).collect()).collect())
    }

    fn words(&self, name: &str) -> Vec<&str> {
        let column = self.0[0].iter().position(|own| own == name).unwrap_or_else(|| panic!("{name}: {:?}", self.0[0]));
        self.0[1..].iter().map(|line| &*line[column]).collect()
    }

    fn numbers(&self, name: &str) -> Vec<f64> {
        self.words(name).into_iter().map(|cell| cell.parse().unwrap()).collect()
    }

    /// Of each line's base and contributions.
    fn sums(&self) -> Vec<f64> {
        let base = self.0[0].iter().position(|own| own == "base").unwrap();
        let sum = |line: &Vec<String>| line[base..line.len() - 1].iter().map(|cell| cell.parse::<f64>().unwrap()).sum();
        self.0[1..].iter().map(sum).collect()
    }

    /// The mean size of a column's numbers.
    fn size(&self, name: &str) -> f64 {
        eciton_data::mean(self.numbers(name).into_iter().map(f64::abs))
    }
}

#[track_caller]
fn are_close(found: &[f64], expected: &[f64]) {
    assert_eq!(found.len(), expected.len());
    found
        .iter()
        .zip(expected)
        .for_each(|(found, expected)| assert!((found - expected).abs() < 1e-5, "{found} {expected}"));
}

#[test]
fn contributions_add_up_to_a_number_and_show_what_it_depends_on() {
    let lab = lab(150, |height| format!("{height:.3}"));
    for algorithm in [FOREST, "--algorithm boost", "--algorithm mlp --set epochs=60"] {
        lab.ok(&format!("train rows.csv --task regression {algorithm} --out model.json"));
        let output = Output::of(&lab.ok("predict model.json new.csv --explain --id soil"));
        assert_eq!(output.0[0].join(","), "soil,prediction,base,size,soil_,base_,explained");
        assert_eq!(output.words("explained")[0], "height");
        are_close(&output.sums(), &output.numbers("prediction"));
        assert!(output.size("size") > output.size("soil_") && output.size("soil_") > 2.0 * output.size("base_"));
        assert!(output.numbers("base").windows(2).all(|pair| pair[0] == pair[1]));
    }
}

#[test]
fn the_class_that_is_explained_is_named() {
    let lab = lab(90, |height| ["low", "middle", "tall"][((height / 6.0) as usize).min(2)].into());
    lab.ok(&format!("train rows.csv {FOREST} --out model.json"));
    let output = Output::of(&lab.ok("predict model.json new.csv --explain"));
    for (row, (class, sum)) in output.words("prediction").into_iter().zip(output.sums()).enumerate() {
        assert_eq!(output.words("explained")[row], format!("probability of {class}"));
        are_close(&[sum], &output.numbers(class)[row..=row]);
    }
    let each = Output::of(&lab.ok("predict model.json new.csv --explain --top 2"));
    are_close(&each.sums(), &each.numbers("probability"));
    lab.ok(&format!("train rows.csv {FOREST} --positive low --out model.json"));
    let output = Output::of(&lab.ok("predict model.json new.csv --explain"));
    are_close(&output.sums(), &output.numbers("low"));
    lab.fails(2, "predict model.json new.csv --interval 0.9", "the model predicts classes");
}

#[test]
fn intervals_cover_new_rows_and_widen_with_the_noise() {
    let lab = lab(1000, |height| format!("{height:.3}"));
    lab.ok("train rows.csv --task regression --algorithm rule-committee --set members=50 --out model.eciton");
    let output = Output::of(&lab.ok("predict model.eciton new.csv --interval 0.9 --id base,height"));
    assert_eq!(output.0[0].join(","), "base,height,prediction,lower,upper");
    let [base, height, lower, upper] = ["base", "height", "lower", "upper"].map(|name| output.numbers(name));
    let mean = |is_noisy: bool, of: &dyn Fn(usize) -> f64| {
        eciton_data::mean(Vec::from_iter((0..1000).filter(|&row| (base[row] > 5.0) == is_noisy).map(of)).into_iter())
    };
    for is_noisy in [false, true] {
        let covered = mean(is_noisy, &|row| f64::from((lower[row]..=upper[row]).contains(&height[row])));
        assert!((0.86..0.96).contains(&covered), "{covered}");
    }
    assert!(mean(true, &|row| upper[row] - lower[row]) > 2.0 * mean(false, &|row| upper[row] - lower[row]));
    lab.fails(2, "predict model.eciton new.csv --interval 90", "from 0.5 to 0.99");
    lab.ok("train rows.csv --task regression --algorithm clus-hmc --out tree.json");
    lab.fails(2, "predict tree.json new.csv --interval 0.9", "or a `blend` with `clus-hmc` as its one part");
}
