//! An axis, with ticks at round numbers.

use eciton_export::drawing::lettering::widest;
use eciton_export::drawing::svg::{INK, Svg};

#[derive(Clone)]
pub struct Axis {
    low: f64,
    high: f64,
    pub ticks: Vec<(f64, String)>,
}

fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let values = values.into_iter().filter(|value| value.abs() < 1e306);
    let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
    let size = low.abs().max(high.abs());
    match () {
        () if low > high || size < 1e-300 => (0.0, 1.0),
        () if high - low > 1e-9 * size => (low, high),
        () => (low, low + 0.01 * size),
    }
}

impl Axis {
    /// From one round number to another, in steps no finer than `finest`.
    pub fn linear(values: impl IntoIterator<Item = f64>, finest: f64) -> Self {
        let (low, high) = extent(values);
        let power = 10f64.powf(((high - low) / 5.0).log10().floor());
        let steps = [1.0, 2.0, 5.0, 10.0].map(|factor| factor * power);
        let step = steps.into_iter().find(|step| (high - low) / step <= 5.001).unwrap_or(power).max(finest);
        let first = (low / step + 1e-9).floor() as i64;
        let last = ((high / step - 1e-9).ceil() as i64).max(first + 1);
        let (places, magnitude) = ((-step.log10() - 1e-9).ceil(), (low.abs().max(high.abs()) + step).log10().floor());
        let label = |value: f64| match places > 6.0 || magnitude > 6.0 {
            true if value == 0.0 => "0".into(),
            true => format!("{value:.*e}", (places + magnitude).max(0.0) as usize),
            false => format!("{value:.*}", places.max(0.0) as usize),
        };
        let ticks = (first..=last).map(|tick| tick as f64 * step).map(|value| (value, label(value))).collect();
        Self { low: first as f64 * step, high: last as f64 * step, ticks }
    }

    /// For values that are already logarithms to base 10, from -6 to 14.
    pub fn logarithmic(values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = extent(values);
        let factors: &[u8] = match high - low {
            2.0.. => &[1],
            0.6.. => &[1, 2, 5],
            _ => &[1, 2, 3, 4, 5, 7],
        };
        let tick = |power: i32, factor: u8| {
            let value = f64::from(factor) * 10f64.powi(power);
            (value.log10(), format!("{value:.*}", (-power).max(0) as usize))
        };
        let all = Vec::from_iter((-7..16).flat_map(|power| factors.iter().map(move |&factor| tick(power, factor))));
        let first = all.iter().rposition(|tick| tick.0 < low + 1e-9).unwrap_or(0);
        let last = all.iter().position(|tick| tick.0 > high - 1e-9).unwrap_or(0).max(first + 1).min(all.len() - 1);
        Self { low: all[first].0, high: all[last].0, ticks: all[first..=last].to_vec() }
    }

    /// Logarithmic if that suits the values. Then the function, which gives a value's place, takes their logarithms.
    pub fn suiting(values: &[f64], is_wide: bool, title: &str) -> (Self, String, fn(f64) -> f64) {
        if is_wide && values.iter().all(|value| (1e-6..1e14).contains(value)) {
            return (
                Self::logarithmic(values.iter().map(|value| value.log10())),
                format!("{title} (log scale)"),
                f64::log10,
            );
        }
        let finest = if values.iter().all(|value| value.fract() == 0.0) { 1.0 } else { 0.0 };
        (Self::linear(values.iter().copied(), finest), title.into(), |value| value)
    }

    /// From 0 at its start to 1 at its end.
    pub fn share(&self, value: f64) -> f64 {
        ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    pub fn label_width(&self) -> f64 {
        widest(self.ticks.iter().map(|(_, label)| label))
    }

    /// Draws it across, with as many labels below it as fit.
    pub fn draw(&self, svg: &mut Svg, [left, right]: [f64; 2], y: f64) {
        svg.line(&[(left, y), (right, y)], INK, 0.8, "");
        let places = Vec::from_iter(self.ticks.iter().map(|(value, _)| left + (right - left) * self.share(*value)));
        let gap = places.windows(2).map(|pair| pair[1] - pair[0]).fold(f64::MAX, f64::min);
        let every = ((self.label_width() + 4.0) / gap).ceil().max(1.0) as usize;
        for (number, (&x, (_, label))) in places.iter().zip(&self.ticks).enumerate() {
            svg.line(&[(x, y), (x, y + 4.0)], INK, 0.8, "");
            if number % every == 0 {
                svg.text((x, y + 13.0), "middle", label);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_are_short_and_differ_at_any_scale() {
        for ends in [[0.0, 1.0], [0.95, 0.95], [1e-49, 3e-49], [-2e300, 1e300], [1e12, 1e12 + 5e4], [0.0, 0.0]] {
            let axis = Axis::linear(ends, 0.0);
            assert!(axis.low <= ends[0] + 1e-12 * ends[0].abs() && ends[1] <= axis.high * (1.0 + 1e-12), "{ends:?}");
            assert!(axis.ticks.windows(2).all(|pair| pair[0].1 != pair[1].1) && axis.label_width() < 110.0, "{ends:?}");
        }
    }
}
