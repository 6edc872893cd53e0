//! Numbers as a person would write them.

/// `count` times ten to the power of `exponent`, as that decimal is read.
pub fn decimal(count: f64, exponent: i32) -> f64 {
    // Adding zero turns -0 into 0.
    format!("{count}e{exponent}").parse().unwrap_or(f64::NAN) + 0.0
}

/// The roundest number that is at least `below` and less than `above`. Of several, the nearest to the middle.
pub fn shortest(below: f64, above: f64) -> f64 {
    // This power of ten is wider than the gap, so at most one of its multiples lies there.
    let widest = libm::floor(libm::log10(above - below)).clamp(-330.0, 310.0) as i32 + 1;
    let multiples = |exponent: i32| {
        let nearest = libm::round(below.midpoint(above) / libm::exp10(f64::from(exponent)));
        [nearest, nearest - 1.0].map(|count| decimal(count, exponent))
    };
    (widest - 2..=widest).rev().flat_map(multiples).find(|cut| (below..above).contains(cut)).unwrap_or(below)
}
