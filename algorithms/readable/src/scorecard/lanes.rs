//! Arithmetic on columns of numbers, eight at a time. Each lane keeps its own sum, so any vector width gives the same.

pub const LANES: usize = 8;

/// The numbers of eight rows, or of eight outputs.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Lanes(pub [f64; LANES]);

/// A number for each row. The last lanes are filled up with zeros.
pub type Column = Vec<Lanes>;

pub fn column(numbers: impl IntoIterator<Item = f64>) -> Column {
    let mut column = Column::new();
    for (row, number) in numbers.into_iter().enumerate() {
        if row % LANES == 0 {
            column.push(Lanes::default());
        }
        column[row / LANES].0[row % LANES] = number;
    }
    column
}

#[inline(always)]
pub fn at(column: &[Lanes], row: usize) -> f64 {
    column[row / LANES].0[row % LANES]
}

macro_rules! by_lane {
    ($($name:ident $method:ident $sign:tt),*) => {$(
        impl std::ops::$name for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, #[inline(always)] |a, b| a $sign b)
            }
        }
    )*};
}
by_lane!(Add add +, Sub sub -, Mul mul *, Div div /);

impl Lanes {
    #[inline(always)]
    pub fn all(number: f64) -> Self {
        Self([number; LANES])
    }

    #[inline(always)]
    pub fn zip(mut self, other: Self, combine: impl Fn(f64, f64) -> f64) -> Self {
        for lane in 0..LANES {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        self.zip(other, |a, b| if a > b { a } else { b })
    }

    #[inline(always)]
    pub fn sum(self) -> f64 {
        let [a, b, c, d, e, f, g, h] = self.0;
        ((a + e) + (c + g)) + ((b + f) + (d + h))
    }

    /// The exponential of numbers that are at most 40, to ten digits. Below -40 it is that of -40.
    #[inline(always)]
    pub fn exp(self) -> Self {
        // Adding this rounds to a whole number, and leaves that in the lowest bits.
        let rounder = Self::all(6_755_399_441_055_744.0);
        let number = self.max(Self::all(-40.0));
        let rounded = number * Self::all(std::f64::consts::LOG2_E) + rounder;
        let rest = number - (rounded - rounder) * Self::all(std::f64::consts::LN_2);
        let mut series = Self::all(1.0 / 40_320.0);
        for factorial in [5040.0, 720.0, 120.0, 24.0, 6.0, 2.0, 1.0, 1.0] {
            series = series * rest + Self::all(1.0 / factorial);
        }
        series.zip(rounded, |series, power| f64::from_bits(series.to_bits().wrapping_add(power.to_bits() << 52)))
    }
}

#[inline(always)]
pub fn dot(left: &[Lanes], right: &[Lanes]) -> f64 {
    dots(left, [right])[0]
}

#[inline(always)]
fn dots<const N: usize>(left: &[Lanes], mut rights: [&[Lanes]; N]) -> [f64; N] {
    // Two sums for each, since an addition must wait for the one before.
    let (mut sums, mut results) = ([[Lanes::default(); 2]; N], [0.0; N]);
    for right in &mut rights {
        *right = &right[..left.len()];
    }
    for odd in (1..left.len()).step_by(2) {
        for (sums, right) in sums.iter_mut().zip(rights) {
            *sums = [sums[0] + left[odd - 1] * right[odd - 1], sums[1] + left[odd] * right[odd]];
        }
    }
    for ((result, [even, odd]), right) in results.iter_mut().zip(sums).zip(rights) {
        let last = left.len().wrapping_sub(1);
        *result = (if left.len() % 2 == 1 { even + left[last] * right[last] } else { even } + odd).sum();
    }
    results
}

/// Adds to each sum the [`dot`] of `left` with the column that `right` gives for its place. Three share each load.
#[inline(always)]
pub fn add_dots<'a>(sums: &mut [f64], left: &[Lanes], right: impl Fn(usize) -> &'a [Lanes]) {
    let (threes, rest) = sums.as_chunks_mut::<3>();
    for (at, sums) in (0..).step_by(3).zip(&mut *threes) {
        let [a, b, c] = dots(left, [right(at), right(at + 1), right(at + 2)]);
        *sums = [sums[0] + a, sums[1] + b, sums[2] + c];
    }
    for (at, sum) in (3 * threes.len()..).zip(rest) {
        *sum += dot(left, right(at));
    }
}

/// Adds a multiple of one column to another.
#[inline(always)]
pub fn add_multiple(sums: &mut [Lanes], factor: f64, column: &[Lanes]) {
    for (sum, &lanes) in sums.iter_mut().zip(column) {
        *sum = *sum + Lanes::all(factor) * lanes;
    }
}

/// Fills in the sum of the columns that `column` gives, each times its factor.
#[inline(always)]
pub fn combine<'a>(sums: &mut [Lanes], factors: &[f64], column: impl Fn(usize) -> &'a [Lanes]) {
    const AT_ONCE: usize = 4;
    let (blocks, rest) = sums.as_chunks_mut::<AT_ONCE>();
    for (start, block) in (0..).step_by(AT_ONCE).zip(&mut *blocks) {
        let mut sums = [Lanes::default(); AT_ONCE];
        for (at, &factor) in factors.iter().enumerate() {
            add_multiple(&mut sums, factor, &column(at)[start..][..AT_ONCE]);
        }
        *block = sums;
    }
    rest.fill(Lanes::default());
    for (at, &factor) in factors.iter().enumerate() {
        add_multiple(rest, factor, &column(at)[AT_ONCE * blocks.len()..]);
    }
}

#[inline(always)]
pub fn multiply(products: &mut [Lanes], left: &[Lanes], right: &[Lanes]) {
    for ((product, &left), &right) in products.iter_mut().zip(left).zip(right) {
        *product = left * right;
    }
}

/// Adds up weighted logarithms of numbers of at least 1. Unless `WEIGHTED`, each weight is 1 or 0, and the numbers are
/// multiplied, which takes only one logarithm in all.
pub struct LogSum<const WEIGHTED: bool> {
    weighted: Lanes,
    product: Lanes,
    /// The powers of two that were taken out of the product.
    powers: [u64; LANES],
}

impl<const WEIGHTED: bool> LogSum<WEIGHTED> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { weighted: Lanes::default(), product: Lanes::all(1.0), powers: [0; LANES] }
    }

    #[inline(always)]
    pub fn add(&mut self, numbers: Lanes, weights: Lanes) {
        if WEIGHTED {
            self.weighted = self.weighted + weights.zip(numbers, |weight, number| weight * libm::log(number));
            return;
        }
        let product = self.product * (numbers * weights).max(Lanes::all(1.0));
        for lane in 0..LANES {
            let power = (product.0[lane].to_bits() >> 52).wrapping_sub(1023);
            self.powers[lane] = self.powers[lane].wrapping_add(power);
            self.product.0[lane] = f64::from_bits(product.0[lane].to_bits().wrapping_sub(power << 52));
        }
    }

    pub fn total(&self) -> f64 {
        let powers = self.powers.iter().sum::<u64>() as f64 * std::f64::consts::LN_2;
        self.weighted.sum() + libm::log(self.product.0.iter().product()) + powers
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exponentials_and_sums_of_logarithms_have_nine_digits() {
        let (mut logs, mut expected) = (LogSum::<false>::new(), 0.0);
        for lanes in column((0..4000).map(|step| f64::from(step) / -100.0)) {
            assert!(
                lanes
                    .exp()
                    .zip(lanes, |found, of| found / libm::exp(of) - 1.0)
                    .0
                    .iter()
                    .all(|error| error.abs() < 1e-9)
            );
            logs.add(Lanes::all(1.0) - lanes, Lanes::all(1.0));
            expected += lanes.0.iter().map(|number| libm::log(1.0 - number)).sum::<f64>();
        }
        assert!((logs.total() / expected - 1.0).abs() < 1e-9);
    }
}
