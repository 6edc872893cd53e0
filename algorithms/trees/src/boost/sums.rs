//! Slopes and curvatures in fixed point. Their sums are exact, and so the same in any order.

/// A slope in the high 32 bits, and a curvature in the low ones. One addition adds both.
pub type Sum = i64;

/// No row has more units than this, and all rows together about the second.
const ROW_UNITS: f32 = (1 << 22) as f32 - 1.0;
const ALL_UNITS: f64 = (1 << 30) as f64;

#[inline(always)]
pub fn slope(sum: Sum) -> f32 {
    (sum >> 32) as i32 as f32
}

#[inline(always)]
pub fn curvature(sum: Sum) -> f32 {
    sum as i32 as f32
}

/// The nearest whole number to one of at most `ROW_UNITS`. Unlike a cast, it takes one step in a vector.
#[inline(always)]
fn round(number: f32) -> i32 {
    const SHIFT: f32 = 12_582_912.0;
    (number + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits()) as i32
}

/// How many units stand for 1, and the sum of the numbers' sizes.
#[inline(always)]
fn units(numbers: &[f32]) -> (f32, f64) {
    let mut most = 1e-20f32.to_bits();
    for number in numbers {
        most = most.max(number.abs().to_bits());
    }
    let (finest, mut all) = (ROW_UNITS / f32::from_bits(most), 0u64);
    for number in numbers {
        all += u64::from(round(number.abs() * finest) as u32);
    }
    (finest * (ALL_UNITS / all as f64).min(1.0) as f32, all as f64 / f64::from(finest))
}

/// How many units stand for a slope of 1, and for a curvature of 1.
#[derive(Clone, Copy)]
pub struct Units {
    slope: f32,
    curvature: f32,
    /// The mean curvature of a row, in units.
    pub row: f32,
}

impl Units {
    /// Fills in each row's sum, in units that are as fine as leaves room for all rows together.
    #[inline(always)]
    pub fn pack(slopes: &[f32], curvatures: &[f32], sums: &mut [Sum]) -> Self {
        let ((slope, _), (curvature, all)) = (units(slopes), units(curvatures));
        for (sum, (own_slope, own_curvature)) in sums.iter_mut().zip(slopes.iter().zip(curvatures)) {
            *sum =
                i64::from(round(own_slope * slope)) << 32 | i64::from(round(own_curvature * curvature).max(1) as u32);
        }
        Self { slope, curvature, row: (all / slopes.len() as f64) as f32 * curvature }
    }

    /// A curvature in units.
    pub fn of_curvature(self, curvature: f32) -> f32 {
        curvature * self.curvature
    }

    /// Newton's step for some rows, with so many more units of curvature.
    pub fn step(self, sum: Sum, ridge: f32) -> f32 {
        slope(sum) / self.slope / ((curvature(sum) + ridge).max(1.0) / self.curvature)
    }

    /// Twice what that step takes off the loss.
    pub fn gain(self, sum: Sum, ridge: f32) -> f32 {
        self.step(sum, ridge) * slope(sum) / self.slope
    }
}
