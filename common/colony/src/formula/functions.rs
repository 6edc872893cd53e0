//! A formula's operators and functions. Each is one IEEE operation, or the `libm` crate's.

/// The number of classes that are computed together, which spreads the cost of reading the formula over them.
pub(super) const BLOCK: usize = 16;

/// A value for each class of a block. One that does not differ by class is in every place.
pub(super) type Register = [f64; BLOCK];

/// Computes a result for each class of a block. It ignores the arguments that it does not take.
pub(super) type Function = fn(&mut [f64], [&Register; 3]);

/// Makes a [`Function`] of a closure on three numbers, which is inlined into the loop.
macro_rules! each {
    ($function:expr) => {
        |results, arguments| each(results, arguments, $function)
    };
}

#[inline(always)]
fn each(results: &mut [f64], [a, b, c]: [&Register; 3], function: impl Fn(f64, f64, f64) -> f64) {
    for (result, ((&a, &b), &c)) in results.iter_mut().zip(a.iter().zip(b).zip(c)) {
        *result = function(a, b, c);
    }
}

// Of two signs that start alike, the longer comes first.
pub(super) const COMPARISONS: &[(&str, Function)] = &[
    ("<=", each!(|a, b, _| (a <= b).into())),
    (">=", each!(|a, b, _| (a >= b).into())),
    ("==", each!(|a, b, _| (a == b).into())),
    ("!=", each!(|a, b, _| (a != b).into())),
    ("<", each!(|a, b, _| (a < b).into())),
    (">", each!(|a, b, _| (a > b).into())),
];
pub(super) const SUMS: &[(&str, Function)] = &[("+", each!(|a, b, _| a + b)), ("-", each!(|a, b, _| a - b))];
pub(super) const PRODUCTS: &[(&str, Function)] = &[("*", each!(|a, b, _| a * b)), ("/", each!(|a, b, _| a / b))];
pub(super) const POWERS: &[(&str, Function)] = &[("^", each!(power)), ("**", each!(power))];
pub(super) const SIGNS: &[(&str, Function)] = &[("+", each!(|a, _, _| a)), ("-", each!(|a, _, _| -a))];

/// Each function with its number of arguments.
pub(super) const FUNCTIONS: &[(&str, usize, Function)] = &[
    ("abs", 1, each!(|a, _, _| a.abs())),
    ("sqrt", 1, each!(|a, _, _| a.sqrt())),
    ("exp", 1, each!(|a, _, _| libm::exp(a))),
    ("ln", 1, each!(|a, _, _| libm::log(a))),
    ("log2", 1, each!(|a, _, _| libm::log2(a))),
    ("log10", 1, each!(|a, _, _| libm::log10(a))),
    ("tanh", 1, each!(|a, _, _| libm::tanh(a))),
    ("pow", 2, each!(power)),
    ("min", 2, each!(|a, b, _| least(a, b))),
    ("max", 2, each!(|a, b, _| most(a, b))),
    ("if", 3, each!(choose)),
];

/// A way to make one number of a value for each class.
#[derive(Clone, Copy)]
pub(super) struct Fold {
    pub start: f64,
    /// Takes in more values, in their order.
    pub add: fn(f64, &[f64]) -> f64,
    /// Whether the result is divided by the number of classes.
    pub is_mean: bool,
}

const SUM: Fold = Fold { start: 0.0, add: |sum, more| more.iter().fold(sum, |sum, value| sum + value), is_mean: false };

pub(super) const FOLDS: &[(&str, Fold)] = &[
    ("class_sum", SUM),
    ("class_mean", Fold { is_mean: true, ..SUM }),
    ("class_min", Fold { start: f64::INFINITY, add: |so_far, more| more.iter().copied().fold(so_far, least), ..SUM }),
    ("class_max", Fold { start: -f64::INFINITY, add: |so_far, more| more.iter().copied().fold(so_far, most), ..SUM }),
];

fn power(base: f64, exponent: f64, _: f64) -> f64 {
    if exponent == 2.0 { base * base } else { libm::pow(base, exponent) }
}

fn choose(test: f64, yes: f64, no: f64) -> f64 {
    match test {
        0.0 => no,
        _ if test.is_nan() => test,
        _ => yes,
    }
}

/// Unlike `f64::min`, it passes NaN on, and picks the same zero on every processor.
fn least(a: f64, b: f64) -> f64 {
    if a <= b || a.is_nan() { a } else { b }
}

fn most(a: f64, b: f64) -> f64 {
    if a >= b || a.is_nan() { a } else { b }
}
