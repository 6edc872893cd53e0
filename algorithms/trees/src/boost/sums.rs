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

/// The bits of the largest size among some numbers.
#[inline(always)]
pub fn largest(numbers: &[f32]) -> u32 {
    let mut most = 1e-20f32.to_bits();
    for number in numbers {
        most = most.max(number.abs().to_bits());
    }
    most
}

/// The most units that can stand for 1, given those bits.
pub fn finest(largest: u32) -> f32 {
    ROW_UNITS / f32::from_bits(largest)
}

/// The sum of some numbers' sizes, in the finest units.
#[inline(always)]
pub fn size(numbers: &[f32], finest: f32) -> i64 {
    let mut all = 0;
    for number in numbers {
        all += i64::from(round(number.abs() * finest) as u32);
    }
    all
}

/// How many units stand for a slope of 1, and for a curvature of 1.
#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Units {
    slope: f32,
    curvature: f32,
    /// The mean curvature of a row, in units.
    pub row: f32,
}

impl Units {
    /// As fine as leaves room for so many rows together, given the [`finest`] units and the [`size`] of their slopes and of
    /// their curvatures.
    pub fn new(finest: [f32; 2], sizes: [i64; 2], rows: usize) -> Self {
        let [slope, curvature] = [0, 1].map(|at| finest[at] * (ALL_UNITS / sizes[at] as f64).min(1.0) as f32);
        Self { slope, curvature, row: (sizes[1] as f64 / f64::from(finest[1]) / rows as f64) as f32 * curvature }
    }

    /// Fills in each row's sum.
    #[inline(always)]
    pub fn pack(self, slopes: &[f32], curvatures: &[f32], sums: &mut [Sum]) {
        for (sum, (slope, curvature)) in sums.iter_mut().zip(slopes.iter().zip(curvatures)) {
            *sum =
                i64::from(round(slope * self.slope)) << 32 | i64::from(round(curvature * self.curvature).max(1) as u32);
        }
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
