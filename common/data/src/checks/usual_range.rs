//! Where a numeric column's training cells mostly lie.

use serde::{Deserialize, Serialize};

/// Fewer numbers than this say little of their range, and too much of one another.
const FEWEST: usize = 10;

/// The range of a column's numbers other than 0, which is the same in any unit. Each bound is a quantile that at least
/// two cells lie beyond, rounded outward to two digits, so that it is no row's value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct UsualRange {
    pub low: f64,
    pub high: f64,
    /// The lower bound of the numbers' sizes, whatever their signs.
    pub least_size: f64,
}

impl UsualRange {
    const OF_FLAGS: Self = Self { low: 1.0, high: 1.0, least_size: 1.0 };

    pub fn of(cells: impl Iterator<Item = f64>) -> Option<Self> {
        let mut numbers = Vec::from_iter(cells.filter(|&cell| !cell.is_nan() && cell != 0.0));
        if numbers.len() < FEWEST {
            return (!numbers.is_empty() && numbers.iter().all(|&number| number == 1.0)).then_some(Self::OF_FLAGS);
        }
        let (beyond, last) = ((numbers.len() / 20).max(2), numbers.len() - 1);
        let at = |numbers: &mut [f64], place: usize| *numbers.select_nth_unstable_by(place, f64::total_cmp).1;
        let (low, high) = (rounded_down(at(&mut numbers, beyond)), -rounded_down(-at(&mut numbers, last - beyond)));
        numbers.iter_mut().for_each(|number| *number = number.abs());
        Some(Self { low, high, least_size: rounded_down(at(&mut numbers, beyond)) })
    }

    /// Whether the column held 0 and 1, and little else.
    pub fn is_of_flags(self) -> bool {
        self == Self::OF_FLAGS
    }

    /// Whether a number other than 0 lies more than the range's width outside it, or is under half the least size.
    pub(crate) fn is_far(self, number: f64) -> bool {
        let width = if self.high > self.low { self.high - self.low } else { self.high.abs() };
        number > self.high + width || number < self.low - width || number.abs() < self.least_size / 2.0
    }
}

/// To two digits. It goes by decimal text, which is the same on every machine.
fn rounded_down(number: f64) -> f64 {
    let text = format!("{number:.1e}");
    let (digits, exponent) = text.split_once('e').expect("it was written with an exponent");
    let [digits, exponent] = [&digits.replace('.', ""), exponent].map(|own| own.parse::<i32>().expect("it is whole"));
    let candidates = [digits, digits - 1].map(|digits| format!("{digits}e{}", exponent - 1).parse::<f64>());
    candidates.into_iter().flatten().find(|&own| own <= number).unwrap_or(number).max(f64::MIN)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bounds_are_rounded_outward_and_are_no_extremes() {
        let range = UsualRange::of((0..100).map(|row| 1234.0 + 987.0 * f64::from(row)).chain([0.0, f64::NAN]));
        assert_eq!(range, Some(UsualRange { low: 6100.0, high: 95_000.0, least_size: 6100.0 }));
        assert_eq!(UsualRange::of([3.5, 7.25].into_iter()), None);
        assert_eq!([-0.123, 0.987, -1.79e308].map(rounded_down), [-0.13, 0.98, f64::MIN]);
    }
}
