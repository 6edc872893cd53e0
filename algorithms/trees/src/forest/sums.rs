//! Adds a number to a sum many times over, with the bits that so many additions would give.
//!
//! A forest's probabilities are defined as a sum over each leaf's rows, and a leaf may have thousands.

fn has_same_exponent(a: f64, b: f64) -> bool {
    a.to_bits() >> 52 == b.to_bits() >> 52
}

/// Between two powers of two all sums are rounded to one grid. So from the second addition on, each moves the sum by the
/// same step: the first has made it even, if there are ties to break.
#[inline]
pub(super) fn add_times(sum: f64, term: f64, times: u32) -> f64 {
    let first = sum + term;
    if times == 1 {
        return first;
    }
    let step = (first + term) - first;
    let last = first + step * f64::from(times - 1);
    if has_same_exponent(sum, last + step) { last } else { in_halves(sum, term, times) }
}

#[cold]
fn in_halves(sum: f64, term: f64, times: u32) -> f64 {
    add_times(add_times(sum, term, times / 2), term, times - times / 2)
}

#[cfg(test)]
mod tests {
    use eciton_colony::Seed;

    use super::*;

    #[test]
    fn it_gives_the_bits_of_a_loop() {
        let random = &mut Seed::new(1).stream();
        for _ in 0..20_000 {
            let (times, whole) = (1 + random.below(300) as u32, random.below(40) as f64);
            // An odd multiple of a small power of two makes ties.
            let tie = (2 * random.below(1 << 40) + 1) as f64 / (1u64 << (48 + random.below(6))) as f64;
            let term = [1.0 / (1 + random.below(500)) as f64, tie][random.below(2)] * [1.0, -1.0][random.below(2)];
            let sum = [whole, whole * random.unit(), whole.exp2() - f64::from(times) * term][random.below(3)];
            let expected = (0..times).fold(sum, |sum, _| sum + term);
            assert_eq!(add_times(sum, term, times).to_bits(), expected.to_bits(), "{sum} + {times} * {term}");
        }
    }
}
