//! Predicted against actual numbers, for few enough rows to draw.

/// A true number, and the predicted one.
type Point = [f64; 2];

/// So many rows with the largest errors are kept, whatever else is.
pub const WORST: usize = 10;

/// At most so many points, at even steps through the order of their true numbers. Ties keep their own order, so the
/// predictions play no part in the choice.
pub fn evenly(mut points: Vec<Point>, most: usize) -> Vec<Point> {
    points.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let count = most.min(points.len());
    (0..count).map(|step| points[(2 * step + 1) * points.len() / (2 * count)]).collect()
}

/// Those with the largest errors.
pub fn worst(mut points: Vec<Point>) -> Vec<Point> {
    let error = |point: &Point| (point[0] - point[1]).abs();
    points.sort_by(|a, b| error(b).total_cmp(&error(a)));
    points.truncate(WORST);
    points
}
