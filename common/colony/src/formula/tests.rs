use super::*;
use crate::{Seed, Stream};

struct Some3;

impl Variables for Some3 {
    const NAMES: &'static [&'static str] = &["x", "fn", "z"];
    const OF_CLASS: usize = 1;
}

/// With x = 3, fn = 0 and z = 0.5. The classes have x = 1, 2 and 6.
fn value(text: &str) -> Result<f64, String> {
    let formula = Formula::<Some3>::parse(text)?;
    Ok(formula.calculator().value(&[3.0, 0.0, 0.5], 3, |class, own| own[0] = [1.0, 2.0, 6.0][class]))
}

#[test]
fn it_reads_as_mathematics_does() {
    for (text, expected) in [
        ("-x^2", -9.0),
        ("2^x^2", 512.0),
        ("2 ** -1 * 4", 2.0),
        ("12 / x * 2 - 1 - 1", 6.0),
        ("1e1 + .5E-0\n - 2.5e+0", 8.0),
        ("(x >= 3) + (x < 3) + (x != z) + (1 + 2 == x)", 3.0),
        ("if(fn, 0 / fn, min(max(x, 5), 4))", 4.0),
        ("log2(8) + log10(100) + ln(exp(0)) + sqrt(abs(-4)) + pow(x, 3) + tanh(0)", 34.0),
        ("class_sum(x * z) + x", 7.5),
        ("class_max(x) - class_min(x + 1) + class_mean(x) + class_sum(2 * z)", 10.0),
    ] {
        assert_eq!(value(text), Ok(expected), "{text}");
    }
}

#[test]
fn any_number_of_classes_is_summed() {
    let formula = Formula::<Some3>::parse("class_sum(x * z) + class_max(x)").unwrap();
    let mut calculator = formula.calculator();
    for classes in (1..50).rev() {
        let value = calculator.value(&[9.0, 0.0, 2.0], classes, |class, own| own[0] = class as f64 + 1.0);
        assert_eq!(value, (classes * (classes + 2)) as f64);
    }
}

#[test]
fn nan_passes_through_and_is_the_worst() {
    for text in ["min(0 / 0, 1)", "max(1, ln(-1))", "if(0 / fn, 1, 2)", "class_max(sqrt(x - 2))"] {
        assert_eq!(value(text).map(finite), Ok(-LARGEST), "{text}");
    }
    assert_eq!(value("1 / fn").map(finite), Ok(LARGEST));
}

#[test]
fn a_mistake_is_named() {
    let (long, deep) = ("1+".repeat(1000) + "1", "(".repeat(1999));
    for (text, says) in [
        ("", "it ends where a number"),
        ("(x + 1", "it ends where an operator or `)`"),
        ("x(1 + z)", "an operator must come at character 2, where it has `(`"),
        ("x − 1", "at character 3, where it has `−`"),
        ("2x", "`2x` is no number"),
        ("0,5 * x", "at character 2"),
        ("y", "no variable `y`; valid choices: x, fn, z"),
        ("log(x)", "no function `log`; valid choices: abs, sqrt, exp, ln, log2"),
        ("max(x)", "takes 2 arguments, not 1"),
        ("0 < x < 1", "cannot be chained"),
        ("class_sum(class_max(x))", "cannot be within"),
        (&long, "at most 2000 characters"),
        (&deep, "at most 50 levels"),
    ] {
        assert!(value(text).is_err_and(|error| error.contains(says)), "{text}: {:?}", value(text));
    }
}

/// A sum of products with no needless bracket, and its value by Rust's own arithmetic.
fn random_sum(random: &mut Stream, depth: u32) -> (String, f64) {
    let (mut text, mut done, mut term) = ("1".to_owned(), 0.0, 1.0);
    for _ in 0..random.below(6) {
        let (operand, number) = match random.below(3) {
            0 if depth > 0 => {
                Some(random_sum(random, depth - 1)).map(|(text, sum)| (format!("({text})"), sum)).unwrap()
            }
            1 => ("-x^2".into(), -9.0),
            _ => Some(random.unit()).map(|number| (number.to_string(), number)).unwrap(),
        };
        let sign = ["+", "-", "*", "/"][random.below(4)];
        (done, term) = match sign {
            "+" => (done + term, number),
            "-" => (done + term, -number),
            "*" => (done, term * number),
            _ => (done, term / number),
        };
        text += &format!(" {sign} {operand}");
    }
    (text, done + term)
}

#[test]
fn it_is_computed_as_written_and_no_text_makes_it_panic() {
    for seed in 0..2000 {
        let random = &mut Seed::new(seed).stream();
        let (text, expected) = random_sum(random, 2);
        assert_eq!(value(&text).map(finite), Ok(finite(expected)), "{text}");
        let pieces = ["(", ")", ",", "x", "é", "1", "e", "-", "*", "^", "<", "if(", "class_sum(", " ", "."];
        let _ = value(&String::from_iter((0..random.below(12)).map(|_| pieces[random.below(pieces.len())])));
    }
}
