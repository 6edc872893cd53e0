//! A formula's operators and functions. Each is one IEEE operation, or the `libm` crate's.

/// It ignores the arguments that it does not take.
pub(super) type Function = fn(f64, f64, f64) -> f64;

// Of two signs that start alike, the longer comes first.
pub(super) const COMPARISONS: &[(&str, Function)] = &[
    ("<=", |a, b, _| (a <= b).into()),
    (">=", |a, b, _| (a >= b).into()),
    ("==", |a, b, _| (a == b).into()),
    ("!=", |a, b, _| (a != b).into()),
    ("<", |a, b, _| (a < b).into()),
    (">", |a, b, _| (a > b).into()),
];
pub(super) const SUMS: &[(&str, Function)] = &[("+", |a, b, _| a + b), ("-", |a, b, _| a - b)];
pub(super) const PRODUCTS: &[(&str, Function)] = &[("*", |a, b, _| a * b), ("/", |a, b, _| a / b)];
pub(super) const POWERS: &[(&str, Function)] = &[("^", power), ("**", power)];
pub(super) const SIGNS: &[(&str, Function)] = &[("+", |a, _, _| a), ("-", |a, _, _| -a)];

/// With their numbers of arguments.
pub(super) const FUNCTIONS: &[(&str, usize, Function)] = &[
    ("abs", 1, |a, _, _| a.abs()),
    ("sqrt", 1, |a, _, _| a.sqrt()),
    ("exp", 1, |a, _, _| libm::exp(a)),
    ("ln", 1, |a, _, _| libm::log(a)),
    ("log2", 1, |a, _, _| libm::log2(a)),
    ("log10", 1, |a, _, _| libm::log10(a)),
    ("tanh", 1, |a, _, _| libm::tanh(a)),
    ("pow", 2, power),
    ("min", 2, |a, b, _| least(a, b)),
    ("max", 2, |a, b, _| most(a, b)),
    ("if", 3, choose),
];

pub(super) const FOLDS: &[(&str, Fold)] =
    &[("class_sum", Fold::Sum), ("class_mean", Fold::Mean), ("class_min", Fold::Min), ("class_max", Fold::Max)];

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

/// A way to make one number of a value for each class.
#[derive(Clone, Copy)]
pub(super) enum Fold {
    Sum,
    Mean,
    Min,
    Max,
}

impl Fold {
    #[inline]
    pub fn apply(self, values: impl ExactSizeIterator<Item = f64>) -> f64 {
        let count = values.len() as f64;
        match self {
            Self::Sum => values.sum(),
            Self::Mean => values.sum::<f64>() / count,
            Self::Min => values.fold(f64::INFINITY, least),
            Self::Max => values.fold(f64::NEG_INFINITY, most),
        }
    }
}
